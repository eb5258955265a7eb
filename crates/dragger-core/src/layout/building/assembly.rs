//! Collects a building's items.

use super::kit::{Kit, Piece};
use super::piece::{Form, Panel};
use crate::edit::wish::Wish;
use crate::layout::item::{Item, Settled};
use crate::level::layout::floorplan::{Flight, GridCell, Part, Style};
use crate::level::{Floorplan, Profile, RestOn, Role, Way};
use glam::{DQuat, DVec3};

/// Of two faces that would be in one plane, and so flicker, one is moved by this many metres. They still touch.
pub const HAIR: f64 = 0.0009;

/// What is added to the number of a tile, for the ceiling beneath it.
const CEILING: u8 = 128;

pub struct Assembly<'a> {
    pub plan: &'a Floorplan,
    pub kit: &'a Kit,
    /// What stands in for an entry that has gone, or no longer fits.
    floor: &'a Piece,
    wall: (&'a Piece, Panel),
    pub items: Vec<Item>,
}

/// Where a piece's anchor goes.
#[derive(Clone, Copy)]
pub struct Berth {
    pub storey: i32,
    pub on_grid: DVec3,
    /// From there, in metres along the grid.
    pub offset: DVec3,
    pub quarters: usize,
}

impl<'a> Assembly<'a> {
    pub fn new(plan: &'a Floorplan, kit: &'a Kit) -> Result<Self, String> {
        let floor = kit.pieces.iter().find(|piece| piece.role == Role::Floor);
        let wall = kit.pieces.iter().find(|piece| piece.is_a_whole_wall()).and_then(|wall| Some((wall, wall.panel()?)));
        let lack = || {
            let reason = kit.misfits().first().map_or(String::new(), |misfit| format!(": {misfit}"));
            format!("The building needs a floor and a wall that fit it{reason}")
        };
        floor.zip(wall).map(|(floor, wall)| Self { plan, kit, floor, wall, items: Vec::new() }).ok_or_else(lack)
    }

    /// What a new building is made of.
    pub fn first_style(&self) -> Style {
        Style { floor: self.floor.salt, wall: self.wall.0.salt }
    }

    pub fn wall_of(&self, style: Style) -> (&'a Piece, Panel) {
        let own = self.kit.piece(style.wall).filter(|piece| piece.is_a_whole_wall());
        own.and_then(|wall| Some((wall, wall.panel()?))).unwrap_or(self.wall)
    }

    pub fn put(&mut self, part: Part, piece: &Piece, Berth { storey, on_grid, offset, quarters }: Berth) {
        let rotation = self.plan.rotation() * Way::rotation(quarters);
        let point = self.plan.in_world(on_grid, storey) + self.plan.rotation() * offset - rotation * piece.anchor;
        let is_roofing = matches!(part, Part::Roof { .. }) && !piece.role.is_a_roof();
        let profile = Profile {
            role: Some(if is_roofing { Role::RoofFlat } else { piece.role }),
            rest_on: Some(RestOn::Grid),
            bedded: (storey < 0 || (storey == 0 && piece.role == Role::Floor)).then_some(true),
            sink: (storey < 0).then(|| -f64::from(storey) * self.plan.module.storey),
            ..Profile::default()
        };
        let item = Item::new(part.key(), piece.entry, Wish { rotation, is_exact: true, ..Wish::at(point) });
        self.items.push(Item { settled: Some(Settled { name: None, profile }.into()), ..item });
    }

    /// Fills a cell with the tiles of a style. `part` names each by its number.
    pub fn tile(&mut self, style: Style, berth: Berth, part: impl Fn(u8) -> Part) {
        let piece = self.kit.piece(style.floor).filter(|piece| piece.role == Role::Floor).unwrap_or(self.floor);
        // Every floor has the first one's lip, so that no door has a step.
        let Some((own, first)) = piece.floor().zip(self.floor.floor()) else { return };
        let [columns, rows] = own.tiles;
        for tile in 0..columns * rows {
            let share = |place: u8, count: u8| (f64::from(place) + 0.5) / f64::from(count) - 0.5;
            let on_grid = berth.on_grid + DVec3::new(share(tile % columns, columns), 0.0, share(tile / columns, rows));
            let berth = Berth { on_grid, offset: berth.offset + DVec3::Y * first.lip, ..berth };
            self.put(part(tile), piece, berth);
            if let Some(thickness) = own.hollow.filter(|_| berth.storey > 0) {
                self.put_ceiling(
                    part(CEILING + tile),
                    piece,
                    Berth { offset: berth.offset - DVec3::Y * 2.0 * thickness, ..berth },
                );
            }
        }
    }

    /// A tile that is upside down, beneath one that cannot be seen from there.
    fn put_ceiling(&mut self, part: Part, piece: &Piece, berth: Berth) {
        self.put(part, piece, berth);
        if let Some(Item { wish, settled: Some(settled), .. }) = self.items.last_mut() {
            let flipped = wish.rotation * DQuat::from_rotation_x(std::f64::consts::PI);
            (wish.point, wish.rotation) = (wish.point + wish.rotation * piece.anchor - flipped * piece.anchor, flipped);
            settled.profile.role = Some(Role::RoofFlat);
        }
    }

    pub fn add_floors(&mut self, place: usize) {
        let (own, storey) = (&self.plan.storeys[place], place as i32);
        let beneath = place.checked_sub(1).into_iter().flat_map(|beneath| &self.plan.storeys[beneath].stairs);
        let wells: Vec<GridCell> = beneath.flat_map(|flight| flight.cells()).collect();
        for (&cell, &style) in own.cells.iter().filter(|(cell, _)| !wells.contains(cell)) {
            // Its edge must not show through a wall's outer face, nor its underside be level with a wall's.
            let is_flush = self.wall_of(style).1.is_flush();
            let outward = Way::ALL.into_iter().filter(|&way| is_flush && !own.has(cell.next(way)));
            let offset =
                (outward.map(Way::vector).sum::<DVec3>() + DVec3::Y * if place > 0 { 0.5 } else { 0.0 }) * -HAIR;
            self.tile(style, Berth { storey, on_grid: cell.middle(), offset, quarters: 0 }, |tile| Part::Floor {
                storey,
                cell,
                tile,
            });
        }
    }

    pub fn add_flight(&mut self, storey: usize, flight: Flight) {
        let piece = self.kit.piece_or_first(flight.entry, |piece| piece.role == Role::Stairs);
        if let Some(piece @ &Piece { form: Form::Stairs { way_up, .. }, .. }) = piece {
            let (on_grid, quarters) = (flight.top.side(flight.way).middle(), way_up.quarters_to(flight.way));
            let berth = Berth { storey: storey as i32, on_grid, offset: flight.way.vector() * -HAIR, quarters };
            self.put(Part::Fitting { number: flight.number }, piece, berth);
        }
    }
}
