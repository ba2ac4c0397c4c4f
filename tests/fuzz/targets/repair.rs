//! A repair stays within its text, and a name that the profiler did not escape costs no other member.

#![no_main]

use serde_json::Value as Json;
use twintrace::read::{Repair, repair};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Repair::Done(_, length) = repair(text) {
        assert!(length > 0 && text.is_char_boundary(length));
    }
    // A name that spells out an event's own keys cannot be told from the rest of the event.
    if ["ph", "cat", "pid", "tid", "ts", "dur", "args"].iter().any(|key| text.contains(&format!("\"{key}"))) {
        return;
    }
    let event = format!(r#"{{"ph": "X", "name": "a.py(1): {text} f", "pid": 1, "ts": 2, "args": {{"id": 3}}}}"#);
    if let Repair::Done(json, length) = repair(&event)
        && length == event.len()
        && let Ok(mended) = serde_json::from_str::<Json>(&json)
    {
        assert_eq!([&mended["pid"], &mended["ts"], &mended["args"]["id"]], [1, 2, 3], "{json}");
    }
});
