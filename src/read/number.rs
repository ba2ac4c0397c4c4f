//! Decimal text to integers, digit for digit. An `f64` cannot hold an epoch time to the nanosecond.

use crate::model::Nanos;

/// The year 2096. Two times and a duration within it add up without overflow.
const LATEST: Nanos = 4_000_000_000_000_000_000;

/// The number times ten to the power of `decimals`, rounded half away from zero.
pub fn scaled(text: &str, decimals: i32) -> Option<i64> {
    let (negative, text) = match text.as_bytes() {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    };
    let (whole, rest) = leading_digits(text);
    let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), leading_digits);
    let exponent: i16 = match rest {
        _ if whole.is_empty() && fraction.is_empty() => return None,
        [] => 0,
        [b'e' | b'E', exponent @ ..] => str::from_utf8(exponent).ok()?.parse().ok()?,
        _ => return None,
    };
    let Ok(kept) = usize::try_from(whole.len() as i64 + i64::from(decimals) + i64::from(exponent)) else {
        return Some(0);
    };
    let mut digits = whole.iter().chain(fraction).map(|digit| i64::from(digit - b'0'));
    let mut value: i64 = 0;
    for _ in 0..kept {
        value = value.checked_mul(10)?.checked_add(digits.next().unwrap_or(0))?;
    }
    value = value.checked_add(i64::from(digits.next() >= Some(5)))?;
    Some(if negative { -value } else { value })
}

/// A time or duration written in microseconds.
pub fn nanos(microseconds: &str) -> Option<Nanos> {
    scaled(microseconds, 3).and_then(plausible)
}

/// The time, unless arithmetic on it could overflow.
pub fn plausible(nanos: Nanos) -> Option<Nanos> {
    (-LATEST..=LATEST).contains(&nanos).then_some(nanos)
}

fn leading_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().position(|byte| !byte.is_ascii_digit()).unwrap_or(text.len()))
}
