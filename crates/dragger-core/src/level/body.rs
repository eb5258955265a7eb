use super::Prop;
use crate::geometry::rotation::unit_axes;
use crate::geometry::tolerance::AXIS_TIE;
use crate::geometry::{Bounds, Placed};
use glam::{DMat3, DVec3};

/// A signed local axis of the prop. It names the side that it points away from, which is the
/// underside while the axis points up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    pub axis: usize,
    pub sign: f64,
}

impl Side {
    /// The prop's own +Y.
    pub const BOTTOM: Self = Self { axis: 1, sign: 1.0 };

    /// The prop's own −Y, which is up from a ceiling that it hangs from.
    pub const TOP: Self = Self { axis: 1, sign: -1.0 };

    /// Its place in [`all`](Self::all).
    pub fn index(self) -> usize {
        self.axis + 3 * usize::from(self.sign < 0.0)
    }

    pub fn all() -> [Self; 6] {
        std::array::from_fn(|index| Self { axis: index % 3, sign: if index < 3 { 1.0 } else { -1.0 } })
    }

    /// The two axes that run along the side.
    pub fn across(self) -> [usize; 2] {
        [(self.axis + 1) % 3, (self.axis + 2) % 3]
    }
}

/// The prop's measurements at the grab. Points are offsets from the pivot, in world directions.
#[derive(Clone, Debug)]
pub struct Body {
    pub pivot: DVec3,
    /// The grabbed root's own axes.
    pub axes: DMat3,
    /// The box along those axes.
    pub own: Bounds,
    /// The box along the world's axes, which takes in its load too.
    pub aligned: Bounds,
}

impl Body {
    pub fn measure<Id>(prop: &Prop<Id>) -> Self {
        let grabbed = &prop.roots[0].transform;
        let (pivot, axes) = (grabbed.translation, unit_axes(&grabbed.matrix3, DVec3::Y));
        let along = |axes: &DMat3, with_load: bool| {
            let roots = || prop.roots.iter().filter(|root| with_load || !root.is_load);
            let parts: Vec<Placed> = roots().flat_map(|root| root.parts()).map(|part| part.moved(-pivot)).collect();
            let lowest = |direction: DVec3| {
                if parts.is_empty() {
                    roots().map(|root| (root.transform.translation - pivot).dot(direction)).fold(0.0, f64::min)
                } else {
                    parts.iter().fold(f64::INFINITY, |limit, part| part.lowest(direction, limit))
                }
            };
            Bounds {
                min: DVec3::from([0, 1, 2].map(|axis| lowest(axes.col(axis)))),
                max: DVec3::from([0, 1, 2].map(|axis| -lowest(-axes.col(axis)))),
            }
        };
        let (own, is_laden) = (along(&axes, false), prop.roots.iter().any(|root| root.is_load));
        let aligned = if axes == DMat3::IDENTITY && !is_laden { own } else { along(&DMat3::IDENTITY, true) };
        Self { pivot, axes, own, aligned }
    }

    /// The way that is up while `side` is the underside.
    pub fn up(&self, side: Side) -> DVec3 {
        self.axes.col(side.axis) * side.sign
    }

    /// A direction along `side`.
    pub fn tangent(&self, side: Side) -> DVec3 {
        self.axes.col(side.across()[0])
    }

    /// The six sides, by how far up their axes point.
    pub fn sides(&self) -> [Side; 6] {
        // Ties are not transitive, so the standard sort may not be given this order.
        let mut sides = Side::all();
        for end in 1..sides.len() {
            let mut at = end;
            while at > 0 && self.up(sides[at]).y > self.up(sides[at - 1]).y + AXIS_TIE {
                sides.swap(at, at - 1);
                at -= 1;
            }
        }
        sides
    }

    /// How far `side` is above the pivot while it is the underside.
    pub fn level(&self, side: Side) -> f64 {
        if side.sign > 0.0 { self.own.min[side.axis] } else { -self.own.max[side.axis] }
    }

    /// The centre of `side`.
    pub fn middle(&self, side: Side) -> DVec3 {
        let mut centre = self.own.centre();
        centre[side.axis] = self.level(side) * side.sign;
        self.axes * centre
    }

    /// The narrower and the wider width of `side`.
    pub fn widths(&self, side: Side) -> (f64, f64) {
        let [a, b] = side.across().map(|axis| self.own.size()[axis]);
        (a.min(b), a.max(b))
    }

    pub fn longest(&self) -> f64 {
        self.own.size().max_element()
    }

    /// The highest rise that the prop climbs.
    pub fn step(&self) -> f64 {
        let size = self.own.size();
        let middle = size.element_sum() - size.max_element() - size.min_element();
        (0.75 * self.longest()).min(middle)
    }

    pub fn corners(&self) -> [DVec3; 8] {
        self.own.corners().map(|corner| self.axes * corner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Mesh;
    use glam::{DAffine3, dvec3};

    fn block(size: DVec3, centre: DVec3) -> Body {
        Body::measure(
            &Prop::new((), DAffine3::IDENTITY).with_mesh(Mesh::cuboid(size).into(), DAffine3::from_translation(centre)),
        )
    }

    #[test]
    fn level_axes_tie_in_a_fixed_order() {
        let body = block(DVec3::ONE, DVec3::ZERO);
        let ups = body.sides().map(|side| body.up(side));
        assert_eq!(ups, [DVec3::Y, DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z, DVec3::NEG_Y]);
    }

    #[test]
    fn the_step_is_capped_by_the_middle_side() {
        assert_eq!(block(DVec3::ONE, DVec3::ZERO).step(), 0.75);
        assert_eq!(block(dvec3(0.25, 4.0, 0.5), DVec3::ZERO).step(), 0.5);
    }
}
