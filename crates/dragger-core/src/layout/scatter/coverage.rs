//! What a region covers, in the plane of its surface.

use crate::geometry::Bounds;
use crate::geometry::rotation::basis;
use crate::level::Region;
use crate::level::layout::Dab;
use glam::{DAffine3, DMat3, DVec2, DVec3, I64Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::f64::consts::TAU;

/// A box in the plane, from its low corner to its high one.
pub type Patch = [DVec2; 2];

pub fn union(a: Patch, b: Patch) -> Patch {
    [a[0].min(b[0]), a[1].max(b[1])]
}

pub fn grown([low, high]: Patch, margin: f64) -> Patch {
    [low - margin, high + margin]
}

pub fn overlap(a: Patch, b: Patch) -> Option<Patch> {
    Some([a[0].max(b[0]), a[1].min(b[1])]).filter(|[low, high]| low.cmple(*high).all())
}

pub fn area([low, high]: Patch) -> f64 {
    (high - low).element_product()
}

pub fn contains([low, high]: Patch, at: DVec2) -> bool {
    low.cmple(at).all() && at.cmplt(high).all()
}

/// The squares of a grid that a patch is in, row by row.
pub fn squares(patch: Patch, size: f64) -> impl Iterator<Item = I64Vec2> {
    let [low, high] = patch.map(|end| (end / size).floor().as_i64vec2());
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| I64Vec2::new(x, y)))
}

/// The plane that a region's pattern is in.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    origin: DVec3,
    axes: DMat3,
}

impl Plane {
    pub fn of(region: &Region, up: DVec3) -> Self {
        Self { origin: region.origin, axes: basis(up, region.across) }
    }

    pub fn flat(&self, point: DVec3) -> DVec2 {
        (self.axes.transpose() * (point - self.origin)).xy()
    }

    /// The point at a place in the plane that is level with another.
    pub fn beside(&self, other: DVec3, at: DVec2) -> DVec3 {
        other + self.axes * (at - self.flat(other)).extend(0.0)
    }

    /// The patch that a box is seen as.
    pub fn shadow(&self, bounds: &Bounds) -> Patch {
        let corners = bounds.corners().map(|corner| [self.flat(corner); 2]);
        corners.into_iter().fold(corners[0], union)
    }

    /// A box round all that is over a patch and beneath it, as far as another box reaches that way.
    pub fn column(&self, [low, high]: Patch, within: &Bounds) -> Bounds {
        let heights = within.moved(-self.origin).transformed(&DAffine3::from_mat3(self.axes.transpose()));
        let own = Bounds { min: low.extend(heights.min.z), max: high.extend(heights.max.z) };
        own.transformed(&DAffine3::from_mat3_translation(self.axes, self.origin))
    }

    /// One of the directions of a dab's sight.
    pub fn direction(&self, place: usize) -> DVec3 {
        self.axes * DVec2::from_angle(TAU * place as f64 / Dab::DIRECTIONS as f64).extend(0.0)
    }

    /// How far inside a dab a place is. It is negative outside.
    pub fn depth_in(&self, dab: &Dab, at: DVec2) -> f64 {
        let offset = at - self.flat(dab.centre);
        let depth = dab.radius - offset.length();
        if dab.sight.is_empty() || depth < 0.0 {
            return depth;
        }
        let sector = (offset.to_angle().rem_euclid(TAU) / TAU * Dab::DIRECTIONS as f64) as usize;
        let shares = [sector, sector + 1].map(|place| f64::from(dab.sight[place % Dab::DIRECTIONS]));
        let rim = |end: usize| {
            DVec2::from_angle(TAU * (sector + end) as f64 / Dab::DIRECTIONS as f64) * shares[end] * dab.radius
        };
        // Between a ray that is stopped and one that is not, the wall may go on to the rim.
        let is_seen = match shares.map(|share| share == 1.0) {
            [true, true] => true,
            _ => (rim(1) - rim(0)).perp_dot(offset - rim(0)) > 0.0,
        };
        if is_seen { depth } else { -f64::MIN_POSITIVE }
    }
}

/// How a place is covered.
#[derive(Clone, Copy)]
pub struct Cover {
    /// How far it is from the edge.
    pub depth: f64,
    /// The point of the outline, or the dab's centre, that says which storey is meant.
    pub near: DVec3,
}

pub struct Coverage {
    pub plane: Plane,
    region: Region,
    outline: Vec<DVec2>,
    cell: f64,
    /// The dabs that reach each cell, in order.
    dabs: FxHashMap<I64Vec2, Vec<usize>>,
}

impl Coverage {
    pub fn new(region: &Region, up: DVec3) -> Self {
        let plane = Plane::of(region, up);
        let cell = region.dabs.iter().map(|dab| dab.radius).fold(1e-3, f64::max);
        let mut dabs: FxHashMap<I64Vec2, Vec<usize>> = FxHashMap::default();
        for (place, dab) in region.dabs.iter().enumerate() {
            let [low, high] =
                [-dab.radius, dab.radius].map(|by| ((plane.flat(dab.centre) + by) / cell).floor().as_i64vec2());
            for cell in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| I64Vec2::new(x, y))) {
                dabs.entry(cell).or_default().push(place);
            }
        }
        Self {
            plane,
            region: region.clone(),
            outline: region.outline.iter().map(|&corner| plane.flat(corner)).collect(),
            cell,
            dabs,
        }
    }

    /// Boxes that have all that is covered in them.
    pub fn patches(&self) -> Vec<Patch> {
        let painted = |(cell, dabs): (&I64Vec2, &Vec<usize>)| {
            let dabs = dabs.iter().map(|&place| &self.region.dabs[place]).filter(|dab| dab.erases.is_empty());
            let [low, high] =
                dabs.map(|dab| [-dab.radius, dab.radius].map(|by| self.plane.flat(dab.centre) + by)).reduce(union)?;
            Some((cell.to_array(), [low.max(cell.as_dvec2() * self.cell), high.min((cell + 1).as_dvec2() * self.cell)]))
        };
        let mut cells: Vec<([i64; 2], Patch)> = self.dabs.iter().filter_map(painted).collect();
        cells.sort_unstable_by_key(|(cell, _)| *cell);
        let outline = self.outline.iter().map(|&corner| [corner; 2]).reduce(union);
        outline.into_iter().chain(cells.into_iter().map(|(_, patch)| patch)).collect()
    }

    /// `is_erased` says whether an eraser's dab is about what is asked for.
    pub fn at(&self, at: DVec2, is_erased: impl Fn(&Dab) -> bool) -> Option<Cover> {
        let mut cover = self.in_the_outline(at);
        for dab in self
            .dabs
            .get(&(at / self.cell).floor().as_i64vec2())
            .into_iter()
            .flatten()
            .map(|&place| &self.region.dabs[place])
        {
            let depth = self.plane.depth_in(dab, at);
            if depth >= 0.0 && dab.erases.is_empty() && cover.is_none_or(|cover| depth > cover.depth) {
                cover = Some(Cover { depth, near: dab.centre });
            } else if depth >= 0.0 && !dab.erases.is_empty() && is_erased(dab) {
                cover = None;
            }
        }
        cover
    }

    /// Whether a place may be covered. It is quicker to tell.
    pub fn may_have(&self, at: DVec2) -> bool {
        self.dabs.contains_key(&(at / self.cell).floor().as_i64vec2()) || self.encloses(at)
    }

    /// Whether any of a patch may be covered.
    pub fn may_meet(&self, patch: Patch) -> bool {
        let (middle, radius) = (patch[0].midpoint(patch[1]), 0.5 * patch[0].distance(patch[1]));
        let is_near =
            |(from, to): (&DVec2, &DVec2)| from.lerp(*to, share_along(*from, *to, middle)).distance(middle) <= radius;
        let [low, high] = patch.map(|end| (end / self.cell).floor().as_i64vec2());
        let is_painted = || match (high - low + 1).as_dvec2().element_product() < self.dabs.len() as f64 {
            true => squares(patch, self.cell).any(|square| self.dabs.contains_key(&square)),
            false => self.dabs.keys().any(|square| low.cmple(*square).all() && square.cmple(high).all()),
        };
        self.encloses(middle) || self.sides().any(is_near) || is_painted()
    }

    fn sides(&self) -> impl Iterator<Item = (&DVec2, &DVec2)> {
        self.outline.iter().zip(self.outline.iter().cycle().skip(1))
    }

    fn encloses(&self, at: DVec2) -> bool {
        let crosses = |&(from, to): &(&DVec2, &DVec2)| {
            (from.y > at.y) != (to.y > at.y) && at.x < from.x + (to.x - from.x) * (at.y - from.y) / (to.y - from.y)
        };
        self.sides().filter(crosses).count() % 2 == 1
    }

    fn in_the_outline(&self, at: DVec2) -> Option<Cover> {
        let cover = |(place, (from, to)): (usize, (&DVec2, &DVec2))| {
            let share = share_along(*from, *to, at);
            let [start, end] = [place, place + 1].map(|place| self.region.outline[place % self.outline.len()]);
            Cover { depth: from.lerp(*to, share).distance(at), near: start.lerp(end, share) }
        };
        self.encloses(at).then(|| self.sides().enumerate().map(cover).min_by(|a, b| a.depth.total_cmp(&b.depth)))?
    }
}

/// How far along a line the point is that is nearest to another.
fn share_along(from: DVec2, to: DVec2, at: DVec2) -> f64 {
    ((at - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0)
}
