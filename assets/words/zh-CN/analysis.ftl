## Choosing what to compare

bad-step-list = “{ $text }”不是有效的步列表，请写成 5,7-9 这样的形式。
no-such-step = 没有第 { $step } 步。现有的步：{ $steps }。
no-such-rank = 没有 rank { $rank }。现有的 rank：{ $ranks }。
no-such-device = 设备 { $device } 上没有任务。
no-step-marker = 没有算子或标注匹配步标记 { $pattern }
bad-name-map = 这不是名称匹配文件。格式示例：{"{"}"version": 1, "matches": {"{"}"新名称": "旧名称"{"}}"}（{ $cause }）。
newer-name-map = 此匹配文件的格式版本为 { $version }，需要更新的 Twintrace。

## Whether the captures are comparable

kernels-lost = { $side }下发了内核，但分析器没有记录或只记录了少数，因此其单步耗时只含主机时间。请确认 CUPTI 或 ROCTracer 已加载，然后重新采集。
chips-differ = 芯片不同：基线为 { $base }，候选为 { $cand }。
chips-and-size-differ = 硬件不同：基线为 { $base-size } × { $base }，候选为 { $cand-size } × { $cand }。
world-size-differs = 总卡数不同：基线为 { $base }，候选为 { $cand }。
one-side-unmarked = { $side }没有步标记，无论实际运行了多少步，整个采集都算作一步。
unmarked-lengths-differ = 两次采集都没有步标记，且长度不同（{ $base } 次调用对 { $cand } 次）。采集更长并不代表更慢。
setting-change = { $name } { $base } → { $cand }
parallelism-differs = 并行度不同：{ $changes }。
versions-differ = 库版本不同：{ $changes }。
profiler-differs = 分析器设置不同，记录越多，主机开销越大：{ $changes }。
shapes-differ = 两次运行的形状不同：{ $name } 在基线中的输入为 { $base }，在候选中为 { $cand }。

## The answer

step-unknown = 两侧的单步耗时无法比较。
step-same = 单步耗时相同。
step-changed = 每步{ $direction ->
        [more] 慢了
       *[less] 快了
    } { $size }（{ $share }），超出噪声范围。
step-noise = 每步{ $direction ->
        [more] 慢了
       *[less] 快了
    } { $size }（{ $share }），在噪声范围内。
step-undetermined = 每步{ $direction ->
        [more] 慢了
       *[less] 快了
    } { $size }（{ $share }），但数据太少，无法排除噪声。
typical-step = 少数异常步拉偏了平均值：按中位数看，每步{ $direction ->
        [more] 慢了
       *[less] 快了
    } { $size }。
named-change = { $name } { $change }
compute-unchanged = 计算耗时没有变化。
compute-changed = 计算耗时{ by-size }。
compute-changed-in = 计算耗时{ by-size }：{ $categories }。
compute-undetermined = 计算耗时{ by-size }，可能只是噪声。
comm-changed = 设备等待通信的时间{ by-size }。
pace-host = { $side }的瓶颈在主机：设备有 { $share } 的时间在等主机。
pace-communication = { $side }的瓶颈在设备，主要是等待通信；设备有 { $share } 的时间在等主机。
pace-device = { $side }的瓶颈在设备：设备有 { $share } 的时间在等主机。

## Findings

by-size = { $direction ->
        [more] 增加
       *[less] 减少
    } { $size }
kernel-on-shapes = { $name }（形状 { $shapes }）
kernel-changed = { $name } 耗时{ by-size }（{ $base } → { $cand }）{ $why }{ $rate }。
category-changed = { $name }类内核耗时{ by-size }（{ $base } → { $cand }）{ $why }{ $rate }。
why-calls = ，每步调用从 { $base } 次变为 { $cand } 次
why-inputs = ，形状或数据类型不同
why-kernel = ：改由其他内核完成
why-ai-cpu = { $direction ->
        [more] ：计算回退到了 AI CPU
       *[less] ：计算移出了 AI CPU
    }
why-copies = { $direction ->
        [more] ：每次拷贝耗时更长
       *[less] ：每次拷贝耗时更短
    }
why-speed = { $direction ->
        [more] ：相同的调用变慢了
       *[less] ：相同的调用变快了
    }
at-throughput = ，算力从 { $base } 变为 { $cand } TFLOP/s
at-bandwidth = ，带宽从 { $base } 变为 { $cand } GB/s
calls-replaced = { $cand } 取代了 { $base }（每步 { $count } 处），设备耗时{ by-size }。
lookups-merged = 表 { $table } 的查找已合并，从每步 { $base } 次减为 { $cand } 次，节省 { $size }。
host-time-changed = 主机在 { $name } 上的耗时{ by-size }。
waits-for-loader = 设备等待数据加载的时间{ by-size }。
waits-for-operator = 设备等待主机执行 { $name } 的时间{ by-size }。
waits-for-python = 设备等待算子之外的 Python 代码的时间{ by-size }。
waits-for-launches = 设备等待主机下发小内核的时间{ by-size }。
waits-for-host = 设备等待主机（{ $name }）的时间{ by-size }。
waits-for-copy = 设备等待拷贝（{ $name }）的时间{ by-size }。
waits-between-tasks = 已入队任务之前的间隙{ by-size }。
idle-changed = 设备空闲时间{ by-size }。
waits-unexplained = 设备空闲时间{ by-size }；需要含主机算子的时间线才能判断原因。
comm-wait-changed = 设备等待通信的时间{ by-size }，主要是 { $name }。
overlap-changed = 设备等待 { $name } 的时间{ by-size }，因为被计算掩盖的部分{ $direction ->
        [more] 少了
       *[less] 多了
    } { $hidden }。
peak-changed = 内存峰值{ by-size }。
peak-changed-in = 内存峰值{ by-size }，变化最大的是 { $holder } 持有的部分（{ $held }）。
peak-changed-before = 内存峰值{ by-size }，变化最大的是采集前已分配的部分，如权重（{ $held }）。

## Next steps

next-keep = 保留这项收益，并在其他 rank 和更多步上确认。
next-rewrite = 对比两种写法的内核；若新写法并非必需，可改回原写法。
next-layout = 找出下发它们的算子，让相关张量保持同一种数据类型和布局。
next-copies = 找出发起拷贝的算子：去掉拷贝，或使用锁页内存并与计算重叠。
next-calls = 在算子树中找出新增的调用，将其融合或移除。
next-inputs = 按形状对比内核，检查批大小、填充和数据类型。
next-kernel = 对比各算子背后的内核，尝试库的自动调优或换回基线的版本。
next-ai-cpu = 改用 AI Core 支持的数据类型或形状，例如用 int32 代替 int64。
next-speed = 检查频率、库版本，以及同一时间设备上的其他任务。
next-chip = 调优之前，先把各芯片的实际速率与其峰值对比。
next-launches = 下发更少、更大的内核：融合算子、编译模型或使用图重放。
next-loader = 调整数据加载器的 num_workers、prefetch_factor 和 pin_memory，直到设备不再等待。
next-optimizer = 改用 fused 或 foreach 优化器。
next-synchronisation = 去掉步内的 item()、cpu()、synchronize() 等调用。
next-collection = 用 gc.freeze() 冻结长期存活的对象，或在步与步之间让所有 rank 同时回收。
next-operator = 在算子树中对比该算子的调用，看哪个子调用变长了。
next-python = 用 with_stack=True 采集，再查看时间线空隙处的 Python 栈帧。
next-timeline = 查看时间线上的空隙，或在采集时包含主机活动。
next-overlap = 检查分桶大小和集合通信的顺序，让通信在计算结束前开始。
next-communication = 在 Rank 页查找慢卡，在通信页查找慢链路。
next-memory = 在内存页对比两侧峰值时存活的内存。

## What was left out

side-notice = { $side }：{ $notice }
rank-passed-over = 有 rank 无法读取，已改用另一个 rank 比较。{ $cause }
measured-from-device = 有一侧没有时间线，因此两侧都按华为表格的口径统计：空闲时间算到下一步的首个任务为止，仅主机时间未知。
marker-suggested = 采集中没有步标记，但有一个标注反复出现。若要以它划分步，请使用步标记 { $pattern }
backlog-left-out = 未计入采集开始前遗留的 { $tasks } 个任务（{ $time }）。
unrecorded-backlog = 首个任务在采集开始前的任务之后等待了 { $time }，这段等待未计入。
between-steps-left-out = 未计入各步之外的 { $tasks } 个任务（{ $time }）。
incomplete-steps-left-out = 未计入不完整的步：{ $steps }。
one-device-of-several = 该进程驱动 { $devices } 个设备，此处是设备 { $device } 的数据。
warm-up-step = 第 { $steps } 步像是预热（{ $time }，通常为 { $usual }）。它计入平均值，但不参与判定。
outlier-step = 第 { $steps } 步明显异常（{ $time }，通常为 { $usual }）。它计入平均值，但不参与判定。
outlier-steps = 第 { $steps } 步明显偏离通常的 { $usual }。它们计入平均值，但不参与判定。

## Keywords

copy-in-flight = 拷贝中：{ $name }
word-steps = 步数
word-step-us = 单步耗时
word-compute-us = 计算
word-exposed-comm-us = 未掩盖通信
word-free-us = 空闲
word-host-only-us = 仅主机
word-overlapped-comm-us = 已掩盖通信
word-device-us = 设备耗时
word-device-tasks = 设备任务数
word-peak-allocated-bytes = 已分配峰值
word-peak-reserved-bytes = 预留峰值
word-allocated-bytes = 分配量
word-compute = 计算
word-comm = 通信
word-copy = 拷贝
word-exposed-comm = 未掩盖通信
word-free = 空闲
word-host-only = 仅主机
word-host = 主机
word-slower = 变慢
word-faster = 变快
word-noise = 噪声
word-undetermined = 无法判定
word-moved = 已转移
word-matched = 匹配
word-removed = 移除
word-added = 新增
word-replaced = 替换
word-no-operator = （无算子）
word-matmul = 矩阵乘
word-attention = 注意力
word-convolution = 卷积
word-normalisation = 归一化
word-elementwise = 逐元素
word-reduction = 归约
word-embedding = 嵌入
word-layout-and-cast = 布局与类型转换
word-optimizer = 优化器
word-communication = 通信
word-other = 其他
word-all-other-kernels = 其余内核
word-send-and-receive = 发送与接收
word-other-collective = 其他集合通信
word-copy-in-flight = 拷贝中
word-gap-before-a-queued-task = 已入队任务前的间隙
word-launching-small-kernels = 下发小内核
word-cause-not-recorded = 原因未记录
word-data-loader = 数据加载
word-synchronisation = 同步
word-garbage-collection = 垃圾回收
word-host-operators = 主机算子
word-untraced-python = 未跟踪的 Python
word-possibly-mergeable = 或可合并
word-forward = 前向
word-backward = 反向
word-merged = 已合并
word-replaced-operators = 算子被替换
word-added-casts-or-transposes = 类型转换或转置增多
word-fewer-casts-or-transposes = 类型转换或转置减少
word-added-copies = 拷贝增多
word-fewer-copies = 拷贝减少
word-longer-copies = 拷贝变长
word-shorter-copies = 拷贝变短
word-more-calls = 调用增多
word-fewer-calls = 调用减少
word-other-shapes-or-data-types = 形状或数据类型不同
word-another-kernel = 改用其他内核
word-fall-back-to-ai-cpu = 回退到 AI CPU
word-moved-off-ai-cpu = 移出 AI CPU
word-same-kernel-slower = 同一内核变慢
word-same-kernel-faster = 同一内核变快
word-more-memory = 内存增加
word-less-memory = 内存减少
word-merged-lookups = 查找已合并
word-more-host-time = 主机耗时增加
word-less-host-time = 主机耗时减少
word-less-overlap = 掩盖减少
word-more-overlap = 掩盖增加
word-gaps-between-tasks = 任务间隙
word-idle-device = 设备空闲
word-waiting-for-communication = 等待通信
word-less-waiting-for-communication = 通信等待减少

## Columns

column-base = 基线
column-cand = 候选
column-diff = 差值
column-ratio = 比值
column-metric = 每步
column-value = 数值
column-verdict = 判定
column-host-verdict = 主机判定
column-spread-us = 波动
column-name = 名称
column-calls = 调用次数
column-bytes = 字节数
column-count = 次数
column-us = 耗时
column-host-us = 主机耗时
column-self-host-us = 主机自身耗时
column-device-us = 设备耗时
column-self-device-us = 设备自身耗时
column-blocked-us = 等待设备
column-allocated-bytes = 自身分配
column-total-allocated-bytes = 分配量
column-thread = 线程
column-depth = 深度
column-status = 状态
column-shapes = 形状
column-dtypes = 数据类型
column-module = 模块
column-kernels = 内核
column-call-stack = 调用栈
column-pass = 阶段
column-start-us = 开始
column-kind = 种类
column-category = 类别
column-core = 核类型
column-mean-us = 平均
column-min-us = 最短
column-max-us = 最长
column-tflops = TFLOP/s
column-gb-per-s = GB/s
column-part = 部分
column-cause = 原因
column-group = 分组
column-subject = 对象
column-effect-us = 对单步的影响
column-unit = 单位
column-finding = 发现
column-next-step = 下一步
column-table = 表
column-library = 库
column-lookups = 查找次数
column-ids = ID 数
column-forward-us = 前向
column-backward-us = 反向
column-exchange-us = 交换
column-merging = 合并

## Tables

table-summary = 概览
table-findings = 发现
table-waterfall = 瀑布图
table-waterfall-bars = 瀑布图
table-operators = 算子
table-tree = 对齐的调用
table-paths = 调用路径
table-modules = 模块
table-module-operators = 按模块的算子
table-category-passes = 按阶段的内核类别
table-rewrites = 被替换的调用
table-kernels = 内核
table-kernel-shapes = 按形状的内核
table-categories = 内核类别
table-launchers = 下发者
table-embeddings = 嵌入查找
