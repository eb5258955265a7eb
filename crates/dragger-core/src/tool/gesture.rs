use glam::DVec2;

/// One press of a button or a finger. It is a click until it moves past a threshold, and a drag
/// from then on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gesture {
    pressed_at: DVec2,
    reported: DVec2,
    threshold: f64,
    dragging: bool,
}

impl Gesture {
    /// Begins at a pixel. With a `threshold` of 0 any movement is a drag.
    pub fn press(at: DVec2, threshold: f64) -> Self {
        Self { pressed_at: at, reported: at, threshold, dragging: false }
    }

    /// Follows the pointer. During a drag it returns the movement that it has not yet reported,
    /// so the first result includes the threshold's pixels.
    pub fn move_to(&mut self, pixel: DVec2) -> Option<DVec2> {
        self.dragging |= pixel.distance(self.pressed_at) > self.threshold;
        (self.dragging && pixel != self.reported).then(|| pixel - std::mem::replace(&mut self.reported, pixel))
    }

    /// Where the press was.
    pub fn pressed_at(&self) -> DVec2 {
        self.pressed_at
    }
}

/// Tells a double click from two single ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clicks {
    last: Option<(DVec2, f64)>,
}

impl Clicks {
    /// The longest time between the clicks of a double click, in seconds.
    pub const INTERVAL: f64 = 0.4;

    /// Notes a click at a time in seconds, and says whether it completes a double click.
    pub fn click(&mut self, at: DVec2, time: f64, tolerance: f64) -> bool {
        let double =
            self.last.is_some_and(|(pixel, then)| time - then <= Self::INTERVAL && pixel.distance(at) <= tolerance);
        self.last = (!double).then_some((at, time));
        double
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_starts_past_the_threshold_and_stays_one() {
        let mut gesture = Gesture::press(DVec2::ZERO, 5.0);
        assert_eq!(gesture.move_to(DVec2::X * 5.0), None);
        assert_eq!(gesture.move_to(DVec2::X * 6.0), Some(DVec2::X * 6.0));
        assert_eq!(gesture.move_to(DVec2::X * 6.0), None);
        assert_eq!(gesture.move_to(DVec2::ZERO), Some(DVec2::X * -6.0));
    }

    #[test]
    fn a_double_click_is_quick_and_in_one_place() {
        let mut clicks = Clicks::default();
        let mut click = |x, time| clicks.click(DVec2::X * x, time, 5.0);
        let seen = [click(0.0, 0.0), click(1.0, 0.2), click(1.0, 0.3), click(50.0, 0.4), click(50.0, 1.0)];
        assert_eq!(seen, [false, true, false, false, false]);
    }
}
