//! Places the items in order. When a prop finds no place, what is in its way is moved, if that loses nothing.

use super::compiled_recipe::CompiledRecipe;
use super::outcome::{Obstacle, Shortfall};
use super::room::{Occupant, Room};
use super::spots::Scout;
use super::trial::{Care, Stop, Wanted, judge};
use crate::edit::dice::Dice;
use crate::level::recipe::Rule;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The budget: so many spots for a prop, so many others moved for it, and so many props lifted to move one.
const TRIES: [(Care, usize); 3] = [(Care::Neat, 40), (Care::Loose, 60), (Care::Tight, 200)];
const REPAIRS: usize = 4;
const MOST_LIFTED: usize = 100;
/// After so many in a row have failed, the rest are not tried.
const PATIENCE: usize = 3;

/// Props that are placed together: one, or all the seats of a table.
#[derive(Clone)]
struct Task {
    line: usize,
    bound: Option<(usize, u32)>,
    ordinal: (usize, usize),
    ids: Range<u32>,
}

/// The try that came nearest, and how often each prop was in the way.
struct Failure {
    nearest: Stop,
    blame: BTreeMap<u32, usize>,
}

struct Search<'a> {
    room: Room<'a>,
    dice: Dice,
    /// For each line that has begun: what each of its rules matches, and what it has learnt of them.
    matches: Vec<Vec<Vec<u32>>>,
    scouts: Vec<Scout>,
    /// Those that are done, in the order of their ids.
    tasks: Vec<Task>,
    shortfalls: BTreeMap<(usize, Obstacle, usize), usize>,
}

pub fn furnish<'a>(
    compiled: &'a CompiledRecipe,
    seed: u64,
    goes_on: &mut dyn FnMut(usize) -> bool,
) -> (Room<'a>, Vec<Shortfall>) {
    let (matches, scouts, tasks, shortfalls) = Default::default();
    let mut search = Search { room: Room::new(compiled), dice: Dice::new(seed), matches, scouts, tasks, shortfalls };
    let mut done = 0;
    let mut tell = |count: usize| {
        done += count;
        goes_on(done).then_some(())
    };
    (0..compiled.lines.len()).try_for_each(|line| search.fill(line, &mut tell));
    let shortfall = |((line, obstacle, rule), count): ((usize, Obstacle, usize), usize)| {
        Shortfall::new(compiled.lines[line].place, &compiled.lines[line].item, rule, obstacle, count)
    };
    (search.room, search.shortfalls.into_iter().map(shortfall).collect())
}

impl Search<'_> {
    fn fill(&mut self, index: usize, tell: &mut dyn FnMut(usize) -> Option<()>) -> Option<()> {
        let (room, line) = (&self.room, &self.room.compiled.lines[index]);
        let matches = line.patterns.iter().map(|pattern| {
            let is_named = |&(id, standing): &(u32, &Occupant)| {
                let earlier = &room.compiled.lines[standing.line];
                pattern.items[earlier.place] && (pattern.matches(&earlier.item.name) || pattern.matches(room.name(id)))
            };
            pattern.level.iter().copied().chain(room.everything().filter(is_named).map(|(id, _)| id)).collect()
        });
        self.matches.push(matches.collect());
        self.scouts.push(Scout::new(room, index, &self.matches[index][line.placing]));
        let is_idle = |rule: usize| {
            self.matches[index][rule].is_empty()
                && !matches!(line.item.rules[rule], Rule::ClearOf(..))
                && !line.huddles_by(rule)
        };
        let idle = (0..line.item.rules.len()).find(|&rule| is_idle(rule));
        for (bound, count) in self.shares(index) {
            match idle {
                Some(rule) => self.note(index, Stop { rule: Some(rule), ..Obstacle::NoMatch.into() }, count),
                None if matches!(line.rule(), Rule::Around(_)) => self.seat(index, bound, count),
                None => self.place_each(index, bound, count, tell)?,
            }
            tell(if idle.is_some() || matches!(line.rule(), Rule::Around(_)) { count } else { 0 })?;
        }
        Some(())
    }

    /// How many of a line's props go to each prop that they are counted by, or to none in particular.
    fn shares(&self, index: usize) -> Vec<(Option<(usize, u32)>, usize)> {
        let line = &self.room.compiled.lines[index];
        let (count, lead, anchors) = (line.item.count as usize, line.lead(), &self.matches[index][line.lead()]);
        let is_shared = matches!(line.rule(), Rule::Around(_)) && !anchors.is_empty();
        let share =
            |place: usize| if line.item.each { count } else { (count + anchors.len() - 1 - place) / anchors.len() };
        let mut shares = match line.item.each || is_shared {
            true => anchors.iter().enumerate().map(|(place, &id)| (Some((lead, id)), share(place))).collect(),
            false => vec![(None, count)],
        };
        shares.retain(|&(_, count)| count > 0);
        shares
    }

    fn place_each(
        &mut self,
        line: usize,
        bound: Option<(usize, u32)>,
        count: usize,
        tell: &mut dyn FnMut(usize) -> Option<()>,
    ) -> Option<()> {
        let mut failures: Vec<Stop> = Vec::new();
        for ordinal in 0..count {
            if let Some(&stop) = failures.get(PATIENCE - 1) {
                self.note(line, stop, count - ordinal);
                return tell(count - ordinal);
            }
            match self.achieve(line, bound, (ordinal, count), 1) {
                Ok(()) => failures.clear(),
                Err(stop) => {
                    self.note(line, stop, 1);
                    failures.push(stop);
                }
            }
            tell(1)?;
        }
        Some(())
    }

    /// Puts as many seats round a prop as it takes.
    fn seat(&mut self, line: usize, bound: Option<(usize, u32)>, count: usize) {
        let Err(stop) = self.achieve(line, bound, (0, count), count) else { return };
        let first = self.room.next_id();
        let task = |seats: usize| Task { line, bound, ordinal: (0, seats), ids: first..first + seats as u32 };
        let (mut fits, mut too_many) = (0, count);
        let mut best: Vec<(u32, Occupant)> = Vec::new();
        while too_many - fits > 1 {
            let middle = fits.midpoint(too_many);
            match self.place(&task(middle)) {
                Ok(()) => (fits, best) = (middle, self.lift(&[task(middle)])),
                Err(_) => too_many = middle,
            }
        }
        self.restore(best);
        self.keep(task(fits));
        self.note(line, stop, count - fits);
    }

    fn note(&mut self, line: usize, stop: Stop, count: usize) {
        let rule = stop.rule.unwrap_or(self.room.compiled.lines[line].placing);
        *self.shortfalls.entry((line, stop.obstacle, rule)).or_default() += count;
    }

    fn keep(&mut self, task: Task) {
        task.ids.clone().for_each(|_| self.room.christen(task.line));
        self.tasks.push(task);
    }

    fn achieve(
        &mut self,
        line: usize,
        bound: Option<(usize, u32)>,
        ordinal: (usize, usize),
        size: usize,
    ) -> Result<(), Stop> {
        let task = Task { line, bound, ordinal, ids: self.room.next_id()..self.room.next_id() + size as u32 };
        if let Err(failure) = self.place(&task) {
            let culprits = self.culprits(&task, &failure);
            culprits
                .into_iter()
                .cycle()
                .take(REPAIRS)
                .find(|&culprit| self.repair(&task, culprit))
                .ok_or(failure.nearest)?;
        }
        self.keep(task);
        Ok(())
    }

    /// The recipe's own props that may be why a task has failed, the likeliest first. A full container has none.
    fn culprits(&self, task: &Task, failure: &Failure) -> Vec<u32> {
        let mut blamed: Vec<(u32, usize)> = failure.blame.iter().map(|(&id, &count)| (id, count)).collect();
        blamed.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let line = &self.room.compiled.lines[task.line];
        if matches!(line.rule(), Rule::In(_)) && failure.nearest.obstacle != Obstacle::Rule {
            return Vec::new();
        }
        // Moving a table makes room round it, but none on it.
        let is_beside = |&(rule, _): &(usize, u32)| {
            !matches!(line.item.rules[rule], Rule::On(_) | Rule::In(_)) || failure.nearest.obstacle == Obstacle::Rule
        };
        let anchor = task.bound.filter(is_beside).map(|(_, id)| id);
        let blamed = blamed.into_iter().map(|(id, _)| id).filter(|&id| task.bound.is_none_or(|(_, bound)| bound != id));
        let is_to_be_near = |&rule: &usize| matches!(line.item.rules[rule], Rule::Near(..) | Rule::Facing(_));
        let too_far =
            failure.nearest.rule.filter(is_to_be_near).and_then(|rule| self.matches[task.line][rule].last().copied());
        anchor
            .into_iter()
            .chain(too_far)
            .chain(blamed)
            .filter(|&id| self.room.standing(id).is_some())
            .take(REPAIRS)
            .collect()
    }

    /// Places a task by placing a culprit and all that needs it again. If any of that fails, all is as it was.
    fn repair(&mut self, task: &Task, culprit: u32) -> bool {
        let Some(mut family) = self.family(culprit) else { return false };
        let before = self.lift(&family);
        let needs_them = task.bound.is_some_and(|(_, bound)| family.iter().any(|member| member.ids.contains(&bound)));
        family.insert(if needs_them { family.len() } else { 0 }, task.clone());
        let is_done = family.iter().all(|member| self.place(member).is_ok());
        if !is_done {
            self.lift(&family);
            self.restore(before);
        }
        is_done
    }

    /// The tasks of a prop and of all that needs it, in order, unless they are too many.
    fn family(&self, head: u32) -> Option<Vec<Task>> {
        let (mut members, mut open, mut size) = (BTreeSet::new(), vec![head], 0);
        while let Some(id) = open.pop() {
            let task = self.tasks.partition_point(|task| task.ids.end <= id);
            if members.insert(task) {
                let ids = self.tasks.get(task)?.ids.clone();
                size += ids.len();
                open.extend(ids.flat_map(|id| self.room.dependents(id)));
            }
            (size <= MOST_LIFTED).then_some(())?;
        }
        Some(members.into_iter().map(|task| self.tasks[task].clone()).collect())
    }

    fn lift(&mut self, tasks: &[Task]) -> Vec<(u32, Occupant)> {
        tasks.iter().flat_map(|task| task.ids.clone()).filter_map(|id| Some((id, self.room.lift(id)?))).collect()
    }

    fn restore(&mut self, lifted: Vec<(u32, Occupant)>) {
        lifted.into_iter().for_each(|(id, standing)| self.room.put_back(id, standing));
    }

    /// Places all of a task's props, or none.
    fn place(&mut self, task: &Task) -> Result<(), Failure> {
        let Self { room, dice, matches, scouts, .. } = self;
        let (line, mut failure) =
            (&room.compiled.lines[task.line], Failure { nearest: Obstacle::NoSurface.into(), blame: BTreeMap::new() });
        let Task { bound, ordinal, .. } = *task;
        let mut wanted =
            Wanted { line: task.line, piece: 0, matches: &matches[task.line], bound, ordinal, care: Care::Neat };
        // Two sauces for a table, of two models, are one of each.
        let is_a_set = line.item.each && ordinal.1 == line.pieces.len() && task.ids.len() == 1;
        let first = if is_a_set { ordinal.0 } else { dice.below(line.pieces.len()) };
        for (care, tries) in TRIES {
            for attempt in 0..tries.div_ceil(task.ids.len().clamp(1, 8)) {
                // Another model is tried only when the chosen one has had its chance.
                let piece =
                    if care == Care::Tight && attempt >= tries / 2 { dice.below(line.pieces.len()) } else { first };
                wanted = Wanted { care, piece, ..wanted };
                let tried = match line.rule() {
                    Rule::Around(_) => scouts[task.line].seat(room, &wanted, task.ids.clone(), attempt, dice),
                    _ => scouts[task.line].find(room, &wanted, attempt, dice).and_then(|candidate| {
                        let standing = judge(room, &wanted, &candidate)?;
                        room.put(task.ids.start, standing, care < Care::Tight)?;
                        scouts[task.line].took(room, task.ids.start);
                        Ok(())
                    }),
                };
                let Err(stop) = tried else { return Ok(()) };
                if care == Care::Tight {
                    failure.nearest = failure.nearest.max(stop);
                    stop.by.into_iter().for_each(|by| *failure.blame.entry(by).or_default() += 1);
                }
            }
        }
        Err(failure)
    }
}
