//! The scale on which differences are measured.

use serde::{Deserialize, Serialize};

use crate::Named;

/// A change of scale for the target.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Transform {
    /// The values as given.
    #[default]
    None,
    /// The decimal logarithm.
    Log10,
    /// −log10 of a concentration in mol/L, given in units of 10^−`exponent` mol/L.
    NegativeLog {
        /// 9 for nM, and so on.
        exponent: u8,
    },
}

impl Named for Transform {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::None, "none", "None"),
        (Self::Log10, "log10", "log10"),
        (
            Self::NegativeLog { exponent: 0 },
            "neglog-M",
            "−log10 molar, from M",
        ),
        (
            Self::NegativeLog { exponent: 3 },
            "neglog-mM",
            "−log10 molar, from mM",
        ),
        (
            Self::NegativeLog { exponent: 6 },
            "neglog-uM",
            "−log10 molar, from µM",
        ),
        (
            Self::NegativeLog { exponent: 9 },
            "neglog-nM",
            "−log10 molar, from nM",
        ),
        (
            Self::NegativeLog { exponent: 12 },
            "neglog-pM",
            "−log10 molar, from pM",
        ),
    ];
}

impl Transform {
    /// The value on the new scale; `None` where it has no logarithm.
    pub fn apply(self, value: f64) -> Option<f64> {
        // libm, not std: the page and the command must agree to the last bit.
        let log = || (value > 0.0).then(|| libm::log10(value));
        match self {
            Self::None => Some(value),
            Self::Log10 => log(),
            Self::NegativeLog { exponent } => Some(f64::from(exponent) - log()?),
        }
    }

    /// The name of a column's values on the new scale.
    pub fn rename(self, column: &str) -> String {
        match self {
            Self::None => column.into(),
            Self::Log10 => format!("log10({column})"),
            Self::NegativeLog { .. } => format!("p({column})"),
        }
    }
}
