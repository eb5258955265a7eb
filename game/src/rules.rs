//! What can be built, what it costs and what is allowed. The host and each guest have the same.

use dragger_fyrox::Preset;
use dragger_fyrox::build::{Authority, BuildArea, Building, Catalogue, Cost, Ownership, Reach, Slope, Strength};
use dragger_fyrox::core::Bounds;
use dragger_fyrox::glam::DVec3;
use fyrox::asset::manager::ResourceManager;
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use serde::{Deserialize, Serialize};

pub const WOOD: &str = "wood";
pub const STARTING_WOOD: i64 = 300;
/// The tag of what the aim passes through.
pub const PLAYER: &str = "player";

/// Each piece's name and price, and whether it bears others.
pub const PIECES: [(&str, u32, bool); 10] = [
    ("Floor", 4, true),
    ("Wall", 6, true),
    ("Doorway", 6, true),
    ("Window", 8, true),
    ("Roof", 4, true),
    ("Table", 6, false),
    ("Chair", 2, false),
    ("Crate", 4, false),
    ("Torch", 2, false),
    ("Plant", 2, false),
];

/// The game's own value for each piece.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Health(u32);

impl Default for Health {
    fn default() -> Self {
        Self(100)
    }
}

pub fn catalogue(resources: &ResourceManager) -> Catalogue {
    PIECES.iter().fold(Catalogue::default(), |catalogue, &(name, _, bears)| {
        let catalogue = catalogue.with(name, resources.request(format!("data/pieces/{}.rgs", name.to_lowercase())));
        if bears { catalogue.with_strength(Strength::new(12.0, 7.0)) } else { catalogue }
    })
}

pub fn is_solid_ground(_: Handle<Node>, node: &Node) -> bool {
    ![PLAYER, "grass"].contains(&node.tag())
}

pub fn authority(graph: &mut Graph, catalogue: Catalogue) -> Authority<Health> {
    let cost = PIECES.iter().fold(Cost::default(), |cost, &(name, price, _)| cost.with_price(name, WOOD, price));
    let mut settings = Preset::Build.settings();
    (settings.grid_size, settings.always_join) = (0.5, true);
    Authority::new(Building::new(graph, graph.get_root(), catalogue))
        .with_settings(settings)
        .with_filter(is_solid_ground)
        .with_cost(cost.with_refund(0.5))
        .with_strength()
        .with_rule(Reach(12.0))
        .with_rule(Slope(30.0))
        .with_rule(BuildArea(Bounds::around(DVec3::ZERO, DVec3::splat(12.0))))
        // Friends build one house together.
        .without_rule::<Ownership>()
}
