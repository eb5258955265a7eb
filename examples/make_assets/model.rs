//! Low-polygon models, put together from coloured boxes and turned outlines.

use dragger_core::{Bounds, Mesh};
use dragger_fyrox::internal::vector3;
use dragger_test::internal::flat_shaded;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::material::{Material, MaterialResource};
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::collider::{ColliderBuilder, ColliderShape, GeometrySource};
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceResource};
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBodyBuilder, RigidBodyType};
use glam::{DAffine3, DVec2, DVec3};

pub const fn rgb(hex: u32) -> Color {
    Color::opaque((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Body {
    #[default]
    None,
    /// With a collider of the model's own triangles.
    Static,
    /// With a box for a collider.
    Dynamic,
}

#[derive(Default)]
pub struct Model {
    surfaces: Vec<(Color, Vec<[DVec3; 3]>)>,
    body: Body,
}

impl Model {
    pub fn add(mut self, color: Color, mesh: &Mesh, place: DAffine3) -> Self {
        let triangles = mesh.triangles().map(|corners| corners.map(|corner| place.transform_point3(corner)));
        match self.surfaces.iter_mut().find(|(other, _)| *other == color) {
            Some((_, all)) => all.extend(triangles),
            None => self.surfaces.push((color, triangles.collect())),
        }
        self
    }

    /// A box from one corner to the opposite one.
    pub fn block(self, color: Color, from: [f64; 3], to: [f64; 3]) -> Self {
        let (from, to) = (DVec3::from(from), DVec3::from(to));
        self.add(color, &Mesh::cuboid(to - from), DAffine3::from_translation(from.midpoint(to)))
    }

    /// A box, and its mirror images in X and in Z: four legs, or four posts.
    pub fn four(self, color: Color, [x0, y0, z0]: [f64; 3], [x1, y1, z1]: [f64; 3]) -> Self {
        let signs = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
        signs.into_iter().fold(self, |model, (x, z)| model.block(color, [x0 * x, y0, z0 * z], [x1 * x, y1, z1 * z]))
    }

    /// An outline of (radius, height) points, turned about an upright line through `at`.
    pub fn turned(self, color: Color, sides: u32, at: [f64; 3], outline: &[[f64; 2]]) -> Self {
        let outline: Vec<DVec2> = outline.iter().copied().map(DVec2::from).collect();
        self.add(color, &Mesh::lathe(&outline, sides), DAffine3::from_translation(at.into()))
    }

    /// A convex outline of (x, y) points, counter-clockwise, drawn out from one Z to another.
    pub fn prism(self, color: Color, outline: &[[f64; 2]], near: f64, far: f64) -> Self {
        self.add(color, &extruded(outline, near, far), DAffine3::IDENTITY)
    }

    /// The same along X, for an outline in Z and Y.
    pub fn prism_along_x(self, color: Color, outline: &[[f64; 2]], near: f64, far: f64) -> Self {
        self.add(color, &extruded(outline, -far, -near), DAffine3::from_rotation_y(-std::f64::consts::FRAC_PI_2))
    }

    pub fn with_body(self, body: Body) -> Self {
        Self { body, ..self }
    }

    /// Adds it to a graph: a mesh, or a rigid body with a mesh and a collider.
    pub fn build(&self, graph: &mut Graph, name: &str) -> Handle<Node> {
        let surface = |(color, triangles): &(Color, Vec<[DVec3; 3]>)| {
            let mut material = Material::standard();
            material.set_property("diffuseColor", *color);
            let data = SurfaceResource::new_embedded(flat_shaded(triangles.iter().copied()));
            SurfaceBuilder::new(data).with_material(MaterialResource::new_embedded(material)).build()
        };
        let mesh = MeshBuilder::new(BaseBuilder::new().with_name(name))
            .with_surfaces(self.surfaces.iter().map(surface).collect());
        let mesh = mesh.build(graph).to_base();

        let bounds = Bounds::of(self.surfaces.iter().flat_map(|(_, triangles)| triangles).flatten().copied());
        let half = vector3(bounds.size() * 0.5);
        let (body_type, shape, centre) = match self.body {
            Body::None => return mesh,
            Body::Static => (RigidBodyType::Static, ColliderShape::trimesh(vec![GeometrySource(mesh)]), DVec3::ZERO),
            Body::Dynamic => (RigidBodyType::Dynamic, ColliderShape::cuboid(half.x, half.y, half.z), bounds.centre()),
        };
        graph[mesh].set_name(format!("{name} Mesh"));
        let collider = ColliderBuilder::new(BaseBuilder::new().with_name(format!("{name} Collider")))
            .with_shape(shape)
            .build(graph);
        graph[collider].set_position(vector3(centre));
        RigidBodyBuilder::new(BaseBuilder::new().with_name(name).with_child(mesh).with_child(collider))
            .with_body_type(body_type)
            .build(graph)
            .to_base()
    }

    /// A scene whose root is the model, so that an instance's body is not under a pivot that stays behind.
    pub fn into_prefab(self, name: &str) -> Scene {
        let mut scene = Scene::new();
        let root = self.build(&mut scene.graph, name);
        scene.graph.isolate_node(root);
        scene.clone_ex(root, false, &mut |_, _| true, &mut |_, _| {}, &mut |_, _, _| {}).0
    }
}

fn extruded(outline: &[[f64; 2]], near: f64, far: f64) -> Mesh {
    let count = outline.len() as u32;
    let vertices =
        [near, far].into_iter().flat_map(|z| outline.iter().map(move |&[x, y]| DVec3::new(x, y, z).as_vec3()));
    let ends = (2..count).flat_map(|index| [[0, index, index - 1], [count, count + index - 1, count + index]]);
    let sides =
        (0..count).map(|a| (a, (a + 1) % count)).flat_map(|(a, b)| [[a, b, count + b], [a, count + b, count + a]]);
    Mesh::new(vertices.collect(), ends.chain(sides).collect())
}
