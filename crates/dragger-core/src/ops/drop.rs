use super::lift_movable;
use crate::geometry::tolerance::GRAZE;
use crate::model::{Contact, Placement, RestOn, Settings};
use crate::query::fall::Sweep;
use crate::query::ground::bed_depth;
use crate::query::surface_frame::round_to_grid;
use crate::query::{MeasuredProp, World};
use crate::scene::{Draft, Level, Plan, Scene, Step};
use crate::solve::steadied;
use glam::{DAffine3, DQuat, DVec3};

/// Each root falls straight onto what is under it, the lowest first, or comes up out of what it is sunk in.
pub fn drop_all<L: Level + ?Sized>(level: &L, roots: &[L::Id], settings: &Settings) -> Plan<L::Id> {
    let mut draft = Draft::new(level);
    let mut grabs: Vec<MeasuredProp<L::Id>> =
        lift_movable(&mut draft, roots, settings).into_iter().map(MeasuredProp::standing).collect();
    let bottom = |grab: &MeasuredProp<L::Id>| grab.body.pivot.y + grab.body.aligned.min.y;
    grabs.sort_by(|a, b| bottom(a).total_cmp(&bottom(b)));
    for grab in grabs {
        match dropped(&grab, settings, &draft) {
            Some(placement) => draft.push(Step::Move(placement)),
            None => grab.prop.roots.iter().for_each(|root| draft.set_down(root.id, &DAffine3::IDENTITY)),
        }
    }
    draft.into_plan("Drop to Floor")
}

fn dropped<S: Scene>(grab: &MeasuredProp<S::Id>, settings: &Settings, scene: &S) -> Option<Placement<S::Id>> {
    let world = World::new(scene, settings, &grab.prop);
    let (landing, target) = Sweep::new(grab, &world).rest()?;
    let (mut rise, height, spacing) = (landing - grab.sink(), grab.body.pivot.y, settings.grid_size);
    match world.settings.rest_on {
        RestOn::Pivot => rise += grab.body.aligned.min.y,
        RestOn::Grid if spacing > 0.0 => {
            rise = round_to_grid(height + rise + grab.body.aligned.min.y, spacing) - height
        }
        _ => {}
    }
    let contact = Contact { target, point: grab.standing_point() + DVec3::Y * landing, normal: DVec3::Y };
    let (mut offset, mut verdict) = (DVec3::Y * rise, None);
    if grab.is_bedded() {
        let landed = grab.body.pivot + DVec3::Y * landing;
        offset.y -= bed_depth(grab, grab.footing.side, DQuat::IDENTITY, landed, target, &world);
    } else if let Some((pivot, flaw)) = steadied(grab, contact, grab.body.pivot + offset, &world) {
        (offset, verdict) = (pivot - grab.body.pivot, Some(flaw));
    }
    let (stands, flaw) = (verdict.map(|flaw| flaw.is_none()), verdict.flatten());
    (offset.length() > GRAZE).then(|| Placement {
        contact: Some(contact),
        stands,
        flaw,
        ..grab.at_start().moved(offset)
    })
}
