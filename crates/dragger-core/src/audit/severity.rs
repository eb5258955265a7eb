//! Which faults were meant. The level is its own evidence: what most instances of a model do, they do on purpose.

use super::verdict::{Case, Look, VISIBLE, Verdict, with_case};
use super::{Fault, Reason};
use crate::geometry::tolerance::CONTACT;
use crate::level::bonds::Tie;
use crate::level::surface_frame::round_to_grid;
use crate::level::{Level, Target};
use crate::support::Supports;
use crate::support::ground::is_as_large_as_land;
use crate::support::subject::Subject;

/// Fewer instances than this are no evidence.
const FEWEST: usize = 3;
/// A prop is far from anything at this many metres, and at twice its own size.
const FAR: f64 = 3.0;
/// A piece of a structure is at least this long and wide, in metres.
const STRUCTURAL: f64 = 1.5;
/// With no grid to show that it is one, it is this long.
const LONG: f64 = 2.5;
/// A prop is deeper than is usual if this much more of it is hidden than of most.
const DEEPER: f64 = 0.4;
/// A prop whose middle is this many metres beneath the ground plane is not laid in it, as a floor tile is.
const UNDERGROUND: f64 = 0.25;
/// A level has habits if it has this many props.
const CROWD: usize = 20;
/// The hull of a piece of a structure fills this share of its box.
const BOXY: f64 = 0.7;
/// No more of a bedded prop is hidden than this.
const BEDDED: f64 = 0.6;

/// How one instance of a model is placed.
#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    pub model: u64,
    /// `None` if it stands clear of everything.
    look: Option<Look>,
    /// The share of it that is inside other things.
    hidden: f64,
    /// Whether its pivot is at one of the grid's heights.
    on_grid: bool,
    /// Whether it is balanced on something, which explains any height.
    rests: bool,
    is_underground: bool,
    /// It is a block that touches nothing, and is far above anything.
    is_a_platform: bool,
}

impl Evidence {
    pub fn of<L: Level<Id = u32>>(supports: &Supports<L>, prop: u32, verdict: Option<&Verdict>) -> Option<Self> {
        let subject = supports.subject(prop).filter(|subject| !subject.is_fixed())?;
        let (height, verdict) = (subject.measured.body.pivot.y, verdict.filter(|verdict| !is_slight(verdict)));
        let on_grid = (round_to_grid(height, supports.settings.step()) - height).abs() <= CONTACT;
        // At its right height, a prop that is attached to a side is as meant as one that is planted.
        let seen = |verdict: &Verdict| {
            if on_grid && verdict.look == Look::InTheAir && verdict.fault != Fault::Floating {
                Look::PartlyIn
            } else {
                verdict.look
            }
        };
        let bonds = supports.bonds(prop)?;
        let is_partly_in = bonds.has(Tie::Crossed) || (subject.measured.is_bedded() && bonds.has(Tie::SetIn));
        let look = verdict.map(seen).or(is_partly_in.then_some(Look::PartlyIn));
        let hidden =
            (look == Some(Look::PartlyIn)).then(|| with_case(supports, prop, |case| Some(case.hidden_share())));
        Some(Self {
            model: subject.model(),
            look,
            hidden: hidden.flatten().unwrap_or_default(),
            rests: supports.stands_on(prop, |bond| bond.tie == Tie::Beneath),
            on_grid,
            is_a_platform: verdict.is_some_and(|verdict| is_far(&subject, verdict))
                && is_a_block(&subject)
                && !bonds.has(Tie::Crossed),
            is_underground: subject.measured.bounds().centre().y < supports.settings.ground_height - UNDERGROUND,
        })
    }
}

/// How the instances of one model are placed, or all the props of a level.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    count: usize,
    /// Most are on or in something.
    is_footed: bool,
    /// For each look, whether most have it, and whether a third have it at the grid's heights.
    looks: [(bool, bool); Look::ALL.len()],
    /// No more is hidden of three in four of those that are partly in something.
    hidden: f64,
    /// Most are at the grid's heights, and several of those pay no heed to what is round them.
    is_laid_by_grid: bool,
    /// So many are beneath the ground plane that it is nobody's floor.
    ignores_the_plane: bool,
    /// Several are platforms.
    has_platforms: bool,
}

fn is_slight(verdict: &Verdict) -> bool {
    verdict.remedy.is_some()
        && verdict.fix().length() < VISIBLE - 1e-5
        && !matches!(verdict.look, Look::Twin | Look::OffBalance)
}

fn is_far(subject: &Subject<u32>, verdict: &Verdict) -> bool {
    let far = FAR.max(2.0 * subject.measured.body.longest()) + VISIBLE;
    verdict.other.is_none() || (verdict.fault == Fault::Floating && verdict.fix().length() > far)
}

impl Habits {
    pub fn of(instances: &[&Evidence]) -> Self {
        let count = |admits: &dyn Fn(&Evidence) -> bool| instances.iter().filter(|instance| admits(instance)).count();
        let share =
            |part: usize, admits: &dyn Fn(&Evidence) -> bool| count(admits) >= FEWEST.max(instances.len() / part + 1);
        let has = |look: Look| {
            (share(2, &|one| one.look == Some(look)), share(3, &|one| one.on_grid && one.look == Some(look)))
        };
        let mut hidden: Vec<f64> =
            instances.iter().filter(|one| one.look == Some(Look::PartlyIn)).map(|one| one.hidden).collect();
        hidden.sort_by(f64::total_cmp);
        Self {
            count: instances.len(),
            is_footed: share(2, &|one| matches!(one.look, None | Some(Look::PartlyIn))),
            looks: Look::ALL.map(has),
            hidden: hidden.get(hidden.len().saturating_sub(1) * 3 / 4).copied().unwrap_or_default(),
            is_laid_by_grid: share(2, &|one| one.on_grid) && count(&|one| one.on_grid && one.look.is_some()) >= FEWEST,
            has_platforms: count(&|one| one.is_a_platform) >= FEWEST,
            ignores_the_plane: count(&|one| one.is_underground) >= CROWD.max(instances.len() / 8),
        }
    }

    /// A verdict as it is in a level with these habits.
    pub fn in_context(&self, verdict: Verdict) -> Verdict {
        match verdict.other {
            Some(Target::Ground) if self.ignores_the_plane && verdict.look != Look::OffBalance => {
                Verdict { fault: Fault::Floating, other: None, remedy: None, ..verdict }
            }
            _ => verdict,
        }
    }

    /// Whether an instance is off the grid that the others are laid by.
    pub fn is_broken_by(&self, own: &Evidence) -> bool {
        self.is_laid_by_grid && !own.on_grid && !own.rests
    }

    /// Whether an instance does as the others do.
    fn is_kept_by(&self, own: &Evidence, look: Look) -> bool {
        let (most, on_grid) = self.looks[look as usize];
        match self.is_laid_by_grid {
            true => !self.is_broken_by(own) && (most || on_grid),
            false => most && own.hidden <= self.hidden + DEEPER,
        }
    }

    /// Why an instance's fault is an error or a note. `level` has the habits of every prop.
    pub fn reason<L: Level<Id = u32>>(
        &self,
        level: &Self,
        own: &Evidence,
        case: &Case<L>,
        verdict: &Verdict,
    ) -> Reason {
        let (subject, look) = (case.subject, own.look.unwrap_or(verdict.look));
        let is_over_nothing = verdict.other.is_none();
        let is_far = is_far(subject, verdict);
        let differs = if self.is_laid_by_grid { self.is_broken_by(own) } else { self.is_footed };
        // In a level whose props are mostly pushed into each other, one more is no slip.
        let is_the_levels_way = look == Look::PartlyIn
            && level.count >= CROWD
            && level.looks[look as usize].1 | level.looks[look as usize].0;
        let keeps_its_grid = self.is_laid_by_grid && own.on_grid;
        let is_a_foundation = is_over_nothing && keeps_its_grid && case.bonds.has(Tie::Crossed);
        let is_bedded = |other: u32| verdict.fault == Fault::Sunk && case.is_on_terrain(other) && own.hidden <= BEDDED;
        match (look, verdict.other) {
            (Look::Twin, _) => Reason::Twin,
            _ if is_slight(verdict) => Reason::Slight,
            (_, Some(Target::Prop(other))) if verdict.fault != Fault::Floating && is_walling_through(case, other) => {
                Reason::ThroughANeighbour
            }
            _ if (keeps_its_grid && is_a_block(subject))
                || is_in_a_structure(case, keeps_its_grid)
                || is_a_foundation =>
            {
                Reason::Structure
            }
            _ if self.is_kept_by(own, look) || (is_the_levels_way && !differs && own.hidden <= BEDDED) => Reason::Usual,
            (Look::Buried, _) => Reason::Buried,
            (Look::OffBalance, _) => Reason::OffBalance,
            _ if is_far && ((!differs && !self.is_footed) || (self.has_platforms && own.is_a_platform)) => {
                Reason::Aloft
            }
            _ if verdict.fault == Fault::Floating => Reason::Gap,
            (Look::PartlyIn, Some(Target::Prop(other))) if is_bedded(other) => Reason::Bedded,
            _ if verdict.fault == Fault::Sunk => Reason::InItsSupport,
            _ => Reason::ThroughANeighbour,
        }
    }
}

/// Whether it is a wall of a building, and the other is a prop that no structure is made of.
fn is_walling_through<L: Level<Id = u32>>(case: &Case<L>, other: u32) -> bool {
    let is_a_prop = |other: &Subject<u32>| {
        !other.measured.prop.is_kit() && !is_a_block(other) && !is_as_large_as_land(&other.measured.bounds())
    };
    case.subject.measured.prop.profile.role.is_some_and(|role| role.is_walling())
        && !case.is_on_terrain(other)
        && case.supports.subject(other).is_some_and(|other| is_a_prop(&other))
}

/// Whether it is large and boxy, as the pieces of a structure are.
fn is_a_block(subject: &Subject<u32>) -> bool {
    let size = subject.measured.body.own.size();
    size.element_sum() - size.max_element() - size.min_element() >= STRUCTURAL
        && subject.measured.hull().fullness >= BOXY
}

/// Whether it is joined to something, or is a large piece that is laid level and square with another like it.
fn is_in_a_structure<L: Level<Id = u32>>(case: &Case<L>, keeps_its_grid: bool) -> bool {
    let own = &case.subject.measured.body;
    let is_large = own.longest() >= LONG && is_a_block(case.subject);
    let fits = |other: &Subject<u32>| {
        let (theirs, turn) = (&other.measured.body, own.axes.transpose() * other.measured.body.axes);
        ((is_large && is_a_block(other))
            || (keeps_its_grid && other.model() == case.subject.model() && own.longest() >= STRUCTURAL))
            && (theirs.pivot.y - own.pivot.y).abs() <= CONTACT
            && (0.5..=2.0).contains(&(theirs.longest() / own.longest()))
            && turn.to_cols_array().iter().all(|value| (value - value.round()).abs() <= CONTACT)
    };
    let neighbours = || case.bonds.list.iter().filter_map(|bond| case.supports.subject(bond.prop()?));
    (case.bonds.has(Tie::Joined) && case.subject.measured.prop.is_kit()) || neighbours().any(|other| fits(&other))
}
