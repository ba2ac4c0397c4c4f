//! Small captures written out, one event a line.

use crate::support::Folder;

pub const KINETO: &str = r#"{"ph": "X", "cat": "user_annotation", "name": "ProfilerStep#7", "pid": 40, "tid": 40, "ts": 5000000000.001, "dur": 100}
{"ph": "X", "cat": "cpu_op", "name": "aten::conv2d", "pid": 40, "tid": 40, "ts": 5000000010, "dur": 20.5, "args": {"External id": 2, "Sequence number": 9, "Fwd thread id": 0, "Input Dims": [[1, 512], [], [3]], "Input type": ["float", "", "c10::Half"], "Concrete Inputs": ["", "[2, 2]", "1"], "Call stack": "a.py(1): f;b.py(2): g"}}
{"ph": "X", "cat": "cpu_op", "name": "aten::_convolution", "pid": 40, "tid": "40", "ts": 5000000010, "dur": 20.5, "args": {"External id": 3}}
{"ph": "X", "cat": "cpu_op", "name": "CatBackward0", "pid": 40, "tid": 41, "ts": 5000000050, "dur": 9, "args": {"External id": 4, "Sequence number": 9, "Fwd thread id": 1, "Input Dims": [[[1, 2], [3, 4]], []], "Concrete Inputs": ["", "1"]}}
{"ph": "X", "cat": "python_function", "name": "train.py(3): main", "pid": 0, "tid": 0, "ts": 5000000001, "dur": 90}
{"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "pid": 40, "tid": 40, "ts": 5000000012, "dur": 3, "args": {"correlation": 11}}
{"ph": "X", "cat": "cuda_driver", "name": "cuLaunchKernelEx", "pid": 40, "tid": 41, "ts": 5000000052, "dur": 2, "args": {"correlation": 12}}
{"ph": "X", "cat": "kernel", "name": "gemm", "pid": 1, "tid": 7, "ts": 5000000011, "dur": 30, "args": {"device": 1, "correlation": 11, "grid": [8, 1, 1], "block": [128, 1, 1], "registers per thread": 96, "est. achieved occupancy %": 25}}
{"ph": "X", "cat": "kernel", "name": "ncclDevKernel_AllReduce", "pid": 1, "tid": 20, "ts": 5000000060, "dur": 15, "args": {"device": 1, "correlation": 12, "Collective name": "allreduce", "In msg nelems": 100, "dtype": "BFloat16", "Process Group Description": "default_pg"}}
{"ph": "X", "cat": "gpu_memcpy", "name": "Memcpy HtoD", "pid": 1, "tid": 7, "ts": 5000000080, "dur": 1, "args": {"device": 1, "correlation": 13, "bytes": 256}}
{"ph": "X", "cat": "gpu_user_annotation", "name": "ProfilerStep#7", "pid": 1, "tid": 7, "ts": 5000000011, "dur": 70}
{"ph": "i", "cat": "cpu_instant_event", "name": "[memory]", "pid": 40, "tid": 40, "ts": 5000000011, "args": {"Bytes": 512, "Addr": 1, "Device Id": 1, "Device Type": 1, "Total Allocated": 1512, "Total Reserved": 4096, "Ev Idx": 20}}
{"ph": "i", "cat": "cpu_instant_event", "name": "[memory]", "pid": 40, "tid": 40, "ts": 5000000055, "args": {"Bytes": -512, "Addr": 1, "Device Id": 1, "Device Type": 1, "Total Allocated": 1064, "Total Reserved": 4096, "Ev Idx": 21}}
{"ph": "i", "cat": "cpu_instant_event", "name": "[memory]", "pid": 40, "tid": 41, "ts": 5000000055, "args": {"Bytes": 64, "Addr": 2, "Device Id": 1, "Device Type": 1, "Total Allocated": 1576, "Total Reserved": 4096, "Ev Idx": 22}}
{"ph": "i", "cat": "cpu_instant_event", "name": "[memory]", "pid": 40, "tid": 40, "ts": 5000000070, "args": {"Bytes": -300, "Addr": 3, "Device Id": 1, "Device Type": 1, "Total Allocated": 764, "Total Reserved": 4096, "Ev Idx": 23}}
{"ph": "M", "name": "thread_name", "pid": 40, "tid": 40, "args": {"name": "main"}}"#;

pub const KINETO_BASE: i64 = 1_700_000_000_000_000_000;

/// Events, one a line, as a Kineto trace with members on both sides of them.
pub fn kineto(events: &str) -> String {
    let before = r#""schemaVersion": 1, "deviceProperties": [{"name": "H100"}, {"name": "H100"}], "record_shapes": 1"#;
    let after =
        format!(r#""traceName": "t.json", "cuda_runtime_version": 12040, "baseTimeNanoseconds": {KINETO_BASE}"#);
    format!("{{{before}, \"traceEvents\": [\n{}\n], {after}}}", events.replace('\n', ",\n  "))
}

/// One step with one operator in a process of a job.
pub fn rank_trace(rank: u32, world_size: u32, pid: u32, step: usize) -> String {
    let event = |name: &str| {
        format!(r#"{{"ph": "X", "cat": "cpu_op", "name": "{name}", "pid": {pid}, "tid": 1, "ts": 1, "dur": 1}}"#)
    };
    let events = [event("op"), event(&format!("ProfilerStep#{step}"))].join(", ");
    let info = format!(r#"{{"rank": {rank}, "world_size": {world_size}}}"#);
    format!(r#"{{"schemaVersion": 1, "distributedInfo": {info}, "traceEvents": [{events}]}}"#)
}

/// The device is number 3, which the low bits of its pids give.
pub const ASCEND: &str = r#"{"ph": "X", "name": "aten::mm", "pid": 9, "tid": 9, "ts": "1736408883000010.001", "dur": 20, "cat": "cpu_op", "args": {"Sequence number": -1, "Input Dims": "1,512;\r\n;\r\n3", "Input type": "float;\r\nScalar;\r\nint"}}
{"ph": "X", "name": "c10d::allreduce_", "pid": 9, "tid": 9, "ts": "1736408883000040.000", "dur": 5, "cat": "cpu_op"}
{"ph": "X", "name": "ProfilerStep#2", "pid": 9, "tid": 9, "ts": "1736408883000000.000", "dur": 200, "cat": "cpu_op"}
{"ph": "X", "name": "Enqueue", "pid": 9, "tid": 9, "ts": "1736408883000012.000", "dur": 1, "cat": "enqueue", "args": {"correlation_id": 5}}
{"ph": "X", "name": "Dequeue@MatMul", "pid": 9, "tid": 10, "ts": "1736408883000033.000", "dur": 6, "cat": "dequeue", "args": {"correlation_id": 5}}
{"ph": "X", "name": "Node@launch", "pid": 9248, "tid": 10, "ts": "1736408883000035.000", "dur": 2}
{"ph": "s", "cat": "HostToDevice", "id": "40064866714313031679", "pid": 9248, "tid": 10, "ts": "1736408883000035.000"}
{"ph": "f", "cat": "HostToDevice", "id": "40064866714313031679", "pid": 9283, "tid": 2, "ts": "1736408883000050.123"}
{"ph": "s", "cat": "HostToDevice", "id": "21618122640603480063", "pid": 9248, "tid": 9, "ts": "1736408883000090.000"}
{"ph": "f", "cat": "HostToDevice", "id": "21618122640603480063", "pid": 9283, "tid": 2, "ts": "1736408883000100.000"}
{"ph": "X", "name": "MatMul7", "pid": 9283, "tid": 2, "ts": "1736408883000050.123", "dur": 10.50003125, "args": {"Task Type": "AI_CORE"}}
{"ph": "X", "name": "MEMCPY_ASYNC", "pid": 9283, "tid": 2, "ts": "1736408883000100.000", "dur": 2, "args": {"Task Type": "SDMA_SQE"}}
{"ph": "X", "name": "EVENT_WAIT", "pid": 9283, "tid": 2, "ts": "1736408883000061.000", "dur": 30, "args": {"Task Type": "EVENT_WAIT_SQE"}}
{"ph": "X", "name": "allreduceAicpuKernel", "pid": 9283, "tid": 4, "ts": "1736408883000070.000", "dur": 20, "args": {"Task Type": "AI_CPU"}}
{"ph": "X", "name": "hcom_allReduce__612_0_1", "pid": 9315, "tid": 0, "ts": "1736408883000071.456", "dur": 18, "args": {"count": 10, "data_type": "FP32"}}
{"ph": "X", "name": "Notify_Wait", "pid": 9315, "tid": 1, "ts": "1736408883000072.000", "dur": 4}
{"ph": "X", "name": "Computing", "pid": 9347, "tid": 0, "ts": "1736408883000050.123", "dur": 10.5}
{"ph": "C", "name": "HBM 0/Read", "pid": 9379, "tid": 0, "ts": "1736408883000020", "args": {"Read(MB/s)": 4.5}}
{"ph": "M", "name": "process_name", "pid": 9248, "args": {"name": "CANN"}}
{"ph": "M", "name": "process_name", "pid": 9283, "args": {"name": "Ascend Hardware"}}
{"ph": "M", "name": "process_name", "pid": 9315, "args": {"name": "HCCL"}}
{"ph": "M", "name": "process_name", "pid": 9347, "args": {"name": "Overlap Analysis"}}
{"ph": "M", "name": "process_name", "pid": 9379, "args": {"name": "HBM"}}
{"ph": "M", "name": "thread_name", "pid": 9315, "tid": 0, "args": {"name": "Group 0 Communication"}}
{"ph": "M", "name": "thread_name", "pid": 9315, "tid": 1, "args": {"name": "Plane 0"}}
{"ph": "s", "cat": "async_npu", "id": 1736408883000050123, "pid": 9, "tid": 9, "ts": "1736408883000010.001"}
{"ph": "f", "cat": "async_npu", "id": 1736408883000050123, "pid": 9283, "tid": 2, "ts": "1736408883000050.123"}
{"ph": "s", "cat": "async_npu", "id": 1736408883000071456, "pid": 9, "tid": 9, "ts": "1736408883000040.000"}
{"ph": "f", "cat": "async_npu", "id": 1736408883000071456, "pid": 9315, "tid": 0, "ts": "1736408883000071.456"}"#;

pub const ASCEND_BASE: i64 = 1_736_408_883_000_000_000;

pub fn array(events: &str) -> String {
    format!("[{}]", events.replace('\n', ", "))
}

pub const KERNELS: &str = "\
Step Id,Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us),Input Shapes,aic_mac_ratio
2,2,MatMul7,MatMulV2,AI_CORE,1736408883000050.122\t,10.5,\"\"\"1,512;;3\"\"\",0.75
2,4,allreduceAicpuKernel,Aicpu,AI_CPU,1736408883000070.000\t,20,N/A,N/A
2,N/A,hcom_allReduce__612_0_1,hcom_allReduce_,HCCL,1736408883000071.456\t,18.0,N/A,
";

pub const BLOCKS: &str = "\
Name,Size(KB),Allocation Time(us),Release Time(us),Active Release Time(us),Allocation Total Allocated(MB),Release Total Allocated(MB),Device Type
aten::mm,1024.0,1736408883000011.000\t,1736408883000081.000\t,1736408883000080.000\t,3.0,2.0,NPU:3
cann::MatMul7,64.0,1736408883000034.000\t,1736408883000038.000\t,,9.0,8.0,NPU:3
aten::old,512.0,,1736408883000090.000\t,,,1.5,NPU:3
";

pub const RECORDS: &str = "\
Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type
APP,1736408883000001.000\t,,900.0,NPU:3
PTA,1736408883000011.000\t,3.0,20.0,NPU:3
PTA+GE,1736408883000034.000\t,12.0,30.0,NPU:3
GE,1736408883000034.000\t,9.0,10.0,NPU:3
PTA,1736408883000080.000\t,2.0,20.0,NPU:3
PTA,1736408883000081.000\t,2.0,20.0,NPU:3
PTA,1736408883000090.000\t,1.5,20.0,NPU:3
";

pub const STEPS: &str =
    "Step,Computing,Communication(Not Overlapped),Overlapped,Free\n2,10.5,18.000000000001,0,10.833\n";

/// A rank's folder with every file above.
pub fn write_ascend(folder: &Folder, name: &str, rank: u32) {
    let config =
        r#"{"common_config": {"schedule": {"warmup": 2}}, "experimental_config": {"_profiler_level": "Level1"}}"#;
    let info = format!(r#"{{"rank_id": "{rank}", "cann_version": "8.3", "config": {config}}}"#);
    folder.write(&format!("{name}/profiler_info_{rank}.json"), info);
    let groups = r#"{"parallel_group_info": {"group_name_0": {"group_name": "dp", "global_ranks": [0, 1]}}}"#;
    folder.write(&format!("{name}/profiler_metadata.json"), groups);
    for (file, content) in [
        ("trace_view.json", array(ASCEND).as_str()),
        ("kernel_details.csv", KERNELS),
        ("operator_memory.csv", BLOCKS),
        ("memory_record.csv", RECORDS),
        ("step_trace_time.csv", STEPS),
    ] {
        folder.write(&format!("{name}/ASCEND_PROFILER_OUTPUT/{file}"), content);
    }
}
