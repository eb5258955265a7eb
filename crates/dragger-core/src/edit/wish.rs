use super::dice::Dice;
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
    /// `point` is its pivot, and it does not come to rest.
    pub is_exact: bool,
    /// It may overlap others that may, as kit pieces do.
    pub may_overlap: bool,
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
            is_exact: false,
            may_overlap: false,
        }
    }

    /// A number that is the same for the same wish of the same model, to a tenth of a millimetre.
    pub fn stamp(&self, model: &str) -> u64 {
        let Self { point, rotation, scale, stretch, heading, side, bedded, may_tip, is_exact, may_overlap } = *self;
        let numbers = [point.to_array(), stretch.to_array()]
            .into_iter()
            .flatten()
            .chain(rotation.to_array())
            .chain([scale, heading.unwrap_or(1e6)]);
        let flags = [bedded, may_tip, is_exact, may_overlap]
            .map(i64::from)
            .into_iter()
            .chain(side.map(|side| side.index() as i64));
        Dice::new(0)
            .with(
                numbers
                    .map(|number| (number * 1e4 + 0.123).floor() as i64)
                    .chain(flags)
                    .chain(model.bytes().map(i64::from)),
            )
            .digest()
    }

    /// The same piece, less some metres at its start and at its end. It is `length` long along `way`, which is its own `axis`.
    pub fn shortened(mut self, way: DVec3, axis: usize, length: f64, [start, end]: [f64; 2]) -> Self {
        self.point += way * (start - end) * 0.5;
        self.stretch[axis] *= (length - start - end) / length;
        self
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
