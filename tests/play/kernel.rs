//! Kernels and Grundy values.

use itertools::Itertools;
use spicy_nim::{Graph, Outcome};

use crate::{assert_has, records, run};

fn null_vertices(line: &str, input: &str) -> Vec<String> {
    let all = records(&run(&format!("{line} --format jsonl"), input).succeeds());
    let null = all.iter().filter(|record| record["outcome"] == "P");
    null.map(|record| record["vertex"].as_str().unwrap().to_owned()).sorted().collect()
}

#[test]
fn twelve_sticks_down_to_one_have_the_kernel_1_5_9() {
    let edges = (1..=12).cartesian_product(1..=3).filter(|(from, taken)| from > taken);
    let edges = edges.map(|(from, taken)| format!("{from} {}\n", from - taken)).join("");
    assert_eq!(null_vertices("kernel -", &edges), ["1", "5", "9"]);
    assert_eq!(null_vertices("kernel - --misere", &edges), ["10", "2", "6"]);
}

#[test]
fn random_graphs_agree_with_the_definitions() {
    fn grundy(moves: &[Vec<usize>], vertex: usize) -> u32 {
        let next = moves[vertex].iter().map(|&to| grundy(moves, to)).collect_vec();
        (0..).find(|value| !next.contains(value)).unwrap()
    }
    fn wins_misere(moves: &[Vec<usize>], vertex: usize) -> bool {
        moves[vertex].is_empty() || moves[vertex].iter().any(|&to| !wins_misere(moves, to))
    }
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..300 {
        let moves = (0..12).map(|from| (0..from).filter(|_| random.bool()).collect_vec()).collect_vec();
        let mut edges = (0..12).flat_map(|from| moves[from].iter().map(move |&to| (from, to))).collect_vec();
        edges.extend_from_within(..edges.len() / 4);
        random.shuffle(&mut edges);
        let mut graph = Graph::new();
        for (from, to) in edges {
            graph.add_edge(&from.to_string(), &to.to_string()).unwrap();
        }
        for vertex in graph.kernel().unwrap().vertices() {
            let value = grundy(&moves, vertex.name.parse().unwrap());
            assert_eq!((vertex.grundy, vertex.outcome == Outcome::Null), (Some(value), value == 0));
        }
        for vertex in graph.misere_kernel().unwrap().vertices() {
            let wins = wins_misere(&moves, vertex.name.parse().unwrap());
            assert_eq!((vertex.grundy, vertex.outcome == Outcome::NonNull), (None, wins));
        }
    }
}

#[test]
fn a_long_path_alternates_and_once_closed_is_shown_by_its_ends() {
    let mut graph = Graph::new();
    for vertex in (1..=300_000).rev() {
        graph.add_edge(&vertex.to_string(), &(vertex - 1).to_string()).unwrap();
    }
    let kernel = graph.kernel().unwrap();
    assert!(kernel.vertices().all(|vertex| vertex.grundy == Some(vertex.name.parse::<u32>().unwrap() % 2)));
    graph.add_edge("0", "300000").unwrap();
    let message = graph.kernel().unwrap_err().to_string();
    assert_has(&message, ": 300000 -> 299999 ->");
    assert_has(&message, "-> 1 -> 0 -> 300000 (300001 edges)");
}

#[test]
fn a_cycle_is_shown_without_the_edges_that_lead_to_it_or_leave_it() {
    let message = run("kernel -", "in a\na b\nb c\nc out\nc a\n").failed(2);
    assert!(message.ends_with(": a -> b -> c -> a\n"), "{message}");
    assert!(run("kernel -", "a b\nb b\n").failed(2).ends_with(": b -> b\n"));
}

#[test]
fn the_graph_of_a_position_follows_the_rules() {
    // Worked by hand: after the spicy stick, the bland one may still be taken.
    assert_eq!(null_vertices("kernel --position 1;1", ""), ["(1;1)", "(;)", "(;)H"]);
    assert_eq!(null_vertices("kernel --game fort-boyard", ""), ["(13;)", "(17;)", "(1;)", "(5;)", "(9;)"]);
    assert!(null_vertices("kernel --position 2,9;6,4", "").contains(&"(2,9;6,4)".to_owned()));
    assert_has(&run("kernel --position 1000000000000000000", "").failed(3), "too large");
    assert_has(&run("kernel 1,2", "").failed(2), "--position");
    assert_has(&run("kernel - --take 1-3", "a b").failed(2), "--take");
}

#[test]
fn written_dot_marks_the_kernel_and_reads_back_with_the_same_names() {
    let edges = "\"say \"\"hi\"\"\",back\\\nback\\,#a&b\n\"//c\",<d>\n";
    let dot = run("kernel - --dot -", edges).succeeds();
    let marked = dot.lines().filter(|line| line.contains("filled"));
    let marked = marked.map(|line| line.trim().split(" [").next().unwrap()).collect_vec();
    assert_eq!(marked, [r#""say \"hi\"""#, r##""#a&b""##, r#""<d>""#]);
    assert_eq!(run("kernel - --format csv", dot).succeeds(), run("kernel - --format csv", edges).succeeds());
}

#[test]
fn a_name_is_no_formula_in_csv() {
    let csv = run("kernel - --format csv", "=1+1 b\n").succeeds();
    assert_eq!(csv, "vertex,outcome,grundy\n'=1+1,N,1\nb,P,0\n");
}
