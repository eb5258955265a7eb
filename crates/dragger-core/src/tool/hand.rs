use super::{Action, Drag, Frame, Label, Preview, Stroke};
use crate::model::{Placement, Prop, Settings, View};
use crate::scene::{Draft, Level, Pending, Plan, Step};
use glam::{DQuat, DVec3};
use std::fmt::Debug;
use std::hash::Hash;

const ACTIONS: &[Action] = &[
    Action::InvertSnap,
    Action::KeepOrientation,
    Action::Spin,
    Action::Tip,
    Action::Stamp,
    Action::FillRow,
    Action::HoldHeight,
    Action::Raise,
    Action::Lower,
    Action::HalveGrid,
    Action::DoubleGrid,
    Action::LockAxis,
    Action::Scatter,
    Action::FlipOverlap,
];

/// The stroke that carries props: a [`Drag`], with its keys, its copies and scatter.
pub struct Hand<Id> {
    drag: Drag<Id>,
    /// The level without what is in hand.
    held: Pending<Id>,
    /// Each root by itself, as it was taken up, and its own drag once they scatter.
    members: Vec<Prop<Id>>,
    scattered: Vec<Drag<Id>>,
    flip_scatter: bool,
    scattering: bool,
    /// Whether the latest copies were a row's.
    filling: bool,
    /// Where a row started from before each stamp or row that can be undone, and after each that was.
    row_starts: [Vec<Option<DVec3>>; 2],
    /// The same before the latest, until the host takes any of it.
    asked: Option<Option<DVec3>>,
    /// What the row's outlines were worked out from. Each copy costs an update.
    outlined: Option<(DVec3, DQuat, Settings, u64)>,
    preview: Preview<Id>,
}

impl<Id: Copy + Eq + Hash + Debug> Hand<Id> {
    /// Takes up roots of the level, the first of which was pressed at `point`.
    pub fn pressed(props: Vec<Prop<Id>>, point: DVec3, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Self> {
        Self::of(props, level, |body, others| Drag::grab(body, point, &frame.input.view, frame.settings, others))
    }

    /// Takes up roots that were not pressed, by their foot. `travel` is how far they have come from
    /// their place in the level, if they have one.
    pub fn holding(
        props: Vec<Prop<Id>>,
        travel: Option<DVec3>,
        view: &View,
        level: &dyn Level<Id = Id>,
    ) -> Option<Self> {
        let mut hand = Self::of(props, level, |body, _| Drag::hold_new(body, view))?;
        hand.drag.origin = travel.map(|travel| hand.drag.grab.standing_point() - travel);
        Some(hand)
    }

    fn of<'a>(
        members: Vec<Prop<Id>>,
        level: &'a (dyn Level<Id = Id> + 'a),
        drag: impl FnOnce(Prop<Id>, &Draft<'a, dyn Level<Id = Id> + 'a>) -> Drag<Id>,
    ) -> Option<Self> {
        let others = Draft::hiding(level, members.iter().flat_map(|member| level.members(member.id())));
        let drag = drag(members.iter().cloned().reduce(Prop::with)?, &others);
        let (placement, aim_offset) = (Some(drag.placement().clone()), drag.aim_offset());
        let preview = Preview { placement, aim_offset, actions: ACTIONS, ..Preview::default() };
        let (scattered, flip_scatter, scattering, filling, outlined) = Default::default();
        Some(Self {
            drag,
            held: others.suspend(),
            members,
            scattered,
            flip_scatter,
            scattering,
            filling,
            row_starts: Default::default(),
            asked: None,
            outlined,
            preview,
        })
    }

    /// Rests each root by itself, at its place in the group. One that is blocked blocks them all.
    fn scatter(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Placement<Id> {
        let (view, settings, mut whole) = (&frame.input.view, frame.settings, self.drag.placement().clone());
        let mut others = Draft::resume(level, &self.held);
        let grab =
            |prop: Prop<Id>| Drag::grab(prop.clone(), prop.roots[0].transform.translation, view, settings, &others);
        self.scattered.extend(self.members.drain(..).map(grab));
        whole.poses.clear();
        (whole.stands, whole.flaw) = (None, None);
        for member in &mut self.scattered {
            member.follow(&self.drag, view, settings, &others);
            whole.poses.extend(&member.placement().poses);
            whole.blocked = whole.blocked.or(member.placement().blocked);
            whole.flaw = whole.flaw.or(member.placement().flaw);
            whole.stands = member.placement().stands.map(|_| whole.flaw.is_none()).or(whole.stands);
            if self.drag.controls.minds_others(settings) {
                others.occupy(member.grab.moved_to(member.placement()));
            }
        }
        whole
    }

    /// The stamp or the row that an action asks for.
    fn copies(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Vec<Placement<Id>> {
        let (view, others) = (&frame.input.view, Draft::resume(level, &self.held));
        let copies = match (self.filling, self.scattering) {
            (true, _) => self.drag.row(view, frame.settings, &others),
            (false, false) => self.drag.stamp(view, frame.settings, &others).into_iter().collect(),
            (false, true) => return self.preview.placement.iter().cloned().collect(),
        };
        copies.into_iter().map(|copy| copy.placement).collect()
    }
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Stroke<Id> for Hand<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        let (mut input, mut as_one) = (frame.input, *frame.settings);
        self.drag.controls.laying_out = false;
        self.scattering = self.drag.grab.prop.roots.len() > 1 && as_one.scatter != self.flip_scatter;
        if self.scattering {
            // A scattered group gives only its layout, which must neither lean nor be blocked as a whole.
            (input.keep_orientation, as_one.avoid_overlap) = (true, self.drag.controls.flip_overlap);
            (as_one.keep_clear, self.drag.controls.laying_out) = (false, true);
        }
        self.drag.update(&input, &as_one, &Draft::resume(level, &self.held));
        let placement = if self.scattering { self.scatter(frame, level) } else { self.drag.placement().clone() };

        let now = Some((placement.pivot, placement.rotation, *frame.settings, frame.revision));
        if self.drag.has_stamped() && std::mem::replace(&mut self.outlined, now) != now {
            let row = self.drag.row(&input.view, frame.settings, &Draft::resume(level, &self.held));
            self.preview.outlines = row.iter().map(|copy| copy.placement.corners).collect();
        }
        self.preview.labels.clear();
        self.preview
            .labels
            .extend(self.drag.labels(&placement).chain(self.scattering.then_some(Label::Mode("Scatter"))));
        self.preview.placement = Some(placement);
    }

    fn preview(&self) -> &Preview<Id> {
        &self.preview
    }

    fn plan(&self) -> Plan<Id> {
        Plan::new("Drag", self.preview.placement.clone().map(Step::Move))
    }

    fn act(&mut self, action: Action, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        self.outlined = None;
        match action {
            Action::Spin => self.drag.spin(90.0),
            Action::Tip => self.drag.tip(),
            Action::FlipOverlap => self.drag.flip_overlap(),
            Action::HoldHeight => self.drag.flip_level(),
            Action::Raise => self.drag.raise(1, frame.settings),
            Action::Lower => self.drag.raise(-1, frame.settings),
            Action::HalveGrid => self.drag.double_grid(-1),
            Action::DoubleGrid => self.drag.double_grid(1),
            Action::LockAxis => self.drag.flip_axis_lock(),
            Action::Scatter => self.flip_scatter ^= true,
            Action::Undo | Action::Redo => {
                let from = usize::from(action == Action::Redo);
                let start = self.row_starts[from].pop()?;
                self.row_starts[1 - from].push(std::mem::replace(&mut self.drag.last_stamp, start));
                self.preview.outlines.clear();
                self.drag.stamps.clear();
            }
            Action::Stamp | Action::FillRow => {
                self.asked = Some(self.drag.last_stamp);
                self.filling = action == Action::FillRow;
                let mut spares = (0..).map(|index| level.spare_id(index));
                let step = |placement: Placement<Id>| {
                    let ids = spares.by_ref().take(placement.poses.len()).collect();
                    Step::Add { prefab: None, placement, ids }
                };
                return Some(Plan::new(action.label(), self.copies(frame, level).into_iter().map(step)));
            }
            _ => {}
        }
        None
    }

    fn took(&mut self, step: &Step<Id>, added: Vec<Id>) {
        self.row_starts[0].extend(self.asked.take());
        self.row_starts[1].clear();
        match step.placement().filter(|_| self.filling) {
            Some(placement) => self.drag.left_copy(&placement.clone().into(), added),
            None => self.drag.stamped(added),
        }
    }

    fn spin(&mut self, degrees: f64) {
        self.drag.spin(degrees);
    }
}
