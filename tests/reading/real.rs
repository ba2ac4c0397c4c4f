//! Real captures against their vendors' own tables.

use std::collections::BTreeMap;
use std::path::PathBuf;

use twintrace::model::*;
use twintrace::read::{load_in_chunks, step_rows};

use crate::support::*;

pub fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TWINTRACE_TRACES").expect("TWINTRACE_TRACES")).join(name)
}

fn tally<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    keys.fold(BTreeMap::new(), |mut counts, key| {
        *counts.entry(key).or_default() += 1;
        counts
    })
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn every_capture_is_a_choice_and_loads_the_same_in_small_chunks() {
    for vendor in ["ascend", "kineto"] {
        let runs = find(&path(vendor)).unwrap();
        let entries = path(vendor).read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        assert_eq!(tally(runs.iter().map(|run| run.name.clone())), tally(entries));
        for source in runs.iter().flat_map(|run| &run.ranks).flat_map(|rank| &rank.captures) {
            let capture = load(source).unwrap();
            assert_eq!(capture.notices, [], "{:?}", source.path);
            assert!(capture == load_in_chunks(source, 3000, &Progress::default()).unwrap(), "{:?}", source.path);
        }
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn tasks_cover_what_huaweis_step_table_says() {
    for name in ["level0", "level1", "level2", "level0-db", "level1-db"].map(|level| format!("ascend/alexnet-{level}"))
    {
        for rank in only_run(&path(&name)).unwrap().ranks {
            let (tasks, row) =
                (load(&rank.captures[0]).unwrap().tasks, step_rows(&rank.captures[0]).unwrap().unwrap()[0]);
            let covered = |kinds: &[TaskKind]| -> Nanos {
                let spans = tasks.ids().filter(|&task| kinds.contains(&tasks.kind[task])).map(|task| tasks.span[task]);
                spans.collect::<Coverage>().spans().iter().map(|span| span.duration()).sum()
            };
            assert!((covered(&[TaskKind::Compute]) - row.compute).abs() < MICROSECOND, "{name}");
            assert!(
                (covered(&[TaskKind::Compute, TaskKind::Comm]) - row.compute - row.exposed_comm).abs() < MICROSECOND
            );
        }
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn a_database_has_the_same_calls_kernels_and_allocations_as_text() {
    let [text, database] = ["ascend/alexnet-level1", "ascend/alexnet-level1-db"].map(|name| {
        let Capture { operators, tasks, memory: Memory { allocations, .. }, .. } = open(&path(name)).unwrap();
        let is_owned = |task: TaskId| tasks.launch[task].is_some_and(|launch| launch.thread.is_some());
        (
            tally(operators.ids().map(|id| (operators.name[id], operators.shapes[id], operators.dtypes[id]))),
            tally(tasks.ids().map(|id| {
                (
                    tasks.kind[id],
                    tasks.detail[id].op_type,
                    tasks.detail[id].shapes,
                    tasks.detail[id].bytes,
                    is_owned(id),
                )
            })),
            tally(
                allocations
                    .ids()
                    .map(|id| (allocations.label[id], allocations.bytes[id], allocations.thread[id].is_some())),
            ),
        )
    });
    assert_eq!(text.0, database.0);
    assert_eq!(text.1, database.1);
    assert_eq!(text.2, database.2);
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn a_database_has_the_same_planes_and_collective_sizes_as_text() {
    for name in ["ascend/alexnet-level1", "ascend/alexnet-level1-db"] {
        let Capture { tasks, overlays, streams, .. } = open(&path(name)).unwrap();
        let lanes = tally(overlays.stream.iter().map(|&stream| streams[stream].label.as_str()));
        let planes: Vec<_> = lanes.into_iter().filter(|(label, _)| label.starts_with("Plane")).collect();
        assert_eq!((planes.len(), planes[0], planes[7]), (8, ("Plane 0", 16), ("Plane 7", 40)), "{name}");
        let collectives = tasks.ids().filter(|&id| tasks.kind[id] == TaskKind::Comm);
        let sizes: Vec<_> =
            collectives.map(|id| (streams[tasks.stream[id]].label.as_str(), tasks.detail[id].bytes)).collect();
        let floats = [4_097_000, 16_781_312, 37_752_832, 2_469_696];
        assert_eq!(sizes, floats.map(|count| ("Group 0 Communication", Some(4 * count))), "{name}");
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn memory_from_before_a_capture_can_only_shrink() {
    for (name, peak) in [
        ("ascend/alexnet-level1", None),
        ("ascend/alexnet-level1-db", None),
        ("ascend/qwen3-4-ranks", None),
        ("kineto/qwen-h100.json.gz", None),
        ("kineto/moe-batch-4.json.gz", Some(3_423_545_344)),
        ("kineto/moe-batch-8.json.gz", Some(23_111_038_976)),
    ] {
        let capture = open(&path(name)).unwrap();
        let untracked = untracked_bytes(&capture, capture.devices()[0]);
        assert!(
            untracked.len() > 100 && untracked.is_sorted_by(|a, b| a >= b) && untracked.last() >= Some(&0),
            "{name}"
        );
        assert!(peak.is_none() || capture.memory.levels.allocated.iter().copied().max() == peak);
    }
}
