//! The eraser. It takes from the region of scatter, and removes any other instance.

use super::paint::Bristles;
use super::relay::Request;
use super::revise::removing;
use super::scatter::coverage::Plane;
use super::scope::meet_in_plan;
use crate::edit::stock::is_picked;
use crate::geometry::tolerance::AGAINST;
use crate::geometry::{Bounds, Ray, Solid};
use crate::level::layout::Dab;
use crate::level::{
    Draft, Entry, Identity, Key, Layout, Level, Pick, Plan, Prop, Region, Settings, Shape, Step, World,
};
use crate::place::Site;
use glam::DVec3;
use rustc_hash::FxHashSet;

/// Removes the unlocked instances of some picks whose pivots the brush passes over and can see, along a line of sites.
pub fn erase<L: Level + ?Sized>(level: &L, picks: &[Pick], line: &[Site], settings: &Settings) -> Plan<L::Id> {
    let level = &Draft::new(level);
    let Some(mut eraser) = line.first().and_then(|first| Eraser::new(level, picks, first, settings)) else {
        return Plan::new("Erase", []);
    };
    line.iter().for_each(|site| _ = eraser.sweep(level, site.point, settings.brush_radius));
    eraser.plan(level)
}

pub struct Eraser<Id> {
    pub bristles: Bristles<Id>,
    picks: Vec<Pick>,
    settings: Settings,
    dabs: Vec<Dab>,
    doomed: Vec<Id>,
    found: FxHashSet<Id>,
}

impl<Id: Identity> Eraser<Id> {
    pub fn new(level: &dyn Level<Id = Id>, picks: &[Pick], site: &Site, settings: &Settings) -> Option<Self> {
        let bristles = Bristles::new(level, picks, site, settings)?;
        Some(Self {
            bristles,
            picks: picks.to_vec(),
            settings: *settings,
            dabs: Vec::new(),
            doomed: Vec::new(),
            found: FxHashSet::default(),
        })
    }

    /// Moves it to a point, and returns the props that it has come upon.
    pub fn sweep(&mut self, level: &dyn Level<Id = Id>, to: DVec3, radius: f64) -> Vec<Prop<Id>> {
        let (up, radius) = (self.bristles.surface.up, radius.min(1e6));
        let (plane, mut props) = (Plane::of(&Region::new(Vec::new(), up, 0), up), Vec::new());
        for centre in self.bristles.towards(level, to, radius) {
            let (dab, mut near) = (self.bristles.dab(level, &plane, centre, radius), Vec::new());
            level.visit_props(&dab.bounds(), &mut |id| near.push(id));
            for id in near {
                let prop =
                    (!self.found.contains(&id) && is_picked(level, &self.picks, id)).then(|| level.prop(id)).flatten();
                let is_under = |prop: &Prop<Id>| {
                    let (at, bounds) = (plane.flat(prop.roots[0].transform.translation), level.bounds(id));
                    // A prop may be what stops the brush's sight, and it sees that prop all the same.
                    let is_in_sight = plane.depth_in(&dab, at) >= 0.0
                        || (at.distance(plane.flat(centre)) <= radius
                            && self.is_in_plain_sight(level, centre, bounds.centre()));
                    prop.profile.locked != Some(true)
                        && is_in_sight
                        && self.is_on_its_side(level, plane.beside(centre, at), bounds)
                };
                if let Some(prop) = prop.filter(is_under) {
                    self.found.insert(id);
                    self.doomed.push(id);
                    props.push(prop);
                }
            }
            self.dabs.push(dab);
        }
        props
    }

    fn is_blocked(&self, level: &dyn Level<Id = Id>, ray: &Ray, reach: f64) -> bool {
        let draft = Draft::new(level);
        let is_solid = |solid: &Solid<Id>| {
            !solid.is_terrain() && !is_picked(level, &self.picks, solid.prop()) && !draft.is_scattered(solid.prop())
        };
        World::bare(&draft, &self.settings).cast_ray(ray, reach, is_solid).is_some()
    }

    fn is_in_plain_sight(&self, level: &dyn Level<Id = Id>, centre: DVec3, point: DVec3) -> bool {
        let from = centre + self.bristles.surface.up * AGAINST;
        !self.is_blocked(level, &Ray::new(from, point - from), 1.0)
    }

    /// Whether a box is on this side of the surface at a point, with no floor between them.
    fn is_on_its_side(&self, level: &dyn Level<Id = Id>, point: DVec3, bounds: Bounds) -> bool {
        let (draft, surface) = (Draft::new(level), &self.bristles.surface);
        let ground = surface
            .under(point, f64::INFINITY, &World::bare(&draft, &self.settings))
            .map_or(point, |ground| ground.point);
        // Past the edge of a flat floor, what is beneath is another storey.
        let ground = if surface.bed().is_flat && !surface.is_terrain() && (ground - point).dot(surface.up) < -0.5 {
            point
        } else {
            ground
        };
        let (middle, half) = ((bounds.centre() - ground).dot(surface.up), 0.5 * bounds.size().dot(surface.up.abs()));
        let gap = middle - half - 2.0 * AGAINST;
        middle + half > -AGAINST
            && (gap <= 0.0 || !self.is_blocked(level, &Ray::new(ground + surface.up * AGAINST, surface.up), gap))
    }

    pub fn plan(&self, level: &dyn Level<Id = Id>) -> Plan<Id> {
        let mut layouts: Vec<Id> = Vec::new();
        for layout in self.doomed.iter().filter_map(|&id| level.layout_of(id)) {
            layouts.extend((!layouts.contains(&layout)).then_some(layout));
        }
        let is_spent = |layout: &Id| {
            let erased = self
                .doomed
                .iter()
                .filter(|&&id| level.layout_of(id) == Some(*layout) && level.layout_member(id).is_some());
            erased.count() >= level.layout_size(*layout) && !level.layout_has_strays(*layout)
        };
        let (spent, layouts): (Vec<Id>, Vec<Id>) = layouts.into_iter().partition(is_spent);
        let requests: Vec<Request<Id>> = layouts.into_iter().filter_map(|id| self.request(level, id)).collect();
        // A packed member goes with its place in the region, or with its layout.
        let is_seen_to =
            |layout: Id| spent.contains(&layout) || requests.iter().any(|request| request.id == Some(layout));
        let needs_a_step = |id: &Id| {
            level.cells().and_then(|cells| cells.member(*id)).is_none_or(|packed| !is_seen_to(packed.cell.layout))
        };
        let doomed: Vec<Id> = self.doomed.iter().copied().filter(needs_a_step).collect();
        let mut plan = removing(level, &doomed, requests, &self.settings).named("Erase");
        plan.layouts.retain(|record| !spent.contains(&record.id));
        plan.layouts.iter_mut().for_each(|record| record.is_the_subject = false);
        plan.skipped.clear();
        plan.steps.extend(spent.into_iter().map(Step::Remove));
        plan
    }

    /// Takes the stroke from a layout's region, so that painting there again brings the props back.
    fn request(&self, level: &dyn Level<Id = Id>, id: Id) -> Option<Request<Id>> {
        let mut layout = (*level.layout(id)?.layout()).clone();
        let is_chosen = |entry: &&Entry| self.picks.iter().any(|pick| pick.prefab == entry.pick.prefab);
        let erases: Vec<u64> = layout.entries.iter().filter(is_chosen).map(|entry| entry.salt).collect();
        let (own, up) = (layout.bounds(), layout.bed.up);
        let Shape::Scatter(region) = &mut layout.shape else { return None };
        let plane = Plane::of(region, up);
        let dabs = self.dabs.iter().filter(|dab| meet_in_plan(&own, &dab.bounds()));
        region.dabs.extend(
            dabs.map(|dab| Dab { erases: erases.clone(), ..self.bristles.dab(level, &plane, dab.centre, dab.radius) }),
        );
        if erases.is_empty() || region.dabs.len() > Layout::MOST_DABS || !up.abs_diff_eq(self.bristles.surface.up, 1e-3)
        {
            return None;
        }
        let erased =
            level.layout_members(id).into_iter().filter(|member| self.found.contains(&member.id) && !member.is_edited);
        let erased: FxHashSet<Key> = erased.map(|member| member.mark.key).collect();
        layout.laid.retain(|key| !erased.contains(key));
        Some(Request { within: Some(self.dabs.iter().map(Dab::bounds).collect()), ..Request::new(Some(id), layout) })
    }
}
