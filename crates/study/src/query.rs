//! Searching and sorting a list.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::rc::Rc;

use cliffscope_chem::{Molecule, Pattern};
use cliffscope_core::text::quoted;
use cliffscope_core::{Dataset, Error, Evidence, Fact, Result};
use serde::{Deserialize, Serialize};

use crate::pipeline::ready;
use crate::{Entries, List, Results};

/// Which entries of a list are shown, and in what order.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// Text in any cell of an entry's rows, in any letter case.
    pub search: String,
    /// Whether that is a substructure instead, as SMILES or SMARTS.
    pub by_structure: bool,
    /// One of [`Query::COLUMNS`] or a fact's label, and whether the largest comes first.
    pub sort: Option<(String, bool)>,
}

impl Query {
    /// What any list of molecules sorts by. Of a pair, the first molecule counts.
    pub const COLUMNS: [&str; 4] = ["Row", "Name", "SMILES", "Value"];
}

/// Positions in a list, once they are known.
type Order = Option<Rc<Vec<usize>>>;

/// The last query of each list. It lasts until a setting changes.
pub(crate) type Orders = Rc<RefCell<Vec<(List, Query, Order)>>>;

/// The last substructure, and which molecules have it. It lasts as long as the dataset.
pub(crate) type Matches = Rc<RefCell<(String, Rc<Vec<Cell<Option<bool>>>>)>>;

fn key(dataset: &Dataset, evidence: &Evidence, column: &str) -> Option<Fact> {
    let first = evidence.molecules.first().copied();
    let fact = evidence
        .facts
        .iter()
        .find(|own| own.0 == column)
        .map(|own| own.1.clone());
    fact.or_else(|| match column {
        "Row" => Some(Fact::Number(dataset.row_number(first?).into())),
        "Name" => Some(Fact::Text(dataset.name(first?).to_lowercase())),
        "SMILES" => Some(Fact::Text(dataset.smiles(first?).into())),
        "Value" => Some(Fact::Number(dataset.value(first?))),
        _ => None,
    })
}

fn compare(a: &Option<Fact>, b: &Option<Fact>) -> Ordering {
    fn parts(fact: &Option<Fact>) -> (f64, &str) {
        match fact {
            Some(Fact::Count(count)) => (*count as f64, ""),
            Some(Fact::Number(number)) => (*number, ""),
            Some(Fact::Text(text)) => (f64::INFINITY, text),
            None => (f64::NEG_INFINITY, ""),
        }
    }
    let (a, b) = (parts(a), parts(b));
    a.0.total_cmp(&b.0).then_with(|| a.1.cmp(b.1))
}

impl Results {
    /// A list under a query. `pause` is awaited between entries, and a later query of the same list
    /// ends this one there.
    pub async fn arranged(
        &self,
        list: List,
        query: &Query,
        pause: impl AsyncFn(),
    ) -> Result<Entries<'_>> {
        let entries = self.entries(list)?;
        if matches!(list, List::Dot(_)) {
            return Ok(entries);
        }
        let is_own = |own: &(List, Query, Order)| own.0 == list && own.1 == *query;
        if !self.orders.borrow().iter().any(is_own) {
            let orders = &mut *self.orders.borrow_mut();
            orders.retain(|own| own.0 != list);
            orders.push((list, query.clone(), None));
        }
        if query.search.trim().is_empty() && query.sort.is_none() {
            return Ok(entries);
        }
        let known = self
            .orders
            .borrow()
            .iter()
            .find(|own| is_own(own))
            .and_then(|own| own.2.clone());
        if let Some(order) = known {
            return Ok(entries.in_order(order));
        }

        let (dataset, is_found, mut found) =
            (ready(&self.dataset)?, self.finder(query)?, Vec::new());
        for position in 0..entries.total {
            let evidence = (entries.evidence)(position);
            if is_found(&evidence) {
                found.push((
                    position,
                    query
                        .sort
                        .as_ref()
                        .and_then(|own| key(dataset, &evidence, &own.0)),
                ));
            }
            if position.is_multiple_of(32) {
                pause().await;
                if !self.orders.borrow().iter().any(is_own) {
                    return Err(Error::Import("Another search has begun.".into()));
                }
            }
        }
        match query.sort {
            Some((_, true)) => found.sort_by(|a, b| compare(&b.1, &a.1)),
            Some((_, false)) => found.sort_by(|a, b| compare(&a.1, &b.1)),
            None => {}
        }
        let order = Rc::new(Vec::from_iter(found.into_iter().map(|own| own.0)));
        if let Some(own) = self.orders.borrow_mut().iter_mut().find(|own| is_own(own)) {
            own.2 = Some(Rc::clone(&order));
        }
        Ok(entries.in_order(order))
    }

    fn finder(&self, query: &Query) -> Result<impl Fn(&Evidence) -> bool> {
        let (dataset, text) = (ready(&self.dataset)?, query.search.trim());
        let pattern = (query.by_structure && !text.is_empty())
            .then(|| Pattern::parse(text))
            .transpose();
        let pattern =
            pattern.map_err(|error| Error::Import(format!("{} {error}.", quoted(text))))?;
        if pattern.is_some() && self.matches.borrow().0 != text {
            self.matches.replace((
                text.into(),
                vec![Cell::new(None); dataset.molecules.len()].into(),
            ));
        }
        let (matches, lower) = (Rc::clone(&self.matches.borrow().1), text.to_lowercase());
        Ok(move |evidence: &Evidence| {
            let Some(pattern) = &pattern else {
                let has = |cell: &str| cell.to_lowercase().contains(&lower);
                let mut rows = evidence
                    .molecules
                    .iter()
                    .flat_map(|&own| &dataset.molecules[own as usize].rows);
                return lower.is_empty()
                    || rows.any(|&row| dataset.table.cells(row as usize).any(has))
                    || evidence.facts.iter().any(|own| has(&own.1.to_string()));
            };
            evidence.molecules.iter().any(|&molecule| {
                let known = &matches[molecule as usize];
                let search = || {
                    Molecule::skim(dataset.smiles(molecule)).is_ok_and(|own| pattern.is_in(&own))
                };
                known.update(|own| own.or_else(|| Some(search())));
                known.get() == Some(true)
            })
        })
    }
}
