//! The files that a user takes away. In each table, every input row keeps its place.

use std::borrow::Cow;

use serde::Serialize;

use crate::measures::sali;
use crate::table::is_number;
use crate::{CliffGraph, Dataset, Error, Features, Named, Result, Set, Severity, Split};

/// Stands for a skipped row's structure. Chemprop parses every row before it drops those without
/// a set, so the cell must be valid SMILES.
const NO_STRUCTURE: &str = "*";

/// A table as CSV, in which no cell is a spreadsheet formula.
pub fn csv<Row, Cell>(rows: impl IntoIterator<Item = Row>) -> Result<String>
where
    Row: IntoIterator<Item = Cell>,
    Cell: AsRef<str>,
{
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        for cell in row {
            writer
                .write_field(as_text(cell.as_ref()).as_bytes())
                .map_err(Error::internal)?;
        }
        writer
            .write_record(None::<&[u8]>)
            .map_err(Error::internal)?;
    }
    String::from_utf8(writer.into_inner().map_err(Error::internal)?).map_err(Error::internal)
}

/// A leading apostrophe makes a spreadsheet show a cell instead of running it.
fn as_text(cell: &str) -> Cow<'_, str> {
    let runs =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    match runs && !is_number(cell) {
        true => format!("'{cell}").into(),
        false => cell.into(),
    }
}

/// Structure, target, set and weight: nothing that is derived from a test label.
pub fn training_table(dataset: &Dataset, split: &Split, severity: &Severity) -> Result<String> {
    let target = unused_name(&dataset.target, &["smiles", "split", "weight"], "target");
    let header = ["smiles".into(), target, "split".into(), "weight".into()];
    let weights = severity.row_weights(dataset, split);
    let rows = dataset.rows.iter().enumerate().map(|(index, row)| {
        let weight = weights[index].to_string();
        match *row {
            Some((molecule, value)) => {
                let smiles = dataset.row_smiles(index);
                [
                    smiles.into(),
                    value.to_string(),
                    split.set(molecule).name().into(),
                    weight,
                ]
            }
            None => [NO_STRUCTURE.into(), String::new(), String::new(), weight],
        }
    });
    csv([header].into_iter().chain(rows))
}

/// The indices of each set's rows.
#[derive(Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct RowSets {
    pub train: Vec<usize>,
    pub val: Vec<usize>,
    pub test: Vec<usize>,
}

impl RowSets {
    /// The rows of a split.
    pub fn new(dataset: &Dataset, split: &Split) -> Self {
        let [train, val, test] = Set::ALL.map(|set| split.rows(dataset, set));
        Self { train, val, test }
    }
}

/// A file for Chemprop's `--splits-file`.
pub fn chemprop_splits(dataset: &Dataset, split: &Split) -> Result<String> {
    serde_json::to_string(&[RowSets::new(dataset, split)]).map_err(Error::internal)
}

/// The user's whole table with each row's set, severity and group, or why it was skipped.
pub fn inspection_table(
    dataset: &Dataset,
    split: &Split,
    severity: &Severity,
    groups: &[Option<u8>],
) -> Result<String> {
    let columns = dataset.table.columns();
    let added =
        ["split", "severity", "group", "note"].map(|name| unused_name(name, columns, "cliffscope"));
    let header: Vec<String> = columns.iter().cloned().chain(added).collect();
    let mut reasons = dataset.skipped.iter().map(|skipped| &skipped.reason);
    let rows = dataset.rows.iter().enumerate().map(|(index, row)| {
        let mut cells: Vec<String> = dataset.table.cells(index).map(Into::into).collect();
        let surplus = cells.split_off(columns.len().min(cells.len())).join(",");
        cells.resize(columns.len(), String::new());
        cells.extend(match *row {
            Some((molecule, _)) => [
                split.set(molecule).name().into(),
                severity.severity[molecule as usize].to_string(),
                groups[molecule as usize]
                    .map(|group| format!("Q{group}"))
                    .unwrap_or_default(),
                match dataset.index(molecule) {
                    first if first == index => String::new(),
                    first => format!("merged with row {}", dataset.table.row_number(first)),
                },
            ],
            None => {
                let mut note = format!("skipped: {}", reasons.next().map_or("", String::as_str));
                if !surplus.trim_matches(',').is_empty() {
                    note += &format!(" (further cells: {surplus})");
                }
                [String::new(), String::new(), String::new(), note]
            }
        });
        cells
    });
    csv([header].into_iter().chain(rows))
}

/// A row for each molecule, with the 2,243 features last.
pub fn features_table(dataset: &Dataset, features: &[Features]) -> Result<String> {
    let names = cliffscope_chem::lattice_names();
    let own = ["index", "smiles", "note"].map(String::from);
    let target = unused_name(&dataset.target, &[&own[..], &names].concat(), "target");
    let [index, smiles, note] = own;
    let header = [vec![index, smiles, target, note], names].concat();
    let mut text = csv([header])?;
    for (molecule, own) in dataset.all().zip(features) {
        let [index, value] = [
            dataset.index(molecule).to_string(),
            dataset.value(molecule).to_string(),
        ];
        text += csv([[
            &*index,
            dataset.smiles(molecule),
            &value,
            own.shapeless.as_deref().unwrap_or(""),
        ]])?
        .trim_end();
        // Most are zeros, and none needs quoting.
        let mut next = 0;
        for &(position, value) in &own.lattice {
            text += &format!("{},{value}", ",0".repeat(position as usize - next));
            next = position as usize + 1;
        }
        text += &(",0".repeat(cliffscope_chem::LATTICE_FEATURES - next) + "\n");
    }
    Ok(text)
}

/// The cliff edges, the most severe first.
pub fn pairs_table(dataset: &Dataset, graph: &CliffGraph) -> Result<String> {
    let header = "a,b,row_a,row_b,name_a,name_b,smiles_a,smiles_b,value_a,value_b,\
                  similarity,difference,score,quartile,sali";
    let rows = graph.edges.iter().map(|edge| {
        let both = |cell: &dyn Fn(u32) -> String| [cell(edge.a), cell(edge.b)].to_vec();
        [
            both(&|end| dataset.index(end).to_string()),
            both(&|end| dataset.row_number(end).to_string()),
            both(&|end| dataset.name(end).into()),
            both(&|end| dataset.smiles(end).into()),
            both(&|end| dataset.value(end).to_string()),
            [edge.similarity, edge.difference, edge.score]
                .map(|n| n.to_string())
                .to_vec(),
            vec![
                edge.quartile.to_string(),
                sali(edge.similarity, edge.difference).to_string(),
            ],
        ]
        .concat()
    });
    csv([header.split(',').map(Into::into).collect()]
        .into_iter()
        .chain(rows))
}

/// `name`, behind `prefix` as often as it takes to differ from every name that is `taken`.
pub fn unused_name(name: &str, taken: &[impl AsRef<str>], prefix: &str) -> String {
    match taken
        .iter()
        .any(|other| other.as_ref().eq_ignore_ascii_case(name))
    {
        true => unused_name(&format!("{prefix}_{name}"), taken, prefix),
        false => name.into(),
    }
}
