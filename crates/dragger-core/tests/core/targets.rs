//! A prop on ramps, steps and mounds that are turned, stretched and mirrored, judged by parry.

use dragger_core::glam::{DAffine3, DQuat, DVec2, DVec3, Vec3, dvec2, dvec3};
use dragger_core::{Level, Mesh, Prop, PropSet, Settings, Site, Target, ops};
use parry3d::math::Pose;
use parry3d::query::{Ray, RayCast, distance, intersection_test};
use parry3d::shape::TriMesh;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::sync::Arc;

/// A closed solid: an outline of (Z, height) points, from front to back, drawn out along X.
fn extruded(top: &[DVec2]) -> Mesh {
    let ends = [dvec2(top[top.len() - 1].x, -1.0), dvec2(top[0].x, -1.0)];
    let outline: Vec<DVec2> = top.iter().copied().chain(ends).collect();
    let (count, below) = (outline.len() as u32, outline.len() as u32 - 2);
    let vertices =
        [-6.0, 6.0].into_iter().flat_map(|x| outline.iter().map(move |point| dvec3(x, point.y, point.x).as_vec3()));
    let sides =
        (0..count).map(|at| (at, (at + 1) % count)).flat_map(|(a, b)| [[a, a + count, b + count], [a, b + count, b]]);
    let caps = (0..count)
        .map(|at| (at, (at + 1) % count))
        .flat_map(|(a, b)| [[below, a, b], [below + count, b + count, a + count]]);
    Mesh::new(vertices.collect(), sides.chain(caps).collect())
}

fn target() -> impl Strategy<Value = Arc<Mesh>> {
    let ramp = (0.0..0.5_f64).prop_map(|slope| extruded(&[dvec2(6.0, 0.0), dvec2(-6.0, 12.0 * slope)]));
    let steps = (0.05..0.2_f64, 0.3..0.6_f64).prop_map(|(rise, run)| {
        let count = (12.0 / run) as i32;
        let step = |step: i32| [step, step + 1].map(|edge| dvec2(6.0 - f64::from(edge) * run, f64::from(step) * rise));
        extruded(&(0..count).flat_map(step).collect::<Vec<DVec2>>())
    });
    let mound = (0.2..1.5_f64).prop_map(|height| {
        let ring = |ring: i32| dvec2(f64::from(ring) * 0.5, height * (1.0 - (f64::from(ring) / 12.0).powi(2)));
        Mesh::lathe(&std::iter::once(DVec2::ZERO).chain((0..=12).rev().map(ring)).collect::<Vec<DVec2>>(), 24)
    });
    prop_oneof![ramp, steps, mound].prop_map(Arc::new)
}

fn place() -> impl Strategy<Value = DAffine3> {
    (
        -3.2..3.2_f64,
        [0.8..1.25_f64, 0.8..1.25, 0.8..1.25],
        any::<[bool; 2]>(),
        [-20.0..20.0_f64, -3.0..3.0, -20.0..20.0],
    )
        .prop_map(|(yaw, scale, [x, z], at)| {
            let mirror = DVec3::from([x, false, z].map(|mirrored| if mirrored { -1.0 } else { 1.0 }));
            DAffine3::from_scale_rotation_translation(
                DVec3::from(scale) * mirror,
                DQuat::from_rotation_y(yaw),
                at.into(),
            )
        })
}

/// About `centre`, so that 32 bits are enough.
fn judged(mesh: &Mesh, place: DAffine3, centre: DVec3) -> TriMesh {
    let vertices: Vec<Vec3> =
        mesh.triangles().flatten().map(|corner| (place.transform_point3(corner) - centre).as_vec3()).collect();
    let triangles = (0..vertices.len() as u32 / 3).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]).collect();
    TriMesh::new(vertices, triangles).unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_prop_touches_its_target_near_the_site_and_is_not_in_it(
        target in target(),
        place in place(),
        size in [0.7..1.4_f64, 0.7..1.4, 0.7..1.4],
        round in any::<bool>(),
        (x, z, heading) in (-2.5..2.5_f64, -2.5..2.5_f64, 0.0..360.0_f64),
        (align, snap) in any::<(bool, bool)>(),
    ) {
        let start = DAffine3::from_scale_rotation_translation(size.into(), DQuat::IDENTITY, DVec3::Y * 50.0);
        let mesh = Arc::new(if round { Mesh::lathe(&[dvec2(0.0, -0.5), dvec2(0.5, -0.5), dvec2(0.4, 0.5), dvec2(0.0, 0.5)], 10) } else { Mesh::cuboid(DVec3::ONE) });
        let mut level = PropSet::default();
        level.insert(Prop::new(0, place).with_mesh(target.clone(), place));
        level.insert(Prop::new(1, start).with_mesh(mesh.clone(), start));
        let (mut site, mut settings) = (Site::at(place.transform_point3(dvec3(x, 12.0, z))), Settings::default());
        (site.heading, site.snap_distance) = (heading, snap.then_some(0.05));
        (settings.surface_align, settings.grid_size, settings.use_ground) = (align, 0.5, false);

        let plan = ops::put(&level, &[1], &site, &settings);
        let placement = plan.steps[0].placement().unwrap().clone();
        prop_assert_eq!(placement.contact.map(|contact| contact.target), Some(Target::Prop(0)));
        level.apply(&plan);
        prop_assert!(level.prop(1).unwrap().placement().pivot.distance(placement.pivot) < 1e-9);

        let posed = DAffine3::from_scale_rotation_translation(size.into(), placement.poses[0].turn, placement.poses[0].position);
        let (prop, target) = (judged(&mesh, posed, placement.pivot), judged(&target, place, placement.pivot));
        let down = Ray::new((site.point - placement.pivot).as_vec3(), Vec3::NEG_Y);
        let hit = down.point_at(target.cast_local_ray(&down, 100.0, false).unwrap());
        prop_assert!(hit.length() <= 1.5, "the prop is {} from the hit", hit.length());
        prop_assert!(distance(&Pose::IDENTITY, &prop, &Pose::IDENTITY, &target).unwrap() <= 1e-3);
        let moves = (0..27_u8).map(|index| Vec3::from([index % 3, index / 3 % 3, index / 9].map(f32::from)) - 1.0);
        let mut moves = moves.map(|by| Pose::from_translation(by * 1e-3));
        prop_assert!(!moves.all(|by| intersection_test(&by, &prop, &Pose::IDENTITY, &target).unwrap()), "it is sunk");
    }
}

#[test]
fn plans_lose_no_prop_and_leave_none_on_a_refused_one() {
    use dragger_core::{Draft, Level, PropSet, Refusal, Site, ops};
    let (mut level, origin, settings) = (PropSet::default(), DAffine3::IDENTITY, Settings::default());
    level.insert_prefab("crate", Prop::new(0, origin).with_mesh(Mesh::cuboid(DVec3::ONE).into(), origin));
    let mut draft = Draft::new(&level);
    for x in [0.0, 0.0, 5.0] {
        draft.follow(ops::add(&draft, "crate", &Site::at(DVec3::X * x), &settings));
    }
    let plan = draft.into_plan("Stack");
    let first = plan.steps[0].clone();
    let plan = plan.allowed(|step| (*step == first).then_some(Refusal::Locked));
    let reasons: Vec<_> = plan.skipped.iter().map(|skipped| skipped.refusal.clone()).collect();
    assert_eq!(reasons, [Refusal::Locked, Refusal::Unsupported]);
    level.apply(&plan);
    level.apply(&plan);
    assert_eq!(level.props().len(), 2);
}
