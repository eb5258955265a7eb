//! Moving meshes in a straight line: until they land, or until they are free.

use super::crossing::crossings;
use super::hull::Incline;
use super::pairs::{self, Search};
use super::rotation::basis;
use super::tolerance::{CONTACT, GRAZE, NOISE};
use super::triangle::{self, Triangle};
use super::{Bounds, Placed};
use glam::{DAffine3, DVec3};
use std::ops::ControlFlow;

/// Shapes that cross in more places than this are parted by leaps, each of this share of a part's length.
pub const FEW_CROSSINGS: usize = 16;
const STRIDE: f64 = 0.15;

/// From the world to a space whose Z is `direction`.
fn frame(direction: DVec3) -> DAffine3 {
    DAffine3::from_mat3(basis(direction, DVec3::X).transpose())
}

/// The rise that lands `parts` on `fixed` as they fall, if that is above `best`. It is at most
/// the contact tolerance, so what they are sunk in or under does not catch them.
pub fn landing(fixed: &Placed, parts: &[Placed], best: Option<f64>) -> Option<f64> {
    let (upright, winding) = (frame(DVec3::Y), |mesh: &Placed| mesh.transform.matrix3.determinant().signum());
    let faces_down =
        |triangle: &Triangle, winding: f64| triangle::area_vector(triangle).normalize_or_zero().z * winding < -CONTACT;
    let found = parts.iter().fold(best, |best, part| {
        let windings = [winding(fixed), winding(part)];
        // A ceiling does not hold up the prop that touches it, but a floor may be wound either way.
        // Nor does the side of something that stands on it.
        let holds = |fixed: &Triangle, prop: &Triangle| {
            let (high, top) = (triangle::bounds(fixed), triangle::bounds(prop).max.z);
            let rises_from_it = high.min.z >= top - CONTACT && high.max.z > top + CONTACT;
            !(faces_down(fixed, windings[0]) || rises_from_it) || faces_down(prop, windings[1])
        };
        let mut search = Landing { best, holds };
        pairs::search(&fixed.then(&upright), &part.then(&upright), &mut search);
        search.best
    });
    found.filter(|_| found != best)
}

#[derive(Clone, Copy)]
pub enum Leap {
    /// After this far it is still well inside.
    Through(f64),
    /// After this far it is only just inside.
    Out(f64),
}

/// Takes a part a stride along `direction`, and back if that frees it of the faces of `fixed` whose normals have at
/// least `opposes` that way. Fine meshes cross in hundreds of places, and clearing each in turn would take that many searches.
pub fn leap(fixed: &Placed, part: &Placed, direction: DVec3, opposes: f64) -> Leap {
    let frame = frame(direction);
    let (fixed, part) = (fixed.then(&frame), part.then(&frame));
    let stride = (part.bounds().size().z * STRIDE).max(CONTACT);
    let part = part.moved(DVec3::Z * stride);
    let counts = |fixed: &Triangle| triangle::area_vector(fixed).normalize_or_zero().z.abs() >= opposes;
    if crossings(
        &fixed,
        &part,
        |fixed, _| if counts(fixed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) },
    )
    .is_break()
    {
        return Leap::Through(stride);
    }
    let mut search = Landing { best: Some(-stride), holds: |fixed: &Triangle, _: &Triangle| counts(fixed) };
    pairs::search(&fixed, &part, &mut search);
    Leap::Out((stride + search.best.unwrap_or(0.0) - GRAZE).max(0.0))
}

/// How far `parts` go along `direction` before they meet one of `fixed`, if that is less than `limit`.
pub fn travel<'a>(
    fixed: impl Iterator<Item = Placed<'a>>,
    parts: &[Placed],
    direction: DVec3,
    limit: f64,
) -> Option<f64> {
    let down = DAffine3::from_quat(glam::DQuat::from_rotation_arc(direction, DVec3::NEG_Y));
    let parts: Vec<Placed> = parts.iter().map(|part| part.then(&down)).collect();
    let nearer = |best: Option<f64>, fixed: Placed| landing(&fixed.then(&down), &parts, best.or(Some(-limit))).or(best);
    fixed.fold(None, nearer).map(|rise| -rise)
}

/// How far a part must go along `direction` to clear the triangles of `fixed` that it now crosses, if there are any.
/// It looks at only the first few, and says whether there may be more.
pub fn clearance(fixed: &Placed, part: &Placed, direction: DVec3) -> Option<(f64, bool)> {
    let (frame, mut push, mut seen) = (frame(direction), 0.0_f64, 0);
    let part = part.then(&frame);
    let flow = crossings(&fixed.then(&frame), &part, |corners, index| {
        (push, seen) = (push.max(triangle::rise(corners, &part.triangle(index)).unwrap_or(0.0)), seen + 1);
        if seen < FEW_CROSSINGS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    (seen > 0).then_some((push, flow.is_break()))
}

struct Landing<F> {
    best: Option<f64>,
    /// Whether a fixed triangle stops one of the prop.
    holds: F,
}

impl<F: Fn(&Triangle, &Triangle) -> bool> Search for Landing<F> {
    type Hull = Incline;

    fn promise(&self, fixed: &Bounds, prop: &Bounds) -> f64 {
        let over = fixed.min.truncate().cmple(prop.max.truncate()).all()
            && prop.min.truncate().cmple(fixed.max.truncate()).all();
        if over && fixed.min.z <= prop.max.z + CONTACT {
            (fixed.max.z - prop.min.z).min(CONTACT)
        } else {
            f64::NEG_INFINITY
        }
    }

    fn threshold(&self) -> f64 {
        self.best.map_or(f64::NEG_INFINITY, |best| best + NOISE)
    }

    fn pair(&mut self, fixed: &Triangle, prop: &Triangle, _index: u32) {
        if let Some(rise) = triangle::rise(fixed, prop).filter(|&rise| rise <= CONTACT && (self.holds)(fixed, prop)) {
            self.best = Some(self.best.map_or(rise, |best| best.max(rise)));
        }
    }
}
