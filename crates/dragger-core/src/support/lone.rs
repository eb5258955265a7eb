//! Questions about one prop, in a scene that lacks it.

use super::fall::stands_over;
use super::judge::Judgement;
use super::{Judge, Probe};
use crate::geometry::distance::is_within;
use crate::geometry::tolerance::{CONTACT, NOISE};
use crate::geometry::{Bounds, Mesh, Placed, Solid};
use crate::level::bonds::Hold;
use crate::level::{Draft, Level, MeasuredProp, Prop, RestOn, Scene, Settings, Step, Turned, World, joined};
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
            || world
                .solids(&region)
                .iter()
                .any(|solid| is_within(&solid.placed(), part, tolerance + NOISE, &world.effort))
    })
}

/// Whether a prop touches something that it is not inside of, and is not sunk in what it stands on.
/// What its profile or a socket allows does not count as sunk.
pub fn rests<S: Scene>(prop: &Prop<S::Id>, tolerance: f64, settings: &Settings, scene: &S) -> bool {
    passes(prop, tolerance, settings, scene, |judgement| judgement.is_touching())
}

/// Whether a prop is not sunk in what it stands on, and would stay where it is: it is balanced, leaning,
/// hanging or joined, or its profile sets it in.
pub fn stands<S: Scene>(prop: &Prop<S::Id>, settings: &Settings, scene: &S) -> bool {
    passes(prop, CONTACT, settings, scene, |judgement| judgement.hold().is_some())
}

/// Whether a prop that is no deeper in its floor than it is meant to be passes a test.
fn passes<S: Scene>(
    prop: &Prop<S::Id>,
    tolerance: f64,
    settings: &Settings,
    scene: &S,
    test: impl Fn(&Judgement<S>) -> bool,
) -> bool {
    if prop.part_count() == 0 {
        return touches(prop, tolerance, settings, scene);
    }
    let (measured, world) = (MeasuredProp::standing(prop.clone()), World::by_shape(scene, settings, prop));
    let turned = Turned::still(&measured);
    let judge = Judge { tolerance, ..Judge::new(&measured, &turned, &world) };
    let may_sink =
        prop.profile.rest_on == Some(RestOn::Pivot) || measured.is_bedded() || !joined(prop, scene).is_empty();
    if may_sink && judge.at(measured.body.pivot).hold() == Some(Hold::Fixed) {
        return true;
    }
    // Its box is as loose as its neighbours' are, so that a twin's is the same.
    let loose = prop.solids().fold(measured.bounds(), |all, part| all.union(&part.bounds()));
    let area = |bounds: &Bounds| bounds.size().x * bounds.size().z;
    measured.sinkings().chain([DVec3::ZERO]).any(|offset| {
        let (own, judgement) = (loose.moved(offset), judge.at(measured.body.pivot + offset));
        // A twin, or a neighbour of its own size, is nothing to stand on.
        let is_its_floor = |solid: &Solid<S::Id>| {
            let other = solid.bounds();
            stands_over(&own, &other) && (own.min.y > other.min.y + CONTACT || area(&other) > 1.1 * area(&own))
        };
        // The audit too forgives what a move within the tolerance mends.
        let stays_in = |way: DVec3| judge.at(judgement.pivot + way * tolerance).inside(is_its_floor).is_some();
        let ways = measured.body.axes.to_cols_array_2d().map(DVec3::from).into_iter().flat_map(|axis| [axis, -axis]);
        let is_sunk = judgement.inside(is_its_floor).is_some() && ways.filter(|way| way.y.abs() < 0.9).all(stays_in);
        !is_sunk && (prop.is_kit() || !judgement.is_through_the_plane()) && test(&judgement)
    })
}

/// Whether a prop would stay where it is, and is inside nothing unless its profile sets it in.
pub fn stands_clear<S: Scene>(measured: &MeasuredProp<S::Id>, world: &World<S>) -> bool {
    clear_hold(measured, world).is_some()
}

/// The same for a prop that has fallen, which nothing has fixed to a wall.
pub fn has_landed<S: Scene>(measured: &MeasuredProp<S::Id>, world: &World<S>) -> bool {
    clear_hold(measured, world).is_some_and(|hold| hold != Hold::Hanging)
}

fn clear_hold<S: Scene>(measured: &MeasuredProp<S::Id>, world: &World<S>) -> Option<Hold> {
    let turned = Turned::still(measured);
    let judge = Judge::new(measured, &turned, world);
    let judgement = judge.at(measured.body.pivot);
    judgement.inside(|_| !measured.is_planted()).is_none().then(|| judgement.hold())?
}

/// An object that a step would put a prop inside of, whether or not overlap is avoided. Those that
/// it is joined to do not count.
pub fn overlapping<L: Level + ?Sized>(level: &L, step: &Step<L::Id>, settings: &Settings) -> Option<L::Id> {
    let (placement, mut others) = (step.placement()?, Draft::new(level));
    if let Step::Move(placement) = step {
        placement.poses.iter().for_each(|pose| others.lift(pose.id));
    }
    step.results(level).into_iter().find_map(|prop| {
        let measured = MeasuredProp::standing(prop);
        let raised =
            measured.body.pivot + placement.contact.map_or(DVec3::ZERO, |contact| contact.normal * measured.sink());
        let world = World::new(&others, settings, &measured.prop);
        Probe::new(&measured.body, &Turned::still(&measured)).blocker(&measured, raised, &placement.joined, &world)
    })
}
