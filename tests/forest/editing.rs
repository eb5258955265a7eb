use super::*;
use glam::Vec3Swizzles;

#[test]
fn past_two_thousand_it_is_packed_and_has_the_same_props() {
    let project = tempfile::tempdir().unwrap();
    let steps = format!(
        r#"{}, Expect(errors: 0, undo_depth: 1), Snapshot("packed"), Change(density: 0.5), Snapshot("thinned"), Undo,
        Change(form: Nodes), Snapshot("nodes"), Undo, Do(Unpack), Expect(errors: 0), Snapshot("unpacked"), Undo"#,
        lay(62.0)
    );
    let [packed, thinned, as_nodes, unpacked, end] = &played(Host::Game, &fields(project.path(), HILL), &steps)[..]
    else {
        panic!()
    };
    assert!(packed.props > 2100 && packed.nodes.len() < 30, "{} in {} nodes", packed.props, packed.nodes.len());
    assert_eq!(
        [as_nodes.props, unpacked.props, end.props, end.nodes.len()],
        [packed.props, packed.props, packed.props, packed.nodes.len()]
    );
    assert_eq!(
        nodes(as_nodes, "").len() - as_nodes.nodes.iter().filter(|node| node.name.starts_with("Part ")).count(),
        packed.props
    );
    assert_alike(as_nodes, unpacked);

    // Few enough are nodes again, and are where they were.
    let (few, all) = (nodes(thinned, "Pine"), nodes(as_nodes, "Pine"));
    assert!(few.len() > 300 && few.iter().all(|own| all.iter().any(|other| own.abs_diff_eq(*other, 1e-4))));
    let mut children: BTreeMap<&str, usize> = BTreeMap::new();
    as_nodes
        .nodes
        .iter()
        .filter_map(|node| node.parent.as_deref())
        .for_each(|parent| *children.entry(parent).or_default() += 1);
    assert!(children.values().all(|count| *count <= 130), "{children:?}");
}

#[test]
fn a_packed_member_is_clicked_dragged_locked_deleted_and_rested_on() -> Result<(), Error> {
    let crate_ = r#"(name: "Crate", shape: Box(0.3, 0.3, 0.3), position: (0, 0.15, 14))"#;
    for host in [Host::Game, Host::Editor] {
        harness(host, &stage(&format!("{FLOOR}, {crate_}"))).run(|driver| {
            driver.play(&format!("{}, Change(form: Batches)", lay(12.0)))?;
            let (pines, stones) = (near_the_middle(driver, "Pine")?, near_the_middle(driver, "Stone")?);
            let (start, before) = (driver.report()?, cells(driver)?);
            let top = |at: Vec3| format!("{}, {}, {}", at.x, 2.0 * at.y, at.z);
            driver.play("Camera(eye: (0, 60, 0), target: (0, 0, 0), up: (0, 0, -1), ortho_height: 40)")?;

            driver.play(&format!(r#"Press({}), MoveTo(5, 0, 15), Tap("Escape"), Release"#, top(pines[0])))?;
            assert_eq!(
                (cells(driver)?, driver.report()?.nodes.len()),
                (before.clone(), start.nodes.len()),
                "cancelled"
            );
            driver
                .play(&format!(r#"Press({}), AimAt(6, 0, 15), Release, Expect(selection: ["Pine"])"#, top(pines[0])))?;
            assert!(driver.position("Pine")?.as_vec3().xz().distance([6.0, 15.0].into()) < 0.6);
            driver.play(&format!(
                r#"Press({}), Release, Do(Lock), Press({}), Release, Do(Delete)"#,
                top(pines[1]),
                top(pines[2])
            ))?;
            driver.play(&format!(
                r#"Press(0, 0.3, 14), AimAt({}), Release, Expect(errors: 0, props: {})"#,
                top(stones[0]),
                start.props - 1
            ))?;
            assert!((driver.position("Crate")?.y as f32 - 2.0 * stones[0].y - 0.15).abs() < 1e-3);

            // What was done by hand outlasts a change, and the crate falls when its stone goes.
            driver.play(&format!("Select([{WOOD:?}]), Change(density: 0), Expect(props: 4, errors: 0)"))?;
            assert!((driver.position("Crate")?.y - 0.15).abs() < 1e-3);
            driver.play("Change(density: 1)")?;
            let now = near_the_middle(driver, "Pine")?;
            let has = |at: Vec3| now.iter().any(|other| other.distance(at) < 1e-3);
            assert!(!has(pines[0]) && has(pines[1]) && !has(pines[2]) && pines[8..].iter().all(|&at| has(at)));

            (start.undo_depth..driver.report()?.undo_depth).try_for_each(|_| driver.play("Undo"))?;
            assert_eq!((cells(driver)?, driver.report()?.nodes.len()), (before, start.nodes.len()), "undone");
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn a_local_edit_touches_only_its_cells_and_gives_what_laying_it_all_would() -> Result<(), Error> {
    harness(Host::Game, &stage(HILL)).run(|driver| {
        driver.play(&lay(62.0))?;
        let edits = [
            r#"Tool(Brush), Choose(["Pine", "Stone"]), Press(62, 0, 40), MoveTo(68, 0, 42), Release"#,
            r#"KeyDown("Shift"), Press(-40, 0, 40), MoveTo(-35, 0, 44), Release, KeyUp("Shift")"#,
            r#"Tool(Path), Choose(["Tile"]), Press(20, 0, -40), Release, DoubleClick(45, 0, -30), Tool(Select)"#,
            "Press(45, 0, -30), MoveTo(45, 0, -45), Release",
        ];
        for edit in edits {
            let (before, depth) = (cells(driver)?, driver.report()?.undo_depth);
            driver.play(&format!("{edit}, Expect(undo_depth: {})", depth + 1))?;
            let after = cells(driver)?;
            let changed = after.iter().filter(|(name, text)| before.get(*name) != Some(text)).count();
            assert!((1..=2).contains(&changed) && after.len() >= 4, "{edit}: {changed} of {}", after.len());
        }
        let edited = cells(driver)?;
        driver.play(&format!("Expect(errors: 0), Select([{WOOD:?}]), Change(density: 0.99), Change(density: 1)"))?;
        assert!(cells(driver)? == edited);
        Ok(())
    })
}

#[test]
fn smaller_scatter_keeps_clear_of_a_packed_wood_as_it_does_of_nodes() {
    let project = tempfile::tempdir().unwrap();
    let stones = |form: &str| {
        let corners = "Press(-12, 0, -12), Release, Press(12, 0, -12), Release, Press(12, 0, 12), Release, DoubleClick(-12, 0, 12)";
        let steps = format!(
            r#"Tool(Area), Choose(["Pine"]), {corners}, Change(form: {form}), Tool(Area), Choose(["Stone"]), {corners}, Tool(Select),
            Change(entry: "Stone", clear_of: ("Pine", 1.5)), Select(["Area of Pine"]), Change(seed: 5), Expect(errors: 0), Change(form: Nodes)"#
        );
        let report = played(Host::Game, &fields(project.path(), FLOOR), &steps).remove(0);
        let pivots = |stem: &str| {
            let named = report.nodes.iter().filter(|node| node.name.starts_with(stem));
            let mut pivots: Vec<Vec3> = named.map(|node| pivot(&Mat4::from_cols_array(&node.world))).collect();
            pivots.sort_by(|a, b| a.x.total_cmp(&b.x));
            pivots
        };
        let (pines, stones) = (pivots("Pine"), pivots("Stone"));
        assert!(
            stones.len() > 20
                && stones.iter().all(|stone| pines.iter().all(|pine| pine.xz().distance(stone.xz()) > 1.499))
        );
        stones
    };
    assert_eq!(stones("Batches"), stones("Nodes"));
}

#[test]
fn what_has_a_light_or_can_move_stays_a_node() {
    let project = tempfile::tempdir().unwrap();
    let lamp = r#"(name: "Post", shape: Box(0.4, 1, 0.4), position: (0, 0.5, 0)), (name: "Glow", parent: "Post", shape: Light(2))"#;
    played(Host::Game, &fields(project.path(), lamp), r#"Save("data/lamp.rgs")"#);
    let more = r#"(name: "Lamp", shape: Model("data/lamp.rgs")), (name: "Keg", shape: Box(0.5, 0.5, 0.5), physics: Dynamic), (name: "Tile""#;
    let steps = format!(
        r#"{}, Change(form: Batches), Do(AddEntry("Lamp")), Do(AddEntry("Keg")), Expect(errors: 0)"#,
        lay(12.0)
    );
    let report = played(Host::Game, &fields(project.path(), FLOOR).replace(r#"(name: "Tile""#, more), &steps).remove(0);
    let [pines, stones, lamps, kegs] = ["Pine", "Stone", "Lamp", "Keg"].map(|stem| nodes(&report, stem).len());
    assert!(
        pines + stones == 0 && lamps > 10 && kegs > 10 && report.props > lamps + kegs + 40,
        "{lamps} {kegs} {}",
        report.props
    );
}

#[test]
fn too_many_are_refused_with_the_limit() {
    let project = tempfile::tempdir().unwrap();
    let vast = r#"(name: "Floor", shape: Box(20000, 1, 20000), position: (0, -0.5, 0), profile: (locked: true))"#;
    let steps = format!(
        r#"Camera(eye: (0, 150, 0), target: (0, 0, 0), up: (0, 0, -1), ortho_height: 9000), {},
        Expect(undo_depth: 0, props: 1, readout_contains: "at most 2000000 props")"#,
        lay(4000.0).trim_end_matches(", Tool(Select)")
    );
    played(Host::Game, &fields(project.path(), vast), &steps);
}

#[test]
fn the_audit_finds_and_mends_packed_props_that_the_ground_has_left() -> Result<(), Error> {
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("audited-batches");
    std::fs::create_dir_all(&project).unwrap();
    // Only its name says that it is planted, and that must outlast the palette.
    let bush = r#"(name: "Bush", shape: Model("data/props/bush.rgs"), spacing: 2), (name: "Tile""#;
    crate::support::copy_folder(&crate::support::repository().join("assets/data/props"), &project.join("data/props"));
    let steps = format!(
        r#"{}, Change(form: Batches), Do(AddEntry("Bush")), Expect(findings: 0), Save("data/hill.rgs")"#,
        lay(12.0)
    );
    played(Host::Game, &fields(&project, HILL).replace(r#"(name: "Tile""#, bush), &steps);

    harness(Host::Game, &opened(&project, "data/hill.rgs")).run(|driver| {
        driver.play("Expect(findings: 0)")?;
        let (hill, props) = (driver.node("Hill")?, driver.report()?.props);
        driver.with_scene(move |scene| _ = scene.graph[hill].local_transform_mut().offset([0.0, -0.3, 0.0].into()))?;
        let findings = driver.audit(1e-3, |_, _| {})?;
        assert_eq!(findings.len(), props);
        assert!(
            findings.iter().all(|finding| (finding.kind.as_str(), finding.severity.as_str()) == ("floating", "error"))
        );
        assert!(findings.iter().any(|finding| (finding.node.as_str(), finding.model.as_str()) == ("Bush", "bush.rgs")));
        driver.play(&format!("Do(FixAll), Expect(errors: 0, props: {props})"))
    })
}

#[test]
fn what_is_set_on_a_member_or_locked_stays_right_when_the_layout_moves() -> Result<(), Error> {
    let mushroom = r#"(name: "Cap", shape: Box(0.15, 0.3, 0.15), profile: (sink: 0.05)), (name: "Tile""#;
    for form in ["Nodes", "Batches"] {
        harness(Host::Game, &stage(HILL).replace(r#"(name: "Tile""#, mushroom)).run(|driver| {
            driver.play(&format!("{}, Change(form: Batches)", lay(12.0)))?;
            let (pine, stone) = (near_the_middle(driver, "Pine")?[0], near_the_middle(driver, "Stone")?[0]);
            driver.play(&format!("Select([{WOOD:?}]), Change(form: {form}), Select([])"))?;
            let props = driver.report()?.props;
            driver.play(&format!(
                r#"Camera(eye: (0, 60, 0), target: (0, 0, 0), up: (0, 0, -1), ortho_height: 30), Press({}, 0, {}), Release, Do(Lock),
                Tool(Place), Choose(["Cap"]), Press({}, 0, {}), Release, Tool(Select), Expect(props: {}, errors: 0)"#,
                pine.x, pine.z, stone.x, stone.z, props + 1
            ))?;
            assert!(driver.position("Cap")?.y as f32 > stone.y + 0.2, "{form}");
            driver.play(&format!("Select([{WOOD:?}])"))?;
            (0..8).try_for_each(|_| driver.play(&format!(r#"Tap("ArrowRight"), Expect(props: {}, errors: 0)"#, props + 1)))?;
            // The audit passes over what is locked.
            driver.play(&format!("Select([]), Press({}, 0, {}), Release, Do(Lock), Expect(findings: 0)", pine.x + 8.0, pine.z))?;
            assert!(driver.report()?.selection[0].starts_with("Pine"));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn select_same_and_a_prefab_take_packed_members_as_they_take_nodes() {
    let project = tempfile::tempdir().unwrap();
    crate::support::copy_folder(&crate::support::repository().join("tests/samples/layouts-v1"), project.path());
    let [as_nodes, packed] = ["Nodes", "Batches"].map(|form| {
        let steps = format!(
            r#"Select([{WOOD:?}]), Change(form: {form}), SavePrefab("{form}.rgs"),
            Select([]), Press(-19, 0, -19), MoveTo(0, 0, 0), Release, Do(SelectSame)"#
        );
        let selected = played(Host::Game, &opened(project.path(), "batches.rgs"), &steps);
        let aloft = format!(r#"{FLOOR}, (name: "Copse", shape: Model("{form}.rgs"), position: (0, 3, 0))"#);
        played(Host::Game, &fields(project.path(), &aloft), "Expect(findings: 40)");
        selected[0].selection.len()
    });
    assert_eq!([as_nodes, packed], [40, 40]);
}
