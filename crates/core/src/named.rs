//! Choices among a few options.

/// A choice among a few options, each with a name for scripts and a label for people.
pub trait Named: Copy + PartialEq + 'static {
    /// Every option, with its name and its label.
    const OPTIONS: &'static [(Self, &'static str, &'static str)];

    /// The name that the command line takes.
    fn name(self) -> &'static str {
        Self::OPTIONS
            .iter()
            .find(|o| o.0 == self)
            .map_or("", |o| o.1)
    }

    /// The label that the page shows.
    fn label(self) -> &'static str {
        Self::OPTIONS
            .iter()
            .find(|o| o.0 == self)
            .map_or("", |o| o.2)
    }

    /// The option with this name, in any letter case.
    fn from_name(name: &str) -> Option<Self> {
        let found = Self::OPTIONS
            .iter()
            .find(|o| o.1.eq_ignore_ascii_case(name));
        found.map(|option| option.0)
    }
}

/// Declares a [`Named`] enum from a table. Each variant's value has its `name` and its `label`, and
/// `about` gives all of it.
#[macro_export]
macro_rules! choices {
    ($(#[$attribute:meta])* pub enum $name:ident: $about:ty { $($variant:ident = $value:expr,)* }) => {
        $(#[$attribute])*
        #[allow(missing_docs, reason = "see `about`")]
        pub enum $name { $($variant,)* }

        impl $crate::Named for $name {
            const OPTIONS: &'static [(Self, &'static str, &'static str)] =
                &[$((Self::$variant, Self::$variant.about().name, Self::$variant.about().label),)*];
        }

        impl $name {
            /// What there is to know of it.
            pub const fn about(self) -> &'static $about {
                match self { $(Self::$variant => const { &$value },)* }
            }
        }
    };
}
