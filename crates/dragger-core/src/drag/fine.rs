//! Fine control: a held height, a locked axis, a finer grid and nudges.

use super::{Controls, Drag};
use crate::geometry::Ray;
use crate::guide::{self, Guide};
use crate::placement::Placement;
use crate::scene::Scene;
use crate::settings::Settings;
use crate::solve::Solver;
use crate::stage::turn::Turn;
use crate::view::View;
use glam::{DQuat, DVec2, DVec3};
use std::fmt::Debug;
use std::hash::Hash;

/// The grid can be halved or doubled this many times.
const MOST_HALVINGS: i32 = 10;

/// A held height and turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    /// The turn, without the drag's spin.
    rotation: DQuat,
    /// The height of the plane that the aim slides on, which stays as the prop is raised.
    plane: f64,
    /// From the aim's point on that plane to the pivot.
    offset: DVec3,
}

fn spin_of(controls: &Controls) -> DQuat {
    DQuat::from_rotation_y(controls.spin.to_radians())
}

impl<Id: Copy + Eq + Hash + Debug> Drag<Id> {
    /// Holds the prop's height and turn, so that it slides on that level, or lets them go.
    pub fn flip_level(&mut self) {
        let Placement { pivot, rotation, contact, .. } = self.placement;
        let foot = guide::foot(&self.grab, &self.controls, &self.placement);
        let plane = contact.map_or(foot.y, |contact| contact.point.y);
        let level =
            Level { rotation: spin_of(&self.controls).inverse() * rotation, plane, offset: pivot - foot.with_y(plane) };
        self.controls.level = self.controls.level.xor(Some(level));
    }

    /// Holds the height, and moves it by some grid steps.
    pub fn raise(&mut self, steps: i32, settings: &Settings) {
        if self.controls.level.is_none() {
            self.flip_level();
        }
        let step = self.adjusted(settings).step();
        self.controls.level.iter_mut().for_each(|level| level.offset.y += f64::from(steps) * step);
    }

    /// Doubles the grid for this drag, that many times. A negative number halves it.
    pub fn double_grid(&mut self, times: i32) {
        self.controls.doublings = self.controls.doublings.saturating_add(times).clamp(-MOST_HALVINGS, MOST_HALVINGS);
    }

    /// Keeps the slide to the axis that the prop has gone furthest along, or frees it.
    pub fn flip_axis_lock(&mut self) {
        // A new prop has left from nowhere.
        self.controls.axis_lock ^= !self.grab.is_fresh;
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
        let (grab, up) = (&self.grab, guide::up_from(self.grab.up()));
        let right = view.forward().cross(view.up());
        let [first, second, _] = grab.footing.frame.along(up);
        let (across, ahead) =
            if first.dot(right).abs() >= second.dot(right).abs() { (first, second) } else { (second, first) };
        let away = view.up() + view.forward() * f64::from(up == DVec3::Y);
        let way = across * across.dot(right).signum() * on_screen.x - ahead * ahead.dot(away).signum() * on_screen.y;
        let point = grab.standing_point() + way * settings.step();
        Guide { view, settings, scene, stamps: &[] }
            .rest(grab, &self.controls, point, up, guide::reach_along(up, grab))
            .filter(|placement| placement.blocked.is_none())
    }

    /// The settings with this drag's grid.
    pub(super) fn adjusted(&self, settings: &Settings) -> Settings {
        Settings { grid_size: settings.grid_size * 2_f64.powi(self.controls.doublings), ..*settings }
    }

    pub(super) fn on_level<S: Scene<Id = Id>>(
        &self,
        level: Level,
        ray: &Ray,
        solver: &Solver<S>,
    ) -> Option<Placement<Id>> {
        let distance = ray.distance_to_plane(DVec3::Y * level.plane, DVec3::Y).filter(|distance| *distance > 0.0)?;
        let turn = Turn {
            side: self.grab.tipped_side(self.controls.tips),
            rotation: (spin_of(&self.controls) * level.rotation).normalize(),
            hanging: false,
        };
        let level_axes = DVec3::new(1.0, 0.0, 1.0);
        let placement = solver.floating(turn, ray.at(distance).with_y(level.plane) + level.offset, level_axes);
        Some(if self.controls.axis_lock {
            let start = self.grab.body.pivot.with_y(placement.pivot.y);
            solver.floating(turn, start + self.along_one_axis(placement.pivot - start, DVec3::Y), DVec3::ZERO)
        } else {
            placement
        })
    }

    /// A placement on a surface, brought back to the line that it left along.
    pub(super) fn on_axis<S: Scene<Id = Id>>(&self, free: &Placement<Id>, guide: &Guide<S>) -> Option<Placement<Id>> {
        let (start, up) = (self.grab.standing_point(), guide::up_from(self.grab.up()));
        let travel = guide::foot(&self.grab, &self.controls, free) - start;
        let point =
            start + self.along_one_axis(travel, up) + travel.project_onto_normalized(up) * f64::from(up == DVec3::Y);
        let placement = guide.rest(&self.grab, &self.controls, point, up, guide::reach_along(up, &self.grab))?;
        Some(Placement { snap: if free.grid.is_some() { free.snap } else { placement.snap }, ..placement })
    }

    fn along_one_axis(&self, travel: DVec3, up: DVec3) -> DVec3 {
        let [first, second, _] = self.grab.footing.frame.along(up).map(|axis| travel.project_onto(axis));
        if first.length_squared() >= second.length_squared() { first } else { second }
    }
}
