//! Plots and heat maps as the bytes of PNG files. The font is built in, so they look the same on every machine.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::family::Family;
use crate::error::{Error, ErrorKind, Result};
use crate::table::SidesCensus;

const FONT: &str = "spicy-nim";
const INK: RGBColor = RGBColor(54, 92, 141);
const NOTHING: RGBColor = RGBColor(215, 215, 215);

type Canvas<'a> = DrawingArea<BitMapBackend<'a>, Shift>;
type Drawn = std::result::Result<(), Box<dyn std::error::Error>>;

/// Draws the share of null positions for each bland and spicy total, cold beside hot.
pub(crate) fn draw_sides(rows: &[SidesCensus]) -> Result<Vec<u8>> {
    let rows = rows.iter().filter(|row| row.positions > 0).collect_vec();
    let exponent =
        |null: u128, row: &SidesCensus| (null > 0).then(|| (null as f64 / row.positions as f64).log10());
    let lowest =
        rows.iter().flat_map(|row| [exponent(row.cold_null, row), exponent(row.hot_null, row)]).flatten();
    let scale = Scale {
        name: "share of null positions (grey: none)".into(),
        values: lowest.fold(-1.0, f64::min).floor()..0.0,
        label: |exponent| match exponent as i32 + 2 {
            power @ -4.. => format!("{}%", 10f32.powi(power)),
            power => format!("1e{power}%"),
        },
    };
    let extent =
        |side: fn(&SidesCensus) -> u32| 0..=rows.iter().map(|row| side(row).into()).max().unwrap_or(0);
    let axes = [
        Axis::new("bland sticks", extent(|row| row.bland)),
        Axis::new("spicy sticks", extent(|row| row.spicy)),
    ];
    picture((1400, 660), |canvas| {
        let (maps, legend) = canvas.split_horizontally(canvas.dim_in_pixel().0 - scale.room());
        for (panel, hot) in maps.split_evenly((1, 2)).iter().zip([false, true]) {
            let cells = rows.iter().map(|row| {
                let null = if hot { row.hot_null } else { row.cold_null };
                ([row.bland.into(), row.spicy.into()], exponent(null, row))
            });
            heat_map(panel, if hot { "Hot positions" } else { "Cold positions" }, &axes, &scale, cells)?;
        }
        scale.draw(&legend)
    })
}

/// Draws the completing rows of a family, in the order of its members: a plot for one variable, a heat
/// map for two. Members without a row are left out of a plot, and grey in a map.
pub(crate) fn draw_completions(family: &Family, rows: &[Option<u64>]) -> Result<Vec<u8>> {
    family.check_drawable()?;
    let title = format!("The row F that makes {family} null");
    let axes = family.ranges().iter().map(|range| Axis::new(&range.name, range.values.clone())).collect_vec();
    let members = || family.members().zip(rows.iter().copied());
    if let [axis] = &axes[..] {
        let points =
            members().filter_map(|(x, row)| Some((x[0], (i128::from(row?) - i128::from(x[0])) as f64)));
        return picture((1100, 600), |canvas| plot(canvas, &title, axis, &points.collect_vec()));
    }
    let values = span(rows.iter().flatten().map(|&row| row as f64));
    let scale = Scale {
        name: if rows.contains(&None) { "F (grey: unknown)" } else { "F" }.into(),
        values: values.start..values.end.max(values.start + 1.0),
        label: whole,
    };
    picture((1000, 890), |canvas| {
        let (map, legend) = canvas.split_horizontally(canvas.dim_in_pixel().0 - scale.room());
        let cells = members().map(|(at, row)| ([at[0], at[1]], row.map(|row| row as f64)));
        heat_map(&map, &title, &axes, &scale, cells)?;
        scale.draw(&legend)
    })
}

fn picture((width, height): (u32, u32), draw: impl FnOnce(&Canvas) -> Drawn) -> Result<Vec<u8>> {
    let render = |file: &mut Vec<u8>| -> Drawn {
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| "the built-in font is unreadable")?;
        let mut pixels = vec![u8::MAX; 3 * (width * height) as usize];
        draw(&BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area())?;
        let mut encoder = png::Encoder::new(file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        Ok(writer.finish()?)
    };
    let mut file = Vec::new();
    render(&mut file).map_err(|cause| Error::new(ErrorKind::Io, format!("cannot draw: {cause}")))?;
    Ok(file)
}

/// Whole numbers along an edge. Coordinates count from the first, since floats cannot tell long rows apart.
struct Axis<'a> {
    name: &'a str,
    values: RangeInclusive<u64>,
    origin: u64,
}

impl<'a> Axis<'a> {
    fn new(name: &'a str, values: RangeInclusive<u64>) -> Self {
        // A round origin keeps the ticks on round values.
        let step = 10u64.pow((values.end() - values.start()).max(1).ilog10() + 1);
        Self { name, origin: values.start() / step * step, values }
    }

    fn at(&self, value: u64) -> f64 {
        (value - self.origin) as f64
    }

    fn extent(&self) -> Range<f64> {
        self.at(*self.values.start()) - 0.5..self.at(*self.values.end()) + 0.5
    }

    fn label(&self, at: f64) -> String {
        if is_whole(at) { self.origin.saturating_add(at.round() as u64).to_string() } else { String::new() }
    }

    fn digits(&self) -> u32 {
        self.values.end().max(&1).ilog10() + 1
    }

    fn ticks(&self) -> usize {
        (self.values.end() - self.values.start() + 1).min((44 / self.digits()).min(11).into()) as usize
    }
}

fn is_whole(value: f64) -> bool {
    (value - value.round()).abs() < 1e-6
}

fn whole(value: f64) -> String {
    (value.round() as i128).to_string()
}

fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) = values.minmax().into_option().unwrap_or_default();
    low..high
}

/// The meaning of a heat map's colours.
struct Scale {
    name: String,
    values: Range<f64>,
    label: fn(f64) -> String,
}

impl Scale {
    fn colour(&self, share: f64) -> RGBColor {
        ViridisRGB::get_color(share.clamp(0.0, 1.0))
    }

    fn colour_of(&self, value: f64) -> RGBColor {
        self.colour((value - self.values.start) / self.width())
    }

    fn width(&self) -> f64 {
        (self.values.end - self.values.start).max(1.0)
    }

    /// The pixels across that the legend needs.
    fn room(&self) -> u32 {
        let Range { start, end } = self.values;
        80 + 10
            * [start, (start + 1.0).min(end), end]
                .map(|at| (self.label)(at).len().max(3) as u32)
                .into_iter()
                .fold(0, u32::max)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        const BANDS: u32 = 256;
        let mut chart = ChartBuilder::on(canvas)
            .margin_top(50)
            .margin_bottom(65)
            .margin_left(5)
            .margin_right(15)
            .y_label_area_size(self.room() - 45)
            .build_cartesian_2d(0.0..1.0, 0.0..self.width())?;
        let label = |&at: &f64| {
            if is_whole(at) { (self.label)((self.values.start + at).round()) } else { String::new() }
        };
        (chart.configure_mesh().disable_mesh().y_desc(&self.name))
            .y_labels((self.width() as usize).clamp(1, 10) + 1)
            .y_label_formatter(&label)
            .label_style((FONT, 17))
            .draw()?;
        chart.draw_series((0..BANDS).map(|band| {
            let [low, high] = [band, band + 1].map(|edge| f64::from(edge) / f64::from(BANDS));
            Rectangle::new([(0.0, low * self.width()), (1.0, high * self.width())], self.colour(low).filled())
        }))?;
        Ok(())
    }
}

fn heat_map(
    canvas: &Canvas,
    title: &str,
    axes: &[Axis],
    scale: &Scale,
    cells: impl Iterator<Item = ([u64; 2], Option<f64>)>,
) -> Drawn {
    let (x, y) = (&axes[0], &axes[1]);
    let mut chart = ChartBuilder::on(canvas)
        .caption(title, (FONT, 24))
        .margin(15)
        .x_label_area_size(50)
        .y_label_area_size(35 + 10 * y.digits())
        .build_cartesian_2d(x.extent(), y.extent())?;
    (chart.configure_mesh().disable_mesh().label_style((FONT, 17)))
        .x_desc(x.name)
        .y_desc(y.name)
        .x_labels(x.ticks())
        .y_labels(y.ticks())
        .x_label_formatter(&|&at| x.label(at))
        .y_label_formatter(&|&at| y.label(at))
        .draw()?;
    chart.draw_series(cells.map(|([across, up], value)| {
        let corners = [-0.5, 0.5].map(|half| (x.at(across) + half, y.at(up) + half));
        Rectangle::new(corners, value.map_or(NOTHING, |value| scale.colour_of(value)).filled())
    }))?;
    Ok(())
}

fn plot(canvas: &Canvas, title: &str, x: &Axis, points: &[(u64, f64)]) -> Drawn {
    let heights = span(points.iter().map(|&(_, height)| height));
    // The room on top is for the legend.
    let (origin, room) = (heights.start, ((heights.end - heights.start) * 0.05).max(0.5));
    let widest = whole(heights.start).len().max(whole(heights.end).len()) as u32;
    let name = format!("F \u{2212} {}", x.name);
    let mut chart = ChartBuilder::on(canvas)
        .caption(title, (FONT, 24))
        .margin(15)
        .margin_right(30)
        .x_label_area_size(50)
        .y_label_area_size(35 + 10 * widest)
        .build_cartesian_2d(x.extent(), -room..heights.end - origin + 3.0 * room)?;
    (chart.configure_mesh().max_light_lines(0).label_style((FONT, 17)))
        .x_desc(x.name)
        .y_desc(&name)
        .x_labels(x.ticks())
        .x_label_formatter(&|&at| x.label(at))
        .y_label_formatter(&|&at| if is_whole(at) { whole(origin + at) } else { String::new() })
        .draw()?;
    let points = points.iter().map(|&(value, height)| (x.at(value), height - origin));
    let sparse = points.len() <= 300;
    if sparse {
        chart.draw_series(LineSeries::new(points.clone(), INK.mix(0.3)))?;
    }
    (chart.draw_series(points.map(|point| Circle::new(point, if sparse { 3 } else { 1 }, INK.filled())))?)
        .label(&name)
        .legend(|(across, up)| Circle::new((across + 10, up), 3, INK.filled()));
    (chart.configure_series_labels().position(SeriesLabelPosition::UpperRight))
        .label_font((FONT, 17))
        .background_style(WHITE)
        .border_style(NOTHING)
        .draw()?;
    Ok(())
}
