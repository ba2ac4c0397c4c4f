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
    let (whole, dropped) = whole.split_at(kept.min(whole.len()));
    let (fraction, beyond) = fraction.split_at((kept - whole.len()).min(fraction.len()));
    let mut value = append_digits(append_digits(0, whole)?, fraction)?;
    for _ in whole.len() + fraction.len()..kept {
        value = value.checked_mul(10)?;
    }
    value = value.checked_add(i64::from(dropped.first().or(beyond.first()) >= Some(&b'5')))?;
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

/// Takes four digits at a time, since a check for overflow costs more than the digits do.
fn append_digits(value: i64, digits: &[u8]) -> Option<i64> {
    let number = |digits: &[u8]| digits.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
    let (fours, rest) = digits.as_chunks::<4>();
    let value = fours.iter().try_fold(value, |value, four| value.checked_mul(10_000)?.checked_add(number(four)))?;
    value.checked_mul([1, 10, 100, 1000][rest.len()])?.checked_add(number(rest))
}

#[inline]
fn leading_digits(text: &[u8]) -> (&[u8], &[u8]) {
    let all_digits = |eight: &&[u8; 8]| eight.iter().fold(true, |all, byte| all & byte.is_ascii_digit());
    let skipped = 8 * text.as_chunks().0.iter().take_while(all_digits).count();
    text.split_at(skipped + text[skipped..].iter().take_while(|byte| byte.is_ascii_digit()).count())
}
