//! The level with what has been placed in it so far.

use super::compiled_recipe::CompiledRecipe;
use super::figure::Figure;
use super::outcome::Obstacle;
use super::piece::heading_of;
use super::walkways::{Claim, HEADROOM, STEP, STOREY, Storey};
use crate::audit::snapshot::Snapshot;
use crate::geometry::balance::outline;
use crate::geometry::{Bounds, Hit, Ray, Solid};
use crate::level::recipe::Rule;
use crate::level::{Draft, Level, World};
use crate::place::topple::RigidPose;
use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;

/// The floor is kept clear this far from a door, or as far as the door is wide if that is less.
const DOORWAY: f64 = 1.5;
/// A surface that is between this far and head height over another is furniture.
const RAISED: f64 = 0.3;
/// What lies on the ground and is this many times as wide as it is thick is a floor all the same.
const SLAB: f64 = 3.9;
const MOST_LAYERS: usize = 32;

/// One of the recipe's props, in its place.
#[derive(Clone)]
pub struct Occupant {
    pub line: usize,
    pub piece: usize,
    pub spot: RigidPose,
    pub figure: Rc<Figure>,
    /// `None` for the ground plane.
    pub on: Option<u32>,
    /// The props that it is here because of.
    pub needs: Vec<u32>,
    /// The floor on which it is in people's way.
    pub floor: Option<Ground>,
}

/// A point of something that is stood on.
#[derive(Clone, Copy, Debug)]
pub struct Ground {
    pub point: DVec3,
    pub normal: DVec3,
    /// `None` for the ground plane.
    pub prop: Option<u32>,
    pub is_terrain: bool,
}

impl Ground {
    pub const BUILT: u8 = 3;

    fn of(hit: &Hit<u32>) -> Self {
        Self { point: hit.point, normal: hit.normal, prop: Some(hit.solid.prop()), is_terrain: hit.solid.is_terrain() }
    }

    /// A built floor is more of one than terrain, and that than the plane.
    pub fn rank(&self) -> u8 {
        if self.prop.is_none() { 1 } else { Self::BUILT - u8::from(self.is_terrain) }
    }
}

/// The floor that a door, a window or stairs need.
pub struct Doorway {
    pub door: u32,
    pub outline: Vec<DVec2>,
    pub bounds: Bounds,
    /// People go through it, so a walkway must lead to it.
    is_a_way: bool,
}

/// The recipe's props are numbered after the level's.
pub struct Room<'a> {
    pub compiled: &'a CompiledRecipe,
    pub doorways: Vec<Doorway>,
    draft: Draft<'a, Snapshot>,
    placed: Vec<Option<Occupant>>,
    names: Vec<String>,
    taken: FxHashSet<String>,
    numbers: FxHashMap<&'a str, usize>,
    /// For each prop, those that have ever needed it.
    dependents: FxHashMap<u32, Vec<u32>>,
    figures: RefCell<FxHashMap<u32, Rc<Figure>>>,
    storeys: Vec<Storey<'a>>,
}

impl<'a> Room<'a> {
    pub fn new(compiled: &'a CompiledRecipe) -> Self {
        let (doorways, placed, names, numbers, dependents, figures, storeys) = Default::default();
        let (draft, taken) = (Draft::new(&compiled.level), compiled.names.iter().cloned().collect());
        let mut room = Self { compiled, doorways, draft, placed, names, taken, numbers, dependents, figures, storeys };
        let doors = compiled.doors.iter().filter_map(|&door| room.doorway(door, true));
        let windows = compiled.windows.iter().filter_map(|&window| room.doorway(window, false));
        room.doorways =
            doors.chain(windows).chain(compiled.stairs.iter().filter_map(|&stairs| room.landings(stairs))).collect();
        let used =
            compiled.lines.iter().filter(|line| matches!(line.rule(), Rule::On(_) | Rule::In(_) | Rule::Around(_)));
        let used: std::collections::BTreeSet<u32> =
            used.flat_map(|line| &line.patterns[line.placing].level).copied().collect();
        used.into_iter().for_each(|id| _ = room.keep_in_reach(id));
        room
    }

    pub fn draft(&self) -> &Draft<'a, Snapshot> {
        &self.draft
    }

    pub fn world(&self) -> World<'_, Draft<'a, Snapshot>> {
        World::bare(&self.draft, &self.compiled.settings)
    }

    /// The number of the first prop that is still to be placed.
    pub fn next_id(&self) -> u32 {
        (self.compiled.names.len() + self.names.len()) as u32
    }

    /// Names the next prop after a line's item.
    pub fn christen(&mut self, line: usize) {
        let stem: &'a str = &self.compiled.lines[line].item.name;
        let number = self.numbers.entry(stem).or_default();
        let name = std::iter::repeat_with(|| {
            *number += 1;
            if *number == 1 { stem.to_owned() } else { format!("{stem} {number}") }
        })
        .find(|name| self.taken.insert(name.clone()));
        self.names.extend(name);
    }

    pub fn name(&self, id: u32) -> &str {
        self.slot(id).map_or_else(|| &self.compiled.names[id as usize], |slot| &self.names[slot])
    }

    pub fn standing(&self, id: u32) -> Option<&Occupant> {
        self.placed.get(self.slot(id)?)?.as_ref()
    }

    pub fn everything(&self) -> impl Iterator<Item = (u32, &Occupant)> {
        (self.compiled.names.len() as u32..)
            .zip(&self.placed)
            .filter_map(|(id, standing)| Some((id, standing.as_ref()?)))
    }

    pub fn dependents(&self, id: u32) -> impl Iterator<Item = u32> {
        let ever = self.dependents.get(&id).into_iter().flatten().copied();
        ever.filter(move |&other| self.standing(other).is_some_and(|standing| standing.needs.contains(&id)))
    }

    /// `None` for a prop that has been lifted, or has no shape.
    pub fn figure(&self, id: u32) -> Option<Rc<Figure>> {
        if self.slot(id).is_some() {
            return self.standing(id).map(|standing| standing.figure.clone());
        }
        let known = self.figures.borrow().get(&id).cloned();
        known.or_else(|| {
            let prop = self.compiled.level.prop(id).filter(|prop| !prop.roots[0].meshes.is_empty())?;
            let figure = Rc::new(Figure::new(
                &prop,
                heading_of(prop.roots[0].transform.matrix3 * prop.description().front.direction()),
            ));
            self.figures.borrow_mut().insert(id, figure.clone());
            Some(figure)
        })
    }

    /// Puts a prop in, unless it would close a walkway.
    pub fn put(&mut self, id: u32, standing: Occupant, with_care: bool) -> Result<(), Obstacle> {
        self.claim_floor(id, &standing, with_care, false).then_some(()).ok_or(Obstacle::Walkway)?;
        self.insert(id, standing);
        Ok(())
    }

    /// Puts a lifted prop where it was, whatever that closes.
    pub fn put_back(&mut self, id: u32, standing: Occupant) {
        self.claim_floor(id, &standing, false, true);
        self.insert(id, standing);
    }

    fn claim_floor(&mut self, id: u32, standing: &Occupant, with_care: bool, forced: bool) -> bool {
        let (line, figure) = (&self.compiled.lines[standing.line], &standing.figure);
        let (front, is_hung) =
            (figure.centre() + figure.forward() * 0.5 * figure.size().z, matches!(line.rule(), Rule::Hang(..)));
        let claim = Claim {
            outline: &figure.outline,
            front: matches!(line.rule(), Rule::Against(_)).then_some((front.xz(), figure.forward().xz())),
            must_be_reached: line.is_used && !is_hung,
            with_care: with_care && !is_hung,
            stands_for: standing.needs.first().copied().filter(|_| matches!(line.rule(), Rule::Around(_))),
        };
        standing.floor.and_then(|floor| self.storey(&floor)).is_none_or(|storey| storey.admit(id, &claim, forced))
    }

    fn insert(&mut self, id: u32, standing: Occupant) {
        let Some(slot) = self.slot(id) else { return };
        standing.needs.iter().for_each(|&needed| self.dependents.entry(needed).or_default().push(id));
        self.draft.occupy(
            standing.spot.of(&self.compiled.lines[standing.line].pieces[standing.piece].measured).prop.renamed(id),
        );
        self.placed.resize(self.placed.len().max(slot + 1), None);
        self.placed[slot] = Some(standing);
    }

    pub fn lift(&mut self, id: u32) -> Option<Occupant> {
        let standing = self.slot(id).and_then(|slot| self.placed.get_mut(slot)?.take())?;
        self.draft.vacate(id);
        standing.floor.and_then(|floor| self.storey(&floor)).into_iter().for_each(|storey| storey.release(id));
        Some(standing)
    }

    /// The upward faces under a point, as far down as `depth`, on the solids that `accept` admits.
    pub fn layers(&self, from: DVec3, depth: f64, accept: impl Fn(&Solid<u32>) -> bool) -> Vec<Ground> {
        let (world, mut layers, mut height) = (self.world(), Vec::new(), from.y);
        for _ in 0..MOST_LAYERS {
            let Some(hit) =
                world.cast_ray(&Ray::new(from.with_y(height), DVec3::NEG_Y), depth - (from.y - height), &accept)
            else {
                break;
            };
            // An underside may be level with the floor beneath, or with its own top, and the ray meets either first.
            let beneath = || {
                let ray = Ray::new(hit.point + DVec3::Y * 0.01, DVec3::NEG_Y);
                let mut tops = world.solids(&Bounds::around(hit.point, DVec3::splat(0.01))).into_iter();
                tops.find_map(|solid| solid.cast(&ray, 0.02, false).filter(|_| accept(solid)))
            };
            layers.extend(if hit.from_behind { beneath() } else { Some(hit) }.as_ref().map(Ground::of));
            height = hit.point.y - 0.01;
        }
        layers
    }

    /// The floor at about a point, on the solids that `accept` admits or else the ground plane.
    pub fn floor_at(&self, point: DVec3, accept: impl Fn(&Solid<u32>) -> bool) -> Option<Ground> {
        const ABOVE: f64 = 0.8;
        let off = |ground: &Ground| (ground.point.y - point.y).abs();
        let layers = self.layers(point + DVec3::Y * ABOVE, ABOVE + HEADROOM, &accept);
        let nearest = layers
            .iter()
            .find(|ground| self.is_floor(ground))
            .or(layers.iter().min_by(|a, b| off(a).total_cmp(&off(b))))
            .copied();
        let plane = self.world().ground().map(|height| Ground {
            point: point.with_y(height),
            normal: DVec3::Y,
            prop: None,
            is_terrain: false,
        });
        nearest.or(plane.filter(|plane| off(plane) <= HEADROOM))
    }

    /// Whether a prop may stand there, which it may not outside the rooms that are selected.
    pub fn is_in_bounds(&self, ground: &Ground) -> bool {
        let rooms = self.compiled.selection.as_ref().filter(|selection| selection.is_in_rooms);
        rooms.is_none_or(|rooms| ground.prop.is_some_and(|prop| rooms.has.get(prop as usize).is_none_or(|has| *has)))
    }

    /// Whether people walk there, as they do not on a table.
    pub fn is_floor(&self, ground: &Ground) -> bool {
        let Some(prop) = ground.prop else { return true };
        if self.slot(prop).is_some() {
            return self.figure(prop).is_some_and(|figure| figure.size().y <= STEP);
        }
        let (world, height) = (self.world(), ground.point.y);
        let beneath = world.cast_ray(&Ray::new(ground.point, DVec3::NEG_Y), HEADROOM, |solid| solid.prop() != prop);
        let over_the_plane =
            || world.ground().is_some_and(|plane| (2.0 * RAISED..HEADROOM).contains(&(height - plane)));
        let is_a_slab = |figure: Rc<Figure>| {
            let (size, lift) = (figure.size(), beneath.map_or(0.0, |hit| figure.extent.min.y - hit.point.y));
            lift < RAISED && size.x.min(size.z) >= SLAB * size.y.max(RAISED)
        };
        ground.is_terrain
            || self.figure(prop).is_some_and(|figure| figure.is_a_storey)
            || self.doorways.iter().any(|doorway| doorway.is_a_way && doorway.is_on(height))
            || !beneath.map_or_else(over_the_plane, |hit| hit.distance >= RAISED)
            || self.figure(prop).is_some_and(is_a_slab)
    }

    fn slot(&self, id: u32) -> Option<usize> {
        (id as usize).checked_sub(self.compiled.names.len())
    }

    /// A window needs half as much floor as a door.
    fn doorway(&self, door: u32, is_a_way: bool) -> Option<Doorway> {
        let figure = self.figure(door)?;
        let size = figure.size();
        let through = if size.x < size.z { DVec3::X } else { DVec3::Z };
        let depth = size.x.max(size.z).min(DOORWAY).max(self.compiled.walkway) * if is_a_way { 1.0 } else { 0.5 };
        (size.y > size.x.min(size.z)).then(|| Doorway::around(door, &figure, through * depth, is_a_way))
    }

    /// The floor at the foot of stairs, and at their top.
    fn landings(&self, stairs: u32) -> Option<Doorway> {
        let figure = self.figure(stairs)?;
        let depth = figure.size().x.min(DOORWAY).max(self.compiled.walkway);
        Some(Doorway::around(stairs, &figure, DVec3::new(0.0, 0.1 * figure.size().y, depth), true))
    }

    /// Keeps a way to one of the level's props open, if it is furniture.
    fn keep_in_reach(&mut self, id: u32) -> Option<()> {
        const LOWEST: f64 = 0.55;
        const WIDEST: f64 = 10.0;
        let size = self
            .compiled
            .level
            .solids(id as usize)
            .iter()
            .fold(Bounds::EMPTY, |all, solid| all.union(&solid.bounds()))
            .size();
        let figure = (size.y > LOWEST && size.max_element() < WIDEST).then(|| self.figure(id))??;
        let floor = self.floor_at(figure.centre().with_y(figure.extent.min.y), |solid| solid.prop() != id)?;
        self.storey(&floor)?.keep_in_reach(id, &figure.outline);
        Some(())
    }

    fn storey(&mut self, floor: &Ground) -> Option<&mut Storey<'a>> {
        let (CompiledRecipe { level, settings, walkway, .. }, height) = (self.compiled, floor.point.y);
        if *walkway == 0.0 || floor.is_terrain {
            return None;
        }
        let known = self.storeys.iter().position(|storey| (storey.height - height).abs() < STOREY);
        if known.is_none() {
            let doors = self
                .doorways
                .iter()
                .filter(|doorway| doorway.is_a_way && doorway.is_on(height))
                .map(|doorway| doorway.outline.clone());
            self.storeys.push(Storey::new(
                World::bare(level, settings),
                height,
                floor.prop.is_none(),
                *walkway,
                doors.collect(),
            ));
        }
        let place = known.unwrap_or(self.storeys.len() - 1);
        self.storeys.get_mut(place)
    }
}

impl Doorway {
    fn around(door: u32, figure: &Figure, margin: DVec3, is_a_way: bool) -> Self {
        let extent = Bounds { min: figure.extent.min - margin.with_y(0.0), max: figure.extent.max + margin };
        let corners = extent.corners().map(|corner| figure.frame * corner);
        Self { door, outline: outline(corners.map(DVec3::xz).into()), bounds: Bounds::of(corners), is_a_way }
    }

    /// Whether it opens onto a floor at this height. A kit's door may start at the underside of its floor.
    fn is_on(&self, height: f64) -> bool {
        (-STOREY..=2.0 * STOREY).contains(&(height - self.bounds.min.y))
    }
}
