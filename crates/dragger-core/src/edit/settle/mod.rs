//! Letting props fall, tumble and lean. Nothing else moves, and none needs a collider.

mod heap;
mod physics;
mod polish;
mod spout;

pub use physics::STEPS_IN_A_SECOND;
pub use spout::Spout;

use super::dice::Dice;
use super::stock::{Stock, unpicked};
use super::wish::Wish;
use super::{lift_movable, refused};
use crate::geometry::tolerance::{AGAINST, GRAZE};
use crate::level::{
    Draft, Flaw, Level, MeasuredProp, Pending, Pick, Placement, Plan, Prop, Refusal, Settings, Skipped, Step, World,
    props_of,
};
use crate::place::topple::RigidPose;
use crate::place::{Site, SurfaceFilter};
use crate::support::has_landed;
use glam::{DQuat, DVec3};
use heap::Heap;
use polish::Polish;
use std::fmt::Debug;
use std::hash::Hash;

/// The most props that settle, or are poured, at once.
pub const MOST_SETTLED: usize = 1000;
/// Physics takes this many steps between two poured props.
const STEPS_BETWEEN_DROPS: u32 = 4;

/// Lets some roots fall until they stand, with what they carry. Each prop of a group falls by itself.
///
/// ```
/// use dragger_core::glam::{DAffine3, DQuat, DVec3};
/// use dragger_core::{Mesh, Prop, PropSet, Settings, ops};
///
/// let (mut level, place) = (PropSet::default(), DAffine3::from_rotation_translation(DQuat::from_rotation_z(0.4), DVec3::Y * 3.0));
/// level.insert(Prop::new(0, place).with_mesh(Mesh::cuboid(DVec3::ONE).into(), place));
/// let plan = ops::settle(&level, &[0], &Settings::default());
/// assert!((plan.steps[0].placement().unwrap().pivot.y - 0.5).abs() < 1e-3);
/// ```
pub fn settle<L: Level + ?Sized>(level: &L, roots: &[L::Id], settings: &Settings) -> Plan<L::Id> {
    Settling::of(level, roots, settings).run(level)
}

/// Pours `pour_count` props within the brush's radius of a site, or into the container that is there.
pub fn pour<L: Level + ?Sized>(level: &L, picks: &[Pick], site: &Site, settings: &Settings) -> Plan<L::Id> {
    Settling::pouring(level, picks, site, settings)
        .map_or_else(|refusal| refused("Pour", refusal), |mut settling| settling.run(level))
}

/// What is still to be poured, and what each prop that has been is.
struct Flow<Id> {
    stock: Stock<Id>,
    surface: SurfaceFilter<Id>,
    spout: Spout,
    dice: Dice,
    count: usize,
    poured: Vec<(String, Wish)>,
}

/// A fall that can be watched. Its result does not depend on how its steps are shared among frames.
pub struct Settling<Id> {
    heap: Heap<Id>,
    flow: Option<Flow<Id>>,
    polish: Option<Polish<Id>>,
    plan: Plan<Id>,
}

impl<Id: Copy + Eq + Hash + Debug> Settling<Id> {
    pub fn of<L: Level<Id = Id> + ?Sized>(level: &L, roots: &[Id], settings: &Settings) -> Self {
        let (mut draft, mut props) = (Draft::new(level), props_of(level, roots));
        if props.len() > MOST_SETTLED {
            props.clear();
            draft.skip(None, Refusal::Limit(MOST_SETTLED));
        }
        let ids: Vec<Id> = lift_movable(&mut draft, &props, settings)
            .iter()
            .flat_map(|prop| &prop.roots)
            .map(|root| root.id)
            .collect();
        let mut falling: Vec<MeasuredProp<Id>> =
            ids.iter().filter_map(|&id| level.prop(id)).map(MeasuredProp::standing).collect();
        falling.sort_by(|a, b| a.bounds().min.y.total_cmp(&b.bounds().min.y));
        let (plan, mut among) =
            (draft.into_plan("Settle"), Draft::hiding(level, ids.iter().flat_map(|&id| level.members(id))).suspend());
        let size = falling.iter().map(|measured| measured.body.longest()).fold(0.0, f64::max);
        let mut heap = Heap::new(
            falling.first().map_or(DVec3::ZERO, |measured| measured.body.pivot.round()),
            size,
            among.clone(),
            settings,
        );
        for measured in falling {
            let pose = heap.add(
                &Draft::resume(level, &among),
                measured.clone(),
                RigidPose { rotation: DQuat::IDENTITY, pivot: measured.body.pivot },
            );
            among.occupy(pose.of(&measured).prop);
        }
        Self { heap, flow: None, polish: None, plan }
    }

    pub fn pouring<L: Level<Id = Id> + ?Sized>(
        level: &L,
        picks: &[Pick],
        site: &Site,
        settings: &Settings,
    ) -> Result<Self, Refusal<Id>> {
        let (stock, surface) = (
            Stock::of(level, picks).ok_or(Refusal::Missing)?,
            surface(level, picks, site, settings).ok_or(Refusal::Unsupported)?,
        );
        let spout = Spout::over(&surface, settings.brush_radius);
        let size = stock.models.iter().map(|model| model.measured.body.longest()).fold(0.0, f64::max);
        let plan = Plan { group: Some(stock.title("Heap")), ..Plan::new("Pour", []) };
        let dice = stock.dice(settings).with((spout.centre / AGAINST).round().as_i64vec3().to_array());
        let flow = Flow {
            stock,
            surface,
            spout,
            dice,
            count: (settings.pour_count as usize).min(MOST_SETTLED),
            poured: Vec::new(),
        };
        Ok(Self {
            heap: Heap::new(spout.centre.round(), 2.0 * size, Pending::default(), settings),
            flow: Some(flow),
            polish: None,
            plan,
        })
    }

    /// The roots that it moves.
    pub fn roots(&self) -> Vec<Id> {
        self.heap.tumblers.iter().filter(|_| self.flow.is_none()).map(|tumbler| tumbler.measured.prop.id()).collect()
    }

    pub fn has_fallen(&self) -> bool {
        self.heap.is_still() && self.flow.as_ref().is_none_or(|flow| flow.poured.len() >= flow.count)
    }

    pub fn step<L: Level<Id = Id> + ?Sized>(&mut self, level: &L) {
        if let Some(flow) =
            self.flow.as_mut().filter(|flow| flow.poured.len() < flow.count && self.heap.steps >= STEPS_BETWEEN_DROPS)
        {
            let mut own = flow.dice.with([flow.poured.len() as i64]);
            let model = flow.stock.choose(&mut own);
            let wish = Wish { scale: 1.0 + own.either_way(self.heap.settings.brush_scale), ..Wish::at(DVec3::ZERO) };
            let prop: Prop<Id> = wish.shape(model).prop.renamed(level.spare_id(flow.poured.len() as u32));
            let measured = MeasuredProp::standing(prop);
            let (draft, surface) = (Draft::new(level), &flow.surface);
            let world = World::bare(&draft, &self.heap.settings);
            let floor = |point: DVec3| surface.under(point, flow.spout.radius, &world).map(|contact| contact.point.y);
            if let Some(pose) =
                flow.spout.pose(&measured, &self.heap, floor, &mut own.with([i64::from(self.heap.steps)]))
            {
                flow.poured.push((model.name.clone(), wish));
                self.heap.add(&draft, measured, pose);
                self.heap.freeze_the_early();
            }
        }
        self.heap.step(level);
    }

    /// A step for each prop that is still there, as it now is.
    pub fn moment(&self) -> impl Iterator<Item = Step<Id>> {
        let steps = self.steps().zip(&self.heap.tumblers);
        steps.filter(|(_, tumbler)| !(tumbler.is_lost && self.flow.is_some())).map(|(step, _)| step)
    }

    fn steps(&self) -> impl Iterator<Item = Step<Id>> {
        self.heap.tumblers.iter().enumerate().map(|(place, tumbler)| {
            let placement = tumbler.measured.at(tumbler.pose.rotation, tumbler.pose.pivot);
            let Some((prefab, wish)) = self.flow.as_ref().and_then(|flow| flow.poured.get(place)) else {
                return Step::Move(placement);
            };
            Step::Add {
                prefab: Some(prefab.clone()),
                placement: wish.of_model(placement),
                ids: vec![tumbler.measured.prop.id()],
                profile: Box::default(),
                replaces: None,
                name: None,
            }
        })
    }

    /// The pass that the polish is in and how many props that has seen, once the fall is over.
    pub fn progress(&self) -> Option<(usize, usize)> {
        self.polish.as_ref().map(Polish::progress)
    }

    /// Spends about so many units of effort on polishing what has fallen. When that is over, it returns the plan.
    pub fn polish<L: Level<Id = Id> + ?Sized>(&mut self, level: &L, units: i64) -> Option<Plan<Id>> {
        let polish = self.polish.get_or_insert_with(|| Polish::new(&mut self.heap, self.flow.is_some()));
        let stands = polish.advance(&mut self.heap, level, units).then(|| polish.stands.clone())?;
        if self.flow.is_none() {
            self.keep_the_unmoved(level);
        }
        let mut plan = Plan { friction: Some(physics::FRICTION.into()), ..self.plan.clone() };
        for ((mut step, tumbler), stands) in self.steps().zip(&self.heap.tumblers).zip(stands) {
            let is_unmoved = self.flow.is_none()
                && tumbler.pose.rotation == DQuat::IDENTITY
                && tumbler.pose.pivot.distance(tumbler.measured.body.pivot) <= GRAZE;
            if let Step::Move(placement) | Step::Add { placement, .. } = &mut step {
                *placement = Placement {
                    stands: Some(stands),
                    flaw: (!stands).then_some(Flaw::Topples),
                    held: true,
                    ..placement.clone()
                };
            }
            let refusal = if tumbler.is_lost && self.flow.is_none() { Refusal::Lost } else { Refusal::Unsteady };
            plan.skipped.extend((tumbler.is_lost || !stands).then(|| Skipped {
                prop: step.subject(),
                refusal,
                corners: None,
            }));
            plan.steps.extend((!tumbler.is_lost && !is_unmoved).then_some(step));
        }
        Some(plan)
    }

    /// Where nothing has really moved and everything stood, the level stays as it was to the last bit.
    fn keep_the_unmoved<L: Level<Id = Id> + ?Sized>(&mut self, level: &L) {
        let mut draft = Draft::reopen(level, self.heap.scenery.clone());
        self.heap.tumblers.iter().for_each(|tumbler| draft.occupy(tumbler.measured.prop.clone()));
        let has_stayed = |tumbler: &heap::Tumbler<Id>| {
            let swing = tumbler.pose.rotation.angle_between(DQuat::IDENTITY) * tumbler.radius();
            draft.vacate(tumbler.measured.prop.id());
            let stood = swing + tumbler.pose.pivot.distance(tumbler.measured.body.pivot) < AGAINST
                && has_landed(&tumbler.measured, &World::by_shape(&draft, &self.heap.settings, &tumbler.measured.prop));
            draft.occupy(tumbler.measured.prop.clone());
            stood
        };
        if self.heap.tumblers.iter().all(has_stayed) {
            self.heap.tumblers.iter_mut().for_each(|tumbler| {
                tumbler.pose = RigidPose { rotation: DQuat::IDENTITY, pivot: tumbler.measured.body.pivot }
            });
        }
    }

    /// Does all that is left at once.
    pub fn run<L: Level<Id = Id> + ?Sized>(&mut self, level: &L) -> Plan<Id> {
        while !self.has_fallen() {
            self.step(level);
        }
        loop {
            if let Some(plan) = self.polish(level, i64::MAX) {
                return plan;
            }
        }
    }
}

/// Where a pour at a site would come down.
pub fn spout<L: Level + ?Sized>(level: &L, picks: &[Pick], site: &Site, settings: &Settings) -> Option<Spout> {
    Some(Spout::over(&surface(level, picks, site, settings)?, settings.brush_radius))
}

fn surface<L: Level + ?Sized>(
    level: &L,
    picks: &[Pick],
    site: &Site,
    settings: &Settings,
) -> Option<SurfaceFilter<L::Id>> {
    // An aim at a container's inner wall is an aim at what is beneath that.
    let (draft, point) = (Draft::new(level), site.point + site.up * AGAINST);
    SurfaceFilter::at(point, DVec3::Y, &World::bare(&draft, settings), unpicked(level, picks))
}
