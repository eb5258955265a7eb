use super::load::reshape;
use super::seat::{Seat, anchor};
use crate::model::{Pick, Settings};
use crate::ops::placer::{Wish, refused};
use crate::ops::props_of;
use crate::ops::stock::Stock;
use crate::scene::{Draft, Level, Plan, Refusal, Step};
use glam::{DQuat, DVec3};

/// Puts an instance of one of some picks in the place of each prop at or beneath some roots, with its foot and its heading.
/// What stood on the old one rests again on the new.
pub fn replace<L: Level + ?Sized>(level: &L, roots: &[L::Id], picks: &[Pick], settings: &Settings) -> Plan<L::Id> {
    let Some(stock) = Stock::of(level, picks) else { return refused("Replace", Refusal::Missing) };
    let (mut draft, props) = (Draft::new(level), props_of(level, roots));
    reshape(&mut draft, &props, false, settings, |prop, others| {
        let (old, seat) = (prop.id(), Seat::of(prop, settings, others));
        let model = stock
            .choose(&mut stock.dice(settings).with((seat.before.body.pivot * 100.0).round().as_i64vec3().to_array()));
        let side = seat.before.footing.on.filter(|_| seat.before.up().y < 0.5).map(|_| seat.before.footing.side);
        let wish =
            Wish { rotation: DQuat::from_mat3(&seat.before.body.axes).normalize(), side, ..Wish::at(DVec3::ZERO) };
        let shape = wish.shape(model);
        let point = if shape.prop.is_kit() { seat.before.body.pivot } else { seat.before.standing_point() };
        let point = if seat.before.prop.is_kit() && !shape.prop.is_kit() {
            anchor(&seat.before) + shape.standing_point() - shape.body.pivot
        } else {
            point
        };
        let placement = wish.of_model(seat.rest(&shape, DQuat::IDENTITY, point, true, others)?);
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
