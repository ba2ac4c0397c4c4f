use twintrace::model::*;

use crate::samples::{KINETO, KINETO_BASE, array, kineto};
use crate::support::*;

fn at(microseconds: i64) -> Nanos {
    KINETO_BASE + 5000 * SECOND + microseconds * MICROSECOND
}

fn sample() -> Capture {
    read("t.json", kineto(KINETO)).unwrap()
}

#[test]
fn operators_have_their_arguments_and_parents_come_first() {
    let Capture { operators, markers, threads, calls, .. } = sample();
    assert_eq!(texts(&operators.name), ["aten::conv2d", "aten::_convolution", "CatBackward0"]);
    assert_eq!(operators.span[0], Span::new(at(10), at(30) + 500));
    assert_eq!(
        operators.shapes.iter().copied().map(text).collect::<Vec<_>>(),
        [Some("1,512;;3"), None, Some("1,2|3,4;")]
    );
    assert_eq!(text(operators.dtypes[0]), Some("float;;c10::Half"));
    assert_eq!((text(operators.scalars[0]), operators.scalars[2]), (Some(";[2, 2];1"), None));
    assert_eq!(operators.stack[0].unwrap().frames(), ["a.py(1): f", "b.py(2): g"]);
    assert_eq!(
        (operators.sequence[2], operators.flags[0].backward, operators.flags[2].backward),
        (Some(9), false, true)
    );
    assert_eq!((markers.len(), markers[0].number, markers[0].span.start), (1, 7, at(0) + 1));
    assert_eq!(texts(&threads), ["main", "Thread 41"]);
    assert_eq!(calls.of_kind(CallKind::Python).map(|call| calls.thread[call].index()).collect::<Vec<_>>(), [0]);
}

#[test]
fn tasks_are_linked_by_correlation_even_when_they_start_first() {
    let capture = sample();
    let tasks = &capture.tasks;
    assert_eq!(tasks.kind, [TaskKind::Compute, TaskKind::Comm, TaskKind::Copy]);
    let launch =
        |thread, start, end| Some(Launch { thread: Some(ThreadId::new(thread)), at: at(start), issued: at(end) });
    assert_eq!(tasks.launch, [launch(0, 12, 15), launch(1, 52, 54), None]);
    let [kernel, collective, copy] = &tasks.detail[..] else { panic!() };
    assert_eq!((text(kernel.grid), kernel.registers, kernel.occupancy_percent), (Some("8,1,1"), Some(96), Some(25)));
    assert_eq!((text(collective.collective), text(collective.group)), (Some("allreduce"), Some("default_pg")));
    assert_eq!((collective.bytes, copy.bytes), (Some(200), Some(256)));
    assert_eq!((capture.devices(), texts(&capture.overlays.name)), (vec![1], vec!["ProfilerStep#7"]));
}

#[test]
fn memory_events_of_one_instant_follow_the_allocators_totals() {
    let capture = sample();
    assert_eq!(capture.memory.levels.allocated, [1512, 1576, 1064, 764]);
    assert_eq!(capture.memory.allocations.freed, [Some(at(55)), None]);
    assert_eq!(untracked_bytes(&capture, 1), [1000, 1000, 1000, 700]);
}

#[test]
fn the_2021_format_reads_like_todays() {
    let events = r#"{"ph": "X", "cat": "Operator", "name": "ProfilerStep#1", "pid": 5, "tid": "5", "ts": 0, "dur": 50}
{"ph": "X", "cat": "Runtime", "name": "cudaLaunchKernel", "pid": 5, "tid": 5, "ts": 2, "dur": 1, "args": {"correlation": 1}}
{"ph": "X", "cat": "Kernel", "name": "k", "pid": 0, "tid": "stream 7", "ts": 4, "dur": 1, "args": {"correlation": 1}}
{"ph": "X", "cat": "Kernel", "name": "k", "pid": 1, "tid": "stream 7", "ts": 5, "dur": 1, "args": {"correlation": 1}}
{"ph": "i", "name": "[memory]", "pid": 5, "tid": 5, "ts": 3, "args": {"Device Type": 0, "Device Id": -1, "Bytes": 4}}
{"ph": "i", "name": "[memory]", "pid": 5, "tid": 5, "ts": 9, "args": {"Device Type": 0, "Device Id": -1, "Bytes": -4}}"#;
    let capture = read("old.json.gz", gzip(kineto(events))).unwrap();
    assert_eq!((capture.threads.len(), capture.devices()), (1, vec![0, 1]));
    assert_eq!(capture.tasks.launch[1].unwrap().thread, capture.markers[0].thread);
    let blocks = &capture.memory.allocations;
    assert_eq!((blocks.device[0], blocks.freed[0]), (HOST, None));
    assert!(capture.memory.levels.is_empty());
}

#[test]
fn before_kineto_only_the_innermost_device_ranges_count() {
    let events = r#"{"name": "linear", "ph": "X", "ts": 1.5, "dur": 9, "tid": 1, "pid": "CPU functions", "args": {}}
{"name": "linear", "ph": "X", "ts": 20, "dur": 9, "tid": 0, "pid": "CUDA functions", "args": {}}
{"name": "addmm", "ph": "X", "ts": 2, "dur": 5, "tid": 1, "pid": "CPU functions", "args": {}}
{"name": "addmm", "ph": "s", "ts": 2, "tid": 1, "pid": "CPU functions", "id": 1, "cat": "cpu_to_cuda", "args": {}}
{"name": "addmm", "ph": "f", "ts": 21, "tid": 0, "pid": "CUDA functions", "id": 1, "cat": "cpu_to_cuda", "args": {}}
{"name": "addmm", "ph": "X", "ts": 21, "dur": 7, "tid": 0, "pid": "CUDA functions", "args": {}}"#;
    let capture = read("chrome", array(events)).unwrap();
    assert_eq!((capture.profiler, texts(&capture.operators.name)), (Profiler::Kineto, vec!["linear", "addmm"]));
    assert_eq!((texts(&capture.tasks.name), capture.tasks.launch[0].unwrap().at), (vec!["addmm"], 2000));
    assert_eq!(notices(&capture.notices), [("read-timed-ranges", 1)]);
}

#[test]
fn other_libraries_kernels_count_as_communication() {
    for (name, kind) in [
        ("void rccl_main_kernel<false>(ncclDevComm*)", TaskKind::Comm),
        ("void deep_ep::internode_ll::dispatch<true, 7168>(void*)", TaskKind::Comm),
        ("void deep_ep::intranode::combine<__nv_bfloat16, 8>(int)", TaskKind::Comm),
        ("void vllm::cross_device_reduce_1stage<half, 8>(vllm::RankData*)", TaskKind::Comm),
        ("void (anonymous namespace)::one_shot_all_reduce_kernel<float>(float**)", TaskKind::Comm),
        ("void deep_ep::layout::get_dispatch_layout<256>(long const*)", TaskKind::Compute),
        ("_ZN7deep_ep7elastic13dispatch_implILb1EEEvPv", TaskKind::Comm),
        ("void (anonymous namespace)::all_reduce_one_shot_push_kernel<__half, 8u, true>(int)", TaskKind::Comm),
        ("void scale(float*, ncclDataType_t)", TaskKind::Compute),
        ("flash_fwd_splitkv_combine_kernel", TaskKind::Compute),
    ] {
        assert_eq!(read("t.json", kineto(&KINETO.replace("gemm", name))).unwrap().tasks.kind[0], kind, "{name}");
    }
}

#[test]
fn settings_come_from_both_ends_and_secrets_are_masked() {
    let user = r#"{"env": {"HF_TOKEN": "abc", "WANDB_API_KEY": "0123456789", "proxy": "http://me:pw@host", "a": "hf_abcdefghijklmnop",
        "argv": ["--lr", "3", "--password", "x"], "max_tokens": 131072, "TOKENIZERS_PARALLELISM": "false"},"#;
    let settings = read("t.json", kineto(KINETO).replacen('{', user, 1)).unwrap().settings;
    for key in ["HF_TOKEN", "WANDB_API_KEY", "proxy", "a", "argv"] {
        assert_eq!(settings.get(&format!("env.{key}")), Some("********"), "{key}");
    }
    for (key, value) in [
        ("env.max_tokens", "131072"),
        ("env.TOKENIZERS_PARALLELISM", "false"),
        (setting::CHIP, "H100"),
        (setting::RECORD_SHAPES, "true"),
        ("version.cuda_runtime", "12040"),
    ] {
        assert_eq!(settings.get(key), Some(value));
    }
}
