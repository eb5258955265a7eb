//! Placements that do not follow the aim: rows, varied copies, nudges and scattered props.

use crate::drag::Controls;
use crate::geometry::Ray;
use crate::grab::Grab;
use crate::placement::Placement;
use crate::scene::Scene;
use crate::settings::{Aim, Settings};
use crate::solve::Solver;
use crate::stage::aim::Stamp;
use crate::stage::target;
use crate::stage::turn::is_wall;
use crate::stage::world::World;
use crate::tolerance::{AGAINST, CONTACT, NOISE};
use crate::view::View;
use glam::{DMat3, DVec3};

/// The most copies in one row.
pub const LONGEST_ROW: usize = 500;

/// One of the copies that a stamp or a row leaves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Duplicate<Id> {
    /// Where it goes. The poses name the roots that are copied.
    pub placement: Placement<Id>,
    /// What each root's local scale is multiplied by.
    pub scale: f64,
}

/// Rests a prop at given points, with no snapping.
pub struct Guide<'a, S: Scene> {
    pub view: &'a View,
    pub settings: &'a Settings,
    pub scene: &'a S,
    pub stamps: &'a [Stamp<S::Id>],
}

impl<S: Scene> Guide<'_, S> {
    /// The prop with its foot on the surface that is nearest to `point` along `up`, within `reach`.
    pub fn rest(
        &self,
        grab: &Grab<S::Id>,
        controls: &Controls,
        point: DVec3,
        up: DVec3,
        reach: f64,
    ) -> Option<Placement<S::Id>> {
        // On a slope, the solver puts the foot over the hit along the normal, which is beside `point`.
        let first = self.rest_near(grab, controls, point, up, reach)?;
        let miss = (foot(grab, controls, &first) - point).reject_from_normalized(up);
        let leans = first.contact.is_some_and(|contact| !contact.normal.abs_diff_eq(up, NOISE));
        let second = (leans && miss.length() > NOISE).then(|| self.rest_near(grab, controls, point - miss, up, reach));
        second.flatten().or(Some(first))
    }

    fn rest_near(
        &self,
        grab: &Grab<S::Id>,
        controls: &Controls,
        point: DVec3,
        up: DVec3,
        reach: f64,
    ) -> Option<Placement<S::Id>> {
        let mut world = World::new(self.scene, self.settings, &grab.prop, self.stamps);
        world.settings = Settings { aim: Aim::Foot, grid_snap: false, soft_snap: false, ..world.settings };
        let start = point + up * grab.body.step().max(AGAINST);
        let below = world.cast_ray(&Ray::new(start, -up), reach, |_| true);
        // From inside a hill, its surface is overhead and is seen from behind.
        let overhead = world.cast_ray(&Ray::new(start, up), below.map_or(reach, |hit| hit.distance), |_| true);
        let hill = overhead.filter(|hit| hit.from_behind).map(|hit| hit.point + up * AGAINST);
        let ray = Ray::new(hill.unwrap_or(start), -up);
        let ground = world.ground().filter(|&height| up.y > 0.0 && ray.origin.y - height <= reach);
        let hit = if hill.is_some() { world.cast_ray(&ray, reach, |_| true) } else { below };
        let ray = if hit.is_none() { Ray::new(start.with_y(start.y.max(ground? + AGAINST)), -up) } else { ray };
        let landing = target::landing(hit, &ray, ground, f64::INFINITY)?;
        let controls = Controls { invert_snap: false, ..*controls };
        let placement = Solver { grab, controls: &controls, view: self.view, world: &world }.on_surface(&landing, &ray);
        placement.is_finite().then_some(placement)
    }

    /// The drag's `number`th copy, at `point`, with the settings' variation.
    pub fn duplicate(
        &self,
        grab: &Grab<S::Id>,
        controls: &Controls,
        point: DVec3,
        up: DVec3,
        number: usize,
    ) -> Option<Duplicate<S::Id>> {
        // The place is part of the seed, so that two drags do not repeat each other.
        let place = (point / CONTACT).round().as_i64vec3().to_array().map(i64::cast_unsigned);
        let seed = place
            .into_iter()
            .chain([number as u64])
            .fold(self.settings.vary_seed as u64, |seed, part| mix(seed ^ part));
        let [spin, size] = [1, 2].map(|stream| (mix(seed ^ stream) >> 11) as f64 / (1_u64 << 52) as f64 - 1.0);
        let scale = 1.0 + size * self.settings.vary_scale;
        let controls = Controls { spin: controls.spin + spin * self.settings.vary_spin, ..*controls };
        let placement = if scale == 1.0 {
            self.rest(grab, &controls, point, up, reach_along(up, grab))
        } else {
            self.rest(&grab.scaled(scale), &controls, point, up, reach_along(up, grab))
        };
        placement.filter(|placement| placement.blocked.is_none()).map(|placement| Duplicate { placement, scale })
    }
}

/// A prop falls any distance, but does not jump from one wall to another behind it.
pub fn reach_along<Id>(up: DVec3, grab: &Grab<Id>) -> f64 {
    if up == DVec3::Y { f64::INFINITY } else { 2.0 * grab.body.longest() + 2.0 * AGAINST }
}

/// The way that is up from a surface: a wall's or a ceiling's own, and the world's on any hill.
pub fn up_from(normal: DVec3) -> DVec3 {
    if is_wall(normal) || normal.y < 0.0 { normal } else { DVec3::Y }
}

/// Where a placement's foot is.
pub fn foot<Id: Copy>(grab: &Grab<Id>, controls: &Controls, placement: &Placement<Id>) -> DVec3 {
    let side = grab.body.back().filter(|_| placement.hanging).unwrap_or(grab.tipped_side(controls.tips));
    placement.pivot + placement.rotation * grab.body.foot(side)
}

/// The feet of the copies from `from` toward `to`, which leave room for the prop at `to`. The
/// first is at `from`.
pub fn row<Id: Copy>(
    grab: &Grab<Id>,
    placement: &Placement<Id>,
    [from, to]: [DVec3; 2],
    up: DVec3,
    settings: &Settings,
) -> Vec<DVec3> {
    let Some(way) = (to - from).reject_from_normalized(up).try_normalize() else { return Vec::new() };
    // A prop that leans with a hill is measured as if it stood on the level.
    let lean = placement.contact.map_or(up, |contact| contact.normal);
    let axes = DMat3::from_quat(placement.rotation) * grab.body.axes;
    let standing = axes.col(crate::geometry::rotation::nearest_axis(&axes, lean));
    let level = glam::DQuat::from_rotation_arc(standing * standing.dot(up).signum(), up);
    let own = (grab.body.own.size() / (axes.transpose() * (level.inverse() * way)).abs()).to_array();
    let extent = own.into_iter().filter(|extent| extent.is_finite()).fold(f64::INFINITY, f64::min);
    let extent = if extent.is_finite() { extent } else { 0.0 };
    let (length, pitch) =
        ((to - from).dot(way), if settings.row_spacing > 0.0 { settings.row_spacing } else { extent });
    if pitch < CONTACT {
        return Vec::new();
    }
    let widest = if settings.vary_spin > 0.0 { grab.body.own.size().length() } else { extent };
    let room = (extent + widest * (1.0 + settings.vary_scale)) * 0.5;
    let distances = (0..=LONGEST_ROW)
        .map(|index| index as f64 * pitch)
        .take_while(|at| *at <= length - room.max(2.0 * CONTACT) + CONTACT);
    distances.map(|at| from.lerp(to, at / length)).collect()
}

/// SplitMix64's step. It is spelt out so that a seed gives the same level in every release.
fn mix(state: u64) -> u64 {
    let state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    state ^ (state >> 31)
}
