use super::nothing;
use crate::edit::dice::Dice;
use crate::edit::stock::{Model, Stock};
use crate::level::Role;
use crate::level::{Level, Pick, Placement, Plan, Prop, Settings, Step};
use crate::tool::fitting_stroke::Offer;
use crate::tool::{Action, DragStroke, Frame, Ghost, Label, Phase, Preview, Stroke};
use std::fmt::Debug;
use std::hash::Hash;

const CLICK: &[[&str; 2]] = &[["Click", "Place"]];

/// A [`DragStroke`] that holds a prefab, and takes the next each time that it has put one down.
pub struct Place<Id> {
    stock: Stock<Id>,
    dice: Dice,
    held: Model<Id>,
    hand: DragStroke<Id>,
    /// Its role, and how often it has been turned in a wall or on a floor of a building.
    role: Role,
    turns: usize,
    /// What the release asked for.
    plan: Plan<Id>,
    takes_another: bool,
    /// Only a stamp asks to see the row that would start from it.
    shows_row: bool,
    preview: Preview<Id>,
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Place<Id> {
    pub fn new(stock: Stock<Id>, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Self> {
        let mut dice = stock.dice(frame.settings);
        let held = stock.choose(&mut dice).clone();
        let hand = DragStroke::holding(vec![held.measured.prop.clone()], None, &frame.input.view, level)?.measuring();
        Some(Self {
            role: Role::of(&held.measured, &held.name),
            turns: 0,
            stock,
            dice,
            held,
            hand,
            plan: nothing(),
            takes_another: false,
            shows_row: false,
            preview: super::waiting(),
        })
    }

    fn instance(&self, placement: Placement<Id>, ids: Vec<Id>) -> Step<Id> {
        Step::Add {
            prefab: Some(self.held.name.clone()),
            placement,
            ids,
            profile: Box::default(),
            replaces: None,
            name: None,
        }
    }

    /// What an action leaves. One copy is exactly what the ghost shows, so only a row varies.
    fn copies(&mut self, action: Action, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        let exact = Settings { stamp_spin: 0.0, stamp_scale: 0.0, ..*frame.settings };
        let settings = if action == Action::Stamp { &exact } else { frame.settings };
        self.hand.act(action, &Frame { settings, ..*frame }, level).map(|copies| self.instances(copies))
    }

    /// The hand's copies, as instances.
    fn instances(&self, copies: Plan<Id>) -> Plan<Id> {
        let step = |step: Step<Id>| {
            if let Step::Add { placement, ids, .. } = step { self.instance(placement, ids) } else { step }
        };
        let mut plan = Plan::new("Place", copies.steps.into_iter().map(step));
        plan.steps
            .retain(|step| step.placement().is_some_and(|placement| placement.contact.is_some() || placement.held));
        if plan.steps.len() > 1 {
            (plan.name, plan.group) = (copies.name, Some(format!("Row of {}", self.held.name)));
        }
        plan
    }
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Stroke<Id> for Place<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        if std::mem::take(&mut self.takes_another) {
            self.held = self.stock.choose(&mut self.dice).clone();
            self.role = Role::of(&self.held.measured, &self.held.name);
            let prop: Prop<Id> = self.held.measured.prop.clone();
            self.hand.swap(prop, &frame.input.view);
        }
        let title = Label::Text(format!("Place {}", self.held.name).into());
        let misfit = match Offer::of(&self.held, self.role, self.turns, frame, level) {
            Some(Ok(offer)) => {
                let (labels, ghosts, phase) = (vec![title], vec![offer.ghost], self.preview.phase);
                return self.preview =
                    Preview { labels, ghosts, phase, gestures: CLICK, actions: &[Action::Spin], ..Preview::default() };
            }
            offer => offer.and_then(Result::err),
        };
        self.hand.outlines_rows = self.shows_row;
        self.hand.update(frame, level);
        self.preview = Preview { phase: self.preview.phase, gestures: CLICK, ..self.hand.preview().clone() };
        self.preview.labels.splice(..1, [title].into_iter().chain(misfit.map(|reason| Label::Text(reason.into()))));
        self.preview.labels.retain(|label| !matches!(label, Label::Amount("Stamped", _)));
        let step = self.preview.placement.clone().map(|placement| self.instance(placement, Vec::new()));
        self.preview.ghosts = step.iter().flat_map(Ghost::of).collect();
    }

    fn preview(&self) -> &Preview<Id> {
        &self.preview
    }

    fn plan(&self) -> Plan<Id> {
        self.plan.clone()
    }

    fn act(&mut self, action: Action, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        if self.preview.placement.is_none() {
            self.turns += usize::from(action == Action::Spin);
            return None;
        }
        self.shows_row |= action == Action::Stamp;
        self.copies(action, frame, level)
    }

    /// What it has put down is a target at once, so that the next goes on top of it and not into it.
    fn took(&mut self, step: &Step<Id>, _: Vec<Id>) {
        self.hand.took(step, Vec::new());
        self.takes_another = true;
    }

    fn choose(&mut self, picks: &[Pick], level: &dyn Level<Id = Id>) -> bool {
        let Some(stock) = Stock::of(level, picks) else { return false };
        (self.stock, self.takes_another, self.turns) = (stock, true, 0);
        true
    }

    fn spin(&mut self, degrees: f64) {
        self.hand.spin(degrees);
    }

    fn press(&mut self, _: &Frame<Id>, _: &dyn Level<Id = Id>) {
        self.preview.phase = Phase::Held;
    }

    fn release(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.plan = match Offer::of(&self.held, self.role, self.turns, frame, level) {
            Some(Ok(offer)) => offer.plan(&self.held.name, self.turns, level),
            _ => self.copies(Action::Stamp, frame, level).unwrap_or_else(nothing),
        };
    }

    fn start_over(&mut self, confirmed: bool) -> bool {
        let plan = std::mem::replace(&mut self.plan, nothing());
        let is_fitted = self.preview.placement.is_none();
        self.takes_another |= confirmed && is_fitted;
        plan.steps.iter().filter(|_| confirmed && !is_fitted).for_each(|step| self.took(step, Vec::new()));
        (self.shows_row, self.preview.phase) = (false, Phase::Waiting);
        true
    }
}
