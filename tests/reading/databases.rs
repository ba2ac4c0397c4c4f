use std::path::PathBuf;

use twintrace::model::*;

use crate::samples::write_ascend;
use crate::support::*;

/// Connection 50 is both the kernel's launch and the link between operator 3 and its backward call.
const PROFILE: &str = r#"
PRAGMA journal_mode = WAL;
CREATE TABLE STRING_IDS(id, value);
INSERT INTO STRING_IDS VALUES (1, 'ProfilerStep#4'), (2, 'aten::mm'), (3, 'aten::relu'), (4, 'ReluBackward0'), (5, 'Enqueue'),
  (6, 'Dequeue'), (7, 'launch'), (8, 'MatMul7'), (9, 'MatMulV2'), (10, 'MEMCPY_ASYNC'), (11, 'float;int'), (12, '2,3;4'),
  (13, 'hcom_allGather__1_0_1'), (14, 'PTA'), (15, 'GE'), (16, 'EVENT_WAIT'), (17, 'a.py(1): f'), (18, 'Notify_Wait');
CREATE TABLE RANK_DEVICE_MAP(rankId, deviceId);
INSERT INTO RANK_DEVICE_MAP VALUES (6, 2);
CREATE TABLE PYTORCH_API(startNs, endNs, globalTid, connectionId, name, sequenceNumber, fwdThreadId, inputShapes, inputDtypes, callchainId, type);
INSERT INTO PYTORCH_API VALUES ('0', '900', 9, NULL, 1, -1, 0, NULL, NULL, NULL, 50001), ('10', '30', 9, 0, 2, -1, 0, 11, 12, 0, 50001),
  ('31', '35', 9, 1, 3, 8, 0, NULL, NULL, NULL, 50001), ('36', '39', 9, 2, 4, 8, 1, NULL, NULL, NULL, 50001),
  ('12', '13', 9, 3, 5, NULL, NULL, NULL, NULL, NULL, 50002), ('40', '48', 10, 4, 6, NULL, NULL, NULL, NULL, NULL, 50002),
  ('14', '15', 9, 5, 5, NULL, NULL, NULL, NULL, NULL, 50002), ('49', '60', 10, 6, 6, NULL, NULL, NULL, NULL, NULL, 50002);
CREATE TABLE PYTORCH_CALLCHAINS(id, stack, stackDepth);
INSERT INTO PYTORCH_CALLCHAINS VALUES (0, 17, 0);
CREATE TABLE CONNECTION_IDS(id, connectionId);
INSERT INTO CONNECTION_IDS VALUES (0, 50), (1, 50), (2, 50), (3, 51), (4, 51), (5, 52), (6, 52);
CREATE TABLE CANN_API(startNs, endNs, type, globalTid, connectionId, name);
INSERT INTO CANN_API VALUES (45, 47, 10000, 10, 50, 7), (50, 52, 10000, 10, 51, 7);
CREATE TABLE TASK(startNs, endNs, deviceId, connectionId, globalTaskId, taskType, streamId);
INSERT INTO TASK VALUES (100, 150, 2, 50, 0, NULL, 2), (160, 170, 2, 51, 1, 10, 2), (200, 290, 2, 52, 2, 16, 4);
CREATE TABLE COMPUTE_TASK_INFO(globalTaskId, name, opType, blockNum);
INSERT INTO COMPUTE_TASK_INFO VALUES (0, 8, 9, 24);
CREATE TABLE COMMUNICATION_OP(opName, startNs, endNs, connectionId);
INSERT INTO COMMUNICATION_OP VALUES (13, 200, 300, 52);
CREATE TABLE COMMUNICATION_TASK_INFO(globalTaskId, taskType, planeId);
INSERT INTO COMMUNICATION_TASK_INFO VALUES (2, 18, 3);
CREATE TABLE MEMORY_RECORD(component, time_stamp, total_allocated, total_reserved, device_id);
INSERT INTO MEMORY_RECORD VALUES (14, 11, 600, 1000, 2), (15, 44, 64, 128, 2);
CREATE TABLE OP_MEMORY(name, size, allocationTime, releaseTime, streamPtr, deviceId);
INSERT INTO OP_MEMORY VALUES (2, 512, 11, NULL, 1, 2), (8, 64, 44, 48, NULL, 2);
"#;

fn write(folder: &Folder, name: &str, statements: &str) -> PathBuf {
    let path = folder.write(name, "");
    rusqlite::Connection::open(&path).unwrap().execute_batch(statements).unwrap();
    path
}

#[test]
fn a_database_fills_the_model_and_its_folder_stays_as_it_was() {
    let folder = Folder::new();
    let run = only_run(&write(&folder, "renamed #1.bin", PROFILE)).unwrap();
    let capture = load(&run.ranks[0].captures[0]).unwrap();
    assert_eq!((run.ranks[0].id, capture.devices(), folder.path().read_dir().unwrap().count()), (6, vec![2], 1));
    let Capture { operators, tasks, markers, memory, streams, overlays, .. } = capture;
    let labels: Vec<Name> = streams.iter().map(|stream| stream.label).collect();
    assert_eq!(texts(&labels), ["Stream 2", "Stream 4", "Group 0 Communication", "Plane 3"]);
    assert_eq!((overlays.name[1].as_str(), overlays.stream[1].index()), ("Notify_Wait", 3));
    assert_eq!(
        (markers[0].number, text(operators.shapes[0]), text(operators.dtypes[0])),
        (4, Some("2,3;4"), Some("float;int"))
    );
    assert_eq!(operators.stack[0].unwrap().frames(), ["a.py(1): f"]);
    assert_eq!(tasks.kind, [TaskKind::Compute, TaskKind::Copy, TaskKind::Comm]);
    assert_eq!((text(tasks.detail[0].op_type), text(tasks.detail[0].block)), (Some("MatMulV2"), Some("24")));
    let launch = |at, issued| Some(Launch { thread: Some(ThreadId::new(0)), at, issued });
    assert_eq!(tasks.launch, [launch(10, 45), launch(14, 50), None]);
    let blocks = memory.allocations;
    assert_eq!((text(blocks.label[1]), blocks.requested[1]), (Some("cann::MatMul7"), 12));
    assert_eq!((blocks.counted_in, memory.levels.allocated), (vec![0..1, 0..0], vec![600]));
}

#[test]
fn a_database_is_whole_with_its_journal_or_gzipped() {
    let folder = Folder::new();
    let settled = write(&folder, "settled.db", PROFILE);
    let path = folder.write("open/ascend_pytorch_profiler_6.db", "");
    let writer = rusqlite::Connection::open(&path).unwrap();
    writer.execute_batch(PROFILE).unwrap();
    let before = std::fs::read(&path).unwrap();
    assert_eq!(open(&path).unwrap(), open(&settled).unwrap());
    assert_eq!(std::fs::read(&path).unwrap(), before);
    assert_eq!(read("a.db.gz", gzip(std::fs::read(&settled).unwrap())).unwrap(), open(&settled).unwrap());
}

#[test]
fn without_one_of_the_tables_of_tasks_they_are_lost_and_not_absent() {
    let typed =
        "INSERT INTO STRING_IDS VALUES (19, 'KERNEL_AICORE'); UPDATE TASK SET taskType = 19 WHERE globalTaskId = 0;";
    for table in ["TASK", "COMPUTE_TASK_INFO", "COMMUNICATION_OP"] {
        let capture = open(&write(&Folder::new(), "a.db", &format!("{PROFILE}{typed} DROP TABLE {table};"))).unwrap();
        assert!(capture.kernels_lost && capture.tasks.is_empty(), "{table}");
    }
}

#[test]
fn where_both_forms_exist_the_text_is_read() {
    let folder = Folder::new();
    write_ascend(&folder, "r", 0);
    let text = open(folder.path()).unwrap();
    write(&folder, "r/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_0.db", PROFILE);
    assert_eq!(open(folder.path()).unwrap(), text);
}

#[test]
fn a_cluster_database_gives_each_rank_its_steps() {
    let folder = Folder::new();
    let statements = r#"CREATE TABLE ClusterStepTraceTime(step, type, "index", computing, communication_not_overlapped, overlapped, free);
        INSERT INTO ClusterStepTraceTime VALUES ('3', 'rank', '0', 1, 2, 3, 4), ('3', 'rank', '1', 5.5, 6, 7, 8), ('3', 'stage', '(0, 1)', 9, 9, 9, 9);"#;
    write(&folder, "cluster_analysis_output/cluster_analysis.db", statements);
    let run = only_run(folder.path()).unwrap();
    let row = StepRow { number: 3, compute: 5500, exposed_comm: 6000, overlapped_comm: Some(7000), free: 8000 };
    assert_eq!((run.ranks.len(), load(&run.ranks[1].captures[0]).unwrap().step_table), (2, vec![row]));
}

#[test]
fn a_database_that_is_cut_off_is_refused() {
    let bytes = std::fs::read(write(&Folder::new(), "a.db", PROFILE)).unwrap();
    for length in [bytes.len() / 2, bytes.len() - 100] {
        assert_eq!(failure(read("ascend_pytorch_profiler_0.db", &bytes[..length])), ("read-cut-off", Some(length)));
    }
}
