//! Changing a layout that is there: by a corner, as a whole, or by a slider. The host shows the plan itself, and no ghosts.

use super::lay::{ON_CORNER_PX, Work};
use super::{Action, Frame, Label, Liveness, Phase, Preview, Stroke};
use crate::layout::outline::{Edge, Outline};
use crate::layout::poses::Poses;
use crate::layout::relay::Request;
use crate::layout::revise::{carried_by, riders_of};
use crate::level::layout::floorplan::buildings;
use crate::level::surface_frame::round_to_grid;
use crate::level::{Blocked, Draft, Flaw, Identity, Layout, Level, Overlap, Plan, Target, World};
use crate::place::SurfaceFilter;
use glam::{DAffine3, DQuat, DVec2, DVec3};

/// A larger layout is laid again only when it is let go.
const MOST_LAID_IN_A_MOVE: usize = 300;
/// The same for a corner, which changes fewer.
const MOST_LAID_FOR_A_CORNER: usize = 5000;

const MOVE_A_CORNER: &str = "Move a Corner of";

/// What of a layout's outline is under the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    /// One of its corners.
    Corner(usize),
    /// A point on a line, and the place that a new corner there would take.
    Edge(DVec3, Option<usize>),
}

impl Outline {
    /// The handle under the pointer. A corner comes before a line.
    pub fn handle(&self, view: &super::View, cursor: DVec2) -> Option<Handle> {
        let near = ON_CORNER_PX * view.scale_factor();
        let nearest = |found: &mut dyn Iterator<Item = (f64, Handle)>| found.min_by(|a, b| a.0.total_cmp(&b.0));
        let corner =
            |(place, &corner): (usize, &DVec3)| Some((view.project(corner)?.distance(cursor), Handle::Corner(place)));
        let edge = |&Edge { ends, place }: &Edge| {
            let (from, to) = (view.project(ends[0])?, view.project(ends[1])?);
            let share = ((cursor - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0);
            Some((from.lerp(to, share).distance(cursor), Handle::Edge(ends[0].lerp(ends[1], share), place)))
        };
        let corner =
            nearest(&mut self.corners.iter().enumerate().filter_map(corner)).filter(|(pixels, _)| *pixels <= near);
        corner
            .or_else(|| nearest(&mut self.edges.iter().filter_map(edge)).filter(|(pixels, _)| *pixels <= 0.5 * near))
            .map(|(_, handle)| handle)
    }
}

enum Grip {
    Corner(usize),
    /// The point of the surface that was under the pointer, and how far it has been spun since.
    Whole {
        from: DVec3,
        degrees: f64,
    },
    /// The host says what it is to be.
    Values,
}

/// The stroke that changes a layout.
pub struct LayoutStroke<Id> {
    id: Id,
    layout: Layout,
    surface: Option<SurfaceFilter<Id>>,
    grip: Grip,
    /// From the point under the pointer to the corner in hand.
    offset: DVec3,
    /// What goes along with all of it.
    riders: Vec<Id>,
    poses: Poses<Id>,
    /// The laying that waited for the release.
    work: Option<Work<Id>>,
    plan: Plan<Id>,
    preview: Preview<Id>,
}

impl<Id: Identity> LayoutStroke<Id> {
    fn new(id: Id, layout: Layout, grip: Grip, level: &dyn Level<Id = Id>) -> Self {
        let (draft, members, size) = (Draft::new(level), level.layout_members(id), level.layout_size(id));
        let is_small = size <= MOST_LAID_IN_A_MOVE;
        let own = members.into_iter().map(|member| member.id).collect();
        let surface = SurfaceFilter::of_layout(&layout, own, false, &World::bare(&draft, &layout.settings));
        let (actions, liveness): (&[Action], Liveness) = match grip {
            Grip::Corner(_) if size > MOST_LAID_FOR_A_CORNER => (&[Action::InvertSnap], Liveness::Ghosts),
            Grip::Corner(_) => (&[Action::InvertSnap], Liveness::Plan),
            Grip::Whole { .. } if is_small => (&[Action::InvertSnap, Action::Spin], Liveness::PlanAndLayouts),
            Grip::Whole { .. } => (&[Action::InvertSnap, Action::Spin], Liveness::Plan),
            Grip::Values => (&[], Liveness::Plan),
        };
        let preview = Preview { actions, liveness, ..Preview::default() };
        Self {
            id,
            layout,
            surface,
            grip,
            offset: DVec3::ZERO,
            riders: Vec::new(),
            poses: Poses::for_a_still_level(),
            work: None,
            plan: Plan::new("", []),
            preview,
        }
    }

    /// Drags one of a layout's corners. `layout` may have one more than the level's has.
    pub fn of_corner(
        id: Id,
        layout: Layout,
        corner: usize,
        pressed: &Frame<Id>,
        level: &dyn Level<Id = Id>,
    ) -> Option<Self> {
        let mut stroke = Self::new(id, layout, Grip::Corner(corner), level);
        let (at, aimed) =
            (*stroke.layout.shape.corners().get(corner)?, pressed.point_on(level, stroke.surface.as_ref()?)?);
        // A press on what stands at the corner is a press on the corner.
        stroke.offset = Some((at - aimed).with_y(0.0)).filter(|_| !pressed.snaps()).unwrap_or_default();
        Some(stroke)
    }

    /// Drags all of a layout by a point that was pressed. A room is dragged as any group is.
    pub fn of_whole(id: Id, point: DVec3, level: &dyn Level<Id = Id>) -> Option<Self> {
        let layout = Some((*level.layout(id)?.layout()).clone()).filter(|layout| !layout.is_a_room())?;
        let mut stroke = Self::new(id, layout, Grip::Whole { from: point, degrees: 0.0 }, level);
        let draft = Draft::new(level);
        let ground =
            stroke.surface.as_ref()?.under(point, f64::INFINITY, &World::bare(&draft, &stroke.layout.settings));
        stroke.riders = riders_of(level, &[id], &stroke.layout.settings);
        stroke.offset = ground.map_or(DVec3::ZERO, |ground| point - ground.point);
        Some(stroke)
    }

    /// Shows a layout with other values.
    pub fn of_values(id: Id, layout: Layout, level: &dyn Level<Id = Id>) -> Self {
        Self::new(id, layout, Grip::Values, level)
    }

    fn lay(&mut self, title: &'static str, level: &dyn Level<Id = Id>) {
        self.poses.allow(usize::MAX);
        self.plan = Request::new(Some(self.id), self.layout.clone()).plan(level, &mut self.poses).named(title);
        self.preview.labels = [Label::Text(title.into())].into_iter().chain(Label::skipped_by(&self.plan)).collect();
    }

    fn building_in_the_way(&self, shift: &DAffine3, level: &dyn Level<Id = Id>) -> Option<Id> {
        let mut own = self.layout.floorplan()?.clone();
        own.shift(shift);
        buildings(level).find(|(id, other)| *id != self.id && own.cell_inside(other).is_some()).map(|(id, _)| id)
    }

    fn carry(&mut self, from: DVec3, degrees: f64, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<()> {
        let (surface, draft) = (self.surface.as_ref()?, Draft::new(level));
        // The point that was pressed stays under the pointer, though it may be high on a tree.
        let (start, aimed) = (from - self.offset, frame.point_over(level, surface, self.offset)?);
        let step = frame.settings.grid_size;
        let by = if frame.snaps() {
            (aimed - start).map(|value| round_to_grid(value, step)).reject_from_normalized(surface.up)
        } else {
            aimed - start
        };
        let end = surface
            .under(start + by, f64::INFINITY, &World::bare(&draft, frame.settings))
            .map_or(start + by, |ground| ground.point);
        let turn = DAffine3::from_rotation_translation(DQuat::from_axis_angle(surface.up, degrees.to_radians()), end);
        let shift = turn * DAffine3::from_translation(-start);
        self.preview.labels = vec![Label::Text("Move".into()), Label::Moved(start.distance(end))];
        let obstacle = self.building_in_the_way(&shift, level).filter(|_| frame.settings.overlap != Overlap::Allow);
        match obstacle {
            Some(other) if frame.settings.overlap == Overlap::Refuse => {
                self.preview.labels.push(Label::Blocked(Blocked::By(other)));
                return None;
            }
            Some(other) => self.preview.labels.push(Label::Flaw(Flaw::Inside(Target::Prop(other)))),
            None => {}
        }
        self.plan = carried_by(level, &[self.id], &self.riders, &shift).named("Move");
        Some(())
    }
}

impl<Id: Identity + Send + Sync> Stroke<Id> for LayoutStroke<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        if let Some(work) = &mut self.work {
            return work.update(frame, level);
        }
        match self.grip {
            Grip::Corner(place) => {
                let aim = |surface: &SurfaceFilter<Id>| {
                    Some(frame.snapped_on(level, surface, frame.point_on(level, surface)? + self.offset))
                };
                let to = self.surface.as_ref().and_then(aim);
                if let Some(to) = to.filter(|to| self.plan.name.is_empty() || self.layout.shape.corners()[place] != *to)
                {
                    self.layout.shape.move_corner(place, to);
                    if self.preview.liveness == Liveness::Ghosts {
                        let corners = self.layout.shape.corners();
                        let beside = [corners.len() - 1, 1].map(|step| corners[(place + step) % corners.len()]);
                        (self.preview.lines, self.preview.labels) =
                            (beside.map(|other| [to, other]).into(), Vec::new());
                    } else {
                        self.lay(MOVE_A_CORNER, level);
                        self.preview.labels.remove(0);
                    }
                    self.preview.labels.splice(..0, [Label::Text("Corner".into()), Label::Position(to)]);
                }
            }
            Grip::Whole { from, degrees } => _ = self.carry(from, degrees, frame, level),
            Grip::Values if self.plan.name.is_empty() => self.lay("Change", level),
            Grip::Values => {}
        }
        self.preview.phase = Phase::Held;
    }

    fn preview(&self) -> &Preview<Id> {
        self.work.as_ref().map_or(&self.preview, Work::preview)
    }

    fn plan(&self) -> Plan<Id> {
        self.work.as_ref().map_or_else(|| self.plan.clone(), Work::plan)
    }

    fn release(&mut self, _: &Frame<Id>, level: &dyn Level<Id = Id>) {
        if self.preview.liveness == Liveness::Ghosts && self.work.is_none() {
            let request = Request::new(Some(self.id), self.layout.clone());
            self.work = Some(Work::begin(MOVE_A_CORNER, request, Poses::default(), level));
        }
    }

    fn act(&mut self, action: Action, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        if let Some(work) = &mut self.work {
            return work.act(action, frame, level);
        }
        self.spin(if action == Action::Spin { 90.0 } else { 0.0 });
        None
    }

    fn spin(&mut self, by: f64) {
        if let Grip::Whole { degrees, .. } = &mut self.grip {
            *degrees += by;
        }
    }
}
