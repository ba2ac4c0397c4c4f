use std::io::{Cursor, Write};

use crate::samples::*;
use crate::support::*;

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_archive_reads_as_its_folder_and_leaves_nothing_behind() {
    let (original, folder) = (Folder::new(), Folder::new());
    write_ascend(&original, "r_ascend_pt", 0);
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_dir_all("job", original.path()).unwrap();
    let run = only_run(&folder.write("运行 1.tar.gz", gzip(tar.into_inner().unwrap()))).unwrap();
    assert_eq!(load(&run.ranks[0].captures[0]).unwrap(), open(original.path()).unwrap());
    assert_eq!((run.name.as_str(), folder.path().read_dir().unwrap().count()), ("运行 1", 1));
    let unpacked = run.unpacked.as_ref().unwrap().path().to_owned();
    drop(run);
    assert!(!unpacked.exists());
    assert_eq!(failure(find(folder.path())).0, "read-open-the-archive");
}

#[test]
fn names_from_chinese_windows_stay_apart() {
    let trace = kineto(KINETO);
    let mut archive = zip(&[("AAAA/t.json", trace.as_bytes()), ("BBBB/t.json", trace.as_bytes())]);
    for (placeholder, name) in [("AAAA", "基线"), ("BBBB", "对比")] {
        for at in memchr::memmem::find_iter(&archive.clone(), placeholder) {
            archive[at..at + 4].copy_from_slice(&encoding_rs::GBK.encode(name).0);
        }
    }
    let runs = find(&Folder::new().write("both.zip", archive)).unwrap();
    assert_eq!(runs.iter().map(|run| &run.name).collect::<Vec<_>>(), ["基线", "对比"]);
}

#[test]
fn no_entry_lands_outside_the_temporary_folder() {
    let folder = Folder::new();
    let (trace, outside) = (kineto(KINETO), folder.path().join("outside.txt"));
    let archive =
        zip(&[("../t.json", trace.as_bytes()), (outside.to_str().unwrap(), b"x"), ("__MACOSX/._t.json", b"x")]);
    let run = only_run(&folder.write("a.zip", archive)).unwrap();
    assert_eq!(run.ranks[0].captures[0].path, run.unpacked.as_ref().unwrap().path().join("a.zip").join("t.json"));
    assert!(!outside.exists());
}

#[test]
fn an_archive_that_is_cut_off_or_expands_too_far_is_refused() {
    let archive = zip(&[("t.json", kineto(KINETO).as_bytes())]);
    assert_eq!(failure(read("a.zip", &archive[..archive.len() / 2])).0, "read-archive-failed");
    for (size, key) in [(1 << 40, "read-expands-too-far"), (4096, "read-cut-off")] {
        let mut header = tar::Header::new_gnu();
        header.set_path("t.json").unwrap();
        header.set_size(size);
        header.set_cksum();
        assert_eq!(failure(read("a.tgz", gzip(header.as_bytes()))).0, key);
    }
}

#[test]
fn a_workbook_and_an_archive_of_archives_are_told_apart() {
    assert_eq!(failure(read("kernel_details.xlsx", zip(&[("xl/workbook.xml", b"")]))).0, "read-workbook");
    assert_eq!(failure(read("all.zip", zip(&[("node0.zip", &zip(&[]))]))).0, "read-archive-in-archive");
}

#[test]
fn raw_data_in_an_archive_is_recognised() {
    assert_eq!(failure(read("a.zip", zip(&[("h_ascend_pt/FRAMEWORK/torch.op_range", b"x")]))).0, "read-raw-data");
}

#[test]
fn gzip_that_expands_too_far_is_refused() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(format!(r#"{{"name": "{}"}}, "#, "a".repeat(1 << 20)).as_bytes()).unwrap();
    let bomb = [gzip(r#"{"schemaVersion": 1, "traceEvents": ["#), encoder.finish().unwrap().repeat(1000)].concat();
    assert_eq!(failure(read("t.json.gz", bomb)).0, "read-expands-too-far");
}
