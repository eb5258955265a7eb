//! Props that hold each other, and that nothing joins to the ground.

use super::verdict::{Verdict, with_case};
use crate::level::Level;
use crate::support::Supports;

/// Props that only hold each other have no fault of their own, so the lowest of each such group is given one.
pub fn name_the_adrift<L: Level<Id = u32>>(supports: &Supports<L>, verdicts: &mut [Option<Verdict>]) {
    let (mut held, mut open): (Vec<Vec<u32>>, Vec<u32>) = (vec![Vec::new(); verdicts.len()], Vec::new());
    for prop in 0..verdicts.len() as u32 {
        let bonds = (!supports.is_fixed(prop)).then(|| supports.bonds(prop)).flatten();
        let bonds = || bonds.iter().flat_map(|bonds| &bonds.list).filter(|bond| bond.holds() || bond.is_rigid());
        bonds().filter_map(|bond| bond.prop()).for_each(|holder| held[holder as usize].push(prop));
        // One that is named already answers for all that it holds.
        if verdicts[prop as usize]
            .as_ref()
            .is_some_and(|verdict| verdict.fault == super::Fault::Floating || !bonds().any(|bond| bond.overlaps()))
            || bonds().count() == 0
            || bonds().any(|bond| bond.prop().is_none())
            || supports.is_floor(prop)
        {
            open.push(prop);
        }
    }
    let mut reached = vec![false; verdicts.len()];
    let mut spread = |mut open: Vec<u32>, reached: &mut Vec<bool>| {
        while let Some(prop) = open.pop() {
            if !std::mem::replace(&mut reached[prop as usize], true) {
                open.append(&mut held[prop as usize]);
            }
        }
    };
    spread(open, &mut reached);
    let bottom = |prop: u32| supports.subject(prop).map_or(0.0, |subject| subject.measured.bounds().min.y);
    let mut adrift: Vec<(f64, u32)> =
        (0..verdicts.len() as u32).filter(|&prop| !reached[prop as usize]).map(|prop| (bottom(prop), prop)).collect();
    adrift.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, prop) in adrift {
        if !reached[prop as usize] {
            let verdict = &mut verdicts[prop as usize];
            let unheld = || with_case(supports, prop, |case| case.unheld());
            *verdict = verdict.take().or_else(|| {
                unheld().filter(|verdict| verdict.remedy.is_none() || verdict.fix().length() > supports.tolerance)
            });
            spread(vec![prop], &mut reached);
        }
    }
}
