//! Atoms in space: their neighbours, radial features and spherical harmonics.

use std::f32::consts::PI;
use std::ops::{Range, RangeInclusive};

use burn::tensor::{Device, Tensor};
use cliffscope_chem::{ATOM_FEATURES, AtomKind};
use cliffscope_core::Features;
use cliffscope_learn::CUTOFF;
use glam::Vec3;

use super::{Handle, Layout, Linear, Pairs, Parameters, join, rows};
use crate::curve::Curve;
use crate::index::{HEADS, Index, padded};
use crate::sparse::Sparse;

/// K: the radial features of a distance.
const RADIAL: usize = 16;
/// A sum over atoms starts near a standardised label at this scale.
const POOLING: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct Atom {
    pub kind: AtomKind,
    pub at: Vec3,
}

/// The atoms of several molecules, end to end.
#[derive(Default)]
pub struct Batch {
    pub atoms: Vec<Atom>,
    pub molecules: Vec<Range<u32>>,
}

impl Batch {
    pub fn new(molecules: &[&Features]) -> Self {
        let mut batch = Self::default();
        for own in molecules {
            let atoms = own.graph.atoms.iter().zip(&own.positions);
            batch.push(atoms.map(|(&kind, &at)| Atom {
                kind,
                at: at.into(),
            }));
        }
        batch
    }

    pub fn push(&mut self, molecule: impl IntoIterator<Item = Atom>) {
        let first = self.atoms.len() as u32;
        self.atoms.extend(molecule);
        self.molecules.push(first..self.atoms.len() as u32);
    }

    pub fn of(&self, molecule: &Range<u32>) -> &[Atom] {
        &self.atoms[molecule.start as usize..molecule.end as usize]
    }

    /// Looks each atom's element, charge and hydrogens up in `table`.
    pub fn embed(&self, table: Tensor<2>) -> Tensor<2> {
        let entries = self
            .atoms
            .iter()
            .map(|own| own.kind.united().map(|entry| (entry, 1.0)));
        Sparse::of_rows(entries).padded().times(table)
    }

    /// Each molecule's sum over its atoms.
    pub fn pool(&self, atoms: Tensor<2>) -> Tensor<2> {
        Sparse::of_rows(
            self.molecules
                .iter()
                .map(|own| own.clone().map(|atom| (atom, POOLING))),
        )
        .times(atoms)
    }

    /// Each atom gets its molecule's row.
    pub fn spread(&self, molecules: Tensor<2>) -> Tensor<2> {
        let owners = self
            .molecules
            .iter()
            .zip(0..)
            .flat_map(|(own, molecule)| own.clone().map(move |_| molecule));
        Sparse::picking(owners).padded().times(molecules)
    }
}

/// A vector as a row of [`HEADS`], which is the narrowest that a product takes.
pub fn wide(vector: Vec3) -> impl Iterator<Item = f32> {
    vector.to_array().into_iter().chain([0.0; HEADS - 3])
}

/// The pairs of atoms within the cutoff, and each atom with itself.
pub struct Neighbourhood {
    pub pairs: Pairs,
    /// φ: falls from 1 to 0 at the cutoff.
    pub envelope: Tensor<2>,
    radial: Tensor<2>,
    /// From the receiver to the sender, of length 1 or 0.
    directions: Vec<Vec3>,
    /// φ, but 0 for an atom with itself.
    of_others: Tensor<2>,
}

impl Neighbourhood {
    pub fn new(batch: &Batch, device: &Device) -> Self {
        let (mut pairs, mut directions, mut envelope, mut of_others, mut decays) =
            <(Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
        for molecule in &batch.molecules {
            let atoms = || molecule.clone().zip(batch.of(molecule));
            for ((to, own), (from, other)) in
                atoms().flat_map(|own| atoms().map(move |other| (own, other)))
            {
                let offset = other.at - own.at;
                if offset.length_squared() < CUTOFF * CUTOFF {
                    let (direction, distance) = (offset.normalize_or_zero(), offset.length());
                    let fading = (1.0 + (PI * distance / CUTOFF).cos()) / 2.0;
                    pairs.push([to, from]);
                    directions.push(direction);
                    envelope.push(fading);
                    of_others.push(if to == from { 0.0 } else { fading });
                    decays.push((-5.0 * distance / CUTOFF).exp());
                }
            }
        }
        // exp(−β (decay − μ)²), with the centres μ spread evenly from the decay at the cutoff to 1.
        let span = 1.0 - (-CUTOFF).exp();
        let steepness = 2f32.sqrt() * RADIAL as f32 / (2.0 * span);
        let centres: [f32; RADIAL] =
            std::array::from_fn(|k| 1.0 - span + span * k as f32 / (RADIAL - 1) as f32);
        let offsets = decays
            .iter()
            .flat_map(|decay| centres.map(|centre| steepness * (decay - centre)));
        let (pairs, envelope) = (
            Pairs::new(&pairs, [batch.atoms.len(); 2]),
            rows(envelope, 1, device),
        );
        Self {
            radial: pairs.times(
                &envelope,
                &Curve::Bell.of(rows(offsets.collect(), RADIAL, device)),
            ),
            of_others: rows(of_others, 1, device),
            pairs,
            envelope,
            directions,
        }
    }
}

/// The harmonics of degree 1, and then of degree 2, of a direction. Each degree has length 1.
pub fn spherical(Vec3 { x, y, z }: Vec3) -> [f32; 8] {
    let root = 3f32.sqrt();
    [
        x,
        y,
        z,
        root * x * z,
        root * x * y,
        y * y - (x * x + z * z) / 2.0,
        root * y * z,
        root * (z * z - x * x) / 2.0,
    ]
}

/// The operations on features that turn with the molecule. Those have a row for each component of
/// each atom.
pub struct Harmonics {
    /// Y: a number for each component of each pair.
    values: Tensor<2>,
    /// These have a term for each component of each pair.
    own: Index,
    pair: Index,
    to: Index,
    from: Index,
    /// These have one for each component of each atom.
    component: Index,
    atom: Index,
    degrees: usize,
}

impl Harmonics {
    pub fn new(space: &Neighbourhood, degrees: RangeInclusive<usize>) -> Self {
        let wanted = degrees.start().pow(2) - 1..(degrees.end() + 1).pow(2) - 1;
        let (Pairs { to, from, own }, size) = (&space.pairs, wanted.len());
        let values = space.directions.iter().flat_map(|&own| {
            spherical(own)
                .into_iter()
                .take(wanted.end)
                .skip(wanted.start)
        });
        let repeated = |count: usize, rows| {
            Index::new(
                (0..count as u32).flat_map(|own| std::iter::repeat_n(own, size)),
                rows,
            )
        };
        let components = |atoms: &Index| {
            let rows = atoms
                .positions
                .iter()
                .flat_map(|atom| atom * size as u32..(atom + 1) * size as u32);
            Index::new(rows, atoms.rows * size)
        };
        let terms = own.positions.len() * size;
        Self {
            values: rows(values.collect(), 1, &space.envelope.device()),
            own: Index::own(terms, padded(terms)),
            pair: repeated(own.positions.len(), own.rows),
            to: components(to),
            from: components(from),
            component: Index::own(to.rows * size, to.rows * size),
            atom: repeated(to.rows, to.rows),
            degrees: degrees.count(),
        }
    }

    /// Vectors of zeros, as wide as `scalars`.
    pub fn zeros_like(&self, scalars: &Tensor<2>) -> Tensor<2> {
        Tensor::zeros([self.component.rows, scalars.dims()[1]], &scalars.device())
    }

    /// Σ_j Y_ij ⊗ `filter`_ij.
    pub fn radiate(&self, filter: &Tensor<2>) -> Tensor<2> {
        self.to.sum(self.own.of(&self.values), self.pair.of(filter))
    }

    /// Σ_j `vectors`_j ⊙ `filter`_ij.
    pub fn carry(&self, vectors: &Tensor<2>, filter: &Tensor<2>) -> Tensor<2> {
        self.to.sum(self.from.of(vectors), self.pair.of(filter))
    }

    /// Each atom's ⟨a, b⟩.
    pub fn inner(&self, a: &Tensor<2>, b: &Tensor<2>) -> Tensor<2> {
        self.atom.sum(self.component.of(a), self.component.of(b))
    }

    /// Each atom's `vectors` times its `scalars`.
    pub fn scale(&self, vectors: &Tensor<2>, scalars: &Tensor<2>) -> Tensor<2> {
        self.component
            .sum(self.component.of(vectors), self.atom.of(scalars))
    }

    /// Each pair's ⟨rej(a_i, Y), rej(b_j, Y)⟩, which is ⟨a_i, b_j⟩ − (2 − |Y|²) (Yᵀa_i) (Yᵀb_j).
    pub fn rejected_inner(&self, pairs: &Pairs, a: &Tensor<2>, b: &Tensor<2>) -> Tensor<2> {
        let inner = self.pair.sum(self.to.of(a), self.from.of(b));
        if self.degrees == 2 {
            return inner;
        }
        let along =
            |end: &Index, vectors| self.pair.sum(self.own.of(&self.values), end.of(vectors));
        inner - pairs.times(&along(&self.to, a), &along(&self.from, b))
    }
}

/// How ViSNet and GotenNet start: atoms that know their neighbours' elements, and then their pairs.
pub struct NeighbourEmbedding {
    own: Handle,
    others: Handle,
    filter: Linear,
    mix: Linear,
    pairs: Linear,
}

impl NeighbourEmbedding {
    pub fn new(width: usize, layout: &mut Layout) -> Self {
        Self {
            own: layout.matrix("start.own", [ATOM_FEATURES, width], 1),
            others: layout.matrix("start.others", [ATOM_FEATURES, width], 1),
            filter: layout.dense("start.filter", RADIAL, width),
            mix: layout.dense("start.mix", 2 * width, width),
            pairs: layout.dense("start.pairs", RADIAL, width),
        }
    }

    pub fn atoms(&self, weights: &Parameters, batch: &Batch, space: &Neighbourhood) -> Tensor<2> {
        let filter = space
            .pairs
            .times(&space.of_others, &self.filter.apply(weights, &space.radial));
        let others = space
            .pairs
            .received(&filter, &batch.embed(weights.get(self.others)));
        self.mix
            .apply(weights, &join([batch.embed(weights.get(self.own)), others]))
    }

    /// (h_i + h_j) ⊙ Lin(ρ_ij).
    pub fn pairs(
        &self,
        weights: &Parameters,
        atoms: &Tensor<2>,
        space: &Neighbourhood,
    ) -> Tensor<2> {
        let both = Sparse::of_rows(
            space
                .pairs
                .ends()
                .map(|(to, from)| [(to, 1.0), (from, 1.0)]),
        );
        space.pairs.times(
            &both.padded().times(atoms.clone()),
            &self.pairs.apply(weights, &space.radial),
        )
    }
}
