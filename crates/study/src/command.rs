//! The commands that repeat what the page shows.

use cliffscope_core::{
    Grouping, MethodSettings, Named, Replicates, Role, Set, Settings, SplitMethod, SplitSettings,
};
use cliffscope_learn::{Arm, DEFAULT_SEEDS, DeviceChoice, Model, Plan, Setup};

use crate::options::Scope;
use crate::{Choices, Form, Place, Step};

/// Where a split is written for the audit, which takes only imported ones.
const SPLIT_FILE: &str = "cliffscope-split.json";

/// All that a view rests on.
pub struct Repeat<'a> {
    /// Each file's name and role.
    pub files: &'a [(String, Role)],
    /// The settings in force.
    pub settings: &'a Settings,
    /// Whether the files give a split.
    pub is_imported: bool,
    /// The runs that are made, or that would be.
    pub runs: &'a [(Plan, Place)],
}

type Words = Vec<String>;

fn option(name: &str, word: &str) -> Words {
    match word {
        "true" if ["strip-salts", "counts", "chiral"].contains(&name) => vec![format!("--{name}")],
        _ if word.starts_with('-') => vec![format!("--{name}={word}")],
        _ => vec![format!("--{name}"), word.into()],
    }
}

impl Repeat<'_> {
    /// One command to a line, quoted for a POSIX shell.
    pub fn commands(&self, step: Step) -> Vec<String> {
        let has = |wanted: fn(Role) -> bool| self.files.iter().any(|own| wanted(own.1));
        let is_own_split = self.method() != SplitMethod::Imported;
        let has_imported_models = has(|own| own == Role::Predictions)
            || self
                .settings
                .prediction_columns
                .as_ref()
                .is_some_and(|own| !own.is_empty());
        let audit = || {
            [
                self.start("audit", &[Scope::Import, Scope::Audit, Scope::Groups]),
                self.imports(true),
            ]
            .concat()
        };
        let commands = match step {
            Step::Learn => Vec::new(),
            // Only the audit and training read data that come in parts.
            Step::Data | Step::Cliffs if has(|own| matches!(own, Role::Part(_))) => vec![audit()],
            Step::Data => vec![self.start("inspect", &[])],
            Step::Cliffs => vec![self.start("cliffs", &[])],
            Step::Split if is_own_split => vec![self.start("split", &[Scope::Sets])],
            Step::Audit if is_own_split => vec![
                [
                    self.start("split", &[Scope::Sets]),
                    option("out", SPLIT_FILE),
                ]
                .concat(),
                [
                    self.start("audit", &[Scope::Groups]),
                    option("split", SPLIT_FILE),
                ]
                .concat(),
            ],
            Step::Split | Step::Audit => vec![audit()],
            Step::Evaluate if has_imported_models && !is_own_split => {
                [vec![audit()], self.training(self.runs)].concat()
            }
            Step::Evaluate if self.runs.is_empty() => {
                let plan = Plan {
                    setup: Setup::new(Model::Knn),
                    ..Plan::gp()
                };
                self.training(&[(plan, Place::Split(self.method()))])
            }
            Step::Train | Step::Evaluate => self.training(self.runs),
        };
        let line = |words: Words| {
            shlex::Quoter::new()
                .allow_nul(true)
                .join(words.iter().map(String::as_str))
                .unwrap_or_default()
        };
        commands.into_iter().map(line).collect()
    }

    fn method(&self) -> SplitMethod {
        self.settings.methods.in_use(self.is_imported)
    }

    fn start(&self, command: &str, scopes: &[Scope]) -> Words {
        self.start_with(command, scopes, Form::default())
    }

    /// The command, its data, and the options of these scopes that bear on its result.
    fn start_with(&self, command: &str, scopes: &[Scope], form: Form) -> Words {
        let (mut settings, method) = (self.settings.clone(), self.method());
        let (own, usual) = (&self.settings.methods, MethodSettings::default());
        let has_folds = scopes.contains(&Scope::Folds);
        let applies = |wanted| method == wanted && !has_folds;
        settings.methods = MethodSettings {
            chosen: Some(method).filter(|&own| own != SplitMethod::Cliff && !has_folds),
            scaffold_order: if applies(SplitMethod::Scaffold) {
                own.scaffold_order
            } else {
                usual.scaffold_order
            },
            cluster_threshold: if applies(SplitMethod::Cluster) {
                own.cluster_threshold
            } else {
                usual.cluster_threshold
            },
            date_column: own
                .date_column
                .clone()
                .filter(|_| applies(SplitMethod::Time)),
            ..usual
        };
        settings.split.exposure = settings
            .split
            .exposure
            .filter(|_| applies(SplitMethod::Cliff));
        if has_folds {
            settings.split.test = SplitSettings::default().test;
        }
        if command == "train" && !settings.components.is_empty() {
            settings.grouping = Grouping::default();
        }
        // An imported split keeps rows apart, even where the command does not read it.
        if self.is_imported && !scopes.contains(&Scope::Import) {
            settings.labels.replicates = Replicates::Keep;
        }
        let is_data = |own: &&(String, Role)| own.1.is_main();
        let data = self.files.iter().find(is_data).map_or("FILE", |own| &own.0);
        let changed = Choices { settings, form }
            .changed(|scope| scope == Scope::Shared || scopes.contains(&scope));
        let options = changed
            .iter()
            .filter(|own| !own.1.is_empty())
            .flat_map(|(name, word)| option(name, word));
        ["cliffscope", command, data]
            .map(String::from)
            .into_iter()
            .chain(options)
            .collect()
    }

    fn imports(&self, with_predictions: bool) -> Words {
        let file = |(name, role): &(String, Role)| match role {
            Role::Split => option("split", name),
            Role::Part(Set::Val) => option("val-file", name),
            Role::Part(Set::Test) => option("test-file", name),
            Role::Predictions if with_predictions => option("predictions", name),
            _ => Vec::new(),
        };
        self.files.iter().flat_map(file).collect()
    }

    /// Models whose options are alike share a command, which then compares them.
    fn training(&self, runs: &[(Plan, Place)]) -> Vec<Words> {
        let mut commands: Vec<(Vec<&str>, Words)> = Vec::new();
        for mut setup in Setup::distinct(runs.iter().map(|own| own.0.setup)) {
            let own = Vec::from_iter(runs.iter().filter(|own| own.0.setup == setup));
            let mut arms = Vec::from_iter(own.iter().map(|own| own.0.arm));
            let mut seeds = Vec::from_iter(own.iter().map(|own| own.0.seed));
            arms.sort_unstable();
            arms.dedup();
            seeds.sort_unstable();
            seeds.dedup();
            if !setup.model.is_network() {
                setup.device = DeviceChoice::Auto;
            }

            let has_folds = self.settings.folds.count.is_some();
            let is_imported = self.method() == SplitMethod::Imported && !has_folds;
            let mut scopes = vec![
                Scope::Train,
                Scope::Groups,
                if is_imported {
                    Scope::Import
                } else {
                    Scope::Sets
                },
            ];
            scopes.extend(has_folds.then_some(Scope::Folds));
            let mut words = self.start_with(
                "train",
                &scopes,
                Form {
                    setup,
                    ..Form::default()
                },
            );
            if is_imported {
                words.extend(self.imports(false));
            }
            words.extend(option(
                "loss",
                &Vec::from_iter(arms.into_iter().map(Arm::name)).join(","),
            ));
            if setup.model.has_seed() && (has_folds || seeds != DEFAULT_SEEDS) {
                words.extend(option(
                    "seeds",
                    &Vec::from_iter(seeds.iter().map(u64::to_string)).join(","),
                ));
            }
            if !has_folds && own.iter().any(|own| own.1 != Place::Split(self.method())) {
                words.push("--control".into());
            }
            match commands.iter_mut().find(|own| own.1 == words) {
                Some(same) => same.0.push(setup.model.name()),
                None => commands.push((vec![setup.model.name()], words)),
            }
        }
        commands
            .into_iter()
            .map(|(models, words)| [words, option("model", &models.join(","))].concat())
            .collect()
    }
}
