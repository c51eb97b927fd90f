//! A set of parts, seen as the blocks that they hold.

use std::collections::VecDeque;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bytemuck::{bytes_of, cast_slice};
use xxhash_rust::xxh3::Xxh3;

use super::frames::BlockReader;
use super::manifest::{Form, Manifest};
use super::part::{Entry, Part, open, space_numbers};
use super::plane::Shape;
use super::verify::damaged;
use crate::error::Result;
use crate::game::Heat;
use crate::rank::{BlockId, Index, MAX_TOTAL};

/// Rebuilding a chain reads many small blocks from a few parts, but a table can have thousands.
const OPEN_FILES: usize = 16;

pub(crate) struct Shelf {
    pub dir: PathBuf,
    pub form: Form,
    parts: Vec<Part>,
    /// For each bland total, the places of the parts that reach it.
    by_bland: Vec<Vec<usize>>,
    /// By part number, the latest first.
    open_files: Mutex<VecDeque<(u64, Arc<File>)>>,
}

impl Shelf {
    pub fn new(dir: &Path, form: Form, parts: Vec<Part>) -> Self {
        let mut shelf = Self {
            dir: dir.to_owned(),
            form,
            parts: Vec::new(),
            by_bland: Vec::new(),
            open_files: Mutex::default(),
        };
        parts.into_iter().for_each(|part| shelf.add(part));
        shelf
    }

    pub fn add(&mut self, part: Part) {
        for bland in part.summary.bland.clone().take_while(|&bland| bland <= MAX_TOTAL) {
            self.by_bland.resize(self.by_bland.len().max(bland as usize + 1), Vec::new());
            self.by_bland[bland as usize].push(self.parts.len());
        }
        self.parts.push(part);
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    fn candidates(&self, block: BlockId) -> impl Iterator<Item = &Part> {
        let parts = self.by_bland.get(block.bland as usize).into_iter().flatten().map(|&at| &self.parts[at]);
        parts.filter(move |part| part.summary.layers.contains(&block.layer()))
    }

    /// A damaged part is an error only if no other part has the block.
    pub(super) fn find(&self, block: BlockId) -> Result<(&Part, Entry)> {
        let mut failure = None;
        for part in self.candidates(block) {
            match part.entries() {
                Ok(entries) => {
                    if let Ok(at) = entries.binary_search_by_key(&block, |entry| entry.block) {
                        return Ok((part, entries[at]));
                    }
                }
                Err(error) => failure = Some(error),
            }
        }
        Err(failure.unwrap_or_else(|| damaged(&self.dir, format_args!("no part holds {block}"))))
    }

    pub fn holds(&self, block: BlockId) -> bool {
        self.candidates(block).next().is_some() && self.find(block).is_ok()
    }

    /// How many bits of a stored plane are set.
    pub fn null_count(&self, block: BlockId, heat: Heat) -> Result<u64> {
        let (_, entry) = self.find(block)?;
        Ok(if heat == Heat::Hot { entry.hot_null } else { entry.cold_null })
    }

    fn file(&self, part: &Part) -> Result<Arc<File>> {
        let mut files = self.open_files.lock().unwrap();
        if let Some((_, file)) = files.iter().find(|(number, _)| *number == part.summary.number) {
            return Ok(Arc::clone(file));
        }
        let file = Arc::new(open(&part.path)?);
        files.truncate(OPEN_FILES - 1);
        files.push_front((part.summary.number, Arc::clone(&file)));
        Ok(file)
    }

    pub(super) fn open(&self, index: &Index, block: BlockId) -> Result<BlockReader<'_>> {
        let (part, entry) = self.find(block)?;
        BlockReader::new(&part.path, self.file(part)?, entry, self.form, Shape::of(index, block).words())
    }

    /// Fills `words` with a stored plane.
    pub fn decode(&self, index: &Index, block: BlockId, heat: Heat, words: &mut [u64]) -> Result<()> {
        self.open(index, block)?.decode(heat, 0, words)
    }

    /// A hash of the space and of every bit up to a layer, however they were computed and stored.
    pub fn digest(&self, index: &Index, max_total: u32) -> Result<String> {
        let mut digest = Xxh3::new();
        digest.update(cast_slice(&space_numbers(index.space)));
        digest.update(&max_total.to_le_bytes());
        for block in (0..=max_total).flat_map(|layer| index.stored(layer)) {
            digest.update(bytes_of(&block));
            digest.update(&self.find(block)?.1.hash.to_le_bytes());
        }
        Ok(format!("{:032x}", digest.digest128()))
    }

    /// Makes these parts the table, which is complete up to `max_total`.
    pub fn commit(&self, index: &Index, max_total: Option<u32>) -> Result<()> {
        let digest = max_total.map(|total| self.digest(index, total)).transpose()?.unwrap_or_default();
        let needed = self.parts.iter().filter(|part| Some(*part.summary.layers.start()) <= max_total);
        let parts = needed.map(|part| part.summary.clone()).collect();
        Manifest { space: index.space, form: self.form, max_total, digest, parts }.commit(&self.dir)
    }
}
