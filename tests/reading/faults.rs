//! Faults that profilers write, and limits.

use twintrace::model::*;
use twintrace::read::limits;

use crate::samples::*;
use crate::support::*;

const FRAME: &str = "train.py(3): main";

/// The Kineto sample with some text replaced by any bytes.
fn with(old: &str, new: &[u8]) -> Result<Capture> {
    let trace = kineto(KINETO);
    let (before, after) = trace.split_once(old).unwrap();
    read("t.json", [before.as_bytes(), new, after.as_bytes()].concat())
}

#[test]
fn a_badly_written_name_reads_as_if_it_were_escaped() {
    for (written, meant) in [
        (&br#"{"a": "b"}(12): run"#[..], r#"{"a": "b"}(12): run"#),
        (br#"{"a": "b", "name": "c"}, {"d": ["e"]}(1): f"#, r#"{"a": "b", "name": "c"}, {"d": ["e"]}(1): f"#),
        (br#"say("x", "y")"#, r#"say("x", "y")"#),
        (br#"5" disk"#, r#"5" disk"#),
        (br"torch\utils\data.py(9): f", r"torch\utils\data.py(9): f"),
        (br"torch\nn\modules\linear.py(9): f", r"torch\nn\modules\linear.py(9): f"),
        (br"C:\data\", r"C:\data\"),
        (b"caf\xe9 \xff\x01\n.", "caf\u{fffd} \u{fffd}\u{fffd}\u{fffd}."),
    ] {
        let capture = with(FRAME, written).unwrap();
        assert_eq!(notices(&capture.notices), [("read-repaired", 1)], "{meant}");
        let escaped = serde_json::to_string(meant).unwrap();
        assert_eq!(without_notices(capture), with(&format!("\"{FRAME}\""), escaped.as_bytes()).unwrap());
    }
}

#[test]
fn a_windows_path_that_is_valid_json_by_accident_keeps_its_backslashes() {
    let path = r"torch\nn\functional.py(9): f";
    assert!(texts(&with(FRAME, path.as_bytes()).unwrap().calls.name).contains(&path));
}

#[test]
fn a_windows_path_in_the_trace_name_spares_the_members_after_it() {
    assert_eq!(without_notices(with("t.json", br"C:\Users\me\t.json").unwrap()), with("t.json", b"").unwrap());
}

#[test]
fn a_bare_word_for_a_number_is_unknown() {
    for word in ["inf", "-inf", "nan", "-nan(ind)", "NaN", "N/A", ""] {
        let capture = with("96", word.as_bytes()).unwrap();
        assert_eq!((capture.tasks.len(), capture.tasks.detail[0].registers), (3, None), "{word}");
        assert_eq!(capture.tasks.detail[0].occupancy_percent, Some(25));
    }
}

#[test]
fn kernels_without_a_time_are_counted_as_lost() {
    for time in [
        r#""ts": 0, "dur": 0"#,
        r#""ts": 1700005000000011, "dur": 30"#,
        r#""ts": 5000000011, "dur": -4"#,
        r#""ts": 5000000011, "dur": 1.8e19"#,
    ] {
        let capture = with(r#""ts": 5000000011, "dur": 30"#, time.as_bytes()).unwrap();
        assert_eq!((capture.tasks.len(), notices(&capture.notices)), (2, vec![("read-lost-tasks", 1)]));
    }
}

#[test]
fn a_launch_without_a_time_owns_nothing() {
    let capture = with(r#""ts": 5000000012, "dur": 3"#, br#""ts": 0, "dur": 0"#).unwrap();
    assert_eq!((capture.tasks.launch[0], notices(&capture.notices)), (None, vec![("read-lost-events", 1)]));
}

#[test]
fn an_operator_that_never_ended_has_no_duration() {
    for end in [
        r#""dur": -5000000050, "args": {"#,
        r#""dur": 4000000000000000, "args": {"#,
        r#""dur": 2147483647, "args": {"#,
        r#""dur": 9, "args": {"finished": false, "#,
    ] {
        let Capture { operators, notices: all, .. } = with(r#""dur": 9, "args": {"#, end.as_bytes()).unwrap();
        assert_eq!((operators.flags[2].unfinished, operators.span[2].duration()), (true, 0));
        assert_eq!(notices(&all), [("read-unfinished", 1)]);
    }
}

#[test]
fn the_end_of_the_recording_tells_a_long_operator_from_an_open_one() {
    for (recorded_seconds, is_open) in [(1, true), (7200, false)] {
        let end = format!(
            r#"{{"ph": "i", "name": "Record Window End", "ts": {}}}"#,
            5_000_000_000_i64 + recorded_seconds * 1_000_000
        );
        let events =
            KINETO.replace(r#""dur": 9,"#, if is_open { r#""dur": 30000000,"# } else { r#""dur": 7000000000,"# });
        assert_eq!(read("t.json", kineto(&format!("{events}\n{end}"))).unwrap().operators.flags[2].unfinished, is_open);
    }
}

#[test]
fn several_processes_in_one_trace_are_refused() {
    let merged = format!("{KINETO}\n{}", KINETO.replace(r#""pid": 40"#, r#""pid": 50"#));
    for events in [merged.replace("ProfilerStep", "request"), merged] {
        assert_eq!(failure(read("merged.json", kineto(&events))).0, "read-merged");
    }
}

#[test]
fn an_ascend_array_that_ends_among_its_flows_is_cut_off() {
    let lines: Vec<&str> = ASCEND.lines().collect();
    let (rest, flows) = lines.split_at(lines.len() - 4);
    let part = array(&[rest, &flows[2..]].concat().join("\n"));
    assert_eq!(failure(read("t.json", &part[..part.len() - 1])), ("read-cut-off", Some(part.len() - 1)));
}

#[test]
fn kernels_that_overlap_on_one_stream_all_count() {
    let tasks = with(r#""tid": 20, "ts": 5000000060"#, br#""tid": 7, "ts": 5000000020"#).unwrap().tasks;
    assert_eq!(
        (tasks.stream[0], tasks.span[0].duration(), tasks.span[1].duration()),
        (tasks.stream[1], 30_000, 15_000)
    );
}

#[test]
fn launches_without_kernels_are_lost_kernels_even_beside_copies() {
    let without = |parts: &[&str]| {
        let events: Vec<&str> = KINETO.lines().filter(|event| !parts.iter().any(|part| event.contains(part))).collect();
        read("t.json", kineto(&events.join("\n"))).unwrap()
    };
    let capture = without(&["\"kernel\""]);
    assert!(capture.kernels_lost && capture.tasks.is_empty());
    assert!(!without(&["\"kernel\"", "Launch"]).kernels_lost);
}

#[test]
fn a_capture_of_metadata_alone_is_empty() {
    assert_eq!(failure(read("t.json", kineto(KINETO.lines().last().unwrap()))).0, "read-empty");
    assert_eq!(failure(read("trace_view.json", "[]")).0, "read-empty");
    assert_eq!(failure(read("t.json", "")).0, "read-file-empty");
}

#[test]
fn gzip_members_byte_order_marks_and_utf16_read_as_the_plain_file() {
    let trace = kineto(KINETO);
    let members = [gzip(&trace[..700]), gzip(&trace[700..])].concat();
    let marked = format!("\u{feff}{trace}");
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [members, marked.into_bytes(), wide] {
        assert_eq!(read("t.json", bytes).unwrap(), read("t.json", &trace).unwrap());
    }
}

#[test]
fn an_ascend_array_may_lack_its_bracket_only_if_it_is_whole() {
    let trace = array(ASCEND);
    let open_ended = trace.strip_suffix(']').unwrap();
    for ending in ["", ",", ",]", ",\n"] {
        assert_eq!(
            without_notices(read("t.json", format!("{open_ended}{ending}")).unwrap()),
            read("t.json", &trace).unwrap()
        );
    }
    for events in [5, 25] {
        let part = array(&ASCEND.lines().take(events).collect::<Vec<_>>().join("\n"));
        assert_eq!(failure(read("t.json", &part[..part.len() - 1])), ("read-cut-off", Some(part.len() - 1)));
    }
}

#[test]
fn a_trace_cut_anywhere_names_the_byte() {
    let trace = kineto(KINETO);
    for length in (1..trace.len()).rev().step_by(7) {
        assert_eq!(failure(read("w.pt.trace.json", &trace[..length])), ("read-cut-off", Some(length)));
    }
    let zipped = gzip(&trace);
    assert_eq!(failure(read("w.pt.trace.json.gz", &zipped[..400])), ("read-gzip-damaged", Some(400)));
}

#[test]
fn missing_text_in_the_middle_is_not_repaired_into_fewer_events() {
    let trace = kineto(KINETO);
    let event = trace.find(r#"{"ph": "X", "cat": "python_function""#).unwrap();
    let (from, to) = (trace.find(FRAME).unwrap() + 5, trace.find(r#"{"ph": "X", "cat": "cuda_runtime""#).unwrap());
    for filler in ["", "\0\0\0\0"] {
        assert_eq!(
            failure(read("t.json", [&trace[..from], filler, &trace[to..]].concat())),
            ("read-damaged", Some(event))
        );
    }
    assert_eq!(failure(read("t.json", trace.repeat(2))), ("read-damaged", Some(trace.len())));
}

#[test]
fn a_repair_never_swallows_one_of_the_events_own_keys() {
    assert_eq!(failure(with(FRAME, br#"a", "": 2, "b"#)).0, "read-damaged");
}

#[test]
fn an_event_past_the_limit_is_refused() {
    for filler in ["a", "}, {"] {
        let name = filler.repeat((limits::EVENT_BYTES + (1 << 20)) / filler.len());
        assert_eq!(failure(with(FRAME, name.as_bytes())).0, "read-value-too-large");
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    let nested = format!("{}1{}", "[".repeat(200_000), "]".repeat(200_000));
    assert_eq!(text(with("[[1, 512], [], [3]]", nested.as_bytes()).unwrap().operators.shapes[0]), Some("1"));
    assert_eq!(with("12040", nested.replace('1', "nan").as_bytes()).unwrap().tasks.len(), 3);
}

#[test]
fn loading_reports_progress_and_can_be_cancelled() {
    let folder = Folder::new();
    write_ascend(&folder, "r_ascend_pt", 0);
    let source = &only_run(folder.path()).unwrap().ranks[0].captures[0];
    let progress = Progress::default();
    twintrace::read::load(source, &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    progress.cancel();
    assert_eq!(twintrace::read::load(source, &progress).unwrap_err().key, "cancelled");
    assert_eq!(twintrace::read::find_runs(folder.path(), &progress).unwrap_err().key, "cancelled");
}
