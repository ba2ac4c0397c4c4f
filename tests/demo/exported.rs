//! The tables that `twintrace compare --out` writes.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

pub type Row = BTreeMap<String, String>;

pub struct Exported(TempDir);

impl Exported {
    pub fn compare(base: &Path, cand: &Path, flags: &[&str]) -> Self {
        let out = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_twintrace"));
        let result =
            command.arg("compare").args([base, cand]).args(flags).arg("--out").arg(out.path()).output().unwrap();
        assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
        Self(out)
    }

    /// A table's rows, by the cell in the `key` column.
    pub fn table(&self, name: &str, key: &str) -> BTreeMap<String, Row> {
        rows(&self.0.path().join(name), key)
    }
}

pub fn rows(path: &Path, key: &str) -> BTreeMap<String, Row> {
    let mut reader = csv::Reader::from_path(path).unwrap();
    reader.deserialize::<Row>().map(Result::unwrap).map(|row| (row[key].clone(), row)).collect()
}

/// The cell equals the figure, but for the rounding of its last digit.
#[track_caller]
pub fn assert_cell(row: &Row, column: &str, expected: f64) {
    let close = row[column].parse::<f64>().is_ok_and(|found| (found - expected).abs() < 0.002);
    assert!(close, "{column} should be {expected} in {row:?}");
}
