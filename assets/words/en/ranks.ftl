## Reading ranks

job-in-run = In the { $run }: { $notice }
job-in-both-runs = In both runs: { $notice }
job-rank-damaged = Rank { $rank } could not be read in full. { $cause }
job-more-ranks-damaged = These ranks have damaged files too: { $ranks }.
job-ranks-missing = { $count ->
        [one] Rank { $ranks } was not found, so it is not judged.
       *[other] Ranks { $ranks } were not found, so they are not judged.
    }
job-links-unplaced = { $count ->
        [one] One link is left out, because its global ranks are not known. Open all ranks of the job.
       *[other] { $count } links are left out, because their global ranks are not known. Open all ranks of the job.
    }
job-file-too-large = The file is larger than the limit of { $limit }. Profile fewer steps.
job-not-communication = This is not a communication file as the profiler writes it ({ $cause }). Export it again.
job-list = { $first }, { $next }
job-rank-subject = rank { $rank }
job-stage-subject = stage { $stage }
job-link-subject = rank { $from } → { $to }

## Findings

straggler-compute = The others wait { $excess } a step for rank { $rank }, which computes { $extra } longer than they do.
straggler-free = The others wait { $excess } a step for rank { $rank }, whose device is idle { $extra } longer than theirs.
straggler-link = The others wait { $excess } a step for rank { $rank }, which sends over a slow link.
straggler-starts-late = { $straggler } It also begins the step later.
straggler-is-gone = No rank holds up the others any more. In the baseline they waited { $excess } a step for rank { $rank }.
straggler-and-others = { $first } Also late: { $ranks }.
straggler-is-new = { $straggler } They did not wait for it in the baseline.
straggler-waits-less = { $straggler } That is why it waits less for communication, which is no gain.
next-straggler-in-scope = Look at what rank { $rank } does before each collective.
next-straggler = Compare rank { $rank } with rank { $typical }, a typical one, on the Ranks page.
stage-imbalance = Pipeline stage { $heaviest } computes { $extra } a step longer than stage { $lightest }, and the other stages wait { $wait } longer in communication.
stage-imbalance-in = { $imbalance } Its extra time is in { $kernels }.
stage-kernel = { $name } ({ $time })
next-stage = Move layers off stage { $stage }, or split its heaviest kernels over more ranks.
link-slowed = The { $transport } link from rank { $from } to rank { $to } carries { $bandwidth } GB/s, down from { $reference }.{ $others ->
        [0] {""}
        [one] {" "}One more link is slow.
       *[other] {" "}{ $others } more links are slow.
    }
link-slow = The { $transport } link from rank { $from } to rank { $to } carries { $bandwidth } GB/s, where its like carry { $reference }.{ $others ->
        [0] {""}
        [one] {" "}One more link is slow.
       *[other] {" "}{ $others } more links are slow.
    }
next-link = Check the ports, cable and switch between ranks { $from } and { $to }, and what else uses them.
clock-lower = Rank { $rank } runs at { $cand } MHz, against { $base } MHz on the baseline's rank { $base_rank }.
next-clock = Check the temperature and the power limit of rank { $rank }'s chip.
packets-dropped = { $count ->
        [one] The { $source } of rank { $rank } drops { $cand } of its packets (baseline: { $base }).
       *[other] The { $source } ports of ranks { $ranks } drop packets, up to { $cand } on rank { $rank } (baseline: { $base }).
    }
packets-damaged = { $count ->
        [one] The { $source } of rank { $rank } has errors in { $cand } of its packets (baseline: { $base }).
       *[other] The { $source } ports of ranks { $ranks } have packet errors, up to { $cand } on rank { $rank } (baseline: { $base }).
    }
next-packets = Check rank { $rank }'s port, its cable and the switch's flow control.

## Captures and the schedule

cycle-cut-short = The capture from step { $step } is cut short: it has { $found } of { $planned } steps, because the job left the profiler before the cycle's last step. Run more steps inside the profiler.
cycle-shifted = The capture starts at step { $step }, where the schedule starts none. Dynamic profiling shifts the numbers, so the capture's own are used.
cycle-fewer = The schedule asks for { $planned } cycles; found: { $found }. The job ended early, or the other folders were not copied.
cycle-not-finalized = { $count ->
        [one] { $path } has no profiler_info file, which the profiler writes when it finalizes a capture.
       *[other] { $count } captures, such as { $path }, have no profiler_info file, which the profiler writes when it finalizes a capture.
    } The process was killed while recording, or the file was not copied. The last step may be incomplete.
cycle-not-parsed = { $count ->
        [one] { $path } has raw data but no timeline.
       *[other] { $count } captures, such as { $path }, have raw data but no timeline.
    } The profiler's on_trace_ready never ran or failed. Parse the data with torch_npu.profiler.profiler.analyse.
content-timeline = Timeline
content-kernels = Kernel table
content-steps = Step table
content-memory = Memory
content-communication = Collectives
content-links = Link matrix
content-hardware = Hardware tables
content-settings = Settings
advice-timeline = Copy trace_view.json or the database along with the tables.
advice-kernels = Profile with ProfilerActivity.NPU.
advice-steps = Call prof.step() and copy step_trace_time.csv.
advice-memory = Profile with profile_memory=True.
advice-level = Profile several ranks at Level1 or above.
advice-hardware = Profile with sys_io, sys_interconnection, l2_cache or Level2.
advice-settings = Copy profiler_info.json, which is beside the output folder.

## Every page about the job

job-reading = Reading the ranks…
job-stopped = The ranks were not read
job-stopped-advice = Reload the comparison to read them.
job-rank = Rank { $rank }
job-show-rank = Show rank { $rank }
job-device = Device { $rank }
job-step = Step { $step }
job-stage = Stage { $stage }

## Ranks page

ranks-none = No step times were recorded
ranks-none-advice = Open the folder that holds every rank's trace, its step_trace_time.csv, or cluster_step_trace_time.csv.
ranks-holds-up = { $rank } holds up the others
ranks-new = New
ranks-as-before = As in the baseline
ranks-compare-typical = Compare with typical rank { $rank }
ranks-show-link = Show the link
ranks-more-stragglers = Further stragglers, listed in stragglers.csv: { $count }
ranks-heaviest = Stage { $stage } is the heaviest
ranks-compare-stages = Compare rank { $heavy } with rank { $light }
ranks-in-step = None of the { $count } ranks holds up the others.
ranks-late-together = No one rank is to blame: most are late together, and rank { $rank } waits { $wait } a step for them.
ranks-pending = { $count } of { $all } ranks have been read. Stragglers are named once all are.
ranks-only-one = There is only one rank. To look for a straggler, open the folder that holds all of the job's ranks.
ranks-cannot-judge = No straggler can be named: no stage has two ranks that waited in communication in the same step.
ranks-straggler = straggler
ranks-bars = Step by rank
ranks-bars-description = Each rank's step, stacked from its parts. The table of all ranks has the figures.
ranks-mean = Mean of the steps
ranks-shared-columns = Each column stands for { $count } neighbouring ranks and shows the most unusual of them.
ranks-device-measure = Measured as in Huawei's tables: a step runs from its first device work to the next step's.
ranks-differences = Difference by rank
ranks-differences-key = Candidate minus baseline; the dash is the whole step
ranks-differences-description = How each part of each rank's step changed. The table of all ranks has the figures.
ranks-trend = Trend over steps
ranks-trend-description = The median rank in each step, within a band from the least to the most.
ranks-whole-step = Step
ranks-least = Least
ranks-median = Median rank
ranks-most = Most
ranks-heat = Rank by step
ranks-heat-key = Against the stage's median
ranks-heat-description = A heat map of how far each rank is from the median of its stage in each step.
ranks-heat-cell = { $value }, { $deviation } against the median of its stage
ranks-click = Click to make it the { $run }'s rank on every page
ranks-click-one-run = Click to make it the candidate's rank, or Shift-click for the baseline's
ranks-click-both = Click to compare this rank of both runs
ranks-click-step = Click to show this step in the bars
ranks-gaps-key = By the rule of Huawei's advisor, all steps pooled: over 5% of the step is a problem
ranks-table-key = Enter or a double click compares that rank
ranks-use-as = Use as the { $run }'s rank

## Communication page

comm-none = No communication was recorded
comm-none-advice = Collectives come from NCCL or RCCL kernels, or on Ascend from hcom tasks and, at Level1 or above, communication.json. A job on one device has none.
comm-operations = Operations per step
comm-by-size = Size
comm-by-kind = Kind
comm-by-group = Group
comm-by-task = Sub-task
comm-time = Time
comm-waiting = Transit and wait
comm-bandwidth = Bandwidth
comm-calls = Single calls
comm-transit-measured = Transit is the time that the profiler saw data move. The rest of a call is waiting.
comm-transit-inferred = A collective's transit is taken as the time of the rank that came last, so it needs several ranks. The rest is waiting.
comm-shares = One call on every rank
comm-shares-of = One call on every rank: { $name }
comm-no-calls = No such call
comm-call = Call { $nth } of { $count }
comm-call-in-step = Call { $nth } of { $count }, in step { $step }
comm-next-call = Next call
comm-previous-call = Previous call
comm-came-last = { $rank } came last, { $wait } after the first.
comm-all-wait = Each of these ranks waited { $wait } or more, so the one that came last may not be among them.
comm-one-share = No other rank's share of this call was found.
comm-share = { $time } in the call; transit: { $transit }
links-bandwidth = Bandwidth by link
links-key = From the row's rank to the column's. Slow links are outlined; a dot is too little traffic to tell.
links-gb-s = GB/s
links-none = No traffic by link was recorded. It is in communication_matrix.json or analysis.db, from Level1 on.
links-none-kineto = PyTorch's profiler does not record the traffic on each link.
links-figures = { $bandwidth } GB/s, { $bytes } a step
links-slow = slow
links-shared-cells = The worst link between these { $count } ranks and those { $count }

## Hardware page

hardware-none = No hardware data was recorded
hardware-none-advice = On Ascend, sys_io records the NIC and RoCE, sys_interconnection HCCS and PCIe, l2_cache the cache, and Level2 the AI CPU.
hardware-metrics = Hardware metrics
hardware-no-metrics = Nothing was recorded for this kernel
hardware-no-metrics-advice = Copies and collectives have no metrics. On Ascend, profile at Level1 or above with aic_metrics.
hardware-compared = Compared
hardware-base-file = Baseline's file
hardware-cand-file = Candidate's file

## Runs page

runs-counts = { $ranks ->
        [one] 1 rank
       *[other] { $ranks } ranks
    } · { $captures ->
        [one] 1 capture
       *[other] { $captures } captures
    } · { $steps ->
        [0] no step markers
        [one] 1 step
       *[other] { $steps } steps
    }
runs-differing = { $count ->
        [0] None of { $all } differs
        [one] 1 of { $all } differs
       *[other] { $count } of { $all } differ
    }
runs-no-settings = Neither capture records its settings.
runs-all-settings = All
runs-found = Files
runs-missing = missing
runs-some-ranks = { $count } of { $all } ranks
runs-all-ranks = { $all ->
        [one] found
       *[other] all { $all } ranks
    }
runs-schedule = Profiler schedule
runs-planned = skip_first { $skip }, wait { $wait }, warmup { $warmup }, active { $active }, repeat { $repeat }. Steps found: { $steps }.
runs-planned-only = skip_first { $skip }, wait { $wait }, warmup { $warmup }, active { $active }, repeat { $repeat }. No numbered step was found.
runs-unplanned = The capture does not name its schedule. Steps found: { $steps }.
runs-unmarked = The capture names no schedule and has no step markers.
runs-capture = Capture { $nth }
runs-step-found = In the capture
runs-step-incomplete = In the capture, but incomplete
runs-step-absent = Not in any capture
phase-unknown = Schedule unknown
phase-skipped = Skipped
phase-waiting = Waiting
phase-warmup = Warm-up
phase-recorded = Recorded
phase-saved = Saved

## Tables

table-ranks = Ranks
table-rank-means = All ranks
table-stragglers = Stragglers
table-gaps = Gaps between ranks
table-communication = Communication
table-communication-kinds = Communication by kind
table-communication-groups = Communication by group
table-communication-tasks = Communication sub-tasks
table-links = Links
table-hardware = Hardware
table-hardware-file = Hardware file
table-settings = Settings
column-run = Run
column-rank = Rank
column-capture = Capture
column-step = Step
column-stage = Stage
column-source = Source
column-step-us = Step time
column-compute-us = Compute
column-exposed-comm-us = Exposed communication
column-free-us = Free
column-host-only-us = Host only
column-overlapped-comm-us = Overlapped communication
column-excess-us = Others wait
column-reason = Reason
column-reason-us = Time for that reason
column-typical-rank = Typical rank
column-is-new = New
column-gap-us = Gap
column-share-of-step = Of the step
column-share-of-part = Of the part
column-is-problem = Problem
column-highest-rank = Highest rank
column-highest-step = in step
column-lowest-rank = Lowest rank
column-lowest-step = in step
column-size-bytes = Size
column-task = Sub-task
column-exposed-us = Exposed
column-exposed-together-us = Exposed along with others
column-transit-us = Transit
column-wait-us = Waiting
column-sent-bytes = Sent
column-link-gb-s = Link bandwidth (GB/s)
column-message-gb-s = Size over time (GB/s)
column-transport = Link type
column-src-rank = From
column-dst-rank = To
column-is-slow = Slow
column-item = Item
column-measurement = Measurement
column-mean = Mean
column-min = Min
column-max = Max
column-samples = Samples
column-first-us = First sample
column-setting = Setting
column-state = State
word-yes = yes
word-no = no
word-all = all
word-table = table
word-timeline = timeline
word-more-compute = more compute
word-more-free-time = more free time
word-slow-link = slow link
word-straggler = straggler
word-new-straggler = new straggler
word-former-straggler = former straggler
word-stage-imbalance = stage imbalance
word-lower-clock = lower clock
word-packet-drops = packet drops
word-packet-errors = packet errors
word-changed = changed
word-one-side-only = one side only
word-same = same
word-masked = masked
word-core = Core
word-grid = Grid
word-block = Block
word-registers = Registers per thread
word-occupancy = Occupancy
