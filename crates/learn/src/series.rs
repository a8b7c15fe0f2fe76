//! Runs that differ only in their seeds, and how such series stand against one another.

use cliffscope_core::{Comparison, Named, Predictions, TestSet, verdict};
use serde::{Deserialize, Serialize};

use crate::{Arm, Model, Run, Setup};

/// One arm of one setup on one split, over its seeds; or somebody else's model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Series {
    pub name: String,
    /// `None` for imported predictions.
    pub trained: Option<(Setup, Arm)>,
    /// By ascending seed.
    pub runs: Vec<Predictions>,
}

impl Series {
    /// The reference that every table carries.
    pub fn reference(values: Vec<f64>) -> Self {
        Self {
            name: "knn (reference)".into(),
            trained: Some((Setup::new(Model::Knn), Arm::BASE)),
            runs: vec![Predictions { seed: 0, values }],
        }
    }

    /// What its runs share, unless it was imported.
    pub fn setup(&self) -> Option<Setup> {
        self.trained.map(|own| own.0)
    }

    /// Whether another seed would give other predictions. Of an imported model that is assumed.
    pub fn depends_on_seed(&self) -> bool {
        self.setup().is_none_or(|own| own.model.has_seed())
    }

    /// The name without the arm.
    pub fn model_name(&self) -> &str {
        self.name.rsplit_once(' ').map_or("", |parts| parts.0)
    }

    /// Gathers runs in the order of `setups`, and then of the arms.
    pub fn gather(setups: &[Setup], runs: &[&Run]) -> Vec<Self> {
        let mut all = Vec::new();
        for setup in setups {
            for &(arm, arm_name, _) in Arm::OPTIONS {
                let own = runs
                    .iter()
                    .filter(|run| run.plan.setup == *setup && run.plan.arm == arm);
                let predictions = |run: &&Run| Predictions {
                    seed: run.plan.seed,
                    values: run.predictions.clone(),
                };
                let mut runs: Vec<_> = own.map(predictions).collect();
                runs.sort_by_key(|run| run.seed);
                let name = format!("{} {arm_name}", setup.name_among(setups));
                all.extend((!runs.is_empty()).then_some(Self {
                    name,
                    trained: Some((*setup, arm)),
                    runs,
                }));
            }
        }
        all
    }
}

impl Setup {
    /// Each of `setups` once, in the order in which they first come.
    pub fn distinct(setups: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut distinct = Vec::new();
        for setup in setups {
            distinct.extend((!distinct.contains(&setup)).then_some(setup));
        }
        distinct
    }

    /// The model's name, numbered where an earlier one of `setups` has the same model.
    pub fn name_among(&self, setups: &[Self]) -> String {
        let earlier = setups.iter().take_while(|other| *other != self);
        match earlier.filter(|other| other.name() == self.name()).count() {
            0 => self.name(),
            earlier => format!("{} #{}", self.name(), earlier + 1),
        }
    }
}

/// Series against one of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// The position of the baseline.
    pub baseline: usize,
    /// Each other series' position and comparison.
    pub comparisons: Vec<(usize, Comparison)>,
    /// Whether any differs by more than noise.
    pub verdict: Option<String>,
}

impl Standing {
    /// The position of the series with this name. By default that is the first arm of the last
    /// setup, or the reference, which comes first, for a lone series or imported ones.
    pub fn baseline(series: &[Series], name: Option<&str>) -> usize {
        let named = series.iter().position(|own| Some(&*own.name) == name);
        let is_ablation = series.len() > 2 && series.iter().all(|own| own.trained.is_some());
        let last = series
            .last()
            .filter(|_| is_ablation)
            .and_then(Series::setup);
        let usual =
            (1..series.len()).find(|&position| last.is_some() && series[position].setup() == last);
        named.or(usual).unwrap_or(0)
    }

    /// Compares `series` with their [baseline](Self::baseline). The reference is left out of the
    /// other comparisons: each one more widens all intervals.
    pub fn new(test: &TestSet, series: &[Series], baseline: Option<&str>) -> Self {
        let baseline = Self::baseline(series, baseline);
        let others: Vec<usize> = (1..series.len())
            .filter(|&other| other != baseline)
            .collect();
        let compare = |&other: &usize| {
            (
                other,
                Comparison::new(
                    test,
                    &series[baseline].runs,
                    &series[other].runs,
                    others.len(),
                ),
            )
        };
        let comparisons: Vec<_> = others.iter().map(compare).collect();
        let named: Vec<_> = comparisons
            .iter()
            .map(|(other, own)| (&*series[*other].name, own))
            .collect();
        let is_lone_seed = |own: &Series| own.depends_on_seed() && own.runs.len() == 1;
        let has_lone_seed = series.iter().any(is_lone_seed);
        let verdict = series
            .get(baseline)
            .and_then(|own| verdict(&own.name, &named, has_lone_seed));
        Self {
            baseline,
            comparisons,
            verdict,
        }
    }
}
