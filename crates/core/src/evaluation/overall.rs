//! The figures of a whole test set, each as a function of one resample.

use super::figures::{Figure, Resample};

pub(super) fn mae(of: &Resample) -> Figure {
    of.absolute_error
}

pub(super) fn rmse(of: &Resample) -> Figure {
    of.squared_error.map(f64::sqrt)
}

pub(super) fn r2(of: &Resample) -> Figure {
    Ok(1.0 - of.squared_error? / of.moments.variance(0)?)
}

pub(super) fn nmae(of: &Resample) -> Figure {
    Ok(of.absolute_error? / (deviation(of)? + 1e-8))
}

pub(super) fn deviation(of: &Resample) -> Figure {
    of.moments.variance(0).map(f64::sqrt)
}

pub(super) fn pearson(of: &Resample) -> Figure {
    of.moments.correlation()
}

pub(super) fn spearman(of: &Resample) -> Figure {
    of.run.prediction_and_label.spearman(of.counts)
}

pub(super) fn error_with_difficulty(of: &Resample) -> Figure {
    of.run.error_and_difficulty.spearman(of.counts)
}

pub(super) fn error_with_similarity(of: &Resample) -> Figure {
    of.run.error_and_similarity.spearman(of.counts)
}
