verbatim = { $text }
in-file = { $path }: { $cause }
cancelled = Cancelled.
not-recorded = not recorded
cannot-write = Cannot write { $path }: { $cause }
word-base = baseline
word-cand = candidate
