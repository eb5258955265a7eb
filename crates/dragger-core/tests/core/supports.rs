//! What holds what, over many drags and in large levels.

use crate::shapes::block_at;
use dragger_core::glam::{DAffine3, DQuat, DVec2, DVec3, dvec3};
use dragger_core::internal::DragStroke;
use dragger_core::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::sync::atomic::{AtomicUsize, Ordering};

const SIZES: [[f64; 3]; 10] = [
    [2.0, 1.0, 1.6],
    [1.5, 0.8, 1.5],
    [1.0, 1.0, 1.0],
    [1.0, 1.0, 1.0],
    [2.4, 0.1, 0.5],
    [0.7, 0.06, 0.5],
    [0.5, 0.5, 0.5],
    [0.3, 0.6, 0.3],
    [0.2, 0.2, 0.2],
    [0.15, 0.15, 0.15],
];

/// Blocks on a floor and on each other.
fn furnished(spots: &[[f64; 2]]) -> PropSet<u32> {
    let mut level = PropSet::default();
    level.insert(block_at(0, dvec3(40.0, 1.0, 40.0), DVec3::Y * -0.5));
    for ((id, size), [x, z]) in (1..).zip(SIZES).zip(spots) {
        // One that will not stand there goes on the floor, out of the way.
        for at in [dvec3(*x, 9.0, *z), dvec3(f64::from(id) * 3.0 - 16.0, 9.0, -6.0)] {
            level.insert(block_at(id, size.into(), dvec3(0.0, 50.0, 0.0)));
            level.apply(&ops::put(&level, &[id], &Site::at(at), &Settings::default()));
            if grounded(&level).contains(&id) {
                break;
            }
        }
    }
    level
}

/// The judge knows only boxes. One is up if a chain of boxes that touch joins it to the floor, and
/// it is on a top that its middle is over or between, or is much smaller than what it is against.
fn upheld(level: &PropSet<u32>) -> Vec<u32> {
    let boxes: Vec<Bounds> =
        level.props().into_iter().map(|id| Bounds::of(level.prop(id).unwrap().placement().corners)).collect();
    let mut up = vec![0];
    while let Some(next) = (1..boxes.len()).find(|&id| {
        let own = Bounds { min: boxes[id].min - 0.021, max: boxes[id].max + 0.021 };
        let touched = || up.iter().map(|&other: &u32| boxes[other as usize]).filter(|other| other.intersects(&own));
        let tops =
            touched().filter(|other| other.max.y <= own.centre().y).fold(Bounds::EMPTY, |all, top| all.union(&top));
        let is_over = tops.intersects(&Bounds::around(own.centre(), dvec3(0.03, 99.0, 0.03)));
        let is_leaning = !tops.is_empty() && touched().count() > 1;
        !up.contains(&(id as u32))
            && (is_over
                || is_leaning
                || touched().any(|other| {
                    other.size().element_product().max(other.size().x * other.size().z)
                        > 3.9 * boxes[id].size().element_product()
                }))
    }) {
        up.push(next as u32);
    }
    up
}

fn grounded(level: &PropSet<u32>) -> Vec<u32> {
    let supports = Supports::new(level, &Settings::default());
    level.props().into_iter().filter(|&id| supports.is_grounded(id)).collect()
}

fn described(level: &PropSet<u32>) -> Vec<String> {
    let supports = Supports::new(level, &Settings::default());
    let describe =
        |id: u32| format!("{id} at {:.3} on {:?}", level.prop(id).unwrap().placement().pivot, supports.holders(id));
    level.props().into_iter().map(describe).collect()
}

proptest! {
    #![proptest_config(Config { cases: 120, rng_seed: RngSeed::Fixed(15), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn no_drag_or_drop_leaves_floating_what_stood(
        spots in prop::collection::vec([-1.6..1.6, -1.2..1.2], 10),
        moves in prop::collection::vec((prop::collection::btree_set(1..=10_u32, 1..3), [-3.0..3.0, 0.0..1.5, -3.0..3.0], 0..8_usize), 6),
    ) {
        let (mut level, settings) = (furnished(&spots), Settings::default());
        let view = View::looking_at(dvec3(2.0, 9.0, 9.0), DVec3::ZERO, Lens::Perspective { fov: 1.0 }, DVec2::new(1280.0, 720.0));
        for (roots, aim, key) in moves {
            let (roots, before): (Vec<u32>, _) = (roots.into_iter().collect(), (grounded(&level), upheld(&level)));
            let frame = Frame::new(Input::new(view, view.project(aim.into()).unwrap()), &settings);
            let props: Vec<Prop<u32>> = roots.iter().map(|&id| level.prop(id).unwrap()).collect();
            let mut hand = DragStroke::pressed(props.clone(), props[0].placement().pivot, &frame, &level).unwrap();
            [Action::Spin, Action::Tip, Action::Scatter].get(key).into_iter().for_each(|&action| _ = hand.act(action, &frame, &level));
            hand.update(&frame, &level);
            let plan = if key == 7 { ops::drop_all(&level, &roots, &settings) } else { hand.plan() };
            let is_amber = plan.steps.iter().any(|step| step.placement().unwrap().stands != Some(true));
            let mut after = level.clone();
            after.apply(&plan);
            if !is_amber {
                let lost = |before: &[u32], now: Vec<u32>| before.iter().copied().filter(|id| !now.contains(id)).collect::<Vec<u32>>();
                prop_assert_eq!(lost(&before.0, grounded(&after)), Vec::<u32>::new(), "{:?}", described(&after));
                let stood: Vec<u32> = before.1.into_iter().filter(|id| before.0.contains(id)).collect();
                prop_assert_eq!(lost(&stood, upheld(&after)), Vec::<u32>::new(), "{:?}", described(&after));
                level = after;
            }
        }
    }
}

/// A level that counts the solids that it is asked for.
struct Counting(PropSet<u32>, AtomicUsize);

impl Scene for Counting {
    type Id = u32;

    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<u32>) -> bool) -> Option<Hit<'_, u32>> {
        self.0.cast_ray(ray, reach, accept)
    }

    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<u32>)) {
        self.0.visit_solids(region, &mut |solid| {
            self.1.fetch_add(1, Ordering::Relaxed);
            visit(solid)
        });
    }
}

impl Level for Counting {
    fn props(&self) -> Vec<u32> {
        panic!("the whole level was asked for")
    }

    fn prop(&self, id: u32) -> Option<Prop<u32>> {
        self.0.prop(id)
    }

    fn visit_part<'a>(&'a self, part: u32, visit: &mut dyn FnMut(&'a Solid<u32>)) {
        self.0.visit_part(part, visit);
    }

    fn spare_id(&self, index: u32) -> u32 {
        self.0.spare_id(index)
    }
}

#[test]
fn finding_a_load_looks_only_at_the_neighbours() {
    let looks = |count: u32| {
        let mut level = PropSet::default();
        level.insert(block_at(0, dvec3(900.0, 1.0, 900.0), DVec3::Y * -0.5));
        for id in 1..=count {
            let at = dvec3(f64::from(id % 100) * 3.0, 0.5, f64::from(id / 100) * 3.0);
            level.insert(block_at(2 * id, DVec3::ONE, at));
            level.insert(block_at(2 * id + 1, DVec3::splat(0.2), at + DVec3::Y * 0.6));
        }
        let level = Counting(level, AtomicUsize::new(0));
        let supports = Supports::new(&level, &Settings::default());
        assert_eq!(
            (supports.carried(&[10]), supports.load(10), supports.holders(10)),
            (Some(vec![11]), vec![11], vec![Target::Prop(0)])
        );
        level.1.into_inner()
    };
    assert_eq!(looks(10), looks(5000));
}

#[test]
fn a_floor_with_too_much_on_it_carries_nothing() {
    let mut level = PropSet::default();
    level.insert(block_at(0, dvec3(900.0, 1.0, 900.0), DVec3::Y * -0.5));
    (1..=2001_u32).for_each(|id| {
        level.insert(block_at(id, DVec3::ONE, dvec3(f64::from(id % 50) * 2.0, 0.5, f64::from(id / 50) * 2.0)))
    });
    assert_eq!(Supports::new(&level, &Settings::default()).carried(&[0]), None);
}

#[test]
fn the_work_of_dropping_a_column_grows_as_the_column_does() {
    // Those that have landed are in the draft, so the level's own are the ones that can be counted.
    let looks = |height: u32| {
        let mut level = PropSet::default();
        (0..height).for_each(|id| level.insert(block_at(id, DVec3::ONE, DVec3::Y * (1.3 + f64::from(id)))));
        let level = Counting(level, AtomicUsize::new(0));
        let plan = ops::drop_all(&level, &(0..height).collect::<Vec<u32>>(), &Settings::default());
        assert!((plan.steps.last().unwrap().placement().unwrap().pivot.y - f64::from(height) + 0.5).abs() < 1e-6);
        level.1.into_inner()
    };
    let (low, high) = (looks(100), looks(400));
    assert!(high < 5 * low, "{low} and {high}");
}

#[test]
fn a_pile_of_crates_is_audited() {
    let turned = |id: u32| {
        DAffine3::from_rotation_translation(
            DQuat::from_rotation_y(f64::from(id)),
            dvec3(0.003 * f64::from(id), 0.5, 0.0),
        )
    };
    let crates = (0..300).map(|id| Prop::new(id, turned(id)).with_mesh(Mesh::cuboid(DVec3::ONE).into(), turned(id)));
    let findings = Audit::new(crates.collect(), &Settings::default(), 1e-3).run();
    assert!(
        findings.len() >= 285 && findings.iter().all(|finding| finding.fault != Fault::Floating),
        "{}",
        findings.len()
    );
}
