use super::rotation::{tidy_direction, unit_axes};
use super::{Bounds, Mesh, Placed, Ray, triangle};
use crate::scene::Hit;
use crate::tolerance::NOISE;
use glam::{DAffine3, DMat3, DVec3};
use std::sync::Arc;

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
    kit: bool,
    mesh: Arc<Mesh>,
    transform: DAffine3,
    /// Its transform can be inverted, so that rays can hit it.
    hittable: bool,
}

impl<Id: Copy> Solid<Id> {
    /// A visible solid. Solids with the same `prop` are parts of one object.
    pub fn new(prop: Id, mesh: Arc<Mesh>, transform: DAffine3) -> Self {
        let hittable = transform.is_finite() && thickened(&transform.matrix3).inverse().is_finite();
        Self { prop, kind: SolidKind::Visible, kit: false, mesh, transform, hittable }
    }

    /// The same solid, of another kind.
    pub fn with_kind(self, kind: SolidKind) -> Self {
        Self { kind, ..self }
    }

    /// The same solid, as part of a kit piece or not: one that rests on the [grid](crate::RestOn::Grid).
    pub fn with_kit(self, kit: bool) -> Self {
        Self { kit, ..self }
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
        let inverse = self.hittable.then(|| thickened(&self.transform.matrix3).inverse())?;
        let local = Ray::new(inverse * (ray.origin - self.transform.translation), inverse * ray.direction);
        let (index, distance) = self.mesh.cast_ray(&local, reach)?;
        let normal = inverse.transpose() * triangle::area_vector(&self.mesh.triangle(index));
        Some(Hit { triangle: Some(index), ..Hit::new(self, ray, distance, tidy_direction(normal.try_normalize()?)) })
    }

    pub(crate) fn placed(&self) -> Placed<'_> {
        Placed { mesh: &self.mesh, transform: self.transform }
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
