//! What a cutaway takes for a building.

use crate::shapes::block_at;
use dragger_core::glam::{DVec3, dvec3};
use dragger_core::{Cutaway, Profile, PropSet, Role};

#[test]
fn a_roof_on_posts_is_hidden_and_a_lamp_on_a_post_is_not() {
    const ROOF: u32 = 10;
    const LAMP: u32 = 11;
    let (mut level, mut post) = (PropSet::default(), Profile::default());
    post.role = Some(Role::Post);
    for (id, x) in [(0, -1.0), (1, 1.0), (2, 8.0)] {
        level.insert(block_at(id, dvec3(0.2, 2.6, 0.2), dvec3(x, 1.3, 0.0)).with_profile(post));
    }
    level.insert(block_at(ROOF, dvec3(2.4, 0.2, 2.0), dvec3(0.0, 2.7, 0.0)));
    level.insert(block_at(LAMP, DVec3::splat(0.3), dvec3(8.0, 2.75, 0.0)));
    let cutaway = Cutaway::of(&level, 0);
    assert!(cutaway.above().contains(&ROOF) && cutaway.above().iter().all(|&id| id == ROOF), "{cutaway:?}");
}
