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
