//! Fine control: a held height, a locked axis, a finer grid and nudges.

use super::Drag;
use crate::edit::nudge;
use crate::geometry::Ray;
use crate::geometry::tolerance::{AXIS_TIE, CONTACT};
use crate::level::Kind;
use crate::level::{Aim, Placement, RestOn, Scene, Settings, Turn};
use crate::place::{Controls, HeldHeight, Site, Solver, site};
use crate::tool::{Lens, View};
use glam::{DQuat, DVec2, DVec3};
use std::fmt::Debug;
use std::hash::Hash;

/// The grid can be halved or doubled this many times.
const MOST_HALVINGS: i32 = 10;

fn spin_of(controls: &Controls) -> DQuat {
    DQuat::from_rotation_y(controls.degrees().to_radians())
}

/// Along a surface, by the axis that is nearest to a direction on screen. Y grows downward.
pub fn way_on_screen(on_screen: DVec2, view: &View) -> impl Fn([DVec3; 2], DVec3) -> DVec3 {
    move |[first, second], up| {
        let right = view.forward().cross(view.up());
        let (across, ahead) =
            if first.dot(right).abs() >= second.dot(right).abs() { (first, second) } else { (second, first) };
        let away = view.up() + view.forward() * f64::from(up == DVec3::Y);
        across * across.dot(right).signum() * on_screen.x - ahead * ahead.dot(away).signum() * on_screen.y
    }
}

impl<Id: Copy + Eq + Hash + Debug> Drag<Id> {
    /// Holds the prop's height and turn, so that it slides on that level, or lets them go.
    pub fn flip_level(&mut self) {
        let Placement { pivot, rotation, contact, .. } = self.placement;
        let foot = self.foot();
        let plane = contact.map_or(foot.y, |contact| contact.point.y);
        let level = HeldHeight {
            rotation: spin_of(&self.controls).inverse() * rotation,
            plane,
            offset: pivot - foot.with_y(plane),
        };
        self.controls.height = self.controls.height.xor(Some(level));
    }

    /// Holds the height, and moves it by some grid steps.
    pub fn raise(&mut self, steps: i32, settings: &Settings) {
        if self.controls.height.is_none() {
            self.flip_level();
        }
        let step = self.adjusted(settings).step();
        self.controls.height.iter_mut().for_each(|level| level.offset.y += f64::from(steps) * step);
    }

    /// Doubles the grid for this drag, that many times. A negative number halves it.
    pub fn double_grid(&mut self, times: i32) {
        self.controls.doublings = self.controls.doublings.saturating_add(times).clamp(-MOST_HALVINGS, MOST_HALVINGS);
    }

    /// Keeps the slide to the axis that the prop has gone furthest along, or frees it.
    pub fn flip_axis_lock(&mut self) {
        // A new prop has left from its last copy, or else leaves from here.
        self.lock = self.origin.or(self.last_stamp).unwrap_or_else(|| self.foot());
        self.controls.axis_lock ^= true;
    }

    /// Where the prop goes in one grid step along its surface, by the axis that is nearest to a
    /// direction on screen (Y grows downward). `None` if it would have nothing to rest on, or is blocked.
    pub fn nudged(
        &self,
        on_screen: DVec2,
        view: &View,
        settings: &Settings,
        scene: &impl Scene<Id = Id>,
    ) -> Option<Placement<Id>> {
        nudge::nudged(&self.measured, &self.controls, &way_on_screen(on_screen, view), settings, scene)
    }

    /// The settings with this drag's grid.
    pub(super) fn adjusted(&self, settings: &Settings) -> Settings {
        let settings = self.measured.fitted(self.measured.tipped_side(self.controls.tips), settings);
        Settings { grid_size: settings.grid_size * 2_f64.powi(self.controls.doublings), ..settings }
    }

    pub(super) fn at_height<S: Scene<Id = Id>>(
        &self,
        level: HeldHeight,
        ray: &Ray,
        reach: f64,
        solver: &Solver<S>,
    ) -> Option<Placement<Id>> {
        let distance = ray.distance_to_plane(DVec3::Y * level.plane, DVec3::Y).filter(|distance| *distance <= reach)?;
        let turn = Turn {
            side: self.measured.tipped_side(self.controls.tips),
            rotation: (spin_of(&self.controls) * level.rotation).normalize(),
            hanging: false,
        };
        let level_axes = DVec3::new(1.0, 0.0, 1.0);
        let placement = solver.floating(turn, ray.at(distance).with_y(level.plane) + level.offset, level_axes);
        let placement = if self.controls.axis_lock {
            let start =
                (self.measured.body.pivot + self.lock - self.measured.standing_point()).with_y(placement.pivot.y);
            solver.floating(turn, start + self.along_one_axis(placement.pivot - start, DVec3::Y), DVec3::ZERO)
        } else {
            placement
        };
        Some(Placement { held: true, ..placement })
    }

    /// A placement on a surface, brought back to the line that it left along.
    pub(super) fn on_axis<S: Scene<Id = Id>>(
        &self,
        free: &Placement<Id>,
        settings: &Settings,
        scene: &S,
    ) -> Option<Placement<Id>> {
        let (start, up) = (self.lock, site::up_from(self.measured.up()));
        let travel = site::foot(&self.measured, &self.controls, free) - start;
        let point =
            start + self.along_one_axis(travel, up) + travel.project_onto_normalized(up) * f64::from(up == DVec3::Y);
        let placement = Site::on(point, up).rest(&self.measured, &self.controls, settings, scene)?;
        Some(Placement { snap: if free.grid.is_some() { free.snap } else { placement.snap }, ..placement })
    }

    /// In a level orthographic view a floor is edge-on, so a prop that is on one keeps its depth. One
    /// that hangs on walls still goes to the wall that is aimed at.
    pub(super) fn edge_on<S: Scene<Id = Id>>(
        &self,
        ray: &Ray,
        view: &View,
        solver: &Solver<S>,
        settings: &Settings,
        scene: &S,
    ) -> Option<Placement<Id>> {
        let (measured, foot, own) = (&self.measured, self.measured.standing_point(), &solver.world.settings);
        let is_level = matches!(view.lens(), Lens::Orthographic { .. }) && view.forward().y.abs() <= AXIS_TIE;
        let on_floor =
            measured.footing.on.is_some() && site::up_from(measured.up()) == DVec3::Y && own.rest_on == RestOn::Shape;
        let hangs = || {
            own.hang_wall_props && measured.is(Kind::Hangs) && solver.world.look(ray, f64::INFINITY, |_| true).is_some()
        };
        if !is_level || !on_floor || own.aim != Aim::Foot || hangs() {
            return None;
        }
        let at_depth = |point: DVec3| point + view.forward() * (foot - point).dot(view.forward());
        let aim = at_depth(ray.origin);
        let grid_snap = settings.grid_snap != self.controls.invert_snap;
        let rest = |point: DVec3, snap_distance: Option<f64>| {
            let site = Site { snap_distance, ..Site::at(point.with_y(aim.y.max(foot.y))) };
            site.rest(
                measured,
                &self.controls,
                &Settings { grid_snap, soft_snap: false, fit_grid: false, ..*settings },
                scene,
            )
        };
        let snapped = rest(aim, Some(0.0))?;
        let landed = site::foot(measured, &self.controls, &snapped);
        if at_depth(landed).distance(landed) <= CONTACT {
            return Some(snapped);
        }
        Some(Placement { snap: snapped.snap, ..rest(at_depth(landed), None)? })
    }

    fn along_one_axis(&self, travel: DVec3, up: DVec3) -> DVec3 {
        let [first, second, _] = self.measured.footing.frame.along(up).map(|axis| travel.project_onto(axis));
        if first.length_squared() >= second.length_squared() { first } else { second }
    }
}
