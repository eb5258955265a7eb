//! Moving one side of a room. The room behind it takes over the cells that it passes.

use super::{Floorplan, GridEdge, Rectangle, Storey, Way};

/// Walls in a line, on one storey.
#[derive(Clone, Debug, PartialEq)]
pub struct RoomSide {
    pub storey: usize,
    pub edges: Vec<GridEdge>,
}

impl RoomSide {
    /// The cells that it passes when it moves.
    pub fn swept(&self, way: Way, steps: i32) -> Option<Rectangle> {
        Some(Rectangle::between(self.edges.first()?.start, self.edges.last()?.vertices()[1].moved(way, steps)))
    }
}

impl Storey {
    fn is_between_the_same(&self, edge: GridEdge, like: [bool; 2]) -> bool {
        self.is_a_wall(edge) && edge.cells().map(|cell| self.has(cell)) == like
    }

    /// A side ends where no room goes on past the next vertex.
    fn side_through(&self, edge: GridEdge) -> Vec<GridEdge> {
        let like = edge.cells().map(|cell| self.has(cell));
        let onward = |way: Way| {
            let next = move |from: &GridEdge| {
                let goes_on = from.cells().into_iter().any(|cell| self.has(cell) && !self.is_a_wall(cell.side(way)));
                Some(from.moved(way, 1)).filter(|&next| goes_on && self.is_between_the_same(next, like))
            };
            std::iter::successors(Some(edge), next).skip(1)
        };
        let mut edges: Vec<GridEdge> =
            onward(edge.along()).chain(onward(edge.along().opposite())).chain([edge]).collect();
        edges.sort_unstable();
        edges
    }

    /// A side stops before it would close a room up, or pass over stairs.
    fn can_move(&self, edges: &[GridEdge], way: Way) -> bool {
        edges.iter().all(|edge| {
            let ahead = edge.cell_toward(way);
            let has_stairs = self.stairs.iter().any(|flight| flight.cells().any(|cell| cell == ahead));
            ahead.next(way).is_in_range() && !has_stairs && !(self.has(ahead) && self.is_a_wall(ahead.side(way)))
        })
    }

    fn move_by_a_cell(&mut self, edges: &[GridEdge], way: Way) {
        let mut flanks: Vec<(GridEdge, bool)> = Vec::new();
        for (edge, aside) in edges.iter().flat_map(|&edge| [(edge, way.turned(1)), (edge, way.turned(3))]) {
            let (behind, ahead, next) = (edge.cell_toward(way.opposite()), edge.cell_toward(way), edge.moved(aside, 1));
            // Past its ends, what is beside the cell stays shut off from the room that takes it over.
            let is_shut_off = || self.partitions.contains(&ahead.side(aside)) || self.partitions.contains(&next);
            let is_a_wall =
                self.is_a_wall(behind.side(aside)) || (edges.binary_search(&next).is_err() && is_shut_off());
            flanks.push((ahead.side(aside), is_a_wall));
        }
        for &edge in edges {
            let (ahead, beyond) = (edge.cell_toward(way), edge.moved(way, 1));
            match self.cells.get(&edge.cell_toward(way.opposite())) {
                Some(&style) => self.cells.insert(ahead, style),
                None => self.cells.remove(&ahead),
            };
            self.partitions.remove(&edge);
            self.partitions.insert(beyond);
            if let Some(opening) = self.openings.remove(&edge) {
                self.openings.insert(beyond, opening);
            }
        }
        flanks.into_iter().for_each(|(flank, is_a_wall)| self.set_partition(flank, is_a_wall));
        self.partitions.retain(|edge| edge.cells().iter().all(|cell| self.cells.contains_key(cell)));
    }
}

impl Floorplan {
    /// The side of a room that a wall is part of, and then the walls that are flush over it.
    pub(crate) fn sides_from(&self, storey: usize, edge: GridEdge) -> Vec<RoomSide> {
        let Some(own) = self.storeys.get(storey).filter(|own| own.is_a_wall(edge)) else { return Vec::new() };
        let (edges, like) = (own.side_through(edge), edge.cells().map(|cell| own.has(cell)));
        (storey..self.storeys.len()).map_while(|storey| self.flush_with(storey, &edges, like)).collect()
    }

    fn flush_with(&self, storey: usize, edges: &[GridEdge], like: [bool; 2]) -> Option<RoomSide> {
        let edges: Vec<GridEdge> =
            edges.iter().copied().filter(|&edge| self.storeys[storey].is_between_the_same(edge, like)).collect();
        (!edges.is_empty()).then_some(RoomSide { storey, edges })
    }

    /// Moves the side that has a wall by up to so many cells. Returns the sides that have moved, as they were, and how far they went.
    pub(crate) fn move_side(&mut self, storey: usize, edge: GridEdge, way: Way, most: i32) -> (Vec<RoomSide>, i32) {
        let mut sides = self.sides_from(storey, edge);
        let Some(RoomSide { edges, .. }) = sides.first().cloned() else { return (sides, 0) };
        // An outer wall that goes outward takes along those that are flush beneath it.
        if self.storeys[storey].inward(edge) == Some(way.opposite()) {
            let like = edge.cells().map(|cell| self.storeys[storey].has(cell));
            sides.extend((0..storey).filter_map(|beneath| self.flush_with(beneath, &edges, like)));
        }
        let mut steps = 0;
        while steps < most && self.cell_count() <= Self::MOST_CELLS {
            let moved =
                |side: &RoomSide| side.edges.iter().map(|edge| edge.moved(way, steps)).collect::<Vec<GridEdge>>();
            if !sides.iter().all(|side| self.storeys[side.storey].can_move(&moved(side), way)) {
                break;
            }
            sides.iter().for_each(|side| self.storeys[side.storey].move_by_a_cell(&moved(side), way));
            steps += 1;
        }
        // A storey that has gone out past the one beneath gets cells to stand on.
        for above in (1..self.storeys.len()).rev().filter(|&above| above <= storey) {
            let (lower, upper) = self.storeys.split_at_mut(above);
            upper[0].cells.iter().for_each(|(&cell, &style)| _ = lower[above - 1].cells.entry(cell).or_insert(style));
        }
        self.tidy();
        (sides, steps)
    }
}
