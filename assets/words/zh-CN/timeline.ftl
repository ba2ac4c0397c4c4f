## Timeline

timeline-preparing = 正在排布时间线…
timeline-empty = 两次运行都没有时间线
timeline-empty-advice = 这两次运行只有汇总表。请打开分析器的完整输出目录，其中应有 trace_view.json、kernel_details.csv 或 .pt.trace.json。
timeline-lacks-all = 这次运行既没有时间线，也没有内核表。请打开分析器的完整输出目录。
timeline-lost-kernels = 有内核下发，但分析器一个也没有记录。请检查 CUPTI 或 roctracer 能否加载。
timeline-lacks-device = 未记录设备上的任务。请在 activities 中加入 ProfilerActivity.CUDA 或 NPU。
timeline-lacks-host = 只找到了内核表。主机泳道需要同目录下的 trace_view.json。
timeline-lacks-operators = 未记录算子。请在 activities 中加入 ProfilerActivity.CPU。
timeline-view = 时间线，显示从 { $start } 起的 { $length }
timeline-whole-step = 显示整步
timeline-whole-capture = 显示整段采集
timeline-fit-selection = 缩放到所选项
timeline-align = 在所选项处对齐
timeline-shifted = 候选已平移 { $shift }
timeline-unalign = 恢复为在步的起点对齐
timeline-open-tree = 在算子树中显示
timeline-open-kernels = 在内核表中显示
timeline-help = 键盘与鼠标
colour-by-name = 按名称着色
colour-by-difference = 按差异着色
shift-slower = 变慢
shift-faster = 变快
shift-added = 新增
shift-removed = 移除
hits-next = 下一个匹配项
hits-previous = 上一个匹配项
hits-at = 第 { $place } 项，共 { $count } 项
hits-count = { $count } 个匹配项
range = 区间
range-clear = 清除区间
steps-overview = 所有步
step-and-time = 第 { $step } 步 · { $time }
step-whole-capture = 整段采集 · { $time }
overview-step = { $side }：{ $step }
overview-step-left-out = { $side }：{ $step }（未参与比较）

## Lanes and slices

lane-main = 主线程
lane-backward = 反向
lane-compute = 计算
lane-copies = 拷贝
lane-communication = 通信
lane-memory = 设备内存
lane-host-memory = 主机内存
lane-most = 最高 { $most }
lane-pin = 置顶 { $lane }
lane-more-rows = 还有 { $count } 层
lanes-more-threads = 其他线程
lanes-more-streams = 其他流
lanes-runtime = 运行时调用
lanes-queue = 任务队列
lanes-python = Python 调用栈
lanes-overlays = 设备侧标注
lanes-counters = 计数器
slice-unfinished = 未结束
slice-selected = { $side }：{ $name }，从 { $start } 起，历时 { $length }
slice-times = 从 { $start } 起，历时 { $length }
slice-added = 仅候选有此项。
slice-removed = 仅基线有此项。
slice-replaces = 仅候选有此项，它取代了 { $names }。
slice-replaced = 仅基线有此项，候选改为运行 { $names }。
slice-not-compared = 未比较：不在所示的步内，或另一侧未记录。
slice-host-time = 主机耗时
slice-device-time = 设备耗时
slice-start = 开始时间
instant-selected = { $side }：{ $at } 时刻

## Drift

drift = 累计偏差
drift-explained = 在每个已匹配的调用处，候选比基线落后多少。曲线上升处损失了时间，下降处节省了时间。点击曲线上的台阶即可跳转。
drift-host = 主机
drift-device = 设备
drift-jump = { $name } 处 { $size }（{ $place }）
drift-wait = { $name } 之前的间隙 { $size }（{ $place }）
drift-before = { $name } 之前
drift-behind = { $place }：候选落后 { $time }
drift-ahead = { $place }：候选领先 { $time }

## Keys

help-close = 关闭快捷键列表
help-moving = 浏览
help-comparing = 比较
help-zoom = 放大、缩小
help-pan = 平移
help-scroll = 滚动泳道
help-zoom-range = 缩放到区间
help-fit = 缩放到所选项，再按则含其内核
help-back = 返回上一视图
help-select = 选中调用及其对应项
help-range = 比较一段区间或所选项
help-align = 在所选项处对齐两侧
help-jumps = 从大到小查看偏差台阶
help-hits = 下一个、上一个匹配项
help-neighbours = 上一个、下一个片段
help-levels = 上一层、下一层的片段
help-twin = 切换到对应项
help-partner = 在调用与其内核之间跳转
help-colour = 按名称或按差异着色
help-open = 在表格中显示所选项
help-clear = 清除区间，再按则取消选择
help-markers = 移动两个标记
help-instant = 在时间线上显示某一时刻
gesture-wheel = 滚轮
gesture-ctrl-wheel = Ctrl+滚轮
gesture-click = 单击
gesture-double-click = 双击
gesture-drag = 拖动
gesture-shift-drag = Shift+拖动
gesture-alt-drag = Alt+拖动

## Memory

memory-empty = 两次运行都未记录内存
memory-empty-advice = 请向 torch.profiler.profile 或 torch_npu.profiler.profile 传入 profile_memory=True，然后重新采集。
memory-lacks-all = { $side }未记录内存。请设置 profile_memory=True 后重新采集。
memory-lacks-host = { $side }记录了设备内存，但未记录主机内存。
memory-lacks-totals = { $side }记录了分配，但未记录总量，因此峰值未知。PyTorch 从 1.10 起记录总量。
memory-lacks-blocks = { $side }记录了总量，但未记录单次分配。单次分配在 operator_memory.csv 中，需设置 profile_memory=True。
memory-grows = { $side }的内存持续增长：每步结束时比上一步多占用约 { $bytes }。
memory-gap-widened = 预留内存与已分配内存之差从 { $base } 扩大到 { $cand }，可能存在内存碎片。
memory-peak-allocated = 已分配峰值
memory-peak-reserved = 预留峰值
memory-allocated-per-step = 每步分配量
memory-same = 无变化
memory-figure = { $figure }，{ $side }：{ $bytes }
memory-on-device = 设备
memory-on-host = 主机
memory-all-steps = 显示所有步
memory-allocated = 已分配
memory-reserved = 预留
memory-levels = 已分配 { $allocated }，预留 { $reserved }
memory-plot = 已分配与预留内存随时间的变化
memory-plot-hint = 单击查看此刻的占用，双击转到时间线
memory-stacks = 两侧总量按持有者堆叠
memory-step = 第 { $step } 步
memory-steps = 第 { $base } / { $cand } 步
memory-peak = 峰值 { $bytes }
memory-marker = { $side }：{ $bytes }
memory-marker-hint = 拖到其他时刻，或单击以在时间线上显示
memory-moment = 第 { $step } 步，{ $time } 处
memory-moment-unmarked = { $time } 处
memory-open-timeline = 在时间线上显示{ $side }的这一时刻
memory-back-to-peaks = 回到峰值
memory-tab-peak = 峰值时的占用
memory-tab-instant = 标记处的占用
memory-tab-allocations = 分配统计
memory-tab-modules = CANN 模块
word-before-the-capture = （采集开始前）
table-memory = 设备内存
table-host-memory = 主机内存
table-module-memory = CANN 各模块内存
table-memory-at-instant = 标记处的内存
column-allocations = 每步分配次数
column-bytes-at-peak = 峰值时占用
column-alive-bytes = 标记处占用
column-lifetime-us = 存活时间
memory-mean-lifetime = 平均存活时间
column-reserved-bytes = 最大预留
memory-tab-blocks = 单次分配
table-allocations = 单次分配
column-operator = 算子
