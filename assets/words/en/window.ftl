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

## Opening runs

welcome-title = What got slower, and why?
welcome-subtitle = Drop two profiler captures to compare them.
welcome-formats = Huawei Ascend (torch_npu, MindSpore, msprof) or PyTorch Profiler: a folder, a trace, a table, a database or an archive
zone-before = The run before your change
zone-after = The run after your change
zone-drop = Drop a folder or a file here
zone-paste = or paste a path and press Enter
zone-remove = Remove
browse-folder = Browse for a folder…
browse-file = Browse for a file…
browse-baseline = Open the baseline
browse-candidate = Open the candidate
open-demo = Open the demo
open-alone = Open this run alone
open-alone-why = Have only one run? Its ranks, timeline and memory need no second one.
compare-again = Compare
recent = Recent comparisons
drop-to-open = Drop one run to replace a side, or two to replace both
too-many-paths = That was { $count } paths. Drop one or two, or the folder that holds a run's files.
ask-side = Which side is this run for?
replace-baseline = Replace the baseline
replace-candidate = Replace the candidate
ask-run = Pick the { $side }
ask-run-why = This path holds { $count } separate runs, which are never added together.
no-file-dialog = This desktop has no file dialog. Install xdg-desktop-portal or zenity, or drop or paste a path.
no-display = There is no display to open a window on. On a server, use: twintrace compare BASE CAND
window-failed = The window could not be opened ({ $cause }). Without a window, use: twintrace compare BASE CAND
settings-set-aside = The settings could not be read, so the defaults are in use. The old file is kept as { $path }

## The two sides

profiler-ascend = Ascend
profiler-kineto = PyTorch Profiler
simulated = Simulated
simulated-why = The demo's runs come from a simulator, not from real hardware.
copy-path = Copy the path
rank-count = { $count ->
    [one] 1 rank
    *[other] { $count } ranks
    }
rank-number = Rank { $rank }
device-number = Device { $device }
step-number = Step { $step }
steps-unmarked = Whole capture
steps-all = { $count } steps
steps-some = { $count } of { $total } steps
steps-help = Figures are means over the ticked steps. The dot marks the step whose calls and timeline are shown.
steps-reset = Back to the usual steps
step-incomplete = incomplete
step-show = Show step { $step }

## Menus

menu-file = File
menu-view = View
menu-help = Help
menu-export = Export
menu-open-baseline-folder = Open baseline folder…
menu-open-baseline-file = Open baseline file…
menu-open-candidate-folder = Open candidate folder…
menu-open-candidate-file = Open candidate file…
menu-clear-recent = Clear the list
menu-reload = Reload
menu-close = Close the comparison
menu-load-corrections = Load matches…
menu-save-corrections = Save matches…
menu-quit = Quit
menu-zoom-in = Zoom in
menu-zoom-out = Zoom out
menu-zoom-reset = Actual size
menu-theme = Theme
menu-language = Language
menu-shortcuts = Keyboard shortcuts
menu-about = About Twintrace
about = Twintrace { $version } compares two ML profiling runs. It is free software under the MIT licence, and its fonts are under the SIL Open Font License. The Chinese text was translated by a model.
follow-system = Follow the system
theme-light = Light
theme-dark = Dark
language-name = English
swap-sides = Swap the sides
go-back = Back
go-forward = Forward
search = Search
toggle-details = Show or hide the selection
export-this-table = This table as CSV…
export-all-csv = All tables as CSV…
export-workbook = All tables as an Excel workbook…
copy-summary = Copy summary
summary-copied = The summary is on the clipboard, as Markdown.
saved = Saved to { $path }
dismiss = Close
cancel = Cancel
keys-move = Move through a table
keys-fold = Collapse or expand a row
keys-fold-all = The same, at every depth
keys-follow = Follow a row
keys-next-difference = Next largest difference
keys-timeline = The timeline's keys

## The status bar

status-searching = Looking for captures…
status-comparing = Reading and comparing…
status-exporting = Exporting…
status-reading-ranks = Reading the other ranks…
status-read = Read { $operators } operator calls and { $tasks } device tasks
status-read-tables = Read summary tables, which have no operators or tasks
read-all-ranks = Read the remaining ranks
notice-count = { $count ->
    [one] 1 note
    *[other] { $count } notes
    } on the captures
marker-in-use = Steps: { $pattern }
marker-stop = Stop using these calls as the steps

## Correcting a match

match-title = Match with another name
match-help = Pick the name that stands for the same thing. The two then count as one, in the tree and in every table.
match-one-sided = In one run only
match-all = All names
match-search = Search the names
match-confirm = Match

## The Summary page

step-of-side = { $side } step
spread-help = The standard deviation between steps
share-help = As a share of the baseline's step
marker-offer = No step markers were recorded, but “{ $name }” repeats and could stand for them.
findings-heading = Findings
findings-order = by effect on the step
findings-none = Nothing changed by more than noise.
findings-unsure = No change can be told from noise. Capture more steps to find out whether the difference is real.
findings-spread-out = No single cause stands out. The waterfall shows where the change is.
findings-impossible = The two steps cannot be compared, so nothing can be ranked.
show-in-page = { $page } →
show-in-waterfall = Waterfall →
show-more = Show { $count } more
show-rows = Show the rows behind this
waterfall-heading = Where the time went
waterfall-hint = Click a bar to open it
waterfall-rest = { $count } others
waterfall-none = These captures hold nothing that times a step.
largest-operators = Operators that differ most
largest-kernels = Kernels that differ most
largest-categories = Kernel categories that differ most
all-figures = All figures
heading-figure = Figure
figures-per-step = Per step, but for peaks
capture-notes = Notes on the captures
capture-notes-none = Nothing was repaired or left out.

## The Operators and Kernels pages

mode-in-order = In order
mode-paths = By call path
mode-names = By name
mode-modules = Modules
mode-rewrites = Rewrites
mode-embeddings = Embeddings
mode-shapes = By shape
mode-categories = By category
measure-device = Device
measure-host = Host
measure-memory = Memory
heading-verdict = Verdict
figures-one-step = One step of each run
figures-shown-steps = Step { $base } against step { $cand }
figures-means = Means per step
self-only = Self only
self-only-help = Leave out what an operator's children cost.
only-differences = Only differences
only-differences-calls = Keep calls that were added, removed or replaced, have other shapes, or changed by over 10% of their own time and 0.05% of the step.
only-differences-verdicts = Hide the rows whose change is noise.
next-difference = Next difference
next-difference-help = Go to the next largest difference (N, and Shift+N to go back)
expand-all = Expand all
collapse-all = Collapse all
row-count = { $count ->
    [one] 1 row
    *[other] { $count } rows
    }
operators-none = No operators were recorded
operators-none-advice = Operators come from the host's timeline. Profile with ProfilerActivity.CPU, and on Ascend keep trace_view.json or the database beside the tables.
modules-none = No modules were recorded
modules-none-advice = Profile with with_stack=True, which records each nn.Module call. On Ascend, with_modules=True does too.
kernels-none = No kernels were recorded
kernels-none-advice = Profile with ProfilerActivity.CUDA or ProfilerActivity.NPU. On Ascend, kernel_details.csv or op_summary.csv is enough.
kernels-lost-advice = Kernels were launched, but the profiler lost them. Check that CUPTI or its counterpart can run, and that no other profiler is attached.
largest-changes = Largest changes
time-by-category = Time by category
all-categories = Show all categories
matching = Matching
match-shapes = Pair two calls only if their shapes are equal
matches-own = Your own matches
matches-none = Where two names stand for the same thing, select one and choose “Match with…”.
match-remove = Remove this match

## The selection

details = Selection
clear-selection = Clear the selection
copy-name = Copy the full name
copy-lines = Copy these lines
show-on-timeline = On the timeline
show-all-calls = All calls
match-with = Match with…
use-as-steps = Use as steps
and-more = and { $count } more
kind-call = One call
kind-rewrite = Group of calls
kind-operator = Operator
kind-path = Call path
kind-module = Module
kind-lookup = Embedding table
kind-task = One device task
kind-kernel = Kernel
kind-kernel-shape = Kernel at one shape
kind-category = Category
kind-absent = Not in the chosen steps
section-inputs = Inputs
section-outputs = Outputs
section-stack = Call stack
section-inside = Inside
section-delegates = Launched meanwhile by another thread
section-rewrite-categories = By category, over all groups like this
section-tasks-baseline = Kernels in the baseline
section-tasks-candidate = Kernels in the candidate
section-own-kernels = Kernels that it launches itself
section-module-operators = Operators that it calls itself
section-largest-call = The call that differs most
section-its-inputs = That call's inputs
section-its-stack = That call's stack
section-launchers = Launched by
section-shapes = By shape
section-full-name = Full name
section-stream = Stream
section-core = Core
section-group = Group
section-grid = Grid
section-block = Block
