verbatim = { $text }
in-file = { $path }：{ $cause }
cancelled = 已取消。
