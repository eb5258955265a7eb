mod aim;
mod copies;
mod fine;
mod measure;
mod snap_point;
mod steady;

pub use fine::way_on_screen;

use super::{Input, Label, Lens, View};
use crate::geometry::tolerance::{AGAINST, AXIS_TIE};
use crate::level::{Aim, Draft, MeasuredProp, Pending, Placement, Pose, Prop, Scene, Settings, World};
use crate::place::{Controls, Solver, target};
use aim::{Obstacles, Stamp};
use glam::{DVec2, DVec3};
use std::fmt::Debug;
use std::hash::Hash;
use steady::Steady;

/// One drag, from the grab to its end.
///
/// Each pose is worked out from the grab, so nothing drifts. The keys' methods take effect at the next update.
#[derive(Clone, Debug)]
pub struct Drag<Id> {
    pub(super) measured: MeasuredProp<Id>,
    pub(super) controls: Controls,
    /// From the cursor to the pixel that the aim passes through.
    aim_offset: DVec2,
    /// From the camera to the grabbed point.
    distance: f64,
    /// Where its foot left from, unless it is new.
    pub(super) origin: Option<DVec3>,
    /// The point that a locked axis goes through.
    lock: DVec3,
    obstacles: Obstacles<Id>,
    /// The copies that the aim has not yet left, and a draft that hides them.
    pub(super) stamps: Vec<Stamp<Id>>,
    passed: Pending<Id>,
    stamp_count: usize,
    /// The foot of the latest copy.
    pub(super) last_stamp: Option<DVec3>,
    /// The grid's spacing in the latest update.
    grid_size: f64,
    placement: Placement<Id>,
    steady: Option<Steady<Id>>,
}

impl<Id: Copy + Eq + Hash + Debug> Drag<Id> {
    /// Picks up a prop that was pressed at `point` in the world.
    pub fn grab(prop: Prop<Id>, point: DVec3, view: &View, settings: &Settings, scene: &impl Scene<Id = Id>) -> Self {
        let world = World::new(scene, settings, &prop);
        let mut measured = MeasuredProp::resting(prop, &world);
        measured.point = point - measured.body.pivot;
        let fitted = measured.fitted(measured.footing.side, &world.settings);
        measured.snap_point = snap_point::snap_point(
            &measured.body,
            measured.point,
            &measured.footing.frame,
            measured.up(),
            view,
            &fitted,
        );
        let distance = view.project(point).map_or(view.eye(), |pixel| view.ray(pixel).origin).distance(point);
        let mut drag = Self { origin: Some(measured.standing_point()), ..Self::of(measured, distance) };
        if settings.aim == Aim::Foot {
            let pixels = view.project(drag.measured.standing_point()).zip(view.project(point));
            drag.aim_offset = pixels.map_or(DVec2::ZERO, |(foot, cursor)| foot - cursor);
            // A point that was pressed is not hidden, or is a socket that must come out of its mesh.
            if drag.measured.body.longest() > 0.0 {
                drag.obstacles = Obstacles::hiding_foot(&drag.measured, view, &world);
            }
        }
        drag
    }

    /// Takes a new prop in hand: by its foot, on the pointer's ray, snapping by its pivot. While
    /// there is nothing to rest on, it stays as far from the camera as it is now.
    pub fn hold_new(prop: Prop<Id>, view: &View) -> Self {
        let measured = MeasuredProp::standing(prop);
        let distance = view.eye().distance(measured.body.pivot + measured.point);
        Self::of(measured, distance)
    }

    fn of(measured: MeasuredProp<Id>, distance: f64) -> Self {
        Self {
            placement: measured.at_start(),
            measured,
            controls: Controls::default().one_of(1),
            aim_offset: DVec2::ZERO,
            distance,
            origin: None,
            lock: DVec3::ZERO,
            obstacles: Obstacles::NONE,
            stamps: Vec::new(),
            passed: Pending::default(),
            stamp_count: 0,
            last_stamp: None,
            grid_size: 0.0,
            steady: None,
        }
    }

    /// Takes another drag's prop in hand, and keeps its own keys and copies.
    pub(super) fn go_on_as(&mut self, other: Self) {
        let Self { measured, aim_offset, origin, obstacles, placement, .. } = other;
        (self.measured, self.aim_offset, self.origin, self.obstacles, self.placement) =
            (measured, aim_offset, origin, obstacles, placement);
        self.steady = None;
    }

    /// The same for another model, whose foot stays at a held height.
    pub(super) fn swap(&mut self, other: Self) {
        let old_foot = self.measured.foot(self.measured.tipped_side(self.controls.tips));
        self.go_on_as(other);
        self.stamps.clear();
        let foot = self.measured.foot(self.measured.tipped_side(self.controls.tips));
        if let Some(held) = &mut self.controls.height {
            held.offset += held.rotation * (old_foot - foot);
        }
    }

    /// Works out where the prop goes. If that is not finite, the last placement stands.
    pub fn update(&mut self, input: &Input, settings: &Settings, scene: &impl Scene<Id = Id>) -> &Placement<Id> {
        let (measured, view, settings) = (&self.measured, &input.view, &self.adjusted(settings));
        self.grid_size = settings.grid_size;
        let ray = view.ray(input.cursor + self.aim_offset);
        if !(ray.origin.is_finite() && ray.direction.is_finite() && input.cursor.is_finite()) {
            return &self.placement;
        }
        self.controls.invert_snap = input.invert_snap;
        self.controls.keep_orientation = input.keep_orientation;
        for left in self.stamps.extract_if(.., |stamp| !stamp.is_aimed_at(&ray)) {
            left.props.iter().for_each(|prop| _ = self.passed.hidden.remove(prop));
        }
        let scene = &Draft::resume(scene, &self.passed);
        let world = World::new(scene, settings, &measured.prop);
        let margin = |point: DVec3| view.metres(settings.soft_snap_margin_px, point);
        let solver = Solver { measured, controls: &self.controls, margin: &margin, world: &world };

        let along_z = matches!(view.lens(), Lens::Orthographic { .. }) && view.forward().z.abs() >= 1.0 - AXIS_TIE;
        let facing = (measured.prop.two_dimensional && along_z).then(|| DVec3::Z * -view.forward().z.signum());
        let loose = facing.is_none() && self.controls.height.is_none();
        if let Some(placement) = loose.then(|| self.edge_on(&ray, view, &solver, settings, scene)).flatten() {
            self.placement = placement;
            return &self.placement;
        }
        let width = measured.body.widths(measured.tipped_side(self.controls.tips)).0;
        let landing = match facing {
            None if self.controls.height.is_some() => None,
            Some(_) => None,
            None => target::landing(
                self.obstacles.cast_through(&ray, width, &world),
                &ray,
                world.ground(),
                self.distance,
                view.reach(&ray),
            ),
        };
        let placement = match (landing, self.controls.height.filter(|_| facing.is_none())) {
            (_, Some(height)) => self.at_height(height, &ray, view.reach(&ray), &solver),
            (Some(landing), _) if self.controls.axis_lock => {
                self.on_axis(&solver.on_surface(&landing, &ray), settings, scene)
            }
            (Some(landing), _) => Some(solver.on_surface(&landing, &ray)),
            (None, _) => {
                let (ray, grabbed) = (view.ray(input.cursor), measured.body.pivot + measured.point);
                Some(solver.in_the_air(
                    ray.at(ray.distance_to_plane(grabbed, view.forward()).unwrap_or(self.distance)),
                    facing,
                ))
            }
        };
        if let Some(placement) = placement.filter(Placement::is_finite) {
            let steady =
                self.steady.get_or_insert_with(|| Steady::new(placement.clone(), ray, &self.controls, settings));
            self.placement = steady.follow(placement, input.cursor + self.aim_offset, view, &self.controls, settings);
        }
        &self.placement
    }

    /// The latest result. Before the first update, that is where the prop was grabbed.
    pub fn placement(&self) -> &Placement<Id> {
        &self.placement
    }

    /// From the cursor to the pixel that the aim's ray passes through.
    pub fn aim_offset(&self) -> DVec2 {
        self.aim_offset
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

    /// Allows overlap for this drag, or refuses it if the settings allow it.
    pub fn flip_overlap(&mut self) {
        self.controls.flip_overlap ^= true;
    }

    /// What it has done, as a verb.
    /// Of all that an update keeps for the next, as much as tells whether any has changed.
    pub(super) fn memory(&self) -> impl Hash {
        (self.obstacles.count(), self.stamps.len(), self.steady.as_ref().is_some_and(Steady::is_waiting))
    }

    pub(super) fn verb(&self) -> &'static str {
        let has_moved = self.origin.is_none_or(|origin| origin.distance(self.foot()) > AGAINST);
        match (self.stamp_count > 0, has_moved, self.controls.tips != 0, self.controls.degrees() != 0.0) {
            (true, ..) => "Stamp",
            (_, false, true, _) => "Tip",
            (_, false, _, true) => "Spin",
            (_, _, true, _) => "Move and Tip",
            (_, _, _, true) => "Move and Spin",
            _ => "Move",
        }
    }

    /// One line about the placement. `name` names an object that is in the way.
    pub fn readout(&self, name: impl Fn(Id) -> String) -> String {
        Label::line(&self.labels(&self.placement).collect::<Vec<Label<Id>>>(), name)
    }

    pub(super) fn labels(
        &self,
        &Placement { blocked, flaw, .. }: &Placement<Id>,
    ) -> impl Iterator<Item = Label<Id>> + use<Id> {
        let (Controls { spin, tips, height, axis_lock, doublings, .. }, placement) = (self.controls, &self.placement);
        let labels = [
            Some(Label::Text("Drag".into())),
            Some(Label::Snap(placement.snap)),
            Some(Label::Position(placement.pivot)),
            (spin != 0.0).then(|| Label::Amount("Spin", (spin * 10.0).round() / 10.0)),
            (tips != 0).then(|| Label::Text("Tipped".into())),
            (self.stamp_count != 0).then_some(Label::Amount("Stamped", self.stamp_count as f64)),
            height.map(|_| Label::Mode("Height Held")),
            axis_lock.then_some(Label::Mode("One Axis")),
            (doublings != 0).then_some(Label::Amount("Grid", self.grid_size)),
            self.origin.map(|_| Label::Moved(placement.pivot.distance(self.measured.body.pivot))),
            blocked.map(Label::Blocked).or(flaw.map(Label::Flaw)),
            placement.has_too_many_parts.then(|| Label::Text("Too many meshes to check that it stands".into())),
            placement.distorted.then(|| Label::Text("Warning: the parent's scale distorts it".into())),
        ];
        labels.into_iter().flatten()
    }

    /// Ends the drag, and gives the poses that put every root back exactly.
    pub fn cancel(self) -> Vec<Pose<Id>> {
        self.measured.at_start().poses
    }
}
