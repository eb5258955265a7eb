//! The walls of one storey, and what closes the places where they meet.

use super::assembly::{Assembly, Berth, HAIR};
use super::kit::Piece;
use super::piece::{Form, Panel};
use crate::level::layout::floorplan::{GridCell, GridEdge, Opening, Part, Storey};
use crate::level::{Key, Role, Way};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// A corner piece reaches the middle or the end of a wall if it is this near to that, in cells.
const REACHES: f64 = 0.002;

#[derive(Clone, Copy)]
pub struct Wall<'a> {
    piece: &'a Piece,
    panel: Panel,
    /// A partition has none.
    inward: Option<Way>,
    opening: Option<Opening>,
}

/// For each wall, whether a corner piece stands for its first half, and for its second.
type Covered = FxHashMap<GridEdge, [bool; 2]>;

impl Wall<'_> {
    /// From the grid line to its middle.
    pub fn inset(&self) -> DVec3 {
        self.inward.map_or(DVec3::ZERO, |way| way.vector() * self.panel.inset)
    }

    /// From the grid line to the face that is out of doors.
    pub fn outer_face(&self) -> DVec3 {
        self.inset() - self.inward.map_or(DVec3::ZERO, Way::vector) * 0.5 * self.thickness()
    }

    pub fn thickness(&self) -> f64 {
        self.panel.thickness
    }

    pub fn plain(self) -> Self {
        Self { opening: None, ..self }
    }
}

impl<'a> Assembly<'a> {
    /// Between two rooms, it has the style that was chosen for one of them.
    pub fn wall(&self, own: &Storey, edge: GridEdge) -> Wall<'a> {
        let styles = edge.cells().into_iter().filter_map(|cell| own.cells.get(&cell).copied());
        let style = styles.min_by_key(|style| style.wall == self.first_style().wall).unwrap_or(self.first_style());
        let (piece, panel) = self.wall_of(style);
        let fits = |opening: &Opening| self.kit.piece(opening.entry).is_some_and(|piece| piece.role.is_an_opening());
        Wall { piece, panel, inward: own.inward(edge), opening: own.openings.get(&edge).copied().filter(fits) }
    }

    /// No corner piece stands for a wall whose key a hand edit has `taken`.
    pub fn add_walls(&mut self, storey: i32, walls: &BTreeMap<GridEdge, Wall<'a>>, taken: &FxHashSet<Key>) {
        let mut covered = Covered::default();
        for vertex in walls.keys().flat_map(|edge| edge.vertices()).collect::<BTreeSet<GridCell>>() {
            let arms = Way::ALL.map(|way| walls.get(&vertex.arm(way)));
            let is_plain = |way: Way| {
                let is_taken = taken.contains(&Part::Wall { storey, edge: vertex.arm(way) }.key());
                // The end of a wall that meets a flush corner piece would show through it.
                let is_met = |wall: &Wall| {
                    wall.panel.is_flush()
                        && wall.inward.is_some_and(|inward| walls.contains_key(&vertex.next(way).arm(inward)))
                };
                arms[way as usize].is_none_or(|wall| wall.opening.is_none() && !is_taken && !is_met(wall))
            };
            let junction = Junction { storey, vertex, arms };
            if !(Way::ALL.into_iter().all(is_plain) && self.add_corner(&junction, &mut covered)) {
                self.add_post(&junction);
            }
        }
        for (&edge, wall) in walls {
            self.add_wall(storey, edge, wall, covered.get(&edge).copied().unwrap_or_default());
        }
    }

    pub fn add_wall(&mut self, storey: i32, edge: GridEdge, wall: &Wall, covered: [bool; 2]) {
        let (part, opening) = (Part::Wall { storey, edge }, wall.opening);
        let (part, piece, along) = match (opening, covered) {
            (Some(opening), _) => (Part::Fitting { number: opening.number }, self.kit.piece(opening.entry), 0.0),
            (None, [false, false]) => (part, Some(wall.piece), 0.0),
            (None, [true, true]) => return,
            (None, [is_first_covered, _]) => {
                (part, self.half_of(wall.piece), if is_first_covered { 0.25 } else { -0.25 })
            }
        };
        let Some((piece, panel)) = piece.and_then(|piece| Some((piece, piece.panel()?))) else { return };
        let reversal = if opening.is_some_and(|opening| opening.is_reversed) { 2 } else { 0 };
        let quarters = panel.inward.quarters_to(wall.inward.unwrap_or(edge.across())) + reversal;
        // Where two walls cross, their tops and their outer faces would be in one plane.
        let outward = wall.inward.filter(|_| wall.panel.is_flush()).map_or(DVec3::ZERO, |way| -way.vector());
        let apart = (outward - DVec3::Y * f64::from(!edge.is_along_x)) * HAIR;
        let on_grid = edge.middle() + edge.along().vector() * along;
        self.put(part, piece, Berth { storey, on_grid, offset: wall.inset() + apart, quarters });
    }

    fn half_of(&self, wall: &Piece) -> Option<&'a Piece> {
        self.kit.pieces.iter().find(|piece| piece.panel().is_some_and(|panel| panel.is_half) && piece.goes_with(wall))
    }

    /// Says whether the kit has a piece for the junction.
    fn add_corner(&mut self, junction: &Junction, covered: &mut Covered) -> bool {
        let corners = self.kit.pieces.iter().filter(|piece| piece.role == Role::Corner);
        let mut turned = corners.flat_map(|piece| (0..4).map(move |quarters| (piece, quarters)));
        let found = turned
            .find_map(|(piece, quarters)| Some((piece, quarters, self.cover_by(piece, quarters, junction, covered)?)));
        let Some((piece, quarters, more)) = found else { return false };
        covered.extend(more);
        self.put(junction.part(), piece, Berth { quarters, ..junction.berth() });
        true
    }

    /// What would be covered of each of a junction's walls, if a piece fits there with this turn.
    fn cover_by(&self, piece: &Piece, quarters: usize, junction: &Junction, covered: &Covered) -> Option<Covered> {
        let (Form::Corner(lengths), crossing, mut more) = (&piece.form, junction.crossing(), Covered::default()) else {
            return None;
        };
        for (own, length) in Way::ALL.into_iter().zip(lengths) {
            let way = own.turned(quarters);
            let (wall, length) = match (junction.arms[way as usize], length) {
                (None, None) => continue,
                (wall, length) => (wall?, (*length)?),
            };
            let (edge, reach) =
                (junction.vertex.arm(way), (length + crossing.dot(way.vector())) / self.plan.module.cell);
            let (is_whole, is_first) = ((reach - 1.0).abs() <= REACHES, edge.start == junction.vertex);
            let is_half = (reach - 0.5).abs() <= REACHES && self.half_of(wall.piece).is_some();
            let (wanted, had) =
                ([is_whole || is_first, is_whole || !is_first], covered.get(&edge).copied().unwrap_or_default());
            let is_in_line = (wall.inset() - crossing).reject_from_normalized(way.vector()).length() < HAIR;
            let is_free = !(wanted[0] && had[0] || wanted[1] && had[1]);
            ((is_whole || is_half) && is_in_line && is_free && piece.goes_with(wall.piece)).then_some(())?;
            more.insert(edge, [wanted[0] || had[0], wanted[1] || had[1]]);
        }
        Some(more)
    }

    /// A post stands where a wall turns or ends. Walls that meet in a T close by themselves.
    fn add_post(&mut self, junction: &Junction) {
        let Some((way, wall)) = Way::ALL.into_iter().find_map(|way| Some((way, junction.arms[way as usize]?))) else {
            return;
        };
        let goes_through = Way::ALL.into_iter().any(|way| junction.has(way) && junction.has(way.opposite()));
        // Walls that cross inside a cell look as that kit's corner piece does.
        let has_corners = self.kit.pieces.iter().any(|piece| piece.role == Role::Corner);
        let is_closed = has_corners && wall.panel.is_flush() && junction.crossing().dot(way.vector()) > 0.0;
        let posts = self.kit.pieces.iter().filter(|piece| piece.role == Role::Post && !goes_through && !is_closed);
        if let Some(post) = posts.min_by_key(|post| !post.goes_with(wall.piece)) {
            self.put(
                junction.part(),
                post,
                Berth { offset: junction.crossing() + DVec3::new(0.5, 1.0, 0.5) * HAIR, ..junction.berth() },
            );
        }
    }
}

/// A vertex, and the wall that leaves it each way.
struct Junction<'a> {
    storey: i32,
    vertex: GridCell,
    arms: [Option<&'a Wall<'a>>; 4],
}

impl Junction<'_> {
    fn has(&self, way: Way) -> bool {
        self.arms[way as usize].is_some()
    }

    /// From the vertex to where the middles of its walls cross.
    fn crossing(&self) -> DVec3 {
        let inset = |way: Way| self.arms[way as usize].or(self.arms[way.opposite() as usize]).map(Wall::inset);
        [Way::PlusX, Way::PlusZ].into_iter().filter_map(inset).sum()
    }

    fn part(&self) -> Part {
        Part::Joint { storey: self.storey, vertex: self.vertex }
    }

    fn berth(&self) -> Berth {
        Berth { storey: self.storey, on_grid: self.vertex.vertex(), offset: self.crossing(), quarters: 0 }
    }
}
