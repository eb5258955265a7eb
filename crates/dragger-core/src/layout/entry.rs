//! From a tool's picks to a layout's entries, and from those back to models.

use super::item::key_of;
use crate::edit::stock::Model;
use crate::level::layout::{Bed, Girth};
use crate::level::{Entry, Keeping, Layout, Level, MeasuredProp, Pick, Refusal, Settings, Shape};
use glam::{DAffine3, DVec3};

pub fn salt_of(name: &str) -> u64 {
    key_of(name.bytes().map(i64::from))
}

/// Where a new layout's node goes. Rounding a little off the half keeps hosts from disagreeing about it.
pub fn frame_near(point: DVec3) -> DAffine3 {
    DAffine3::from_translation((point + 0.01).round())
}

impl Layout {
    /// A layout of those picks that the level has and that have a weight.
    pub(crate) fn new<L: Level + ?Sized>(
        level: &L,
        shape: Shape,
        picks: &[Pick],
        bed: Bed,
        settings: &Settings,
    ) -> Result<Self, Refusal<L::Id>> {
        let ages = level.layouts().into_iter().filter_map(|id| Some(level.layout(id)?.stored().age.saturating_add(1)));
        let mut layout = Self {
            frame: frame_near(shape.points().first().copied().unwrap_or_default()),
            shape,
            entries: Vec::new(),
            density: 1.0,
            keeping: Keeping::default(),
            settings: *settings,
            bed,
            age: ages.max().unwrap_or(0),
            laid: Vec::new(),
            deleted: Vec::new(),
        };
        picks
            .iter()
            .filter(|pick| pick.weight.is_normal() && pick.weight > 0.0)
            .for_each(|pick| _ = layout.add(level, pick));
        if layout.entries.is_empty() { Err(Refusal::Missing) } else { Ok(layout) }
    }

    /// Adds an entry, and says whether the level has its prefab.
    pub fn add<L: Level + ?Sized>(&mut self, level: &L, pick: &Pick) -> bool {
        let Some(prop) = level.prefab(&pick.prefab) else { return false };
        let mut salts = (0..).map(|step| salt_of(&pick.prefab).wrapping_add(step));
        let salt = salts.find(|salt| self.entries.iter().all(|entry| entry.salt != *salt)).unwrap_or_default();
        let Pick { source, folder, .. } = level.pick(&pick.prefab);
        let pick = Pick { source, folder, ..pick.clone() };
        self.entries.push(Entry { pick, salt, girth: girth(&MeasuredProp::standing(prop), self.bed.up) });
        true
    }

    /// What its node is called, such as "Ring of Chair".
    pub(crate) fn title(&self) -> String {
        let what = match &self.shape {
            Shape::Scatter(region) if region.outline.is_empty() => "Stroke",
            Shape::Scatter(_) | Shape::Fill(_) => "Area",
            Shape::Path(_) => "Line",
            Shape::Ring(_) => "Ring",
            Shape::Room(_) => return "Furnishings".to_owned(),
            Shape::Building(_) => return "Building".to_owned(),
        };
        match &self.entries[..] {
            [] => what.to_owned(),
            [only] => format!("{what} of {}", only.pick.prefab),
            [first, rest @ ..] => format!("{what} of {} and {} more", first.pick.prefab, rest.len()),
        }
    }

    /// A model for each entry, or else a sentence about one that the level lacks.
    pub(crate) fn models<L: Level + ?Sized>(&self, level: &L) -> Result<Vec<Model<L::Id>>, String> {
        let model = |Entry { pick, .. }: &Entry| {
            let name =
                pick.source.as_ref().filter(|_| level.pick(&pick.prefab).source != pick.source).unwrap_or(&pick.prefab);
            let prop = level
                .prefab(name)
                .ok_or_else(|| format!("The model of {} is missing. Swap it, or remove the entry", pick.prefab))?
                .renamed(level.spare_id(0));
            Ok(Model { name: name.clone(), weight: pick.weight, measured: MeasuredProp::standing(prop) })
        };
        self.entries.iter().map(model).collect()
    }
}

pub fn girth<Id: Copy>(measured: &MeasuredProp<Id>, up: DVec3) -> Girth {
    let (own, foot) = (measured.up(), measured.standing_point());
    let height = measured.body.own.size()[measured.footing.side.axis].max(1e-6);
    // What hangs has another side to a wall than it has to a floor.
    if up != DVec3::Y && measured.back().is_some() {
        return Girth { height, radii: [0.5 * measured.body.own.size().length(); Girth::SLICES] };
    }
    let (mut radii, slice) = ([0.0_f64; Girth::SLICES], height / Girth::SLICES as f64);
    for part in measured.prop.roots[0].parts() {
        for corners in part.mesh.triangles().map(|corners| corners.map(|at| part.transform.transform_point3(at) - foot))
        {
            for edge in [[0, 1], [1, 2], [2, 0]].map(|ends| ends.map(|end| corners[end])) {
                let [from, to] = edge.map(|end| (end.dot(own) / slice).clamp(0.0, Girth::SLICES as f64 - 1e-9));
                // An edge is furthest out at one end of its part in a slice.
                let at = |limit: usize, otherwise: f64| {
                    let share = Some((limit as f64 - from) / (to - from)).filter(|share| share.is_finite());
                    edge[0]
                        .lerp(edge[1], share.unwrap_or(otherwise).clamp(0.0, 1.0))
                        .reject_from_normalized(own)
                        .length()
                };
                for (place, radius) in
                    radii.iter_mut().enumerate().take(from.max(to) as usize + 1).skip(from.min(to) as usize)
                {
                    *radius = radius.max(at(place, 0.0)).max(at(place + 1, 1.0));
                }
            }
        }
    }
    let in_millimetres = |metres: f64| (metres * 1000.0 - 0.01).ceil().max(0.0) / 1000.0;
    Girth { height: in_millimetres(height).max(0.001), radii: radii.map(in_millimetres) }
}
