//! Resting a prop again after it has been changed where it stood.

use crate::geometry::tolerance::AGAINST;
use crate::level::{
    Blocked, Draft, Flaw, Level, MeasuredProp, Overlap, Placement, Prop, Refusal, Scene, Settings, Target, Turned,
    World,
};
use crate::place::{Controls, Site};
use crate::support::{Probe, RigidGroup, stands, touches};
use glam::{DQuat, DVec3};

/// How a prop stood.
pub struct Stance<Id> {
    pub before: MeasuredProp<Id>,
    /// How far its holder has taken it, earlier in the same edit.
    pub travel: DVec3,
    settings: Settings,
    /// What its profile had set it in.
    bed: Vec<Id>,
    was_touching: bool,
    was_right: bool,
}

/// A prop on the side that lies against something in a scene that lacks it.
pub fn measure_in<S: Scene>(prop: Prop<S::Id>, settings: &Settings, scene: &S) -> MeasuredProp<S::Id> {
    let world = World::new(scene, settings, &prop);
    MeasuredProp::resting(prop, &world)
}

/// The point that stays put while a prop turns or grows. A kit piece's is its pivot, which is on the grid.
pub fn anchor<Id: Copy>(measured: &MeasuredProp<Id>) -> DVec3 {
    if measured.prop.is_kit() { measured.body.pivot } else { measured.standing_point() }
}

fn inside<S: Scene>(prop: &Prop<S::Id>, settings: &Settings, scene: &S) -> Vec<S::Id> {
    let (measured, world) = (MeasuredProp::standing(prop.clone()), World::new(scene, settings, prop));
    Probe::new(&measured.body, &Turned::still(&measured))
        .inside(measured.body.pivot, &world)
        .map(|solid| solid.prop())
        .collect()
}

impl<Id: Copy + PartialEq> Stance<Id> {
    pub fn of<S: Scene<Id = Id>>(prop: Prop<Id>, settings: &Settings, others: &S) -> Self {
        let (was_touching, before) = (touches(&prop, AGAINST, settings, others), measure_in(prop, settings, others));
        let bed = if before.is_planted() { inside(&before.prop, settings, others) } else { Vec::new() };
        let stance = Self { before, travel: DVec3::ZERO, settings: *settings, bed, was_touching, was_right: true };
        Self { was_right: stance.fault(&stance.before.prop, others).is_none(), ..stance }
    }

    pub fn blocker<S: Scene<Id = Id>>(&self, prop: &Prop<Id>, others: &S) -> Option<Id> {
        inside(prop, &self.settings, others).into_iter().find(|other| !self.bed.contains(other))
    }

    fn fault<S: Scene<Id = Id>>(&self, prop: &Prop<Id>, others: &S) -> Option<Refusal<Id>> {
        let blocker = Controls::default().minds_others(&self.settings).then(|| self.blocker(prop, others)).flatten();
        blocker
            .map(|other| Refusal::Blocked(Blocked::By(other)))
            .or_else(|| (!stands(prop, &self.settings, others)).then_some(Refusal::Unsteady))
    }

    /// `shape` after a turn, with its anchor at a point or as near to that as stands. What was in the air stays there.
    pub fn rest<S: Scene<Id = Id>>(
        &self,
        shape: &MeasuredProp<Id>,
        rotation: DQuat,
        point: DVec3,
        may_slide: bool,
        others: &S,
    ) -> Result<Placement<Id>, Refusal<Id>> {
        let point = point + self.travel;
        let exact =
            Placement { held: true, ..shape.at(rotation, point + rotation * (shape.body.pivot - anchor(shape))) };
        let (moved, is_fixed) = (
            shape.moved_to(&exact),
            shape.prop.is_kit() || shape.prop.two_dimensional || shape.body.longest() == 0.0 || !self.was_touching,
        );
        let fault = if is_fixed { None } else { self.fault(&moved, others) };
        if is_fixed || (fault.is_none() && !shape.is_bedded()) {
            return Ok(exact);
        }
        let mut turned = MeasuredProp::standing(moved);
        turned.footing.side = shape.footing.side;
        let overlap = if may_slide { self.settings.overlap } else { Overlap::Allow };
        let settings = Settings { square_to_surface: false, overlap, ..self.settings };
        let controls = Controls { laying_out: !may_slide, ..Controls::default() };
        // A foot that was bedded is under the ground, where the first of these finds nothing.
        let up = if shape.is_bedded() { DVec3::Y } else { turned.up() };
        let sites = [Site::beneath(&turned, point, up), Site::on(point, up)];
        let found =
            sites.iter().find_map(|site| site.rest(&turned, &controls, &settings, others)).ok_or(Refusal::Unsupported);
        let found = found.and_then(|Placement { contact, blocked, flaw, pivot, rotation: more, hanging, .. }| {
            let placement = Placement { contact, hanging, ..shape.at((more * rotation).normalize(), pivot) };
            let refusal = match (blocked, flaw) {
                (Some(blocked), _) => Some(Refusal::Blocked(blocked)),
                (_, Some(Flaw::Inside(Target::Prop(other)))) => Some(Refusal::Blocked(Blocked::By(other))),
                _ if !may_slide || flaw.is_some() => self.fault(&shape.moved_to(&placement), others),
                _ => None,
            };
            refusal.map_or(Ok(placement), Err)
        });
        // One that was wrong already is no worse.
        found.or_else(|refusal| if self.was_right { Err(fault.unwrap_or(refusal)) } else { Ok(exact) })
    }
}

/// A body's placement, unless one of its props that stood in `level` would fall there. `others` lacks the body.
pub fn whole<L: Level + ?Sized>(
    placement: Placement<L::Id>,
    body: &Prop<L::Id>,
    level: &L,
    others: &Draft<L>,
    settings: &Settings,
) -> Result<Placement<L::Id>, Refusal<L::Id>> {
    let falls = RigidGroup::of(body.roots.iter(), level, settings).first_to_fall(&placement, true, others, settings);
    falls.map_or(Ok(placement), |_| Err(Refusal::Unsteady))
}

/// How a body stands in a level that has it.
pub fn stance_in<L: Level + ?Sized>(level: &L, body: Prop<L::Id>, settings: &Settings) -> Stance<L::Id> {
    let others = Draft::hiding(level, body.roots.iter().flat_map(|root| level.members(root.id)));
    Stance::of(body, settings, &others)
}
