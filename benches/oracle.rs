//! Times the oracle on its hardest promised cases: `cargo bench --bench oracle [-- WORD]`.

use std::time::Instant;

use fastrand::Rng;
use itertools::Itertools;
use spicy_nim::{Heat, Multisets, Oracle, Outcome, Position, Rules};

/// For each number of rows, the splits that leave the most states with a product of (row + 1) near 10 billion.
const LARGE_PRODUCTS: &[&str] = &[
    "(1700,1701;1699,1)",
    "(315,316;314,313)",
    "(314,315,316;200,1)",
    "(2,700,701,703;4,1)H",
    "(3,12000,12001;4,2)",
    "(5,28000;27999,1)",
    "(98,99,100;97,96)",
    "(9,28,47,47;98,29,4)",
    "(44,45,46;43,42,41)",
    "(41,43,45,47;46,44)",
    "(23,25,26,27;28,24,22)",
    "(3,10,30,60,61;32,16,1)",
    "(1,3,7,15,31,33;30,14,6,2)",
    "(8,8,8,9,9,9;10,10,7,7)",
];

/// The first two have about the most states of any position of total 60, with cancellation and without.
const MANY_ROWS: &[&str] = &[
    "(2,2,2,2,5,5,6,7;10,7,4,3,3,1,1)",
    "(1,1,1,1,2,2,3,4,5,5;10,6,5,4,3,2,2,1,1,1)",
    "(1,1,1,1,3,3,3,5,7,10,14;12,8,6,4,4,2,2,2)",
];

fn time(name: &str, work: impl FnOnce() -> String) {
    if std::env::args().skip(1).filter(|word| word != "--bench").all(|word| name.contains(&word)) {
        let start = Instant::now();
        let result = work();
        println!("{:10.3} ms  {name}: {result}", start.elapsed().as_secs_f64() * 1e3);
    }
}

fn time_outcome(kind: &str, rules: Rules, text: &str) {
    time(&format!("{kind} {text}"), || match Oracle::new(rules).answer(&text.parse().unwrap()) {
        Ok(answer) => format!("{} by {}", answer.outcome, answer.source),
        Err(error) => format!("{:?}", error.kind()),
    });
}

fn time_completions(name: &str, family: &[Position]) {
    time(name, || {
        let rows = Oracle::new(Rules::default()).completions(family);
        format!("longest {}", rows.into_iter().map(Result::unwrap).max().unwrap())
    });
}

/// So many that the oracle makes a temporary table.
fn time_batch(total: u32, count: usize) {
    let multisets = (0..=total).map(|sticks| Multisets::new(sticks).unwrap()).collect_vec();
    let mut rng = Rng::with_seed(1);
    let random = |_| {
        let spicy = rng.u32(..=total / 2);
        let [bland, spicy] = [total - spicy, spicy].map(|sticks| &multisets[sticks as usize]);
        let [bland, spicy] = [bland, spicy].map(|side| side.unrank(rng.u64(..side.count())).unwrap());
        Position::new(bland, spicy, Heat::Cold)
    };
    let positions = (0..count).map(random).collect_vec();
    time(&format!("batch of {count} of total {total}"), || {
        let answers = Oracle::new(Rules::default()).answers(&positions).into_iter().map(Result::unwrap);
        format!("{} null", answers.filter(|answer| answer.outcome == Outcome::Null).count())
    });
}

fn main() {
    let normal = Rules::default;
    for text in ["(2,1000000;6,4)", "(1,1000001;600000,400000)", "999999999999999999 999999999999999998 1"] {
        time_outcome("theorem", normal(), text);
    }
    time_outcome("theorem, take 1-3, misère", normal().misere().take(1..=3).unwrap(), "1000000000000000000");
    for text in ["(3,13510;7000,6500,7)", "(1,2,2000;700,650,649)", "(1000000000000,1000000000005;6,4)"] {
        time_outcome("prover", normal(), text);
    }
    for text in MANY_ROWS {
        time_outcome("many rows", normal(), text);
        time_outcome("many rows, misère", normal().misere(), text);
    }
    for text in LARGE_PRODUCTS {
        time_outcome("product", normal(), text);
    }
    time_outcome("general", normal(), "(12,13,14;11,10|12,4)");
    time_outcome("general, take 2,3,5", normal().take([2, 3, 5]).unwrap(), "(90,100;90,80)");
    time_outcome("refusal", normal(), "(1000,2000,3000,4000;3500,2500,1500)");
    time_batch(60, 1_000_000);

    let family = (0..=2000).map(|x| Position::new([x], [6, 4], Heat::Cold));
    time_completions("complete x,?;6,4 to 2000", &family.collect_vec());
    let family = (0..=255).cartesian_product(0..=255).map(|(x, y)| Position::new([x, y], [3, 1], Heat::Cold));
    time_completions("complete x,y,?;3,1 to 255", &family.collect_vec());
}
