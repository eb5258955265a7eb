//! A model as a recipe handles it: standing as it would on a table, with its front to +Z.

use crate::edit::stock::Model;
use crate::edit::wish::Wish;
use crate::geometry::Mesh;
use crate::geometry::balance::{outline, overhang};
use crate::geometry::tolerance::AGAINST;
use crate::level::recipe::{Item, RecipeError, Rule};
use crate::level::{MeasuredProp, Placement, Prop, PropSet, Settings};
use crate::place::topple::{RigidPose, let_go};
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};
use std::f64::consts::FRAC_PI_2;

/// What is taller than this many metres is a tree or a post, and is never laid down.
const TALLEST_LAID: f64 = 1.8;
const PROBES: usize = 8;
/// What a tilt of this many radians would topple is not made to stand.
const LEAST_TILT: f64 = 0.08;

pub struct Piece {
    pub model: String,
    pub measured: MeasuredProp<u32>,
    pub size: DVec3,
    /// From the pivot to the middle of its box's underside.
    foot: DVec3,
    /// From that to some points of its outline, and of what it stands on.
    pub rim: Vec<DVec3>,
    pub toes: Vec<DVec3>,
    wish: Wish,
}

/// The turn about the vertical that takes +Z to a direction.
pub fn heading_of(direction: DVec3) -> f64 {
    direction.x.atan2(direction.z)
}

/// The outline from above of what is within `height` of the lowest, from the pivot.
fn underside(measured: &MeasuredProp<u32>, height: f64) -> Vec<DVec2> {
    let low = measured.hull().corners.iter().filter(|corner| corner.y <= measured.body.aligned.min.y + height);
    outline(low.map(|corner| corner.xz()).collect())
}

/// The turn that lays a model down, if its pivot is not at its foot and it would topple as it was authored.
fn repose(measured: &MeasuredProp<u32>) -> Option<DQuat> {
    let (bounds, centre) = (measured.body.aligned, measured.hull().centre);
    let (base, sway) = (underside(measured, 0.02 * bounds.size().y), LEAST_TILT * (centre.y - bounds.min.y));
    let holds = |way: DVec2| overhang(&base, centre.xz() + way * sway) == Some(DVec2::ZERO);
    let is_made_to_stand = bounds.min.y.abs() <= AGAINST.max(0.05 * bounds.size().y) || bounds.size().y > TALLEST_LAID;
    if measured.is_planted() || is_made_to_stand || DVec2::AXES.into_iter().all(|way| holds(way) && holds(-way)) {
        return None;
    }
    let (reach, mut table) = (bounds.size().length() + centre.length(), PropSet::default());
    let beneath = DAffine3::from_translation(DVec3::NEG_Y * 4.0 * reach);
    table.insert(Prop::new(1, beneath).with_mesh(Mesh::cuboid(DVec3::splat(8.0 * reach)).into(), beneath));
    let drop = |axis: DVec3| {
        let from = RigidPose { rotation: DQuat::from_axis_angle(axis, FRAC_PI_2), pivot: DVec3::Y * reach };
        let_go(measured, from, &Settings { use_ground: false, ..Settings::default() }, &table)
    };
    let height = |spot: &RigidPose| (spot.pivot + spot.rotation * centre).y;
    [DVec3::X, DVec3::Z]
        .into_iter()
        .filter_map(drop)
        .min_by(|a, b| height(a).total_cmp(&height(b)))
        .map(|spot| spot.rotation)
}

impl Piece {
    pub fn new(name: &str, prefab: Option<Prop<u32>>, item: &Item) -> Result<Self, RecipeError> {
        let prefab =
            prefab.ok_or_else(|| RecipeError::new(format!("There is no model \"{name}\". Correct its path.")))?;
        let (profile, scale) = (item.profile().or(&prefab.profile), item.scale);

        let hangs = item.rules.iter().any(|rule| matches!(rule, Rule::Hang(..)));
        let model = Model {
            name: name.to_owned(),
            weight: 1.0,
            measured: MeasuredProp::standing(prefab.with_profile(profile)),
        };
        let forward = model.measured.forward();
        if !model.measured.body.longest().is_normal() {
            return Err(RecipeError::new(format!("The model \"{name}\" has no shape. Use one with a mesh.")));
        }
        let mut wish = Wish { rotation: DQuat::from_rotation_y(-heading_of(forward)), scale, ..Wish::at(DVec3::ZERO) };
        if !hangs && let Some(tip) = repose(&wish.shape(&model)) {
            wish.rotation = tip * wish.rotation;
        }
        let measured = wish.shape(&model);
        let (size, foot) =
            (measured.body.aligned.size(), measured.body.aligned.centre().with_y(measured.body.aligned.min.y));
        let probes = |points: Vec<DVec2>| {
            let ways =
                (0..PROBES).map(|way| DVec2::from_angle((way as f64 + 0.5) * std::f64::consts::TAU / PROBES as f64));
            let furthest = |way: DVec2| points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
            let mut probes: Vec<DVec3> =
                ways.filter_map(furthest).map(|at| DVec3::new(at.x - foot.x, 0.0, at.y - foot.z)).collect();
            probes.dedup();
            probes
        };
        let (rim, toes) = (probes(underside(&measured, size.y)), probes(underside(&measured, 0.02 * size.y)));
        Ok(Self { model: model.name, measured, size, foot, rim, toes, wish })
    }

    /// Upright, with the middle of its underside at a point.
    pub fn at(&self, foot: DVec3, heading: f64) -> RigidPose {
        let rotation = DQuat::from_rotation_y(heading);
        RigidPose { rotation, pivot: foot - rotation * self.foot }
    }

    /// Half its width, the wider way.
    pub fn radius(&self) -> f64 {
        0.5 * self.size.x.max(self.size.z)
    }

    /// A spot, as a placement of the model as it was authored.
    pub fn placement(&self, spot: RigidPose) -> Placement<u32> {
        self.wish.of_model(self.measured.at(spot.rotation, spot.pivot))
    }
}
