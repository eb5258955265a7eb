//! The tools that lay and change scatter, paths, rings and tiles.

use super::level::OpenLevel;
use super::places::{Place, check_metres, on_the_ground};
use super::reply::{Reply, quoted};
use super::session::Session;
use super::tools::Tool;
use dragger_core::layouts::{Revision, Shape};
use dragger_core::{Command, Drawing, Layout, Level, ToolKind};
use dragger_test::Error;
use glam::{DVec2, DVec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Deserialize;

const CORNERS_OF_A_CIRCLE: u32 = 16;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Pattern {
    Scatter,
    Path,
    Ring,
    Tiles,
}

/// Round open ground in scatter.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Clearing {
    /// Its middle, such as {"of": "Inn"}.
    at: Place,
    /// In metres.
    radius: f64,
}

/// Lays many props on the ground as one layout, which stays editable. Scatter makes way for buildings, paths and other props, whichever came first.
/// - "scatter" fills an outline at random, for a wood, rocks or grass. Give three or more `points`, or one and a `radius`. Use `clearing` to leave open ground round a building.
/// - "path" sets pieces end to end through two or more `points`, for a road or a fence. End at the first point to close it.
/// - "ring" sets `count` props round one point at a `radius`, facing it.
/// - "tiles" covers the rectangle between two `points`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lay {
    pattern: Pattern,
    /// The paths of the models to choose among.
    models: Vec<String>,
    points: Vec<Place>,
    /// In metres.
    radius: Option<f64>,
    /// What to call the layout.
    name: Option<String>,
    /// What the models' size is multiplied by.
    scale: Option<f64>,
    /// For scatter: the least metres between two props. By default it goes by their size.
    spacing: Option<f64>,
    /// For a ring.
    count: Option<u32>,
    clearing: Option<Clearing>,
}

impl Tool for Lay {
    const NAME: &'static str = "lay";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let (pattern, places, radius) = (self.pattern, self.points, self.radius);
        let points = session.look(move |level| corners(level, pattern, &places, radius))?;
        if pattern != Pattern::Scatter && (self.spacing.is_some() || self.clearing.is_some()) {
            return Err(Error::unusable("Only scatter has a `spacing` or a `clearing`. Leave those out."));
        }
        let clearing = self.clearing.map(|clearing| clearing.command(session)).transpose()?;
        let (tool, scale) = (pattern.tool(), self.scale.unwrap_or(1.0));
        let spacing = match self.spacing {
            None if pattern == Pattern::Scatter => Some(session.usual_spacing(&self.models, scale)?),
            spacing => spacing,
        };
        let mut drawing = Drawing::new(tool, session.entries(&self.models, scale)?, points);
        drawing.name = self.name;
        drawing.revision = revision([("brush_spacing", spacing), ("ring_count", self.count.map(f64::from))]);
        session.edit(Self::NAME, |session| {
            session.select(&[])?;
            session.run(&Command::Draw(drawing))?;
            // Scatter is meant to leave out what has no room.
            session.notes.retain(|_| pattern != Pattern::Scatter);
            clearing.iter().try_for_each(|command| session.run(command))
        })
    }
}

impl Pattern {
    fn tool(self) -> ToolKind {
        match self {
            Self::Scatter => ToolKind::Area,
            Self::Path => ToolKind::Path,
            Self::Ring => ToolKind::Ring,
            Self::Tiles => ToolKind::Fill,
        }
    }

    fn of(layout: &Layout) -> Option<Self> {
        match layout.shape {
            Shape::Scatter(_) => Some(Self::Scatter),
            Shape::Path(_) => Some(Self::Path),
            Shape::Ring(_) => Some(Self::Ring),
            Shape::Fill(_) => Some(Self::Tiles),
            _ => None,
        }
    }
}

fn corners(level: &OpenLevel, pattern: Pattern, places: &[Place], radius: Option<f64>) -> Result<Vec<DVec3>, Error> {
    if places.len() > Layout::MOST_CORNERS {
        return Err(Error::unusable(format!("That is over {} `points`. Give fewer.", Layout::MOST_CORNERS)));
    }
    let points = places.iter().map(|place| place.find(level)).collect::<Result<Vec<DVec3>, Error>>()?;
    let Some(radius) = radius else { return Ok(points) };
    check_metres("`radius`", radius)?;
    let on_the_circle = |centre: DVec3, corner: u32| {
        let angle = std::f64::consts::TAU * f64::from(corner) / f64::from(CORNERS_OF_A_CIRCLE);
        on_the_ground(level, centre.xz() + DVec2::from_angle(angle) * radius)
    };
    match (pattern, &points[..]) {
        (Pattern::Ring, &[centre]) => Ok(vec![centre, on_the_circle(centre, 0)]),
        (Pattern::Scatter, &[centre]) => {
            Ok((0..CORNERS_OF_A_CIRCLE).map(|corner| on_the_circle(centre, corner)).collect())
        }
        _ => Err(Error::unusable("A `radius` goes with one point, for scatter or a ring.")),
    }
}

impl Clearing {
    fn command(self, session: &mut Session) -> Result<Command, Error> {
        check_metres("`radius`", self.radius)?;
        session.look(move |level| Ok(Command::Clear(self.at.find(level)?, self.radius)))
    }
}

/// `None` if no field has a value.
fn revision<const N: usize>(fields: [(&str, Option<f64>); N]) -> Option<Revision> {
    let given = fields.into_iter().filter_map(|(field, value)| Some((field, value?)));
    given.fold(None, |revision, (field, value)| Some(revision.unwrap_or_default().with(field, value)))
}

/// Changes scatter, a path, a ring or tiles. Give any of the changes together. The props that are not affected stay where they are.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChangeLayout {
    /// The layout's name.
    name: String,
    /// A new outline or route, as for `lay`.
    #[serde(default)]
    points: Vec<Place>,
    /// As for `lay`.
    radius: Option<f64>,
    /// The share of its props that it keeps, from 0 to 1.
    density: Option<f64>,
    /// For scatter: the least metres between two props.
    spacing: Option<f64>,
    /// For a ring.
    count: Option<u32>,
    /// Another seed gives another arrangement.
    seed: Option<u32>,
    clearing: Option<Clearing>,
    /// The paths of models to mix in.
    #[serde(default)]
    add_models: Vec<String>,
    /// What their size is multiplied by.
    scale: Option<f64>,
    /// Models to take out, by the names that `describe` gives after "made of".
    #[serde(default)]
    remove_models: Vec<String>,
}

impl Tool for ChangeLayout {
    const NAME: &'static str = "change_layout";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let (name, places, radius) = (self.name, self.points, self.radius);
        let (reference, points) = session.look(move |level| {
            let (id, other) = (level.find(&name)?, || {
                format!("{} is no scatter, path, ring or tiles. `describe` lists those.", quoted(&name))
            });
            let pattern = level.level.layout(id).and_then(|laid| Pattern::of(&laid.layout()));
            let pattern = pattern.ok_or_else(|| Error::unusable(level.level.layout_fault(id).unwrap_or_else(other)))?;
            Ok((level.reference(id).to_owned(), corners(level, pattern, &places, radius)?))
        })?;
        let added = match self.add_models.is_empty() {
            true => Vec::new(),
            false => session.entries(&self.add_models, self.scale.unwrap_or(1.0))?,
        };

        let clearing = self.clearing.map(|clearing| clearing.command(session)).transpose()?;
        let values = revision([
            ("density", self.density),
            ("seed", self.seed.map(f64::from)),
            ("brush_spacing", self.spacing),
            ("ring_count", self.count.map(f64::from)),
        ]);
        let commands = ((!points.is_empty()).then_some(Command::Reshape(points)).into_iter())
            .chain(added.into_iter().map(Command::AddEntry))
            .chain(self.remove_models.into_iter().map(Command::RemoveEntry))
            .chain(values.map(Command::Change))
            .chain(clearing);
        session.edit(Self::NAME, |session| {
            session.select(&[reference])?;
            commands.into_iter().try_for_each(|command| session.run(&command))
        })
    }
}
