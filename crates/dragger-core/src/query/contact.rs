//! Whether a prop touches, rests on or is inside what is round it.

use super::fall::{Sweep, stands_over};
use super::ground::is_upright_on_a_slope;
use super::stance::{Demands, LEEWAY, Stance};
use super::{MeasuredProp, Probe, Turned, World, joined};
use crate::geometry::distance::is_within;
use crate::geometry::rotation::is_wall;
use crate::geometry::tolerance::{CONTACT, NOISE};
use crate::geometry::{Bounds, Mesh, Placed};
use crate::model::{Prop, RestOn, Settings};
use crate::scene::{Draft, Level, Scene, Step};
use glam::{DAffine3, DVec3};

/// Whether a prop, where it is, comes within `tolerance` of something in the scene or of the ground.
/// One that is sunk does; [`rests`] tells them apart.
pub fn touches<S: Scene>(prop: &Prop<S::Id>, tolerance: f64, settings: &Settings, scene: &S) -> bool {
    let world = World::new(scene, settings, prop);
    let speck = Mesh::cuboid(DVec3::splat(NOISE));
    let mut parts: Vec<Placed> = prop.roots.iter().flat_map(|root| root.parts()).collect();
    if parts.is_empty() {
        let at_pivot = |pivot: DVec3| Placed { mesh: &speck, transform: DAffine3::from_translation(pivot) };
        parts.extend(prop.roots.iter().map(|root| at_pivot(root.transform.translation)));
    }
    parts.iter().any(|part| {
        let reaches = |height: f64| {
            part.lowest(DVec3::Y, f64::INFINITY) <= height + tolerance
                && -part.lowest(DVec3::NEG_Y, f64::INFINITY) >= height - tolerance
        };
        let region: Bounds = part.bounds().grown(tolerance);
        world.ground().is_some_and(reaches)
            || world.solids(&region).iter().any(|solid| is_within(&solid.placed(), part, tolerance + NOISE))
    })
}

/// Whether a prop touches something that it is not inside of, and is not sunk in what it stands on.
/// What its profile or a socket allows does not count as sunk.
pub fn rests<S: Scene>(prop: &Prop<S::Id>, tolerance: f64, settings: &Settings, scene: &S) -> bool {
    let grab = MeasuredProp::standing(prop.clone());
    let rests_after = |offset: DVec3| {
        let grab = MeasuredProp::standing(prop.clone().shifted(&DAffine3::from_translation(offset)));
        let world = World::new(scene, settings, prop);
        let faller = Sweep::new(&grab, &world);
        // Its box is as loose as its neighbours' are, so that a twin's is the same.
        let own = grab.prop.solids().fold(faller.bounds, |all, part| all.union(&part.bounds()));
        let (tight, inside) = (faller.bounds, faller.inside(DVec3::ZERO, |_| true).collect::<Vec<_>>());
        let area = |bounds: &Bounds| bounds.size().x * bounds.size().z;
        // A twin, or a neighbour of its own size, is nothing to stand on.
        let is_floor = |other: Bounds| {
            stands_over(&own, &other) && (own.min.y > other.min.y + CONTACT || area(&other) > 1.1 * area(&own))
        };
        let straddles = |height: f64| tight.min.y + tolerance < height && height < tight.max.y - tolerance;
        let in_ground =
            !prop.is_kit() && world.ground().is_some_and(straddles) && faller.landing(0.0, |_| true).is_none();
        let others = Draft::hiding(scene, inside.iter().map(|solid| solid.part()));
        !in_ground
            && !inside.iter().any(|solid| is_floor(solid.bounds()))
            && touches(&grab.prop, tolerance, settings, &others)
    };
    let meant = prop.profile.rest_on == Some(RestOn::Pivot) || grab.is_bedded() || !joined(prop, scene).is_empty();
    (meant && touches(prop, tolerance, settings, scene)) || grab.sinkings().chain([DVec3::ZERO]).any(rests_after)
}

/// Whether a prop is fixed where it is, or has its centre of mass over what is beneath it.
pub fn is_balanced<S: Scene>(prop: &Prop<S::Id>, settings: &Settings, scene: &S) -> bool {
    let world = World::new(scene, settings, prop);
    let grab = MeasuredProp::resting(prop.clone(), &world);
    let (turned, pivot) = (Turned::still(&grab), grab.body.pivot);
    let is_fixed = (grab.footing.on.is_some() && (is_wall(grab.up()) || grab.up().y < 0.0))
        || grab.is_embedded()
        || matches!(world.settings.rest_on, RestOn::Grid | RestOn::Pivot)
        || !joined(prop, scene).is_empty()
        || turned.parts.is_empty()
        || is_upright_on_a_slope(&grab, pivot, &world);

    is_fixed || Stance::new(&grab, &turned, &world, Demands::BALANCE).flaw(pivot, LEEWAY).is_none()
}

/// An object that a step would put a prop inside of, whether or not overlap is avoided. Those that
/// it is joined to do not count.
pub fn overlapping<L: Level + ?Sized>(level: &L, step: &Step<L::Id>, settings: &Settings) -> Option<L::Id> {
    let (placement, mut others) = (step.placement()?, Draft::new(level));
    if let Step::Move(placement) = step {
        placement.poses.iter().for_each(|pose| others.lift(pose.id));
    }
    step.results(level).into_iter().find_map(|prop| {
        let grab = MeasuredProp::standing(prop);
        let raised = grab.body.pivot + placement.contact.map_or(DVec3::ZERO, |contact| contact.normal * grab.sink());
        let world = World::new(&others, settings, &grab.prop);
        Probe::new(&grab.body, &Turned::still(&grab)).blocker(raised, &placement.joined, &world)
    })
}
