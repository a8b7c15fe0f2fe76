//! The molecules of a table, each with one value, and every row that gave none.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::table::{filter_rows, pooling_notes, read_numbers};
use crate::text::{list, value};
use crate::{
    Assignment, DecimalMark, Error, Fingerprints, LabelSettings, Replicates, Result, Runner,
    Structures, Table, Transform, stats,
};

/// Molecules in the order of their first rows. Other stages name them by their position here.
#[derive(Clone)]
pub struct Dataset {
    /// The table that they came from.
    pub table: Arc<Table>,
    /// The molecules.
    pub molecules: Vec<Compound>,
    /// Each molecule's value: the median of its rows'.
    pub values: Vec<f64>,
    /// Each molecule's fingerprint.
    pub fingerprints: Arc<Fingerprints>,
    /// For each row, its molecule and its own transformed value, unless it was skipped.
    pub rows: Vec<Option<(u32, f64)>>,
    /// The rows that gave no molecule.
    pub skipped: Vec<Skipped>,
    /// The target's name, after its transform.
    pub target: String,
    /// The setting for replicates. Under an imported split they stay apart even so.
    pub replicates: Replicates,
    /// Each row's set, where a split was imported.
    pub assignment: Option<Assignment>,
    /// The transform that was applied.
    pub(crate) transform: Transform,
    /// The logarithm that suits the column, where its unit or name says that it is a concentration.
    pub(crate) logarithm: Option<Transform>,
    /// By row, the SMILES that stripping salts changed.
    stripped: FxHashMap<usize, String>,
    pub(crate) notes: Vec<String>,
    pub(crate) structure_column: usize,
    pub(crate) target_column: usize,
    name_column: Option<usize>,
}

/// One molecule of a [`Dataset`].
#[derive(Clone)]
pub struct Compound {
    /// Its rows' indices: several, where replicates were merged.
    pub rows: Vec<u32>,
    /// Equal for molecules with the same structure.
    pub identity: u32,
    /// Equal for the salts and charge states of one parent.
    pub parent: u32,
    /// Equal for those and for their stereoisomers.
    pub skeleton: u32,
}

/// A row that gave no molecule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    /// Its position among the data rows.
    pub index: usize,
    /// The number that a spreadsheet shows.
    pub row: u32,
    /// The column and the cause.
    pub reason: String,
}

impl Dataset {
    /// Reads the target, and gathers the rows into molecules.
    pub async fn new(
        structures: &Structures,
        settings: &LabelSettings,
        runner: &impl Runner,
    ) -> Result<Self> {
        let read = |name| Assignment::of_column(&structures.table, name, settings.fold);
        let assignment = settings.split_column.as_deref().map(read).transpose()?;
        Self::assigned(structures, settings, assignment, runner).await
    }

    /// As [`Self::new`], under a split from anywhere. Rows that it puts in no set are skipped.
    pub async fn assigned(
        structures: &Structures,
        settings: &LabelSettings,
        assignment: Option<Assignment>,
        runner: &impl Runner,
    ) -> Result<Self> {
        let table = &structures.table;
        let target_column = table.target_column(settings.column.as_deref(), structures.column)?;
        let mut numbers = read_numbers(table, target_column, settings.decimal_mark)?;
        let filtered = filter_rows(table, &settings.filters, settings.decimal_mark)?;
        // So that rows which are filtered out have no say in the unit.
        for (number, _) in numbers
            .iter_mut()
            .zip(&filtered)
            .filter(|own| own.1.is_some())
        {
            *number = Err(String::new());
        }
        let units = table.unify(target_column, &mut numbers, settings.transform);
        // Somebody else's split is judged on the rows as they gave them.
        let replicates = (assignment.as_ref()).map_or(settings.replicates, |_| Replicates::Keep);
        let in_column = |column: usize, cause: &str| table.in_column(column, cause);

        let mut stripped = FxHashMap::default();
        let (mut molecules, mut features) = (Vec::<Compound>::new(), Vec::new());
        let (mut rows, mut skipped) = (Vec::new(), Vec::new());
        let mut by_identity = FxHashMap::default();
        for (index, (structure, number)) in structures.rows.iter().zip(numbers).enumerate() {
            let read = table.check_shape(index).and_then(|()| {
                filtered[index].clone().map_or(Ok(()), Err)?;
                let structure = structure
                    .as_ref()
                    .map_err(|e| in_column(structures.column, e))?;
                let number = number.map_err(|cause| in_column(target_column, &cause))?;
                let refused = || in_column(target_column, &settings.transform.refusal(number));
                let value = settings.transform.apply(number).ok_or_else(refused)?;
                (assignment.as_ref().map(|own| own.set(index))).transpose()?;
                Ok((structure, value))
            });
            match read {
                Ok((structure, value)) => {
                    let next = molecules.len() as u32;
                    let molecule = match replicates {
                        Replicates::Merge => *by_identity.entry(structure.identity).or_insert(next),
                        Replicates::Keep => next,
                    };
                    if molecule == next {
                        features.push(structure.features.as_slice());
                        molecules.push(Compound {
                            rows: Vec::with_capacity(1),
                            identity: structure.identity,
                            parent: structure.parent,
                            skeleton: structure.skeleton,
                        });
                    }
                    molecules[molecule as usize].rows.push(index as u32);
                    stripped.extend(structure.stripped.clone().map(|own| (index, own)));
                    rows.push(Some((molecule, value)));
                }
                Err(reason) => {
                    let (row, reason) = (table.row_number(index), table.in_file(index, reason));
                    skipped.push(Skipped { index, row, reason });
                    rows.push(None);
                }
            }
        }
        if molecules.is_empty() {
            let Skipped { row, reason, .. } = skipped.into_iter().next().ok_or(Error::NoRows)?;
            return Err(Error::NoMolecules { row, reason });
        }

        runner.pause().await;
        let fingerprints = Fingerprints::new(&features)?.into();
        runner.pause().await;
        let value_of = |&index: &u32| rows[index as usize].map(|(_, value)| value);
        let median = |molecule: &Compound| stats::median(molecule.rows.iter().filter_map(value_of));
        let used = Vec::from_iter((0..rows.len()).filter(|&index| rows[index].is_some()));
        let mut notes = table.notes();
        notes.extend(units.note);
        notes.extend(pooling_notes(table, &used));
        notes.extend(assignment.iter().flat_map(|own| own.notes.clone()));
        Ok(Self {
            table: Arc::clone(table),
            values: molecules.iter().filter_map(median).collect(),
            molecules,
            fingerprints,
            rows,
            skipped,
            target: settings.transform.rename(&table.columns()[target_column]),
            replicates: settings.replicates,
            assignment,
            transform: settings.transform,
            logarithm: units.logarithm,
            stripped,
            notes,
            structure_column: structures.column,
            target_column,
            name_column: table.name_column([structures.column, target_column]),
        })
    }

    /// The index of a molecule's first row, by which exports name it.
    pub fn index(&self, molecule: u32) -> usize {
        self.molecules[molecule as usize].rows[0] as usize
    }

    /// The number that a spreadsheet shows beside a molecule's first row.
    pub fn row_number(&self, molecule: u32) -> u32 {
        self.table.row_number(self.index(molecule))
    }

    /// A molecule's SMILES, as its first row has it.
    pub fn smiles(&self, molecule: u32) -> &str {
        self.row_smiles(self.index(molecule))
    }

    /// A row's SMILES: as it was written, unless its salts were stripped.
    pub(crate) fn row_smiles(&self, index: usize) -> &str {
        let written = self.table.cell(index, self.structure_column);
        self.stripped.get(&index).map_or(written, String::as_str)
    }

    /// The name of the target's column.
    pub fn target_name(&self) -> &str {
        &self.table.columns()[self.target_column]
    }

    /// Every molecule.
    pub fn all(&self) -> std::ops::Range<u32> {
        0..self.molecules.len() as u32
    }

    /// Every molecule's SMILES, for a job.
    pub(crate) fn all_smiles(&self) -> Vec<String> {
        self.all().map(|own| self.smiles(own).into()).collect()
    }

    /// A molecule's 3D coordinates, where its first row has any and no salt was stripped from it.
    pub fn conformer(&self, molecule: u32) -> Option<&cliffscope_chem::Conformer> {
        let index = self.index(molecule);
        self.table
            .conformer(index)
            .filter(|_| !self.stripped.contains_key(&index))
    }

    /// Whether two molecules are measurements of one structure, and meant to count as such.
    pub(crate) fn are_replicates(&self, a: u32, b: u32) -> bool {
        let [a, b] = [a, b].map(|own| self.molecules[own as usize].identity);
        self.replicates == Replicates::Merge && a == b
    }

    /// A molecule's name or id; empty where the table has none.
    pub fn name(&self, molecule: u32) -> &str {
        (self.name_column).map_or("", |column| self.table.cell(self.index(molecule), column))
    }

    /// A molecule's value.
    pub fn value(&self, molecule: u32) -> f64 {
        self.values[molecule as usize]
    }

    /// Each molecule's median in another column, where it has a number there.
    pub fn other_values(
        &self,
        column: &str,
        mark: Option<DecimalMark>,
    ) -> Result<Vec<Option<f64>>> {
        let numbers = read_numbers(&self.table, self.table.find_column(column)?, mark)?;
        let number = |&index: &u32| numbers[index as usize].as_ref().ok().copied();
        let median = |molecule: &Compound| stats::median(molecule.rows.iter().filter_map(number));
        Ok(self.molecules.iter().map(median).collect())
    }

    /// Δ: the size of the difference between two molecules' values.
    pub fn difference(&self, a: u32, b: u32) -> f64 {
        (self.value(a) - self.value(b)).abs()
    }

    /// Equal for the molecules that a split keeps on one side.
    pub fn family(&self, molecule: u32) -> u32 {
        match self.replicates {
            Replicates::Merge => self.molecules[molecule as usize].parent,
            Replicates::Keep => molecule,
        }
    }

    /// For each structure that is on several rows, those rows' indices and values.
    pub fn replicate_groups(&self) -> Vec<Vec<(usize, f64)>> {
        let identity = |molecule: u32| self.molecules[molecule as usize].identity;
        let mut rows: Vec<_> = (self.rows.iter().enumerate())
            .filter_map(|(index, row)| {
                row.map(|(molecule, value)| (identity(molecule), index, value))
            })
            .collect();
        rows.sort_by_key(|row| row.0);
        let groups = rows
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|group| group.len() > 1);
        groups
            .map(|group| group.iter().map(|row| (row.1, row.2)).collect())
            .collect()
    }

    /// The row numbers and the values of one of [`Self::replicate_groups`], each as a list to read.
    pub fn describe_replicates(&self, group: &[(usize, f64)]) -> [String; 2] {
        let (rows, values): (Vec<_>, Vec<_>) = group
            .iter()
            .map(|&(index, own)| (self.table.row_number(index), value(own)))
            .unzip();
        [list(&rows), list(&values)]
    }
}
