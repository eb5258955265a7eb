//! Moving meshes in a straight line: until they land, or until they are free.

use super::crossing::crossings;
use super::hull::Incline;
use super::pairs::{self, Search};
use super::rotation::basis;
use super::tolerance::{CONTACT, NOISE};
use super::triangle::{self, Triangle};
use super::{Bounds, Placed};
use glam::{DAffine3, DVec3};
use std::ops::ControlFlow;

/// From the world to a space whose Z is `direction`.
fn frame(direction: DVec3) -> DAffine3 {
    DAffine3::from_mat3(basis(direction, DVec3::X).transpose())
}

/// The rise that lands `parts` on `fixed` as they fall, if that is above `best`. It is at most
/// the contact tolerance, so what they are sunk in or under does not catch them.
pub fn landing(fixed: &Placed, parts: &[Placed], best: Option<f64>) -> Option<f64> {
    let (upright, winding) = (frame(DVec3::Y), |mesh: &Placed| mesh.transform.matrix3.determinant().signum());
    let mut search = Landing { best, windings: [winding(fixed), 1.0] };
    for part in parts {
        search.windings[1] = winding(part);
        pairs::search(&fixed.then(&upright), &part.then(&upright), &mut search);
    }
    search.best.filter(|_| search.best != best)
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

/// How far `parts` must go along `direction` to clear the triangles of `fixed` that they now cross.
pub fn clearance(fixed: &Placed, parts: &[Placed], direction: DVec3) -> Option<f64> {
    let (frame, mut push) = (frame(direction), None::<f64>);
    for part in parts.iter().map(|part| part.then(&frame)) {
        let _ = crossings(&fixed.then(&frame), &part, |corners, index| {
            let rise = triangle::rise(corners, &part.triangle(index)).unwrap_or(0.0);
            push = Some(push.map_or(rise, |push| push.max(rise)));
            ControlFlow::Continue(())
        });
    }
    push
}

struct Landing {
    best: Option<f64>,
    /// -1 for the fixed mesh or the prop if it is mirrored.
    windings: [f64; 2],
}

impl Search for Landing {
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
        // A ceiling does not hold up the prop that touches it, but a floor may be wound either way.
        let faces_down = |triangle: &Triangle, winding: f64| {
            triangle::area_vector(triangle).normalize_or_zero().z * winding < -CONTACT
        };
        // Nor does the side of something that stands on it.
        let (high, top) = (triangle::bounds(fixed), triangle::bounds(prop).max.z);
        let rises_from_it = high.min.z >= top - CONTACT && high.max.z > top + CONTACT;
        let overhead = (faces_down(fixed, self.windings[0]) || rises_from_it) && !faces_down(prop, self.windings[1]);
        if let Some(rise) = triangle::rise(fixed, prop).filter(|&rise| rise <= CONTACT && !overhead) {
            self.best = Some(self.best.map_or(rise, |best| best.max(rise)));
        }
    }
}
