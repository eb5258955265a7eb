//! The brush and the Area tool, which describe scatter.

use super::entry::{frame_near, salt_of};
use super::poses::Poses;
use super::relay::{Request, lay};
use super::scatter::coverage::{Coverage, Plane};
use crate::edit::refused;
use crate::edit::stock::is_picked;
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Ray, Solid};
use crate::level::layout::{BedKind, Dab};
use crate::level::{Draft, Entry, Identity, Layout, Level, Pick, Plan, Refusal, Region, Settings, Shape, Step, World};
use crate::place::{Site, SurfaceFilter};
use glam::DVec3;

/// Dabs are this share of their radius apart.
const STRIDE: f64 = 0.4;
const MOST_DABS_IN_A_MOVE: f64 = 1000.0;
/// The brush looks for walls from this many metres over the surface, which is over most furniture.
const EYE: f64 = 0.85;

/// Paints along a line of sites, on the kind of surface that the first is on. A stroke that begins on scatter of the same picks adds to that.
///
/// ```
/// use dragger_core::glam::{DAffine3, DVec3};
/// use dragger_core::{Mesh, Pick, Prop, PropSet, Settings, Site, ops};
///
/// let (mut level, origin) = (PropSet::default(), DAffine3::IDENTITY);
/// level.insert_prefab("stone", Prop::new(0, origin).with_mesh(Mesh::cuboid(DVec3::splat(0.3)).into(), origin));
/// let (picks, line) = ([Pick::new("stone", 1.0)], [Site::at(DVec3::ZERO), Site::at(DVec3::X * 10.0)]);
/// let plan = ops::paint(&level, &picks, &line, &Settings::default());
/// assert!(plan.steps.len() > 20);
///
/// level.apply(&plan);
/// assert!(ops::paint(&level, &picks, &line, &Settings::default()).steps.is_empty());
/// ```
pub fn paint<L: Level + ?Sized>(level: &L, picks: &[Pick], line: &[Site], settings: &Settings) -> Plan<L::Id> {
    let (Some(first), level) = (line.first(), &Draft::new(level)) else { return Plan::new("Paint", []) };
    match Painter::new(level, picks, first, &[], settings) {
        Ok(mut painter) => {
            line.iter().for_each(|site| _ = painter.sweep(level, site.point, settings.brush_radius));
            painter.plan(level)
        }
        Err(refusal) => refused("Paint", refusal),
    }
}

/// Scatters within an outline, on the surface that most of it is on.
pub fn area<L: Level + ?Sized>(level: &L, picks: &[Pick], outline: &[DVec3], settings: &Settings) -> Plan<L::Id> {
    describe_area(level, picks, outline, settings)
        .map_or_else(|refusal| refused("Area", refusal), |area| lay(level, None, area).named("Area"))
}

/// The layout that [`area`] would lay, to change before it is given to [`lay`].
pub fn describe_area<L: Level + ?Sized>(
    level: &L,
    picks: &[Pick],
    outline: &[DVec3],
    settings: &Settings,
) -> Result<Layout, Refusal<L::Id>> {
    let draft = Draft::new(level);
    let world = World::bare(&draft, settings);
    let surface = SurfaceFilter::along(outline, &world, is_ground(&draft, picks)).ok_or(Refusal::Unsupported)?;
    let grounded = |&corner: &DVec3| {
        surface.under(corner, f64::INFINITY, &world).map_or(corner.with_y(surface.start.point.y), |ground| ground.point)
    };
    let outline = outline.iter().map(grounded).collect();
    Layout::new(level, Shape::Scatter(region(outline, picks, DVec3::Y)), picks, surface.bed(), settings)
}

/// An aim passes through what is being painted, and through other scatter.
pub fn is_ground<L: Level + ?Sized>(level: &Draft<L>, picks: &[Pick]) -> impl Fn(&Solid<L::Id>) -> bool {
    |solid| solid.is_terrain() || !(is_picked(level, picks, solid.prop()) || level.is_scattered(solid.prop()))
}

fn region(outline: Vec<DVec3>, picks: &[Pick], up: DVec3) -> Region {
    Region::new(outline, up, picks.iter().map(|pick| salt_of(&pick.prefab)).fold(0, u64::wrapping_add))
}

/// Makes the dabs of one stroke.
pub struct Bristles<Id> {
    pub surface: SurfaceFilter<Id>,
    settings: Settings,
    last: Option<DVec3>,
}

impl<Id: Identity> Bristles<Id> {
    pub fn new(level: &dyn Level<Id = Id>, picks: &[Pick], site: &Site, settings: &Settings) -> Option<Self> {
        let draft = Draft::new(level);
        let surface = SurfaceFilter::at(site.point, site.up, &World::bare(&draft, settings), is_ground(&draft, picks))?;
        Some(Self { surface, settings: *settings, last: None })
    }

    /// The centres of the dabs from the last one to a point. A move that is too short gives none.
    pub fn towards(&mut self, level: &dyn Level<Id = Id>, to: DVec3, radius: f64) -> Vec<DVec3> {
        let (draft, from) = (Draft::new(level), self.last.unwrap_or(to));
        let strides = from.distance(to) / (STRIDE * radius).max(CONTACT);
        if !strides.is_finite() || (self.last.is_some() && strides < 0.5) {
            return Vec::new();
        }
        let is_the_first = self.last.replace(to).is_none();
        let (count, world) = (strides.ceil().clamp(1.0, MOST_DABS_IN_A_MOVE), World::bare(&draft, &self.settings));
        let on_the_surface = |point: DVec3| {
            let ground = self.surface.under(point, f64::INFINITY, &world).map_or(point, |ground| ground.point);
            // Past the edge of a floor, it does not fall to the storey beneath.
            let is_another_storey = self.surface.bed().is_flat
                && !self.surface.is_terrain()
                && !is_the_first
                && (ground - self.surface.start.point).dot(self.surface.up) < -2.0 * radius;
            if is_another_storey { point } else { ground }
        };
        (1..=count as u32).map(|dab| on_the_surface(from.lerp(to, f64::from(dab) / count))).collect()
    }

    /// A dab, which stops at the walls that are in sight of its centre.
    pub fn dab(&self, level: &dyn Level<Id = Id>, plane: &Plane, centre: DVec3, radius: f64) -> Dab {
        let (draft, up) = (Draft::new(level), self.surface.up);
        let world = World::bare(&draft, &self.settings);
        let may_be_a_wall = |solid: &Solid<Id>| !solid.is_terrain() && !draft.is_scattered(solid.prop());
        let reach = |place: usize| {
            let hit = world.cast_ray(&Ray::new(centre + up * EYE, plane.direction(place)), radius, may_be_a_wall);
            hit.filter(|hit| hit.normal.dot(up).abs() < 0.3).map(|hit| (hit.distance / radius) as f32)
        };
        let hits: Vec<Option<f32>> = (0..Dab::DIRECTIONS).map(reach).collect();
        // What only one ray meets is a post or a trunk.
        let is_wide =
            |place: usize| [1, Dab::DIRECTIONS - 1].iter().any(|step| hits[(place + step) % Dab::DIRECTIONS].is_some());
        let mut sight: Vec<f32> = (0..Dab::DIRECTIONS)
            .map(|place| hits[place].filter(|_| is_wide(place)).unwrap_or(1.0).clamp(0.0, 1.0))
            .collect();
        if sight.iter().all(|share| *share == 1.0) {
            sight.clear();
        }
        Dab { centre, radius, sight, erases: Vec::new(), is_a_place: false }
    }
}

/// One stroke of the brush.
pub struct Painter<Id> {
    pub bristles: Bristles<Id>,
    request: Request<Id>,
    /// The dabs that the layout had before.
    earlier: usize,
    poses: Poses<Id>,
}

impl<Id: Identity> Painter<Id> {
    /// It adds to scatter of the same picks that is `selected`, or else under the brush.
    pub fn new(
        level: &dyn Level<Id = Id>,
        picks: &[Pick],
        site: &Site,
        selected: &[Id],
        settings: &Settings,
    ) -> Result<Self, Refusal<Id>> {
        let bristles = Bristles::new(level, picks, site, settings).ok_or(Refusal::Unsupported)?;
        let (bed, start) = (bristles.surface.bed(), bristles.surface.start.point);
        let fresh = Layout::new(level, Shape::Scatter(region(Vec::new(), picks, bed.up)), picks, bed, settings)?;
        let joined = |id: Id| {
            let layout = level.layout(id)?.layout();
            takes(&layout, &fresh, start, settings.brush_radius, selected.contains(&id))
                .then(|| Request::new(Some(id), (*layout).clone()))
        };
        let joined = selected.iter().copied().chain(level.layouts()).find_map(joined);
        let request =
            joined.unwrap_or_else(|| Request::new(None, Layout { frame: frame_near(start), ..fresh.clone() }));
        Ok(Self { bristles, earlier: request.layout.shape.dabs().len(), request, poses: Poses::default() })
    }

    /// Moves the brush to a point. Returns the boxes of the new dabs.
    pub fn sweep(&mut self, level: &dyn Level<Id = Id>, to: DVec3, radius: f64) -> Vec<Bounds> {
        let (up, was) = (self.request.layout.bed.up, self.request.layout.shape.dabs().len());
        if let Shape::Scatter(region) = &mut self.request.layout.shape {
            let (plane, radius) = (Plane::of(region, up), radius.min(1e6));
            let centres =
                self.bristles.towards(level, to, radius).into_iter().take(Layout::MOST_DABS.saturating_sub(was));
            region.dabs.extend(centres.map(|centre| self.bristles.dab(level, &plane, centre, radius)));
        }
        let added: Vec<Bounds> = self.request.layout.shape.dabs()[was..].iter().map(Dab::bounds).collect();
        if was == self.earlier && !added.is_empty() {
            self.make_sure_of_one(level, added[0]);
        }
        added
    }

    /// A click paints something, however far apart the pattern's places are.
    fn make_sure_of_one(&mut self, level: &dyn Level<Id = Id>, dab: Bounds) {
        let (layout, mut is_bare) = (&self.request.layout, true);
        let picks: Vec<Pick> = layout.entries.iter().map(|entry| entry.pick.clone()).collect();
        level.visit_props(&dab, &mut |id| is_bare &= !is_picked(level, &picks, id));
        let is_small = dab.size().x < 4.0 * layout.reach();
        if is_bare
            && is_small
            && self.within(level, vec![dab]).steps.is_empty()
            && let Shape::Scatter(region) = &mut self.request.layout.shape
        {
            region.dabs[self.earlier].is_a_place = true;
        }
    }

    /// What it adds in and round some boxes.
    pub fn within(&mut self, level: &dyn Level<Id = Id>, boxes: Vec<Bounds>) -> Plan<Id> {
        self.request.within = Some(boxes);
        let mut plan = self.request.own_plan(level, &mut self.poses);
        plan.steps.retain(|step| matches!(step, Step::Add { .. }));
        plan
    }

    pub fn plan(&mut self, level: &dyn Level<Id = Id>) -> Plan<Id> {
        self.request.within = Some(self.request.layout.shape.dabs()[self.earlier..].iter().map(Dab::bounds).collect());
        self.request.plan(level, &mut self.poses).named("Paint")
    }
}

/// Whether a layout takes a stroke that would else begin a fresh one.
fn takes(layout: &Layout, fresh: &Layout, at: DVec3, radius: f64, is_selected: bool) -> bool {
    let Shape::Scatter(region) = &layout.shape else { return false };
    let is_in =
        |entry: &Entry, other: &Layout| other.entries.iter().any(|theirs| theirs.pick.prefab == entry.pick.prefab);
    let has_its_entries = layout.entries.iter().all(|entry| is_in(entry, fresh))
        && fresh.entries.iter().all(|entry| is_in(entry, layout));
    let is_on_its_bed = layout.bed.up.abs_diff_eq(fresh.bed.up, 1e-3)
        && match (layout.bed.kind, fresh.bed.kind) {
            (BedKind::Object(own), BedKind::Object(theirs)) => own.abs_diff_eq(theirs, CONTACT),
            (own, theirs) => own == theirs,
        };
    if !has_its_entries || !is_on_its_bed || region.dabs.len() >= Layout::MOST_DABS {
        return false;
    }
    let coverage = Coverage::new(region, layout.bed.up);
    let rim = (0..Dab::DIRECTIONS).map(|place| at + coverage.plane.direction(place) * radius);
    let cover = [at].into_iter().chain(rim).find_map(|point| coverage.at(coverage.plane.flat(point), |_| false));
    // It has one place for each point of its plane, so it cannot be on two storeys.
    let is_on_its_storey = |near: DVec3| {
        let rise = if layout.bed.is_flat { 0.0 } else { (near - at).reject_from_normalized(layout.bed.up).length() };
        layout.bed.kind == BedKind::Terrain || (near - at).dot(layout.bed.up).abs() <= 0.5 + rise
    };
    let selected = || layout.shape.points().first().copied().filter(|_| is_selected);
    cover.map(|cover| cover.near).or_else(selected).is_some_and(is_on_its_storey)
}
