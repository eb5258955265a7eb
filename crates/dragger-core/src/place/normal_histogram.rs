//! Adds up area by the way that it faces.

use glam::DVec3;

/// Normals this close vote together.
const VOTE_ANGLE: f64 = 5.0_f64.to_radians();
/// Slices of each axis. Normals that vote together are in the same slice or in neighbours.
const SLICES: usize = (2.0 / VOTE_ANGLE) as usize + 3;

pub struct NormalHistogram {
    /// The first normal of each group, and the group's area.
    pub groups: Vec<(DVec3, f64)>,
    /// For each 64 groups, a bit for those that are in or beside each slice of each axis. A ball has
    /// hundreds of groups, which are too many to try in turn.
    near: Vec<[[u64; SLICES]; 3]>,
}

impl NormalHistogram {
    pub fn new(capacity: usize) -> Self {
        Self { groups: Vec::with_capacity(capacity), near: Vec::new() }
    }

    /// Adds to the first group that is near a unit normal, or starts one.
    #[inline]
    pub fn add(&mut self, normal: DVec3, area: f64) {
        let slice = |value: f64| (((value + 1.0) * VOTE_ANGLE.recip()) as u32 as usize).min(SLICES - 3) + 1;
        let slices = [slice(normal.x), slice(normal.y), slice(normal.z)];
        for (page, [x, y, z]) in self.near.iter().enumerate() {
            let mut candidates = x[slices[0]] & y[slices[1]] & z[slices[2]];
            while candidates != 0 {
                let group = &mut self.groups[page * 64 + candidates.trailing_zeros() as usize];
                if group.0.dot(normal) >= VOTE_ANGLE.cos() {
                    group.1 += area;
                    return;
                }
                candidates &= candidates - 1;
            }
        }
        let (page, bit) = (self.groups.len() / 64, self.groups.len() % 64);
        self.near.resize(page + 1, [[0; SLICES]; 3]);
        for (axis, slice) in self.near[page].iter_mut().zip(slices) {
            axis[slice - 1..=slice + 1].iter_mut().for_each(|groups| *groups |= 1 << bit);
        }
        self.groups.push((normal, area));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_groups_as_trying_each_in_turn_does() {
        let (mut histogram, mut plain) = (NormalHistogram::new(0), Vec::<(DVec3, f64)>::new());
        let spread = (0..4000).map(|step| DVec3::new(1.1, 2.7, 0.37).map(|rate| (f64::from(step) * rate + 1.0).sin()));
        for normal in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(spread.map(DVec3::normalize)) {
            histogram.add(normal, 1.0);
            match plain.iter_mut().find(|group| group.0.dot(normal) >= VOTE_ANGLE.cos()) {
                Some(group) => group.1 += 1.0,
                None => plain.push((normal, 1.0)),
            }
        }
        assert!(plain.len() > 200 && plain.len() < 3000);
        assert_eq!(histogram.groups, plain);
    }
}
