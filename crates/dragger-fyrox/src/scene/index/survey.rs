//! Finds what has changed in a graph, or in some slots of its pool, in one quick pass.

use super::fingerprint::Fingerprint;
use super::meshes::{MeshCache, surface_version};
use super::shapes::{Form, shapes};
use super::table::Table;
use crate::scene::layouts;
use crate::scene::profile::{may_have_profile, profile_of};
use crate::scene::props::{has_geometry, is_shown, lineage};
use crate::scene::sockets::socket_name;
use dragger_core::Profile;
use dragger_core::internal::Value;
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::Base;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::Mesh;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::RigidBody;
use std::hash::Hasher;
use std::ops::Range;
use std::sync::Arc;

const BATCH: usize = 16;

type Fetched<'a> = (Handle<Node>, &'a Node, Option<&'a Mesh>);

/// Whether a mesh's bones and morphs count as changes to it. Posing every character in every frame would be slow.
#[derive(Clone, Copy, PartialEq)]
pub enum Animation {
    Followed,
    Ignored,
}

/// How each node looked when it was last compared.
#[derive(Default)]
pub struct Survey {
    looks: Table<Look>,
}

#[derive(Clone, Copy, Default)]
struct Look {
    node: Handle<Node>,
    parent: Handle<Node>,
    /// Its shapes and where they are, which matter to it alone.
    shapes: u64,
    /// What the nodes round it depend on too: whether and when it draws, and its profile.
    role: u64,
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

    /// Has every node count as changed at its next pass.
    pub fn doubt_all(&mut self) {
        self.looks.iter_mut().for_each(|look| look.role = 0);
    }

    pub fn changes(
        &mut self,
        graph: &Graph,
        root: Handle<Node>,
        slots: Range<u32>,
        animation: Animation,
        meshes: &mut MeshCache,
    ) -> Changes {
        let (mut changes, mut eye) =
            (Changes::default(), Eye { graph, meshes, animation, versions: FxHashMap::default() });
        let mut families = Families { graph, root, last: (Handle::NONE, false), known: FxHashMap::default() };
        for first in slots.clone().step_by(BATCH) {
            // In a large level the pass mostly waits for memory. This way it waits for a batch at once.
            let mut fetched: [Option<Fetched>; BATCH] = [None; BATCH];
            for (place, handle) in fetched.iter_mut().zip((first..slots.end).map(|slot| graph.handle_from_index(slot)))
            {
                *place = graph.try_get_node(handle).ok().map(|node| (handle, node, node.cast::<Mesh>()));
            }
            for mesh in fetched.iter().filter_map(|place| place.and_then(|(.., mesh)| mesh)) {
                std::hint::black_box(mesh.surfaces().first().map(|surface| surface.bones().len()));
            }
            for (slot, fetched) in (first as usize..slots.end as usize).zip(fetched) {
                let look = fetched.and_then(|(handle, node, mesh)| {
                    let base: &Base = mesh.map_or_else(|| &***node, |mesh| &**mesh);
                    let parent = if handle == root { Handle::NONE } else { base.parent() };
                    let (shapes, role) =
                        (handle == root || families.includes(parent)).then(|| eye.look(node, base, mesh))?;
                    Some(Look { node: handle, parent, shapes, role })
                });
                let new = look.unwrap_or_default();
                let old = std::mem::replace(self.looks.slot(slot), new);
                changes.left.extend(Some(old.parent).filter(|&old| old != new.parent && families.includes(old)));
                match look {
                    None => changes.gone.extend(old.node.is_some().then_some(slot)),
                    _ if (old.node, old.parent, old.role) != (new.node, new.parent, new.role) => {
                        changes.recast.push(new.node)
                    }
                    _ => changes.reshaped.extend((old.shapes != new.shapes).then_some(new.node)),
                }
            }
        }
        changes
    }
}

/// Says which parents are at or beneath the root, and climbs from each only once.
struct Families<'a> {
    graph: &'a Graph,
    root: Handle<Node>,
    last: (Handle<Node>, bool),
    known: FxHashMap<Handle<Node>, bool>,
}

impl Families<'_> {
    #[inline]
    fn includes(&mut self, parent: Handle<Node>) -> bool {
        if parent != self.last.0 {
            let above = lineage(self.graph, Handle::NONE, parent).map(|(handle, _)| handle);
            let answer = |handle: Handle<Node>| {
                (handle == self.root).then_some(true).or_else(|| self.known.get(&handle).copied())
            };
            self.last = (parent, { above }.find_map(answer).unwrap_or(false));
            self.known.insert(parent, self.last.1);
        }
        self.last.1
    }
}

struct Eye<'a> {
    graph: &'a Graph,
    meshes: &'a mut MeshCache,
    animation: Animation,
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
        let is_followed = self.animation == Animation::Followed;
        let plain =
            mesh.filter(|mesh| !is_followed || mesh.surfaces().iter().all(|surface| surface.bones().is_empty()));
        let draws = match plain {
            Some(mesh) => {
                for surface in mesh.surfaces() {
                    let data = surface.data_ref();
                    print.write_u64(*self.versions.entry(data.key()).or_insert_with(|| surface_version(data)));
                }
                mesh.blend_shapes().iter().filter(|_| is_followed).for_each(|shape| print.add(shape.weight.to_bits()));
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
        print.add(layouts::text::of(node).is_some());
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
