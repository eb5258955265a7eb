//! Stamps and rows: where copies of a prop in hand go, and how they vary.

use crate::geometry::rotation::nearest_axis;
use crate::geometry::tolerance::CONTACT;
use crate::model::{Placement, Settings};
use crate::query::{Grab, Probe, World};
use crate::scene::{Draft, Scene};
use crate::solve::{Controls, Site, site};
use glam::{DMat3, DQuat, DVec3};

/// The most copies in one row.
const LONGEST_ROW: usize = 500;

/// One of the copies that a stamp or a row leaves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Duplicate<Id> {
    /// Where it goes. The poses name the roots that are copied.
    pub placement: Placement<Id>,
    /// What each root's local scale is multiplied by.
    pub scale: f64,
}

impl<Id> From<Placement<Id>> for Duplicate<Id> {
    fn from(placement: Placement<Id>) -> Self {
        Self { scale: placement.poses.first().map_or(1.0, |pose| pose.scale), placement }
    }
}

/// Makes copies of a prop that is at `placement`.
pub struct Copier<'a, Id> {
    pub grab: &'a Grab<Id>,
    pub controls: &'a Controls,
    pub placement: &'a Placement<Id>,
    pub settings: Settings,
    /// How many copies came before these.
    pub count: usize,
}

impl<Id: Copy + Eq + std::hash::Hash + std::fmt::Debug> Copier<'_, Id> {
    /// A copy where the prop is. `None` if it is blocked.
    pub fn stamp(&self, scene: &impl Scene<Id = Id>) -> Option<Placement<Id>> {
        let (placement, varies) = (self.placement, self.settings.vary_spin > 0.0 || self.settings.vary_scale > 0.0);
        let varies = varies && placement.contact.is_some() && placement.joined.is_empty();
        let varied = || varies.then(|| self.varied(self.foot(), 0, scene)).flatten();
        placement.blocked.is_none().then(|| varied().unwrap_or_else(|| placement.clone()))
    }

    /// Copies from the foot at `from` toward the prop, but for the first `skip`. A place with
    /// nothing to rest on, or no room, is left empty.
    pub fn row(&self, from: DVec3, skip: usize, scene: &impl Scene<Id = Id>) -> Vec<Placement<Id>> {
        let (to, mut draft, mut row) = (self.foot(), Draft::new(scene), Vec::new());
        for (index, foot) in self.feet(from, to).skip(skip).take(LONGEST_ROW).enumerate() {
            // Each rests on the scene, and not on the one before. With a held height, or in 2D, the row is in the air too.
            let copy = match self.placement.contact {
                Some(_) => self.varied(foot, index, scene),
                None => Some(self.placement.moved(foot - to)),
            };
            row.extend(
                copy.filter(|copy| !self.controls.minds_others(&self.settings) || self.claims(copy, &mut draft)),
            );
        }
        row
    }

    /// Takes the room that a copy needs, if it is free.
    fn claims(&self, copy: &Placement<Id>, draft: &mut Draft<impl Scene<Id = Id>>) -> bool {
        let grab = self.grab.scaled(copy.poses[0].scale);
        let free = Probe::blocker_at(&grab, copy, &World::new(draft, &self.settings, &grab.prop)).is_none();
        if free {
            draft.occupy(grab.moved_to(copy));
        }
        free
    }

    fn foot(&self) -> DVec3 {
        site::foot(self.grab, self.controls, self.placement)
    }

    fn up(&self) -> DVec3 {
        self.placement.contact.map_or(DVec3::Y, |contact| site::up_from(contact.normal))
    }

    /// The copy `index` after the earlier ones, at `point`, with the settings' variation.
    fn varied(&self, point: DVec3, index: usize, scene: &impl Scene<Id = Id>) -> Option<Placement<Id>> {
        // The place is part of the seed, so that two drags do not repeat each other.
        let place = (point / CONTACT).round().as_i64vec3().to_array().map(i64::cast_unsigned);
        let parts = place.into_iter().chain([(self.count + index) as u64]);
        let seed = parts.fold(self.settings.vary_seed as u64, |seed, part| mix(seed ^ part));
        let [spin, size] = [1, 2].map(|stream| (mix(seed ^ stream) >> 11) as f64 / (1_u64 << 52) as f64 - 1.0);
        let scale = 1.0 + size * self.settings.vary_scale;
        // A spin would lean what hangs on a wall.
        let heading = if self.placement.hanging { 0.0 } else { spin * self.settings.vary_spin };
        let site = Site { heading, ..Site::on(point, self.up()) };
        let scaled = (scale != 1.0).then(|| self.grab.scaled(scale));
        let mut copy = site.rest(scaled.as_ref().unwrap_or(self.grab), self.controls, &self.settings, scene)?;
        copy.poses.iter_mut().for_each(|pose| pose.scale = scale);
        copy.blocked.is_none().then_some(copy)
    }

    /// The feet from `from` toward `to`, which leave room for the prop at `to`. The first is at `from`.
    fn feet(&self, from: DVec3, to: DVec3) -> impl Iterator<Item = DVec3> {
        let (body, settings, up) = (&self.grab.body, &self.settings, self.up());
        let way = (to - from).reject_from_normalized(up).normalize_or_zero();
        // A prop that leans with a hill is measured as if it stood on the level.
        let lean = self.placement.contact.map_or(up, |contact| contact.normal);
        let axes = DMat3::from_quat(self.placement.rotation) * body.axes;
        let standing = nearest_axis(&axes, lean);
        let level = DQuat::from_rotation_arc(axes.col(standing) * axes.col(standing).dot(up).signum(), up);
        let own = (body.own.size() / (axes.transpose() * (level.inverse() * way)).abs()).to_array();
        let extent = own.into_iter().filter(|extent| extent.is_finite()).reduce(f64::min).unwrap_or(0.0);

        let spins = settings.vary_spin > 0.0;
        let pitch = if settings.row_spacing > 0.0 {
            settings.row_spacing
        } else if self.controls.minds_others(settings) && self.placement.contact.is_some() {
            // End to end, varied copies would be in each other's way.
            let footprint = (body.own.size() * (1.0 - DVec3::AXES[standing])).length();
            (if spins { footprint } else { extent }) * (1.0 + settings.vary_scale)
        } else {
            extent
        };
        let widest = if spins { body.own.size().length() } else { extent };
        let (length, room) = ((to - from).dot(way), (extent + widest * (1.0 + settings.vary_scale)) * 0.5);
        let fits = move |at: &f64| pitch >= CONTACT && *at <= length - room.max(2.0 * CONTACT) + CONTACT;
        (0..).map(move |index| f64::from(index) * pitch).take_while(fits).map(move |at| from.lerp(to, at / length))
    }
}

/// SplitMix64's step. It is spelt out so that a seed gives the same level in every release.
fn mix(state: u64) -> u64 {
    let state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    state ^ (state >> 31)
}
