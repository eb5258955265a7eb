//! The lines of pieces that run along a path, side by side.

use super::piece::Piece;
use crate::level::{Layout, Level, Sides};

/// A fence is this share of its height from the paving, and a lamp that from the fence.
const VERGE: f64 = 0.25;
/// Lamps are this many times their height apart, to the next metre.
const LAMPS_APART: f64 = 3.0;

pub struct Lane {
    /// To the right of the path.
    pub offset: f64,
    pub every: f64,
    /// Places among the layout's entries.
    pub pieces: Vec<usize>,
    pub posts: Vec<usize>,
    /// What its keys are made from.
    pub salt: i64,
}

/// The middle comes first, because the path's corners give way to it. What stands at intervals comes last.
pub fn of<Id: Copy>(layout: &Layout, pieces: &[Piece<Id>]) -> Vec<Lane> {
    let mut lanes: Vec<Lane> = Vec::new();
    for place in layout.entries_in_use() {
        let variation = layout.variation(&layout.entries[place]);
        let (offset, every) = (variation.offset.unwrap_or_default(), variation.every.unwrap_or_default());
        let sides: &[f64] = match variation.sides {
            _ if offset == 0.0 => &[0.0],
            Some(Sides::Left) => &[-1.0],
            Some(Sides::Right) => &[1.0],
            _ => &[-1.0, 1.0],
        };
        for side in sides {
            let salt = layout.entries[place].salt.cast_signed().wrapping_add(*side as i64);
            match lanes.iter_mut().find(|lane| (lane.offset, lane.every) == (offset * side, every)) {
                Some(lane) => lane.pieces.push(place),
                None => lanes.push(Lane { offset: offset * side, every, pieces: vec![place], posts: Vec::new(), salt }),
            }
        }
    }
    for lane in lanes.iter_mut().filter(|lane| lane.every == 0.0) {
        let longest = lane.pieces.iter().map(|&place| pieces[place].size.x).fold(0.0, f64::max);
        lane.posts = lane.pieces.extract_if(.., |place| pieces[*place].is_a_post_for(longest)).collect();
    }
    lanes.sort_by(|a, b| (a.every > 0.0).cmp(&(b.every > 0.0)).then(a.offset.abs().total_cmp(&b.offset.abs())));
    lanes
}

impl Layout {
    /// Gives a lane to each entry of a path that has none, where there is paving to go beside.
    pub(crate) fn guess_lanes<L: Level + ?Sized>(&mut self, level: &L) {
        let (crate::level::Shape::Path(route), Ok(models)) = (&self.shape, self.models(level)) else { return };
        let pieces: Vec<Piece<L::Id>> = models.iter().map(|model| Piece::new(model, route.heading)).collect();
        let Some(paved) =
            pieces.iter().filter(|piece| piece.is_paving()).map(|piece| 0.5 * piece.width).reduce(f64::max)
        else {
            return;
        };
        let is_a_fence = |piece: &&Piece<L::Id>| !piece.is_paving() && piece.size.x > 2.5 * piece.width;
        let fence =
            pieces.iter().filter(is_a_fence).map(|piece| piece.size.with_z(piece.width)).reduce(glam::DVec3::max);
        let rounded = |metres: f64| (metres * 20.0).ceil() / 20.0;
        let fenced = fence.map_or(paved, |size| rounded(paved + 0.5 * size.z + VERGE * size.y));
        for (entry, piece) in self.entries.iter_mut().zip(&pieces) {
            let variation = &mut entry.pick.variation;
            if piece.is_paving() || variation.offset.is_some() || self.settings.path_spacing > 0.0 {
                continue;
            }
            if is_a_fence(&piece)
                || fence.is_some_and(|size| piece.is_a_post_for(size.x) && piece.size.y < 1.5 * size.y)
            {
                variation.offset = Some(fenced);
            } else {
                let beyond = fence.map_or(0.0, |size| 0.5 * size.z) + (0.5 + VERGE) * piece.width.max(piece.size.x);
                variation.offset = Some(rounded(fenced + beyond));
                variation.every = variation.every.or(Some((LAMPS_APART * piece.size.max_element()).ceil()));
            }
        }
    }
}
