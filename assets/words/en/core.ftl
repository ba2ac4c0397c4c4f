verbatim = { $text }
in-file = { $path }: { $cause }
cancelled = Cancelled.
