//! Damage is reported by name, never believed, and repaired.

use std::fs;
use std::path::Path;

use spicy_nim::{ErrorKind, GenerateOptions, Heat, Position, Space, Table, generate};
use tempfile::TempDir;

use super::naive::{self, UNLIMITED};
use super::{MANIFEST, compact, contents, copy_of, parts, run, scratch, table_of, verified_digest};

const TOTAL: u32 = 14;

/// A table with a part for every two layers.
fn table_in_parts() -> TempDir {
    let dir = scratch();
    for total in (0..=TOTAL).step_by(2) {
        generate(&dir, &GenerateOptions::new(total)).unwrap();
    }
    dir
}

fn every_position() -> Vec<Position> {
    let sides = naive::solve(TOTAL, UNLIMITED, UNLIMITED, false).into_keys();
    let both = |(bland, spicy): (Vec<_>, Vec<_>)| {
        [Heat::Cold, Heat::Hot].map(|heat| Position::new(bland.clone(), spicy.clone(), heat))
    };
    sides.flat_map(both).collect()
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_damaged_part_is_named_gives_no_wrong_answer_and_is_repaired() {
    let (sound, positions, mut random) = (table_in_parts(), every_position(), fastrand::Rng::with_seed(13));
    let (digest, right) = (verified_digest(&sound), Table::open(&sound).unwrap().outcomes(&positions));
    for round in 0..40 {
        let dir = copy_of(&sound);
        let parts = parts(&dir);
        let at = random.usize(..parts.len());
        let (part, other) = (&parts[at], &parts[(at + random.usize(1..parts.len())) % parts.len()]);
        let size = part.metadata().unwrap().len() as usize;
        match round % 10 {
            0 => fs::remove_file(part).unwrap(),
            1 => edit(part, |bytes| bytes.truncate(random.usize(..size))),
            2 => edit(part, |bytes| bytes.fill(0)),
            3 => edit(part, |bytes| bytes.push(0)),
            4 => edit(part, |own| edit(other, |others| std::mem::swap(own, others))),
            _ => edit(part, |bytes| bytes[random.usize(..size)] ^= 1 << random.u32(..8)),
        }
        run("verify", &dir).fails(1, name(part));
        let mut answered = 0;
        for (found, right) in Table::open(&dir).unwrap().outcomes(&positions).into_iter().zip(&right) {
            match found {
                Ok(found) => {
                    assert_eq!(found, *right.as_ref().unwrap(), "round {round}");
                    answered += usize::from(found.is_some());
                }
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::Damaged);
                    assert!(
                        [part, other].iter().any(|part| error.to_string().contains(name(part))),
                        "{error}"
                    );
                }
            }
        }
        assert!(answered > positions.len() / 2, "round {round}: other parts still answer");
        run("generate --max-total 0", &dir).succeeds();
        assert_eq!(verified_digest(&dir), digest, "round {round}");
    }
}

#[test]
fn a_damaged_manifest_is_named_and_rebuilt() {
    let (sound, mut random) = (table_in_parts(), fastrand::Rng::with_seed(14));
    for round in 0..30 {
        let dir = copy_of(&sound);
        let manifest = dir.path().join(MANIFEST);
        let size = manifest.metadata().unwrap().len() as usize;
        match round % 10 {
            0 => fs::remove_file(&manifest).unwrap(),
            1 => edit(&manifest, |bytes| bytes.truncate(random.usize(..size))),
            2 => edit(&manifest, |bytes| bytes[r#"{"format":"#.len()] ^= 2),
            _ => edit(&manifest, |bytes| bytes[random.usize(..size)] ^= 1 << random.u32(..8)),
        }
        run("lookup 2,5/3,1", &dir).fails(1, MANIFEST);
        run("generate --max-total 0", &dir).succeeds();
        assert_eq!(verified_digest(&dir), verified_digest(&sound), "round {round}");
    }
}

#[test]
fn a_part_of_another_table_is_not_believed() {
    let ((dir, table), (misere, _)) =
        (table_of(Space::default(), 12), table_of(Space::default().misere(), 12));
    let part = &parts(&dir)[0];
    fs::copy(&parts(&misere)[0], part).unwrap();
    run("lookup 2,5/3,1 --table-only", &dir).fails(1, name(part));
    run("generate --max-total 12", &dir).succeeds();
    assert_eq!(verified_digest(&dir), table.digest());
    fs::remove_file(dir.path().join(MANIFEST)).unwrap();
    run("generate --max-total 12", &dir).fails(2, "of different tables");
}

#[test]
fn a_half_copied_table_is_not_taken_for_a_whole_one() {
    let (dir, copy) = (table_in_parts(), scratch());
    let last = parts(&dir).pop().unwrap();
    fs::remove_file(&last).unwrap();
    for args in ["info", "stats", "verify"] {
        run(args, &dir).fails(1, name(&last));
    }
    compact("", &dir, &copy).fails(1, name(&last));
    assert!(contents(&copy).is_empty());
}

#[test]
fn a_compact_copy_has_checksums_of_its_own() {
    let (full, dir) = (table_in_parts(), scratch());
    compact("", &full, &dir).succeeds();
    run("verify --deep", &dir).succeeds();
    let part = &parts(&dir)[0];
    edit(part, |bytes| bytes[5] ^= 4);
    run("verify", &dir).fails(1, name(part));
    run("generate --max-total 0", &dir).succeeds();
    assert_eq!(verified_digest(&dir), verified_digest(&full));
}

#[test]
fn a_manifest_of_another_table_is_noticed_by_every_command() {
    let ((dir, _), (other, _)) = (table_of(Space::default(), 12), table_of(Space::default(), 13));
    fs::copy(other.path().join(MANIFEST), dir.path().join(MANIFEST)).unwrap();
    for args in ["info", "stats", "verify", "lookup 1,2,3", "moves 2,5/3,1", "list --max-total 4"] {
        run(args, &dir).fails(1, "may be of another table");
    }
    let (extended, dir) = (table_in_parts(), table_of(Space::default(), 0).0);
    generate(&dir, &GenerateOptions::new(TOTAL)).unwrap();
    fs::copy(extended.path().join(MANIFEST), dir.path().join(MANIFEST)).unwrap();
    run("info", &dir).fails(1, "spicy-nim-000001.part");
}

#[test]
fn every_byte_of_a_table_is_under_a_checksum() {
    let (dir, _) = table_of(Space::default(), 4);
    let positions = every_position();
    for (name, bytes) in contents(&dir) {
        for at in 0..bytes.len() {
            edit(&dir.path().join(&name), |bytes| bytes[at] ^= 1 << (at % 8));
            let failure = Table::open(&dir).and_then(|table| {
                let held = positions
                    .iter()
                    .filter(|position| position.bland().iter().chain(position.spicy()).sum::<u64>() <= 4);
                held.map(|position| table.outcome(position))
                    .collect::<Result<Vec<_>, _>>()
                    .and(table.census())
            });
            assert_eq!(
                failure.err().map(|error| error.kind()),
                Some(ErrorKind::Damaged),
                "{name:?}, byte {at}"
            );
            fs::write(dir.path().join(&name), &bytes).unwrap();
        }
    }
}

#[cfg(unix)]
#[test]
fn readers_change_nothing_and_need_no_right_to_write() {
    use std::os::unix::fs::PermissionsExt;
    let dir = table_in_parts();
    fs::remove_file(dir.path().join("spicy-nim.lock")).unwrap();
    let before = contents(&dir);
    fs::set_permissions(&dir, fs::Permissions::from_mode(0o555)).unwrap();
    for args in ["info", "stats", "verify --deep", "lookup 2,5/3,1 --table-only"] {
        run(args, &dir).succeeds();
    }
    fs::set_permissions(&dir, fs::Permissions::from_mode(0o755)).unwrap();
    assert!(contents(&dir) == before);
}

#[test]
fn a_census_of_another_table_or_total_is_not_believed() {
    let census = |dir: &TempDir, total: u32| dir.path().join(format!("spicy-nim-census-{total}.3.json"));
    for (space, total) in [(Space::default().misere(), 12), (Space::default(), 11)] {
        let ((dir, table), (other, _)) = (table_of(Space::default(), 12), table_of(space, total));
        fs::copy(census(&other, total), census(&dir, 12)).unwrap();
        run("stats", &dir).fails(1, "not the census that the manifest lists");
        fs::remove_file(dir.path().join(MANIFEST)).unwrap();
        run("generate --max-total 12", &dir).succeeds();
        assert_eq!(verified_digest(&dir), table.digest());
    }
}

#[test]
fn an_extended_table_keeps_only_its_last_census() {
    let dir = table_in_parts();
    let censuses: Vec<_> = contents(&dir).into_keys().filter(|path| name(path).contains("census")).collect();
    assert_eq!(censuses, [Path::new("spicy-nim-census-14.3.json")]);
}
