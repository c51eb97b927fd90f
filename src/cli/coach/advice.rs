//! What `explain` and `play` both tell: the rules, and the move to make.

use textwrap::{Options, WordSplitter};

use crate::error::Result;
use crate::game::{Move, Outcome, Position, Rules};
use crate::solve::Oracle;

/// Breaks long lines between words, where a terminal would cut them anywhere.
pub fn prose(text: &str) -> String {
    let options = Options::new(80).word_splitter(WordSplitter::NoHyphenation).break_words(false);
    textwrap::fill(text, options)
}

/// The fastest win, where that is quick to find.
pub fn winning_move(oracle: &Oracle, position: &Position) -> Result<Option<Move>> {
    match oracle.outcome(position)? {
        Outcome::Null => Ok(None),
        Outcome::NonNull => oracle.best_move(position),
    }
}

/// The rules that bear on this position, a sentence a line.
pub fn rules_in_words(rules: &Rules, position: &Position) -> String {
    let components = position.components();
    let mut text = format!("Rules: {rules}.");
    if components.iter().any(|component| component.spices().len() > 1) {
        let alone = components.iter().flat_map(|component| component.spices()).all(|rows| rows.len() <= 1);
        text += "\nNo spice may be played twice running";
        text += if alone { ", and here each spice is one row." } else { "." };
    } else if !position.is_bland() {
        text += "\nAfter a spicy move the position is hot (H): the next must be in a bland row.";
    } else if rules.is_misere() && rules.amounts(1).next().is_some() {
        text += "\nSo whoever takes the last stick loses.";
    }
    if components.len() > 1 {
        text += "\nA move is made in one component, and each keeps its own heat.";
    }
    prose(&text)
}
