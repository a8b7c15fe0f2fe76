//! Figures as SVG, on tables at the edges of what is read.

#![cfg(test)]

use cliffscope_core::*;
use cliffscope_figures::{Figure, Theme, cliffs, labels, splits};
use plotters::prelude::SVGBackend;

fn figures(target: &str, values: [f64; 4]) -> Vec<Figure> {
    let rows = (8..)
        .zip(values)
        .map(|(length, value)| format!("{},{value:e}\n", "C".repeat(length)));
    let text = format!("smiles,{target}\n{}", rows.collect::<String>());
    let figures = async {
        let (table, settings) = (
            Table::read(text.as_bytes(), &Serial).await?.into(),
            Settings::default(),
        );
        let structures = Structures::read(&table, &settings.structures, &Serial).await?;
        let dataset = Dataset::new(&structures, &settings.labels, &Serial).await?;
        let pairs = SimilarPairs::search(&dataset, 1.0, &Serial).await?;
        let graph = CliffGraph::new(&dataset, &pairs, &settings.cliffs, &Serial).await?;
        let split = Optimum::new(&dataset, &graph, &settings.split, &Serial)
            .await?
            .split(&graph);
        let diagnostics = SplitDiagnostics::new(&dataset, &pairs, &split, &Serial).await?;
        Result::Ok(vec![
            cliffs::landscape(
                &dataset,
                &cliffs::Density::new(&dataset, &pairs, &Serial).await,
                &graph,
            ),
            cliffs::endpoints(&dataset, &graph),
            cliffs::quartile_layout(&dataset, &graph, &graph.summary(&dataset, &pairs)),
            labels::histogram(&dataset),
            splits::labels(&dataset, &diagnostics),
            splits::support(&diagnostics),
            splits::graph(&splits::GraphLayout::new(&dataset, &graph), &split),
        ])
    };
    pollster::block_on(figures).unwrap()
}

#[test]
fn every_scale_of_values_is_drawn() {
    let nearly_one = 1.0 + f64::EPSILON;
    for values in [
        [0.0; 4],
        [-7.5; 4],
        [1e-300, 0.0, 2e-300, 0.0],
        [1e100, -1e100, 0.0, 1.0],
        [1.0, nearly_one, 1.0, 1.0],
    ] {
        for figure in figures("y", values) {
            let svg = figure.svg([640.0, 440.0]).unwrap();
            assert!(
                !svg.contains("NaN") && !svg.contains("inf"),
                "{}: {values:?}",
                figure.title
            );
        }
    }
}

#[test]
fn a_columns_name_stays_text() {
    let svg = figures("<script>&", [0.5, 1.5, 2.5, 9.5])[0]
        .svg([640.0, 440.0])
        .unwrap();
    assert!(svg.contains("Difference in &lt;script&gt;&amp;"));
}

#[test]
fn a_dot_is_found_where_it_is_drawn() {
    let (figure, mut svg) = (&figures("y", [0.5, 1.5, 2.5, 9.5])[0], String::new());
    let placement = figure
        .draw(
            SVGBackend::with_string(&mut svg, (1200, 800)),
            Theme::Dark,
            2.0,
        )
        .unwrap();
    let [x, y] = placement
        .pixel(figure.dots().next().unwrap().at)
        .map(|pixel| (2.0 * pixel) as i32);
    let is_at = |(x, y)| svg.contains(&format!(r#"<circle cx="{x}" cy="{y}""#));
    assert!(
        [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]
            .into_iter()
            .any(is_at)
    );
}
