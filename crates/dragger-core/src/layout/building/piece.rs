//! Measures one piece of a kit. Its shape decides where it goes, and its pivot only breaks ties.

use crate::geometry::Bounds;
use crate::geometry::tolerance::CONTACT;
use crate::level::description::{ModelShape, Nine, relief, words};
use crate::level::{Module, Role, Way};
use glam::{DVec3, Vec3Swizzles};
use std::ops::RangeInclusive;

/// A piece fills its place if it is this many times as long. A shorter one would leave a gap.
const FILLS: RangeInclusive<f64> = 0.998..=1.15;
const MOST_TILES_ACROSS: f64 = 4.0;
/// A floor's top is over the foot of the walls by its thickness, up to this share of a storey.
const HIGHEST_LIP: f64 = 0.07;
/// A thicker floor is sunk until this many metres of it show.
const LEAST_LIP: f64 = 0.02;
/// A piece's end is looked for in this share of a cell.
const END: f64 = 0.02;

#[derive(Clone, Debug)]
pub struct Measured {
    /// The point of it that is put on the grid, from its pivot.
    pub anchor: DVec3,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// It is anchored at the middle of what is walked on.
    Floor(Floor),
    /// At the middle of its foot.
    Panel(Panel),
    /// Where its walls cross. It has the length of each.
    Corner([Option<f64>; 4]),
    /// At the middle of its foot.
    Post,
    /// Beneath the middle of its highest step's far edge.
    Stairs { way_up: Way, cells: u8 },
    /// At the middle of its cell, on the walls.
    Roof { relief: Nine<u8>, rise: f64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Floor {
    /// So many fill a cell, along X and along Z.
    pub tiles: [u8; 2],
    /// How far its top is over the foot of the walls.
    pub lip: f64,
    /// Its thickness, if it has no underside and so needs a ceiling beneath it.
    pub hollow: Option<f64>,
}

/// A wall, a door or a window.
#[derive(Clone, Copy, Debug)]
pub struct Panel {
    pub inward: Way,
    /// From the grid line to its middle.
    pub inset: f64,
    pub thickness: f64,
    pub is_half: bool,
}

impl Panel {
    /// Whether its outer face is on the grid line.
    pub fn is_flush(self) -> bool {
        self.inset >= 0.5 * self.thickness - CONTACT
    }
}

impl Measured {
    /// A window whose name says that it has shutters has them out of doors, wherever its pivot is.
    pub fn with_shutters_out(mut self, shape: &ModelShape, name: &str) -> Self {
        if let Form::Panel(panel) = &mut self.form
            && words(name).any(|word| word.to_lowercase().starts_with("shutter"))
            && (shape.bounds.centre() - self.anchor).dot(panel.inward.vector()) > CONTACT
        {
            panel.inward = panel.inward.opposite();
        }
        self
    }
}

pub fn length_of(shape: &ModelShape) -> f64 {
    shape.size().xz().max_element()
}

fn metres(length: f64) -> String {
    format!("{} m", (length * 100.0).round() / 100.0)
}

fn demand(holds: bool, is: &str, own: f64, whole: &str, wanted: f64) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| format!("is {} {is}, and {whole} is {}", metres(own), metres(wanted)))
}

fn foot(shape: &ModelShape) -> DVec3 {
    shape.bounds.centre().with_y(shape.bounds.min.y)
}

/// The piece, or else what is wrong with its size. `front` is the side that faces into a room, if its pivot does not say.
pub fn measure(shape: &ModelShape, role: Role, front: DVec3, module: Module) -> Result<Measured, String> {
    let height = shape.size().y;
    let is_as_high = |shares: RangeInclusive<f64>| {
        demand(shares.contains(&(height / module.storey)), "high", height, "a storey", module.storey)
    };
    match role {
        Role::Floor => floor(shape, module),
        Role::Wall | Role::Door | Role::Window => {
            let panel = panel(shape, role, front, module)?;
            is_as_high(FILLS).map(|()| panel)
        }
        Role::Corner => is_as_high(FILLS).and_then(|()| corner(shape, module)),
        Role::Post => {
            demand(length_of(shape) <= 0.5 * module.cell, "wide", length_of(shape), "a cell", module.cell)?;
            is_as_high(0.9..=1.25).map(|()| Measured { anchor: foot(shape), form: Form::Post })
        }
        Role::Stairs => is_as_high(0.75..=1.5).and_then(|()| stairs(shape, module)),
        _ => roof(shape, module),
    }
}

fn floor(shape: &ModelShape, Module { cell, storey }: Module) -> Result<Measured, String> {
    let count = |side: f64| {
        let count = (cell / side).round().clamp(1.0, MOST_TILES_ACROSS);
        demand(FILLS.contains(&(count * side / cell)), "wide", side, "a cell", cell).map(|()| count as u8)
    };
    let tiles = [count(shape.size().x)?, count(shape.size().z)?];
    // It may have cracks and stones.
    let mut tops: Vec<f64> = shape.tops().values().into_iter().flatten().collect();
    tops.sort_by(f64::total_cmp);
    let top = tops.get(tops.len() * 2 / 3).copied().unwrap_or(shape.bounds.max.y);
    let (thickness, most) = (top - shape.bounds.min.y, HIGHEST_LIP * storey);
    // A pivot that is in the upper half of a floor is at the foot of the kit's walls.
    let by_its_pivot = Some(top).filter(|top| (5.0 * CONTACT..most.min(0.45 * thickness)).contains(top));
    let lip = by_its_pivot.unwrap_or(if thickness <= most { thickness.max(5.0 * CONTACT) } else { LEAST_LIP });
    Ok(Measured {
        anchor: shape.bounds.centre().with_y(top),
        form: Form::Floor(Floor {
            tiles,
            lip,
            hollow: (!shape.has_an_underside()).then_some(thickness.max(LEAST_LIP)),
        }),
    })
}

fn panel(shape: &ModelShape, role: Role, front: DVec3, Module { cell, .. }: Module) -> Result<Measured, String> {
    let (length, through) = (length_of(shape), shape.through());
    let is_half = role == Role::Wall && FILLS.contains(&(2.0 * length / cell));
    demand(is_half || FILLS.contains(&(length / cell)), "long", length, "a cell", cell)?;
    // Sills and shutters stick out of it, but not at its ends.
    let ends = shape.end(through.turned(1), END * cell).union(&shape.end(through.turned(3), END * cell));
    let (middle, thickness) = (ends.centre().dot(through.vector()), ends.size().dot(through.vector()));
    // Its pivot is on the grid line, or in the middle of a cell. The line goes through the wall, or the corners would not close.
    let line =
        [0.0, -0.5 * cell, 0.5 * cell].into_iter().find(|line| (middle - line).abs() <= 0.5 * thickness + CONTACT);
    let offset = line.map(|line| middle - line).filter(|offset| offset.abs() > 2.0 * CONTACT);
    let toward_its_pivot = line.filter(|line| *line != 0.0).map(|line| -line);
    let sign = offset.or(toward_its_pivot).unwrap_or(front.dot(through.vector()));
    let inward = if sign < 0.0 { through.opposite() } else { through };
    let inset = offset.map_or(0.0, f64::abs).min(0.5 * thickness);
    let anchor = foot(shape).reject_from_normalized(through.vector()) + through.vector() * middle;
    Ok(Measured { anchor, form: Form::Panel(Panel { inward, inset, thickness, is_half }) })
}

fn corner(shape: &ModelShape, Module { cell, storey }: Module) -> Result<Measured, String> {
    // Where a wall ends, the piece is as thin as that.
    let arm = |way: Way| {
        let (end, across) = (shape.end(way, END * cell), way.turned(1).vector().abs());
        (end.size().dot(across) <= 0.45 * shape.size().dot(across) + CONTACT && end.size().y >= 0.8 * storey)
            .then(|| end.centre() * across)
    };
    let arms = Way::ALL.map(arm);
    let crossing =
        arms[0].or(arms[2]).zip(arms[1].or(arms[3])).map(|(z, x)| x + z).ok_or("has no two walls that meet")?;
    let lengths = Way::ALL.map(|way| arms[way as usize].map(|_| shape.reach(way) - crossing.dot(way.vector())));
    for length in lengths.into_iter().flatten() {
        let is_whole = [0.5, 1.0].iter().any(|share| (length / cell - share).abs() <= 0.15);
        demand(is_whole, "from its corner to an end", length, "a cell", cell)?;
    }
    Ok(Measured { anchor: crossing.with_y(shape.bounds.min.y), form: Form::Corner(lengths) })
}

fn stairs(shape: &ModelShape, Module { cell, .. }: Module) -> Result<Measured, String> {
    let along = |way: Way| shape.size().dot(way.vector().abs());
    let top = |way: Way| {
        let tops = [0.3, 0.33, 0.36].map(|share| shape.top(shape.bounds.centre() + way.vector() * share * along(way)));
        tops.into_iter().flatten().fold(shape.bounds.min.y, f64::max)
    };
    let climb = |way: &Way| top(*way) - top(way.opposite()) + CONTACT * along(*way);
    let way_up = Way::ALL.into_iter().max_by(|a, b| climb(a).total_cmp(&climb(b))).unwrap_or(Way::PlusX);
    let (length, width) = (along(way_up), along(way_up.turned(1)));
    demand(width <= 1.3 * cell, "wide", width, "a cell", cell)?;
    demand(length <= 8.0 * cell, "long", length, "a cell", cell)?;
    let anchor = foot(shape) + way_up.vector() * 0.5 * length;
    Ok(Measured { anchor, form: Form::Stairs { way_up, cells: (length / cell - 0.1).ceil().max(1.0) as u8 } })
}

fn roof(shape: &ModelShape, Module { cell, .. }: Module) -> Result<Measured, String> {
    for side in shape.size().xz().to_array() {
        demand((*FILLS.start()..=1.6).contains(&(side / cell)), "wide", side, "a cell", cell)?;
    }
    let relief = relief(shape);
    // Eaves overhang the cell, and a high side does not.
    let middle = |way: Way| {
        let higher = [way, way.opposite()].into_iter().find(|way| relief.at(way.vector()) > relief.at(-way.vector()));
        let by_shape = higher.map_or(shape.bounds.centre().dot(way.vector()), |high| {
            (shape.reach(high) - 0.5 * cell) * high.vector().dot(way.vector())
        });
        let fills_the_cell = shape.reach(way).min(shape.reach(way.opposite())) >= 0.5 * cell - CONTACT;
        let is_a_ridge = !relief.corners().contains(&2);
        way.vector() * if fills_the_cell && is_a_ridge { 0.0 } else { by_shape }
    };
    let middle = middle(Way::PlusX) + middle(Way::PlusZ);
    let over_the_cell = shape.within(&Bounds::around(
        middle.with_y(shape.bounds.centre().y),
        DVec3::splat(0.499 * cell).with_y(shape.size().y),
    ));
    let top = |way: Way| shape.top(middle + way.vector() * 0.499 * cell);
    let rises = Way::ALL.into_iter().filter_map(|way| Some(top(way)? - top(way.opposite())?));
    let base = if over_the_cell.is_empty() { shape.bounds.min.y } else { over_the_cell.min.y };
    Ok(Measured { anchor: middle.with_y(base), form: Form::Roof { relief, rise: rises.fold(0.0, f64::max) } })
}
