//! Reading a position as people type it.
//!
//! It does without `winnow`, since most of it is hints for mistakes, and it reads millions of lines.

use std::str::FromStr;

use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::game::position::{Component, MostlyOne, Position};

/// The longest text of one position, in bytes.
pub(super) const LONGEST_TEXT: usize = 100_000;
/// How many characters an error shows on each side of the fault.
const CONTEXT: usize = 40;
/// What stands around a position in TeX and Markdown, and the quotes that the command prompt of Windows passes on.
const MARKUP: [(&str, &str); 6] =
    [("$$", "$$"), ("$", "$"), (r"\(", r"\)"), (r"\[", r"\]"), ("`", "`"), ("'", "'")];
/// The no-break and thin spaces with which long numbers are set.
const DIGIT_SPACES: [char; 7] =
    ['\u{a0}', '\u{2006}', '\u{2007}', '\u{2008}', '\u{2009}', '\u{200a}', '\u{202f}'];

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.len() > LONGEST_TEXT {
            return Err(Error::input(format!("a position may be at most {LONGEST_TEXT} bytes long")));
        }
        let mut parser = Parser { text, at: 0 };
        let closing = parser.open_markup();
        let mut components = MostlyOne::from([parser.component()?]);
        while parser.eat(&['+']) {
            components.push(parser.component()?);
        }
        if !closing.is_empty() && !parser.eat_text(closing) {
            return Err(parser.missing(closing));
        }
        match parser.peek() {
            None => Ok(Self::sum(components)),
            Some(_) => Err(parser.unexpected()),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    /// Skips spaces and gives the next character.
    #[inline]
    fn peek(&mut self) -> Option<char> {
        match self.text.as_bytes().get(self.at) {
            Some(&byte) if byte.is_ascii_graphic() => Some(byte.into()),
            _ => self.skip_spaces(),
        }
    }

    fn skip_spaces(&mut self) -> Option<char> {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    #[inline]
    fn eat(&mut self, any_of: &[char]) -> bool {
        let found = self.peek().is_some_and(|next| any_of.contains(&next));
        self.at += usize::from(found);
        found
    }

    fn eat_text(&mut self, text: &str) -> bool {
        self.peek();
        let found = self.text[self.at..].starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Passes a `$` or the like, and gives what must close it.
    fn open_markup(&mut self) -> &'static str {
        if !matches!(self.peek(), Some('$' | '\\' | '`' | '\'')) {
            return "";
        }
        MARKUP.iter().find(|(opening, _)| self.eat_text(opening)).map_or("", |(_, closing)| closing)
    }

    /// Passes an opening bracket, and gives the one that closes it.
    fn open_bracket(&mut self) -> Option<char> {
        let closing = match self.peek()? {
            '(' => ')',
            '[' => ']',
            '{' => '}',
            _ => return None,
        };
        self.at += 1;
        Some(closing)
    }

    fn close_bracket(&mut self, closing: char) -> Result<()> {
        if self.eat(&[closing]) { Ok(()) } else { Err(self.missing(&closing.to_string())) }
    }

    fn digits(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.bytes().take_while(u8::is_ascii_digit).count();
        self.at += length;
        &rest[..length]
    }

    fn component(&mut self) -> Result<Component> {
        let first = self.peek();
        let start = self.at;
        if !first.is_some_and(|first| first.is_ascii_digit() || "([{;/".contains(first)) {
            return Err(match first {
                None => self.fault(start, "expected a position, such as (2,9;6,4)"),
                Some(_) => self.unexpected(),
            });
        }
        let closing = self.open_bracket();
        if let Some(closing) = closing
            && matches!(self.peek(), Some('(' | '[' | '{'))
        {
            return self.pair_of_lists(closing);
        }
        let mut marked = Vec::new();
        let mut spices = MostlyOne::new();
        let bland = self.rows(&[','], Some(&mut marked))?;
        let mut more = self.eat(&[';', '/']);
        while more {
            spices.push(self.rows(&[',', ';'], None)?);
            more = self.eat(&['|']);
        }
        if !marked.is_empty() && spices.iter().all(Vec::is_empty) {
            spices.clear();
        }
        spices.extend(marked.into_iter().map(|row| vec![row]));
        closing.map_or(Ok(()), |closing| self.close_bracket(closing))?;
        let hot = self.heat(spices.len().max(1))?;
        Ok(Component::new(bland, spices, hot))
    }

    /// The rest of `((1, 2), (3,))`: the bland rows and the spicy ones, as a program prints them.
    fn pair_of_lists(&mut self, closing: char) -> Result<Component> {
        let bland = self.list()?;
        self.eat(&[',']);
        let spicy = self.list()?;
        self.close_bracket(closing)?;
        Ok(Component::new(bland, MostlyOne::from([spicy]), self.heat(1)?))
    }

    fn list(&mut self) -> Result<Vec<u64>> {
        let Some(closing) = self.open_bracket() else {
            return Err(self.fault(self.at, "expected the spicy rows, as in ((2, 9), (6, 4))"));
        };
        let rows = self.rows(&[','], None)?;
        self.close_bracket(closing).map(|()| rows)
    }

    /// Reads rows split by spaces or separators. Where marks are allowed, rows with a `*` go to `marked`.
    fn rows(&mut self, separators: &[char], mut marked: Option<&mut Vec<u64>>) -> Result<Vec<u64>> {
        // One allocation of the right size, for all but the longest lists.
        let mut rows = SmallVec::<[u64; 32]>::new();
        let mut promised = false;
        while self.peek().is_some_and(|next| next.is_ascii_digit()) {
            let row = self.number()?;
            match &mut marked {
                Some(marked) if self.eat(&['*']) => marked.push(row),
                _ => rows.push(row),
            }
            promised = self.eat(separators);
        }
        match self.peek() {
            Some('-') => Err(self.unexpected()),
            Some(')') if promised && self.follows_tuple_of_one() => Ok(rows.to_vec()),
            _ if promised => Err(self.fault(self.at, "expected the length of a row")),
            _ => Ok(rows.to_vec()),
        }
    }

    /// Whether the text so far ends as `(3,` does, which is how Python writes a tuple of one.
    fn follows_tuple_of_one(&self) -> bool {
        let before = self.text[..self.at].strip_suffix(',');
        before.is_some_and(|before| before.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('('))
    }

    fn number(&mut self) -> Result<u64> {
        let start = self.at;
        let digits = self.digits();
        // 1,000 would otherwise be read as the rows 1 and 0, and 12 345 with a no-break space as 12 and 345.
        let is_set_apart = || {
            let before = self.text[..start].strip_suffix(DIGIT_SPACES);
            before.is_some_and(|before| before.ends_with(|c: char| c.is_ascii_digit()))
        };
        if digits.len() == 3 && start > 1 && (digits.starts_with('0') || is_set_apart()) {
            return Err(self.fault(start, "write a long row without separators, as 1000"));
        }
        digits.parse().map_err(|_| self.fault(start, &format!("a row has at most {} sticks", u64::MAX)))
    }

    fn heat(&mut self, spices: usize) -> Result<Option<usize>> {
        if !self.eat(&['H', 'h']) {
            return Ok(None);
        }
        self.peek();
        let start = self.at;
        match self.digits() {
            "" if spices == 1 => Ok(Some(0)),
            "" => Err(self.fault(start, &format!("say which spice is hot, from H1 to H{spices}"))),
            digits => match digits.parse::<usize>() {
                Ok(spice) if (1..=spices).contains(&spice) => Ok(Some(spice - 1)),
                _ if spices == 1 => Err(self.fault(start, "there is one spice, so write H alone")),
                _ => Err(self.fault(start, &format!("the spices are numbered from 1 to {spices}"))),
            },
        }
    }

    fn missing(&mut self, closing: &str) -> Error {
        match self.peek() {
            None | Some('+' | 'H' | 'h' | ')' | ']' | '}' | '$') => {
                self.fault(self.at, &format!("expected `{closing}`"))
            }
            Some(_) => self.unexpected(),
        }
    }

    fn unexpected(&mut self) -> Error {
        let found = self.peek().unwrap_or(' ');
        let hint = match found {
            '-' => "a row cannot be negative, or a range",
            '.' => "a row is a whole number of sticks",
            '|' => "it splits the spices, which follow a `;`, as in (1,2;4,3|5)",
            '*' => "it follows a bland row that may not be played twice running, as in 3*,4,5",
            '(' => "join the components of a sum with `+`",
            _ => "a position looks like (2,9;6,4) or (2,9;6,4)H",
        };
        let shown =
            if found.is_ascii_graphic() { found.to_string() } else { found.escape_debug().to_string() };
        self.fault(self.at, &format!("unexpected `{shown}`: {hint}"))
    }

    /// The message, then the text with a caret under the byte `at`.
    fn fault(&self, at: usize, message: &str) -> Error {
        let printable = |character: char| if character.is_control() { ' ' } else { character };
        let column = self.text[..at].chars().count();
        let skipped = column.saturating_sub(CONTEXT);
        let excerpt: String = self.text.chars().skip(skipped).take(2 * CONTEXT).map(printable).collect();
        let indent = " ".repeat(column - skipped);
        Error::input(format!("bad position at character {}: {message}\n  {excerpt}\n  {indent}^", column + 1))
    }
}
