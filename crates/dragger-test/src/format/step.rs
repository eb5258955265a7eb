use super::rounded;
use super::{NodeSpec, Rotation, Setting, Triple, check_finite, numbers, read_settings};
use dragger_core::internal::RESIZES;
use dragger_core::layouts::{Given, Revision};
use dragger_core::{Alteration, Fault, Lens, Overlap, View};
use dragger_fyrox::internal::{Document, has_type};
use dragger_fyrox::pointer::PadButton;
use dragger_fyrox::recipe::RecipeFile;
use dragger_fyrox::{Command, FileError, Key, Palette, Preferences, ToolKind};
use fyrox::gui::message::MouseButton;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::path::Path;

const LONGEST_WAIT: f64 = 3600.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Step {
    Select(Vec<String>),
    Pick(Vec<String>),
    Press(f64, f64, f64),
    MoveTo(f64, f64, f64),
    MoveThrough(Vec<Triple>),
    AimAt(f64, f64, f64),
    MoveBy(f64, f64),
    PressPixel(f64, f64),
    MoveToPixel(f64, f64),
    Release,
    RightClick,
    DoubleClick(f64, f64, f64),
    ButtonDown(Button),
    ButtonUp(Button),
    Wheel(f64),
    Camera(Camera),
    KeyDown(String),
    KeyUp(String),
    Tap(String),
    Click(String),
    Type(String),
    LoseFocus,
    DragAsset(String),
    Hold(String),
    Player(String),
    Request(String, Wish),
    Damage(String, u32),
    MouseMotion(f64, f64),
    SaveBuild(String),
    LoadBuild(String),
    TouchDown(u64, Triple),
    TouchMove(u64, Triple),
    TouchUp(u64),
    Pad(PadButton),
    PadDown(PadButton),
    PadUp(PadButton),
    PadStick(f64, f64),
    Wand(Triple, Triple),
    WandDown,
    WandUp,
    Do(Command),
    Tool(ToolKind),
    Choose(Vec<String>),
    #[serde(skip_serializing, deserialize_with = "read_elsewhere")]
    Palette(Vec<NodeSpec>),
    #[serde(skip_serializing, deserialize_with = "read_elsewhere")]
    Furnish(Box<RecipeFile>),
    #[serde(skip_serializing, deserialize_with = "read_elsewhere")]
    Set(Vec<Setting>),
    Undo,
    Redo,
    Wait(f64),
    /// The step's own text, which is applied to the settings of the moment.
    Settings(String),
    Save(String),
    SavePrefab(String),
    Snapshot(String),
    Expect(Box<Expectation>),
}

/// For a step that [`Step::read`] reads itself. It is still among the names that an error suggests.
fn read_elsewhere<'a, T, D: serde::Deserializer<'a>>(_: D) -> Result<T, D::Error> {
    Err(serde::de::Error::custom("This step cannot be read here"))
}

/// What another player asks for: a prefab's pivot at a point, or a change to the piece of some name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "request")]
pub enum Wish {
    Place(String, Triple),
    Move(String, Triple),
    Remove(String),
}

/// What a player is expected to have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "A `purse` is a whole number, or a text such as \"40 wood, 5 stone\"")]
pub enum Purse {
    OfOneResource(i64),
    OfEach(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Button {
    Left,
    Right,
    Middle,
}

impl From<Button> for MouseButton {
    fn from(button: Button) -> Self {
        match button {
            Button::Left => Self::Left,
            Button::Right => Self::Right,
            Button::Middle => Self::Middle,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs, reason = "internal")]
pub struct Camera {
    pub eye: Triple,
    pub target: Triple,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fov: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ortho_height: Option<f64>,
    /// What is at the top of the picture, when looking straight down or up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub up: Option<Triple>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Expect")]
pub struct Expectation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Triple>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<Rotation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Triple>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resting: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stands: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rests_on: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metres: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub errors: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub readout_contains: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dragging: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub props: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undo_depth: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purse: Option<Purse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength_left: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dragged: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drag_ends: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
}

impl Step {
    pub fn read(document: &Document, text: &str) -> Result<Self, FileError> {
        // These are written as structs with the step's name.
        let mut words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let step = match words.next() {
            Some("Expect") => Self::Expect(document.parse(text)?),
            Some("Camera") => Self::Camera(document.parse(text)?),
            Some("Change") => Self::Do(Command::Change(read_revision(document, text)?)),
            Some("Furnish") => Self::Furnish(RecipeFile::in_part(document, text, "Furnish")?.into()),
            Some("Palette") => Self::Palette(read_list(document, text, Palette::MOST_ENTRIES, NodeSpec::read_entry)?),
            Some("Set") => Self::Set(read_list(document, text, super::MOST_NODES, Setting::read)?),
            Some("Settings") => {
                read_settings(document, text, Overlap::Warn, &mut Preferences::default())?;
                Self::Settings(text.to_owned())
            }
            _ => document.parse(text)?,
        };
        step.check().map_err(|message| document.error(text, message))?;
        Ok(step)
    }

    fn check(&self) -> Result<(), String> {
        match self {
            &(Self::Press(x, y, z) | Self::MoveTo(x, y, z) | Self::AimAt(x, y, z) | Self::DoubleClick(x, y, z)) => {
                check_finite([x, y, z])
            }
            &(Self::MoveBy(x, y) | Self::PressPixel(x, y) | Self::MoveToPixel(x, y)) => check_finite([x, y]),
            &(Self::TouchDown(_, point) | Self::TouchMove(_, point)) => check_finite(numbers(point)),
            &Self::Wand(from, to) => check_finite(numbers(from).into_iter().chain(numbers(to))),
            &(Self::PadStick(x, y) | Self::MouseMotion(x, y)) => check_finite([x, y]),
            Self::MoveThrough(points) => check_finite(points.iter().copied().flat_map(numbers)),
            &Self::Wheel(notches) => check_finite([notches]),
            Self::Wait(seconds) if !(0.0..=LONGEST_WAIT).contains(seconds) => {
                Err(format!("A wait cannot be {seconds} seconds. Use 0 to {LONGEST_WAIT}."))
            }
            Self::KeyDown(key) | Self::KeyUp(key) | Self::Tap(key) => {
                key.parse::<Key>().map(drop).map_err(|error| error.to_string())
            }
            &Self::Do(Command::Turn(degrees)) => check_finite([degrees]),
            Self::Do(Command::Resize(factor)) if !RESIZES.contains(factor) => {
                Err(format!("A size cannot be multiplied by {factor}. Use {} to {}.", RESIZES.start(), RESIZES.end()))
            }
            Self::Do(command) => check_finite(points_of(command).iter().flat_map(DVec3::to_array)),
            Self::Camera(camera) => camera.check(),
            Self::Expect(expectation) => expectation.check(),
            _ => Ok(()),
        }
    }
}

fn points_of(command: &Command) -> Vec<DVec3> {
    match *command {
        Command::Draw(ref drawing) => drawing.points.clone(),
        Command::Reshape(ref points) => points.clone(),
        Command::Put(point) | Command::Clear(point, _) | Command::Alter(Alteration::Fit { at: point, .. }) => {
            vec![point]
        }
        Command::Alter(Alteration::Restyle { room, .. }) => room.into_iter().collect(),
        Command::Alter(
            Alteration::Extend(from, to)
            | Alteration::AddRoom(from, to)
            | Alteration::Cut(from, to)
            | Alteration::MoveWall(from, to),
        ) => vec![from, to],
        _ => Vec::new(),
    }
}

/// The items of a step such as `Palette([…])`.
fn read_list<T>(
    document: &Document,
    text: &str,
    most: usize,
    read: fn(&Document, &str) -> Result<T, FileError>,
) -> Result<Vec<T>, FileError> {
    let list = text.split_once('(').and_then(|(_, rest)| rest.trim_end().strip_suffix(')')).map(str::trim);
    let list = list.ok_or_else(|| document.error(text, "This step takes a list. Write it in brackets: ([…])."))?;
    let items = document.items(list.trim_end_matches(','))?;
    if items.len() > most {
        return Err(document.error(text, format!("This list can have at most {most} items. Split it.")));
    }
    items.into_iter().map(|item| read(document, item)).collect()
}

/// `Change(entry: "Pine", density: 0.5)`. Which fields there are depends on the layout, so they are checked when it is played.
fn read_revision(document: &Document, text: &str) -> Result<Revision, FileError> {
    let mut revision = Revision::default();
    for entry in document.entries(text, "Change")? {
        let given = match entry.name.to_ascii_lowercase().as_str() {
            "entry" => {
                revision.entry = Some(document.parse(entry.value)?);
                continue;
            }
            _ if entry.value.eq_ignore_ascii_case("None") => Given::Unset,
            "near" | "clear_of" => Given::Proximity(document.proximity(&entry)?),
            _ => (document.flag(&entry).map(Given::Flag))
                .or_else(|_| document.parse(entry.value).map(Given::Number))
                .unwrap_or_else(|_| Given::Word(entry.value.trim_matches('"').to_owned())),
        };
        revision = revision.with(&entry.name.to_ascii_lowercase(), given);
    }
    let is_empty = revision.values.is_empty();
    (!is_empty)
        .then_some(revision)
        .ok_or_else(|| document.error(text, "This changes nothing. Give it a field such as `density: 0.5`."))
}

impl Camera {
    /// One that sees what a view does.
    pub fn of(view: &View) -> Self {
        const AHEAD: f64 = 10.0;
        let (fov, ortho_height) = match view.lens() {
            Lens::Orthographic { height } => (None, Some(height)),
            Lens::Perspective { fov } => (Some((fov.to_degrees() * 1e4).round() / 1e4), None),
            _ => (None, None),
        };
        let up = (view.forward().y.abs() > 0.999).then(|| view.up().into());
        let [eye, target] = [view.eye(), view.eye() + view.forward() * AHEAD].map(|point| rounded(point, 5).into());
        Self { eye, target, fov, ortho_height, up }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        check_finite([self.eye, self.target].into_iter().chain(self.up).flat_map(numbers).chain(self.ortho_height))?;
        let problem = match (self.fov, self.ortho_height) {
            _ if DVec3::from(self.eye).as_vec3() == DVec3::from(self.target).as_vec3() => {
                "The camera's `eye` and `target` are one point. Move one."
            }
            (Some(_), Some(_)) => "The camera has both `fov` and `ortho_height`. Remove one.",
            (Some(fov), _) if !(1.0..=179.0).contains(&fov) => "The camera's `fov` must be from 1 to 179 degrees.",
            (_, Some(height)) if height < 1e-3 => "The camera's `ortho_height` must be 0.001 or more.",
            _ => return Ok(()),
        };
        Err(problem.to_owned())
    }
}

impl Expectation {
    pub fn is_about_a_finding(&self) -> bool {
        self.fault.is_some() || self.other.is_some() || self.metres.is_some() || self.reason.is_some()
    }

    fn check(&self) -> Result<(), String> {
        check_finite(
            self.position.into_iter().chain(self.scale).flat_map(numbers).chain(self.within).chain(self.metres),
        )?;
        self.rotation.iter().try_for_each(Rotation::check)?;
        let of_node = self.position.is_some()
            || self.rotation.is_some()
            || self.scale.is_some()
            || self.parent.is_some()
            || self.resting.is_some()
            || self.stands.is_some()
            || self.rests_on.is_some()
            || self.is_about_a_finding()
            || self.strength_left.is_some()
            || self.dragged.is_some()
            || self.drag_ends.is_some();
        let problem = if self.within.is_some_and(|within| within < 0.0) {
            "`within` must be 0 or more."
        } else if self.tolerance.is_some_and(|share| !(0.0..1.0).contains(&share) || self.picture.is_none()) {
            "`tolerance` is the share of a `picture`'s pixels that may differ. Give it a picture, and 0 or more but less than 1."
        } else if self.picture.as_ref().is_some_and(|path| !has_type(Path::new(path), &["png"])) {
            "A `picture` is a PNG file. End its name in .png."
        } else if of_node && self.node.is_none() {
            "This expectation is about a node. Add `node: \"…\"`."
        } else if *self == (Self { within: self.within, ..Self::default() }) {
            "This expectation checks nothing. Give it a field such as `position` or `selection`."
        } else {
            return Ok(());
        };
        Err(problem.to_owned())
    }
}
