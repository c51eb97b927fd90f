//! A number for each member of a family: a plot for one variable, a heat map for two.

use itertools::Itertools;

use super::axis::Axis;
use super::charts::{GREY, Palette, heat_map, plot};
use super::raster::Raster;
use super::render::{Backend, Canvas, Drawn, Figure, Pen, Picture};
use crate::error::{Error, Result};
use crate::solve::Oracle;
use crate::study::completions::{Completed, Completions};
use crate::study::expression::{Expression, Subject};
use crate::study::family::{Family, MAX_HELD};
use crate::study::pattern::Range;

impl Family {
    pub(crate) fn check_drawable(&self) -> Result<()> {
        match self.ranges().len() {
            1 | 2 if self.len() <= MAX_HELD => Ok(()),
            1 | 2 => Err(Error::input(format!("a picture shows at most {MAX_HELD} positions"))),
            count => {
                Err(Error::input(format!("a picture needs one or two variables; the pattern has {count}")))
            }
        }
    }
}

impl Picture {
    /// A plot for a family of one variable, or a heat map for one of two, with at most 2²² members.
    ///
    /// It shows `plotted`, an expression like those of [`Family::filter`]. By default that is the row less the
    /// variable in a plot, and the row in a map. Where it is out of reach a plot has no point, and a map is grey.
    pub fn of_family(&self, family: &Family, oracle: &Oracle, plotted: Option<&str>) -> Result<Vec<u8>> {
        let plotted = plotted.map(|text| Subject::Variables(&family.names()).scalar(text)).transpose()?;
        family.check_drawable()?;
        let batches: Vec<_> = Completions::new(family, oracle).until_failure().try_collect()?;
        self.of_batches(family, &batches, plotted.as_ref())
    }

    /// The same, for rows that are found already. The family must be drawable.
    pub(crate) fn of_batches(
        &self,
        family: &Family,
        batches: &[Completed],
        plotted: Option<&Expression>,
    ) -> Result<Vec<u8>> {
        let title = match plotted {
            Some(_) => format!("The null positions {family}"),
            None => format!("The row F that makes {family} null"),
        };
        self.render(Marks { family, batches, plotted, title })
    }
}

struct Marks<'a> {
    family: &'a Family,
    batches: &'a [Completed<'a>],
    plotted: Option<&'a Expression>,
    title: String,
}

impl Marks<'_> {
    /// Visits the values of each member's variables, and its number. None is kept, to save memory.
    fn for_each(&self, mut visit: impl FnMut(&[u64], Option<i128>)) -> Result<()> {
        for batch in self.batches {
            let numbers = self.plotted.map(|plotted| batch.evaluate(plotted)).transpose()?;
            for (lane, (values, row)) in batch.members().enumerate() {
                let number = match (&numbers, &values[..]) {
                    (Some(numbers), _) => numbers[lane].map(i128::from),
                    (None, &[x]) => row.map(|row| i128::from(row) - i128::from(x)),
                    (None, _) => row.map(i128::from),
                };
                visit(&values, number);
            }
        }
        Ok(())
    }

    /// The axis of the numbers.
    fn measure(&self) -> Result<Axis> {
        let mut span = None;
        let mut any_unknown = false;
        self.for_each(|_, number| match (number, span) {
            (None, _) => any_unknown = true,
            (Some(number), None) => span = Some((number, number)),
            (Some(number), Some((low, high))) => span = Some((number.min(low), number.max(high))),
        })?;
        let mut name = match (self.plotted, self.family.ranges()) {
            (Some(plotted), _) => plotted.text().split_whitespace().join(" "),
            (None, [x]) => format!("F \u{2212} {}", x.name),
            (None, _) => "F".into(),
        };
        if any_unknown && self.family.ranges().len() == 2 {
            name += " (grey: unknown)";
        }
        if self.plotted.is_some_and(Expression::is_boolean) {
            return Ok(Axis::new(name, 0..=1).spelled(|value| (value != 0).to_string()));
        }
        let (low, high) = span.unwrap_or_default();
        Ok(Axis::new(name, low..=high))
    }
}

impl Figure for Marks<'_> {
    fn size(&self) -> [u32; 2] {
        if self.family.ranges().len() == 1 { [1100, 600] } else { [1000, 890] }
    }

    fn title(&self) -> &str {
        &self.title
    }

    fn draw<B: Backend>(self, canvas: &Canvas<B>, pen: &mut Pen) -> Drawn {
        let axis = |Range { name, values }: &Range| {
            Axis::new(name, (*values.start()).into()..=(*values.end()).into())
        };
        let ranges = self.family.ranges();
        let measure = self.measure()?;
        if let [range] = ranges {
            let x = axis(range);
            let mut points = Vec::new();
            self.for_each(|values, number| {
                points.extend(number.map(|y| (x.at(values[0].into()), measure.at(y))))
            })?;
            return plot(canvas, pen, &[x, measure], &points);
        }
        let axes = [axis(&ranges[0]), axis(&ranges[1])];
        let palette = Palette { axis: measure, is_whole: true };
        let mut cells = Raster::blank(axes.each_ref().map(Axis::count));
        self.for_each(|values, number| {
            let cell = [0, 1].map(|edge| (values[edge] - ranges[edge].values.start()) as usize);
            cells.set(cell, number.map_or(GREY, |number| palette.colour(palette.axis.at(number))));
        })?;
        heat_map(&palette.draw_key(canvas, pen, 0)?, pen, &axes, cells)
    }
}
