//! What a drag leaves behind or brings along: stamps, rows and scattered props.

use super::Drag;
use super::aim::Stamp;
use crate::geometry::tolerance::CONTACT;
use crate::layout::copies::{Copier, Duplicate};
use crate::level::{Draft, Placement, Scene, Settings};
use crate::place::{Controls, Site, site};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use std::fmt::Debug;
use std::hash::Hash;

impl<Id: Copy + Eq + Hash + Debug> Drag<Id> {
    /// The copy that a stamp leaves where the prop is, with the settings' variation. `None` if the
    /// prop is blocked, or if a copy is exactly there already and overlap is not allowed.
    pub fn stamp(&self, settings: &Settings, scene: &impl Scene<Id = Id>) -> Option<Duplicate<Id>> {
        if self.controls.minds_others(settings) && self.stamp_here().is_some() {
            return None;
        }
        self.copier(*settings).stamp(&Draft::resume(scene, &self.passed)).map(Duplicate::from)
    }

    /// The copy that is exactly where the prop is.
    pub(in crate::tool) fn stamp_here(&self) -> Option<&Stamp<Id>> {
        self.stamps.iter().find(|stamp| stamp.to_box.abs_diff_eq(self.to_box(&self.placement, 1.0), CONTACT))
    }

    /// The copies that fill the line from the last stamp to the prop, each resting on its own ground.
    /// With no stamp, the line starts with a copy where the prop was grabbed. A place with nothing
    /// to rest on, or no room, is left empty.
    pub fn row(&self, settings: &Settings, scene: &impl Scene<Id = Id>) -> Vec<Duplicate<Id>> {
        let Some(from) = self.last_stamp.or(self.origin) else { return Vec::new() };
        let (copier, scene) = (self.copier(self.adjusted(settings)), Draft::resume(scene, &self.passed));
        copier.row(from, usize::from(self.has_stamped()), &scene).into_iter().map(Duplicate::from).collect()
    }

    /// Spins a long prop so that it lies along its row, as the row's copies do.
    pub(crate) fn turn_to_row(&mut self, settings: &Settings) {
        let turn =
            self.last_stamp.or(self.origin).and_then(|from| self.copier(*settings).turn_to_line(from, &self.placement));
        self.controls.heading += turn.unwrap_or(0.0);
    }

    fn copier(&self, settings: Settings) -> Copier<'_, Id> {
        Copier {
            measured: &self.measured,
            controls: &self.controls,
            placement: &self.placement,
            settings,
            count: self.stamp_count,
        }
    }

    /// Whether a stamp has marked the start of a row.
    pub fn has_stamped(&self) -> bool {
        self.last_stamp.is_some()
    }

    /// Notes that the host left a copy where the prop is, made of these objects. They are no
    /// target until the aim has left them.
    pub fn stamped(&mut self, props: impl IntoIterator<Item = Id>) {
        self.left_copy(&self.placement.clone().into(), props);
    }

    /// Notes that the host left one of a row's copies. The next row goes on from it.
    pub fn left_copy(&mut self, copy: &Duplicate<Id>, props: impl IntoIterator<Item = Id>) {
        let to_box = self.to_box(&copy.placement, copy.scale);
        let props: Vec<Id> = props.into_iter().collect();
        self.passed.hidden.extend(&props);
        match self.stamps.last_mut().filter(|last| last.to_box == to_box) {
            Some(last) => last.props.extend(props),
            None => self.stamps.push(Stamp { props, to_box, bounds: self.measured.body.own }),
        }
        self.stamp_count += 1;
        self.steady = None;
        let pivot = copy.placement.pivot;
        self.last_stamp =
            Some(pivot + (site::foot(&self.measured, &self.controls, &copy.placement) - pivot) * copy.scale);
        self.lock = self.origin.or(self.last_stamp).unwrap_or(self.lock);
    }

    /// Rests this prop by itself, at its place in a `group` that it is one root of.
    pub fn follow(&mut self, group: &Self, settings: &Settings, scene: &impl Scene<Id = Id>) {
        self.follow_among(1, group, settings, scene);
    }

    /// The same for one of so many, which share the budget for searching.
    pub(crate) fn follow_among(
        &mut self,
        count: usize,
        group: &Self,
        settings: &Settings,
        scene: &impl Scene<Id = Id>,
    ) {
        let layout = DQuat::from_rotation_y(group.controls.spin.to_radians())
            * (self.measured.standing_point() - group.measured.standing_point());
        let (Controls { spin, tips, flip_overlap, .. }, foot) = (group.controls, group.foot());
        let controls = Controls { spin, tips, flip_overlap, ..Controls::default().one_of(count) };
        // The group does not lean, so on a slope its foot is above the surface.
        let clear =
            group.placement.contact.map_or(DVec3::ZERO, |on| (foot - on.point).project_onto_normalized(on.normal));
        let point = foot - clear + layout;
        let in_the_air = || self.measured.at_start().moved(point - self.measured.standing_point());
        let scene = Draft::resume(scene, &group.passed);
        self.placement = Site::at(point).rest(&self.measured, &controls, settings, &scene).unwrap_or_else(in_the_air);
    }

    /// From the world to the space of the prop's own box.
    fn to_box(&self, placement: &Placement<Id>, scale: f64) -> DAffine3 {
        let axes = DMat3::from_quat(placement.rotation) * self.measured.body.axes * scale;
        DAffine3::from_mat3_translation(axes, placement.pivot).inverse()
    }

    pub(super) fn foot(&self) -> DVec3 {
        site::foot(&self.measured, &self.controls, &self.placement)
    }
}
