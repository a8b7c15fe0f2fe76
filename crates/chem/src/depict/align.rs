//! Moving one sketch onto another, so that the eye finds the difference.

use glam::{DAffine2, DMat2, DVec2};

use super::sketch::{BOND_LENGTH, Sketch, gaps};

/// Puts matched atoms exactly on their twins where the drawing stays sound; otherwise turns the
/// whole sketch to fit as well as it can.
pub(super) fn lay_over(fixed: &Sketch, moving: &mut Sketch, twins: &[Option<usize>]) {
    let targets: Vec<Option<DVec2>> = (twins.iter())
        .map(|twin| twin.map(|twin| fixed.atoms[twin].at))
        .collect();
    let all: Vec<usize> = (0..targets.len()).collect();
    let points = point_pairs(moving, &targets, &all);
    let misfit = |motion: &DAffine2| -> f64 {
        let miss =
            |&(from, to): &(DVec2, DVec2)| motion.transform_point2(from).distance_squared(to);
        points.iter().map(miss).sum()
    };
    let [plain, mirrored] = fits(&points);
    let motion = if misfit(&mirrored) < misfit(&plain) - 1e-6 {
        mirrored
    } else {
        plain
    };
    for atom in &mut moving.atoms {
        atom.at = motion.transform_point2(atom.at);
    }

    let grafted = graft(moving, targets);
    if is_sound(&grafted, moving) {
        *moving = grafted;
    }
}

fn point_pairs(sketch: &Sketch, places: &[Option<DVec2>], atoms: &[usize]) -> Vec<(DVec2, DVec2)> {
    let pair = |&atom: &usize| Some((sketch.atoms[atom].at, places[atom]?));
    atoms.iter().filter_map(pair).collect()
}

/// The least-squares rigid motions from each pair's first point to its second: plain, and mirrored.
fn fits(points: &[(DVec2, DVec2)]) -> [DAffine2; 2] {
    let count = points.len().max(1) as f64;
    let from = points.iter().map(|p| p.0).sum::<DVec2>() / count;
    let to = points.iter().map(|p| p.1).sum::<DVec2>() / count;
    [1.0, -1.0].map(|side| {
        let mirror = DMat2::from_diagonal(DVec2::new(1.0, side));
        let turn = points.iter().map(|&(p, q)| {
            let (p, q) = (mirror * (p - from), q - to);
            DVec2::new(p.dot(q), p.perp_dot(q))
        });
        let matrix = DMat2::from_angle(turn.sum::<DVec2>().to_angle()) * mirror;
        DAffine2::from_mat2_translation(matrix, to - matrix * from)
    })
}

/// Fixes the atoms that have a place, and hangs each other piece on them as a rigid body.
fn graft(sketch: &Sketch, mut places: Vec<Option<DVec2>>) -> Sketch {
    while let Some(start) = places.iter().position(Option::is_none) {
        let mut piece = vec![start];
        let mut next = 0;
        while let Some(&atom) = piece.get(next) {
            for other in sketch.neighbours(atom) {
                if places[other].is_none() && !piece.contains(&other) {
                    piece.push(other);
                }
            }
            next += 1;
        }
        let cost = |motion: &DAffine2| -> f64 {
            let mut cost = 0.0;
            for &atom in &piece {
                let at = motion.transform_point2(sketch.atoms[atom].at);
                for (other, place) in places.iter().enumerate() {
                    let Some(distance) = place.map(|place| place.distance(at)) else {
                        continue;
                    };
                    cost += match sketch.bond_between(atom, other) {
                        Some(_) => 10.0 * (distance - BOND_LENGTH).abs(),
                        None => (distance + 0.1).powi(-4),
                    };
                }
            }
            cost
        };
        let motion = (motions(sketch, &places, &piece).into_iter())
            .min_by(|p, q| cost(p).total_cmp(&cost(q)))
            .unwrap_or(DAffine2::IDENTITY);
        for atom in piece {
            places[atom] = Some(motion.transform_point2(sketch.atoms[atom].at));
        }
    }
    let mut grafted = sketch.clone();
    for (atom, place) in grafted.atoms.iter_mut().zip(places.into_iter().flatten()) {
        atom.at = place;
    }
    grafted
}

/// The ways in which a piece could be hung on the atoms that are placed.
fn motions(sketch: &Sketch, places: &[Option<DVec2>], piece: &[usize]) -> Vec<DAffine2> {
    let placed_around = |atom| sketch.neighbours(atom).filter(|&n| places[n].is_some());
    let joints: Vec<(usize, usize)> = (piece.iter())
        .flat_map(|&atom| placed_around(atom).map(move |anchor| (anchor, atom)))
        .collect();
    if joints.is_empty() {
        // A counter-ion goes beside everything else.
        let placed = || places.iter().flatten();
        let right = placed()
            .map(|place| place.x)
            .reduce(f64::max)
            .unwrap_or(0.0);
        let level = placed().map(|place| place.y).sum::<f64>() / placed().count().max(1) as f64;
        let left =
            (piece.iter().map(|&atom| sketch.atoms[atom].at)).min_by(|p, q| p.x.total_cmp(&q.x));
        let shift = DVec2::new(right + 1.7 * BOND_LENGTH, level) - left.unwrap_or_default();
        return vec![DAffine2::from_translation(shift)];
    }
    let around = |&(anchor, _): &(usize, usize)| placed_around(anchor).chain([anchor]);
    let guides: Vec<usize> = joints.iter().flat_map(around).collect();
    let mut motions = fits(&point_pairs(sketch, places, &guides)).to_vec();
    if let [(anchor, atom)] = joints[..]
        && let Some(origin) = places[anchor]
        && placed_around(anchor).count() > 1
    {
        for (way, _) in gaps(placed_around(anchor).filter_map(|n| Some(places[n]? - origin))) {
            let [from, to] = [anchor, atom].map(|end| sketch.atoms[end].at);
            motions.extend(fits(&[
                (from, origin),
                (to, origin + way * from.distance(to)),
            ]));
        }
    }
    motions
}

/// Whether `new` keeps the bond lengths, straight lines and double-bond shapes of `old`, and is no
/// more crowded.
fn is_sound(new: &Sketch, old: &Sketch) -> bool {
    let length = |s: &Sketch, [a, b]: [usize; 2]| s.atoms[a].at.distance(s.atoms[b].at);
    let bonds_hold = old.bonds.iter().all(|bond| {
        let outer = bond
            .ends
            .map(|end| old.neighbours(end).find(|n| !bond.ends.contains(n)));
        let same_shape = match (bond.configuration, outer) {
            (Some(_), [Some(p), Some(q)]) => {
                new.same_side(bond.ends, p, q) == old.same_side(bond.ends, p, q)
            }
            _ => true,
        };
        same_shape && (length(new, bond.ends) - length(old, bond.ends)).abs() < 0.2 * BOND_LENGTH
    });
    let is_straight = |s: &Sketch, atom: usize| match s.atoms[atom].neighbours[..] {
        [(p, _), (q, _)] => s.direction(atom, p).dot(s.direction(atom, q)) < -0.99,
        _ => false,
    };
    let atoms = 0..old.atoms.len();
    let clashes = |s: &Sketch| {
        let pairs = atoms.clone().flat_map(|a| (0..a).map(move |b| [a, b]));
        pairs
            .filter(|&pair| length(s, pair) < 0.6 * BOND_LENGTH)
            .count()
    };
    bonds_hold
        && atoms
            .clone()
            .all(|atom| is_straight(new, atom) == is_straight(old, atom))
        && clashes(new) <= clashes(old)
}
