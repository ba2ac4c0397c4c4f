## Choosing what to compare

bad-step-list = "{ $text }" is not a list of steps. Write it like 5,7-9.
no-such-step = There is no step { $step }. The steps are { $steps }.
no-such-rank = There is no rank { $rank }. The ranks are { $ranks }.
no-such-device = No task ran on device { $device }.
no-step-marker = No operator or annotation matches the step marker { $pattern }
bad-name-map = This is not a file of matches, such as {"{"}"version": 1, "matches": {"{"}"new name": "old name"{"}}"} ({ $cause }).
newer-name-map = These matches are in format { $version }, which needs a later release of Twintrace.

## Whether the captures are comparable

kernels-lost = The { $side } launched kernels, but its profiler recorded none or few of them, so its step time is only the host's. Check that CUPTI or ROCTracer loads, and capture again.
chips-differ = The chips differ: { $base } in the baseline, { $cand } in the candidate.
chips-and-size-differ = The hardware differs: { $base-size } × { $base } in the baseline, { $cand-size } × { $cand } in the candidate.
world-size-differs = The world size differs: { $base } in the baseline, { $cand } in the candidate.
one-side-unmarked = The { $side } has no step markers, so its whole capture counts as one step, however many it ran.
unmarked-lengths-differ = Neither capture has step markers, and their lengths differ ({ $base } calls against { $cand }). A longer capture is not a slower one.
setting-change = { $name } { $base } → { $cand }
parallelism-differs = The parallel sizes differ: { $changes }.
versions-differ = The library versions differ: { $changes }.
profiler-differs = The profiler's settings differ, and recording more costs host time: { $changes }.
shapes-differ = The runs work on different shapes: { $name } takes { $base } in the baseline and { $cand } in the candidate.

## The answer

step-unknown = The step times cannot be compared.
step-same = The step time is the same.
step-changed = The step is { $size } { $direction ->
        [more] slower
       *[less] faster
    } ({ $share }), beyond noise.
step-noise = The step is { $size } { $direction ->
        [more] slower
       *[less] faster
    } ({ $share }), which is within noise.
step-undetermined = The step is { $size } { $direction ->
        [more] slower
       *[less] faster
    } ({ $share }), with too little data to tell that from noise.
typical-step = A few unusual steps pull the mean: the median step is { $size } { $direction ->
        [more] slower
       *[less] faster
    }.
named-change = { $name } { $change }
compute-unchanged = Compute is unchanged.
compute-changed = Compute takes { $size } { $direction }.
compute-changed-in = Compute takes { $size } { $direction }: { $categories }.
compute-undetermined = Compute takes { $size } { $direction }, which may be noise.
comm-changed = The device waits { $size } { $direction } for communication.
pace-host = In the { $side } the host sets the pace: the device waits for it { $share } of the step.
pace-communication = In the { $side } the device sets the pace, mostly by waiting for communication. It waits for the host { $share } of the step.
pace-device = In the { $side } the device sets the pace: it waits for the host { $share } of the step.

## Findings

kernel-on-shapes = { $name } on { $shapes }
kernel-changed = { $name } takes { $size } { $direction } ({ $base } → { $cand }){ $why }{ $rate }.
category-changed = The { $name } kernels take { $size } { $direction } ({ $base } → { $cand }){ $why }{ $rate }.
why-calls = , as calls per step go from { $base } to { $cand }
why-inputs = , on other shapes or data types
why-kernel = : other kernels now do this work
why-ai-cpu = { $direction ->
        [more] : the work fell back to the AI CPU
       *[less] : the work moved off the AI CPU
    }
why-copies = { $direction ->
        [more] : each copy takes longer
       *[less] : each copy is shorter
    }
why-speed = { $direction ->
        [more] : the same calls run slower
       *[less] : the same calls run faster
    }
at-throughput = . The rate goes from { $base } to { $cand } TFLOP/s
at-bandwidth = . The rate goes from { $base } to { $cand } GB/s
calls-replaced = { $cand } replaces { $base } { $count ->
        [one] once
       *[other] { $count } times
    } a step, and takes { $size } { $direction } on the device.
lookups-merged = The lookups of table { $table } were merged, from { $base } a step to { $cand }, which saves { $size }.
host-time-changed = The host spends { $size } { $direction } on { $name }.
waits-for-loader = The device waits { $size } { $direction } for the data loader.
waits-for-operator = The device waits { $size } { $direction } for the host to run { $name }.
waits-for-python = The device waits { $size } { $direction } for Python code outside any operator.
waits-for-launches = The device waits { $size } { $direction } for the host to launch small kernels.
waits-for-host = The device waits { $size } { $direction } for { $name } on the host.
waits-for-copy = The device waits { $size } { $direction } for copies ({ $name }).
waits-between-tasks = The gaps before tasks that were already queued take { $size } { $direction }.
idle-changed = The device is idle for { $size } { $direction }.
waits-unexplained = The device is idle for { $size } { $direction }; only a timeline with host operators can say why.
comm-wait-changed = The device waits { $size } { $direction } for communication, mostly { $name }.
overlap-changed = The device waits { $size } { $direction } for { $name }, because { $hidden } { $direction ->
        [more] less
       *[less] more
    } of it is hidden behind compute.
peak-changed = Peak memory is { $size } { $direction ->
        [more] higher
       *[less] lower
    }.
peak-changed-in = Peak memory is { $size } { $direction ->
        [more] higher
       *[less] lower
    }. The largest change is in what { $holder } holds ({ $held }).
peak-changed-before = Peak memory is { $size } { $direction ->
        [more] higher
       *[less] lower
    }. The largest change is in what was allocated before the capture, such as weights ({ $held }).

## Next steps

next-keep = Keep this gain: check that it holds on the other ranks and over more steps.
next-rewrite = Compare the kernels of both forms, and go back to the old one if the new one is not needed.
next-layout = Find the operators that launch them, and keep those tensors in one data type and layout.
next-copies = Find the operators that launch the copies. Drop them, or use pinned memory and overlap them with compute.
next-calls = Find the added calls in the operator tree, and fuse or remove them.
next-inputs = Compare the kernels by shape, and check the batch size, padding and data types.
next-kernel = Compare the kernels behind each operator, and try the library's autotuning or the baseline's version.
next-ai-cpu = Change the data type or shape to one that the AI Core supports, such as int32 for int64.
next-speed = Check the clock, the library's version and whatever else runs on the device at that time.
next-chip = Compare each chip's achieved rate with its peak before you tune.
next-launches = Launch fewer, larger kernels: fuse operators, compile the model or replay a graph.
next-loader = Tune the loader's num_workers, prefetch_factor and pin_memory until the device no longer waits.
next-optimizer = Use a fused or foreach optimizer.
next-synchronisation = Remove calls such as item(), cpu() and synchronize() from the step.
next-collection = Freeze long-lived objects with gc.freeze(), or collect between steps on all ranks at once.
next-operator = Compare this operator's calls in the tree, to see which of its children grew.
next-python = Capture with with_stack=True, and look at the Python frames in the timeline's gaps.
next-timeline = Look at the gaps in the timeline, or capture with host activities.
next-overlap = Check the bucket sizes and the order of collectives, so that they start before compute ends.
next-communication = Look for a slow rank on the Ranks page, and for a slow link on the Communication page.
next-memory = Compare what is alive at each peak on the Memory page.

## What was left out

side-notice = In the { $side }: { $notice }
rank-passed-over = Another rank is compared in place of one that cannot be read. { $cause }
measured-from-device = One side has no timeline, so both are measured as Huawei's tables are: free time runs up to the next step's first work, and host-only time is unknown.
marker-suggested = A capture has no step markers, but an annotation repeats. To take it as the steps, use the step marker { $pattern }
backlog-left-out = { $tasks ->
        [one] One task ({ $time }) from before the capture is left out.
       *[other] { $tasks } tasks ({ $time }) from before the capture are left out.
    }
unrecorded-backlog = The first task waited { $time } behind work from before the capture. That wait is left out.
between-steps-left-out = { $tasks ->
        [one] One task ({ $time }) outside the steps is left out.
       *[other] { $tasks } tasks ({ $time }) outside the steps are left out.
    }
incomplete-steps-left-out = Incomplete steps are left out: { $steps }.
one-device-of-several = The process drives { $devices } devices. These figures are for device { $device }.
warm-up-step = Step { $steps } looks like a warm-up ({ $time } against a usual { $usual }). It counts in the means, but not in the verdicts.
outlier-step = Step { $steps } stands out ({ $time } against a usual { $usual }). It counts in the means, but not in the verdicts.
outlier-steps = Steps { $steps } stand out from the usual { $usual }. They count in the means, but not in the verdicts.

## Keywords. One without an entry is shown as it is.

copy-in-flight = copy in flight: { $name }
word-steps = Steps
word-step-us = Step time
word-compute-us = Compute
word-exposed-comm-us = Exposed communication
word-free-us = Free
word-host-only-us = Host only
word-overlapped-comm-us = Overlapped communication
word-device-us = Device time
word-device-tasks = Device tasks
word-peak-allocated-bytes = Peak allocated
word-peak-reserved-bytes = Peak reserved
word-allocated-bytes = Allocated
word-comm = communication
word-exposed-comm = exposed communication
word-host-only = host only

## Columns

column-base = Baseline
column-cand = Candidate
column-diff = Difference
column-ratio = Ratio
column-metric = Per step
column-value = Value
column-verdict = Verdict
column-host-verdict = Host verdict
column-spread-us = Spread
column-name = Name
column-calls = Calls
column-bytes = Bytes
column-count = Count
column-us = Time
column-host-us = Host time
column-self-host-us = Self host time
column-device-us = Device time
column-self-device-us = Self device time
column-blocked-us = Blocked on the device
column-allocated-bytes = Self allocated
column-total-allocated-bytes = Allocated
column-thread = Thread
column-depth = Depth
column-status = Status
column-shapes = Shapes
column-dtypes = Data types
column-module = Module
column-kernels = Kernels
column-call-stack = Call stack
column-pass = Pass
column-start-us = Start
column-kind = Kind
column-category = Category
column-core = Core
column-mean-us = Mean
column-min-us = Shortest
column-max-us = Longest
column-tflops = TFLOP/s
column-gb-per-s = GB/s
column-part = Part
column-cause = Cause
column-group = Group
column-subject = Subject
column-effect-us = Effect on the step
column-unit = Unit
column-finding = Finding
column-next-step = Next step
column-table = Table
column-library = Library
column-lookups = Lookups
column-ids = Ids
column-forward-us = Forward
column-backward-us = Backward
column-exchange-us = Exchange
column-merging = Merging

## Tables

table-summary = Summary
table-findings = Findings
table-waterfall = Waterfall
table-waterfall-bars = Waterfall
table-operators = Operators
table-tree = Aligned calls
table-paths = Call paths
table-modules = Modules
table-module-operators = Operators by module
table-category-passes = Kernel categories by pass
table-rewrites = Replaced calls
table-kernels = Kernels
table-kernel-shapes = Kernels by shape
table-categories = Kernel categories
table-launchers = Launched by
table-embeddings = Embedding lookups
