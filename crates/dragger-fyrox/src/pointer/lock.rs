use fyrox::dpi::PhysicalPosition;
use fyrox::window::{CursorGrabMode, Window};
use glam::DVec2;

/// Keeps a window's pointer in one place.
///
/// winit cannot lock the pointer on X11 or confine it on macOS. Where locking fails, the pointer is
/// confined and put back on each call, so call [`set`](Self::set) once a frame.
#[derive(Debug, Default)]
pub struct CursorLock {
    /// Whether the pointer has to be put back, while it is held.
    held: Option<bool>,
}

impl CursorLock {
    /// Holds the pointer at a pixel, or lets it go.
    pub fn set(&mut self, window: &Window, at: Option<DVec2>) {
        match (at, self.held) {
            (Some(at), held) => {
                let put_back = held.unwrap_or_else(|| {
                    let locked = window.set_cursor_grab(CursorGrabMode::Locked).is_ok();
                    if !locked {
                        let _ = window.set_cursor_grab(CursorGrabMode::Confined);
                    }
                    !locked
                });
                if put_back {
                    // A platform that can do neither leaves the pointer free; deltas still arrive.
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
