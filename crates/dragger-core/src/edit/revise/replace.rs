use super::load::reshape;
use super::stance::{Stance, anchor};
use crate::edit::refused;
use crate::edit::stock::Stock;
use crate::edit::wish::Wish;
use crate::level::{Draft, Level, Pick, Plan, Refusal, Settings, Step, props_of};
use glam::{DQuat, DVec3};

/// Puts an instance of one of some picks in the place of each prop at or beneath some roots, with its foot and its heading.
/// What stood on the old one rests again on the new.
pub fn replace<L: Level + ?Sized>(level: &L, roots: &[L::Id], picks: &[Pick], settings: &Settings) -> Plan<L::Id> {
    let Some(stock) = Stock::of(level, picks) else { return refused("Replace", Refusal::Missing) };
    let (mut draft, props) = (Draft::new(level), props_of(level, roots));
    reshape(&mut draft, &props, false, settings, |prop, others| {
        let (old, stance) = (prop.id(), Stance::of(prop, settings, others));
        let model = stock
            .choose(&mut stock.dice(settings).with((stance.before.body.pivot * 100.0).round().as_i64vec3().to_array()));
        let side = stance.before.footing.on.filter(|_| stance.before.up().y < 0.5).map(|_| stance.before.footing.side);
        let wish =
            Wish { rotation: DQuat::from_mat3(&stance.before.body.axes).normalize(), side, ..Wish::at(DVec3::ZERO) };
        let shape = wish.shape(model);
        let point = if shape.prop.is_kit() { stance.before.body.pivot } else { stance.before.standing_point() };
        let point = if stance.before.prop.is_kit() && !shape.prop.is_kit() {
            anchor(&stance.before) + shape.standing_point() - shape.body.pivot
        } else {
            point
        };
        let placement = wish.of_model(stance.rest(&shape, DQuat::IDENTITY, point, true, others)?);
        let ids = vec![others.spare_id(0)];
        Ok(vec![
            Step::Add {
                prefab: Some(model.name.clone()),
                placement,
                ids,
                profile: Box::default(),
                replaces: Some(old),
                name: None,
            },
            Step::Remove(old),
        ])
    });
    draft.into_plan("Replace")
}
