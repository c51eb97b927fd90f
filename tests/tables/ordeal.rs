//! Seeded kills and faults, in every kind of space, with budgets that need many passes and a file of lines.
//!
//! `ORDEALS=300 cargo test --release --test tables ordeal` is the long version.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use fastrand::Rng;
use spicy_nim::{ErrorKind, Heat, Outcome, Position, Table};

use super::{
    CHECKPOINT, LINES, MANIFEST, await_bytes, command, contents, least_memory, run, scratch, verified_digest,
};

const SPACES: [(u32, &str); 7] = [
    (46, ""),
    (46, " --compact"),
    (34, " --misere"),
    (120, " --bland-rows 3 --spicy-rows 2"),
    (70, " --longest-bland 7 --longest-spicy 4"),
    (60, " --bland-rows 6 --longest-bland 14 --spicy-rows 3 --misere --compact"),
    (50, " --spicy-rows 2"),
];

fn ordeals() -> usize {
    std::env::var("ORDEALS").map_or(14, |count| count.parse().unwrap())
}

/// An undisturbed table, and its answers for some positions.
struct Reference {
    total: u32,
    flags: &'static str,
    /// For one, two and three threads.
    least_memory: [u64; 3],
    table: Table,
    answers: Vec<(Position, Outcome)>,
    _dir: tempfile::TempDir,
}

impl Reference {
    fn new((total, flags): (u32, &'static str), random: &mut Rng) -> Self {
        let (dir, args) = (scratch(), format!("generate --max-total {total}{flags}"));
        run(&args, &dir).succeeds();
        let table = Table::open(&dir).unwrap();
        let mut draw = |_| {
            let longest = random.u64(2..=u64::from(total) / 3);
            let [bland, spicy] = [8, 4]
                .map(|rows| (0..random.u32(..rows)).map(|_| random.u64(1..=longest)).collect::<Vec<_>>());
            let position = Position::new(bland, spicy, [Heat::Cold, Heat::Hot][random.usize(..2)]);
            table.outcome(&position).unwrap().map(|outcome| (position, outcome))
        };
        let answers = (0..).filter_map(&mut draw).take(200).collect();
        Self {
            total,
            flags,
            least_memory: [1, 2, 3].map(|threads| least_memory(&format!("{args} --threads {threads}"))),
            table,
            answers,
            _dir: dir,
        }
    }

    /// A run with other threads, another budget and other checkpoints each time.
    fn args(&self, random: &mut Rng) -> String {
        let (threads, every) = (random.u32(1..=3), [0.005, 0.02, 0.05][random.usize(..3)]);
        let memory =
            self.least_memory[threads as usize - 1] + [0, 1 << 20, 2 << 20, 1 << 30][random.usize(..4)];
        format!(
            "generate --max-total {}{} --threads {threads} --memory {memory} --checkpoint-every {every}",
            self.total, self.flags
        )
    }

    /// Gives whether the run was still going.
    fn kill_a_run(&self, dir: &Path, share: f64, random: &mut Rng) -> bool {
        let mut job = command(&self.args(random), dir).stdout(Stdio::null()).spawn().unwrap();
        await_bytes(&mut job, dir, (share * self.table.bytes() as f64) as u64);
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..8000)));
        job.kill().unwrap();
        let status = job.wait().unwrap();
        assert!(status.code().is_none_or(|code| code == 0), "{}: {status}", self.flags);
        status.code().is_none()
    }

    /// Gives how many positions the table answers.
    fn assert_no_wrong_answer(&self, dir: &Path) -> usize {
        let Ok(table) = Table::open(dir) else { return 0 };
        let is_answered = |(position, right): &&(Position, Outcome)| match table.outcome(position) {
            Ok(found) => {
                found.inspect(|found| assert_eq!(found, right, "{position}{}", self.flags)).is_some()
            }
            Err(error) if error.kind() == ErrorKind::Damaged => false,
            Err(error) => panic!("{error}"),
        };
        self.answers.iter().filter(is_answered).count()
    }

    fn assert_finishes(&self, dir: &Path, random: &mut Rng) {
        run(&self.args(random), dir).succeeds();
        assert_eq!(verified_digest(dir), self.table.digest(), "{}", self.flags);
        run(&format!("verify --sample 50 --digest {}", self.table.digest()), dir).succeeds();
        assert_eq!(self.assert_no_wrong_answer(dir), self.answers.len());
        assert_eq!(Table::open(dir).unwrap().census().unwrap(), self.table.census().unwrap());
        assert!([CHECKPOINT, LINES].iter().all(|name| !dir.join(name).exists()));
    }
}

#[test]
fn killed_runs_end_in_the_undisturbed_digest_and_keep_their_answers() {
    let (mut random, mut kills, mut with_checkpoint) = (Rng::with_seed(15), 0, 0);
    let references = SPACES.map(|space| Reference::new(space, &mut random));
    for reference in references.iter().cycle().take(4 * ordeals()) {
        let dir = scratch();
        if random.bool() {
            run(&format!("generate --max-total {}{}", reference.total * 2 / 3, reference.flags), &dir)
                .succeeds();
        }
        let answered = reference.assert_no_wrong_answer(dir.path());
        for share in [0.3, 0.6, 0.9].map(|most| most - 0.3 * random.f64()) {
            kills += usize::from(reference.kill_a_run(dir.path(), share, &mut random));
            with_checkpoint += usize::from(dir.path().join(CHECKPOINT).exists());
            assert!(reference.assert_no_wrong_answer(dir.path()) >= answered, "it answers all that it did");
        }
        reference.assert_finishes(dir.path(), &mut random);
        if kills >= ordeals() && with_checkpoint >= ordeals() / 2 {
            return println!("{kills} kills, {with_checkpoint} of which left a checkpoint");
        }
    }
    panic!("only {kills} kills, {with_checkpoint} of which left a checkpoint");
}

fn spoil(path: &Path, random: &mut Rng) {
    let mut bytes = fs::read(path).unwrap();
    let at = random.usize(..bytes.len().max(1));
    match random.u32(..6) {
        _ if bytes.is_empty() => bytes.push(0),
        0 => return fs::remove_file(path).unwrap(),
        1 => bytes.truncate(at),
        2 => bytes[at..].fill(0),
        // Much of a file of lines is free slots, so this hits every page.
        _ if path.ends_with(LINES) => {
            bytes.iter_mut().skip(at % 4096).step_by(4096).skip(at / 8192).for_each(|byte| *byte ^= 4)
        }
        _ => bytes[at] ^= 1 << random.u32(..8),
    }
    fs::write(path, bytes).unwrap();
}

#[test]
fn faults_in_any_file_end_in_the_undisturbed_digest_with_no_wrong_answer() {
    let (mut random, mut faults) = (Rng::with_seed(16), 0);
    let references = SPACES.map(|space| Reference::new(space, &mut random));
    for reference in references.iter().cycle().take(4 * ordeals()) {
        let (dir, kind) = (scratch(), [".part", MANIFEST, CHECKPOINT, LINES, "census"][faults % 5]);
        run(&format!("generate --max-total {}{}", reference.total * 2 / 3, reference.flags), &dir).succeeds();
        let is_finished = ![CHECKPOINT, LINES].contains(&kind) && random.bool();
        reference.kill_a_run(
            dir.path(),
            if is_finished { 2.0 } else { 0.4 + 0.4 * random.f64() },
            &mut random,
        );
        let files: Vec<_> =
            contents(&dir).into_keys().filter(|name| name.to_str().unwrap().contains(kind)).collect();
        let Some(name) = random.choice(files) else { continue };
        spoil(&dir.path().join(name), &mut random);
        reference.assert_no_wrong_answer(dir.path());
        reference.assert_finishes(dir.path(), &mut random);
        faults += 1;
        if faults == ordeals() {
            return println!("{faults} faults");
        }
    }
    panic!("only {faults} faults");
}
