//! Moving meshes in a straight line: until they land, or until they are free.

use super::crossing::{crossings, first_crossing};
use super::pairs::Search;
use super::rotation::basis;
use super::slab::Incline;
use super::tolerance::{CONTACT, NOISE};
use super::triangle::Triangle;
use super::{Bounds, Effort, Placed, pairs, triangle};
use glam::{DAffine3, DMat3, DVec3};
use std::ops::ControlFlow;

/// Shapes that cross in more places than this are parted by leaps, each of this share of a part's length.
const FEW_CROSSINGS: usize = 16;
const STRIDE: f64 = 0.25;
/// A fall is stopped by what a prop is no deeper in than this. On a slope, what only touches can be over a millimetre deep.
const CATCH: f64 = 3.0 * CONTACT;

/// From the world to a space whose Z is `direction`.
fn frame(direction: DVec3) -> DAffine3 {
    DAffine3::from_mat3(basis(direction, DVec3::X).transpose())
}

/// Scales what is across a direction by `share`, about a point.
pub fn narrowing(direction: DVec3, centre: DVec3, share: f64) -> DAffine3 {
    let linear = DMat3::from_diagonal(DVec3::splat(share))
        + DMat3::from_cols(direction * direction.x, direction * direction.y, direction * direction.z) * (1.0 - share);
    DAffine3::from_mat3_translation(linear, centre - linear * centre)
}

/// The rise that lands `parts` on `fixed` as they fall, if that is above `best`. It is at most
/// a few millimetres, so what they are sunk in or under does not catch them.
pub fn landing(fixed: &Placed, parts: &[Placed], best: Option<f64>, effort: &Effort) -> Option<f64> {
    touchdown(fixed, parts, best, effort).map(|touchdown| touchdown.rise)
}

/// Two triangles that meet after a rise, in a space whose Z is up.
#[derive(Clone, Copy)]
struct Touchdown {
    rise: f64,
    lower: Triangle,
    upper: Triangle,
}

impl Touchdown {
    /// The normal of a plane that parts the two: a face's, or else that of two edges.
    fn normal(&self) -> DVec3 {
        let (lower, upper) = (self.lower, self.upper.map(|corner| corner + DVec3::Z * self.rise));
        let crossed = triangle::sides(&lower)
            .into_iter()
            .flat_map(|first| triangle::sides(&upper).map(|second| first.cross(second)));
        let axes = [lower, upper].map(|face| triangle::area_vector(&face)).into_iter().chain(crossed);
        let parts_them = |axis: &DVec3| {
            let gap = triangle::heights(&upper, *axis).min_element() - triangle::heights(&lower, *axis).max_element();
            axis.z > CONTACT && gap >= -NOISE
        };
        axes.filter_map(|axis| (axis * axis.z.signum()).try_normalize()).find(parts_them).unwrap_or(DVec3::Z)
    }
}

fn touchdown(fixed: &Placed, parts: &[Placed], best: Option<f64>, effort: &Effort) -> Option<Touchdown> {
    let (upright, winding) = (frame(DVec3::Y), |mesh: &Placed| mesh.transform.matrix3.determinant().signum());
    let faces_down =
        |triangle: &Triangle, winding: f64| triangle::area_vector(triangle).normalize_or_zero().z * winding < -CONTACT;
    parts.iter().fold(None, |found: Option<Touchdown>, part| {
        let windings = [winding(fixed), winding(part)];
        // A ceiling does not hold up the prop that touches it, but a floor may be wound either way.
        // Nor does the side of something that stands on it.
        let holds = |fixed: &Triangle, prop: &Triangle| {
            let (high, top) = (triangle::bounds(fixed), triangle::bounds(prop).max.z);
            let rises_from_it = high.min.z >= top - CONTACT && high.max.z > top + CONTACT;
            !(faces_down(fixed, windings[0]) || rises_from_it) || faces_down(prop, windings[1])
        };
        let mut search = Landing { best: found.map(|found| found.rise).or(best), found, holds };
        pairs::search(&fixed.then(&upright), &part.then(&upright), &mut search, effort);
        search.found
    })
}

#[derive(Clone, Copy)]
pub enum Leap {
    /// After this far it is still well inside.
    Through(f64),
    /// After this far it only touches.
    Out(f64),
}

/// Takes a part a stride along `direction`, and back if that frees it of `fixed`.
/// Fine meshes cross in hundreds of places, and clearing each in turn would take that many searches.
pub fn leap(fixed: &Placed, part: &Placed, direction: DVec3, effort: &Effort) -> Leap {
    let frame = frame(direction);
    let (fixed, part) = (fixed.then(&frame), part.then(&frame));
    let stride = (part.bounds().size().z * STRIDE).max(CONTACT);
    let part = part.moved(DVec3::Z * stride);
    if first_crossing(&fixed, &part, effort).is_some() {
        return Leap::Through(stride);
    }
    let mut search = Landing { best: Some(-stride), found: None, holds: |_: &Triangle, _: &Triangle| true };
    pairs::search(&fixed, &part, &mut search, effort);
    Leap::Out(stride + search.best.unwrap_or(0.0))
}

#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub distance: f64,
    /// Out of what is met.
    pub normal: DVec3,
}

/// Where `parts` meet one of `fixed` as they go along `direction`, if that is within `limit`.
pub fn travel<'a>(
    fixed: impl Iterator<Item = Placed<'a>>,
    parts: &[Placed],
    direction: DVec3,
    limit: f64,
    effort: &Effort,
) -> Option<Impact> {
    let down = DAffine3::from_quat(glam::DQuat::from_rotation_arc(direction, DVec3::NEG_Y));
    let parts: Vec<Placed> = parts.iter().map(|part| part.then(&down)).collect();
    let nearer = |best: Option<Touchdown>, fixed: Placed| {
        touchdown(&fixed.then(&down), &parts, Some(best.map_or(-limit, |best| best.rise)), effort).or(best)
    };
    let first = fixed.fold(None, nearer)?;
    Some(Impact { distance: -first.rise, normal: (frame(DVec3::Y) * down).matrix3.transpose() * first.normal() })
}

/// How far a part must go along `direction` to clear the triangles of `fixed` that it now crosses, if there are any.
/// It looks at only the first few, and says whether there may be more.
pub fn clearance(fixed: &Placed, part: &Placed, direction: DVec3, effort: &Effort) -> Option<(f64, bool)> {
    let (frame, mut push, mut seen) = (frame(direction), 0.0_f64, 0);
    let part = part.then(&frame);
    let flow = crossings(&fixed.then(&frame), &part, effort, |corners, index| {
        (push, seen) = (push.max(triangle::rise(corners, &part.triangle(index)).unwrap_or(0.0)), seen + 1);
        if seen < FEW_CROSSINGS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    (seen > 0).then_some((push, flow.is_break()))
}

struct Landing<F> {
    best: Option<f64>,
    found: Option<Touchdown>,
    /// Whether a fixed triangle stops one of the prop.
    holds: F,
}

impl<F: Fn(&Triangle, &Triangle) -> bool> Search for Landing<F> {
    type Hull = Incline;

    fn promise(&self, fixed: &Bounds, prop: &Bounds) -> f64 {
        let over = fixed.min.truncate().cmple(prop.max.truncate()).all()
            && prop.min.truncate().cmple(fixed.max.truncate()).all();
        if over && fixed.min.z <= prop.max.z + CATCH {
            (fixed.max.z - prop.min.z).min(CATCH)
        } else {
            f64::NEG_INFINITY
        }
    }

    fn threshold(&self) -> f64 {
        self.best.map_or(f64::NEG_INFINITY, |best| best + NOISE)
    }

    fn pair(&mut self, fixed: &Triangle, prop: &Triangle, _index: u32) {
        let is_higher = |rise: &f64| *rise <= CATCH && self.best.is_none_or(|best| *rise > best);
        if let Some(rise) = triangle::rise(fixed, prop).filter(|rise| is_higher(rise) && (self.holds)(fixed, prop)) {
            (self.best, self.found) = (Some(rise), Some(Touchdown { rise, lower: *fixed, upper: *prop }));
        }
    }
}
