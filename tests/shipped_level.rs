//! The audit on a level that was shipped, and was made without the plugin. `HARM_SEED` chooses other props to harm.

use crate::support::{judge, shared, stage};
use dragger_core::{Draft, Level};
use dragger_fyrox::{Change, SceneIndex};
use dragger_test::{Driver, Error, Finding, Harness, Host};
use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::node::Node;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

fn on_drake(test: impl FnOnce(&mut Driver) -> Result<(), Error> + Send) -> Result<(), Error> {
    let fields = format!("project: {:?}, scene: \"data/maps/drake.rgs\"", shared("assets/fish-folly"));
    Harness::new(Host::Game, stage("", &fields)).run(test)
}

type Placed = (Handle<Node>, String, [f32; 3]);

fn props(driver: &mut Driver) -> Result<Vec<Placed>, Error> {
    driver.with_scene(|scene| {
        let graph = &scene.graph;
        let props = SceneIndex::new(graph, graph.get_root()).targets(graph).props();
        props.into_iter().map(|prop| (prop, graph[prop].name_owned(), graph[prop].global_position().into())).collect()
    })
}

fn errors(driver: &Driver) -> Result<Vec<Finding>, Error> {
    Ok(driver.audit(1e-3, |_, _| {})?.into_iter().filter(|finding| finding.severity == "error").collect())
}

#[test]
#[ignore = "needs ../shared"]
fn few_of_its_props_are_errors_and_fix_all_moves_few() -> Result<(), Error> {
    on_drake(|driver| {
        let (before, found) = (props(driver)?, errors(driver)?);
        assert!(before.len() > 600 && found.len() * 20 <= before.len(), "{found:#?}");
        driver.play("Do(FixAll), Expect(undo_depth: 1)")?;
        let moved = props(driver)?.iter().zip(&before).filter(|(now, then)| now != then).count();
        let left = errors(driver)?;
        println!("{} of {} are errors, and Fix All moves {moved}", found.len(), before.len());
        assert!(moved > 0 && moved * 20 <= before.len(), "{moved}");
        assert!(left.len() < found.len() && left.iter().all(|finding| !finding.fixable), "{left:?}");
        Ok(())
    })
}

#[test]
#[ignore = "needs ../shared"]
fn props_that_are_lifted_twinned_or_buried_are_errors() -> Result<(), Error> {
    on_drake(|driver| {
        let seed = std::env::var("HARM_SEED").map_or(15, |text| text.parse().unwrap());
        let (mut random, found) = (StdRng::seed_from_u64(seed), driver.audit(1e-3, |_, _| {})?);
        let of = |name: &str, at: [f32; 3]| found.iter().find(|finding| finding.node == name && finding.position == at);
        let mut standing = props(driver)?;
        // What hovers on purpose, as the cannons do, is no more wrong at another height.
        standing.retain(|(_, name, at)| {
            of(name, *at).is_none_or(|finding| finding.severity != "error" && finding.kind != "floating")
        });
        // One that has others beneath its node would take them along.
        let all = props(driver)?;
        let standing = driver.with_scene(move |scene| {
            let is_parent = |prop| {
                all.iter().any(|(other, ..)| {
                    *other != prop && scene.graph.traverse_handle_iter(prop).any(|node| node == *other)
                })
            };
            let is_a_sheet = |prop| judge::triangles(&scene.graph, prop).local_aabb().extents().y < 0.1;
            standing.into_iter().filter(|(prop, ..)| !is_parent(*prop) && !is_a_sheet(*prop)).collect::<Vec<_>>()
        })?;
        let mut harmed = Vec::new();
        for (turn, (prop, name, _)) in standing.choose_multiple(&mut random, 30).cloned().enumerate() {
            let lift = random.gen_range(0.2..0.8);
            let at = driver.with_scene(move |scene| {
                let graph = &mut scene.graph;
                let height = judge::triangles(graph, prop).local_aabb().extents().y;
                let parent = graph[prop].parent();
                if turn % 3 == 1 {
                    // Fyrox's own copy drops a skinned mesh's bones.
                    let mut index = SceneIndex::new(graph, graph.get_root());
                    let level = index.targets(graph);
                    let mut draft = Draft::new(&level);
                    draft.add(None, level.prop(prop).unwrap().placement());
                    Change::apply(&draft.into_plan("Twin"), graph, &mut index);
                }
                let to_parent = graph[parent].global_transform().try_inverse().unwrap();
                let by = to_parent.transform_vector(&(Vector3::y() * [lift, 0.0, -height - 0.05][turn % 3]));
                graph[prop].local_transform_mut().offset(by);
                graph.update_hierarchical_data();
                <[f32; 3]>::from(graph[prop].global_position())
            })?;
            harmed.push((name, at, ["lifted", "twinned", "buried"][turn % 3]));
        }
        let found = driver.audit(1e-3, |_, _| {})?;
        let of = |name: &str, at: [f32; 3]| {
            found.iter().filter(|finding| finding.node.starts_with(name) && finding.position == at).collect::<Vec<_>>()
        };
        let missed =
            harmed.iter().filter(|(name, at, _)| of(name, *at).iter().all(|finding| finding.severity != "error"));
        let missed: Vec<String> =
            missed.map(|(name, at, harm)| format!("{name} at {at:?}, {harm}: {:?}", of(name, *at))).collect();

        println!("{} of 30 are errors", 30 - missed.len());
        assert!(missed.len() <= 2, "{missed:#?}");
        Ok(())
    })
}
