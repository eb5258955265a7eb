use super::Input;

/// The pads that the plugin reads: the real ones with the `gamepad` feature, and else only a test's.
#[derive(Default)]
pub struct Pads {
    #[cfg(feature = "gamepad")]
    real: super::Gamepads,
}

impl Pads {
    #[cfg(feature = "gamepad")]
    pub fn poll(&mut self, has_focus: bool) -> Vec<Input> {
        self.real.set_focused(has_focus);
        self.real.poll()
    }

    #[cfg(not(feature = "gamepad"))]
    pub fn poll(&mut self, _has_focus: bool) -> Vec<Input> {
        super::injected::take()
    }
}
