//! Judges a furnished room with parry, on triangles read from the graph. It shares no code with the furnisher.

use crate::support::judge;
use dragger_fyrox::recipe::{Item, Rule};
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::mass_properties::MassProperties;
use parry3d::math::Pose;
use parry3d::query::{Ray, RayCast, distance, intersection_test};
use parry3d::shape::{Cylinder, TriMesh};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

const TOUCH: f32 = 0.002;

struct Shape {
    mesh: TriMesh,
    centre_of_mass: Vec3,
    /// Of the instance that it was read from.
    pose: Pose,
}

#[derive(Clone)]
pub struct Thing {
    pub name: String,
    /// Its item's place in the recipe, unless it is the level's.
    pub item: Option<usize>,
    pub on: String,
    pub front: Vec3,
    pub pose: Pose,
    pub bounds: Aabb,
    shape: Arc<Shape>,
}

/// The instances of one model at one scale share their triangles.
#[derive(Default)]
pub struct Shapes(HashMap<String, Arc<Shape>>);

impl Shapes {
    pub fn thing(&mut self, graph: &Graph, node: Handle<Node>, kind: String, item: Option<usize>, on: String) -> Thing {
        let (_, rotation, position) = judge::world_matrix(graph, node).to_scale_rotation_translation();
        let pose = Pose::from_parts(position, rotation);
        let shape = self.0.entry(kind).or_insert_with(|| {
            let mesh = judge::triangles(graph, node);
            let (corners, faces) = parry3d::transformation::convex_hull(mesh.vertices());
            Arc::new(Shape {
                centre_of_mass: MassProperties::from_convex_polyhedron(1.0, &corners, &faces).local_com,
                mesh,
                pose,
            })
        });
        let (pose, shape) = (pose * shape.pose.inverse(), shape.clone());
        let bounds = Aabb::from_points(shape.mesh.vertices().iter().map(|&vertex| pose * vertex));
        Thing { name: graph[node].name_owned(), item, on, front: rotation * Vec3::Z, pose, bounds, shape }
    }
}

impl Thing {
    pub fn shift(&mut self, by: Vec3) {
        (self.pose, self.bounds) = (Pose::from_translation(by) * self.pose, self.bounds.translated(by));
    }

    fn is_named(&self, pattern: &str) -> bool {
        pattern.strip_suffix('*').map_or(self.name == pattern, |stem| self.name.starts_with(stem))
    }

    fn is_within(&self, other: &Self, metres: f32) -> bool {
        self.bounds.loosened(metres).intersects(&other.bounds)
            && distance(&self.pose, &self.shape.mesh, &other.pose, &other.shape.mesh).unwrap() <= metres
    }

    /// Whether no move of a millimetre or two frees it.
    fn collides(&self, other: &Self) -> bool {
        let steps = || [1.0, 0.0, -1.0].into_iter();
        let moves = steps().flat_map(|y| steps().flat_map(move |x| steps().map(move |z| Vec3::new(x, y, z) * 0.0015)));
        let mut moves = [Vec3::Y * 0.0015, Vec3::NEG_Y * 0.0015].into_iter().chain(moves);
        let crosses = |by: Vec3| {
            intersection_test(
                &(Pose::from_translation(by) * self.pose),
                &self.shape.mesh,
                &other.pose,
                &other.shape.mesh,
            )
            .unwrap()
        };
        self.bounds.intersects(&other.bounds) && moves.all(crosses)
    }

    fn ray(&self, from: Vec3, way: Vec3, reach: f32) -> bool {
        self.shape.mesh.cast_ray(&self.pose, &Ray::new(from, way), reach, false).is_some()
    }

    /// Whether its centre of mass is over the places where it is within 2 cm of what is under it.
    fn is_balanced(&self, others: &[&Self]) -> bool {
        let centre = self.pose * self.shape.centre_of_mass;
        let points = |thing: &Self, pitch: f32| {
            let edges =
                thing.shape.mesh.triangles().flat_map(|face| [(face.a, face.b), (face.b, face.c), (face.c, face.a)]);
            let along = |(from, to): (Vec3, Vec3)| {
                let count = (from.distance(to) / pitch).ceil().max(1.0);
                (0..count as u32).map(move |step| from.lerp(to, step as f32 / count))
            };
            edges.flat_map(along).map(|point| thing.pose * point).collect::<Vec<Vec3>>()
        };
        let is_held = |at: &Vec3| {
            others.iter().any(|other| {
                other.bounds.loosened(0.03).contains_local_point(*at)
                    && other.ray(*at + Vec3::Y * TOUCH, Vec3::NEG_Y, 0.022)
            })
        };
        let holds = |at: &Vec3| {
            self.bounds.loosened(0.03).contains_local_point(*at) && self.ray(*at - Vec3::Y * TOUCH, Vec3::Y, 0.022)
        };
        let surround = |contacts: Vec<Vec3>| {
            let mut ways = (0..64).map(|step| Vec2::from_angle(step as f32 * std::f32::consts::TAU / 64.0));
            ways.all(|way| contacts.iter().any(|&contact| (contact - centre).xz().dot(way) >= -0.01))
        };
        let lowest = self
            .shape
            .mesh
            .vertices()
            .iter()
            .map(|&vertex| self.pose * vertex)
            .filter(|at| at.y < self.bounds.mins.y + 0.02);
        surround(lowest.filter(is_held).collect()) || {
            let theirs = others.iter().flat_map(|other| points(other, 0.01)).filter(holds);
            surround(points(self, 0.01).into_iter().filter(is_held).chain(theirs).collect())
        }
    }

    fn faces(&self, other: &Self) -> bool {
        (other.bounds.center() - self.bounds.center()).xz().angle_to(self.front.xz()).abs() < 0.1
    }
}

/// What is wrong with a room whose floor is at height 0.
pub fn faults(things: &[Thing], items: &[Item]) -> Vec<String> {
    let mut faults = Vec::new();
    for (place, thing) in things.iter().enumerate() {
        let Some(item) = thing.item.map(|item| &items[item]) else { continue };
        let others = || things.iter().filter(|other| other.name != thing.name);
        let named = |pattern: &str| others().filter(|other| other.is_named(pattern)).collect::<Vec<&Thing>>();
        let is_in_a_heap = matches!(item.rules[0], Rule::In(_));
        let mut demand = |holds: bool, what: String| faults.extend((!holds).then(|| format!("{}: {what}", thing.name)));
        things[..place]
            .iter()
            .for_each(|other| demand(!thing.collides(other), format!("collides with {}", other.name)));
        demand(
            others().any(|other| {
                (other.name == thing.on || (is_in_a_heap && other.on == thing.on)) && thing.is_within(other, TOUCH)
            }),
            format!("does not touch {}", thing.on),
        );
        let near: Vec<&Thing> =
            others().filter(|other| other.bounds.loosened(0.03).intersects(&thing.bounds)).collect();
        demand(
            item.rules.iter().any(|rule| matches!(rule, Rule::Hang(..))) || thing.is_balanced(&near),
            "is off balance".to_owned(),
        );

        let (centre, is_on_the_floor) = (thing.bounds.center(), thing.bounds.mins.y.abs() <= TOUCH);
        let backs_onto = |pattern: &str| {
            let behind = |wall: &&Thing| {
                wall.ray(centre, -thing.front, 0.5 * thing.bounds.extents().dot(thing.front.abs()) + 0.3)
            };
            let edge = |wall: &&Thing| {
                [-0.2, 0.2].iter().any(|&by| wall.ray(centre + thing.front.cross(Vec3::Y) * by, -thing.front, 2.0))
            };
            named(pattern).iter().any(|wall| behind(wall) || edge(wall))
                && named(pattern).iter().any(|wall| thing.is_within(wall, TOUCH))
        };
        for rule in &item.rules {
            let targets = named(rule.pattern());
            let holds = match *rule {
                Rule::On(_) => targets.iter().any(|other| {
                    other.name == thing.on && other.ray(centre, Vec3::NEG_Y, thing.bounds.extents().y + 0.1)
                }),
                Rule::In(_) => targets
                    .iter()
                    .any(|other| other.bounds.contains_local_point(centre.with_y(thing.bounds.mins.y + 0.05))),
                Rule::Against(ref pattern) => is_on_the_floor && backs_onto(pattern),
                Rule::Hang(ref pattern, height) => backs_onto(pattern) && (centre.y - height as f32).abs() <= TOUCH,
                Rule::Around(_) => {
                    is_on_the_floor
                        && targets.iter().any(|table| {
                            thing.faces(table) && thing.is_within(table, 0.45) && is_spread(thing, table, things, item)
                        })
                }
                Rule::Near(_, metres) => targets.iter().any(|other| thing.is_within(other, metres as f32)),
                Rule::ClearOf(_, metres) => !targets.iter().any(|other| thing.is_within(other, metres as f32)),
                Rule::Facing(_) => targets.iter().any(|other| thing.faces(other)),
                _ => false,
            };
            demand(holds, format!("breaks {rule}"));
        }
        let is_support = |other: &Thing| {
            other.bounds.maxs.y <= thing.bounds.mins.y + TOUCH || other.is_named(item.rules[0].pattern())
        };
        let in_its_gap = others().filter(|other| item.gap > 0.0 && other.item <= thing.item && !is_support(other));
        in_its_gap.for_each(|other| {
            demand(!thing.is_within(other, item.gap as f32), format!("has {} in its gap", other.name))
        });
    }
    faults
}

/// Whether the next seat round a table is a fair share of the circle away.
fn is_spread(seat: &Thing, table: &Thing, things: &[Thing], item: &Item) -> bool {
    let way = |thing: &Thing| (thing.bounds.center() - table.bounds.center()).xz();
    let seats = things.iter().filter(|other| {
        other.item == seat.item && other.name != seat.name && (way(other).length() - way(seat).length()).abs() < 0.1
    });
    let angles: Vec<f32> = seats.map(|other| way(other).angle_to(way(seat)).abs()).collect();
    let least = angles.iter().copied().fold(f32::INFINITY, f32::min);
    angles.len() + 1 == item.count as usize && (least * item.count as f32 - std::f32::consts::TAU).abs() < 0.3
}

/// Those of the things with a name that a person 0.6 m wide cannot walk up to from a point.
pub fn out_of_reach(things: &[Thing], from: Vec2, room: Aabb, pattern: &str) -> Vec<String> {
    const PITCH: f32 = 0.15;
    let (person, at) = (Cylinder::new(0.85, 0.3), |cell: IVec2| {
        Pose::from_translation(Vec3::new(cell.x as f32 * PITCH, 0.9, cell.y as f32 * PITCH))
    });
    let beside = |thing: &Thing, metres: f32| {
        let [low, high] = [thing.bounds.mins - metres, thing.bounds.maxs + metres]
            .map(|corner| (corner.xz() / PITCH).round().as_ivec2());
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| IVec2::new(x, z)))
    };
    let mut blocked: HashSet<IVec2> = HashSet::new();
    for thing in things.iter().filter(|thing| thing.bounds.maxs.y > 0.05 && thing.bounds.mins.y < 1.75) {
        for cell in beside(thing, 0.3) {
            if !blocked.contains(&cell)
                && intersection_test(&at(cell), &person, &thing.pose, &thing.shape.mesh).unwrap()
            {
                blocked.insert(cell);
            }
        }
    }
    let (mut reached, mut open) = (HashSet::new(), vec![(from / PITCH).round().as_ivec2()]);
    while let Some(cell) = open.pop() {
        if room.contains_local_point(at(cell).translation) && !blocked.contains(&cell) && reached.insert(cell) {
            open.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| cell + way));
        }
    }
    let is_reached = |thing: &Thing| {
        beside(thing, 0.6).any(|cell| {
            reached.contains(&cell) && distance(&at(cell), &person, &thing.pose, &thing.shape.mesh).unwrap() < 0.3
        })
    };
    things
        .iter()
        .filter(|thing| thing.is_named(pattern) && !is_reached(thing))
        .map(|thing| thing.name.clone())
        .collect()
}
