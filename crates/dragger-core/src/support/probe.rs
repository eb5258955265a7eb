//! Whether a prop is inside something by more than the contact tolerance.

use super::ground::is_as_large_as_land;
use crate::geometry::crossing::{encloses, first_crossing};
use crate::geometry::distance::is_within;
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Placed, Solid, triangle};
use crate::level::body::Body;
use crate::level::{MeasuredProp, Placement, Scene, Turned, World};
use glam::{DAffine3, DMat3, DVec3};
use std::cell::LazyCell;

/// Half the tolerance comes from shrinking the prop, which lets it fit a gap exactly. The other
/// half comes from nudging it, which frees the inner faces that shrinking moves the wrong way.
pub const SKIN: f64 = CONTACT * 0.5;
/// A solid that is this many metres across every way is a sky.
const SKY: f64 = 50.0;
/// Nothing that is thinner than this is a room.
const ROOM: f64 = 2.0;

#[derive(Clone)]
pub struct Probe<'a> {
    /// The prop's parts, shrunk, with its pivot at the origin.
    pub parts: Vec<Placed<'a>>,
    boxes: Vec<Bounds>,
    pub bounds: Bounds,
    axes: DMat3,
}

impl<'a> Probe<'a> {
    pub fn new(body: &Body, turned: &Turned<'a>) -> Self {
        let axes = DMat3::from_quat(turned.rotation) * body.axes;
        let scale = 1.0 - 2.0 * SKIN / body.own.size().max(DVec3::splat(4.0 * SKIN));
        let (linear, centre) = (axes * DMat3::from_diagonal(scale) * axes.transpose(), axes * body.own.centre());
        let shrink = DAffine3::from_mat3_translation(linear, centre - linear * centre);
        let parts: Vec<Placed> = turned.parts.iter().map(|part| part.then(&shrink)).collect();
        let boxes: Vec<Bounds> = parts.iter().map(Placed::bounds).collect();
        let bounds = boxes.iter().fold(Bounds::EMPTY, |all, part| all.union(part));
        Self { parts, boxes, bounds, axes }
    }

    /// The places in `parts` of those whose boxes meet a region.
    fn parts_near(&self, region: Bounds) -> impl Iterator<Item = usize> {
        self.boxes.iter().enumerate().filter(move |(_, part)| part.intersects(&region)).map(|(place, _)| place)
    }

    /// The solids that the prop is inside of with its pivot here, and may not be.
    pub fn inside<'w, S: Scene>(&self, pivot: DVec3, world: &World<'w, S>) -> impl Iterator<Item = &'w Solid<S::Id>> {
        self.inside_where(pivot, world, |_| true)
    }

    /// Those of them that `accept` admits.
    pub fn inside_where<'w, S: Scene>(
        &self,
        pivot: DVec3,
        world: &World<'w, S>,
        accept: impl Fn(&Solid<S::Id>) -> bool,
    ) -> impl Iterator<Item = &'w Solid<S::Id>> {
        let solids = world.solids(&self.bounds.moved(pivot)).into_iter();
        solids.filter(move |solid| accept(solid) && !world.interlocks(solid) && self.overlaps(solid, pivot, world))
    }

    /// The first object that it is inside of, leaving out those that it is `joined` to.
    /// A prop that is bedded may go into the land, as long as its top stays out.
    pub fn blocker<S: Scene>(
        &self,
        measured: &MeasuredProp<S::Id>,
        pivot: DVec3,
        joined: &[S::Id],
        world: &World<S>,
    ) -> Option<S::Id> {
        let on_its_top = pivot + DVec3::Y * self.bounds.size().y;
        let is_its_bed = |solid: &Solid<S::Id>| {
            measured.is_bedded()
                && (solid.is_terrain() || is_as_large_as_land(&solid.bounds()))
                && !self.overlaps(solid, on_its_top, world)
        };
        self.inside(pivot, world).find(|solid| !joined.contains(&solid.prop()) && !is_its_bed(solid)).map(Solid::prop)
    }

    /// The first object that a prop is inside of at one of its placements.
    pub fn blocker_at<S: Scene>(
        measured: &MeasuredProp<S::Id>,
        placement: &Placement<S::Id>,
        world: &World<S>,
    ) -> Option<S::Id> {
        let turned = Turned::by(measured, placement.rotation);
        let raised =
            placement.pivot + placement.contact.map_or(DVec3::ZERO, |contact| contact.normal * measured.sink());
        Probe::new(&measured.body, &turned).blocker(measured, raised, &placement.joined, world)
    }

    pub fn overlaps<S: Scene>(&self, solid: &Solid<S::Id>, pivot: DVec3, world: &World<S>) -> bool {
        let fixed = solid.placed().moved(-pivot);
        let bounds = fixed.bounds();
        let near = || self.parts_near(bounds).map(|place| &self.parts[place]);
        let hollow = LazyCell::new(|| self.is_hollow(solid, pivot, world));
        // The triangles that crossed before a nudge nearly always cross after it.
        let mut known: Option<(&Placed, (triangle::Triangle, u32))> = None;
        let inside = |nudge: DVec3| {
            known.is_some_and(|(part, (corners, index))| triangle::cross(&corners, &part.moved(nudge).triangle(index)))
                || near().any(|unmoved| {
                    let part = unmoved.moved(nudge);
                    known = first_crossing(&fixed, &part, &world.effort).map(|crossing| (unmoved, crossing));
                    known.is_some() || (encloses(&fixed, &part) && !*hollow) || encloses(&part, &fixed)
                })
        };
        let nudges = [1, 0, 2].into_iter().flat_map(|axis| [SKIN, -SKIN].map(|by| self.axes.col(axis) * by));
        std::iter::once(DVec3::ZERO).chain(nudges).all(inside)
    }

    /// Whether a solid that is all round the prop is a sky or a room, whichever way its faces are
    /// wound. A room holds all that the prop touches, and that is not nothing.
    fn is_hollow<S: Scene>(&self, shell: &Solid<S::Id>, pivot: DVec3, world: &World<S>) -> bool {
        const TOUCH: f64 = SKIN + CONTACT;
        let (room, region) = (shell.bounds().grown(CONTACT), self.bounds.moved(pivot).grown(TOUCH));
        let touched = || {
            let mut solids = world.solids(&region);
            solids.retain(|solid| {
                self.parts.iter().any(|part| is_within(&solid.placed().moved(-pivot), part, TOUCH, &world.effort))
            });
            !solids.is_empty() && solids.iter().all(|solid| room.union(&solid.bounds()) == room)
        };
        let on_ground = world.ground().is_some_and(|height| (region.min.y..=region.max.y).contains(&height));
        let thickness = room.size().min_element();
        thickness >= SKY || (thickness >= ROOM && !on_ground && touched())
    }
}
