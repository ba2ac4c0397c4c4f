//! Lays the summary out as plain text or Markdown. Whatever a trace put in it stays text.

use std::sync::LazyLock;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::outline::Block;

/// Whether a terminal would act on a character: an escape, a line break, a change of writing direction.
pub(super) fn is_active(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with the characters that a terminal would act on spelled out.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if is_active(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

fn markdown_text(text: &str) -> String {
    static MARKUP: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let inline = r"(?i)(?<mark>[\\`*_\[\]<>|&~#!$@]|://)|(?<before>www)(?<after>\.)";
        let opens_block = r"^(?<before>\s*\d*)(?<mark>[-+=.)])(?<after>[-=\s]|$)";
        [inline, opens_block].map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    let escape = |text: String, markup: &Regex| markup.replace_all(&text, r"${before}\${mark}${after}").into_owned();
    MARKUP.iter().fold(printable(text), escape)
}

pub fn text(blocks: &[Block]) -> String {
    let lines = |block: &Block| match block {
        Block::Heading(title) => vec![title.clone()],
        Block::Lines(lines) => lines.iter().map(|line| printable(line)).collect(),
        Block::Bullets(items) => items.iter().map(|item| format!("  - {}", printable(item))).collect(),
        Block::Numbered(items) => (1..)
            .zip(items)
            .map(|(number, (item, remark))| format!("{number:>3}. {}\n     {}", printable(item), printable(remark)))
            .collect(),
        Block::Grid(rows) => padded(rows, printable).map(|row| format!("  {}", row.join("  ").trim_end())).collect(),
    };
    let gap = |block: &Block| if matches!(block, Block::Heading(_)) { "\n" } else { "\n\n" };
    blocks.iter().map(|block| lines(block).join("\n") + gap(block)).collect::<String>().trim_end().to_owned() + "\n"
}

pub fn markdown(blocks: &[Block]) -> String {
    let lines = |block: &Block| match block {
        Block::Heading(title) => vec![format!("### {title}")],
        Block::Lines(lines) => vec![lines.iter().map(|line| markdown_text(line)).collect::<Vec<_>>().join("  \n")],
        Block::Bullets(items) => items.iter().map(|item| format!("- {}", markdown_text(item))).collect(),
        Block::Numbered(items) => (1..)
            .zip(items)
            .map(|(number, (item, remark))| format!("{number}. {} *{}*", markdown_text(item), markdown_text(remark)))
            .collect(),
        Block::Grid(rows) => {
            let mut lines: Vec<String> =
                padded(rows, markdown_text).map(|row| format!("| {} |", row.join(" | "))).collect();
            lines.insert(1, format!("|:--|{}:--|", "--:|".repeat(rows[0].len() - 2)));
            lines
        }
    };
    blocks.iter().map(|block| lines(block).join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

/// Cells of one width in each column, with numbers to the right.
fn padded(rows: &[Vec<String>], escape: fn(&str) -> String) -> impl Iterator<Item = Vec<String>> {
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| escape(cell)).collect()).collect();
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect();
    rows.into_iter().map(move |row| {
        let pad = |(column, cell): (usize, String)| {
            let space = " ".repeat(widths[column] - cell.width());
            if column == 0 || column + 1 == widths.len() { cell + &space } else { space + &cell }
        };
        row.into_iter().enumerate().map(pad).collect()
    })
}
