//! How a host tells a layout's props from others, and what a plan asks it to store.

use super::Layout;
use crate::level::packed::CellChange;
use glam::{DAffine3, DVec3};
use std::sync::Arc;

/// Names one place of a layout, such as a cell or a span, for as long as the layout lasts.
pub type Key = u64;

/// What a host keeps on each member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Its place in the layout.
    pub key: Key,
    /// It changes when what is wanted at that place does.
    pub stamp: u64,
}

/// A prop of a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member<Id> {
    /// The prop.
    pub id: Id,
    /// The mark that it was last given.
    pub mark: Mark,
    /// It has been moved, turned, resized or replaced since then.
    pub is_edited: bool,
    /// It is locked or hidden, which no reset undoes.
    pub is_locked: bool,
    /// Somebody has given it a script or a child.
    pub has_additions: bool,
}

impl<Id> Member<Id> {
    /// A member that is as it was laid.
    pub fn new(id: Id, mark: Mark) -> Self {
        Self { id, mark, is_edited: false, is_locked: false, has_additions: false }
    }
}

/// A layout as a level has it.
#[derive(Clone, Debug)]
pub struct Laid {
    stored: Arc<Layout>,
    frame: DAffine3,
}

impl Laid {
    /// What was stored, on a node that is now at `frame`.
    pub fn new(stored: Arc<Layout>, frame: DAffine3) -> Self {
        Self { stored, frame }
    }

    /// Whether its node has been moved since it was laid.
    pub fn has_moved(&self) -> bool {
        !self.frame.abs_diff_eq(self.stored.frame, 1e-5) && self.frame.inverse().is_finite()
    }

    /// The layout, where its node now is.
    pub fn layout(&self) -> Arc<Layout> {
        if !self.has_moved() {
            return self.stored.clone();
        }
        let shifted = (*self.stored).clone().shifted(&(self.frame * self.stored.frame.inverse()));
        Arc::new(Layout { frame: self.frame, ..shifted })
    }

    /// The layout as it was stored, which is enough to tell its kind.
    pub(crate) fn stored(&self) -> &Layout {
        &self.stored
    }
}

/// What a plan asks a host to store for one layout, along with the plan's steps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record<Id> {
    /// The layout's node. For a new layout it is a spare id.
    pub id: Id,
    /// What to call a new one. One that is there already has none.
    pub name: Option<String>,
    /// `None` leaves its members as plain props.
    pub layout: Option<Arc<Layout>>,
    /// Members that are now as they were laid. Those that the plan adds go beneath the layout's node.
    pub marks: Vec<(Id, Mark)>,
    /// The cells of packed members that change. A host that cannot pack is given none.
    #[doc(hidden)]
    pub cells: Vec<CellChange>,
    /// Whether it is the one that was asked for, and not one that makes room.
    pub is_the_subject: bool,
}

impl<Id> Record<Id> {
    /// Where a new layout's node is to be.
    pub fn position(&self) -> DVec3 {
        self.layout.as_ref().map_or(DVec3::ZERO, |layout| layout.frame.translation)
    }

    /// What is to be stored on a node that is at `frame`.
    pub fn to_store(&self, frame: DAffine3) -> Option<Arc<Layout>> {
        let on_the_node = |layout: &Arc<Layout>| Arc::new(Layout { frame, ..(**layout).clone() });
        self.layout.as_ref().map(|layout| if layout.frame == frame { layout.clone() } else { on_the_node(layout) })
    }
}
