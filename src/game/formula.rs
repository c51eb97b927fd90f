//! The names of the proved formulas for a completion, and their words.

use std::fmt;

/// The formula that gives a completion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Formula {
    OneBlandRow,
    Parity,
    SingleSticks,
    RuleOfTwo,
    RuleOfThree,
    OneSpicyRow,
    Carry,
    ShortSpicyRows,
    /// This and the next two are found by `solve`.
    Automaton {
        states: usize,
    },
    BesideFour,
    Period {
        period: u64,
        preperiod: u64,
    },
}

impl Formula {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::OneBlandRow => "one bland row",
            Self::Parity => "parity rule",
            Self::SingleSticks => "single sticks",
            Self::RuleOfTwo => "rule of two",
            Self::RuleOfThree => "rule of three",
            Self::OneSpicyRow => "one spicy row",
            Self::Carry => "carry rule",
            Self::ShortSpicyRows => "short spicy rows",
            Self::Automaton { .. } => "shift automaton",
            Self::BesideFour => "beside four",
            Self::Period { .. } => "periodicity",
        }
    }
}

/// Where it applies, and its name.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match self {
            Self::OneBlandRow => "one bland row is null when it has as many sticks as the spicy rows",
            Self::Parity => {
                "beside a single bland stick, the null row is one longer than the spicy rows together if these are \
                 all even, and else one shorter"
            }
            Self::SingleSticks => {
                "beside bland single sticks, the null row is as long as the spicy rows together, less one for each \
                 single stick that an odd spicy row matches, plus one if an odd number are left"
            }
            Self::RuleOfThree => {
                "beside a bland row of 3, the null row is three longer than the spicy rows together if these are all \
                 multiples of 4, or three or more rows of at least 9"
            }
            Self::RuleOfTwo => {
                "beside a bland row of 2, the null row is within two sticks of the spicy rows together, and their \
                 lengths say where"
            }
            Self::OneSpicyRow => {
                "with one spicy row, a cold position is null when the XOR of all rows is 0, as in nim"
            }
            Self::Carry => {
                "with no spicy row longer than 2, the null row follows from the binary digits of the rows"
            }
            Self::ShortSpicyRows => {
                "with two bland rows and no spicy row longer than 3, bland and spicy sticks must balance, but for \
                 two exceptions"
            }
            Self::Automaton { states } => &format!(
                "beside the shorter bland rows, an automaton of {states} states, proved for all spicy rows, reads \
                 them and gives the null row"
            ),
            Self::BesideFour => {
                "beside a bland row of at most 4, with no spicy row longer than 8, the null row follows from the \
                 numbers of spicy rows of each length"
            }
            Self::Period { period, preperiod } => &format!(
                "as the second longest bland row x grows and the shorter and spicy rows stay, the null row less x \
                 is proved to have period {period} from x = {preperiod}"
            ),
        };
        write!(f, "{words} ({})", self.name())
    }
}
