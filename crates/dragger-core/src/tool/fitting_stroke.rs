//! A door, a window or stairs in hand, which take the place in a building that is pointed at.

use super::{Action, Frame, Ghost, Label, Liveness, Preview, Stroke, Tone};
use crate::edit::stock::Model;
use crate::edit::wish::Wish;
use crate::layout::building::fittings::{Fitting, in_place_of};
use crate::layout::building::remodel::{Remodel, is_ground, planned};
use crate::level::layout::floorplan::Part;
use crate::level::{Floorplan, Identity, Level, Plan, Pose, Role};
use crate::support::ground::is_as_large_as_land;
use glam::DVec3;

/// A ghost stands this share of its distance in front of the wall that it would replace, or it could not be seen.
const IN_FRONT: f64 = 0.03;

/// A piece of a building, and the point of it that is under the pointer.
pub struct Pointed<Id> {
    pub building: Id,
    pub plan: Floorplan,
    pub part: Part,
    pub point: DVec3,
}

impl<Id> Pointed<Id> {
    /// The point, half way up the storey that the piece belongs to.
    fn in_its_storey(&self) -> Option<DVec3> {
        let storey = self.plan.place_of(self.part)?.0;
        Some(self.point.with_y(self.plan.in_world(DVec3::Y * 0.5, storey as i32).y))
    }
}

pub fn pointed_piece<Id: Identity>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Pointed<Id>> {
    // Furniture is looked through, but the ground is not.
    let is_built = |id: Id| {
        level
            .layout_of(id)
            .and_then(|layout| level.layout(layout))
            .is_some_and(|laid| laid.stored().floorplan().is_some())
    };
    let (prop, point) = frame.pointed_among(level, |solid| {
        is_built(solid.prop())
            || (is_ground(level)(solid) && (solid.is_terrain() || is_as_large_as_land(&solid.bounds())))
    })?;
    let (building, part) = (level.layout_of(prop)?, Part::of(level.layout_member(prop)?.mark.key));
    Some(Pointed { building, plan: level.layout(building)?.layout().floorplan()?.clone(), part, point })
}

/// What a click with a model in hand would do to a wall or a floor.
pub struct Offer<Id> {
    pub ghost: Ghost<Id>,
    into: Target<Id>,
}

enum Target<Id> {
    Building { id: Id, at: DVec3 },
    Wall(Plan<Id>),
}

impl<Id: Identity> Offer<Id> {
    /// `None` if the model is no door, window or stairs, or is pointed at nothing that takes one. The error says why it does not fit.
    pub fn of(
        model: &Model<Id>,
        role: Role,
        turns: usize,
        frame: &Frame<Id>,
        level: &dyn Level<Id = Id>,
    ) -> Option<Result<Self, String>> {
        (role.is_an_opening() || role == Role::Stairs).then_some(())?;
        let Some(pointed) = pointed_piece(frame, level) else {
            let wall = frame.prop_under_the_pointer(level).filter(|_| role.is_an_opening())?;
            return Self::for_a_wall(wall, model, turns, frame, level);
        };
        let (id, at) = (pointed.building, pointed.in_its_storey()?);
        let wish = Remodel::open(level, id).and_then(|mut remodel| remodel.fit(&model.name, None, at, turns));
        let pose = |wish: Wish| Pose {
            id: model.measured.prop.id(),
            position: wish.point,
            turn: wish.rotation,
            scale: 1.0,
            stretch: DVec3::ONE,
        };
        Some(wish.map(|wish| Self {
            ghost: ghost(model, pose(wish), if role == Role::Stairs { 0.0 } else { IN_FRONT }, frame),
            into: Target::Building { id, at },
        }))
    }

    /// The same for a door or a window, and a wall that is of no building.
    pub fn for_a_wall(
        wall: Id,
        model: &Model<Id>,
        turns: usize,
        frame: &Frame<Id>,
        level: &dyn Level<Id = Id>,
    ) -> Option<Result<Self, String>> {
        let offer = |plan: Plan<Id>| {
            let pose = *plan.steps.first()?.placement()?.poses.first()?;
            Some(Self { ghost: ghost(model, pose, IN_FRONT, frame), into: Target::Wall(plan) })
        };
        in_place_of(level, wall, model, turns)?.map(offer).transpose()
    }

    pub fn plan(self, name: &str, turns: usize, level: &dyn Level<Id = Id>) -> Plan<Id> {
        match self.into {
            Target::Building { id, at } => {
                planned("Place", Remodel::open(level, id), |remodel| remodel.fit(name, None, at, turns).map(drop))
            }
            Target::Wall(plan) => plan,
        }
    }
}

/// It is a share of its distance `nearer` to the eye, and looks the same from there.
fn ghost<Id: Copy>(model: &Model<Id>, pose: Pose<Id>, nearer: f64, frame: &Frame<Id>) -> Ghost<Id> {
    let pose = Pose { position: pose.position.lerp(frame.input.view.eye(), nearer), scale: 1.0 - nearer, ..pose };
    Ghost { prefab: Some(model.name.clone()), pose, tone: Tone::Fine }
}

/// The stroke that slides one of a building's doors, windows or stairs to another place in it.
pub struct FittingStroke<Id> {
    building: Id,
    number: u32,
    name: String,
    turns: usize,
    /// Where the plan has it.
    shown: Option<u64>,
    plan: Plan<Id>,
    preview: Preview<Id>,
}

impl<Id: Identity> FittingStroke<Id> {
    /// `None` unless the prop is such a piece, and is where its building put it.
    pub fn of(prop: Id, level: &dyn Level<Id = Id>) -> Option<Self> {
        let Fitting { building, number } = Fitting::of(prop, level)?;
        let (name, turns) = Remodel::open(level, building).ok()?.fitting(number)?;
        let preview = Preview { actions: &[Action::Spin], liveness: Liveness::Plan, ..Preview::default() };
        Some(Self { building, number, name, turns, shown: None, plan: Plan::new("Slide", []), preview })
    }
}

impl<Id: Identity + Send + Sync> Stroke<Id> for FittingStroke<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.preview.labels = vec![Label::Text(format!("Slide {}", self.name).into())];
        let pointed = pointed_piece(frame, level).filter(|pointed| pointed.building == self.building);
        let Some((at, mut remodel)) =
            pointed.and_then(|pointed| pointed.in_its_storey()).zip(Remodel::open(level, self.building).ok())
        else {
            return;
        };
        // Where it cannot go, it stays at the last place where it could.
        match remodel.fit(&self.name, Some(self.number), at, self.turns).map(|wish| wish.stamp(&self.name)) {
            Ok(stamp) if self.shown.replace(stamp) != Some(stamp) => {
                self.plan = planned("Slide", Ok(remodel), |_| Ok(()))
            }
            Ok(_) => {}
            Err(problem) => self.preview.labels.push(Label::Text(problem.into())),
        }
    }

    fn preview(&self) -> &Preview<Id> {
        &self.preview
    }

    /// The piece stays selected, and not its building.
    fn plan(&self) -> Plan<Id> {
        let mut plan = self.plan.clone();
        plan.layouts.iter_mut().for_each(|record| record.is_the_subject = false);
        plan
    }

    fn act(&mut self, action: Action, _: &Frame<Id>, _: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        self.turns += usize::from(action == Action::Spin);
        None
    }
}
