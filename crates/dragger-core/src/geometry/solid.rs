use super::rotation::{tidy_direction, unit_axes};
use super::tolerance::{CONTACT, NOISE};
use super::{Bounds, Mesh, Placed, Ray, triangle};
use glam::{DAffine3, DMat3, DVec3};
use std::sync::{Arc, LazyLock};

/// What a solid stands for, which decides whether [`Targets`](crate::Targets) admits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SolidKind {
    /// Something that is drawn: a mesh or terrain.
    Visible,
    /// The collider of a body that draws nothing.
    BareCollider,
    /// The collider of a body that also has something visible.
    CoveredCollider,
}

/// A mesh at a place in the world.
#[derive(Clone, Debug)]
pub struct Solid<Id> {
    prop: Id,
    kind: SolidKind,
    part: Id,
    kit: bool,
    collidable: bool,
    two_sided: bool,
    terrain: bool,
    mesh: Arc<Mesh>,
    transform: DAffine3,
    /// Its transform can be inverted, so that rays can hit it.
    hittable: bool,
}

impl<Id: Copy> Solid<Id> {
    /// A visible solid. Solids with the same `prop` are parts of one object.
    pub fn new(prop: Id, mesh: Arc<Mesh>, transform: DAffine3) -> Self {
        let hittable = transform.is_finite() && thickened(&transform.matrix3).inverse().is_finite();
        Self {
            prop,
            part: prop,
            kind: SolidKind::Visible,
            kit: false,
            collidable: true,
            two_sided: false,
            terrain: false,
            mesh,
            transform,
            hittable,
        }
    }

    /// A box, for a tree of boxes.
    pub(crate) fn filling(prop: Id, bounds: &Bounds) -> Self {
        static CUBE: LazyLock<Arc<Mesh>> = LazyLock::new(|| Mesh::cuboid(DVec3::ONE).into());
        let size = DMat3::from_diagonal(bounds.size() + CONTACT);
        Self::new(prop, CUBE.clone(), DAffine3::from_mat3_translation(size, bounds.centre()))
    }

    /// The same solid, of another kind.
    pub fn with_kind(self, kind: SolidKind) -> Self {
        Self { kind, ..self }
    }

    /// The same solid, as part of a kit piece or not: one that rests on the [grid](crate::RestOn::Grid).
    pub fn with_kit(self, kit: bool) -> Self {
        Self { kit, ..self }
    }

    /// The same solid, as a part of its object that can be moved by itself.
    pub fn with_part(self, part: Id) -> Self {
        Self { part, ..self }
    }

    /// The same solid, as something that props rest on or not.
    pub fn with_collidable(self, collidable: bool) -> Self {
        Self { collidable, ..self }
    }

    /// The same solid, with its faces drawn from behind too or not.
    pub fn with_two_sides(self, two_sided: bool) -> Self {
        Self { two_sided, ..self }
    }

    /// The same solid, as terrain or not. What is beneath terrain, with no floor of its own, is buried.
    pub fn with_terrain(self, terrain: bool) -> Self {
        Self { terrain, ..self }
    }

    /// Whether it is terrain.
    pub fn is_terrain(&self) -> bool {
        self.terrain
    }

    /// Whether its faces are drawn from behind too.
    pub fn is_two_sided(&self) -> bool {
        self.two_sided
    }

    /// The part of its object that it is, or else the object.
    pub fn part(&self) -> Id {
        self.part
    }

    /// Whether props rest on it.
    pub fn is_collidable(&self) -> bool {
        self.collidable
    }

    /// Whether it is part of a kit piece.
    pub fn is_kit(&self) -> bool {
        self.kit
    }

    /// The object that it is a part of.
    pub fn prop(&self) -> Id {
        self.prop
    }

    /// What it stands for.
    pub fn kind(&self) -> SolidKind {
        self.kind
    }

    /// Its triangles.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// From the mesh's space to the world.
    pub fn transform(&self) -> &DAffine3 {
        &self.transform
    }

    /// A box round it in the world. It is empty if there is nothing to hit.
    pub fn bounds(&self) -> Bounds {
        if !self.hittable || self.mesh.is_empty() { Bounds::EMPTY } else { self.placed().bounds() }
    }

    /// The nearest point of it on the ray, nearer than `reach`.
    pub fn cast_ray(&self, ray: &Ray, reach: f64) -> Option<Hit<'_, Id>> {
        self.cast(ray, reach, true)
    }

    pub(crate) fn cast(&self, ray: &Ray, reach: f64, backs_too: bool) -> Option<Hit<'_, Id>> {
        let inverse = self.hittable.then(|| thickened(&self.transform.matrix3).inverse())?;
        let local = Ray::new(inverse * (ray.origin - self.transform.translation), inverse * ray.direction);
        let (index, distance) = self.mesh.cast_ray_where(&local, reach, |face| {
            backs_too || triangle::area_vector(face).dot(local.direction) < 0.0
        })?;
        let normal = inverse.transpose() * triangle::area_vector(&self.mesh.triangle(index));
        Some(Hit { triangle: Some(index), ..Hit::new(self, ray, distance, tidy_direction(normal.try_normalize()?)) })
    }

    /// The same solid under other names, after a move in the world.
    pub(crate) fn recast<New: Copy>(&self, prop: New, part: New, shift: &DAffine3) -> Solid<New> {
        let Self { kind, kit, collidable, two_sided, terrain, .. } = *self;
        Solid {
            part,
            kind,
            kit,
            collidable,
            two_sided,
            terrain,
            ..Solid::new(prop, self.mesh.clone(), *shift * self.transform)
        }
    }

    /// The lengths of its own box's sides, in the world.
    pub(crate) fn size(&self) -> DVec3 {
        self.mesh.bounds().size() * DVec3::from([0, 1, 2].map(|axis| self.transform.matrix3.col(axis).length()))
    }

    /// Whether a point is inside it, or beneath it if it is a sheet.
    pub(crate) fn covers(&self, point: DVec3) -> bool {
        self.cast_ray(&Ray::new(point, DVec3::Y), f64::INFINITY).is_some_and(|hit| hit.from_behind)
    }

    pub(crate) fn placed(&self) -> Placed<'_> {
        Placed { mesh: &self.mesh, transform: self.transform }
    }
}

/// The nearest hit that is seen along a ray. `cast` gives the nearest within a reach on the solids
/// that a filter admits. With `skip_backs`, a face that is not drawn from here is passed.
pub fn first_seen<'a, Id: Copy>(
    ray: &Ray,
    reach: f64,
    skip_backs: bool,
    cast: impl Fn(f64, &dyn Fn(&Solid<Id>) -> bool) -> Option<Hit<'a, Id>>,
) -> Option<Hit<'a, Id>> {
    const MOST_PASSED: usize = 64;
    let (mut best, mut passed): (Option<Hit<Id>>, Vec<&Solid<Id>>) = (None, Vec::new());
    while passed.len() < MOST_PASSED {
        let reach = best.map_or(reach, |hit| hit.distance);
        let Some(hit) = cast(reach, &|solid| !passed.iter().any(|&other| std::ptr::eq(other, solid))) else { break };
        if !(skip_backs && hit.from_behind) || hit.solid.two_sided {
            return Some(hit);
        }
        best = hit.solid.cast(ray, reach, false).or(best);
        passed.push(hit.solid);
    }
    best
}

/// Where a ray meets a solid.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit<'a, Id> {
    /// What was hit.
    pub solid: &'a Solid<Id>,
    /// How far along the ray.
    pub distance: f64,
    /// Where, in the world.
    pub point: DVec3,
    /// The unit normal there, on the side that the ray came from.
    pub normal: DVec3,
    /// Whether the ray met the back of the face, as it does from inside.
    pub from_behind: bool,
    /// The triangle of the solid's mesh, if that is known.
    pub(crate) triangle: Option<u32>,
}

impl<'a, Id> Hit<'a, Id> {
    /// A hit at `distance` along `ray`, on a face whose unit normal by winding is `outward`.
    pub fn new(solid: &'a Solid<Id>, ray: &Ray, distance: f64, outward: DVec3) -> Self {
        let from_behind = outward.dot(ray.direction) > 0.0;
        let normal = if from_behind { DVec3::ZERO - outward } else { outward };
        Self { solid, distance, point: ray.at(distance), normal, from_behind, triangle: None }
    }
}

/// The same, with a hair of thickness if one axis is scaled to nothing, as a rug may be.
#[inline]
fn thickened(linear: &DMat3) -> DMat3 {
    let mut thick = *linear;
    if let Some(flat) = [linear.x_axis, linear.y_axis, linear.z_axis].iter().position(|axis| *axis == DVec3::ZERO) {
        *thick.col_mut(flat) = unit_axes(linear, DVec3::Y).col(flat) * NOISE;
    }
    thick
}
