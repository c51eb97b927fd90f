//! What in a graph read from a file is more likely a slip than meant. Names are still taken as they stand.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::graph::named::Graph;

impl Graph {
    /// The vertices that no edge touches, such as a title above an edge list.
    pub(crate) fn lone_vertices(&self) -> impl Iterator<Item = &str> {
        let lone =
            self.moves.node_indices().filter(|&at| self.moves.neighbors_undirected(at).next().is_none());
        lone.map(|at| self.name(at))
    }

    /// A vertex with no move whose name is how some program writes a missing value.
    pub(crate) fn missing_value(&self) -> Option<&'static str> {
        let is_stuck = |at| self.moves.neighbors(at).next().is_none();
        ["NA", "N/A", "#N/A", "NaN", "nan", "None", "NULL"]
            .into_iter()
            .find(|name| self.find(name).is_some_and(is_stuck))
    }

    /// The first two names that look like spellings of one, such as `2` and `2.0`.
    pub(crate) fn lookalikes(&self) -> Option<[&str; 2]> {
        let mut respelled = FxHashMap::default();
        self.names().find_map(|name| {
            let plain = plain_spelling(name);
            if plain == name {
                return None;
            }
            let twin = self.find(&plain).map(|at| self.name(at));
            Some([twin.or_else(|| respelled.insert(plain, name))?, name])
        })
    }
}

fn plain_spelling(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        return name.into();
    }
    match name.parse::<f64>() {
        // Only whole numbers, since 1.1 and 1.10 may well be two sections.
        Ok(number) if number.fract() == 0.0 && number.abs() < 1e15 => number.to_string().into(),
        _ => name.trim().nfkc().flat_map(char::to_lowercase).collect(),
    }
}
