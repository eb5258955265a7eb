//! Where a box would line up with its neighbours. All boxes are in one frame, whose Z is up from the surface.

use crate::geometry::Bounds;
use crate::geometry::tolerance::CONTACT;
use glam::DVec3;

/// A move along one axis, and why.
#[derive(Clone, Copy, Debug)]
pub struct Guide {
    pub shift: f64,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug)]
pub enum Reason {
    /// An edge or the centre is level with a neighbour's, at this coordinate.
    InLine(f64, Bounds),
    /// Two gaps are equal. Each is between two coordinates.
    EqualGaps([[f64; 2]; 2]),
}

impl Guide {
    /// The lines that show why, for the box where it has gone.
    pub fn lines(&self, own: &Bounds, axis: usize) -> Vec<[DVec3; 2]> {
        let point = |along: f64, across: f64| {
            if axis == 0 { DVec3::new(along, across, own.min.z) } else { DVec3::new(across, along, own.min.z) }
        };
        match self.reason {
            Reason::InLine(at, other) => {
                let both = own.union(&other);
                vec![[point(at, both.min[1 - axis]), point(at, both.max[1 - axis])]]
            }
            Reason::EqualGaps(gaps) => gaps.map(|gap| gap.map(|end| point(end, own.centre()[1 - axis]))).into(),
        }
    }
}

/// The least move along an axis, within `margin`, that lines `own` up with some of `others`, which come nearest first.
pub fn nearest_guide(own: &Bounds, others: &[Bounds], axis: usize, margin: f64) -> Option<Guide> {
    let marks = |bounds: &Bounds| [bounds.centre()[axis], bounds.min[axis], bounds.max[axis]];
    let in_line = others.iter().flat_map(|other| {
        marks(own)
            .into_iter()
            .zip(marks(other))
            .map(|(from, to)| Guide { shift: to - from, reason: Reason::InLine(to, *other) })
    });
    let mut row: Vec<&Bounds> = others
        .iter()
        .filter(|other| other.min[1 - axis] < own.max[1 - axis] && other.max[1 - axis] > own.min[1 - axis])
        .collect();
    row.sort_by(|a, b| a.min[axis].total_cmp(&b.min[axis]));
    let (size, start) = (own.size()[axis], own.min[axis]);
    let spaced = row.windows(2).filter(|pair| pair[1].min[axis] - pair[0].max[axis] > CONTACT).flat_map(|pair| {
        let ([first, from], [to, last]) =
            ([pair[0].min[axis], pair[0].max[axis]], [pair[1].min[axis], pair[1].max[axis]]);
        let (gap, half) = (to - from, 0.5 * (to - from - size));
        let before = (first - gap - size, [[first - gap, first], [from, to]]);
        let after = (last + gap, [[from, to], [last, last + gap]]);
        let between = (half > CONTACT).then_some((from + half, [[from, from + half], [to - half, to]]));
        [before, after]
            .into_iter()
            .chain(between)
            .map(move |(at, gaps)| Guide { shift: at - start, reason: Reason::EqualGaps(gaps) })
    });
    // Of two that are as near, the first is shown.
    let nearer = |best: Guide, next: Guide| if next.shift.abs() < best.shift.abs() - CONTACT { next } else { best };
    spaced.chain(in_line).filter(|guide| guide.shift.abs() <= margin).reduce(nearer)
}
