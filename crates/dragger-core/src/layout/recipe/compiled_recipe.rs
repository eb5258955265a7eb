//! A recipe, read against a level: what each pattern matches, and in what order the items go.

use super::piece::Piece;
use crate::audit::snapshot::Snapshot;
use crate::level::recipe::{Item, Recipe, RecipeError, Rule};
use crate::level::{Level, Role};
use crate::level::{Prop, Settings};
use std::collections::BTreeSet;
use wildmatch::WildMatch;

const NAMES_SHOWN: usize = 8;

/// The level's props are known by their places in `names`.
pub struct CompiledRecipe {
    pub level: Snapshot,
    pub names: Vec<String>,
    /// The items, in the order that they are placed.
    pub lines: Vec<Line>,
    pub doors: Vec<u32>,
    /// The windows and the stairs of buildings, which need clear floor as doors do.
    pub windows: Vec<u32>,
    pub stairs: Vec<u32>,
    pub selection: Option<Selection>,
    pub walkway: f64,
    pub settings: Settings,
    /// No more props than this are asked for.
    pub wanted: usize,
}

pub struct Selection {
    /// For each of the level's props.
    pub has: Vec<bool>,
    /// It has rooms of a building, so nothing may stand on any other floor.
    pub is_in_rooms: bool,
}

pub struct Line {
    /// The item's place in the recipe.
    pub place: usize,
    pub item: Item,
    pub pieces: Vec<Piece>,
    /// One for each rule.
    pub patterns: Vec<Pattern>,
    /// The rule that says where it goes.
    pub placing: usize,
    /// How far the props that later go round it will reach.
    pub seat_depth: f64,
    /// So many go side by side along a wall, so that there is an end for each of those that must be near one.
    pub run: usize,
    /// Whether people go to it, so that a way must stay open.
    pub is_used: bool,
    /// Other items' `ClearOf` rules that are about this one: the line, and the metres.
    pub shunned_by: Vec<(usize, f64)>,
}

pub struct Pattern {
    glob: WildMatch,
    /// The level's props that it matches, in order.
    pub level: Vec<u32>,
    /// For each place in the recipe, whether it may match that item's props.
    pub items: Vec<bool>,
}

/// What a prop answers to besides its name.
#[derive(Clone, Copy)]
struct Aliases<'a> {
    role: Option<Role>,
    layout: Option<&'a str>,
}

impl Pattern {
    /// A piece of a building also answers to its role, and a layout's prop to the layout's whole name.
    fn new(text: &str, names: &[String], aliases: &[Aliases], items: &[Item]) -> Self {
        let (text, glob) = (text.trim(), WildMatch::new_case_insensitive(text.trim()));
        let stem = text.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(stem, _)| stem);
        let may_match = |Item { name, .. }: &Item| {
            glob.matches(name)
                || glob.matches(&format!("{name} 2"))
                || stem.is_some_and(|stem| stem.eq_ignore_ascii_case(name))
        };
        let is_meant = |id: &u32| {
            let Aliases { role, layout } = aliases[*id as usize];
            let role = role.map(|role| if role == Role::Corner { Role::Wall } else { role });
            glob.matches(&names[*id as usize])
                || role.is_some_and(|role| glob.matches(&role.to_string()))
                || layout.is_some_and(|layout| layout.eq_ignore_ascii_case(text))
        };
        let level = (0..names.len() as u32).filter(is_meant).collect();
        Self { level, items: items.iter().map(may_match).collect(), glob }
    }

    pub fn matches(&self, name: &str) -> bool {
        self.glob.matches(name)
    }
}

impl Line {
    pub fn rule(&self) -> &Rule {
        &self.item.rules[self.placing]
    }

    /// The rule whose matches the count is for, or that says where it goes.
    pub fn lead(&self) -> usize {
        if self.item.each { 0 } else { self.placing }
    }

    pub fn find(&self, is_it: impl Fn(&Rule) -> bool) -> Option<usize> {
        self.item.rules.iter().position(is_it)
    }

    /// Whether a rule can be met by the item's own props, so that it needs no others.
    pub fn huddles_by(&self, rule: usize) -> bool {
        matches!(self.item.rules[rule], Rule::Near(..)) && self.patterns[rule].items[self.place] && rule != self.placing
    }

    /// The first rule that matches nothing until an item that is not among `earlier` is placed.
    fn waits(&self, earlier: &[Self]) -> Option<usize> {
        self.patterns.iter().zip(&self.item.rules).enumerate().position(|(rule, (pattern, kind))| {
            let is_idle = self.item.each && rule == 0;
            let does_without = match kind {
                Rule::ClearOf(..) => pattern.items.contains(&true),
                _ => self.huddles_by(rule),
            };
            pattern.level.is_empty()
                && !earlier.iter().any(|line| pattern.items[line.place])
                && (is_idle || !does_without)
        })
    }
}

impl CompiledRecipe {
    pub fn new(
        recipe: &Recipe,
        level: Snapshot,
        names: Vec<String>,
        layouts: &[Option<&str>],
        selection: Option<Selection>,
        prefab: &dyn Fn(&str) -> Option<Prop<u32>>,
        settings: &Settings,
    ) -> Result<Self, RecipeError> {
        let role = |id: u32| level.prop(id)?.profile.role.filter(|role| *role != Role::Unused);
        let aliases: Vec<Aliases> =
            (0..).zip(layouts).map(|(id, &layout)| Aliases { role: role(id), layout }).collect();
        let with_role = |role: Role| {
            (0..).zip(&aliases).filter(|(_, own)| own.role == Some(role)).map(|(id, _)| id).collect::<Vec<u32>>()
        };
        let read = |(place, item): (usize, &Item)| {
            let patterns: Vec<Pattern> =
                item.rules.iter().map(|rule| Pattern::new(rule.pattern(), &names, &aliases, &recipe.items)).collect();
            if let Some(rule) =
                patterns.iter().position(|pattern| pattern.level.is_empty() && !pattern.items.contains(&true))
            {
                return Err(unmatched(&item.rules[rule].to_string(), item.rules[rule].pattern(), &names)
                    .in_item(place)
                    .in_rule(rule));
            }
            let piece = |(model, name): (usize, &String)| {
                Piece::new(name, prefab(name), item)
                    .map_err(|error| RecipeError { model: Some(model), ..error.in_item(place) })
            };
            let pieces = item.models.iter().enumerate().map(piece).collect::<Result<Vec<Piece>, RecipeError>>()?;
            let (placing, is_used, shunned_by) = (item.placing().unwrap_or(0), item.gap > 0.0, Vec::new());
            Ok(Line {
                place,
                item: item.clone(),
                pieces,
                patterns,
                placing,
                seat_depth: 0.0,
                run: usize::MAX,
                is_used,
                shunned_by,
            })
        };
        let mut lines =
            in_order(recipe.items.iter().enumerate().map(read).collect::<Result<Vec<Line>, RecipeError>>()?)?;
        if let Some(selection) = &selection {
            narrow(&mut lines, &selection.has)?;
        }
        relate(&mut lines);
        let doors = doors(recipe, &names, &aliases)?;
        Ok(Self {
            wanted: count(&lines)?,
            level,
            names,
            lines,
            doors,
            windows: with_role(Role::Window),
            stairs: with_role(Role::Stairs),
            selection,
            walkway: recipe.walkway,
            settings: Settings { rest_on: crate::level::RestOn::Shape, ..*settings },
        })
    }
}

/// The level's doors, in order. Only the default patterns may match nothing.
fn doors(recipe: &Recipe, names: &[String], aliases: &[Aliases]) -> Result<Vec<u32>, RecipeError> {
    let mut doors: BTreeSet<u32> =
        (0..).zip(aliases).filter(|(_, own)| own.role == Some(Role::Door)).map(|(id, _)| id).collect();
    let is_default = recipe.doors == Recipe::default().doors;
    for pattern in &recipe.doors {
        let matched = Pattern::new(pattern, names, aliases, &[]).level;
        if matched.is_empty() && !is_default {
            return Err(unmatched(&format!("\"{pattern}\" in `doors`"), pattern, names));
        }
        doors.extend(matched);
    }
    Ok(doors.into_iter().collect())
}

fn unmatched(what: &str, pattern: &str, names: &[String]) -> RecipeError {
    let stems = names.iter().map(|name| name.trim_end_matches(|last: char| last.is_ascii_digit() || last == ' '));
    let mut stems: Vec<&str> = stems.filter(|stem| !stem.is_empty()).collect();
    let wanted = pattern.trim().to_lowercase();
    let shared = |stem: &str| stem.to_lowercase().chars().zip(wanted.chars()).take_while(|(a, b)| a == b).count();
    stems.sort_by_cached_key(|&stem| (std::cmp::Reverse(shared(stem)), stem));
    stems.dedup();
    if let Some(stem) = stems.iter().find(|stem| stem.to_lowercase() == wanted) {
        return RecipeError::new(format!("{what} matches no prop, because those have numbers. Write \"{stem}*\"."));
    }
    let more = if stems.len() > NAMES_SHOWN { ", …" } else { "" };
    let known = match stems.is_empty() {
        true => "The level has no props.".to_owned(),
        false => format!("The level has: {}{more}.", stems[..stems.len().min(NAMES_SHOWN)].join(", ")),
    };
    RecipeError::new(format!(
        "{what} matches no prop and no item. Correct the pattern; `*` stands for any text. {known}"
    ))
}

/// As they are written, but that one goes after a later one that it cannot do without.
fn in_order(mut waiting: Vec<Line>) -> Result<Vec<Line>, RecipeError> {
    let mut lines = Vec::new();
    while let Some(ready) = waiting.iter().position(|line| line.waits(&lines).is_none()) {
        lines.push(waiting.remove(ready));
    }
    let awaited = |&(from, _): &(usize, usize)| {
        let line: &Line = waiting.get(from)?;
        let pattern = &line.patterns[line.waits(&lines)?];
        let others = waiting.iter().position(|other| other.place != line.place && pattern.items[other.place]);
        let next = others.unwrap_or(from);
        Some((next, waiting[next].waits(&lines)?))
    };
    // After as many steps as there are items, the walk is in the circle.
    let mut walk = std::iter::successors(awaited(&(0, 0)), awaited).skip(waiting.len());
    let Some(first) = walk.next() else { return Ok(lines) };
    let mut circle: Vec<(usize, usize)> = [first].into_iter().chain(walk.take_while(|&next| next != first)).collect();
    circle.sort_unstable();
    let parts: Vec<String> = circle
        .iter()
        .map(|&(line, rule)| format!("{:?} has {}", waiting[line].item.name, waiting[line].item.rules[rule]))
        .collect();
    let message = match &parts[..] {
        [only] => {
            format!("An item waits on itself: {only}, which matches nothing else. Add an item for the first of them.")
        }
        _ => format!("Items wait on each other: {}. Put one of them on something that is there.", parts.join(", and ")),
    };
    Err(RecipeError::new(message).in_item(waiting[circle[0].0].place).in_rule(circle[0].1))
}

/// Keeps each item to the selection, and drops those that are left with nowhere to go.
fn narrow(lines: &mut Vec<Line>, selected: &[bool]) -> Result<(), RecipeError> {
    for mut line in std::mem::take(lines) {
        let lead = line.lead();
        line.patterns[lead].level.retain(|&id| selected[id as usize]);
        let pattern = &line.patterns[lead];
        if !pattern.level.is_empty() || lines.iter().any(|earlier| pattern.items[earlier.place]) {
            lines.push(line);
        }
    }
    let message = "No item goes to what is selected. Select nothing to furnish the whole level.";
    (!lines.is_empty()).then_some(()).ok_or_else(|| RecipeError::new(message))
}

/// Tells each line what the others' rules ask of it.
fn relate(lines: &mut [Line]) {
    for index in 0..lines.len() {
        let (place, mut seat_depth, mut is_used, mut shunned_by) =
            (lines[index].place, 0.0_f64, lines[index].is_used, Vec::new());
        let (count, mut run) = (lines[index].item.count, usize::MAX);
        for (other, line) in lines.iter().enumerate().filter(|&(other, _)| other != index) {
            for (rule, _) in line.item.rules.iter().zip(&line.patterns).filter(|(_, pattern)| pattern.items[place]) {
                is_used |= other > index && matches!(rule, Rule::On(_) | Rule::In(_) | Rule::Around(_));
                match *rule {
                    Rule::ClearOf(_, metres) => shunned_by.push((other, metres)),
                    Rule::Near(..) if other > index && matches!(line.rule(), Rule::Against(_)) => {
                        run = run.min(if line.item.each {
                            2
                        } else {
                            count.div_ceil(line.item.count.max(1)).max(2) as usize
                        });
                    }
                    Rule::Around(_) if other > index => {
                        seat_depth =
                            line.pieces.iter().map(|piece| piece.size.z + line.item.gap).fold(seat_depth, f64::max);
                    }
                    _ => {}
                }
            }
        }
        (lines[index].seat_depth, lines[index].is_used, lines[index].shunned_by) = (seat_depth, is_used, shunned_by);
        lines[index].run = run;
    }
}

fn count(lines: &[Line]) -> Result<usize, RecipeError> {
    let mut counts: Vec<usize> = Vec::new();
    for line in lines {
        let earlier = lines.iter().zip(&counts).filter(|(earlier, _)| line.patterns[0].items[earlier.place]);
        let matches = line.patterns[0].level.len() + earlier.map(|(_, count)| count).sum::<usize>();
        counts.push((line.item.count as usize).saturating_mul(if line.item.each { matches } else { 1 }));
        let all = counts.iter().fold(0, |all: usize, &count| all.saturating_add(count));
        if all > Recipe::MOST_PROPS {
            let (name, most) = (&line.item.name, Recipe::MOST_PROPS);
            let message = format!(
                "With {name:?} the recipe asks for {all} props, and the limit is {most}. Furnish a part at a time."
            );
            return Err(RecipeError::new(message).in_item(line.place));
        }
    }
    Ok(counts.iter().sum())
}
