//! Colours, by meaning.

use cliffscope_core::{Named, Set, SplitMethod};
use cliffscope_learn::Arm;
use plotters::style::RGBColor;
use serde::{Deserialize, Serialize};

/// The paper that a figure is drawn on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Theme {
    Light,
    Dark,
}

/// What a colour means.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Ink {
    /// Q0 is grey. Q1 to Q4 run from blue to red, and differ in lightness too.
    Group(u8),
    Set(Set),
    Method(SplitMethod),
    Arm(Arm),
    /// One of several models, by its position. The first is the reference.
    Series(usize),
    Accent,
    Text,
    Muted,
    Grid,
    Paper,
}

/// For models and arms, on light and on dark paper.
const SERIES: [(u32, u32); 10] = [
    (0xb4bcc6, 0x5d6875),
    (0x3b4654, 0xc9d2dc),
    (0x009e73, 0x3fcf9f),
    (0x7b3fc4, 0xb98cf5),
    (0xd55e00, 0xf5894a),
    (0x8a8f1c, 0xc5ca4e),
    (0xcc79a7, 0xf0a6cf),
    (0x8c6239, 0xc79f74),
    (0x1aa3b8, 0x5fd4e6),
    (0x5b6ee1, 0x93a0f5),
];

impl Ink {
    pub(crate) fn colour(self, theme: Theme) -> RGBColor {
        let (light, dark): (u32, u32) = match self {
            Self::Group(1) => (0x2166ac, 0x4c8be8),
            Self::Group(2) => (0x56b4e9, 0x9bdcf5),
            Self::Group(3) => (0xe69f00, 0xf2b53c),
            Self::Group(4) => (0xb2182b, 0xf2555a),
            Self::Set(Set::Val) => (0x009e73, 0x3fcf9f),
            Self::Group(_) | Self::Set(Set::Train) | Self::Method(SplitMethod::Random) => {
                (0x8a94a0, 0x8792a0)
            }
            Self::Set(Set::Test) | Self::Method(_) => (0x7b3fc4, 0xb98cf5),
            Self::Arm(arm) => {
                SERIES[1 + Arm::OPTIONS.iter().take_while(|own| own.0 != arm).count()]
            }
            Self::Series(0) => SERIES[0],
            Self::Series(position) => SERIES[1 + (position - 1) % (SERIES.len() - 1)],
            Self::Accent => (0x3d6a99, 0x7fa9d6),
            Self::Text => (0x1c2530, 0xe3e8ee),
            Self::Muted => (0x5a6572, 0x9ba6b3),
            Self::Grid => (0xeceff2, 0x262e38),
            Self::Paper => (0xffffff, 0x181e26),
        };
        let [_, red, green, blue] = if theme == Theme::Light { light } else { dark }.to_be_bytes();
        RGBColor(red, green, blue)
    }

    /// The colour for a style sheet.
    pub fn css(self, theme: Theme) -> String {
        let RGBColor(red, green, blue) = self.colour(theme);
        format!("rgb({red} {green} {blue})")
    }
}
