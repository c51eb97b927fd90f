//! Files of positions, as editors and spreadsheets save them.

use crate::{Run, run};

const ANSWERS: &str =
    "position,outcome,source\n\"(1,3,5,7;)\",P,theorem\n\"(1,2;4)H\",P,theorem\n(;3),N,theorem\n";

fn look_up(file: &[u8]) -> Run {
    run(&["lookup", "--file", "-", "--format", "csv"], file)
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_answers() {
    let plain = "1,3,5,7\n(1,2;4)H\n;3\n";
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        plain.as_bytes(),
        &utf16,
        ANSWERS.as_bytes(),
        b"\xef\xbb\xbf\"1,3,5,7\"\r\n\r\n\"(1,2;4)H\"\r\n\";3\"",
        b"# caf\xe9\r1 3 5 7 # nim\r1,2/4h\r(;3)\r",
        b"\"1,3,5,7\",,\n,,\n,\"(1,2;4)H\",\n(;3);;\n",
        b"\t1, 3 , 5,7\t\n1,2; 4 H\t\t\n(;\t3)\n",
        b"Position\n1,3,5,7\n(1,2;4)H\n(;3)\n",
        b"My game, 2026,\n2026-01-31\n\nid,position\n1,\"1,3,5,7\"\nposition,\"(1,2;4)H\"\n3,(;3)\n",
        b"Positions\nfrom \"a\" book\nposition\n[1,3,5,7]\n;;$(1,2;4)H$\n((), (3,))\n",
        b"id,position\na,\"1\n3\n5\n7\"\nb,\"(1,2;4)H\"\nc,(;3)\n",
        b"```csv\nid,position\n1,1 3 5 7\n2,1 2;4H\n3,;3\n```\n",
        b"sep=;\nid;position\n1;1,3,5,7\n;\n2;\"(1,2;4)H\"\n3;\"(;3)\"\n",
        b"#\tposition\n\t1,3,5,7\n#2\t(1,2;4)H\nc\t(;3)\n",
        b"note,position\n\"two\n7\nlines, \"\"quoted\"\"\",\"1,3,5,7\"\n# comment\nb, \"(1,2;4)H\"\nc,(;3),\n",
    ] {
        let Run { status, out, err } = look_up(file);
        assert_eq!((status, &*out, &*err), (0, ANSWERS, ""), "{}", String::from_utf8_lossy(file));
    }
}

#[test]
fn a_bad_line_is_reported_by_number_and_the_others_are_answered() {
    let Run { status, out, err } = look_up(b"1,3,5,7\r\n\r\n(1,x)\r\n(1,2;4)H\r\n;3\r\n");
    assert_eq!((status, &*out), (2, ANSWERS));
    assert!(err.contains("stdin: line 3: bad position at character 4"), "{err}");
}

#[test]
fn a_line_that_may_be_a_row_of_a_spreadsheet_is_not_answered() {
    for (line, cause) in [
        ("2,9\t6,4", "several columns"),
        ("7\t20", "several columns"),
        ("2,9  6,4", "several columns"),
        ("2 9,6 4", "several columns"),
        ("0 2,9;6,4", "several columns"),
        ("2,9;6,4;21", "several columns"),
        ("1;2,9;6,4", "several columns"),
        (";", "blank row"),
        (";,", "blank row"),
        ("#N/A", "bad position"),
    ] {
        let Run { status, out, err } = look_up(format!("1,3,5,7\n{line}\n(1,2;4)H\n;3\n").as_bytes());
        assert_eq!((status, &*out), (2, ANSWERS), "{line:?}");
        assert!(err.contains("line 2: ") && err.contains(cause), "{err}");
    }
}

#[test]
fn the_empty_position_is_answered_where_it_cannot_be_a_blank_row() {
    for file in
        ["(;)\n;;\n", "\";\"\n\"\";\"\"\n", "position,id\n;,\n,\n", "Title;\n;\nposition;id\n\";\";\n;\n"]
    {
        assert_eq!(
            look_up(file.as_bytes()).succeeds(),
            "position,outcome,source\n(;),P,theorem\n",
            "{file:?}"
        );
    }
}

#[test]
fn only_prose_above_a_header_is_passed_over() {
    for (file, line) in [
        ("My game\n1,3,5,7\n(1,2;4)H\n;3\n", 1),
        ("(1,x)\nposition\n1,3,5,7\n(1,2;4)H\n;3\n", 1),
        ("1,3,5,7\noops\nposition\n(1,2;4)H\n;3\n", 2),
        ("1,3,5,7\n(1,2;4)H\n;3\n12\u{202f}345\n", 4),
    ] {
        let Run { status, out, err } = look_up(file.as_bytes());
        assert_eq!((status, &*out), (2, ANSWERS), "{file}");
        assert!(err.contains(&format!("line {line}: bad position")), "{err}");
    }
}

#[test]
fn a_csv_record_that_cannot_be_trusted_is_not_answered() {
    for (record, cause) in [("1,3,5,7", "double quotes"), ("a,", "empty"), ("a,\"1,3\n5", "never closed")] {
        let Run { status, out, err } = look_up(format!("id,position\n{record}\n").as_bytes());
        assert_eq!((status, out.lines().count()), (2, 1));
        assert!(err.contains("line 2") && err.contains(cause), "{err}");
    }
}

#[test]
fn an_endless_line_is_refused_after_the_lines_before_it() {
    let Run { status, out, err } = look_up(&[&b"1,1\n"[..], &vec![b'1'; 1_100_000]].concat());
    assert_eq!((status, out.lines().count()), (2, 2));
    assert!(err.contains("line 2 is longer"), "{err}");
}
