use crate::drag::Controls;
use crate::placement::{Blocked, Placement};

pub struct Counts {
    pub stamps: usize,
    pub grid_size: f64,
    /// From where the prop was grabbed, unless it is new.
    pub moved: Option<f64>,
}

pub fn readout<Id: Copy>(
    placement: &Placement<Id>,
    controls: &Controls,
    Counts { stamps, grid_size, moved }: Counts,
    name: impl Fn(Id) -> String,
) -> String {
    let [x, y, z] = placement.pivot.to_array().map(metres);
    let mut parts = vec!["Drag".to_owned(), format!("Snap: {}", placement.snap), format!("X {x}  Y {y}  Z {z}")];
    if controls.spin != 0.0 {
        parts.push(format!("Spin {}", (controls.spin * 10.0).round() / 10.0));
    }
    if controls.tips != 0 {
        parts.push("Tipped".to_owned());
    }
    if stamps != 0 {
        parts.push(format!("Stamped {stamps}"));
    }
    parts.extend(controls.level.map(|_| "Height Held".to_owned()));
    parts.extend(controls.axis_lock.then(|| "One Axis".to_owned()));
    parts.extend((controls.doublings != 0).then(|| format!("Grid {grid_size}")));
    parts.extend(moved.map(|moved| format!("Moved {} m", metres(moved))));
    match placement.blocked {
        Some(Blocked::By(id)) => parts.push(format!("Blocked by {}", name(id))),
        Some(Blocked::Slope(degrees)) => parts.push(format!("Blocked by a slope of {degrees:.0}°")),
        None => {}
    }
    if placement.distorted {
        parts.push("Warning: the parent's scale distorts it".to_owned());
    }
    parts.join("  |  ")
}

fn metres(value: f64) -> String {
    // Adding zero turns a negative zero into a plain one.
    format!("{:.3}", (value * 1000.0).round() / 1000.0 + 0.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn zero_has_no_sign() {
        assert_eq!([-0.0004, -0.0, -1.0].map(super::metres), ["0.000", "0.000", "-1.000"]);
    }
}
