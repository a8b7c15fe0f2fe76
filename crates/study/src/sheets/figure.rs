//! What a figure draws, as a table.

use cliffscope_core::text::number;
use cliffscope_core::{Dataset, Estimate};
use cliffscope_figures::{Axis, Figure, Layer, Marks, Region, Subject};

use crate::{Cell, Sheet};

fn point(axis: &Axis, value: f64) -> Cell {
    let category = axis.categories.get(value.round().max(0.0) as usize);
    category.map_or_else(|| Cell::number(Some(value), ""), Cell::text)
}

fn span(axis: &Axis, ends: [f64; 2]) -> Cell {
    match axis.categories.is_empty() {
        true => Cell::text(ends.map(number).join(" to ")),
        false => point(axis, ends[0].midpoint(ends[1])),
    }
}

fn lines(figure: &Figure) -> impl Iterator<Item = &[[f64; 2]; 2]> {
    figure.layers.iter().flat_map(|layer| match &layer.marks {
        Marks::Lines(lines) => lines.as_slice(),
        _ => &[],
    })
}

/// The ends of the whisker that stands on a bar.
fn whisker(figure: &Figure, bar: &Region) -> Option<[f64; 2]> {
    let is_upright = |line: &&[[f64; 2]; 2]| {
        line.iter()
            .all(|end| (end[0] - bar.x[0].midpoint(bar.x[1])).abs() < 1e-9)
    };
    Some(lines(figure).find(is_upright)?.map(|end| end[1]))
}

fn describe(dataset: &Dataset, subject: Subject) -> String {
    let one = |own: u32| format!("row {}, {}", dataset.row_number(own), dataset.smiles(own));
    match subject {
        Subject::Molecule(own) if dataset.all().contains(&own) => one(own),
        Subject::Pair(a, b) if dataset.all().contains(&a.max(b)) => {
            format!("{}; {}", one(a), one(b))
        }
        _ => String::new(),
    }
}

/// Each mark's x and y, and what it stands for. Plain lines are guides, or whiskers.
fn marks(dataset: &Dataset, figure: &Figure, layer: &Layer) -> Vec<([Cell; 2], String)> {
    let at = |[x, y]: [f64; 2]| [point(&figure.x, x), point(&figure.y, y)];
    let bar = |own: &Region| {
        let value = if own.y[0] < 0.0 { own.y[0] } else { own.y[1] };
        let interval = whisker(figure, own).filter(|_| !figure.x.categories.is_empty());
        (
            [
                span(&figure.x, own.x),
                Cell::measure(&Ok(Estimate { value, interval })),
            ],
            String::new(),
        )
    };
    match &layer.marks {
        Marks::Density(cells) => cells
            .iter()
            .map(|(own, count)| {
                (
                    [span(&figure.x, own.x), span(&figure.y, own.y)],
                    format!("{count} in this cell"),
                )
            })
            .collect(),
        Marks::Bars(bars) => bars.iter().map(bar).collect(),
        Marks::Dots(dots) => dots
            .iter()
            .map(|own| (at(own.at), describe(dataset, own.subject)))
            .collect(),
        Marks::Rings(points) => points.iter().map(|&own| (at(own), "ring".into())).collect(),
        Marks::Curve(points) | Marks::Trace { points, .. } => {
            points.iter().map(|&own| (at(own), String::new())).collect()
        }
        Marks::Labelled(points) => points
            .iter()
            .map(|(own, word)| (at(*own), word.clone()))
            .collect(),
        Marks::Lines(_) => Vec::new(),
    }
}

/// A drawing without axes is a graph: each molecule, with the rows that lines join it to.
fn graph(dataset: &Dataset, figure: &Figure) -> Sheet {
    let row_at = |at: [f64; 2]| match figure.dots().find(|own| own.at == at)?.subject {
        Subject::Molecule(own) if dataset.all().contains(&own) => {
            Some(dataset.row_number(own).to_string())
        }
        _ => None,
    };
    let mut rows = Vec::new();
    for layer in &figure.layers {
        let Marks::Dots(dots) = &layer.marks else {
            continue;
        };
        for dot in dots {
            let others = lines(figure)
                .filter(|own| own.contains(&dot.at))
                .flatten()
                .filter(|&&end| end != dot.at);
            let partners = Vec::from_iter(others.filter_map(|&end| row_at(end))).join(", ");
            rows.push(
                [layer.name.clone(), describe(dataset, dot.subject), partners]
                    .map(Cell::text)
                    .into(),
            );
        }
    }
    Sheet::new(&figure.title, "Set|Molecule|Across a cliff from rows", rows)
}

/// One row for each mark.
pub fn of_figure(dataset: &Dataset, figure: &Figure) -> Sheet {
    if figure.x.label.is_empty() {
        return graph(dataset, figure);
    }
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for layer in &figure.layers {
        let name = if layer.name.is_empty() {
            "Other"
        } else {
            &layer.name
        };
        let row =
            |([x, y], what): ([Cell; 2], String)| vec![Cell::text(name), x, y, Cell::text(what)];
        rows.extend(marks(dataset, figure, layer).into_iter().map(row));
    }
    let columns = if rows.iter().all(|row| row[3].shown.is_empty()) {
        3
    } else {
        4
    };
    rows.iter_mut().for_each(|row| row.truncate(columns));
    let mut sheet = Sheet::new(&figure.title, "", rows).noted(&figure.caption);
    sheet.header = ["Series", &figure.x.label, &figure.y.label, "Stands for"][..columns]
        .iter()
        .map(|&own| own.into())
        .collect();
    sheet
}
