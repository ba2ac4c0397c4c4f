verbatim = { $text }
in-file = { $path }: { $cause }
cancelled = Cancelled.
not-recorded = not recorded
cannot-write = Cannot write { $path }: { $cause }
word-base = baseline
word-cand = candidate
is-an-input = It is one of the files being compared. Choose another place.
list = { $first }, { $next }

## The command line

no-window-in-build = This build has no window. Run "twintrace compare BASE CAND", or see "twintrace --help".
pick-a-run = Pick one of the runs found here with { $flag } NAME: { $runs }
gate-failed = The step is { $share } slower, past the limit of { $limit }%.
gate-unknown = The step times cannot be compared, so --fail-above can neither pass nor fail.

## The printed summary

summary-side = { $side ->
        [base] Baseline
       *[cand] Candidate
    }: { $name } · rank { $rank } · { $steps ->
        [one] one step
       *[other] mean of { $steps } steps
    }
summary-findings = Findings
summary-kernels = Largest kernel differences
summary-categories = Largest differences by kernel category
summary-operators = Largest operator differences, in self device time
summary-host-operators = Largest operator differences, in self host time
summary-notes = Notes
