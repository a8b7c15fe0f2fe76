//! One bit for each of 256 molecules.

use std::ops::{BitAnd, BitOr, BitXor};

/// Plain words, which the compiler joins into the widest vectors that the code may use.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Lanes(pub [u64; 4]);

impl Lanes {
    #[inline(always)]
    pub fn is_full(self) -> bool {
        let [a, b, c, d] = self.0;
        (a & c) & (b & d) == u64::MAX
    }
}

macro_rules! wordwise {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self([e, f, g, h]): Self) -> Self {
                let [a, b, c, d] = self.0;
                Self([a.$method(e), b.$method(f), c.$method(g), d.$method(h)])
            }
        }
    )*};
}

wordwise!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

/// Runs `work`, and all that is inlined into it, as compiled for this very processor.
#[inline(always)]
pub(super) fn with_wide_vectors(work: impl FnOnce()) {
    pulp::Arch::new().dispatch(work);
}
