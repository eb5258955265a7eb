//! What is wrong with one prop.

use super::audit::{Fault, Finding, Subject};
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Solid};
use crate::model::{RestOn, Settings, Target};
use crate::query::fall::{Faller, is_upper, stands_over};
use crate::query::{Grab, World, joined, touches};
use crate::scene::{Draft, PropSet};
use glam::DVec3;

/// What the verdicts are worked out from. Solids name their props by place in the lists.
pub struct Census<'a> {
    pub subjects: &'a [Subject],
    pub grabs: &'a [Grab<usize>],
    pub level: &'a PropSet<usize>,
    pub settings: Settings,
    pub tolerance: f64,
}

type Others<'a> = Draft<'a, PropSet<usize>>;

impl Census<'_> {
    /// The prop's faults, of which the first that stands is listed.
    pub(super) fn verdict(&self, prop: usize) -> Vec<Finding<usize>> {
        if !self.is_listed(prop) {
            return Vec::new();
        }
        let mut findings = self.with_faller(prop, |faller| {
            let (joined, mut inside) =
                (joined(&self.grabs[prop].prop, &self.others(prop)), self.partners(prop, faller));
            inside.retain(|other| !joined.contains(other));
            if inside.is_empty() {
                return joined.is_empty().then(|| self.out_of_contact(prop, faller)).flatten().into_iter().collect();
            }
            let sunk_in: Vec<usize> = inside.iter().copied().filter(|&other| self.is_sunk_in(prop, other)).collect();
            if !sunk_in.is_empty() {
                // It comes up through whatever it meets, but what is sunk in it goes along.
                let blocks =
                    |solid: &Solid<usize>| !inside.contains(&solid.prop()) || !self.is_sunk_in(solid.prop(), prop);
                let low = |solid: &Solid<usize>| {
                    let rides =
                        is_upper(&solid.bounds(), &faller.bounds) && solid.bounds().min.y >= faller.bounds.centre().y;
                    sunk_in.contains(&solid.prop()) || (stands_over(&faller.bounds, &solid.bounds()) && !rides)
                };
                if let Some((rise, on)) = faller.rest_from(0.0, |solid| blocks(solid) && low(solid)) {
                    return vec![Finding {
                        prop,
                        fault: Fault::Sunk,
                        other: Some(on),
                        fix: DVec3::Y * (rise - self.grabs[prop].sink()),
                    }];
                }
            }
            let own = inside.iter().filter(|&&other| !self.is_sunk_in(other, prop) && self.gives_way(prop, other));
            own.map(|&other| self.overlap(prop, other, faller)).collect::<Vec<Finding<usize>>>()
        });
        findings.retain(|finding| finding.other.is_none() || finding.fix.length() > self.tolerance);
        findings
    }

    fn others(&self, prop: usize) -> Others<'_> {
        Draft::hiding(self.level, self.subjects[prop].colliders.iter().copied().chain([prop]))
    }

    fn with_faller<T>(&self, prop: usize, call: impl FnOnce(&Faller<Others>) -> T) -> T {
        // Only a profile makes a kit piece.
        let (grab, settings) = (&self.grabs[prop], Settings { rest_on: RestOn::Shape, ..self.settings });
        call(&Faller::new(grab, &World::new(&self.others(prop), &settings, &grab.prop)))
    }

    fn bounds(&self, prop: usize) -> Bounds {
        self.grabs[prop].body.aligned.moved(self.grabs[prop].body.pivot)
    }

    fn is_listed(&self, prop: usize) -> bool {
        let profile = &self.grabs[prop].prop.profile;
        profile.locked != Some(true) && profile.audit != Some(false)
    }

    fn is_kit(&self, prop: usize) -> bool {
        self.grabs[prop].prop.is_kit()
    }

    /// The props that it is inside of by more than either one's profile allows.
    fn partners(&self, prop: usize, faller: &Faller<Others>) -> Vec<usize> {
        let grab = &self.grabs[prop];
        // A prop that rests by its pivot is meant to have its foot in the surface.
        let by_pivot = |prop: usize| {
            let grab = &self.grabs[prop];
            (grab.prop.profile.rest_on == Some(RestOn::Pivot)).then_some(DVec3::NEG_Y * grab.body.aligned.min.y)
        };
        let allowances = |prop: usize| self.grabs[prop].sinkings().chain(by_pivot(prop));
        let mut partners: Vec<usize> = faller.inside(DVec3::ZERO).iter().map(|solid| solid.prop()).collect();
        partners.sort_unstable();
        partners.dedup();
        partners.retain(|&other| {
            let mut offsets = allowances(prop).chain(allowances(other).map(|offset| -offset));
            grab.prop.profile.collidable != Some(false)
                && offsets.all(|offset| faller.inside(offset).iter().any(|solid| solid.prop() == other))
        });
        partners
    }

    /// Whether it stands on something other than `except`.
    fn is_held(&self, prop: usize, except: usize) -> bool {
        let on_ground =
            self.settings.use_ground && (self.bounds(prop).min.y - self.settings.ground_height).abs() <= CONTACT;
        on_ground
            || self
                .with_faller(prop, |faller| faller.landing(0.0, |solid| solid.prop() != except))
                .is_some_and(|(rise, _)| rise >= -CONTACT)
    }

    fn is_sunk_in(&self, prop: usize, other: usize) -> bool {
        let could = |upper: usize, lower: usize| {
            let (own, theirs) = (self.bounds(upper), self.bounds(lower));
            let (higher, taller) = (own.min.y > theirs.min.y + CONTACT, own.max.y > theirs.max.y);
            let is_fixed =
                self.is_kit(upper) || (!self.is_listed(upper) && self.is_listed(lower) && !is_upper(&own, &theirs));
            !is_fixed
                && stands_over(&own, &theirs)
                && ((higher && taller) || (!self.is_held(upper, lower) && (higher || is_upper(&own, &theirs))))
        };
        let first = || {
            let (own, theirs) = (self.bounds(prop), self.bounds(other));
            is_upper(&own, &theirs) && (prop > other || !is_upper(&theirs, &own))
        };
        could(prop, other) && (!could(other, prop) || first())
    }

    /// Of two props that overlap, the smaller is listed, or else the later.
    fn gives_way(&self, prop: usize, other: usize) -> bool {
        let rank = |prop: usize| {
            (self.is_kit(prop), (self.grabs[prop].body.own.size().length() / CONTACT) as u64, usize::MAX - prop)
        };
        !self.is_listed(other) || rank(prop) < rank(other)
    }

    /// The shortest level way out, along either prop's axes.
    fn overlap(&self, prop: usize, other: usize, faller: &Faller<Others>) -> Finding<usize> {
        let axes =
            [prop, other].into_iter().flat_map(|prop| [0, 1, 2].map(|axis| self.grabs[prop].body.axes.col(axis)));
        let level = axes.filter(|axis| axis.y.abs() < 0.9).map(|axis| axis.with_y(0.0).normalize());
        let ways =
            level.flat_map(|way| [way, -way]).map(|way| way * faller.way_out(0.0, way, |solid| solid.prop() == other));
        let fix = ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        Finding { prop, fault: Fault::Overlapping, other: Some(Target::Prop(other)), fix }
    }

    /// The fault of a prop that is inside no other.
    fn out_of_contact(&self, prop: usize, faller: &Faller<Others>) -> Option<Finding<usize>> {
        let (grab, others) = (&self.grabs[prop], self.others(prop));
        let settings = Settings { use_ground: false, ..self.settings };
        if touches(&grab.prop, self.tolerance, &settings, &others) {
            return None;
        }
        let Some((rise, on)) = faller.rest() else {
            return Some(Finding { prop, fault: Fault::Floating, other: None, fix: DVec3::ZERO });
        };
        // The ground has no inside: a floor may lie in it or under it, and a prop on it may be over a cellar.
        let (bounds, ground) = (faller.bounds, self.settings.ground_height);
        let meant = self.is_kit(prop) || matches!(grab.prop.profile.rest_on, Some(RestOn::Pivot));
        let near = |height: f64| (height - ground).abs() <= self.tolerance;
        let grounded =
            near(bounds.min.y) || near(bounds.max.y) || (meant && (bounds.min.y..bounds.max.y).contains(&ground));
        let rise = rise - grab.sink();
        let fault = if rise > 0.0 { Fault::Sunk } else { Fault::Floating };
        (!(self.settings.use_ground && grounded)).then_some(Finding {
            prop,
            fault,
            other: Some(on),
            fix: DVec3::Y * rise,
        })
    }
}
