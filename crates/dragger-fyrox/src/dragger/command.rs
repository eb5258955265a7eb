//! What a menu asks for.

use super::{Context, Dragger, same};
use crate::apply::{Change, prefab};
use crate::scene::Id;
use crate::scene::props::roots_of;
use dragger_core::internal::Tumble;
use dragger_core::{Axis, Bounds, Edge, Level, Pick, Plan, Step, Supports, ops};
use fyrox::graph::SceneGraph;
use fyrox::scene::Scene;
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// Something that is done at once, to the selection or to the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Selects what would not stand without the selection, if there is any such thing.
    SelectCarried,
    /// Selects every prop of the same models as the selection.
    SelectSame,
    /// Mends the errors that an audit finds.
    FixAll,
    /// Lets the selection fall, tumble and lean until it stands.
    Settle,
    /// Spins it about its foot by so many degrees, counter-clockwise.
    Turn(f64),
    /// Rests each of it on its next side.
    Tip,
    /// Makes each of it so many times larger, about its foot.
    Resize(f64),
    /// Mirrors it, left to right as the camera sees it.
    Mirror,
    /// Lines up one edge of each.
    Align(Axis, Edge),
    /// Makes the gaps equal.
    Distribute(Axis),
    /// Puts an instance of the catalogue's entry of this name in the place of each prop, and selects those.
    Replace(String),
    /// Puts it under a new node at its foot.
    Group,
}

impl Dragger {
    /// Carries a command out, as one undo step. `None` if it changes nothing; the readout then says why.
    pub fn run(&mut self, command: &Command, context: &mut Context) -> Option<Change> {
        self.cancel(context);
        let roots = self.fresh_roots(context);
        let (level, settings) = (self.index.targets(context.graph), &context.preferences.settings);
        let mut plan = match *command {
            Command::FixAll => return self.fix(None, 1e-3, context),
            _ if roots.is_empty() => return self.decline("Select something first"),
            Command::SelectCarried => {
                let load = Supports::new(&level, settings).carried(&roots).filter(|load| !load.is_empty());
                let Some(load) = load else { return self.decline("Nothing is on it") };
                return Change::select(context.selection, load).if_any();
            }
            Command::SelectSame => {
                let same = Some(same::of_the_same_models(&self.index, context.graph, &roots))
                    .filter(|same| !same.is_empty())?;
                return Change::select(context.selection, same).if_any();
            }
            Command::Group => {
                let change = Change::group(context.graph, &roots, self.foot(&roots, context), context.selection);
                self.index_mut().refresh(context.graph);
                return change;
            }
            Command::Align(..) if roots.len() < 2 => return self.decline("Select two or more to align"),
            Command::Distribute(_) if roots.len() < 3 => return self.decline("Select three or more to distribute"),
            Command::Settle => ops::settle(&level, &roots, settings),
            Command::Turn(degrees) => ops::turn(&level, &roots, degrees, settings),
            Command::Tip => ops::tip(&level, &roots, settings),
            Command::Resize(factor) => ops::resize(&level, &roots, factor, settings),
            Command::Mirror => ops::mirror(&level, &roots, context.view.forward().cross(context.view.up()), settings),
            Command::Align(axis, edge) => ops::align(&level, &roots, axis, edge, settings),
            Command::Distribute(axis) => ops::distribute(&level, &roots, axis, settings),
            Command::Replace(ref name) => ops::replace(&level, &roots, &[Pick::new(name, 1.0)], settings),
        };
        plan.name = format!("{} {}", plan.name, super::stroke::subject(&roots, context.graph));
        self.report(&plan, context.graph);
        let change = self.apply(&plan, context);
        if change.is_none() && *command == Command::Mirror && self.notice.is_none() {
            return self.decline("Only places and headings are mirrored: Fyrox would draw a mirrored model inside out, or misplace its collider");
        }
        if !plan.steps.iter().any(|step| matches!(step, Step::Remove(_))) {
            return change;
        }
        let before = context.selection.clone();
        context.selection.retain(|&node| context.graph.is_valid_handle(node));
        context.selection.extend(change.iter().flat_map(Change::added));
        *context.selection = roots_of(context.graph, self.index.root(), context.selection);
        change.map(|change| change.selected(before, context.selection))
    }

    /// The same as a menu does it: a fall plays in the viewport, and [`tick`](Self::tick) returns its undo step.
    pub fn start(&mut self, command: &Command, context: &mut Context) -> Option<Change> {
        if *command != Command::Settle || context.selection.is_empty() {
            return self.run(command, context);
        }
        self.cancel(context);
        let roots = self.fresh_roots(context);
        let tumble = Tumble::of(&self.index.targets(context.graph), &roots, &context.preferences.settings);
        let moving = tumble.roots();
        self.bench.begin(Box::new(tumble), &[]);
        self.begin(moving, &roots, None, context);
        None
    }

    /// Carries out a plan that was made on this tool's index, as one undo step.
    pub fn apply(&mut self, plan: &Plan<Id>, context: &mut Context) -> Option<Change> {
        self.cancel(context);
        Change::apply(plan, context.graph, self.index_mut()).if_any()
    }

    /// What [`Command::Replace`] would lose, as a sentence to ask the user with, if anything.
    pub fn losses(&mut self, context: &mut Context) -> Option<String> {
        let roots = self.fresh_roots(context);
        let (scripts, children) = same::extras(&self.index, context.graph, &roots);
        let counted = |(count, what): (usize, &str)| {
            (count > 0).then(|| format!("{count} {what}{}", if count == 1 { "" } else { "s" }))
        };
        let parts: Vec<String> =
            [(scripts, "script"), (children, "child node")].into_iter().filter_map(counted).collect();
        (!parts.is_empty()).then(|| format!("Replacing the selection loses {}.", parts.join(" and ")))
    }

    /// The selection and what it carries as a scene to save, whose root has this name and is at their foot.
    pub fn prefab(&mut self, name: &str, context: &mut Context) -> Option<Scene> {
        self.cancel(context);
        let roots = Some(self.fresh_roots(context)).filter(|roots| !roots.is_empty())?;
        let all = [&roots[..], &self.load_of(&roots, context)].concat();
        Some(prefab::scene_of(context.graph, &all, self.foot(&roots, context), name))
    }

    /// The selection's roots, in an index that is up to date.
    pub(super) fn fresh_roots(&mut self, context: &Context) -> Vec<Id> {
        self.index_mut().refresh(context.graph);
        roots_of(context.graph, self.index.root(), context.selection)
    }

    /// What some roots carry, if the settings do.
    pub(super) fn load_of(&self, roots: &[Id], context: &Context) -> Vec<Id> {
        let (level, settings) = (self.index.targets(context.graph), &context.preferences.settings);
        settings.carry.then(|| Supports::new(&level, settings).carried(roots)).flatten().unwrap_or_default()
    }

    /// The middle of the underside of the box round some roots.
    fn foot(&self, roots: &[Id], context: &Context) -> DVec3 {
        let level = self.index.targets(context.graph);
        let bounds = roots
            .iter()
            .filter_map(|&root| level.prop(root))
            .fold(Bounds::EMPTY, |all, prop| all.union(&prop.bounds()));
        bounds.centre().with_y(bounds.min.y)
    }

    fn decline(&mut self, reason: &str) -> Option<Change> {
        self.notice = Some(reason.to_owned());
        None
    }
}
