//! Kernels and Grundy values of acyclic graphs.

mod dot_reader;
mod dot_tokens;
mod dot_writer;
mod doubts;
mod edge_list;
mod file;
mod game_graph;
mod kernel;
mod named;

pub(crate) use edge_list::Header;
pub(crate) use file::Hints;
pub use kernel::{Kernel, Vertex};
pub use named::Graph;
