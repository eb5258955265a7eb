//! What is worked out once, when a drag begins.

pub mod body;
mod footing;
mod snap_point;

use crate::prop::Prop;
use crate::scene::Scene;
use crate::settings::Aim;
use crate::stage::frame::SurfaceFrame;
use crate::stage::world::World;
use crate::view::View;
use body::{Body, Side};
use footing::Footing;
use glam::{DAffine3, DQuat, DVec2, DVec3};

#[derive(Clone, Debug)]
pub struct Grab<Id> {
    pub prop: Prop<Id>,
    pub body: Body,
    pub footing: Footing<Id>,
    /// The grabbed point, from the pivot.
    pub point: DVec3,
    /// The point that snaps, from the pivot.
    pub snap_point: DVec3,
    /// From the cursor to the pixel that the aim passes through.
    pub aim_offset: DVec2,
    /// From the camera to the grabbed point.
    pub distance: f64,
    /// It was not in the scene at the grab.
    pub is_fresh: bool,
}

impl<Id: Copy> Grab<Id> {
    /// A prop of the scene, pressed at a point in the world.
    pub fn pressed<S: Scene<Id = Id>>(prop: Prop<Id>, point: DVec3, view: &View, world: &World<S>) -> Self {
        let body = Body::measure(&prop);
        let footing = footing::footing(&body, prop.profile.sink.unwrap_or(0.0), world);
        let offset = point - body.pivot;
        let snap_point =
            snap_point::snap_point(&body, offset, &footing.frame, body.up(footing.side), view, &world.settings);
        let distance = view.project(point).map_or(view.eye(), |pixel| view.ray(pixel).origin).distance(point);
        let mut grab =
            Self { prop, body, footing, point: offset, snap_point, aim_offset: DVec2::ZERO, distance, is_fresh: false };
        if world.settings.aim == Aim::Foot
            && let (Some(foot), Some(cursor)) = (view.project(grab.standing_point()), view.project(point))
        {
            grab.aim_offset = foot - cursor;
        }
        grab
    }

    /// A prop that is not in the scene yet, held by its foot.
    pub fn fresh(prop: Prop<Id>, view: &View) -> Self {
        let grab = Self::standing(prop);
        Self { distance: view.eye().distance(grab.body.pivot + grab.point), is_fresh: true, ..grab }
    }

    /// A prop on its lowest side, whatever is round it.
    pub fn standing(prop: Prop<Id>) -> Self {
        let body = Body::measure(&prop);
        let footing = Footing { side: body.sides()[0], on: None, frame: SurfaceFrame::WORLD };
        let point = body.foot(footing.side);
        Self {
            prop,
            body,
            footing,
            point,
            snap_point: DVec3::ZERO,
            aim_offset: DVec2::ZERO,
            distance: 0.0,
            is_fresh: false,
        }
    }

    /// The same grab of a prop that has grown about its pivot.
    pub fn scaled(&self, scale: f64) -> Self {
        let mut grab = self.clone();
        let growth = DAffine3::from_scale_rotation_translation(
            DVec3::splat(scale),
            DQuat::IDENTITY,
            self.body.pivot * (1.0 - scale),
        );
        for root in &mut grab.prop.roots {
            root.transform = growth * root.transform;
            root.meshes.iter_mut().for_each(|(_, place)| *place = growth * *place);
        }
        Self { body: Body::measure(&grab.prop), point: self.point * scale, snap_point: self.snap_point * scale, ..grab }
    }

    pub fn sink(&self) -> f64 {
        self.prop.profile.sink.unwrap_or(0.0)
    }

    /// The direction that is up from the surface that the prop left.
    pub fn up(&self) -> DVec3 {
        self.body.up(self.footing.side)
    }

    /// Where the foot meets that surface, in the world.
    pub fn standing_point(&self) -> DVec3 {
        self.body.pivot + self.body.foot(self.footing.side) + self.up() * self.sink()
    }

    /// The side that rests after `tips` presses of the tip key.
    pub fn tipped_side(&self, tips: usize) -> Side {
        let sides = self.body.sides();
        let start = sides.iter().position(|&side| side == self.footing.side).unwrap_or(0);
        sides[(start + tips) % sides.len()]
    }
}
