use fyrox::dpi::PhysicalPosition;
use fyrox::window::{CursorGrabMode, Window};
use glam::DVec2;

/// Keeps a window's pointer in one place.
///
/// winit cannot lock the pointer on X11. There it is put back on each call, so call
/// [`set`](Self::set) once a frame. It is not confined, because X11 then sends each delta twice.
#[derive(Debug, Default)]
pub struct CursorLock {
    /// Whether the pointer has to be put back, while it is held.
    held: Option<bool>,
}

impl CursorLock {
    /// Has the next call of [`set`](Self::set) take the pointer anew. Call it at each click, because a browser lets go at Esc and does not say so.
    pub fn renew(&mut self) {
        self.held.take_if(|put_back| !*put_back && cfg!(target_arch = "wasm32"));
    }

    /// Holds the pointer at a pixel, or lets it go.
    pub fn set(&mut self, window: &Window, at: Option<DVec2>) {
        match (at, self.held) {
            (Some(at), held) => {
                let put_back = held.unwrap_or_else(|| window.set_cursor_grab(CursorGrabMode::Locked).is_err());
                if put_back {
                    // A platform that cannot do this either leaves the pointer free; deltas still arrive.
                    let _ = window.set_cursor_position(PhysicalPosition::new(at.x, at.y));
                }
                self.held = Some(put_back);
            }
            (None, Some(_)) => {
                let _ = window.set_cursor_grab(CursorGrabMode::None);
                self.held = None;
            }
            (None, None) => {}
        }
    }
}
