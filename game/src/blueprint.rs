//! Copying a whole house.

use crate::rules::Health;
use dragger_fyrox::build::{BuildMode, Holder, PieceId, SavedBuild};
use fyrox::fxhash::FxHashSet;
use fyrox::scene::graph::Graph;

/// The piece under the pointer, all that is fixed to it, and what those hold.
pub fn capture(build: &mut BuildMode<Health>, graph: &Graph) -> Option<SavedBuild<Health>> {
    let mut open: Vec<PieceId> = vec![build.pointed_piece(graph)?];
    let mut house: FxHashSet<PieceId> = FxHashSet::default();
    while let Some(piece) = open.pop() {
        if house.insert(piece) {
            let holders = build.authority().holders(graph, piece).into_iter();
            open.extend(
                holders.filter_map(|holder| if let Holder::Piece(other) = holder { Some(other) } else { None }),
            );
        }
    }
    house.extend(build.authority().load(graph, &house.iter().copied().collect::<Vec<PieceId>>()));
    let in_order: Vec<PieceId> =
        build.building().pieces().map(|piece| piece.id).filter(|id| house.contains(id)).collect();
    Some(build.building().capture(graph, &in_order))
}
