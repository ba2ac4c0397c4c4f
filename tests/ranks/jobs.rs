//! Small jobs on disk, and their tables as exports carry them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use twintrace::compare::Request;
use twintrace::compare::job::JobComparison;
use twintrace::compare::table::Table;
use twintrace::demo::{Job, Truth};
use twintrace::export::Language;
use twintrace::model::{Message, Progress, RankId, Side};

pub use crate::support::{assert_near, lookup, numbers, real, request, run, texts, total};

/// A step's number, and its compute, exposed communication and free time in microseconds.
pub type Step = (i64, [f64; 3]);

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: impl ToString) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text.to_string()).unwrap();
        path
    }

    /// A cluster's summary. Step −1 is written as an empty cell.
    pub fn cluster(ranks: RankId, stages: &[&str], steps: impl Fn(RankId) -> Vec<Step>) -> Self {
        let mut text = "Step,Type,Index,Computing,Communication(Not Overlapped),Free\n".to_owned();
        for rank in 0..ranks {
            for (number, [compute, exposed, free]) in steps(rank) {
                let number = if number < 0 { String::new() } else { number.to_string() };
                text += &format!("{number},rank,{rank},{compute},{exposed},{free}\n");
            }
        }
        text.extend(stages.iter().map(|members| format!("1,stage,\"{members}\",0,0,0\n")));
        let folder = Self::new();
        folder.write("cluster_step_trace_time.csv", text);
        folder
    }

    /// Ascend ranks that each have a step table and their settings.
    pub fn ascend(ranks: RankId, steps: impl Fn(RankId) -> Vec<Step>) -> Self {
        let folder = Self::new();
        for rank in 0..ranks {
            let row = |(number, [compute, exposed, free]): Step| format!("{number},{compute},{exposed},{free}\n");
            let rows: String = steps(rank).into_iter().map(row).collect();
            folder.output(
                rank,
                "step_trace_time.csv",
                format!("Step,Computing,Communication(Not Overlapped),Free\n{rows}"),
            );
            folder.beside(rank, &format!("profiler_info_{rank}.json"), json!({ "rank_id": rank }));
        }
        folder
    }

    /// Ascend ranks with one step, numbered 1, that is alike on all.
    pub fn even(ranks: RankId) -> Self {
        Self::ascend(ranks, |_| vec![(1, [80e3, 10e3, 10e3])])
    }

    pub fn output(&self, rank: RankId, name: &str, text: impl ToString) -> PathBuf {
        self.write(&format!("rank{rank}_ascend_pt/ASCEND_PROFILER_OUTPUT/{name}"), text)
    }

    pub fn beside(&self, rank: RankId, name: &str, members: Value) {
        self.write(&format!("rank{rank}_ascend_pt/{name}"), members);
    }

    /// One Kineto trace for each rank.
    pub fn kineto(ranks: RankId, fill: impl Fn(RankId, &mut crate::trace::Trace)) -> Self {
        let folder = Self::new();
        for rank in 0..ranks {
            let mut trace = crate::trace::Trace::default();
            fill(rank, &mut trace);
            let info = json!({ "rank": rank, "world_size": ranks });
            folder.write(&format!("rank{rank}.json"), json!({ "distributedInfo": info, "traceEvents": trace.events }));
        }
        folder
    }

    pub fn against(&self, cand: &Self) -> JobComparison {
        compare(request(self.path(), cand.path()))
    }

    pub fn alone(&self) -> JobComparison {
        self.against(self)
    }
}

pub fn compare(request: Request) -> JobComparison {
    JobComparison::new(&run(request), None, &Progress::default(), &|_| {}).unwrap()
}

pub fn simulate(job: &Job) -> (JobComparison, Truth) {
    let folder = Folder::new();
    let written = job.write(folder.path()).unwrap();
    (compare(request(&written.paths.base, &written.paths.cand)), written.truth)
}

pub fn table(job: &JobComparison, name: &str) -> Arc<Table> {
    job.tables().into_iter().find(|table| table.name == name).expect(name)
}

/// These columns as people read them, a line for each row.
pub fn lines(table: &Table, columns: &[&str]) -> Vec<String> {
    let columns: Vec<Vec<String>> = columns.iter().map(|column| texts(table, column)).collect();
    (0..table.rows).map(|row| columns.iter().map(|cells| cells[row].as_str()).collect::<Vec<_>>().join(" | ")).collect()
}

/// The number in the row whose `keys` columns read as `line`.
pub fn find(table: &Table, keys: &[&str], line: &str, column: &str) -> Option<f64> {
    let all = lines(table, keys);
    numbers(table, column)
        [all.iter().position(|found| found == line).unwrap_or_else(|| panic!("{line} is not in {all:?}"))]
}

/// Worst first.
pub fn blamed(job: &JobComparison, side: Side) -> Vec<RankId> {
    job.stragglers.iter().filter(|row| row.side == side).map(|row| row.straggler.rank).collect()
}

pub fn causes(job: &JobComparison) -> Vec<&'static str> {
    job.findings.iter().map(|finding| finding.cause).collect()
}

pub fn said<'a>(messages: impl IntoIterator<Item = &'a Message>) -> String {
    messages.into_iter().map(|message| Language::English.message(message)).collect::<Vec<_>>().join("\n")
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
