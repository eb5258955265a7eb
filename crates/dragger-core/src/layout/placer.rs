//! Where a wish comes to rest on a layout's surface. Nothing else in the level has a say in that.

use crate::edit::stock::Model;
use crate::edit::wish::Wish;
use crate::geometry::Solid;
use crate::geometry::tolerance::CONTACT;
use crate::level::{
    Blocked, Contact, Draft, Identity, MeasuredProp, Only, Overlap, Placement, Profile, Prop, Refusal, RestOn, Scene,
    Settings, Skipped, Turned, World,
};
use crate::place::topple::{RigidPose, let_go};
use crate::place::{Controls, Site, SurfaceFilter};
use crate::support::{Probe, stands_clear};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use std::sync::Arc;

/// A prop that has found its pose.
#[derive(Clone, Debug)]
pub struct Fit<Id> {
    pub placement: Placement<Id>,
    /// As it is there.
    pub measured: MeasuredProp<Id>,
    /// What is to be written on it.
    pub profile: Profile,
    /// The judge has seen it on its surface.
    pub is_judged: bool,
}

impl<Id: Identity> Fit<Id> {
    /// A piece of some length along a way, where it lies, less so many metres at its start and at its end.
    pub fn cut_short(&self, way: DVec3, length: f64, [start, end]: [f64; 2]) -> Self {
        let squeeze =
            DMat3::IDENTITY - DMat3::from_cols(way * way.x, way * way.y, way * way.z) * ((start + end) / length);
        let middle = self.measured.bounds().centre();
        let shift = DAffine3::from_mat3_translation(squeeze, middle - squeeze * middle + way * 0.5 * (start - end));
        Self {
            measured: MeasuredProp::standing(self.measured.prop.clone().shifted(&shift)),
            placement: self.placement.clone(),
            ..*self
        }
    }
}

pub type Miss<Id> = Box<Skipped<Id>>;
pub type Outcome<Id> = Result<Arc<Fit<Id>>, Miss<Id>>;

pub fn miss<Id>(refusal: Refusal<Id>, corners: Option<[DVec3; 8]>) -> Miss<Id> {
    Box::new(Skipped { prop: None, refusal, corners })
}

#[derive(Clone, Debug)]
pub struct Placer<Id> {
    pub surface: SurfaceFilter<Id>,
    pub settings: Settings,
    /// One for each of the layout's entries.
    pub models: Vec<Model<Id>>,
}

impl<Id: Identity> Placer<Id> {
    pub fn pose<S: Scene<Id = Id> + ?Sized>(
        &self,
        level: &S,
        model: &Model<Id>,
        wish: &Wish,
    ) -> Result<Fit<Id>, Miss<Id>> {
        let (measured, surface) = (wish.shape(model), &self.surface);
        let includes = |solid: &Solid<Id>| surface.includes(solid);
        let ground = Only(level, &includes);
        if wish.is_exact {
            let contact = Some(Contact { point: wish.point, ..surface.start });
            return Ok(self.fit(
                level,
                model,
                wish,
                &measured,
                Placement { contact, ..measured.at(DQuat::IDENTITY, wish.point) },
            ));
        }
        let settings = Settings {
            use_ground: surface.is_the_plane(),
            square_to_surface: self.settings.square_to_surface && surface.up != DVec3::Y,
            overlap: Overlap::Allow,
            carry: false,
            grid_size: 0.0,
            ..self.settings
        };
        let heading = wish.heading.unwrap_or(0.0);
        let controls = Controls {
            laying_out: true,
            beds_in_floors: true,
            keep_orientation: wish.heading.is_none(),
            ..Controls::default()
        };
        let placement = Site { heading, ..Site::on(wish.point, surface.up) }
            .rest(&measured, &controls, &settings, &ground)
            .ok_or_else(|| miss(Refusal::Unsupported, None))?;
        if let Some(blocked) = placement.blocked {
            return Err(miss(Refusal::Blocked(blocked), Some(placement.corners)));
        }
        let fit = self.fit(level, model, wish, &measured, placement);
        let is_judged = measured.prop.profile.apply(&settings).rest_on == RestOn::Shape
            && !measured.is_planted()
            && measured.body.longest() > 0.0;
        if !is_judged || stands_clear(&fit.measured, &World::by_shape(&ground, &settings, &measured.prop)) {
            return Ok(Fit { is_judged, ..fit });
        }
        // A tree that would fall if it leaned with the hill stands upright, as it does in a drag.
        let is_tall =
            measured.body.own.size()[measured.footing.side.axis] > measured.body.widths(measured.footing.side).1;
        if is_tall && wish.heading.is_some() && surface.up == DVec3::Y {
            let rotation = DQuat::from_rotation_y(heading.to_radians()) * wish.rotation;
            if let Ok(upright) = self.pose(level, model, &Wish { rotation, heading: None, may_tip: false, ..*wish }) {
                return Ok(upright);
            }
        }
        let from = RigidPose { rotation: fit.placement.rotation * wish.rotation.inverse(), pivot: fit.placement.pivot };
        let pose =
            (wish.may_tip && surface.up == DVec3::Y).then(|| let_go(&measured, from, &settings, &ground)).flatten();
        let pose = pose.filter(|pose| pose.pivot.distance(from.pivot) <= measured.body.longest());
        let pose = pose.ok_or_else(|| miss(Refusal::Unsupported, Some(fit.placement.corners)))?;
        let tipped = Placement { contact: fit.placement.contact, ..measured.at(pose.rotation, pose.pivot) };
        Ok(Fit { is_judged: true, ..self.fit(level, model, wish, &measured, tipped) })
    }

    fn fit<S: Scene<Id = Id> + ?Sized>(
        &self,
        level: &S,
        model: &Model<Id>,
        wish: &Wish,
        shape: &MeasuredProp<Id>,
        placement: Placement<Id>,
    ) -> Fit<Id> {
        let mut profile = Profile { rest_on: wish.may_overlap.then_some(RestOn::Grid), ..Profile::default() };
        let prop: Prop<Id> = shape.moved_to(&placement);
        let measured = MeasuredProp::standing(Prop { profile: profile.or(&prop.profile), ..prop });
        // Only a prop that has really sunk says so in its profile.
        let is_sunk = || {
            let (draft, turned) = (Draft::new(level), Turned::still(&measured));
            let (probe, world) =
                (Probe::new(&measured.body, &turned), World::new(&draft, &self.settings, &measured.prop));
            probe.inside_where(measured.body.pivot, &world, |solid| self.surface.includes(solid)).next().is_some()
                || (self.surface.is_the_plane() && measured.bounds().min.y < self.surface.start.point.y - CONTACT)
        };
        profile.bedded = (wish.bedded && !model.measured.is_bedded() && is_sunk()).then_some(true);
        Fit {
            placement: wish.of_model(Placement { stands: Some(true), ..placement }),
            measured,
            profile,
            is_judged: false,
        }
    }

    /// The same fit, unless it is inside something. `is_a_fellow` admits the layout's own props.
    pub fn clear(
        &self,
        fit: Arc<Fit<Id>>,
        around: &impl Scene<Id = Id>,
        is_a_fellow: impl Fn(Id) -> bool,
    ) -> Outcome<Id> {
        let (here, own) = (&fit.measured, fit.measured.bounds());
        let is_flat = own.size().y < 0.25 * own.size().x.min(own.size().z);
        let is_in_the_way = |solid: &Solid<Id>| {
            let is_its_bed = (fit.is_judged || here.is_planted()) && self.surface.includes(solid);
            let is_on_it = is_flat && solid.bounds().min.y > own.centre().y && self.is_set_in(solid, own.max.y);
            is_a_fellow(solid.prop()) || !(is_its_bed || is_on_it)
        };
        let (world, turned) = (World::new(around, &self.settings, &here.prop), Turned::still(here));
        let other = Probe::new(&here.body, &turned)
            .inside_where(here.body.pivot, &world, is_in_the_way)
            .next()
            .map(Solid::prop);
        other.map_or(Ok(fit.clone()), |other| {
            Err(miss(Refusal::Blocked(Blocked::By(other)), Some(fit.placement.corners)))
        })
    }

    /// Whether something reaches no more than a finger's breadth below the top of a tile.
    fn is_set_in(&self, solid: &Solid<Id>, top: f64) -> bool {
        !solid.is_terrain() && solid.bounds().min.y > top - crate::support::judge::GIVE
    }
}
