//! The files that commands write, and those that they must leave alone.

use std::fs::{self, File};
use std::path::Path;

use crate::Run;
use crate::common::program::program_in;

const DOT_WRITERS: [&str; 2] = ["kernel --position 1/2 --dot", "prove shift 1 --dot"];
const OLD_DOT: &str = "\u{feff}/* mine */\nstrict digraph \"old\" { x -> y }\n";

fn run_in(dir: &Path, line: &str) -> Run {
    Run::of(program_in(dir), &line.split(' ').collect::<Vec<_>>(), "")
}

fn read(dir: &Path, name: &str) -> String {
    fs::read_to_string(dir.join(name)).unwrap()
}

#[test]
fn a_file_of_another_kind_is_never_replaced() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    let drawers = ["complete x,? --range x=0..3 --picture", "complete x,? --range x=0..3 --png"];
    for old in [
        "from,to\na,b\n",
        "digraph tree\ntree {1}\n",
        "\\documentclass{article}\n% digraph {\n",
        "/* C */ int main() { return 0; }\n",
        "<!DOCTYPE html>\n<p>My notes</p><svg></svg>\n",
    ] {
        fs::write(dir.join("mine.svg"), old).unwrap();
        for writer in DOT_WRITERS.iter().chain(&drawers) {
            run_in(dir, &format!("{writer} mine.svg")).fails(2, "so it is not replaced");
            assert_eq!(read(dir, "mine.svg"), old, "{writer}");
        }
    }
}

#[test]
fn a_file_of_the_same_kind_or_an_empty_one_is_replaced_and_no_draft_stays_behind() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    for writer in DOT_WRITERS {
        for old in ["", OLD_DOT] {
            fs::write(dir.join("marked"), old).unwrap();
            run_in(dir, &format!("{writer} marked")).succeeds();
            assert_eq!(read(dir, "marked"), run_in(dir, &format!("{writer} -")).succeeds());
            assert_eq!(dir.read_dir().unwrap().count(), 1);
        }
    }
    let by_graphviz = "<?xml version=\"1.0\"?>\n<!DOCTYPE svg PUBLIC \"x\"\n \"y\">\n<!-- a > b -->\n<svg/>";
    fs::write(dir.join("f.svg"), by_graphviz).unwrap();
    run_in(dir, "complete x,? --range x=0..3 --picture f.svg").succeeds();
    assert_ne!(read(dir, "f.svg"), by_graphviz);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("kept.dot");
    fs::write(&path, OLD_DOT).unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    run_in(dir.path(), "kernel --position 1 --dot kept.dot").fails(2, "read-only");
    assert_eq!(read(dir.path(), "kept.dot"), OLD_DOT);
}

#[test]
fn dot_output_never_replaces_the_input() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    for old in ["a b\n", OLD_DOT] {
        fs::write(dir.join("game"), old).unwrap();
        run_in(dir, "kernel game --dot ./game").fails(2, "overwrite");
        let mut program = program_in(dir);
        program.args(["kernel", "-", "--dot", "game"]).stdin(File::open(dir.join("game")).unwrap());
        Run::from(program.output().unwrap()).fails(2, "overwrite");
        assert_eq!(read(dir, "game"), old);
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_and_the_file_behind_it_is_replaced_whole_or_not_at_all() {
    use crate::common::program::{PROGRAM, plain};
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    fs::create_dir(dir.join("sub")).unwrap();
    std::os::unix::fs::symlink("../real", dir.join("sub/link")).unwrap();
    let line = "kernel --position 3,4/4 --dot sub/link";
    for _ in ["made", "replaced"] {
        run_in(dir, line).succeeds();
        assert!(dir.join("sub/link").is_symlink() && read(dir, "real").starts_with("digraph game"));
        fs::write(dir.join("real"), OLD_DOT).unwrap();
    }
    let mut limited = plain("sh");
    limited.current_dir(dir);
    let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {line}");
    Run::of(limited, &["-c", &script, PROGRAM], "").fails(1, "cannot write");
    assert_eq!(read(dir, "real"), OLD_DOT);
    assert_eq!(dir.read_dir().unwrap().count(), 2);

    fs::write(dir.join("real"), "my thesis").unwrap();
    run_in(dir, line).fails(2, "not replaced");
    assert_eq!(read(dir, "real"), "my thesis");
}

#[cfg(unix)]
#[test]
fn a_log_that_is_stdout_keeps_what_it_had() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    fs::write(dir.join("log"), "earlier\n").unwrap();
    let log = File::options().append(true).open(dir.join("log")).unwrap();
    let line = "kernel --position 1 --dot /dev/stdout";
    assert!(program_in(dir).args(line.split(' ')).stdout(log).status().unwrap().success());
    assert_eq!(read(dir, "log"), format!("earlier\n{}", run_in(dir, line).succeeds()));
}
