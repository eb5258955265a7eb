//! Many twins in one place. Each would be measured against all the others, so a few are judged for all.

use super::{Finding, Reason};
use crate::level::{Draft, Level, Step};
use crate::support::Supports;
use glam::I64Vec3;
use rustc_hash::FxHashMap;

/// More than there are ways to move aside.
const MOST_JUDGED: usize = 8;

/// The twins that are not judged, by the one that is judged for them.
pub struct Piles(FxHashMap<u32, Vec<u32>>);

impl Piles {
    pub fn of<L: Level<Id = u32>>(supports: &Supports<L>) -> Self {
        let mut places: FxHashMap<I64Vec3, Vec<u32>> = FxHashMap::default();
        for prop in supports.level.props().into_iter().filter_map(|id| supports.level.prop(id)) {
            let place = (prop.roots[0].transform.translation * 100.0).round().as_i64vec3();
            places.entry(place).or_default().push(prop.id());
        }
        let mut piles = FxHashMap::default();
        for props in places.into_values().filter(|props| props.len() > MOST_JUDGED) {
            let mut models: FxHashMap<u64, Vec<_>> = FxHashMap::default();
            for subject in
                props.into_iter().filter_map(|prop| supports.subject(prop)).filter(|subject| !subject.is_fixed())
            {
                models.entry(subject.model()).or_default().push(subject);
            }
            for mut alike in models.into_values() {
                let first = alike[0].clone();
                alike.retain(|other| other.is_twin_of(&first));
                if let Some([last, surplus @ ..]) = alike.get(MOST_JUDGED - 1..) {
                    piles.insert(last.id(), surplus.iter().map(|subject| subject.id()).collect());
                }
            }
        }
        Self(piles)
    }

    /// The level without the twins that are not judged.
    pub fn thinned<'a, L: Level<Id = u32>>(&self, level: &'a L) -> Draft<'a, L> {
        let mut draft = Draft::new(level);
        self.0.values().flatten().for_each(|&prop| draft.push(Step::Remove(prop)));
        Draft::reopen(level, draft.suspend())
    }

    /// Some findings, and a like one for each twin that was not judged.
    pub fn completed(&self, mut findings: Vec<Finding<u32>>) -> Vec<Finding<u32>> {
        let copies = |finding: &Finding<u32>| {
            let surplus = self.0.get(&finding.prop).filter(|_| finding.reason == Reason::Twin).into_iter().flatten();
            surplus.map(|&prop| Finding { prop, fixable: false, ..*finding }).collect::<Vec<Finding<u32>>>()
        };
        findings.extend(findings.iter().flat_map(copies).collect::<Vec<Finding<u32>>>());
        findings.sort_by_key(|finding| finding.prop);
        findings
    }
}
