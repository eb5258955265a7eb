//! Resting a prop at a point, with no aim.

use super::{Controls, Solver, target};
use crate::geometry::rotation::{is_wall, looks_up};
use crate::geometry::tolerance::{AGAINST, NOISE};
use crate::geometry::{Hit, Ray};
use crate::level::body::Side;
use crate::level::{Aim, MeasuredProp, Placement, Scene, Settings, World};
use glam::DVec3;

const TALLEST_STACK: usize = 256;

/// Where a prop is wanted. Its foot goes onto the surface that is nearest to `point` along `up`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// A point in the world, on the surface or over it.
    pub point: DVec3,
    /// The way that is up from the surface: the world's, or a wall's normal.
    pub up: DVec3,
    /// How far the prop spins about the surface's normal, counter-clockwise, in degrees.
    pub heading: f64,
    /// With `Some`, the settings' grid and the sockets act, and soft snapping reaches this many metres.
    pub snap_distance: Option<f64>,
}

impl Site {
    /// On a floor or a hill, with no spin and no snapping.
    pub fn at(point: DVec3) -> Self {
        Self::on(point, DVec3::Y)
    }

    /// The same on a surface with this normal, which may be a wall or a ceiling.
    pub fn on(point: DVec3, normal: DVec3) -> Self {
        Self { point, up: up_from(normal.normalize_or(DVec3::Y)), heading: 0.0, snap_distance: None }
    }

    /// Where a prop's foot is already, so that it passes over nothing that it is tucked under.
    pub(crate) fn beneath<Id: Copy>(measured: &MeasuredProp<Id>, foot: DVec3, normal: DVec3) -> Self {
        let site = Self::on(foot, normal);
        Self { point: foot - site.up * (measured.body.step() - 2.0 * AGAINST).max(0.0), ..site }
    }

    /// The prop resting here, unless there is nothing to rest on.
    pub(crate) fn rest<S: Scene>(
        &self,
        measured: &MeasuredProp<S::Id>,
        controls: &Controls,
        settings: &Settings,
        scene: &S,
    ) -> Option<Placement<S::Id>> {
        let (up, snaps) = (self.up.try_normalize()?, self.snap_distance.is_some());
        let settings = &measured.fitted(measured.tipped_side(controls.tips), settings);
        let (grid_snap, soft_snap) = (settings.grid_snap && snaps, settings.soft_snap && snaps);
        let world = World::new(scene, &Settings { aim: Aim::Foot, grid_snap, soft_snap, ..*settings }, &measured.prop);
        let controls = Controls { invert_snap: false, heading: controls.heading + self.heading, ..*controls };
        let solver =
            Solver { measured, controls: &controls, margin: &|_| self.snap_distance.unwrap_or(0.0), world: &world };

        // On a slope, the solver puts the foot over the hit along the normal, which is beside `point`.
        let first = rest_near(&solver, self.point, up)?;
        let miss = (foot(measured, &controls, &first) - self.point).reject_from_normalized(up);
        let leans = first.contact.is_some_and(|contact| !contact.normal.abs_diff_eq(up, NOISE));
        let second = (leans && !snaps && miss.length() > NOISE).then(|| rest_near(&solver, self.point - miss, up));
        second.flatten().or(Some(first))
    }
}

fn rest_near<S: Scene>(solver: &Solver<S>, point: DVec3, up: DVec3) -> Option<Placement<S::Id>> {
    let (body, world) = (&solver.measured.body, solver.world);
    // A prop falls any distance, but does not jump from one wall to another behind it.
    let reach = if up == DVec3::Y { f64::INFINITY } else { 2.0 * body.longest() + 2.0 * AGAINST };
    let start = Some(point + up * body.step().max(AGAINST)).filter(|start| start.is_finite())?;
    let width = body.widths(solver.measured.footing.side).0;
    let below =
        target::over_cracks(&Ray::new(start, -up), reach, width, |ray, reach| world.cast_ray(ray, reach, |_| true));
    // From inside a hill, its surface is overhead and is seen from behind.
    let overhead = world.cast_ray(&Ray::new(start, up), below.map_or(reach, |hit| hit.distance), |_| true);
    let out_of = |hit: Option<Hit<S::Id>>| hit.filter(|hit| hit.from_behind).map(|hit| hit.point + up * AGAINST);
    // That may be inside the next of a stack.
    let further = |&from: &DVec3| {
        out_of(world.cast_ray(&Ray::new(from, up), reach, |solid| solid.bounds().distance_squared(from) == 0.0))
    };
    let hill = std::iter::successors(out_of(overhead), further).take(TALLEST_STACK).last();
    let ray = Ray::new(hill.unwrap_or(start), -up);
    let ground = world.ground().filter(|&height| up.y > 0.0 && ray.origin.y - height <= reach);
    let hit = if hill.is_some() { world.cast_ray(&ray, reach, |_| true) } else { below };
    let ray = if hit.is_none() { Ray::new(start.with_y(start.y.max(ground? + AGAINST)), -up) } else { ray };
    let landing = target::landing(hit, &ray, ground, f64::INFINITY, f64::INFINITY)?;
    Some(solver.on_surface(&landing, &ray)).filter(Placement::is_finite)
}

/// The way that is up from a surface: a wall's or a ceiling's own, and the world's on any hill.
pub fn up_from(normal: DVec3) -> DVec3 {
    if looks_up(normal) { DVec3::Y } else { normal }
}

/// Where a placement's foot is.
pub fn foot<Id: Copy>(measured: &MeasuredProp<Id>, controls: &Controls, placement: &Placement<Id>) -> DVec3 {
    let on_wall = placement.contact.is_some_and(|contact| is_wall(contact.normal));
    let hung_by = if on_wall { measured.back() } else { Some(Side::TOP) };
    let side = hung_by.filter(|_| placement.hanging).unwrap_or(measured.tipped_side(controls.tips));
    placement.pivot + placement.rotation * measured.foot(side)
}
