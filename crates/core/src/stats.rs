//! Descriptive statistics. Each gives `None` where it is undefined.

use rand::SeedableRng;
use rand_pcg::Pcg32;

/// A generator that gives the same numbers on every machine. Each `purpose` draws its own.
pub fn generator(seed: u64, purpose: &str) -> Pcg32 {
    let mix = |state: u64, byte| (state ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    Pcg32::seed_from_u64(purpose.bytes().fold(seed, mix))
}

/// The values in ascending order.
pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The arithmetic mean.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, n) = (values.into_iter()).fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    (n > 0.0).then(|| sum / n)
}

/// The population standard deviation: exactly 0 where all values are equal.
pub fn deviation(values: &[f64]) -> Option<f64> {
    let first = values.first()?;
    let centre = mean(values.iter().map(|value| value - first))?;
    mean(values.iter().map(|value| (value - first - centre).powi(2))).map(f64::sqrt)
}

/// The `q` quantile of ascending values, by linear interpolation.
pub fn quantile(sorted: &[f64], q: f64) -> Option<f64> {
    let position = q * sorted.len().checked_sub(1)? as f64;
    let (low, high) = (sorted[position as usize], sorted[position.ceil() as usize]);
    Some(low + (high - low) * position.fract())
}

/// The median.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(&sorted(values), 0.5)
}

/// Each value's rank, from 0 to 1; ties share their mean rank.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let order = sorted(values.iter().copied());
    let twice = |v| order.partition_point(|o| o < v) + order.partition_point(|o| o <= v);
    values
        .iter()
        .map(|value| twice(value) as f64 / (2 * order.len()) as f64)
        .collect()
}

/// The Wasserstein-1 distance between two ascending samples.
pub fn wasserstein(a: &[f64], b: &[f64]) -> Option<f64> {
    let mut previous = a.first()?.min(*b.first()?);
    let (mut i, mut j, mut area) = (0, 0, 0.0);
    while i < a.len() || j < b.len() {
        let gap = (i as f64 / a.len() as f64 - j as f64 / b.len() as f64).abs();
        let from_a = j == b.len() || (i < a.len() && a[i] <= b[j]);
        let next = if from_a { a[i] } else { b[j] };
        area += gap * (next - previous);
        previous = next;
        *(if from_a { &mut i } else { &mut j }) += 1;
    }
    Some(area)
}

/// Equal bins between two ends.
#[derive(Debug, Clone, Copy)]
pub struct Bins {
    /// Where the first bin starts.
    pub low: f64,
    /// Where the last bin ends.
    pub high: f64,
    /// How many bins there are.
    pub count: usize,
}

impl Bins {
    /// The width of one bin.
    pub fn width(self) -> f64 {
        (self.high - self.low) / self.count as f64
    }

    /// Where bin `index` starts; fractions lie inside it.
    pub fn edge(self, index: f64) -> f64 {
        self.low + index * self.width()
    }

    /// The bin that holds `value`. Values past an end go to the bin at that end.
    pub fn index(self, value: f64) -> usize {
        (((value - self.low) / self.width() + 1e-9) as usize).min(self.count - 1)
    }

    /// How many values each bin holds.
    pub fn histogram(self, values: &[f64]) -> Vec<f64> {
        let mut counts = vec![0.0; self.count];
        values
            .iter()
            .for_each(|&value| counts[self.index(value)] += 1.0);
        counts
    }

    /// A Gaussian kernel density at each bin's centre, with Scott's bandwidth, on binned values.
    pub fn density(self, values: &[f64]) -> Option<Vec<f64>> {
        let n = values.len() as f64;
        let bandwidth = (deviation(values)? * libm::pow(n, -0.2)).max(self.width());
        let kernel: Vec<f64> = (0..self.count)
            .map(|step| libm::exp(-0.5 * (step as f64 * self.width() / bandwidth).powi(2)))
            .collect();
        let counts = self.histogram(values);
        let scale = n * bandwidth * std::f64::consts::TAU.sqrt();
        let at = |i: usize| {
            (0..self.count)
                .map(|j| counts[j] * kernel[i.abs_diff(j)])
                .sum::<f64>()
        };
        (scale > 0.0).then(|| (0..self.count).map(|i| at(i) / scale).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X: [f64; 6] = [1.0, 2.0, 2.0, 4.0, 7.0, 11.0];

    #[test]
    fn statistics_equal_scipys() {
        let close =
            |got: Option<f64>, expected: f64| assert!((got.unwrap() - expected).abs() < 1e-9);
        close(quantile(&X, 0.95), 10.0);
        close(deviation(&X), 3.5000000000);
        assert_eq!(ranks(&X[..4]), [0.125, 0.5, 0.5, 0.875]);
        close(wasserstein(&X, &[0.5, 3.0, 9.0, 9.5]), 1.9166666667);
    }

    #[test]
    fn a_constant_has_no_deviation() {
        assert_eq!(deviation(&[0.1; 6]), Some(0.0));
        assert_eq!(quantile(&[], 0.5), None);
    }

    #[test]
    fn a_density_encloses_an_area_of_one() {
        let bins = Bins {
            low: -15.0,
            high: 25.0,
            count: 400,
        };
        let area = bins.density(&X).unwrap().iter().sum::<f64>() * bins.width();
        assert!((area - 1.0).abs() < 1e-6);
    }
}
