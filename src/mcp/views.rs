//! The tool that shows the level.

use super::level::OpenLevel;
use super::reply::Reply;
use super::session::Session;
use super::tools::Tool;
use dragger_core::{Bounds, Level};
use dragger_editor::DraggerPlugin;
use dragger_test::Error;
use dragger_test::internal::{Camera, camera_step};
use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

/// The angle that a picture takes in from bottom to top, in degrees.
const FIELD_OF_VIEW: f64 = 40.0;
/// What is so many times as wide as everything else together is the ground, and is not framed.
const BACKDROP: f64 = 2.0;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Viewpoint {
    #[default]
    Overview,
    Top,
    North,
    South,
    East,
    West,
    Inside,
}

/// Takes a picture of the level, or of a part of it. A room is shown with the roof and its near walls cut away. For a close look, name one prop.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Screenshot {
    /// Where it is taken from. "overview" is from high in the south-east, "top" has north at the top, and "inside" is at eye level in the south-east corner of a room.
    #[serde(default)]
    view: Viewpoint,
    /// The room, building, layout or prop to frame. The default is everything.
    of: Option<String>,
    /// Cuts away what is over this storey, counted from 1, to show the inside of buildings.
    storey: Option<std::num::NonZeroU8>,
}

impl Tool for Screenshot {
    const NAME: &'static str = "screenshot";
    const ONLY_LOOKS: bool = true;

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let is_inside = matches!(self.view, Viewpoint::Inside);
        let (bounds, cutaway) = session.look(move |level| {
            let own_storey = self.of.as_ref().and_then(|name| level.room_called(name)).map(|room| room.room.storey);
            let bounds = self.of.map_or_else(|| Ok(everything(level)), |name| level.bounds_of(&name))?;
            let storey = self.storey.map(|storey| usize::from(storey.get() - 1)).or(own_storey.filter(|_| !is_inside));
            let drops_walls = own_storey.is_some() && !matches!(self.view, Viewpoint::Top | Viewpoint::Inside);
            Ok((bounds, Cutaway { storey, drops_walls }))
        })?;
        let own_camera = session
            .driver
            .with_editor(|editor| dragger_editor::internal::view(editor).map(|view| Camera::of(&view)))?;
        session.driver.play_one(&camera_step(&self.view.camera(&bounds)))?;
        let own_cutaway = cut_away(session, cutaway)?;
        let picture = session.driver.viewport_as_png();
        // A designer may be watching.
        cut_away(session, own_cutaway)?;
        own_camera.iter().try_for_each(|camera| session.driver.play_one(&camera_step(camera)))?;
        let (png, is_drawn) = picture?;
        let mut reply = Reply::of(format!("The picture frames {}.", super::reply::extent(&bounds)));
        reply.lines.extend(
            (!is_drawn).then(|| "There is no display, so it has the true shapes and made-up colours.".to_owned()),
        );
        Ok(Reply { png: Some(png), ..reply })
    }
}

#[derive(Clone, Copy, Default)]
struct Cutaway {
    storey: Option<usize>,
    drops_walls: bool,
}

/// Returns the one that there was.
fn cut_away(session: &mut Session, new: Cutaway) -> Result<Cutaway, Error> {
    session.driver.with_editor(move |editor| {
        let mut old = Cutaway::default();
        DraggerPlugin::edit(editor, |dragger, context| {
            old = Cutaway { storey: dragger.storey(), drops_walls: dragger.drops_walls() };
            dragger.show_storey(new.storey, new.drops_walls, context);
            None
        });
        old
    })
}

fn everything(open: &OpenLevel) -> Bounds {
    let is_whole = |id: &super::level::Id| open.level.layout_of(*id).is_none_or(|layout| layout == *id);
    let mut boxes: Vec<Bounds> =
        open.census.nodes.iter().map(|counted| counted.node).filter(is_whole).map(|id| open.bounds(id)).collect();
    boxes.retain(|bounds| bounds.size() != DVec3::ZERO);
    let width = |bounds: &Bounds| bounds.size().with_y(0.0).length();
    boxes.sort_by(|a, b| width(a).total_cmp(&width(b)));
    let widest = boxes.pop().unwrap_or(Bounds::around(DVec3::ZERO, DVec3::splat(5.0)));
    let rest = boxes.iter().fold(Bounds::EMPTY, |all, bounds| all.union(bounds));
    if !rest.is_empty() && width(&widest) > BACKDROP * width(&rest) { rest } else { rest.union(&widest) }
}

impl Viewpoint {
    fn camera(self, bounds: &Bounds) -> Camera {
        let away = match self {
            Self::Inside => {
                let [eye, target] = [DVec3::new(0.88, 0.6, 0.88), DVec3::new(0.4, 0.25, 0.4)]
                    .map(|share| (bounds.min + bounds.size() * share).into());
                return Camera { eye, target, fov: Some(1.5 * FIELD_OF_VIEW), ortho_height: None, up: None };
            }
            Self::Overview => DVec3::new(0.5, 0.95, 0.85),
            Self::Top => DVec3::new(0.0, 1.0, 1e-3),
            Self::North => DVec3::new(0.0, 0.5, -1.0),
            Self::South => DVec3::new(0.0, 0.5, 1.0),
            Self::East => DVec3::new(1.0, 0.5, 0.0),
            Self::West => DVec3::new(-1.0, 0.5, 0.0),
        }
        .normalize();
        let right = DVec3::Y.cross(away).normalize();
        // Far enough for each corner to be in a picture that is a third wider than it is high.
        let needed = |corner: DVec3| {
            let offset = corner - bounds.centre();
            let spread = offset.dot(away.cross(right)).abs().max(0.75 * offset.dot(right).abs());
            offset.dot(away) + 1.05 * spread / (0.5 * FIELD_OF_VIEW).to_radians().tan()
        };
        let eye = bounds.centre() + away * bounds.corners().into_iter().map(needed).fold(0.5, f64::max);
        Camera {
            eye: eye.into(),
            target: bounds.centre().into(),
            fov: Some(FIELD_OF_VIEW),
            ortho_height: None,
            up: None,
        }
    }
}
