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
    for (size, key) in [(1 << 40, "read-archive-too-large"), (4096, "read-cut-off")] {
        let mut header = tar::Header::new_gnu();
        header.set_path("t.json").unwrap();
        header.set_size(size);
        header.set_cksum();
        assert_eq!(failure(read("a.tgz", gzip(header.as_bytes()))).0, key);
    }
}
