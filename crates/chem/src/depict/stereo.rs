//! Wedges, worked out from the final positions so that a mirrored layout stays true.

use glam::DVec3;

use super::sketch::{Atom, BOND_LENGTH, Bond, Sketch, Stroke, gaps};

pub(super) fn add_wedges(sketch: &mut Sketch) {
    for centre in 0..sketch.atoms.len() {
        if sketch.atoms[centre].ligands.is_none() {
            continue;
        }
        show_hydrogen_at_ring_fusion(sketch, centre);
        let choices = sketch.atoms[centre].neighbours.iter();
        let best = choices
            .filter(|&&(_, bond)| sketch.bonds[bond].stroke == Stroke::Single)
            .filter_map(|&(to, bond)| Some((to, bond, stroke_towards(sketch, centre, to)?)))
            .min_by_key(|&(to, bond, _)| {
                let atom = &sketch.atoms[to];
                let is_centre = atom.ligands.is_some();
                (sketch.bonds[bond].in_ring, is_centre, atom.neighbours.len())
            });
        if let Some((to, bond, stroke)) = best {
            sketch.bonds[bond].ends = [centre, to];
            sketch.bonds[bond].stroke = stroke;
        }
    }
}

/// Whether the bond from `centre` to `to` must rise or sink; `None` where neither would tell.
fn stroke_towards(sketch: &Sketch, centre: usize, to: usize) -> Option<Stroke> {
    let [a, b, c, d] = sketch.atoms[centre].ligands?.map(|ligand| match ligand {
        Some(atom) => (sketch.direction(centre, atom)).extend(f64::from(u8::from(atom == to))),
        None => DVec3::ZERO,
    });
    let volume = (b - a).dot((c - a).cross(d - a));
    let clockwise = volume > 0.0;
    (volume.abs() > 0.05).then_some(if clockwise {
        Stroke::Wedge
    } else {
        Stroke::Hash
    })
}

/// A wedge inside a ring is hard to read, so such a centre shows its hydrogen instead.
fn show_hydrogen_at_ring_fusion(sketch: &mut Sketch, centre: usize) {
    let atom = &sketch.atoms[centre];
    let all_in_rings = atom.neighbours.iter().all(|n| sketch.bonds[n.1].in_ring);
    if atom.hydrogens != 1 || !all_in_rings {
        return;
    }
    let room = |at| {
        let others = (sketch.atoms.iter().enumerate()).filter(|&(i, _)| i != centre);
        others
            .map(|(_, a)| a.at.distance(at))
            .fold(f64::MAX, f64::min)
    };
    let outside_rings = |at| {
        let centres = (sketch.rings.iter().filter(|ring| ring.contains(&centre)))
            .map(|ring| ring.iter().map(|&i| sketch.atoms[i].at / ring.len() as f64));
        centres
            .into_iter()
            .all(|points| points.sum::<glam::DVec2>().distance(at) > 0.6)
    };
    let places = gaps(
        sketch
            .neighbours(centre)
            .map(|n| sketch.direction(centre, n)),
    );
    let Some(at) = (places.iter())
        .map(|&(direction, _)| atom.at + direction * 0.8 * BOND_LENGTH)
        .max_by(|&p, &q| {
            (outside_rings(p).cmp(&outside_rings(q))).then(room(p).total_cmp(&room(q)))
        })
    else {
        return;
    };

    let hydrogen = sketch.atoms.len();
    sketch.atoms.push(Atom {
        at,
        symbol: "H",
        ..Atom::default()
    });
    sketch.add_bond(Bond {
        ends: [centre, hydrogen],
        stroke: Stroke::Single,
        aromatic: false,
        in_ring: false,
        configuration: None,
        marked: false,
    });
    let atom = &mut sketch.atoms[centre];
    atom.hydrogens = 0;
    atom.ligands = (atom.ligands).map(|ligands| ligands.map(|ligand| ligand.or(Some(hydrogen))));
}

/// Whether two orders of the same four ligands turn the same way; `None` if the ligands differ.
pub(super) fn same_turn(mut a: [Option<usize>; 4], b: [Option<usize>; 4]) -> Option<bool> {
    let mut even = true;
    for (i, ligand) in b.into_iter().enumerate() {
        let j = (i..4).find(|&j| a[j] == ligand)?;
        even ^= i != j;
        a.swap(i, j);
    }
    Some(even)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Molecule;

    #[test]
    fn wedges_point_as_rdkits_do() {
        let stored: serde_json::Value =
            serde_json::from_str(include_str!("../../tests/data/rdkit.json")).unwrap();
        let mut checked = 0;
        for case in stored["molecules"].as_array().unwrap() {
            let smiles = case["smiles"].as_str().unwrap();
            let Some(positions) = case["positions"].as_array() else {
                continue;
            };
            let mut sketch = Sketch::new(&Molecule::parse(smiles).unwrap()).unwrap();
            for (atom, at) in sketch.atoms.iter_mut().zip(positions) {
                atom.at = (at[0].as_f64().unwrap(), at[1].as_f64().unwrap()).into();
            }
            for wedge in case["wedges"].as_array().unwrap() {
                let [centre, to] = [0, 1].map(|i| wedge[i].as_u64().unwrap() as usize);
                let rises = wedge[2].as_bool().unwrap();
                let expected = if rises { Stroke::Wedge } else { Stroke::Hash };
                assert_eq!(
                    stroke_towards(&sketch, centre, to),
                    Some(expected),
                    "{smiles}"
                );
                checked += 1;
            }
        }
        assert!(checked > 40);
    }

    #[test]
    fn every_centre_gets_one_wedge() {
        let testosterone = "C[C@]12CC[C@H]3[C@@H](CCC4=CC(=O)CC[C@]34C)[C@@H]1CC[C@@H]2O";
        let mut sketch = Sketch::new(&Molecule::parse(testosterone).unwrap()).unwrap();
        add_wedges(&mut sketch);
        let wedges =
            (sketch.bonds.iter()).filter(|b| matches!(b.stroke, Stroke::Wedge | Stroke::Hash));
        assert_eq!(wedges.clone().count(), 6);
        assert!(wedges.into_iter().all(|bond| !bond.in_ring));
    }
}
