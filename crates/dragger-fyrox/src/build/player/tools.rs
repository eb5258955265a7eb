//! Runs of walls, floors and rooms. Each stroke has a running price, and is one request.

use super::BuildMode;
use crate::build::protocol::{Charge, Payment, Portion};
use dragger_core::internal::Liveness;
use dragger_core::{Ghost, Phase, Tone, Tool};
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

impl<D: Clone + Default + 'static> BuildMode<D> {
    /// Gives a press with empty hands to a tool, or with `None` back to picking pieces up.
    ///
    /// `ToolKind::Path.with(catalogue.picks(&names))` is the editor's Path tool, and likewise Fill and Room.
    pub fn set_tool(&mut self, tool: Option<Box<dyn Tool<Handle<Node>>>>) {
        self.bench.tool = tool;
        if self.hand.is_none() {
            self.bench.end();
        }
    }

    /// A tool that shows something before a press has its stroke whenever the hands are empty.
    pub(super) fn take_up_tool(&mut self, graph: &mut Graph) {
        if self.bench.preview().is_none() {
            self.ghosts.clear(graph);
            (self.refusal, self.price) = Default::default();
            if self.bench.tool.as_ref().is_some_and(|tool| tool.hovers()) {
                self.with_bench(graph, &[], |bench, now| bench.take_up_tool(now));
            }
        }
    }

    /// The ghosts of a stroke that has nothing in hand.
    pub(super) fn ghosts_of_the_stroke(&self) -> Vec<Ghost<Handle<Node>>> {
        let Some(preview) = self.bench.preview() else { return Vec::new() };
        let mut ghosts = preview.ghosts.clone();
        // The editor shows such a plan by carrying it out, which a player may not.
        if preview.liveness != Liveness::Ghosts && preview.phase != Phase::Waiting {
            ghosts.extend(self.bench.plan().iter().flat_map(|plan| &plan.steps).flat_map(Ghost::of));
        }
        if let Some(placement) = preview.placement.clone().filter(|_| ghosts.is_empty()) {
            ghosts.extend(Ghost::of(&dragger_core::Step::Move(placement)));
        }
        ghosts
    }

    /// Works out what some ghosts would cost, and refuses them all if the player cannot pay.
    pub(super) fn put_a_price_on(&mut self, ghosts: &[Ghost<Handle<Node>>]) {
        let prefabs =
            || ghosts.iter().filter(|ghost| ghost.tone != Tone::Refused).filter_map(|ghost| ghost.prefab.as_deref());
        self.price = self.price_of(prefabs());
        let charges: Vec<Charge> =
            prefabs().map(|prefab| Charge::new(None, self.purse(), prefab, Portion::Whole)).collect();
        if let Some(fault) = self.authority.cost().and_then(|cost| cost.bill(&charges, &self.reserved()).err()) {
            self.refusal = Some(fault.objection.to_string());
        }
    }

    /// The name of the player's purse.
    pub(crate) fn purse(&self) -> &str {
        self.player.name.as_deref().unwrap_or_default()
    }

    pub(super) fn price_of<'a>(&self, prefabs: impl Iterator<Item = &'a str>) -> Vec<Payment> {
        let payment = |(resource, amount): (&str, u64)| Payment {
            purse: self.purse().to_owned(),
            resource: resource.to_owned(),
            amount: 0_i64.saturating_sub_unsigned(amount),
        };
        self.authority.cost().map(|cost| cost.price_of(prefabs)).into_iter().flatten().map(payment).collect()
    }

    /// What the requests that have no answer yet will cost.
    pub(super) fn reserved(&self) -> Vec<Payment> {
        self.history.unanswered().flat_map(|asked| asked.payments.clone()).collect()
    }
}
