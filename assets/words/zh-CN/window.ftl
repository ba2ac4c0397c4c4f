## Pages

page-summary = 概览
page-operators = 算子
page-timeline = 时间线
page-kernels = 内核
page-memory = 内存
page-ranks = Rank
page-communication = 通信
page-hardware = 硬件
page-runs = 运行信息

## Tables and charts

side-baseline = 基线
side-candidate = 候选
heading-difference = 差值
heading-ratio = 比值
legend-compute = 计算
legend-exposed-communication = 未掩盖通信
legend-free = 空闲
legend-host-only = 仅主机
rows-none = 没有数据
rows-none-match = 没有匹配的行
copy-cell = 复制单元格
copy-row = 复制整行
save-chart = 另存为 PNG
working = 正在处理…
worker-failed = Twintrace 遇到内部错误，已停止此任务。请反馈此问题：{ $cause }

## Opening runs

welcome-title = 哪里变慢了，为什么？
welcome-subtitle = 拖入两份性能采集数据即可对比。
welcome-formats = 支持华为昇腾（torch_npu、MindSpore、msprof）和 PyTorch Profiler：文件夹、trace、表格、数据库或压缩包
zone-before = 改动之前的运行
zone-after = 改动之后的运行
zone-drop = 将文件夹或文件拖到这里
zone-paste = 或粘贴路径后按回车
zone-remove = 移除
browse-folder = 选择文件夹…
browse-file = 选择文件…
browse-baseline = 打开基线
browse-candidate = 打开候选
open-demo = 打开演示
open-alone = 单独打开这次运行
open-alone-why = 只有一次运行？单独打开也能查看各 rank、时间线和内存。
compare-again = 开始对比
recent = 最近的对比
drop-to-open = 拖入一份数据可替换一侧，拖入两份则替换两侧
too-many-paths = 共拖入 { $count } 个路径。请拖入一到两个，或拖入包含一次运行全部文件的文件夹。
ask-side = 这份数据用作哪一侧？
replace-baseline = 替换基线
replace-candidate = 替换候选
ask-run = 选择{ $side }
ask-run-why = 该路径下有 { $count } 次独立的运行，它们不会被合并统计。
no-file-dialog = 此桌面环境没有文件对话框。请安装 xdg-desktop-portal 或 zenity，也可以拖入或粘贴路径。
no-display = 没有可用于打开窗口的显示环境。在服务器上请使用：twintrace compare BASE CAND
window-failed = 无法打开窗口（{ $cause }）。不使用窗口时请运行：twintrace compare BASE CAND
settings-set-aside = 无法读取设置，已改用默认值。原文件保存为 { $path }

## The two sides

profiler-ascend = 昇腾
profiler-kineto = PyTorch Profiler
simulated = 模拟数据
simulated-why = 演示数据由模拟器生成，并非来自真实硬件。
copy-path = 复制路径
rank-count = { $count } 个 rank
rank-number = Rank { $rank }
device-number = 设备 { $device }
step-number = 第 { $step } 步
steps-unmarked = 整段采集
steps-all = { $count } 步
steps-some = { $count }/{ $total } 步
steps-help = 各项数值取所勾选各步的平均值。圆点表示调用树和时间线所显示的那一步。
steps-reset = 恢复默认选择
step-incomplete = 不完整
step-show = 显示第 { $step } 步

## Menus

menu-file = 文件
menu-view = 视图
menu-help = 帮助
menu-export = 导出
menu-open-baseline-folder = 打开基线文件夹…
menu-open-baseline-file = 打开基线文件…
menu-open-candidate-folder = 打开候选文件夹…
menu-open-candidate-file = 打开候选文件…
menu-clear-recent = 清空列表
menu-reload = 重新加载
menu-close = 关闭对比
menu-load-corrections = 载入匹配…
menu-save-corrections = 保存匹配…
menu-quit = 退出
menu-zoom-in = 放大界面
menu-zoom-out = 缩小界面
menu-zoom-reset = 实际大小
menu-theme = 主题
menu-language = 语言
menu-shortcuts = 键盘快捷键
menu-about = 关于 Twintrace
about = Twintrace { $version } 用于对比两次机器学习性能采集。本软件采用 MIT 许可证，字体采用 SIL 开放字体许可证。中文文本由模型翻译。
follow-system = 跟随系统
theme-light = 浅色
theme-dark = 深色
language-name = 简体中文
swap-sides = 交换两侧
go-back = 后退
go-forward = 前进
search = 搜索
toggle-details = 显示或隐藏详情
export-this-table = 当前表格导出为 CSV…
export-all-csv = 全部表格导出为 CSV…
export-workbook = 全部表格导出为 Excel 工作簿…
copy-summary = 复制摘要
summary-copied = 摘要已以 Markdown 格式复制到剪贴板。
saved = 已保存到 { $path }
dismiss = 关闭
cancel = 取消
keys-move = 在表格中移动
keys-fold = 折叠或展开一行
keys-fold-all = 折叠或展开所有层级
keys-follow = 跳转到该行
keys-next-difference = 下一个最大差异
keys-timeline = 时间线的快捷键

## The status bar

status-searching = 正在查找采集数据…
status-comparing = 正在读取并对比…
status-exporting = 正在导出…
status-reading-ranks = 正在读取其他 rank…
status-read = 已读取 { $operators } 次算子调用、{ $tasks } 个设备任务
status-read-tables = 已读取汇总表，其中没有算子和设备任务
read-all-ranks = 读取其余 rank
notice-count = { $count } 条采集说明
marker-in-use = 步标记：{ $pattern }
marker-stop = 不再把这些调用作为步标记

## Correcting a match

match-title = 与另一个名称匹配
match-help = 请选择表示同一内容的名称。此后两者在调用树和所有表格中都按同一项统计。
match-one-sided = 仅一侧出现
match-all = 全部名称
match-search = 搜索名称
match-confirm = 匹配

## The Summary page

step-of-side = { $side }单步耗时
spread-help = 各步之间的标准差
share-help = 占基线单步耗时的比例
marker-offer = 采集中没有步标记，但“{ $name }”反复出现，可以用作步标记。
findings-heading = 分析结论
findings-order = 按对单步耗时的影响排序
findings-none = 没有超出噪声范围的变化。
findings-unsure = 暂时无法把变化与噪声区分开。多采集几步，才能确认差异是否真实。
findings-spread-out = 没有突出的单一原因。变化的分布见瀑布图。
findings-impossible = 两侧的单步耗时无法对比，因此没有可排序的结论。
show-in-page = { $page } →
show-in-waterfall = 瀑布图 →
show-more = 显示其余 { $count } 项
show-rows = 查看对应的明细
waterfall-heading = 时间变化来自哪里
waterfall-hint = 点击条形可展开
waterfall-rest = 其余 { $count } 项
waterfall-none = 这些采集中没有可用于计算单步耗时的数据。
largest-operators = 差异最大的算子
largest-kernels = 差异最大的内核
largest-categories = 差异最大的内核类别
all-figures = 全部指标
heading-figure = 指标
figures-per-step = 每步（峰值除外）
capture-notes = 采集说明
capture-notes-none = 没有修复或略去任何内容。

## The Operators and Kernels pages

mode-in-order = 按顺序
mode-paths = 按调用路径
mode-names = 按名称
mode-modules = 模块
mode-rewrites = 改写
mode-embeddings = Embedding
mode-shapes = 按形状
mode-categories = 按类别
measure-device = 设备
measure-host = 主机
measure-memory = 内存
heading-verdict = 判定
figures-one-step = 两侧各一步
figures-shown-steps = 第 { $base } 步对比第 { $cand } 步
figures-means = 每步的平均值
self-only = 仅自身
self-only-help = 不计入子算子的开销。
only-differences = 只看差异
only-differences-calls = 只保留新增、删除、被替换、形状不同，或变化超过自身耗时 10% 且超过单步耗时 0.05% 的调用。
only-differences-verdicts = 隐藏变化属于噪声的行。
next-difference = 下一个差异
next-difference-help = 跳到下一个最大的差异（N；Shift+N 返回上一个）
expand-all = 全部展开
collapse-all = 全部折叠
row-count = { $count } 行
operators-none = 没有记录算子
operators-none-advice = 算子来自主机侧时间线。请在采集时启用 ProfilerActivity.CPU；在昇腾上请把 trace_view.json 或数据库与表格放在一起。
modules-none = 没有记录模块
modules-none-advice = 采集时设置 with_stack=True 即可记录每次 nn.Module 调用；在昇腾上也可以使用 with_modules=True。
kernels-none = 没有记录内核
kernels-none-advice = 请在采集时启用 ProfilerActivity.CUDA 或 ProfilerActivity.NPU。在昇腾上，有 kernel_details.csv 或 op_summary.csv 即可。
kernels-lost-advice = 主机下发了内核，但 profiler 没有记录到。请确认 CUPTI 或同类组件可用，且没有其他 profiler 同时运行。
largest-changes = 最大的变化
time-by-category = 各类别耗时
all-categories = 显示全部类别
matching = 匹配方式
match-shapes = 仅当形状相同时才配对两次调用
matches-own = 手动匹配
matches-none = 如果两个名称表示同一内容，请选中其中一个并点击“匹配到…”。
match-remove = 移除此匹配

## The selection

details = 详情
clear-selection = 取消选择
copy-name = 复制完整名称
copy-lines = 复制这些行
show-on-timeline = 在时间线中查看
show-all-calls = 全部调用
match-with = 匹配到…
use-as-steps = 用作步标记
and-more = 另有 { $count } 项
kind-call = 单次调用
kind-rewrite = 一组调用
kind-operator = 算子
kind-path = 调用路径
kind-module = 模块
kind-lookup = Embedding 表
kind-task = 单个设备任务
kind-kernel = 内核
kind-kernel-shape = 某一形状下的内核
kind-category = 类别
kind-absent = 不在所选的步中
section-inputs = 输入
section-outputs = 输出
section-stack = 调用栈
section-inside = 所在位置
section-delegates = 其间由其他线程下发
section-rewrite-categories = 按类别（所有同类改写合计）
section-tasks-baseline = 基线中的内核
section-tasks-candidate = 候选中的内核
section-own-kernels = 自身下发的内核
section-module-operators = 自身调用的算子
section-largest-call = 差异最大的一次调用
section-its-inputs = 该次调用的输入
section-its-stack = 该次调用的调用栈
section-launchers = 下发它的算子
section-shapes = 按形状
section-full-name = 完整名称
section-stream = Stream
section-core = 计算核
section-group = 通信组
section-grid = Grid
section-block = Block
