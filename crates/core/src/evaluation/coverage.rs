//! How often a model's intervals hold the measured value.

use serde::{Deserialize, Serialize};

use super::{Estimate, Measure, TestSet, Undefined};
use crate::{GROUPS, stats};

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_964;

/// Shares of the test molecules, averaged over seeds, with Wilson's intervals.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// Of all of them.
    pub all: Measure,
    /// In Q0 to Q4.
    pub groups: [Measure; GROUPS],
    /// The intervals' mean half-width.
    pub half_width: f64,
}

impl Coverage {
    /// Each run is its predictions and their half-widths. `None` where no run has the latter.
    pub fn new(test: &TestSet, runs: &[[&[f64]; 2]]) -> Option<Self> {
        let runs = Vec::from_iter(runs.iter().filter(|own| !own[1].is_empty()));
        let share = |group: Option<usize>| {
            let members = test
                .molecules
                .iter()
                .enumerate()
                .filter(|own| group.is_none_or(|g| g == usize::from(own.1.group)));
            let held = members.clone().flat_map(|(i, own)| {
                runs.iter().map(move |[values, widths]| {
                    f64::from((values[i] - own.measured).abs() <= widths[i])
                })
            });
            let (value, n) = (
                stats::mean(held).ok_or(Undefined::EmptyGroup)?,
                members.count() as f64,
            );
            let reach = Z * (n * value * (1.0 - value) + Z * Z / 4.0).sqrt();
            let interval = [-reach, reach].map(|own| (n * value + Z * Z / 2.0 + own) / (n + Z * Z));
            Ok(Estimate {
                value,
                interval: Some(interval),
            })
        };
        Some(Self {
            half_width: stats::mean(runs.iter().flat_map(|own| own[1].iter().copied()))?,
            all: share(None),
            groups: std::array::from_fn(|group| share(Some(group))),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TestMolecule;

    #[test]
    fn eight_of_ten_has_the_interval_in_wilsons_tables() {
        let molecule = |own: u8| TestMolecule {
            measured: own.into(),
            group: 4,
            ..Default::default()
        };
        let test = TestSet {
            molecules: (0..10).map(molecule).collect(),
            similar: Vec::new(),
        };
        let coverage = Coverage::new(&test, &[[&[0.0; 10], &[7.0; 10]]]).unwrap();
        assert_eq!(
            coverage.groups[4].unwrap().to_string(),
            "0.800 (0.490 to 0.943)"
        );
        assert_eq!(coverage.groups[1], Err(Undefined::EmptyGroup));
        assert_eq!(Coverage::new(&test, &[[&[0.0; 10], &[]]]), None);
    }
}
