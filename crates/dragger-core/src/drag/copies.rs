//! What a drag leaves behind or brings along: stamps, rows and scattered props.

use super::{Controls, Drag};
use crate::guide::{self, Duplicate, Guide};
use crate::scene::Scene;
use crate::settings::Settings;
use crate::stage::aim::Stamp;
use crate::view::View;
use glam::{DAffine3, DMat3, DQuat, DVec3};
use std::fmt::Debug;
use std::hash::Hash;

impl<Id: Copy + Eq + Hash + Debug> Drag<Id> {
    /// The copy that a stamp leaves where the prop is, with the settings' variation. `None` if the
    /// prop is blocked.
    pub fn stamp(&self, view: &View, settings: &Settings, scene: &impl Scene<Id = Id>) -> Option<Duplicate<Id>> {
        let varies = settings.vary_spin > 0.0 || settings.vary_scale > 0.0;
        let varied =
            self.placement.contact.filter(|_| varies && self.placement.joined.is_empty()).and_then(|contact| {
                let guide = Guide { view, settings, scene, stamps: &self.stamps };
                guide.duplicate(
                    &self.grab,
                    &self.controls,
                    self.foot(),
                    guide::up_from(contact.normal),
                    self.stamp_count,
                )
            });
        self.placement
            .blocked
            .is_none()
            .then(|| varied.unwrap_or_else(|| Duplicate { placement: self.placement.clone(), scale: 1.0 }))
    }

    /// The copies that fill the line from the last stamp to the prop, each resting on its own ground.
    /// With no stamp, the line starts with a copy where the prop was grabbed. A place with nothing
    /// to rest on, or no room, is left empty.
    pub fn row(&self, view: &View, settings: &Settings, scene: &impl Scene<Id = Id>) -> Vec<Duplicate<Id>> {
        let (grab, placement, settings) = (&self.grab, &self.placement, &self.adjusted(settings));
        let Some(from) = self.last_stamp.or((!grab.is_fresh).then(|| grab.standing_point())) else { return Vec::new() };
        let (to, guide) = (self.foot(), Guide { view, settings, scene, stamps: &self.stamps });
        let up = placement.contact.map_or(DVec3::Y, |contact| guide::up_from(contact.normal));
        let feet = guide::row(grab, placement, [from, to], up, settings)
            .into_iter()
            .skip(usize::from(self.last_stamp.is_some()));
        let copy = |(index, foot): (usize, DVec3)| match placement.contact {
            Some(_) => guide.duplicate(grab, &self.controls, foot, up, self.stamp_count + index),
            // With a held height, or in 2D, the row is in the air too.
            None => Some(Duplicate { placement: placement.moved(foot - to), scale: 1.0 }),
        };
        feet.enumerate().filter_map(copy).collect()
    }

    /// Whether a stamp has marked the start of a row.
    pub fn has_stamped(&self) -> bool {
        self.last_stamp.is_some()
    }

    /// Notes that the host left a copy where the prop is, made of these objects. They are no
    /// target until the aim has left them.
    pub fn stamped(&mut self, props: impl IntoIterator<Item = Id>) {
        self.left_copy(&Duplicate { placement: self.placement.clone(), scale: 1.0 }, props);
    }

    /// Notes that the host left one of a row's copies. The next row goes on from it.
    pub fn left_copy(&mut self, copy: &Duplicate<Id>, props: impl IntoIterator<Item = Id>) {
        let axes = DMat3::from_quat(copy.placement.rotation) * self.grab.body.axes * copy.scale;
        let to_box = DAffine3::from_mat3_translation(axes, copy.placement.pivot).inverse();
        match self.stamps.last_mut().filter(|last| last.to_box == to_box) {
            Some(last) => last.props.extend(props),
            None => self.stamps.push(Stamp { props: props.into_iter().collect(), to_box, bounds: self.grab.body.own }),
        }
        self.stamp_count += 1;
        let pivot = copy.placement.pivot;
        self.last_stamp = Some(pivot + (guide::foot(&self.grab, &self.controls, &copy.placement) - pivot) * copy.scale);
    }

    /// Rests this prop by itself, at its place in a `group` that it is one root of.
    pub fn follow(&mut self, group: &Self, view: &View, settings: &Settings, scene: &impl Scene<Id = Id>) {
        let layout = DQuat::from_rotation_y(group.controls.spin.to_radians())
            * (self.grab.standing_point() - group.grab.standing_point());
        let controls = Controls { spin: group.controls.spin, tips: group.controls.tips, ..Controls::default() };
        let guide = Guide { view, settings, scene, stamps: &group.stamps };
        let foot = group.foot();
        // The group does not lean, so on a slope its foot is above the surface.
        let clear =
            group.placement.contact.map_or(DVec3::ZERO, |on| (foot - on.point).project_onto_normalized(on.normal));
        let point = foot - clear + layout;
        let in_the_air = || crate::solve::at_start(&self.grab).moved(point - self.grab.standing_point());
        self.placement = guide.rest(&self.grab, &controls, point, DVec3::Y, f64::INFINITY).unwrap_or_else(in_the_air);
    }

    fn foot(&self) -> DVec3 {
        guide::foot(&self.grab, &self.controls, &self.placement)
    }
}
