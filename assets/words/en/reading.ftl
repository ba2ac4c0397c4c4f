## Finding runs

read-nothing-found = No profiler output was found here. Twintrace reads PyTorch traces (*.json, *.json.gz), Ascend folders (*_ascend_pt, *_ascend_ms, PROF_*, cluster_analysis_output), their trace_view.json, kernel_details.csv, other tables and databases, and zip or tar.gz archives of these.
read-raw-data = { $count ->
        [one] One capture holds raw data that was never parsed. Parse it on a machine with CANN: { $command }
       *[other] { $count } captures hold raw data that was never parsed. Parse each on a machine with CANN, like this: { $command }
    }
read-open-the-archive = The folder holds an archive but no profiler output. Open the archive itself: { $archive }
read-archive-in-archive = The archive holds another archive, { $archive }. Unpack the outer one and open what is inside.
read-workbook = This is a workbook. Save the sheet as CSV, or use the file as the profiler wrote it.
read-opened-capture = { $name } has no timed events, so the capture that it belongs to was opened.
read-left-out = Left out { $cause }
read-displaced = Left out { $path }: its folder has a newer file of the same kind, or one under the profiler's own name. Open it alone to read it.
read-slice-missing = Slice { $slice } of this export is missing. Copy all of its slices.
read-totals-only = This file has no timeline to compare. Open its folder, or the kernel_details.csv or trace_view.json beside it.
read-not-a-file = This is a pipe or a device, which can be read only once. Save it to a file and open that.
read-file-empty = The file is empty.
read-archive-failed = The archive could not be unpacked ({ $cause }). Copy it again, or unpack it and open the folder.

## Damaged files

read-not-a-trace = This is not a trace: it has neither a list of events nor "traceEvents".
read-other-profiler = This trace was not written by PyTorch's profiler or by Ascend's, so its events cannot be told apart.
read-merged = This trace merges several processes, whose steps and kernels cannot be told apart. Open the folder of the traces that it was merged from.
read-empty = The capture is empty: it has no operators, kernels or allocations. Check that the profiler's schedule reaches its active steps.
read-cut-off = The file is cut off at byte { $byte }. Copy or export it again.
read-damaged = The text at byte { $byte } is not valid JSON and could not be repaired. Copy or export the file again.
read-gzip-damaged = The gzip data is damaged or cut off at or before byte { $byte } ({ $cause }). Copy the file again.
read-database-damaged = The database cannot be read ({ $cause }). Copy or export it again.

## Tables

read-column-missing = The table lacks the column { $column }. Use the file as the profiler wrote it.
read-columns-missing = No header row has all of these columns: { $columns }. Use the file as the profiler wrote it.
read-not-a-number = Line { $line }: "{ $value }" in the column { $column } is not a plain number. Write it with a decimal point and no digit grouping, or use the file as the profiler wrote it.
read-cell-missing = Line { $line } has no value in the column { $column }. Remove the line, or use the file as the profiler wrote it.
read-neither-rank-nor-stage = Line { $line } has neither "rank" nor "stage" in the column { $column }. Use the file as the profiler wrote it.
read-step-repeated = Line { $line } repeats a step, or a column that tells steps and ranks apart is missing. Use the file as the profiler wrote it.
read-no-rows = The table has no row with a kernel, a step or memory of the framework. Use the file as the profiler wrote it.
read-row-too-wide = Line { $line } has more cells than the header. Use the file as the profiler wrote it.
read-times-rounded = A spreadsheet has rounded the timestamps, so the order of events is lost. Use the file as the profiler wrote it.

## Limits

read-value-too-large = The event or row at byte { $byte } is larger than the limit of { $limit }.
read-too-many-events = The capture has more events than the limit of { $limit }. Profile fewer steps.
read-too-many-files = There are more files here than the limit of { $limit }. Open the folder of one run.
read-expands-too-far = The file unpacks to more than { $limit } times its size, which is the limit. Unpack it yourself and open the result.

## Repaired or lost

read-repaired = { $count ->
        [one] One event or setting was not valid JSON and was repaired.
       *[other] { $count } events or settings were not valid JSON and were repaired.
    }
read-unclosed = { $path } lacks its closing bracket. It has both host and device events, so it was read as complete.
read-unfinished = { $count ->
        [one] One operator or step was still open when profiling stopped. Its duration is unknown.
       *[other] { $count } operators or steps were still open when profiling stopped. Their durations are unknown.
    }
read-lost-tasks = { $count ->
        [one] One device task has no valid time and is left out.
       *[other] { $count } device tasks have no valid time and are left out.
    }
read-lost-events = { $count ->
        [one] One event has no valid time and is left out.
       *[other] { $count } events have no valid time and are left out.
    }
read-kernels-not-in-timeline = { $count ->
        [one] One row of the kernel table is not in the timeline and is left out. Check that both files are from one capture.
       *[other] { $count } rows of the kernel table are not in the timeline and are left out. Check that both files are from one capture.
    }
read-lost-launches = { $count ->
        [one] One launch has no kernel in the trace, so device time is understated.
       *[other] { $count } launches have no kernel in the trace, so the device time of their steps is understated. Profile fewer steps if the tracer's buffers filled up.
    }
read-kernels-not-in-table = { $count ->
        [one] The kernel table lacks one of the timeline's kernels
       *[other] The kernel table lacks { $count } of the timeline's kernels
    }, so it is left out and kernels go by name. Use the table as the profiler wrote it for this capture.
read-timeline-lacks-device = Left out { $path }: it has none of the kernels that the kernel table lists. Parse the capture again.
read-timed-ranges = This trace predates Kineto and times operators on the GPU, not kernels. Only the innermost operators count as device work.
read-memory-elsewhere = The memory tables cover another time than the rest of the capture and are left out. Check that all files are from one capture.
