//! A finely modelled dining room: 150 props and about 200,000 triangles.

use super::scenes::{Triangles, surface};
use dragger_fyrox::internal::vector3;
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::Surface;
use glam::{DQuat, DVec2, DVec3, dvec2, dvec3};
use std::f64::consts::{FRAC_PI_2, TAU};

const WIDTH: f64 = 15.0;
const DEPTH: f64 = 8.0;
const TABLE_TOP: f64 = 0.76;

/// An outline of radii and heights, turned about Y. A `core` stretches the circle into a rounded rectangle.
fn turned(outline: &[DVec2], core: DVec2, sides: usize) -> Triangles {
    let point = |ring: DVec2, side: usize| {
        let way = DVec2::from_angle(TAU * (side as f64 + 0.5) / sides as f64);
        let flat = way * ring.x + way.signum() * core;
        dvec3(flat.x, ring.y, flat.y)
    };
    let mut triangles = Triangles::new();
    for side in 0..sides {
        let (bottom, top) = (outline[0], outline[outline.len() - 1]);
        triangles.push([DVec3::Y * bottom.y, point(bottom, side), point(bottom, side + 1)]);
        triangles.push([DVec3::Y * top.y, point(top, side + 1), point(top, side)]);
        for rings in outline.windows(2) {
            let [low, next_low] = [side, side + 1].map(|side| point(rings[0], side));
            let [high, next_high] = [side, side + 1].map(|side| point(rings[1], side));
            triangles.extend([[low, high, next_low], [next_low, high, next_high]]);
        }
    }
    triangles
}

/// A box with rounded edges, whose underside has its middle at `foot`.
fn board(size: DVec3, foot: DVec3) -> Triangles {
    let radius = 0.2 * size.min_element().min(0.1);
    let bevel = |step: u8| DVec2::from_angle(FRAC_PI_2 * f64::from(step) / 3.0) * radius;
    let lower = (0..=3).rev().map(bevel).map(|at| dvec2(at.x + radius, radius - at.y));
    let upper = (0..=3).map(bevel).map(|at| dvec2(at.x + radius, size.y - radius + at.y));
    let triangles = turned(&lower.chain(upper).collect::<Vec<DVec2>>(), dvec2(size.x, size.z) * 0.5 - 2.0 * radius, 20);
    triangles.into_iter().map(|corners| corners.map(|corner| corner + foot)).collect()
}

/// A top at some height, on four legs.
fn legged(width: f64, depth: f64, height: f64) -> Triangles {
    let leg = |[x, z]: [f64; 2]| {
        board(dvec3(0.05, height - 0.04, 0.05), dvec3(x * (0.5 * width - 0.05), 0.0, z * (0.5 * depth - 0.05)))
    };
    let legs = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].into_iter().flat_map(leg);
    legs.chain(board(dvec3(width, 0.04, depth), DVec3::Y * (height - 0.04))).collect()
}

fn chair() -> Triangles {
    let slats = [-0.17, 0.0, 0.17].into_iter().flat_map(|x| board(dvec3(0.05, 0.4, 0.03), dvec3(x, 0.46, 0.19)));
    let rail = board(dvec3(0.42, 0.08, 0.03), dvec3(0.0, 0.86, 0.19));
    legged(0.44, 0.44, 0.46).into_iter().chain(slats).chain(rail).collect()
}

fn shelves() -> Triangles {
    let boards = (0..5).flat_map(|shelf| board(dvec3(1.2, 0.03, 0.4), DVec3::Y * 0.45 * f64::from(shelf)));
    boards.chain([-0.615, 0.615].into_iter().flat_map(|x| board(dvec3(0.03, 1.83, 0.4), DVec3::X * x))).collect()
}

/// A hollow thing with a flat foot, which widens to its rim.
fn vessel(foot: f64, rim: f64, height: f64) -> Triangles {
    const WALL: f64 = 0.005;
    let at = |step: u8| {
        let share = f64::from(step) / 4.0;
        dvec2(foot + (rim - foot) * share.sqrt(), height * share)
    };
    let inside = (0..=4).rev().map(at).map(|ring| dvec2(ring.x - WALL, ring.y.max(WALL)));
    turned(&(0..=4).map(at).chain(inside).collect::<Vec<DVec2>>(), DVec2::ZERO, 48)
}

fn bottle() -> Triangles {
    let outline = [[0.035, 0.0], [0.04, 0.005], [0.04, 0.18], [0.035, 0.2], [0.018, 0.23], [0.014, 0.3]];
    turned(&outline.map(DVec2::from), DVec2::ZERO, 64)
}

pub fn build() -> Graph {
    let mut graph = Graph::new();
    let mut add = |model: &Surface, position: DVec3, heading: f64| {
        let node = MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![model.clone()]).build(&mut graph);
        let turn = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), heading as f32);
        graph[node].local_transform_mut().set_position(vector3(position)).set_rotation(turn);
    };
    let block = |size: DVec3| surface(&board(size, DVec3::ZERO));
    add(&block(dvec3(WIDTH + 1.0, 0.2, DEPTH + 1.0)), DVec3::NEG_Y * 0.2, 0.0);
    for side in [-1.0, 1.0] {
        add(&block(dvec3(WIDTH, 2.6, 0.2)), DVec3::Z * side * (0.5 * DEPTH + 0.1), 0.0);
        add(&block(dvec3(0.2, 2.6, DEPTH)), DVec3::X * side * (0.5 * WIDTH + 0.1), 0.0);
    }
    let [table, chair, shelves, bottle] =
        [legged(1.2, 1.2, TABLE_TOP), chair(), shelves(), bottle()].map(|model| surface(&model));
    let [plate, cup, bowl] =
        [vessel(0.07, 0.12, 0.025), vessel(0.025, 0.04, 0.09), vessel(0.05, 0.1, 0.08)].map(|model| surface(&model));
    for column in (-2..=2).map(f64::from) {
        add(&shelves, dvec3(2.8 * column, 0.0, 0.2 - 0.5 * DEPTH), 0.0);
        for row in [-1.0, 1.0] {
            let (centre, turn) = (dvec3(2.8 * column, 0.0, 1.7 * row), 0.2 * (column + row));
            let beside = |heading: f64, offset: DVec3| centre + DQuat::from_rotation_y(heading) * offset;
            add(&table, centre, turn);
            add(&bowl, centre.with_y(TABLE_TOP), 0.0);
            for seat in 0..4_u8 {
                let heading = turn + FRAC_PI_2 * f64::from(seat);
                add(&chair, beside(heading, DVec3::Z * 0.7), heading);
                add(&plate, beside(heading, dvec3(0.0, TABLE_TOP, 0.42)), 0.0);
                add(if seat == 0 { &bottle } else { &cup }, beside(heading, dvec3(0.22, TABLE_TOP, 0.28)), 0.0);
            }
        }
    }
    graph.update_hierarchical_data();
    graph
}
