//! Kernels and Grundy values of acyclic graphs.

mod dot_reader;
mod dot_tokens;
mod dot_writer;
#[cfg(feature = "cli")]
mod doubts;
mod edge_cells;
mod edge_dialect;
mod edge_list;
mod edge_rows;
mod file;
mod game_graph;
mod kernel;
mod named;

pub(crate) use dot_reader::opens_digraph;
pub use file::GraphReader;
pub use kernel::{Kernel, Vertex};
pub use named::{Graph, LoadedGraph};
