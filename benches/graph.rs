//! Times reading and solving a path of a million vertices, as an edge list and as DOT.

use std::time::Instant;

use itertools::Itertools;
use spicy_nim::{Graph, Outcome};

const VERTICES: usize = 1_000_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let edges = |arrow: &str| -> String {
        (1..VERTICES).rev().map(|from| format!("{from}{arrow}{}\n", from - 1)).collect()
    };
    let texts = [
        ("edge list", edges(" ")),
        ("DOT", format!("digraph {{\n{}}}\n", edges(" -> "))),
        ("DOT in one statement", format!("digraph {{ {} }}\n", (0..VERTICES).rev().join(" -> "))),
    ];
    for (language, text) in texts {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        let start = Instant::now();
        let graph = Graph::read(&file)?;
        let read = start.elapsed();
        let null = graph.kernel()?.vertices().filter(|vertex| vertex.outcome == Outcome::Null).count();
        assert_eq!(null, VERTICES / 2);
        println!(
            "path of {VERTICES} vertices, {language}: read in {read:.2?}, solved in {:.2?}",
            start.elapsed() - read
        );
    }
    Ok(())
}
