//! The palette's thumbnails: which are shown, which are chosen, and which is drawn next.

use super::categories::{Categories, Category};
use super::tile::{RIM, Shot, Tile};
use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_core::Level;
use dragger_fyrox::core::{Kit, Role};
use dragger_fyrox::internal::thumbnail::Studio;
use dragger_fyrox::{Catalogue, CatalogueEntry};
use fyrox::asset::event::ResourceEvent;
use fyrox::asset::manager::ResourceManager;
use fyrox::core::pool::Handle;
use fyrox::engine::GraphicsContext;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::gui::message::{MouseButton, UiMessage};
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::wrap_panel::WrapPanelBuilder;
use fyrox::gui::{BuildContext, HorizontalAlignment, Orientation, UiNode, UserInterface, VerticalAlignment};
use fyroxed_base::Editor;
use glam::DVec3;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// Thumbnails get half as long as the rest of a frame took, within these limits.
const LEAST_TIME: Duration = Duration::from_millis(8);
const MOST_TIME: Duration = Duration::from_millis(200);

const SCROLL_BAR: f32 = 16.0;

pub struct Tiles {
    pub root: Handle<UiNode>,
    pub categories: Categories,
    tiles: Vec<Tile>,
    /// By the entries' names.
    files: FxHashMap<String, PathBuf>,
    /// In lower case.
    search: String,
    size: f32,
    /// The width that they fill.
    room: f32,
    studio: Studio,
    last_drawn: Instant,
    reloads: Receiver<ResourceEvent>,
    /// A tile in sight has no picture yet.
    pub is_drawing: bool,
}

impl Tiles {
    pub fn new(ctx: &mut BuildContext, resources: &ResourceManager) -> Self {
        let root = WidgetBuilder::new()
            .with_horizontal_alignment(HorizontalAlignment::Left)
            .with_vertical_alignment(VerticalAlignment::Top);
        let root = WrapPanelBuilder::new(root).with_orientation(Orientation::Horizontal);
        let (sender, reloads) = mpsc::channel();
        resources.state().event_broadcaster.add(sender);
        Self {
            root: root.build(ctx).to_base(),
            categories: Categories::new(ctx),
            tiles: Vec::new(),
            files: FxHashMap::default(),
            search: String::new(),
            size: 0.0,
            room: 0.0,
            studio: Studio::default(),
            last_drawn: Instant::now(),
            reloads,
            is_drawing: false,
        }
    }

    pub fn show(&mut self, catalogue: &Catalogue, chosen: &[String], size: f32, editor: &mut Editor) {
        let (ui, entries) = (editor.engine.user_interfaces.first_mut(), catalogue.entries());
        let is_it = |tile: &Tile, entry: &CatalogueEntry| tile.name == entry.name && tile.prefab == entry.prefab;
        let is_new = self.tiles.len() != entries.len()
            || !self.tiles.iter().zip(entries).all(|(tile, entry)| is_it(tile, entry));
        if is_new || self.size == 0.0 {
            self.tiles = entries.iter().map(|entry| Tile::new(&mut ui.build_ctx(), entry)).collect();
            ui.send(self.root, WidgetMessage::ReplaceChildren(self.tiles.iter().map(|tile| tile.frame).collect()));
            let file =
                |tile: &Tile| Some((tile.name.clone(), editor.engine.resource_manager.resource_path(&tile.prefab)?));
            self.files = self.tiles.iter().filter_map(file).collect();
            self.categories.list(self.files.values().map(PathBuf::as_path), ui);
        }
        if std::mem::replace(&mut self.size, size) != size || is_new {
            self.resize(ui);
        }
        let chosen: FxHashSet<&String> = chosen.iter().collect();
        self.tiles.iter_mut().zip(entries).for_each(|(tile, entry)| tile.show(entry, chosen.contains(&entry.name), ui));
        self.filter(ui);
    }

    /// Fills a shelf with whole columns. Room is kept for its scroll bar, or a click that brought one would move them.
    pub fn fit(&mut self, shelf_width: f32, ui: &UserInterface) {
        let room = (shelf_width - SCROLL_BAR).floor();
        if room > RIM && std::mem::replace(&mut self.room, room) != room {
            ui.send(self.root, WidgetMessage::Width(room));
            self.resize(ui);
        }
    }

    fn resize(&self, ui: &UserInterface) {
        let columns = (self.room / (self.size + RIM)).round();
        let size = if columns >= 2.0 { (self.room / columns).floor() - RIM } else { self.size };
        self.tiles.iter().for_each(|tile| tile.resize(size, ui));
    }

    /// Draws a few of the thumbnails that are in sight within `window`, and are missing or out of date.
    pub fn draw(&mut self, window: Handle<UiNode>, editor: &mut Editor) {
        // A texture or a prefab may be part of any of them.
        if self.reloads.try_iter().filter(|event| matches!(event, ResourceEvent::Reloaded(_))).count() > 0 {
            self.tiles.iter_mut().for_each(|tile| tile.drawn = None);
        }
        let was_drawing = std::mem::take(&mut self.is_drawing);
        let window = &editor.engine.user_interfaces.first()[window];
        if !window.is_globally_visible() || matches!(editor.engine.graphics_context, GraphicsContext::Uninitialized(_))
        {
            return;
        }
        // Twice the size, for smooth edges.
        let pixels = ((2.0 * self.size * window.visual_transform()[0]) as u32).next_multiple_of(32).clamp(32, 512);
        let (sight, start) = (window.screen_bounds(), Instant::now());
        let time = if was_drawing { (self.last_drawn.elapsed() / 2).clamp(LEAST_TIME, MOST_TIME) } else { LEAST_TIME };
        let is_loading = editor.engine.resource_manager.state().count_pending_resources() > 0;
        for tile in &mut self.tiles {
            let frame = &editor.engine.user_interfaces.first()[tile.frame];
            let is_fresh = tile.is_checked && tile.drawn.is_some_and(|shot| shot.pixels == pixels);
            if is_fresh || !frame.visibility() || !frame.screen_bounds().intersects(sight) {
                continue;
            }
            if is_loading || start.elapsed() > time {
                (self.is_drawing, self.last_drawn) = (true, Instant::now());
                break;
            }
            let shot = Shot { front: front_of(&tile.name, editor).unwrap_or(DVec3::Z), pixels };
            tile.is_checked = true;
            if tile.drawn.replace(shot) != Some(shot) {
                let picture = self.studio.draw(
                    &tile.prefab,
                    shot.front,
                    pixels,
                    &mut editor.engine.graphics_context,
                    &editor.engine.resource_manager,
                );
                tile.set_picture(picture, editor.engine.user_interfaces.first());
            }
        }
    }

    pub fn show_roles(&self, kit: Option<&Kit>, ui: &UserInterface) {
        let roles: FxHashMap<&str, Role> = kit.into_iter().flat_map(Kit::roles).collect();
        self.tiles.iter().for_each(|tile| tile.show_role(roles.get(tile.name.as_str()).copied(), ui));
    }

    pub fn search(&mut self, text: &str, ui: &UserInterface) {
        self.search = text.to_lowercase();
        self.filter(ui);
    }

    fn is_found(&self, tile: &Tile) -> bool {
        let is_listed = match &self.categories.chosen {
            Category::All => true,
            Category::Favourites => tile.is_a_favourite,
            Category::Folder(folder) => self.files.get(&tile.name).is_some_and(|file| file.starts_with(folder)),
        };
        is_listed && self.search.split_whitespace().all(|word| tile.name.to_lowercase().contains(word))
    }

    pub fn filter(&self, ui: &UserInterface) {
        self.tiles.iter().for_each(|tile| ui.send(tile.frame, WidgetMessage::Visibility(self.is_found(tile))));
    }

    /// What is chosen after a click: with Ctrl one more or fewer, and with Shift all from the last one to it.
    pub fn click(&self, message: &UiMessage, chosen: &[String], ui: &UserInterface) -> Option<Vec<String>> {
        let Some(WidgetMessage::MouseDown { button: MouseButton::Left, .. }) = message.data() else { return None };
        let found: Vec<&Tile> = self.tiles.iter().filter(|tile| self.is_found(tile)).collect();
        let place = found.iter().position(|tile| tile.frame == message.destination())?;
        let (modifiers, name) = (ui.keyboard_modifiers(), &found[place].name);
        let last = found.iter().position(|tile| modifiers.shift && Some(&tile.name) == chosen.last()).unwrap_or(place);
        let range = found[last.min(place)..=last.max(place)].iter().map(|tile| &tile.name);
        let adds = modifiers.control || modifiers.system || modifiers.shift;
        let kept = chosen.iter().filter(|other| adds && (modifiers.shift || *other != name));
        Some(kept.chain(range.filter(|other| !adds || !chosen.contains(other))).cloned().collect())
    }
}

fn front_of(name: &str, editor: &Editor) -> Option<DVec3> {
    let graph = &editor.engine.scenes[viewport::scene(editor)?].graph;
    Some(DraggerMode::of(editor)?.dragger.index().targets(graph).prefab(name)?.description().front.direction())
}
