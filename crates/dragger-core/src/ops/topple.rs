//! The last millimetres of a fall: a prop drops until it touches, and tips until the audit would pass it.

use crate::geometry::Ray;
use crate::geometry::tolerance::{AGAINST, CONTACT, NOISE};
use crate::model::Settings;
use crate::query::fall::Sweep;
use crate::query::{MeasuredProp, World};
use crate::scene::Scene;
use crate::support::bonds_of;
use glam::{DQuat, DVec3};

const FIRST_TIP: f64 = 4.0_f64.to_radians();
const MOST_TIPS: usize = 48;
/// A prop comes up out of what it is in by no more than this share of its size.
const MOST_RISE: f64 = 0.1;

/// A turn about the pivot since the grab, and where the pivot is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub rotation: DQuat,
    pub pivot: DVec3,
}

impl Spot {
    pub fn of<Id: Copy>(self, grab: &MeasuredProp<Id>) -> MeasuredProp<Id> {
        MeasuredProp::standing(grab.moved_to(&grab.at(self.rotation, self.pivot)))
    }
}

/// Whether a prop stands where it is, and is inside nothing.
pub fn is_lodged<S: Scene>(grab: &MeasuredProp<S::Id>, settings: &Settings, scene: &S) -> bool {
    let bonds = bonds_of(grab, settings, scene);
    bonds.stands(|_| true) && (grab.is_planted() || !bonds.list.iter().any(|bond| bond.overlaps()))
}

/// Where a prop that is let go at `spot` comes to stand, unless it is stuck or has nothing under it.
pub fn lodged<S: Scene>(grab: &MeasuredProp<S::Id>, spot: Spot, settings: &Settings, scene: &S) -> Option<Spot> {
    let centre = |spot: Spot| spot.pivot + spot.rotation * grab.wrap().centre;
    let (mut spot, mut angle, mut lean) = (fallen(grab, spot, settings, scene)?, FIRST_TIP, None);
    for _ in 0..MOST_TIPS {
        let (hinge, way) = match lean {
            Some(known) => known,
            None => {
                let here = spot.of(grab);
                let bonds = bonds_of(&here, settings, scene);
                if bonds.stands(|bond| !bond.overlaps()) {
                    return (!bonds.list.iter().any(|bond| bond.overlaps())).then_some(spot);
                }
                let over = bonds.overhang().map(|over| DVec3::new(over.x, 0.0, over.y))?;
                *lean.insert(((centre(spot) - over).with_y(here.bounds().min.y), over.normalize()))
            }
        };
        let tip = DQuat::from_axis_angle(DVec3::Y.cross(way), angle);
        let tipped = Spot { rotation: (tip * spot.rotation).normalize(), pivot: hinge + tip * (spot.pivot - hinge) };
        match fallen(grab, tipped, settings, scene).filter(|next| centre(*next).y < centre(spot).y + NOISE) {
            Some(next) => (spot, lean) = (next, None),
            None => angle *= 0.5,
        }
    }
    None
}

fn fallen<S: Scene>(grab: &MeasuredProp<S::Id>, spot: Spot, settings: &Settings, scene: &S) -> Option<Spot> {
    let here = spot.of(grab);
    let world = World::new(scene, settings, &here.prop);
    let (faller, limit) = (Sweep::new(&here, &world), MOST_RISE * here.body.longest() + CONTACT);
    let free = Some(faller.way_out(DVec3::Y, limit, |_| true)).filter(|&free| free <= limit)?;
    let landing = faller.landing(free, |_| true).map(|(rise, _)| rise);
    let is_over_nothing = || {
        world
            .cast_ray(&Ray::new(faller.bounds.centre(), DVec3::NEG_Y), f64::INFINITY, |solid| {
                solid.bounds().min.y < settings.ground_height - AGAINST
            })
            .is_none()
    };
    let plane =
        world.ground().map(|height| height - faller.bounds.min.y).filter(|&rise| rise <= limit && is_over_nothing());
    let rise = landing.into_iter().chain(plane).reduce(f64::max)?;
    faller
        .inside(DVec3::Y * rise, |_| true)
        .next()
        .is_none()
        .then_some(Spot { pivot: spot.pivot + DVec3::Y * rise, ..spot })
}
