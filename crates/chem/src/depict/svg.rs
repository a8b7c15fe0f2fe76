//! A sketch as SVG, in RDKit's conventions.

use glam::DVec2;

use super::sketch::{Atom, BOND_LENGTH, Bond, Sketch, Stroke};

/// Sizes in pixels.
const BOND: f64 = 30.0;
const FONT: f64 = 16.0;
const SMALL_FONT: f64 = 11.0;
const LINE_GAP: f64 = 5.0;
const WEDGE_HALF_WIDTH: f64 = 3.4;
const MARGIN: DVec2 = DVec2::new(34.0, 22.0);
/// Keeps a small molecule from being blown up to fill its box.
const SMALLEST_FRAME: DVec2 = DVec2::new(280.0, 170.0);

/// The part of the plane that a drawing shows.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    corner: DVec2,
    size: DVec2,
}

impl Frame {
    pub fn around(sketches: &[&Sketch]) -> Self {
        let points = || sketches.iter().flat_map(|s| &s.atoms).map(pixels);
        let low = points().reduce(DVec2::min).unwrap_or_default();
        let high = points().reduce(DVec2::max).unwrap_or_default();
        let size = (high - low + 2.0 * MARGIN).max(SMALLEST_FRAME);
        let corner = low.midpoint(high) - size / 2.0;
        Self { corner, size }
    }
}

pub(super) fn render(sketch: &Sketch, Frame { corner, size }: Frame) -> String {
    let mut pen = Pen {
        sketch,
        svg: format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{:.0} {:.0} {:.0} {:.0}" stroke-linecap="round" font-family="Arial, Helvetica, sans-serif" font-size="{FONT}">"#,
            corner.x, corner.y, size.x, size.y
        ),
    };
    pen.marks();
    sketch.bonds.iter().for_each(|bond| pen.bond(bond));
    (0..sketch.atoms.len()).for_each(|atom| pen.label(atom));
    pen.svg + "</svg>"
}

fn pixels(atom: &Atom) -> DVec2 {
    atom.at * DVec2::new(1.0, -1.0) * (BOND / BOND_LENGTH)
}

fn colour(atom: &Atom) -> &'static str {
    match atom.symbol {
        "N" => "var(--atom-N,#1f4fd8)",
        "O" => "var(--atom-O,#d42020)",
        "S" | "Se" => "var(--atom-S,#977500)",
        "P" => "var(--atom-P,#c85f00)",
        "F" => "var(--atom-F,#0c8a9a)",
        "Cl" => "var(--atom-Cl,#168a1f)",
        "Br" => "var(--atom-Br,#8f4c1a)",
        "I" => "var(--atom-I,#8d24c9)",
        _ => "currentColor",
    }
}

/// Half of a symbol's width in Arial.
fn half_width(symbol: &str) -> f64 {
    let em = |letter| match letter {
        'I' | 'l' | 'i' | 'r' => 0.29,
        'F' => 0.61,
        'A'..='Z' => 0.74,
        _ => 0.55,
    };
    symbol.chars().map(em).sum::<f64>() * FONT / 2.0
}

struct Pen<'a> {
    sketch: &'a Sketch,
    svg: String,
}

impl Pen<'_> {
    fn at(&self, atom: usize) -> DVec2 {
        pixels(&self.sketch.atoms[atom])
    }

    fn has_label(&self, index: usize) -> bool {
        let atom = &self.sketch.atoms[index];
        let is_double = |n: &(usize, usize)| self.sketch.bonds[n.1].stroke == Stroke::Double;
        let is_allene = atom.neighbours.len() == 2 && atom.neighbours.iter().all(is_double);
        let is_plain = atom.charge == 0 && atom.isotope.is_none() && !atom.radical;
        atom.symbol != "C" || !is_plain || atom.neighbours.is_empty() || is_allene
    }

    fn path(&mut self, points: &[DVec2], style: &str) {
        let points: Vec<_> = points
            .iter()
            .map(|p| format!("{:.1} {:.1}", p.x, p.y))
            .collect();
        self.svg += &format!(r#"<path d="M{}" style="{style}"/>"#, points.join("L"));
    }

    fn line(&mut self, from: DVec2, to: DVec2, colour: &str) {
        self.path(&[from, to], &format!("stroke:{colour};stroke-width:1.6"));
    }

    /// A line whose halves have the colours of the bond's atoms.
    fn bond_line(&mut self, bond: &Bond, from: DVec2, to: DVec2) {
        match bond.ends.map(|end| colour(&self.sketch.atoms[end])) {
            [first, second] if first == second => self.line(from, to, first),
            [first, second] => {
                self.line(from, from.midpoint(to), first);
                self.line(from.midpoint(to), to, second);
            }
        }
    }

    fn text(&mut self, at: DVec2, anchor: &str, atom: &Atom, markup: &str) {
        self.svg += &format!(
            r#"<text x="{:.1}" y="{:.1}" text-anchor="{anchor}" style="fill:{}">{markup}</text>"#,
            at.x,
            at.y + 0.36 * FONT,
            colour(atom)
        );
    }

    fn marks(&mut self) {
        let style = |width| format!("stroke:var(--atom-mark,#ffdf8e);stroke-width:{width}");
        for bond in self.sketch.bonds.iter().filter(|bond| bond.marked) {
            self.path(&bond.ends.map(|end| self.at(end)), &style(13));
        }
        for atom in self.sketch.atoms.iter().filter(|atom| atom.marked) {
            self.path(&[pixels(atom); 2], &style(23));
        }
    }

    /// Where a bond that leaves `atom` along `way` starts: clear of the label, if there is one.
    fn start(&self, atom: usize, way: DVec2) -> DVec2 {
        if !self.has_label(atom) {
            return self.at(atom);
        }
        let radii = DVec2::new(half_width(self.sketch.atoms[atom].symbol) + 3.5, 0.6 * FONT);
        self.at(atom) + way / (way / radii).length()
    }

    fn bond(&mut self, bond: &Bond) {
        let [a, b] = bond.ends;
        let way = (self.at(b) - self.at(a)).normalize_or(DVec2::X);
        let (from, to) = (self.start(a, way), self.start(b, -way));
        let across = way.perp();
        match bond.stroke {
            Stroke::Single => self.bond_line(bond, from, to),
            Stroke::Double => self.double_bond(bond, [from, to], way),
            Stroke::Triple => {
                self.bond_line(bond, from, to);
                for side in [-0.9, 0.9] {
                    self.side_line(bond, [from, to], way, across * side * LINE_GAP);
                }
            }
            Stroke::Dative => {
                self.bond_line(bond, from, to);
                let [left, right] = [-3.0, 3.0].map(|side| to - way * 7.0 + across * side);
                self.path(&[left, to, right], "fill:currentColor");
            }
            Stroke::Wedge => {
                let half = across * WEDGE_HALF_WIDTH;
                self.path(&[from, to + half, to - half], "fill:currentColor");
            }
            Stroke::Hash => {
                let steps = (from.distance(to) / 4.0).round().max(3.0);
                for step in 1..=steps as u32 {
                    let share = f64::from(step) / steps;
                    let (middle, half) = (from.lerp(to, share), across * WEDGE_HALF_WIDTH * share);
                    self.path(
                        &[middle - half, middle + half],
                        "stroke:currentColor;stroke-width:1.2",
                    );
                }
            }
        }
    }

    /// A second line beside a bond, shortened where other bonds meet it.
    fn side_line(&mut self, bond: &Bond, [from, to]: [DVec2; 2], way: DVec2, offset: DVec2) {
        let [first, second] = bond.ends.map(|end| {
            let is_corner = !self.has_label(end) && self.sketch.atoms[end].neighbours.len() > 1;
            if is_corner { 0.13 * BOND } else { 0.0 }
        });
        self.bond_line(
            bond,
            from + offset + way * first,
            to + offset - way * second,
        );
    }

    fn double_bond(&mut self, bond: &Bond, [from, to]: [DVec2; 2], way: DVec2) {
        let across = way.perp() * LINE_GAP;
        if let Some(inside) = self.inside(bond) {
            let side = across * across.dot(inside - from).signum();
            self.bond_line(bond, from, to);
            self.side_line(bond, [from, to], way, side);
            // Layouts of large rings do not always keep a double bond's shape, so it is named.
            if let Some(letter) = bond.configuration.filter(|_| bond.in_ring) {
                let markup = format!(r#"<tspan font-size="{SMALL_FONT}">({letter})</tspan>"#);
                self.text(
                    from.midpoint(to) - side * 2.4,
                    "middle",
                    &Atom::default(),
                    &markup,
                );
            }
            return;
        }
        // Both lines run on until they meet the bonds beyond.
        let [first, second] = bond.ends.map(|end| {
            let is_fork = !self.has_label(end) && self.sketch.atoms[end].neighbours.len() > 2;
            if is_fork { 0.29 * LINE_GAP } else { 0.0 }
        });
        for side in [-0.5, 0.5] {
            let offset = across * side;
            self.bond_line(
                bond,
                from + offset - way * first,
                to + offset + way * second,
            );
        }
    }

    /// A point on the side where a double bond's second line goes; `None` centres both lines.
    fn inside(&self, bond: &Bond) -> Option<DVec2> {
        let sketch = self.sketch;
        let middle = |atoms: &[usize]| atoms.iter().map(|&a| self.at(a) / atoms.len() as f64).sum();
        let ring = (sketch.rings.iter())
            .filter(|ring| bond.ends.iter().all(|end| ring.contains(end)))
            .max_by_key(|ring| {
                (
                    ring.iter().all(|&a| sketch.atoms[a].aromatic),
                    ring.len() == 6,
                )
            });
        if let Some(ring) = ring {
            return Some(middle(ring));
        }
        let degrees = bond.ends.map(|end| sketch.atoms[end].neighbours.len());
        let labels = bond.ends.map(|end| self.has_label(end));
        let is_bend = |end: usize| degrees[end] == 2 && !labels[end];
        if !(is_bend(0) || is_bend(1)) && (degrees.contains(&1) || labels == [true; 2]) {
            return None;
        }
        let end = bond.ends[usize::from(!is_bend(0) && (is_bend(1) || labels[0]))];
        let beyond = sketch.neighbours(end).find(|n| !bond.ends.contains(n));
        beyond.map(|atom| self.at(atom))
    }

    fn label(&mut self, index: usize) {
        if !self.has_label(index) {
            return;
        }
        let (atom, at) = (&self.sketch.atoms[index], self.at(index));
        // Firefox ignores baseline-shift, so each script steps out and back with dy.
        let script = |text: String, dy: f64| match text.as_str() {
            "" => text,
            _ => format!(
                r#"<tspan font-size="{SMALL_FONT}" dy="{dy}">{text}</tspan><tspan dy="{}">&#8203;</tspan>"#,
                -dy
            ),
        };
        let hydrogens = match atom.hydrogens {
            0 => String::new(),
            1 => "H".into(),
            count => format!("H{}", script(count.to_string(), 4.0)),
        };
        let sign = if atom.charge > 0 { "+" } else { "−" };
        let charge = match atom.charge.unsigned_abs() {
            0 => String::new(),
            1 => sign.into(),
            size => format!("{size}{sign}"),
        };
        let mut after = script(charge + if atom.radical { "•" } else { "" }, -6.0);
        let mut before = script(
            atom.isotope.map(|m| m.to_string()).unwrap_or_default(),
            -6.0,
        );

        let bonds: DVec2 = self.sketch.neighbours(index).map(|n| self.at(n) - at).sum();
        let leads = atom.neighbours.is_empty()
            && matches!(atom.symbol, "O" | "S" | "Se" | "F" | "Cl" | "Br" | "I");
        if atom.neighbours.len() > 1 && bonds.y.abs() > 1.5 * bonds.x.abs() {
            let place = at + DVec2::new(-half_width("H"), -bonds.y.signum() * 0.88 * FONT);
            self.text(place, "start", atom, &hydrogens);
        } else if bonds.x > 0.1 * BOND || leads {
            before.insert_str(0, &hydrogens);
        } else {
            after.insert_str(0, &hydrogens);
        }
        let edge = DVec2::X * half_width(atom.symbol);
        self.text(at, "middle", atom, atom.symbol);
        for (place, anchor, markup) in [(at - edge, "end", before), (at + edge, "start", after)] {
            if !markup.is_empty() {
                self.text(place, anchor, atom, &markup);
            }
        }
    }
}
