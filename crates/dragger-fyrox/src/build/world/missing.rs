//! A piece whose prefab is missing, or still loading, is a grey box that takes up its room and holds its load.

use super::Building;
use crate::build::protocol::{Piece, PieceId, PiecePose};
use crate::convert::vector3;
use crate::scene::Id;
use crate::show::tint;
use dragger_core::{Bounds, Level};
use fyrox::core::algebra::Matrix4;
use fyrox::core::color::Color;
use fyrox::graph::SceneGraph;
use fyrox::material::MaterialResource;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceData, SurfaceResource};
use fyrox::scene::mesh::{MeshBuilder, RenderPath};
use fyrox::scene::pivot::PivotBuilder;
use glam::{DVec3, Vec3};
use std::sync::LazyLock;

/// For a prefab whose size no save has told.
const A_METRE: [[f32; 3]; 2] = [[-0.5; 3], [0.5; 3]];

static CUBE: LazyLock<SurfaceResource> =
    LazyLock::new(|| SurfaceResource::new_embedded(SurfaceData::make_cube(Matrix4::identity())));
static GREY: LazyLock<MaterialResource> = LazyLock::new(|| tint::material(Color::from_rgba(150, 150, 160, 130)));

impl<D: Clone> Building<D> {
    /// A prefab's box, from a piece's pose.
    pub(crate) fn box_of(&self, graph: &Graph, name: &str) -> Option<[[f32; 3]; 2]> {
        let measure = || {
            let authored = {
                let model = self.catalogue().get(name)?.data_ref();
                let graph = &model.get_scene().graph;
                PiecePose::of(graph[graph.get_root()].local_transform()).affine()
            };
            let corners = self.index.targets(graph).prefab(name)?.placement().corners;
            let bounds = Bounds::of(corners.map(|corner| authored.inverse().transform_point3(corner)));
            Some([bounds.min, bounds.max].map(|corner| corner.as_vec3().to_array()))
        };
        measure().filter(is_usable).or_else(|| self.boxes.get(name).copied())
    }

    /// Has a piece wait for its prefab.
    pub(crate) fn show_box(&mut self, graph: &mut Graph, id: PieceId) {
        let Some(Piece { prefab, pose, .. }) = self.piece(id) else { return };
        let (name, pose) = (prefab.clone(), *pose);
        let corners = self.boxes.get(&name).copied().filter(is_usable).unwrap_or(A_METRE);
        let [low, high]: [DVec3; 2] = corners.map(|corner| Vec3::from(corner).as_dvec3());

        let cube = MeshBuilder::new(BaseBuilder::new().with_name(&name).with_cast_shadows(false))
            .with_surfaces(vec![SurfaceBuilder::new(CUBE.clone()).with_material(GREY.clone()).build()])
            .with_render_path(RenderPath::Forward)
            .build(graph);
        graph[cube].local_transform_mut().set_position(vector3(low.midpoint(high))).set_scale(vector3(high - low));
        let node: Id = PivotBuilder::new(BaseBuilder::new().with_name(&name).with_child(cube)).build(graph).to_base();
        if graph.is_valid_handle(self.group) {
            graph.link_nodes(node, self.group);
        }
        pose.write(&mut graph[node]);
        graph.update_hierarchical_data_for_descendants(node);
        self.adopt(graph, id, node, true);
        self.waiting.entry(name).or_default().push(id);
    }
}

fn is_usable([low, high]: &[[f32; 3]; 2]) -> bool {
    low.iter().zip(high).all(|(low, high)| (0.0..=1e6).contains(&(high - low)))
}
