//! Plots and heat maps, as the bytes of PNG or SVG files.

mod axis;
mod census;
mod charts;
mod family;
mod raster;
mod render;

pub(crate) use census::draw_sides;
pub(crate) use family::{check_drawable, draw_family};
pub(crate) use render::{Look, PictureFormat};
