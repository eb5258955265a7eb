use super::reshape::reshape;
use super::stance::{Stance, anchor};
use crate::edit::refused;
use crate::edit::stock::{Model, Stock};
use crate::edit::wish::Wish;
use crate::level::{Draft, Kind, Level, MeasuredProp, Pick, Placement, Plan, Refusal, Settings, Step, props_of};
use glam::{DMat3, DQuat, DVec3};
use std::ops::RangeInclusive;

/// A fence or a wall is stretched by a factor in this range, to fill the old one's place.
const FITS: RangeInclusive<f64> = 0.75..=1.34;
/// A size that would leave the new prop this many times off the old one came from a change of units, and is not kept.
const OTHER_UNITS: f64 = 3.0;

/// Puts an instance of one of some picks in the place of each prop at or beneath some roots, with its foot, its front and
/// its size. What stood on the old ones rests again on the new.
pub fn replace<L: Level + ?Sized>(level: &L, roots: &[L::Id], picks: &[Pick], settings: &Settings) -> Plan<L::Id> {
    let Some(stock) = Stock::of(level, picks) else { return refused("Replace", Refusal::Missing) };
    reshape("Replace", level, &props_of(level, roots), false, settings, |stance, others| {
        let (old, place) = (stance.before.prop.id(), (stance.before.body.pivot * 100.0).round().as_i64vec3());
        let model = stock.choose(&mut stock.dice(settings).with(place.to_array()));
        let wishes = wishes(&stance.before, level.resizing(old), model);
        let mut tries = wishes.iter().map(|wish| in_its_place(stance, wish, model, others));
        let first = tries.next().unwrap_or(Err(Refusal::Missing));
        let placement = first.or_else(|refusal| tries.find_map(Result::ok).ok_or(refusal))?;
        let (prefab, ids) = (Some(model.name.clone()), vec![others.spare_id(0)]);
        let add = Step::Add { prefab, placement, ids, profile: Box::default(), replaces: Some(old), name: None };
        Ok(vec![add, Step::Remove(old)])
    })
}

/// The turns and sizes to try a model in, the best first. `resizing` is the old prop's, along its own axes.
fn wishes<Id: Copy>(old: &MeasuredProp<Id>, resizing: DVec3, model: &Model<Id>) -> Vec<Wish> {
    let new = &model.measured;
    let both_run = old.is(Kind::Runs) && new.is(Kind::Runs);
    let (old_front, new_front) = (old.description.front.direction(), new.description.front.direction());
    // Either face of a wall may be its front, so a wall only has to run the same way.
    let turns = old.back().is_some() && new.back().is_some() && !(both_run && old_front.dot(new_front) != 0.0);
    let heading = |front: DVec3| front.x.atan2(front.z);
    let turn = DQuat::from_rotation_y(if turns { heading(old_front) - heading(new_front) } else { 0.0 });

    // A mirrored prop's axes are no rotation.
    let DMat3 { y_axis, z_axis, .. } = old.body.axes;
    let rotation = DQuat::from_mat3(&DMat3::from_cols(y_axis.cross(z_axis), y_axis, z_axis)).normalize() * turn;
    let is_on_its_side = old.footing.on.is_some() && old.up().y < 0.5;
    let side = is_on_its_side
        .then(|| if Some(old.footing.side) == old.back() { new.back() } else { None }.unwrap_or(old.footing.side));

    let [old_size, kept] = [old.body.own.size(), resizing].map(|size| (turn.inverse() * size).abs());
    let mismatch = |factors: DVec3| ((new.body.own.size() * factors).length() / old_size.length()).ln().abs();
    let is_in_other_units = mismatch(kept) > OTHER_UNITS.ln() && mismatch(kept) > mismatch(DVec3::ONE);
    let kept = if is_in_other_units || !kept.is_finite() { DVec3::ONE } else { kept };
    let along = 2 - new.description.front.back().axis;
    let mut fitted = kept;
    fitted[along] = old_size[along] / new.body.own.size()[along];
    let sizes = match both_run && FITS.contains(&(fitted[along] / kept.y)) {
        true if (kept[along] / kept.y - 1.0).abs() > 1e-3 => vec![fitted, kept],
        true => vec![kept, fitted],
        false => vec![kept],
    };
    let wish = |size: DVec3| {
        let stretch = (size / size.y).map(|factor| if (factor - 1.0).abs() < 1e-5 { 1.0 } else { factor });
        let scale = if (size.y - 1.0).abs() < 1e-5 { 1.0 } else { size.y };
        Wish { rotation, side, scale, stretch, ..Wish::at(DVec3::ZERO) }
    };
    sizes.into_iter().map(wish).collect()
}

fn in_its_place<L: Level + ?Sized>(
    stance: &Stance<L::Id>,
    wish: &Wish,
    model: &Model<L::Id>,
    others: &Draft<L>,
) -> Result<Placement<L::Id>, Refusal<L::Id>> {
    let (old, shape) = (&stance.before, wish.shape(model));
    let point = match (old.prop.is_kit(), shape.prop.is_kit()) {
        (_, true) => old.body.pivot,
        (true, false) => anchor(old) + shape.standing_point() - shape.body.pivot,
        (false, false) => old.standing_point(),
    };
    Ok(wish.of_model(stance.rest(&shape, DQuat::IDENTITY, point, true, others)?))
}
