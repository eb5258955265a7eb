use super::Role;
use super::body::{Body, Side};
use super::footing::{Footing, footing};
use super::mass::Mass;
use super::surface_frame::SurfaceFrame;
use super::{Description, Foot, Kind, Placement, Profile, Prop, RestOn, Scene, Settings, Turned, World};
use crate::geometry::Bounds;
use crate::geometry::balance::ConvexHull;
use crate::geometry::tolerance::CONTACT;
use glam::{DAffine3, DQuat, DVec3};
use std::sync::Arc;

/// A prop as it was measured, once, when it was taken up.
#[derive(Clone, Debug)]
pub struct MeasuredProp<Id> {
    pub prop: Prop<Id>,
    pub body: Body,
    /// What its first root is.
    pub description: Description,
    pub footing: Footing<Id>,
    /// The grabbed point, from the pivot.
    pub point: DVec3,
    /// The point that snaps, from the pivot.
    pub snap_point: DVec3,
    mass: Arc<Mass>,
}

impl<Id: Copy> MeasuredProp<Id> {
    /// A prop on the side that lies against something in the scene.
    pub fn resting<S: Scene<Id = Id>>(prop: Prop<Id>, world: &World<S>) -> Self {
        let measured = Self::standing(prop);
        Self { footing: footing(&measured.body, measured.back(), measured.sink(), world), ..measured }
    }

    /// A prop on its lowest side, whatever is round it.
    pub fn standing(mut prop: Prop<Id>) -> Self {
        let body = Body::measure(&prop);
        let mut description = match prop.is_several() {
            false => Description::of(&prop, &body),
            true => Description::of(
                &prop,
                &Body::measure(&Prop { roots: prop.roots[..1].to_vec(), ..Prop::new(prop.id(), DAffine3::IDENTITY) }),
            ),
        };
        if prop.is_several() {
            description.foot = body.own.centre().with_y(body.own.min.y);
        }
        prop.profile.bedded = prop.profile.bedded.or((description.kind == Kind::Planted).then_some(true));
        let footing = Footing { side: body.sides()[0], on: None, frame: SurfaceFrame::WORLD };
        let zero = DVec3::ZERO;
        let measured = Self { prop, body, description, footing, point: zero, snap_point: zero, mass: Arc::default() };
        Self { point: measured.foot(footing.side), ..measured }
    }

    /// The same under another name, resting on nothing.
    pub fn renamed<New: Copy>(self, id: New) -> MeasuredProp<New> {
        let Self { prop, body, description, footing: Footing { side, frame, .. }, point, snap_point, mass } = self;
        MeasuredProp {
            prop: prop.renamed(id),
            body,
            description,
            footing: Footing { side, on: None, frame },
            point,
            snap_point,
            mass,
        }
    }

    /// The same grab of a prop that has grown about its pivot.
    pub fn scaled(&self, scale: f64) -> Self {
        let offset = self.body.pivot * (1.0 - scale);
        let growth = DAffine3::from_scale_rotation_translation(DVec3::splat(scale), DQuat::IDENTITY, offset);
        let (point, snap_point) = (self.point * scale, self.snap_point * scale);
        Self { footing: self.footing, point, snap_point, ..Self::standing(self.prop.clone().shifted(&growth)) }
    }

    /// The point of a side that is put where the aim is, from the pivot.
    pub fn foot(&self, side: Side) -> DVec3 {
        if side == Side::BOTTOM { self.body.axes * self.description.foot } else { self.body.middle(side) }
    }

    /// The way that its front faces, in the world.
    pub fn forward(&self) -> DVec3 {
        self.body.up(self.description.front.back())
    }

    /// The side that goes against a wall, if it has one.
    pub fn back(&self) -> Option<Side> {
        self.description.has_back.then(|| self.description.front.back())
    }

    /// How far apart its copies are along its own axes. Only kit pieces may overlap, so any other goes by its box.
    pub fn pitch(&self) -> DVec3 {
        let (size, module) = (self.body.own.size(), self.description.module);
        if self.prop.is_kit() { DVec3::new(module.x, size.y, module.y) } else { size }
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.description.kind == kind
    }

    /// Whether it is made for a wall or a ceiling.
    pub fn is_made_to_hang(&self) -> bool {
        self.is(Kind::Hangs) || self.is(Kind::Dangles)
    }

    /// The prop exactly where it was.
    pub fn at_start(&self) -> Placement<Id> {
        let mut placement = Placement { pivot: self.body.pivot, ..Turned::still(self).at(self, self.body.pivot) };
        for (pose, root) in placement.poses.iter_mut().zip(&self.prop.roots) {
            pose.position = root.transform.translation;
        }
        placement
    }

    /// The prop at one of its placements.
    pub fn moved_to(&self, Placement { pivot, rotation, .. }: &Placement<Id>) -> Prop<Id> {
        self.prop.clone().shifted(&DAffine3::from_rotation_translation(*rotation, *pivot - *rotation * self.body.pivot))
    }

    /// The prop turned about its pivot, with that here and nothing under it.
    pub fn at(&self, rotation: DQuat, pivot: DVec3) -> Placement<Id> {
        Turned::by(self, rotation).at(self, pivot)
    }

    /// Its convex hull, from the pivot.
    pub fn hull(&self) -> &ConvexHull {
        self.mass.hull(&self.prop, &self.body)
    }

    pub fn toes(&self, side: Side) -> [DVec3; 4] {
        self.mass.toes(&self.prop, &self.body, side).lowest
    }

    pub fn low_toes(&self, side: Side) -> [DVec3; 4] {
        self.mass.toes(&self.prop, &self.body, side).low
    }

    pub fn base(&self, side: Side) -> &[DVec3] {
        self.mass.base(&self.prop, &self.body, side)
    }

    /// Its box in the world.
    pub fn bounds(&self) -> Bounds {
        self.body.aligned.moved(self.body.pivot)
    }

    /// Whether a wall or a ceiling of this size holds it: it is made to hang, or is under a quarter as bulky.
    pub fn can_hang_on(&self, size: DVec3) -> bool {
        // A thin wall is as strong as a thick one.
        let mut sides = size.to_array();
        sides.sort_by(f64::total_cmp);
        let bulk = sides[0].max(sides[1].min(self.body.longest())) * sides[1] * sides[2];
        let is_made_to = self.is_made_to_hang() && size.length() >= self.body.own.size().length() * 0.5;
        is_made_to || self.body.own.size().element_product() < 0.25 * bulk
    }

    pub fn is_bedded(&self) -> bool {
        self.prop.profile.bedded == Some(true)
    }

    /// Whether its profile puts it into the surface, so that it stands as it is.
    pub fn is_embedded(&self) -> bool {
        self.sink() != 0.0 || self.is_bedded()
    }

    /// Whether its profile puts it into what it stands on, in any way.
    pub fn is_planted(&self) -> bool {
        self.is_embedded() || matches!(self.prop.profile.rest_on, Some(RestOn::Pivot | RestOn::Grid))
    }

    /// The settings with the grid that `fit_grid` gives it while `side` rests.
    pub fn fitted(&self, side: Side, settings: &Settings) -> Settings {
        const MOST_HALVINGS: f64 = 10.0;
        let narrow = self.body.widths(side).0 + CONTACT;
        let fits =
            settings.fit_grid && narrow > 2.0 * CONTACT && self.prop.profile.apply(settings).rest_on != RestOn::Grid;
        let halvings = if fits { (settings.grid_size / narrow).log2().ceil().clamp(0.0, MOST_HALVINGS) } else { 0.0 };
        Settings { grid_size: settings.grid_size / halvings.exp2(), ..*settings }
    }

    pub fn sink(&self) -> f64 {
        self.prop.profile.sink.unwrap_or(0.0)
    }

    /// The moves out of a surface that its profile allows for: up, along its own up, and out of its bed.
    pub fn sinkings(&self) -> impl Iterator<Item = DVec3> + use<Id> {
        let most = if self.is(Kind::Planted) { 0.5 * self.body.own.size().y } else { f64::INFINITY };
        let bed =
            DVec3::Y * if self.is_bedded() { self.body.widths(Side::BOTTOM).1.min(most) + self.sink() } else { 0.0 };
        [DVec3::Y * self.sink(), self.body.axes.y_axis * self.sink(), bed]
            .into_iter()
            .filter(|offset| *offset != DVec3::ZERO)
    }

    /// The direction that is up from the surface that the prop left.
    pub fn up(&self) -> DVec3 {
        self.body.up(self.footing.side)
    }

    /// Where the foot meets that surface, in the world.
    pub fn standing_point(&self) -> DVec3 {
        self.body.pivot + self.foot(self.footing.side) + self.up() * self.sink()
    }

    /// The side that rests after `tips` presses of the tip key.
    pub fn tipped_side(&self, tips: usize) -> Side {
        let sides = self.body.sides();
        let start = sides.iter().position(|&side| side == self.footing.side).unwrap_or(0);
        sides[(start + tips) % sides.len()]
    }
}

impl<Id: Copy> Prop<Id> {
    /// The least box round it along the world's axes.
    pub fn bounds(&self) -> Bounds {
        MeasuredProp::standing(self.clone()).bounds()
    }

    /// What its first root is.
    pub fn description(&self) -> Description {
        MeasuredProp::standing(self.clone()).description
    }

    /// Its profile, with the value in force in each field that is not set.
    pub fn profile_in_force(&self, settings: &Settings) -> Profile {
        let measured = MeasuredProp::standing(self.clone());
        let MeasuredProp { prop, description, .. } = &measured;
        let Settings { surface_align, rest_on, snap_by, .. } = prop.profile.apply(settings);
        prop.profile.or(&Profile {
            kind: Some(description.kind),
            front: Some(description.front),
            foot: Some(Foot::Base),
            module: Some(description.module.max_element()),
            role: Some(Role::of(&measured, "")),
            bedded: Some(false),
            locked: Some(false),
            collidable: Some(true),
            surface_align: Some(surface_align),
            rest_on: Some(rest_on),
            snap_by: Some(snap_by),
            sink: Some(0.0),
            min_slope: Some(0.0),
            max_slope: Some(180.0),
            audit: Some(true),
        })
    }

    /// Where it is, as a placement to start a step from.
    pub fn placement(&self) -> Placement<Id> {
        MeasuredProp::standing(self.clone()).at_start()
    }
}
