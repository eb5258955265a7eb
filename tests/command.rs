//! What `dragger run` prints, writes and exits with.

use crate::support::{CAMERA, CRATE, Output, SLAB, command, contents, output, repository};
use std::path::Path;

fn write(folder: &Path, name: &str, fields: &str) {
    std::fs::write(folder.join(name), format!("Scenario(\n{CAMERA},\n{fields}\n)")).unwrap();
}

fn run_in(folder: &Path, arguments: &[&str]) -> Output {
    output(command().arg("run").args(arguments).current_dir(folder))
}

fn steps(steps: &str) -> String {
    format!("nodes: [{SLAB}, {CRATE}],\nsteps: [\n{steps}]")
}

#[test]
fn a_wrong_expectation_exits_with_1_and_explains_itself() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        "a.ron",
        &steps(
            "Press(0.2, 1, -0.1),\nAimAt(4, 0.5, 1),\nRelease,\nExpect(node: \"Crate\", position: (4, 2, 1), undo_depth: 3)",
        ),
    );
    let output = run_in(folder.path(), &["a.ron"]);
    assert_eq!(output.code, 1);
    for part in [
        "a.ron: line 8: step 4",
        "position of \"Crate\": expected (4, 2, 1) within 0.001, got (4, 1, 1)",
        "undo_depth: expected 3, got 1",
        "target Slab at (4.0000, 0.5000, 1.0000), normal (0.0000, 1.0000, 0.0000), snap Grid",
    ] {
        assert!(output.stderr.contains(part), "{part} is not in {}", output.stderr);
    }
}

#[test]
fn every_kind_of_expectation_can_fail() {
    let folder = tempfile::tempdir().unwrap();
    for fields in [
        r#"node: "Crate", rotation: (axis: (0, 1, 0), degrees: 0.1)"#,
        r#"node: "Crate", scale: (1, 1.01, 1)"#,
        r#"node: "Crate", parent: "Slab""#,
        r#"node: "Crate", resting: false"#,
        r#"node: "Cloud", resting: true"#,
        r#"selection: ["Crate"]"#,
        r#"readout_contains: "Drag""#,
        "dragging: true",
        "node_count: 4",
    ] {
        let cloud = r#"(name: "Cloud", shape: Box(1, 1, 1), position: (4, 1.002, 0))"#;
        write(folder.path(), "a.ron", &format!("nodes: [{SLAB}, {CRATE}, {cloud}], steps: [Expect({fields})]"));
        assert_eq!(run_in(folder.path(), &["a.ron"]).code, 1, "{fields}");
    }
}

#[test]
fn unusable_input_exits_with_2_and_names_the_place_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("barrel.glb"), "not a model").unwrap();
    std::fs::write(folder.path().join("broken.rgs"), "not a scene").unwrap();
    let node = |fields: &str| format!("steps: [],\n\nnodes: [(name: \"A\", {fields})]");
    let cases = [
        (steps("Pres(0, 1, 0)"), "no step called `Pres`. Did you mean `Press`?"),
        (steps("Expect(nod: \"Crate\")"), "Did you mean `node`?"),
        (steps("Expect(position: (0, 0, 0))"), "Add `node"),
        (steps("Expect()"), "checks nothing"),
        (steps("Tap(\"Escpae\")"), "Did you mean `Escape`?"),
        (steps("Select([\"Crat\"])"), "no node called \"Crat\". Did you mean `Crate`?"),
        (steps("Press(2, 16, 20)"), "behind the camera"),
        (steps("PressPixel(2000, 5)"), "outside the 1280×720 viewport"),
        (steps("Press(NaN, 0, 0)"), "finite"),
        (steps("Wait(-1)"), "Use 0 to 3600"),
        (steps("Save(\"../out.rgs\")"), "leaves the project"),
        (steps("Click(\"Nowhere\")"), "No visible widget"),
        (steps("Settings(grid_sise: 2)"), "Did you mean `grid_size`?"),
        (steps("Wheel(0,5)"), "decimal comma"),
        (node("shape: Model(\"barel.glb\")"), "Did you mean `barrel.glb`?"),
        (node("shape: Model(\"barrel.glb\")"), "not a model that Fyrox can load"),
        (node("shape: Model(\"../barrel.glb\")"), "leaves the project"),
        (node("shape: Cube(1)"), "no shape called `Cube`"),
        (node("shape: Triangles([(0, 0, 0)])"), "three for each"),
        (node("postion: (0, 0, 0)"), "Did you mean `position`?"),
        (node("parent: \"B\""), "no node called \"B\""),
        (node("profile: (lockd: true)"), "Did you mean `locked`?"),
        ("nodes: [(name: \"A\"), (name: \"A\")],\n\nsteps: [Select([\"A\"])]".to_owned(), "Say which: \"A#1\""),
        ("steps: [],\n\nscene: \"broken.rgs\"".to_owned(), "not a scene that Fyrox can load"),
        ("steps: [],\n\nsettings: (drag_threshold_px: 0)".to_owned(), "from 1 to 50"),
        ("steps: [],\n\nsteps: []".to_owned(), "given twice"),
        ("steps: [],\n\nversion: 3".to_owned(), "Update Dragger"),
    ];
    for (fields, cause) in cases {
        write(folder.path(), "a.ron", &fields);
        let output = run_in(folder.path(), &["a.ron", "--json"]);
        assert!(
            output.stderr.contains("a.ron: line 5:") && output.stderr.contains(cause),
            "{fields} gave {}",
            output.stderr
        );
        assert_eq!((output.code, output.stdout.as_str()), (2, ""), "{fields}");
    }
    for (bytes, cause) in [
        (&b"{\"nodes\": []}"[..], "not valid RON"),
        (b"\xff\x00\xc3", "not UTF-8"),
        (b"(\0)\0", "byte order mark. Save it as UTF-8"),
        (b"\0(\0)", "byte order mark"),
        (b"", "empty"),
    ] {
        std::fs::write(folder.path().join("a.ron"), bytes).unwrap();
        let output = run_in(folder.path(), &["a.ron", "--host", "editor"]);
        assert!(output.code == 2 && output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn one_failure_does_not_stop_the_rest_and_junit_has_them_all() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        "a.ron",
        "nodes: [(name: \"<b>&\\u{1}\")], steps: [Expect(node: \"<b>&\\u{1}\", position: (1, 0, 0))]",
    );
    write(folder.path(), "c.ron", "steps: []");
    let output = run_in(folder.path(), &["a.ron", "b.ron", "c.ron", "--junit", "out/report.xml"]);
    let lines: Vec<&str> = output.stdout.lines().map(|line| line.split(" (").next().unwrap()).collect();
    assert_eq!(
        lines,
        ["[1/3] FAILED a.ron", "[2/3] UNUSABLE b.ron", "[3/3] ok c.ron", "1 passed, 1 failed, 1 unusable"]
    );
    assert_eq!(output.code, 2);
    let xml = std::fs::read_to_string(folder.path().join("out/report.xml")).unwrap();
    assert!(xml.contains(r#"tests="3" failures="1" errors="1""#) && xml.contains("&lt;b&gt;&amp;"), "{xml}");
    assert!(!xml.contains("<b>") && !xml.contains('\u{1}'));
}

#[test]
fn the_report_has_the_fields_of_the_format() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        "a.ron",
        &format!("nodes: [{CRATE}], steps: [Press(0.2, 1, -0.1), AimAt(4, 0, 1), Snapshot(\"held\"), Release]"),
    );
    let stdout = run_in(folder.path(), &["a.ron", "--json"]).succeeded().stdout;
    let [held, end]: [serde_json::Value; 2] =
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<_>>().try_into().unwrap();
    let world = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 4.0, 0.5, 1.0, 1.0];
    let expected = serde_json::json!({"file": "a.ron", "host": "game", "label": "end", "dragging": false, "readout": null,
        "selection": ["Crate"], "undo_depth": 1, "props": 1, "nodes": [{"name": "Crate", "parent": null, "world": world}]});
    assert_eq!(end, expected);
    assert_eq!(held["readout"], "Drag  |  Snap: Grid  |  X 4.000  Y 0.500  Z 1.000  |  Moved 4.123 m");
    let placement = &held["placement"];
    assert_eq!([&placement["target"], &placement["snap"]], ["ground", "Grid"]);
    assert_eq!(
        (&placement["normal"], &placement["blocked_by"]),
        (&serde_json::json!([0.0, 1.0, 0.0]), &serde_json::Value::Null)
    );
}

#[test]
fn only_a_save_writes_into_the_project_and_what_it_writes_loads() {
    for host in ["game", "editor"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::copy(repository().join("assets/data/props/stool.rgs"), folder.path().join("tabouret é.rgs")).unwrap();
        let drag = "nodes: [(name: \"Stool\", shape: Model(\"tabouret é.rgs\"), profile: (sink: 0.25))], steps: [Press(0, 0.53, 0), AimAt(3, 0, 1), Release";
        write(folder.path(), "a.ron", &format!("{drag}, Tap(\"Ctrl+S\")]"));
        write(folder.path(), "b.ron", &format!("{drag}, Save(\"maps\\\\out.rgs\")]"));
        let again = "Expect(node: \"Stool\", position: (3, -0.25, 1)), Press(3, 0.28, 1), AimAt(0, 0, 0), Expect(node: \"Stool\", position: (0, -0.25, 0))";
        write(folder.path(), "c.ron", &format!("scene: \"maps/out.rgs\", steps: [{again}]"));
        let before = contents(folder.path());
        run_in(folder.path(), &["a.ron", "--host", host]).succeeded();
        assert!(contents(folder.path()) == before, "{host}");
        run_in(folder.path(), &["b.ron", "c.ron", "--host", host]).succeeded();
    }
}

#[test]
fn a_run_that_takes_too_long_is_stopped() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.ron", "steps: [Wait(3600)]");
    let output = run_in(folder.path(), &["a.ron", "--host", "editor", "--timeout", "1"]);
    assert!(
        output.code == 2 && output.stderr.contains("a.ron: The run was stopped after 1 seconds"),
        "{}",
        output.stderr
    );
}
