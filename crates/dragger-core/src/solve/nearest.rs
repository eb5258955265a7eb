//! The search for the nearest pose that stands, for one turn of the prop.

use super::grid::Lattice;
use super::overlap;
use super::rest::Rest;
use crate::geometry::effort;
use crate::geometry::tolerance::{GRAZE, NOISE};
use crate::model::{Contact, Flaw, RestOn};
use crate::query::ground::is_upright_on_a_slope;
use crate::query::stance::{Demands, LEEWAY, MOST_PARTS, Stance};
use crate::query::{MeasuredProp, Turned, World};
use crate::scene::Scene;
use glam::{DVec2, DVec3};
use std::ops::ControlFlow;

/// The search tries this many points across the prop's width, each way.
const POINTS_IN_A_WIDTH: f64 = 9.0;
/// A prop would rather slide this many metres than climb or fall one.
const CLIMB: f64 = 2.0;
/// The poses that one search for a flush pose looks at.
const MOST_FLUSH_POSES: usize = 10;
/// A pose that is found has some balance to spare.
pub const SEARCH_LEEWAY: f64 = 0.8 * LEEWAY;
/// Of two slides that are as long as each other, this favours the one toward +∞.
const TIE_BREAK: f64 = 0.02;
const BISECTIONS: usize = 7;
/// A point of a coarser grid wins over a nearer one by this share of its spacing.
const COARSER_IS_BETTER: f64 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub pivot: DVec3,
    /// The slide from the aim.
    offset: DVec3,
    /// How far it has gone, with climbing counted dearer.
    pub cost: f64,
    /// Whether it is still where the designer aimed.
    pub near: bool,
}

impl Found {
    fn beats(&self, other: Option<Self>) -> bool {
        other.is_none_or(|other| self.cost < other.cost - NOISE)
    }
}

pub struct Nearest<'a, S: Scene> {
    pub rest: &'a Rest<'a, S>,
    pub stance: &'a Stance<'a, S>,
    /// The pivot on the surface's plane, at the aim.
    pub start: DVec3,
    /// How far the aim may be from the prop's box.
    pub nearness: f64,
    /// How far the centre of mass may overhang, or must be inside if it is negative.
    pub leeway: f64,
}

impl<S: Scene> Nearest<'_, S> {
    pub fn is_near(&self, pivot: DVec3) -> bool {
        let Rest { body, turned, contact, .. } = self.rest;
        let aim = body.axes.transpose() * (turned.rotation.inverse() * (contact.point - pivot));
        body.own.distance_squared(aim) <= self.nearness * self.nearness
    }

    /// The prop at rest after a slide, whether or not it stands.
    pub fn settled(&self, offset: DVec3) -> Found {
        let pivot = self.rest.settle(self.start + offset, self.rest.contact.normal);
        let cost = offset.length() + CLIMB * (pivot - self.start - offset).length();
        Found { pivot, offset, cost, near: self.is_near(pivot) }
    }

    /// Whether no height brings it near the aim after a slide.
    fn is_out_of_reach(&self, offset: DVec3) -> bool {
        let Rest { body, turned, contact, .. } = self.rest;
        let aim = (contact.point - self.start - offset).reject_from_normalized(contact.normal);
        let way = body.axes.transpose() * (turned.rotation.inverse() * aim.normalize_or_zero());
        let reach = (body.own.min * way).max(body.own.max * way).element_sum();
        aim.length() > reach + self.nearness + NOISE
    }

    /// The prop after a slide, if it stands and is better than `best`.
    pub fn improve(&self, best: Option<Found>, offset: DVec3) -> Option<Found> {
        let found = (!effort::is_spent() && !self.is_out_of_reach(offset)).then(|| self.settled(offset))?;
        (found.near && found.beats(best) && self.stance.flaw(found.pivot, self.leeway).is_none()).then_some(found)
    }

    /// The nearest pose that stands flush with what the prop is inside of after a slide.
    pub fn flush(&self, from: DVec3) -> Option<Found> {
        let (stance, normal) = (self.stance, self.rest.contact.normal);
        let uphill = DVec3::Y.reject_from_normalized(normal);
        let below = stance.demands.floor.map_or(0.0, |(_, height)| height - (self.start + from).y - stance.bottom);
        let from = from + if uphill.y > 0.5 { uphill / uphill.y * below.max(0.0) } else { DVec3::ZERO };
        let obstacle = |solid: &_| stance.demands.forbid(solid);
        overlap::push_out(&stance.probe, self.rest, &obstacle, MOST_FLUSH_POSES, 0.0, |push| {
            let found = self.settled(from + push);
            match stance.flaw(found.pivot, self.leeway) {
                None if found.near => ControlFlow::Break(found),
                Some(Flaw::Inside(_)) if found.near => ControlFlow::Continue(Some(found.pivot)),
                // It has climbed what it should have slid out of.
                _ => ControlFlow::Continue(Some(self.start + found.offset + normal * GRAZE)),
            }
        })
    }

    /// The best point of the grid, or of a finer one, that stands near the aim. One that is safe from the brink beats any that
    /// is not, and with `only_safe` no other counts. The grid is left at its spacing.
    pub fn on_grid(&self, lattice: &mut Lattice<S>, only_safe: bool) -> Option<Found> {
        let (whole, (narrow, wide)) = (lattice.spacing, self.rest.body.widths(self.rest.turned.side));
        let parts: i64 = if whole > narrow { 8 } else { 4 };
        let finest = whole / parts as f64;
        lattice.spacing = finest;
        let spacing_at = |point: DVec2| {
            let on_lines =
                |every: &i64| (point / finest).round().as_i64vec2().to_array().iter().all(|line| line % every == 0);
            finest * [parts, parts / 2, 2].into_iter().find(on_lines).unwrap_or(1) as f64
        };
        let rings = (wide.max(whole) / finest).min(POINTS_IN_A_WIDTH) as i32;
        let points = lattice.around(lattice.coordinates, rings).into_iter();
        let mut points: Vec<(DVec3, f64)> = points.map(|point| (lattice.offset(point), spacing_at(point))).collect();
        // The further from the aim, the coarser the grid that is tried first, so a search that is cut short has looked all round.
        let turn = |&(offset, spacing): &(DVec3, f64)| offset.length() / spacing;
        points.sort_by(|a, b| turn(a).total_cmp(&turn(b)));
        let [mut safe, mut risky]: [Option<(Found, f64)>; 2] = [None; 2];
        for (offset, spacing) in points.into_iter().take_while(|_| !effort::is_spent()) {
            let bonus = spacing * COARSER_IS_BETTER;
            let beats = |best: Option<(Found, f64)>, cost: f64| best.is_none_or(|(best, _)| cost < best.cost);
            if !beats(safe, offset.length() * (1.0 - 2.0 * TIE_BREAK) - bonus) || self.is_out_of_reach(offset) {
                continue;
            }
            let found = self.settled(offset);
            let found = Found { cost: found.cost - bonus - TIE_BREAK * offset.element_sum(), ..found };
            if !found.near || !beats(safe, found.cost) {
                continue;
            }
            let may_risk = !only_safe && safe.is_none() && beats(risky, found.cost);
            match self.stance.flaw(found.pivot, -self.stance.margin()) {
                None => safe = Some((found, spacing)),
                Some(Flaw::Topples) if may_risk && self.stance.flaw(found.pivot, self.leeway).is_none() => {
                    risky = Some((found, spacing))
                }
                _ => {}
            }
        }
        lattice.spacing = safe.or(risky).map_or(whole, |(_, spacing)| spacing);
        safe.or(risky).map(|(found, _)| found)
    }

    /// The best pose within the prop's own width. The points that are tried belong to the world and
    /// not to the aim, so that a small foothold is not found in one frame and missed in the next.
    pub fn anywhere(&self) -> Option<Found> {
        let (narrow, wide) = self.rest.body.widths(self.rest.turned.side);
        let (spacing, tangent) = ((narrow + wide) * 0.5 / POINTS_IN_A_WIDTH, self.rest.tangent());
        let axes = [tangent, self.rest.contact.normal.cross(tangent)];
        let aim = DVec2::from(axes.map(|axis| self.start.dot(axis))) / spacing.max(GRAZE);
        let ring = || (-POINTS_IN_A_WIDTH as i32..=POINTS_IN_A_WIDTH as i32).map(f64::from);
        let mut steps: Vec<DVec2> =
            ring().flat_map(|x| ring().map(move |y| aim.round() + DVec2::new(x, y) - aim)).collect();
        steps.retain(|step| step.length() <= POINTS_IN_A_WIDTH);
        steps.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let offsets: Vec<DVec3> =
            steps.into_iter().map(|step| (axes[0] * step.x + axes[1] * step.y) * spacing).collect();

        // Footholds are compared after each has been drawn toward the aim, or near ties would alternate.
        let drawn = |found: Found| axes.into_iter().fold(found, |found, axis| self.draw_in(found, axis));
        let pushed = effort::with_half(|| {
            self.flush(DVec3::ZERO).or_else(|| offsets.iter().take(3).find_map(|&from| self.flush(from)).map(drawn))
        });
        let (mut best, mut tried): (Option<Found>, Vec<DVec3>) = (pushed, Vec::new());
        // A pose that only just fails is mended by less than the points are apart.
        let close = [axes[0], axes[1], -axes[0], -axes[1]].map(|way| way * spacing / 3.0);
        best = close.into_iter().fold(best, |best, offset| self.improve(best, offset).map(drawn).or(best));
        for offset in offsets {
            let rival = best.map(|best| Found { cost: best.cost + spacing, ..best });
            if rival.is_some_and(|rival| rival.cost <= offset.length()) {
                break;
            }
            if tried.iter().all(|other| other.distance(offset) > 1.5 * spacing)
                && let Some(found) = self.improve(rival, offset)
            {
                tried.push(offset);
                best = Some(drawn(found)).filter(|found| found.beats(best)).or(best);
            }
        }
        best
    }

    /// Where the aims beside this one lead, if the foothold at the aim is too small for them to find.
    pub fn past_a_sliver(&self, pivot: DVec3) -> Option<Found> {
        if self.stance.is_flat_footed(pivot) {
            return None;
        }
        let (stride, tangent) =
            (self.rest.body.widths(self.rest.turned.side).0 / (6.0 * POINTS_IN_A_WIDTH), self.rest.tangent());
        let mut axes = [tangent, self.rest.contact.normal.cross(tangent)].into_iter().map(|axis| axis * stride);
        let aside =
            axes.find(|&aside| [aside, -aside].into_iter().all(|offset| self.improve(None, offset).is_none()))?;
        Self { start: self.start + aside, ..*self }.anywhere()
    }

    /// Takes back as much of a slide along one axis as it can.
    fn draw_in(&self, mut best: Found, axis: DVec3) -> Found {
        let mut failed = best.offset.reject_from_normalized(axis);
        if let Some(found) = self.improve(Some(best), failed) {
            return found;
        }
        for _ in 0..BISECTIONS {
            let between = best.offset.lerp(failed, 0.5);
            match self.improve(Some(best), between) {
                Some(found) => best = found,
                None => failed = between,
            }
        }
        best
    }
}

/// Where a prop that has fallen to `pivot` stands without turning, and why it does not if nothing
/// near does. `None` if it is not one that is judged.
pub fn steadied<S: Scene>(
    grab: &MeasuredProp<S::Id>,
    contact: Contact<S::Id>,
    pivot: DVec3,
    world: &World<S>,
) -> Option<(DVec3, Option<Flaw<S::Id>>)> {
    let turned = Turned::still(grab);
    if world.settings.rest_on != RestOn::Shape || grab.is_embedded() || !(1..=MOST_PARTS).contains(&turned.parts.len())
    {
        return None;
    }
    let balance = !is_upright_on_a_slope(grab, pivot, world);
    let demands = Demands { balance, ..Demands::BALANCE };
    let mut stance = Stance::new(grab, &turned, world, demands);
    let Some(flaw) = stance.flaw(pivot, LEEWAY) else { return Some((pivot, None)) };
    stance.demands.clear_of_all = true;
    let rest = Rest::new(world, &grab.body, &turned, contact);
    let search = |leeway: f64| {
        Nearest { rest: &rest, stance: &stance, start: pivot, nearness: f64::INFINITY, leeway }.anywhere()
    };
    let found = search(-stance.margin()).or_else(|| search(SEARCH_LEEWAY));
    Some(found.map_or((pivot, Some(flaw)), |found| (found.pivot, None)))
}
