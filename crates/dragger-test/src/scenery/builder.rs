//! Adds declared nodes to a scene.

use super::colliders::add_collider;
use super::{flat_shaded, loading, retag, terrain};
use crate::error::Error;
use crate::format::{NodeSpec, Physics, Scenario, Shape};
use crate::nodes::{Nodes, UniqueNames};
use crate::sandbox;
use dragger_core::Mesh;
use dragger_fyrox::internal::own_profile;
use dragger_fyrox::internal::{fit_new, lineage};
use dragger_fyrox::internal::{unit_quaternion, vector3};
use dragger_fyrox::{add_socket, set_profile};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::color::Color;
use fyrox::core::futures::executor::block_on;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::material::{Material, MaterialResource};
use fyrox::resource::model::{Model, ModelResourceExtension};
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::light::{BaseLightBuilder, point::PointLightBuilder};
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceResource};
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use fyrox::scene::rigidbody::{RigidBodyBuilder, RigidBodyType};
use glam::{DVec2, DVec3, dvec2};
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// Fyrox walks a graph by recursion, and a much deeper one would overflow its stack.
const DEEPEST: usize = 256;
const SIDES: u32 = 48;
/// Declared shapes take these colours in turn.
const COLOURS: [(u8, u8, u8); 4] = [(150, 156, 168), (214, 140, 70), (70, 150, 146), (176, 96, 110)];

pub struct Builder<'a> {
    pub scene: Scene,
    scenario: &'a Scenario,
    resources: &'a ResourceManager,
    /// Equal shapes share their surface, as instances of a model do.
    surfaces: HashMap<String, SurfaceResource>,
    materials: std::iter::Cycle<std::array::IntoIter<MaterialResource, 4>>,
    names: UniqueNames,
    /// The models that have been looked over.
    models: HashSet<u64>,
}

fn material((red, green, blue): (u8, u8, u8)) -> MaterialResource {
    let mut material = Material::standard();
    material.set_property("diffuseColor", Color::opaque(red, green, blue));
    MaterialResource::new_embedded(material)
}

impl<'a> Builder<'a> {
    pub fn new(scene: Scene, scenario: &'a Scenario, resources: &'a ResourceManager) -> Self {
        let materials = COLOURS.map(material).into_iter().cycle();
        Self {
            scene,
            scenario,
            resources,
            surfaces: HashMap::new(),
            materials,
            names: UniqueNames::default(),
            models: HashSet::new(),
        }
    }

    pub fn nodes(&self) -> Nodes<'_> {
        Nodes { graph: &self.scene.graph, root: self.scene.graph.get_root() }
    }

    pub fn note_name(&mut self, node: Handle<Node>) {
        self.names.note(self.scene.graph[node].name(), node);
    }

    pub fn add(&mut self, spec: &NodeSpec) -> Result<Handle<Node>, Error> {
        let parent = spec.parent.as_ref().map(|name| self.names.find(name, self.nodes())).transpose()?;
        let Nodes { graph, root } = self.nodes();
        if parent.is_some_and(|parent| lineage(graph, root, parent).count() > DEEPEST) {
            return Err(Error::unusable(format!(
                "Nodes can be nested at most {DEEPEST} deep. Give this one a higher parent."
            )));
        }
        let has_body = spec.physics != Physics::None;
        let body_type = if spec.physics == Physics::Dynamic { RigidBodyType::Dynamic } else { RigidBodyType::Static };
        let body = has_body.then(|| {
            RigidBodyBuilder::new(BaseBuilder::new()).with_body_type(body_type).build(&mut self.scene.graph).to_base()
        });
        let shape = self.shape(if spec.mesh || has_body { &spec.shape } else { &Shape::Empty })?;
        let (graph, node) = (&mut self.scene.graph, body.unwrap_or(shape));
        if let Some((colour, mesh)) = spec.colour.zip(graph[shape].cast_mut::<fyrox::scene::mesh::Mesh>()) {
            mesh.surfaces_mut().iter_mut().for_each(|surface| surface.set_material(material(colour)));
        }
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
            fit_new(graph, node, DVec3::ONE);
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
        let model = block_on(request).map_err(|error| unusable(format!(": {error}")))?;
        if self.models.insert(model.key()) {
            let data = model.data_ref();
            loading::warn_if_shapeless(&data.get_scene().graph, path.as_ref());
            let missing = loading::missing_models(&data.get_scene().graph, self.resources, Path::new(""));
            match missing.first().filter(|_| self.scenario.needs_all_models) {
                Some(sentence) => {
                    return Err(Error::unusable(format!(
                        "{sentence} Restore it. An audit can leave it out, with --allow-missing."
                    )));
                }
                None => missing.iter().for_each(|sentence| crate::isolate::warn(sentence)),
            }
        }
        Ok(model.instantiate(&mut self.scene))
    }
}
