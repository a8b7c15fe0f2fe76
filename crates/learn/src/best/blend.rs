//! How the members' predictions become one, with an interval.

use cliffscope_core::{Result, stats};

use super::MEMBERS;
use crate::Weights;

/// The share of the truth that an interval is to hold.
pub const LEVEL: f64 = 0.9;
/// The members' shares are tried in steps of one over this.
const STEPS: usize = 20;

/// Each member's prediction for one molecule.
pub type Votes = [f64; MEMBERS];

pub struct Blend {
    pub shares: Votes,
    /// An interval's half-width is `factor` × (`floor` + how far the members disagree).
    floor: f64,
    /// Zero where there were too few errors to calibrate on.
    factor: f64,
}

impl Blend {
    /// The shares come from `choosing`, and the intervals from `calibrating` alone.
    pub fn new(choosing: &[(Votes, f64)], calibrating: &[(Votes, f64)]) -> Self {
        let mut blend = Self {
            shares: shares(choosing),
            floor: 0.0,
            factor: 0.0,
        };
        blend.floor = stats::mean(choosing.iter().map(|own| blend.disagreement(&own.0)))
            .unwrap_or(0.0)
            + 1e-6;
        let score = |(votes, label): &(Votes, f64)| {
            (blend.value(votes) - label).abs() / (blend.floor + blend.disagreement(votes))
        };
        // Split conformal prediction: this rank holds at the level for any number of errors.
        let rank = ((calibrating.len() + 1) as f64 * LEVEL - 1e-9).ceil() as usize;
        let factor = stats::sorted(calibrating.iter().map(score))
            .get(rank - 1)
            .copied();
        Self {
            factor: factor.unwrap_or(0.0),
            ..blend
        }
    }

    pub fn value(&self, votes: &Votes) -> f64 {
        dot(&self.shares, votes)
    }

    pub fn half_width(&self, votes: &Votes) -> Option<f64> {
        self.has_intervals()
            .then(|| self.factor * (self.floor + self.disagreement(votes)))
    }

    pub fn has_intervals(&self) -> bool {
        self.factor > 0.0
    }

    fn disagreement(&self, votes: &Votes) -> f64 {
        stats::deviation(votes).unwrap_or(0.0)
    }

    pub fn store(&self, weights: &mut Weights) {
        let values = self.shares.iter().chain([&self.floor, &self.factor]);
        weights.insert(
            "blend",
            [1, MEMBERS + 2],
            values.map(|&own| own as f32).collect(),
        );
    }

    pub fn load(weights: &Weights) -> Result<Self> {
        let values = weights.get("blend", [1, MEMBERS + 2])?;
        Ok(Self {
            shares: std::array::from_fn(|own| values[own].into()),
            floor: values[MEMBERS].into(),
            factor: values[MEMBERS + 1].into(),
        })
    }
}

fn dot(a: &Votes, b: &Votes) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The posterior mean of shares that sum to 1, under Laplace errors. With few errors it stays near
/// equal shares, where the best fit would chase their noise.
fn shares(errors: &[(Votes, f64)]) -> Votes {
    let digits = |code: usize| {
        std::array::from_fn(|own| (code / (STEPS + 1).pow(own as u32) % (STEPS + 1)) as f64)
    };
    let grid = (0..(STEPS + 1).pow(MEMBERS as u32)).map(digits);
    let grid = grid
        .filter(|own: &Votes| own.iter().sum::<f64>() == STEPS as f64)
        .map(|own| own.map(|own| own / STEPS as f64));
    let total = |shares: &Votes| {
        errors
            .iter()
            .map(|own| (dot(shares, &own.0) - own.1).abs())
            .sum::<f64>()
            + 1e-12
    };
    let tried = Vec::from_iter(grid.map(|own| (own, total(&own))));
    let least = tried.iter().map(|own| own.1).fold(f64::INFINITY, f64::min);
    let likelihood = |own: &(Votes, f64)| (least / own.1).powi(errors.len() as i32);
    let evidence: f64 = tried.iter().map(likelihood).sum();
    std::array::from_fn(|member| {
        tried
            .iter()
            .map(|own| own.0[member] * likelihood(own))
            .sum::<f64>()
            / evidence
    })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    /// The first member errs by up to 0.2, and the others by up to 1.
    fn draw(count: usize, rng: &mut impl RngExt) -> Vec<(Votes, f64)> {
        let one = |_| {
            (
                std::array::from_fn(|member| {
                    rng.random_range(-1.0..1.0) * if member == 0 { 0.2 } else { 1.0 }
                }),
                0.0,
            )
        };
        (0..count).map(one).collect()
    }

    #[test]
    fn shares_start_equal_and_follow_the_evidence() {
        let rng = &mut stats::generator(0, "test");
        assert!(
            shares(&[])
                .iter()
                .all(|own| (own - 1.0 / MEMBERS as f64).abs() < 1e-9)
        );
        assert!(shares(&draw(300, rng))[0] > 0.85);
    }

    #[test]
    fn intervals_hold_at_their_level_even_from_few_errors() {
        let rng = &mut stats::generator(0, "test");
        let held = (0..300).map(|_| {
            let blend = Blend::new(&draw(10, rng), &draw(19, rng));
            let holds = |own: &(Votes, f64)| {
                f64::from(blend.value(&own.0).abs() <= blend.half_width(&own.0).unwrap())
            };
            stats::mean(draw(50, rng).iter().map(holds)).unwrap()
        });
        assert!((stats::mean(held).unwrap() - LEVEL).abs() < 0.015);
        assert!(!Blend::new(&draw(8, rng), &draw(8, rng)).has_intervals());
    }
}
