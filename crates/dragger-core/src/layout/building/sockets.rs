//! Gives raw models the sockets that join them as a building's pieces are joined.

use super::Kit;
use super::kit::Piece;
use super::piece::{Floor, Form, Panel};
use crate::level::description::Nine;
use crate::level::{Level, MeasuredProp, Module, Mount, Profile, Way, kit_socket as name};
use glam::{DQuat, DVec3, Vec3Swizzles};

/// What a model needs, to be built with as a piece of its kit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Joinery {
    /// From its pivot, along the world's axes.
    pub sockets: Vec<Mount>,
    /// Its role, and that it may go into the ground.
    pub profile: Profile,
}

impl Joinery {
    /// That of each of some prefabs that is a hexagon, or a part of the building that they make.
    pub fn of_prefabs<L: Level + ?Sized>(level: &L, names: &[String]) -> Vec<(String, Self)> {
        let kit = Kit::of_whatever_fits(level, names);
        let of_a_piece = |name: &String| {
            let (kit, piece) = kit.as_ref().and_then(|kit| Some((kit, kit.named(name).ok()?)))?;
            let bedded = (!piece.role.is_a_roof()).then_some(true);
            Some(Self {
                sockets: sockets(kit, piece),
                profile: Profile { role: Some(piece.role), bedded, ..Profile::default() },
            })
        };
        let of_a_hexagon = |name: &String| {
            let measured =
                Some(MeasuredProp::standing(level.prefab(name)?)).filter(|tile| tile.description.is_a_hexagon)?;
            Some(Self { sockets: hexagon(&measured), ..Self::default() })
        };
        names.iter().filter_map(|name| Some((name.clone(), of_a_hexagon(name).or_else(|| of_a_piece(name))?))).collect()
    }
}

fn socket(name: &str, position: DVec3, facing: Way) -> Mount {
    Mount { facing: Some(facing.vector()), ..corner_named(name, position) }
}

fn plug(name: &str, fits: &str, position: DVec3, facing: Way) -> Mount {
    Mount { fits: Some(fits.to_owned()), ..socket(name, position, facing) }
}

fn corner_named(name: &str, position: DVec3) -> Mount {
    Mount { name: name.to_owned(), position, fits: None, facing: None, single: false }
}

fn corner(position: DVec3) -> Mount {
    corner_named(name::CORNER, position)
}

fn sockets(kit: &Kit, piece: &Piece) -> Vec<Mount> {
    let module = kit.module();
    let from_its_anchor = match piece.form {
        Form::Floor(own) => floor(own, module),
        Form::Panel(own) => panel(own, module),
        Form::Corner(arms) => corner_piece(arms, module),
        Form::Post => post(kit),
        Form::Stairs { way_up, cells } => stairs(way_up, cells, module),
        Form::Roof { relief, rise } => roof(relief, rise, module),
    };
    from_its_anchor.into_iter().map(|mount| Mount { position: piece.anchor + mount.position, ..mount }).collect()
}

fn floor(Floor { tiles, lip, .. }: Floor, Module { cell, .. }: Module) -> Vec<Mount> {
    let half = DVec3::new(0.5 * cell / f64::from(tiles[0]), 0.0, 0.5 * cell / f64::from(tiles[1]));
    let side = |way: Way| {
        let middle = way.vector() * half - DVec3::Y * lip;
        [socket(name::EDGE, middle, way), corner(middle + way.turned(1).vector() * half)]
    };
    Way::ALL.into_iter().flat_map(side).collect()
}

/// What a wall has whose foot is at a point of a grid line.
fn on_a_line(foot: DVec3, inward: Way, storey: f64) -> [Mount; 5] {
    let top = foot + DVec3::Y * storey;
    [
        plug(name::FOOT, name::EDGE, foot, inward),
        plug(name::BASE, name::SILL, foot, inward),
        plug(name::SILL, name::BASE, top, inward.opposite()),
        plug(name::LEDGE, name::EDGE, top, inward),
        plug(name::PLATE, name::EAVE, top, inward),
    ]
}

fn upright(foot: DVec3, storey: f64) -> [Mount; 2] {
    [corner(foot), corner(foot + DVec3::Y * storey)]
}

fn panel(Panel { inward, inset, is_half, .. }: Panel, Module { cell, storey }: Module) -> Vec<Mount> {
    let (foot, along) = (inward.vector() * -inset, inward.turned(3));
    let half = along.vector() * cell * if is_half { 0.25 } else { 0.5 };
    let mut sockets = vec![
        plug(name::LEFT, name::RIGHT, foot - half, along.opposite()),
        plug(name::RIGHT, name::LEFT, foot + half, along),
        plug(name::RIGHT, name::LEFT, foot + half, inward),
    ];
    sockets.extend([foot - half, foot + half].into_iter().flat_map(|end| upright(end, storey)));
    // Half a wall has either of its ends at the middle of a floor's edge.
    let middles = if is_half { vec![foot - half, foot + half] } else { vec![foot] };
    sockets.extend(middles.into_iter().flat_map(|middle| on_a_line(middle, inward, storey)));
    sockets
}

fn corner_piece(lengths: [Option<f64>; 4], Module { cell, storey }: Module) -> Vec<Mount> {
    let has = |way: Way| lengths[way as usize].is_some();
    let on_the_grid = |length: f64| (2.0 * length / cell).round() * 0.5 * cell;
    let arms = || Way::ALL.into_iter().filter_map(|way| Some((way, lengths[way as usize]?)));
    // Each arm is short of the grid by as much as the walls cross inside of the vertex.
    let shortfall = |(way, length): (Way, f64)| way.vector() * (on_the_grid(length) - length);
    let vertex = -arms().filter(|(way, _)| !has(way.opposite())).map(shortfall).sum::<DVec3>();
    let mut sockets = upright(vertex, storey).to_vec();
    for (way, length) in arms() {
        sockets.extend(upright(vertex + way.vector() * on_the_grid(length), storey));
        let inward = [1, 3].map(|quarters| way.turned(quarters)).into_iter().find(|&side| has(side));
        sockets.extend(
            inward.into_iter().flat_map(|inward| on_a_line(vertex + way.vector() * 0.5 * cell, inward, storey)),
        );
    }
    sockets
}

/// Where walls are set in from the grid, a post that covers their crossing is too.
fn post(kit: &Kit) -> Vec<Mount> {
    let inset = kit.pieces.iter().find_map(Piece::panel).map_or(0.0, |wall| wall.inset);
    let vertices = if inset > 0.0 { Nine::of(|offset| offset * inset).values().to_vec() } else { vec![DVec3::ZERO] };
    let foot = Mount { fits: Some(name::CORNER.to_owned()), ..corner_named(name::POST, DVec3::ZERO) };
    vertices.into_iter().map(corner).chain([corner(DVec3::Y * kit.module().storey), foot]).collect()
}

fn stairs(way_up: Way, cells: u8, Module { cell, storey }: Module) -> Vec<Mount> {
    let (back, across) = (way_up.vector() * -cell, way_up.turned(1).vector() * 0.5 * cell);
    let mut sockets = vec![
        plug(name::FOOT, name::EDGE, back * f64::from(cells), way_up),
        plug(name::LEDGE, name::EDGE, DVec3::Y * storey, way_up),
    ];
    let lines = (0..=cells).map(|line| back * f64::from(line)).chain([DVec3::Y * storey]);
    sockets.extend(lines.flat_map(|middle| [corner(middle - across), corner(middle + across)]));
    sockets
}

fn roof(relief: Nine<u8>, rise: f64, Module { cell, .. }: Module) -> Vec<Mount> {
    let side = |way: Way| {
        let (out, right) = (way.vector(), way.turned(1).vector());
        let (middle, is_high) = (out * 0.5 * cell, |end: DVec3| relief.at(out + end) == 2);
        let (top, end) = (middle + DVec3::Y * rise, middle + right * 0.5 * cell);
        let mut sockets = match (is_high(-right), is_high(right)) {
            (true, true) => vec![socket(name::RIDGE, top, way), plug(name::PLATE, name::EAVE, top, way)],
            (true, false) => vec![plug(name::FALLING, name::RISING, middle, way)],
            (false, true) => vec![plug(name::RISING, name::FALLING, middle, way)],
            (false, false) if relief.at(out) > 0 => vec![socket(name::GABLE, middle, way)],
            (false, false) => vec![socket(name::EAVE, middle, way)],
        };
        sockets.push(corner(end));
        sockets.extend(is_high(right).then(|| corner(end + DVec3::Y * rise)));
        sockets
    };
    Way::ALL.into_iter().flat_map(side).collect()
}

fn hexagon<Id: Copy>(measured: &MeasuredProp<Id>) -> Vec<Mount> {
    let (bounds, size) = (measured.body.aligned, measured.body.aligned.size());
    let (middle, flat) = (bounds.centre().with_y(bounds.min.y), if size.x < size.z { DVec3::X } else { DVec3::Z });
    let side = |sixths: u8| {
        let out = DQuat::from_rotation_y(f64::from(sixths) * std::f64::consts::FRAC_PI_3) * flat;
        Mount { facing: Some(out), ..corner_named(name::SIXTH, middle + out * 0.5 * size.xz().min_element()) }
    };
    (0..6).map(side).collect()
}
