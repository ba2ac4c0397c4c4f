//! Digit-for-digit parsing agrees with the standard library's floats, as far as those are exact.

#![no_main]

use twintrace::read::number::nanos;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let float = text.parse::<f64>().ok().map(|microseconds| microseconds * 1e3);
    match nanos(text) {
        Some(nanos) => assert!((nanos as f64 - float.unwrap()).abs() <= 0.5 + (nanos as f64).abs() * 1e-15 + 1e-15),
        None => {
            let has_long_exponent = text.split_once(['e', 'E']).is_some_and(|(_, exponent)| exponent.len() > 4);
            assert!(has_long_exponent || !float.is_some_and(|nanos| nanos.abs() < 3.9e18));
        }
    }
});
