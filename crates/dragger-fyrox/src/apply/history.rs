use super::Change;
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

/// Undo and redo, for a host that has none of its own.
#[derive(Debug, Default)]
pub struct History {
    done: Vec<Change>,
    undone: Vec<Change>,
}

impl History {
    /// Adds a step, and drops the steps that could have been redone.
    pub fn push(&mut self, graph: &mut Graph, change: Change) {
        self.undone.drain(..).for_each(|mut change| change.discard(graph));
        self.done.push(change);
    }

    /// Takes back the last step, and returns it.
    pub fn undo(&mut self, graph: &mut Graph, selection: &mut Vec<Handle<Node>>) -> Option<&Change> {
        let mut change = self.done.pop()?;
        change.undo(graph, selection);
        self.undone.push(change);
        self.undone.last()
    }

    /// Makes the last undone step again, and returns it.
    pub fn redo(&mut self, graph: &mut Graph, selection: &mut Vec<Handle<Node>>) -> Option<&Change> {
        let mut change = self.undone.pop()?;
        change.redo(graph, selection);
        self.done.push(change);
        self.done.last()
    }

    /// How many steps can be undone.
    pub fn depth(&self) -> usize {
        self.done.len()
    }
}
