//! The library's remedies, in the words of the command line.

use std::fmt::Display;
use std::path::Path;

use crate::error::Error;
use crate::rank::Space;
use crate::remedy::Remedy;

pub fn with_advice(error: &Error) -> String {
    error.worded(advice)
}

/// One word for this system's shell. The command prompt of Windows knows no single quotes.
pub fn quoted(word: impl Display) -> String {
    if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.to_string().replace('\'', r"'\''"))
    }
}

/// The flag that selects a table, after a space.
pub fn table_flag(dir: &Path) -> String {
    format!(" --table {}", quoted(dir.display()))
}

/// The flags that select a space, each after a space.
pub fn space_flags(space: Space) -> String {
    let bounds = [
        ("bland-rows", space.bland.rows),
        ("spicy-rows", space.spicy.rows),
        ("longest-bland", space.bland.longest),
        ("longest-spicy", space.spicy.longest),
    ];
    let bounds = bounds.into_iter().filter_map(|(flag, bound)| Some(format!(" --{flag} {}", bound?)));
    bounds.chain(space.is_misere().then(|| " --misere".to_owned())).collect()
}

fn advice(remedy: &Remedy) -> String {
    let words = match remedy {
        Remedy::MoreMemory { least_bytes } => {
            &format!("the least that would do is --memory {}M", least_bytes >> 20)
        }
        Remedy::LessMemory => "try a lower --memory",
        Remedy::MoreDisk => "make room, or choose another --table or a lower --max-total",
        Remedy::LowerTotal => "give a lower --max-total",
        Remedy::NarrowerSpace => "give a lower --max-total, or bounds such as --bland-rows 3 --spicy-rows 2",
        Remedy::MakeTable => {
            "name another with --table, or make one with `spicy-nim generate --max-total 64`"
        }
        Remedy::RepairTable => "copy the table again, or repair it with `spicy-nim generate`",
        Remedy::RemoveFile => "if it stays unreadable, remove it and run `spicy-nim generate`",
        Remedy::KeepSpace => "leave out the bounds and --misere to extend it, or name another with --table",
        Remedy::KeepForm => {
            "leave out --compact to extend it, or make a compact copy with `compact --to DIR`"
        }
        Remedy::ResumeOrRestart { max_total } => {
            &format!("go on with --max-total {max_total}, name another --table, or discard it with --restart")
        }
        Remedy::MatchRules { takes: true, .. } => "leave out --take or --table",
        Remedy::MatchRules { misere: true, .. } => "add --misere, or leave out --table",
        Remedy::MatchRules { .. } => "leave out --misere or --table",
        Remedy::ExtendTable { dir, reached, max_total } => &format!(
            "the table in {} stops at total {reached}, and `spicy-nim generate --max-total {max_total}` on it would reach it",
            dir.display()
        ),
        &Remedy::NewTable { max_total, misere, bounds, has_other } => {
            let all = if misere { Space::default().misere() } else { Space::default() };
            let flags = space_flags(bounds.map_or(all, |[bland, spicy, longest_bland, longest_spicy]| {
                all.bland_rows(bland)
                    .spicy_rows(spicy)
                    .longest_bland(longest_bland)
                    .longest_spicy(longest_spicy)
            }));
            let place = if has_other || bounds.is_some() { " with a new --table" } else { "" };
            let doubt = if bounds.is_some() { ", if --dry-run says that it fits" } else { "" };
            &format!("`spicy-nim generate --max-total {max_total}{flags}`{place} would reach it{doubt}")
        }
        Remedy::AllowSolver => "leave out --table-only to solve it",
        Remedy::NameEncoding => "save it as UTF-8, or name its encoding, as in --encoding latin1",
        Remedy::ChooseHeader => "choose with --header or --no-header",
        Remedy::ChooseExtras => {
            "say with --weighted that the rest is data, or with --adjacency that it is more moves; \
             or name the columns from and to in a header; or quote a name that holds a separator"
        }
        Remedy::NameMissing(word) => &format!("choose with --as-written or --missing {}", quoted(word)),
        Remedy::TakeAsWritten => "--as-written takes it as it stands",
        Remedy::GiveRange(name) => &format!("give one such as --range {name}=0..63"),
        Remedy::ListValues => "--show lists any number of them",
        Remedy::WaitLonger => "check its machine and the network, or raise --rank-timeout",
        Remedy::MoreSteps => "--max-steps raises it",
    };
    words.to_owned()
}
