//! What a menu asks for.

use super::{Context, Dragger};
use crate::apply::Change;
use crate::scene::Id;
use crate::scene::props::roots_of;
use dragger_core::internal::Tumble;
use dragger_core::{Plan, Supports, ops};
use serde::{Deserialize, Serialize};

/// Something that is done at once, to the selection or to the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Selects what would not stand without the selection, if there is any such thing.
    SelectCarried,
    /// Mends the errors that an audit finds.
    FixAll,
    /// Lets the selection fall, tumble and lean until it stands.
    Settle,
}

impl Dragger {
    /// Carries a command out, as one undo step. `None` if it changes nothing.
    pub fn run(&mut self, command: &Command, context: &mut Context) -> Option<Change> {
        self.cancel(context);
        self.index_mut().refresh(context.graph);
        let roots = roots_of(context.graph, self.index.root(), context.selection);
        match command {
            Command::Settle => {
                let plan = ops::settle(&self.index.targets(context.graph), &roots, &context.preferences.settings);
                self.report(&plan, context.graph);
                self.apply(&plan, context)
            }
            Command::FixAll => self.fix(None, 1e-3, context),
            Command::SelectCarried => {
                let load =
                    Supports::new(&self.index.targets(context.graph), &context.preferences.settings).carried(&roots);
                Change::select(context.selection, load.filter(|load| !load.is_empty())?).if_any()
            }
        }
    }

    /// The same as a menu does it: a fall plays in the viewport, and [`tick`](Self::tick) returns its undo step.
    pub fn start(&mut self, command: &Command, context: &mut Context) -> Option<Change> {
        if *command != Command::Settle {
            return self.run(command, context);
        }
        self.cancel(context);
        self.index_mut().refresh(context.graph);
        let roots = roots_of(context.graph, self.index.root(), context.selection);
        let tumble = Tumble::of(&self.index.targets(context.graph), &roots, &context.preferences.settings);
        let roots = tumble.roots();
        self.bench.begin(Box::new(tumble), &[]);
        self.begin(roots, false, context);
        None
    }

    /// Carries out a plan that was made on this tool's index, as one undo step.
    pub fn apply(&mut self, plan: &Plan<Id>, context: &mut Context) -> Option<Change> {
        self.cancel(context);
        Change::apply(plan, context.graph, self.index_mut()).if_any()
    }
}
