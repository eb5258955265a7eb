//! The props. Each stands on its pivot, except wall props, whose pivot is on their back.

use crate::model::{Body, Model, rgb};
use dragger_core::Mesh;
use fyrox::core::color::Color;
use glam::{DAffine3, DQuat, DVec3};

pub const WOOD: Color = rgb(0xB9834F);
pub const DARK_WOOD: Color = rgb(0x7A4E2D);
pub const STONE: Color = rgb(0x9AA0A8);
pub const PLASTER: Color = rgb(0xE6D8BE);
pub const TEAL: Color = rgb(0x3E8E8C);
pub const RED: Color = rgb(0xB8483A);
pub const GOLD: Color = rgb(0xE8B64C);
pub const IRON: Color = rgb(0x4A505A);
const LEAF: Color = rgb(0x4F9448);
const ORIGIN: [f64; 3] = [0.0; 3];

pub fn all() -> Vec<(&'static str, Model)> {
    vec![
        ("crate", wooden_crate()),
        ("barrel", barrel()),
        ("table", table()),
        ("chair", chair()),
        ("stool", stool()),
        ("shelf", shelf()),
        ("bottle", bottle()),
        ("books", books()),
        ("plant", plant()),
        ("lamp", lamp()),
        ("torch", torch()),
        ("picture", picture()),
        ("rug", rug()),
        ("tree", tree()),
        ("oak", oak()),
        ("rock", rock()),
        ("bush", bush()),
        ("fence", fence()),
        ("paving", paving()),
        ("flowers", flowers()),
    ]
}

fn new() -> Model {
    Model::default()
}

fn wooden_crate() -> Model {
    let rails = |model: Model, y: f64| {
        let model = [0.38, -0.5]
            .into_iter()
            .fold(model, |model, z| model.block(DARK_WOOD, [-0.38, y, z], [0.38, y + 0.12, z + 0.12]));
        [0.38, -0.5]
            .into_iter()
            .fold(model, |model, x| model.block(DARK_WOOD, [x, y, -0.38], [x + 0.12, y + 0.12, 0.38]))
    };
    let frame =
        new().block(WOOD, [-0.46, 0.02, -0.46], [0.46, 0.98, 0.46]).four(DARK_WOOD, [0.38, 0.0, 0.38], [0.5, 1.0, 0.5]);
    rails(rails(frame, 0.0), 0.88).with_body(Body::Dynamic)
}

fn barrel() -> Model {
    let staves =
        [[0.0, 0.0], [0.36, 0.0], [0.45, 0.35], [0.45, 0.75], [0.36, 1.1], [0.31, 1.1], [0.31, 1.05], [0.0, 1.05]];
    new()
        .turned(WOOD, 12, ORIGIN, &staves)
        .turned(IRON, 12, ORIGIN, &[[0.39, 0.17], [0.42, 0.17], [0.445, 0.27], [0.41, 0.27]])
        .turned(IRON, 12, ORIGIN, &[[0.41, 0.83], [0.445, 0.83], [0.42, 0.93], [0.39, 0.93]])
        .with_body(Body::Dynamic)
}

fn table() -> Model {
    new()
        .block(WOOD, [-1.25, 0.8, -0.7], [1.25, 0.9, 0.7])
        .four(DARK_WOOD, [1.0, 0.0, 0.45], [1.14, 0.8, 0.59])
        .with_body(Body::Static)
}

fn chair() -> Model {
    new()
        .four(DARK_WOOD, [0.2, 0.0, 0.2], [0.28, 0.45, 0.28])
        .block(TEAL, [-0.3, 0.45, -0.3], [0.3, 0.53, 0.3])
        .block(DARK_WOOD, [-0.28, 0.53, -0.28], [-0.2, 1.15, -0.2])
        .block(DARK_WOOD, [0.2, 0.53, -0.28], [0.28, 1.15, -0.2])
        .block(TEAL, [-0.2, 0.8, -0.27], [0.2, 1.1, -0.21])
}

fn stool() -> Model {
    new().four(DARK_WOOD, [0.12, 0.0, 0.12], [0.19, 0.45, 0.19]).turned(
        RED,
        12,
        ORIGIN,
        &[[0.0, 0.45], [0.32, 0.45], [0.32, 0.53], [0.0, 0.53]],
    )
}

fn shelf() -> Model {
    let board = new().block(WOOD, [-1.0, -0.08, 0.0], [1.0, 0.0, 0.45]);
    [-0.8, 0.72].into_iter().fold(board, |model, x| {
        model.block(IRON, [x, -0.35, 0.0], [x + 0.08, -0.08, 0.08]).block(
            IRON,
            [x, -0.14, 0.08],
            [x + 0.08, -0.08, 0.35],
        )
    })
}

fn bottle() -> Model {
    new()
        .turned(
            rgb(0x3F9E6B),
            8,
            ORIGIN,
            &[[0.0, 0.0], [0.11, 0.0], [0.12, 0.25], [0.04, 0.36], [0.04, 0.48], [0.0, 0.48]],
        )
        .turned(WOOD, 8, ORIGIN, &[[0.03, 0.48], [0.035, 0.53], [0.0, 0.53]])
}

fn books() -> Model {
    new().block(RED, [-0.2, 0.0, -0.13], [-0.08, 0.4, 0.13]).block(GOLD, [-0.08, 0.0, -0.12], [0.06, 0.33, 0.12]).block(
        TEAL,
        [0.06, 0.0, -0.13],
        [0.2, 0.37, 0.13],
    )
}

fn plant() -> Model {
    new()
        .turned(
            rgb(0xC46A45),
            10,
            ORIGIN,
            &[[0.0, 0.0], [0.2, 0.0], [0.28, 0.4], [0.23, 0.4], [0.22, 0.35], [0.0, 0.35]],
        )
        .turned(LEAF, 7, ORIGIN, &[[0.0, 0.35], [0.3, 0.55], [0.38, 0.8], [0.22, 1.1], [0.0, 1.2]])
}

fn lamp() -> Model {
    new()
        .turned(IRON, 10, ORIGIN, &[[0.0, 0.0], [0.25, 0.0], [0.22, 0.06], [0.035, 0.12], [0.035, 1.5], [0.0, 1.5]])
        .turned(GOLD, 10, ORIGIN, &[[0.0, 1.45], [0.34, 1.45], [0.18, 1.85], [0.0, 1.85]])
}

fn torch() -> Model {
    let stem = [0.0, 0.0, 0.25];
    new()
        .block(IRON, [-0.1, -0.18, 0.0], [0.1, 0.18, 0.04])
        .block(IRON, [-0.025, -0.03, 0.04], [0.025, 0.03, 0.25])
        .turned(DARK_WOOD, 6, stem, &[[0.0, -0.3], [0.03, -0.3], [0.07, 0.22], [0.0, 0.22]])
        .turned(rgb(0xFF9A2E), 6, stem, &[[0.0, 0.2], [0.11, 0.32], [0.0, 0.58]])
}

fn picture() -> Model {
    new()
        .block(DARK_WOOD, [-0.7, -0.5, 0.0], [0.7, 0.5, 0.05])
        .block(rgb(0x9CCBE8), [-0.6, -0.4, 0.05], [0.6, 0.4, 0.06])
        .prism(LEAF, &[[-0.6, -0.4], [0.3, -0.4], [-0.2, 0.15]], 0.06, 0.066)
        .prism(TEAL, &[[-0.15, -0.4], [0.6, -0.4], [0.28, 0.0]], 0.06, 0.07)
        .block(GOLD, [0.3, 0.15, 0.06], [0.45, 0.3, 0.066])
}

fn rug() -> Model {
    let border = |model: Model, color: Color, [x, z]: [f64; 2], width: f64| {
        model.four(color, [0.0, 0.0, z - width], [x, 0.02, z]).four(color, [x - width, 0.0, 0.0], [x, 0.02, z - width])
    };
    let middle = new().block(rgb(0x9E3A30), [-1.7, 0.0, -1.2], [1.7, 0.02, 1.2]);
    border(border(middle, RED, [2.0, 1.5], 0.2), GOLD, [1.8, 1.3], 0.1)
}

pub fn tree() -> Model {
    new().turned(DARK_WOOD, 7, ORIGIN, &[[0.0, 0.0], [0.22, 0.0], [0.16, 1.0], [0.0, 1.0]]).turned(
        rgb(0x3C7D46),
        7,
        ORIGIN,
        &[[0.0, 0.8], [1.1, 0.8], [0.5, 1.8], [0.85, 1.8], [0.3, 2.7], [0.55, 2.7], [0.0, 3.6]],
    )
}

fn oak() -> Model {
    let crown = |radius: f64, base: f64| {
        [[0.0, 0.0], [0.75, 0.2], [1.0, 0.8], [0.7, 1.45], [0.0, 1.7]]
            .map(|[out, up]| [out * radius, base + up * radius])
    };
    new()
        .turned(DARK_WOOD, 7, ORIGIN, &[[0.0, 0.0], [0.28, 0.0], [0.17, 1.5], [0.0, 1.5]])
        .turned(rgb(0x6BA344), 7, ORIGIN, &crown(1.05, 1.3))
        .turned(rgb(0x86B44C), 6, [0.65, 0.0, 0.3], &crown(0.6, 1.25))
        .turned(rgb(0x5C9742), 6, [-0.6, 0.0, -0.35], &crown(0.6, 1.45))
}

fn flowers() -> Model {
    let blooms = [(GOLD, [0.0, 0.0, 0.0], 0.42), (RED, [0.17, 0.0, 0.08], 0.3), (PLASTER, [-0.12, 0.0, 0.14], 0.34)];
    blooms.into_iter().fold(new(), |model, (color, at, height)| {
        model.turned(LEAF, 4, at, &[[0.0, 0.0], [0.04, 0.0], [0.01, height], [0.0, height]]).turned(
            color,
            5,
            at,
            &[[0.0, height - 0.04], [0.1, height + 0.04], [0.0, height + 0.06]],
        )
    })
}

fn paving() -> Model {
    new().block(rgb(0xA69C8A), [-1.0, 0.0, -0.8], [1.0, 0.1, 0.8]).four(
        rgb(0xC9C2B4),
        [0.04, 0.1, 0.04],
        [0.96, 0.14, 0.76],
    )
}

pub fn rock() -> Model {
    let place = |scale: DVec3, turn: f64, at: DVec3| {
        DAffine3::from_scale_rotation_translation(scale, DQuat::from_rotation_y(turn), at)
    };
    let lump = Mesh::lathe(&[[0.0, 0.0], [0.8, 0.0], [1.0, 0.35], [0.6, 0.9], [0.0, 1.0]].map(Into::into), 6);
    new().add(STONE, &lump, place(DVec3::new(0.7, 0.7, 0.55), 0.0, DVec3::ZERO)).add(
        STONE,
        &lump,
        place(DVec3::splat(0.35), 0.5, DVec3::new(0.6, 0.0, 0.3)),
    )
}

fn bush() -> Model {
    new().turned(rgb(0x6FB04E), 7, ORIGIN, &[[0.0, 0.0], [0.3, 0.0], [0.5, 0.3], [0.35, 0.65], [0.0, 0.8]])
}

fn fence() -> Model {
    let rails =
        [0.25, 0.65].into_iter().fold(new(), |model, y| model.block(DARK_WOOD, [-1.0, y, -0.04], [1.0, y + 0.1, 0.04]));
    [-0.85, -0.35, 0.15, 0.65]
        .into_iter()
        .fold(rails, |model, x| model.block(WOOD, [x, 0.0, -0.06], [x + 0.2, 1.0, 0.06]))
}
