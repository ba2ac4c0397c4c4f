## Timeline

timeline-preparing = Laying out the timelines…
timeline-empty = Neither run has a timeline
timeline-empty-advice = These runs hold only summary tables. Open the profiler's whole output folder, with its trace_view.json, kernel_details.csv or .pt.trace.json.
timeline-lacks-all = This run has no timeline and no kernel table. Open the profiler's whole output folder.
timeline-lost-kernels = Kernels were launched, but the profiler recorded none. Check that CUPTI or roctracer loads.
timeline-lacks-device = No device work was recorded. Add ProfilerActivity.CUDA or NPU to the profiler's activities.
timeline-lacks-host = Only the kernel table was found. The host's lanes need trace_view.json beside it.
timeline-lacks-operators = No operators were recorded. Add ProfilerActivity.CPU to the profiler's activities.
timeline-view = Timelines, showing { $length } from { $start }
timeline-whole-step = Show the whole step
timeline-whole-capture = Show the whole capture
timeline-fit-selection = Fit the selection
timeline-align = Align at the selection
timeline-shifted = Candidate moved by { $shift }
timeline-unalign = Align at the steps' starts again
timeline-open-tree = Show in the operator tree
timeline-open-kernels = Show in the kernel table
timeline-help = Keys and mouse
colour-by-name = By name
colour-by-difference = By difference
shift-slower = Slower
shift-faster = Faster
shift-added = Added
shift-removed = Removed
hits-next = Next match
hits-previous = Previous match
hits-at = { $place } of { $count }
hits-count =
    { $count ->
        [0] No match
        [one] 1 match
       *[other] { $count } matches
    }
range = Range
range-clear = Clear the range
steps-overview = All steps
step-and-time = Step { $step } · { $time }
step-whole-capture = Whole capture · { $time }
overview-step = { $side }: { $step }
overview-step-left-out = { $side }: { $step } (not among the compared steps)

## Lanes and slices

lane-main = Main
lane-backward = Backward
lane-compute = Compute
lane-copies = Copies
lane-communication = Communication
lane-memory = Device memory
lane-host-memory = Host memory
lane-most = up to { $most }
lane-pin = Pin { $lane }
lane-more-rows =
    { $count ->
        [one] 1 more level
       *[other] { $count } more levels
    }
lanes-more-threads = More threads
lanes-more-streams = More streams
lanes-runtime = Runtime calls
lanes-queue = Task queue
lanes-python = Python frames
lanes-overlays = Device annotations
lanes-counters = Counters
slice-unfinished = never ended
slice-selected = { $side }: { $name }, { $length } from { $start }
slice-times = { $length } from { $start }
slice-added = Only the candidate has this.
slice-removed = Only the baseline has this.
slice-replaces = Only the candidate has this, in place of { $names }.
slice-replaced = Only the baseline has this. The candidate runs { $names } instead.
slice-not-compared = Not compared: outside the shown step, or not recorded on the other side.
slice-host-time = Host time
slice-device-time = Device time
slice-start = Start
instant-selected = { $side }: the instant at { $at }

## Drift

drift = Drift
drift-explained = How far the candidate is behind the baseline at each matched call. It rises where time was lost and falls where time was won. Click a step in the curve to go there.
drift-host = Host
drift-device = Device
drift-jump = { $size } at { $name } ({ $place })
drift-wait = { $size } in the gap before { $name } ({ $place })
drift-before = before { $name }
drift-behind = { $place }: the candidate is { $time } behind
drift-ahead = { $place }: the candidate is { $time } ahead

## Keys

help-close = Close the list of keys
help-moving = Moving
help-comparing = Comparing
help-zoom = Zoom in and out
help-pan = Pan
help-scroll = Scroll the lanes
help-zoom-range = Zoom to a range
help-fit = Fit the selection, then its kernels
help-back = Back to the last view
help-select = Select a call and its twin
help-range = Compare a range, or the selection
help-align = Align both sides at the selection
help-jumps = Steps of the drift, largest first
help-hits = Next and previous match
help-neighbours = Previous and next slice
help-levels = The slice above and below
help-twin = Over to the twin
help-partner = From a call to its kernel, and back
help-colour = Colour by name or by difference
help-open = Show the selection in its table
help-clear = Clear the range, then the selection
help-markers = Move both markers
help-instant = Show an instant on the timeline
gesture-wheel = Wheel
gesture-ctrl-wheel = Ctrl+wheel
gesture-click = Click
gesture-double-click = Double-click
gesture-drag = Drag
gesture-shift-drag = Shift+drag
gesture-alt-drag = Alt+drag

## Memory

memory-empty = Neither run recorded memory
memory-empty-advice = Pass profile_memory=True to torch.profiler.profile or torch_npu.profiler.profile, and capture again.
memory-lacks-all = The { $side } did not record memory. Capture it again with profile_memory=True.
memory-lacks-host = The { $side } recorded the device's memory, but not the host's.
memory-lacks-totals = The { $side } recorded allocations but no totals, so its peak is unknown. PyTorch records them from 1.10 on.
memory-lacks-blocks = The { $side } recorded totals but no single allocations. Those are in operator_memory.csv, written with profile_memory=True.
memory-grows = The { $side }'s memory keeps growing: each step leaves about { $bytes } more allocated than the one before.
memory-gap-widened = The gap between reserved and allocated memory widened from { $base } to { $cand }, which points to fragmentation.
memory-peak-allocated = Peak allocated
memory-peak-reserved = Peak reserved
memory-allocated-per-step = Allocated per step
memory-same = no change
memory-figure = { $figure }, { $side }: { $bytes }
memory-on-device = Device
memory-on-host = Host
memory-all-steps = Show all steps
memory-allocated = Allocated
memory-reserved = Reserved
memory-levels = { $allocated } allocated, { $reserved } reserved
memory-plot = Allocated and reserved memory over time
memory-plot-hint = Click for what is alive here, double-click for the timeline
memory-stacks = Both totals, stacked by what holds them
memory-step = Step { $step }
memory-steps = Steps { $base } / { $cand }
memory-peak = Peak { $bytes }
memory-marker = { $side }: { $bytes }
memory-marker-hint = Drag to another instant, or click to show it on the timeline
memory-moment = Step { $step }, at { $time }
memory-moment-unmarked = At { $time }
memory-open-timeline = Show this instant of the { $side } on the timeline
memory-back-to-peaks = Back to the peaks
memory-tab-peak = Alive at the peak
memory-tab-instant = Alive at the markers
memory-tab-allocations = Allocations
memory-tab-modules = CANN modules
word-before-the-capture = (before the capture)
table-memory = Device memory
table-host-memory = Host memory
table-module-memory = Memory by CANN module
table-memory-at-instant = Memory at the markers
column-allocations = Allocations per step
column-bytes-at-peak = Alive at the peak
column-alive-bytes = Alive at the marker
column-lifetime-us = Lifetime
memory-mean-lifetime = Mean lifetime
column-reserved-bytes = Most reserved
memory-tab-blocks = Single blocks
table-allocations = Single allocations
column-operator = Operator
