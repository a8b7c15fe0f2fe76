//! A uniform split.

use super::{Optimum, Split, Splitter};

pub(super) const SPLITTER: Splitter = Splitter {
    name: "random",
    label: "Random split",
    groups: None,
    applies: |_, _| true,
    constraint: "the forms of a parent stay together",
    is_rough: false,
    split: |from| Ok((Split::random(from.optimum), Vec::new())),
};

impl Split {
    /// A uniform split, at the sizes and seed that `optimum` was found for.
    pub fn random(optimum: &Optimum) -> Self {
        let families = &optimum.families;
        let test = families.draw(&families.test_order, optimum.sizes.test, |_| true);
        Self::around(families, &test, optimum.sizes)
    }
}
