//! The parts that the steps are built from.

mod cards;
mod chart;
mod controls;
mod frame;
mod table;

pub use cards::{EntryList, Layout, Pager, picture};
pub use chart::{Brush, Chart};
pub use controls::{
    Checkbox, FileButton, NumberField, NumberInput, Select, Slider, Tabs, named_select,
};
pub use frame::{Activity, Notes, StepFrame};
pub use table::DataTable;
