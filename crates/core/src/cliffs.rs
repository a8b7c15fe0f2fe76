//! The cliff graph: the similar pairs that differ the most.

use serde::{Deserialize, Serialize};

use crate::job::sort;
use crate::settings::require;
use crate::text::{count, counted, number};
use crate::{CliffSettings, Dataset, Pair, Result, Runner, SimilarPairs, stats};

/// A cliff: two similar molecules with a large difference.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    /// The earlier molecule.
    pub a: u32,
    /// The later molecule.
    pub b: u32,
    /// Their Tanimoto similarity s.
    pub similarity: f64,
    /// Δ, the size of the difference between their values.
    pub difference: f64,
    /// s times the share of similar pairs whose Δ is no larger.
    pub score: f64,
    /// From 1 to 4, the most severe.
    pub quartile: u8,
}

/// The cliffs of a dataset.
pub struct CliffGraph {
    /// The edges by descending score, ties by row.
    pub edges: Vec<Edge>,
    /// Similar pairs that are forms of one parent, and so never edges; by descending difference.
    pub salt_effects: Vec<Pair>,
    /// How many pairs scored high enough, but met a molecule's cap.
    pub capped: usize,
}

impl CliffGraph {
    /// Scores the similar pairs and keeps the top fraction.
    pub async fn new(
        dataset: &Dataset,
        pairs: &SimilarPairs,
        settings: &CliffSettings,
        runner: &impl Runner,
    ) -> Result<Self> {
        let &CliffSettings {
            fraction,
            min_difference,
            cap,
            ..
        } = settings;
        let is_share = fraction > 0.0 && fraction <= 1.0;
        require("The fraction", fraction, is_share, "above 0 and at most 1")?;
        require(
            "The least difference",
            min_difference,
            min_difference >= 0.0,
            "0 or more",
        )?;
        require("The cap", cap.into(), cap > 0, "1 or more")?;

        let difference = |pair: &Pair| dataset.difference(pair.a, pair.b);
        let (scores, least_score) = scores(dataset, pairs, fraction, runner).await;
        let (mut edges, mut salt_effects, mut scores) =
            (Vec::new(), Vec::new(), scores.into_iter());
        let sift = |pair @ Pair { a, b, similarity }| {
            let (score, difference) = (scores.next().unwrap_or_default(), difference(&pair));
            // The slack keeps 2.2 − 1.2 from being above 1.
            let is_above = || difference > min_difference * (1.0 + 1e-9);
            if dataset.family(a) == dataset.family(b) {
                salt_effects.extend((!dataset.are_replicates(a, b)).then_some(pair));
            } else if score >= least_score && is_above() {
                edges.push(Edge {
                    a,
                    b,
                    similarity,
                    difference,
                    score,
                    quartile: 0,
                });
            }
        };
        pairs.visit(runner, sift).await;
        salt_effects.sort_by(|p, q| difference(q).total_cmp(&difference(p)));
        let by_score =
            |p: &Edge, q: &Edge| (q.score.total_cmp(&p.score)).then((p.a, p.b).cmp(&(q.a, q.b)));
        sort(&mut edges, by_score, runner).await;

        let candidates = edges.len();
        let mut degrees = vec![0; dataset.molecules.len()];
        edges.retain(|edge| {
            let ends = [edge.a as usize, edge.b as usize];
            let has_room = ends.iter().all(|&end| degrees[end] < cap);
            ends.iter()
                .for_each(|&end| degrees[end] += u32::from(has_room));
            has_room
        });
        let total = edges.len();
        for (position, edge) in edges.iter_mut().rev().enumerate() {
            edge.quartile = quartile(position, total);
        }
        let capped = candidates - total;
        Ok(Self {
            edges,
            salt_effects,
            capped,
        })
    }

    /// The graph in figures.
    pub fn summary(&self, dataset: &Dataset, pairs: &SimilarPairs) -> CliffSummary {
        let mut is_node = vec![false; dataset.molecules.len()];
        for end in self.edges.iter().flat_map(|edge| [edge.a, edge.b]) {
            is_node[end as usize] = true;
        }
        let differences = stats::sorted(self.edges.iter().map(|edge| edge.difference));
        CliffSummary {
            molecules: dataset.molecules.len(),
            threshold: pairs.threshold(),
            similar_pairs: pairs.count(),
            differing_pairs: pairs
                .iter()
                .filter(|p| dataset.difference(p.a, p.b) > 0.0)
                .count(),
            nodes: is_node.iter().filter(|&&is_node| is_node).count(),
            edge_count: self.edges.len(),
            capped_pairs: self.capped,
            identical_fingerprints: self.edges.iter().filter(|e| e.similarity == 1.0).count(),
            smallest_difference: differences.first().copied(),
            median_difference: stats::quantile(&differences, 0.5),
            quartiles: [1, 2, 3, 4].map(|quartile| {
                let edges = || self.edges.iter().filter(|edge| edge.quartile == quartile);
                QuartileSummary {
                    edges: edges().count(),
                    mean_difference: stats::mean(edges().map(|edge| edge.difference)),
                    mean_similarity: stats::mean(edges().map(|edge| edge.similarity)),
                }
            }),
        }
    }
}

/// Each pair's score, and the least among the top `fraction` of them.
async fn scores(
    dataset: &Dataset,
    pairs: &SimilarPairs,
    fraction: f64,
    runner: &impl Runner,
) -> (Vec<f64>, f64) {
    let (total, difference) = (pairs.count(), |pair: Pair| {
        dataset.difference(pair.a, pair.b)
    });
    let (mut ascending, mut scores) = (Vec::with_capacity(total), Vec::with_capacity(total));
    pairs
        .visit(runner, |pair| ascending.push(difference(pair)))
        .await;
    sort(&mut ascending, f64::total_cmp, runner).await;
    let score = |pair: Pair| {
        let own = difference(pair);
        let no_larger = ascending.partition_point(|&other| other <= own);
        scores.push(pair.similarity * (no_larger as f64 / total as f64));
    };
    pairs.visit(runner, score).await;
    if total == 0 {
        return (scores, f64::INFINITY);
    }
    // The slack keeps 0.1 × 30, which is 3.0000000000000004, from rounding up to 4.
    let kept = (fraction * total as f64 * (1.0 - 1e-12)).ceil() as usize;
    ascending.copy_from_slice(&scores);
    runner.pause().await;
    let (_, &mut least, _) = ascending.select_nth_unstable_by(total - kept, f64::total_cmp);
    (scores, least)
}

/// The quartile, from 1 to 4, of a position in ascending order.
pub(crate) fn quartile(position: usize, total: usize) -> u8 {
    (4 * position / total) as u8 + 1
}

/// A cliff graph in figures.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CliffSummary {
    /// Molecules in the dataset.
    pub molecules: usize,
    /// τ.
    pub threshold: f64,
    /// Pairs with a similarity of at least τ.
    pub similar_pairs: usize,
    /// Those of them whose values differ at all.
    pub differing_pairs: usize,
    /// Molecules with an edge.
    pub nodes: usize,
    /// Edges.
    pub edge_count: usize,
    /// Pairs that scored high enough, but met a molecule's cap.
    pub capped_pairs: usize,
    /// Edges whose molecules the fingerprint cannot tell apart.
    pub identical_fingerprints: usize,
    /// The smallest Δ of an edge.
    pub smallest_difference: Option<f64>,
    /// The median Δ of the edges.
    pub median_difference: Option<f64>,
    /// Q1 to Q4.
    pub quartiles: [QuartileSummary; 4],
}

/// The edges of one quartile.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct QuartileSummary {
    pub edges: usize,
    pub mean_difference: Option<f64>,
    pub mean_similarity: Option<f64>,
}

impl CliffSummary {
    /// The finding in one sentence: the cliffs, or why there are none.
    pub fn sentence(&self) -> String {
        let pairs = counted(self.similar_pairs, "similar pair");
        let threshold = self.threshold;
        let cause = match (self.smallest_difference, self.median_difference) {
            (Some(smallest), Some(median)) => {
                return format!(
                    "{} among {pairs} (τ = {threshold}), between {} of {}: the smallest difference \
                     is {}, the median {}.",
                    counted(self.edge_count, "cliff"),
                    count(self.nodes),
                    counted(self.molecules, "molecule"),
                    number(smallest),
                    number(median),
                );
            }
            _ if self.molecules == 1 => "there is only one molecule, and a cliff takes two".into(),
            _ if self.similar_pairs == 0 => format!(
                "no two of the {} molecules have a similarity of {threshold} or more. Try a lower \
                 threshold",
                count(self.molecules)
            ),
            _ if self.differing_pairs == 0 => format!("in all {pairs}, both have the same value"),
            _ => format!(
                "of {pairs}, those that score highest are salt effects or not above the least \
                 difference"
            ),
        };
        format!("No cliffs: {cause}.")
    }
}
