//! Which captures belong together.

use twintrace::model::Value;
use twintrace::read::{Run, step_rows};

use crate::samples::*;
use crate::support::*;

/// Each rank with its number of captures.
fn shape(run: &Run) -> Vec<(u32, usize)> {
    run.ranks.iter().map(|rank| (rank.id, rank.captures.len())).collect()
}

/// Writes traces of a job of two ranks, each given as its name, rank and pid, and each with a later step.
fn runs(traces: &[(&str, u32, u32)]) -> Vec<(String, Vec<(u32, usize)>)> {
    let folder = Folder::new();
    for (step, (name, rank, pid)) in traces.iter().enumerate() {
        folder.write(&format!("job/{name}"), rank_trace(*rank, 2, *pid, step));
    }
    find(&folder.path().join("job")).unwrap().iter().map(|run| (run.name.clone(), shape(run))).collect()
}

fn named(name: &str, shape: &[(u32, usize)]) -> (String, Vec<(u32, usize)>) {
    (name.to_owned(), shape.to_vec())
}

#[test]
fn cycles_and_hosts_of_one_job_are_one_run() {
    let hosts = [
        ("alpha_71.1700000000001.pt.trace.json", 0, 71),
        ("alpha_71.1700000000900.pt.trace.json", 0, 71),
        ("beta_95.1700000000002.pt.trace.json", 1, 95),
    ];
    assert_eq!(runs(&hosts), [named("job", &[(0, 2), (1, 1)])]);
    assert_eq!(runs(&[("node0/t.json", 0, 1), ("node1/t.json", 1, 1)]), [named("job", &[(0, 1), (1, 1)])]);
    assert_eq!(
        runs(&[("trace_10.json", 0, 1), ("trace_20.json", 0, 1), ("trace_20.json.gz", 0, 1)]),
        [named("job", &[(0, 2)])]
    );
}

#[test]
fn jobs_roles_and_warm_ups_are_choices() {
    let (one, both) = (&[(0, 1)][..], &[(0, 1), (1, 1)][..]);
    assert_eq!(
        runs(&[("a/r0.json", 0, 1), ("a/r1.json", 1, 2), ("b/r0.json", 0, 1)]),
        [named("a", both), named("b", one)]
    );
    let roles = [("actor_0.json", 0, 1), ("actor_1.json", 1, 2), ("critic_0.json", 0, 3), ("critic_1.json", 1, 4)];
    assert_eq!(runs(&roles), [named("actor_0.json", both), named("critic_0.json", both)]);
    assert_eq!(
        runs(&[("r0.json", 0, 1), ("warmup_r0.json", 0, 1)]),
        [named("r0.json", one), named("warmup_r0.json", one)]
    );
    assert_eq!(runs(&[("batch4.json", 0, 1), ("batch8.json", 0, 1)]).len(), 2);
    let rerun = [("w0.1700000000.json", 0, 1), ("w0.1700009000.json", 0, 7), ("w1.1700009001.json", 1, 8)];
    assert_eq!(runs(&rerun), [named("w0.1700000000.json", one), named("w0.1700009000.json", both)]);
}

#[test]
fn a_rerun_with_the_same_name_and_pid_is_a_choice() {
    let folder = Folder::new();
    for (time, step) in [(1, 5), (2, 15), (8, 5), (9, 15)] {
        for rank in [0, 1] {
            folder
                .write(&format!("gpu/worker{rank}.170000000{time}.pt.trace.json"), rank_trace(rank, 2, 7 + rank, step));
        }
        write_ascend(&folder, &format!("npu/worker_2025010100000000{time}_ascend_pt"), 0);
        folder.write(&format!("copies/kernel_details_2025010100000{time}.csv"), KERNELS);
    }
    let shapes = |name| find(&folder.path().join(name)).unwrap().iter().map(shape).collect::<Vec<_>>();
    assert_eq!(shapes("gpu"), [[(0, 2), (1, 2)]; 2]);
    assert_eq!(shapes("npu"), [[(0, 1)]; 4]);
    assert_eq!(shapes("copies"), [[(0, 1)]; 4]);
}

#[test]
fn recordings_of_one_process_without_steps_or_with_other_options_are_choices() {
    let (first, second) = (rank_trace(0, 1, 7, 5), rank_trace(0, 1, 7, 15));
    let with_stack = |trace: &str, is_on: u8| trace.replacen('{', &format!(r#"{{"with_stack": {is_on}, "#), 1);
    for traces in [
        [&first, &second].map(|trace| trace.replace("ProfilerStep#", "request ")),
        [with_stack(&first, 0), with_stack(&second, 1)],
    ] {
        let folder = Folder::new();
        folder.write("host_7.1700000001.pt.trace.json", &traces[0]);
        folder.write("host_7.1700000002.pt.trace.json", &traces[1]);
        assert_eq!(find(folder.path()).unwrap().len(), 2);
    }
}

#[test]
fn the_process_is_found_behind_many_metadata_events() {
    let folder = Folder::new();
    let labels =
        format!("[{}", r#"{"ph": "M", "name": "process_name", "pid": 0, "args": {"name": "python"}}, "#.repeat(400));
    folder.write("trace_10.json", rank_trace(0, 1, 7, 10).replace('[', &labels));
    folder.write("trace_20.json", rank_trace(0, 1, 8, 20).replace('[', &labels));
    assert_eq!(find(folder.path()).unwrap().len(), 2);
}

#[test]
fn a_rank_that_ends_among_its_first_bytes_stays_in_the_run() {
    let (whole, zipped) = (rank_trace(1, 2, 2, 5), gzip(rank_trace(2, 2, 3, 5)));
    let folder = Folder::new();
    folder.write("rank0.json", rank_trace(0, 2, 1, 5));
    folder.write("rank1.json", &whole[..40]);
    folder.write("rank2.json.gz", &zipped[..zipped.len() - 4]);
    let run = only_run(folder.path()).unwrap();
    assert_eq!(failure(load(&run.ranks[1].captures[0])), ("read-cut-off", Some(40)));
    assert_eq!(failure(load(&run.ranks[2].captures[0])).0, "read-gzip-damaged");
}

#[test]
fn all_that_msprof_writes_into_its_folder_is_one_capture() {
    let folder = Folder::new();
    let part = r#"[{"ph": "X", "name": "allreduce", "pid": 0, "tid": 1, "ts": 5.5, "dur": 1}]"#;
    folder.write("new/PROF_1/mindstudio_profiler_output/op_summary_20250101000000.csv", KERNELS);
    folder.write("new/PROF_1/analyze/communication.json", "{}");
    folder.write("old/PROF_1/device_0/timeline/msprof_0_1.json", array(ASCEND));
    folder.write("old/PROF_1/device_0/timeline/hccl_0_1.json", part);
    for layout in ["new", "old"] {
        assert_eq!(shape(&only_run(&folder.path().join(layout)).unwrap()), [(0, 1)]);
    }
}

#[test]
fn an_older_export_and_one_that_lacks_a_slice_are_left_out_by_name() {
    let folder = Folder::new();
    for name in ["op_summary_20250101000000.csv", "op_summary_20250102000000.csv"] {
        folder.write(name, KERNELS);
    }
    for slice in [0, 2] {
        folder.write(&format!("msprof_slice_{slice}_20250102000000.json"), array(ASCEND));
    }
    assert_eq!(notices(&only_run(folder.path()).unwrap().notices), [("read-displaced", 1), ("read-slice-missing", 1)]);
    let capture = open(folder.path()).unwrap();
    assert_eq!((capture.has_timeline, capture.tasks.len()), (false, 2));
}

#[test]
fn the_rank_comes_from_either_end_of_a_trace_or_from_its_name() {
    let folder = Folder::new();
    let last =
        r#"{"traceEvents": [EVENTS], "distributedInfo": {"rank": 5}}"#.replace("EVENTS", &KINETO.replace('\n', ","));
    let padded = last.replace("train.py", &"x".repeat(6 << 20));
    for (name, content, rank) in [
        ("a.json", padded.clone().into(), 5),
        ("b.json.gz", gzip(padded), 5),
        ("rank-3.json", kineto(KINETO).into(), 3),
    ] {
        assert_eq!(shape(&only_run(&folder.write(name, content)).unwrap()), [(rank, 1)]);
    }
}

#[test]
fn every_level_of_an_ascend_folder_opens_with_its_rank() {
    let folder = Folder::new();
    write_ascend(&folder, "h_11_20250101000000000_ascend_pt", 0);
    write_ascend(&folder, "h_12_20250101000000001_ascend_pt", 1);
    write_ascend(&folder, "h_12_20250101000100000_ascend_pt", 1);
    folder.write(
        "h_12_20250101000100000_ascend_pt/ASCEND_PROFILER_OUTPUT/step_trace_time.csv",
        STEPS.replace("\n2,", "\n7,"),
    );
    let rank = folder.path().join("h_12_20250101000000001_ascend_pt");
    folder.write("h_12_20250101000000001_ascend_pt/PROF_1_2_X/mindstudio_profiler_output/op_summary_1.csv", KERNELS);
    folder.write("h_et.json", r#"{"schema": "1.0.1", "nodes": [{"id": 1}]}"#);
    assert_eq!(shape(&only_run(folder.path()).unwrap()), [(0, 1), (1, 2)]);
    for inside in ["", "ASCEND_PROFILER_OUTPUT", "ASCEND_PROFILER_OUTPUT/trace_view.json"] {
        let run = only_run(&rank.join(inside)).unwrap();
        assert_eq!((shape(&run), run.name.as_str()), (vec![(1, 1)], "h_12_20250101000000001_ascend_pt"));
    }
}

#[test]
fn the_2023_layout_has_a_rank_for_each_device() {
    let folder = Folder::new();
    for device in [0, 5] {
        folder.write(&format!("PROF_1/device_{device}/timeline/msprof_{device}_1.json"), array(ASCEND));
        folder.write(&format!("PROF_1/device_{device}/summary/op_summary_{device}_1.csv"), KERNELS);
    }
    let run = only_run(folder.path()).unwrap();
    assert_eq!((shape(&run), run.notices.len()), (vec![(0, 1), (5, 1)], 0));
    assert_eq!(text(load(&run.ranks[1].captures[0]).unwrap().tasks.detail[0].op_type), Some("MatMulV2"));
}

#[test]
fn renamed_tables_side_by_side_are_choices() {
    let folder = Folder::new();
    folder.write("before.csv", KERNELS);
    folder.write("after.csv", KERNELS);
    assert_eq!(
        find(folder.path()).unwrap().iter().map(|run| &run.name).collect::<Vec<_>>(),
        ["after.csv", "before.csv"]
    );
    folder.write("kernel_details.csv", KERNELS);
    assert_eq!(notices(&only_run(folder.path()).unwrap().notices), [("read-displaced", 1); 2]);
}

#[test]
fn a_cluster_table_adds_the_ranks_that_have_no_folder() {
    let folder = Folder::new();
    write_ascend(&folder, "r0_ascend_pt", 0);
    let table = "Step,Type,Index,Computing,Communication(Not Overlapped),Free\n,rank,0,1,2,3\n,rank,1,4,5,6\n,stage,\"(0, 1)\",4,5,6\n";
    folder.write("cluster_analysis_output/cluster_step_trace_time.csv", table);
    let run = only_run(folder.path()).unwrap();
    assert_eq!((shape(&run), run.cluster_files.0.len()), (vec![(0, 1), (1, 1)], 1));
    assert_eq!(step_rows(&run.ranks[0].captures[0]).unwrap().unwrap()[0].compute, 10_500);
    let [row] = load(&run.ranks[1].captures[0]).unwrap().step_table[..] else { panic!() };
    assert_eq!((row.number, row.free, row.overlapped_comm), (-1, 6000, None));
}

#[test]
fn a_damaged_rank_does_not_keep_the_others_from_loading() {
    let folder = Folder::new();
    folder.write("worker0.pt.trace.json", rank_trace(0, 2, 1, 5));
    folder.write("worker1.pt.trace.json", &rank_trace(1, 2, 2, 5)[..100]);
    folder.write("worker2.pt.trace.json", &rank_trace(2, 2, 3, 5)[..9]);
    let run = only_run(folder.path()).unwrap();
    assert_eq!(load(&run.ranks[0].captures[0]).unwrap().operators.len(), 1);
    assert_eq!(failure(load(&run.ranks[1].captures[0])), ("read-cut-off", Some(100)));
    assert_eq!(failure(load(&run.ranks[2].captures[0])), ("read-cut-off", Some(9)));
}

#[test]
fn raw_data_gets_the_command_that_parses_it() {
    for (name, file, command) in [
        (
            "h_ascend_pt",
            "PROF_1/device_0/data/x",
            r#"python -c "from torch_npu.profiler.profiler import analyse; analyse(r'PATH')""#,
        ),
        (
            "h_ascend_ms",
            "FRAMEWORK/x",
            r#"python -c "from mindspore.profiler.profiler import analyse; analyse(r'PATH')""#,
        ),
        ("PROF_1", "host/data/x", r#"msprof --export=on --output="PATH""#),
    ] {
        let folder = Folder::new();
        folder.write(&format!("{name}/{file}"), "raw");
        let command = command.replace("PATH", folder.path().join(name).to_str().unwrap());
        assert_eq!(cause(&find(folder.path()).unwrap_err()).value("command"), Some(&Value::text(command)));
        write_ascend(&folder, "parsed_ascend_pt", 0);
        assert_eq!(notices(&only_run(folder.path()).unwrap().notices), [("read-raw-data", 1)]);
    }
}

#[test]
fn what_is_no_trace_is_told_so() {
    let folder = Folder::new();
    for (name, content) in
        [("notes.txt", "hello"), ("config.json", "{\"lr\": 1}"), ("list.json", "[1]"), ("x.csv", "a,b\n1,2")]
    {
        assert_eq!(failure(find(&folder.write(name, content))).0, "read-nothing-found");
    }
    assert_eq!(failure(find(folder.path())).0, "read-nothing-found");
    assert_eq!(failure(find(&folder.path().join("absent"))).0, "verbatim");
    for phase in ["X", "B"] {
        let event = format!(r#"{{"ph": "{phase}", "name": "fusion.1", "pid": 3, "tid": 1, "ts": 1, "dur": 2}}"#);
        assert_eq!(
            failure(read("jax.trace.json", format!(r#"{{"traceEvents": [{event}]}}"#))).0,
            "read-other-profiler"
        );
    }
    #[cfg(unix)]
    assert_eq!(failure(find("/dev/null".as_ref())).0, "read-not-a-file");
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_count_twice() {
    let folder = Folder::new();
    write_ascend(&folder, "job/r0_ascend_pt", 0);
    write_ascend(&folder, "elsewhere/r1_ascend_pt", 1);
    for (link, target) in
        [("latest", "r0_ascend_pt"), ("up", ".."), ("self", "self"), ("r1_ascend_pt", "../elsewhere/r1_ascend_pt")]
    {
        std::os::unix::fs::symlink(target, folder.path().join("job").join(link)).unwrap();
    }
    assert_eq!(shape(&only_run(&folder.path().join("job")).unwrap()), [(0, 1), (1, 1)]);
}

#[test]
fn a_file_of_totals_or_settings_opens_its_capture() {
    let folder = Folder::new();
    write_ascend(&folder, "r", 0);
    let totals = folder.write("r/ASCEND_PROFILER_OUTPUT/op_statistic.csv", "OP Type,Count\nAdd,1\n");
    for path in [totals, folder.path().join("r/profiler_info_0.json")] {
        assert_eq!(open(&path).unwrap(), open(folder.path()).unwrap());
        assert_eq!(notices(&only_run(&path).unwrap().notices), [("read-opened-capture", 1)]);
    }
}
