//! The scale on which differences are measured.

use serde::{Deserialize, Serialize};

use crate::Named;

/// Walden's rule, in kJ/(mol K).
const ENTROPY_OF_FUSION: f64 = 0.0565;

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
    /// A melting point as ΔH = 0.0565 × T in kJ/mol: a change of scale, and no measured energy.
    Lattice {
        /// Whether it is given in °C, and not in K.
        is_celsius: bool,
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
        (
            Self::Lattice { is_celsius: true },
            "lattice-C",
            "Lattice enthalpy, from °C",
        ),
        (
            Self::Lattice { is_celsius: false },
            "lattice-K",
            "Lattice enthalpy, from K",
        ),
    ];
}

impl Transform {
    /// The value on the new scale; `None` where it is outside the domain.
    pub fn apply(self, value: f64) -> Option<f64> {
        // libm, not std: the page and the command must agree to the last bit.
        let log = || (value > 0.0).then(|| libm::log10(value));
        match self {
            Self::None => Some(value),
            Self::Log10 => log(),
            Self::NegativeLog { exponent } => Some(f64::from(exponent) - log()?),
            Self::Lattice { is_celsius } => {
                let kelvin = value + if is_celsius { 273.15 } else { 0.0 };
                (kelvin > 0.0).then_some(ENTROPY_OF_FUSION * kelvin)
            }
        }
    }

    /// Why [`Self::apply`] gives a value none.
    pub(crate) fn refusal(self, value: f64) -> String {
        match self {
            Self::Lattice { .. } => format!("{value} is not above absolute zero"),
            _ => format!("{value} has no logarithm"),
        }
    }

    /// How many kelvin one unit of the new scale is, where that is a melting point's.
    pub fn kelvin(self) -> Option<f64> {
        matches!(self, Self::Lattice { .. }).then_some(ENTROPY_OF_FUSION.recip())
    }

    /// The name of a column's values on the new scale.
    pub fn rename(self, column: &str) -> String {
        match self {
            Self::None => column.into(),
            Self::Log10 => format!("log10({column})"),
            Self::NegativeLog { .. } => format!("p({column})"),
            Self::Lattice { .. } => format!("ΔH({column}) [kJ/mol]"),
        }
    }
}
