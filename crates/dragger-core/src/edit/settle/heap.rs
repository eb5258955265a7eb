//! Props that fall through a level, a step at a time.

use super::physics::{Body, Physics, STEPS_IN_A_SECOND};
use crate::geometry::tolerance::AGAINST;
use crate::geometry::triangle::Triangle;
use crate::geometry::{Bounds, Ray, Solid};
use crate::level::{Draft, Level, MeasuredProp, Pending, Settings, Turned, World};
use crate::place::topple::RigidPose;
use crate::support::fall::{Sweep, level_ways};
use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashSet;
use std::fmt::Debug;
use std::hash::Hash;

/// After this many seconds with nothing new, rolling is damped, and after that many all is over.
const LIVELY_SECONDS: u32 = 3;
const MOST_SECONDS: u32 = 12;
/// A heap may tremble for ever. It is still when, in this many steps, no prop has moved by this share of its radius.
const CALM_STEPS: u32 = STEPS_IN_A_SECOND / 2;
const TREMOR: f64 = 0.01;
/// A pour keeps this many props loose, and any that go faster than this, in metres a second.
const LIVELY_PROPS: usize = 48;
const CREEP: f64 = 0.02;
/// A prop with nothing beneath it is lost when it has fallen this many metres.
const LOST: f64 = 10.0;
/// The level is given to physics in cubes of at least this many metres, as props come near.
const BLOCK: f64 = 4.0;

pub struct Tumbler<Id> {
    pub measured: MeasuredProp<Id>,
    pub pose: RigidPose,
    pub is_lost: bool,
    body: Option<Body>,
    meets_the_plane: bool,
    start_height: f64,
    /// Where it was when the heap was last looked at for tremors.
    earlier: RigidPose,
}

impl<Id: Copy> Tumbler<Id> {
    pub fn centre(&self) -> DVec3 {
        self.pose.pivot + self.pose.rotation * (self.measured.body.axes * self.measured.body.own.centre())
    }

    pub fn radius(&self) -> f64 {
        self.measured.body.own.size().length() * 0.5
    }
}

pub struct Heap<Id> {
    pub tumblers: Vec<Tumbler<Id>>,
    pub settings: Settings,
    /// The level without them.
    pub scenery: Pending<Id>,
    physics: Physics,
    block: f64,
    blocks: FxHashSet<I64Vec3>,
    /// Since the last one was added.
    pub steps: u32,
    is_calm: bool,
}

impl<Id: Copy + Eq + Hash + Debug> Heap<Id> {
    /// For props of up to `size` metres near `origin`.
    pub fn new(origin: DVec3, size: f64, scenery: Pending<Id>, settings: &Settings) -> Self {
        let physics = Physics::new(origin, settings.use_ground.then_some(settings.ground_height));
        Self {
            tumblers: Vec::new(),
            settings: *settings,
            scenery,
            physics,
            block: BLOCK.max(2.0 * size),
            blocks: FxHashSet::default(),
            steps: 0,
            is_calm: false,
        }
    }

    /// Lets a prop go at a spot, or above it if it would be inside something in `among`. Returns where.
    pub fn add<L: Level<Id = Id> + ?Sized>(
        &mut self,
        among: &Draft<L>,
        measured: MeasuredProp<Id>,
        mut pose: RigidPose,
    ) -> RigidPose {
        let here = pose.of(&measured);
        let world = World::new(among, &self.settings, &here.prop);
        let sweep = Sweep::new(&here, &world);
        let is_beneath_the_plane =
            |solid: &Solid<Id>| solid.is_terrain() || solid.bounds().max.y < self.settings.ground_height - AGAINST;
        let top = sweep.bounds.centre().with_y(sweep.bounds.max.y);
        let meets_the_plane =
            world.cast_ray(&Ray::new(top, DVec3::NEG_Y), f64::INFINITY, is_beneath_the_plane).is_none();
        let buried = meets_the_plane.then(|| sweep.unearthed()).flatten().map(|(rise, _)| rise);
        let sunk = world.ground().filter(|_| meets_the_plane).map(|height| height - sweep.bounds.min.y);
        // What only pokes into a wall steps out of it, and does not climb it.
        let rise = sweep.way_out(DVec3::Y, f64::INFINITY, |_| true);
        let aside = sweep.shortest_way_out(&level_ways(&[here.body.axes]), 0.25 * rise, |_| true);
        pose.pivot += aside.unwrap_or(DVec3::Y * rise.max(buried.or(sunk).unwrap_or(0.0)));
        let meets_the_plane = meets_the_plane && buried.is_none();
        let body =
            self.physics.add_body(&Turned::still(&measured).parts, pose, meets_the_plane, measured.prop.friction);
        self.tumblers.push(Tumbler {
            measured,
            pose,
            is_lost: false,
            body,
            meets_the_plane,
            start_height: pose.pivot.y,
            earlier: pose,
        });
        (self.steps, self.is_calm) = (0, false);
        pose
    }

    /// Fixes the props that have come to rest, but for the latest few. Each new one would wake the whole heap again.
    pub fn freeze_the_early(&mut self) {
        let early = &self.tumblers[..self.tumblers.len().saturating_sub(LIVELY_PROPS)];
        for body in early.iter().filter_map(|tumbler| tumbler.body) {
            if self.physics.speed(body).is_some_and(|speed| speed < CREEP) {
                self.physics.freeze(body);
            }
        }
    }

    /// How fast one is going, unless it has come to rest.
    pub fn speed(&self, tumbler: &Tumbler<Id>) -> Option<f64> {
        self.physics.speed(tumbler.body?)
    }

    pub fn is_still(&self) -> bool {
        self.is_calm
            || self.steps >= MOST_SECONDS * STEPS_IN_A_SECOND
            || self.tumblers.iter().all(|tumbler| self.speed(tumbler).is_none())
    }

    pub fn step<L: Level<Id = Id> + ?Sized>(&mut self, level: &L) {
        let draft = Draft::resume(level, &self.scenery);
        let world = World::bare(&draft, &self.settings);
        for tumbler in &mut self.tumblers {
            let Some((body, speed)) = tumbler.body.and_then(|body| Some((body, self.physics.speed(body)?))) else {
                continue;
            };
            let is_over_nothing = || {
                let is_caught = tumbler.meets_the_plane && world.ground().is_some();
                !is_caught
                    && world.cast_ray(&Ray::new(tumbler.centre(), DVec3::NEG_Y), f64::INFINITY, |_| true).is_none()
            };
            if !speed.is_finite() || (tumbler.pose.pivot.y < tumbler.start_height - LOST && is_over_nothing()) {
                self.physics.remove(body);
                (tumbler.body, tumbler.is_lost) = (None, true);
                continue;
            }
            let reach = tumbler.radius() + (4.0 * speed / f64::from(STEPS_IN_A_SECOND)).min(self.block);
            let [low, high] = [-reach, reach].map(|by| ((tumbler.centre() + by) / self.block).floor().as_i64vec3());
            let blocks = (low.x..=high.x)
                .flat_map(|x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z))));
            for block in blocks.filter(|&block| self.blocks.insert(block)) {
                let region = Bounds { min: block.as_dvec3() * self.block, max: (block.as_dvec3() + 1.0) * self.block };
                let mut triangles: Vec<Triangle> = Vec::new();
                world
                    .solids(&region)
                    .iter()
                    .for_each(|solid| solid.placed().triangles_in(&region, |corners| triangles.push(*corners)));
                self.physics.add_scenery(&triangles);
            }
        }
        self.physics.step();
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_IN_A_SECOND) && self.steps >= LIVELY_SECONDS * STEPS_IN_A_SECOND {
            self.physics.damp((self.steps / STEPS_IN_A_SECOND).pow(2) as f32);
        }
        for tumbler in &mut self.tumblers {
            let Some(body) = tumbler.body else { continue };
            let (before, from, pose) = (tumbler.pose, tumbler.centre(), self.physics.pose(body));
            tumbler.pose = if pose.pivot.is_finite() && pose.rotation.is_finite() { pose } else { before };
            // A thin prop can slip through a surface between two steps.
            let travel = Some(tumbler.centre() - from).filter(|travel| *travel != DVec3::ZERO);
            if travel.is_some_and(|travel| {
                world.cast_ray(&Ray::new(from, travel), 1.0, |_| true).is_some_and(|hit| !hit.from_behind)
            }) {
                tumbler.pose = before;
                self.physics.halt(body, before);
            }
        }
        if self.steps.is_multiple_of(CALM_STEPS) {
            let stirred = self.tumblers.iter_mut().map(|tumbler| {
                let (now, earlier) = (tumbler.pose, std::mem::replace(&mut tumbler.earlier, tumbler.pose));
                now.pivot.distance(earlier.pivot) / tumbler.radius() + now.rotation.angle_between(earlier.rotation)
            });
            // What has only just been let go has hardly begun to move.
            self.is_calm = stirred.fold(0.0, f64::max) < TREMOR && self.steps >= LIVELY_SECONDS * STEPS_IN_A_SECOND;
        }
    }
}
