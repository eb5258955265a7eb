//! From the pointer and the keys to plans. Only this layer knows a camera.

mod amount;
mod capture;
mod commands;
mod cutaway;
mod drag;
mod drag_stroke;
mod fitting_stroke;
mod frame;
mod furnish_stroke;
mod gesture;
mod held_props;
mod label;
mod lay;
mod layout_stroke;
mod opening_stroke;
mod settle_stroke;
mod stroke;
mod transform_stroke;
mod view;

pub use amount::Amount;
pub use capture::{Button, Captures, DragEvent, DragKind, Release};
pub use commands::{Action, Command, Drawing, Effect, InGames, Listing, Offered};
pub use cutaway::Cutaway;
pub use drag::Drag;
pub use drag_stroke::DragStroke;
pub use fitting_stroke::FittingStroke;
pub use frame::{Frame, Input};
pub use furnish_stroke::FurnishStroke;
pub use gesture::{Clicks, Gesture};
pub use label::Label;
pub use lay::ToolKind;
pub use layout_stroke::{Handle, LayoutStroke};
pub use opening_stroke::OpeningStroke;
pub use stroke::{Ghost, Liveness, Phase, Preview, Stroke, Tone, Tool};
pub use view::{Lens, View};
