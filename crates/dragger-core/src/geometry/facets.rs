//! The faces of a mesh near the origin, each with the area that it has there.

use super::tree::{Contents, Node};
use super::{Placed, triangle};
use glam::{DMat3, DVec3};

/// A patch of many triangles counts as one facet if it is this much smaller than the ball.
const PATCH: f64 = 0.4;
const PATCH_TRIANGLES: u32 = 8;
/// A facet this much smaller than the ball is weighed by its centre, not cut by the ball.
const SMALL: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Facet {
    /// Outward by winding.
    pub normal: DVec3,
    /// The area inside the ball.
    pub area: f64,
    /// The centre's distance from the origin, as a share of the radius.
    pub distance: f64,
    /// How far its plane is from the origin, along the normal.
    pub offset: f64,
}

pub fn facets_in_ball(placed: &Placed, radius: f64, visit: &mut impl FnMut(Facet)) {
    let linear = placed.transform.matrix3;
    let sign = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    let to_area = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign;
    Ball { placed, radius, sign, to_area }.descend(placed.mesh.tree().root(), visit);
}

struct Ball<'a> {
    placed: &'a Placed<'a>,
    radius: f64,
    /// −1 where mirroring reverses the winding.
    sign: f64,
    /// Carries an area vector out of the mesh's space.
    to_area: DMat3,
}

impl Ball<'_> {
    fn descend(&self, node: &Node, visit: &mut impl FnMut(Facet)) {
        let bounds = node.bounds().transformed(&self.placed.transform);
        if bounds.distance_squared(DVec3::ZERO) >= self.radius * self.radius {
            return;
        }
        let size = bounds.size().max_element();
        if node.count >= PATCH_TRIANGLES && size < self.radius * PATCH {
            return self.weigh(self.to_area * node.area.as_dvec3(), bounds.centre(), size, None, visit);
        }
        match self.placed.mesh.tree().contents(node) {
            Contents::Children(children) => children.iter().for_each(|child| self.descend(child, visit)),
            Contents::Triangles(triangles) => {
                for &index in triangles {
                    let corners = self.placed.triangle(index);
                    let bounds = triangle::bounds(&corners);
                    if bounds.distance_squared(DVec3::ZERO) < self.radius * self.radius {
                        let centre = (corners[0] + corners[1] + corners[2]) / 3.0;
                        let area = triangle::area_vector(&corners) * self.sign;
                        self.weigh(area, centre, bounds.size().max_element(), Some(&corners), visit);
                    }
                }
            }
        }
    }

    fn weigh(
        &self,
        area: DVec3,
        centre: DVec3,
        size: f64,
        corners: Option<&triangle::Triangle>,
        visit: &mut impl FnMut(Facet),
    ) {
        let (whole, distance) = (area.length(), centre.length());
        let normal = area / whole;
        let area = match corners {
            Some(corners) if size > self.radius * SMALL => triangle::area_in_ball(corners, normal, self.radius),
            _ => whole * ((self.radius - distance) / size).clamp(0.0, 1.0),
        };
        if area > 0.0 && normal.is_finite() {
            visit(Facet { normal, area, distance: distance / self.radius, offset: centre.dot(normal) });
        }
    }
}
