//! The parts that the steps are built from.

mod asking;
mod canvas;
mod cards;
mod chart;
mod controls;
mod frame;
mod glossary;
mod modal;
mod molecules;
mod search;
mod table;

use asking::answer_to;
pub use cards::{Card, EntryList, Layout, Pager, picture};
pub use chart::{Brush, Chart};
pub use controls::{
    Checkbox, FileButton, NumberField, NumberInput, Select, Slider, Tabs, named_select,
};
pub use frame::{Activity, Notes, StepFrame};
pub use glossary::{Hint, defined};
pub use modal::Modal;
pub use molecules::MoleculeTable;
use search::Search;
pub use table::DataTable;
