## 查找运行

read-nothing-found = 此处没有找到性能数据。Twintrace 可读取 PyTorch trace（*.json、*.json.gz）、昇腾目录（*_ascend_pt、*_ascend_ms、PROF_*、cluster_analysis_output）及其中的 trace_view.json、kernel_details.csv、其他表格和数据库，以及它们的 zip 或 tar.gz 压缩包。
read-raw-data = 有 { $count } 份采集只含未解析的原始数据。请在装有 CANN 的机器上逐一解析，例如：{ $command }
read-open-the-archive = 该目录中只有压缩包，没有性能数据。请直接打开压缩包：{ $archive }
read-archive-in-archive = 该压缩包内还有一个压缩包 { $archive }。请先解压外层，再打开其中的内容。
read-workbook = 这是一个工作簿。请将工作表另存为 CSV，或使用 profiler 导出的原始文件。
read-opened-capture = { $name } 不含带时间的事件，已改为打开它所属的采集。
read-left-out = 已略过 { $cause }
read-displaced = 已略过 { $path }：同一目录中已有更新的或使用 profiler 原始文件名的同类文件。如需读取，请单独打开它。
read-slice-missing = 该导出缺少第 { $slice } 个分片。请拷贝全部分片。
read-totals-only = 该文件没有可供比较的时间线。请打开它所在的目录，或同目录下的 kernel_details.csv 或 trace_view.json。
read-not-a-file = 这是管道或设备，只能读取一次。请先保存为文件再打开。
read-file-empty = 文件为空。
read-archive-failed = 无法解压该压缩包（{ $cause }）。请重新拷贝，或自行解压后打开目录。

## 损坏的文件

read-not-a-trace = 这不是 trace 文件：其中既没有事件列表，也没有 "traceEvents"。
read-other-profiler = 该 trace 不是由 PyTorch 或昇腾的 profiler 生成的，无法识别其中的事件。
read-merged = 该 trace 由多个进程合并而成，无法区分各自的 step 和 kernel。请打开合并前各 trace 所在的目录。
read-empty = 采集为空：没有算子、kernel 或内存分配。请确认 profiler 的 schedule 运行到了 active 阶段。
read-cut-off = 文件在第 { $byte } 字节处被截断。请重新拷贝或导出。
read-damaged = 第 { $byte } 字节处的文本不是有效的 JSON，且无法修复。请重新拷贝或导出该文件。
read-gzip-damaged = gzip 数据在第 { $byte } 字节或之前损坏或被截断（{ $cause }）。请重新拷贝该文件。
read-database-damaged = 无法读取数据库（{ $cause }）。请重新拷贝或导出。

## 表格

read-column-missing = 表格缺少 { $column } 列。请使用 profiler 导出的原始文件。
read-columns-missing = 找不到包含以下所有列的表头：{ $columns }。请使用 profiler 导出的原始文件。
read-not-a-number = 第 { $line } 行：{ $column } 列中的“{ $value }”不是普通数字。请使用小数点且不加千位分隔符，或使用 profiler 导出的原始文件。
read-cell-missing = 第 { $line } 行的 { $column } 列没有值。请删除该行，或使用 profiler 导出的原始文件。
read-neither-rank-nor-stage = 第 { $line } 行的 { $column } 列既不是 rank 也不是 stage。请使用 profiler 导出的原始文件。
read-step-repeated = 第 { $line } 行的 step 与前面重复，或缺少区分 step 与 rank 的列。请使用 profiler 导出的原始文件。
read-no-rows = 表格中没有任何 kernel、step 或框架内存的数据行。请使用 profiler 导出的原始文件。
read-row-too-wide = 第 { $line } 行的单元格比表头多。请使用 profiler 导出的原始文件。
read-times-rounded = 时间戳已被表格软件舍入，事件的先后顺序已丢失。请使用 profiler 导出的原始文件。

## 上限

read-value-too-large = 第 { $byte } 字节处的事件或行超过了 { $limit } 的上限。
read-too-many-events = 采集中的事件数超过了 { $limit } 的上限。请减少采集的 step 数。
read-too-many-files = 此处的文件数超过了 { $limit } 的上限。请打开单次运行的目录。
read-expands-too-far = 文件解压后超过自身大小的 { $limit } 倍，已达上限。请自行解压后再打开。

## 已修复或已丢失

read-repaired = 有 { $count } 个事件或设置不是有效的 JSON，已修复。
read-unclosed = { $path } 缺少结尾的方括号。其中 host 与 device 事件俱全，已按完整文件读取。
read-unfinished = 采集停止时有 { $count } 个算子或 step 尚未结束，其耗时未知。
read-lost-tasks = 有 { $count } 个 device 任务没有有效时间，未计入。
read-lost-events = 有 { $count } 个事件没有有效时间，未计入。
read-kernels-not-in-timeline = kernel 表中有 { $count } 行不在时间线中，未计入。请确认两个文件来自同一次采集。
read-lost-launches = 有 { $count } 次下发在 trace 中没有对应的 kernel，所在 step 的 device 耗时偏低。若是采集缓冲区已满，请减少采集的 step 数。
read-kernels-not-in-table = kernel 表缺少时间线中的 { $count } 个 kernel，已略过该表，kernel 改按名称归类。请使用 profiler 为这次采集导出的原始表格。
read-timeline-lacks-device = 已略过 { $path }：其中没有 kernel 表所列的任何 kernel。请重新解析该采集。
read-timed-ranges = 该 trace 早于 Kineto，记录的是算子而非 kernel 在 GPU 上的耗时。只有最内层的算子计为 device 工作。
read-memory-elsewhere = 内存表的时间范围与采集的其余部分不符，未计入。请确认所有文件来自同一次采集。
