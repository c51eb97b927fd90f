//! Edge lists, as people and programs write them.

use itertools::Itertools;

use crate::{assert_has, run, values};

#[test]
fn every_spelling_of_an_edge_list_gives_one_graph() {
    for file in [
        "a b\na c\nb c\n",
        "  a   b \n\n# a comment\na\tc\nb c # another",
        "a\tb\r\na\tc\r\nb\tc\r\n",
        "a,b\ra,c\rb,c\r",
        "\u{feff}from,to\na, b\n\"a\", \"c\"\n,\nb,c,\n",
        "sep=;\nSource;Target;Weight\na;b;1\na;c;2,5\nb;c;\n",
        "My game,\n\nto,from\nb,a\nc,a\nc,b\n",
        "id,from,to\n1,a,b\n2,a,c\n3,b,c\n",
        "a -> b;\na->c\nb -> c\n",
        "a b {}\na c {'weight': 2}\nb c {}\n",
    ] {
        assert_eq!(values("", file), "a=2 b=1 c=0", "{file:?}");
    }
    let utf16 = "\u{feff}a\tb\r\na\tc\r\nb\tc".encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    assert_eq!(values("", utf16), "a=2 b=1 c=0");
}

#[test]
fn names_may_hold_spaces_separators_and_quotes() {
    assert_eq!(values("", "New York,Le Mans\nLe Mans,Évry\nalone\n"), "Le Mans=1 New York=0 alone=0 Évry=0");
    assert_eq!(values("", "\"a b\" \"c, \"\"d\"\"\"\n"), "a b=1 c, \"d\"=0");
    assert_eq!(values("", "(1,2;3) (1;3)\n(1;3) (;3)\n"), "(1,2;3)=0 (1;3)=1 (;3)=0");
    assert_eq!(values("", "a,b\nb,c\nLe Mans,\n#N/A,c\n"), "#N/A=1 Le Mans=0 a=0 b=1 c=0");
    assert_eq!(values("", "graph tree\n"), "graph=1 tree=0");
}

#[test]
fn a_guessed_header_is_announced_and_flags_overrule_the_guess() {
    let file = "avant,après\n2,1\n";
    assert_eq!(values("", file), "1=0 2=1");
    assert_has(&run("kernel -", file).err, "Line 1 is taken as a header");
    assert_eq!(values(" --no-header", file), "1=0 2=1 après=0 avant=1");
    assert_eq!(values(" --header", "x,y\na,b\n"), "a=1 b=0");
    assert_has(&run("kernel -", "parent child\nchild grandchild\n").failed(2), "--no-header");
}

#[test]
fn a_doubtful_edge_list_is_refused_with_its_line() {
    for (file, message) in [
        ("a b\nb c d\n", "line 2: expected FROM and TO, but found 3"),
        ("a,b\nb,c\nc d\n", "line 3: the separator is not that of the other lines"),
        ("a,b\n\n\"b,c\n", "line 3: a quote is unclosed"),
        ("a,b\n,c\n", "line 2: FROM is empty"),
        ("from,to\na,b,c\n", "line 2: the header has 2 columns"),
        ("My game\nfrom to\na b\n", "line 2 looks like a header"),
        ("# nothing\n", "the graph is empty"),
    ] {
        assert_has(&run("kernel -", file).failed(2), message);
    }
    assert_has(&run("kernel -", b"caf\xe9 b\n".as_slice()).failed(2), "UTF-8");
}

#[test]
fn likely_slips_are_pointed_out() {
    for (file, message) in [
        ("3,2.0\n2,1.0\n", r#""2" and "2.0" are spelled differently"#),
        ("Start a\nSTART b\n", r#""Start" and "START""#),
        ("\u{e9} a\ne\u{301} b\n", "two vertices"),
        ("My game,\n3,2\n2,1\n", r#""My game" is a vertex with no edge"#),
        ("a b\nc\nd\n", r#""c" and 1 more"#),
    ] {
        assert_has(&run("kernel -", file).err, message);
    }
    assert_eq!(run("kernel -", "1.1 1.10\n1.0 2.0\nA B\n").err, "");
}
