//! `explain` and `play` choose a table as `lookup` does.

use crate::{Run, assert_has, run};

/// No theorem settles it.
const POSITION: &str = "4,4,6;5,1";

#[test]
fn a_named_table_is_used_if_it_fits_the_rules_and_refused_otherwise() {
    let dir = tempfile::tempdir().unwrap();
    let [table, missing] = ["table", "missing"].map(|name| dir.path().join(name).display().to_string());
    Run::alone(&["generate", "--max-total", "20", "--table", &table], "").succeeds();

    assert_has(&run(&format!("explain {POSITION}"), "").succeeds(), "the solver finds");
    assert_has(&Run::alone(&["explain", POSITION, "--table", &table], "").succeeds(), "the table finds");
    Run::alone(&["play", POSITION, "--table", &table], "").succeeds();
    for flags in [&["--table", &missing][..], &["--table", &table, "--misere"]] {
        let refusal = |command| Run::alone(&[&[command, POSITION], flags].concat(), "").failed(2);
        assert_eq!(refusal("explain"), refusal("lookup"));
        assert_eq!(refusal("play"), refusal("lookup"));
    }
}
