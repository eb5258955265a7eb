use super::lift_movable;
use crate::geometry::tolerance::GRAZE;
use crate::level::surface_frame::round_to_grid;
use crate::level::{Contact, Draft, Level, MeasuredProp, Placement, Plan, RestOn, Scene, Settings, Step, World};
use crate::place::steadied;
use crate::support::fall::Sweep;
use crate::support::ground::{bed_depth, is_over_a_floor};
use glam::{DAffine3, DQuat, DVec3};

/// Each root falls straight onto what is under it, the lowest first, or comes up out of what it is sunk in.
pub fn drop_all<L: Level + ?Sized>(level: &L, roots: &[L::Id], settings: &Settings) -> Plan<L::Id> {
    let mut draft = Draft::new(level);
    let mut falling: Vec<MeasuredProp<L::Id>> =
        lift_movable(&mut draft, roots, settings).into_iter().map(MeasuredProp::standing).collect();
    let bottom = |measured: &MeasuredProp<L::Id>| measured.body.pivot.y + measured.body.aligned.min.y;
    falling.sort_by(|a, b| bottom(a).total_cmp(&bottom(b)));
    for (place, measured) in falling.iter().enumerate() {
        match dropped(measured, &falling[place + 1..], settings, &draft) {
            Some(placement) => draft.push(Step::Move(placement)),
            None => measured.prop.roots.iter().for_each(|root| draft.set_down(root.id, &DAffine3::IDENTITY)),
        }
    }
    draft.into_plan("Drop to Floor")
}

/// It falls through the props that are `waiting` to, but does not slide into them.
fn dropped<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    waiting: &[MeasuredProp<S::Id>],
    settings: &Settings,
    scene: &S,
) -> Option<Placement<S::Id>> {
    let world = World::new(scene, settings, &measured.prop);
    let (landing, target) = Sweep::new(measured, &world).rest()?;
    let (mut rise, height, spacing) = (landing - measured.sink(), measured.body.pivot.y, settings.grid_size);
    match world.settings.rest_on {
        RestOn::Pivot => rise += measured.body.aligned.min.y,
        RestOn::Grid if spacing > 0.0 => {
            rise = round_to_grid(height + rise + measured.body.aligned.min.y, spacing) - height
        }
        _ => {}
    }
    let contact = Contact { target, point: measured.standing_point() + DVec3::Y * landing, normal: DVec3::Y };
    let (mut offset, mut verdict) = (DVec3::Y * rise, None);
    let landed = measured.body.pivot + DVec3::Y * if measured.is_bedded() { landing } else { rise };
    if measured.is_bedded() && !is_over_a_floor(measured, measured.footing.side, &contact, &world) {
        offset.y -= bed_depth(measured, measured.footing.side, DQuat::IDENTITY, landed, target, &world);
    } else if let Some(mut steady) = steadied(measured, contact, landed, &world) {
        if steady.pivot != landed {
            let (mut crowded, reach) =
                (Draft::new(scene), measured.bounds().moved(offset).grown(measured.body.longest()));
            let beside = waiting.iter().filter(|other| other.bounds().intersects(&reach));
            beside.for_each(|other| crowded.occupy(other.prop.clone()));
            steady =
                steadied(measured, contact, landed, &World::new(&crowded, settings, &measured.prop)).unwrap_or(steady);
        }
        (offset, verdict) = (steady.pivot - measured.body.pivot, Some(steady.flaw));
    }
    let (stands, flaw) = (verdict.map(|flaw| flaw.is_none()), verdict.flatten());
    (offset.length() > GRAZE).then(|| Placement {
        contact: Some(contact),
        stands,
        flaw,
        ..measured.at_start().moved(offset)
    })
}
