//! Where a scenario takes the product's word that props rest, parry is asked too.

use crate::support::{contents, judge, repository};
use dragger_core::RestOn;
use dragger_fyrox::internal::{own_profile, socket_name};
use dragger_test::{Driver, Error, Harness, Host, Scenario};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::collider::{Collider, ColliderShape};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::vec3;
use parry3d::bounding_volume::BoundingVolume;
use parry3d::math::Pose;
use parry3d::shape::TriMesh;
use std::path::Path;

struct Thing {
    name: String,
    node: Handle<Node>,
    shape: TriMesh,
    /// It is scenery, which need not rest on anything.
    is_fixed: bool,
    /// Its profile lets it into others.
    may_sink: bool,
    /// They may hold it in the air, or inside another.
    has_sockets: bool,
}

/// Each model, and each mesh and terrain that is not part of one.
fn things(graph: &Graph, reported: &[String], kit: &[String]) -> Vec<Thing> {
    let is_shown = |node: &Node| node.global_visibility() && (node.is_mesh() || node.is_terrain());
    let mut tops: Vec<Handle<Node>> = Vec::new();
    for (handle, _) in graph.pair_iter().filter(|(_, node)| is_shown(node)) {
        let is_reported = &mut |node: &Node| reported.iter().any(|name| name == node.name());
        // A kit piece is one thing, with its shutters and its door.
        let piece = graph.find_up(handle, &mut |node| own_profile(node).rest_on == Some(RestOn::Grid));
        tops.extend(
            piece.or_else(|| graph.find_up(handle, is_reported)).map(|(top, _)| top).filter(|top| !tops.contains(top)),
        );
    }
    let thing = |&node: &Handle<Node>| {
        let profile = own_profile(&graph[node]);
        let has_sockets = graph.traverse_iter(node).any(|(_, part)| socket_name(part).is_some());
        Thing {
            name: graph[node].name_owned(),
            node,
            shape: judge::triangles(graph, node),
            is_fixed: graph[node].is_terrain() || profile.locked == Some(true) || profile.audit == Some(false),
            has_sockets,
            may_sink: has_sockets
                || kit.iter().any(|start| graph[node].name().starts_with(start))
                || profile.rest_on == Some(RestOn::Grid)
                || profile.bedded == Some(true)
                || profile.sink.is_some_and(|sink| sink > 0.0),
        }
    };
    tops.iter().map(thing).collect()
}

fn plane() -> TriMesh {
    let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, z]| vec3(x, 0.0, z) * 200.0);
    TriMesh::new(corners.to_vec(), vec![[0, 1, 2], [0, 2, 3]]).unwrap()
}

/// What is wrong with one of the things, if anything.
fn fault(graph: &Graph, own: &Thing, all: &[Thing]) -> Option<String> {
    let is_within =
        |inner: &Thing, outer: &Thing| graph.traverse_handle_iter(outer.node).any(|node| node == inner.node);
    let reach = own.shape.local_aabb().loosened(0.01);
    let is_near = |other: &&Thing| {
        !is_within(own, other) && !is_within(other, own) && other.shape.local_aabb().intersects(&reach)
    };
    let near: Vec<&Thing> = all.iter().filter(is_near).collect();
    // A millimetre into a steep side takes several to rise out of.
    let shifted = [0.0, 0.004, -0.004].map(|rise| {
        let mut shape = own.shape.clone();
        shape.transform_vertices(&Pose::from_translation(vec3(0.0, rise, 0.0)));
        shape
    });
    let is_inside = |other: &&&Thing| {
        !own.may_sink && !other.may_sink && shifted.iter().all(|shape| judge::is_sunk(shape, &other.shape))
    };
    if let Some(other) = near.iter().find(is_inside) {
        return Some(format!("{} is inside {}", own.name, other.name));
    }
    let is_on_a_collider = || {
        let is_a_box = |node: &Node| {
            node.cast::<Collider>().is_some_and(|collider| matches!(collider.shape(), ColliderShape::Cuboid(_)))
        };
        let mut boxes = graph.pair_iter().filter(|(_, node)| is_a_box(node) && node.parent() != own.node);
        graph[own.node].is_rigid_body()
            && boxes.any(|(collider, _)| judge::touches(&own.shape, &judge::triangles(graph, collider)))
    };
    let is_held = own.has_sockets
        || judge::touches(&own.shape, &plane())
        || near.iter().any(|other| judge::touches(&own.shape, &other.shape))
        || is_on_a_collider();
    (!is_held).then(|| format!("{} touches nothing", own.name))
}

/// The faults of the named node, or of all that is not scenery. `kit` has how the names of kit pieces start.
fn faults(driver: &mut Driver, name: Option<&str>, kit: Vec<String>) -> Result<Vec<String>, Error> {
    let reported: Vec<String> = driver.report()?.nodes.into_iter().map(|node| node.name).collect();
    let top = name.map(|name| driver.node(name)).transpose()?;
    driver.with_scene(move |scene| {
        let (graph, all) = (&scene.graph, things(&scene.graph, &reported, &kit));
        let is_judged = |thing: &&Thing| {
            top.map_or(!thing.is_fixed, |top| graph.traverse_handle_iter(top).any(|node| node == thing.node))
        };
        assert!(all.iter().any(|thing| is_judged(&thing)), "there is nothing to judge");
        all.iter().filter(is_judged).filter_map(|thing| fault(graph, thing, &all)).collect()
    })
}

/// Each `Expect` of a scenario's text, from its first letter to its last bracket.
fn expectations(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    text.match_indices("Expect(").map(|(start, _)| {
        let mut depth = 0;
        let is_last = |letter: char| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            letter == ')' && depth == 0
        };
        start..start + text[start..].find(is_last).unwrap() + 1
    })
}

fn judge_scenario(file: &Path, text: &str) -> Result<(), Error> {
    let first = text.find("steps: [").unwrap() + "steps: [".len();
    // A pose that the file gives in numbers is its own judge.
    let first_move = first
        + text[first..]
            .lines()
            .take_while(|line| line.trim().is_empty() || line.trim().starts_with("Expect"))
            .map(|line| line.len() + 1)
            .sum::<usize>();
    let is_a_claim = |step: &std::ops::Range<usize>| {
        let has = |words: &str| text[step.clone()].contains(words);
        has("findings: 0")
            || ((has("resting: true") || has("stands: true")) && !has("position:") && step.start > first_move)
    };
    let mut steps = expectations(text).filter(is_a_claim).peekable();
    if steps.peek().is_none() {
        return Ok(());
    }
    let mut setting = text[..first].to_owned() + "])";
    if let Some(place) = setting.find("project: \"") {
        setting.insert_str(place + "project: \"".len(), &format!("{}/", file.parent().unwrap().display()));
    }
    let patterns = text.split("(pattern: \"").filter_map(|rest| rest.split_once("*\", rest_on: Grid"));
    let kit: Vec<String> = patterns.map(|(start, _)| start.to_owned()).collect();
    let steps: Vec<_> = steps.collect();
    let host = if text.contains("DragAsset") { Host::Editor } else { Host::Game };
    Harness::new(host, Scenario::parse(&setting)?).run(|driver| {
        let mut played = first;
        for step in steps {
            driver.play(text[played..step.end].trim_start_matches(','))?;
            played = step.end;
            let step = &text[step];
            let name = step.split("node: \"").nth(1).and_then(|rest| rest.split('"').next());
            let found = faults(driver, name.filter(|_| !step.contains("findings: 0")), kit.clone())?;
            assert!(found.is_empty(), "{step}: {found:?}");
        }
        Ok(())
    })
}

fn judge_scenarios(on_art: bool) {
    let mut failures = Vec::new();
    for (file, bytes) in
        ["tests/scenarios", "tests/on_art"].iter().flat_map(|folder| contents(&repository().join(folder)))
    {
        let text = String::from_utf8(bytes).unwrap();
        if text.contains("/shared/") == on_art {
            let outcome = judge_scenario(&file, &text);
            failures.extend(outcome.err().map(|error| format!("{}: {error}", file.display())));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn what_a_scenario_says_rests_touches_something_and_is_inside_nothing() {
    judge_scenarios(false);
}

#[test]
#[ignore = "needs ../shared"]
fn the_same_on_real_art() {
    judge_scenarios(true);
}

#[test]
fn the_judge_finds_a_gap_and_an_overlap() -> Result<(), Error> {
    let nodes = r#"(name: "High", shape: Box(1, 1, 1), position: (0, 0.51, 0)),
        (name: "Rock", shape: Box(1, 1, 1), position: (3, 0.5, 0), profile: (locked: true)),
        (name: "Deep", shape: Box(0.4, 0.4, 0.4), position: (3, 1.19, 0))"#;
    Harness::new(Host::Game, crate::support::stage(nodes, "")).run(|driver| {
        assert_eq!(faults(driver, None, Vec::new())?, ["High touches nothing", "Deep is inside Rock"]);
        Ok(())
    })
}
