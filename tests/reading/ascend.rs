use twintrace::model::*;

use crate::samples::*;
use crate::support::*;

fn sample() -> Capture {
    let folder = Folder::new();
    write_ascend(&folder, "host_1_20250101000000000_ascend_pt", 1);
    open(folder.path()).unwrap()
}

#[test]
fn only_kernels_collectives_and_copies_are_tasks() {
    let capture = sample();
    assert_eq!(texts(&capture.tasks.name), ["MatMul7", "hcom_allReduce__612_0_1", "MEMCPY_ASYNC"]);
    assert_eq!(capture.tasks.kind, [TaskKind::Compute, TaskKind::Comm, TaskKind::Copy]);
    assert_eq!(capture.tasks.span[0], Span::new(ASCEND_BASE + 50_123, ASCEND_BASE + 60_623));
    assert_eq!(texts(&capture.overlays.name), ["EVENT_WAIT", "allreduceAicpuKernel", "Notify_Wait"]);
    assert_eq!((capture.profiler, capture.devices(), capture.notices), (Profiler::Ascend, vec![3], vec![]));
    let counter = &capture.counters[0];
    assert_eq!(
        (counter.name.as_str(), &counter.samples[..]),
        ("HBM 0/Read (MB/s)", &[(ASCEND_BASE + 20_000, 4.5)][..])
    );
}

#[test]
fn launches_follow_the_flows_and_cann_calls_join_their_thread() {
    let Capture { tasks, threads, calls, .. } = sample();
    let launch = |thread, at, issued| Some(Launch { thread, at: ASCEND_BASE + at, issued: ASCEND_BASE + issued });
    let main = Some(ThreadId::new(0));
    assert_eq!(
        tasks.launch,
        [launch(main, 10_001, 35_000), launch(main, 40_000, 40_000), launch(None, 90_000, 90_000)]
    );
    assert_eq!(texts(&threads), ["Thread 9", "Thread 10"]);
    assert_eq!((calls.name[0].as_str(), calls.kind[0], calls.thread[0].index()), ("Node@launch", CallKind::Runtime, 1));
}

#[test]
fn the_kernel_table_and_the_metadata_describe_the_tasks() {
    let Capture { tasks, operators, metrics, settings, .. } = sample();
    let (kernel, collective) = (&tasks.detail[0], &tasks.detail[1]);
    assert_eq!((text(kernel.op_type), text(kernel.shapes)), (Some("MatMulV2"), Some("1,512;;3")));
    assert_eq!(kernel.shapes, operators.shapes[0]);
    assert_eq!((metrics.row(tasks.metrics[0].unwrap()), tasks.metrics[1]), (&[0.75][..], None));
    assert_eq!((text(collective.collective), text(collective.group)), (Some("allReduce"), Some("dp")));
    assert_eq!((collective.bytes, tasks.detail[2].op_type), (Some(40), None));
    let values = [setting::PROFILER_LEVEL, "schedule.warmup", "version.cann"].map(|key| settings.get(key).unwrap());
    assert_eq!(values, ["Level1", "2", "8.3"]);
}

#[test]
fn the_kernel_table_tells_a_collective_that_looks_like_a_kernel() {
    let folder = Folder::new();
    folder.write("trace_view.json", array(ASCEND));
    folder.write("kernel_details.csv", KERNELS.replace("AI_CORE", "COMMUNICATION"));
    assert_eq!(open(folder.path()).unwrap().tasks.kind[0], TaskKind::Comm);
}

#[test]
fn a_kernel_table_and_a_timeline_that_lack_each_others_kernels_are_not_mixed() {
    let folder = Folder::new();
    folder.write("trace_view.json", array(ASCEND));
    folder.write("kernel_details.csv", KERNELS.replace("MatMul7", "MatMul8"));
    let capture = open(folder.path()).unwrap();
    assert_eq!(notices(&capture.notices), [("read-kernels-not-in-table", 1)]);
    assert_eq!(without_notices(capture), read("t.json", array(ASCEND)).unwrap());

    folder.write("trace_view.json", array(&ASCEND.lines().take(5).collect::<Vec<_>>().join("\n")));
    folder.write("kernel_details.csv", KERNELS);
    let capture = open(folder.path()).unwrap();
    assert_eq!(notices(&capture.notices), [("read-timeline-lacks-device", 1)]);
    assert_eq!(without_notices(capture), read("k.csv", KERNELS).unwrap());
}

#[test]
fn workspace_goes_back_through_the_queue_and_is_not_in_the_totals() {
    let capture = sample();
    let (blocks, levels) = (&capture.memory.allocations, &capture.memory.levels);
    assert_eq!(levels.allocated, [3 << 20, 2 << 20, 2 << 20, 3 << 19]);
    assert_eq!(
        (&blocks.bytes[..], &blocks.thread[..]),
        (&[1 << 20, 64 << 10][..], &[None, Some(ThreadId::new(0))][..])
    );
    assert_eq!(blocks.requested, [ASCEND_BASE + 11_000, ASCEND_BASE + 12_000]);
    assert_eq!(untracked_bytes(&capture, 3), [2 << 20, 2 << 20, 2 << 20, 3 << 19]);
}

#[test]
fn any_one_file_opens_under_any_name() {
    let timeline = read("from a colleague", array(ASCEND)).unwrap();
    assert_eq!(
        (timeline.profiler, timeline.tasks.len(), timeline.tasks.detail[0].op_type),
        (Profiler::Ascend, 3, None)
    );
    let kernels = read("新.txt", KERNELS).unwrap();
    assert_eq!((kernels.has_timeline, kernels.tasks.kind), (false, vec![TaskKind::Compute, TaskKind::Comm]));
    assert_eq!(kernels.tasks.table_step, [Some(2); 2]);
    assert_eq!(read("a.csv", BLOCKS).unwrap().memory.levels.allocated, [3 << 20, 2 << 20]);
    assert_eq!(read("b.csv", RECORDS).unwrap().memory.levels.reserved, [Some(20 << 20); 4]);
    let row = StepRow { number: 2, compute: 10_500, exposed_comm: 18_000, overlapped_comm: Some(0), free: 10_833 };
    assert_eq!(read("c.csv", STEPS).unwrap().step_table, [row]);
    assert_eq!(failure(read("op_statistic.csv", "OP Type,Count\nAdd,1\n")).0, "read-totals-only");
}

#[test]
fn module_memory_is_the_same_in_either_unit() {
    for table in ["Total Reserved(KB)\nHCCL,1,1024000\nHCCL,2,5", "Total Reserved(MB)\nHCCL,1,1000.0\nHCCL,2,5"] {
        let capture = read("modules.csv", format!("Component,Timestamp(us),{table}")).unwrap();
        assert_eq!(capture.memory.modules, [(Name::from("HCCL"), 1000 << 20)]);
    }
}

#[test]
fn an_msprof_export_is_its_newest_slices_with_each_device_apart() {
    let folder = Folder::new();
    let file = |name: &str| format!("PROF_000001_20250101000000000_X/mindstudio_profiler_output/{name}");
    let second_device = r#"{"ph": "X", "name": "Add", "pid": 9284, "tid": 2, "ts": 1736408883000051.5, "dur": 1, "args": {"Task Type": "AI_VECTOR_CORE"}}
{"ph": "M", "name": "process_name", "pid": 9284, "args": {"name": "Ascend Hardware"}}"#;
    folder.write(&file("msprof_20250101000000.json"), array(ASCEND));
    folder.write(&file("msprof_slice_0_20250102000000.json"), array(second_device));
    folder.write(&file("msprof_slice_1_20250102000001.json"), array(ASCEND));
    folder.write(&file("op_summary_20250101000000.csv"), KERNELS.replace("MatMulV2", "Stale"));
    let header = "Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us)";
    folder.write(
        &file("op_summary_20250102000000.csv"),
        KERNELS.replace("Name,Type,Accelerator Core,Start Time(us),Duration(us)", header)
            + "2,2,Add,Add,AI_VECTOR_CORE,1736408883000051.500\t,1,,\n",
    );
    let capture = open(folder.path()).unwrap();
    assert_eq!(capture.tasks.ids().map(|task| capture.device_of(task)).collect::<Vec<_>>(), [3, 4, 3, 3]);
    assert_eq!(text(capture.tasks.detail[0].op_type), Some("MatMulV2"));
}

#[test]
fn mindspore_operators_need_no_category() {
    let folder = Folder::new();
    let name = r#"{"ph": "M", "name": "process_name", "pid": 9, "args": {"name": "MindSpore"}}"#;
    let events =
        format!("{}\n{name}", ASCEND.replace("cpu_op", "").replace("ProfilerStep", "Python::Observed::ProfilerStep"));
    folder.write("host_1_20250101000000000_ascend_ms/ASCEND_PROFILER_OUTPUT/trace_view.json", array(&events));
    let capture = open(folder.path()).unwrap();
    assert_eq!((texts(&capture.operators.name), capture.markers[0].number), (vec!["aten::mm", "c10d::allreduce_"], 2));
}

#[test]
fn memory_tables_of_another_capture_are_left_out() {
    let folder = Folder::new();
    write_ascend(&folder, "r", 0);
    folder.write("r/ASCEND_PROFILER_OUTPUT/operator_memory.csv", BLOCKS.replace("1736408", "1736409"));
    let capture = open(folder.path()).unwrap();
    assert_eq!((capture.memory, notices(&capture.notices)), (Memory::default(), vec![("read-memory-elsewhere", 1)]));
}
