//! Raw models of other people's kits, with no setup. What each should be is model-labelled, from pictures of them.

use crate::support::{shared, stage};
use dragger_fyrox::core::{Description, Front, Kind, Level};
use dragger_fyrox::glam::DVec3;
use dragger_test::{Error, Harness, Host, Scenario};

/// For each kit, the kinds other than Stands. A name that ends in `*` is the start of several.
const KINDS: &[(&str, &[(Kind, &str)])] = &[
    ("kaykit-dungeon", &[(Kind::Hangs, "banner* shel* torch_mounted"), (Kind::Tiles, "floor*"), (Kind::Runs, "wall*")]),
    (
        "kaykit-halloween",
        &[
            (Kind::Runs, "arch fence fence_gate"),
            (Kind::Tiles, "floor* path*"),
            (Kind::Planted, "grave* tree* post"),
            (Kind::Dangles, "lantern_hanging"),
        ],
    ),
    (
        "kaykit-restaurant",
        &[(Kind::Hangs, "extractorhood kitchencabinet* shelf*"), (Kind::Tiles, "floor*"), (Kind::Runs, "wall* door*")],
    ),
    ("kenney-hexagons", &[(Kind::Tiles, "building* grass* sand stone water"), (Kind::Planted, "unit_tree")]),
    (
        "kenney-nature",
        &[
            (Kind::Runs, "fence*"),
            (Kind::Tiles, "path*"),
            (Kind::Planted, "flower* grass* mushroom* plant* stump* tree*"),
        ],
    ),
    ("kenney-town", &[(Kind::Runs, "fence* hedge wall*"), (Kind::Tiles, "planks* road roof*")]),
];

const FRONTS: &[(&str, &str, Front)] = &[
    ("kaykit-dungeon", "chair", Front::MinusX),
    ("kaykit-dungeon", "banner_red", Front::PlusZ),
    ("kaykit-restaurant", "chair_A", Front::PlusZ),
    ("kaykit-restaurant", "fridge_A", Front::PlusZ),
    ("kenney-town", "wallWindowShutters", Front::PlusX),
    ("kenney-town", "stairsWood", Front::PlusX),
];

fn stem(file: &str) -> &str {
    file.split('.').next().unwrap()
}

/// A floor and a wall, with every model of a kit in the palette.
fn with_kit(kit: &str) -> (Scenario, Vec<String>) {
    let folder = shared("assets").join(kit);
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files: Vec<String> = files.filter(|file| file.ends_with(".glb") || file.ends_with(".gltf")).collect();
    let entries: String =
        files.iter().map(|file| format!("(name: \"a {}\", shape: Model({file:?})),", stem(file))).collect();
    let nodes = r#"(name: "Floor", shape: Box(40, 1, 40), position: (0, -0.5, 0)), (name: "Wall", shape: Box(0.4, 10, 20), position: (-0.2, 5, 0))"#;
    let fields = format!(
        "project: {folder:?}, palette: [{entries}], preset: Dress, camera: (eye: (14, 6, 0), target: (0, 5, 0)), settings: (grid_snap: false, soft_snap: false, guides: false)"
    );
    (stage(nodes, &fields), files.iter().map(|file| stem(file).to_owned()).collect())
}

fn describe(driver: &mut dragger_test::Driver, name: &str) -> Result<Description, Error> {
    let name = format!("a {name}");
    driver.with_editor(move |editor| {
        let scene =
            editor.scenes.current_scene_controller_ref().downcast_ref::<fyroxed_base::scene::GameScene>().unwrap();
        let index = dragger_editor::DraggerPlugin::dragger(editor).unwrap().index();
        index.targets(&editor.engine.scenes[scene.scene].graph).prefab(&name).unwrap().description()
    })
}

#[test]
#[ignore = "needs ../shared"]
fn every_model_is_what_a_designer_takes_it_for_and_wall_props_hang_upright() -> Result<(), Error> {
    for &(kit, kinds) in KINDS {
        let (scenario, names) = with_kit(kit);
        assert!(names.len() >= 9, "{kit}");
        Harness::new(Host::Editor, scenario).run(|driver| {
            for name in &names {
                let is_it = |word: &str| word.strip_suffix('*').map_or(word == name, |start| name.starts_with(start));
                let kind = kinds.iter().find(|(_, words)| words.split(' ').any(is_it)).map_or(Kind::Stands, |(kind, _)| *kind);
                let description = describe(driver, name)?;
                assert_eq!(description.kind, kind, "{kit}/{name}");
                for (.., front) in FRONTS.iter().filter(|(own_kit, own, _)| (*own_kit, *own) == (kit, name)) {
                    assert_eq!(description.front, *front, "{kit}/{name}");
                }
                if kind == Kind::Hangs {
                    // All of these face +Z, and the wall faces +X.
let name = format!("a {name}");
                    driver.play(&format!(
                        r#"Tool(Place), Choose([{name:?}]), Press(0, 5, 0), Release, Tap("Escape"),
                        Expect(node: {name:?}, rotation: (axis: (0, 1, 0), degrees: 90), rests_on: ["Wall"], errors: 0), Undo"#
                    ))?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
#[ignore = "needs ../shared"]
fn a_wood_on_a_hill_is_upright_and_is_replaced_whole() -> Result<(), Error> {
    let hill = r#"(name: "Hill", shape: Terrain(size: (16, 16), heights: [[0, 3, 1], [2, 4, 5], [0, 1, 3]]), position: (-8, 0, -8))"#;
    let fields = format!(
        r#"project: {:?}, preset: Dress, camera: (eye: (0, 22, 8), target: (0, 3, 0)), settings: (brush_radius: 5, brush_scale: 0.3, brush_spacing: 1.1),
        palette: [(name: "Oak", shape: Model("tree_oak.glb")), (name: "Pine", shape: Model("tree_pineTallA.glb"))]"#,
        shared("assets/kenney-nature")
    );
    Harness::new(Host::Game, stage(hill, &fields)).run(|driver| {
        let trees = |driver: &dragger_test::Driver, start: &str| -> Result<Vec<(String, DVec3)>, Error> {
            let nodes = driver.report()?.nodes.into_iter().filter(|node| node.name.starts_with(start));
            Ok(nodes
                .map(|node| (node.name, dragger_fyrox::glam::Vec3::from_slice(&node.world[4..7]).as_dvec3()))
                .collect())
        };
        driver.play(r#"Tool(Brush), Choose(["Oak"]), Press(0, 4, 0), Release, Tap("Escape")"#)?;
        let oaks = trees(driver, "Oak")?;
        assert!(oaks.len() >= 30, "{}", oaks.len());
        let names: Vec<&String> = oaks.iter().map(|(name, _)| name).collect();
        driver.play(&format!(r#"Select({names:?}), Do(Replace("Pine")), Expect(errors: 0)"#))?;
        let pines = trees(driver, "Pine")?;
        assert_eq!((trees(driver, "Oak")?.len(), pines.len()), (0, oaks.len()));
        let sizes = |trees: &[(String, DVec3)]| trees.iter().map(|(_, up)| up.y).sum::<f64>();
        assert!((sizes(&pines) - sizes(&oaks)).abs() < 1e-3);
        assert!(oaks.iter().chain(&pines).all(|(_, up)| up.normalize().y > 0.9999));
        Ok(())
    })
}
