## Reading ranks

job-in-run = { $run }：{ $notice }
job-in-both-runs = 两次运行：{ $notice }
job-rank-damaged = Rank { $rank } 未能完整读取。{ $cause }
job-more-ranks-damaged = 这些 rank 也有损坏的文件：{ $ranks }。
job-ranks-missing = 未找到 rank { $ranks }，因此不参与判定。
job-links-unplaced = 有 { $count } 条链路的全局 rank 未知，未予显示。请打开作业的全部 rank。
job-file-too-large = 文件超过了 { $limit } 的上限。请减少采集的步数。
job-not-communication = 这不是分析器写出的通信文件（{ $cause }）。请重新导出。
job-list = { $first }、{ $next }
job-rank-subject = rank { $rank }
job-stage-subject = 阶段 { $stage }
job-link-subject = rank { $from } → { $to }

## Findings

straggler-compute = 其他 rank 每步要花 { $excess } 等待 rank { $rank }，它的计算比其他 rank 多 { $extra }。
straggler-free = 其他 rank 每步要花 { $excess } 等待 rank { $rank }，它的设备空闲比其他 rank 多 { $extra }。
straggler-link = 其他 rank 每步要花 { $excess } 等待 rank { $rank }，它通过一条慢链路发送数据。
straggler-starts-late = { $straggler }它开始这一步的时间也更晚。
straggler-is-gone = 不再有慢卡。基线中其他 rank 每步要花 { $excess } 等待 rank { $rank }。
straggler-and-others = { $first }同样偏慢的还有：{ $ranks }。
straggler-is-new = { $straggler }基线中没有这种等待。
straggler-waits-less = { $straggler }因此它等待通信的时间更短，这并不是收益。
next-straggler-in-scope = 查看 rank { $rank } 在各次集合通信之前做了什么。
next-straggler = 在 Rank 页将 rank { $rank } 与典型的 rank { $typical } 比较。
stage-imbalance = 流水线阶段 { $heaviest } 每步比阶段 { $lightest } 多计算 { $extra }，其他阶段在通信中多等待 { $wait }。
stage-imbalance-in = { $imbalance }多出的时间在 { $kernels }。
stage-kernel = { $name }（{ $time }）
next-stage = 从阶段 { $stage } 移走一些层，或把它最重的内核切分到更多 rank 上。
link-slowed = 从 rank { $from } 到 rank { $to } 的 { $transport } 链路带宽从 { $reference } 降到 { $bandwidth } GB/s。{ $others ->
        [0] {""}
       *[other] 另有 { $others } 条慢链路。
    }
link-slow = 从 rank { $from } 到 rank { $to } 的 { $transport } 链路带宽为 { $bandwidth } GB/s，同类链路为 { $reference }。{ $others ->
        [0] {""}
       *[other] 另有 { $others } 条慢链路。
    }
next-link = 检查 rank { $from } 与 { $to } 之间的端口、线缆和交换机，以及还有谁在使用它们。
clock-lower = Rank { $rank } 的频率为 { $cand } MHz，而基线的 rank { $base_rank } 为 { $base } MHz。
next-clock = 检查 rank { $rank } 所在芯片的温度和功耗限制。
packets-dropped = Rank { $ranks } 的 { $source } 出现丢包，rank { $rank } 的丢包率达 { $cand }（基线：{ $base }）。
packets-damaged = Rank { $ranks } 的 { $source } 出现错包，rank { $rank } 的错包率达 { $cand }（基线：{ $base }）。
next-packets = 检查 rank { $rank } 的端口、线缆和交换机的流控。

## Captures and the schedule

cycle-cut-short = 从第 { $step } 步开始的采集提前结束：{ $planned } 步中只有 { $found } 步，因为作业在该周期的最后一步之前就退出了分析器。请在分析器内多运行几步。
cycle-shifted = 采集从第 { $step } 步开始，而采集计划在此处并不开始记录。动态采集会使编号偏移，因此以采集中的编号为准。
cycle-fewer = 采集计划要求 { $planned } 个周期，只找到 { $found } 个。作业提前结束，或其余文件夹没有复制过来。
cycle-not-finalized = 有 { $count } 次采集（如 { $path }）缺少分析器收尾时写入的 profiler_info 文件。进程在记录期间被终止，或该文件没有复制过来。最后一步可能不完整。
cycle-not-parsed = 有 { $count } 次采集（如 { $path }）只有原始数据而没有时间线。分析器的 on_trace_ready 没有运行或运行失败。请用 torch_npu.profiler.profiler.analyse 解析。
content-timeline = 时间线
content-kernels = 内核表
content-steps = 单步耗时表
content-memory = 内存
content-communication = 集合通信
content-links = 链路矩阵
content-hardware = 硬件表
content-settings = 设置
advice-timeline = 请把 trace_view.json 或数据库与表格一起复制。
advice-kernels = 采集时启用 ProfilerActivity.NPU。
advice-steps = 调用 prof.step()，并复制 step_trace_time.csv。
advice-memory = 采集时设置 profile_memory=True。
advice-level = 以 Level1 及以上采集多个 rank。
advice-hardware = 采集时启用 sys_io、sys_interconnection、l2_cache 或 Level2。
advice-settings = 请复制输出文件夹旁的 profiler_info.json。

## Every page about the job

job-reading = 正在读取各 rank…
job-stopped = 未读取各 rank
job-stopped-advice = 重新加载比较即可读取。
job-rank = Rank { $rank }
job-show-rank = 查看 rank { $rank }
job-device = 设备 { $rank }
job-step = 第 { $step } 步
job-stage = 阶段 { $stage }

## Ranks page

ranks-none = 没有记录单步耗时
ranks-none-advice = 请打开包含各 rank 的 trace、step_trace_time.csv 或 cluster_step_trace_time.csv 的文件夹。
ranks-holds-up = { $rank } 拖慢了其他 rank
ranks-new = 新出现
ranks-as-before = 基线中已存在
ranks-compare-typical = 与典型的 rank { $rank } 比较
ranks-show-link = 查看链路
ranks-more-stragglers = 另有 { $count } 张慢卡，见 stragglers.csv。
ranks-heaviest = 阶段 { $stage } 负载最重
ranks-compare-stages = 比较 rank { $heavy } 与 rank { $light }
ranks-in-step = { $count } 个 rank 中没有慢卡。
ranks-late-together = 不能归咎于某一个 rank：多数 rank 同样偏慢，rank { $rank } 每步要花 { $wait } 等待它们。
ranks-pending = 已读取 { $all } 个 rank 中的 { $count } 个，全部读完后才判定慢卡。
ranks-only-one = 只有一个 rank。要查找慢卡，请打开包含作业全部 rank 的文件夹。
ranks-cannot-judge = 无法判定慢卡：没有哪个阶段有两个在同一步中等待过通信的 rank。
ranks-straggler = 慢卡
ranks-bars = 各 rank 的单步构成
ranks-bars-description = 各 rank 的单步耗时按构成堆叠。数值见“全部 rank”表。
ranks-mean = 各步平均
ranks-shared-columns = 每列代表相邻的 { $count } 个 rank，显示其中最异常的一个。
ranks-device-measure = 按华为表格的口径统计：一步从其首个设备任务算到下一步的首个设备任务。
ranks-differences = 各 rank 的差异
ranks-differences-key = 候选减基线；横线为整步的差异
ranks-differences-description = 各 rank 单步各部分的变化。数值见“全部 rank”表。
ranks-trend = 逐步趋势
ranks-trend-description = 每一步的中位 rank，色带为最小值到最大值。
ranks-whole-step = 整步
ranks-least = 最小
ranks-median = 中位数
ranks-most = 最大
ranks-heat = Rank × 步
ranks-heat-key = 相对于阶段中位数
ranks-heat-description = 热力图：每一步中各 rank 与其阶段中位数的偏差。
ranks-heat-cell = { $value }，相对于阶段中位数 { $deviation }
ranks-click = 点击后所有页面的{ $run }都改用此 rank
ranks-click-one-run = 点击设为候选的 rank，按住 Shift 点击设为基线的 rank
ranks-click-both = 点击比较两次运行的此 rank
ranks-click-step = 点击在柱状图中显示此步
ranks-gaps-key = 按华为 advisor 的规则，各步合并统计：超过单步的 5% 即为问题
ranks-table-key = 按 Enter 或双击即可比较该 rank
ranks-use-as = 用作{ $run }的 rank

## Communication page

comm-none = 没有记录通信
comm-none-advice = 集合通信来自 NCCL 或 RCCL 内核；昇腾上来自 hcom 任务，以及 Level1 及以上的 communication.json。单卡作业没有通信。
comm-operations = 每步的通信操作
comm-by-size = 按大小
comm-by-kind = 按类型
comm-by-group = 按通信组
comm-by-task = 按子任务
comm-time = 耗时
comm-waiting = 传输与等待
comm-bandwidth = 带宽
comm-calls = 单次调用
comm-transit-measured = 传输是分析器记录到数据在传送的时间，调用的其余时间为等待。
comm-transit-inferred = 集合通信的传输时间取最后到达的 rank 的耗时，因此需要多个 rank。其余时间为等待。
comm-shares = 一次调用在各 rank 上的耗时
comm-shares-of = 一次调用在各 rank 上的耗时：{ $name }
comm-no-calls = 没有此类调用
comm-call = 第 { $nth } 次调用，共 { $count } 次
comm-call-in-step = 第 { $nth } 次调用（第 { $step } 步），共 { $count } 次
comm-next-call = 下一次调用
comm-previous-call = 上一次调用
comm-came-last = { $rank } 最后到达，比最早的晚 { $wait }。
comm-all-wait = 这些 rank 都至少等待了 { $wait }，最后到达的 rank 可能不在其中。
comm-one-share = 未找到其他 rank 在这次调用中的记录。
comm-share = 调用耗时 { $time }；传输：{ $transit }
links-bandwidth = 各链路的带宽
links-key = 从行的 rank 到列的 rank。慢链路带有边框；圆点表示流量太少，无法判断。
links-gb-s = GB/s
links-none = 没有记录各链路的流量。Level1 及以上的 communication_matrix.json 或 analysis.db 中才有。
links-none-kineto = PyTorch 分析器不记录各链路的流量。
links-figures = { $bandwidth } GB/s，每步 { $bytes }
links-slow = 慢
links-shared-cells = 两组各 { $count } 个 rank 之间最差的链路

## Hardware page

hardware-none = 没有记录硬件数据
hardware-none-advice = 在昇腾上，sys_io 记录 NIC 和 RoCE，sys_interconnection 记录 HCCS 和 PCIe，l2_cache 记录缓存，Level2 记录 AI CPU。
hardware-metrics = 硬件指标
hardware-no-metrics = 此内核没有硬件指标
hardware-no-metrics-advice = 拷贝和集合通信没有硬件指标。在昇腾上，请使用 Level1 及以上并设置 aic_metrics。
hardware-compared = 对比
hardware-base-file = 基线的文件
hardware-cand-file = 候选的文件

## Runs page

runs-counts = { $ranks } 个 rank · { $captures } 次采集 · { $steps ->
        [0] 没有步标记
       *[other] { $steps } 步
    }
runs-differing = 共 { $all } 项，{ $count } 项不同
runs-no-settings = 两次采集都没有记录设置。
runs-all-settings = 全部
runs-found = 文件
runs-missing = 缺失
runs-some-ranks = { $count } / { $all } 个 rank
runs-all-ranks = 全部 { $all } 个 rank
runs-schedule = 采集计划
runs-planned = skip_first { $skip }，wait { $wait }，warmup { $warmup }，active { $active }，repeat { $repeat }。实际的步：{ $steps }。
runs-planned-only = skip_first { $skip }，wait { $wait }，warmup { $warmup }，active { $active }，repeat { $repeat }。未找到带编号的步。
runs-unplanned = 采集中没有记录采集计划。实际的步：{ $steps }。
runs-unmarked = 采集中没有采集计划，也没有步标记。
runs-capture = 采集 { $nth }
runs-step-found = 已采集
runs-step-incomplete = 已采集，但不完整
runs-step-absent = 不在任何采集中
phase-unknown = 采集计划未知
phase-skipped = 跳过
phase-waiting = 等待
phase-warmup = 预热
phase-recorded = 记录
phase-saved = 记录并保存

## Tables

table-ranks = 各 rank
table-rank-means = 全部 rank
table-stragglers = 慢卡
table-gaps = Rank 之间的差距
table-communication = 通信
table-communication-kinds = 按类型的通信
table-communication-groups = 按通信组的通信
table-communication-tasks = 通信子任务
table-links = 链路
table-hardware = 硬件
table-hardware-file = 硬件文件
table-settings = 设置
column-run = 运行
column-rank = Rank
column-capture = 采集
column-step = 步
column-stage = 阶段
column-source = 来源
column-step-us = 单步耗时
column-compute-us = 计算
column-exposed-comm-us = 未掩盖通信
column-free-us = 空闲
column-host-only-us = 仅主机
column-overlapped-comm-us = 已掩盖通信
column-excess-us = 其他 rank 的等待
column-reason = 原因
column-reason-us = 该原因的耗时
column-typical-rank = 典型 rank
column-is-new = 新出现
column-gap-us = 差距
column-share-of-step = 占单步
column-share-of-part = 占该部分
column-is-problem = 有问题
column-highest-rank = 最高的 rank
column-highest-step = 所在步
column-lowest-rank = 最低的 rank
column-lowest-step = 所在步
column-size-bytes = 大小
column-task = 子任务
column-exposed-us = 未掩盖
column-exposed-together-us = 与其他通信同时未掩盖
column-transit-us = 传输
column-wait-us = 等待
column-sent-bytes = 发送量
column-link-gb-s = 链路带宽（GB/s）
column-message-gb-s = 大小除以耗时（GB/s）
column-transport = 链路类型
column-src-rank = 源
column-dst-rank = 目的
column-is-slow = 慢链路
column-item = 对象
column-measurement = 指标
column-mean = 平均
column-min = 最小
column-max = 最大
column-samples = 样本数
column-first-us = 首个样本
column-setting = 设置项
column-state = 状态
word-yes = 是
word-no = 否
word-all = 全部
word-table = 表格
word-timeline = 时间线
word-more-compute = 计算更多
word-more-free-time = 空闲更多
word-slow-link = 慢链路
word-straggler = 慢卡
word-new-straggler = 新的慢卡
word-former-straggler = 慢卡已消失
word-stage-imbalance = 阶段不均衡
word-lower-clock = 频率降低
word-packet-drops = 丢包
word-packet-errors = 错包
word-changed = 已改变
word-one-side-only = 仅一侧有
word-same = 相同
word-masked = 已隐藏
word-core = 核类型
word-grid = Grid
word-block = Block
word-registers = 每线程寄存器数
word-occupancy = 占用率
