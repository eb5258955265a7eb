//! `dragger place`.

use super::demo;
use crate::support::{Output, command, contents, output, repository, run};
use serde_json::Value;
use std::path::Path;

fn place(project: &Path, recipe: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    std::fs::write(project.join("recipe.ron"), recipe).unwrap();
    output(command().current_dir(project).args(["place", "recipe.ron", "--into", "data/demo.rgs"]).args(flags))
}

fn sample() -> String {
    std::fs::read_to_string(repository().join("tests/samples/recipe-v1.ron")).unwrap()
}

#[test]
fn a_seed_gives_one_room_however_the_file_was_saved() {
    let (project, text) = (demo(), sample());
    let room = place(project.path(), &text, &["--json"]).succeeded().stdout;
    let lines: Vec<Value> = room.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.len(), 8);
    assert_eq!(
        ["name", "item", "model", "on"].map(|field| lines[1][field].as_str().unwrap()),
        ["Desk 2", "Desk", "data/props/table.rgs", "Hall Floor"]
    );
    assert!(lines[1]["world"][13].as_f64().unwrap().abs() < 1e-4 && lines[1]["world"][12].as_f64().unwrap() > 11.0);
    assert_ne!(place(project.path(), &text, &["--json", "--seed", "4"]).succeeded().stdout, room);
    let retyped = format!(
        "\u{FEFF}{}",
        text.replace('\n', "\r\n").replace("count", "Count").replace("gap: 1.0", "gap: 1 /* m */")
    );
    let utf16: Vec<u8> = retyped.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(place(project.path(), utf16, &["--json", "--seed", "3"]).succeeded().stdout, room);
}

#[test]
fn out_has_the_new_props_alone_and_is_never_a_level() {
    let project = demo();
    let (project, level) = (project.path(), || contents(&project.path().join("data")));
    let before = level();
    for out in ["data/demo.rgs", "data/props/rug.rgs", "room.txt"] {
        assert_eq!(place(project, sample(), &["--out", out]).code, 2, "{out}");
    }
    place(project, sample(), &["--out", "room.rgs"]).succeeded();
    let placed = place(project, sample(), &["--out", "room.rgs", "--seed", "5", "--json"]).succeeded();
    assert!(level() == before);

    let scenario = format!(
        r#"(scene: "data/demo.rgs", nodes: [(name: "Room", shape: Model("room.rgs"))], {}, steps: [])"#,
        crate::support::CAMERA
    );
    std::fs::write(project.join("both.ron"), scenario).unwrap();
    output(command().arg("audit").arg(project.join("both.ron"))).succeeded();
    std::fs::write(project.join("alone.ron"), format!(r#"(scene: "room.rgs", {}, steps: [])"#, crate::support::CAMERA))
        .unwrap();
    let nodes = run(project.join("alone.ron"), &["--json"]).succeeded().reports().remove(0).nodes;
    for line in placed.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let node = nodes.iter().find(|node| line["name"] == node.name).unwrap();
        assert!(
            node.world
                .iter()
                .zip(0..)
                .all(|(&own, place)| (f64::from(own) - line["world"][place].as_f64().unwrap()).abs() < 1e-4)
        );
    }
    assert!(nodes.iter().all(|node| node.name != "Hall Floor"));
}

#[test]
fn each_fault_is_named_with_its_line() {
    let project = demo();
    let item = |name: &str, rest: &str| format!("(name: \"{name}\", models: [\"data/props/crate.rgs\"], {rest}),\n");
    let on = |pattern: &str| format!("rules: [On(\"{pattern}\")]");
    for (items, code, words) in [
        (
            item("A", &on("Flor")),
            2,
            "line 2: On(\"Flor\") matches no prop and no item. Correct the pattern; `*` stands for any text. The level has: Floor",
        ),
        (
            item("A", &on("Floor")) + &item("Bb", &on("Cc*")) + &item("Cc", &on("Bb*")),
            2,
            "line 3: Items wait on each other: \"Bb\" has On(\"Cc*\"), and \"Cc\" has On(\"Bb*\")",
        ),
        (
            item("A", &on("Floor")).replace("data/", &format!("{}/data/", project.path().display())),
            2,
            "by its path from the project's folder",
        ),
        (item("A", "rules: On(\"Floor\")"), 2, "line 2: `rules` is a list"),
        (item("A", "rules: [\nNear(\"Floor\")]"), 2, "Write Near(\"pattern\", metres)"),
        (item("A", &on("A*")), 2, "line 2: An item waits on itself"),
        (
            item("A", &on("Floor")).replace("[\"data/props/crate", "[\n\"data/props/crat"),
            2,
            "line 3: There is no file \"data/props/crat.rgs\"",
        ),
        (
            item("A", &on("Floor")).replace("data/props", ".."),
            2,
            "line 2: The path \"../crate.rgs\" leaves the project",
        ),
        (item("A", "rules: [\nOnn(\"Floor\")]"), 2, "line 3: There is no rule called `Onn`. Did you mean `On`?"),
        (item("A", "cuont: 2, rules: []"), 2, "Did you mean `count`?"),
        (item("A", "rules: [ClearOf(\"Floor\", 1)]"), 2, "line 2: No rule says where \"A\" goes"),
        (item("A", "rules: [Against(\"Deck\"),\nAround(\"Table\")]"), 2, "line 3: \"A\" cannot be both"),
        (item("A", &format!("gap: -1, {}", on("Floor"))), 2, "line 2: `gap` cannot be -1"),
        (
            item("A", &format!("count: 20000, each: true, {}", on("Stool*"))),
            2,
            "line 2: With \"A\" the recipe asks for 40000 props",
        ),
        (
            item("A", "rules: [On(\"Floor\"),\nClearOf(\"Deck\", 50)]"),
            1,
            "line 3: 1 of \"A\" cannot be placed: no free place meets ClearOf(\"Deck\", 50)",
        ),
        (item("A", &format!("count: 20000, {}", on("Stool"))), 1, "of \"A\" cannot be placed: On(\"Stool\")"),
    ] {
        let result = place(project.path(), format!("(items: [\n{items}])"), &[]);
        assert!(result.code == code && result.stderr.contains(words), "{items}{}", result.stderr);
    }
}

#[test]
fn the_benchmark_furnishes_ten_of_a_room() {
    let project = demo();
    std::fs::write(project.path().join("recipe.ron"), sample()).unwrap();
    let flags = ["bench", "--json", "--recipe", "recipe.ron", "--into", "data/demo.rgs"];
    let line: Value =
        serde_json::from_str(&output(command().current_dir(project.path()).args(flags)).succeeded().stdout).unwrap();
    assert_eq!((&line["props"], &line["props_x10"]), (&8.into(), &80.into()));
}
