//! The packed members in one square of a layout, as plain data.

use crate::level::{Key, Pose};
use glam::{DQuat, DVec3, DVec4, I64Vec3, IVec4};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Whole numbers are short, and the same pose always gives the same ones. A position is kept to a quarter of a millimetre.
const STEPS_IN_A_METRE: f64 = 4096.0;
const STEPS_IN_A_UNIT: f64 = (1 << 19) as f64;

/// The packed members in one square of a layout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// Its column and its row.
    pub place: [i64; 2],
    /// The models that it has instances of.
    pub models: Vec<CellModel>,
    /// In the order of their keys.
    pub instances: Vec<Instance>,
}

/// What some of a cell's instances have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellModel {
    /// Its entry's name.
    pub name: String,
    /// The prefab, as [`Level::prefab`](crate::Level::prefab) knows it.
    pub source: String,
    /// They are bedded in, though the prefab's profile does not say so.
    pub is_bedded: bool,
    /// They are drawn up to this many metres from the camera.
    pub draw_distance: f64,
}

/// One packed member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    /// Its place in the layout.
    pub key: Key,
    /// Its place among the cell's models.
    pub model: u32,
    /// Its pivot in the world.
    pub position: [i64; 3],
    turn: [i32; 4],
    scale: i32,
}

/// What a plan asks a host to store in one square.
#[derive(Clone, Debug, PartialEq)]
pub struct CellChange {
    /// The square's column and row.
    pub place: [i64; 2],
    /// `None` empties it.
    pub cell: Option<Arc<Cell>>,
}

impl Instance {
    /// The pose starts from the model's authored one.
    pub(crate) fn new(key: Key, model: u32, pose: &Pose<()>) -> Self {
        let turn = DVec4::from(if pose.turn.w < 0.0 { -pose.turn } else { pose.turn });
        Self {
            key,
            model,
            position: (pose.position * STEPS_IN_A_METRE).round().as_i64vec3().to_array(),
            turn: (turn * STEPS_IN_A_UNIT).round().as_ivec4().to_array(),
            scale: (pose.scale * STEPS_IN_A_UNIT).round() as i32,
        }
    }

    /// Its pose, for a root of this id.
    pub fn pose<Id>(&self, id: Id) -> Pose<Id> {
        Pose {
            id,
            position: I64Vec3::from(self.position).as_dvec3() / STEPS_IN_A_METRE,
            turn: DQuat::from_vec4(IVec4::from(self.turn).as_dvec4().normalize_or(DVec4::W)),
            scale: f64::from(self.scale) / STEPS_IN_A_UNIT,
            stretch: DVec3::ONE,
        }
    }
}

impl Cell {
    /// A cell of some instances, each with its model.
    pub fn new<'a>(place: [i64; 2], members: impl IntoIterator<Item = (&'a CellModel, Instance)>) -> Self {
        let mut members: Vec<(&CellModel, Instance)> = members.into_iter().collect();
        members.sort_unstable_by_key(|(_, instance)| instance.key);
        members.dedup_by_key(|(_, instance)| instance.key);
        let (mut models, mut instances) = (Vec::<&CellModel>::new(), Vec::with_capacity(members.len()));
        for (model, instance) in members {
            let known = models.iter().position(|other| std::ptr::eq(*other, model) || *other == model);
            let model = known.unwrap_or_else(|| {
                models.push(model);
                models.len() - 1
            });
            instances.push(Instance { model: model as u32, ..instance });
        }
        Self { place, models: models.into_iter().cloned().collect(), instances }
    }

    /// Its instances, each with its model.
    pub fn members(&self) -> impl Iterator<Item = (&CellModel, Instance)> {
        self.instances.iter().filter_map(|instance| Some((self.models.get(instance.model as usize)?, *instance)))
    }

    /// The member that has a key.
    pub fn member(&self, key: Key) -> Option<(&CellModel, Instance)> {
        let instance = self.instances[self.instances.binary_search_by_key(&key, |instance| instance.key).ok()?];
        Some((self.models.get(instance.model as usize)?, instance))
    }

    /// Whether it is one that [`new`](Self::new) could have made.
    pub fn is_sound(&self) -> bool {
        self.instances.is_sorted_by(|a, b| a.key < b.key)
            && self.instances.iter().all(|instance| (instance.model as usize) < self.models.len() && instance.scale > 0)
            && self.models.iter().all(|model| model.draw_distance >= 0.0)
    }
}
