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

#[test]
fn a_roof_is_hidden_beyond_the_last_wall_and_a_terrace_beside_it_is_not() {
    const CHIMNEY: u32 = 20;
    let (mut level, mut wall) = (PropSet::default(), Profile::default());
    wall.role = Some(Role::Wall);
    level.insert(block_at(0, dvec3(0.2, 2.6, 2.0), dvec3(0.0, 1.3, 0.0)).with_profile(wall));
    for (id, x) in [(10, 1.0), (11, 3.0), (12, 5.0)] {
        level.insert(block_at(id, dvec3(2.0, 0.2, 2.0), dvec3(x, 2.7, 0.0)));
    }
    level.insert(block_at(CHIMNEY, DVec3::splat(0.5), dvec3(5.0, 3.05, 0.0)));
    // A bank of earth, whose paving touches the roof.
    level.insert(block_at(30, dvec3(8.0, 2.6, 8.0), dvec3(10.0, 1.3, 0.0)));
    level.insert(block_at(31, dvec3(2.0, 0.2, 2.0), dvec3(7.0, 2.7, 0.0)));
    let mut above = Cutaway::of(&level, 0).above().to_vec();
    above.sort();
    assert_eq!(above, [10, 11, 12, CHIMNEY]);
}
