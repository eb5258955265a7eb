use super::Level;
use rustc_hash::FxHashSet;

/// Some roots, with each group replaced by the outermost props in it.
pub fn props_of<L: Level + ?Sized>(level: &L, roots: &[L::Id]) -> Vec<L::Id> {
    let (mut props, mut taken) = (Vec::new(), FxHashSet::default());
    for &root in roots {
        let (members, mut shaped) = (level.members(root), FxHashSet::default());
        members.iter().for_each(|&member| level.visit_part(member, &mut |solid| _ = shaped.insert(solid.prop())));
        let is_group = members.iter().any(|member| shaped.contains(member));
        for member in
            members.into_iter().filter(|member| if is_group { shaped.contains(member) } else { *member == root })
        {
            if !taken.contains(&member) {
                taken.extend(level.members(member));
                props.push(member);
            }
        }
    }
    props
}
