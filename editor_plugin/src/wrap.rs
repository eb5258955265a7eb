//! Lets a free turn or a resize go on past the viewport's edge: the pointer comes back in at the other.

use fyrox::dpi::PhysicalPosition;
use fyrox::engine::GraphicsContext;
use fyrox::gui::message::OsEvent;
use fyroxed_base::Editor;

/// It turns back this many pixels from an edge, because it cannot pass one that is the screen's too.
const MARGIN: f32 = 4.0;

#[derive(Default)]
pub struct Wrap {
    has_captured: bool,
    last: Option<f32>,
    /// The jump that was asked for and has not been seen yet.
    jump: Option<f32>,
    /// From where the pointer is to where it would have been.
    offset: f32,
}

impl Wrap {
    /// Keeps the mouse on the viewport for as long as a stroke is endless.
    pub fn follow(&mut self, is_endless: bool, editor: &mut Editor) {
        let (ui, frame) = (editor.engine.user_interfaces.first_mut(), editor.scene_viewer.frame());
        if is_endless && ui.captured_node().is_none() {
            self.has_captured = ui.capture_mouse(frame);
        } else if !is_endless && std::mem::take(self).has_captured {
            ui.release_mouse_capture();
        }
    }

    /// Gives a move the position that it would have had on an endless screen.
    pub fn unwrap(&mut self, event: &mut OsEvent, editor: &Editor) {
        let (OsEvent::CursorMoved { position }, GraphicsContext::Initialized(graphics)) =
            (event, &editor.engine.graphics_context)
        else {
            return;
        };
        let (frame, x) = (editor.scene_viewer.frame_bounds(editor.engine.user_interfaces.first()), position.x);
        let moved = x - self.last.replace(x).unwrap_or(x);
        // Moves from before the jump may still be on their way.
        self.offset -= self.jump.take_if(|jump| moved / *jump > 0.5).unwrap_or_default();
        let inside = MARGIN + (x - MARGIN).rem_euclid((frame.w() - 2.0 * MARGIN).max(1.0));
        if self.jump.is_none() && (inside - x).abs() > 1.0 {
            let to = PhysicalPosition::new(frame.x() + inside, frame.y() + position.y);
            self.jump = graphics.window.set_cursor_position(to).ok().map(|()| inside - x);
        }
        position.x += self.offset;
    }
}
