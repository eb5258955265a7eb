//! Puts new props down one after another, so that each stands and none is inside anything.

use super::stock::Model;
use super::topple::{Spot, is_lodged, lodged};
use crate::geometry::Solid;
use crate::geometry::tolerance::CONTACT;
use crate::model::Overlap;
use crate::model::{Blocked, Placement, Pose, Profile, Prop, RestOn, Settings};
use crate::query::body::Side;
use crate::query::stance::{Demands, Stance};
use crate::query::{MeasuredProp, Probe, SurfaceFilter, Turned, World};
use crate::scene::{Draft, Level, Only, Pending, Plan, Refusal, Skipped, Step};
use crate::solve::{Controls, Site};
use glam::{DQuat, DVec3};
use std::fmt::Debug;
use std::hash::Hash;

/// One prop that is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    /// On the surface, or over it.
    pub point: DVec3,
    /// The point is its pivot's, and not its foot's.
    pub by_pivot: bool,
    /// From its authored pose.
    pub rotation: DQuat,
    pub scale: f64,
    pub stretch: DVec3,
    /// With a heading about the surface's normal, it turns to the surface as in a drag. With none it keeps `rotation`.
    pub heading: Option<f64>,
    /// The side that rests, where that is not its lowest.
    pub side: Option<Side>,
    /// It sinks until no daylight shows beneath it, whatever its profile says.
    pub bedded: bool,
    /// It may tip, if it would not stand otherwise.
    pub may_tip: bool,
}

impl Wish {
    pub fn at(point: DVec3) -> Self {
        Self {
            point,
            by_pivot: false,
            rotation: DQuat::IDENTITY,
            scale: 1.0,
            stretch: DVec3::ONE,
            heading: None,
            side: None,
            bedded: false,
            may_tip: true,
        }
    }

    /// The model in the wish's shape and turn, with its pivot where it was authored.
    pub fn shape<Id: Copy>(&self, model: &Model<Id>) -> MeasuredProp<Id> {
        let Prop { profile, .. } = model.grab.prop;
        let pose = Pose {
            id: model.grab.prop.id(),
            position: model.grab.body.pivot,
            turn: self.rotation,
            scale: self.scale,
            stretch: self.stretch,
        };
        let profile = Profile { bedded: self.bedded.then_some(true).or(profile.bedded), ..profile };
        let mut grab = MeasuredProp::standing(model.grab.prop.clone().posed(&pose).with_profile(profile));
        grab.footing.side = self.side.unwrap_or(grab.footing.side);
        grab
    }

    /// A placement of that shape, as one of the model itself.
    pub fn of_model<Id: Copy>(&self, mut placement: Placement<Id>) -> Placement<Id> {
        placement.rotation = (placement.rotation * self.rotation).normalize();
        for pose in &mut placement.poses {
            *pose = Pose { turn: placement.rotation, scale: self.scale, stretch: self.stretch, ..*pose };
        }
        placement
    }
}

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
    pub turf: SurfaceFilter<Id>,
    pub settings: Settings,
    pub plan: Plan<Id>,
    pending: Pending<Id>,
}

impl<Id: Copy + Eq + Hash + Debug> Placer<Id> {
    pub fn new(name: &str, group: String, turf: SurfaceFilter<Id>, settings: &Settings) -> Self {
        Self {
            turf,
            settings: *settings,
            plan: Plan { group: Some(group), ..Plan::new(name, []) },
            pending: Pending::default(),
        }
    }

    pub fn has_added(&self, id: Id) -> bool {
        self.pending.is_occupied_by(id)
    }

    /// Where a wish comes to rest on the turf.
    pub fn fit<L: Level<Id = Id> + ?Sized>(
        &self,
        level: &L,
        model: &Model<Id>,
        wish: &Wish,
    ) -> Result<Fit<Id>, Miss<Id>> {
        let (grab, turf) = (wish.shape(model), &self.turf);
        let settings = Settings {
            use_ground: turf.is_the_plane(),
            square_to_surface: self.settings.square_to_surface && turf.up != DVec3::Y,
            overlap: Overlap::Allow,
            carry: false,
            grid_size: 0.0,
            ..self.settings
        };
        let heading = wish.heading.unwrap_or(0.0);
        let foot = DQuat::from_axis_angle(turf.up, heading.to_radians()) * grab.body.foot(grab.footing.side);
        let point = if wish.by_pivot && turf.up == DVec3::Y { wish.point + foot.with_y(0.0) } else { wish.point };
        let controls = Controls { laying_out: true, keep_orientation: wish.heading.is_none(), ..Controls::default() };
        let placement = Site { heading, ..Site::on(point, turf.up) }
            .rest(&grab, &controls, &settings, &Only(level, &|solid| turf.includes(solid)))
            .ok_or_else(|| miss(Refusal::Unsupported, None))?;
        if let Some(blocked) = placement.blocked {
            return Err(miss(Refusal::Blocked(blocked), Some(placement.corners)));
        }
        let (draft, mut fit) = (Draft::resume(level, &self.pending), self.clear(level, model, wish, &grab, placement)?);
        let is_judged = grab.prop.profile.apply(&settings).rest_on == RestOn::Shape
            && !grab.is_planted()
            && grab.body.longest() > 0.0;
        // What is well balanced needs none of the audit's finer questions.
        let stands = |here: MeasuredProp<Id>| {
            let (world, turned) = (World::new(&draft, &settings, &here.prop), Turned::still(&here));
            Stance::new(&here, &turned, &world, Demands::BALANCE).flaw(here.body.pivot, 0.0).is_none()
                || is_lodged(&here, &self.settings, &draft)
        };
        if !is_judged || stands(MeasuredProp::standing(fit.prop.clone())) {
            return Ok(fit);
        }
        let from = Spot { rotation: fit.placement.rotation * wish.rotation.inverse(), pivot: fit.placement.pivot };
        let spot = (wish.may_tip && turf.up == DVec3::Y).then(|| lodged(&grab, from, &self.settings, &draft)).flatten();
        let spot = spot.filter(|spot| spot.pivot.distance(from.pivot) <= grab.body.longest());
        let spot = spot.ok_or_else(|| miss(Refusal::Unsupported, Some(fit.placement.corners)))?;
        let placement =
            Placement { contact: fit.placement.contact, stands: Some(true), ..grab.at(spot.rotation, spot.pivot) };
        (fit.prop, fit.placement) = (grab.moved_to(&placement), wish.of_model(placement));
        Ok(fit)
    }

    /// A wish's shape at a placement, unless it is inside something there.
    pub fn clear<L: Level<Id = Id> + ?Sized>(
        &self,
        level: &L,
        model: &Model<Id>,
        wish: &Wish,
        grab: &MeasuredProp<Id>,
        placement: Placement<Id>,
    ) -> Result<Fit<Id>, Miss<Id>> {
        let (here, draft) = (MeasuredProp::standing(grab.moved_to(&placement)), Draft::resume(level, &self.pending));
        let (world, turned) = (World::new(&draft, &self.settings, &here.prop), Turned::still(&here));
        let probe = Probe::new(&here.body, &turned);
        let is_its_bed = |solid: &Solid<Id>| !self.has_added(solid.prop()) && self.turf.includes(solid);
        if let Some(other) =
            probe.inside_where(here.body.pivot, &world, |solid| !(grab.is_planted() && is_its_bed(solid))).next()
        {
            return Err(miss(Refusal::Blocked(Blocked::By(other.prop())), Some(placement.corners)));
        }
        // Only a prop that has really sunk says so in its profile.
        let is_sunk = || {
            probe.inside(here.body.pivot, &world).next().is_some()
                || (self.turf.is_the_plane() && here.bounds().min.y < self.turf.start.point.y - CONTACT)
        };
        let profile = Profile {
            bedded: (wish.bedded && !model.grab.is_bedded() && is_sunk()).then_some(true),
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

/// A plan that does nothing, and says why.
pub fn refused<Id>(name: &str, refusal: Refusal<Id>) -> Plan<Id> {
    Plan { skipped: vec![*miss(refusal, None)], ..Plan::new(name, []) }
}
