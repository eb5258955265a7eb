//! Whether a prop may stay at a spot.

use super::compiled_recipe::Line;
use super::figure::{Figure, outlines_meet};
use super::outcome::Obstacle;
use super::piece::{Piece, heading_of};
use super::room::{Ground, Occupant, Room};
use super::walkways::{HEADROOM, STEP};
use crate::geometry::distance::is_within;
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Effort, Ray, Solid, triangle};
use crate::level::bonds::Hold;
use crate::level::recipe::Rule;
use crate::level::{MeasuredProp, Turned, World};
use crate::place::topple::RigidPose;
use crate::support::{Judge, Probe};
use glam::DVec3;
use std::rc::Rc;

/// What is hung neatly is this far from other things, and that far from its own kind.
const ON_A_WALL: (f64, f64) = (0.3, 3.0);

/// How much is asked beyond the recipe's own rules. Each is tried when the one before has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Care {
    /// In rows and runs, and square to what it is on.
    Neat,
    /// Anywhere that it is wholly on its surface, out of others' gaps and in reach.
    Loose,
    /// Anywhere that it stands.
    Tight,
}

impl Care {
    /// How much room a table leaves behind its seats.
    pub fn behind_seats(self, walkway: f64) -> f64 {
        if self == Self::Neat { walkway } else { 0.25 * walkway }
    }
}

/// Why a try failed. The greater of two came nearer to passing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stop {
    pub obstacle: Obstacle,
    pub rule: Option<usize>,
    pub by: Option<u32>,
}

impl From<Obstacle> for Stop {
    fn from(obstacle: Obstacle) -> Self {
        Self { obstacle, rule: None, by: None }
    }
}

/// A spot that a prop touches its support at.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub spot: RigidPose,
    /// What it stands on. Beneath a prop that hangs, it is the floor.
    pub ground: Ground,
    /// What it is against, round, inside or hung on.
    pub anchor: Option<u32>,
}

/// One prop that is wanted, and what it is held to.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub line: usize,
    pub piece: usize,
    /// For each rule, the props that it matches, in order.
    pub matches: &'a [Vec<u32>],
    /// A rule that is about one of those alone.
    pub bound: Option<(usize, u32)>,
    /// Which of how many it is, for that one.
    pub ordinal: (usize, usize),
    pub care: Care,
}

impl Wanted<'_> {
    pub fn line<'a>(&self, room: &Room<'a>) -> &'a Line {
        &room.compiled.lines[self.line]
    }

    pub fn piece<'a>(&self, room: &Room<'a>) -> &'a Piece {
        &self.line(room).pieces[self.piece]
    }

    pub fn bound_by(&self, rule: usize) -> Option<u32> {
        self.bound.filter(|(bound, _)| *bound == rule).map(|(_, id)| id)
    }

    /// Whether a rule's pattern matches a prop.
    pub fn names(&self, rule: usize, id: u32) -> bool {
        self.matches[rule].binary_search(&id).is_ok()
    }

    /// Whether a prop can be the one that a rule is met by.
    pub fn serves(&self, rule: usize, id: u32) -> bool {
        self.bound_by(rule).map_or_else(|| self.names(rule, id), |bound| bound == id)
    }
}

/// The nearest prop that a rule can be met by.
pub fn nearest(room: &Room, wanted: &Wanted, rule: usize, point: DVec3) -> Option<(u32, Rc<Figure>)> {
    const FEW: usize = 16;
    let among = |ids: &mut dyn Iterator<Item = u32>| {
        let distance = |(_, figure): &(u32, Rc<Figure>)| figure.distance_squared(point);
        ids.filter_map(|id| Some((id, room.figure(id)?)))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.0.cmp(&b.0)))
    };
    match wanted.bound_by(rule) {
        Some(id) => among(&mut [id].into_iter()),
        None if wanted.matches[rule].len() <= FEW => among(&mut wanted.matches[rule].iter().copied()),
        None => (1..=20).find_map(|doublings| {
            let solids = room.world().solids(&Bounds::around(point, DVec3::splat(f64::from(1 << doublings))));
            among(&mut solids.into_iter().map(Solid::prop).filter(|&id| wanted.names(rule, id)))
        }),
    }
}

struct Trial<'a> {
    room: &'a Room<'a>,
    wanted: &'a Wanted<'a>,
    line: &'a Line,
    here: MeasuredProp<u32>,
    candidate: &'a Candidate,
    needs: Vec<u32>,
}

/// The prop as it would stand at a candidate, if it meets all but the walkways there.
pub fn judge(room: &Room, wanted: &Wanted, candidate: &Candidate) -> Result<Occupant, Stop> {
    let (line, Candidate { spot, ground, anchor }) = (wanted.line(room), *candidate);
    let on = if matches!(line.rule(), Rule::Hang(..) | Rule::In(_)) { anchor } else { ground.prop };
    room.is_in_bounds(&ground).then_some(()).ok_or(Obstacle::NoSurface)?;
    let here = spot.of(&wanted.piece(room).measured);
    let mut trial =
        Trial { room, wanted, line, here, candidate, needs: anchor.into_iter().chain(ground.prop).collect() };
    trial.is_clear()?;
    (0..line.item.rules.len()).try_for_each(|rule| trial.meets(rule))?;
    trial.keeps_its_gaps()?;
    if wanted.care < Care::Tight {
        trial.has_elbow_room()?;
    }

    let corners: Vec<DVec3> =
        wanted.piece(room).measured.hull().corners.iter().map(|&corner| spot.pivot + spot.rotation * corner).collect();
    let figure = Figure::within(&trial.here.prop, heading_of(spot.rotation * DVec3::Z), &corners);
    let heights = (figure.extent.min.y - ground.point.y, figure.extent.max.y - ground.point.y);
    let is_on_a_door =
        |door: u32| on == Some(door) && wanted.matches[line.placing].iter().all(|id| room.compiled.doors.contains(id));
    let in_the_doorway = room.doorways.iter().any(|doorway| {
        doorway.bounds.intersects(&trial.here.bounds())
            && outlines_meet(&doorway.outline, &figure.outline)
            && !is_on_a_door(doorway.door)
    });
    let is_on_the_floor = room.is_floor(&ground) && !matches!(line.rule(), Rule::In(_));
    if in_the_doorway && is_on_the_floor && heights.1 > STEP {
        return Err(Obstacle::Door.into());
    }
    if !matches!(line.rule(), Rule::Hang(..)) && !trial.stands() {
        return Err(Obstacle::Unsteady.into());
    }
    if matches!(line.rule(), Rule::In(_)) {
        let touched: Vec<u32> = trial.within(3.0 * CONTACT, |solid| room.standing(solid.prop()).is_some()).collect();
        trial.needs.extend(touched);
    }
    let floor = (is_on_the_floor && heights.0 < HEADROOM && heights.1 > STEP).then_some(ground);
    Ok(Occupant { line: wanted.line, piece: wanted.piece, spot, figure: figure.into(), on, needs: trial.needs, floor })
}

impl Trial<'_> {
    /// The props within a distance of it, of the solids that `accept` admits.
    fn within(&self, metres: f64, accept: impl Fn(&Solid<u32>) -> bool) -> impl Iterator<Item = u32> {
        let solids = self.room.world().solids(&self.here.bounds().grown(metres)).into_iter();
        let is_near = move |solid: &Solid<u32>| {
            self.here.prop.roots[0].parts().any(|part| is_within(&solid.placed(), &part, metres, &Effort::unlimited()))
        };
        solids.filter(move |solid| accept(solid) && is_near(solid)).map(Solid::prop)
    }

    fn is_of(&self, solid: &Solid<u32>, line: usize) -> bool {
        self.room.standing(solid.prop()).is_some_and(|other| other.line == line)
    }

    /// Whether it is here because of a prop, however indirectly.
    fn descends_from(&self, id: u32) -> bool {
        let parent = |&child: &u32| self.room.standing(child)?.needs.first().copied();
        self.needs.iter().any(|&need| std::iter::successors(Some(need), parent).any(|ancestor| ancestor == id))
    }

    fn is_clear(&self) -> Result<(), Stop> {
        let (world, turned) =
            (World::new(self.room.draft(), &self.room.compiled.settings, &self.here.prop), Turned::still(&self.here));
        let is_its_bed =
            |solid: &Solid<u32>| self.here.is_planted() && Some(solid.prop()) == self.candidate.ground.prop;
        let probe = Probe::new(&self.here.body, &turned);
        let inside = probe.inside_where(self.here.body.pivot, &world, |solid| !is_its_bed(solid)).next();
        inside.map_or(Ok(()), |solid| Err(Stop { by: Some(solid.prop()), ..Obstacle::NoRoom.into() }))
    }

    /// It has to stand on what is beneath it. Leaning on a wall is not enough.
    fn stands(&self) -> bool {
        let (settings, draft) = (&self.room.compiled.settings, self.room.draft());
        let (world, turned) = (World::new(draft, settings, &self.here.prop), Turned::still(&self.here));
        let hold = Judge::new(&self.here, &turned, &world).at(self.here.body.pivot).hold();
        matches!(hold, Some(Hold::Fixed | Hold::Balanced | Hold::Upright))
    }

    fn meets(&mut self, rule: usize) -> Result<(), Stop> {
        let (wanted, broken) = (self.wanted, Stop { rule: Some(rule), ..Obstacle::Rule.into() });
        let witness = match self.line.item.rules[rule] {
            Rule::On(_) => self.candidate.ground.prop.filter(|&on| wanted.serves(rule, on)),
            // The first of a huddle has none of its kind to be near.
            Rule::Near(_, metres) if wanted.matches[rule].is_empty() => {
                let is_first = !self.room.everything().any(|(_, other)| other.line == wanted.line);
                let Some(near) = self.within(metres.max(CONTACT), |solid| self.is_of(solid, wanted.line)).next() else {
                    return is_first.then_some(()).ok_or(broken);
                };
                Some(near)
            }
            Rule::Near(_, metres) => {
                self.within((metres - CONTACT).max(CONTACT), |solid| wanted.serves(rule, solid.prop())).next()
            }
            Rule::Facing(_) => self.faced(rule),
            Rule::ClearOf(_, metres) => {
                let items = &self.line.patterns[rule].items;
                let is_named = |solid: &Solid<u32>| match self.room.standing(solid.prop()) {
                    Some(other) if other.line >= wanted.line => items[self.room.compiled.lines[other.line].place],
                    _ => wanted.names(rule, solid.prop()),
                };
                return self
                    .within(metres + CONTACT, is_named)
                    .next()
                    .map_or(Ok(()), |by| Err(Stop { by: Some(by), ..broken }));
            }
            _ => return Ok(()),
        };
        self.needs.push(witness.ok_or(broken)?);
        Ok(())
    }

    /// A prop of a rule's that is straight ahead.
    fn faced(&self, rule: usize) -> Option<u32> {
        let (centre, ahead) = (self.here.bounds().centre(), self.candidate.spot.rotation * DVec3::Z);
        let is_ahead = |figure: &Figure| {
            let from = (figure.frame.inverse() * centre).with_y(figure.extent.centre().y);
            figure
                .extent
                .grown(CONTACT)
                .entry(&Ray::new(from, figure.frame.inverse() * ahead.with_y(0.0)).for_boxes())
                .is_some()
        };
        let nearest =
            nearest(self.room, self.wanted, rule, centre).filter(|(_, figure)| is_ahead(figure)).map(|(id, _)| id);
        let is_faced =
            |&id: &u32| self.wanted.serves(rule, id) && self.room.figure(id).is_some_and(|figure| is_ahead(&figure));
        nearest.or_else(|| self.wanted.matches[rule].iter().copied().find(is_faced))
    }

    /// Refuses a spot that is within a distance of a solid that `from` admits.
    fn keep(&self, metres: f64, from: impl Fn(&Solid<u32>) -> bool) -> Result<(), Stop> {
        let by = (metres > 0.0).then(|| self.within(metres + CONTACT, from).next()).flatten();
        by.map_or(Ok(()), |by| Err(Stop { by: Some(by), ..Obstacle::Gap.into() }))
    }

    /// The same for everything but its support and what is beneath it.
    fn keep_free(&self, metres: f64) -> Result<(), Stop> {
        let (line, ground, bounds) = (self.line, self.candidate.ground, self.here.bounds());
        let is_held_by_rule = !matches!(line.rule(), Rule::Around(_) | Rule::Near(..) | Rule::Facing(_));
        // Terrain is under a floor here, however high it is elsewhere.
        let rises = |solid: &Solid<u32>| {
            let rise = if self.room.standing(solid.prop()).is_some() { CONTACT } else { STEP };
            let Bounds { min, max } = bounds.grown(metres);
            let (above, mut rises) = (Bounds { min: min.with_y(ground.point.y.min(bounds.min.y) + rise), max }, false);
            solid
                .placed()
                .triangles_in(&above, |corners| rises = rises || triangle::bounds(corners).intersects(&above));
            rises
        };
        let is_support = |id: u32| Some(id) == ground.prop || (is_held_by_rule && self.wanted.names(line.placing, id));
        self.keep(metres, |solid| !is_support(solid.prop()) && rises(solid))
    }

    /// The distances that the recipe asks for: its own gap, and other items' `ClearOf`.
    fn keeps_its_gaps(&self) -> Result<(), Stop> {
        self.keep_free(self.line.item.gap)?;
        self.line.shunned_by.iter().try_for_each(|&(other, metres)| {
            self.keep(metres, |solid| self.is_of(solid, other) && !self.descends_from(solid.prop()))
        })
    }

    /// The distances that only care asks for: room for seats, and other items' gaps.
    fn has_elbow_room(&self) -> Result<(), Stop> {
        let (line, Wanted { line: own, care, .. }, walkway) = (self.line, *self.wanted, self.room.compiled.walkway);
        if line.seat_depth > 0.0 && !matches!(line.rule(), Rule::Against(_)) {
            self.has_floor_for_seats().then_some(()).ok_or(Obstacle::NoSurface)?;
            self.keep_free(line.seat_depth + care.behind_seats(walkway))?;
        }
        if care == Care::Neat
            && matches!(line.rule(), Rule::Hang(..))
            && line.find(|rule| matches!(rule, Rule::Near(..))).is_none()
        {
            self.keep(ON_A_WALL.0, |solid| {
                self.room.standing(solid.prop()).is_some() && !self.descends_from(solid.prop())
            })?;
            self.keep(ON_A_WALL.1, |solid| self.is_of(solid, own))?;
        }
        if line.seat_depth > 0.0 {
            self.keep(2.0 * line.seat_depth + care.behind_seats(walkway), |solid| self.is_of(solid, own))?;
        }
        if matches!(line.rule(), Rule::Around(_)) {
            return Ok(());
        }
        let bottom = self.here.bounds().min.y;
        let is_beside =
            |solid: &Solid<u32>| (solid.bounds().min.y - bottom).abs() <= STEP && !self.descends_from(solid.prop());
        self.room.compiled.lines[..own].iter().enumerate().try_for_each(|(other, earlier)| {
            let seats = if earlier.seat_depth > 0.0 { earlier.seat_depth + line.seat_depth + walkway } else { 0.0 };
            self.keep(earlier.item.gap.max(seats), |solid| self.is_of(solid, other) && is_beside(solid))
        })
    }

    fn has_floor_for_seats(&self) -> bool {
        let (Candidate { spot, ground, .. }, half) =
            (self.candidate, 0.5 * self.wanted.piece(self.room).size + self.line.seat_depth);
        [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].into_iter().all(|way| {
            let floor = self.room.floor_at(ground.point + spot.rotation * (way * half), |_| true);
            floor.is_some_and(|floor| floor.rank() >= ground.rank())
        })
    }
}
