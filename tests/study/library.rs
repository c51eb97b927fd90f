//! What the commands do, done through the library.

use std::sync::{Arc, Mutex};

use itertools::Itertools;
use spicy_nim::{
    ErrorKind, Family, Heat, Interrupt, ObservedPeriod, Oracle, Picture, Position, Prover, Remedy, Rules,
    Scan, ScanEvent, Space, read_positions,
};

use crate::{naive_outcomes, run_in, table, words};

fn oracle() -> Oracle {
    Oracle::new(Rules::default())
}

#[test]
fn the_members_of_a_family_are_null_and_pass_its_filters() {
    let (nulls, ranges) = (naive_outcomes(22, false), [("x", 1..=4), ("y", 0..=3)]);
    let family =
        Family::new("x,?;y,3", ranges).unwrap().filter("x != 2").unwrap().filter("shift < 2").unwrap();
    let expected = itertools::iproduct!([1, 3, 4], 0..=3, 0..=11)
        .filter(|&(x, y, row)| row < y + 5 && nulls[&Position::new([x, row], [y, 3], Heat::Cold)])
        .map(|(x, y, row)| (vec![x, y], Some(row)))
        .collect_vec();
    let members: Vec<_> = family.members(&oracle()).map_ok(|it| (it.values, it.row)).try_collect().unwrap();
    assert!(members == expected && members.len() > 5, "{members:?}");
    assert_eq!(Family::new("2,?;6,4", []).unwrap().members(&oracle()).next().unwrap().unwrap().row, Some(9));
    #[expect(clippy::reversed_empty_ranges, reason = "it is the fault under test")]
    let empty = Family::new("x,?", [("x", 2..=1)]);
    assert_eq!(empty.unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn a_row_out_of_reach_is_unknown_but_an_interrupt_ends_the_members() {
    let family = Family::new("x,5,7,?;6,4,2", [("x", 8..=9)]).unwrap();
    let rows: Vec<_> = family.members(&oracle().table_only()).map_ok(|it| it.row).try_collect().unwrap();
    assert_eq!(rows, [None, None]);
    let interrupt = Interrupt::new();
    interrupt.raise();
    let members = family.members(&oracle().interrupt(interrupt)).collect_vec();
    assert!(matches!(&members[..], [Err(error)] if error.kind() == ErrorKind::Interrupted));
}

#[test]
fn the_proved_period_is_the_observed_one_and_gives_the_solvers_rows() {
    let (proof, family) =
        (Prover::new().period("n,?;6,4").unwrap(), Family::new("n,?;6,4", [("n", 0..=600)]));
    let rows = family.unwrap().members(&oracle()).map(|member| member.unwrap().row.unwrap()).collect_vec();
    assert!((0..).zip(&rows).all(|(n, &row)| proof.completion(n) == u128::from(row)));
    let differences = (0..).zip(&rows).map(|(n, &row)| row as i64 - n).collect_vec();
    let observed = ObservedPeriod::observe(&differences).unwrap();
    assert_eq!((observed.length as u64, observed.preperiod as u64), (proof.period(), proof.preperiod()));
    assert_eq!((proof.variable(), &*proof.to_string()), ("n", "(n,F;6,4)"));
    let error = Prover::new().max_steps(10).period("x,?;6,4").unwrap_err();
    assert_eq!((error.kind(), error.remedy()), (ErrorKind::OutOfReach, Some(&Remedy::MoreSteps)));
}

#[test]
fn pictures_are_those_of_the_commands() {
    let ((table, dir), family) =
        (table(Space::default(), 12), Family::new("x,?;3,1", [("x", 0..=20)]).unwrap());
    let drawn = |line: &str| {
        run_in(&dir, &words(&format!("{line} --picture p.svg --size 500x300 --title T"))).succeeds();
        std::fs::read(dir.path().join("p.svg")).unwrap()
    };
    let picture = Picture::svg().size(500, 300).unwrap().title("T").unwrap();
    assert!(picture.of_census(&table).unwrap() == drawn("stats --table ."));
    let plot = picture.of_family(&family, &oracle(), Some("shift")).unwrap();
    assert!(plot == drawn("complete x,?;3,1 --range x=0..20 --plot shift"));
    assert!(Picture::png().size(99, 100).is_err() && Picture::png().title("a\nb").is_err());
}

#[test]
fn a_scan_gives_values_beside_its_positions_and_tells_its_progress() {
    let (nulls, told) = (naive_outcomes(8, false), Arc::new(Mutex::new([0, 0])));
    let heard = Arc::clone(&told);
    let scan = Scan::without_table(8).listener(move |event| match event {
        ScanEvent::Started { positions, .. } => heard.lock().unwrap()[0] = positions,
        ScanEvent::Scanned { positions, .. } => heard.lock().unwrap()[1] += positions,
        _ => {}
    });
    let mut positions =
        scan.positions_with(["null", "len(spicy)"].map(|text| text.parse().unwrap())).unwrap();
    while let Some(position) = positions.next().transpose().unwrap() {
        assert_eq!(positions.values(), [nulls[&position].into(), position.spicy().len() as i64]);
    }
    assert_eq!(*told.lock().unwrap(), [nulls.len() as u64 / 2; 2]);
}

#[test]
fn a_game_is_read_from_a_file_and_played_on() {
    let game: Vec<_> = read_positions("# a game\r\n2,8;6,4\r\n2,7;6,4\r\n".as_bytes()).try_collect().unwrap();
    let (rules, oracle) = (Rules::default(), oracle());
    let moves = rules.moves_between(&game).unwrap();
    assert_eq!(moves.iter().map(|played| (played.row(), played.taken())).collect_vec(), [(8, 1)]);
    assert!(rules.moves_between(&[]).unwrap().is_empty());
    let best = oracle.best_move(&game[1]).unwrap().unwrap();
    assert!(naive_outcomes(19, false)[&rules.play(&game[1], best).unwrap()]);
}
