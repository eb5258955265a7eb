//! Props that fall through a level, a step at a time.

use super::physics::{Body, Physics, STEPS_IN_A_SECOND};
use crate::geometry::tolerance::AGAINST;
use crate::geometry::triangle::Triangle;
use crate::geometry::{Bounds, Ray, Solid};
use crate::model::Settings;
use crate::ops::topple::Spot;
use crate::query::fall::Sweep;
use crate::query::{MeasuredProp, Turned, World};
use crate::scene::{Draft, Level, Pending};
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
/// A prop with nothing beneath it is lost when it has fallen this many metres.
const LOST: f64 = 10.0;
/// The level is given to physics in cubes of at least this many metres, as props come near.
const BLOCK: f64 = 4.0;

pub struct Tumbler<Id> {
    pub grab: MeasuredProp<Id>,
    pub spot: Spot,
    pub is_lost: bool,
    body: Option<Body>,
    meets_the_plane: bool,
    start_height: f64,
    /// Where it was when the heap was last looked at for tremors.
    earlier: Spot,
}

impl<Id: Copy> Tumbler<Id> {
    pub fn centre(&self) -> DVec3 {
        self.spot.pivot + self.spot.rotation * (self.grab.body.axes * self.grab.body.own.centre())
    }

    pub fn radius(&self) -> f64 {
        self.grab.body.own.size().length() * 0.5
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
        grab: MeasuredProp<Id>,
        mut spot: Spot,
    ) -> Spot {
        let here = spot.of(&grab);
        let world = World::new(among, &self.settings, &here.prop);
        let faller = Sweep::new(&here, &world);
        let is_beneath_the_plane =
            |solid: &Solid<Id>| solid.is_terrain() || solid.bounds().max.y < self.settings.ground_height - AGAINST;
        let top = faller.bounds.centre().with_y(faller.bounds.max.y);
        let meets_the_plane =
            world.cast_ray(&Ray::new(top, DVec3::NEG_Y), f64::INFINITY, is_beneath_the_plane).is_none();
        let buried = meets_the_plane.then(|| faller.unearthed()).flatten().map(|(rise, _)| rise);
        let sunk = world.ground().filter(|_| meets_the_plane).map(|height| height - faller.bounds.min.y);
        // What only pokes into a wall steps out of it, and does not climb it.
        let rise = faller.way_out(DVec3::Y, f64::INFINITY, |_| true);
        let aside = faller.ways_aside(&[here.body.axes], 0.25 * rise, |_| true).first().copied();
        spot.pivot += aside.unwrap_or(DVec3::Y * rise.max(buried.or(sunk).unwrap_or(0.0)));
        let meets_the_plane = meets_the_plane && buried.is_none();
        let body = self.physics.add_body(&Turned::still(&grab).parts, spot, meets_the_plane, grab.prop.friction);
        self.tumblers.push(Tumbler {
            grab,
            spot,
            is_lost: false,
            body,
            meets_the_plane,
            start_height: spot.pivot.y,
            earlier: spot,
        });
        (self.steps, self.is_calm) = (0, false);
        spot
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
            if !speed.is_finite() || (tumbler.spot.pivot.y < tumbler.start_height - LOST && is_over_nothing()) {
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
            let spot = tumbler.body.map(|body| self.physics.spot(body));
            tumbler.spot =
                spot.filter(|spot| spot.pivot.is_finite() && spot.rotation.is_finite()).unwrap_or(tumbler.spot);
        }
        if self.steps.is_multiple_of(CALM_STEPS) {
            let stirred = self.tumblers.iter_mut().map(|tumbler| {
                let (now, earlier) = (tumbler.spot, std::mem::replace(&mut tumbler.earlier, tumbler.spot));
                now.pivot.distance(earlier.pivot) / tumbler.radius() + now.rotation.angle_between(earlier.rotation)
            });
            // What has only just been let go has hardly begun to move.
            self.is_calm = stirred.fold(0.0, f64::max) < TREMOR && self.steps >= LIVELY_SECONDS * STEPS_IN_A_SECOND;
        }
    }
}
