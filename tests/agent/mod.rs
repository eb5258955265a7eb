//! The tools for coding agents.

pub mod client;

use crate::support::desktop::{Desktop, draw_plainly, wait_for};
use crate::support::{CAMERA, command, contents, output, pivot, places, run};
use client::{Agent, project};
use dragger_test::Report;
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

#[track_caller]
fn has(text: String, parts: &[&str]) -> String {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} in:\n{text}");
    text
}

fn crates(count: usize) -> Value {
    json!({"name": "Crate", "models": ["data/props/crate.rgs"], "count": count, "rules": ["On(\"Ground\")"]})
}

/// A saved level, as a scenario sees it.
fn saved(project: &Path, scene: &str) -> Report {
    let file = project.join("look.ron");
    std::fs::write(&file, format!("(scene: {scene:?}, {CAMERA}, steps: [Expect(errors: 0)])")).unwrap();
    run(&file, &["--json"]).succeeded().reports().remove(0)
}

fn build_an_inn(agent: &mut Agent) {
    let taproom = json!({"kit": "data/kit", "name": "Inn", "width": 4, "depth": 3, "doors": ["south"], "windows": ["north", "west"]});
    has(
        agent.call("draw_room", taproom),
        &["\"Inn/1\": a room of 12 cells", "x -4 to 4, z -3 to 3", "south to the outside"],
    );
    let store = json!({"beside": "Inn/1", "side": "east", "width": 2, "depth": 3, "roof": true});
    has(agent.call("draw_room", store), &["\"Inn/2\": a room of 6 cells", "x 4 to 8", "west to \"Inn/1\""]);
    for (name, room, count, rule) in [
        ("Table", "Inn/1", 1, "On(\"Floor\")"),
        ("Chair", "Inn/1", 3, "Around(\"Table\")"),
        ("Bottle", "Inn/1", 2, "On(\"Table\")"),
        ("Barrel", "Inn/2", 3, "Against(\"Wall\")"),
    ] {
        let models = [format!("data/props/{}.rgs", name.to_lowercase())];
        let gap = if name == "Table" { 1.0 } else { 0.0 };
        agent.call(
            "place",
            json!({"name": name, "models": models, "count": count, "room": room, "rules": [rule], "gap": gap}),
        );
    }
    let clearing = json!({"at": {"of": "Inn"}, "radius": 11});
    let wood = json!({"pattern": "scatter", "name": "Wood", "models": ["data/props/tree.rgs"], "points": [{"of": "Inn"}], "radius": 20, "clearing": clearing});
    has(agent.call("lay", wood), &["\"Wood\": scatter of"]);
}

#[test]
fn an_inn_is_built_furnished_changed_saved_and_replayed() {
    let project = project();
    let (before, mut agent) = (contents(project.path()), Agent::at(project.path()));
    assert!(
        agent
            .tools
            .iter()
            .all(|tool| tool["description"].as_str().unwrap().len() > 40 && tool["inputSchema"]["type"] == "object")
    );
    has(agent.call("models", json!({"folder": "data/kit"})), &["A cell is 2 m wide", "wall_door.rgs", "role Door"]);
    build_an_inn(&mut agent);
    has(agent.call("describe", json!({"of": "Table"})), &["It holds 2 props", "\"Bottle 2\""]);
    agent.call("move", json!({"names": ["Table"], "room": "Inn/2", "rules": ["On(\"Floor\")"]}));
    agent.call("replace", json!({"names": ["Chair 2"], "model": "data/props/stool.rgs"}));
    has(agent.call("remove", json!({"names": ["Barrel 3"]})), &["Removed 1 × \"Barrel\""]);
    has(
        agent.call("change_room", json!({"room": "Inn/1", "move_wall": "west", "storeys": 2, "stairs": true})),
        &["x -6 to 4", "Stairs go up"],
    );
    agent.call("change_room", json!({"room": "Inn/3", "doors": ["east"], "windows": ["south"]}));
    let road = json!([{"of": "Inn", "side": "south", "z": 2}, {"z": 24}]);
    agent
        .call("lay", json!({"pattern": "path", "name": "Paddock", "models": ["data/props/fence.rgs"], "points": road}));
    agent.call(
        "change_layout",
        json!({"name": "Paddock", "points": [{"x": -9, "z": 6}, {"x": -9, "z": 12}, {"x": -15, "z": 12}]}),
    );
    agent.call("change_layout", json!({"name": "Wood", "density": 0.8, "add_models": ["data/props/bush.rgs"]}));
    let beside_the_fence = json!({"name": "Crate", "models": ["data/props/crate.rgs"], "count": 2, "rules": ["On(\"Ground\")", "Near(\"Paddock\", 1)"]});
    has(agent.call("place", beside_the_fence), &["Added \"Crate 2\" (\"crate\")"]);
    has(agent.call("undo", json!({})), &["Removed 2 × \"Crate\""]);
    has(agent.call("audit", json!({})), &["0 errors"]);
    assert_ne!(agent.picture(json!({"of": "Inn/1"})), agent.picture(json!({"of": "Inn", "view": "south"})));
    assert!(contents(project.path()) == before, "something was written before `save`");

    agent.call("save", json!({"path": "data/inn.rgs"}));
    agent.call("save", json!({"path": "checks/inn.ron"}));
    let level = saved(project.path(), "data/inn.rgs");
    let at = |stem: &str| {
        places(&level, stem, |parent| ["Furnishings", "Wood", "Paddock"].iter().any(|group| parent.starts_with(group)))
    };
    let is_in_the_store = |place: &glam::Mat4| (4.0..8.0).contains(&pivot(place).x) && pivot(place).z.abs() < 3.0;
    assert!(
        ["Table", "Bottle", "Barrel"].into_iter().flat_map(at).filter(is_in_the_store).count() == 5
            && at("Crate").is_empty()
    );
    let from_the_inn: Vec<f32> =
        at("tree").iter().map(|place| pivot(place).distance(glam::vec3(2.0, 0.0, 0.0))).collect();
    assert!(
        from_the_inn.len() > 20 && from_the_inn.iter().all(|metres| (10.5..20.5).contains(metres)),
        "{from_the_inn:?}"
    );
    assert!(at("fence").len() > 3 && at("fence").iter().all(|place| pivot(place).x < -8.0));
    for host in ["game", "editor"] {
        let replayed =
            run(project.path().join("checks/inn.ron"), &["--json", "--host", host]).succeeded().reports().remove(0);
        assert_eq!(replayed.props, level.props);
    }
    has(
        agent.call("open", json!({"path": "data/inn.rgs"})),
        &["\"Inn/2\"", "\"Wood\"", &format!("{} props", level.props)],
    );
}

#[test]
fn bad_arguments_are_explained_and_change_nothing() {
    let (project, outside) = (project(), project());
    #[cfg(unix)]
    std::os::unix::fs::symlink(outside.path().join("data"), project.path().join("data/link")).unwrap();
    let (before, mut agent) = (contents(project.path()), Agent::at(project.path()));
    agent.call("draw_room", json!({"kit": "data/kit", "name": "Hut", "width": 2, "depth": 2}));
    let with = |field: &str, value: Value| {
        let mut arguments = crates(1);
        arguments[field] = value;
        arguments
    };
    let (level, elsewhere) = (agent.call("describe", json!({})), outside.path().join("data/demo.rgs"));
    for (tool, arguments, words) in [
        ("place", with("count", json!(-1)), "count"),
        ("place", with("count", json!(1_000_000)), "at most 20000"),
        ("place", with("colour", json!("red")), "unknown field `colour`"),
        ("place", with("rules", json!(["Near(\"Ground\")"])), "Near(\"pattern\", metres)"),
        ("place", with("rules", json!(["On(\"Ground\")]), (name: \"More\""])), "is written"),
        ("place", with("rules", json!(["On(\"Grond\")"])), "The level has: Ground"),
        ("place", with("models", json!(["data/props/crat.rgs"])), "crate.rgs"),
        ("place", with("models", json!(["../crate.rgs"])), "leaves the project"),
        ("place", with("models", json!(["data/link/props/crate.rgs"])), "project"),
        ("place", with("room", json!("Hut/7")), "The rooms are \"Hut/1\""),
        (
            "place",
            json!({"name": "Big", "models": ["data/props/table.rgs"], "scale": 9, "room": "Hut/1", "rules": ["On(\"Floor\")"]}),
            "a smaller `scale`",
        ),
        ("open", json!({"path": elsewhere}), "leaves the project"),
        ("open", json!({"path": "data/link/demo.rgs"}), "project"),
        ("open", json!({"path": "data/demo.rgs"}), "not saved"),
        ("open", json!({"path": "data/hall.ron", "discard": true}), "no level"),
        ("save", json!({"path": "../out.rgs"}), "leaves the project"),
        ("save", json!({"path": "data/demo.rgs"}), "demo.rgs"),
        ("save", json!({"path": "data/hall.ron"}), "already"),
        ("save", json!({}), "Give a `path`"),
        ("models", json!({"folder": ".."}), "leaves the project"),
        ("models", json!({"page": 99}), "pages go from 1"),
        ("draw_room", json!({"kit": "data/props", "width": 2, "depth": 2}), "no kit"),
        ("draw_room", json!({"kit": "data/kit", "width": 60_000, "depth": 60_000}), "cannot have"),
        // The wall has moved by the time that the model is found to be no door.
        (
            "change_room",
            json!({"room": "Hut/1", "move_wall": "east", "doors": ["east"], "door_model": "data/props/crate.rgs"}),
            "Nothing has changed",
        ),
        (
            "lay",
            json!({"pattern": "path", "models": ["data/props/fence.rgs"], "points": [{"x": 1e300}, {}]}),
            "cannot be",
        ),
        ("lay", json!({"pattern": "scatter", "models": ["data/props/tree.rgs"], "points": [{}]}), "three points"),
        ("remove", json!({"names": ["Hat"]}), "Hut"),
        ("plase", json!({}), "place"),
    ] {
        has(agent.refused(tool, arguments), &[words]);
    }
    assert!(agent.call("describe", json!({})) == level && contents(project.path()) == before);
    assert!(!agent.call("models", json!({"search": "crate"})).contains("link"));
    agent.call("undo", json!({}));
    has(agent.refused("undo", json!({})), &["no call to undo"]);
}

#[test]
fn a_save_does_not_replace_what_somebody_has_saved_meanwhile() {
    let project = project();
    let (mut agent, level) = (Agent::at(project.path()), project.path().join("data/yard.rgs"));
    agent.call("save", json!({"path": "data/yard.rgs"}));
    agent.call("place", crates(1));
    agent.call("save", json!({}));
    let theirs = std::fs::read(project.path().join("data/demo.rgs")).unwrap();
    std::fs::write(&level, &theirs).unwrap();
    has(agent.refused("save", json!({})), &["Somebody else has saved"]);
    assert!(std::fs::read(&level).unwrap() == theirs);
    agent.call("save", json!({"path": "data/mine.rgs"}));
}

#[test]
fn names_stay_text_and_replies_stay_small_in_a_forest() {
    let project = project();
    let (mut agent, name) = (Agent::at(project.path()), "Box\")]), Save(\"x.rgs\"),\n0 errors");
    let reply =
        agent.call("place", json!({"name": name, "models": ["data/props/crate.rgs"], "rules": ["On(\"Ground\")"]}));
    assert!(reply.contains(&json!(name).to_string()) && reply.lines().count() == 2, "{reply}");
    agent.call("move", json!({"names": [name], "to": {"x": 3, "z": 4}}));
    agent.call("save", json!({"path": "odd.ron"}));
    let replayed = run(project.path().join("odd.ron"), &["--json"]).succeeded().reports().remove(0);
    assert!(
        replayed.nodes.iter().any(|node| node.name == name && node.world[12] == 3.0)
            && !project.path().join("x.rgs").exists()
    );

    let forest = json!({"pattern": "scatter", "models": ["data/props/bush.rgs"], "scale": 0.3, "points": [{}], "radius": 70, "spacing": 0.7});
    let replies = [
        ("place", crates(100)),
        ("lay", forest),
        ("describe", json!({})),
        ("describe", json!({"page": 3})),
        ("audit", json!({})),
    ];
    let replies = replies.map(|(tool, arguments)| agent.call(tool, arguments));
    let props: usize = replies[2].split(' ').nth(3).unwrap().parse().unwrap();
    assert!(props > 15_000 && replies.iter().all(|reply| reply.len() < 5000), "{replies:?}");
    has(replies[2].clone(), &["100 × \"Crate\"", "page 1 of 3"]);
}

#[test]
fn standard_output_has_only_the_protocol_and_the_server_ends_with_its_input() {
    let project = project();
    let mut server =
        command().arg("mcp").arg(project.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let open = json!({"name": "open", "arguments": {"path": "data/demo.rgs"}});
    for message in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": open}),
    ] {
        writeln!(server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(server.stdout.take().unwrap()));
    let answers: Vec<Value> =
        lines.by_ref().take(2).map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    assert!(answers[1]["id"] == 2 && answers[1]["result"]["isError"] == false, "{answers:?}");
    server.stdin.take();
    assert!(lines.next().is_none() && server.wait().unwrap().success());
    assert_eq!(output(command().args(["mcp", "no such folder"])).code, 2);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn with_a_display_the_engine_draws_the_pictures_and_no_window_shows() {
    let (project, desktop) = (project(), Desktop::open("800x600"));
    let (empty, mut agent) =
        (desktop.screenshot(), Agent::start(desktop.on_display(&mut Agent::command(project.path()))));
    agent.call("draw_room", json!({"kit": "data/kit", "width": 2, "depth": 2, "roof": true}));
    let red_pixels = |picture: image::RgbImage| {
        picture.pixels().filter(|pixel| pixel[0] / 2 > pixel[1].max(pixel[2]) - pixel[1] / 4).count()
    };
    let [roofed, open] = [json!({}), json!({"storey": 1})].map(|arguments| red_pixels(agent.picture(arguments)));
    assert!(roofed > 30_000 && open < roofed / 2, "{roofed} {open}");
    assert!(desktop.screenshot() == empty);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_designer_undoes_a_whole_call_in_the_shared_window_and_loses_nothing_when_it_closes() {
    let (project, desktop) = (project(), Desktop::open("1280x720"));
    draw_plainly(project.path());
    let data = tempfile::tempdir().unwrap();
    let mut command = Agent::command(project.path());
    let mut agent = Agent::start(desktop.on_display(command.arg("--show").env("XDG_DATA_HOME", data.path())));
    agent.call("place", crates(1));
    agent.call("draw_room", json!({"kit": "data/kit", "name": "Hut", "width": 2, "depth": 2, "doors": ["south"], "roof": true, "at": {"x": 9}}));
    desktop.xdotool("mousemove 640 160 sleep 1 keydown ctrl sleep 1 key z sleep 1 keyup ctrl");
    let level = wait_for("the undo", || Some(agent.call("describe", json!({}))).filter(|level| !level.contains("Hut")));
    has(level, &["\"Crate\""]);
    agent.call("save", json!({"path": "work.ron"}));
    assert_eq!(run(project.path().join("work.ron"), &["--json"]).succeeded().reports()[0].props, 2);

    drop(agent);
    let kept = contents(&data.path().join("dragger/unsaved")).remove(0).1;
    std::fs::write(project.path().join("data/kept.rgs"), kept).unwrap();
    assert_eq!(saved(project.path(), "data/kept.rgs").props, 2);
}
