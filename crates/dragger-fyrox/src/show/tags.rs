//! Where on screen the numbers of a preview's measures go.

use dragger_core::View;
use glam::{DVec2, DVec3};

pub const SIZE: DVec2 = DVec2::new(32.0, 14.0);
/// So much of the middle of a prop is kept in sight. A number hides little of a larger one.
const MOST_KEPT_CLEAR: DVec2 = DVec2::splat(64.0);
const STEP: f64 = 2.0;
const MOST_STEPS: usize = 64;

/// Each measure's length, at its middle or as near as covers neither the prop with these `corners` nor another number.
pub fn lay_out(measures: &[[DVec3; 2]], corners: &[DVec3], view: &View) -> Vec<(DVec2, String)> {
    let project = |point: DVec3| Some(view.project(point)? / view.scale_factor());
    let pixels = || corners.iter().filter_map(|&corner| project(corner));
    let prop = pixels().reduce(DVec2::min).zip(pixels().reduce(DVec2::max));
    let prop = prop.map(|(min, max)| (min.midpoint(max), (max - min).min(MOST_KEPT_CLEAR)));
    let mut taken: Vec<(DVec2, DVec2)> = prop.into_iter().collect();
    let tag = |[from, to]: &[DVec3; 2]| {
        let middle = project(from.midpoint(*to))?;
        let outward = prop.map_or(DVec2::Y, |(centre, _)| (middle - centre).normalize_or(DVec2::Y));
        let is_clear =
            |at: &DVec2| taken.iter().all(|&(other, size)| (at - other).abs().cmpge((size + SIZE) * 0.5).any());
        let at = (0..MOST_STEPS).map(|step| middle + outward * STEP * step as f64).find(is_clear)?;
        taken.push((at, SIZE));
        Some((at, format!("{:.2}", from.distance(*to))))
    };
    measures.iter().filter_map(tag).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use dragger_core::Lens;

    #[test]
    fn numbers_cover_neither_a_far_prop_nor_each_other() {
        let eye = DVec3::new(0.0, 20.0, 30.0);
        let view = View::looking_at(eye, DVec3::ZERO, Lens::Perspective { fov: 1.0 }, DVec2::new(640.0, 400.0));
        let gaps = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(|way| [way * 0.5, way * 0.75]);
        let long = [DVec3::X * 0.5, DVec3::X * 20.5];
        let tags = lay_out(&[&gaps[..], &[long]].concat(), &[DVec3::splat(-0.5), DVec3::splat(0.5)], &view);
        assert_eq!(tags.len(), 5);
        assert_eq!(tags[4], (view.project(DVec3::X * 10.5).unwrap(), "20.00".to_owned()));
        let is_apart = |by: DVec2, least: DVec2| by.x.abs() >= least.x || by.y.abs() >= least.y;
        for (index, (at, _)) in tags.iter().enumerate() {
            assert!(is_apart(at - DVec2::new(320.0, 200.0), DVec2::new(20.0, 8.0)), "{tags:?}");
            assert!(tags[..index].iter().all(|(other, _)| is_apart(at - other, DVec2::new(32.0, 14.0))), "{tags:?}");
        }
    }
}
