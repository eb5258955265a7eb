//! One prop's holders, in a scene that need not be a level.

use super::bonds::{Bonds, Survey, Tie};
use super::subject::{Subject, by_shape};
use crate::geometry::tolerance::CONTACT;
use crate::model::{Prop, Settings};
use crate::query::{MeasuredProp, World, is_balanced, rests};
use crate::scene::Scene;

pub fn bonds_of<S: Scene>(grab: &MeasuredProp<S::Id>, settings: &Settings, scene: &S) -> Bonds<S::Id> {
    let subject = Subject { grab: grab.clone(), colliders: Vec::new() };
    let world = World::new(scene, &by_shape(settings), &grab.prop);
    Survey { subject: &subject, world: &world, scene, tolerance: CONTACT, ask: &|_, _| false }.bonds()
}

/// Whether a prop [`rests`], and would not topple from where it is. One that is against a wall or a
/// ceiling by its resting side, leaning, joined, a kit piece, bedded or sunk by its profile stands as it is.
pub fn stands<S: Scene>(prop: &Prop<S::Id>, settings: &Settings, scene: &S) -> bool {
    let leans = || {
        let bonds = bonds_of(&MeasuredProp::standing(prop.clone()), settings, scene);
        let holders = bonds.list.iter().filter(|bond| matches!(bond.tie, Tie::Beneath | Tie::Leaning));
        (bonds.has(Tie::Leaning) || holders.count() > 1) && bonds.stands(|bond| bond.tie != Tie::SetIn)
    };
    rests(prop, CONTACT, settings, scene) && (is_balanced(prop, settings, scene) || leans())
}
