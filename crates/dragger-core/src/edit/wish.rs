use super::stock::Model;
use crate::level::body::Side;
use crate::level::{MeasuredProp, Placement, Pose, Profile, Prop};
use glam::{DQuat, DVec3};

/// One prop that is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    /// On the surface, or over it.
    pub point: DVec3,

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
        let Prop { profile, .. } = model.measured.prop;
        let pose = Pose {
            id: model.measured.prop.id(),
            position: model.measured.body.pivot,
            turn: self.rotation,
            scale: self.scale,
            stretch: self.stretch,
        };
        let profile = Profile { bedded: self.bedded.then_some(true).or(profile.bedded), ..profile };
        let mut measured = MeasuredProp::standing(model.measured.prop.clone().posed(&pose).with_profile(profile));
        measured.footing.side = self.side.unwrap_or(measured.footing.side);
        measured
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
