//! Numbers as spreadsheets write them, with digit grouping and either decimal mark.

use std::borrow::Cow;

/// The decimal marks that a table plainly uses.
#[derive(Clone, Copy, Default)]
pub struct Locale {
    has_commas: bool,
    has_points: bool,
    /// Spreadsheets that write decimal commas put semicolons between the cells.
    has_semicolons: bool,
}

impl Locale {
    pub fn of<'a>(delimiter: u8, cells: impl Iterator<Item = Cow<'a, str>>) -> Self {
        let mut locale = Self { has_semicolons: delimiter == b';', ..Self::default() };
        for cell in cells.filter(|cell| !is_kept_as_text(cell)) {
            let cell = without_spaces(&cell);
            let is_number = cell.bytes().all(|byte| byte.is_ascii_digit() || b"-.,".contains(&byte));
            let mark = plain_decimal_mark(&cell).filter(|_| is_number);
            locale.has_commas |= mark == Some(',');
            locale.has_points |= mark == Some('.');
        }
        locale
    }

    /// The number without grouping and with a decimal point, or `None` where a mark could mean either.
    pub fn normalise(self, cell: &str) -> Option<Cow<'_, str>> {
        let is_plain = |byte: u8| byte.is_ascii_digit() || byte == b'.';
        let text = cell.trim_ascii();
        if (!self.has_commas || is_kept_as_text(cell)) && text.bytes().all(is_plain) {
            // A spreadsheet that takes the point for grouping turns 8873.756 into 8.873.756, which must not parse.
            return Some(text.into());
        }
        let text = without_spaces(text);
        let writes_commas = self.has_commas || (self.has_semicolons && !self.has_points);
        let decimal_mark = match (plain_decimal_mark(&text), text.matches(',').count(), text.matches('.').count()) {
            (Some(mark), ..) => mark,
            (None, 1, _) if writes_commas => ',',
            (None, 1, _) => return None,
            (None, _, 0) => '.',
            (None, _, 1) if !self.has_commas => '.',
            (None, _, 2..) if self.has_commas => ',',
            _ => return None,
        };
        let (whole, fraction) = text.rsplit_once(decimal_mark).unwrap_or((&text, ""));
        let groups: Vec<&str> = whole.split([',', '.']).collect();
        let point = if fraction.is_empty() { "" } else { "." };
        groups[1..].iter().all(|group| group.len() == 3).then(|| format!("{}{point}{fraction}", groups.concat()).into())
    }
}

/// Profilers end some numbers with a tab so that spreadsheets leave them alone.
pub fn is_kept_as_text(cell: &str) -> bool {
    cell.ends_with('\t')
}

fn without_spaces(text: &str) -> String {
    text.replace([' ', '\u{a0}', '\u{202f}', '\''], "")
}

/// The last mark, unless it could be one that groups digits.
fn plain_decimal_mark(text: &str) -> Option<char> {
    let (at, mark) = text.char_indices().rfind(|(_, letter)| matches!(letter, ',' | '.'))?;
    let (whole, fraction) = (text[..at].trim_start_matches(['-', '+']), &text[at + 1..]);
    let could_group = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    (!whole.contains(mark) && !could_group).then_some(mark)
}
