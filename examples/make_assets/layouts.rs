//! The demo's layouts: a cottage, and a road through a wood. They are laid from the demo's own palettes.

use crate::level::land_height;
use dragger_fyrox::core::{Alteration, Kit, Plan, Route, ops};
use dragger_fyrox::{Catalogue, Change, PreferencesFile, SceneIndex};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::futures::executor::block_on;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{DVec3, dvec3};
use std::error::Error;

const WOOD: [[f32; 2]; 6] = [[-24.0, -7.0], [-10.0, -9.0], [20.0, -8.0], [27.0, -12.0], [24.0, -27.0], [-20.0, -26.0]];
const ROAD: [[f32; 2]; 4] = [[-9.0, -5.0], [-6.0, -14.0], [8.0, -13.0], [20.0, -22.0]];
const OPENINGS: [(&str, [f64; 3]); 7] = [
    ("wall_door", [-12.0, 1.0, 1.0]),
    ("wall_window", [-16.0, 1.0, 5.0]),
    ("wall_window", [-14.0, 1.0, 5.0]),
    ("wall_window", [-11.0, 1.0, 0.0]),
    ("wall_window", [-16.0, 4.0, 5.0]),
    ("wall_window", [-14.0, 4.0, 5.0]),
    ("wall_window", [-12.0, 4.0, 1.0]),
];

struct Estate<'a> {
    graph: &'a mut Graph,
    index: SceneIndex,
}

impl Estate<'_> {
    /// Carries out the plan of a new layout, and names that.
    fn add(&mut self, name: &str, plan: &Plan<Handle<Node>>) -> Result<Handle<Node>, String> {
        let layout = Change::apply(plan, self.graph, &mut self.index).added().next();
        let layout = layout.ok_or_else(|| format!("{name} cannot be laid: {:?}", plan.skipped))?;
        self.graph[layout].set_name(name);
        Ok(layout)
    }

    fn alter(&mut self, building: Handle<Node>, alteration: Alteration) -> Result<(), String> {
        let plan = ops::alter(&self.index.targets(self.graph), building, &alteration);
        if !plan.skipped.is_empty() {
            return Err(format!("{alteration:?} is refused: {:?}", plan.skipped));
        }
        Change::apply(&plan, self.graph, &mut self.index);
        Ok(())
    }
}

fn on_the_land([x, z]: [f32; 2]) -> DVec3 {
    glam::vec3(x, land_height(x, z), z).as_dvec3()
}

pub fn lay(graph: &mut Graph, resources: &ResourceManager) -> Result<(), Box<dyn Error>> {
    let (preferences, _) = PreferencesFile::in_project(".").load()?;
    let catalogues = preferences.palettes.iter().map(|palette| palette.catalogue(resources));
    let catalogue = catalogues.fold(Catalogue::default(), |all, next| all.with_all(&next));
    for entry in catalogue.entries() {
        block_on(entry.prefab.clone()).map_err(|error| error.to_string())?;
    }
    let picks = |names: &[&str]| catalogue.picks(&names.iter().map(|&name| name.to_owned()).collect::<Vec<String>>());
    let mut estate = Estate { index: SceneIndex::new(graph, graph.get_root()), graph };
    estate.index.set_catalogue(catalogue.clone());
    let settings = &preferences.settings;

    let level = estate.index.targets(estate.graph);
    let plan =
        ops::building(&level, &Kit::of(&level, &[])?, on_the_land([-17.0, -3.0]), on_the_land([-11.0, 1.0]), settings);
    let cottage = estate.add("Cottage", &plan)?;
    estate.alter(cottage, Alteration::Extend(on_the_land([-17.0, 1.0]), on_the_land([-13.0, 5.0])))?;
    estate.alter(cottage, Alteration::Fit { piece: "stairs".to_owned(), at: dvec3(-16.0, 0.0, -2.0), turns: 0 })?;
    estate.alter(cottage, Alteration::AddStorey)?;
    estate.alter(cottage, Alteration::AddRoof)?;
    for (piece, at) in OPENINGS {
        estate.alter(cottage, Alteration::Fit { piece: piece.to_owned(), at: at.into(), turns: 0 })?;
    }

    let (paving, route) = (picks(&["paving", "fence"]), Route::new(ROAD.map(on_the_land)));
    let plan = ops::path(&estate.index.targets(estate.graph), &paving, &route, settings);
    estate.add("Road", &plan)?;

    let plants = picks(&["tree", "oak", "bush", "rock", "flowers"]);
    let plan = ops::area(&estate.index.targets(estate.graph), &plants, &WOOD.map(on_the_land), settings);
    estate.add("Wood", &plan)?;

    // That is for a running game, and has no place in a level's file.
    if let Some((ballast, _)) = graph.find_by_name_from_root("Dragger Ballast") {
        graph.remove_node(ballast);
    }
    Ok(())
}
