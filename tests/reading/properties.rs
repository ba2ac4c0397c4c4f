//! What must not matter: how a file is split, how many threads read it, and the order of its events.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rayon::{ThreadPool, ThreadPoolBuilder};
use twintrace::model::Progress;
use twintrace::read::{load_in_chunks, number};

use crate::samples::*;
use crate::support::*;

static POOLS: LazyLock<[ThreadPool; 3]> =
    LazyLock::new(|| [1, 2, 7].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap()));

/// Text that looks like the edge of an event or of the document, or that needs repair.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "}, {",
        r#"}, {"ph": "X", "cat": "cpu_op", "name": "fake", "ts": 1, "dur": 1}, {"#,
        "},\n{}, {}]",
        "\"",
        "\\",
        "], \"traceEvents\": [",
        "算子",
        "nan",
        ":",
        "a",
    ];
    prop::collection::vec(prop::sample::select(pieces), 1..6).prop_map(|pieces| pieces.concat())
}

fn assert_chunks_do_not_matter(bytes: &[u8], chunk_bytes: usize, pool: usize) {
    let folder = Folder::new();
    let Ok(run) = only_run(&folder.write("t.pt.trace.json", bytes)) else { return };
    let load = |chunk_bytes| load_in_chunks(&run.ranks[0].captures[0], chunk_bytes, &Progress::default());
    assert_eq!(POOLS[pool].install(|| load(chunk_bytes)), POOLS[0].install(|| load(1 << 16)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_name_is_read_exactly_at_any_chunk_size(name in awkward_text(), chunk_bytes in 1..900_usize, pool in 0..3_usize) {
        let quoted = serde_json::to_string(&name).unwrap();
        let listed = r#""args": {"list": [{"ph": "X", "cat": "cpu_op", "name": "a", "ts": 1, "dur": 1}, {"ph": "X", "cat": "cpu_op", "name": "b", "ts": 1, "dur": 1}, {}], "#;
        let trace = kineto(&KINETO.replace("\"CatBackward0\"", &quoted).replace("\"args\": {", listed)).replace("\"t.json\"", &quoted);
        prop_assert_eq!(texts(&read("t.json", &trace).unwrap().operators.name), ["aten::conv2d", "aten::_convolution", &name]);
        assert_chunks_do_not_matter(trace.as_bytes(), chunk_bytes, pool);
    }

    #[test]
    fn damage_has_the_same_outcome_at_any_chunk_size(
        is_ascend: bool,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..30_usize, awkward_text()), 0..3),
        chunk_bytes in 1..900_usize,
        pool in 0..3_usize,
    ) {
        let mut bytes = if is_ascend { array(ASCEND) } else { kineto(KINETO) }.into_bytes();
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..(start + removed).min(bytes.len()), inserted.bytes());
        }
        assert_chunks_do_not_matter(&bytes, chunk_bytes, pool);
    }

    #[test]
    fn the_order_of_events_does_not_matter(
        gpu in Just(KINETO.lines().collect::<Vec<_>>()).prop_shuffle(),
        npu in Just(ASCEND.lines().collect::<Vec<_>>()).prop_shuffle(),
    ) {
        prop_assert_eq!(read("t.json", kineto(&gpu.join("\n"))).unwrap(), read("t.json", kineto(KINETO)).unwrap());
        prop_assert_eq!(read("t.json", array(&npu.join("\n"))).unwrap(), read("t.json", array(ASCEND)).unwrap());
    }

    #[test]
    fn times_keep_every_digit(nanos in 0..4_000_000_000_000_000_000_i64, beyond in 0..10_i64) {
        let (whole, fraction) = (nanos / 1000, nanos % 1000);
        prop_assert_eq!(number::nanos(&format!("{whole}.{fraction:03}")), Some(nanos));
        prop_assert_eq!(number::nanos(&format!("-{whole}.{fraction:03}{beyond}1")), Some(-nanos - beyond / 5));
        prop_assert_eq!(number::nanos(&format!("{nanos}E-3")), Some(nanos));
    }
}

#[test]
fn text_that_is_no_number_or_too_large_is_none() {
    for text in ["", ".", "-", "e3", "1e", "1.2.3", "0x10", "1 ", "nan", "1e17", "9223372036854775.808", "١"] {
        assert_eq!(number::nanos(text), None, "{text}");
    }
    assert_eq!(
        ["1.7E+15", ".5", "5.", "1e-400"].map(number::nanos),
        [1_700_000_000_000_000_000, 500, 5000, 0].map(Some)
    );
}
