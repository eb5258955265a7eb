//! Checks an `Expect` step.

use super::{Finding, audit, observe};
use crate::error::Error;
use crate::format::{Expectation, Purse, Rotation};
use crate::hosts::RunningHost;
use crate::nodes::Nodes;
use dragger_core::internal::rests;
use dragger_core::{Draft, Level, Prop, Supports, Target};
use dragger_fyrox::build::{BuildMode, Price};
use dragger_fyrox::internal::point;
use fyrox::core::pool::Handle;
use fyrox::scene::node::Node;
use glam::DVec3;
use std::collections::HashSet;
use std::fmt::Debug;

const DEFAULT_WITHIN: f64 = 1e-3;
const TOUCHING: f64 = 1e-3;

/// What did not hold, a line for each.
#[derive(Default)]
struct Faults(Vec<String>);

impl Faults {
    fn note(&mut self, what: &str, expected: String, actual: String) {
        self.0.push(format!("{what}: expected {expected}, got {actual}"));
    }

    fn equal<T: PartialEq + Debug>(&mut self, what: &str, expected: Option<T>, actual: impl FnOnce() -> T) {
        if let Some((expected, actual)) =
            expected.map(|expected| (expected, actual())).filter(|(expected, actual)| expected != actual)
        {
            self.note(what, format!("{expected:?}"), format!("{actual:?}"));
        }
    }

    fn near(&mut self, what: &str, expected: Option<DVec3>, actual: DVec3, within: f64) {
        if let Some(expected) = expected.filter(|expected| !is_within(expected.distance(actual), within)) {
            self.note(
                what,
                format!("{} within {within}", triple(expected)),
                format!("{}, which is {:.5} away", triple(actual), expected.distance(actual)),
            );
        }
    }
}

/// A distance that is not a number is not within anything.
fn is_within(distance: f64, within: f64) -> bool {
    distance <= within
}

fn triple(vector: DVec3) -> String {
    let [x, y, z] = vector.to_array().map(|value| (value * 1e5).round() / 1e5 + 0.0);
    format!("({x}, {y}, {z})")
}

pub fn check(running: &dyn RunningHost, expected: &Expectation) -> Result<Vec<String>, Error> {
    let (nodes, mut faults) = (running.nodes()?, Faults::default());
    check_sight(running, expected)?;
    if let Some(name) = &expected.node {
        check_node(running, nodes.find(name)?, name, expected, &mut faults)?;
    }
    if let Some(names) = &expected.selection {
        let wanted: HashSet<Handle<Node>> = nodes.find_all(names)?.into_iter().collect();
        if wanted != running.selection().into_iter().collect() {
            let actual: Vec<String> = running.selection().into_iter().map(|node| nodes.reference(node)).collect();
            faults.note("selection", format!("{names:?}"), format!("{actual:?}"));
        }
    }
    let readout = observe::readout(running);
    if let Some(part) = expected
        .readout_contains
        .as_ref()
        .filter(|&part| !readout.as_ref().is_some_and(|readout| readout.contains(part)))
    {
        let actual = readout
            .as_ref()
            .map_or("none, because nothing is being dragged".to_owned(), |readout| format!("{readout:?}"));
        faults.note("readout", format!("one that contains {part:?}"), actual);
    }
    faults.equal("dragging", expected.dragging, || observe::is_dragging(running));
    faults.equal("pieces", expected.pieces, || {
        running.build_mode().map_or(0, |build| build.building().save(nodes.graph).pieces.len())
    });
    if let Some((wanted, build)) = expected.purse.as_ref().zip(running.build_mode()) {
        check_purse(wanted, build, &mut faults)?;
    }
    if expected.findings.is_some() || expected.errors.is_some() || expected.is_about_a_finding() {
        check_findings(running, expected, &mut faults)?;
    }
    if let Some(wanted) = &expected.refusal {
        let refusal = latest_refusal(running).unwrap_or_default();
        if !refusal.contains(wanted) || wanted.is_empty() != refusal.is_empty() {
            faults.note("refusal", format!("{wanted:?}"), format!("{refusal:?}"));
        }
    }
    if let Some((wanted, name)) = expected.strength_left.zip(expected.node.as_ref()) {
        let node = nodes.find(name)?;
        let of = |build: &BuildMode| {
            build.authority().strength_left(nodes.graph, build.building().piece_at(nodes.graph, node)?)
        };
        let left = running.build_mode().and_then(of);
        if !left.is_some_and(|left| (left - wanted).abs() <= expected.within.unwrap_or(1e-3)) {
            faults.note("strength_left", wanted.to_string(), left.map_or("none".to_owned(), |left| left.to_string()));
        }
    }
    if let Some(hint) = &expected.hint {
        let hints: Vec<String> = observe::hud(running)
            .unwrap_or_default()
            .hints
            .iter()
            .map(|(key, label)| format!("{key} {label}"))
            .collect();
        if !hints.contains(hint) {
            faults.note("hints", format!("{hint:?} among them"), format!("{hints:?}"));
        }
    }
    faults.equal("node_count", expected.node_count, || nodes.listed().len());
    faults.equal("props", expected.props, || observe::props(&nodes));
    faults.equal("undo_depth", expected.undo_depth, || running.undo_depth().unwrap_or(0));
    Ok(faults.0)
}

/// That of the latest `Request` step, or with none of what the player has last tried. It is empty if that was allowed.
fn latest_refusal(running: &dyn RunningHost) -> Option<String> {
    let own = running.build_mode().map(BuildMode::attempts).filter(|attempts| attempts.count > 0);
    let own = own.map(|attempts| attempts.last_refusal.clone().filter(|_| attempts.is_refused).unwrap_or_default());
    running.gameplay().and_then(|gameplay| gameplay.refusal.clone()).or(own)
}

fn check_purse(wanted: &Purse, build: &BuildMode, faults: &mut Faults) -> Result<(), Error> {
    let name = build.player().name.as_deref().unwrap_or_default();
    let has: Vec<(&str, i64)> = build.authority().cost().into_iter().flat_map(|cost| cost.purse(name)).collect();
    match wanted {
        Purse::OfOneResource(_) if has.len() > 1 => {
            let problem =
                format!("The purse has several resources. Name them, as in `purse: \"{} {}\"`.", has[0].1, has[0].0);
            return Err(Error::unusable(problem));
        }
        Purse::OfOneResource(amount) => faults.equal("purse", Some(*amount), || has.first().map_or(0, |only| only.1)),
        Purse::OfEach(text) => {
            let amounts = text.parse::<Price>().ok().filter(|amounts| !amounts.is_empty());
            let unreadable = || Error::unusable("Write the `purse` as in \"40 wood, 5 stone\".");
            for (resource, amount) in amounts.ok_or_else(unreadable)?.amounts() {
                let balance = || has.iter().find(|own| own.0 == resource).map_or(0, |own| own.1);
                faults.equal(resource, Some(amount.into()), balance);
            }
        }
    }
    Ok(())
}

/// Refuses an expectation whose subject is not there to look at. It would be compared with nothing, and might pass.
fn check_sight(running: &dyn RunningHost, expected: &Expectation) -> Result<(), Error> {
    let need = |is_seen: bool, fields: &[(&str, bool)], cause: &str| match fields
        .iter()
        .find(|(_, is_expected)| *is_expected && !is_seen)
    {
        Some((field, _)) => Err(Error::unusable(format!("`{field}` cannot be checked: {cause}"))),
        None => Ok(()),
    };
    const OWN: &str = "Look at a game's own with `Driver::with_plugin`.";
    let has_build_mode = running.build_mode().is_some();
    need(
        has_build_mode,
        &[
            ("pieces", expected.pieces.is_some()),
            ("purse", expected.purse.is_some()),
            ("strength_left", expected.strength_left.is_some()),
        ],
        &format!("this scene has no Build Site, and the scenario no `build`. {OWN}"),
    )?;
    need(
        has_build_mode || running.dragger().is_some(),
        &[
            ("dragging", expected.dragging.is_some()),
            ("readout_contains", expected.readout_contains.is_some()),
            ("hint", expected.hint.is_some()),
        ],
        &format!("the scenario has neither the dragger nor a `build` in this scene. {OWN}"),
    )?;
    need(
        running.undo_depth().is_some(),
        &[("undo_depth", expected.undo_depth.is_some()), ("selection", expected.selection.is_some())],
        &format!("the scenario has neither the dragger nor a `build` in this scene. {OWN}"),
    )?;
    need(
        latest_refusal(running).is_some(),
        &[("refusal", expected.refusal.is_some())],
        "nothing has been asked. Put a click with a piece in hand, or a `Request` step, before it.",
    )?;
    let Some(name) = &expected.node else { return Ok(()) };
    let node = running.nodes()?.find(name)?;
    need(
        running.gameplay().is_some_and(|gameplay| gameplay.heard(node).is_some()),
        &[("dragged", expected.dragged.is_some()), ("drag_ends", expected.drag_ends.is_some())],
        &format!("\"{name}\" has no listener. Give it `on_drag`, and use the game host."),
    )
}

fn check_findings(running: &dyn RunningHost, expected: &Expectation, faults: &mut Faults) -> Result<(), Error> {
    let found = audit::findings(running, TOUCHING, |_, _| {})?;
    let all: Vec<&Finding> = found.iter().map(|(_, finding)| finding).collect();
    let errors: Vec<&Finding> = all.iter().copied().filter(|finding| finding.severity == "error").collect();
    for (what, count, found) in [("findings", expected.findings, all), ("errors", expected.errors, errors)] {
        count
            .filter(|&count| count != found.len())
            .into_iter()
            .for_each(|count| faults.note(what, count.to_string(), format!("{found:?}")));
    }
    let Some(name) = expected.node.as_ref().filter(|_| expected.is_about_a_finding()) else { return Ok(()) };
    let (node, of) = (running.nodes()?.find(name)?, |what: &str| format!("{what} of \"{name}\""));
    let Some((_, finding)) = found.iter().find(|(prop, _)| *prop == node) else {
        faults.note(&of("the finding"), "one".to_owned(), "none".to_owned());
        return Ok(());
    };
    faults.equal(&of("fault"), expected.fault.map(|fault| fault.to_string()), || finding.kind.clone());
    faults.equal(&of("other"), expected.other.clone(), || finding.other.clone().unwrap_or_default());
    faults.equal(&of("reason"), expected.reason.clone(), || finding.reason.clone());
    let within = expected.within.unwrap_or(DEFAULT_WITHIN);
    if let Some(metres) = expected.metres.filter(|metres| !is_within((metres - finding.metres).abs(), within)) {
        faults.note(&of("metres"), format!("{metres} within {within}"), finding.metres.to_string());
    }
    Ok(())
}

/// The names of what holds a node, in order.
fn holders(running: &dyn RunningHost, node: Handle<Node>) -> Result<Vec<String>, Error> {
    let (nodes, index) = (running.nodes()?, audit::index(running)?);
    let holders = Supports::new(&index.targets(nodes.graph), &running.preferences().settings).holders(node);
    let name = |holder| if let Target::Prop(prop) = holder { nodes.name(prop) } else { "ground" }.to_owned();
    Ok(sorted(holders.into_iter().map(name).collect()))
}

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names
}

fn check_node(
    running: &dyn RunningHost,
    node: Handle<Node>,
    name: &str,
    expected: &Expectation,
    faults: &mut Faults,
) -> Result<(), Error> {
    let (nodes, within) = (running.nodes()?, expected.within.unwrap_or(DEFAULT_WITHIN));
    let of = |what: &str| format!("{what} of \"{name}\"");
    // An expected position is as near as an f32 can come to it.
    let stored = |triple| DVec3::from(triple).as_vec3().as_dvec3();
    faults.near(&of("position"), expected.position.map(stored), point(nodes.graph[node].global_position()), within);
    faults.near(&of("scale"), expected.scale.map(stored), point(**nodes.graph[node].local_transform().scale()), within);
    if let Some(rotation) = expected.rotation {
        let actual = nodes.rotation(node);
        let angle = 2.0 * (rotation.quat().inverse() * actual).xyz().length().min(1.0).asin();
        if !is_within(angle, within.max(1e-6)) {
            let show = |rotation: Rotation| format!("{:.3}° about {}", rotation.degrees, triple(rotation.axis.into()));
            let actual = format!("{}, which is {angle:.5} radians away", show(Rotation::of(actual)));
            faults.note(&of("rotation"), format!("{} within {within}", show(rotation)), actual);
        }
    }
    if let Some(parent) = &expected.parent {
        let wanted = if parent.is_empty() { nodes.root } else { nodes.find(parent)? };
        if wanted != nodes.graph[node].parent() {
            faults.note(
                &of("parent"),
                format!("{parent:?}"),
                nodes.parent_name(node).map_or("the root".to_owned(), |name| format!("{name:?}")),
            );
        }
    }
    let heard = running.gameplay().and_then(|gameplay| gameplay.heard(node)).unwrap_or_default();
    faults.near(&of("drag"), expected.dragged.map(|(x, y)| DVec3::new(x, y, 0.0)), heard.movement.extend(0.0), within);
    faults.equal(&of("drag_ends"), expected.drag_ends, || heard.ends);
    if let Some(names) = expected.rests_on.clone() {
        let actual = holders(running, node)?;
        faults.equal(&of("rests_on"), Some(sorted(names)), || actual);
    }
    if expected.resting.is_some() {
        let actual = holds(running, nodes, node, |prop, settings, others| rests(prop, TOUCHING, settings, others))?;
        faults.equal(&of("resting"), expected.resting, || actual);
    }
    if expected.stands.is_some() {
        let actual =
            holds(running, nodes, node, |prop, settings, others| dragger_core::stands(prop, settings, others))?;
        faults.equal(&of("stands"), expected.stands, || actual);
    }
    Ok(())
}

/// Asks a question about a node among the others.
fn holds(
    running: &dyn RunningHost,
    nodes: Nodes,
    node: Handle<Node>,
    question: impl Fn(&Prop<Handle<Node>>, &dragger_core::Settings, &Draft<dragger_fyrox::Targets>) -> bool,
) -> Result<bool, Error> {
    let (index, mut preferences) = (audit::index(running)?, running.preferences());
    let level = index.targets(nodes.graph);
    let mut others = Draft::new(&level);
    others.lift(node);
    // Whichever of a body's mesh and its collider the prop was put on counts.
    preferences.settings.targets = dragger_core::Targets::Both;
    let ask = |prop: Prop<Handle<Node>>| question(&prop, &preferences.settings, &others);
    let prop = level.prop(node).ok_or_else(|| {
        Error::unusable(format!("\"{}\" has no shape to rest or stand. Name a mesh or a body.", nodes.name(node)))
    })?;
    Ok(ask(prop.clone()) || ask(prop.with_dynamic(true)))
}
