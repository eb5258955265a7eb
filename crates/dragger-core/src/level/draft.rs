use super::packed::{Cells, Overlay, Packed};
use super::scene::spare_indices;
use super::{
    KnownBonds, KnownPoses, Laid, Level, Member, Pick, Placement, Plan, Prop, PropSet, Refusal, Scene, Skipped, Socket,
    Step,
};
use crate::geometry::{Bounds, Hit, Ray, Solid};
use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

/// A level as it would be after a plan. It is a level itself, so each step can be worked out, or
/// judged, with the earlier ones in place. The level beneath is never changed.
pub struct Draft<'a, L: Scene + ?Sized> {
    level: &'a L,
    pending: Cow<'a, Pending<L::Id>>,
    plan: Plan<L::Id>,
}

/// How a draft differs from its level. A stroke keeps it between frames.
#[derive(Clone, Debug)]
pub(crate) struct Pending<Id> {
    /// The objects and parts whose solids in the level do not count.
    pub hidden: FxHashSet<Id>,
    /// Where things are now.
    own: PropSet<Id>,
    /// Props that the level cannot describe, because they are in hand, and `None` for those that are gone.
    described: FxHashMap<Id, Option<Prop<Id>>>,
    /// How each of the level's objects has moved in the world, and how its parent has.
    shifts: FxHashMap<Id, [DAffine3; 2]>,
    added: Vec<Id>,
    cells: Option<Box<Overlay<Id>>>,
}

impl<Id> Default for Pending<Id> {
    fn default() -> Self {
        let (hidden, own, described, shifts, added) = Default::default();
        Self { hidden, own, described, shifts, added, cells: None }
    }
}

impl<Id: Copy + Eq + std::hash::Hash> Pending<Id> {
    /// Puts a prop's shape in the way, with no step. It need have no id of its own.
    pub fn occupy(&mut self, prop: Prop<Id>) {
        self.own.insert_with(prop.solids().collect(), prop);
    }
}

impl<'a, L: Scene + ?Sized> Draft<'a, L> {
    /// A draft with nothing planned.
    pub fn new(level: &'a L) -> Self {
        Self { level, pending: Cow::Owned(Pending::default()), plan: Plan::new("", []) }
    }

    /// The steps that were pushed, and what was skipped.
    pub fn into_plan(self, name: &str) -> Plan<L::Id> {
        Plan { name: name.to_owned(), ..self.plan }
    }

    /// Notes something that is left undone.
    pub fn skip(&mut self, prop: Option<L::Id>, refusal: Refusal<L::Id>) {
        self.plan.skipped.push(Skipped { prop, refusal, corners: None });
    }

    pub(crate) fn resume(level: &'a L, pending: &'a Pending<L::Id>) -> Self {
        Self { level, pending: Cow::Borrowed(pending), plan: Plan::new("", []) }
    }

    pub(crate) fn reopen(level: &'a L, pending: Pending<L::Id>) -> Self {
        Self { level, pending: Cow::Owned(pending), plan: Plan::new("", []) }
    }

    pub(crate) fn suspend(self) -> Pending<L::Id> {
        self.pending.into_owned()
    }

    pub(crate) fn hiding(level: &'a L, ids: impl IntoIterator<Item = L::Id>) -> Self {
        let mut draft = Self::new(level);
        draft.pending.to_mut().hidden.extend(ids);
        draft
    }

    /// Shows again what [`hiding`](Self::hiding) has hidden.
    pub(crate) fn reveal(&mut self, id: L::Id) {
        self.pending.to_mut().hidden.remove(&id);
    }

    /// Whether a step has put something in a region.
    pub(crate) fn has_changed_in(&self, region: &Bounds) -> bool {
        let mut found = false;
        if !self.pending.own.props.is_empty() {
            self.pending.own.visit_solids(region, &mut |solid| found |= solid.bounds().intersects(region));
        }
        found
    }

    pub(crate) fn occupy(&mut self, prop: Prop<L::Id>) {
        self.pending.to_mut().occupy(prop);
    }

    pub(crate) fn vacate(&mut self, id: L::Id) {
        self.pending.to_mut().own.remove(id);
    }

    fn shows(&self, prop: L::Id, part: L::Id) -> bool {
        let hidden = &self.pending.hidden;
        (hidden.is_empty() || !(hidden.contains(&part) || hidden.contains(&prop)))
            && self.pending.cells.as_ref().is_none_or(|cells| !cells.hides(prop))
    }

    /// A packed member that the plan adds.
    fn packed(&self, id: L::Id) -> Option<Packed<'_, L::Id>> {
        self.pending.cells.as_ref()?.own.member(id)
    }

    /// Visits the solids that the plan has put in a region.
    fn visit_own<'s>(&'s self, region: &Bounds, skips: &dyn Fn(u32) -> bool, visit: &mut dyn FnMut(&'s Solid<L::Id>)) {
        if !self.pending.own.props.is_empty() {
            self.pending.own.visit_solids(region, visit);
        }
        if let Some(cells) = &self.pending.cells {
            cells.own.visit_solids(region, skips, visit);
        }
    }
}

impl<L: Level + ?Sized> Draft<'_, L> {
    /// Whether a prop belongs to scatter, which makes room for everything else.
    pub(crate) fn is_scattered(&self, id: L::Id) -> bool {
        self.layout_of(id).and_then(|layout| self.layout(layout)).is_some_and(|laid| laid.stored().is_scatter())
    }

    fn overlay(&mut self) -> Option<&mut Overlay<L::Id>> {
        let ids = self.level.cells()?.ids;
        Some(self.pending.to_mut().cells.get_or_insert_with(|| Overlay::new(ids).into()))
    }

    /// Takes the packed members of some layouts out of every query.
    pub(crate) fn without_cells_of(mut self, layouts: &[L::Id]) -> Self {
        self.hide_cells_of(layouts);
        self
    }

    fn hide_cells_of(&mut self, layouts: &[L::Id]) {
        let cells = self.level.cells().into_iter().flat_map(Cells::iter).filter(|cell| layouts.contains(&cell.layout));
        for cell in cells {
            self.overlay().into_iter().for_each(|overlay| _ = overlay.hidden.insert(cell.number));
        }
    }

    fn is_removed(&self, id: L::Id) -> bool {
        matches!(self.pending.described.get(&id), Some(None))
    }

    /// Takes a root out of every query, until a step puts it somewhere.
    pub fn lift(&mut self, id: L::Id) {
        let (members, pending) = (self.members(id), self.pending.to_mut());
        if let Some(prop) = pending.own.remove(id).filter(|_| !pending.shifts.contains_key(&id)) {
            pending.described.insert(id, Some(prop));
        }
        members.iter().for_each(|&member| _ = pending.own.remove(member));
        pending.hidden.extend(members);
    }

    /// Lifts a root that the level lacks, or has somewhere else, and says what it is.
    pub fn hold(&mut self, prop: Prop<L::Id>) {
        self.lift(prop.id());
        self.pending.to_mut().described.insert(prop.id(), Some(prop));
    }

    /// Plans a step, and shows its result.
    pub fn push(&mut self, step: Step<L::Id>) {
        match &step {
            Step::Move(placement) => {
                for pose in &placement.poses {
                    if let Some(prop) = self.prop(pose.id) {
                        self.set_down(pose.id, &prop.roots[0].shift(pose));
                    }
                }
            }
            Step::Add { name, .. } => {
                for prop in step.results(self) {
                    name.iter().for_each(|name| self.pending.to_mut().own.set_name(prop.id(), name));
                    self.pending.to_mut().added.push(prop.id());
                    self.occupy(prop);
                }
            }
            Step::Amend(..) => {
                for prop in step.results(self) {
                    self.lift(prop.id());
                    self.pending.to_mut().shifts.remove(&prop.id());
                    self.pending.to_mut().described.remove(&prop.id());
                    self.occupy(prop);
                }
            }
            &Step::Remove(id) => {
                self.lift(id);
                let members = self.members(id);
                if self.level.layout_member(id).is_none() {
                    self.hide_cells_of(&members);
                }
                self.pending.to_mut().described.extend(members.into_iter().map(|member| (member, None)));
            }
        }
        self.plan.steps.push(step);
    }

    /// Takes over a plan that was made on this draft, with what it skipped.
    ///
    /// ```
    /// use dragger_core::glam::{DAffine3, DVec3};
    /// use dragger_core::{Draft, Mesh, Prop, PropSet, Settings, Site, ops};
    ///
    /// let (mut level, origin) = (PropSet::default(), DAffine3::IDENTITY);
    /// level.insert_prefab("crate", Prop::new(0, origin).with_mesh(Mesh::cuboid(DVec3::ONE).into(), origin));
    /// let mut draft = Draft::new(&level);
    /// for _ in 0..3 {
    ///     draft.follow(ops::add(&draft, "crate", &Site::at(DVec3::ZERO), &Settings::default()));
    /// }
    /// let stack = draft.into_plan("Stack");
    /// assert_eq!(stack.steps[2].placement().unwrap().pivot.y, 2.5);
    /// ```
    pub fn follow(&mut self, plan: Plan<L::Id>) {
        for record in plan.layouts.iter().filter(|record| !record.cells.is_empty()) {
            let level = self.level;
            self.overlay().into_iter().for_each(|overlay| overlay.change(level, record.id, &record.cells));
        }
        plan.steps.into_iter().for_each(|step| self.push(step));
        self.plan.skipped.extend(plan.skipped);
        self.plan.layouts.extend(plan.layouts);
    }

    /// Plans an instance of a prefab, or else copies of the placement's roots. Returns their ids.
    pub fn add(&mut self, prefab: Option<&str>, placement: Placement<L::Id>) -> Vec<L::Id> {
        let ids: Vec<L::Id> = (0..placement.poses.len() as u32).map(|index| self.spare_id(index)).collect();
        self.push(Step::Add {
            prefab: prefab.map(str::to_owned),
            placement,
            ids: ids.clone(),
            profile: Box::default(),
            replaces: None,
            name: None,
        });
        ids
    }

    /// Moves a root in the world, lifted or not, and lets queries meet it there.
    pub(crate) fn set_down(&mut self, id: L::Id, shift: &DAffine3) {
        let Some(prop) = self.prop(id).map(|prop| prop.shifted(shift)) else { return };
        self.lift(id);
        let (members, level, pending) = (self.members(id), self.level, self.pending.to_mut());
        if pending.described.remove(&id).is_some() {
            pending.shifts.remove(&id);
            return pending.own.insert(prop);
        }
        let mut solids = Vec::new();
        for member in members.into_iter().filter(|member| !pending.described.contains_key(member)) {
            let [own, parent] = pending.shifts.entry(member).or_default();
            (*own, *parent) = (*shift * *own, if member == id { *parent } else { *shift * *parent });
            level.visit_part(member, &mut |solid| solids.push(solid.recast(solid.prop(), member, own)));
        }
        pending.own.insert_with(solids, prop);
    }
}

impl<L: Scene + ?Sized> Scene for Draft<'_, L> {
    type Id = L::Id;

    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<L::Id>) -> bool) -> Option<Hit<'_, L::Id>> {
        let old = self.level.cast_ray(ray, reach, &|solid| self.shows(solid.prop(), solid.part()) && accept(solid));
        let (cells, left) = (self.pending.cells.as_deref(), old.map_or(reach, |hit| hit.distance));
        let old = cells.and_then(|cells| cells.own.cast_ray(ray, left, &|_| false, accept)).or(old);
        if self.pending.own.props.is_empty() {
            return old;
        }
        self.pending.own.cast_ray(ray, old.map_or(reach, |hit| hit.distance), accept).or(old)
    }

    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<L::Id>)) {
        self.level.visit_solids(region, &mut |solid| {
            if self.shows(solid.prop(), solid.part()) {
                visit(solid);
            }
        });
        self.visit_own(region, &|_| false, visit);
    }

    fn visit_sockets<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(Socket<'a, L::Id>)) {
        self.level.visit_sockets(region, &mut |socket| {
            if self.shows(socket.prop, socket.part.unwrap_or(socket.prop)) {
                visit(socket);
            }
        });
        self.pending.own.visit_sockets(region, visit);
    }

    fn is_cut_away(&self, prop: L::Id) -> bool {
        self.level.is_cut_away(prop)
    }

    fn is_obstacle(&self, solid: &Solid<L::Id>) -> bool {
        self.level.is_obstacle(solid)
    }
}

impl<L: Level + ?Sized> Level for Draft<'_, L> {
    fn props(&self) -> Vec<L::Id> {
        let cells = self.pending.cells.as_deref();
        let old = self.level.props().into_iter().filter(|&id| cells.is_none_or(|cells| !cells.hides(id)));
        let packed = cells.into_iter().flat_map(|cells| cells.own.iter()).flat_map(|cell| cell.members());
        let all = old.chain(self.pending.added.iter().copied()).chain(packed.map(|member| member.id));
        let Pending { hidden, own, shifts, .. } = &*self.pending;
        let has_a_shape = |id: &L::Id| !hidden.contains(id) || own.props.contains_key(id) || shifts.contains_key(id);
        all.filter(|id| !self.is_removed(*id) && has_a_shape(id)).collect()
    }

    fn prop(&self, id: L::Id) -> Option<Prop<L::Id>> {
        let Pending { own, described, shifts, .. } = &*self.pending;
        match (described.get(&id), shifts.get(&id)) {
            (Some(prop), _) => prop.clone(),
            (None, Some([shift, parent])) => {
                let mut prop = self.level.prop(id)?.shifted(shift);
                prop.roots[0].parent = parent.matrix3 * prop.roots[0].parent;
                Some(prop)
            }
            (None, None) if self.pending.cells.as_ref().is_some_and(|cells| cells.hides(id)) => None,
            (None, None) => {
                own.props.get(&id).cloned().or_else(|| self.packed(id)?.prop()).or_else(|| self.level.prop(id))
            }
        }
    }

    fn name(&self, id: L::Id) -> Option<&str> {
        let own = self.pending.own.names.get(&id).or_else(|| Some(&self.packed(id)?.model().name));
        own.map(String::as_str).or_else(|| self.level.name(id))
    }

    fn prefab(&self, name: &str) -> Option<Prop<L::Id>> {
        self.level.prefab(name)
    }

    fn prefabs(&self) -> Vec<String> {
        self.level.prefabs()
    }

    fn is_instance(&self, id: L::Id, prefab: &str) -> bool {
        let is_added = |prop: &Prop<L::Id>| self.prefab(prefab).is_some_and(|prefab| prop.is_like(&prefab));
        self.level.is_instance(id, prefab)
            || self.pending.own.props.get(&id).is_some_and(is_added)
            || self.packed(id).and_then(|packed| packed.prop()).as_ref().is_some_and(is_added)
    }

    fn pick(&self, prefab: &str) -> Pick {
        self.level.pick(prefab)
    }

    fn bare_prop(&self, id: L::Id) -> Option<Prop<L::Id>> {
        if self.pending.hidden.contains(&id) {
            self.prop(id)
        } else {
            self.level.bare_prop(id).or_else(|| self.prop(id))
        }
    }

    fn top_layer(&self, terrain: L::Id, point: DVec3) -> Option<usize> {
        self.level.top_layer(terrain, point)
    }

    fn layouts(&self) -> Vec<L::Id> {
        self.level.layouts()
    }

    /// One that the plan has laid already is plain props for the rest of it.
    fn layout(&self, id: L::Id) -> Option<Laid> {
        self.level.layout(id).filter(|_| !self.is_removed(id) && self.plan.layouts.iter().all(|record| record.id != id))
    }

    fn layout_fault(&self, id: L::Id) -> Option<String> {
        self.level.layout_fault(id)
    }

    fn layout_member(&self, id: L::Id) -> Option<Member<L::Id>> {
        let member = self.level.layout_member(id).filter(|_| !self.is_removed(id))?;
        Some(Member { is_edited: member.is_edited || self.pending.shifts.contains_key(&id), ..member })
    }

    fn layout_members(&self, id: L::Id) -> Vec<Member<L::Id>> {
        let mut members = self.level.layout_members(id);
        members.retain(|member| !self.is_removed(member.id));
        members.iter_mut().for_each(|member| member.is_edited |= self.pending.shifts.contains_key(&member.id));
        members
    }

    fn layout_has_strays(&self, id: L::Id) -> bool {
        self.level.layout_has_strays(id)
    }

    fn layout_of(&self, id: L::Id) -> Option<L::Id> {
        self.packed(id).map(|packed| packed.cell.layout).or_else(|| self.level.layout_of(id))
    }

    fn resizing(&self, id: L::Id) -> DVec3 {
        self.level.resizing(id)
    }

    fn members(&self, id: L::Id) -> Vec<L::Id> {
        let members = self.level.members(id);
        if members.is_empty() { vec![id] } else { members }
    }

    fn visit_part<'a>(&'a self, part: L::Id, visit: &mut dyn FnMut(&'a Solid<L::Id>)) {
        self.pending.own.part(part).chain(self.packed(part).into_iter().flat_map(Packed::solids)).for_each(&mut *visit);
        if !self.pending.hidden.contains(&part) {
            self.level.visit_part(part, visit);
        }
    }

    fn visit_props(&self, region: &Bounds, visit: &mut dyn FnMut(L::Id)) {
        self.level.visit_props(region, &mut |prop| {
            if self.shows(prop, prop) {
                visit(prop);
            }
        });
        self.visit_own(region, &|_| false, &mut |solid| visit(solid.prop()));
    }

    fn visit_shapes<'a>(
        &'a self,
        region: &Bounds,
        skips: &dyn Fn(u32) -> bool,
        visit: &mut dyn FnMut(&'a Solid<L::Id>),
    ) {
        let is_hidden = |cell: u32| self.pending.cells.as_ref().is_some_and(|cells| cells.hidden.contains(&cell));
        self.level.visit_shapes(region, &|cell| skips(cell) || is_hidden(cell), &mut |solid| {
            if self.shows(solid.prop(), solid.part()) {
                visit(solid);
            }
        });
        self.visit_own(region, skips, visit);
    }

    fn cells(&self) -> Option<&Cells<L::Id>> {
        self.level.cells()
    }

    fn can_pack(&self, prefab: &str) -> bool {
        self.level.can_pack(prefab)
    }

    fn known_poses(&self) -> Option<&KnownPoses> {
        self.level.known_poses()
    }

    fn spare_id(&self, index: u32) -> L::Id {
        let Pending { own, described, added, .. } = &*self.pending;
        let mut ids = spare_indices(index + added.len() as u32).map(|index| self.level.spare_id(index));
        ids.find(|id| !own.props.contains_key(id) && !described.contains_key(id))
            .unwrap_or_else(|| self.level.spare_id(index))
    }

    fn known_bonds(&self) -> Option<&KnownBonds<L::Id>> {
        self.level.known_bonds()
    }
}
