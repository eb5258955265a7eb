//! What is past a limit is refused, and names are only ever text.

use crate::support::{CAMERA, CRATE, output, run, stage};
use dragger_test::{Error, Harness, Host};
use fyrox::graph::SceneGraph;
use fyrox::gui::text::Text;
use std::process::Command;

#[test]
#[cfg(target_os = "linux")]
fn a_file_past_a_limit_is_refused_within_a_gigabyte() {
    let many = |item: &str, count: usize| format!("[{}]", item.repeat(count));
    let terrain = |heights: String| {
        format!("steps: [], nodes: [(name: \"T\", shape: Terrain(size: (1, 1), heights: {heights}))]")
    };
    let child = |depth: usize| format!("(name: \"{depth}\", parent: \"{}\"),", depth - 1);
    let cases = [
        (format!("steps: [] {}", " ".repeat(64 << 20)), "limit of 64 MiB"),
        (format!("steps: {}", "[".repeat(100_000)), "nested more than 32 deep"),
        (format!("steps: [], nodes: {}", many("(),", 200_001)), "at most 200000 nodes"),
        (format!("steps: {}", many("Undo,", 1_000_001)), "at most 1000000 steps"),
        (format!("steps: [Pick({})]", many("0,", 30_000_000)), "at most 4000000 items"),
        // Each is refused before the parser would meet the fault at its start.
        (format!("steps: ?, {}", terrain(many(&(many("0,", 2050) + ","), 2050))), "from 2 to 2049"),
        (format!("steps: ?, viewport: {}", many("0,", 4_000_001)), "at most 4000000 items"),
        (format!("steps: [], {}", "a: 0,".repeat(1001)), "at most 1000 fields"),
        (terrain(many("[0, 0],", 2050)), "from 2 to 2049"),
        (
            format!("steps: [], nodes: [(name: \"0\"), {}]", (1..=256).map(child).collect::<String>()),
            "at most 256 deep",
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (fields, cause) in cases {
        std::fs::write(folder.path().join("a.ron"), format!("({CAMERA}, {fields})")).unwrap();
        let mut capped = Command::new("sh");
        capped.args(["-c", r#"ulimit -v 1048576 && exec "$0" run a.ron"#, env!("CARGO_BIN_EXE_dragger")]);
        let output = output(capped.current_dir(&folder));
        assert!(output.code == 2 && output.stderr.contains(cause), "{cause}: {}", output.stderr);
    }
}

#[test]
fn a_drag_stops_copying_at_its_limit_and_keeps_what_it_has() -> Result<(), Error> {
    Harness::new(Host::Game, stage(CRATE, "")).run(|driver| {
        let node = driver.node("Crate")?;
        driver.with_scene(move |scene| {
            for _ in 0..33_400 {
                let part = fyrox::scene::pivot::PivotBuilder::new(Default::default()).build(&mut scene.graph);
                scene.graph.link_nodes(part, node);
            }
        })?;
        driver.play(
            r#"Press(0.2, 1, -0.1), AimAt(2, 0, 0), Tap("Ctrl+D"), AimAt(4, 0, 0), Tap("Ctrl+D"), AimAt(6, 0, 0)"#,
        )?;
        assert!(!driver.report()?.readout.unwrap().contains("at most"));
        driver.play(
            r#"Tap("Ctrl+D"), Expect(readout_contains: "at most 100000 nodes"), Release, Expect(node_count: 100203)"#,
        )
    })
}

#[test]
fn a_name_is_plain_text_in_the_hints_the_json_and_junit() -> Result<(), Error> {
    const NAME: &str = "[b]</testcase>\"&{0}\\[/b]";
    let nodes = format!("{CRATE}, (name: {NAME:?}, shape: Box(9, 0.1, 9), position: (7, 0.7, 0))");
    let fields = "camera: (eye: (2, 0.5, 14), target: (2, 0, 0)), settings: (overlap: Refuse)";
    let drag = "Press(0.2, 0.6, 0.5), AimAt(6, 0, 0)";
    Harness::new(Host::Editor, stage(&nodes, fields)).run(|driver| {
        driver.play(drag)?;
        let shown = driver
            .with_ui(|ui| ui.find_by_name_from_root("DraggerReadout").unwrap().1.cast::<Text>().unwrap().text())?;
        assert!(shown.ends_with(&format!("Blocked by {NAME}")), "{shown}");
        Ok(())
    })?;

    let folder = tempfile::tempdir().unwrap();
    let (file, junit) = (folder.path().join("a.ron"), folder.path().join("report.xml"));
    let steps = format!(r#"{drag}, Snapshot("held"), Expect(node: {NAME:?}, position: (0, 0, 0))"#);
    std::fs::write(&file, format!("(nodes: [{nodes}], {fields}, steps: [{steps}])")).unwrap();
    let report = run(&file, &["--json", "--junit", junit.to_str().unwrap()]).reports().remove(0);
    assert_eq!((report.nodes[1].name.as_str(), report.placement.unwrap().blocked_by.unwrap().as_str()), (NAME, NAME));
    let xml = std::fs::read_to_string(junit).unwrap();
    assert!(xml.matches("</testcase>").count() == 1 && xml.contains("[b]&lt;/testcase&gt;&quot;&amp;{0}"), "{xml}");
    Ok(())
}
