//! `explain` and `play` choose a table as `lookup` does.

use crate::{assert_has, run, run_args};

/// No theorem settles it.
const POSITION: &str = "3,4,6;5,2";

#[test]
fn a_named_table_is_used_if_it_fits_the_rules_and_refused_otherwise() {
    let dir = tempfile::tempdir().unwrap();
    let [table, missing] = ["table", "missing"].map(|name| dir.path().join(name).display().to_string());
    run_args(&["generate", "--max-total", "20", "--table", &table], "").done();

    assert_has(&run(&format!("explain {POSITION}"), "").done(), "the solver finds");
    assert_has(&run_args(&["explain", POSITION, "--table", &table], "").done(), "the table finds");
    run_args(&["play", POSITION, "--table", &table], "").done();
    for flags in [&["--table", &missing][..], &["--table", &table, "--misere"]] {
        let refusal = |command| run_args(&[&[command, POSITION], flags].concat(), "").failed(2);
        assert_eq!(refusal("explain"), refusal("lookup"));
        assert_eq!(refusal("play"), refusal("lookup"));
    }
}
