//! Structure drawings as SVG: one molecule, or a pair aligned on its common core.
//!
//! Colours are CSS variables (`--atom-N`, `--atom-mark`, …) with fallbacks for white paper.

mod align;
mod common_core;
mod sketch;
mod stereo;
mod svg;

use crate::{Error, Molecule};
use sketch::Sketch;

/// Draws a molecule with RDKit's layout, and wedges.
pub fn draw(molecule: &Molecule) -> Result<String, Error> {
    let mut sketch = Sketch::new(molecule)?;
    stereo::add_wedges(&mut sketch);
    Ok(svg::render(&sketch, svg::Frame::around(&[&sketch])))
}

/// Draws two molecules in one frame, the second laid over the first, and marks what differs.
pub fn draw_pair(first: &Molecule, second: &Molecule) -> Result<[String; 2], Error> {
    let [a, b] = sketch_pair(first, second)?;
    let frame = svg::Frame::around(&[&a, &b]);
    Ok([svg::render(&a, frame), svg::render(&b, frame)])
}

fn sketch_pair(first: &Molecule, second: &Molecule) -> Result<[Sketch; 2], Error> {
    let (mut a, mut b) = (Sketch::new(first)?, Sketch::new(second)?);
    let core = common_core::find([first, second], [&a, &b]);
    core.mark_differences(&mut a, &mut b);
    let twins = core.main_part(&a, &b);
    align::lay_over(&a, &mut b, &twins);
    stereo::add_wedges(&mut a);
    stereo::add_wedges(&mut b);
    Ok([a, b])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(first: &str, second: &str) -> [Sketch; 2] {
        let parse = |smiles| Molecule::parse(smiles).unwrap();
        sketch_pair(&parse(first), &parse(second)).unwrap()
    }

    fn marked(sketch: &Sketch) -> String {
        let atoms = sketch.atoms.iter().filter(|atom| atom.marked);
        atoms.map(|atom| atom.symbol).collect()
    }

    #[test]
    fn only_what_differs_is_marked() {
        for (first, second, expected) in [
            ("Cc1ccc(Cl)cc1", "Brc1ccc(C)cc1", ["Cl", "Br"]),
            ("c1ccccc1CCOCCC1CCNCC1", "C1CNCCC1CCSCCc1ccccc1", ["O", "S"]),
            ("CC(=O)Nc1ccc(OC)cc1", "COc1ccc(NC(C)=O)nc1", ["C", "N"]),
            (
                "Clc1ccc(Cl)cc1OCCN1CCOCC1",
                "Clc1ccc(Cl)cc1OCCCN1CCOCC1",
                ["CN", "C"],
            ),
            ("CCCCO", "CCCCCCO", ["", "CC"]),
            ("c1ccccc1", "c1ccncc1", ["C", "N"]),
            ("C[C@H](N)C(=O)O", "C[C@@H](N)C(=O)O", ["C", "C"]),
            ("C[C@H](N)C(=O)O", "OC(=O)[C@@H](N)C", ["", ""]),
            ("C/C=C/CO", "C/C=C\\CO", ["CC", "CC"]),
            ("CCN", "Cl.CCN", ["", "Cl"]),
        ] {
            let [a, b] = pair(first, second);
            assert_eq!([marked(&a), marked(&b)], expected, "{first} and {second}");
        }
    }

    #[test]
    fn the_common_core_lies_in_the_same_place() {
        let [a, b] = pair(
            "COc1ccc(cc1)C(=O)NCCN1CCOCC1",
            "C1COCCN1CCNC(=O)c1ccc(OCC(C)(C)C)cc1",
        );
        for atom in &a.atoms {
            let twin = b.atoms.iter().find(|b| b.at.distance(atom.at) < 1e-6);
            assert_eq!(twin.map(|twin| twin.symbol), Some(atom.symbol));
        }
    }

    #[test]
    fn alignment_never_turns_z_into_e() {
        let [a, b] = pair("C/C=C/C", "C/C=C\\C");
        let span = |sketch: &Sketch| sketch.atoms[0].at.distance(sketch.atoms[3].at);
        assert!(span(&b) < span(&a) - 0.5);
    }
}
