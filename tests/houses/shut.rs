//! Whatever is drawn, with whichever kit, every room is shut, floored and roofed.

use super::inspector::Inspector;
use super::kits::{Dice, Recipe, made_up, with_folder};
use crate::support::{repository, shared};
use dragger_core::{Alteration, Audit, Fault, Kit, Level, Mesh, Prop, PropSet, Settings, ops};
use glam::{DAffine3, DVec3, Vec3, dvec3};
use std::collections::BTreeSet;

type Cells = BTreeSet<[i32; 3]>;

/// Plans keep to so many cells each way.
const FIELD: i32 = 7;
const LAND: u32 = 1_000_000;

fn hill(cell: f64, [x, z]: [f64; 2]) -> f64 {
    cell * (0.15 * x / cell + 0.2 * (0.9 * z / cell).sin())
}

fn land(cell: f64) -> Prop<u32> {
    let point = |at: u32| [at % 61, at / 61].map(|place| (f64::from(place) - 20.0) * 0.5 * cell);
    let vertices: Vec<Vec3> = (0..61 * 61).map(point).map(|[x, z]| dvec3(x, hill(cell, [x, z]), z).as_vec3()).collect();
    let faces =
        (0..60 * 61).filter(|at| at % 61 < 60).flat_map(|at| [[at, at + 61, at + 1], [at + 1, at + 61, at + 62]]);
    Prop::new(LAND, DAffine3::IDENTITY).with_mesh(Mesh::new(vertices, faces.collect()).into(), DAffine3::IDENTITY)
}

struct Site {
    level: PropSet<u32>,
    cell: f64,
    storey: f64,
    is_hilly: bool,
    /// The cells that have been asked for, each by X, storey and Z.
    cells: Cells,
    done: Vec<Alteration>,
}

impl Site {
    /// The foot of the ground floor's walls is on the highest ground beneath it.
    fn base(&self) -> f64 {
        let corners = self.cells.iter().flat_map(|&[x, _, z]| {
            (0..9).map(move |at| [f64::from(x) + f64::from(at % 3) / 2.0, f64::from(z) + f64::from(at / 3) / 2.0])
        });
        if self.is_hilly {
            corners.map(|at| hill(self.cell, at.map(|cells| cells * self.cell))).fold(f64::MIN, f64::max)
        } else {
            0.0
        }
    }

    fn at(&self, x: f64, storey: f64, z: f64) -> DVec3 {
        dvec3(x * self.cell, self.base() + storey * self.storey, z * self.cell)
    }

    fn alter(&mut self, alteration: Alteration) {
        let plan = ops::alter(&self.level, self.level.layouts()[0], &alteration);
        assert!(plan.skipped.is_empty(), "{alteration:?}: {:?}", plan.skipped);
        self.level.apply(&plan);
        self.done.push(alteration);
    }

    fn draw(mut level: PropSet<u32>, dice: &mut Dice) -> Self {
        let (kit, is_hilly) = (Kit::of(&level, &[]).unwrap(), dice.share() < 0.4);
        let (cell, storey) = (kit.module().cell, kit.module().storey);
        if is_hilly {
            level.insert(land(cell));
        }
        level.apply(&ops::building(&level, &kit, DVec3::ZERO, dvec3(3.0, 0.0, 2.0) * cell, &Settings::default()));
        let mut site = Self {
            level,
            cell,
            storey,
            is_hilly,
            cells: (0..6).map(|at| [at % 3, 0, at / 3]).collect(),
            done: Vec::new(),
        };
        let roofed_at = (dice.share() * 8.0) as usize;
        for turn in 0..8 {
            if turn == roofed_at {
                site.alter(Alteration::AddRoof);
            }
            site.change(dice);
        }
        site
    }

    fn change(&mut self, dice: &mut Dice) {
        let top = self.cells.iter().map(|cell| cell[1]).max().unwrap();
        let mut below = |limit: i32| (dice.share() * f64::from(limit)) as i32;
        let (kind, storey, x, z) = (below(10), below(top + 1), below(FIELD - 1), below(FIELD - 1));
        let (width, depth) = (1 + below(5.min(FIELD - x)), 1 + below(5.min(FIELD - z)));
        let is_inside = |cell: &[i32; 3]| (x..x + width).contains(&cell[0]) && (z..z + depth).contains(&cell[2]);
        let corner = |x: i32, z: i32| self.at(x.into(), f64::from(storey) + 0.5, z.into());
        let (from, to, along) = (corner(x, z), corner(x + width, z + depth), corner(x + width, z));
        match kind {
            0..=4 => {
                self.alter(if kind < 3 { Alteration::Extend(from, to) } else { Alteration::AddRoom(from, to) });
                self.cells.extend(
                    (0..FIELD * FIELD * (storey + 1))
                        .map(|at| [at % FIELD, at / FIELD / FIELD, at / FIELD % FIELD])
                        .filter(is_inside),
                );
            }
            5 if self.cells.iter().any(|cell| cell[1] == 0 && !is_inside(cell)) => {
                self.alter(Alteration::Cut(from, to));
                self.cells.retain(|cell| cell[1] < storey || !is_inside(cell));
            }
            6 if top < 2 => {
                self.alter(Alteration::AddStorey);
                self.cells.extend(
                    self.cells.clone().into_iter().filter(|cell| cell[1] == top).map(|[x, y, z]| [x, y + 1, z]),
                );
            }
            7 | 8 => self.move_the_east_side(),
            _ => self.alter(Alteration::Extend(from, along)),
        }
    }

    /// How long the side is depends on the partitions, so the new cells are found by their floors.
    fn move_the_east_side(&mut self) {
        let [x, _, z] = *self.cells.iter().rfind(|cell| cell[1] == 0).unwrap();
        let wall = self.at(f64::from(x + 1), 0.5, f64::from(z) + 0.5);
        self.alter(Alteration::MoveWall(wall, wall + DVec3::X * self.cell));
        let inspector = Inspector::of(&self.level);
        let is_built_on = |z: i32| {
            inspector
                .distance(
                    dvec3(f64::from(x) + 1.62, 1e3, f64::from(z) + 0.43) * dvec3(self.cell, 1.0, self.cell),
                    DVec3::NEG_Y,
                )
                .is_finite()
        };
        let beside: Vec<[i32; 3]> =
            self.cells.iter().copied().filter(|cell| cell[0] == x && is_built_on(cell[2])).collect();
        assert!(beside.contains(&[x, 0, z]), "the wall has not moved after {:?}", self.done);
        self.cells.extend(beside.into_iter().map(|[x, y, z]| [x + 1, y, z]));
    }

    fn inspect(&self, dice: &mut Dice) -> Result<(), String> {
        let (inspector, base) = (Inspector::of(&self.level), self.base());
        let at = |x: f64, storey: f64, z: f64| dvec3(x * self.cell, base + storey * self.storey, z * self.cell);
        let mut flickers = Vec::new();
        for &[x, y, z] in &self.cells {
            let [x, y, z] = [x, y, z].map(f64::from);
            // Boards may have cracks between them.
            let floors = [0.41, 0.46, 0.57]
                .map(|share| inspector.distance(at(x + share, y + 0.5, z + share), DVec3::NEG_Y) / self.storey);
            if floors.iter().filter(|depth| (0.42..=0.501).contains(*depth)).count() < 2 {
                return Err(format!("{x} {y} {z} has no floor: {floors:?}"));
            }
            // Seams are at the cell's corners, the middles of its sides and the top of its walls.
            for ray in 0..36 {
                let from =
                    at(x + 0.3 + 0.4 * dice.share(), y + 0.15 + 0.3 * dice.share(), z + 0.3 + 0.4 * dice.share());
                let seam = at(
                    x + f64::from(ray % 3) / 2.0,
                    y + if ray < 18 { 1.0 } else { 0.5 + 0.4 * dice.share() },
                    z + f64::from(ray / 3 % 3) / 2.0,
                );
                let toward = seam
                    + (dvec3(dice.share(), dice.share(), dice.share()) - 0.5)
                        * [0.004, 0.2][ray as usize / 9 % 2]
                        * self.cell
                    - from;
                if inspector.cast(from, toward).is_empty() {
                    return Err(format!("{x} {y} {z} is open from {from} toward {}", from + toward));
                }
                let outside = from + toward.normalize() * 30.0 * self.cell;
                for (from, toward) in [(from, toward), (outside, -toward)] {
                    // A strip that is only a hair wide cannot be seen.
                    let doubled = [DVec3::ZERO, dvec3(0.003, 0.004, 0.005), dvec3(-0.005, 0.003, -0.004)]
                        .map(|aside| inspector.doubled(from + aside, toward));
                    if let [Some(pair), Some(_), Some(_)] = doubled {
                        flickers.push((
                            pair.map(|met| self.level.name(met.id).unwrap()),
                            (pair[0].point * 1e3).round() / 1e3,
                        ));
                    }
                }
            }
        }
        for &[x, _, z] in self.cells.iter().filter(|cell| cell[1] == 0 && self.is_hilly) {
            for [dx, dz] in [[1, 0], [-1, 0], [0, 1], [0, -1]]
                .into_iter()
                .filter(|[dx, dz]| !self.cells.contains(&[x + dx, 0, z + dz]))
            {
                let (way, middle) = (dvec3(dx.into(), 0.0, dz.into()), at(f64::from(x) + 0.5, 0.0, f64::from(z) + 0.5));
                let wall = middle + way * 0.5 * self.cell;
                let from = (wall + way * 0.3 * self.cell).with_y(hill(self.cell, [wall.x, wall.z]) + 0.01);
                if inspector.distance(from, -way + DVec3::splat(1e-3)) > 0.45 * self.cell {
                    return Err(format!("there is daylight beneath {wall}"));
                }
            }
        }
        if let Some(first) = flickers.first() {
            return Err(format!("{} rays meet two faces at once, as at {first:?}", flickers.len()));
        }
        let mut findings = Audit::of(&self.level, &Settings::default(), 0.001).run();
        findings.retain(|finding| finding.fault != Fault::Shut && finding.prop != LAND);
        findings
            .first()
            .map_or(Ok(()), |first| Err(format!("the audit finds {:?}: {first:?}", self.level.name(first.prop))))
    }
}

fn check(kit: &PropSet<u32>, seed: u64) -> Result<(), String> {
    let mut dice = Dice(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let site = Site::draw(kit.clone(), &mut dice);
    site.inspect(&mut dice).map_err(|fault| format!("seed {seed}: {fault}"))
}

fn check_plans(kit: PropSet<u32>) {
    let faults: Vec<String> = (0..12).filter_map(|seed| check(&kit, seed).err()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn with_made_up_kits_whose_pivots_are_anywhere() {
    let fault = |seed: u64| {
        let mut dice = Dice(seed.wrapping_mul(0x2545_F491_4F6C_DD1D));
        let cell = [1.0, 2.0, 2.5, 4.0][(dice.share() * 4.0) as usize];
        let recipe = Recipe {
            cell,
            storey: cell * (0.8 + 0.7 * dice.share()),
            thickness: cell * (0.03 + 0.17 * dice.share()),
            is_flush: dice.share() < 0.5,
            scramble: (!seed.is_multiple_of(3)).then_some(seed),
            extras: (dice.share() * 256.0) as u8 | (dice.share() * 256.0) as u8,
        };
        check(&made_up(recipe), seed).err().map(|fault| format!("{fault} with {recipe:?}"))
    };
    let faults: Vec<String> = (0..120).filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn with_the_demo_kit() {
    with_folder(&repository().join("assets/data/kit"), check_plans);
}

#[test]
#[ignore = "needs ../shared"]
fn with_the_town_kit() {
    with_folder(&shared("assets/kenney-town"), check_plans);
}

#[test]
#[ignore = "needs ../shared"]
fn with_the_dungeon_kit() {
    with_folder(&shared("assets/kaykit-dungeon"), check_plans);
}

#[test]
#[ignore = "needs ../shared"]
fn with_the_restaurant_kit() {
    with_folder(&shared("assets/kaykit-restaurant"), check_plans);
}
