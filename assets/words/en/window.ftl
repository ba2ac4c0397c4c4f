## Pages

page-summary = Summary
page-operators = Operators
page-timeline = Timeline
page-kernels = Kernels
page-memory = Memory
page-ranks = Ranks
page-communication = Communication
page-hardware = Hardware
page-runs = Runs

## Tables and charts

side-baseline = Baseline
side-candidate = Candidate
heading-difference = Difference
heading-ratio = Ratio
legend-compute = Compute
legend-exposed-communication = Exposed communication
legend-free = Free
legend-host-only = Host only
rows-none = No rows
rows-none-match = No row matches
copy-cell = Copy cell
copy-row = Copy row
save-chart = Save as PNG
working = Working…
worker-failed = Twintrace hit a fault of its own and stopped this task. Please report it: { $cause }
