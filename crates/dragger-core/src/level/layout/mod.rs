//! A layout: what was asked for, from which some props are derived. It is plain data, which a host stores.

pub(crate) mod floorplan;
mod members;
mod revision;
mod shape;

pub use floorplan::{Floorplan, Module};
pub use members::{Key, Laid, Mark, Member, Record};
pub use revision::{Given, Revision};
pub use shape::{Bed, BedKind, Dab, Region, Ring, Room, Route, Shape, Tiling};

use super::field::{choice, fields};
use super::{Field, Pick, Settings, Variation};
use crate::geometry::Bounds;
use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

/// No corner of a layout is further from the origin, in metres.
const FURTHEST: f64 = 1e7;

/// A wood, a path, a ring, a tiled floor, a furnished room or a building. Points are in the world.
///
/// [`ops::lay`](crate::ops::lay) works out its props.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Layout {
    /// Where its props go.
    pub shape: Shape,
    /// What it puts down.
    pub entries: Vec<Entry>,
    /// The share of its full scatter that it keeps, from 0 to 1.
    pub density: f64,
    /// Whether scatter has nodes for its members.
    pub keeping: Keeping,
    /// The settings that it was laid with. `vary_seed` is its seed.
    pub settings: Settings,
    pub(crate) bed: Bed,
    /// Of two that want one place, the one with the lower number has it.
    pub(crate) age: u32,
    /// Where its node was when this was written.
    pub(crate) frame: DAffine3,
    /// The keys of the nodes that it had then, and of those that have been deleted by hand.
    pub(crate) laid: Vec<Key>,
    pub(crate) deleted: Vec<Key>,
}

impl Default for Keeping {
    fn default() -> Self {
        Self { form: Form::Automatic }
    }
}

choice! {
    /// How scatter keeps its members.
    Form {
        /// As nodes while there are few, and packed when there are more than [`Layout::MOST_UNPACKED`].
        Automatic,
        /// Each is a node.
        Nodes,
        /// They are packed, and drawn in batches.
        Batches,
    }
}

fields! {
    /// How a layout keeps its members.
    Keeping {
        "Batches" {
            /// Batches save, open and draw much more quickly than nodes. Automatic uses them past 2,000 props.
            form: Form = "Keep As", Form::KIND;
        }
    }
}

/// One model of a layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The model, with its rules.
    pub pick: Pick,
    /// What its dice are seeded with. Another model that is swapped in keeps this and the girth, and so the places.
    pub(crate) salt: u64,
    pub(crate) girth: Girth,
}

/// How far a model reaches from its foot, in level slices from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Girth {
    pub height: f64,
    pub radii: [f64; Self::SLICES],
}

impl Girth {
    pub const SLICES: usize = 8;

    pub fn widest(&self) -> f64 {
        self.radii.into_iter().fold(0.0, f64::max)
    }
}

impl Layout {
    /// The most props in one layout.
    pub const MOST_MEMBERS: usize = 2_000_000;
    /// The most of those that are nodes, in any but a [building](Floorplan::MOST_PIECES).
    pub const MOST_NODES: usize = 20_000;
    /// Scatter with more members than this packs them, unless its [`Form`] says otherwise.
    pub const MOST_UNPACKED: usize = 2_000;
    /// The most corners in a path or an outline.
    pub const MOST_CORNERS: usize = 500;
    /// The most dabs of the brush and the eraser in one layout.
    pub const MOST_DABS: usize = 20_000;
    /// The most entries in one layout.
    pub const MOST_ENTRIES: usize = 2_000;

    /// The same layout, after a move in the world.
    pub fn shifted(mut self, shift: &DAffine3) -> Self {
        self.shape.shift(shift);
        // Only a layout on a wall turns its up with it.
        if self.bed.up != DVec3::Y {
            self.bed.up = shift.transform_vector3(self.bed.up).normalize_or(self.bed.up);
        }
        self
    }

    /// The same, once some packed members have become nodes. One that then goes has been deleted by hand.
    #[doc(hidden)]
    pub fn with_nodes(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        self.laid.extend(keys);
        self.laid.sort_unstable();
        self.laid.dedup();
        self
    }

    /// An entry's variation, with the layout's values in the fields that it leaves unset.
    pub fn variation(&self, entry: &Entry) -> Variation {
        entry.pick.variation.or_the_tools(&self.settings)
    }

    /// How far from its place a member can be, or can be affected by something.
    pub(crate) fn reach(&self) -> f64 {
        let reach = |entry: &Entry| {
            let Variation { size, tilt, spacing, .. } = self.variation(entry);
            let lean = entry.girth.height * tilt.unwrap_or_default().to_radians().sin();
            let own = (entry.girth.widest() + lean) * (1.0 + size.unwrap_or_default());
            if self.is_scatter() { own.max(spacing.unwrap_or_default()) } else { 1.5 * own }
        };
        self.entries.iter().map(reach).fold(0.0, f64::max)
    }

    /// How far its rules about other props look. What is near one thing may have another near it.
    pub(crate) fn sight(&self) -> f64 {
        let rules = self.entries.iter().flat_map(|entry| [&entry.pick.near, &entry.pick.clear_of]).flatten();
        rules.map(|rule| rule.metres).sum()
    }

    /// A box round everything that it could lay or mind.
    pub(crate) fn bounds(&self) -> Bounds {
        let lane = self.entries.iter().filter_map(|entry| entry.pick.variation.offset).fold(0.0, f64::max);
        self.shape.bounds().grown(self.reach() + self.sight() + 3.0 * lane)
    }

    pub(crate) fn is_scatter(&self) -> bool {
        matches!(self.shape, Shape::Scatter(_))
    }

    /// Its rooms, if it is a building.
    pub fn floorplan(&self) -> Option<&Floorplan> {
        if let Shape::Building(plan) = &self.shape { Some(plan) } else { None }
    }

    pub(crate) fn most_nodes(&self) -> usize {
        self.floorplan().map_or(Self::MOST_NODES, |_| Floorplan::MOST_PIECES)
    }

    pub(crate) fn is_a_room(&self) -> bool {
        matches!(self.shape, Shape::Room(_))
    }

    /// Says what is wrong with it, if it cannot be laid.
    pub fn check(&self) -> Result<(), String> {
        let limit = |count: usize, most: usize, what: &str| {
            (count <= most).then_some(()).ok_or_else(|| format!("A layout has at most {most} {what}"))
        };
        limit(self.entries.len(), Self::MOST_ENTRIES, "entries")?;
        limit(self.shape.corners().len(), Self::MOST_CORNERS, "corners")?;
        limit(self.shape.dabs().len(), Self::MOST_DABS, "dabs of the brush")?;
        check_fields(Settings::FIELDS, &self.settings)?;
        self.entries.iter().try_for_each(|entry| check_fields(Variation::FIELDS, &entry.pick.variation))?;
        if let Shape::Room(room) = &self.shape {
            room.recipe.check().map_err(|error| error.message)?;
        }
        self.floorplan().map_or(Ok(()), Floorplan::check)?;
        let is_a_length = |metres: f64| (0.0..=FURTHEST).contains(&metres);
        let is_sound = |Entry { pick, girth, .. }: &Entry| {
            let rules = [&pick.near, &pick.clear_of].into_iter().flatten().map(|rule| rule.metres);
            rules.chain(girth.radii).chain([girth.height, pick.weight]).all(is_a_length)
        };
        let are_in_range = self.entries.iter().all(is_sound)
            && (0.0..=1.0).contains(&self.density)
            && self.bed.up.is_normalized()
            && self.frame.inverse().is_finite()
            && self.shape.points().iter().all(|point| is_a_length(point.length()))
            && self.shape.is_sound();
        are_in_range.then_some(()).ok_or_else(|| "One of the layout's numbers is out of range".to_owned())
    }
}

fn check_fields<T: Copy>(fields: &[Field<T>], owner: &T) -> Result<(), String> {
    let mut copy = *owner;
    let check = |field: &Field<T>| field.get(owner).map_or(Ok(()), |value| field.set(&mut copy, value));
    fields.iter().try_for_each(check).map_err(|error| error.to_string())
}
