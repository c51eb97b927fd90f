//! Edge lists, as people and programs write them.

use itertools::Itertools;

use crate::{Run, assert_has, run, values};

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
        "c ->\nb -> c\na -> b\na -> c\n",
        "a,b # 1 stick\na,c\nb,c\n",
        "# a\na b\na c\n# b\nb c\n",
        "a --> b\na-->c\nb --> c\n",
        "a → b,\na → c,\nb → c\n",
        "\tsource\ttarget\n0\ta\tb\n1\ta\tc\n2\tb\tc\n",
        "%comment here\n// and here\na b\na c #glued\nb c\n",
        ",,a,b\n,,a,c\n,,b,c\n",
        "a\t\tb\n\ta\tc\nb\tc\n",
        "a,b # note\na,c\t# x;y\nb,c\nc # the end\n",
        "Moves, small game, 2026\nfrom,to\na,b\na,c\nb,c\n",
        "Moves from start to end\nMy game\nfrom to\na b\na c\nb c\n",
        "Moves from start to end:,\n# really\nfrom,to\na,b\nfrom,to\na,c\nb,c\n",
        "from,to,note\na,b,\"two\nx,y\nlines\"\na,c,#ff0000\nb,c,x->y\n",
        "#,from,to\n1,a,b\n2,a,c\n3,b,c\n",
        // Gephi, pandas, R, KONECT and igraph.
        "Source,Target,Type,Id,Label,Weight\na,b,Directed,0,,1\na,c,Directed,1,,1\nb,c,Directed,2,,1\n",
        ",0,1\n0,a,b\n1,a,c\n2,b,c\n",
        "\"\",\"V1\",\"V2\"\n\"1\",\"a\",\"b\"\n\"2\",\"a\",\"c\"\n\"3\",\"b\",\"c\"\n\"4\",\"c\",NA\n",
        "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"a\" \"c\"\n\"7\" \"b\" \"c\"\n",
        "% asym unweighted\n% 3 3 3\na b\na c\nb c\n",
        "a b 1\na c 2\nb c 3\n",
        "x,y,weight\na,b,1\na,c,2\nb,c,3\n",
        // Decimal commas.
        "a\tb\t1,5\na\tc\t2,5\nb\tc\t0,5\n",
        "a;b;1,5\na;c;2,5\nb;c;0,5\n",
        "a b 1,5\na c 2,5\nb c 0,5\n",
        // NetworkX.
        "a b {'label': '(2,1;1)'}\na c {'label': ') # \"'}\nb c {'label': 'x->y'}\n",
        "a,b,{'move': '(2;1)'}\na,c,{'move': '2;1'}\nb,c,\"{'w': 1, 'x': 2}\"\n",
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
    for (file, expected) in [
        ("(1, 2) (1, 0)\n", "(1, 0)=0 (1, 2)=1"),
        ("(1, 2),(1, 0),{}\n", "(1, 0)=0 (1, 2)=1"),
        ("frozenset({1, 2}) frozenset() {}\n", "frozenset()=0 frozenset({1, 2})=1"),
        (",source,target\n0,{1},{}\n", "{1}=1 {}=0"),
        ("id,from,to\n1,a,#b\n", "#b=0 a=1"),
        ("3,2 3,1\n3,1 3\n", "3,1=1 3,2=0 3=0"),
        ("3, 2 -> 3, 1\n", "3, 1=0 3, 2=1"),
        ("3 2 1,3 2 0\n", "3 2 0=0 3 2 1=1"),
        ("1,2;3 1;3\n1;3 1;2\n", "1,2;3=0 1;2=0 1;3=1"),
        ("Boston,New York,3\nNew York,Le Mans,2\n", "Boston=0 Le Mans=0 New York=1"),
        ("start,Room #1\n\"row # 1\",\"row # 2\"\n", "Room #1=0 row # 1=1 row # 2=0 start=1"),
        ("4 -> \"3, 2\"\n", "3, 2=0 4=1"),
        ("from\tto\nLe Mans\tb\n", "Le Mans=1 b=0"),
        ("2;1 1;1\n1;1 1;\n", "1;1=1 1;=0 2;1=0"),
        ("X-->O\nO->-X\n", "-X=0 O=1 X-=0"),
        ("2.5 -> 1.5\n", "1.5=0 2.5=1"),
        ("%1 %2\n", "%1=1 %2=0"),
        (":( :|\n", ":(=1 :|=0"),
        ("a from\nfrom to\nto b\n", "a=1 b=0 from=0 to=1"),
        ("2 -> 1\n1 -> 0\n0 ->\n", "0=0 1=1 2=0"),
        ("# 2\n2 1\n# 1\n1 0\n", "0=0 1=1 2=0"),
        ("# 3\n1 2\n2 3\n", "1=0 2=1 3=0"),
        ("big hall,room 5,3\n", "big hall=1 room 5=0"),
        ("start,row 1,3\nrow 1,row 0,2\n", "row 0=0 row 1=1 start=0"),
        ("start;row 1;3\n", "row 1=0 start=1"),
        ("a,1 b,2\n", "a,1=1 b,2=0"),
        ("a,b c,d\n", "a,b=1 c,d=0"),
        (">-><,->><\n", "->><=0 >-><=1"),
        ("Room,\"Room #1\"\n", "Room #1=0 Room=1"),
        ("2,1;1,1;3\n1,1;0,1;4\n", "0,1=0 1,1=1 2,1=0"),
        ("graph,b,{}\n", "b=0 graph=1"),
    ] {
        assert_eq!(values("", file), expected, "{file:?}");
    }
    assert_eq!(values("", "graph tree\n"), "graph=1 tree=0");
}

#[test]
fn a_third_number_is_a_weight_only_where_it_cannot_be_a_vertex() {
    for file in [
        "1 2 0.5\n2 3 1.0\n",
        "1 2 nan\n2 3 1.0\n",
        "1 2 1 1082040961\n2 3 1e-3 1082155839\n",
        "1,2,2026-01-31 12:00:00\n2,3,2026-02-01 09:30:00\n",
        "from to n\n1 2 3\n2 3 1\n",
        "u v weight\n1 2 3\n2 3 1\n",
        "% asym positive\n1 2 3\n2 3 1\n",
        "# Directed graph\n# SRC\tDST\tUNIXTS\n1\t2\t3\n2\t3\t1\n",
    ] {
        assert_eq!(values("", file), "1=0 2=1 3=0", "{file:?}");
    }
    let file = "1 2 3\n2 3\n3\n";
    assert_has(&run("kernel -", file).failed(2), "line 1: expected FROM and TO, but found 3 names");
    assert_eq!(values(" --weighted", file), "1=0 2=1 3=0");
    assert_eq!(values(" --adjacency", file), "1=2 2=1 3=0");
    assert_eq!(values(" --weighted", "a,b,take 1\nb,c,take 2\n"), "a=0 b=1 c=0");
    assert_eq!(values(" --adjacency", "from,to\n{1},{},{2}\n{2},{}\n"), "{1}=2 {2}=1 {}=0");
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
        ("from,to\na,\"b\nc\"\n", "line 2: a name runs over several lines"),
        ("a,b\n,c\n", "line 2: FROM is empty"),
        ("from,to\na,b,c\n", "line 2: the header has 2 columns"),
        ("a,b\nfrom,to\nb,c\n", "line 2 looks like a header"),
        ("0,1\na,b\n", "line 1 looks like a header"),
        ("# target source\na b\n", "line 1 names TO before FROM"),
        ("source,target\nrow # 1,row # 2\n", "line 2: ` # ` may start a comment"),
        ("row # 1,row # 2\n", "no edge"),
        ("a,#1\n#1,b\n", "line 2: a vertex starts what looks like a comment"),
        ("Source,Target,Type\na,b,Undirected\n", "line 2 says that edges are undirected"),
        ("% sym unweighted\n1 2\n", "line 1 says that edges are undirected"),
        ("% bip\n1 2\n", "undirected"),
        ("%sym\n1 2\n", "undirected"),
        ("# undirected\n1 2\n", "undirected"),
        ("Source,Target,Type\na,b,Mutual\n", "undirected"),
        ("0,row # 2,row # 1\n", "line 1: ` # ` may start a comment"),
        ("start,row # 1\n", "line 1: ` # ` may start a comment"),
        ("\tsource\ttarget\n0\trow # 2\trow # 1\n", "line 2: ` # ` may start a comment"),
        ("a,b #note\nb,c\n", "line 1: a name may end in a comment"),
        ("from,to\na,b // note\nb,c\n", "line 2: a name may end in a comment"),
        ("# a\nb 0.5\nc 1\n# b\nc 2\n", "LGL"),
        ("[(3, 2),\n (2, 1)]\n", "an open bracket"),
        ("a->b,b->c\n", "line 1: "),
        ("a -> b; b -> c\n", "line 1: "),
        ("4,7;5,3,7;4\n3,7;4,2,7;3\n", "line 1: "),
        ("4,7;5, 3,7;4\n3,7;4, 2,7;3\n", "line 1: "),
        ("My game\ndigraph { a -> b }\n", "DOT starts at line 2"),
        ("# Undirected graph: x.txt\n1\t2\n", "undirected"),
        ("3 2 1\n2 1 NA\n", "--adjacency"),
        ("# from to\n2 1\n3 2 1\n", "--adjacency"),
        ("1 2 3\n", "--adjacency"),
        ("0.0 1.0 0.0\n0.0 0.0 1.0\n0.0 0.0 0.0\n", "--weighted"),
        ("{1,2} {1} {2}\n", "found 3 names"),
        ("step,before,after\n1,5,4\n", "found 3 names"),
        ("a -> b -> c\n", "found 3 names"),
        ("a -- 1\n", "found 3 names"),
        ("a,b,take 1\nb,c,take 2\n", "two separators"),
        ("a b x;y\nb c x;z\n", "two separators"),
        ("0 4,5;2 3,5;2\n1 3,5;2 3,4;2\n", "two separators"),
        ("(3, 2)\n(2, 1)\n", "line 1: the file has no edge"),
        ("3-2\n", "no edge"),
        ("3: 2\n", "a colon"),
        ("3: 2, 1\n", "a colon"),
        ("a b;\nb c;\n", "a separator is left"),
        ("- a -> b\n", "the mark of a list"),
        ("a -> b\nb --> c\n", "line 2: part of an arrow"),
        ("(2, 2): (2, 1)\n", "a colon"),
        ("(2, 2) -> (2, 1), (1, 1)\n", "one name or several"),
        ("# a\nb\n# b\nc\n", "LGL"),
        ("# 2,5\n1,5\n# 1,5\n0,5\n", "LGL"),
        ("# XX|O\nX-|O 1\n# X-|O\n--|O 2\n", "LGL"),
        ("a <-> b\n", "part of an arrow"),
        ("4 -> 3, 2\n", "one name or several"),
        ("a -> b [label=x];\n", "one name or several"),
        ("a,b c\nb,c\n", "one name or several"),
        ("from,to\n4,\"[3, 2]\"\n3,2\n", "one name or several"),
        ("*Vertices 3\n*Arcs\n1 2\n", "Pajek"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 0.5\n", "Matrix Market"),
        ("Id,Label\n0,a\n", "a table of vertices"),
        ("#x.py\n# GMT Sat Jan 31\n# \na 1\nb {}\nb 0\n", "multi-line adjacency list"),
        ("# nothing\n", "the graph is empty"),
    ] {
        let Run { status, out, err } = run("kernel -", file);
        assert!(status == 2 && err.contains(message), "{file:?}: {out}{err}");
    }
    assert_has(&run("kernel -", "a ".repeat(5_000_001)).failed(2), "line 1 is longer");
    assert_has(&run("kernel - --header", "x,y\na,b\nfrom,to\nb,c\n").failed(2), "above the header");
    assert_has(&run("kernel -", b"caf\xe9 b\n".as_slice()).failed(2), "UTF-8");
}

#[test]
fn likely_slips_are_pointed_out() {
    for (file, message) in [
        ("3,2.0\n2,1.0\n", r#""2" and "2.0" are spelled differently"#),
        ("Start a\nSTART b\n", r#""Start" and "START""#),
        ("\u{e9} a\ne\u{301} b\n", "two vertices"),
        ("My game,\n3,2\n2,1\n", r#""My game" is a vertex with no edge"#),
        ("a,b\nb,None\n", r#""None" is taken as a vertex"#),
        ("My game\nfrom,to\na,b\n", "and the rows above it as a title"),
        ("u,v\na,b\nb,c\n", "Line 1 is taken as an edge, though it touches no other"),
        ("a b\nc\nd\n", r#""c" and 1 more"#),
    ] {
        assert_has(&run("kernel -", file).err, message);
    }
    assert_eq!(run("kernel -", "1.1 1.10\n1.0 2.0\nA B\n").err, "");
}
