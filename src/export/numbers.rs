//! Numbers for people and for programs.

use crate::model::Unit;

/// Three or four significant digits and a fitting unit.
pub fn readable(number: f64, unit: Unit) -> String {
    let size = number.abs();
    let text = match unit {
        Unit::Time => scaled(size, 1000.0, &["ns", "µs", "ms", "s"]),
        Unit::Bytes => scaled(size, 1024.0, &["B", "KiB", "MiB", "GiB", "TiB"]),
        Unit::Count | Unit::Plain if size >= 1000.0 || size.fract() == 0.0 => grouped(size),
        Unit::Count => trimmed(format!("{size:.2}")),
        Unit::Plain if size < 1.0 => trimmed(format!("{size:.*}", (2.0 - size.log10().floor()).min(9.0) as usize)),
        Unit::Plain => significant(size),
        Unit::Ratio if size >= 100.0 => format!("{}×", grouped(size)),
        Unit::Ratio => format!("{size:.2}×"),
        Unit::Share if size >= 0.0995 || size == 0.0 => format!("{}%", grouped(size * 100.0)),
        Unit::Share if size < 0.00095 => format!("{:.2}%", size * 100.0),
        Unit::Share => format!("{:.1}%", size * 100.0),
    };
    if number < 0.0 { format!("−{text}") } else { text }
}

/// Like [`readable`], with a sign on anything but zero.
pub fn signed(number: f64, unit: Unit) -> String {
    let text = readable(number, unit);
    if number > 0.0 { format!("+{text}") } else { text }
}

fn scaled(mut size: f64, step: f64, units: &[&str]) -> String {
    if size == 0.0 {
        return "0".into();
    }
    let mut unit = 0;
    while size >= 999.95 && unit + 1 < units.len() {
        size /= step;
        unit += 1;
    }
    let digits = if unit == 0 && size >= 1.0 { format!("{size:.0}") } else { significant(size) };
    format!("{digits} {}", units[unit])
}

fn significant(size: f64) -> String {
    format!("{size:.*}", if size < 9.995 { 2 } else { 1 })
}

fn trimmed(text: String) -> String {
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn grouped(size: f64) -> String {
    indicatif::HumanCount(size.round() as u64).to_string()
}

/// The number that exports carry: microseconds for a time, and at most six decimals.
pub fn exported(number: f64, unit: Unit) -> f64 {
    let number = if unit == Unit::Time { number / 1000.0 } else { number };
    // Adding zero turns −0 into 0. Past 10⁹ there are no six decimals left to round.
    if number.abs() < 1e9 { (number * 1e6).round() / 1e6 + 0.0 } else { number }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_get_a_fitting_unit() {
        assert_eq!(readable(155_985_800.0, Unit::Time), "156.0 ms");
        assert_eq!(readable(999_990.0, Unit::Time), "1.00 ms");
        assert_eq!(signed(-2_240.0, Unit::Time), "−2.24 µs");
        assert_eq!(signed(1_572_864.0, Unit::Bytes), "+1.50 MiB");
        assert_eq!(readable(12_345.0, Unit::Count), "12,345");
        assert_eq!(signed(-0.146, Unit::Share), "−15%");
        assert_eq!(readable(0.012_345, Unit::Plain), "0.0123");
    }
}
