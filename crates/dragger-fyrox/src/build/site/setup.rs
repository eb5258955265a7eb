//! From a site's script and its palette to a build mode.

use super::scripts::BuildSite;
use crate::build::{Authority, BuildArea, Building, Catalogue, Cost, Ownership, Price, Reach, Slope, Strength};
use crate::convert::point;
use crate::files::remedy;
use crate::preferences::{Palette, Preferences, PreferencesFile};
use crate::scene::Id;
use crate::scene::catalogue::CatalogueEntry;
use dragger_core::{Bounds, Level, Preset, Role};
use fyrox::core::log::Log;
use fyrox::fxhash::FxHashSet;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec3;
use std::cell::RefCell;
use std::rc::Rc;

/// A piece that joins others, and has no strength of its own, can rise and reach by so many times the usual piece's length.
const USUAL_HEIGHT: f64 = 8.0;
const USUAL_SPAN: f64 = 3.5;

/// The nodes of the player's own body, which the aim passes through.
pub type Body = Rc<RefCell<FxHashSet<Id>>>;

impl BuildSite {
    pub(super) fn palette_in<'a>(&self, preferences: &'a Preferences) -> Result<&'a Palette, String> {
        let (name, palettes) = (self.palette.trim(), &preferences.palettes);
        let is_it = |palette: &&Palette| {
            if name.is_empty() { !palette.entries.is_empty() } else { palette.name.trim().eq_ignore_ascii_case(name) }
        };
        match palettes.iter().find(is_it) {
            Some(palette) if !palette.entries.is_empty() => Ok(palette),
            None if !name.is_empty() && !palettes.is_empty() => Err(format!(
                "{} has no palette called \"{name}\", which the Build Site names. {}",
                PreferencesFile::NAME,
                remedy(name, palettes.iter().map(|palette| palette.name.as_str()))
            )),
            _ => Err("The Build Site's palette is empty. In the editor, drop a folder of models on it.".to_owned()),
        }
    }

    pub(super) fn starting_purse(&self) -> Result<Price, String> {
        self.purse.parse().map_err(|problem| format!("The Build Site's Purse cannot be read. {problem}"))
    }

    /// An authority with its rules. `node` is the one that has the script.
    pub(super) fn authority(&self, node: &Node, building: Building, body: Body) -> Authority {
        let mut settings = Preset::Build.settings();
        (settings.grid_size, settings.always_join) =
            (if *self.grid > 0.0 { f64::from(*self.grid).min(1e4) } else { 0.0 }, true);
        let tags: Vec<String> =
            self.ignored_tags.split(',').map(|tag| tag.trim().to_owned()).filter(|tag| !tag.is_empty()).collect();
        let is_solid = move |handle: Id, node: &Node| {
            !body.borrow().contains(&handle) && !tags.iter().any(|tag| tag.eq_ignore_ascii_case(node.tag()))
        };
        let half = point(*self.area).map(|side| if side > 0.0 { 0.5 * side } else { f64::INFINITY });
        let cost = Cost::default().with_prices_of(building.catalogue()).with_refund((*self.refund).into());
        let mut authority = Authority::new(building).with_settings(settings).with_filter(is_solid).with_cost(cost);
        if *self.reach > 0.0 {
            authority = authority.with_rule(Reach((*self.reach).into()));
        }
        if half != DVec3::INFINITY {
            authority = authority.with_rule(BuildArea(Bounds::around(point(node.global_position()), half)));
        }
        if *self.collapses {
            authority = authority.with_strength();
        }
        if *self.is_shared {
            authority = authority.without_rule::<Ownership>();
        }
        authority.with_rule(Slope((*self.steepest_slope).into()))
    }
}

/// A building's catalogue, with a category for each entry and a strength for each that joins others.
pub fn with_usual_terms(building: &Building, graph: &Graph, is_solid: bool) -> Catalogue {
    let (level, entries) = (building.index.targets(graph), building.catalogue().entries());
    let joins = |name: &str| level.prefab(name).filter(|prefab| prefab.has_sockets());
    let mut lengths: Vec<f64> =
        entries.iter().filter_map(|entry| Some(joins(&entry.name)?.bounds().size().max_element())).collect();
    lengths.sort_by(f64::total_cmp);
    let strength =
        lengths.get(lengths.len() / 2).map(|length| Strength::new(USUAL_HEIGHT * length, USUAL_SPAN * length));
    entries.iter().cloned().fold(Catalogue::default(), |catalogue, mut entry| {
        let role = level.prefab(&entry.name).and_then(|prefab| prefab.profile().role);
        entry.terms.strength = entry.terms.strength.or(joins(&entry.name).and(strength));
        entry.terms.category.get_or_insert_with(|| category_of(role).to_owned());
        catalogue.with_entry(CatalogueEntry { is_solid, ..entry })
    })
}

/// The categories that roles give, in the order of a menu.
pub const USUAL_CATEGORIES: [&str; 4] = ["Floors", "Walls", "Roofs", "Props"];

fn category_of(role: Option<Role>) -> &'static str {
    let [floors, walls, roofs, props] = USUAL_CATEGORIES;
    match role {
        None | Some(Role::Unused) => props,
        Some(Role::Floor | Role::Stairs) => floors,
        Some(role) if role.is_a_roof() => roofs,
        Some(_) => walls,
    }
}

/// What is amiss, and does not keep the site from opening. Each goes to the log.
pub fn doubts(palette: &Palette, catalogue: &Catalogue, purse: &Price) -> Vec<String> {
    let mut doubts = Vec::new();
    for (entry, name) in palette.entries.iter().zip(palette.names()) {
        if catalogue.get(&name).is_none() {
            doubts.push(format!("{} cannot be loaded, so it is not in the menu. Check that it is there.", entry.model));
        }
        if let Some(upgrade) = entry.terms.upgrade.as_ref().filter(|upgrade| catalogue.entry(upgrade).is_none()) {
            let remedy = remedy(upgrade, catalogue.entries().iter().map(|entry| entry.name.as_str()));
            doubts.push(format!("The upgrade of {name} is \"{upgrade}\", which the palette lacks. {remedy}"));
        }
    }
    let has = |wanted: &str| purse.amounts().any(|(resource, _)| resource == wanted);
    let mut prices = palette.entries.iter().flat_map(|entry| entry.terms.price.amounts());
    if let Some((lacking, _)) = prices.find(|(resource, _)| !has(resource)) {
        doubts.push(format!(
            "Pieces cost {lacking}. Add it to the Build Site's Purse, as in \"0 {lacking}\" if it is earned."
        ));
    }
    doubts.iter().for_each(|doubt| Log::warn(format!("Dragger: {doubt}")));
    doubts
}
