//! What the aim passes through: whatever hid the foot at the press, and fresh stamps. Each is a
//! target again from the moment the aim leaves it.

use crate::geometry::tolerance::{AGAINST, CONTACT, GRAZE};
use crate::geometry::{Bounds, Hit, Ray};
use crate::level::{MeasuredProp, Scene, Target, Turned, World};
use crate::place::target;
use crate::support::Probe;
use crate::tool::View;
use glam::{DAffine3, DVec3};

/// No level needs more, and a stack of coincident faces must not stall the grab.
const MOST_CROSSINGS: usize = 256;

/// Copies that were left where the prop was.
#[derive(Clone, Debug)]
pub struct Stamp<Id> {
    pub props: Vec<Id>,
    pub to_box: DAffine3,
    pub bounds: Bounds,
}

impl<Id> Stamp<Id> {
    /// Its box counts, not its faces, so that the aim does not leave a chair between the legs.
    pub fn is_aimed_at(&self, ray: &Ray) -> bool {
        let local = Ray::new(self.to_box.transform_point3(ray.origin), self.to_box.transform_vector3(ray.direction));
        self.bounds.grown(CONTACT).entry(&local.for_boxes()).is_some()
    }
}

/// The obstacles between the camera and the foot.
#[derive(Clone, Debug)]
pub struct Obstacles<Id> {
    /// Passed through whole.
    whole: Vec<Id>,
    /// What the prop stands on, where it hides the foot too: a one-mesh room, or a hill.
    support: Option<Support<Id>>,
}

#[derive(Clone, Copy, Debug)]
struct Support<Id> {
    prop: Id,
    /// How many of its faces were in the way.
    crossings: usize,
    foot: DVec3,
    up: DVec3,
}

impl<Id: Copy + PartialEq> Obstacles<Id> {
    pub const NONE: Self = Self { whole: Vec::new(), support: None };

    pub fn count(&self) -> usize {
        self.whole.len() + usize::from(self.support.is_some())
    }

    pub fn hiding_foot<S: Scene<Id = Id>>(measured: &MeasuredProp<Id>, view: &View, world: &World<S>) -> Self {
        let mut obstacles = Self::NONE;
        let (foot, up) = (measured.standing_point(), measured.up());
        let Some(mut ray) = view.project(foot).map(|pixel| view.ray(pixel)) else {
            return obstacles;
        };
        let turned = Turned::still(measured);
        let probe = Probe::new(&measured.body, &turned);
        for _ in 0..MOST_CROSSINGS {
            let reach = (foot - ray.origin).dot(ray.direction) - CONTACT;
            let Some(hit) = world.look(&ray, reach, |solid| !obstacles.whole.contains(&solid.prop())) else {
                break;
            };
            let (prop, height) = (hit.solid.prop(), (hit.point - foot).dot(up));
            let supports = measured.footing.on == Some(Target::Prop(prop));
            let in_box =
                measured.body.own.distance_squared(measured.body.axes.transpose() * (hit.point - measured.body.pivot))
                    == 0.0;
            let like_a_floor =
                hit.normal.dot(up) > 0.7 && height <= measured.body.own.size()[measured.footing.side.axis];
            let sunk_in = (in_box || like_a_floor) && probe.overlaps(hit.solid, measured.body.pivot, world);
            if height.abs() <= 2.0 * AGAINST || (supports && height < 0.0) || sunk_in {
                break;
            }
            if supports {
                obstacles.support.get_or_insert(Support { prop, crossings: 0, foot, up }).crossings += 1;
            } else {
                obstacles.whole.push(prop);
            }
            ray.origin = hit.point + ray.direction * GRAZE;
        }
        obstacles
    }

    /// The first hit for a prop of this width that is not on an obstacle. Obstacles that the ray misses are forgotten.
    pub fn cast_through<'a, S: Scene<Id = Id>>(
        &mut self,
        ray: &Ray,
        width: f64,
        world: &World<'a, S>,
    ) -> Option<Hit<'a, Id>> {
        self.whole.retain(|&prop| world.look(ray, f64::INFINITY, |solid| solid.prop() == prop).is_some());
        let cast = |ray: &Ray, reach: f64, skip: Option<Id>| {
            world.look(ray, reach, |solid| Some(solid.prop()) != skip && !self.whole.contains(&solid.prop()))
        };
        if let Some(support) = self.support {
            if let Some(beyond) = support.hit_beyond(ray, world) {
                return cast(ray, f64::INFINITY, Some(support.prop))
                    .filter(|other| other.distance < beyond.distance)
                    .or(Some(beyond));
            }
            self.support = None;
        }
        target::over_cracks(ray, f64::INFINITY, width, |ray, reach| cast(ray, reach, None))
    }
}

impl<Id: Copy + PartialEq> Support<Id> {
    /// The hit behind the part that is in the way, while the ray still passes through such a part.
    fn hit_beyond<'a, S: Scene<Id = Id>>(&self, ray: &Ray, world: &World<'a, S>) -> Option<Hit<'a, Id>> {
        let mut start = 0.0;
        for crossed in 0..=self.crossings {
            let rest = Ray::new(ray.at(start), ray.direction);
            let mut hit = world.look(&rest, f64::INFINITY, |solid| solid.prop() == self.prop)?;
            hit.distance += start;
            if crossed == self.crossings || (hit.point - self.foot).dot(self.up) <= 2.0 * AGAINST {
                return (crossed > 0).then_some(hit);
            }
            start = hit.distance + GRAZE;
        }
        None
    }
}
