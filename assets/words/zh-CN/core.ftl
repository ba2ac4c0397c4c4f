verbatim = { $text }
in-file = { $path }：{ $cause }
cancelled = 已取消。
not-recorded = 未记录
cannot-write = 无法写入 { $path }：{ $cause }
word-base = 基线
word-cand = 候选
is-an-input = 它是正在比较的文件之一，请另选位置。
list = { $first }，{ $next }

## The command line

no-window-in-build = 此版本不含窗口。请运行 "twintrace compare BASE CAND"，或查看 "twintrace --help"。
pick-a-run = 请用 { $flag } NAME 从以下运行中选择一个：{ $runs }
gate-failed = 单步耗时增加 { $share }，超过了 { $limit }% 的上限。
gate-unknown = 两侧的单步耗时无法比较，--fail-above 无法判定。

## The printed summary

summary-side = { $side ->
        [base] 基线
       *[cand] 候选
    }：{ $name } · rank { $rank } · { $steps } 步的平均值
summary-findings = 发现
summary-kernels = 差异最大的内核
summary-categories = 差异最大的内核类别
summary-operators = 差异最大的算子（设备自身耗时）
summary-host-operators = 差异最大的算子（主机自身耗时）
summary-notes = 说明
