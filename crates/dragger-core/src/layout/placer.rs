//! Puts new props down one after another, so that each stands and none is inside anything.

use crate::edit::stock::Model;
use crate::edit::wish::Wish;
use crate::geometry::Solid;
use crate::geometry::tolerance::CONTACT;
use crate::level::{
    Blocked, Draft, Level, MeasuredProp, Only, Overlap, Pending, Placement, Plan, Profile, Prop, Refusal, RestOn,
    Settings, Skipped, Step, Turned, World,
};
use crate::place::topple::{RigidPose, let_go};
use crate::support::{Probe, stands_clear};

use crate::place::{Controls, Site, SurfaceFilter};
use glam::{DQuat, DVec3};
use std::fmt::Debug;
use std::hash::Hash;

/// A prop that has found its place, and is not yet in the plan.
pub struct Fit<Id> {
    prefab: String,
    pub placement: Placement<Id>,
    prop: Prop<Id>,
    profile: Profile,
}

pub type Miss<Id> = Box<Skipped<Id>>;

pub fn miss<Id>(refusal: Refusal<Id>, corners: Option<[DVec3; 8]>) -> Miss<Id> {
    Box::new(Skipped { prop: None, refusal, corners })
}

/// A plan in the making. It borrows no level, so a stroke can keep it.
#[derive(Clone, Debug)]
pub struct Placer<Id> {
    pub surface: SurfaceFilter<Id>,
    pub settings: Settings,
    pub plan: Plan<Id>,
    pending: Pending<Id>,
}

impl<Id: Copy + Eq + Hash + Debug> Placer<Id> {
    pub fn new(name: &str, group: String, surface: SurfaceFilter<Id>, settings: &Settings) -> Self {
        Self {
            surface,
            settings: *settings,
            plan: Plan { group: Some(group), ..Plan::new(name, []) },
            pending: Pending::default(),
        }
    }

    pub fn has_added(&self, id: Id) -> bool {
        self.pending.is_occupied_by(id)
    }

    /// Where a wish comes to rest on the surface.
    pub fn fit<L: Level<Id = Id> + ?Sized>(
        &self,
        level: &L,
        model: &Model<Id>,
        wish: &Wish,
    ) -> Result<Fit<Id>, Miss<Id>> {
        let (measured, surface) = (wish.shape(model), &self.surface);
        let settings = Settings {
            use_ground: surface.is_the_plane(),
            square_to_surface: self.settings.square_to_surface && surface.up != DVec3::Y,
            overlap: Overlap::Allow,
            carry: false,
            grid_size: 0.0,
            ..self.settings
        };
        let heading = wish.heading.unwrap_or(0.0);
        let controls = Controls { laying_out: true, keep_orientation: wish.heading.is_none(), ..Controls::default() };
        let placement = Site { heading, ..Site::on(wish.point, surface.up) }
            .rest(&measured, &controls, &settings, &Only(level, &|solid| surface.includes(solid)))
            .ok_or_else(|| miss(Refusal::Unsupported, None))?;
        if let Some(blocked) = placement.blocked {
            return Err(miss(Refusal::Blocked(blocked), Some(placement.corners)));
        }
        let (draft, mut fit) =
            (Draft::resume(level, &self.pending), self.clear(level, model, wish, &measured, placement)?);
        let is_judged = measured.prop.profile.apply(&settings).rest_on == RestOn::Shape
            && !measured.is_planted()
            && measured.body.longest() > 0.0;
        let world = World::by_shape(&draft, &self.settings, &fit.prop);
        if !is_judged || stands_clear(&MeasuredProp::standing(fit.prop.clone()), &world) {
            return Ok(fit);
        }
        // A tree that would fall if it leaned with the hill stands upright, as it does in a drag.
        let is_tall =
            measured.body.own.size()[measured.footing.side.axis] > measured.body.widths(measured.footing.side).1;
        if is_tall && wish.heading.is_some() && surface.up == DVec3::Y {
            let rotation = DQuat::from_rotation_y(heading.to_radians()) * wish.rotation;
            if let Ok(upright) = self.fit(level, model, &Wish { rotation, heading: None, may_tip: false, ..*wish }) {
                return Ok(upright);
            }
        }
        let from = RigidPose { rotation: fit.placement.rotation * wish.rotation.inverse(), pivot: fit.placement.pivot };
        let pose =
            (wish.may_tip && surface.up == DVec3::Y).then(|| let_go(&measured, from, &self.settings, &draft)).flatten();
        let pose = pose.filter(|pose| pose.pivot.distance(from.pivot) <= measured.body.longest());
        let pose = pose.ok_or_else(|| miss(Refusal::Unsupported, Some(fit.placement.corners)))?;
        let placement =
            Placement { contact: fit.placement.contact, stands: Some(true), ..measured.at(pose.rotation, pose.pivot) };
        (fit.prop, fit.placement) = (measured.moved_to(&placement), wish.of_model(placement));
        Ok(fit)
    }

    /// A wish's shape at a placement, unless it is inside something there.
    pub fn clear<L: Level<Id = Id> + ?Sized>(
        &self,
        level: &L,
        model: &Model<Id>,
        wish: &Wish,
        measured: &MeasuredProp<Id>,
        placement: Placement<Id>,
    ) -> Result<Fit<Id>, Miss<Id>> {
        let (here, draft) =
            (MeasuredProp::standing(measured.moved_to(&placement)), Draft::resume(level, &self.pending));
        let (world, turned) = (World::new(&draft, &self.settings, &here.prop), Turned::still(&here));
        let probe = Probe::new(&here.body, &turned);
        let is_its_bed = |solid: &Solid<Id>| !self.has_added(solid.prop()) && self.surface.includes(solid);
        if let Some(other) =
            probe.inside_where(here.body.pivot, &world, |solid| !(measured.is_planted() && is_its_bed(solid))).next()
        {
            return Err(miss(Refusal::Blocked(Blocked::By(other.prop())), Some(placement.corners)));
        }
        // Only a prop that has really sunk says so in its profile.
        let is_sunk = || {
            probe.inside(here.body.pivot, &world).next().is_some()
                || (self.surface.is_the_plane() && here.bounds().min.y < self.surface.start.point.y - CONTACT)
        };
        let profile = Profile {
            bedded: (wish.bedded && !model.measured.is_bedded() && is_sunk()).then_some(true),
            ..Profile::default()
        };
        let placement = wish.of_model(Placement { stands: Some(true), ..placement });
        Ok(Fit { prefab: model.name.clone(), placement, prop: here.prop.clone(), profile })
    }

    /// Adds a prop to the plan, or notes why it is left out.
    pub fn take<L: Level<Id = Id> + ?Sized>(&mut self, level: &L, fit: Result<Fit<Id>, Miss<Id>>) {
        match fit {
            Ok(Fit { prefab, placement, prop, profile }) => {
                let id = level.spare_id(self.plan.steps.len() as u32);
                self.pending.occupy(prop.renamed(id));
                self.plan.steps.push(Step::Add {
                    prefab: Some(prefab),
                    placement,
                    ids: vec![id],
                    profile: profile.into(),
                    replaces: None,
                    name: None,
                });
            }
            Err(miss) => self.plan.skipped.push(*miss),
        }
    }
}
