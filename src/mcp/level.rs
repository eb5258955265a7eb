//! The open level, as the tools read it.

use super::reply::quoted;
use dragger_core::internal::{BuildingRoom, rooms};
use dragger_core::{Bounds, Level, Supports, Target};
use dragger_editor::DraggerPlugin;
use dragger_editor::internal::selected_nodes;
use dragger_fyrox::{Preferences, SceneIndex, Targets};
use dragger_test::Error;
use dragger_test::internal::{Census, Nodes};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::pool::Handle;
use fyrox::scene::node::Node;
use fyroxed_base::Editor;
use fyroxed_base::scene::GameScene;

pub type Id = Handle<Node>;

pub struct OpenLevel<'a> {
    pub level: Targets<'a>,
    pub nodes: Nodes<'a>,
    pub index: &'a SceneIndex,
    pub census: Census,
    pub selection: &'a [Id],
    pub preferences: &'a Preferences,
    pub resources: &'a ResourceManager,
}

/// A room, with the names that steps and replies know it by.
#[derive(Clone)]
pub struct NamedRoom {
    /// As "Inn/2".
    pub name: String,
    pub building: String,
    pub floor: String,
    pub cell: f64,
    pub room: BuildingRoom<Id>,
}

impl<'a> OpenLevel<'a> {
    pub fn of(editor: &'a Editor) -> Result<Self, Error> {
        let closed = || Error::unusable("The level has been closed. Call `open`.");
        let scene = editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>().ok_or_else(closed)?;
        let nodes = Nodes { graph: &editor.engine.scenes[scene.scene].graph, root: scene.scene_content_root };
        let index = DraggerPlugin::dragger(editor).ok_or_else(closed)?.index();
        let preferences = editor.plugins.try_get::<DraggerPlugin>().ok_or_else(closed)?.preferences();
        let (level, resources) = (index.targets(nodes.graph), &editor.engine.resource_manager);
        Ok(Self {
            level,
            nodes,
            index,
            census: Census::of(nodes),
            selection: selected_nodes(editor),
            preferences,
            resources,
        })
    }

    pub fn find(&self, name: &str) -> Result<Id, Error> {
        match self.census.nodes.iter().find(|counted| counted.reference == name) {
            Some(counted) => Ok(counted.node),
            None => self.nodes.find(name).map_err(|error| {
                let cause = error.to_string();
                Error::unusable(
                    cause.replace("A Snapshot step lists the nodes, with --json.", "`describe` lists the names."),
                )
            }),
        }
    }

    /// What a step calls a node. A packed prop has only its model's name.
    pub fn reference(&self, id: Id) -> &str {
        self.census.get(id).map(|counted| counted.reference.as_str()).or(self.level.name(id)).unwrap_or_default()
    }

    pub fn name(&self, id: Id) -> String {
        quoted(self.reference(id))
    }

    pub fn rooms(&self, building: Id) -> Vec<NamedRoom> {
        let cell = self.level.layout(building).and_then(|laid| Some(laid.layout().floorplan()?.module().cell));
        let named = |(room, number): (BuildingRoom<Id>, usize)| NamedRoom {
            name: format!("{}/{number}", self.reference(building)),
            building: self.reference(building).to_owned(),
            floor: self.reference(room.floor).to_owned(),
            cell: cell.unwrap_or(1.0),
            room,
        };
        rooms(&self.level, building).into_iter().zip(1..).map(named).collect()
    }

    /// The room that "Inn/2" means, if there is one.
    pub fn room_called(&self, name: &str) -> Option<NamedRoom> {
        let building = self.find(name.rsplit_once('/')?.0).ok()?;
        self.rooms(building).into_iter().find(|room| room.name == name)
    }

    /// The same, or else an error that names the rooms. A building of one room stands for that.
    pub fn room(&self, name: &str) -> Result<NamedRoom, Error> {
        let only = || <[NamedRoom; 1]>::try_from(self.rooms(self.find(name).ok()?)).ok().map(|[only]| only);
        self.room_called(name).or_else(only).ok_or_else(|| {
            let all: Vec<NamedRoom> = self.level.layouts().into_iter().flat_map(|id| self.rooms(id)).collect();
            let remedy = match all.is_empty() {
                true => "The level has none. `draw_room` makes one.".to_owned(),
                false => {
                    format!("The rooms are {}.", super::reply::some_of(all.iter().map(|room| quoted(&room.name)), 12))
                }
            };
            Error::unusable(format!("There is no room called {}. {remedy}", quoted(name)))
        })
    }

    /// The box round a room, a prop, a group or a layout.
    pub fn bounds_of(&self, name: &str) -> Result<Bounds, Error> {
        self.room_called(name).map_or_else(|| self.find(name).map(|id| self.bounds(id)), |room| Ok(room.room.bounds))
    }

    pub fn bounds(&self, id: Id) -> Bounds {
        let cells = self.level.cells().into_iter().flat_map(|cells| cells.of(id));
        let bounds = cells.fold(self.level.bounds(id), |all, cell| all.union(&cell.bounds()));
        let pivot = self.census.get(id).map(|counted| counted.position);
        if bounds.is_empty() { Bounds::of(pivot) } else { bounds }
    }

    pub fn supports(&self) -> Supports<'_, Targets<'a>> {
        Supports::new(&self.level, &self.preferences.settings)
    }

    pub fn name_of_target(&self, target: Target<Id>) -> String {
        if let Target::Prop(id) = target { self.name(id) } else { "the ground plane".to_owned() }
    }
}
