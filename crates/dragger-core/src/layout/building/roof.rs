//! The roof over one storey. It rises by one piece for each cell in from the outline, and each cell
//! takes the piece whose corners are high where its own are.

use super::assembly::{Assembly, Berth, HAIR};
use super::kit::Piece;
use super::piece::Form;
use crate::level::Way;
use crate::level::description::Nine;
use crate::level::layout::floorplan::{GridCell, Part, Storey};
use glam::DVec3;
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, VecDeque};

/// Further in than this many cells, a roof is flat.
const MOST_SLOPES: u8 = 4;

/// The first layer of the ridges that run into a cell's slope.
const INTO_A_SLOPE: u8 = 64;

/// A piece at one of its four turns.
#[derive(Clone, Copy)]
struct Turned<'a> {
    piece: &'a Piece,
    quarters: usize,
    relief: Nine<u8>,
}

/// How many cells in from the outline each cell is. Those at the outline are 1.
struct Depths {
    depths: FxHashMap<GridCell, u8>,
    slopes: u8,
}

fn around(cell: GridCell) -> impl Iterator<Item = GridCell> {
    Way::ALL.into_iter().flat_map(move |way| [cell.next(way), cell.next(way).next(way.turned(1))])
}

impl Depths {
    fn of(storey: &Storey, slopes: u8) -> Self {
        let outside = storey.outer_walls().flat_map(|edge| edge.cells()).filter(|&cell| !storey.has(cell));
        let (mut depths, mut open): (FxHashMap<GridCell, u8>, VecDeque<(GridCell, u8)>) =
            (FxHashMap::default(), outside.map(|cell| (cell, 0)).collect());
        while let Some((cell, depth)) = open.pop_front().filter(|(_, depth)| *depth <= slopes) {
            for next in around(cell).filter(|&next| storey.has(next)) {
                depths.entry(next).or_insert_with(|| {
                    open.push_back((next, depth + 1));
                    depth + 1
                });
            }
        }
        storey.cells.keys().for_each(|&cell| _ = depths.entry(cell).or_insert(slopes + 1));
        Self { depths, slopes }
    }

    fn at(&self, cell: GridCell) -> u8 {
        self.depths.get(&cell).copied().unwrap_or(0)
    }

    /// How many pieces up the cell's lowest corner is, and whether each corner is one higher.
    fn corners(&self, cell: GridCell) -> (u8, [bool; 4]) {
        let heights = Way::ALL.map(|way| {
            let beside = [cell, cell.next(way), cell.next(way.turned(1)), cell.next(way).next(way.turned(1))];
            beside.into_iter().map(|cell| self.at(cell)).fold(self.slopes, u8::min)
        });
        let lowest = heights.into_iter().min().unwrap_or(0);
        (lowest, heights.map(|height| height > lowest))
    }

    /// Whether a cell is one of four in a square that are all as far in.
    fn is_broad(&self, cell: GridCell) -> bool {
        let square = |way: Way| [cell.next(way), cell.next(way.turned(1)), cell.next(way).next(way.turned(1))];
        Way::ALL.into_iter().any(|way| square(way).into_iter().all(|other| self.at(other) >= self.at(cell)))
    }

    /// The relief of a ridge over a cell whose corners are level. It runs toward each cell that is as far in.
    fn ridge(&self, cell: GridCell) -> Nine<u8> {
        let toward = |offset: DVec3| self.at(GridCell::at(cell.middle() + offset)) >= self.at(cell);
        Nine::of(|offset| (offset.length_squared() < 1.5 && toward(offset)).into())
    }
}

impl<'a> Assembly<'a> {
    pub fn add_roof(&mut self, place: usize) {
        let (own, above) = (&self.plan.storeys[place], self.plan.storeys.get(place + 1));
        let (pieces, rise) = (self.roof_pieces(), self.rise());
        // A lower roof leans on the walls of the storey above, and must not rise past them.
        let slopes = match rise {
            None => 0,
            Some(rise) if above.is_some() => ((self.plan.module.storey / rise + 0.1) as u8).clamp(1, MOST_SLOPES),
            Some(_) => MOST_SLOPES,
        };
        let depths = Depths::of(own, slopes);
        let berth = |cell: GridCell, quarters: usize, hairs: DVec3| {
            let height = f64::from(depths.corners(cell).0) * rise.unwrap_or(0.0) - 2.0 * HAIR;
            Berth {
                storey: place as i32 + 1,
                on_grid: cell.middle(),
                offset: DVec3::Y * height - hairs * HAIR,
                quarters,
            }
        };
        // Eaves reach into the next cells, so no two neighbours are at quite the same height.
        let stagger = |cell: GridCell| DVec3::Y * 0.5 * f64::from(cell.x.rem_euclid(2) + 2 * cell.z.rem_euclid(2));
        let open = own.cells.keys().copied().filter(|&cell| above.is_none_or(|above| !above.has(cell)));
        let (mut level, sloped): (BTreeSet<GridCell>, BTreeSet<GridCell>) =
            open.partition(|&cell| depths.corners(cell).1 == [false; 4]);
        for &cell in &sloped {
            for (turned, layer) in covering(&pieces, depths.corners(cell).1).into_iter().zip(0..) {
                self.put(
                    Part::Roof { cell, layer },
                    turned.piece,
                    berth(cell, turned.quarters, stagger(cell) + 0.75 * f64::from(layer)),
                );
            }
        }
        let with_relief = |relief: Nine<u8>| pieces.iter().find(|turned| turned.relief == relief);
        while let Some(patch) = take_a_patch(&mut level) {
            // A ridge must have pieces for each of its cells, or it would be open.
            let ridge: Option<Vec<Vec<Turned>>> = patch
                .iter()
                .map(|&cell| ridges(&pieces, depths.ridge(cell)).filter(|_| !depths.is_broad(cell)))
                .collect();
            for (place, &cell) in patch.iter().enumerate() {
                let flat = || Some(vec![*with_relief(Nine::of(|_| 0))?]);
                let Some(layers) = ridge.as_ref().map(|ridge| ridge[place].clone()).or_else(flat) else {
                    self.tile(own.cells[&cell], berth(cell, 0, DVec3::ZERO), |layer| Part::Roof { cell, layer });
                    continue;
                };
                for (turned, layer) in layers.into_iter().zip(0..) {
                    // The back of one ridge is in the plane of another's side, so each is moved more down than aside.
                    let hairs = stagger(cell) + DVec3::new(0.75, 2.75, 0.75) * f64::from(layer);
                    self.put(Part::Roof { cell, layer }, turned.piece, berth(cell, turned.quarters, hairs));
                }
                // It runs on into a slope that it meets, or it would end in a bare gable.
                for way in Way::ALL.into_iter().filter(|way| ridge.is_some() && depths.ridge(cell).at(way.vector()) > 0)
                {
                    let (next, straight) =
                        (cell.next(way), Nine::of(|offset| (offset.dot(way.turned(1).vector()) == 0.0).into()));
                    let meets_a_slope = sloped.contains(&next) && depths.corners(next).0 == depths.corners(cell).0;
                    if let Some(turned) = with_relief(straight).filter(|_| meets_a_slope) {
                        let part = Part::Roof { cell: next, layer: INTO_A_SLOPE + way as u8 };
                        self.put(part, turned.piece, berth(next, turned.quarters, stagger(next) + 0.4));
                    }
                }
            }
        }
    }

    fn roof_pieces(&self) -> Vec<Turned<'a>> {
        let turns = |piece: &'a Piece| {
            let relief = if let Form::Roof { relief, .. } = piece.form { Some(relief) } else { None };
            (0..4).filter_map(move |quarters| Some(Turned { piece, quarters, relief: relief?.turned(quarters) }))
        };
        self.kit.pieces.iter().flat_map(turns).collect()
    }

    /// What the kit's first slope rises by.
    fn rise(&self) -> Option<f64> {
        self.kit.pieces.iter().find_map(|piece| match piece.form {
            Form::Roof { relief, rise }
                if rise > 0.0 && relief.corners().iter().filter(|height| **height > 0).count() == 2 =>
            {
                Some(rise)
            }
            _ => None,
        })
    }
}

/// One piece that is high at the wanted corners, or else two that cross. A kit with no hip has a slope in its place.
fn covering<'a>(pieces: &[Turned<'a>], wanted: [bool; 4]) -> Vec<Turned<'a>> {
    let (mut chosen, mut left) = (Vec::new(), wanted);
    let count = |turned: &Turned, among: [bool; 4]| {
        turned.relief.corners().into_iter().zip(among).filter(|&(height, counts)| counts && height > 0).count()
    };
    loop {
        let helpful = pieces.iter().filter(|turned| count(turned, left) > 0);
        let cost = |turned: &&Turned| {
            (count(turned, wanted.map(|high| !high)), 4 - count(turned, left), 4 - count(turned, wanted))
        };
        let Some(&best) = helpful.min_by_key(cost) else { return chosen };
        left = std::array::from_fn(|corner| left[corner] && best.relief.corners()[corner] == 0);
        chosen.push(best);
    }
}

/// One piece that has the wanted ridges, or else several that cross where those turn or branch.
fn ridges<'a>(pieces: &[Turned<'a>], wanted: Nine<u8>) -> Option<Vec<Turned<'a>>> {
    let (mut chosen, mut left) = (Vec::new(), wanted.values());
    let is_within =
        |turned: &&Turned| turned.relief.values().into_iter().zip(wanted.values()).all(|(own, most)| own <= most);
    while left != [0; 9] {
        let gain =
            |turned: &&Turned| turned.relief.values().into_iter().zip(left).map(|(own, open)| own * open).sum::<u8>();
        let &best = pieces.iter().filter(is_within).rev().max_by_key(gain).filter(|best| gain(best) > 0)?;
        left = std::array::from_fn(|place| left[place].saturating_sub(best.relief.values()[place]));
        chosen.push(best);
    }
    Some(chosen)
}

/// Takes some cells that touch each other out of a set.
fn take_a_patch(cells: &mut BTreeSet<GridCell>) -> Option<Vec<GridCell>> {
    let (mut patch, mut next) = (vec![cells.pop_first()?], 0);
    while let Some(&cell) = patch.get(next) {
        patch.extend(Way::ALL.map(|way| cell.next(way)).into_iter().filter(|beside| cells.remove(beside)));
        next += 1;
    }
    Some(patch)
}
