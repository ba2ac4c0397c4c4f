//! Tables as spreadsheets save them.

use crate::samples::*;
use crate::support::*;

#[test]
fn a_saved_kernel_table_reads_as_the_original() {
    let semicolons = "\
Name;Step Id;Stream ID;Type;Accelerator Core;Duration(us);Start Time(us);Input Shapes;aic_mac_ratio
MatMul7;2;2;MatMulV2;AI_CORE;10,5;1.736.408.883.000.050,122;\"\"\"1,512;;3\"\"\";0,75
allreduceAicpuKernel;2;4;Aicpu;AI_CPU;20;1736408883000070.000\t;N/A;#N/A
hcom_allReduce__612_0_1;2;N/A;hcom_allReduce_;HCCL;18,000;1736408883000071,456
";
    for saved in [
        format!("\u{feff}{}", KERNELS.replace('\n', "\r\n")),
        format!("Kernels of the new build,,\n,,,\n\n{}", KERNELS.replace('\n', "\n,,,,,,,,\n")),
        KERNELS.replace("Start Time(us),Duration(us)", " START TIME (US) ,duration_us"),
        KERNELS.replace("1736408883000050.122\t", "\"1,736,408,883,000,050.122\""),
        KERNELS.trim_end().to_owned(),
        semicolons.to_owned(),
    ] {
        assert_eq!(read("saved.csv", &saved).unwrap(), read("k.csv", KERNELS).unwrap(), "{saved}");
    }
}

#[test]
fn a_cell_that_could_be_misread_is_named() {
    for (cell, key) in
        [("\"10,500\"", "read-not-a-number"), ("10.5 us", "read-not-a-number"), ("10,5", "read-row-too-wide")]
    {
        let error = read("k.csv", KERNELS.replace("10.5", cell)).unwrap_err();
        assert_eq!((cause(&error).key, cause(&error).value("line").unwrap().number()), (key, Some(2.0)));
    }
    for name in ["kernel_details.csv", "renamed.csv"] {
        let error = read(name, KERNELS.replace("Duration", "Time")).unwrap_err();
        assert_eq!(cause(&error).value("column"), Some(&twintrace::model::Value::text("Duration(us)")));
    }
    assert_eq!(failure(read("kernel_details.csv", "a,b\n1,2\n")).0, "read-columns-missing");
    assert_eq!(failure(read("k.csv", &KERNELS[..157])), ("read-cut-off", Some(157)));
}

#[test]
fn a_mark_is_read_as_the_rest_of_the_table_uses_it_or_refused() {
    for (delimiter, other, cell, nanos) in [
        (';', "0,5", "1,234", Some(1_234)),
        ('\t', "0,5", "1,234", Some(1_234)),
        (';', "7", "1,234", Some(1_234)),
        (';', "0,5", "1.234.567", Some(1_234_567_000)),
        (';', "0,5", "1.234\t", Some(1_234)),
        (';', "0.5", "1.234", Some(1_234)),
        (';', "0,5", "1.234", None),
        (';', "0.5", "1,234", None),
        (';', "0.5", "8.873.756", None),
    ] {
        let table = format!("Computing|Communication(Not Overlapped)|Free\n{cell}|0|{other}\n");
        let compute =
            read("s.csv", table.replace('|', &delimiter.to_string())).map(|capture| capture.step_table[0].compute);
        assert_eq!(compute.map_err(|error| cause(&error).key), nanos.ok_or("read-not-a-number"), "{table}");
    }
}

fn rounded(table: &str, round: impl Fn(&str) -> String) -> String {
    let times = regex::Regex::new(r"(1736\d+)\.\d+\t").unwrap();
    times.replace_all(table, |time: &regex::Captures| round(&time[1])).into_owned()
}

#[test]
fn rounded_times_never_become_a_timeline() {
    let to_fifteen_digits = |time: &str| format!("{}0", &time[..15]);
    for table in [KERNELS, BLOCKS, RECORDS] {
        let long_exponent = rounded(table, |time| format!("1.{}E+015", &time[1..15]));
        for saved in [rounded(table, |_| "1.73641E+15".into()), rounded(table, to_fifteen_digits), long_exponent] {
            assert_eq!(failure(read("saved.csv", saved)).0, "read-times-rounded");
        }
    }
    let with_decimals = rounded(&KERNELS.replace("10.5", "10.521"), |time| format!("{}.000", to_fifteen_digits(time)));
    assert_eq!(failure(read("saved.csv", with_decimals)).0, "read-times-rounded");
}

#[test]
fn beside_a_timeline_rounded_kernels_still_describe_it_and_rounded_memory_is_unknown() {
    let folder = Folder::new();
    write_ascend(&folder, "r", 0);
    let clean = open(folder.path()).unwrap();
    for (name, table) in [("kernel_details", KERNELS), ("operator_memory", BLOCKS)] {
        folder.write(&format!("r/ASCEND_PROFILER_OUTPUT/{name}.csv"), rounded(table, |_| "1.7E+15".into()));
    }
    let capture = open(folder.path()).unwrap();
    assert_eq!(capture.tasks, clean.tasks);
    assert!(capture.memory.allocations.is_empty());
    assert_eq!(notices(&capture.notices), [("read-times-rounded", 1)]);
}

#[test]
fn lines_are_counted_alike_with_every_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let error = read("k.csv", KERNELS.replace("18.0", "?").replace('\n', ending)).unwrap_err();
        assert_eq!(cause(&error).value("line").unwrap().number(), Some(4.0));
    }
}

#[test]
fn a_row_of_sums_is_not_data() {
    assert_eq!(read("s.csv", format!("{STEPS}Total,10.5,18,0,10.833\n")).unwrap(), read("s.csv", STEPS).unwrap());
    let modules = read("m.csv", "Component,Total Reserved(MB)\nHCCL,1\nGE,2\n合计,3\n").unwrap().memory.modules;
    assert_eq!(modules.len(), 2);
}

#[test]
fn step_rows_that_cannot_be_told_apart_are_refused() {
    let cluster = "Step,Type,Index,Computing,Communication(Not Overlapped),Free\n,rank,0,1,2,3\n,rank,1,4,5,6\n";
    for (table, key) in [
        (format!("{STEPS},10.5,18,0,10.833\n"), "read-cell-missing"),
        (cluster.replace("Type", "Kind"), "read-step-repeated"),
        (cluster.replace("rank,0", "rank.,0"), "read-neither-rank-nor-stage"),
        (cluster.lines().next().unwrap().to_owned(), "read-no-rows"),
    ] {
        assert_eq!(failure(read("s.csv", table)).0, key);
    }
}
