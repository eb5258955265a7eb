//! A selected layout's outline and handles, and changes to it that show while they are made.

use super::{Context, Dragger, State};
use crate::apply::{Change, Transaction};
use crate::scene::Id;
use crate::scene::index::SceneIndex;
use crate::show::overlay;
use dragger_core::internal::{Handle, LayoutStroke, Liveness, Outline};
use dragger_core::layouts::{Revision, Shape};
use dragger_core::{Action, Layout, Level, Plan, View, ops};
use fyrox::graph::SceneGraph;
use fyrox::scene::debug::SceneDrawingContext;
use glam::DVec2;

/// The first so many of the selected layouts have outlines.
const MOST_OUTLINED: usize = 16;
/// A layout with more members than this changes when its slider is let go, and not while that moves.
const MOST_SHOWN_LIVE: usize = 3000;

/// What is shown of the layouts that are selected.
#[derive(Default)]
pub struct Handles {
    /// The selection and the index's revision that the rest is for.
    selection: Vec<Id>,
    revision: u64,
    outlines: Vec<(Id, Outline)>,
    /// The handle that a press would take.
    pointed: Option<Grip>,
    /// Why a selected layout is left as it is.
    pub fault: Option<String>,
    /// Whether a layout or a prop of one is selected.
    pub is_in_a_layout: bool,
    pub is_in_a_building: bool,
}

/// A handle, and the layout that has it.
#[derive(Clone, Copy, PartialEq)]
pub struct Grip {
    layout: Id,
    handle: Handle,
}

impl Handles {
    pub fn follow(&mut self, index: &SceneIndex, cursor: Option<DVec2>, context: &Context) {
        if (&self.selection, self.revision) != (context.selection, index.revision()) {
            let (level, selected) = (index.targets(context.graph), || context.selection.iter().copied());
            let outlines = selected().filter_map(|id| Some((id, Outline::of(&level, id)?)));
            *self = Self {
                selection: context.selection.clone(),
                revision: index.revision(),
                outlines: outlines.take(MOST_OUTLINED).collect(),
                pointed: None,
                fault: selected().find_map(|id| level.layout_fault(id)),
                is_in_a_layout: selected().any(|id| level.layout_of(id).is_some()),
                is_in_a_building: selected()
                    .filter_map(|id| level.layout(level.layout_of(id)?))
                    .any(|laid| laid.layout().floorplan().is_some()),
            };
        }
        let grip = |(layout, outline): &(Id, Outline)| {
            Some(Grip { layout: *layout, handle: outline.handle(&context.view, cursor?)? })
        };
        self.pointed = self.outlines.iter().find_map(grip);
    }

    pub fn pointed(&self) -> Option<Grip> {
        self.pointed
    }

    pub fn has_outline(&self, id: Id) -> bool {
        self.outlines.iter().any(|(layout, outline)| *layout == id && !outline.edges.is_empty())
    }

    pub fn has_outlines(&self) -> bool {
        !self.outlines.is_empty()
    }

    /// The keys that the hints list for what is selected.
    pub fn keys(&self) -> &'static [(Action, &'static str)] {
        match (self.has_outlines(), self.is_in_a_layout) {
            (true, _) if self.is_in_a_building => &[
                (Action::Spin, "Spin"),
                (Action::AddStorey, "Add Storey"),
                (Action::AddRoof, "Add Roof"),
                (Action::StoreyDown, "See Inside"),
            ],
            (true, _) => &[(Action::Spin, "Spin"), (Action::Reroll, "Roll Again")],
            (_, true) => &[(Action::SelectLayout, "Its Layout")],
            _ => &[],
        }
    }

    /// What the mouse does to the outlines, each with its cap.
    pub fn hints(&self) -> Option<&'static [[&'static str; 2]]> {
        let has_sides = |(_, outline): &(Id, Outline)| outline.edges.iter().any(|edge| edge.place.is_some());
        let has_corners = |(_, outline): &(Id, Outline)| !outline.corners.is_empty();
        match (self.outlines.iter().any(has_sides), self.outlines.iter().any(has_corners)) {
            (true, _) => {
                Some(&[["Drag", "Corner or Line"], ["Ctrl+Drag", "Add Corner"], ["Ctrl+Click", "Remove Corner"]])
            }
            (_, true) => Some(&[["Drag", "Corner or Line"]]),
            _ => None,
        }
    }

    pub fn draw(&self, lines: &mut SceneDrawingContext, view: &View) {
        for &(layout, ref outline) in &self.outlines {
            let pointed = self.pointed.filter(|grip| grip.layout == layout).map(|grip| grip.handle);
            let color = |is_pointed: bool| if is_pointed { overlay::HOVER } else { overlay::SELECTED };
            let is_on_a_line = matches!(pointed, Some(Handle::Edge(..)));
            outline
                .edges
                .iter()
                .for_each(|edge| overlay::draw_line_in_front(lines, edge.ends, color(is_on_a_line), view));
            for (place, &corner) in outline.corners.iter().enumerate() {
                overlay::draw_handle(lines, corner, color(pointed == Some(Handle::Corner(place))), view);
            }
        }
    }
}

impl Dragger {
    fn layout(&self, id: Id, context: &Context) -> Option<Layout> {
        Some((*self.index.targets(context.graph).layout(id)?.layout()).clone())
    }

    /// Starts to drag a corner, or a whole layout by one of its lines. With `adds`, a line gets a new corner to drag.
    pub(super) fn grab_handle(&mut self, grip: Grip, at: DVec2, adds: bool, context: &mut Context) -> Option<()> {
        let (mut layout, now) = (self.layout(grip.layout, context)?, context.situation(&self.index, &[]));
        let mut pressed = self.bench.frame(&now);
        pressed.input.cursor = at;
        let stroke = match grip.handle {
            Handle::Corner(place) => LayoutStroke::of_corner(grip.layout, layout, place, &pressed, &now.level)?,
            Handle::Edge(point, Some(place)) if adds && layout.shape.insert_corner(place, point) => {
                LayoutStroke::of_corner(grip.layout, layout, place, &pressed, &now.level)?
            }
            Handle::Edge(point, _) => LayoutStroke::of_whole(grip.layout, point, &now.level)?,
        };
        self.begin_on_layout(grip.layout, stroke, context);
        Some(())
    }

    pub(super) fn begin_on_layout(&mut self, id: Id, stroke: LayoutStroke<Id>, context: &mut Context) {
        self.bench.begin(Box::new(stroke), &[]);
        self.begin(Vec::new(), &[id], None, context);
        // A member may go while the stroke lasts.
        *context.selection = vec![id];
    }

    /// What a click on a handle does. `None` if it is a click on what is behind that.
    pub(super) fn click_handle(&mut self, grip: Grip, removes: bool, context: &mut Context) -> Option<Option<Change>> {
        let (Handle::Corner(place), mut layout) = (grip.handle, self.layout(grip.layout, context)?) else {
            return None;
        };
        if !removes {
            return Some(None);
        }
        if !layout.shape.remove_corner(place) {
            self.notice = Some("It needs all of the corners that it has".to_owned());
            return Some(None);
        }
        let name = format!("Remove a Corner of {}", context.graph[grip.layout].name());
        let plan = ops::lay(&self.index.targets(context.graph), Some(grip.layout), layout).named(&name);
        self.report(&plan, context.graph);
        Some(self.apply(&plan, context))
    }

    /// Shows the selected layout with other values, until it is cancelled or a command is run.
    #[doc(hidden)]
    pub fn try_out(&mut self, revision: &Revision, context: &mut Context) -> Option<()> {
        self.cancel(context);
        let level = self.index.targets(context.graph);
        let id = level.layout_of(*context.selection.first()?)?;
        let layout = self.layout(id, context)?.revised(revision).ok()?;
        let is_quick = level.layout_size(id) <= MOST_SHOWN_LIVE && !matches!(layout.shape, Shape::Room(_));
        let stroke = is_quick.then(|| LayoutStroke::of_values(id, layout, &level))?;
        self.begin_on_layout(id, stroke, context);
        self.follow(context);
        Some(())
    }

    /// Has layouts follow what something else has done to the scene. The change belongs in the same undo step as that.
    pub fn follow_edits(&mut self, context: &mut Context) -> Option<Change> {
        self.cancel(context);
        if self.index.has_layouts() {
            context.graph.update_hierarchical_data();
        }
        self.index_mut().track_changes();
        self.index.refresh(context.graph);
        let changes = Some(self.index.stop_tracking()).filter(|changes| !changes.is_empty())?;
        let (change, before) =
            (Change::of_layouts(&changes, context.graph, &mut self.index)?, context.selection.clone());
        context.selection.retain(|&node| context.graph.is_valid_handle(node));
        Some(change.selected(before, context.selection))
    }

    /// Puts a stroke's plan into the scene, if it is one that is shown so.
    pub(super) fn show_live(&mut self, context: &mut Context) {
        let liveness = self.bench.preview().map(|preview| preview.liveness).filter(|live| *live != Liveness::Ghosts);
        if let (State::Dragging(dragging), Some(liveness)) = (&mut self.state, liveness) {
            let plan: Plan<Id> = self.bench.plan().unwrap_or_else(|| Plan::new("", []));
            dragging.live = Some(match liveness {
                Liveness::PlanAndLayouts => Change::apply(&plan, context.graph, &mut self.index),
                _ => Transaction::for_a_preview().commit(&plan, context.graph, &mut self.index),
            });
        }
    }
}
