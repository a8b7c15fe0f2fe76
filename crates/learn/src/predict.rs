//! A saved model, applied to new molecules.

use cliffscope_chem::Conformer;
use cliffscope_core::text::{counted, quoted};
use cliffscope_core::{Error, Features, Inputs, Named, Result, Runner, Shapes, Table, export};
use serde::{Deserialize, Serialize};

use crate::{Known, Model, Networks, SavedModel, knn};

/// How many training molecules are shown beside a prediction.
const NEAREST: usize = 3;

/// A model, with the features of its training molecules.
pub struct Predictor {
    model: SavedModel,
    known: Vec<Features>,
    shapes: Shapes,
}

/// A predicted value, and what it can be held against.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// In the target's units.
    pub value: f64,
    /// Where the model gives one: it holds the measured value with a chance of [`crate::LEVEL`].
    pub interval: Option<[f64; 2]>,
    /// The nearest training molecules with their similarities, the most similar first.
    pub nearest: Vec<(Known, f64)>,
    /// Whether one of those is both similar and on a cliff.
    pub near_cliff: bool,
    /// Whether none of them is similar.
    pub unsupported: bool,
    /// Why the molecule has no conformer, if the model wanted one.
    pub shapeless: Option<String>,
}

/// A prediction, or why a molecule has none.
type Answer = std::result::Result<Prediction, String>;

impl Predictor {
    /// Reads the model's training molecules.
    pub async fn new(model: SavedModel, runner: &impl Runner) -> Result<Self> {
        let (kind, library) = (model.card.plan.setup.model, &model.card.library);
        let inputs = Inputs {
            fingerprint: Some(library.fingerprint),
            ..if matches!(kind, Model::Gp | Model::Best) {
                kind.about().reads
            } else {
                Inputs::default()
            }
        };
        let shapes = Shapes::default();
        let smiles = library.molecules.iter().map(|own| own.smiles.clone());
        let known = Features::compute((smiles.collect(), &[]), inputs, &shapes, runner).await?;
        let known = known.into_iter().map(|own| own.map_err(Error::BadModel));
        let known = known.collect::<Result<_>>()?;
        Ok(Self {
            model,
            known,
            shapes,
        })
    }

    /// What the model is, in a sentence.
    pub fn sentence(&self) -> String {
        let (plan, library) = (&self.model.card.plan, &self.model.card.library);
        let molecules = counted(library.molecules.len(), "molecule");
        format!("{plan}: predicts {}, from {molecules}.", library.target)
    }

    /// The name of what is predicted.
    pub fn target(&self) -> &str {
        &self.model.card.library.target
    }

    /// Where it would run, given this device for networks.
    pub fn device_name(&self, networks: &impl Networks) -> String {
        self.model.card.plan.setup.model.device_name(networks)
    }

    /// An answer for each SMILES.
    pub async fn predict(
        &self,
        smiles: Vec<String>,
        networks: &impl Networks,
        runner: &impl Runner,
    ) -> Result<Vec<Answer>> {
        self.answers((smiles, &[]), networks, runner).await
    }

    async fn answers(
        &self,
        molecules: (Vec<String>, &[Option<&Conformer>]),
        networks: &impl Networks,
        runner: &impl Runner,
    ) -> Result<Vec<Answer>> {
        let library = &self.model.card.library;
        let inputs = Inputs {
            fingerprint: Some(library.fingerprint),
            of_parent: library.strip_salts,
            ..self.model.card.plan.setup.own_inputs()
        };
        let features = Features::compute(molecules, inputs, &self.shapes, runner).await?;
        let (known, new) = (
            Vec::from_iter(&self.known),
            Vec::from_iter(features.iter().flatten()),
        );
        let [values, half_widths] = self.model.predict(&known, &new, networks).await?;
        let found = knn::search(&known, &new, NEAREST, runner).await?;
        let mut half_widths = half_widths.into_iter();
        let mut predictions =
            values
                .into_iter()
                .zip(found)
                .zip(&new)
                .map(|((value, found), own)| {
                    let nearest: Vec<_> = (found.iter())
                        .map(|n| {
                            (
                                library.molecules[n.molecule as usize].clone(),
                                n.similarity(),
                            )
                        })
                        .collect();
                    let similar = || nearest.iter().filter(|own| own.1 >= library.threshold);
                    Prediction {
                        value,
                        interval: half_widths.next().map(|own| [value - own, value + own]),
                        shapeless: own.shapeless.clone(),
                        near_cliff: similar().any(|own| own.0.on_cliff),
                        unsupported: similar().count() == 0,
                        nearest,
                    }
                });
        let answer = |features: &std::result::Result<Features, String>| {
            features
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|_| predictions.next().ok_or_else(|| "it was lost".into()))
        };
        Ok(features.iter().map(answer).collect())
    }

    /// An answer for each row of a table, whose structures are in `column`.
    pub async fn predict_table(
        &self,
        table: &Table,
        column: usize,
        networks: &impl Networks,
        runner: &impl Runner,
    ) -> Result<Vec<Answer>> {
        let smiles = (0..table.rows()).map(|index| table.cell(index, column).into());
        let given = Vec::from_iter((0..table.rows()).map(|index| table.conformer(index)));
        let answers = self
            .answers((smiles.collect(), &given), networks, runner)
            .await?;
        let name = quoted(&table.columns()[column]);
        let checked = |(index, answer): (usize, Answer)| {
            table.check_shape(index)?;
            answer.map_err(|cause| format!("in column {name}, {cause}"))
        };
        Ok(answers.into_iter().enumerate().map(checked).collect())
    }

    /// The user's `columns` and `rows`, each with its answer, as CSV.
    pub fn csv<'a>(
        &self,
        columns: &[String],
        rows: impl Iterator<Item = impl Iterator<Item = &'a str>>,
        answers: &[Answer],
    ) -> Result<String> {
        let model = self.model.card.plan.setup.model.name();
        let of_nearest = (1..=NEAREST).flat_map(|n| {
            ["smiles", "value", "similarity", "on_cliff"].map(|c| format!("nearest_{n}_{c}"))
        });
        let has_intervals = answers.iter().flatten().any(|own| own.interval.is_some());
        let first = &["prediction", "prediction_low", "prediction_high"]
            [..if has_intervals { 3 } else { 1 }];
        let added: Vec<String> = (first
            .iter()
            .chain(&["near_cliff", "note"])
            .map(|&own| own.to_string()))
        .chain(of_nearest)
        .map(|name| export::unused_name(&name, columns, model))
        .collect();
        let header = [columns, &added].concat();
        let lines = rows.zip(answers).map(|(cells, answer)| {
            let mut line: Vec<String> = cells.map(Into::into).collect();
            line.resize(columns.len(), String::new());
            match answer {
                Ok(own) => {
                    let unsupported = own.unsupported.then_some("no training molecule is similar");
                    let note =
                        Vec::from_iter(unsupported.into_iter().chain(own.shapeless.as_deref()))
                            .join("; ");
                    line.extend(
                        [own.value]
                            .iter()
                            .chain(own.interval.iter().flatten())
                            .map(f64::to_string),
                    );
                    line.extend([own.near_cliff.to_string(), note]);
                    for (known, similarity) in &own.nearest {
                        let figures = [known.value, *similarity].map(|figure| figure.to_string());
                        line.push(known.smiles.clone());
                        line.extend(figures.into_iter().chain([known.on_cliff.to_string()]));
                    }
                }
                Err(cause) => {
                    line.resize(columns.len() + first.len() + 1, String::new());
                    line.push(format!("skipped: {cause}"));
                }
            }
            line.resize(header.len(), String::new());
            line
        });
        export::csv([header.clone()].into_iter().chain(lines))
    }
}
