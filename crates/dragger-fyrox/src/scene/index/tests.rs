use super::SceneIndex;
use crate::scene::profile::set_profile;
use dragger_core::{Profile, RestOn};
use fyrox::core::algebra::{Matrix4, Vector3};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::collider::{Collider, ColliderBuilder, ColliderShape, GeometrySource};
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::{Surface, SurfaceData, SurfaceResource};
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use fyrox::scene::rigidbody::RigidBodyBuilder;
use std::sync::Arc;

fn ball(sides: usize) -> SurfaceResource {
    SurfaceResource::new_embedded(SurfaceData::make_sphere(sides, sides, 0.5, &Matrix4::identity()))
}

fn add_mesh(graph: &mut Graph, surface: &SurfaceResource) -> Handle<Node> {
    MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![Surface::new(surface.clone())]).build(graph).to_base()
}

fn row_of_balls(count: usize) -> (Graph, Vec<Handle<Node>>) {
    let (mut graph, surface) = (Graph::new(), ball(16));
    let nodes: Vec<_> = (0..count).map(|_| add_mesh(&mut graph, &surface)).collect();
    nodes.iter().enumerate().for_each(|(at, &node)| graph[node].set_position_xyz(at as f32 * 2.0, 0.0, 0.0));
    graph.update_hierarchical_data();
    (graph, nodes)
}

fn contents(index: &SceneIndex) -> Vec<String> {
    let describe = |entry: &super::Entry| {
        let solids =
            index.solids_of(entry).map(|solid| (solid.kind(), solid.is_kit(), solid.is_collidable(), solid.bounds()));
        let flags = (entry.form, entry.locked);
        format!("{} {} {flags:?} {:?}", entry.node, entry.prop, solids.collect::<Vec<_>>())
    };
    index.entries().map(describe).collect()
}

#[test]
fn after_any_edits_a_refresh_gives_what_a_new_index_has() {
    let (mut graph, surfaces, mut state) = (Graph::new(), [ball(4), ball(5)], 7_u64);
    let mut below = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % count
    };
    let root = PivotBuilder::new(BaseBuilder::new()).build(&mut graph).to_base();
    let (mut index, mut largest) = (SceneIndex::new(&graph, root), 0);
    for step in 0..6000 {
        let nodes: Vec<_> = graph.pair_iter().map(|(node, _)| node).filter(|&node| node != graph.get_root()).collect();
        let (node, other) = (nodes[below(nodes.len())], nodes[below(nodes.len())]);
        match below(13) {
            0..4 if nodes.len() < 30 => {
                let added = match below(4) {
                    0 => RigidBodyBuilder::new(BaseBuilder::new()).build(&mut graph).to_base(),
                    1 => ColliderBuilder::new(BaseBuilder::new()).build(&mut graph).to_base(),
                    _ => add_mesh(&mut graph, &surfaces[below(2)]),
                };
                graph.link_nodes(added, node);
            }
            4 if node != root && below(3) == 0 => graph.remove_node(node),
            // The graph's own root is outside the index.
            5 if node != root && graph.traverse_iter(node).all(|(inner, _)| inner != other) => {
                graph.link_nodes(node, if below(8) == 0 { graph.get_root() } else { other })
            }
            6 => graph[node].set_position(Vector3::x() * below(2) as f32),
            7 if node != root => _ = graph[node].set_visibility(below(4) != 0),
            8 => {
                let mut profile = Profile::default();
                profile.locked = [None, Some(true)][below(2)];
                profile.rest_on = [None, Some(RestOn::Grid)][below(2)];
                set_profile(&mut graph[node], &profile);
            }
            9 => {
                let shift = Matrix4::new_translation(&(Vector3::y() * 0.01));
                surfaces[below(2)].data_ref().transform_geometry(&shift).unwrap();
            }
            10 => {
                let shapes =
                    [ColliderShape::cuboid(1.0, 2.0, 3.0), ColliderShape::trimesh(vec![GeometrySource(other)])];
                graph[node].cast_mut::<Collider>().map(|collider| collider.set_shape(shapes[below(2)].clone()));
            }
            // A move that the index is told of, and an undo that it is not.
            11 if crate::scene::props::lineage(&graph, Handle::NONE, node).any(|(above, _)| above == root) => {
                let before = graph[node].local_transform().clone();
                graph[node].set_position(Vector3::z());
                graph.update_hierarchical_data();
                index.refresh_node(&graph, node);
                graph[node].set_local_transform(before);
            }
            _ => {}
        }
        if below(2) == 0 {
            graph.update_hierarchical_data();
            index.refresh(&graph);
            assert_eq!(contents(&index), contents(&SceneIndex::new(&graph, root)), "step {step}");
            largest = largest.max(index.entries().count());
        }
    }
    assert!(largest > 10);
}

#[test]
fn an_edit_refits_only_what_changed() {
    let (mut graph, nodes) = row_of_balls(200);
    let mut index = SceneIndex::new(&graph, graph.get_root());
    let before = index.revision;
    index.refresh(&graph);
    assert_eq!(index.revision, before);
    graph[nodes[17]].set_position_xyz(0.0, 5.0, 0.0);
    graph.update_hierarchical_data();
    index.refresh(&graph);
    assert_eq!(index.revision, before + 1);
}

#[test]
fn it_keeps_to_its_memory_budget_and_frees_it() {
    // One past a power of two is where a list that doubles is emptiest.
    for count in [1025, 3000, 4097] {
        let (mut graph, nodes) = row_of_balls(count);
        let mut index = SceneIndex::new(&graph, graph.get_root());
        index.finish_trees();
        let mesh = Arc::downgrade(index.solids_of(index.entry(nodes[0]).unwrap()).next().unwrap().mesh());
        assert_eq!(mesh.strong_count(), count + 1, "the instances and the cache share it");
        let budget = 128 * mesh.upgrade().unwrap().triangles().len() + 512 * count;
        for &node in nodes.iter().cycle().take(2 * count) {
            graph[node].local_transform_mut().offset(Vector3::z());
            graph.update_hierarchical_data_for_descendants(node);
            index.refresh_node(&graph, node);
            assert!(node.index() % 64 != 0 || index.bytes() <= budget, "{} bytes for {count}", index.bytes());
        }
        drop(index);
        assert_eq!(mesh.strong_count(), 0);
    }
}

#[test]
fn a_large_level_is_read_and_followed_a_slice_at_a_time() {
    let (mut graph, nodes) = row_of_balls(9000);
    let mut index = SceneIndex::unread(graph.get_root());
    let mut seen = Vec::new();
    while let Some(share) = index.progress(&graph) {
        seen.push(((share * 100.0) as u32, index.entries().count()));
        index.refresh_some(&graph);
    }
    assert_eq!(seen, [(0, 0), (45, 4095), (91, 8191)]);
    assert_eq!(contents(&index), contents(&SceneIndex::new(&graph, graph.get_root())));

    graph.remove_node(nodes[10]);
    graph.link_nodes(nodes[8999], nodes[20]);
    graph[nodes[20]].set_position_xyz(0.0, 5.0, 0.0);
    graph[nodes[5000]].set_visibility(false);
    graph.update_hierarchical_data();
    (0..3).for_each(|_| index.refresh_some(&graph));
    assert_eq!(contents(&index), contents(&SceneIndex::new(&graph, graph.get_root())));
}
