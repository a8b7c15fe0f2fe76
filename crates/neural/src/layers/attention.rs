//! Attention over a list of pairs. Molecules lie end to end, so there is no padding to mask.

use std::ops::Range;

use burn::tensor::Tensor;

use super::{Handle, Layout, Linear, Parameters};
use crate::curve::Curve;
use crate::index::{HEADS, Index, padded};

/// Ordered pairs of a sender and a receiver.
pub struct Pairs {
    pub to: Index,
    pub from: Index,
    /// For matrices that have a row for each pair.
    pub own: Index,
}

impl Pairs {
    /// `counts` are those of the receivers and of the senders.
    pub fn new(pairs: &[[u32; 2]], counts: [usize; 2]) -> Self {
        let [to, from] =
            [0, 1].map(|end| Index::new(pairs.iter().map(|own| own[end]), padded(counts[end])));
        let own = Index::own(pairs.len(), padded(pairs.len()));
        Self { to, from, own }
    }

    /// Within each molecule, every sender with every receiver.
    pub fn all(receivers: &[Range<u32>], senders: &[Range<u32>]) -> Self {
        let mut pairs = Vec::new();
        for (receivers, senders) in receivers.iter().zip(senders) {
            for to in receivers.clone() {
                pairs.extend(senders.clone().map(|from| [to, from]));
            }
        }
        Self::new(
            &pairs,
            [receivers, senders].map(|own| own.last().map_or(0, |own| own.end as usize)),
        )
    }

    /// Each pair's receiver and sender.
    pub fn ends(&self) -> impl Iterator<Item = (u32, u32)> {
        self.to
            .positions
            .iter()
            .copied()
            .zip(self.from.positions.iter().copied())
    }

    /// The product of two matrices that have a row for each pair.
    pub fn times(&self, a: &Tensor<2>, b: &Tensor<2>) -> Tensor<2> {
        self.own.sum(self.own.of(a), self.own.of(b))
    }

    /// Each pair's row of `filter` times its sender's `values`.
    pub fn sent(&self, filter: &Tensor<2>, values: &Tensor<2>) -> Tensor<2> {
        self.own.sum(self.own.of(filter), self.from.of(values))
    }

    /// The same, summed at each receiver.
    pub fn received(&self, filter: &Tensor<2>, values: &Tensor<2>) -> Tensor<2> {
        self.to.sum(self.own.of(filter), self.from.of(values))
    }

    /// Each receiver's sum of its pairs' rows.
    pub fn total(&self, messages: &Tensor<2>) -> Tensor<2> {
        let ones = Tensor::ones([self.own.rows, 1], &messages.device());
        self.to.sum(self.own.of(&ones), self.own.of(messages))
    }

    /// For each pair and head, the sum over channels of query × key × `filter`.
    pub fn filtered_scores(
        &self,
        queries: &Tensor<2>,
        keys: &Tensor<2>,
        filter: &Tensor<2>,
    ) -> Tensor<2> {
        self.own.fold(
            HEADS,
            self.to.of(queries),
            self.own.of(&self.sent(filter, keys)),
        )
    }

    /// For each head, over the senders of each receiver.
    pub fn softmax(&self, scores: Tensor<2>) -> Tensor<2> {
        let powers = Curve::Exp.of(scores);
        let scales = Curve::Reciprocal.of(self.total(&powers));
        self.own.sum(self.own.of(&powers), self.to.of(&scales))
    }
}

/// Scaled dot-product attention with [`HEADS`] heads.
pub struct Attention {
    query: Linear,
    /// A bias here would shift all of a receiver's scores alike.
    key: Handle,
    value: Linear,
    output: Linear,
}

impl Attention {
    pub fn new(name: &str, width: usize, layout: &mut Layout) -> Self {
        Self {
            query: layout.dense(&format!("{name}.query"), width, width),
            key: layout.map(&format!("{name}.key"), width, width),
            value: layout.dense(&format!("{name}.value"), width, width),
            output: layout.dense(&format!("{name}.output"), width, width),
        }
    }

    pub fn apply(
        &self,
        weights: &Parameters,
        pairs: &Pairs,
        queries: &Tensor<2>,
        context: &Tensor<2>,
    ) -> Tensor<2> {
        self.read(
            weights,
            pairs,
            self.scores(weights, pairs, queries, context),
            context,
        )
    }

    /// A row of heads for each pair.
    pub fn scores(
        &self,
        weights: &Parameters,
        pairs: &Pairs,
        queries: &Tensor<2>,
        context: &Tensor<2>,
    ) -> Tensor<2> {
        let scale = (HEADS as f32 / queries.dims()[1] as f32).sqrt();
        let (queries, keys) = (
            self.query.apply(weights, queries) * scale,
            weights.map(self.key, context),
        );
        pairs
            .own
            .fold(HEADS, pairs.to.of(&queries), pairs.from.of(&keys))
    }

    /// What each receiver takes from `context`, by these scores.
    pub fn read(
        &self,
        weights: &Parameters,
        pairs: &Pairs,
        scores: Tensor<2>,
        context: &Tensor<2>,
    ) -> Tensor<2> {
        let values = self.value.apply(weights, context);
        self.output
            .apply(weights, &pairs.received(&pairs.softmax(scores), &values))
    }
}
