//! What a drag does about its neighbours: it lines up with them, measures its gaps, and takes a typed distance.

use super::Drag;
use crate::geometry::tolerance::{AGAINST, CONTACT};
use crate::geometry::{Bounds, Ray};
use crate::level::surface_frame::SurfaceFrame;
use crate::level::{Aim, Draft, Placement, Scene, Settings, Snap, Target, World};
use crate::place::gaps::{Gap, gaps};
use crate::place::guides::{Guide, Reason, nearest_guide};
use crate::place::{Controls, Site, site};
use crate::support::judge::MOST_PARTS;
use crate::tool::View;
use glam::{DAffine3, DMat3, DVec3};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::fmt::Debug;
use std::hash::Hash;

/// A prop lines up with the nearest few that are within this many metres, or less for a small one.
const GUIDE_REACH: f64 = 6.0;
const MOST_NEIGHBOURS: usize = 12;
/// And within this ratio of its width.
const LIKE_SIZE: f64 = 4.0;

/// A gap that is only shown gets this much effort. The nearest places are looked at first.
const GAP_EFFORT: u32 = 3000;

/// The lines of what a prop is level with, and those of the gaps that are equal.
pub type Reasons = [Vec<[DVec3; 2]>; 2];

impl<Id: Copy + Eq + Hash + Debug> Drag<Id> {
    fn up(&self) -> DVec3 {
        self.placement.contact.map_or(DVec3::Y, |contact| site::up_from(contact.normal))
    }

    /// The prop after a slide along its surface, with no snapping.
    fn slid(
        &self,
        by: DVec3,
        controls: &Controls,
        settings: &Settings,
        scene: &impl Scene<Id = Id>,
    ) -> Option<Placement<Id>> {
        match self.placement.contact {
            Some(_) => Site::beneath(&self.measured, self.foot() + by, self.up()).rest(
                &self.measured,
                controls,
                settings,
                &Draft::resume(scene, &self.passed),
            ),
            None => Some(self.placement.moved(by)),
        }
    }

    /// The gaps to its neighbours, the least first.
    pub(in crate::tool) fn gaps(
        &self,
        is_exact: bool,
        settings: &Settings,
        scene: &impl Scene<Id = Id>,
    ) -> Vec<Gap<Id>> {
        let (scene, parts) = (Draft::resume(scene, &self.passed), self.measured.prop.part_count());
        let is_measured = (1..=MOST_PARTS).contains(&parts) && !self.measured.prop.two_dimensional;
        if is_measured {
            gaps(
                &self.measured,
                &self.placement,
                self.up(),
                &World::new(&scene, settings, &self.measured.prop),
                if is_exact { u32::MAX } else { GAP_EFFORT },
            )
        } else {
            Vec::new()
        }
    }

    /// Sets the distance along a locked axis, or else the nearest gap. `None` if there is nothing to measure from, or to rest on.
    pub(in crate::tool) fn set_distance(
        &mut self,
        metres: f64,
        settings: &Settings,
        scene: &impl Scene<Id = Id>,
    ) -> Option<()> {
        let by = if self.controls.axis_lock {
            let gone = (self.foot() - self.lock).reject_from_normalized(self.up());
            Some(gone).filter(|gone| gone.length() > CONTACT)?.normalize() * metres - gone
        } else {
            self.gaps(true, settings, scene).first().map(|gap| gap.way * (gap.metres - metres))?
        };
        self.placement = self.slid(by, &self.controls, settings, scene)?;
        Some(())
    }

    /// Moves the prop into line with its neighbours, where that is within the soft snapping margin and stands.
    pub(in crate::tool) fn line_up(
        &mut self,
        view: &View,
        settings: &Settings,
        scene: &impl Scene<Id = Id>,
    ) -> Option<Reasons> {
        let Placement { snap, flaw, blocked, corners, .. } = self.placement;
        let is_free = matches!(snap, Snap::Free | Snap::Face | Snap::Grid)
            && flaw.is_none()
            && blocked.is_none()
            && !self.measured.prop.is_kit()
            && self.measured.prop.part_count() <= MOST_PARTS;
        let contact =
            self.placement.contact.filter(|_| is_free && !self.controls.axis_lock && !self.controls.invert_snap)?;
        let (others, up) = (Draft::resume(scene, &self.passed), self.up());
        let world = World::new(&others, settings, &self.measured.prop);
        let under = world.cast_ray(&Ray::new(contact.point + up * AGAINST, -up), 2.0 * AGAINST, |solid| {
            contact.target == Target::Prop(solid.prop())
        });
        let across = under.map_or(SurfaceFrame::WORLD, |hit| SurfaceFrame::of(hit.solid, up)).along(up)[0]
            .reject_from_normalized(up)
            .try_normalize()?;
        let axes = DMat3::from_cols(across, up.cross(across), up);
        let own = Bounds::of(corners.map(|corner| axes.transpose() * corner));
        let near = neighbours(&own, &axes, contact.target, &world);
        // The grid may have taken it away from the aim, which is what is meant to line up.
        let to_aim = if snap == Snap::Grid && settings.aim == Aim::Foot {
            axes.transpose() * (contact.point - self.foot())
        } else {
            DVec3::ZERO
        };
        let margin =
            |axis: usize| view.metres(settings.soft_snap_margin_px, contact.point).min(0.25 * own.size()[axis]);
        let guide = |axis: usize| {
            let at_the_aim = |margin: f64| nearest_guide(&own.moved(to_aim), &near, axis, margin);
            if snap != Snap::Grid {
                return at_the_aim(margin(axis));
            }
            // A grid point gives way only to a guide that is nearer to the aim, and not if it is in line itself.
            let off = to_aim[axis].abs();
            let in_line = nearest_guide(&own, &near, axis, CONTACT).filter(|_| off <= margin(axis));
            in_line.map(|guide| Guide { shift: -to_aim[axis], ..guide }).or_else(|| at_the_aim(margin(axis).min(off)))
        };
        // A pose that has to be searched for is not in line.
        let (guides, as_it_falls) = ([0, 1].map(guide), Controls { effort: 0, ..self.controls });
        let follow = |guides: [Option<Guide>; 2]| {
            let [x, y] = [0, 1].map(|axis| guides[axis].map_or(0.0, |guide| guide.shift + to_aim[axis]));
            let by = axes * DVec3::new(x, y, 0.0);
            guides.iter().flatten().next()?;
            let placement = if by.length() <= CONTACT {
                self.placement.clone()
            } else {
                self.slid(by, &as_it_falls, settings, scene)?
            };
            let miss = (placement.pivot - self.placement.pivot - by).reject_from_normalized(up).length();
            let is_right =
                placement.flaw.is_none() && placement.blocked.is_none() && miss <= CONTACT.max(0.05 * by.length());
            is_right.then_some((placement, guides, own.moved(DVec3::new(x, y, 0.0))))
        };
        let (placement, guides, own) = follow(guides).or_else(|| {
            guides
                .iter()
                .all(Option::is_some)
                .then(|| follow([guides[0], None]).or_else(|| follow([None, guides[1]])))?
        })?;
        // One that is in line where it snapped to is still on the grid.
        if placement.pivot.distance(self.placement.pivot) > CONTACT {
            self.placement = Placement { snap: Snap::Guide, ..placement };
        }
        let lines = |of_gaps: bool| {
            let guides = guides.iter().enumerate().filter_map(|(axis, guide)| {
                Some((axis, guide.filter(|guide| matches!(guide.reason, Reason::EqualGaps(_)) == of_gaps)?))
            });
            guides
                .flat_map(|(axis, guide)| guide.lines(&own, axis))
                .map(|line| line.map(|point| axes * point))
                .collect()
        };
        Some([lines(false), lines(true)])
    }
}

/// The boxes, in a surface's axes, of the props of about a box's size that stand near it at its level. The nearest is first.
fn neighbours<S: Scene>(own: &Bounds, axes: &DMat3, on: Target<S::Id>, world: &World<S>) -> Vec<Bounds> {
    let (width, flat) = (own.size().truncate().max_element(), DAffine3::from_mat3(axes.transpose()));
    let reach = GUIDE_REACH.min(12.0 * width).max(3.0 * width);
    let region = Bounds::around(own.centre(), DVec3::new(reach, reach, 0.0) + own.size() * 0.5)
        .transformed(&DAffine3::from_mat3(*axes));
    let solids = world.solids(&region);
    let mut boxes: FxHashMap<S::Id, Bounds> = FxHashMap::with_capacity_and_hasher(solids.len(), FxBuildHasher);
    for solid in solids.into_iter().filter(|solid| on != Target::Prop(solid.prop())) {
        let bounds = solid.mesh().bounds().transformed(&(flat * *solid.transform()));
        boxes.entry(solid.prop()).and_modify(|all| *all = all.union(&bounds)).or_insert(bounds);
    }
    let is_fellow = |other: &Bounds| {
        (other.min.z - own.min.z).abs() <= 0.25 * own.size().z + 2.0 * AGAINST
            && (1.0 / LIKE_SIZE..=LIKE_SIZE).contains(&(other.size().truncate().max_element() / width))
    };
    let mut boxes: Vec<Bounds> = boxes.into_values().filter(is_fellow).collect();
    let nearer = |a: &Bounds, b: &Bounds| {
        let distance = |other: &Bounds| other.centre().distance_squared(own.centre());
        distance(a).total_cmp(&distance(b)).then(a.min.x.total_cmp(&b.min.x)).then(a.min.y.total_cmp(&b.min.y))
    };
    boxes.sort_unstable_by(nearer);
    boxes.truncate(MOST_NEIGHBOURS);
    boxes
}
