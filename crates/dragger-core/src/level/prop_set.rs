use super::scene::spare_indices;
use super::stored_layouts::StoredLayouts;
use super::{KnownBonds, Laid, Level, Member, Plan, Prop, Scene, Socket, SolidKey, SolidSet, Step};
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Hit, Ray, Solid};
use rustc_hash::FxHashMap;
use std::fmt::Debug;
use std::hash::Hash;

/// Props of one root each, with no engine behind them. With `u32` ids it is a [`Level`].
#[derive(Clone, Debug)]
pub struct PropSet<Id> {
    pub(super) props: FxHashMap<Id, Prop<Id>>,
    pub(super) names: FxHashMap<Id, String>,
    prefabs: FxHashMap<String, Prop<Id>>,
    solids: SolidSet<Id>,
    parts: FxHashMap<Id, Vec<SolidKey>>,
    /// A box round the sockets of each prop that has any.
    sockets: SolidSet<Id>,
    socket_keys: FxHashMap<Id, SolidKey>,
    bonds: KnownBonds<Id>,
    layouts: StoredLayouts,
}

impl<Id> Default for PropSet<Id> {
    fn default() -> Self {
        let (props, names, prefabs, solids, parts, sockets, socket_keys, bonds, layouts) = Default::default();
        Self { props, names, prefabs, solids, parts, sockets, socket_keys, bonds, layouts }
    }
}

impl<Id: Copy + Eq + Hash> PropSet<Id> {
    /// Adds a prop, in place of any with its id.
    pub fn insert(&mut self, prop: Prop<Id>) {
        self.remove(prop.id());
        self.insert_with(prop.solids().collect(), prop);
    }

    /// Takes a prop out.
    pub fn remove(&mut self, id: Id) -> Option<Prop<Id>> {
        self.parts.remove(&id).into_iter().flatten().for_each(|key| _ = self.solids.remove(key));
        self.socket_keys.remove(&id).into_iter().for_each(|key| _ = self.sockets.remove(key));
        self.props.remove(&id)
    }

    /// Gives the prop with an id a name, which it keeps when it is put in again.
    pub fn set_name(&mut self, id: Id, name: &str) {
        self.names.insert(id, name.to_owned());
    }

    /// Makes a prefab known by a name.
    pub fn insert_prefab(&mut self, name: &str, prefab: Prop<Id>) {
        self.prefabs.insert(name.to_owned(), prefab);
    }

    pub(crate) fn insert_with(&mut self, solids: Vec<Solid<Id>>, prop: Prop<Id>) {
        for solid in solids {
            self.parts.entry(solid.part()).or_default().push(self.solids.insert(solid));
        }
        if !prop.sockets.is_empty() {
            let reach = Bounds::of(prop.sockets().map(|socket| socket.position)).grown(CONTACT);
            self.socket_keys.insert(prop.id(), self.sockets.insert(Solid::filling(prop.id(), &reach)));
        }
        self.props.insert(prop.id(), prop);
    }

    pub(super) fn part(&self, part: Id) -> impl Iterator<Item = &Solid<Id>> {
        self.parts.get(&part).into_iter().flatten().filter_map(|&key| self.solids.get(key))
    }
}

impl PropSet<u32> {
    /// Carries a plan out. What it adds keeps the ids that the plan gave it, or else spare ones
    /// if those have been taken since.
    pub fn apply(&mut self, plan: &Plan<u32>) {
        let mut given: FxHashMap<u32, u32> = FxHashMap::default();
        for step in &plan.steps {
            for id in if let Step::Remove(id) = step { self.members(*id) } else { Vec::new() } {
                self.remove(id);
                self.names.remove(&id);
                self.layouts.forget(id);
            }
            for prop in step.results(self) {
                let (planned, taken) =
                    (prop.id(), matches!(step, Step::Add { .. }) && self.props.contains_key(&prop.id()));
                let prop = if taken { prop.renamed(self.spare_id(0)) } else { prop };
                if let Step::Add { name, replaces, .. } = step {
                    name.iter().for_each(|name| self.set_name(prop.id(), name));
                    replaces.iter().for_each(|&old| self.layouts.replace(old, prop.id()));
                    given.insert(planned, prop.id());
                }
                self.insert(prop);
            }
        }
        let placed =
            |id: u32| self.props.get(given.get(&id).unwrap_or(&id)).map(|prop| (prop.id(), prop.roots[0].transform));
        plan.layouts.iter().for_each(|record| self.layouts.record(record, placed));
    }
}

impl<Id: Copy + Eq + Hash + Debug> Scene for PropSet<Id> {
    type Id = Id;

    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<Id>) -> bool) -> Option<Hit<'_, Id>> {
        self.solids.cast_ray(ray, reach, accept)
    }

    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<Id>)) {
        self.solids.visit_solids(region, visit);
    }

    fn visit_sockets<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(Socket<'a, Id>)) {
        for prop in self.sockets.near(region).filter_map(|(_, reach)| self.props.get(&reach.prop())) {
            prop.sockets().filter(|socket| region.distance_squared(socket.position) == 0.0).for_each(&mut *visit);
        }
    }
}

impl Level for PropSet<u32> {
    fn props(&self) -> Vec<u32> {
        let mut ids: Vec<u32> = self.parts.keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    fn prop(&self, id: u32) -> Option<Prop<u32>> {
        self.props.get(&id).cloned()
    }

    fn name(&self, id: u32) -> Option<&str> {
        self.names.get(&id).map(String::as_str)
    }

    fn prefab(&self, name: &str) -> Option<Prop<u32>> {
        self.prefabs.get(name).cloned()
    }

    fn prefabs(&self) -> Vec<String> {
        let mut names: Vec<String> = self.prefabs.keys().cloned().collect();
        names.sort();
        names
    }

    fn visit_part<'a>(&'a self, part: u32, visit: &mut dyn FnMut(&'a Solid<u32>)) {
        self.part(part).for_each(visit);
    }

    fn spare_id(&self, index: u32) -> u32 {
        let mut ids = spare_indices((self.props.len() as u32).saturating_add(index));
        ids.find(|id| !self.props.contains_key(id) && self.layouts.layout_of(*id).is_none()).unwrap_or(u32::MAX)
    }

    fn members(&self, id: u32) -> Vec<u32> {
        let beneath = self.layout(id).map_or(Vec::new(), |_| self.layout_members(id));
        [id].into_iter().chain(beneath.into_iter().map(|member| member.id)).collect()
    }

    fn layouts(&self) -> Vec<u32> {
        self.layouts.ids()
    }

    fn layout(&self, id: u32) -> Option<Laid> {
        self.layouts.get(id)
    }

    fn layout_members(&self, id: u32) -> Vec<Member<u32>> {
        self.layouts.members(id, |member| self.props.get(&member))
    }

    fn layout_of(&self, id: u32) -> Option<u32> {
        self.layouts.layout_of(id)
    }

    fn known_bonds(&self) -> Option<&KnownBonds<u32>> {
        Some(&self.bonds)
    }
}
