//! A door or a window in a player's hand. It takes the place of a wall that is pointed at, and is otherwise held as any piece is.

use super::fitting_stroke::Offer;
use super::{Action, DragStroke, Frame, Preview, Stroke};
use crate::edit::refused;
use crate::edit::stock::Model;
use crate::level::{Contact, Identity, Level, MeasuredProp, Placement, Plan, Prop, Refusal, Role, Step, Target};
use glam::DVec3;

/// The stroke of a door or a window in hand.
pub struct OpeningStroke<Id> {
    hand: DragStroke<Id>,
    model: Model<Id>,
    turns: usize,
    /// While a wall is pointed at.
    swap: Option<Swap<Id>>,
}

struct Swap<Id> {
    plan: Plan<Id>,
    preview: Preview<Id>,
}

impl<Id: Identity + Send + Sync + 'static> OpeningStroke<Id> {
    /// The hand itself, unless the prop in it has the role of a door or a window.
    pub fn around(hand: DragStroke<Id>, prefab: &str, prop: &Prop<Id>) -> Box<dyn Stroke<Id>> {
        if !prop.profile.role.is_some_and(Role::is_an_opening) {
            return Box::new(hand);
        }
        let model = Model { name: prefab.to_owned(), weight: 1.0, measured: MeasuredProp::standing(prop.clone()) };
        Box::new(Self { hand, model, turns: 0, swap: None })
    }

    fn swap(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Swap<Id>> {
        let (wall, point) = frame.pointed_among(level, |_| true).filter(|_| !frame.input.invert_snap)?;
        let offer = match Offer::for_a_wall(wall, &self.model, self.turns, frame, level)? {
            Ok(offer) => offer,
            Err(reason) => {
                return Some(Swap {
                    plan: refused("Place", Refusal::Rule(reason)),
                    preview: self.hand.preview().clone(),
                });
            }
        };
        let (shown, mut plan) = (offer.ghost.pose, offer.plan(&self.model.name, self.turns, level));
        let Some(Step::Add { placement, .. }) = plan.steps.first_mut() else { return None };
        placement.contact = Some(Contact { target: Target::Prop(wall), point, normal: DVec3::Y });
        let placement = Some(Placement { poses: vec![shown], ..placement.clone() });
        Some(Swap {
            plan,
            preview: Preview {
                placement,
                actions: &[Action::Stamp, Action::Spin, Action::InvertSnap],
                ..Preview::default()
            },
        })
    }
}

impl<Id: Identity + Send + Sync + 'static> Stroke<Id> for OpeningStroke<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.hand.update(frame, level);
        self.swap = self.swap(frame, level);
    }

    fn preview(&self) -> &Preview<Id> {
        self.swap.as_ref().map_or(self.hand.preview(), |swap| &swap.preview)
    }

    fn plan(&self) -> Plan<Id> {
        self.swap.as_ref().map_or_else(|| self.hand.plan(), |swap| swap.plan.clone())
    }

    fn act(&mut self, action: Action, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        let Some(swap) = &self.swap else { return self.hand.act(action, frame, level) };
        self.turns += usize::from(action == Action::Spin);
        (action == Action::Stamp).then(|| swap.plan.clone())
    }

    fn took(&mut self, step: &Step<Id>, added: Vec<Id>) {
        if self.swap.is_none() {
            self.hand.took(step, added);
        }
    }

    fn spin(&mut self, degrees: f64) {
        self.hand.spin(degrees);
    }
}
