//! What build mode shows beside the ghost.

use super::BuildMode;
use super::upkeep::Quote;
use crate::build::protocol::{Payment, PieceId, PiecePose};
use crate::convert::{point, vector3};
use crate::input::{Action, PointerType};
use crate::scene::Id;
use crate::show::{HudState, ghost, tint};
use dragger_core::Label;
use dragger_core::internal::{InGames, Offered};
use fyrox::graph::SceneGraph;
use fyrox::material::MaterialResource;
use fyrox::scene::debug::SceneDrawingContext;
use fyrox::scene::graph::Graph;

/// The tint over a piece is this many times its size, so that the two do not flicker.
const HALO: f64 = 1.02;

/// The tint over the piece under the pointer.
pub struct Highlight {
    piece: (PieceId, PiecePose),
    node: Id,
    material: MaterialResource,
}

impl<D: Clone + Default + 'static> BuildMode<D> {
    /// What a [`Hud`](crate::Hud) should show now: what is in hand or why it is refused, and the
    /// hints for the device that was used last.
    pub fn hud(&self) -> HudState {
        let verb = match (&self.hand, self.is_busy()) {
            _ if self.holds_new() => "Place",
            (Some(_), _) => "Put Down",
            (None, true) => "Confirm",
            (None, false) => self.click_action.map_or("Move", Action::label),
        };
        let page: Vec<Action> = Action::ALL.iter().copied().filter(|&action| self.is_hinted(action)).collect();
        let button = match self.bench.devices.pointer.kind {
            Some(PointerType::Pad) => "A",
            Some(PointerType::Touch) if self.is_busy() => "Lift Finger",
            Some(PointerType::Touch) if self.click_action.is_some() => "Tap",
            Some(PointerType::Touch) => "Drag",
            Some(PointerType::Wand) => "Trigger",
            _ => "Click",
        };
        let (own, tools) = ([[button, verb]], self.bench.preview().map(|preview| preview.gestures));
        let gestures = tools.filter(|gestures| self.hand.is_none() && !gestures.is_empty()).unwrap_or(&own);
        let state = self.bench.hud(&self.camera(), &self.preferences.keys, gestures, &page);

        let labels = self.bench.preview().into_iter().flat_map(|preview| &preview.labels);
        let labels = Label::line(labels.filter(|label| self.hand.is_none() || matches!(label, Label::Mode(_))), |_| {
            "something".to_owned()
        });
        let notice =
            self.notice.as_ref().map(|notice| &notice.text).filter(|&text| Some(text) != self.refusal.as_ref());
        let strength = self.strength_left.map(|left| format!("Strength {:.0}%", left * 100.0));
        let (price, storey) = (in_words(&self.price), self.bench.section.note());
        let health = self.pointed_at.and_then(|piece| self.building().health_left(piece)).filter(|left| *left < 1.0);
        let health = health.map(|left| format!("Health {:.0}%", (left * 100.0).clamp(1.0, 99.0)));
        let quote = self.quote.as_ref().map(|Quote { action, outcome }| match outcome {
            Ok(payments) if payments.is_empty() => format!("{}: free", action.label()),
            Ok(payments) => format!("{}: {}", action.label(), in_words(payments)),
            Err(objection) => format!("{}: {objection}", action.label()),
        });
        let typed = self.bench.typed_note();
        let parts = [
            self.named_in_the_readout(),
            Some(price.as_str()),
            strength.as_deref(),
            health.as_deref(),
            quote.as_deref(),
            Some(labels.as_str()),
            typed.as_deref(),
            storey.as_deref(),
            self.refusal.as_deref(),
            notice.map(String::as_str),
        ];
        let parts: Vec<&str> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
        let (readout, cursor) = ((!parts.is_empty()).then(|| parts.join("  |  ")), self.view.and(state.cursor));
        HudState { readout, cursor, alert: self.refusal.is_some(), ..state }
    }

    /// What is in hand, or else the piece under the pointer if there is anything to say of it.
    pub(crate) fn named_in_the_readout(&self) -> Option<&str> {
        let is_told_of = |&piece: &PieceId| {
            self.strength_left.is_some() || self.quote.is_some() || self.building().damage(piece) > 0
        };
        self.in_hand().or_else(|| Some(&self.building().piece(self.pointed_at.filter(is_told_of)?)?.prefab))
    }

    /// Whether what is over some storey is hidden.
    pub(crate) fn shows_inside(&self) -> bool {
        self.bench.section.storey.is_some()
    }

    /// What a game has switched on is always among them.
    fn is_hinted(&self, action: Action) -> bool {
        let (listing, is_busy) = (action.listing(), self.is_busy());
        let is_extra = listing.in_games == InGames::Off;
        match action {
            Action::Cancel => is_busy,
            // A click does the same.
            Action::Stamp if self.holds_new() => false,
            _ if !is_busy && self.click_action == Some(action) => false,
            Action::LeaveLoad => self.can_flip_load(),
            Action::Upgrade | Action::Repair => self.has_use_for(action),
            _ if !is_busy && (self.bench.tool.is_some() || self.click_action.is_some()) => {
                matches!(action, Action::Undo | Action::Redo)
            }
            _ if !is_busy => listing.offered != Offered::InAStroke && (listing.idle_hint.is_some() || is_extra),
            _ => {
                (self.bench.takes(action) || listing.offered == Offered::InBuildMode) && (listing.is_hinted || is_extra)
            }
        }
    }

    /// Adds the grid under the piece in hand to a scene's debug lines.
    pub fn draw(&self, lines: &mut SceneDrawingContext) {
        self.view.iter().for_each(|view| self.bench.draw(lines, view));
    }

    /// With empty hands, tints the piece under the pointer by the strength that it has left.
    pub(crate) fn highlight_pointed(&mut self, graph: &mut Graph) {
        let piece = self.pointed_at.filter(|_| self.authority.has_strength);
        let left = piece.and_then(|piece| self.authority.strength_left(graph, piece));
        let piece =
            piece.filter(|_| left.is_some()).and_then(|piece| Some((piece, self.building().pose(graph, piece)?)));
        self.highlight
            .take_if(|shown| Some(shown.piece) != piece)
            .into_iter()
            .for_each(|shown| graph.remove_nodes(&[shown.node]));
        if !self.is_busy() {
            self.strength_left = left;
        }
        if self.highlight.is_none() {
            self.highlight = piece.and_then(|piece| self.halo(piece, graph));
        }
        self.highlight
            .iter()
            .zip(left)
            .for_each(|(shown, left)| shown.material.data_ref().set_property("tint", tint::of_strength(left)));
    }

    fn halo(&self, piece: (PieceId, PiecePose), graph: &mut Graph) -> Option<Highlight> {
        let (building, material) = (self.building(), tint::material(tint::ALLOWED));
        let centre = building.index.bounds_of(graph, building.node(piece.0)?).centre();
        let prefab = building.catalogue().get(&building.piece(piece.0)?.prefab)?.data_ref();
        let node = ghost::likeness(graph, &prefab.get_scene().graph, prefab.get_scene().graph.get_root());
        _ = tint::Tint::with_material(graph, &[node], &material);
        building.catalogue().entry(&building.piece(piece.0)?.prefab)?.resize(node, graph);
        piece.1.write(&mut graph[node]);
        let transform = graph[node].local_transform_mut();
        let (position, scale) = (centre.lerp(point(**transform.position()), HALO), **transform.scale() * HALO as f32);
        transform.set_position(vector3(position)).set_scale(scale);
        graph.update_hierarchical_data_for_descendants(node);
        Some(Highlight { piece, node, material })
    }
}

/// What is paid, and then what comes back.
fn in_words(payments: &[Payment]) -> String {
    let (paid, refunded): (Vec<&Payment>, Vec<&Payment>) = payments.iter().partition(|payment| payment.amount <= 0);
    let paid = paid.iter().map(|Payment { amount, resource, .. }| format!("{} {resource}", amount.unsigned_abs()));
    let refunded = refunded.iter().map(|Payment { amount, resource, .. }| format!("{amount} {resource} back"));
    paid.chain(refunded).collect::<Vec<String>>().join(", ")
}
