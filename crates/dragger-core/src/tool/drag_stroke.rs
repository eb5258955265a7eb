use super::held_props::HeldProps;
use super::{Action, Amount, Drag, Frame, Label, Preview, Stroke, View};
use crate::geometry::tolerance::CONTACT;
use crate::level::undergrowth::undergrowth;
use crate::level::{Draft, Level, Overlap, Pending, Placement, Plan, Prop, Settings, Step};
use crate::place::gaps::Gap;
use glam::{DQuat, DVec3};
use rustc_hash::FxBuildHasher;
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};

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
    Action::LeaveLoad,
];

/// A pivot, a turn, the settings and the level's revision.
type Moment = (DVec3, DQuat, Settings, u64);

/// The stroke that carries props: a [`Drag`], with its keys, its copies and scatter.
pub struct DragStroke<Id> {
    drag: Drag<Id>,
    /// The level without what is in hand.
    held: Pending<Id>,
    in_hand: HeldProps<Id>,
    /// Where it was pressed, and through which camera.
    grip: Option<(DVec3, View)>,
    /// Each root's own drag, once they scatter.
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
    outlined: Option<Moment>,
    /// The gaps to its neighbours, and the equal ones that it has lined up by.
    gaps: Vec<Gap<Id>>,
    equal_gaps: Vec<[DVec3; 2]>,
    pub(super) outlines_rows: bool,
    preview: Preview<Id>,
}

impl<Id: Copy + Eq + Hash + Debug> DragStroke<Id> {
    /// The actions of a drag.
    pub const ACTIONS: &[Action] = ACTIONS;

    /// Takes up roots of the level, the first of which was pressed at `point`.
    pub fn pressed(props: Vec<Prop<Id>>, point: DVec3, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Self> {
        let (in_hand, view) = (HeldProps::lift(props, level, frame.settings), frame.input.view);
        let hand = Self::of(in_hand, level, |body, others| Drag::grab(body, point, &view, frame.settings, others))?;
        Some(Self { grip: Some((point, view)), ..hand })
    }

    /// Every root that it may move.
    pub fn roots(&self) -> Vec<Id> {
        self.in_hand.ids()
    }

    /// Takes up roots that were not pressed, by their foot. `travel` is how far they have come from
    /// their place in the level, if they have one.
    pub fn holding(
        props: Vec<Prop<Id>>,
        travel: Option<DVec3>,
        view: &View,
        level: &dyn Level<Id = Id>,
    ) -> Option<Self> {
        let mut hand = Self::of(HeldProps::bare(props), level, |body, _| Drag::hold_new(body, view))?;
        hand.drag.origin = travel.map(|travel| hand.drag.measured.standing_point() - travel);
        Some(hand)
    }

    /// Takes up copies that were just made, by their foot, with the copies of what was on their originals.
    pub fn copied(props: Vec<Prop<Id>>, load: Vec<Prop<Id>>, view: &View, level: &dyn Level<Id = Id>) -> Option<Self> {
        let mut hand = Self::of(HeldProps::laden(props, load), level, |body, _| Drag::hold_new(body, view))?;
        hand.preview.gestures = &[["Click", "Place"]];
        hand.preview.actions = &ACTIONS[..ACTIONS.len() - 1];
        Some(hand)
    }

    fn of<'a>(
        in_hand: HeldProps<Id>,
        level: &'a (dyn Level<Id = Id> + 'a),
        drag: impl FnOnce(Prop<Id>, &Draft<'_, dyn Level<Id = Id> + 'a>) -> Drag<Id>,
    ) -> Option<Self> {
        let held = in_hand.others(level);
        let drag = drag(in_hand.bodies().into_iter().reduce(Prop::with)?, &Draft::resume(level, &held));
        let actions = &ACTIONS[..ACTIONS.len() - usize::from(!in_hand.is_laden())];
        let (placement, aim_offset) = (Some(drag.placement().clone()), drag.aim_offset());
        let preview = Preview { placement, aim_offset, actions, ..Preview::default() };
        let (scattered, flip_scatter, scattering, filling, outlined) = Default::default();
        Some(Self {
            drag,
            held,
            in_hand,
            grip: None,
            scattered,
            flip_scatter,
            scattering,
            filling,
            row_starts: Default::default(),
            asked: None,
            outlined,
            gaps: Vec::new(),
            equal_gaps: Vec::new(),
            outlines_rows: true,
            preview,
        })
    }

    /// Has it show its gaps, and take a typed number.
    pub fn measuring(mut self) -> Self {
        self.preview.takes_number = true;
        self
    }

    /// Lines the prop up or moves it by a typed distance.
    fn measure(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Label<Id>> {
        let (others, settings, mut label) = (Draft::resume(level, &self.held), frame.settings, None);
        let mut reasons = None;
        match frame.typed.filter(|_| !self.scattering) {
            Some(Amount::Plain(metres) | Amount::Metres(metres))
                if self.drag.set_distance(metres, settings, &others).is_none() =>
            {
                label = Some(Label::Mode("Nothing to measure from. Move nearer, or along a locked axis"));
            }
            Some(Amount::Factor(_)) => label = Some(Label::Mode("A drag takes a distance or an angle")),
            None if settings.guides && !self.scattering => {
                reasons = self.drag.line_up(&frame.input.view, settings, &others)
            }
            _ => {}
        }
        [self.preview.lines, self.equal_gaps] = reasons.unwrap_or_default();
        if frame.typed.is_some() {
            self.find_gaps(frame, level);
        }
        let is_typed =
            matches!(frame.typed, Some(Amount::Plain(_) | Amount::Metres(_))) && !self.drag.controls.axis_lock;
        let asked = |gap: &&Gap<Id>| matches!(frame.typed, Some(Amount::Plain(metres) | Amount::Metres(metres)) if (gap.metres - metres).abs() <= CONTACT);
        let gap = self
            .gaps
            .iter()
            .find(asked)
            .map_or(Label::Mode("It cannot stand at that gap"), |gap| Label::Gap(gap.metres, gap.other));
        label.or(is_typed.then_some(gap))
    }

    fn find_gaps(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.gaps = match self.preview.takes_number && !self.scattering {
            true => self.drag.gaps(frame.typed.is_some(), frame.settings, &Draft::resume(level, &self.held)),
            false => Vec::new(),
        };
        let is_shown = |gap: &&Gap<Id>| {
            self.equal_gaps.iter().any(|[from, to]| (from.distance(*to) - gap.metres).abs() <= CONTACT)
        };
        let others = self.gaps.iter().filter(|gap| gap.metres > CONTACT && !is_shown(gap));
        let lines = others.map(|gap| [gap.from, gap.from + gap.way * gap.metres]);
        self.preview.measures = self.equal_gaps.iter().copied().chain(lines).collect();
    }

    /// Takes another new prop in hand, and keeps the keys' counters.
    pub(super) fn swap(&mut self, prop: Prop<Id>, view: &View) {
        // What gave way to the last one may hold this one.
        self.held.hidden.retain(|&id| id == prop.id());
        self.in_hand = HeldProps::bare(vec![prop.clone()]);
        self.drag.swap(Drag::hold_new(prop, view));
    }

    /// Rests each root by itself, at its place in the group. One that is blocked blocks them all.
    fn scatter(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Placement<Id> {
        let (view, settings, mut whole) = (&frame.input.view, frame.settings, self.drag.placement().clone());
        let mut others = Draft::resume(level, &self.held);
        let measured =
            |prop: Prop<Id>| Drag::grab(prop.clone(), prop.roots[0].transform.translation, view, settings, &others);
        if self.scattered.is_empty() {
            self.scattered = self.in_hand.bodies().into_iter().map(measured).collect();
        }
        whole.poses.clear();
        (whole.stands, whole.flaw) = (None, None);
        let count = self.scattered.len();
        for member in &mut self.scattered {
            member.follow_among(count, &self.drag, settings, &others);
            whole.poses.extend(&member.placement().poses);
            whole.blocked = whole.blocked.or(member.placement().blocked);
            whole.flaw = whole.flaw.or(member.placement().flaw);
            whole.stands = member.placement().stands.map(|_| whole.flaw.is_none()).or(whole.stands);
            if self.drag.controls.minds_others(settings) {
                others.occupy(member.measured.moved_to(member.placement()));
            }
        }
        whole
    }

    /// Leaves the load where it was, or takes it again.
    fn flip_load(&mut self, settings: &Settings, level: &dyn Level<Id = Id>) -> Option<()> {
        let (point, view) = self.grip?;
        self.in_hand.left_behind ^= true;
        (self.held, self.scattered) = (self.in_hand.others(level), Vec::new());
        let body = self.in_hand.bodies().into_iter().reduce(Prop::with)?;
        self.drag.go_on_as(Drag::grab(body, point, &view, settings, &Draft::resume(level, &self.held)));
        self.preview.aim_offset = self.drag.aim_offset();
        Some(())
    }

    /// The stamp or the row that an action asks for.
    fn copies(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Vec<Placement<Id>> {
        let others = Draft::resume(level, &self.held);
        let copies = match (self.filling, self.scattering) {
            (true, _) => self.drag.row(frame.settings, &others),
            (false, false) => self.drag.stamp(frame.settings, &others).into_iter().collect(),
            (false, true) => {
                let poses = || self.scattered.iter().flat_map(|member| member.placement().poses.clone()).collect();
                return self
                    .preview
                    .placement
                    .iter()
                    .map(|whole| Placement { poses: poses(), ..whole.clone() })
                    .collect();
            }
        };
        copies.into_iter().map(|copy| copy.placement).collect()
    }
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Stroke<Id> for DragStroke<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        let (mut input, mut as_one) = (frame.input, *frame.settings);
        self.drag.controls.laying_out = false;
        self.scattering = self.in_hand.is_several() && as_one.scatter != self.flip_scatter;
        if self.scattering {
            // A scattered group gives only its layout, which must neither lean nor be blocked as a whole.
            input.keep_orientation = true;
            as_one.overlap = if self.drag.controls.flip_overlap { Overlap::Warn } else { Overlap::Allow };
            self.drag.controls.laying_out = true;
        }
        let spin = self.drag.controls.spin;
        if let Some(Amount::Degrees(degrees)) = frame.typed {
            self.drag.controls.spin = degrees.rem_euclid(360.0);
        }
        let aim = input.view.ray(input.cursor + self.drag.aim_offset());
        let passed = undergrowth(&Draft::resume(level, &self.held), &self.drag.measured, &aim, input.view.reach(&aim));
        self.held.hidden.extend(passed);
        self.drag.update(&input, &as_one, &Draft::resume(level, &self.held));
        let measure = self.measure(frame, level);
        let mut placement = if self.scattering { self.scatter(frame, level) } else { self.drag.placement().clone() };
        if let Some(flaw) = self.in_hand.flaw(&placement, &Draft::resume(level, &self.held), frame.settings) {
            (placement.stands, placement.flaw) = (Some(false), Some(flaw));
        }
        placement.poses.extend(self.in_hand.left());

        let now = Some((placement.pivot, placement.rotation, *frame.settings, frame.revision));
        if !self.outlines_rows {
            self.preview.outlines.clear();
        } else if self.drag.has_stamped() && std::mem::replace(&mut self.outlined, now) != now {
            let row = self.drag.row(frame.settings, &Draft::resume(level, &self.held));
            self.preview.outlines = row.iter().map(|copy| copy.placement.corners).collect();
        }
        self.preview.labels.clear();
        self.preview.labels.extend(
            self.drag
                .labels(&placement)
                .chain(self.scattering.then_some(Label::Mode("Scatter")))
                .chain(self.in_hand.label())
                .chain(measure),
        );
        self.drag.controls.spin = spin;
        self.preview.placement = Some(placement);
        self.preview.memory = FxBuildHasher.hash_one((self.drag.memory(), self.held.hidden.len()));
    }

    fn before_drawing(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.find_gaps(frame, level);
    }

    fn preview(&self) -> &Preview<Id> {
        &self.preview
    }

    fn plan(&self) -> Plan<Id> {
        // A stamp that the prop is let go in would be a hidden twin.
        let twins = self.drag.stamp_here().into_iter().flat_map(|stamp| &stamp.props).map(|&prop| Step::Remove(prop));
        Plan::new(self.drag.verb(), self.preview.placement.clone().map(Step::Move).into_iter().chain(twins))
    }

    fn act(&mut self, action: Action, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        self.outlined = None;
        match action {
            Action::Spin if self.drag.measured.description.is_a_hexagon => self.drag.spin(60.0),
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
            Action::LeaveLoad => self.flip_load(frame.settings, level)?,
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
                    Step::Add { prefab: None, placement, ids, profile: Box::default(), replaces: None, name: None }
                };
                let copies = self.copies(frame, level);
                if self.filling && !copies.is_empty() {
                    self.drag.turn_to_row(frame.settings);
                }
                return Some(Plan::new(action.label(), copies.into_iter().map(step)));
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
