//! What only a game has: build mode, and nodes that listen for pointer drags.

use crate::error::Error;
use crate::format::{BuildSpec, Listener, Scenario};
use crate::hosts::TICK;
use crate::nodes::Nodes;
use crate::scenery;
use dragger_core::{Bounds, ToolKind};
use dragger_fyrox::build::{
    Authority, BuildArea, BuildMode, Building, Cost, NoOverlap, Ownership, Player, Price, Reach, Slope,
};
use dragger_fyrox::internal::{pixel, subtree};
use dragger_fyrox::pointer::{DragKind, DragOptions, Input, PointerDrag, PointerEvents, Stage};
use dragger_fyrox::{Preferences, SceneIndex, View};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::pool::Handle;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::gui::message::OsEvent;
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec2;
use std::cell::RefCell;
use std::rc::Rc;

/// What a node's listeners have been told.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heard {
    pub movement: DVec2,
    pub ends: usize,
}

#[derive(Default)]
pub struct Gameplay {
    pub build: Option<BuildMode>,
    /// Whether time passes, which a pad's stick needs.
    pub simulating: bool,
    /// Why another player's latest request was refused, which is empty if it was not.
    pub refusal: Option<String>,
    /// The tool in build mode, and the names that it lays.
    pub tool: ToolKind,
    pub chosen: Vec<String>,
    /// What each player starts with.
    allowance: Price,
    /// Its scene's Build Site has the input.
    is_a_site: bool,
    stick: DVec2,
    events: Option<(PointerEvents, SceneIndex)>,
    heard: Rc<RefCell<FxHashMap<Handle<Node>, Heard>>>,
    view: Option<View>,
    cursor: Option<DVec2>,
}

impl Gameplay {
    pub fn new(
        graph: &mut Graph,
        root: Handle<Node>,
        scenario: &Scenario,
        resources: &ResourceManager,
    ) -> Result<Self, Error> {
        let mut gameplay = Self::default();
        let (names, listeners): (Vec<String>, Vec<Listener>) =
            scenario.nodes.iter().filter_map(|node| node.value.on_drag.map(|on| (node.value.name.clone(), on))).unzip();
        for (node, listener) in (Nodes { graph, root }).find_all(&names)?.into_iter().zip(listeners) {
            let heard = gameplay.heard.clone();
            heard.borrow_mut().insert(node, Heard::default());
            let note = move |drag: &PointerDrag, _: &mut Graph| {
                let mut heard = heard.borrow_mut();
                let heard = heard.entry(drag.node).or_default();
                (heard.movement, heard.ends) =
                    (heard.movement + drag.delta, heard.ends + usize::from(drag.kind == DragKind::DragEnd));
            };
            let (events, _) =
                gameplay.events.get_or_insert_with(|| (PointerEvents::default(), SceneIndex::new(graph, root)));
            events.on_pointer_drag_end(node, DragOptions::default(), note.clone());
            match listener {
                Listener::Drag => events.on_pointer_drag(node, DragOptions::default(), note),
                Listener::DragLocked => events.on_pointer_drag_locked(node, DragOptions::default(), note),
            }
        }
        gameplay.is_a_site = scenario.build.as_ref().is_some_and(|spec| spec.is_a_site);
        gameplay.build = scenario
            .build
            .as_ref()
            .filter(|spec| !spec.is_a_site)
            .map(|spec| build_mode(graph, root, spec, scenario, resources))
            .transpose()?;
        gameplay.allowance = scenario.build.as_ref().and_then(|spec| spec.purse.clone()).unwrap_or_default();
        Ok(gameplay)
    }

    /// Whether the scenario asks for neither, and so gets the dragger.
    pub fn is_unused(&self) -> bool {
        self.build.is_none() && self.events.is_none() && !self.is_a_site
    }

    /// `None` for a node with no listener.
    pub fn heard(&self, node: Handle<Node>) -> Option<Heard> {
        self.heard.borrow().get(&node).copied()
    }

    pub fn update(&mut self, graph: &mut Graph, view: View, preferences: &Preferences) {
        let seconds = if self.simulating { TICK } else { 0.0 };
        self.view = Some(view);
        if let Some((events, index)) = &mut self.events {
            events.update(seconds, &mut Stage::new(graph, index, view, None));
        }
        if let Some(build) = &mut self.build {
            // The scenario is the game, so its settings are the authority's too.
            build.preferences_mut().clone_from(preferences);
            *build.authority_mut().settings_mut() = preferences.settings;
            let player = build.player().clone();
            open_purse(build, &player, &self.allowance);
            // A double click needs every tick on the clock, and a stick moves the cursor only while time is let pass.
            if self.stick != DVec2::ZERO {
                build.handle(graph, &Input::PadStick(if self.simulating { self.stick } else { DVec2::ZERO }));
            }
            build.update(graph, view, TICK);
        }
    }

    /// Passes an input on.
    pub fn handle(&mut self, input: &Input, scene: &mut Scene) {
        // A real mouse reports its own movement as well as the cursor's.
        if let Input::Os(OsEvent::CursorMoved { position }) = *input
            && let Some(from) = self.cursor.replace(pixel(position))
        {
            self.handle(&Input::MouseMotion(pixel(position) - from), scene);
        }
        match *input {
            Input::PadStick(tilt) => self.stick = tilt,
            Input::FocusLost => self.stick = DVec2::ZERO,
            _ => {}
        }
        let taken = self.events.as_mut().zip(self.view).is_some_and(|((events, index), view)| {
            events.handle(input, &mut Stage::new(&mut scene.graph, index, view, None))
        });
        if let Some(build) = self.build.as_mut().filter(|_| !taken) {
            build.handle(&mut scene.graph, input);
        }
    }

    /// Gives another player the scenario's purse, unless they have one.
    pub fn welcome(&mut self, player: &Player) {
        self.build.iter_mut().for_each(|build| open_purse(build, player, &self.allowance));
    }
}

fn open_purse(build: &mut BuildMode, player: &Player, allowance: &Price) {
    let purse = player.name.as_deref().unwrap_or_default();
    if let Some(cost) = build.authority_mut().cost_mut().filter(|cost| !cost.has_purse(purse)) {
        allowance.amounts().for_each(|(resource, amount)| cost.give(purse, resource, amount.into()));
    }
}

fn build_mode(
    graph: &mut Graph,
    root: Handle<Node>,
    spec: &BuildSpec,
    scenario: &Scenario,
    resources: &ResourceManager,
) -> Result<BuildMode, Error> {
    let tops = Nodes { graph, root }.find_all(&spec.ignore)?;
    let ignored: FxHashSet<Handle<Node>> =
        tops.into_iter().flat_map(|top| subtree(graph, top)).map(|(node, _)| node).collect();
    let building = Building::new(graph, root, scenery::catalogue(scenario, &spec.catalogue, resources)?);
    let cost = Cost::default().with_prices_of(building.catalogue());
    let mut authority = Authority::new(building).with_filter(move |node, _| !ignored.contains(&node));
    if spec.purse.is_some() || cost != Cost::default() {
        authority = authority.with_cost(cost);
    }
    if spec.structure {
        authority = authority.with_strength();
    }
    if let Some(metres) = spec.reach {
        authority = authority.with_rule(Reach(metres));
    }
    if let Some(degrees) = spec.slope {
        authority = authority.with_rule(Slope(degrees));
    }
    if let Some((from, to)) = spec.area {
        authority = authority.with_rule(BuildArea(Bounds::of([from.into(), to.into()])));
    }
    if !spec.no_overlap {
        authority = authority.without_rule::<NoOverlap>();
    }
    if !spec.ownership {
        authority = authority.without_rule::<Ownership>();
    }
    let mut build = BuildMode::from(authority);
    build.set_crosshair(spec.crosshair);
    build.set_player(spec.player.as_deref(), Handle::NONE);
    spec.switches.iter().for_each(|(&action, &enabled)| build.set_enabled(action, enabled));
    Ok(build)
}
