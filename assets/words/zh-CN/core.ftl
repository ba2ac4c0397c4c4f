verbatim = { $text }
in-file = { $path }：{ $cause }
cancelled = 已取消。
not-recorded = 未记录
cannot-write = 无法写入 { $path }：{ $cause }
word-base = 基线
word-cand = 候选
