//! Builds a scenario's scene.

use crate::error::Error;
use crate::format::{Located, NodeSpec, Physics, Scenario, Shape};
use crate::nodes::{INNER, Nodes};
use crate::sandbox;
use dragger_core::Mesh;
use dragger_fyrox::build::Catalogue;
use dragger_fyrox::internal::{affine, quietly, subtree, unit_quaternion, vector3};
use dragger_fyrox::{add_socket, own_profile, set_profile};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::algebra::{Vector2, Vector3, Vector4};
use fyrox::core::color::Color;
use fyrox::core::dyntype::DynTypeConstructorContainer;
use fyrox::core::futures::executor::block_on;
use fyrox::core::math::TriangleDefinition;
use fyrox::core::pool::Handle;
use fyrox::engine::SerializationContext;
use fyrox::graph::{NodeMapping, SceneGraph};
use fyrox::material::{Material, MaterialResource};
use fyrox::resource::model::{Model, ModelResource, ModelResourceExtension};
use fyrox::resource::texture::TextureMinificationFilter;
use fyrox::scene::base::{Base, BaseBuilder};
use fyrox::scene::collider::{ColliderBuilder, ColliderShape, GeometrySource};
use fyrox::scene::graph::Graph;
use fyrox::scene::light::{BaseLightBuilder, point::PointLightBuilder};
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::buffer::{TriangleBuffer, VertexBuffer};
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceData, SurfaceResource};
use fyrox::scene::mesh::vertex::StaticVertex;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use fyrox::scene::rigidbody::{RigidBodyBuilder, RigidBodyType};
use fyrox::scene::terrain::{Layer, Terrain, TerrainBuilder};
use fyrox::scene::{EnvironmentLightingSource, Scene, SceneLoader};
use glam::{DVec2, DVec3, dvec2};
use std::collections::HashMap;
use std::sync::Arc;

const SIDES: u32 = 48;
/// Declared shapes take these colours in turn.
const COLOURS: [(u8, u8, u8); 4] = [(150, 156, 168), (214, 140, 70), (70, 150, 146), (176, 96, 110)];

/// What loading a scene needs from an engine.
pub struct Loaders {
    pub resources: ResourceManager,
    pub serialization: Arc<SerializationContext>,
    pub dyn_types: Arc<DynTypeConstructorContainer>,
}

pub fn build(scenario: &Scenario, loaders: &Loaders) -> Result<Scene, Error> {
    let scene = match &scenario.scene {
        Some(path) => {
            load_scene(scenario, &path.value, loaders).map_err(|error| error.at(path.place(&scenario.document)))?
        }
        None => studio(),
    };
    let mut builder = Builder::new(scene, scenario, &loaders.resources);
    for node in builder.nodes().listed() {
        builder.note_name(node);
    }
    for node in &scenario.nodes {
        builder.add(&node.value).map_err(|error| error.at(node.place(&scenario.document)))?;
    }
    builder.scene.graph.update_hierarchical_data();
    Ok(builder.scene)
}

/// Each entry of a scenario's catalogue as a prefab.
pub fn catalogue(
    scenario: &Scenario,
    entries: &[Located<NodeSpec>],
    resources: &ResourceManager,
) -> Result<Catalogue, Error> {
    entries.iter().try_fold(Catalogue::default(), |catalogue, entry| {
        let mut builder = Builder::new(Scene::new(), scenario, resources);
        let root = builder.add(&entry.value).map_err(|error| error.at(entry.place(&scenario.document)))?;
        let (prefab, _) = builder.scene.clone_ex(root, false, &mut |_, _| true, &mut |_, _| {}, &mut |_, _, _| {});
        Ok(catalogue.with(&entry.value.name, ModelResource::new_embedded(Model::new(NodeMapping::UseHandles, prefab))))
    })
}

/// An empty scene that shapes stand out against, for when it is shown.
fn studio() -> Scene {
    let mut scene = Scene::new();
    scene.set_skybox(None);
    let options = scene.rendering_options.get_value_mut_and_mark_modified();
    options.clear_color = Some(Color::opaque(14, 17, 22));
    options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    options.ambient_lighting_color = Color::opaque(150, 150, 160);
    scene
}

fn load_scene(scenario: &Scenario, path: &str, loaders: &Loaders) -> Result<Scene, Error> {
    let file = sandbox::inside(&scenario.project, path)?;
    let io = loaders.resources.resource_io();
    let loading = SceneLoader::from_file(
        &file,
        &*io,
        loaders.serialization.clone(),
        loaders.dyn_types.clone(),
        loaders.resources.clone(),
    );
    let (loader, _) = block_on(loading).map_err(|error| {
        Error::unusable(format!("\"{path}\" is not a scene that Fyrox can load: {error}. Use a .rgs file."))
    })?;
    Ok(block_on(loader.finish()))
}

/// Triangles as Fyrox draws them, each with its own normal.
pub fn flat_shaded(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> SurfaceData {
    let mut vertices = Vec::new();
    for [a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
        let tangent = vector3(normal.any_orthonormal_vector());
        let tangent = Vector4::new(tangent.x, tangent.y, tangent.z, 1.0);
        vertices.extend([a, b, c].map(|corner| StaticVertex {
            position: vector3(corner),
            tex_coord: Vector2::zeros(),
            normal: vector3(normal),
            tangent,
        }));
    }
    let triangles = (0..vertices.len() as u32 / 3)
        .map(|index| TriangleDefinition([0, 1, 2].map(|corner| index * 3 + corner)))
        .collect();
    SurfaceData::new(VertexBuffer::new(vertices.len(), vertices).unwrap_or_default(), TriangleBuffer::new(triangles))
}

/// Takes the inner nodes' tags off, so that the scene can be saved, and returns those nodes.
pub fn untag(graph: &mut Graph) -> Vec<Handle<Node>> {
    let inner: Vec<Handle<Node>> =
        graph.pair_iter().filter(|(_, node)| node.tag() == INNER).map(|(handle, _)| handle).collect();
    inner.iter().for_each(|&node| set_tag(&mut graph[node], ""));
    inner
}

pub fn retag(graph: &mut Graph, inner: &[Handle<Node>]) {
    inner.iter().for_each(|&node| graph.try_get_node_mut(node).into_iter().for_each(|node| set_tag(node, INNER)));
}

fn set_tag(base: &mut Base, tag: &str) {
    quietly(base, "tag", |base| base.set_tag(tag.to_owned()));
}

struct Builder<'a> {
    scene: Scene,
    scenario: &'a Scenario,
    resources: &'a ResourceManager,
    /// Equal shapes share their surface, as instances of a model do.
    surfaces: HashMap<String, SurfaceResource>,
    materials: std::iter::Cycle<std::array::IntoIter<MaterialResource, 4>>,
    /// `None` for a name that several nodes share.
    by_name: HashMap<String, Option<Handle<Node>>>,
}

impl<'a> Builder<'a> {
    fn new(scene: Scene, scenario: &'a Scenario, resources: &'a ResourceManager) -> Self {
        let material = |(red, green, blue)| {
            let mut material = Material::standard();
            material.set_property("diffuseColor", Color::opaque(red, green, blue));
            MaterialResource::new_embedded(material)
        };
        let materials = COLOURS.map(material).into_iter().cycle();
        Self { scene, scenario, resources, surfaces: HashMap::new(), materials, by_name: HashMap::new() }
    }

    fn nodes(&self) -> Nodes<'_> {
        Nodes { graph: &self.scene.graph, root: self.scene.graph.get_root() }
    }

    fn note_name(&mut self, node: Handle<Node>) {
        self.by_name
            .entry(self.scene.graph[node].name_owned())
            .and_modify(|shared| *shared = None)
            .or_insert(Some(node));
    }

    fn add(&mut self, spec: &NodeSpec) -> Result<Handle<Node>, Error> {
        let parent = spec
            .parent
            .as_ref()
            .map(|name| self.by_name.get(name).copied().flatten().map_or_else(|| self.nodes().find(name), Ok));
        let parent = parent.transpose()?;
        let has_body = spec.physics != Physics::None;
        let body_type = if spec.physics == Physics::Dynamic { RigidBodyType::Dynamic } else { RigidBodyType::Static };
        let body = has_body.then(|| {
            RigidBodyBuilder::new(BaseBuilder::new()).with_body_type(body_type).build(&mut self.scene.graph).to_base()
        });
        let shape = self.shape(if spec.mesh || has_body { &spec.shape } else { &Shape::Empty })?;
        let (graph, node) = (&mut self.scene.graph, body.unwrap_or(shape));
        if has_body {
            graph.link_nodes(shape, node);
            graph[shape].set_name(format!("{} mesh", spec.name));
            graph[shape].set_visibility(spec.mesh);
        }
        parent.into_iter().for_each(|parent| graph.link_nodes(node, parent));
        graph[node].set_name(&spec.name);
        if !spec.visible {
            graph[node].set_visibility(false);
        }
        let rotation = unit_quaternion(spec.rotation.map(|rotation| rotation.quat()).unwrap_or_default());
        graph[node]
            .local_transform_mut()
            .set_position(vector3(spec.position.into()))
            .set_rotation(rotation)
            .set_scale(vector3(spec.scale.into()));
        let profile = spec.profile.or(&own_profile(&graph[node]));
        set_profile(&mut graph[node], &profile);
        graph.update_hierarchical_data_for_descendants(node);
        if has_body {
            add_collider(graph, node, shape, spec);
        }
        for (name, at) in &spec.sockets {
            add_socket(graph, node, name, vector3((*at).into()));
        }
        let inner = graph[node].children().to_vec();
        retag(graph, &inner);
        self.note_name(node);
        Ok(node)
    }

    fn shape(&mut self, shape: &Shape) -> Result<Handle<Node>, Error> {
        let base = BaseBuilder::new();
        let mut shared = |mesh: &dyn Fn() -> Mesh| {
            self.surfaces
                .entry(format!("{shape:?}"))
                .or_insert_with(|| SurfaceResource::new_embedded(flat_shaded(mesh().triangles())))
                .clone()
        };
        let surface = match *shape {
            Shape::Box(x, y, z) => shared(&|| Mesh::cuboid(DVec3::new(x, y, z))),
            Shape::Sphere(radius) => shared(&|| Mesh::sphere(radius, SIDES)),
            Shape::Cylinder(radius, height) => {
                let outline = [DVec2::NEG_Y, dvec2(1.0, -1.0), DVec2::ONE, DVec2::Y]
                    .map(|point| point * dvec2(radius, height * 0.5));
                shared(&|| Mesh::lathe(&outline, SIDES))
            }
            Shape::Triangles(ref points) => SurfaceResource::new_embedded(flat_shaded(
                points.as_chunks().0.iter().map(|corners| corners.map(DVec3::from)),
            )),
            Shape::Model(ref path) => return self.model(path),
            Shape::Terrain { size, ref heights } => return Ok(terrain(&mut self.scene.graph, size, heights)),
            Shape::Light(radius) => {
                return Ok(PointLightBuilder::new(BaseLightBuilder::new(base))
                    .with_radius(radius as f32)
                    .build(&mut self.scene.graph)
                    .to_base());
            }
            Shape::Empty => return Ok(PivotBuilder::new(base).build(&mut self.scene.graph).to_base()),
        };
        Ok(MeshBuilder::new(base)
            .with_surfaces(vec![
                SurfaceBuilder::new(surface).with_material(self.materials.next().unwrap_or_default()).build(),
            ])
            .build(&mut self.scene.graph)
            .to_base())
    }

    fn model(&mut self, path: &str) -> Result<Handle<Node>, Error> {
        let unusable = |cause: String| {
            Error::unusable(format!(
                "\"{path}\" is not a model that Fyrox can load{cause}. Use a glTF, FBX or .rgs file."
            ))
        };
        let request = self
            .resources
            .try_request::<Model>(sandbox::inside(&self.scenario.project, path)?)
            .ok_or_else(|| unusable(String::new()))?;
        Ok(block_on(request).map_err(|error| unusable(format!(": {error}")))?.instantiate(&mut self.scene))
    }
}

/// A terrain from the origin toward +X and +Z, with a row of heights for each Z.
pub fn terrain(graph: &mut Graph, size: (f64, f64), heights: &[Vec<f32>]) -> Handle<Node> {
    let samples = Vector2::new(heights[0].len(), heights.len());
    let layer = Layer { material: MaterialResource::new_embedded(Material::standard_terrain()), ..Layer::default() };
    let terrain = TerrainBuilder::new(BaseBuilder::new())
        .with_chunk_size(Vector2::new(size.0 as f32, size.1 as f32))
        .with_width_chunks(0..1)
        .with_length_chunks(0..1)
        // A height map has a margin of one sample all round.
        .with_height_map_size(samples.map(|count| count as u32 + 2))
        // Fyrox draws nothing of a terrain that is a single block.
        .with_block_size(samples.map(|count| (count / 2 + 1).min(33) as u32))
        .with_mask_size(Vector2::repeat(16))
        .with_layers(vec![layer])
        .build(graph);
    graph[terrain].for_each_height_map_pixel(|height, at| {
        let index = |at: f32, size: f64, count: usize| {
            ((f64::from(at) / size * (count - 1) as f64).round().max(0.0) as usize).min(count - 1)
        };
        *height = heights[index(at.y, size.1, samples.y)][index(at.x, size.0, samples.x)];
    });
    unfilter_heights(&graph[terrain]);
    terrain.to_base()
}

/// Mesa's software renderer applies anisotropic filtering in vertex shaders, which tears a terrain apart.
pub fn unfilter_heights(terrain: &Terrain) {
    for chunk in terrain.chunks_ref() {
        let mut heights = chunk.heightmap().data_ref();
        heights.set_anisotropy_level(1.0);
        heights.set_minification_filter(TextureMinificationFilter::Linear);
    }
}

fn add_collider(graph: &mut Graph, body: Handle<Node>, carried: Handle<Node>, spec: &NodeSpec) {
    // Primitive colliders ignore scale, so they are given the size that the mesh has.
    let linear = affine(&graph[body].global_transform()).matrix3;
    let scale = DVec3::from([0, 1, 2].map(|axis| linear.col(axis).length()));
    let mut offset = Vector3::zeros();
    let meshes = || {
        subtree(graph, carried).filter(|(_, node)| node.is_mesh()).map(|(handle, _)| GeometrySource(handle)).collect()
    };
    let shape = match spec.shape {
        Shape::Box(x, y, z) => {
            let half = vector3(DVec3::new(x, y, z) * scale * 0.5);
            ColliderShape::cuboid(half.x, half.y, half.z)
        }
        Shape::Sphere(radius) if scale.max_element() - scale.min_element() < 1e-5 => {
            ColliderShape::ball((radius * scale.x) as f32)
        }
        Shape::Cylinder(radius, height) if (scale.x - scale.z).abs() < 1e-5 => {
            ColliderShape::cylinder((height * scale.y * 0.5) as f32, (radius * scale.x) as f32)
        }
        Shape::Terrain { size, .. } => {
            offset = vector3(DVec3::new(size.0, 0.0, size.1) * scale * 0.5);
            ColliderShape::heightfield(GeometrySource(carried))
        }
        _ => ColliderShape::trimesh(meshes()),
    };
    let base = BaseBuilder::new().with_name(format!("{} collider", spec.name));
    let collider =
        ColliderBuilder::new(base).with_shape(shape).with_sensor(spec.physics == Physics::Sensor).build(graph);
    graph[collider].set_position(offset);
    graph.link_nodes(collider, body);
}
