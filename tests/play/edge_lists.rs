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
        "to_state,from_state\nb,a\nc,a\nc,b\n",
        "targetLabel,sourceLabel,target,source\nx,y,b,a\nx,y,c,a\nx,y,c,b\n",
        "| from | to |\n| a | b |\n| a | c |\n| b | c |\n",
        "#from,to\na,b\n# c,a\na,c\nb,c\n",
        "a => b\na => c\nb => c\n",
        "a -> b;\na->c\nb -> c\n",
        "c ->\nb -> c\na -> b\na -> c\n",
        "a,b # 1 stick\na,c\nb,c\n",
        "# a\na b\na c\n# b\nb c\n",
        "a --> b\na-->c\nb --> c\n",
        "a → b,\na → c,\nb → c\n",
        "\tsource\ttarget\n0\ta\tb\n1\ta\tc\n2\tb\tc\n",
        "%comment here\n// and here\na b\na c\nb c\n",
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
        "\"\",\"V1\",\"V2\"\n\"1\",\"a\",\"b\"\n\"2\",\"a\",\"c\"\n\"3\",\"b\",\"c\"\n\"4\",\"c\",\n",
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
    assert_eq!(values("", "a,b\nb,c\nLe Mans,\n\"#1\",c\n"), "#1=1 Le Mans=0 a=0 b=1 c=0");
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
        ("start,Room #1\nstart,\"row # 1\"\n", "Room #1=0 row # 1=0 start=1"),
        ("4 -> \"3, 2\"\n", "3, 2=0 4=1"),
        ("from\tto\nLe Mans\tb\n", "Le Mans=1 b=0"),
        ("2;1 1;1\n1;1 1;\n", "1;1=1 1;=0 2;1=0"),
        ("X-->O\nO->-X\n", "-X=0 O=1 X-=0"),
        ("2.5 -> 1.5\n", "1.5=0 2.5=1"),
        ("2 -> 1\n1 -> 0\n0 ->\n", "0=0 1=1 2=0"),
        ("# 2\n2 1\n# 1\n1 0\n", "0=0 1=1 2=0"),
        ("# 3\n1 2\n2 3\n", "1=0 2=1 3=0"),
        ("big hall,room 5,3\n", "big hall=1 room 5=0"),
        ("start,row 1,3\nrow 1,row 0,2\n", "row 0=0 row 1=1 start=0"),
        ("Room,\"Room #1\"\n", "Room #1=0 Room=1"),
        ("2,1;1,1;3\n1,1;0,1;4\n", "0,1=0 1,1=1 2,1=0"),
        ("a,b c,d\nc,d e,f\n", "a,b=0 c,d=1 e,f=0"),
        ("start;row 1;3\nrow 1;end;2\n", "end=0 row 1=1 start=0"),
        ("=1+1 <b>\n", "<b>=0 =1+1=1"),
        ("alone\n", "alone=0"),
        ("1,1 1\n1 0\n", "0=0 1,1=0 1=1"),
        ("0 -1\n0 -2\n", "-1=0 -2=0 0=1"),
        ("10 01\n01 1\n", "01=1 10=0 1=0"),
        ("a,none\nnone,...\n", "...=0 a=0 none=1"),
        ("1.1 1.10\n1.0 2.0\n", "1.0=1 1.10=0 1.1=1 2.0=0"),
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
fn two_words_above_numbers_are_a_header_unless_a_flag_says_otherwise() {
    let file = "avant,après\n2,1\n";
    assert_eq!(values("", file), "1=0 2=1");
    assert_has(&run("kernel -", file).err, "Line 1 is read as a header");
    assert_eq!(values(" --no-header", file), "1=0 2=1 après=0 avant=1");
    assert_has(&run("kernel -", "My game\nfrom,to\na,b\n").err, "and the rows above it as a title");
    assert_eq!(run("kernel -", "from,to\na,b\n").err, "");
}

/// The file is refused with this line and flag, and the flag gives these values.
#[track_caller]
fn assert_settled(file: &str, line: usize, flags: &str, expected: &str) {
    let message = run("kernel -", file).failed(2);
    assert_has(&message, &format!("line {line}: "));
    assert_has(&message, flags.split(' ').next().unwrap());
    assert_eq!(values(&format!(" {flags}"), file), expected, "{file:?}");
}

#[test]
fn a_first_row_that_may_be_a_header_or_an_edge_is_refused_until_a_flag_chooses() {
    let file = "Cause,Effect\nrain,mud\nmud,slip";
    assert_settled(file, 1, "--header", "mud=1 rain=0 slip=0");
    assert_settled(file, 1, "--no-header", "Cause=1 Effect=0 mud=1 rain=0 slip=0");
    assert_eq!(values(" --as-written", file), values(" --no-header", file));
    assert_settled("x,y\na,b\n", 1, "--header", "a=1 b=0");
    assert_settled("0,1\n5,4\n4,3\n", 1, "--header", "3=0 4=1 5=0");
    assert_settled("from_a,to_a\nfrom_b,to_b\n", 1, "--no-header", "from_a=1 from_b=1 to_a=0 to_b=0");
    let file = "parent child\nchild grandchild\n";
    assert_settled(file, 1, "--no-header", "child=1 grandchild=0 parent=0");
    assert_eq!(values(" --as-written", file), values(" --no-header", file));
}

#[test]
fn a_word_for_no_move_is_refused_until_a_flag_chooses() {
    for word in [
        "NA", "null", "NULL", r"\N", "<NA>", "none", "None", "-", "nan", "#N/A", "#REF!", "-1", "-1.0", "∅",
        "False", "rien",
    ] {
        let file = format!("\"from\",\"to\"\n2,1\n1,0\n0,{word}\n");
        assert_settled(&file, 4, &format!("--missing {word}"), "0=0 1=1 2=0");
        let as_vertex = ["0=1", "1=0", "2=1", &format!("{word}=0")].iter().sorted().join(" ");
        assert_settled(&file, 4, "--as-written", &as_vertex);
    }
    assert_eq!(values(" --missing rien --missing NA", "u,v\n2,rien\n2,1\n1,NA\n"), "1=0 2=1");
    assert_eq!(values(" --adjacency --missing NA", "2 NA 1\n1 NA NA\n"), "1=0 2=1");
    assert_settled("digraph {\na -> b\nb -> nan }", 3, "--missing nan", "a=1 b=0");
    assert_has(&run("kernel - --missing NA", "a,NA\nNA,b\n").failed(2), "is a FROM too");
    assert_has(&run("kernel - --missing NA", "a,NA\na,null\n").failed(2), "line 2: \"null\"");
}

#[test]
fn any_other_doubt_is_refused_until_the_file_is_taken_as_written() {
    for (file, line, expected) in [
        // A comment, or a move.
        ("from,to\n#..,...\n.#.,...\n", 2, "#..=1 .#.=1 ...=0"),
        ("from,to\n# boards\n#x.,#xo\n", 3, "#x.=1 #xo=0"),
        ("..# ...\n##. #..\n", 2, "##.=1 #..=0 ..#=1 ...=0"),
        ("a,#1\n#1,b\n", 2, "#1=1 a=0 b=0"),
        // One vertex, or two.
        ("from,to\n2,1.0\n1,0.0\n0,\n", 3, "0.0=0 0=0 1.0=0 1=1 2=1"),
        ("from;to\n2,0;1\n1,0;0\n", 3, "0=0 1,0=1 1=0 2,0=1"),
        ("from,to\n02,1\n01,0\n", 3, "01=1 02=1 0=0 1=0"),
        ("s,Mud\ns,a\nmud,a\n", 3, "Mud=0 a=0 mud=1 s=1"),
        ("s \u{e9}\ns e\u{301}\n", 2, "e\u{301}=0 s=1 \u{e9}=0"),
        ("s a\n\u{feff}s a\n", 2, "a=0 s=1 \u{feff}s=1"),
        ("s (1,2)\n(1, 2) s\n", 2, "(1, 2)=0 (1,2)=0 s=1"),
        ("start.,a\nstart,a\n", 2, "a=0 start.=1 start=1"),
        ("s,`start`\ns,start\n", 2, "`start`=0 s=1 start=0"),
        // A vertex, or a cell that was lost.
        ("NaN,1\n1,0\n", 1, "0=0 1=1 NaN=0"),
        ("to\nleft\n", 1, "left=0 to=0"),
        // A name, or a name and more.
        ("A -->|take 1| B\n", 1, "A=1 |take 1| B=0"),
        ("A[Go] --> B[On]\nB --> C\n", 1, "A[Go]=1 B=1 B[On]=0 C=0"),
        ("a -> b : take 1\n", 1, "a=1 b : take 1=0"),
        ("4 -> 3, 2\n", 1, "3, 2=0 4=1"),
        // Which way an edge goes.
        ("next_state,state\n1,2\n", 1, "1=1 2=0"),
        ("node,parent\n1,2\n", 1, "1=1 2=0"),
        ("# target source\na b\n", 1, "a=1 b=0"),
        ("Source,Target,Type\na,b,Undirected\n", 2, "a=1 b=0"),
        // A title or a total, or part of the graph.
        ("My game,\n2,1\n", 1, "1=0 2=1 My game=0"),
        ("3\n2 1\n", 1, "1=0 2=1 3=0"),
        ("a,b\nb,c\nTotal,2\n", 3, "2=0 Total=1 a=0 b=1 c=0"),
        ("from|to\n----|--\na|b\na|c\n", 2, "----=1 --=0 a=1 b=0 c=0"),
    ] {
        assert_settled(file, line, "--as-written", expected);
    }
}

#[test]
fn what_is_no_edge_list_is_refused_with_its_line() {
    for (file, message) in [
        ("a b\nb c d\n", "line 2: expected FROM and TO, but found 3"),
        ("a,b\nb,c\nc d\n", "line 3: \"c d\" may be a vertex with no edge"),
        ("a,b\n\n\"b,c\n", "line 3: a quote is never closed"),
        ("a,b\n\"b\"x,c\n", "line 2: a quote is misplaced"),
        ("from,to\na,\"b\nc\"\n", "line 2: a name runs over several lines"),
        ("from,to,note\na,b,\"1\n2\"\n\n,c\n", "line 5: FROM is empty"),
        ("from,to\na,b,c\n", "line 2: the header has 2 columns"),
        ("a,b\nfrom,to\nb,c\n", "line 1: \"a\", \"b\" may be a title, or an edge"),
        ("# nothing\n", "the graph is empty"),
        ("%1 %2\n", "the graph is empty"),
    ] {
        let Run { status, out, err } = run("kernel -", file);
        assert!(status == 2 && err.contains(message), "{file:?}: {out}{err}");
    }
    assert_has(&run("kernel -", "a ".repeat(5_000_001)).failed(2), "line 1 is longer");
    assert_has(&run("kernel - --header", "x,y\na,b\nfrom,to\nb,c\n").failed(2), "above the header");
    assert_has(&run("kernel -", b"caf\xe9 b\n".as_slice()).failed(2), "UTF-8");
}

#[test]
fn other_styles_and_formats_are_refused() {
    for (cause, files) in [
        (
            "` # ` may start a comment",
            &[
                "source,target\nrow # 1,row # 2\n",
                "row # 1,row # 2\n",
                "0,row # 2,row # 1\n",
                "start,row # 1\n",
                "start\trow # 1\n",
                "\tsource\ttarget\n0\trow # 2\trow # 1\n",
                "from,to\n. . .,. # .\n",
            ][..],
        ),
        (
            "undirected",
            &[
                "% sym unweighted\n1 2\n",
                "%bip\n1 2\n",
                "# Undirected graph: x\n1\t2\n",
                "Source,Target,Type\na,b,Mutual\n",
            ],
        ),
        (
            "--adjacency",
            &[
                "3 2 1\n2 1 NA\n",
                "# from to\n2 1\n3 2 1\n",
                "1 2 3\n",
                "0.0 1.0 0.0\n0.0 0.0 1.0\n0.0 0.0 0.0\n",
                "{1,2} {1} {}\n",
                "step,before,after\n1,5,4\n",
                "a -> b -> c\n",
                "a -- 1\n",
                "a->b,b->c\n",
                "a -> b; b -> c\n",
                "a,b,take 1\nb,c,take 2\n",
                "a b x;y\nb c x;z\n",
                "a,b c,d\n",
                "4,7;5,3,7;4\n3,7;4,2,7;3\n",
                "4,7;5, 3,7;4\n3,7;4, 2,7;3\n",
                "0 4,5;2 3,5;2\n1 3,5;2 3,4;2\n",
            ],
        ),
        (
            "may be one name",
            &[
                "a,b #note\nb,c\n",
                "from,to\na,b // note\nb,c\n",
                "3: 2\n",
                "3: 2, 1\n",
                "a b;\nb c\n",
                "- a -> b\n",
                "1. a -> b\n2. b -> c\n",
                "a -> b\nb --> c\n",
                "a <-> b\n",
                "A -- take 1 --> B\n",
                "A --> B & C\n",
                "(2, 2): (2, 1)\n",
                "(2, 2) -> (2, 1), (1, 1)\n",
                "a -> b [label=x];\n",
                "a,b c\nb,c\n",
                "from,to\n4,\"[3, 2]\"\n3,2\n",
            ],
        ),
        (
            "may be a vertex with no edge",
            &["(3, 2)\n(2, 1)\n", "3-2\n", "a b;\nb c;\n", "\"a,b\"\n\"b,c\"\n", "graph TD\nA --> B\n"],
        ),
        (
            "line ",
            &[
                "[(3, 2),\n (2, 1)]\n",
                "My game\ndigraph { a -> b }\n",
                "# a\nb\nc\n",
                "# a\nb 0.5\nc 1\n# b\nc 2\n",
                "# 2,5\n1,5\n# 1,5\n0,5\n",
                "# XX|O\nX-|O 1\n# X-|O\n--|O 2\n",
                "*Vertices 3\n*Arcs\n1 3\n",
                "graph [\n  node [\n    id 0\n  ]\n]\n",
                "<?xml version=\"1.0\"?>\n<graphml>\n</graphml>\n",
                "%%MatrixMarket matrix coordinate real general\n2 3 1\n1 2 0.5\n",
                "Id,Label\n0,a\n",
                "#x.py\n# GMT Sat Jan 31\n# \na 1\nb {}\nb 0\n",
            ],
        ),
    ] {
        for file in files {
            let Run { status, out, err } = run("kernel -", *file);
            assert!(status == 2 && err.contains(cause), "{file:?}: {out}{err}");
        }
    }
}

#[test]
fn a_random_graph_in_any_style_is_read_as_it_was_written() {
    let names: [fn(usize) -> String; 5] = [
        |n| n.to_string(),
        |n| format!("v{n}"),
        |n| format!("({}, {})", n / 3, n % 3),
        |n| format!("{},{};1", n / 3, n % 3),
        |n| format!("row {n}"),
    ];
    let mut random = fastrand::Rng::with_seed(20);
    for (name, separator, has_header) in
        itertools::iproduct!(names, [" ", "\t", ",", ", ", ";", "|", " -> ", "-->", " → "], [false, true])
    {
        let mut edges =
            (1..9).flat_map(|from| [(from, from - 1), (from, random.usize(..from))]).collect_vec();
        random.shuffle(&mut edges);
        let cell = |n| {
            let name = name(n);
            let needs_quotes =
                !name.starts_with('(') && name.contains(separator.trim().chars().next().unwrap_or(' '));
            if needs_quotes { format!("\"{name}\"") } else { name }
        };
        let header = if has_header { format!("from{separator}to\n") } else { String::new() };
        let file = header + &edges.iter().map(|&(from, to)| cell(from) + separator + &cell(to)).join("\n");
        let mut graph = spicy_nim::Graph::new();
        edges.iter().for_each(|&(from, to)| graph.add_edge(&name(from), &name(to)).unwrap());
        let kernel = graph.kernel().unwrap();
        let expected = kernel.vertices().map(|vertex| format!("{}={}", vertex.name, vertex.grundy.unwrap()));
        assert_eq!(values("", &*file), expected.sorted().join(" "), "{file}");
    }
}
