mod copies;
mod fine;

use crate::grab::Grab;
use crate::guide::Guide;
use crate::placement::{Placement, Pose};
use crate::prop::Prop;
use crate::scene::Scene;
use crate::settings::{Aim, Settings};
use crate::solve::{self, Solver};
use crate::stage::aim::{Obstacles, Stamp};
use crate::stage::probe::Probe;
use crate::stage::turn::Turn;
use crate::stage::turned::Turned;
use crate::stage::world::World;
use crate::stage::{overlap, target};
use crate::tolerance::AXIS_TIE;
use crate::view::{Lens, View};
use glam::{DVec2, DVec3};
use std::fmt::Debug;
use std::hash::Hash;

/// The camera, the pointer and the keys that are held, for one update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// The camera.
    pub view: View,
    /// The pointer, in the view's pixels.
    pub cursor: DVec2,
    /// Inverts `grid_snap` and `soft_snap`.
    pub invert_snap: bool,
    /// Stops the swing, the hanging and the squaring.
    pub keep_orientation: bool,
}

impl Input {
    /// Input with no key held.
    pub fn new(view: View, cursor: DVec2) -> Self {
        Self { view, cursor, invert_snap: false, keep_orientation: false }
    }
}

/// What the keys have asked for. These are counters, so going round gives the first pose exactly.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Controls {
    /// In degrees, from 0 up to 360.
    pub spin: f64,
    pub tips: usize,
    pub flip_overlap: bool,
    pub level: Option<fine::Level>,
    pub axis_lock: bool,
    /// How many times the grid was doubled, less how many times it was halved.
    pub doublings: i32,
    pub invert_snap: bool,
    pub keep_orientation: bool,
}

/// One drag, from the grab to its end.
///
/// Each update starts from the poses at the grab, never from the last result. The keys' methods
/// take effect at the next update.
#[derive(Clone, Debug)]
pub struct Drag<Id> {
    grab: Grab<Id>,
    controls: Controls,
    obstacles: Obstacles<Id>,
    stamps: Vec<Stamp<Id>>,
    stamp_count: usize,
    /// The foot of the latest copy.
    last_stamp: Option<DVec3>,
    /// The grid's spacing in the latest update.
    grid_size: f64,
    placement: Placement<Id>,
}

impl<Id: Copy + Eq + Hash + Debug> Drag<Id> {
    /// Picks up a prop that was pressed at `point` in the world.
    pub fn grab(prop: Prop<Id>, point: DVec3, view: &View, settings: &Settings, scene: &impl Scene<Id = Id>) -> Self {
        let world = World::new(scene, settings, &prop, &[]);
        let grab = Grab::pressed(prop, point, view, &world);
        // A point that was pressed is not hidden, or is a socket that must come out of its mesh.
        let obstacles = if settings.aim == Aim::Foot && grab.body.longest() > 0.0 {
            Obstacles::hiding_foot(&grab, view, &world)
        } else {
            Obstacles::NONE
        };
        Self::of(grab, obstacles)
    }

    /// Takes a new prop in hand: by its foot, on the pointer's ray, snapping by its pivot. While
    /// there is nothing to rest on, it stays as far from the camera as it is now.
    pub fn hold_new(prop: Prop<Id>, view: &View) -> Self {
        Self::of(Grab::fresh(prop, view), Obstacles::NONE)
    }

    fn of(grab: Grab<Id>, obstacles: Obstacles<Id>) -> Self {
        let placement = solve::at_start(&grab);
        Self {
            grab,
            controls: Controls::default(),
            obstacles,
            stamps: Vec::new(),
            stamp_count: 0,
            last_stamp: None,
            grid_size: 0.0,
            placement,
        }
    }

    /// Works out where the prop goes. If that is not finite, the last placement stands.
    pub fn update(&mut self, input: &Input, settings: &Settings, scene: &impl Scene<Id = Id>) -> &Placement<Id> {
        let (grab, view, settings) = (&self.grab, &input.view, &self.adjusted(settings));
        self.grid_size = settings.grid_size;
        let ray = view.ray(input.cursor + grab.aim_offset);
        if !(ray.origin.is_finite() && ray.direction.is_finite() && input.cursor.is_finite()) {
            return &self.placement;
        }
        self.controls.invert_snap = input.invert_snap;
        self.controls.keep_orientation = input.keep_orientation;
        self.stamps.retain(|stamp| stamp.is_aimed_at(&ray));
        let world = World::new(scene, settings, &grab.prop, &self.stamps);
        let solver = Solver { grab, controls: &self.controls, view, world: &world };

        let along_z = matches!(view.lens(), Lens::Orthographic { .. }) && view.forward().z.abs() >= 1.0 - AXIS_TIE;
        let facing = (grab.prop.two_dimensional && along_z).then(|| DVec3::Z * -view.forward().z.signum());
        let landing = match facing {
            None if self.controls.level.is_some() => None,
            Some(_) => None,
            None => target::landing(self.obstacles.cast_through(&ray, &world), &ray, world.ground(), grab.distance),
        };
        let placement = match (landing, self.controls.level.filter(|_| facing.is_none())) {
            (_, Some(level)) => self.on_level(level, &ray, &solver),
            (Some(landing), _) if self.controls.axis_lock => {
                self.on_axis(&solver.on_surface(&landing, &ray), &Guide { view, settings, scene, stamps: &self.stamps })
            }
            (Some(landing), _) => Some(solver.on_surface(&landing, &ray)),
            (None, _) => {
                let (ray, grabbed) = (view.ray(input.cursor), grab.body.pivot + grab.point);
                Some(solver.in_the_air(
                    ray.at(ray.distance_to_plane(grabbed, view.forward()).unwrap_or(grab.distance)),
                    facing,
                ))
            }
        };
        if let Some(placement) = placement.filter(Placement::is_finite) {
            self.placement = placement;
        }
        &self.placement
    }

    /// The latest result. Before the first update, that is where the prop was grabbed.
    pub fn placement(&self) -> &Placement<Id> {
        &self.placement
    }

    /// An object that the prop is inside of where it now is, whether or not overlap is avoided.
    /// Those that it is joined to do not count.
    pub fn overlapping(&self, view: &View, settings: &Settings, scene: &impl Scene<Id = Id>) -> Option<Id> {
        self.overlapping_at(&self.placement, view, settings, scene)
    }

    /// The same for another of its placements, such as one in a [`row`](Self::row).
    pub fn overlapping_at(
        &self,
        placement: &Placement<Id>,
        view: &View,
        settings: &Settings,
        scene: &impl Scene<Id = Id>,
    ) -> Option<Id> {
        let (grab, Placement { pivot, rotation, joined, contact, .. }) = (&self.grab, placement);
        let turned = Turned::new(grab, Turn { side: grab.footing.side, rotation: *rotation, hanging: false });
        let raised = *pivot + contact.map_or(DVec3::ZERO, |contact| contact.normal * grab.sink());
        overlap::blocker_except(
            &Probe::new(&grab.body, &turned, view.eye()),
            raised,
            joined,
            &World::new(scene, settings, &grab.prop, &self.stamps),
        )
    }

    /// From the cursor to the pixel that the aim's ray passes through.
    pub fn aim_offset(&self) -> DVec2 {
        self.grab.aim_offset
    }

    /// Turns further about the surface's normal, counter-clockwise seen from above it.
    pub fn spin(&mut self, degrees: f64) {
        if degrees.is_finite() {
            // Whole thousandths of a degree, so that any run of turns can come back to zero.
            self.controls.spin = ((self.controls.spin + degrees) * 1e3).round().rem_euclid(360e3) / 1e3 + 0.0;
        }
    }

    /// Rests the next of the six sides.
    pub fn tip(&mut self) {
        self.controls.tips = (self.controls.tips + 1) % 6;
    }

    /// Flips `avoid_overlap` for this drag.
    pub fn flip_overlap(&mut self) {
        self.controls.flip_overlap ^= true;
    }

    /// One line about the placement. `name` names an object that is in the way.
    pub fn readout(&self, name: impl Fn(Id) -> String) -> String {
        let moved = (!self.grab.is_fresh).then(|| self.placement.pivot.distance(self.grab.body.pivot));
        let counts = crate::readout::Counts { stamps: self.stamp_count, grid_size: self.grid_size, moved };
        crate::readout::readout(&self.placement, &self.controls, counts, name)
    }

    /// Ends the drag, and gives the poses that put every root back exactly.
    pub fn cancel(self) -> Vec<Pose<Id>> {
        solve::at_start(&self.grab).poses
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mesh, Solid, SolidSet};
    use glam::{DAffine3, dvec3};

    #[test]
    fn a_prop_rests_alike_before_and_after_its_targets_tree_is_built() {
        let (dome, start) = (std::sync::Arc::new(Mesh::sphere(6.0, 128)), DAffine3::from_translation(DVec3::Y * 8.0));
        // With the promise taken, the set builds nothing.
        assert!(dome.promise_tree());
        let mut scene = SolidSet::default();
        scene.insert(Solid::new("dome", dome.clone(), DAffine3::IDENTITY));
        let view =
            View::looking_at(dvec3(0.0, 20.0, 9.0), DVec3::ZERO, Lens::Perspective { fov: 1.0 }, DVec2::splat(800.0));
        let settings = Settings { grid_snap: false, soft_snap: false, ..Settings::default() };
        let pivots = || -> Vec<DVec3> {
            let prop = Prop::new("crate", start).with_mesh(Mesh::cuboid(DVec3::ONE).into(), start);
            let mut drag = Drag::hold_new(prop, &view);
            let cursors = (0..20).map(|step| DVec2::new(300.0 + 10.0 * f64::from(step), 380.0));
            cursors.map(|cursor| drag.update(&Input::new(view, cursor), &settings, &scene).pivot).collect()
        };
        let (early, bytes) = (pivots(), dome.bytes());
        dome.build_tree();
        assert!(dome.bytes() > bytes);
        for (early, late) in early.into_iter().zip(pivots()) {
            assert!(early.distance(late) < 1e-3 && (early.length() - 6.5).abs() < 0.01, "{early} and {late}");
        }
    }
}
