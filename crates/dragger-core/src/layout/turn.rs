//! One layout's turn: its items, less the hand edits, and what is then to be stored.

use super::building::Clearing;
use super::item::{Repacking, Wanted};
use super::laying::{Difference, Laying};
use super::placer::Placer;
use super::poses::Poses;
use super::relay::Request;
use super::riders::Riders;
use super::scatter::Field;
use super::scope::{Scope, meet_in_plan};
use super::{building, fill, path, recipe, ring, scatter};
use crate::edit::drop::drop_all;
use crate::edit::refused;
use crate::geometry::Bounds;
use crate::level::packed::CellChange;
use crate::level::{
    Draft, Identity, Key, Layout, Level, Mark, Member, Plan, Profile, Record, Refusal, Shape, Step, World,
};
use crate::place::SurfaceFilter;
use crate::support::Supports;
use crate::support::ground::is_as_large_as_land;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

pub struct Turn<Id> {
    pub id: Id,
    pub layout: Arc<Layout>,
    pub has_moved: bool,
    pub request: Option<Request<Id>>,
    /// Its plan is only for ghosts.
    pub is_a_preview: bool,
}

/// Whether a member is left as it is. What has a script or a child still follows a path, but is not thinned out of a wood.
pub fn is_by_hand<Id>(member: &Member<Id>, layout: &Layout) -> bool {
    member.is_edited || member.is_locked || (member.has_additions && (layout.is_scatter() || layout.is_a_room()))
}

impl<Id: Identity> Turn<Id> {
    /// Its plan, and where that changes the level. `level` does not show the props that are `yielding` to it.
    pub fn lay(
        &self,
        level: &dyn Level<Id = Id>,
        members: Vec<Member<Id>>,
        changes: &[Bounds],
        paving: &FxHashSet<Id>,
        yielding: Vec<Id>,
        poses: &mut Poses<Id>,
    ) -> (Plan<Id>, Vec<Bounds>) {
        let (mut layout, request) = ((*self.layout).clone(), self.request.as_ref());
        let left_alone = |refusal: Refusal<Id>| (refused("", refusal), Vec::new());
        let models = match layout.models(level) {
            Ok(models) => models,
            Err(problem) => return left_alone(Refusal::Rule(problem)),
        };
        let (mut by_key, by_hand) = self.sort_members(members);
        let had: FxHashSet<Key> = by_key.keys().copied().chain(by_hand.iter().map(|member| member.mark.key)).collect();
        layout.deleted.extend(self.layout.laid.iter().filter(|key| !had.contains(key)));
        for &[old, new] in request.iter().flat_map(|request| &request.rekeyed).filter(|[_, new]| !had.contains(new)) {
            let member = by_key.remove(&old).map(|member| Member { mark: Mark { key: new, stamp: 0 }, ..member });
            by_key.extend(member.map(|member| (new, member)));
        }
        let had: Vec<Key> = by_key.keys().copied().chain(by_hand.iter().map(|member| member.mark.key)).collect();
        let taken: FxHashSet<Key> =
            layout.deleted.iter().copied().chain(by_hand.iter().map(|member| member.mark.key)).collect();

        let bare = Draft::hiding(level, by_key.values().map(|member| member.id)).without_cells_of(&[self.id]);
        let world = World::bare(&bare, &layout.settings);
        let own = by_key.values().chain(&by_hand).map(|member| member.id);
        let not_ground =
            own.chain(yielding).chain(paving.iter().copied().filter(|_| !layout.bed.is_an_object())).collect();
        let Some(surface) = SurfaceFilter::of_layout(&layout, not_ground, self.has_moved, &world) else {
            return left_alone(Refusal::Unsupported);
        };
        layout.bed.kind = surface.bed().kind;
        let placer = Arc::new(Placer { surface, settings: layout.settings, models });

        building::settle(&mut layout, &placer, &world);
        let (within, bounds) = (request.and_then(|request| request.within.as_ref()), layout.bounds());
        let is_whole = self.has_moved || (request.is_some() && within.is_none());
        let changed = Scope::of(
            changes.iter().filter(|change| meet_in_plan(change, &bounds)).chain(within.into_iter().flatten()).copied(),
        );
        let wanted = match &layout.shape {
            Shape::Scatter(region) => {
                let part = Some(&changed).filter(|_| !is_whole);
                let field = Field { layout: &layout, region, placer: &placer, level: &bare, paving, taken: &taken };
                match scatter::wanted(self, &field, part, &by_key, by_hand.len(), poses).transpose() {
                    Some(wanted) => wanted,
                    None => return (Plan::new("", []), Vec::new()),
                }
            }
            Shape::Path(route) => path::items(&layout, route, &placer, &world, &mut poses.grounds),
            Shape::Ring(ring) => Ok(ring::items(&layout, ring, &placer, &world)),
            Shape::Fill(tiling) => Ok(fill::items(&layout, tiling, &placer, &bare)),
            Shape::Building(plan) => building::items(&layout, plan, &placer, &world, &taken),
            Shape::Room(room) => recipe::items(&layout, room, &placer.models, &bare, &by_hand, &taken),
        };
        let Wanted { mut items, refusals, considered, repacking } = match wanted {
            Ok(wanted) => wanted,
            Err(refusal) => return left_alone(refusal),
        };
        items.retain(|item| {
            !taken.contains(&item.key) && (item.settled.is_some() || layout.keeps(item.entry, item.key))
        });

        let is_stale = |member: &Member<Id>| considered.as_ref().is_none_or(|keys| keys.contains(&member.mark.key));
        let laying =
            Laying { layout: &layout, placer: &placer, level, paving, changed: &changed, has_moved: self.has_moved };
        let Difference { mut plan, marks, gone, changes: mut more } =
            laying.difference(&items, by_key, is_stale, poses);
        // A wood has too many places that are taken for a red box round each.
        plan.skipped.iter_mut().filter(|_| layout.is_scatter()).for_each(|skipped| skipped.corners = None);
        plan.skipped.extend(refusals.into_iter().flat_map(|refusal| refused("", refusal).skipped));
        more.extend(self.rest_by_hand(level, &by_hand, changes, &mut plan));
        let Repacking { cells, changes: repacked, holders } = repacking;
        more.extend(repacked);

        if let Some(floorplan) = layout.floorplan().filter(|_| self.has_moved) {
            // What has come along with it stays as it was put.
            let (supports, mut draft) = (Supports::new(&bare, &layout.settings), Draft::new(level));
            draft.follow(plan);
            let clearing = Clearing { plan: floorplan, settings: &layout.settings };
            let moved = clearing.make_way(&mut draft, &marks, &[], |id| supports.is_grounded(id));
            more.extend(moved.into_iter().flat_map(|id| [level.bounds(id), draft.bounds(id)]));
            plan = draft.into_plan("");
        }

        let gone: FxHashSet<Key> = gone.iter().map(|member| member.mark.key).collect();
        layout.laid =
            had.into_iter().filter(|key| !gone.contains(key)).chain(marks.iter().map(|(_, mark)| mark.key)).collect();
        layout.laid.sort_unstable();
        layout.laid.dedup();
        plan.layouts.extend(self.record(level, layout, marks, cells, !plan.steps.is_empty()));
        more.extend(self.rest_riders(level, &holders, &mut plan));
        (plan, more)
    }

    /// The members that are the layout's to change, by their keys, and those that are not. A copy of a member is neither.
    fn sort_members(&self, mut members: Vec<Member<Id>>) -> (FxHashMap<Key, Member<Id>>, Vec<Member<Id>>) {
        let resets: FxHashSet<Id> = self.request.iter().flat_map(|request| &request.resets).copied().collect();
        let (mut by_key, mut by_hand, mut seen) = (FxHashMap::default(), Vec::new(), FxHashSet::default());
        members.sort_by_key(|member| member.is_edited);
        for mut member in members.into_iter().filter(|member| seen.insert(member.mark.key)) {
            if member.is_edited && resets.contains(&member.id) {
                (member.is_edited, member.mark.stamp) = (false, 0);
            }
            if is_by_hand(&member, &self.layout) {
                by_hand.push(member);
            } else {
                by_key.insert(member.mark.key, member);
            }
        }
        (by_key, by_hand)
    }

    /// Members that were edited by hand keep their places, and come to rest on ground that has changed beneath them.
    fn rest_by_hand(
        &self,
        level: &dyn Level<Id = Id>,
        by_hand: &[Member<Id>],
        changes: &[Bounds],
        plan: &mut Plan<Id>,
    ) -> Vec<Bounds> {
        let is_on_new_ground = |member: &&Member<Id>| {
            let own = level.bounds(member.id);
            self.has_moved || changes.iter().any(|change| is_as_large_as_land(change) && meet_in_plan(change, &own))
        };
        let loose: Vec<Id> = by_hand
            .iter()
            // A lock keeps it from following the ground, but not from going along with its layout.
            .filter(|member| !member.is_locked || (self.has_moved && !level.bounds(member.id).is_empty()))
            .filter(is_on_new_ground)
            .map(|member| member.id)
            .collect();
        if !loose.is_empty() {
            let mut draft = Draft::new(level);
            plan.steps.iter().for_each(|step| draft.push(step.clone()));
            let unlock = Profile { locked: Some(false), ..Profile::default() };
            for &id in loose.iter().filter(|&&id| level.prop(id).is_some_and(|prop| prop.profile.locked == Some(true)))
            {
                draft.push(Step::Amend(id, unlock.into()));
            }
            plan.steps.extend(drop_all(&draft, &loose, &self.layout.settings).steps);
        }
        loose.into_iter().map(|id| level.bounds(id)).collect()
    }

    /// What stood on packed members that have gone or moved comes to rest.
    fn rest_riders(&self, level: &dyn Level<Id = Id>, holders: &[Id], plan: &mut Plan<Id>) -> Vec<Bounds> {
        let follows = |id: Id| level.layout_member(id).is_some_and(|member| !member.is_edited);
        let loose: Vec<Id> = Riders::on(level, holders, follows, &self.layout.settings).ids().collect();
        if !loose.is_empty() {
            let mut draft = Draft::new(level);
            draft.follow(plan.clone());
            plan.steps.extend(drop_all(&draft, &loose, &self.layout.settings).steps);
        }
        loose.into_iter().map(|id| level.bounds(id)).collect()
    }

    /// What is to be stored, if anything. A stroke that lays nothing leaves no trace.
    fn record(
        &self,
        level: &dyn Level<Id = Id>,
        layout: Layout,
        marks: Vec<(Id, Mark)>,
        cells: Vec<CellChange>,
        has_steps: bool,
    ) -> Option<Record<Id>> {
        let is_revised = |request: &Request<Id>| {
            // Paint that adds nothing is not kept, but the eraser's dabs are.
            let erases = layout.shape.dabs().last().is_some_and(|dab| !dab.erases.is_empty());
            (request.within.is_none() || erases) && level.layout(self.id).is_some_and(|old| *old.layout() != layout)
        };
        let is_new = self.request.as_ref().is_some_and(|request| request.id.is_none());
        let has_changed = has_steps || self.has_moved || !marks.is_empty() || !cells.is_empty();
        (has_changed || self.request.as_ref().is_some_and(is_revised)).then(|| Record {
            id: self.id,
            name: is_new.then(|| layout.title()),
            is_the_subject: self.request.is_some(),
            layout: Some(Arc::new(layout)),
            marks,
            cells,
        })
    }
}
