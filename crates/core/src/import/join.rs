//! Which rows of the data each row of another table is about: by structure or by id, and never by
//! position alone.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::table::{has_word, is_number};
use crate::text::quoted;
use crate::{Error, Result, Runner, Skipped, Structures, Table};

const ID_WORDS: &[&str] = &[
    "cas",
    "cid",
    "id",
    "identifier",
    "ids",
    "key",
    "name",
    "sid",
];
const POSITION_WORDS: &[&str] = &["column", "idx", "index", "row", "unnamed"];

/// Another table's rows, matched to those of the data.
pub struct Join {
    /// What they were matched by, to follow “by”.
    pub key: String,
    /// Its rows that match none.
    pub unmatched: Vec<Skipped>,
    pub(super) matches: Vec<Match>,
}

/// Rows of the other table, and the rows of the data that cannot be told from them. Where
/// those are more, the ones that are spelled alike come first.
pub(super) struct Match {
    pub own: Vec<usize>,
    pub rows: Vec<usize>,
}

impl Join {
    /// Matches by structure. An id tells replicates apart, and stands in where there is no structure.
    pub async fn new(structures: &Structures, other: &Table, runner: &impl Runner) -> Result<Self> {
        let data = &*structures.table;
        let (column, ids) = (other.structure_column(None).ok(), id_columns(data, other));
        let found = match column {
            Some(column) => {
                structures
                    .find(&Vec::from_iter(other.column(column)), runner)
                    .await?
            }
            None => vec![None; other.rows()],
        };
        let identity = |index: usize| structures.rows[index].as_ref().ok().map(|own| own.identity);
        let id = |table: &Table, side: usize, index| {
            let cell = table.cell(index, ids?[side]);
            (!cell.is_empty()).then(|| cell.strip_suffix(".0").unwrap_or(cell).to_string())
        };
        // A key is a structure, an id, or both.
        let mut rows: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for index in 0..data.rows() {
            let (identity, id) = (identity(index), id(data, 0, index));
            let keys = FxHashSet::from_iter([(identity, id.clone()), (identity, None), (None, id)]);
            keys.into_iter()
                .for_each(|key| rows.entry(key).or_default().push(index));
        }
        rows.remove(&(None, None));
        // Ids that contradict the structures are those of some other table.
        let agrees = |&index: &usize| {
            found[index].is_some() && rows.contains_key(&(found[index], id(other, 1, index)))
        };
        let trusts_ids = column.is_none()
            || column == ids.map(|ids| ids[1])
            || 2 * (0..other.rows()).filter(agrees).count() > found.iter().flatten().count();

        let (mut groups, mut unmatched) = (BTreeMap::<_, Vec<usize>>::new(), Vec::new());
        for (index, &identity) in found.iter().enumerate() {
            let id = id(other, 1, index).filter(|_| trusts_ids);
            let keys = [(identity, id.clone()), (identity, None), (None, id)];
            let key = other.check_shape(index).and_then(|()| {
                keys.into_iter()
                    .find(|key| rows.contains_key(key))
                    .ok_or_else(|| {
                        let column = column.or(ids.map(|ids| ids[1])).unwrap_or(0);
                        let cell = quoted(other.cell(index, column));
                        other.in_column(column, &format!("{cell} is not in the data"))
                    })
            });
            match key {
                Ok(key) => groups.entry(key).or_default().push(index),
                Err(_) if other.width(index) == 0 => {}
                Err(reason) => {
                    let row = other.row_number(index);
                    unmatched.push(Skipped { index, row, reason });
                }
            }
        }
        if groups.is_empty() {
            return Err(Error::Import(
                match (column.or(ids.map(|ids| ids[1])), unmatched.first()) {
                    (Some(_), Some(Skipped { row, reason, .. })) => {
                        format!("No row matches the data. Row {row}: {reason}.")
                    }
                    _ => {
                        "No column holds structures, or ids that the data has too. Rows are never \
                      matched by their position alone."
                            .into()
                    }
                },
            ));
        }

        // Where the structures agree row for row, so do the replicates among them.
        let is_aligned =
            column.is_some() && (0..data.rows()).map(identity).eq(found.iter().copied());
        let mut matches = Vec::new();
        for (key, mut own) in groups {
            let mut rows = rows.remove(&key).unwrap_or_default();
            let ours = |index: &usize| data.cell(*index, structures.column);
            let theirs = |index: &usize| column.map_or("", |column| other.cell(*index, column));
            rows.sort_by_key(ours);
            own.sort_by_key(theirs);
            let is_verbatim = rows.iter().map(ours).eq(own.iter().map(theirs));
            let is_spelled_apart =
                is_verbatim && rows.windows(2).all(|two| ours(&two[0]) != ours(&two[1]));
            if !is_verbatim {
                let is_short = own.len() < rows.len();
                let spellings = FxHashSet::from_iter(own.iter().map(theirs));
                rows.sort_by_key(|row| (is_short && !spellings.contains(ours(row)), *row));
                own.sort_unstable();
            }
            Match { own, rows }.add_to(&mut matches, is_aligned || is_spelled_apart);
        }
        let id_name = ids
            .filter(|_| trusts_ids)
            .map(|ids| quoted(&other.columns()[ids[1]]));
        let key = match (column, id_name) {
            (Some(_), Some(name)) => format!("structure and {name}"),
            (_, name) => name.unwrap_or("structure".into()),
        };
        Ok(Self {
            key,
            unmatched,
            matches,
        })
    }

    /// Pairs up the rows of a structure in their order, where both tables have as many. For a split
    /// that is enough: the structure is on the same sides whichever row is which.
    pub(super) fn paired_in_order(mut self) -> Self {
        for own in std::mem::take(&mut self.matches) {
            own.add_to(&mut self.matches, true);
        }
        self
    }
}

impl Match {
    fn add_to(self, matches: &mut Vec<Self>, in_pairs: bool) {
        if !in_pairs || self.own.len() != self.rows.len() {
            return matches.push(self);
        }
        let pairs = self.own.into_iter().zip(self.rows);
        matches.extend(pairs.map(|(own, row)| Self {
            own: vec![own],
            rows: vec![row],
        }));
    }
}

/// The column of the data and the column of the other table that share the most ids.
fn id_columns(data: &Table, other: &Table) -> Option<[usize; 2]> {
    let is_whole = |cell: &str| {
        cell.strip_suffix(".0")
            .unwrap_or(cell)
            .parse::<u64>()
            .is_ok()
    };
    let id_like = |table: &Table| {
        let sets = table.set_column();
        let holds_ids = |&column: &usize| {
            let cells = table.sample(column);
            let is_varied = 10 * FxHashSet::from_iter(&cells).len() > cells.len();
            is_varied
                && Some(column) != sets
                && cells.iter().all(|cell| is_whole(cell) || !is_number(cell))
        };
        Vec::from_iter((0..table.columns().len()).filter(holds_ids))
    };
    let (mut best, candidates) = (None, id_like(other));
    for ours in id_like(data) {
        let known = FxHashSet::from_iter(
            data.column(ours)
                .map(|cell| cell.strip_suffix(".0").unwrap_or(cell)),
        );
        for &theirs in &candidates {
            let (cells, names) = (
                other.sample(theirs),
                [&data.columns()[ours], &other.columns()[theirs]],
            );
            let is_alike = names[0].eq_ignore_ascii_case(names[1]);
            let both = |words| names.iter().all(|name| has_word(name, words));
            // Numbers match by chance, and a table that counts its own rows gives only positions.
            let is_count = || {
                let counts = |from: usize| {
                    other
                        .column(theirs)
                        .zip(from..)
                        .all(|(cell, n)| cell == n.to_string())
                };
                counts(0) || counts(1)
            };
            let is_fit = !cells.iter().all(|cell| is_whole(cell))
                || both(ID_WORDS)
                || is_alike && !(both(POSITION_WORDS) && is_count()) && data.is_identifier(ours);
            let is_known = |cell: &&&str| known.contains(cell.strip_suffix(".0").unwrap_or(cell));
            let merit = (cells.iter().filter(is_known).count(), known.len(), is_alike);
            let is_structures = data.structure_column(None) == Ok(ours);
            if is_fit && !is_structures && merit.0 > 0 && best.is_none_or(|(most, _)| merit > most)
            {
                best = Some((merit, [ours, theirs]));
            }
        }
    }
    best.map(|best| best.1)
}
