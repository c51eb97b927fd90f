//! Bad requests name their cause and change nothing.

use std::fs;

use spicy_nim::Space;

use super::{CHECKPOINT, MANIFEST, compact, contents, parts, run, scratch, table_of};

#[test]
fn a_directory_that_is_not_ours_is_left_alone() {
    let (dir, (table, _)) = (scratch(), table_of(Space::default(), 6));
    let thesis = dir.path().join("thesis.tex");
    fs::write(&thesis, "years of work").unwrap();
    let before = contents(&dir);
    run("generate --max-total 6", &dir).fails(2, "thesis.tex");
    run("generate --max-total 6", &thesis).fails(2, "this is a file");
    compact("", &table, &dir).fails(2, "thesis.tex");
    for args in ["info", "stats", "verify", "lookup 2,5/3,1"] {
        run(args, &dir).fails(2, "not a table");
        run(args, dir.path().join("absent")).fails(2, "no such table");
    }
    assert!(contents(&dir) == before);
}

#[test]
fn a_table_is_not_overwritten_by_another() {
    let (dir, _) = table_of(Space::default().bland_rows(3), 10);
    let before = contents(&dir);
    run("generate --max-total 12 --bland-rows 4", &dir).fails(2, "at most 3 bland rows");
    run("generate --max-total 12 --compact", &dir).fails(2, "keeps its form");
    run("generate --max-total 12 --misere", &dir).fails(2, "not of misère");
    compact("", &dir, &dir).fails(2, "a table here already");
    assert!(contents(&dir) == before);
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    let (dir, _) = table_of(Space::default(), 6);
    fs::write(dir.path().join(MANIFEST), r#"{"format": 4, "anything": []}"#).unwrap();
    let before = contents(&dir);
    for args in ["generate --max-total 8", "info", "verify", "lookup 2,5/3,1"] {
        run(args, &dir).fails(1, "upgrade spicy-nim");
    }
    assert!(contents(&dir) == before);
}

#[test]
fn a_file_that_a_newer_program_left_is_never_removed() {
    for name in ["spicy-nim-000007.part", CHECKPOINT] {
        let (dir, _) = table_of(Space::default(), 6);
        let mut part = fs::read(&parts(&dir)[0]).unwrap();
        let end = part.len();
        (part[end - 20], part[end - 1]) = (4, !part[end - 1]);
        fs::write(dir.path().join(name), if name == CHECKPOINT { br#"{"format": 4}"#.into() } else { part })
            .unwrap();
        let before = contents(&dir);
        run("generate --max-total 8", &dir).fails(1, "upgrade spicy-nim");
        assert!(contents(&dir) == before);
    }
}

#[test]
fn a_run_that_cannot_work_is_refused_before_it_starts() {
    let dir = scratch();
    for (flags, status, message) in [
        ("--max-total 99999999999", 2, "--max-total"),
        ("--max-total 5000", 2, "too large"),
        ("--max-total 500", 2, "too large"),
        ("--max-total 70 --memory 1M", 2, "the least that would do is --memory"),
        ("--max-total 20 --memory lots", 2, "such as 512M"),
        ("--max-total 20 --checkpoint-every=-1", 2, "a number of seconds"),
        ("--max-total 160", 1, "the disk has"),
        ("--max-total 20 --threads 0", 2, "0 threads"),
        ("--max-total 20 --take 1-3", 2, "unexpected argument '--take'"),
    ] {
        run(&format!("generate {flags}"), dir.path().join("new")).fails(status, message);
    }
    assert!(contents(&dir).is_empty());
}

#[cfg(not(feature = "mpi"))]
#[test]
fn under_mpirun_a_build_without_mpi_says_so() {
    for variable in ["PMI_SIZE", "OMPI_COMM_WORLD_SIZE"] {
        let dir = scratch();
        super::Run::from(super::command("generate --max-total 6", &dir).env(variable, "2").output().unwrap())
            .fails(2, "--features mpi");
        assert!(contents(&dir).is_empty());
    }
}

#[test]
fn a_library_error_carries_its_remedy_and_names_no_flag() {
    let options = |memory| spicy_nim::GenerateOptions::new(30).memory(memory);
    let error = spicy_nim::generate(scratch(), &options(1)).unwrap_err();
    let Some(&spicy_nim::Remedy::MoreMemory { least_bytes }) = error.remedy() else { panic!("{error}") };
    assert!(!error.to_string().contains("--"), "{error}");
    spicy_nim::generate(scratch(), &options(least_bytes)).unwrap();
    spicy_nim::generate(scratch(), &options(least_bytes - (1 << 20))).unwrap_err();
}

#[test]
fn a_compact_copy_does_not_replace_a_table_that_has_only_lost_its_manifest() {
    let (small, large) = (scratch(), scratch());
    run("generate --max-total 10", &small).succeeds();
    run("generate --max-total 20 --compact", &large).succeeds();
    std::fs::remove_file(large.path().join(super::MANIFEST)).unwrap();
    let before = contents(&large);
    super::compact("", &small, &large).fails(2, "there is a table here already");
    assert!(contents(&large) == before);
}
