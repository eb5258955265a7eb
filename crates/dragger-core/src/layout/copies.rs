//! Stamps and rows: where copies of a prop in hand go, and how they vary.

use crate::edit::dice::mix;
use crate::geometry::rotation::nearest_axis;
use crate::geometry::tolerance::{CONTACT, NOISE};
use crate::level::{Contact, Draft, MeasuredProp, Placement, Scene, Settings, Target, World};
use crate::place::{Controls, Site, SurfaceFilter, site};
use crate::support::Probe;
use glam::{DMat3, DQuat, DVec3};

/// The most copies in one row.
const LONGEST_ROW: usize = 500;
/// A prop that is over this many times as long as it is thick turns to its row, unless the row is
/// within this many degrees of its thin side.
const SLENDER: f64 = 3.0;
const SIDE_BY_SIDE: f64 = 10.0;
/// With `guides`, a row that is within this many degrees of a side of its prop runs along that.
const NEARLY_SQUARE: f64 = 2.5;
/// A copy is turned again if it is off its line by more degrees than this.
const ASKEW: f64 = 0.01;

/// One of the copies that a stamp or a row leaves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Duplicate<Id> {
    /// Where it goes. The poses name the roots that are copied.
    pub placement: Placement<Id>,
    /// What each root's local scale is multiplied by.
    pub scale: f64,
}

impl<Id> From<Placement<Id>> for Duplicate<Id> {
    fn from(placement: Placement<Id>) -> Self {
        Self { scale: placement.poses.first().map_or(1.0, |pose| pose.scale), placement }
    }
}

/// Makes copies of a prop that is at `placement`.
pub struct Copier<'a, Id> {
    pub measured: &'a MeasuredProp<Id>,
    pub controls: &'a Controls,
    pub placement: &'a Placement<Id>,
    pub settings: Settings,
    /// How many copies came before these.
    pub count: usize,
}

impl<Id: Copy + Eq + std::hash::Hash + std::fmt::Debug> Copier<'_, Id> {
    /// A copy where the prop is. `None` if it is blocked.
    pub fn stamp(&self, scene: &impl Scene<Id = Id>) -> Option<Placement<Id>> {
        let (placement, varies) = (self.placement, self.settings.stamp_spin > 0.0 || self.settings.stamp_scale > 0.0);
        let varies = varies && placement.contact.is_some() && placement.joined.is_empty();
        let varied = || varies.then(|| self.varied(self.foot(), 0, scene)).flatten();
        placement.blocked.is_none().then(|| varied().unwrap_or_else(|| placement.clone()))
    }

    /// Copies from the foot at `from` toward the prop, but for the first `skip`. A place with
    /// nothing to rest on, or no room, is left empty.
    pub fn row(&self, from: DVec3, skip: usize, scene: &impl Scene<Id = Id>) -> Vec<Placement<Id>> {
        let (to, mut draft, mut row) = (self.foot(), Draft::new(scene), Vec::new());
        let turn = self.turn_to_line(from, self.placement);
        let to = if self.settings.guides && turn.is_none() { self.squared(from).unwrap_or(to) } else { to };
        let controls = Controls { heading: self.controls.heading + turn.unwrap_or(0.0), ..*self.controls };
        let turned = turn.map(|turn| self.spun(turn));
        let along = Copier { controls: &controls, placement: turned.as_ref().unwrap_or(self.placement), ..*self };
        let feet: Vec<DVec3> = along.feet(from, to, scene).skip(skip).take(LONGEST_ROW).collect();
        let controls = controls.one_of(feet.len());
        let along = Copier { controls: &controls, ..along };
        for (index, foot) in feet.into_iter().enumerate() {
            // Each rests on the scene, and not on the one before. With a held height, or in 2D, the row is in the air too.
            let copy = match self.placement.contact {
                Some(_) => along.varied(foot, index, scene),
                None => Some(along.placement.moved(foot - to)),
            };
            // On a hill, one spin gives each copy a slightly different heading.
            let askew = copy
                .as_ref()
                .filter(|_| turn.is_some() && self.settings.stamp_spin == 0.0)
                .and_then(|copy| self.turn_to_line(from, copy));
            let copy = match askew.filter(|askew| askew.abs() > ASKEW) {
                Some(askew) => {
                    Copier { controls: &Controls { heading: controls.heading + askew, ..controls }, ..along }
                        .varied(foot, index, scene)
                }
                None => copy,
            };
            row.extend(
                copy.filter(|copy| !self.controls.minds_others(&self.settings) || self.claims(copy, &mut draft)),
            );
        }
        row
    }

    /// The degrees by which a long, thin prop at a placement must spin to lie along the line from `from`. `None` for
    /// any other, for a row with a spacing, and for a line along its thin side, as of books on a shelf.
    pub fn turn_to_line(&self, from: DVec3, placement: &Placement<Id>) -> Option<f64> {
        let (body, up) = (&self.measured.body, self.up());
        let normal = placement.contact.filter(|_| self.leans(placement)).map_or(up, |contact| contact.normal);
        let (axes, size) = (DMat3::from_quat(placement.rotation) * body.axes, body.own.size());
        let [a, b] = [1, 2].map(|offset| (nearest_axis(&axes, normal) + offset) % 3);
        let (long, thin) = if size[a] >= size[b] { (a, b) } else { (b, a) };
        let line = (self.foot() - from).reject_from_normalized(up);
        let way = (line - up * line.dot(normal) / up.dot(normal)).try_normalize()?;
        let ahead = axes.col(long) * axes.col(long).dot(way).signum();
        let degrees = ahead.cross(way).dot(normal).atan2(ahead.dot(way)).to_degrees();
        let is_free = !placement.hanging
            && !self.measured.prop.is_kit()
            && !self.measured.prop.two_dimensional
            && placement.joined.is_empty();
        (is_free
            && self.settings.stamp_spacing == 0.0
            && size[long] > SLENDER * size[thin]
            && degrees.abs() < 90.0 - SIDE_BY_SIDE)
            .then_some(degrees)
    }

    /// The end of a line from `from` along one of the prop's own axes, if the row is nearly that.
    fn squared(&self, from: DVec3) -> Option<DVec3> {
        let line = (self.foot() - from).reject_from_normalized(self.up());
        let axes = DMat3::from_quat(self.placement.rotation) * self.measured.body.axes;
        let axis = axes.col(nearest_axis(&axes, line)).reject_from_normalized(self.up()).try_normalize()?;
        let aside = line.reject_from_normalized(axis);
        (aside.length() <= NEARLY_SQUARE.to_radians() * line.length()).then(|| self.foot() - aside)
    }

    /// Whether a placement has turned to its surface.
    fn leans(&self, placement: &Placement<Id>) -> bool {
        let axes = DMat3::from_quat(placement.rotation) * self.measured.body.axes;
        placement
            .contact
            .is_some_and(|Contact { normal, .. }| axes.col(nearest_axis(&axes, normal)).dot(normal).abs() > 1.0 - NOISE)
    }

    /// The prop in hand, spun about its foot.
    fn spun(&self, degrees: f64) -> Placement<Id> {
        let Placement { contact, rotation, pivot, held, .. } = *self.placement;
        let normal = contact.filter(|_| self.leans(self.placement)).map_or(self.up(), |contact| contact.normal);
        let spin = DQuat::from_axis_angle(normal, degrees.to_radians());
        Placement { contact, held, ..self.measured.at(spin * rotation, self.foot() + spin * (pivot - self.foot())) }
    }

    /// Takes the room that a copy needs, if it is free.
    fn claims(&self, copy: &Placement<Id>, draft: &mut Draft<impl Scene<Id = Id>>) -> bool {
        let measured = self.measured.scaled(copy.poses[0].scale);
        let free = Probe::blocker_at(&measured, copy, &World::new(draft, &self.settings, &measured.prop)).is_none();
        if free {
            draft.occupy(measured.moved_to(copy));
        }
        free
    }

    fn foot(&self) -> DVec3 {
        site::foot(self.measured, self.controls, self.placement)
    }

    fn up(&self) -> DVec3 {
        self.placement.contact.map_or(DVec3::Y, |contact| site::up_from(contact.normal))
    }

    /// The copy `index` after the earlier ones, at `point`, with the settings' variation.
    fn varied(&self, point: DVec3, index: usize, scene: &impl Scene<Id = Id>) -> Option<Placement<Id>> {
        // The place is part of the seed, so that two drags do not repeat each other.
        let place = (point / CONTACT).round().as_i64vec3().to_array().map(i64::cast_unsigned);
        let parts = place.into_iter().chain([(self.count + index) as u64]);
        let seed = parts.fold(self.settings.vary_seed as u64, |seed, part| mix(seed ^ part));
        let [spin, size] = [1, 2].map(|stream| (mix(seed ^ stream) >> 11) as f64 / (1_u64 << 52) as f64 - 1.0);
        let scale = 1.0 + size * self.settings.stamp_scale;
        // A spin would lean what hangs on a wall.
        let heading = if self.placement.hanging { 0.0 } else { spin * self.settings.stamp_spin };
        let site = Site { heading, ..Site::on(point, self.up()) };
        let scaled = (scale != 1.0).then(|| self.measured.scaled(scale));
        let mut copy = site.rest(scaled.as_ref().unwrap_or(self.measured), self.controls, &self.settings, scene)?;
        copy.poses.iter_mut().for_each(|pose| pose.scale = scale);
        copy.blocked.is_none().then_some(copy)
    }

    /// The feet from `from` toward `to`, which leave room for the prop at `to`. The first is at `from`.
    fn feet(&self, from: DVec3, to: DVec3, scene: &impl Scene<Id = Id>) -> impl Iterator<Item = DVec3> {
        let (body, settings, up) = (&self.measured.body, &self.settings, self.up());
        let way = (to - from).reject_from_normalized(up).normalize_or_zero();
        // A prop that leans with a hill is measured as if it stood on the level.
        let lean = self.placement.contact.map_or(up, |contact| contact.normal);
        let axes = DMat3::from_quat(self.placement.rotation) * body.axes;
        let standing = nearest_axis(&axes, lean);
        let level = DQuat::from_rotation_arc(axes.col(standing) * axes.col(standing).dot(up).signum(), up);
        let own = (body.own.size() / (axes.transpose() * (level.inverse() * way)).abs()).to_array();
        let extent = own.into_iter().filter(|extent| extent.is_finite()).reduce(f64::min).unwrap_or(0.0);

        let spins = settings.stamp_spin > 0.0;
        let pitch = if settings.stamp_spacing > 0.0 {
            settings.stamp_spacing
        } else if self.controls.minds_others(settings) && self.placement.contact.is_some() {
            // End to end, varied copies would be in each other's way.
            let footprint = (body.own.size() * (1.0 - DVec3::AXES[standing])).length();
            (if spins { footprint } else { extent }) * (1.0 + settings.stamp_scale)
        } else {
            extent
        };
        let widest = if spins { body.own.size().length() } else { extent };
        let (length, room) = ((to - from).dot(way), (extent + widest * (1.0 + settings.stamp_scale)) * 0.5);
        let at = move |distance: f64| from.lerp(to, distance / length);
        // End to end and leaning with a hill, a prop takes less room on the map than it is long.
        let world = World::new(scene, settings, &self.measured.prop);
        let follows = settings.stamp_spacing == 0.0
            && up == DVec3::Y
            && world.settings.surface_align
            && !self.controls.keep_orientation
            && self.placement.contact.is_some();
        let surface = follows
            .then(|| {
                SurfaceFilter::at(to, up, &world, |solid| {
                    self.placement.contact.is_some_and(|contact| contact.target == Target::Prop(solid.prop()))
                })
            })
            .flatten();
        let normal = move |distance: f64| {
            surface
                .as_ref()
                .and_then(|surface| surface.under(at(distance), f64::INFINITY, &world))
                .map_or(up, |ground| ground.normal)
        };
        // The middle one of a few, since a groove between two tiles is no slope.
        let slope = move |distance: f64| {
            let normals = [-0.4, -0.2, 0.0, 0.2, 0.4].map(|share| normal(distance + share * extent));
            let mut slopes = normals.map(|normal| (-way.dot(normal)).atan2(up.dot(normal)));
            *slopes.select_nth_unstable_by(2, f64::total_cmp).1
        };
        let (height, last) =
            (body.own.size()[standing], length - room.max(2.0 * CONTACT) * slope(length).cos() + CONTACT);
        let next = move |&distance: &f64| {
            let here = slope(distance);
            let there = slope(distance + pitch * here.cos());
            // In a dip, their tops meet first.
            let dip = 2.0 * height * ((there - here).max(0.0) * 0.5).tan();
            Some(distance + (pitch + dip) * 0.5 * (here.cos() + there.cos()))
        };
        std::iter::successors(Some(0.0), next).take_while(move |&distance| pitch >= CONTACT && distance <= last).map(at)
    }
}
