//! Any file gives the same capture or the same message at every chunk size, and can be analysed.

#![no_main]

use std::sync::{Arc, LazyLock};

use serde_json::{Map, Value as Json};
use twintrace::analysis::{Options, Profile};
use twintrace::model::{Progress, Value};
use twintrace::read::{find_runs, load_in_chunks};

/// One thread, so that coverage repeats.
static SETUP: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    tempfile::tempdir().unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, progress) = (SETUP.path().join("t.pt.trace.json"), Progress::default());
    std::fs::write(&path, bytes).unwrap();
    let Ok(runs) = find_runs(&path, &progress) else { return };
    let load = |chunk_bytes| load_in_chunks(&runs[0].ranks[0].captures[0], chunk_bytes, &progress);
    let whole = load(1 << 16);
    assert_eq!(load(1 + bytes.len() % 97), whole);
    if serde_json::from_slice::<Vec<Map<String, Json>>>(bytes).is_ok() {
        match &whole {
            Ok(capture) => assert!(capture.notices.iter().all(|notice| notice.key != "read-repaired")),
            Err(error) => {
                let Some(Value::Message(cause)) = error.value("cause") else { panic!("{error:?}") };
                assert!(["read-empty", "read-merged", "read-other-profiler"].contains(&cause.key));
            }
        }
    }
    if let Ok(capture) = whole {
        Profile::new(Arc::new(capture), Options::default());
    }
});
