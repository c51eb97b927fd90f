//! Kernels and Grundy values of acyclic graphs.

mod dot_reader;
mod dot_tokens;
mod dot_writer;
mod doubts;
mod edges;
mod file;
mod game_graph;
mod kernel;
mod named;
mod options;

#[cfg(feature = "cli")]
pub(crate) use dot_reader::opens_digraph;
pub use file::GraphReader;
pub use kernel::{Kernel, Vertex};
pub use named::{Graph, LoadedGraph};
