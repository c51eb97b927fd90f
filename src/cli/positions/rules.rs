//! The flags that choose a game.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};

use crate::error::{Error, Result};
use crate::game::{Position, Rules, amounts};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Preset {
    /// (1,2,11;4,4), the start of its author's sample game
    Spicy,
    /// 1,3,5,7; whoever takes the last stick wins
    Nim,
    /// 1,3,5,7; whoever takes the last stick loses
    Marienbad,
    /// One row of 20, take 1 to 3; whoever takes the last stick loses
    FortBoyard,
    /// 3,4,5; no row may be played twice running
    NoRepeat,
}

impl Preset {
    fn start(self) -> &'static str {
        match self {
            Self::Spicy => "(1,2,11;4,4)",
            Self::Nim | Self::Marienbad => "1,3,5,7",
            Self::FortBoyard => "20",
            Self::NoRepeat => "3,4,5",
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RulesArgs {
    /// The player who cannot move wins
    #[arg(long)]
    misere: bool,
    /// The amounts that a move may take, such as 1-3 or 2,3,5 [default: any]
    #[arg(long, value_name = "AMOUNTS", value_delimiter = ',', value_parser = amounts)]
    take: Vec<RangeInclusive<u64>>,
    /// No row may be played twice running; for some rows only, mark them: '3*,4*,5'
    #[arg(long)]
    no_repeat: bool,
    /// A known game: its rules, and its start if no position is given
    #[arg(long, value_enum, value_name = "NAME", ignore_case = true)]
    game: Option<Preset>,
}

impl RulesArgs {
    /// The rules of the game, if one is named, changed by the other flags.
    pub fn rules(&self) -> Result<Rules> {
        let mut rules = Rules::default();
        if self.misere || matches!(self.game, Some(Preset::Marienbad | Preset::FortBoyard)) {
            rules = rules.misere();
        }
        if !self.take.is_empty() {
            rules.take(self.take.iter().cloned().flatten())
        } else if self.game == Some(Preset::FortBoyard) {
            rules.take(1..=3)
        } else {
            Ok(rules)
        }
    }

    /// Reads a position. Use this and not `parse`, which knows nothing of `--no-repeat`.
    pub fn position(&self, text: &str) -> Result<Position> {
        Ok(self.adapt(text.parse()?))
    }

    /// A position as `--no-repeat` has it.
    pub fn adapt(&self, position: Position) -> Position {
        if self.forbids_repeats() { position.no_repeat() } else { position }
    }

    fn forbids_repeats(&self) -> bool {
        self.no_repeat || self.game == Some(Preset::NoRepeat)
    }

    /// A bound on the terms and spices of a position past its first, found without reading it.
    pub fn most_extra_groups(&self, text: &str) -> usize {
        if self.forbids_repeats() {
            return text.len() / 2;
        }
        text.bytes().filter(|byte| matches!(byte, b'+' | b'|' | b'*')).count()
    }

    /// The start of the game that `--game` names.
    pub fn start(&self) -> Option<Position> {
        self.game.map(|game| self.position(game.start()).expect("every preset is a position"))
    }

    /// The position given, else the start of the named game.
    pub fn position_or_start(&self, text: Option<&str>) -> Result<Position> {
        match text {
            Some(text) => self.position(text),
            None => self
                .start()
                .ok_or_else(|| Error::input("give a position, such as '(2,9;6,4)', or --game NAME")),
        }
    }
}
