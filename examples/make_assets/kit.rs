//! A kit for the Room tool. Its cells are 2 m wide, and its walls are on the lines between them.

use crate::model::{Body, Model, rgb};
use crate::props::{DARK_WOOD, GOLD, PLASTER, RED, STONE, TEAL, WOOD};
use dragger_core::Mesh;
use fyrox::core::color::Color;
use glam::{DAffine3, DVec2, Vec3, dvec2};

pub const STOREY: f64 = 2.6;
const GLASS: Color = rgb(0xA9D3E6);
/// A roof rises by this much in each metre, is this thick at the wall, and overhangs by that.
const PITCH: f64 = 0.65;
const THICKNESS: f64 = 0.26;
const EAVES: f64 = 0.32;
const RIDGE_EAVES: f64 = 0.28;

pub fn all() -> Vec<(&'static str, Model)> {
    let pieces = vec![
        ("floor", floor()),
        ("wall", wall(PLASTER, None)),
        ("wall_door", door(PLASTER)),
        ("wall_window", window(PLASTER)),
        ("wall_stone", wall(STONE, None)),
        ("wall_stone_door", door(STONE)),
        ("wall_stone_window", window(STONE)),
        ("post", Model::default().block(DARK_WOOD, [-0.17, 0.0, -0.17], [0.17, STOREY, 0.17])),
        ("stairs", stairs()),
        ("roof", roof([0.0, 0.0, 0.0, EAVES], |at| 1.0 - at.y)),
        ("roof_hip", roof([0.0, 0.0, EAVES, EAVES], |at| 1.0 - at.max_element())),
        ("roof_valley", roof([0.0; 4], |at| 1.0 - at.min_element())),
        ("roof_flat", roof([0.0; 4], |_| 0.0)),
        ("roof_ridge", roof([0.0, RIDGE_EAVES, 0.0, RIDGE_EAVES], |at| 1.0 - at.y.abs())),
        ("roof_ridge_end", roof([0.0, RIDGE_EAVES, RIDGE_EAVES, RIDGE_EAVES], |at| 1.0 - at.y.abs().max(at.x))),
        ("roof_point", roof([RIDGE_EAVES; 4], |at| 1.0 - at.abs().max_element())),
    ];
    pieces.into_iter().map(|(name, model)| (name, model.with_body(Body::Static))).collect()
}

/// A slope whose ends are framed in timber, for the end of a house.
pub fn gable() -> Model {
    let height = |z: f64| THICKNESS + PITCH * (1.0 - z);
    let rafter =
        [[1.0, height(1.0) - 0.2], [1.0, height(1.0) - 0.02], [-1.0, height(-1.0) - 0.02], [-1.0, height(-1.0) - 0.2]];
    let frame = |model: Model, x: f64| {
        let studs = [-0.93, 0.0].into_iter().fold(model, |model, z| {
            model.block(DARK_WOOD, [x - 0.02, 0.02, z - 0.06], [x + 0.02, height(z) - 0.12, z + 0.06])
        });
        studs.prism_along_x(DARK_WOOD, &rafter, x - 0.03, x + 0.03)
    };
    [-1.0, 1.0].into_iter().fold(roof([0.0, 0.0, 0.0, EAVES], |at| 1.0 - at.y), frame)
}

fn floor() -> Model {
    (0..5).fold(Model::default(), |floor, board| {
        let (color, from) = (if board % 2 == 0 { WOOD } else { rgb(0xAD7845) }, f64::from(board) * 0.4 - 1.0);
        floor.block(color, [-1.0, 0.0, from], [1.0, 0.1, from + 0.4])
    })
}

/// A hole has half a width, a bottom and a top.
fn wall(color: Color, hole: Option<[f64; 3]>) -> Model {
    let (panel, top) = (
        |model: Model, [from, to]: [DVec2; 2]| model.block(color, [from.x, from.y, -0.1], [to.x, to.y, 0.1]),
        STOREY - 0.2,
    );
    let beam = Model::default().block(DARK_WOOD, [-1.0, top, -0.13], [1.0, STOREY, 0.13]);
    let Some([half, sill, lintel]) = hole else { return panel(beam, [dvec2(-1.0, 0.0), dvec2(1.0, top)]) };
    let around = [[-1.0, 0.0, -half, top], [half, 0.0, 1.0, top], [-half, lintel, half, top], [-half, 0.0, half, sill]];
    let solid = around.into_iter().filter(|[_, bottom, _, top]| top > bottom);
    let model =
        solid.fold(beam, |model, [left, bottom, right, top]| panel(model, [dvec2(left, bottom), dvec2(right, top)]));
    let jambs = [-half, half]
        .into_iter()
        .fold(model, |model, x| model.block(DARK_WOOD, [x - 0.05, sill, -0.12], [x + 0.05, lintel - 0.04, 0.12]));
    jambs.block(DARK_WOOD, [-half - 0.1, lintel - 0.04, -0.14], [half + 0.1, lintel + 0.08, 0.14])
}

/// The door stands open, so that a player can walk in.
fn door(color: Color) -> Model {
    wall(color, Some([0.5, 0.0, 2.1])).block(TEAL, [-0.5, 0.12, 0.12], [-0.44, 2.04, 0.98]).block(
        GOLD,
        [-0.55, 1.05, 0.82],
        [-0.39, 1.12, 0.89],
    )
}

fn window(color: Color) -> Model {
    wall(color, Some([0.45, 1.0, 2.0]))
        .block(GLASS, [-0.45, 1.0, -0.01], [0.45, 2.0, 0.01])
        .block(DARK_WOOD, [-0.02, 1.0, -0.04], [0.02, 1.96, 0.04])
        .block(DARK_WOOD, [-0.4, 1.48, -0.03], [0.4, 1.52, 0.03])
        .block(DARK_WOOD, [-0.58, 0.94, -0.18], [0.58, 1.02, 0.18])
}

fn stairs() -> Model {
    let treads = (0..10).map(f64::from).fold(Model::default(), |stairs, step| {
        let (top, near) = (0.1 + (step + 1.0) * STOREY / 10.0, 1.0 - 0.2 * step);
        stairs.block(WOOD, [near - 0.2, top - 0.05, -0.6], [near, top, 0.6])
    });
    let string = [[1.0, 0.0], [1.0, 0.45], [-1.0, STOREY + 0.3], [-1.0, STOREY - 0.3], [0.8, 0.0]];
    [-0.68, 0.6].into_iter().fold(treads, |stairs, z| stairs.prism(DARK_WOOD, &string, z, z + 0.08))
}

/// A closed piece over a cell. It overhangs toward −X, −Z, +X and +Z by some metres. `inward` gives how far a point is up the slope.
fn roof([left, back, right, front]: [f64; 4], inward: impl Fn(DVec2) -> f64) -> Model {
    let (low, high) = (dvec2(-1.0 - left, -1.0 - back), dvec2(1.0 + right, 1.0 + front));
    let rim = [
        low,
        low.with_y(0.0),
        low.with_y(high.y),
        high.with_x(0.0),
        high,
        high.with_y(0.0),
        high.with_y(low.y),
        low.with_x(0.0),
    ];
    let points = || rim.into_iter().chain([DVec2::ZERO]);
    let top = points().map(|at| Vec3::new(at.x as f32, (THICKNESS + PITCH * inward(at)) as f32, at.y as f32));
    let vertices: Vec<Vec3> = top.chain(points().map(|at| Vec3::new(at.x as f32, 0.0, at.y as f32))).collect();
    let edges = || (0..8).map(|from: u32| [from, (from + 1) % 8]);
    let tiles = Mesh::new(vertices.clone(), edges().map(|[from, to]| [8, from, to]).collect());
    let beneath = edges().flat_map(|[from, to]| [[17, to + 9, from + 9], [from, from + 9, to + 9], [from, to + 9, to]]);
    Model::default().add(RED, &tiles, DAffine3::IDENTITY).add(
        PLASTER,
        &Mesh::new(vertices, beneath.collect()),
        DAffine3::IDENTITY,
    )
}
