//! What has to go along when some props move.

use super::Supports;
use crate::level::{Level, Prop};
use rustc_hash::FxHashSet;

/// The most props that one move takes along.
pub const MOST_CARRIED: usize = 2000;

impl<L: Level + ?Sized> Supports<'_, L> {
    /// The props that would not stand without some roots, each after one that holds it. It leaves out
    /// those that the scene's hierarchy moves anyway. `None` if there are more than 2,000.
    pub fn carried(&self, roots: &[L::Id]) -> Option<Vec<L::Id>> {
        self.loads(roots).map(|loads| loads.concat())
    }

    /// The same, shared out among the roots. What several hold goes with the last of them.
    pub(crate) fn loads(&self, roots: &[L::Id]) -> Option<Vec<Vec<L::Id>>> {
        self.lenient().share_out(roots)
    }

    fn share_out(&self, roots: &[L::Id]) -> Option<Vec<Vec<L::Id>>> {
        let mut gone: FxHashSet<L::Id> = roots.iter().flat_map(|&root| self.level.members(root)).collect();
        let (mut loads, mut count): (Vec<Vec<L::Id>>, usize) = (Vec::new(), 0);
        let mut ridden: FxHashSet<L::Id> = FxHashSet::default();
        for &root in roots {
            let (mut load, mut open) = (Vec::new(), self.shapes_of(root));
            while let Some(holder) = open.pop() {
                for other in self.neighbours(holder) {
                    if gone.contains(&other)
                        || !self.rests_on(other, holder)
                        || self.stands_without(other, holder, &gone)
                    {
                        continue;
                    }
                    let members = self.level.members(other);
                    // A root's own parent cannot follow it.
                    if !members.iter().any(|member| roots.contains(member)) {
                        open.extend(self.shapes_of(other));
                        ridden.extend(members.iter().filter(|&&member| member != other));
                        gone.extend(members);
                        load.push(other);
                        count += 1;
                    }
                    if count > MOST_CARRIED {
                        return None;
                    }
                }
            }
            loads.push(load);
        }
        loads.iter_mut().for_each(|load| load.retain(|prop| !ridden.contains(prop)));
        Some(loads)
    }

    /// Some roots, each as one body with its load if the settings carry that.
    pub(crate) fn laden(&self, props: Vec<Prop<L::Id>>) -> Option<Vec<Prop<L::Id>>> {
        let roots: Vec<L::Id> = props.iter().map(Prop::id).collect();
        let loads = if self.settings.carry { self.loads(&roots)? } else { Vec::new() };
        let loads = loads.into_iter().chain(std::iter::repeat_with(Vec::new));
        let load = |prop: Prop<L::Id>, load: Vec<L::Id>| {
            load.into_iter().filter_map(|id| self.level.prop(id)).fold(prop, Prop::with_load)
        };
        Some(props.into_iter().zip(loads).map(|(prop, ids)| load(prop, ids)).collect())
    }

    /// The props at and beneath a root.
    fn shapes_of(&self, root: L::Id) -> Vec<L::Id> {
        let mut props: Vec<L::Id> = Vec::new();
        for member in self.level.members(root) {
            self.level.visit_part(member, &mut |solid| props.push(solid.prop()));
        }
        props.dedup();
        props
    }

    fn stands_without(&self, prop: L::Id, holder: L::Id, gone: &FxHashSet<L::Id>) -> bool {
        // A platform that nothing holds stays where it is too.
        let anchor =
            |other: L::Id| self.underlies(other, holder) || self.is_ground(other) || self.holders(other).is_empty();
        let stays = |other: L::Id| self.reaches(other, |next| next != prop && !gone.contains(&next), anchor);
        self.stands_on(prop, |bond| bond.prop().is_none_or(stays))
    }
}
