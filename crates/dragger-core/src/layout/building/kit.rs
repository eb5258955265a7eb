//! A kit: models with roles, and the grid that they are made for.

use super::piece::{self, Floor, Form, Measured, Panel};
use crate::edit::stock::Model;
use crate::level::description::{Mentions, ModelShape, words};
use crate::level::{Entry, Layout, Level, MeasuredProp, Module, Pick, Role};
use glam::DVec3;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// So many walls are each tried with so many floors.
const MOST_TRIED: usize = 24;

/// The pieces that a building is made of, as they were measured.
#[derive(Clone, Debug)]
pub struct Kit {
    module: Module,
    /// Of two that would do, the earlier is used.
    pub(super) pieces: Vec<Piece>,
    misfits: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub name: String,
    pub role: Role,
    /// Its place among a layout's entries, and that entry's salt.
    pub entry: usize,
    pub salt: u64,
    pub anchor: DVec3,
    pub form: Form,
    words: BTreeSet<String>,
    /// The folder of its file, if walls come from that folder and from another too. Each such folder is a kit of its own.
    folder: Option<String>,
    source_folder: Option<String>,
    /// Those of its words that tell one wall from another, such as "wood". With none, it goes with any wall.
    style: Option<BTreeSet<String>>,
}

/// A model that has a role, and may not fit.
struct Candidate {
    name: String,
    folder: Option<String>,
    role: Role,
    shape: ModelShape,
    front: DVec3,
    /// Its name or its profile gives it the role, and not its shape alone.
    is_meant: bool,
    is_chosen: bool,
    entry: usize,
    salt: u64,
}

impl Candidate {
    fn of<Id: Copy>(pick: &Pick, measured: &MeasuredProp<Id>) -> Option<Self> {
        let (name, folder) = (&pick.prefab, pick.folder.clone());
        let role = Some(Role::of(measured, name)).filter(|role| *role != Role::Unused)?;
        let is_meant =
            measured.prop.profile.role.or(measured.prop.mentions.role).or(Mentions::in_name(name).role).is_some();
        let (shape, front) = (ModelShape::of(measured), measured.forward());
        Some(Self { name: name.clone(), folder, role, shape, front, is_meant, is_chosen: true, entry: 0, salt: 0 })
    }

    fn all<L: Level + ?Sized>(level: &L, names: impl Iterator<Item = String>) -> Vec<Self> {
        names.filter_map(|name| Self::of(&level.pick(&name), &MeasuredProp::standing(level.prefab(&name)?))).collect()
    }

    fn measure(&self, module: Module) -> Result<Measured, String> {
        piece::measure(&self.shape, self.role, self.front, module)
            .map(|piece| piece.with_shutters_out(&self.shape, &self.name))
    }

    /// The plainest comes first: "wall" before "wall cracked", and a smooth floor before a rocky one.
    fn rank(&self) -> impl Ord + use<> {
        let millimetres = (self.shape.size() * 1e3).round().as_i64vec3();
        let (area, height) = (millimetres.x.saturating_mul(millimetres.z), millimetres.y);
        let floor = (self.role == Role::Floor).then_some((Reverse(area), height));
        (!self.is_chosen, !self.is_meant, floor, words(&self.name).count())
    }
}

impl Piece {
    pub fn panel(&self) -> Option<Panel> {
        if let Form::Panel(panel) = self.form { Some(panel) } else { None }
    }

    pub fn floor(&self) -> Option<Floor> {
        if let Form::Floor(floor) = self.form { Some(floor) } else { None }
    }

    pub fn is_a_whole_wall(&self) -> bool {
        self.role == Role::Wall && self.panel().is_some_and(|panel| !panel.is_half)
    }

    pub fn goes_with(&self, wall: &Self) -> bool {
        (self.folder.is_none() || self.folder == wall.folder) && (self.style.is_none() || self.style == wall.style)
    }

    /// The words that it has beside its style, such as "window glass".
    fn sort(&self) -> BTreeSet<&String> {
        self.words.iter().filter(|word| self.style.as_ref().is_none_or(|style| !style.contains(*word))).collect()
    }
}

impl Kit {
    /// The kit that some picks make. If they lack a floor or a wall, the level's other [prefabs](Level::prefabs) join them.
    /// The error says what is missing.
    pub fn of<L: Level + ?Sized>(level: &L, picks: &[Pick]) -> Result<Self, String> {
        let mut candidates =
            Candidate::all(level, picks.iter().filter(|pick| pick.weight > 0.0).map(|pick| pick.prefab.clone()));
        let has = |role: Role| candidates.iter().any(|candidate| candidate.role == role);
        if !(has(Role::Floor) && has(Role::Wall)) {
            let others = level.prefabs().into_iter().filter(|name| picks.iter().all(|pick| pick.prefab != *name));
            candidates
                .extend(Candidate::all(level, others).into_iter().map(|other| Candidate { is_chosen: false, ..other }));
        }
        candidates.sort_by_cached_key(Candidate::rank);
        Ok(Self::fitted(&candidates, likeliest_module(&candidates)?))
    }

    /// A building's own pieces, and those of the level's prefabs that fit it. `None` for any other layout.
    pub fn for_building<L: Level + ?Sized>(level: &L, building: &Layout) -> Option<Self> {
        let module = building.floorplan()?.module;
        let (mut kit, offered) =
            (Self::of_layout(building, &building.models(level).ok()?, module), Self::on_offer(level, module));
        let more: Vec<Piece> = offered.pieces.into_iter().filter(|piece| kit.named(&piece.name).is_err()).collect();
        kit.pieces.extend(more);
        kit.tell_styles_apart();
        Some(kit)
    }

    /// The same as [`of`](Self::of) for some prefabs alone, which may be only walls or only floors.
    pub(super) fn of_whatever_fits<L: Level + ?Sized>(level: &L, names: &[String]) -> Option<Self> {
        let mut candidates = Candidate::all(level, names.iter().cloned());
        candidates.sort_by_cached_key(Candidate::rank);
        let by_one_piece = |role: Role| {
            let shape = &candidates.iter().find(|candidate| candidate.role == role && candidate.is_meant)?.shape;
            let cell = piece::length_of(shape);
            Some(Module { cell, storey: if role == Role::Wall { shape.size().y } else { cell } })
        };
        let module = likeliest_module(&candidates)
            .ok()
            .or_else(|| by_one_piece(Role::Wall))
            .or_else(|| by_one_piece(Role::Floor))?;
        Some(Self::fitted(&candidates, module))
    }

    /// The level's prefabs that fit a grid.
    pub(super) fn on_offer<L: Level + ?Sized>(level: &L, module: Module) -> Self {
        let mut candidates = Candidate::all(level, level.prefabs().into_iter());
        candidates.sort_by_cached_key(Candidate::rank);
        Self::fitted(&candidates, module)
    }

    pub(super) fn of_layout<Id: Copy>(layout: &Layout, models: &[Model<Id>], module: Module) -> Self {
        let candidate = |(place, (entry, model)): (usize, (&Entry, &Model<Id>))| {
            Some(Candidate { entry: place, salt: entry.salt, ..Candidate::of(&entry.pick, &model.measured)? })
        };
        Self::fitted(
            &layout.entries.iter().zip(models).enumerate().filter_map(candidate).collect::<Vec<Candidate>>(),
            module,
        )
    }

    fn fitted(candidates: &[Candidate], module: Module) -> Self {
        let mut kit = Self { module, pieces: Vec::new(), misfits: Vec::new() };
        for candidate @ &Candidate { ref name, role, entry, salt, is_meant, .. } in candidates {
            match candidate.measure(module) {
                Ok(Measured { anchor, form }) => {
                    let words = words(name).map(str::to_lowercase).collect();
                    let (name, source_folder) = (name.clone(), candidate.folder.clone());
                    kit.pieces.push(Piece {
                        name,
                        role,
                        entry,
                        salt,
                        anchor,
                        form,
                        words,
                        folder: None,
                        source_folder,
                        style: None,
                    });
                }
                Err(reason) => kit.misfits.extend(is_meant.then(|| format!("{name} {reason}"))),
            }
        }
        kit.tell_styles_apart();
        kit
    }

    fn tell_styles_apart(&mut self) {
        let walls = self.pieces.iter().filter(|piece| piece.is_a_whole_wall());
        let folders: BTreeSet<Option<String>> = walls.map(|wall| wall.source_folder.clone()).collect();
        for piece in &mut self.pieces {
            piece.folder =
                piece.source_folder.clone().filter(|_| folders.len() > 1 && folders.contains(&piece.source_folder));
        }
        for folder in folders.into_iter().chain([None]).collect::<BTreeSet<Option<String>>>() {
            let rivals = self
                .pieces
                .iter()
                .filter(|piece| piece.is_a_whole_wall() && (folder.is_none() || piece.folder == folder));
            let walls: Vec<BTreeSet<String>> = rivals.map(|wall| wall.words.clone()).collect();
            let tells_apart =
                |word: &&String| (1..walls.len()).contains(&walls.iter().filter(|wall| wall.contains(*word)).count());
            let style_of =
                |words: &BTreeSet<String>| -> BTreeSet<String> { words.iter().filter(tells_apart).cloned().collect() };
            let styles: Vec<BTreeSet<String>> = walls.iter().map(style_of).collect();
            for piece in self.pieces.iter_mut().filter(|piece| piece.folder == folder) {
                piece.style = Some(style_of(&piece.words)).filter(|style| styles.contains(style));
            }
        }
    }

    /// The size of its cells and storeys.
    pub fn module(&self) -> Module {
        self.module
    }

    /// The name and the role of each piece that fits. The first floor and the first wall are what a room is drawn with.
    pub fn roles(&self) -> impl Iterator<Item = (&str, Role)> {
        self.pieces.iter().map(|piece| (piece.name.as_str(), piece.role))
    }

    /// The names of the walls, or of the floors, that a room can be made of.
    pub fn styles(&self, role: Role) -> impl Iterator<Item = &str> {
        let is_a_style = move |piece: &&Piece| piece.role == role && (piece.is_a_whole_wall() || role == Role::Floor);
        self.pieces.iter().filter(is_a_style).map(|piece| piece.name.as_str())
    }

    /// The name of the folder that a piece comes from, if the kit mixes the walls of several.
    pub fn folder_of(&self, name: &str) -> Option<&str> {
        self.named(name).ok()?.folder.as_ref()?.rsplit('/').next()
    }

    /// The names of the pieces that come from the same folder as one, its own among them.
    pub(super) fn beside(&self, name: &str) -> Vec<String> {
        let folder = self.named(name).ok().and_then(|piece| piece.source_folder.as_ref());
        let same = self.pieces.iter().filter(|piece| folder.is_some() && piece.source_folder.as_ref() == folder);
        same.map(|piece| piece.name.clone()).collect()
    }

    /// A sentence about each piece that is of the wrong size.
    pub fn misfits(&self) -> &[String] {
        &self.misfits
    }

    pub(super) fn piece(&self, salt: u64) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.salt == salt)
    }

    /// The piece that has a salt, or else the first that `serves`.
    pub(super) fn piece_or_first(&self, salt: u64, serves: impl Fn(&Piece) -> bool) -> Option<&Piece> {
        self.piece(salt).filter(|piece| serves(piece)).or_else(|| self.pieces.iter().find(|piece| serves(piece)))
    }

    /// The piece that has a name, or else why there is none.
    pub(super) fn named(&self, name: &str) -> Result<&Piece, String> {
        let misfit = || self.misfits.iter().find(|misfit| misfit.starts_with(&format!("{name} "))).cloned();
        let problem =
            || misfit().unwrap_or_else(|| format!("{name} is no part of a building. Give it a role in the palette"));
        self.pieces.iter().find(|piece| piece.name == name).ok_or_else(problem)
    }

    /// A door or a window that is like another, and goes with a wall. Another kit's need only be the most alike.
    pub(super) fn in_the_style_of(&self, wall: &Piece, opening: &Piece) -> Option<&Piece> {
        let serves = |other: &&Piece| {
            let is_of_another_kit = other.folder.is_some() && other.folder != opening.folder;
            other.role == opening.role && other.goes_with(wall) && (is_of_another_kit || other.sort() == opening.sort())
        };
        let unlikeness = |other: &&Piece| other.sort().symmetric_difference(&opening.sort()).count();
        self.pieces.iter().filter(serves).min_by_key(unlikeness)
    }
}

/// The grid that a wall and a floor agree on. Of several, it is the one that most of the chosen pieces fit.
fn likeliest_module(candidates: &[Candidate]) -> Result<Module, String> {
    let of = |role: Role| candidates.iter().filter(move |candidate| candidate.role == role).take(MOST_TRIED);
    let Some((first_wall, first_floor)) = of(Role::Wall).next().zip(of(Role::Floor).next()) else {
        return Err(
            "A room needs a floor and a wall. Put a kit in the palette, or give two entries those roles".to_owned()
        );
    };
    let module_of = |wall: &Candidate, floor: &Candidate| {
        // Either may be a little too long, so as to overlap the next.
        let (length, tile) = (piece::length_of(&wall.shape), piece::length_of(&floor.shape));
        let tidy = |metres: f64| (metres * 1e4).round() / 1e4;
        Module { cell: tidy(length.min(tile * (length / tile).round().max(1.0))), storey: tidy(wall.shape.size().y) }
    };
    let mut modules: Vec<Module> = Vec::new();
    for (wall, floor) in of(Role::Wall).flat_map(|wall| of(Role::Floor).map(move |floor| (wall, floor))) {
        let module = module_of(wall, floor);
        let is_new = modules.iter().all(|known| !known.is_like(module));
        modules.extend((is_new && wall.measure(module).is_ok() && floor.measure(module).is_ok()).then_some(module));
    }
    let votes = |module: &Module| {
        let fitting =
            || candidates.iter().filter(|candidate| candidate.role.is_walling() && candidate.measure(*module).is_ok());
        Reverse((fitting().filter(|candidate| candidate.is_chosen).count(), fitting().count()))
    };
    modules.into_iter().min_by_key(votes).ok_or_else(|| {
        let reason = first_floor.measure(module_of(first_wall, first_floor)).err().unwrap_or_default();
        format!("No floor fits the walls: {} {reason}. Give one of them another scale", first_floor.name)
    })
}
