//! An endless pattern of places that are evenly spread. Whether it has one at some cell depends only on the cells round it.

use super::coverage::{Patch, grown};
use crate::edit::dice::Dice;
use crate::level::layout::Girth;
use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashMap;

/// A cell is this share of the least distance between places.
pub const CELL: f64 = 0.5;

/// So many cells take 32 MB.
const MOST_IN_ROWS: f64 = 1e6;

/// What would stand at a place.
#[derive(Clone, Copy)]
pub struct Occupant<'a> {
    pub entry: usize,
    pub girth: &'a Girth,
    pub scale: f64,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub at: DVec2,
    /// Of two that are too near each other, the lower has the place.
    pub rank: f64,
}

impl Place {
    /// Where a cell's place is, if it has one.
    pub fn in_cell(cell: I64Vec2, dice: Dice, spacing: f64) -> Self {
        let mut dice = dice.with(cell.to_array());
        Self { rank: dice.share(), at: (cell.as_dvec2() + DVec2::new(dice.share(), dice.share())) * (CELL * spacing) }
    }
}

pub struct Pattern<F> {
    dice: Dice,
    spacing: f64,
    /// No occupant reaches further than this.
    widest: f64,
    occupant: F,
    /// What is known of the cells in and just round the patch that is asked about, row by row from its `first`, and of any others.
    near: Vec<Option<Known>>,
    first: I64Vec2,
    size: I64Vec2,
    far: FxHashMap<I64Vec2, Option<Known>>,
}

#[derive(Clone, Copy)]
struct Known {
    place: Place,
    /// Whether it keeps its distance, and whether its occupant has room too.
    is_spaced: Option<bool>,
    is_roomy: Option<bool>,
}

impl Occupant<'_> {
    pub fn widest(&self) -> f64 {
        self.girth.widest() * self.scale
    }

    /// Whether two touch when their feet are so far apart. Grass fits beneath a crown.
    pub fn touches(&self, other: &Occupant, distance: f64) -> bool {
        self.may_touch(other, distance, 0.0, 0.0)
    }

    /// The same where the other's foot is higher by `rise`, and they may be nearer by `slack` in any direction.
    pub fn may_touch(&self, other: &Occupant, distance: f64, rise: f64, slack: f64) -> bool {
        let meet = |own: Slice, theirs: Slice| {
            own.bottom < theirs.top + rise + slack
                && theirs.bottom + rise - slack < own.top
                && distance < own.radius + theirs.radius + slack
        };
        distance < self.widest() + other.widest() + slack
            && self.slices().any(|own| other.slices().any(|theirs| meet(own, theirs)))
    }

    fn slices(&self) -> impl Iterator<Item = Slice> {
        let thickness = self.girth.height * self.scale / Girth::SLICES as f64;
        self.girth.radii.into_iter().zip(0..).map(move |(radius, place): (f64, u8)| Slice {
            bottom: f64::from(place) * thickness,
            top: f64::from(place + 1) * thickness,
            radius: radius * self.scale,
        })
    }
}

#[derive(Clone, Copy)]
struct Slice {
    bottom: f64,
    top: f64,
    radius: f64,
}

/// The cells round one, the nearest first.
fn around(cell: I64Vec2, rings: i64) -> impl Iterator<Item = I64Vec2> {
    let sides = |ring: i64| {
        (-ring..ring).flat_map(move |along| [[along, -ring], [ring, along], [-along, ring], [-ring, -along]])
    };
    (1..=rings).flat_map(sides).map(move |offset| cell + I64Vec2::from(offset))
}

impl<'a, F: Fn(I64Vec2) -> Occupant<'a>> Pattern<F> {
    pub fn new(dice: Dice, spacing: f64, widest: f64, patch: Patch, occupant: F) -> Self {
        let [first, last] = grown(patch, 2.0 * spacing).map(|end| (end / (CELL * spacing)).floor().as_i64vec2());
        let size =
            Some(last - first + 1).filter(|size| size.as_dvec2().element_product() <= MOST_IN_ROWS).unwrap_or_default();
        let near = vec![None; size.element_product() as usize];
        Self { dice, spacing, widest, occupant, near, first, size, far: FxHashMap::default() }
    }

    #[inline]
    fn known(&mut self, cell: I64Vec2) -> &mut Known {
        let within = cell - self.first;
        let slot = match within.cmpge(I64Vec2::ZERO).all() && within.cmplt(self.size).all() {
            true => &mut self.near[(within.y * self.size.x + within.x) as usize],
            false => self.far.entry(cell).or_default(),
        };
        slot.get_or_insert_with(|| Known {
            place: Place::in_cell(cell, self.dice, self.spacing),
            is_spaced: None,
            is_roomy: None,
        })
    }

    fn cell_size(&self) -> f64 {
        CELL * self.spacing
    }

    pub fn place(&mut self, cell: I64Vec2) -> Place {
        self.known(cell).place
    }

    /// A cell's occupant, if the cell has a place.
    pub fn occupant(&mut self, cell: I64Vec2) -> Option<Occupant<'a>> {
        self.is_roomy(cell).then(|| (self.occupant)(cell))
    }

    fn is_spaced(&mut self, cell: I64Vec2) -> bool {
        if let Some(known) = self.known(cell).is_spaced {
            return known;
        }
        let own = self.place(cell);
        let is_spaced = !around(cell, CELL.recip() as i64).any(|other| {
            let theirs = self.place(other);
            theirs.rank < own.rank
                && theirs.at.distance_squared(own.at) < self.spacing * self.spacing
                && self.is_spaced(other)
        });
        *self.known(cell).is_spaced.insert(is_spaced)
    }

    fn is_roomy(&mut self, cell: I64Vec2) -> bool {
        if !self.is_spaced(cell) || 2.0 * self.widest <= self.spacing {
            return self.is_spaced(cell);
        }
        if let Some(known) = self.known(cell).is_roomy {
            return known;
        }
        let (own, occupant) = (self.place(cell), (self.occupant)(cell));
        let reach = occupant.girth.widest() * occupant.scale + self.widest;
        let is_roomy = !around(cell, (reach / self.cell_size()).ceil() as i64).any(|other| {
            let theirs = self.place(other);
            let distance = theirs.at.distance(own.at);
            theirs.rank < own.rank
                && distance < reach
                && self.is_spaced(other)
                && occupant.touches(&(self.occupant)(other), distance)
                && self.is_roomy(other)
        });
        *self.known(cell).is_roomy.insert(is_roomy)
    }
}

/// Smooth noise from 0 to 1, whose humps are about 1 across.
pub fn noise(dice: Dice, at: DVec2) -> f64 {
    let (cell, within) = (at.floor().as_i64vec2(), at - at.floor());
    let (eased, corner) =
        (within * within * (3.0 - 2.0 * within), |x: i64, y: i64| dice.with([cell.x + x, cell.y + y]).share());
    let row = |y: i64| corner(0, y) + (corner(1, y) - corner(0, y)) * eased.x;
    row(0) + (row(1) - row(0)) * eased.y
}
