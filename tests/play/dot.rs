//! DOT, read as Graphviz reads it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use spicy_nim::{GraphReader, LoadedGraph};

use crate::{assert_has, run, values};

#[test]
fn every_spelling_of_a_dot_graph_gives_one_graph() {
    for file in [
        "digraph { a -> b -> c; a -> c }",
        "// a comment\nstrict DiGraph \"g\" {\n  a -> {b, c}\n  b -> c\n}\n",
        "/* x -> y */ digraph { {a b} -> c; a:n -> \"b\":port:s # z -> a\n }",
        "digraph { rankdir=LR; node [color=\"#ff0000\", URL=\"//x\"]; a -> subgraph s { b -> c } }",
        "digraph { subgraph s { a } subgraph s { b } -> c; <a> -> \"\" + \"b\" [label=<<b>\"é</b>>] }",
        "digraph { a -> b [label=\"long \\\nline\\\\\"]; a -> \"\\\nc\"; b -> c; b, c [shape=box] }",
        "digraph { {a b} [color=red] a -> b, c; b -> c };",
        "```dot\ndigraph{\na -> b\na -> c\nb -> c\n}\n```\n",
        "digraph { a, b -> c; a -> {b, c,} [w=1,, x=-.5] rankdir=LR, node [k=v] }",
    ] {
        assert_eq!(values("", file), "a=2 b=1 c=0", "{file:?}");
    }
}

#[test]
fn faulty_dot_is_refused_with_its_line() {
    let deep = format!("digraph {{ {} a {} }}", "{".repeat(50_000), "}".repeat(50_000));
    let long = format!("digraph {{\n{}c -> ;\n}}", "a -> b\n".repeat(5000));
    for (file, message) in [
        ("graph { a -- b }", "line 1: moves have a direction"),
        ("digraph {\n a -- b }", "line 2: moves have a direction"),
        ("digraph {\n a -> b\n c -> ;\n}", "line 3: this is not valid DOT"),
        ("digraph { a -> b", "`}` is missing"),
        ("digraph { a -> \"b }", "a string is never closed"),
        ("digraph { a -> b } /* c", "a comment is never closed"),
        ("digraph { a -> {b}, c }", "in braces"),
        ("digraph { {a}, b -> c }", "in braces"),
        ("digraph { a -> b }\ndigraph { c -> d }", "line 2: a second graph"),
        ("digraph { a -> b } c -> d }", "expected the end of the file"),
        (&deep, "at most 100 deep"),
        (&long, "line 5002: this is not valid DOT"),
    ] {
        assert_has(&run("kernel -", file).failed(2), message);
    }
}

#[test]
fn names_and_subgraphs_mean_what_they_do_in_graphviz() {
    for (file, expected) in [
        ("digraph { subgraph a { subgraph s { p } } subgraph b { subgraph s { q } -> r } }", "p=0 q=1 r=0"),
        ("digraph { subgraph a { subgraph s { p } } subgraph a { subgraph s { q } -> r } }", "p=1 q=1 r=0"),
        ("digraph { { subgraph s { p } } { subgraph s { q } -> r } }", "p=0 q=1 r=0"),
        (r#"digraph { "a\\b" -> "a\b" }"#, r"a\\b=1 a\b=0"),
        ("digraph { x² -> ∅ [label=a] }", "x²=1 ∅=0"),
    ] {
        assert_eq!(values("", file), expected, "{file}");
    }
}

#[test]
fn dot_that_draws_or_suggests_another_graph_is_refused_until_it_is_taken_as_written() {
    for (body, cause, expected) in [
        ("a -> b [dir=back]", "reversed", "a=1 b=0"),
        ("edge [\"dir\"=\"back\"] a -> b", "reversed", "a=1 b=0"),
        ("a -> b [dir=none]", "no direction", "a=1 b=0"),
        ("a -> b [arrowhead=none]", "no direction", "a=1 b=0"),
        ("a -> b [dir=both]", "both ways", "a=1 b=0"),
        ("a -> b [style=invis]", "no edge", "a=1 b=0"),
        ("a -> { b } [w=1][style=\"bold, invis\"]", "no edge", "a=1 b=0"),
        ("a [style=invis] a -> b", "no vertex", "a=1 b=0"),
        ("s-1 -> s-2", "\"s-1\" is two names", "-1=1 -2=0 s=0"),
        ("3:1 -> 2:1", "a vertex and a port", "2=0 3=1"),
        ("a -> b [penwidth=0]", "no edge", "a=1 b=0"),
        ("2b -> c", "\"2b\" is two names", "2=0 b=1 c=0"),
        ("a -> b \u{a0}b -> c", "spell them alike", "a=1 b=0 c=0 \u{a0}b=1"),
    ] {
        let file = format!("// mine\ndigraph {{\n{body}\n}}");
        let message = run("kernel -", &*file).failed(2);
        ["line 3: ", cause, "--as-written"].into_iter().for_each(|part| assert_has(&message, part));
        assert_eq!(values(" --as-written", file), expected);
    }
    let harmless = "digraph { subgraph c { style=invis graph [style=invis] a } a -> b [dir=forward] }";
    assert_eq!(values("", harmless), "a=1 b=0");
}

#[test]
fn another_encoding_is_read_only_when_it_is_named() {
    let file = b"digraph { caf\xe9 -> th\xe9 }".as_slice();
    for name in ["latin1", "Latin-1", "iso_8859_1", "cp1252"] {
        assert_eq!(values(&format!(" --encoding {name}"), file), "café=1 thé=0");
    }
    assert_has(&run("kernel -", file).failed(2), "--encoding");
    assert_has(&run("kernel - --encoding klingon", file).failed(2), "is not an encoding");
    assert_has(&run("kernel - --encoding shift_jis", file).failed(2), "not text in Shift_JIS");
    assert_eq!(values(" --encoding latin1", "\u{feff}café thé"), "café=1 thé=0");
    assert_has(&run("kernel -", "a\0 \0b\0").failed(2), "--encoding");
    assert_eq!(values(" --encoding utf-16le", "a\0 \0b\0"), "a=1 b=0");
}

#[test]
fn a_name_with_a_control_character_is_written_whole_and_shown_escaped() {
    let written = run("kernel - --dot -", "digraph { \"a\x1b]\" -> b -> c }").succeeds();
    assert_eq!(values("", written), "a\x1b]=0 b=1 c=0");
    assert_has(&run("kernel -", "a\x1b] b\nb a\x1b]\n").failed(2), r"a\u{1b}] -> b -> a\u{1b}]");
}

/// The vertices and edges that Graphviz finds, each name in guillemets, or `None` if it finds a fault.
fn by_graphviz(file: &Path) -> Option<BTreeSet<String>> {
    let program = r#"N { printf("«%s»\1", name) } E { printf("«%s»«%s»\1", tail.name, head.name) }"#;
    let output = Command::new("gvpr").arg(program).arg(file).output().unwrap();
    let found = String::from_utf8(output.stdout).unwrap().split_terminator('\x01').map(Into::into).collect();
    (!String::from_utf8_lossy(&output.stderr).contains("Error")).then_some(found)
}

fn has_graphviz() -> bool {
    let found = Command::new("gvpr").arg("-V").output().is_ok();
    if !found {
        eprintln!("skipped, since Graphviz is not installed");
    }
    found
}

#[test]
fn random_files_give_the_graph_that_graphviz_finds_and_are_written_back_as_that() {
    if !has_graphviz() {
        return;
    }
    let ends = r##"a b c d é² _1 -1 .5 12. 1a s-1 1.2.3 "a" <b> "x\\y" "x\y" "q\"" "c"+"d" "e"+<\> <<i>"</i>>
        "node" "#//" a:n b:"p":sw a,b c,d,e {} {a;b} {c->d} subgraph{e} subgraph~s{f} subgraph~s{g->h}
        subgraph~s{} subgraph~t{subgraph~s{i}} subgraph~t{subgraph~s{j}->k} {subgraph~s{l}->m}"##;
    let others =
        r#"; [k=v] [k=v;l=<w>,m="]"][] k=v NODE[k=v] edge~m=[] /*->*/ #x\n //x\n -- : + = { } [ ] node"#;
    let [ends, others] = [ends, others].map(|words| {
        words.split_whitespace().map(|word| word.replace('~', " ").replace(r"\n", "\n")).collect_vec()
    });
    let dir = tempfile::tempdir().unwrap();
    let [given, written] = ["given.dot", "written.dot"].map(|name| dir.path().join(name));
    let (mut random, mut solved, mut refused) = (fastrand::Rng::with_seed(12), 0, 0);
    for _ in 0..600 {
        let words = (0..random.usize(1..8)).map(|_| match random.u8(..6) {
            0 => random.choice(&others).unwrap().clone(),
            1 | 2 => format!("-> {}", random.choice(&ends).unwrap()),
            _ => random.choice(&ends).unwrap().clone(),
        });
        let file = format!("digraph {{ z {} }}", words.collect_vec().join(" "));
        fs::write(&given, &file).unwrap();
        let (ours, theirs) = (GraphReader::new().as_written().read_file(&given), by_graphviz(&given));
        assert_eq!(ours.is_ok(), theirs.is_some(), "{file}: {ours:?}");
        let Ok(LoadedGraph { graph, .. }) = ours else {
            refused += 1;
            continue;
        };
        let Ok(kernel) = graph.kernel() else {
            let acyclic = Command::new("acyclic").arg("-n").arg(&given).output().unwrap().status.success();
            let is_loop =
                |found: &String| found.split_once("»«").is_some_and(|(a, b)| a[2..] == b[..b.len() - 2]);
            assert!(!acyclic || theirs.unwrap().iter().any(is_loop), "{file}");
            continue;
        };
        kernel.write_dot(fs::File::create(&written).unwrap()).unwrap();
        assert_eq!(by_graphviz(&written), theirs, "{file}");
        solved += 1;
    }
    assert!(solved > 200 && refused > 50, "{solved} solved, {refused} refused");
}
