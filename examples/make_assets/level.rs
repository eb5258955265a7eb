//! The demo level: a courtyard to revise, an empty hall for a recipe, and a meadow to build on.

use crate::model::{Body, Model, rgb};
use crate::props::{DARK_WOOD, GOLD, PLASTER, STONE, TEAL, WOOD};
use dragger_fyrox::internal::{unit_quaternion, vector3};
use dragger_fyrox::{Profile, set_profile};
use dragger_test::internal::unfilter_heights;
use fyrox::asset::manager::ResourceManager;
use fyrox::core::algebra::{UnitQuaternion, Vector2, Vector3};
use fyrox::core::futures::executor::block_on;
use fyrox::core::pool::Handle;
use fyrox::material::{Material, MaterialResource};
use fyrox::resource::model::{Model as Prefab, ModelResourceExtension};
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::CameraBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::light::BaseLightBuilder;
use fyrox::scene::light::directional::DirectionalLightBuilder;
use fyrox::scene::node::Node;
use fyrox::scene::terrain::{Layer, TerrainBuilder};
use fyrox::scene::{EnvironmentLightingSource, Scene};
use glam::DQuat;
use std::error::Error;

const LAND: f32 = 64.0;

/// Prefab, name, position and heading in degrees.
const FURNITURE: &[(&str, &str, [f64; 3], f64)] = &[
    ("rug", "Rug", [-3.0, 0.0, 1.0], 0.0),
    ("table", "Table", [-3.0, 0.02, 1.0], 0.0),
    ("chair", "Chair", [-3.4, 0.02, -0.05], 0.0),
    ("chair", "Chair 2", [-2.4, 0.02, -0.05], 0.0),
    ("stool", "Stool", [-2.5, 0.02, 2.1], 0.0),
    ("stool", "Stool 2", [-3.6, 0.02, 2.1], 0.0),
    ("books", "Ledgers", [-2.1, 0.92, 0.6], 20.0),
    ("bottle", "Bottle", [-3.5, 0.92, 1.0], 0.0),
    ("shelf", "Shelf", [-3.0, 1.6, -4.0], 0.0),
    ("books", "Books", [-3.5, 1.6, -3.75], 0.0),
    ("torch", "Torch", [-0.5, 2.0, -4.0], 0.0),
    ("picture", "Picture", [-6.0, 1.8, 1.0], 90.0),
    ("lamp", "Lamp", [-5.3, 0.0, -3.3], 0.0),
    ("plant", "Plant", [-5.3, 0.0, 4.2], 0.0),
    ("crate", "Crate", [0.0, 0.0, 3.0], 0.0),
    ("barrel", "Barrel", [-1.0, 0.0, -3.0], 0.0),
    ("barrel", "Deck Barrel", [5.0, 1.0, -3.0], 0.0),
];

/// Level from the cottage to the hall and on the meadow, with the hill behind them, and rolling further out.
pub fn land_height(x: f32, z: f32) -> f32 {
    let outside = |at: f32, low: f32, high: f32| (low - at).max(at - high).max(0.0);
    let beyond = (outside(x, -19.0, 18.5).hypot(outside(z, -5.0, 18.0)) / 7.0).min(1.0);
    let rolling = 0.9 + 0.8 * (0.45 * x + 1.0).sin() * (0.38 * z).cos() - 0.02 * (x + z);
    let hill = 6.0 * (-((x - 7.0) / 11.0).powi(2) - ((z + 19.0) / 8.0).powi(2)).exp();
    -0.25 + beyond * beyond * (3.0 - 2.0 * beyond) * (rolling + hill)
}

pub fn build(resources: &ResourceManager) -> Result<Scene, Box<dyn Error>> {
    let mut scene = Scene::new();
    light(&mut scene);
    land(&mut scene.graph);
    courtyard(&mut scene.graph);
    for &(prefab, name, position, heading) in FURNITURE {
        let node = block_on(resources.request::<Prefab>(format!("data/props/{prefab}.rgs")))
            .map_err(|error| error.to_string())?
            .instantiate(&mut scene);
        scene.graph[node].set_name(name);
        put(&mut scene.graph, node, position, heading);
    }
    scene.graph.update_hierarchical_data();
    Ok(scene)
}

fn put(graph: &mut Graph, node: Handle<Node>, position: [f64; 3], heading: f64) {
    let rotation = unit_quaternion(DQuat::from_rotation_y(heading.to_radians()));
    graph[node].local_transform_mut().set_position(vector3(position.into())).set_rotation(rotation);
}

pub fn light(scene: &mut Scene) {
    scene.set_skybox(None);
    let options = scene.rendering_options.get_value_mut_and_mark_modified();
    options.clear_color = Some(rgb(0x86B8E0));
    options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    options.ambient_lighting_color = rgb(0x8C96A8);

    let graph = &mut scene.graph;
    let base = BaseLightBuilder::new(BaseBuilder::new().with_name("Sun"))
        .with_color(rgb(0xFFF1D8))
        .with_intensity(2.0)
        .with_scatter_enabled(false);
    let sun = DirectionalLightBuilder::new(base).build(graph);
    graph[sun].csm_options.set_shadow_bias(0.0012);
    // A directional light shines down its own −Y.
    let toward_sun =
        UnitQuaternion::rotation_between(&Vector3::y(), &Vector3::new(0.45, 1.0, 0.75)).unwrap_or_default();
    graph[sun].local_transform_mut().set_position(Vector3::y() * 40.0).set_rotation(toward_sun);
}

fn land(graph: &mut Graph) {
    let mut material = Material::standard_terrain();
    material.set_property("diffuseColor", rgb(0x7FAE5A));
    let terrain = TerrainBuilder::new(BaseBuilder::new().with_name("Land"))
        .with_chunk_size(Vector2::repeat(LAND))
        .with_width_chunks(0..1)
        .with_length_chunks(0..1)
        .with_height_map_size(Vector2::repeat(131))
        .with_block_size(Vector2::repeat(33))
        .with_mask_size(Vector2::repeat(32))
        .with_layers(vec![Layer { material: MaterialResource::new_embedded(material), ..Layer::default() }])
        .build(graph);
    graph[terrain].for_each_height_map_pixel(|height, at| *height = land_height(at.x - LAND / 2.0, at.y - LAND / 2.0));
    unfilter_heights(&graph[terrain]);
    graph[terrain].set_position_xyz(-LAND / 2.0, 0.0, -LAND / 2.0);
}

fn courtyard(graph: &mut Graph) {
    let tiles = |half: i32| {
        (-half..half).flat_map(|x| (-4..5).map(move |z| (x, z))).fold(Model::default(), |floor, (x, z): (i32, i32)| {
            let color = if (x + z).rem_euclid(2) == 0 { rgb(0xC9C2B4) } else { rgb(0xBBB3A4) };
            floor.block(color, [x.into(), -0.25, z.into()], [(x + 1).into(), 0.0, (z + 1).into()])
        })
    };
    let wall = |length: f64| {
        Model::default().block(PLASTER, [0.0, -0.25, -0.4], [length, 3.0, 0.0]).block(
            TEAL,
            [0.0, 3.0, -0.48],
            [length, 3.15, 0.08],
        )
    };
    let stairs = (0..4).map(f64::from).fold(Model::default(), |stairs, step| {
        stairs.block(STONE, [-0.75, 0.0, 1.2 - step * 0.4], [0.75, 0.2 + step * 0.2, 1.6 - step * 0.4])
    });
    let deck = Model::default().block(STONE, [-1.5, 0.0, -1.0], [1.5, 0.9, 1.0]).block(
        WOOD,
        [-1.5, 0.9, -1.0],
        [1.5, 1.0, 1.0],
    );
    let ramp = Model::default().prism(WOOD, &[[-3.0, 0.0], [0.0, 0.0], [0.0, 1.0]], -1.0, 1.0);
    let platform = Model::default().block(DARK_WOOD, [-1.4, 0.0, -1.4], [1.4, 0.3, 1.4]).block(
        TEAL,
        [-1.5, 0.3, -1.5],
        [1.5, 0.4, 1.5],
    );

    let door = Model::default().block(DARK_WOOD, [-0.6, 0.0, 0.0], [0.6, 2.2, 0.08]).block(
        GOLD,
        [0.35, 1.0, 0.08],
        [0.47, 1.12, 0.16],
    );
    let mut locked = Profile::default();
    locked.locked = Some(true);
    for (name, model, position, heading, is_locked) in [
        ("Floor", tiles(6), [0.0; 3], 0.0, true),
        ("Hall Floor", tiles(5), [13.0, 0.0, 0.0], 0.0, true),
        ("Hall Wall", wall(10.0), [8.0, 0.0, -4.0], 0.0, true),
        ("Hall Wall 2", wall(9.4), [18.0, 0.0, -4.4], -90.0, true),
        ("Hall Door", door, [18.0, 0.0, 3.0], -90.0, true),
        ("Back Wall", wall(12.0), [-6.0, 0.0, -4.0], 0.0, true),
        ("Side Wall", wall(9.4), [-6.0, 0.0, 5.0], 90.0, true),
        ("Deck", deck, [4.5, 0.0, -3.0], 0.0, false),
        ("Ramp", ramp, [3.0, 0.0, -3.0], 0.0, false),
        ("Stairs", stairs, [5.0, 0.0, -2.0], 0.0, false),
        ("Platform", platform, [3.5, 0.0, 2.5], 30.0, false),
    ] {
        let node = model.with_body(Body::Static).build(graph, name);
        put(graph, node, position, heading);
        if is_locked {
            set_profile(&mut graph[node], &locked);
        }
    }

    let (eye, target) = (Vector3::new(1.0, 16.0, 19.0), Vector3::new(1.0, 0.0, 0.0));
    let camera = CameraBuilder::new(BaseBuilder::new().with_name("Overview")).build(graph);
    graph[camera]
        .local_transform_mut()
        .set_position(eye)
        .set_rotation(UnitQuaternion::face_towards(&(target - eye), &Vector3::y()));
}
