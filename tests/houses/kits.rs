//! Kits to build with, and what is made of them.

use crate::support::shared;
use dragger_core::{Kit, Level, Mesh, Prop, PropSet, Role};
use dragger_fyrox::SceneIndex;
use dragger_test::{Harness, Host, Scenario};
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3, dvec3};
use std::path::Path;

/// How a made-up kit is modelled.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub cell: f64,
    pub storey: f64,
    pub thickness: f64,
    /// The wall is inside its cell, and has its pivot in the middle of that.
    pub is_flush: bool,
    /// With a seed, each piece has its pivot anywhere, and any of four turns.
    pub scramble: Option<u64>,
    /// A bit for each of the pieces that a kit can do without.
    pub extras: u8,
}

pub const TIDY: Recipe =
    Recipe { cell: 2.0, storey: 3.0, thickness: 0.2, is_flush: false, scramble: None, extras: u8::MAX };

pub fn block(from: [f64; 3], to: [f64; 3]) -> Vec<[DVec3; 3]> {
    let (from, to) = (DVec3::from(from), DVec3::from(to));
    Mesh::cuboid(to - from).triangles().map(|face| face.map(|corner| corner + from.midpoint(to))).collect()
}

pub fn prop(id: u32, faces: &[[DVec3; 3]], place: DAffine3) -> Prop<u32> {
    let vertices: Vec<Vec3> = faces.iter().flatten().map(|&corner| place.transform_point3(corner).as_vec3()).collect();
    let mesh =
        Mesh::new(vertices, (0..faces.len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect());
    Prop::new(id, DAffine3::IDENTITY).with_mesh(mesh.into(), DAffine3::IDENTITY)
}

/// A closed piece over a cell, whose top is this high.
fn wedge(half: f64, height: impl Fn(DVec2) -> f64) -> Vec<[DVec3; 3]> {
    let rim = [[-1, -1], [-1, 0], [-1, 1], [0, 1], [1, 1], [1, 0], [1, -1], [0, -1]]
        .map(|at| glam::IVec2::from(at).as_dvec2());
    let (top, bottom) =
        (|at: DVec2| dvec3(at.x, 0.1 + 0.6 * height(at), at.y) * half, |at: DVec2| dvec3(at.x, 0.0, at.y) * half);
    let sector = |place: usize| {
        let (a, b) = (rim[place], rim[(place + 1) % 8]);
        [
            [top(DVec2::ZERO), top(a), top(b)],
            [DVec3::ZERO, bottom(b), bottom(a)],
            [top(a), bottom(a), bottom(b)],
            [top(a), bottom(b), top(b)],
        ]
    };
    (0..8).flat_map(sector).collect()
}

pub fn made_up(Recipe { cell, storey, thickness, is_flush, scramble, extras }: Recipe) -> PropSet<u32> {
    let (half, skin) = (0.5 * cell, 0.5 * thickness);
    let middle = if is_flush { skin - half } else { 0.0 };
    let panel = |left: f64, bottom: f64, right: f64, top: f64| {
        block([left * half, bottom * storey, middle - skin], [right * half, top * storey, middle + skin])
    };
    let frame = [panel(-1.0, 0.0, -0.5, 1.0), panel(0.5, 0.0, 1.0, 1.0), panel(-0.5, 0.7, 0.5, 1.0)].concat();
    let (elbow, end) = if is_flush { (middle, half) } else { (0.0, half) };
    let corner = [
        block([elbow - skin, 0.0, elbow - skin], [end, storey, elbow + skin]),
        block([elbow - skin, 0.0, elbow + skin], [elbow + skin, storey, end]),
    ];
    let step = |step: i32| {
        block(
            [-0.5 * half, 0.0, half - f64::from(step + 1) * cell / 8.0],
            [0.5 * half, f64::from(step + 1) * storey / 8.0, half - f64::from(step) * cell / 8.0],
        )
    };
    let needed = [
        ("floor", block([-half, 0.0, -half], [half, 0.04 * storey, half])),
        ("wall", panel(-1.0, 0.0, 1.0, 1.0)),
        ("wall_brick", panel(-1.0, 0.0, 1.0, 1.0)),
        ("door", frame.clone()),
        ("window", [frame, panel(-0.5, 0.0, 0.5, 0.3)].concat()),
        ("stairs", (0..8).flat_map(step).collect()),
    ];
    let optional = [
        ("post", block([-thickness, 0.0, -thickness], [thickness, storey, thickness])),
        ("wall_corner", corner.concat()),
        ("wall_half", panel(0.0, 0.0, 1.0, 1.0)),
        ("roof", wedge(half, |at| 1.0 - at.y)),
        ("roof_hip", wedge(half, |at| 1.0 - at.max_element())),
        ("roof_valley", wedge(half, |at| 1.0 - at.min_element())),
        ("roof_flat", wedge(half, |_| 0.0)),
        ("roof_point", wedge(half, |at| 1.0 - at.abs().max_element())),
    ];
    let optional = optional.into_iter().enumerate().filter(|(bit, _)| extras >> bit & 1 == 1).map(|(_, piece)| piece);
    let (mut level, mut dice) = (PropSet::default(), Dice(scramble.unwrap_or_default()));
    for (name, faces) in needed.into_iter().chain(optional) {
        let turn = DQuat::from_rotation_y((dice.share() * 4.0).floor() * std::f64::consts::FRAC_PI_2);
        let offset = (dvec3(dice.share(), dice.share(), dice.share()) - 0.5)
            * cell
            * [0.1, 1.0, 3.0][(dice.share() * 3.0) as usize];
        level.insert_prefab(
            name,
            prop(0, &faces, scramble.map_or(DAffine3::IDENTITY, |_| DAffine3::from_rotation_translation(turn, offset))),
        );
    }
    level
}

pub struct Dice(pub u64);

impl Dice {
    pub fn share(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// A node for every model in a folder, as a scenario has it.
fn nodes_of(folder: &Path) -> String {
    let mut files: Vec<String> =
        folder.read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    files.retain(|file| file.ends_with(".glb") || file.ends_with(".rgs"));
    files.sort();
    files.iter().map(|file| format!("(name: {:?}, shape: Model({file:?})),", file.split('.').next().unwrap())).collect()
}

/// Runs a test on a level that has every model of a folder as a prefab.
pub fn with_folder(folder: &Path, test: fn(PropSet<u32>)) {
    let text = format!("(project: {folder:?}, nodes: [{}], {}, steps: [])", nodes_of(folder), crate::support::CAMERA);
    let prefabs = |scene: &mut fyrox::scene::Scene| {
        let index = SceneIndex::new(&scene.graph, scene.graph.get_root());
        let (models, mut level) = (index.targets(&scene.graph), PropSet::default());
        for id in models.props() {
            level.insert_prefab(models.name(id).unwrap(), models.prop(id).unwrap().renamed(0));
        }
        level
    };
    Harness::new(Host::Game, Scenario::parse(&text).unwrap())
        .run(|driver| driver.with_scene(prefabs).map(test))
        .unwrap();
}

fn roles(level: &PropSet<u32>) -> (Kit, impl Fn(&str) -> Option<Role>) {
    let kit = Kit::of(level, &[]).unwrap();
    (kit.clone(), move |name: &str| kit.roles().find(|(own, _)| *own == name).map(|(_, role)| role))
}

#[test]
#[ignore = "needs ../shared"]
fn the_town_kit_is_recognised() {
    with_folder(&shared("assets/kenney-town"), |level| {
        let (kit, role) = roles(&level);
        assert_eq!((kit.module().cell, kit.module().storey), (1.0, 1.0));
        assert_eq!([Role::Floor, Role::Wall].map(|role| kit.styles(role).next().unwrap()), ["planks", "wall"]);
        for (name, wanted) in [
            ("wallDoor", Role::Door),
            ("wallDoorwayRound", Role::Door),
            ("wallWindowShutters", Role::Window),
            ("wallCorner", Role::Corner),
            ("pillarWood", Role::Post),
            ("stairsStone", Role::Stairs),
            ("roof", Role::Roof),
            ("roofGable", Role::Roof),
            ("roofCorner", Role::RoofCorner),
            ("roofCornerInner", Role::RoofInner),
            ("roofFlat", Role::RoofFlat),
        ] {
            assert_eq!(role(name), Some(wanted), "{name}");
        }
        assert_eq!(["cart", "fence", "fenceGate", "hedge", "lantern", "stall", "chimney"].map(&role), [None; 7]);
        assert_eq!(kit.misfits(), ["wallHalf is 0.5 m high, and a storey is 1 m"]);
    });
}

#[test]
#[ignore = "needs ../shared"]
fn the_dungeon_kit_is_recognised() {
    with_folder(&shared("assets/kaykit-dungeon"), |level| {
        let (kit, role) = roles(&level);
        assert_eq!((kit.module().cell, kit.module().storey), (4.0, 4.0));
        assert_eq!(
            [Role::Floor, Role::Wall].map(|role| kit.styles(role).next().unwrap()),
            ["floor_tile_large", "wall"]
        );
        assert_eq!(["wall_corner", "wall_Tsplit", "wall_crossing"].map(&role), [Some(Role::Corner); 3]);
        let others =
            ["wall_half", "wall_doorway", "wall_window_open", "pillar", "stairs_wood", "floor_tile_small"].map(&role);
        assert_eq!(others, [Role::Wall, Role::Door, Role::Window, Role::Post, Role::Stairs, Role::Floor].map(Some));
        assert_eq!(["table_long", "shelves", "bed_frame", "box_large", "banner_red", "chair"].map(&role), [None; 6]);
        assert_eq!(kit.misfits(), ["column is 1.4 m high, and a storey is 4 m"]);
    });
}

#[test]
fn pieces_whose_names_say_nothing_are_known_by_their_shapes() {
    let (named, mut nameless) = (made_up(TIDY), PropSet::default());
    let wanted = [
        ("floor", Role::Floor),
        ("wall", Role::Wall),
        ("door", Role::Door),
        ("window", Role::Window),
        ("stairs", Role::Stairs),
        ("post", Role::Post),
        ("roof", Role::Roof),
        ("roof_hip", Role::RoofCorner),
        ("roof_valley", Role::RoofInner),
    ];
    for (number, (name, _)) in wanted.iter().enumerate() {
        nameless.insert_prefab(&format!("piece {number}"), named.prefab(name).unwrap());
    }
    let (_, role) = roles(&nameless);
    for (number, (name, wanted)) in wanted.into_iter().enumerate() {
        assert_eq!(role(&format!("piece {number}")), Some(wanted), "{name}");
    }
}

#[test]
fn what_is_no_kit_says_what_it_lacks() {
    let mut level = PropSet::default();
    level.insert_prefab("wall", made_up(TIDY).prefab("wall").unwrap());
    assert!(Kit::of(&level, &[]).unwrap_err().starts_with("A room needs a floor and a wall"));
    level.insert_prefab("floor", prop(0, &block([0.0; 3], [3.0, 0.1, 3.0]), DAffine3::IDENTITY));
    assert!(Kit::of(&level, &[]).unwrap_err().contains("floor is 3 m wide, and a cell is 2 m"));
}
