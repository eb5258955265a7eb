//! A project as the tutorial makes it: a folder of raw models, a palette, and a scene with the two scripts.

use crate::support::{copy_folder, repository, stage};
use dragger_fyrox::build::{BuildSite, Builder, SavedSite, read_save};
use dragger_test::{Driver, Error, Harness, Host};
use fyrox::core::algebra::{Matrix4, UnitQuaternion, Vector3};
use fyrox::core::color::Color;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::material::{Material, MaterialResource};
use fyrox::plugin::{Plugin, PluginContext, error::GameResult};
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::CameraBuilder;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceData, SurfaceResource};
use std::path::Path;

pub const SAVE: &str = "save.ron";
pub const ENTRIES: &str = r#"
    (model: "data/kit/floor.rgs", price: 1),
    (model: "data/kit/wall.rgs", price: 10, upgrade: "wall_stone"),
    (model: "data/kit/wall_door.rgs", price: 25),
    (model: "data/kit/wall_stone.rgs", price: 30, health: 400),
    (model: "data/kit/roof.rgs", price: 5),"#;

/// The game of Fyrox's template, which only loads its scene.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct Template {}

impl Plugin for Template {
    fn init(&mut self, _: Option<&str>, mut context: PluginContext) -> GameResult {
        context.load_scene_or_ui::<Self>("data/scene.rgs");
        Ok(())
    }
}

pub struct Level {
    pub site: Option<BuildSite>,
    pub builder: Option<Builder>,
    /// What the camera's distance is multiplied by.
    pub scale: f32,
    /// A red one, beside the ground that is built on.
    pub has_a_crate: bool,
}

impl Default for Level {
    fn default() -> Self {
        let mut site = BuildSite::default();
        *site.save_file = SAVE.to_owned();
        Self { site: Some(site), builder: Some(Builder::default()), scale: 1.0, has_a_crate: false }
    }
}

impl Level {
    pub fn with_site(mut self, change: impl FnOnce(&mut BuildSite)) -> Self {
        self.site.iter_mut().next().map(change);
        self
    }

    /// The ground, and a camera that looks down on the origin from +Z.
    pub fn write(self, folder: &Path) {
        let mut scene = Scene::new();
        let slab = Matrix4::new_translation(&Vector3::new(0.0, -0.5, 0.0))
            .prepend_nonuniform_scaling(&Vector3::new(200.0, 1.0, 200.0));
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::make_cube(slab))).build();
        let ground = self.site.into_iter().fold(BaseBuilder::new().with_name("Ground"), BaseBuilder::with_script);
        MeshBuilder::new(ground).with_surfaces(vec![surface]).build(&mut scene.graph);
        if self.has_a_crate {
            let red = SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::make_cube(Matrix4::identity())));
            let mut material = Material::standard();
            material.set_property("diffuseColor", Color::RED);
            let surfaces = vec![red.with_material(MaterialResource::new_embedded(material)).build()];
            let node =
                MeshBuilder::new(BaseBuilder::new().with_name("Crate")).with_surfaces(surfaces).build(&mut scene.graph);
            scene.graph[node].set_position_xyz(0.0, 0.5, 5.5);
        }
        let eye = Vector3::new(2.0, 9.0, 9.0) * self.scale;
        let camera = self.builder.into_iter().fold(BaseBuilder::new().with_name("Camera"), BaseBuilder::with_script);
        let camera = CameraBuilder::new(camera).build(&mut scene.graph);
        let toward = Vector3::new(2.0, 0.0, 2.0) * self.scale - eye;
        scene.graph[camera]
            .local_transform_mut()
            .set_position(eye)
            .set_rotation(UnitQuaternion::face_towards(&toward, &Vector3::y()));
        let mut visitor = Visitor::new();
        scene.save("Scene", &mut visitor).unwrap();
        std::fs::create_dir_all(folder.join("data")).unwrap();
        visitor.save_binary_to_file(folder.join("data/scene.rgs")).unwrap();
    }
}

pub fn write_palette(folder: &Path, entries: &str) {
    std::fs::write(folder.join("dragger.ron"), format!(r#"(palettes: [(name: "Kit", entries: [{entries}])])"#))
        .unwrap();
}

/// With the demo's kit.
pub fn project(level: Level) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&repository().join("assets/data/kit"), &folder.path().join("data/kit"));
    write_palette(folder.path(), ENTRIES);
    level.write(folder.path());
    folder
}

/// The template's game in a project. `fields` are more of the scenario's.
pub fn game(project: &Path, fields: &str) -> Harness {
    Harness::new(
        Host::Game,
        stage(
            "",
            &format!(
                "project: {project:?}, build: Site{}",
                if fields.is_empty() { String::new() } else { format!(", {fields}") }
            ),
        ),
    )
    .game_plugin(Template {})
}

/// Takes the game's scene away, and loads it again.
pub fn restart(driver: &mut Driver) -> Result<(), Error> {
    driver.with_plugin(|_: &mut Template, context| {
        let is_the_games = |scene: &Scene| scene.graph.linear_iter().any(|node| node.name() == "Ground");
        let own = context.scenes.pair_iter().find(|(_, scene)| is_the_games(scene)).unwrap().0;
        context.scenes.remove(own);
        context.load_scene_or_ui::<Template>("data/scene.rgs");
    })?;
    driver.use_game_scene()
}

pub fn saved() -> SavedSite {
    read_save(SAVE).unwrap()
}

/// Clicks some buttons of the menu.
pub fn choose(driver: &mut Driver, buttons: &[&str]) -> Result<(), Error> {
    buttons.iter().try_for_each(|button| driver.click(&format!("DraggerMenu.{button}")))
}
