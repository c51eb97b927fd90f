//! The pictures of `complete` and `stats`.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use roxmltree::{Document, Node};

use crate::{run_in, words};

/// The ends of the palette.
const LOWEST: [u8; 3] = [68, 1, 84];
const HIGHEST: [u8; 3] = [254, 232, 37];

fn decode(png: &[u8]) -> ([u32; 2], Vec<[u8; 3]>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    ([frame.width, frame.height], bytes.as_chunks().0.to_vec())
}

/// The file that a command draws, which the last word names.
fn drawn(line: &str) -> Vec<u8> {
    let (dir, words) = (tempfile::tempdir().unwrap(), words(line));
    if words[0] == "stats" {
        assert_eq!(run_in(&dir, &["generate", "--max-total", "12"]).status, 0);
    }
    let run = run_in(&dir, &words);
    assert_eq!(run.status, 0, "{line}: {}", run.err);
    std::fs::read(dir.path().join(words[words.len() - 1])).unwrap()
}

fn svg(line: &str) -> String {
    String::from_utf8(drawn(&format!("{line} --picture f.svg"))).unwrap()
}

fn elements<'a>(document: &'a Document, name: &str) -> Vec<Node<'a, 'a>> {
    document.descendants().filter(|node| node.has_tag_name(name)).collect()
}

fn embedded(svg: &str) -> ([u32; 2], Vec<[u8; 3]>) {
    let document = Document::parse(svg).unwrap();
    let link = elements(&document, "image")[0].attribute(("http://www.w3.org/1999/xlink", "href")).unwrap();
    decode(&BASE64_STANDARD.decode(link.strip_prefix("data:image/png;base64,").unwrap()).unwrap())
}

fn texts<'a>(document: &'a Document) -> Vec<&'a str> {
    elements(document, "text").iter().map(|node| node.text().unwrap_or_default().trim()).collect()
}

#[test]
fn pictures_are_png_files_that_differ_with_the_family() {
    let dir = tempfile::tempdir().unwrap();
    let draw = |pattern, ranges: &[&str]| {
        let mut args = vec!["complete", pattern, "--png", "f.png"];
        args.extend(ranges.iter().flat_map(|range| ["--range", range]));
        assert_eq!(run_in(&dir, &args).status, 0, "{args:?}");
        let (_, mut pixels) = decode(&std::fs::read(dir.path().join("f.png")).unwrap());
        // The lower half leaves out the title.
        pixels.split_off(pixels.len() / 2)
    };
    assert!(draw("x,?;6,4", &["x=0..30"]) != draw("x,?;5,3", &["x=0..30"]));
    assert!(draw("x,y,?;3,1", &["x=0..15", "y=0..15"]) != draw("x,y,?;2", &["x=0..15", "y=0..15"]));
    draw("x,?", &["x=5"]);
    draw("x,y,?", &["x=0", "y=0"]);
    draw("x,y,?", &["x=999999999999999990..999999999999999999", "y=0..3"]);
    draw("x,7,?", &["x=999999999999999990..999999999999999999"]);
}

#[test]
fn the_census_is_drawn_and_replaces_only_a_picture() {
    let dir = tempfile::tempdir().unwrap();
    let draw = |file| run_in(&dir, &["stats", "--png", file]);
    let read = |file| std::fs::read(dir.path().join(file)).unwrap();
    let pictures = ["0", "12"].map(|total| {
        assert_eq!(run_in(&dir, &["generate", "--max-total", total]).status, 0);
        assert_eq!(draw("sides.png").status, 0);
        read("sides.png")
    });
    assert!(pictures[0] != pictures[1] && pictures[1].starts_with(b"\x89PNG"));
    std::fs::write(dir.path().join("notes"), "keep").unwrap();
    assert_eq!((draw("notes").status, read("notes")), (2, b"keep".to_vec()));
    assert!(draw("absent/sides.png").err.contains("absent/sides.png: cannot write"));
}

#[test]
fn every_figure_takes_a_size_and_a_title_that_stays_text() {
    const TITLE: &str = "</text><script>a&b\"'≤";
    for figure in
        ["stats", "complete x,?;6,4 --range x=0..30", "complete x,y,?;3,1 --range x=0..9 --range y=0..9"]
    {
        let text = svg(&format!("{figure} --size 640x480 --title {TITLE}"));
        let document = Document::parse(&text).unwrap();
        let root = document.root_element();
        assert_eq!(["width", "height"].map(|edge| root.attribute(edge).unwrap()), ["640", "480"]);
        assert!(texts(&document).contains(&TITLE) && elements(&document, "script").is_empty());

        let [plain, titled] = ["--title=", "--title=T"]
            .map(|title| drawn(&format!("{figure} --size 640x480 {title} --picture f.PNG")));
        assert!(decode(&plain).0 == [640, 480] && plain != titled);
        assert_eq!(decode(&drawn(&format!("{figure} --size 200x100 --png f"))).0, [200, 100]);
    }
}

#[test]
fn a_plot_has_a_point_for_each_member_that_is_kept_at_the_height_of_its_expression() {
    let text = svg("complete x,?;1 --range x=0..9 --where x!=4 --plot -row");
    let document = Document::parse(&text).unwrap();
    let points = elements(&document, "circle").into_iter();
    let points =
        points.map(|point| ["cx", "cy"].map(|name| point.attribute(name).unwrap().parse::<i32>().unwrap()));
    let from_the_top = points.sorted().zip([0, 1, 2, 3, 5, 6, 7, 8, 9]).sorted_by_key(|([_, down], _)| *down);
    // F is x XOR 1.
    assert_eq!(from_the_top.map(|(_, x)| x).collect_vec(), [1, 0, 3, 2, 5, 7, 6, 9, 8]);
    assert!(texts(&document).contains(&"-row"));
}

#[test]
fn a_heat_map_has_the_first_range_across_and_the_second_upwards() {
    let corner = |last: u32| {
        format!(
            "complete x,y,? --range x=0..{last} --range y=0..{last} --plot x>{last}/2&&y<={last}/2 --where x>{last}/2||y<={last}/2"
        )
    };
    // The middle of each quarter: upper left, upper right, lower left, lower right.
    let quarters = |([width, height], pixels): ([u32; 2], Vec<[u8; 3]>)| {
        [(1, 1), (3, 1), (1, 3), (3, 3)]
            .map(|(x, y)| pixels[(height * y / 4 * width + width * x / 4) as usize])
    };
    let expected = [[255; 3], LOWEST, LOWEST, HIGHEST];
    assert_eq!(quarters(decode(&drawn(&format!("{} --picture f.png", corner(9))))), expected);

    let large = svg(&corner(199));
    assert_eq!(quarters(embedded(&large)), expected);
    assert!(large.len() < 100_000);

    let small = svg(&corner(1));
    let document = Document::parse(&small).unwrap();
    let cells = elements(&document, "g").pop().unwrap().children().filter(Node::is_element);
    let cells = cells.map(|cell| ["x", "y", "fill"].map(|name| cell.attribute(name).unwrap()).join(" "));
    assert_eq!(cells.collect_vec(), ["1 0 #440154", "0 1 #440154", "1 1 #fee825"]);
}

#[test]
fn a_long_thin_map_is_not_enlarged_without_limit() {
    let text = svg("complete x,y,? --range x=0..99999 --range y=0 --where x<9");
    assert_eq!(embedded(&text).0, [8000, 1024]);
}

#[test]
fn png_under_the_extension_of_another_format_is_written_with_a_warning() {
    let dir = tempfile::tempdir().unwrap();
    assert_eq!(run_in(&dir, &words("generate --max-total 4")).status, 0);
    for command in ["stats", "complete x,? --range x=0..3"] {
        for (name, warns) in
            [("f.pdf", true), ("f.SVG", true), ("f.PNG", false), ("f", false), ("f.1", false)]
        {
            let run = run_in(&dir, &words(&format!("{command} --png {name}")));
            assert_eq!((run.status, run.err.contains("warning")), (0, warns), "{name}");
            assert!(std::fs::read(dir.path().join(name)).unwrap().starts_with(b"\x89PNG"));
        }
    }
}

#[test]
fn an_svg_file_replaces_only_a_picture() {
    let dir = tempfile::tempdir().unwrap();
    let draw = || run_in(&dir, &words("complete x,? --range x=0..3 --picture f.svg")).status;
    assert_eq!([draw(), draw()], [0, 0]);
    std::fs::write(dir.path().join("f.svg"), "keep").unwrap();
    assert_eq!((draw(), std::fs::read(dir.path().join("f.svg")).unwrap()), (2, b"keep".to_vec()));
}

#[cfg(unix)]
#[test]
fn a_private_picture_stays_private_when_it_is_replaced() {
    use std::os::unix::fs::PermissionsExt;
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("p.svg");
    std::fs::File::create(&path).unwrap().set_permissions(PermissionsExt::from_mode(0o600)).unwrap();
    run_in(&dir, &words("complete x,?;3 --range x=0..3 --picture p.svg")).succeeds();
    let file = path.metadata().unwrap();
    assert!(file.len() > 0 && file.permissions().mode() & 0o777 == 0o600);
}
