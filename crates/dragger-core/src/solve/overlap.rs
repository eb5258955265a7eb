//! Sliding out of other things.

use super::rest::Rest;
use crate::geometry::crossing::crossings;
use crate::geometry::rotation::basis;
use crate::geometry::sweep::{FEW_CROSSINGS, Leap, leap};
use crate::geometry::tolerance::{CONTACT, GRAZE};
use crate::geometry::triangle::{self, Triangle};
use crate::geometry::{Placed, Solid, effort};
use crate::query::Probe;
use crate::scene::Scene;
use glam::DVec3;
use std::ops::ControlFlow;

/// These bound the search, and so the time that an update in a crowded place takes.
const MOST_DIRECTIONS: usize = 12;
const MOST_FACES: usize = 128;
const MOST_PUSHES: usize = 24;
/// A face must lean this much against a move to be what the move gets out of.
const OPPOSES: f64 = 0.2;

/// Offers `attempt` slides within the prop's own size, the shortest first, until it takes one. It
/// answers the others with a pivot to push out from. Where no face is in the way, the push is `stride`.
///
/// From each such pivot it tries the exact way out along the prop's axes and along the normals of
/// the faces that it crosses, so two steps leave a corner.
pub fn push_out<S: Scene, T>(
    probe: &Probe,
    rest: &Rest<S>,
    obstacle: &dyn Fn(&Solid<S::Id>) -> bool,
    most_poses: usize,
    stride: f64,
    mut attempt: impl FnMut(DVec3) -> ControlFlow<T, Option<DVec3>>,
) -> Option<T> {
    let reach = rest.body.longest() + CONTACT;
    let (mut open, mut seen) = (vec![Slide { is_out: true, ..Slide::default() }], Vec::<DVec3>::new());
    let search = Search { probe, rest, obstacle };
    // Only the slide that may be the shortest is followed further, so most are never followed to their ends.
    while seen.len() < most_poses && !effort::is_spent() {
        let (place, _) = open.iter().enumerate().rev().min_by(|a, b| a.1.least().total_cmp(&b.1.least()))?;
        let slide = &mut open[place];
        if slide.least() > reach {
            return None;
        }
        if !slide.is_out {
            slide.is_out = !search.push(slide) || slide.pushes >= MOST_PUSHES;
            slide.distance = if slide.distance > 0.0 { slide.distance } else { stride };
            continue;
        }
        let offset = open.remove(place).end();
        if seen.iter().any(|other| other.distance(offset) <= GRAZE) {
            continue;
        }
        seen.push(offset);
        match attempt(offset) {
            ControlFlow::Break(found) => return Some(found).filter(|_| !effort::is_spent()),
            ControlFlow::Continue(Some(pivot)) => {
                let (ways, is_fine) = search.ways_out(pivot);
                open.extend(ways.into_iter().map(|direction| Slide {
                    from: offset,
                    pivot,
                    direction,
                    is_fine,
                    ..Slide::default()
                }));
            }
            ControlFlow::Continue(None) => {}
        }
    }
    None
}

struct Search<'a, S: Scene> {
    probe: &'a Probe<'a>,
    rest: &'a Rest<'a, S>,
    obstacle: &'a dyn Fn(&Solid<S::Id>) -> bool,
}

impl<'a, S: Scene> Search<'a, S> {
    /// Each obstacle from a pivot, with each part of the prop that may be in it.
    fn meetings(&self, pivot: DVec3) -> impl Iterator<Item = (Placed<'a>, usize)> {
        let solids =
            self.rest.world.solids(&self.probe.bounds.moved(pivot)).into_iter().filter(|solid| (self.obstacle)(solid));
        let placed = solids.map(move |solid| solid.placed().moved(-pivot)).take_while(|_| !effort::is_spent());
        placed.flat_map(|fixed| self.probe.parts_near(fixed.bounds()).map(move |part| (fixed, part)))
    }

    /// The directions to try from a pivot, and whether the shapes there are fine ones.
    fn ways_out(&self, pivot: DVec3) -> (Vec<DVec3>, bool) {
        let (normal, tangent) = (self.rest.contact.normal, self.rest.tangent());
        let (mut faces, mut is_fine): (Vec<DVec3>, bool) = (Vec::new(), false);
        for (fixed, part) in self.meetings(pivot) {
            let before = faces.len();
            self.some_crossings(&fixed, part, MOST_FACES, |fixed, _| {
                faces.push(triangle::area_vector(fixed));
                true
            });
            is_fine |= faces.len() - before >= FEW_CROSSINGS;
        }
        // The largest come first, so that the choice stays the same as the aim moves a little.
        faces.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let mut ways = vec![tangent, -tangent, normal.cross(tangent), tangent.cross(normal)];
        for flat in faces.into_iter().map(|face| face.normalize_or_zero().reject_from_normalized(normal)) {
            let way = flat.normalize_or_zero();
            if flat.length() > OPPOSES
                && ways.len() < MOST_DIRECTIONS
                && ways.iter().all(|known| known.dot(way) < 0.999_99)
            {
                ways.extend([way, -way]);
            }
        }
        (ways, is_fine)
    }

    /// Shows `visit` the first crossings that it counts, and says whether there may be more.
    fn some_crossings(
        &self,
        fixed: &Placed,
        part: usize,
        most: usize,
        mut visit: impl FnMut(&Triangle, u32) -> bool,
    ) -> bool {
        let mut counted = 0;
        let flow = crossings(fixed, &self.probe.parts[part], |fixed, index| {
            counted += usize::from(visit(fixed, index));
            if counted < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        flow.is_break()
    }

    /// Takes a slide one push further, and says whether it had to: whether the prop crossed a face that opposes it.
    fn push(&self, slide: &mut Slide) -> bool {
        let direction = slide.direction;
        let to_frame = basis(direction, self.rest.contact.normal).transpose();
        let in_frame = |[a, b, c]: Triangle| [to_frame * a, to_frame * b, to_frame * c];
        let opposes =
            |fixed: &Triangle| triangle::area_vector(fixed).normalize_or_zero().dot(direction).abs() > OPPOSES;
        let mut push: f64 = 0.0;
        for (fixed, part) in self.meetings(slide.pivot + direction * slide.distance) {
            let (shrunk, mut leapt) = (&self.probe.parts[part], 0.0);
            if slide.is_fine {
                let stop = |fixed: &Triangle, _| {
                    if opposes(fixed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                };
                if crossings(&fixed, shrunk, stop).is_continue() {
                    continue;
                }
                match leap(&fixed, shrunk, direction, OPPOSES) {
                    Leap::Out(distance) => (leapt, push) = (distance, push.max(distance + GRAZE)),
                    Leap::Through(stride) => {
                        push = push.max(stride);
                        break;
                    }
                }
            }
            slide.is_fine |=
                self.some_crossings(&fixed.moved(-direction * leapt), part, FEW_CROSSINGS, |fixed, index| {
                    let rise =
                        || triangle::rise(&in_frame(*fixed), &in_frame(self.rest.turned.parts[part].triangle(index)));
                    opposes(fixed).then(|| push = push.max(leapt + rise().unwrap_or(0.0)).max(GRAZE)).is_some()
                });
        }
        (slide.distance, slide.pushes) = (slide.distance + push, slide.pushes + 1);
        push > 0.0
    }
}

/// A way out from a pose that failed, as far as it has been followed.
#[derive(Clone, Copy, Default)]
struct Slide {
    from: DVec3,
    pivot: DVec3,
    direction: DVec3,
    distance: f64,
    pushes: usize,
    is_fine: bool,
    is_out: bool,
}

impl Slide {
    fn end(&self) -> DVec3 {
        self.from + self.direction * self.distance
    }

    /// It cannot end nearer to the start than this.
    fn least(&self) -> f64 {
        let nearest = if self.is_out { self.distance } else { self.distance.max(-self.from.dot(self.direction)) };
        (self.from + self.direction * nearest).length()
    }
}
