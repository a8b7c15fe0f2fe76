//! The audit of the split in use, and the field's own measures.

use std::rc::Rc;
use std::sync::Arc;

use cliffscope_core::measures::{Leakage, MoleculeAce, Profiles, Rogi};
use cliffscope_core::text::counted;
use cliffscope_core::{
    Audited, Contender, Finding, Gravity, Measure, Metrics, Named, Predictions, Result, Runner,
    SplitMethod, Undefined,
};
use cliffscope_learn::{Arm, Model, Setup};
use serde::{Deserialize, Serialize};

use crate::pipeline::ready;
use crate::{Pipeline, Scored, Sheet, sheets};

/// The measures that depend on no split.
pub struct FieldMeasures {
    profiles: Profiles,
    /// A table may have too many similar frameworks for it.
    pub moleculeace: Result<MoleculeAce>,
    /// The roughness index.
    pub rogi: Rogi,
}

/// All that the audit found.
pub struct Audit {
    /// The gravest first.
    pub findings: Vec<Finding>,
    /// DataSAIL's leakage.
    pub leakage: Leakage,
    /// Each series on the split in use, with its RMSE on the molecules that MoleculeACE flags.
    pub models: Vec<(Rc<Scored>, Measure)>,
    /// What the page and the report show of it.
    pub view: Arc<AuditView>,
}

/// The audit without its molecules, which are drawn on request.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct AuditView {
    pub headline: String,
    pub findings: Vec<FindingView>,
    /// How the files were read.
    pub notes: Vec<String>,
    pub measures: Sheet,
    pub models: Sheet,
    /// Whether there are imported models, and `gp` is not yet beside them.
    pub lacks_gp: bool,
}

/// A [`Finding`] without its evidence.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "see `Finding`")]
pub struct FindingView {
    pub check: String,
    pub gravity: Gravity,
    pub sentence: String,
    /// How many items its evidence has, and how many molecules each of them.
    pub items: usize,
    pub molecules: usize,
}

impl FindingView {
    /// As in `12 pairs`.
    pub fn evidence(&self) -> String {
        counted(
            self.items,
            ["row", "molecule", "pair"][self.molecules.min(2)],
        )
    }
}

impl Pipeline {
    /// MoleculeACE's cliffs and ROGI.
    pub async fn field(&self, runner: &impl Runner) -> Result<Rc<FieldMeasures>> {
        let make = async {
            let dataset = self.dataset(runner).await?;
            let profiles = Profiles::new(&dataset, runner).await?;
            let moleculeace = MoleculeAce::new(&dataset, &profiles, runner);
            Ok(FieldMeasures {
                moleculeace: runner
                    .named("Finding MoleculeACE’s cliffs", moleculeace)
                    .await,
                rogi: Rogi::new(&dataset, &profiles, runner).await?,
                profiles,
            })
        };
        self.stage(|r| &mut r.field, make).await
    }

    /// Audits the split in use, with the models of the last evaluation.
    pub async fn audit(&self, runner: &impl Runner) -> Result<Rc<Audit>> {
        let ((dataset, pairs, graph), all) =
            (self.cliffs(runner).await?, self.chosen(runner).await?);
        let (summary, (split, _)) = (&all[0].summary, &all[0].scored);
        let (field, imports) = (self.field(runner).await?, self.imports(runner).await?);
        // The report draws it.
        self.density(runner).await?;
        let leakage = Leakage::new(&dataset, &field.profiles, split, runner);
        let leakage = *self.stage(|r| &mut r.leakage, leakage).await?;
        let results = self.results();
        let test = &ready(&results.benches)?[0].test;

        let mut models = Vec::new();
        for own in results
            .scored
            .iter()
            .filter(|own| own.method == summary.method)
        {
            let flags = field.moleculeace.as_ref().map_or(&[][..], |own| &own.flags);
            let on_flags = |run: &Predictions| {
                let value = |(&value, own): (_, &cliffscope_core::TestMolecule)| {
                    if flags.get(own.molecule as usize) == Some(&true) {
                        value
                    } else {
                        f64::NAN
                    }
                };
                let values = run.values.iter().zip(&test.molecules).map(value).collect();
                Predictions {
                    values,
                    seed: run.seed,
                }
            };
            let earlier = results.audit.iter().flat_map(|audit| &audit.models);
            let rmse_cliff = match earlier.clone().find(|other| Rc::ptr_eq(&other.0, own)) {
                Some(same) => same.1,
                None => {
                    let runs = Vec::from_iter(own.series.runs.iter().map(on_flags));
                    let metrics = Metrics::new(test, &runs, results.settings.split.seed, runner);
                    metrics.await?.rmse.map_err(|_| Undefined::NoFlag)
                }
            };
            models.push((Rc::clone(own), rmse_cliff));
        }
        let contenders = |keep: &dyn Fn(Option<(Setup, Arm)>) -> bool| {
            let kept = models.iter().filter(|own| keep(own.0.series.trained));
            Vec::from_iter(kept.map(|(own, _)| {
                Contender {
                    name: own
                        .series
                        .name
                        .trim_end_matches(" (reference)")
                        .trim_end_matches(" base"),
                    runs: &own.series.runs,
                    metrics: &own.metrics,
                }
            }))
        };
        let plain = [Model::Knn, Model::Gp].map(|model| Some((Setup::new(model), Arm::BASE)));
        let audited = Audited {
            dataset: &dataset,
            graph: &graph,
            scaffolds: &*self.scaffolds(runner).await?,
            split,
            summary,
            diagnostics: &*self.diagnostics(split, runner).await?,
            leakage,
            test,
            imports: &imports,
            models: contenders(&|trained| trained.is_none()),
            references: contenders(&|trained| plain.contains(&trained)),
        };
        let findings = runner
            .named("Looking for faults", async { audited.findings() })
            .await;

        let mut notes = [dataset.summary().notes, imports.notes.clone()].concat();
        if audited.models.len() < imports.models.len() {
            let note = "The imported predictions are not scored: they hold only on the split that \
                        their models were trained on. Import that split, and use it.";
            notes.insert(0, note.into());
        }
        let subject = match (&dataset.assignment, summary.method) {
            (Some(own), SplitMethod::Imported) => format!("The split in {}", own.origin),
            (_, method) => method.label().into(),
        };
        let view = AuditView {
            headline: headline(&subject, &findings),
            findings: findings.iter().map(FindingView::from).collect(),
            notes,
            measures: sheets::measures(&dataset, &pairs, &field, leakage),
            models: sheets::on_flags(&models),
            lacks_gp: !audited.models.is_empty() && audited.references.len() < plain.len(),
        };
        let audit = Rc::new(Audit {
            findings,
            leakage,
            models,
            view: view.into(),
        });
        self.results.borrow_mut().audit = Some(Rc::clone(&audit));
        Ok(audit)
    }
}

impl From<&Finding> for FindingView {
    fn from(own: &Finding) -> Self {
        Self {
            check: own.check.into(),
            gravity: own.gravity,
            sentence: own.sentence.clone(),
            items: own.evidence.len(),
            molecules: own
                .evidence
                .first()
                .map_or(0, |first| first.molecules.len()),
        }
    }
}

fn headline(subject: &str, findings: &[Finding]) -> String {
    let of = |gravity| findings.iter().filter(|own| own.gravity == gravity).count();
    let cautions = counted(of(Gravity::Caution), "caution");
    match of(Gravity::Grave) {
        0 => format!("{subject} has no grave finding, and {cautions}."),
        grave => format!(
            "{subject} has {} and {cautions}: errors measured on it cannot be taken as they stand.",
            counted(grave, "grave finding")
        ),
    }
}
