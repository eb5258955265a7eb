//! Keeps a prop from flickering where the best pose changes from one pixel to the next.
//!
//! A jump that the aim's hit does not explain waits until the pointer has gone a few pixels, by when a sliver is past.

use crate::geometry::Ray;
use crate::geometry::tolerance::CONTACT;
use crate::level::{Placement, Settings, Snap};
use crate::place::Controls;
use crate::tool::View;
use glam::DVec2;

const WAIT_PX: f64 = 6.0;
/// A prop jumps if a corner goes this many metres further than the hit does, or if it turns by this angle.
const JUMP: f64 = 0.05;
const TURN: f64 = 5.0_f64.to_radians();

/// The pose that is shown, and what it came from.
#[derive(Clone, Debug)]
pub struct Steady<Id> {
    shown: Placement<Id>,
    /// The solver's latest result, which may be waiting, and the ray that it is for.
    latest: Placement<Id>,
    ray: Ray,
    controls: Controls,
    settings: Settings,
}

impl<Id: Copy + PartialEq> Steady<Id> {
    pub fn new(placement: Placement<Id>, ray: Ray, controls: &Controls, settings: &Settings) -> Self {
        Self { shown: placement.clone(), latest: placement, ray, controls: *controls, settings: *settings }
    }

    /// Takes the solver's result for an aim through a pixel, and returns the pose to show.
    pub fn follow(
        &mut self,
        next: Placement<Id>,
        aim: DVec2,
        view: &View,
        controls: &Controls,
        settings: &Settings,
    ) -> Placement<Id> {
        let is_near = self
            .shown
            .contact
            .and_then(|contact| view.project(contact.point))
            .is_some_and(|pixel| pixel.distance(aim) < WAIT_PX);
        // With the same aim, another result is the level's doing.
        let ray = view.ray(aim);
        let has_level_changed = ray == self.ray && next != self.latest;
        let may_wait = is_near && !has_level_changed && (self.controls, self.settings) == (*controls, *settings);
        if may_wait && self.is_a_jump(&next) {
            (self.latest, self.ray) = (next, ray);
        } else {
            *self = Self::new(next, ray, controls, settings);
        }
        self.shown.clone()
    }

    pub fn is_waiting(&self) -> bool {
        self.shown != self.latest
    }

    fn is_a_jump(&self, next: &Placement<Id>) -> bool {
        let Some((from, to)) = self.shown.contact.zip(next.contact) else { return false };
        let is_snapped = |placement: &Placement<Id>| {
            let is_whole =
                placement.grid.is_some_and(|grid| grid.steps[0].length() >= self.settings.grid_size - CONTACT);
            placement.flaw.is_none() && (is_whole || matches!(placement.snap, Snap::Vertex | Snap::Edge | Snap::Socket))
        };
        let hit_travel = from.point.distance(to.point);
        let travel =
            self.shown.corners.iter().zip(next.corners).map(|(from, to)| from.distance(to)).fold(0.0, f64::max);
        let is_a_snap = next.snap == Snap::Socket
            || self.shown.snap == Snap::Socket
            || (is_snapped(&self.shown) && is_snapped(next));
        let turns = self.shown.rotation.angle_between(next.rotation) > TURN;
        turns || (!is_a_snap && travel > hit_travel + JUMP)
    }
}
