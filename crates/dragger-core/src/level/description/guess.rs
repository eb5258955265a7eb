//! From a model's proportions to what it is. The shape decides, and the pivot and the name break ties.

use super::words::Mentions;
use super::{Front, Kind};
use crate::geometry::proportions::Proportions;
use crate::geometry::tolerance::AGAINST;
use crate::geometry::{Bounds, End};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// A panel or a wall is no thicker than this share of its length, and a slab no taller than that share of its width.
const THIN: f64 = 0.3;
const FLAT: f64 = 0.13;
/// With no name to say so, a panel that is shorter than this is no fence. In metres.
const FENCE_LENGTH: f64 = 1.5;
/// With no name to say so, what is shorter than this is no tree.
const TREE_HEIGHT: f64 = 0.9;
const POST_HEIGHT: f64 = 1.5;
/// A hexagon's corners are this much further apart than its sides.
const HEXAGON: f64 = 1.154_700_5;

/// All that is known of a model. Lengths are metres along its own axes, from its pivot.
pub struct Evidence<'a> {
    pub shape: &'a Proportions,
    pub own: Bounds,
    pub mentions: Mentions,
}

impl Evidence<'_> {
    pub fn kind(&self) -> Kind {
        let Mentions { hanging, fitting, barrier, ceiling, stand, .. } = self.mentions;
        let is_wall_sized = self.size().y >= 1.0 && self.size().xz().max_element() >= 1.0;
        let is_named_to_hang = !stand && (hanging || (fitting && barrier && !(self.has_ends() && is_wall_sized)));
        if self.is_a_tile() {
            Kind::Tiles
        } else if is_named_to_hang || (self.side_at_the_pivot().is_some() && !self.has_its_pivot_low()) {
            Kind::Hangs
        } else if self.is_a_run() {
            Kind::Runs
        } else if self.is_planted() {
            Kind::Planted
        } else if ceiling || (self.size().y > 0.0 && self.own.max.y <= 0.1 * self.size().y) {
            Kind::Dangles
        } else if !stand && self.cannot_stand() && (self.is_a_board() || self.flat_back().is_some()) {
            if self.is_a_post() { Kind::Planted } else { Kind::Hangs }
        } else {
            Kind::Stands
        }
    }

    /// Its front, if anything tells that from its other sides.
    pub fn front(&self, kind: Kind) -> Option<Front> {
        let across = |axis: usize| {
            let by_shape = self.flat_back().or_else(|| self.backrest()).filter(|back| back.axis == axis);
            // A wall at the edge of its cell faces into the cell.
            let is_beyond_its_pivot = axis == 0 && self.own.min.x > AGAINST;
            by_shape.unwrap_or(End { axis, is_high: is_beyond_its_pivot })
        };
        let back = match kind {
            Kind::Runs => Some(across(self.thin_axis())),
            Kind::Planted => self.is_a_panel().then(|| across(self.thin_axis())),
            Kind::Tiles => self.backrest(),
            _ if self.is_a_panel() => self.side_at_the_pivot().or(Some(across(self.thin_axis()))),
            _ => self.side_at_the_pivot().or_else(|| self.backrest()).or_else(|| self.flat_back()),
        };
        back.map(Front::opposite)
    }

    /// The middle of what it stands on. A run meets its neighbours at its ends, whatever sticks out between them.
    pub fn foot(&self, kind: Kind) -> DVec3 {
        let (along, is_straight) = (2 - self.thin_axis(), kind == Kind::Runs && self.has_ends());
        let corners = self.shape.base.iter().map(|corner| DVec3::new(corner.x, 0.0, corner.y));
        let base = Bounds::of(corners.filter(|corner| !is_straight || (corner[along] - 0.5).abs() > 0.35));
        let is_over_it = |point: DVec3| base.distance_squared(point.with_y(0.0)) == 0.0;
        // A skull rests on its chin and a sloping roof on its eaves, and nobody aims by those.
        let is_its_foot = match kind {
            Kind::Planted | Kind::Runs => !base.is_empty(),
            Kind::Stands => is_over_it(self.shape.centroid) || is_over_it(-self.own.min / self.size()),
            _ => false,
        };
        let mut middle = if is_its_foot { base.centre() } else { DVec3::new(0.5, 0.0, 0.5) };
        if is_straight {
            middle[along] = 0.5;
        }
        self.own.min + middle * self.size()
    }

    /// How far apart its copies are along X and Z. What overhangs on one side, as eaves do, lies over the next.
    pub fn module(&self) -> DVec2 {
        let (low, high) = (-self.own.min.xz(), self.own.max.xz());
        let overhangs = low.min(high).cmpge(0.75 * low.max(high));
        DVec2::select(overhangs, 2.0 * low.min(high), self.size().xz())
    }

    pub fn is_a_hexagon(&self) -> bool {
        let (size, rim) = (self.size().xz(), self.shape.rim(End::BOTTOM).size().xz());
        (size.max_element() / size.min_element() - HEXAGON).abs() < 0.01
            && rim.min_element() > 0.98
            && (self.shape.base_area() - 0.75).abs() < 0.02
    }

    /// Whether it is the same on both sides of a diagonal, as a corner piece is. The diagonal is given from its elbow out.
    pub fn diagonal(&self) -> Option<DVec3> {
        let (off, size) = (self.shape.centroid.xz() - 0.5, self.size().xz());
        let is_even = |pair: DVec2, within: f64| pair.max_element() - pair.min_element() <= within * pair.max_element();
        (off.abs().min_element() > 0.03 && is_even(off.abs(), 0.2) && is_even(size, 0.02))
            .then(|| -DVec3::new(off.x.signum(), 0.0, off.y.signum()).normalize())
    }

    fn size(&self) -> DVec3 {
        self.own.size()
    }

    /// The level axis along which it is the thinner. It is Z unless X clearly is.
    fn thin_axis(&self) -> usize {
        if self.size().x * 1.05 < self.size().z { 0 } else { 2 }
    }

    fn is_a_panel(&self) -> bool {
        let (size, thin) = (self.size(), self.thin_axis());
        size[thin] <= THIN * size[2 - thin].min(size.y)
    }

    fn is_a_board(&self) -> bool {
        let is_flat = |is_high: bool| self.shape.cover(End { axis: self.thin_axis(), is_high }) >= 0.4;
        self.is_a_panel() && (is_flat(false) || is_flat(true))
    }

    fn is_a_tile(&self) -> bool {
        let (narrow, wide) = (self.size().xz().min_element(), self.size().xz().max_element());
        let is_modular = [1.0, 2.0].iter().any(|ratio| (wide / narrow - ratio).abs() < 0.01);
        let is_a_slab = self.size().y <= FLAT * narrow && is_modular && self.shape.base_area() > 0.93;
        let is_low = self.size().y <= narrow;
        is_a_slab || (is_low && self.is_a_hexagon()) || (self.mentions.floor && self.size().y <= 0.8 * narrow)
    }

    /// Whether it is long and thin, with two ends that are cut off square.
    fn has_ends(&self) -> bool {
        let (thin, size) = (self.thin_axis(), self.size());
        [false, true].into_iter().all(|is_high| {
            let end = self.shape.rim(End { axis: 2 - thin, is_high }).size() * size;
            end.y >= 0.5 * size.y && end[thin] <= THIN * size[2 - thin] && size.y >= 0.9 * end[thin]
        })
    }

    fn is_a_run(&self) -> bool {
        let (narrow, long) = (self.size().xz().min_element(), self.size().xz().max_element());
        let is_long = long >= FENCE_LENGTH && narrow <= 0.4 * long && self.size().y <= 1.6 * long;
        let is_a_post = self.size().y > 3.0 * long;
        (self.has_ends() && is_long && !self.mentions.plant) || (self.mentions.barrier && !is_a_post)
    }

    fn is_planted(&self) -> bool {
        let (shape, size) = (self.shape, self.size());
        let width = |cut: Bounds| cut.size().xz().max_element();
        let has_a_trunk = width(shape.cuts[0]) <= 0.3 && width(shape.rim(End::BOTTOM)) <= 0.4;
        let has_a_crown = size.y >= size.xz().max_element() && width(shape.cuts[1]).max(width(shape.cuts[2])) >= 0.5;

        let is_a_tree = has_a_trunk && has_a_crown && size.y >= TREE_HEIGHT && !self.mentions.fitting;
        (is_a_tree || self.mentions.plant) && !self.mentions.stand && shape.cover(End::TOP) < 0.5
    }

    /// Whether it is as tall as a person and on one thin leg, as a signpost is.
    fn is_a_post(&self) -> bool {
        let leg = (self.shape.rim(End::BOTTOM).size() * self.size()).xz().max_element();
        self.size().y >= POST_HEIGHT && leg <= 0.15 * self.size().y && self.has_its_pivot_low()
    }

    /// Whether its base is too narrow, or too far to one side, to keep it up for long.
    fn cannot_stand(&self) -> bool {
        let (base, middle) = (self.shape.rim(End::BOTTOM), self.shape.centroid);
        let margin = ((middle - base.min).min(base.max - middle) * self.size()).xz().min_element();
        margin < 0.1 * middle.y * self.size().y
    }

    fn has_its_pivot_low(&self) -> bool {
        (-0.05..=0.2).contains(&(-self.own.min.y / self.size().y))
    }

    /// The one upright side that its pivot is in the middle of, or behind. A pivot at a corner says nothing.
    fn side_at_the_pivot(&self) -> Option<End> {
        let beyond = |end: &End| if end.is_high { -self.own.max[end.axis] } else { self.own.min[end.axis] };
        let mut sides = End::UPRIGHT.into_iter().filter(|end| beyond(end) >= -AGAINST);
        let side = sides.next().filter(|_| sides.next().is_none())?;
        let (along, size) = (2 - side.axis, self.size());
        let is_central = self.own.centre()[along].abs() <= 0.25 * size[along];
        // A low pivot may be a hinge or the front of a footprint, so the shape has to agree with it.
        let agrees = size[side.axis] <= 1.25 * size[along]
            && self.shape.span(side) >= 0.75 * self.shape.span(side.opposite())
            && self.shape.cover(side) >= self.shape.cover(side.opposite()) - 0.1;
        (is_central && (agrees || !self.has_its_pivot_low())).then_some(side)
    }

    /// The side that its upper part keeps to, as the back of a chair, a bed or a staircase.
    fn backrest(&self) -> Option<End> {
        let [low, _, high] = self.shape.cuts.map(|cut| if cut.is_empty() { self.shape.rim(End::TOP) } else { cut });
        let low = low.union(&self.shape.rim(End::BOTTOM));
        End::UPRIGHT.into_iter().find(|&End { axis, is_high }| {
            let toward = if is_high { 1.0 } else { -1.0 };
            (high.centre()[axis] - 0.5) * toward >= 0.2
                && high.size()[2 - axis] >= 0.5
                && (high.centre()[axis] - low.centre()[axis]) * toward >= 0.15
        })
    }

    /// The side that would lie flat on a wall, where the opposite one would not.
    fn flat_back(&self) -> Option<End> {
        let lead = |end: &End| {
            let flatness = |end: End| self.shape.cover(end) + 0.5 * self.shape.span(end);
            // Most models face +Z, so any other back needs more to show for it.
            let doubt = if end.axis == 2 && !end.is_high { 0.1 } else { 0.45 };
            (flatness(*end) - flatness(end.opposite()) - doubt).min(flatness(*end) - 2.0 * doubt)
        };
        let usual = Some(End { axis: 2, is_high: false }).filter(|end| lead(end) > 0.0);
        usual.or_else(|| {
            End::UPRIGHT.into_iter().max_by(|a, b| lead(a).total_cmp(&lead(b))).filter(|end| lead(end) > 0.0)
        })
    }
}
