//! What stood on a prop rests again on its new shape.

use super::stance::measure_in;
use crate::geometry::Bounds;
use crate::geometry::tolerance::CONTACT;
use crate::level::{Draft, Level, MeasuredProp, Overlap, Placement, Prop, Refusal, Settings, Step, Target};
use crate::place::{Controls, Site};
use crate::support::{MOST_CARRIED, Supports};
use glam::{DAffine3, DVec3};

/// Each prop that is right on a holder, as one body with what is on it in turn.
pub struct Load<Id> {
    bodies: Vec<MeasuredProp<Id>>,
}

/// How a prop's shape has changed.
pub struct Growth {
    pub from: Bounds,
    pub to: Bounds,
    /// The load spreads with it, even where it could stay.
    pub spreads: bool,
}

impl<Id: Copy + Eq + std::hash::Hash + std::fmt::Debug> Load<Id> {
    /// Lifts what would not stand without a root, whatever `carry` says. `None` if that is too much.
    pub fn lift<L: Level<Id = Id> + ?Sized>(draft: &mut Draft<L>, root: Id, settings: &Settings) -> Option<Self> {
        let supports = Supports::new(draft, &Settings { carry: true, ..*settings });
        let all = supports.carried(&[root])?;
        let is_on_another = |&id: &Id| {
            supports.holders(id).iter().all(|holder| matches!(holder, Target::Prop(holder) if all.contains(holder)))
        };
        let props: Vec<Prop<Id>> =
            supports.laden(all.iter().filter(|id| !is_on_another(id)).filter_map(|&id| draft.prop(id)).collect())?;
        props.iter().flat_map(|prop| &prop.roots).for_each(|root| draft.lift(root.id));
        Some(Self { bodies: props.into_iter().map(|prop| measure_in(prop, settings, draft)).collect() })
    }

    pub fn put_back<L: Level<Id = Id> + ?Sized>(self, draft: &mut Draft<L>) {
        self.bodies
            .iter()
            .flat_map(|body| &body.prop.roots)
            .for_each(|root| draft.set_down(root.id, &DAffine3::IDENTITY));
    }

    /// Rests each on what is now in the place of its holder, whose parts are `holder`, or else on what is beneath that.
    pub fn rest<L: Level<Id = Id> + ?Sized>(
        self,
        draft: &mut Draft<L>,
        holder: &[Id],
        Growth { from, to, spreads }: &Growth,
        settings: &Settings,
    ) {
        let settings = Settings { square_to_surface: false, overlap: Overlap::Warn, ..*settings };
        for body in self.bodies {
            let (foot, up) = (body.standing_point(), body.up());
            let mapped = to.min + (foot - from.min) / from.size().max(DVec3::splat(CONTACT)) * to.size();
            let kept = foot + (mapped - foot).project_onto_normalized(up);
            let points = [kept, kept.with_y(to.max.y), mapped, mapped.with_y(to.max.y)];
            let rest = |point: &DVec3| {
                Site::on(*point, up)
                    .rest(&body, &Controls::default(), &settings, draft)
                    .filter(|placement| placement.blocked.is_none())
            };
            let tries = || points[if *spreads { 2 } else { 0 }..].iter().filter_map(rest);
            let is_held = |placement: &Placement<Id>| {
                placement.flaw.is_none()
                    && placement
                        .contact
                        .is_some_and(|contact| matches!(contact.target, Target::Prop(on) if holder.contains(&on)))
            };
            let found = tries().find(is_held).or_else(|| tries().min_by_key(|placement| placement.flaw.is_some()));
            if found.as_ref().is_none_or(|placement| placement.flaw.is_some()) {
                draft.skip(Some(body.prop.id()), Refusal::Unsteady);
            }
            match found {
                Some(placement) => draft.push(Step::Move(placement)),
                None => Self { bodies: vec![body] }.put_back(draft),
            }
        }
    }
}

/// Changes the shape or the turn of each of some roots by itself, and rests its load again.
pub fn reshape<L: Level + ?Sized>(
    draft: &mut Draft<L>,
    roots: &[L::Id],
    spreads: bool,
    settings: &Settings,
    change: impl Fn(Prop<L::Id>, &Draft<L>) -> Result<Vec<Step<L::Id>>, Refusal<L::Id>>,
) {
    for &root in roots {
        let Some(prop) = draft.prop(root).filter(|prop| prop.profile.locked != Some(true)) else {
            draft.skip(Some(root), draft.prop(root).map_or(Refusal::Missing, |_| Refusal::Locked));
            continue;
        };
        let Some(load) = Load::lift(draft, root, settings) else {
            draft.skip(Some(root), Refusal::Overloaded(MOST_CARRIED));
            continue;
        };
        let from = prop.bounds();
        draft.lift(root);
        let steps = change(prop, draft);
        let result = steps.iter().flatten().next().and_then(|step| step.results(draft).pop());
        match (steps, result) {
            (Ok(steps), Some(result)) => {
                steps.into_iter().for_each(|step| draft.push(step));
                let holder = draft.members(result.id());
                load.rest(
                    draft,
                    &holder,
                    &Growth { from, to: MeasuredProp::standing(result).bounds(), spreads },
                    settings,
                );
            }
            (steps, _) => {
                draft.skip(Some(root), steps.err().unwrap_or(Refusal::Missing));
                draft.set_down(root, &DAffine3::IDENTITY);
                load.put_back(draft);
            }
        }
    }
}
