//! How far the prop is from the surface: first on its plane, then on what is really under it.

use super::foothold;
use crate::geometry::lift::Limits;
use crate::geometry::rotation::{basis, nearest_axis};
use crate::geometry::tolerance::{AGAINST_ANGLE, CONTACT, GRAZE};
use crate::geometry::{Bounds, Effort, Placed, Ray, Solid, lift};
use crate::level::body::Body;
use crate::level::{Contact, RestOn, Scene, Target, Turned, World};
use glam::{DAffine3, DMat3, DVec3};

/// A neighbour carries the prop if its top is no higher than this share of the narrower width.
pub const LEDGE: f64 = 0.25;

/// A turned prop on a surface. Positions are those of its pivot.
pub struct Rest<'a, S: Scene> {
    pub world: &'a World<'a, S>,
    pub body: &'a Body,
    pub turned: &'a Turned<'a>,
    pub contact: Contact<S::Id>,
    /// The height of the prop's lowest point above its pivot.
    lowest: f64,
}

impl<'a, S: Scene> Rest<'a, S> {
    pub fn new(world: &'a World<'a, S>, body: &'a Body, turned: &'a Turned<'a>, contact: Contact<S::Id>) -> Self {
        let height = |corner: DVec3| (turned.rotation * corner).dot(contact.normal);
        let lowest = match world.settings.rest_on {
            RestOn::Pivot | RestOn::Grid => 0.0,
            RestOn::Bounds if !turned.distorted => {
                body.aligned.corners().map(height).into_iter().fold(f64::INFINITY, f64::min)
            }
            RestOn::Bounds | RestOn::Shape => turned.lowest(contact.normal),
        };
        Self { world, body, turned, contact, lowest }
    }

    /// On the surface's plane, with `anchor` straight over the hit.
    pub fn on_plane(&self, anchor: DVec3) -> DVec3 {
        let Contact { point, normal, .. } = self.contact;
        point - (self.turned.rotation * anchor).reject_from_normalized(normal) - normal * self.lowest
    }

    /// The pivot on the plane, as if the ray had stopped at the level that the prop rests at. The
    /// hit zigzags as the ray crosses grooves and grates, and a fine grid would follow it.
    pub fn over_relief(&self, start: DVec3, ray: &Ray) -> DVec3 {
        const RELIEF: f64 = 0.1;
        let (normal, most) = (self.contact.normal, RELIEF * self.body.widths(self.turned.side).0);
        let rise = (self.settle(start, normal) - start).dot(normal).clamp(0.0, most);
        start - ray.direction.reject_from_normalized(normal) * rise / ray.direction.dot(-normal).max(0.2)
    }

    /// A point of the prop, lowered to the level of its underside.
    pub fn underside(&self, pivot: DVec3, point: DVec3) -> DVec3 {
        let normal = self.contact.normal;
        pivot + (self.turned.rotation * point).reject_from_normalized(normal) + normal * self.lowest
    }

    /// A direction that runs along the prop and along the surface.
    pub fn tangent(&self) -> DVec3 {
        let axes = DMat3::from_quat(self.turned.rotation) * self.body.axes;
        basis(self.contact.normal, axes.col((nearest_axis(&axes, self.contact.normal) + 1) % 3)).x_axis
    }

    /// Rests the prop after it has slid by `offset` from `start` on the plane. It rises or falls
    /// along `lift` only. `None` if its foot has left the surface that was aimed at.
    pub fn slide(&self, start: DVec3, offset: DVec3, lift: DVec3) -> Option<DVec3> {
        let foot = self.underside(start + offset, self.body.middle(self.turned.side));
        let height = match self.contact.target {
            Target::Prop(target) => foothold::height(self, target, foot, lift, offset.length())?,
            Target::Ground => 0.0,
        };
        let follows = self.world.settings.rest_on == RestOn::Shape;
        Some(self.settle(start + offset + if follows { lift * height } else { DVec3::ZERO }, lift))
    }

    /// Moves the prop along `lift` until its real shape sits on what is under it.
    pub fn settle(&self, pivot: DVec3, lift: DVec3) -> DVec3 {
        if !rests_by_its_shape(self.turned, self.world) {
            return pivot;
        }
        self.world.effort.spend(16 + 2 * self.turned.parts.len());
        let normal = self.contact.normal;
        // In this space the underside is at Z = 0, and moving along `lift` changes only Z.
        let per_height = lift / lift.dot(normal);
        let flat = basis(normal, self.tangent());
        let base = self.underside(pivot, self.body.axes * self.body.own.centre());
        let to_world = DAffine3::from_cols(flat.x_axis, flat.y_axis, per_height, base);
        let to_column = to_world.inverse();

        let from_prop = to_column * DAffine3::from_translation(pivot);
        let outline = if self.turned.distorted {
            self.turned.parts.iter().fold(Bounds::EMPTY, |all, part| all.union(&part.then(&from_prop).bounds()))
        } else {
            self.body.own.transformed(
                &(from_prop * DAffine3::from_mat3(DMat3::from_quat(self.turned.rotation) * self.body.axes)),
            )
        };
        let trim = (1.0 - 2.0 * GRAZE / outline.size().max(DVec3::splat(CONTACT))).with_z(1.0);
        let trimmed = DAffine3::from_scale(trim) * from_prop;
        let (step, height) = (self.body.step(), outline.max.z);
        let mut column = Bounds { min: outline.min * trim, max: outline.max * trim };
        (column.min.z, column.max.z) = (-height.max(step) - CONTACT, step + CONTACT);

        let solids = self.world.solids(&column.transformed(&to_world));
        let supports: Vec<Placed> = solids
            .iter()
            .filter(|solid| self.is_support(solid, base))
            .map(|solid| solid.placed().then(&to_column))
            .collect();
        let mut rise = None;
        if !supports.is_empty() {
            let parts = self.turned.parts.iter().map(|part| part.then(&trimmed));
            let parts: Vec<(Placed, Bounds)> = parts.map(|part| (part, part.bounds())).collect();
            rise = climb(
                &supports,
                &parts,
                Limits { column, step: step + GRAZE, ceiling: height + CONTACT, use_steep: true },
                &self.world.effort,
            );
        }
        pivot + per_height * self.plane_beneath(pivot, rise.unwrap_or(column.min.z)).or(rise).unwrap_or(0.0)
    }

    /// The ground plane's height above the prop's underside, if that is more than `least` and the prop could rest on it.
    pub fn plane_beneath(&self, pivot: DVec3, least: f64) -> Option<f64> {
        let (base, normal) = (self.underside(pivot, self.body.axes * self.body.own.centre()), self.contact.normal);
        if self.contact.target == Target::Ground {
            return Some((self.contact.point - base).dot(normal)).filter(|height| *height > least);
        }
        let is_over_nothing = |height: &f64| {
            let down = Ray::new(base + DVec3::Y * (height - CONTACT), DVec3::NEG_Y);
            self.world.cast_ray(&down, f64::INFINITY, |_| true).is_none()
        };
        let height = self.world.ground().filter(|_| normal.y >= AGAINST_ANGLE.cos())? - base.y;
        Some(height).filter(|height| (least + GRAZE..=0.0).contains(height)).filter(is_over_nothing)
    }

    /// The target, what is no higher, or a neighbour that is low and broad: the next tile or a rug, not a cup or a table.
    pub fn is_support(&self, solid: &Solid<S::Id>, base: DVec3) -> bool {
        if self.contact.target == Target::Prop(solid.prop()) {
            return true;
        }
        let (narrow, wide) = self.body.widths(self.turned.side);
        let (linear, size) = (solid.transform().matrix3, solid.mesh().bounds().size());
        let axes = [0, 1, 2].map(|axis| linear.col(axis).normalize_or_zero());
        let upright = nearest_axis(&DMat3::from_cols(axes[0], axes[1], axes[2]), self.contact.normal);
        let [a, b] = [1, 2].map(|offset| (upright + offset) % 3).map(|axis| size[axis] * linear.col(axis).length());
        let is_broad = a.min(b) > narrow + GRAZE && a.max(b) > wide + GRAZE;
        is_below(solid, base, self.contact.normal, GRAZE + if is_broad { narrow * LEDGE } else { 0.0 })
    }
}

pub fn rests_by_its_shape<S: Scene>(turned: &Turned, world: &World<S>) -> bool {
    world.settings.rest_on == RestOn::Shape && !turned.parts.is_empty()
}

/// Whether none of a solid is more than `height` above a plane. Its box nearly always says.
fn is_below<Id: Copy>(solid: &Solid<Id>, point: DVec3, normal: DVec3, height: f64) -> bool {
    let placed = solid.placed().moved(-point);
    let (bounds, up) = (placed.mesh.bounds(), placed.transform.matrix3.transpose() * normal);
    let (middle, reach) =
        (bounds.centre().dot(up) + placed.transform.translation.dot(normal), 0.5 * bounds.size() * up.abs());
    // The mesh touches each side of its box.
    let least_top = middle + 2.0 * reach.max_element() - reach.element_sum();
    least_top <= height && placed.lowest(-normal, -height) >= -height
}

/// How far a solid reaches above a plane.
pub fn top<Id: Copy>(solid: &Solid<Id>, point: DVec3, normal: DVec3) -> f64 {
    -solid.placed().moved(-point).lowest(-normal, f64::INFINITY)
}

/// The lift onto the supports, leaving out what the prop fits under and the walls that it is in.
fn climb(supports: &[Placed], parts: &[(Placed, Bounds)], mut limits: Limits, effort: &Effort) -> Option<f64> {
    const ROUNDS: usize = 8;
    let headroom = limits.ceiling;
    let mut found = lift::lift(supports, parts, limits, effort);
    for round in 1..=ROUNDS {
        let ceiling = found.height.unwrap_or(0.0) + headroom;
        if limits.use_steep && found.on_steep && lift::has_obstacle(supports, &limits) {
            // A wall's lower triangles are no step just because they are short.
            (limits.use_steep, limits.ceiling) = (false, headroom);
        } else if found.met_ceiling && ceiling > limits.ceiling + GRAZE {
            limits.ceiling = if round == ROUNDS { f64::INFINITY } else { ceiling };
        } else {
            break;
        }
        found = lift::lift(supports, parts, limits, effort);
    }
    found.height
}
