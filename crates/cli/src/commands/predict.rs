//! `cliffscope predict`

use anyhow::{Result, ensure};
use cliffscope_core::text::counted;
use cliffscope_core::{Skipped, Table};
use cliffscope_learn::{Prediction, Predictor, SavedModel};
use cliffscope_neural::Devices;
use serde_json::json;

use crate::arguments::{PredictArguments, Shared};
use crate::output;
use crate::threads::Threads;

pub async fn run(arguments: &PredictArguments, shared: &Shared) -> Result<()> {
    let PredictArguments {
        file,
        model_file,
        device,
        out,
    } = arguments;
    out.as_ref()
        .map(|out| output::check_path(out, file, &["csv"]))
        .transpose()?;
    let model = SavedModel::read(&super::read_file(model_file, SavedModel::check_size)?)?;
    let table = Table::read(&super::read_file(file, Table::check_size)?, &Threads).await?;
    let column = table.structure_column(shared.settings().structures.column.as_deref())?;
    let device = Devices::default().named(*device).await?;
    let predictor = Predictor::new(model, &Threads).await?;
    [predictor.sentence()]
        .iter()
        .chain(&table.notes())
        .for_each(output::note);
    let answers = predictor
        .predict_table(&table, column, &device, &Threads)
        .await?;

    let (mut predictions, mut skipped) = (Vec::new(), Vec::new());
    for (index, answer) in answers.iter().enumerate() {
        match answer.clone() {
            Ok(Prediction {
                value,
                interval,
                nearest,
                near_cliff,
                ..
            }) => {
                let nearest = nearest.into_iter().map(|(own, similarity)| {
                    json!({"smiles": own.smiles, "value": own.value, "similarity": similarity, "on_cliff": own.on_cliff})
                });
                let nearest = Vec::from_iter(nearest);
                predictions.push(json!({"index": index, "value": value, "interval": interval, "near_cliff": near_cliff, "nearest": nearest}));
            }
            Err(reason) => skipped.push(Skipped {
                index,
                row: table.row_number(index),
                reason,
            }),
        }
    }
    skipped
        .iter()
        .take(super::SKIPPED_SHOWN)
        .map(super::skipped_line)
        .for_each(output::note);
    ensure!(!predictions.is_empty(), "No row has a structure.");
    let (done, left) = (
        counted(predictions.len(), "row"),
        counted(skipped.len(), "row"),
    );
    output::note(format_args!("Predicted {done}; skipped {left}."));

    let rows = (0..table.rows()).map(|index| table.cells(index));
    let csv = predictor.csv(table.columns(), rows, &answers)?;
    out.as_ref()
        .map(|out| output::save(out, &csv))
        .transpose()?;
    if out.is_some() && !shared.json {
        return Ok(());
    }
    let fields =
        json!({"target": predictor.target(), "predictions": predictions, "skipped": skipped});
    output::result(shared.json, &fields, &[csv.trim_end_matches('\n').into()])
}
