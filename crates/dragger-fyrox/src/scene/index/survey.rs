//! Finds what has changed in a graph, in one quick pass.

use super::fingerprint::Fingerprint;
use super::meshes::{MeshCache, surface_version};
use super::shapes::{Form, shapes};
use super::table::Table;
use crate::scene::profile::{may_have_profile, profile_of};
use crate::scene::props::{has_geometry, is_shown};
use crate::scene::sockets::socket_name;
use dragger_core::{Profile, Value};
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::Base;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::Mesh;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::RigidBody;
use std::hash::Hasher;
use std::sync::Arc;

const BATCH: usize = 16;

/// How each node looked at the last pass.
#[derive(Default)]
pub struct Survey {
    looks: Table<Look>,
    pass: u32,
}

#[derive(Clone, Copy, Default)]
struct Look {
    node: Handle<Node>,
    parent: Handle<Node>,
    /// Its shapes and where they are, which matter to it alone.
    shapes: u64,
    /// What the nodes round it depend on too: whether and when it draws, and its profile.
    role: u64,
    pass: u32,
}

#[derive(Default)]
pub struct Changes {
    /// Nodes with other shapes, or in another place.
    pub reshaped: Vec<Handle<Node>>,
    /// Nodes that are new, or have another role or parent.
    pub recast: Vec<Handle<Node>>,
    /// Nodes that have lost a child.
    pub left: Vec<Handle<Node>>,
    /// The slots in the pool whose nodes have gone.
    pub gone: Vec<usize>,
}

impl Survey {
    pub fn bytes(&self) -> usize {
        self.looks.bytes()
    }

    /// Notes that a node was read between passes, so that a change back is not taken for none.
    pub fn doubt(&mut self, node: Handle<Node>, parent: Handle<Node>) {
        let look = self.looks.slot(node.index() as usize);
        *look = Look { node, parent: if look.node.is_some() { look.parent } else { parent }, ..Look::default() };
    }

    /// Whether the last pass found a node.
    pub fn has_seen(&self, node: Handle<Node>) -> bool {
        self.looks.get(node.index() as usize).is_some_and(|look| (look.node, look.pass) == (node, self.pass))
    }

    pub fn changes(&mut self, graph: &Graph, root: Handle<Node>, meshes: &mut MeshCache) -> Changes {
        self.pass = self.pass.wrapping_add(1).max(1);
        let (mut changes, mut eye) = (Changes::default(), Eye { graph, meshes, versions: FxHashMap::default() });
        let top = [root];
        let mut families: Vec<(Handle<Node>, &[Handle<Node>])> = vec![(Handle::NONE, &top)];
        while let Some((parent, children)) = families.pop() {
            for batch in children.chunks(BATCH) {
                // In a large level the pass mostly waits for memory. This way it waits for a batch at once.
                let mut fetched: [Option<(&Node, Option<&Mesh>)>; BATCH] = [None; BATCH];
                for (slot, &handle) in fetched.iter_mut().zip(batch) {
                    *slot = graph.try_get_node(handle).ok().map(|node| (node, node.cast::<Mesh>()));
                }
                for mesh in fetched.iter().filter_map(|slot| slot.and_then(|(_, mesh)| mesh)) {
                    std::hint::black_box(mesh.surfaces().first().map(|surface| surface.bones().len()));
                }
                for (&handle, (node, mesh)) in
                    batch.iter().zip(fetched).filter_map(|(handle, slot)| Some((handle, slot?)))
                {
                    let base: &Base = mesh.map_or_else(|| &***node, |mesh| &**mesh);
                    if !base.children().is_empty() {
                        families.push((handle, base.children()));
                    }
                    let (shapes, role) = eye.look(node, base, mesh);
                    let new = Look { node: handle, parent, shapes, role, pass: self.pass };
                    let old = std::mem::replace(self.looks.slot(handle.index() as usize), new);
                    if (old.node, old.parent, old.role) != (handle, parent, role) {
                        changes.recast.push(handle);
                        changes.left.extend(Some(old.parent).filter(|&old| old != parent && old.is_some()));
                    } else if old.shapes != shapes {
                        changes.reshaped.push(handle);
                    }
                }
            }
        }
        for (slot, look) in self.looks.iter_mut().enumerate() {
            if look.pass != self.pass && look.node.is_some() {
                changes.gone.push(slot);
                changes.left.push(std::mem::take(look).parent);
            }
        }
        changes
    }
}

struct Eye<'a> {
    graph: &'a Graph,
    meshes: &'a mut MeshCache,
    /// Instances share their surfaces, so each is locked once in a pass.
    versions: FxHashMap<u64, u64>,
}

impl Eye<'_> {
    #[inline(always)]
    fn look(&mut self, node: &Node, base: &Base, mesh: Option<&Mesh>) -> (u64, u64) {
        let mut print = Fingerprint::new();
        let place = base.global_transform();
        for column in place.data.0 {
            let [x, y, z] = [column[0].to_bits(), column[1].to_bits(), column[2].to_bits()].map(u64::from);
            print.add_pair(x << 32 | y, z);
        }
        let plain = mesh.filter(|mesh| mesh.surfaces().iter().all(|surface| surface.bones().is_empty()));
        let draws = match plain {
            Some(mesh) => {
                for surface in mesh.surfaces() {
                    let data = surface.data_ref();
                    print.write_u64(*self.versions.entry(data.key()).or_insert_with(|| surface_version(data)));
                }
                mesh.blend_shapes().iter().for_each(|shape| print.add(shape.weight.to_bits()));
                !mesh.surfaces().is_empty()
            }
            None => {
                self.add_shapes(node, &mut print);
                has_geometry(node)
            }
        };
        let flags = 4 | u64::from(draws) << 1 | u64::from(is_shown(base)) | u64::from(base.render_mask.0) << 3;
        let levels = base.lod_group().into_iter().flat_map(|group| &group.levels);
        let flags =
            levels.fold(flags, |flags, level| Fingerprint::of((flags, level.begin().to_bits(), &level.objects)));
        (print.finish(), if may_have_profile(base) { Fingerprint::of((flags, profile_print(node))) } else { flags })
    }

    #[inline(never)]
    fn add_shapes(&mut self, node: &Node, print: &mut Fingerprint) {
        print.add(node.cast::<RigidBody>().map(|body| body.body_type() as u8));
        if Form::of(self.graph, node).is_some() {
            shapes(self.graph, node, self.meshes, &mut |mesh, place| {
                print.add((Arc::as_ptr(&mesh), place.to_cols_array().map(f64::to_bits)));
            });
        }
    }
}

fn profile_print(node: &Node) -> u64 {
    let (mut print, profile) = (Fingerprint::new(), profile_of(node));
    print.add(socket_name(node).is_some());
    for field in Profile::FIELDS {
        match field.get(&profile) {
            Some(Value::Flag(flag)) => print.add(1 + u64::from(flag)),
            Some(Value::Choice(name)) => print.add(name),
            // The index keeps none of the numbers.
            _ => print.add(0_u64),
        }
    }
    print.finish()
}
