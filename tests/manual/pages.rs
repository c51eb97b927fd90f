//! Runs the `console` blocks of README.md and docs/, in a new directory for each page.
//!
//! A line that starts with `$ ` goes to bash, and continues past a final backslash. The lines below it are its
//! stdout, then its stderr if it failed. There, `...` stands for any lines, and `[..]` for any part of a line.
//!
//! `UPDATE=docs/games.md cargo test --test manual` writes the real output into that page, keeping the
//! wildcards that fit. `PAGE=docs/games.md` checks that page alone.

use std::path::Path;
use std::{env, fs};

use itertools::Itertools;
use snapbox::filter::NormalizeToExpected;
use snapbox::{Data, report};

/// It needs the programs of `examples/`, so `scripts/findings.sh` reruns it.
const SKIPPED: &str = "docs/findings.md";
/// The exit status of a refuted claim, which is a result and no failure.
const REFUTED: i32 = 4;

/// One page's shell.
struct Session {
    dir: tempfile::TempDir,
    /// Of the last command, for `echo $?`.
    status: i32,
}

impl Session {
    /// What the command prints, with the wildcards of `shown` where they fit.
    fn run(&mut self, line: &str, shown: &str) -> String {
        let script = format!("(exit {}); {line}", self.status);
        let output = crate::command("bash", self.dir.path()).args(["-c", &script]).output().unwrap();
        self.status = output.status.code().expect("no signal ends an example");
        let tidy = |bytes| {
            String::from_utf8_lossy(bytes).lines().map(|line| line.trim_end().to_owned() + "\n").join("")
        };
        let error = if [0, REFUTED].contains(&self.status) { String::new() } else { tidy(&output.stderr) };
        let printed = tidy(&output.stdout) + &error;
        let matched = NormalizeToExpected::new().redact().normalize(Data::text(&printed), &Data::text(shown));
        let matched = matched.render().unwrap();
        // No wildcard may hide a failure altogether.
        let complaint: String = error.chars().take_while(|&c| c != ':').collect();
        if matched.contains(&complaint) { matched } else { printed }
    }
}

/// The page as it should read.
fn rerun(page: &str) -> String {
    let mut session = Session { dir: tempfile::tempdir().unwrap(), status: 0 };
    let mut lines = page.split_inclusive('\n').peekable();
    let mut fresh = String::new();
    while let Some(line) = lines.next() {
        fresh += line;
        if line.trim() != "```console" {
            continue;
        }
        assert!(lines.peek().is_some_and(|line| line.starts_with("$ ")), "a block must start with `$ `");
        while let Some(first) = lines.next_if(|line| line.starts_with("$ ")) {
            let mut typed = first.to_owned();
            while typed.ends_with("\\\n") {
                typed += lines.next().expect("the command goes on");
            }
            let shown =
                lines.peeking_take_while(|line| !line.starts_with("$ ") && line.trim() != "```").join("");
            // A blank line may part one command from the next.
            let gap = &shown[shown.trim_end().len()..];
            let gap = if shown.trim().is_empty() { gap } else { gap.strip_prefix('\n').unwrap_or(gap) };
            let output = session.run(&typed[2..], shown.strip_suffix(gap).unwrap());
            fresh += &(typed + &output + gap);
        }
    }
    fresh
}

#[test]
fn every_example_prints_what_its_page_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let names = |dir: &'static str| {
        let entries = fs::read_dir(root.join(dir)).unwrap();
        entries.map(move |entry| format!("{dir}{}", entry.unwrap().file_name().display()))
    };
    let chosen = env::var("UPDATE").or(env::var("PAGE")).ok();
    let pages = names("").chain(names("docs/")).filter(|name| name.ends_with(".md") && name != SKIPPED);
    let pages =
        pages.filter(|name| chosen.as_ref().is_none_or(|chosen| chosen == name)).sorted().collect_vec();
    assert!(!pages.is_empty(), "there is no such page");
    let mut diffs = String::new();
    for name in pages {
        let page = fs::read_to_string(root.join(&name)).unwrap();
        let fresh = rerun(&page);
        if env::var_os("UPDATE").is_some() {
            fs::write(root.join(name), fresh).unwrap();
        } else if fresh != page {
            let (page, fresh, plain) = (Data::text(page), Data::text(fresh), report::Palette::plain());
            report::write_diff(&mut diffs, &page, &fresh, Some(&name), Some(&"real output"), plain).unwrap();
        }
    }
    assert!(diffs.is_empty(), "{diffs}\nTo accept the real output: UPDATE=PAGE.md cargo test --test manual");
}

#[test]
fn a_stale_example_is_caught_and_wildcards_hide_no_failure() {
    let holds = |block: &str| {
        let page = format!("Text.\n\n```console\n{block}```\n\n```sh\nfalse\n```\n");
        rerun(&page) == page
    };
    assert!(holds("$ seq 11 \\\n  14 > f\n\n$ cat f\n1[..]\n...\n14\n\n$ false\n$ echo $?\n1\n"));
    assert!(holds("$ spicy-nim lookup x\nspicy-nim: [..]\n...\n"));
    assert!(!holds("$ seq 2\n1\n3\n"));
    assert!(!holds("$ seq 2\n"));
    assert!(!holds("$ spicy-nim lookup --no-such-flag\n...\n"));
}
