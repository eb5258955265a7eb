//! The layouts of a [`PropSet`](super::PropSet), which has no nodes to keep them on.

use super::{Laid, Layout, Mark, Member, Prop, Record};
use glam::DAffine3;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct StoredLayouts {
    layouts: BTreeMap<u32, Arc<Layout>>,
    members: BTreeMap<u32, Membership>,
}

#[derive(Clone, Copy, Debug)]
struct Membership {
    layout: u32,
    mark: Mark,
    /// Where it was laid. A replacement has none.
    place: Option<DAffine3>,
}

impl StoredLayouts {
    pub fn ids(&self) -> Vec<u32> {
        self.layouts.keys().copied().collect()
    }

    pub fn get(&self, id: u32) -> Option<Laid> {
        self.layouts.get(&id).map(|layout| Laid::new(layout.clone(), layout.frame))
    }

    pub fn layout_of(&self, id: u32) -> Option<u32> {
        self.members.get(&id).map(|member| member.layout).or(self.layouts.contains_key(&id).then_some(id))
    }

    pub fn members<'a>(&self, layout: u32, prop: impl Fn(u32) -> Option<&'a Prop<u32>>) -> Vec<Member<u32>> {
        let member = |(&id, membership): (&u32, &Membership)| {
            let prop = prop(id).filter(|_| membership.layout == layout)?;
            Some(Member {
                is_edited: membership.place != Some(prop.roots[0].transform),
                is_locked: prop.profile.locked == Some(true),
                ..Member::new(id, membership.mark)
            })
        };
        self.members.iter().filter_map(member).collect()
    }

    /// `placed` gives the id that a plan's prop has been given, and where it is.
    pub fn record(&mut self, record: &Record<u32>, placed: impl Fn(u32) -> Option<(u32, DAffine3)>) {
        let Some(layout) = &record.layout else { return self.forget(record.id) };
        self.layouts.insert(record.id, layout.clone());
        for &(id, mark) in &record.marks {
            let membership = |(id, place)| (id, Membership { layout: record.id, mark, place: Some(place) });
            self.members.extend(placed(id).map(membership));
        }
    }

    pub fn replace(&mut self, old: u32, new: u32) {
        let membership = self.members.get(&old).map(|&old| (new, Membership { place: None, ..old }));
        self.members.extend(membership);
    }

    /// Forgets a member or a layout.
    pub fn forget(&mut self, id: u32) {
        self.members.remove(&id);
        if self.layouts.remove(&id).is_some() {
            self.members.retain(|_, member| member.layout != id);
        }
    }
}
