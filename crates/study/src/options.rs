//! Every setting under its name on the command line. Links use the same names.

use cliffscope_core::{
    DecimalMark, Filter, FoldScheme, Grouping, Lattice, Named, Replicates, ScaffoldOrder, Settings,
    SplitMethod, Transform,
};
use cliffscope_learn::{Arm, DeviceChoice, Gate, Model};

use crate::Form;

/// What a user has set, for the analysis and for training.
#[derive(Clone, Default, PartialEq)]
#[allow(missing_docs, reason = "see each field's type")]
pub struct Choices {
    pub settings: Settings,
    pub form: Form,
}

/// Which commands take an option.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Shared,
    Sets,
    Import,
    Folds,
    Groups,
    Audit,
    Train,
    /// The command has its own way to say it.
    Page,
}

/// Something that is written as words: none, one, or one for each item.
pub(crate) trait Value {
    fn words(&self) -> Vec<String>;
    fn read(&mut self, words: &[String]) -> Option<()>;
}

/// Something that is written as one word.
trait Word: Sized {
    fn write(&self) -> String;
    fn parse(word: &str) -> Option<Self>;
}

macro_rules! words {
    ($($kind:ty),* => $write:expr, $parse:expr) => {$(
        impl Word for $kind {
            fn write(&self) -> String { $write(self) }
            fn parse(word: &str) -> Option<Self> { $parse(word) }
        }
    )*};
}

words!(f64, u32, u64, usize, bool, String => ToString::to_string, |word: &str| word.parse().ok());
words!(Filter => |own: &Self| format!("{}{}{}", own.column, own.relation.name(), own.value), |word: &str| word.parse().ok());
words!(
    Arm, DecimalMark, DeviceChoice, FoldScheme, Gate, Grouping, Lattice, Model, Replicates, ScaffoldOrder, SplitMethod, Transform
    => |own: &Self| own.name().to_string(), Self::from_name
);

impl<T: Word> Value for T {
    fn words(&self) -> Vec<String> {
        vec![self.write()]
    }

    fn read(&mut self, words: &[String]) -> Option<()> {
        T::parse(words.last()?).map(|own| *self = own)
    }
}

impl<T: Word> Value for Option<T> {
    fn words(&self) -> Vec<String> {
        self.iter().map(T::write).collect()
    }

    fn read(&mut self, words: &[String]) -> Option<()> {
        T::parse(words.last()?).map(|own| *self = Some(own))
    }
}

impl<T: Word> Value for Vec<T> {
    fn words(&self) -> Vec<String> {
        match self.is_empty() {
            true => vec![String::new()],
            false => self.iter().map(T::write).collect(),
        }
    }

    fn read(&mut self, words: &[String]) -> Option<()> {
        let items = words.iter().filter(|own| !own.is_empty());
        items
            .map(|own| T::parse(own))
            .collect::<Option<_>>()
            .map(|all| *self = all)
    }
}

/// `None` where the chosen model has no such setting.
type Field = fn(&mut Choices) -> Option<&mut dyn Value>;

#[rustfmt::skip]
pub(crate) const OPTIONS: &[(&str, Scope, Field)] = &[
    ("smiles", Scope::Shared, |c| Some(&mut c.settings.structures.column)),
    ("target", Scope::Shared, |c| Some(&mut c.settings.labels.column)),
    ("transform", Scope::Shared, |c| Some(&mut c.settings.labels.transform)),
    ("decimal", Scope::Shared, |c| Some(&mut c.settings.labels.decimal_mark)),
    ("replicates", Scope::Shared, |c| Some(&mut c.settings.labels.replicates)),
    ("where", Scope::Shared, |c| Some(&mut c.settings.labels.filters)),
    ("strip-salts", Scope::Shared, |c| Some(&mut c.settings.structures.strip_salts)),
    ("counts", Scope::Shared, |c| Some(&mut c.settings.structures.fingerprint.counts)),
    ("chiral", Scope::Shared, |c| Some(&mut c.settings.structures.fingerprint.chiral)),
    ("threshold", Scope::Shared, |c| Some(&mut c.settings.cliffs.threshold)),
    ("fraction", Scope::Shared, |c| Some(&mut c.settings.cliffs.fraction)),
    ("min-difference", Scope::Shared, |c| Some(&mut c.settings.cliffs.min_difference)),
    ("cap", Scope::Shared, |c| Some(&mut c.settings.cliffs.cap)),
    ("seed", Scope::Shared, |c| Some(&mut c.settings.split.seed)),
    ("method", Scope::Sets, |c| Some(&mut c.settings.methods.chosen)),
    ("test", Scope::Sets, |c| Some(&mut c.settings.split.test)),
    ("val", Scope::Sets, |c| Some(&mut c.settings.split.val)),
    ("exposure", Scope::Sets, |c| Some(&mut c.settings.split.exposure)),
    ("scaffold-order", Scope::Sets, |c| Some(&mut c.settings.methods.scaffold_order)),
    ("cluster-threshold", Scope::Sets, |c| Some(&mut c.settings.methods.cluster_threshold)),
    ("date-column", Scope::Sets, |c| Some(&mut c.settings.methods.date_column)),
    ("compare-all", Scope::Page, |c| Some(&mut c.settings.methods.compare_all)),
    ("split-column", Scope::Import, |c| Some(&mut c.settings.labels.split_column)),
    ("fold", Scope::Import, |c| Some(&mut c.settings.labels.fold)),
    ("prediction-column", Scope::Audit, |c| Some(c.settings.prediction_columns.as_mut()?)),
    ("folds", Scope::Folds, |c| Some(&mut c.settings.folds.count)),
    ("fold-scheme", Scope::Folds, |c| Some(&mut c.settings.folds.scheme)),
    ("repeats", Scope::Folds, |c| Some(&mut c.settings.folds.repeats)),
    ("grouping", Scope::Groups, |c| Some(&mut c.settings.grouping)),
    ("components", Scope::Train, |c| Some(&mut c.settings.components)),
    ("queue", Scope::Page, |c| Some(&mut c.form.others)),
    ("loss", Scope::Page, |c| Some(&mut c.form.arms)),
    ("seeds", Scope::Page, |c| Some(&mut c.form.seeds)),
    ("control", Scope::Page, |c| Some(&mut c.form.also_control)),
    ("device", Scope::Train, |c| Some(&mut c.form.setup.device)),
    ("gate", Scope::Train, |c| Some(c.form.setup.gate.as_mut()?)),
    ("features", Scope::Train, |c| Some(c.form.setup.lattice.as_mut()?)),
    ("pretraining", Scope::Train, |c| Some(c.form.setup.pretraining.as_mut()?)),
    ("epochs", Scope::Train, |c| Some(&mut c.form.setup.recipe.as_mut()?.epochs)),
    ("width", Scope::Train, |c| Some(&mut c.form.setup.recipe.as_mut()?.width)),
    ("depth", Scope::Train, |c| Some(&mut c.form.setup.recipe.as_mut()?.depth)),
    ("batch", Scope::Train, |c| Some(&mut c.form.setup.recipe.as_mut()?.batch)),
    ("rate", Scope::Train, |c| Some(&mut c.form.setup.recipe.as_mut()?.rate)),
    ("lambda", Scope::Train, |c| Some(&mut c.form.setup.loss.lambda)),
    ("smoothing", Scope::Train, |c| Some(&mut c.form.setup.loss.smoothing)),
    ("gain", Scope::Train, |c| Some(&mut c.form.setup.loss.gain)),
    ("clip-low", Scope::Train, |c| Some(&mut c.form.setup.loss.clip[0])),
    ("clip-high", Scope::Train, |c| Some(&mut c.form.setup.loss.clip[1])),
    ("pair-weight", Scope::Train, |c| Some(&mut c.form.setup.loss.pair_weight)),
    ("pair-share", Scope::Train, |c| Some(&mut c.form.setup.loss.pair_share)),
    ("neighbours", Scope::Train, |c| Some(&mut c.form.setup.loss.severity.neighbours)),
    ("terms", Scope::Train, |c| Some(&mut c.form.setup.loss.severity.terms)),
    ("quantile", Scope::Train, |c| Some(&mut c.form.setup.loss.severity.quantile)),
];

impl Choices {
    /// The defaults that go with a model.
    pub(crate) fn of(model: Model) -> Self {
        let mut own = Self::default();
        own.form.choose_model(model);
        own
    }

    /// Each word of each option that is not at its default, under the option's name.
    pub(crate) fn changed(&self, is_wanted: impl Fn(Scope) -> bool) -> Vec<(&'static str, String)> {
        let (mut own, mut usual) = (self.clone(), Self::of(self.form.setup.model));
        let mut changed = Vec::new();
        for &(name, _, field) in OPTIONS.iter().filter(|option| is_wanted(option.1)) {
            let [words, default] =
                [&mut own, &mut usual].map(|own| field(own).map(|value| value.words()));
            if words != default {
                changed.extend(words.into_iter().flatten().map(|word| (name, word)));
            }
        }
        changed
    }
}
