//! Which objects a prop's sockets join it to.

use super::socket::SOCKET_PLAY;
use super::{Prop, Scene, Socket, kit_socket};
use crate::geometry::crossing::{encloses, first_crossing};
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Effort, Placed, Solid, SolidKind};
use glam::{DAffine3, DQuat, DVec3};

/// One of two joined objects is buried in the other if this share of its box is in the other's, and its middle is too.
const BURIED: f64 = 0.9;

/// What a prop's sockets meet.
pub struct Joints<Id> {
    /// The objects that it is joined to.
    pub joined: Vec<Id>,
    /// How many of its sockets meet one, but for the corners of a kit piece.
    pub matched: usize,
    /// Whether it would take the place of one of them, or a socket that is taken.
    pub intrudes: bool,
}

pub fn joints<S: Scene>(prop: &Prop<S::Id>, scene: &S) -> Joints<S::Id> {
    let (mut met, mut matched, mut intrudes): (Vec<(S::Id, usize)>, usize, bool) = (Vec::new(), 0, false);
    for own in prop.sockets() {
        let mut here: Vec<Socket<S::Id>> = Vec::new();
        scene.visit_sockets(&Bounds::around(own.position, DVec3::splat(SOCKET_PLAY)), &mut |socket| here.push(socket));
        let is_taken = |socket: &Socket<S::Id>| {
            socket.single && here.iter().any(|third| third.prop != socket.prop && third.meets(socket))
        };
        let (taken, free) =
            here.iter().filter(|other| own.meets(other)).partition::<Vec<&Socket<S::Id>>, _>(|other| is_taken(other));
        (matched, intrudes) =
            (matched + usize::from(!free.is_empty() && own.name != kit_socket::CORNER), intrudes || !taken.is_empty());
        met.extend(free.iter().map(|socket| (socket.prop, socket.count)));
    }
    // With every socket on every one of another's, it is in that one's place, whatever their shapes.
    let count = prop.sockets.len();
    let doubles = |other: &(S::Id, usize)| {
        count > 1 && other.1 == count && met.iter().filter(|each| *each == other).count() == count
    };
    let (mut joined, mut seen) = (Vec::new(), Vec::new());
    for other in &met {
        if !seen.contains(&other.0) {
            seen.push(other.0);
            let is_in_its_place = doubles(other) || is_either_buried(prop, other.0, scene);
            joined.extend((!is_in_its_place).then_some(other.0));
            intrudes |= is_in_its_place;
        }
    }
    Joints { joined, matched, intrudes }
}

/// The objects that have a socket at one of the prop's, but for any whose place it has taken.
pub fn joined<S: Scene>(prop: &Prop<S::Id>, scene: &S) -> Vec<S::Id> {
    joints(prop, scene).joined
}

fn is_either_buried<S: Scene>(prop: &Prop<S::Id>, other: S::Id, scene: &S) -> bool {
    let parts: Vec<Placed> = prop.roots.iter().flat_map(|root| root.parts()).collect();
    let (region, mut solids): (Bounds, Vec<&Solid<S::Id>>) = (bounds_of(&parts), Vec::new());
    if region.is_empty() {
        return false;
    }
    // Parts of the other that are far from the prop still count toward its box.
    let reach = region.grown(region.size().max_element());
    scene.visit_solids(&reach, &mut |solid| {
        solids.extend((solid.prop() == other && solid.kind() != SolidKind::CoveredCollider).then_some(solid))
    });
    // What is joined is square to the prop, so the boxes are tight in its space.
    let to_own = prop.roots[0].transform.inverse();
    let own: Vec<Placed> = parts.iter().map(|part| part.then(&to_own)).collect();
    let theirs: Vec<Placed> = solids.iter().map(|solid| solid.placed().then(&to_own)).collect();
    to_own.is_finite() && !theirs.is_empty() && (is_buried(&own, &theirs) || is_buried(&theirs, &own))
}

fn bounds_of(parts: &[Placed]) -> Bounds {
    parts.iter().fold(Bounds::EMPTY, |all, part| all.union(&part.bounds()))
}

/// A door is within its frame's box and grazes the frame, so the shape is tried at half its size.
fn is_buried(inner: &[Placed], outer: &[Placed]) -> bool {
    let (small, large) = (bounds_of(inner).grown(CONTACT), bounds_of(outer).grown(CONTACT));
    let shared = (small.max.min(large.max) - small.min.max(large.min)).max(DVec3::ZERO);
    let halve = DAffine3::from_scale_rotation_translation(DVec3::splat(0.5), DQuat::IDENTITY, small.centre() * 0.5);
    let is_inside = |core: Placed| {
        outer.iter().any(|part| first_crossing(part, &core, &Effort::unlimited()).is_some() || encloses(part, &core))
    };
    shared.element_product() >= BURIED * small.size().element_product()
        && inner.iter().map(|part| part.then(&halve)).any(is_inside)
}
