use serde::{Deserialize, Serialize};

/// The state of a run at one moment. `dragger run --json` prints one on each line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The scenario's file, as it was named.
    pub file: String,
    /// `game` or `editor`.
    pub host: String,
    /// The snapshot's label, or `end`.
    pub label: String,
    /// Whether a drag is under way.
    pub dragging: bool,
    /// The line above the viewport, during a drag.
    pub readout: Option<String>,
    /// The selected nodes' names.
    pub selection: Vec<String>,
    /// How many steps Undo can take back.
    pub undo_depth: usize,
    /// How many props the scene has. Terrain is not one.
    #[serde(default)]
    pub props: usize,
    /// The scene's nodes, depth first, without what a declared node builds inside itself.
    pub nodes: Vec<NodeReport>,
    /// Why the prop is where it is, during a drag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub placement: Option<PlacementReport>,
}

/// One node of a [`Report`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodeReport {
    /// Its name.
    pub name: String,
    /// Its parent's name, or `None` at the root.
    pub parent: Option<String>,
    /// Its world matrix, column by column.
    pub world: [f32; 16],
}

/// The placement of a [`Report`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacementReport {
    /// A prop's name, `ground`, or `None` in a free drag.
    pub target: Option<String>,
    /// Where the aim met the target.
    pub point: Option<[f32; 3]>,
    /// The target's normal there.
    pub normal: Option<[f32; 3]>,
    /// `Vertex`, `Edge`, `Face`, `Grid` or `Free`.
    pub snap: String,
    /// The name of what is in the way, or `slope`.
    pub blocked_by: Option<String>,
    /// Whether the pose stands. It is left out where nothing is judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stands: Option<bool>,
}

impl std::fmt::Display for PlacementReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let triple = |[x, y, z]: [f32; 3]| format!("({x:.4}, {y:.4}, {z:.4})");
        match (&self.target, self.point, self.normal) {
            (Some(target), Some(point), Some(normal)) => {
                write!(f, "target {target} at {}, normal {}", triple(point), triple(normal))?
            }
            _ => write!(f, "no target")?,
        }
        write!(f, ", snap {}", self.snap)?;
        self.stands.iter().filter(|stands| !**stands).try_for_each(|_| write!(f, ", does not stand"))?;
        self.blocked_by.iter().try_for_each(|name| write!(f, ", blocked by {name}"))
    }
}
