//! Seeing into buildings. It goes by the props' shapes, so it works on what was built by hand too.

use super::View;
use crate::geometry::tolerance::AGAINST;
use crate::geometry::{Bounds, Ray, Solid};
use crate::level::{Identity, Kind, Level, MeasuredProp, Prop, Role};
use crate::support::fall::level_ways;
use glam::{DAffine3, DVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

/// Walls whose feet are no further apart than this share of their height are on one storey. A ceiling may hang as far down.
const LEEWAY: f64 = 0.2;
/// Walls are of one structure if they are this share of their height apart, as they are on each side of an open doorway.
const NEAR: f64 = 0.6;

/// A wall faces the camera if the cosine between its normal and the camera's heading is over this.
const FACING: f64 = 0.3;

/// A view of one storey of every structure in a level. It only says what to hide: nothing in the level changes.
#[derive(Clone, Debug)]
pub struct Cutaway<Id> {
    storeys: usize,
    above: Vec<Id>,
    walls: Vec<Wall<Id>>,
}

/// A wall of the storey that is shown.
#[derive(Clone, Debug)]
struct Wall<Id> {
    id: Id,
    bounds: Bounds,
    /// Both ways through it, and for a corner piece or a post all four.
    ways: Vec<DVec3>,
    structure: usize,
    hung: Vec<Id>,
}

impl<Id: Identity> Cutaway<Id> {
    /// The view of a storey, counted from 0. A structure that has fewer is left whole.
    pub fn of(level: &dyn Level<Id = Id>, storey: usize) -> Self {
        let walls = walls_of(level);
        let mut cutaway = Self { storeys: 0, above: Vec::new(), walls: Vec::new() };
        for (structure, own) in structures(level, &walls).iter().enumerate() {
            let bottom = |id: &Id| walls[id].min.y;
            let storeys: Vec<&[Id]> =
                own.chunk_by(|a, b| bottom(b) - bottom(a) <= LEEWAY * walls[a].size().y).collect();
            cutaway.storeys = cutaway.storeys.max(storeys.len());
            let Some(shown) = storeys.get(storey) else { continue };
            let mut tops: Vec<f64> = shown.iter().map(|id| walls[id].max.y).collect();
            tops.sort_by(f64::total_cmp);
            let (top, height) = (tops[tops.len() / 2], tops[tops.len() / 2] - bottom(&shown[0]));
            let whole = own.iter().fold(Bounds::EMPTY, |all, id| all.union(&walls[id]));
            let region =
                Bounds { min: whole.min.with_y(top - AGAINST), max: whole.max + DVec3::Y * whole.size().max_element() };
            let is_above =
                |own: Bounds| own.min.y >= top - LEEWAY * height && own.max.y >= top - 0.25 * LEEWAY * height;
            cutaway.above.extend(overhead(level, &region, LEEWAY * height, is_above));
            let wall = |&id: &Id| Wall {
                id,
                bounds: walls[&id],
                ways: level.prop(id).map(ways_through).unwrap_or_default(),
                structure,
                hung: hung_on(level, walls[&id], &walls),
            };
            cutaway.walls.extend(shown.iter().map(wall));
        }
        cutaway
    }

    /// How many storeys the tallest structure has.
    pub fn storeys(&self) -> usize {
        self.storeys
    }

    /// The props that are over the storey. Any may be listed more than once.
    pub fn above(&self) -> &[Id] {
        &self.above
    }

    /// The storey's walls that face a camera and have a room behind them, and what hangs on those.
    pub fn near_walls(&self, level: &dyn Level<Id = Id>, view: &View) -> Vec<Id> {
        let structures: FxHashMap<Id, usize> = self.walls.iter().map(|wall| (wall.id, wall.structure)).collect();
        // From straight above, the near side is at the bottom of the picture.
        let heading = (view.forward() - view.up() * view.forward().y).with_y(0.0).normalize_or_zero();
        let has_a_room_toward = |wall: &Wall<Id>, way: DVec3| {
            // High up, a ray passes over doors and windows.
            let from = wall.bounds.centre().with_y(wall.bounds.max.y - 0.5 * LEEWAY * wall.bounds.size().y);
            let ray = Ray::new(from, way);
            let is_another = |id: Id| id != wall.id && structures.get(&id) == Some(&wall.structure);
            let Some(hit) = level.cast_ray(&ray, f64::INFINITY, &|solid| is_another(solid.prop())) else {
                return false;
            };
            // The next wall in its line is met with no room between them.
            let room = LEEWAY * wall.bounds.size().xz().max_element();
            level
                .cast_ray(&Ray::new(hit.point + ray.direction * AGAINST, -ray.direction), room, &|solid| {
                    solid.prop() == wall.id
                })
                .is_none()
        };
        let hides_a_room = |wall: &&Wall<Id>| {
            // The room behind a corner is on its diagonal.
            let away: DVec3 = wall.ways.iter().filter(|way| way.dot(heading) > FACING).sum();
            away.try_normalize().is_some_and(|way| has_a_room_toward(wall, way))
        };
        self.walls.iter().filter(hides_a_room).flat_map(|wall| wall.hung.iter().copied().chain([wall.id])).collect()
    }
}

/// The props in a region that are above a storey, and those that carry on from them with `headroom` beneath.
/// A roof reaches beyond the walls where it overhangs, or where some of them have been taken down.
fn overhead<Id: Identity>(
    level: &dyn Level<Id = Id>,
    region: &Bounds,
    headroom: f64,
    is_above: impl Fn(Bounds) -> bool,
) -> Vec<Id> {
    let (mut found, mut seen, mut next) = (Vec::new(), FxHashSet::default(), 0);
    level.visit_props(region, &mut |id| found.extend((is_above(level.bounds(id)) && seen.insert(id)).then_some(id)));
    while let Some(&known) = found.get(next) {
        level.visit_props(&level.bounds(known).grown(AGAINST), &mut |id| {
            let stands_on_something_shown = |own: Bounds| {
                let is_shown = |solid: &Solid<Id>| solid.prop() != id && !seen.contains(&solid.prop());
                level
                    .cast_ray(&Ray::new(own.centre(), DVec3::NEG_Y), 0.5 * own.size().y + headroom, &is_shown)
                    .is_some()
            };
            if !seen.contains(&id) && is_above(level.bounds(id)) && !stands_on_something_shown(level.bounds(id)) {
                seen.insert(id);
                found.push(id);
            }
        });
        next += 1;
    }
    found
}

fn ways_through<Id: Copy>(wall: Prop<Id>) -> Vec<DVec3> {
    let mut ways = level_ways(&[wall.roots[0].transform.matrix3]);
    let depth = |way: &DVec3| {
        let facing_x = DAffine3::from_rotation_y(way.z.atan2(way.x));
        wall.clone().shifted(&facing_x).bounds().size().x
    };
    let thinnest = ways.iter().map(depth).fold(f64::INFINITY, f64::min);
    ways.retain(|way| depth(way) < 1.3 * thinnest);
    ways
}

/// The box of each wall and post, but for those of foundations.
fn walls_of<Id: Identity>(level: &dyn Level<Id = Id>) -> FxHashMap<Id, Bounds> {
    let mut guesses: FxHashMap<(Vec<u64>, [i64; 3]), Role> = FxHashMap::default();
    let mut wall = |id: Id| {
        let prop = level.prop(id).filter(|prop| prop.profile.sink.is_none_or(|sink| sink <= 0.0) || !prop.is_kit())?;
        let (bounds, parts) = (level.bounds(id), prop.roots[0].parts().map(|part| part.mesh.serial()).collect());
        let guess = || role_of(MeasuredProp::standing(prop.clone()), level.name(id).unwrap_or_default());
        let role = prop.profile.role.unwrap_or_else(|| {
            *guesses.entry((parts, (bounds.size() * 100.0).as_i64vec3().to_array())).or_insert_with(guess)
        });
        (role.is_walling() || (role == Role::Post && (prop.is_kit() || bears_a_roof(level, bounds))))
            .then_some((id, bounds))
    };
    let is_a_node = |id: &Id| level.cells().is_none_or(|cells| cells.member(*id).is_none());
    level.props().into_iter().filter(is_a_node).filter_map(&mut wall).collect()
}

/// A post with something wide on it is part of a building, even when the walls have gone.
fn bears_a_roof<Id: Identity>(level: &dyn Level<Id = Id>, post: Bounds) -> bool {
    let (top, mut is_borne) = (Bounds { min: post.min.with_y(post.max.y), max: post.max }, false);
    level.visit_props(&top.grown(AGAINST), &mut |id| {
        let other = level.bounds(id);
        is_borne |= other.min.y >= post.max.y - LEEWAY * post.size().y && other.size().xz().min_element() >= 1.0;
    });
    is_borne
}

/// A wall that was made for its place may be of any length, and at any angle.
fn role_of<Id: Copy>(measured: MeasuredProp<Id>, name: &str) -> Role {
    let size = measured.body.own.size();
    let is_a_wall = measured.is(Kind::Runs) && size.y >= 1.8 && size.xz().min_element() <= 0.2 * size.y;
    if is_a_wall { Role::Wall } else { Role::of(&measured, name) }
}

/// The walls of each structure, from the lowest up.
fn structures<Id: Identity>(level: &dyn Level<Id = Id>, walls: &FxHashMap<Id, Bounds>) -> Vec<Vec<Id>> {
    let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
    for &first in walls.keys() {
        let (mut own, mut next) = (Vec::from_iter(seen.insert(first).then_some(first)), 0);
        while let Some(bounds) = own.get(next).map(|id| walls[id]) {
            let near = bounds.grown(NEAR * bounds.size().y);
            level.visit_props(&near, &mut |id| own.extend((walls.contains_key(&id) && seen.insert(id)).then_some(id)));
            next += 1;
        }
        own.sort_by(|a, b| walls[a].min.y.total_cmp(&walls[b].min.y));
        all.extend((!own.is_empty()).then_some(own));
    }
    all
}

fn hung_on<Id: Identity>(level: &dyn Level<Id = Id>, wall: Bounds, walls: &FxHashMap<Id, Bounds>) -> Vec<Id> {
    let (near, mut hung) = (wall.grown(AGAINST), Vec::new());
    let hangs = |own: Bounds| {
        own.intersects(&near) && own.min.y > wall.min.y + LEEWAY * wall.size().y && own.max.y <= near.max.y
    };
    level
        .visit_props(&near, &mut |id| hung.extend((!walls.contains_key(&id) && hangs(level.bounds(id))).then_some(id)));
    hung
}
