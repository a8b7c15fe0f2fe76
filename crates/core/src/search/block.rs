//! One fingerprint against 256 at once.
//!
//! A block is transposed: for each feature, one bit a molecule says whether it lacks that feature.
//! A query adds up the columns of its own features with carry-save adders, which counts the misses
//! of all 256 molecules in a few vector operations, and gives up once all have missed too many.

use super::Neighbour;
use super::fingerprints::{Fingerprints, PADDING, STEP};
use super::lanes::Lanes;

pub(crate) const LANES: usize = 256;

pub(super) struct Block {
    lacks: Vec<Lanes>,
    /// Lanes without a molecule.
    vacant: Lanes,
    /// Each lane's molecule and its size, ascending by size.
    members: Vec<(u32, u16)>,
    smallest: u16,
    largest: u16,
}

/// A least similarity, in the form that bounds need.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    similarity: f64,
    /// Two sets reach the similarity only if they share this much of their summed sizes.
    shared_of_sum: f64,
}

impl Floor {
    pub fn new(similarity: f64) -> Self {
        // The slack keeps rounding from ever ruling out a pair that lies exactly on the floor.
        let similarity = similarity - 1e-9;
        let shared_of_sum = similarity / (1.0 + similarity);
        Self {
            similarity,
            shared_of_sum,
        }
    }

    /// Whether sets of these sizes can reach the floor, the first being no larger.
    pub fn allows(self, smaller: u16, larger: u16) -> bool {
        f64::from(smaller) >= self.similarity * f64::from(larger)
    }
}

impl Block {
    /// Transposes up to [`LANES`] molecules, given in ascending size.
    pub fn new(fingerprints: &Fingerprints, molecules: &[u32]) -> Self {
        let mut lacks = vec![[u64::MAX; 4]; fingerprints.columns()];
        lacks[usize::from(PADDING)] = [0; 4];
        let mut vacant = [u64::MAX; 4];
        for (lane, &molecule) in molecules.iter().enumerate() {
            let (word, others) = (lane / 64, !(1 << (lane % 64)));
            vacant[word] &= others;
            for &column in fingerprints.steps(molecule).as_flattened() {
                lacks[usize::from(column)][word] &= others;
            }
        }
        let members: Vec<_> = molecules
            .iter()
            .map(|&m| (m, fingerprints.size(m)))
            .collect();
        Self {
            lacks: lacks.into_iter().map(Lanes).collect(),
            vacant: Lanes(vacant),
            smallest: members.first().map_or(0, |member| member.1),
            largest: members.last().map_or(0, |member| member.1),
            members,
        }
    }

    pub fn smallest(&self) -> u16 {
        self.smallest
    }

    /// Reports every member that reaches `floor` with the query, and perhaps a few that fall short.
    #[inline(always)]
    pub fn search(
        &self,
        query: &[[u16; STEP]],
        size: u16,
        floor: Floor,
        found: &mut impl FnMut(Neighbour),
    ) {
        let least_shared = floor.shared_of_sum * f64::from(size + self.smallest);
        let allowed_misses = f64::from(size) - least_shared;
        if allowed_misses < 0.0 || !floor.allows(self.largest, size) {
            return;
        }
        // Narrow counters are faster. Twelve bits hold any fingerprint of 1,000 atoms.
        match allowed_misses as u32 {
            allowed @ 0..16 => self.count::<4>(query, size, allowed, found),
            allowed @ 16..64 => self.count::<6>(query, size, allowed, found),
            allowed => self.count::<12>(query, size, allowed, found),
        }
    }

    /// Each lane's counter starts so that one miss too many overflows it.
    #[inline(always)]
    fn count<const BITS: usize>(
        &self,
        query: &[[u16; STEP]],
        size: u16,
        allowed: u32,
        found: &mut impl FnMut(Neighbour),
    ) {
        let start = (1 << BITS) - 1 - allowed;
        let fill = |bit: usize| Lanes([u64::from(start >> bit & 1).wrapping_neg(); 4]);
        let mut counter: [Lanes; BITS] = std::array::from_fn(fill);
        let mut overflowed = self.vacant;
        let lacks = self.lacks.as_slice();
        for step in query {
            let column = |i: usize| lacks[usize::from(step[i])];
            let mut fours = [Lanes([0; 4]); 2];
            for (four, i) in fours.iter_mut().zip([0, 4]) {
                let first = add(&mut counter[0], column(i), column(i + 1));
                let second = add(&mut counter[0], column(i + 2), column(i + 3));
                *four = add(&mut counter[1], first, second);
            }
            let mut carry = add(&mut counter[2], fours[0], fours[1]);
            for digit in &mut counter[3..] {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
            overflowed = overflowed | carry;
            if overflowed.is_full() {
                return;
            }
        }

        for (word, mut survivors) in overflowed.0.into_iter().map(|word| !word).enumerate() {
            while survivors != 0 {
                let lane = survivors.trailing_zeros() as usize;
                survivors &= survivors - 1;
                let count: u64 = (0..BITS)
                    .map(|bit| (counter[bit].0[word] >> lane & 1) << bit)
                    .sum();
                let misses = count as u16 - start as u16;
                let (molecule, member_size) = self.members[64 * word + lane];
                found(Neighbour {
                    molecule,
                    shared: size - misses,
                    union: member_size + misses,
                });
            }
        }
    }
}

impl Fingerprints {
    /// Each query's similarity to each of up to [`LANES`] `members`, a query after another.
    pub(crate) fn similarities(&self, queries: &[u32], members: &[u32]) -> Vec<f32> {
        // Without a floor, the members need be in no order, and all are reported in theirs.
        let (block, floor) = (Block::new(self, members), Floor::new(0.0));
        let mut all = Vec::with_capacity(queries.len() * members.len());
        for &query in queries {
            block.search(self.steps(query), self.size(query), floor, &mut |other| {
                all.push(f32::from(other.shared) / f32::from(other.union.max(1)));
            });
        }
        all
    }
}

/// A carry-save adder: adds two bits to `digit` in every lane, and gives the carry.
#[inline(always)]
fn add(digit: &mut Lanes, a: Lanes, b: Lanes) -> Lanes {
    let either = a ^ b;
    let carry = (a & b) | (either & *digit);
    *digit = *digit ^ either;
    carry
}
