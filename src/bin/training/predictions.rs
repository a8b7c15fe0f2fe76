//! A model's predictions for the user's molecules, a page at a time and as a file.

use cliffscope_chem::Molecule;
use cliffscope_core::text::{count, counted};
use cliffscope_core::{Result, Serial, Table};
use cliffscope_learn::{Prediction, Predictor};
use cliffscope_neural::Device;
use cliffscope_web::training_protocol::{Molecules, PAGE, PredictionEntry, PredictionPage};

pub struct Predictions {
    /// Without one, the SMILES were typed.
    table: Option<Table>,
    smiles: Vec<String>,
    answers: Vec<std::result::Result<Prediction, String>>,
    sentence: String,
}

impl Predictions {
    pub async fn new(predictor: &Predictor, molecules: Molecules, device: &Device) -> Result<Self> {
        let (table, smiles, answers) = match molecules {
            Molecules::Table(file) => {
                let table = Table::read(&file.bytes().await?, &Serial).await?;
                let column = table.structure_column(None)?;
                let smiles = (0..table.rows())
                    .map(|index| table.cell(index, column).into())
                    .collect();
                let answers = predictor
                    .predict_table(&table, column, device, &Serial)
                    .await?;
                (Some(table), smiles, answers)
            }
            Molecules::Typed(text) => {
                let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
                let smiles: Vec<String> = lines.map(Into::into).collect();
                let answers = predictor.predict(smiles.clone(), device, &Serial).await?;
                (None, smiles, answers)
            }
        };
        let predicted = || answers.iter().flatten();
        let sentence = format!(
            "Predicted {} for {}, on {}: {} near a cliff, {} without a similar training molecule, {} skipped.",
            predictor.target(),
            counted(predicted().count(), "molecule"),
            predictor.device_name(device),
            count(predicted().filter(|own| own.near_cliff).count()),
            count(predicted().filter(|own| own.unsupported).count()),
            count(answers.len() - predicted().count()),
        );
        let notes = table.iter().flat_map(Table::notes);
        let sentence = Vec::from_iter([sentence].into_iter().chain(notes)).join(" ");
        Ok(Self {
            table,
            smiles,
            answers,
            sentence,
        })
    }

    pub fn page(&self, skip: usize) -> PredictionPage {
        let entry = |index: usize| {
            let (smiles, answer) = (self.smiles[index].clone(), self.answers[index].clone());
            let nearest = answer
                .iter()
                .flat_map(|own| &own.nearest)
                .map(|own| &*own.0.smiles);
            PredictionEntry {
                row: self
                    .table
                    .as_ref()
                    .map_or(index as u32 + 1, |table| table.row_number(index)),
                drawings: draw(&smiles, nearest).unwrap_or_default(),
                smiles,
                answer,
            }
        };
        PredictionPage {
            sentence: self.sentence.clone(),
            skip,
            total: self.answers.len(),
            entries: (skip..self.answers.len()).take(PAGE).map(entry).collect(),
        }
    }

    pub fn csv(&self, predictor: &Predictor) -> Result<String> {
        match &self.table {
            Some(table) => {
                let rows = (0..table.rows()).map(|index| table.cells(index));
                predictor.csv(table.columns(), rows, &self.answers)
            }
            None => {
                let rows = self.smiles.iter().map(|own| [own.as_str()].into_iter());
                predictor.csv(&["smiles".into()], rows, &self.answers)
            }
        }
    }
}

/// The molecule, and each of `others` laid over it with its differences marked.
fn draw<'a>(smiles: &str, others: impl Iterator<Item = &'a str>) -> Option<Vec<String>> {
    let molecule = Molecule::parse(smiles).ok()?;
    let mut drawings = vec![cliffscope_chem::draw(&molecule).ok()?];
    for other in others {
        let [_, drawing] =
            cliffscope_chem::draw_pair(&molecule, &Molecule::parse(other).ok()?).ok()?;
        drawings.push(drawing);
    }
    Some(drawings)
}
