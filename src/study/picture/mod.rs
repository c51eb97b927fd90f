//! Plots and heat maps, as the bytes of PNG or SVG files.

mod axis;
mod census;
mod charts;
mod family;
mod raster;
mod render;

pub use render::Picture;
