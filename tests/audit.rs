//! The audit: its command, its panel and its figures.

use crate::support::{CAMERA, Output, command, contents, judge, output, shared, stage};
use dragger_test::{Driver, Error, Finding, Harness, Host};
use fyrox::core::algebra::Vector3;
use fyrox::graph::SceneGraph;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use std::path::Path;

const FAULTS: &str = r#"(name: "Floor", shape: Box(30, 1, 30), position: (0, -0.5, 0)),
    (name: "High", shape: Box(1, 1, 1), position: (0, 0.8, 0)), (name: "Deep", shape: Sphere(0.5), position: (3, 0.3, 0)),
    (name: "Big", shape: Box(2, 2, 2), position: (6, 1, 0)), (name: "Small", shape: Box(1, 1, 1), position: (7.25, 0.5, 0)),
    (name: "Hair", shape: Box(1, 1, 1), position: (-3, 0.5005, 0))"#;

type Brief = (String, String, f64, Option<String>);

fn audit(file: &Path, flags: &[&str]) -> (Output, Vec<Brief>) {
    let output = output(command().arg("audit").arg(file).arg("--json").args(flags));
    let findings = output.stdout.lines().map(|line| serde_json::from_str::<Finding>(line).unwrap());
    let brief =
        findings.map(|found| (found.node, found.kind, (found.metres * 1e3).round() / 1e3, found.other)).collect();
    (output, brief)
}

#[test]
fn the_command_lists_each_fault_once_and_a_baseline_accepts_them() {
    let folder = tempfile::tempdir().unwrap();
    let (file, baseline) = (folder.path().join("level.ron"), folder.path().join("baseline.jsonl"));
    let write = |nodes: &str| {
        std::fs::write(&file, format!("(nodes: [{nodes}], {CAMERA}, steps: [Expect(node_count: 0)])")).unwrap()
    };
    write(FAULTS);
    let (listed, found) = audit(&file, &[]);
    let expected =
        [("High", "floating", 0.3, "Floor"), ("Deep", "sunk", 0.2, "Floor"), ("Small", "overlapping", 0.25, "Big")];
    assert_eq!(
        found,
        expected.map(|(node, kind, metres, other)| (node.into(), kind.into(), metres, Some(other.into()))),
        "{}",
        listed.stderr
    );
    assert_eq!(listed.code, 1);
    assert_eq!(
        [audit(&file, &["--tolerance", "0.26"]).1.len(), audit(&file, &["--tolerance", "0.0001"]).1.len()],
        [1, 4]
    );

    let baseline = baseline.to_str().unwrap();
    audit(&file, &["--write-baseline", baseline]).0.succeeded();
    audit(&file, &["--baseline", baseline]).0.succeeded();
    write(&FAULTS.replace("0.8, 0", "0.805, 0"));
    assert_eq!(audit(&file, &["--baseline", baseline]).1.len(), 1);

    std::fs::write(baseline, "\n{").unwrap();
    let (broken, _) = audit(&file, &["--baseline", baseline]);
    assert!(broken.code == 2 && broken.stderr.contains("line 2"), "{}", broken.stderr);
    std::fs::write(folder.path().join("junk.rgs"), "junk").unwrap();
    assert_eq!(audit(&folder.path().join("junk.rgs"), &[]).0.code, 2);
}

/// The audit has a thread of its own, which simulated time does not wait for.
fn await_widget(driver: &mut Driver, name: &str) -> Result<(), Error> {
    let start = std::time::Instant::now();
    while driver.widget_pixel(name).is_err() {
        assert!(start.elapsed().as_secs() < 120, "{name} never came");
        driver.wait(0.1)?;
    }
    driver.wait(0.2)
}

fn ghosts(driver: &mut Driver) -> Result<usize, Error> {
    driver.with_scene(|scene| {
        scene.graph.find_by_name_from_root("Dragger Ghosts").map_or(0, |(_, group)| group.children().len())
    })
}

#[test]
fn the_panel_frames_a_finding_and_fixes_one_or_all() -> Result<(), Error> {
    let cup = r#"(name: "Cup", shape: Box(0.1, 0.1, 0.1), position: (7.3, 1.05, 0))"#;
    Harness::new(Host::Editor, stage(&format!("{FAULTS}, {cup}"), "")).run(|driver| {
        driver.play(r#"Click("DraggerSettings"), Click("Audit"), Click("Run Audit")"#)?;
        await_widget(driver, "DraggerFinding3")?;
        driver.play(r#"Click("DraggerFinding2"), Expect(selection: ["Deep"]), Click("DraggerFix1")"#)?;
        driver.play(r#"Expect(node: "High", position: (0, 0.5, 0), findings: 2, undo_depth: 2), Click("Fix All")"#)?;
        await_widget(driver, "Move Them")?;
        assert_eq!(ghosts(driver)?, 3);
        driver.play(r#"Expect(findings: 2, undo_depth: 2), Click("Leave Them"), Expect(findings: 2)"#)?;
        assert_eq!(ghosts(driver)?, 0);
        driver.play(r#"Click("Fix All")"#)?;
        await_widget(driver, "Move Them")?;
        driver.play(
            r#"Click("Move Them"), Expect(node: "Small", position: (7.5, 0.5, 0), findings: 0, undo_depth: 3)"#,
        )?;
        driver.play(r#"Expect(node: "Cup", position: (7.55, 1.05, 0)), Undo, Expect(findings: 2)"#)
    })
}

#[test]
fn the_panel_folds_notes_filters_and_ignores() -> Result<(), Error> {
    let more = r#"(name: "High 2", shape: Box(1, 2, 1), position: (-6, 1.3, 0)), (name: "Slight", shape: Box(1, 3, 1), position: (-9, 1.505, 0))"#;
    Harness::new(Host::Editor, stage(&format!("{FAULTS}, {more}"), "")).run(|driver| {
        let rows = |driver: &mut Driver| driver.wait(0.2).map(|()| (1..9).take_while(|row| driver.widget_pixel(&format!("DraggerFinding{row}")).is_ok()).count());
        driver.play(r#"Click("DraggerSettings"), Click("Audit"), Click("Run Audit")"#)?;
        await_widget(driver, "Errors: 4. Notes: 1.")?;
        assert_eq!(rows(driver)?, 4);
        driver.play(r#"Click("Show Notes"), Wait(0.2), Click("DraggerFinding5"), Expect(selection: ["Slight"]), Click("Selection Only")"#)?;
        assert_eq!(rows(driver)?, 1);
        driver.play(r#"Click("Selection Only"), Click("Ignore Prop"), Expect(findings: 4)"#)?;
        await_widget(driver, "Errors: 4. Notes: 0.")?;
        driver.play(r#"Click("DraggerAuditSearch"), Type("HIGH")"#)?;
        assert_eq!(rows(driver)?, 2);
        driver.play(r#"Click("DraggerFinding1"), Click("Ignore Model"), Expect(findings: 2), Undo, Expect(findings: 4)"#)
    })
}

#[test]
fn notes_can_be_left_out_and_a_baseline_accepts_only_what_it_lists() {
    let folder = tempfile::tempdir().unwrap();
    let (file, baseline) = (folder.path().join("level.ron"), folder.path().join("baseline.jsonl"));
    let write = |nodes: &str| {
        let nodes = format!(
            r#"(name: "Floor", shape: Box(30, 1, 30), position: (0, -0.5, 0), profile: (locked: true)), {nodes}"#
        );
        std::fs::write(&file, format!("(nodes: [{nodes}], {CAMERA}, steps: [])")).unwrap()
    };
    let block = |name: &str, size: f64, x: f64, y: f64| {
        format!(r#"(name: "{name}", shape: Box({size}, {size}, {size}), position: ({x}, {y}, 0)),"#)
    };
    let against = |lines: &str| {
        std::fs::write(&baseline, lines).unwrap();
        audit(&file, &["--baseline", baseline.to_str().unwrap()])
    };
    write(&block("Slight", 1.0, 0.0, 0.505));
    let (all, errors) = (audit(&file, &[]).0, audit(&file, &["--errors"]).0);
    assert!(all.code == 1 && all.stdout.contains(r#""severity":"note","reason":"under 1 cm""#), "{}", all.stdout);
    assert!(all.stderr.contains(r#"1  note   "Slight": under 1 cm"#), "{}", all.stderr);
    assert_eq!((errors.code, errors.stdout.as_str()), (0, ""));

    write(&(block("A", 1.0, 0.0, 0.5) + &block("Twin", 1.0, 0.0, 0.5)));
    assert_eq!((against("").0.code, against("\n").0.code), (1, 1));
    let twin = audit(&file, &[]).0.stdout;
    assert_eq!(against(&twin).0.code, 0);
    write(&(block("A", 1.0, 0.0, 0.5) + &block("Twin", 1.0, 0.0, 0.5).repeat(2)));
    assert_eq!(against(&twin).1.len(), 1);

    // The floor ends at 15 m.
    write(
        &(block("Shelf", 1.0, 20.0, 0.5).replace("0)),", "0), profile: (locked: true)),")
            + &block("Cup", 0.2, 20.0, 1.15)),
    );
    let gap = audit(&file, &[]).0.stdout;
    assert_eq!((gap.lines().count(), against(&gap).0.code), (1, 0));
    write(&block("Cup", 0.2, 20.0, 1.15));
    assert_eq!(against(&gap).0.code, 1);

    // Far enough up, a prop is aloft, which is only a note.
    write(&block("Cup", 0.2, 0.0, 0.2));
    std::fs::write(&baseline, audit(&file, &["--errors"]).0.stdout).unwrap();
    write(&block("Cup", 0.2, 0.0, 9.0));
    assert_eq!(audit(&file, &["--errors"]).0.code, 0);
    assert_eq!(audit(&file, &["--errors", "--baseline", baseline.to_str().unwrap()]).0.code, 1);

    // A line with no severity.
    write(&block("High", 1.0, 0.0, 0.8));
    let line = r#"{"node":"High","kind":"floating","metres":0.3,"other":"Floor","position":[0.0,0.8,0.0]}"#;
    assert_eq!(against(line).0.code, 0);
}

#[test]
#[ignore = "needs ../shared"]
fn of_200_kaykit_props_it_finds_the_40_that_were_moved_and_fixes_them() -> Result<(), Error> {
    let project = shared("assets/kaykit-dungeon");
    let mut random = StdRng::seed_from_u64(6);
    let model = |name: String, file: &str, at: [f32; 3], degrees: f32| {
        format!(
            r#"(name: "{name}", shape: Model("{file}.gltf.glb"), position: ({}, {}, {}), rotation: (axis: (0, 1, 0), degrees: {degrees})),"#,
            at[0], at[1], at[2]
        )
    };
    let (mut nodes, mut props, mut supports) = (String::new(), Vec::new(), Vec::new());
    for index in 0..200_u8 {
        let (x, z) = (f32::from(index % 15) * 4.0, f32::from(index / 15) * 4.0);
        nodes += &model(
            format!("{index} Floor"),
            ["floor_tile_large", "floor_wood_large"][usize::from(index % 2)],
            [x, 0.0, z],
            0.0,
        );
        let on_table = index % 3 == 0;
        if on_table {
            supports.push((format!("{index} Table"), format!("{index} Floor")));
            nodes += &model(format!("{index} Table"), "table_medium", [x, 0.5, z], 0.0);
        }
        let files: &[&str] = if on_table {
            &["bottle_A_green", "candle_lit", "box_small"]
        } else {
            &["barrel_small", "box_large", "chair", "stool", "plate", "keg"]
        };
        let at = [x + random.gen_range(-0.3..0.3), 3.0, z + random.gen_range(-0.3..0.3)];
        nodes += &model(format!("{index} Prop"), files.choose(&mut random).unwrap(), at, random.gen_range(0.0..360.0));
        props.push(format!("{index} Prop"));
        supports.push((format!("{index} Prop"), format!("{index} {}", if on_table { "Table" } else { "Floor" })));
    }
    let mut moves: Vec<(String, f32)> = props
        .choose_multiple(&mut random, 40)
        .zip([1.0, -1.0].into_iter().cycle())
        .map(|(name, sign)| (name.clone(), sign))
        .collect();
    moves.iter_mut().for_each(|(_, by)| *by *= random.gen_range(0.02..0.5));

    Harness::new(Host::Editor, stage(&nodes, &format!("project: {project:?}"))).run(|driver| {
        // The judge sets them down, so that the audit does not measure its own work.
        for (name, support) in &supports {
            let (node, support) = (driver.node(name)?, driver.node(support)?);
            driver.with_scene(move |scene| {
                let fall = judge::fall(&judge::triangles(&scene.graph, node), &judge::triangles(&scene.graph, support));
                scene.graph[node].local_transform_mut().offset(Vector3::y() * -fall.unwrap());
                scene.graph.update_hierarchical_data_for_descendants(node);
            })?;
        }
        driver.play("Expect(findings: 0)")?;
        for (name, by) in &moves {
            let (node, by) = (driver.node(name)?, *by);
            driver.with_scene(move |scene| _ = scene.graph[node].local_transform_mut().offset(Vector3::y() * by))?;
        }
        driver.wait(0.1)?;
        let found = driver.audit(1e-3, |_, _| {})?;
        for (name, by) in &moves {
            let finding = found.iter().find(|finding| finding.node == *name);
            let right = |finding: &Finding| {
                finding.kind == if *by > 0.0 { "floating" } else { "sunk" }
                    && (finding.metres - f64::from(by.abs())).abs() <= 1e-3
            };
            assert!(finding.is_some_and(right), "{name} was moved by {by}: {finding:?}, among {found:?}");
        }
        assert_eq!(found.len(), 40, "{found:#?}");
        // Fix All moves nothing up by more than its own size.
        driver.play("Do(FixAll)")?;
        let left = driver.audit(1e-3, |_, _| {})?;
        assert!(left.len() <= 3 && left.iter().all(|finding| finding.kind == "sunk" && !finding.fixable), "{left:#?}");
        Ok(())
    })
}

#[test]
#[ignore = "needs ../shared"]
fn its_findings_on_fish_folly_are_true_and_it_changes_no_file() {
    let project = shared("assets/fish-folly");
    let before = contents(&project);
    let (output, found) = audit(&project.join("data/maps/scene.rgs"), &[]);
    assert!(output.code == 1 && contents(&project) == before, "{}", output.stderr);
    assert!(!found.is_empty(), "{}", output.stderr);

    // Each finding is measured again by the judge.
    let level = stage("", &format!("project: {project:?}, scene: \"data/maps/scene.rgs\""));
    let run = Harness::new(Host::Game, level).run(|driver| {
        let findings = driver.audit(1e-3, |_, _| {})?;
        assert_eq!(findings.len(), found.len());
        driver.with_scene(move |scene| {
            let graph = &scene.graph;
            let named = |name: &str| {
                graph.pair_iter().filter(|(_, node)| node.name() == name).map(|(node, _)| node).collect::<Vec<_>>()
            };
            for finding in findings {
                let node = named(&finding.node)
                    .into_iter()
                    .find(|&node| graph[node].global_position() == Vector3::from(finding.position));
                let shape = judge::triangles(graph, node.unwrap());
                let gap = match finding.other.as_deref().unwrap() {
                    "ground" => shape.local_aabb().mins.y,
                    other => named(other)
                        .into_iter()
                        .filter_map(|other| judge::fall(&shape, &judge::triangles(graph, other)))
                        .fold(f32::MAX, f32::min),
                };
                let kind = if gap > 0.0 { "floating" } else { "sunk" };
                assert!(
                    finding.kind == kind && (finding.metres - f64::from(gap.abs())).abs() <= 1e-3,
                    "{finding:?}: {gap}"
                );
            }
        })
    });
    run.unwrap();
}
