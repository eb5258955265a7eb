//! Changing what a building's rooms are made of.

use super::Kit;
use super::remodel::Remodel;
use crate::level::layout::floorplan::{GridCell, Storey};
use crate::level::{Identity, Pick, Role};
use glam::DVec3;
use std::collections::BTreeSet;

impl<Id: Identity> Remodel<'_, Id> {
    /// Puts a wall or a floor in the room at a point, or in every room. With `old`, only in the places of that entry.
    pub fn restyle(&mut self, name: &str, old: Option<&str>, room: Option<DVec3>) -> Result<(), String> {
        // Another kit's wall brings its doors, windows and corners.
        let is_new = self.kit.named(name).is_err();
        let kin = if is_new { Kit::on_offer(self.level, self.plan.module).beside(name) } else { Vec::new() };
        self.take_up(kin.iter().map(String::as_str).chain([name]).map(|name| Pick::new(name, 1.0)))?;
        let (new, old) = (self.kit.named(name)?, old.map(|old| self.kit.named(old)).transpose()?);
        if !(new.is_a_whole_wall() || new.role == Role::Floor) || old.is_some_and(|old| old.role != new.role) {
            return Err(format!(
                "{name} is no {}",
                old.map_or("wall and no floor".to_owned(), |old| old.role.to_string().to_lowercase())
            ));
        }
        let before = self.plan.clone();
        let room = room.map(|point| (self.plan.storey_at(point), GridCell::at(self.plan.on_grid(point))));
        for (place, storey) in self.plan.storeys.iter_mut().enumerate() {
            let cells: BTreeSet<GridCell> = match room {
                Some((own, _)) if own != place => continue,
                Some((_, cell)) => storey.room(cell),
                None => storey.cells.keys().copied().collect(),
            };
            let Storey { cells: styles, openings, .. } = storey;
            for (_, style) in styles.iter_mut().filter(|(cell, _)| cells.contains(cell)) {
                let salt = if new.role == Role::Floor { &mut style.floor } else { &mut style.wall };
                if old.is_none_or(|old| old.salt == *salt) {
                    *salt = new.salt;
                }
            }
            // Doors and windows change with their walls, where the kit has them in that style.
            let has_it = |cell: &GridCell| cells.contains(cell) && styles[cell].wall == new.salt;
            for (_, opening) in openings.iter_mut().filter(|(edge, _)| edge.cells().iter().any(has_it)) {
                let matching = self.kit.piece(opening.entry).and_then(|own| self.kit.in_the_style_of(new, own));
                opening.entry = matching.map_or(opening.entry, |piece| piece.salt);
            }
        }
        self.keep_to_the_faces(&before)
    }

    /// Whether an entry is one that rooms are made of.
    pub fn is_a_style(&self, name: &str) -> bool {
        self.kit.named(name).is_ok_and(|piece| piece.is_a_whole_wall() || piece.role == Role::Floor)
    }
}
