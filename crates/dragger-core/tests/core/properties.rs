//! What must hold for any surface, start pose, scale and keys.

use dragger_core::glam::{DAffine3, DMat3, DQuat, DVec2, DVec3};
use dragger_core::{Drag, Input, Lens, Mesh, Placement, Prop, Settings, Solid, SolidSet, Target, View};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::sync::Arc;

const SLAB: u32 = 0;
const PROP: u32 = 1;

#[derive(Clone, Debug)]
struct Case {
    slab: DAffine3,
    parent: DAffine3,
    local: (DVec3, DQuat, DVec3),
    shape: usize,
    settings: Settings,
    spins: usize,
    tips: usize,
    shift: bool,
    alt: bool,
    aim: DVec2,
    orthographic: bool,
}

fn vector(range: std::ops::Range<f64>) -> impl Strategy<Value = DVec3> {
    [range.clone(), range.clone(), range].prop_map(DVec3::from)
}

fn rotation() -> impl Strategy<Value = DQuat> {
    prop_oneof![1 => Just(DQuat::IDENTITY), 4 => vector(-3.0..3.0).prop_map(DQuat::from_scaled_axis)]
}

/// Non-uniform, and mirrored in any axes.
fn scale() -> impl Strategy<Value = DVec3> {
    (vector(0.4..1.6), any::<[bool; 3]>())
        .prop_map(|(size, mirror)| size * DVec3::from(mirror.map(|mirrored| if mirrored { -1.0 } else { 1.0 })))
}

fn case() -> impl Strategy<Value = Case> {
    let slab = (scale(), rotation(), vector(-5.0..5.0))
        .prop_map(|(s, r, t)| DAffine3::from_scale_rotation_translation(s, r, t));
    let parent = prop_oneof![
        Just(DAffine3::IDENTITY),
        (scale(), rotation()).prop_map(|(s, r)| DAffine3::from_scale_rotation_translation(s, r, DVec3::ZERO))
    ];
    let settings = (any::<[bool; 4]>(), 0.1..2.0).prop_map(|([grid, soft, align, square], size)| {
        let mut settings = Settings::default();
        (settings.grid_snap, settings.soft_snap, settings.surface_align, settings.square_to_surface) =
            (grid, soft, align, square);
        (settings.grid_size, settings.use_ground) = (size, false);
        settings
    });
    let local = (scale(), rotation(), vector(-1.0..1.0));
    (slab, parent, local, 0..3_usize, settings, (0..4_usize, 0..6_usize), any::<[bool; 3]>(), [-3.0..3.0, -3.0..3.0])
        .prop_map(|(slab, parent, local, shape, settings, (spins, tips), [shift, alt, orthographic], aim)| Case {
            slab,
            parent,
            local,
            shape,
            settings,
            spins,
            tips,
            shift,
            alt,
            aim: aim.into(),
            orthographic,
        })
}

struct Played {
    case: Case,
    scene: SolidSet<u32>,
    mesh: Arc<Mesh>,
    start: DAffine3,
    view: View,
    normal: DVec3,
    drag: Drag<u32>,
}

impl Played {
    /// Grabs a prop that floats over the slab's top, with the keys pressed.
    fn new(case: Case) -> Self {
        let mut scene = SolidSet::default();
        scene.insert(Solid::new(SLAB, Arc::new(Mesh::cuboid(DVec3::new(80.0, 1.0, 80.0))), case.slab));
        let normal = case.slab.transform_vector3(DVec3::Y).normalize();
        let cone = [DVec2::new(0.0, -0.2), DVec2::new(0.6, -0.2), DVec2::new(0.0, 1.0)];
        let mesh = Arc::new(
            [Mesh::cuboid(DVec3::new(1.0, 0.6, 1.4)), Mesh::sphere(0.5, 10), Mesh::lathe(&cone, 5)]
                .into_iter()
                .nth(case.shape)
                .unwrap(),
        );

        let (scale, rotation, offset) = case.local;
        let mut start = case.parent * DAffine3::from_scale_rotation_translation(scale, rotation, DVec3::ZERO);
        start.translation = case.slab.translation + normal * 6.0 + offset;
        let lens = if case.orthographic { Lens::Orthographic { height: 20.0 } } else { Lens::Perspective { fov: 1.0 } };
        let eye = case.slab.translation + normal * 18.0 + normal.any_orthonormal_vector() * 7.0;
        let view = View::looking_at(eye, case.slab.translation, lens, DVec2::new(1280.0, 720.0));

        let prop = Prop::new(PROP, start).with_parent(case.parent).with_mesh(mesh.clone(), start);
        let grabbed = start.transform_point3(mesh.triangles().next().unwrap()[0]);
        let mut drag = Drag::grab(prop, grabbed, &view, &case.settings, &scene);
        (0..case.spins).for_each(|_| drag.spin(90.0));
        (0..case.tips).for_each(|_| drag.tip());
        Self { case, scene, mesh, start, view, normal, drag }
    }

    fn top(&self, at: DVec2) -> DVec3 {
        self.case.slab.transform_point3(DVec3::new(at.x, 0.5, at.y))
    }

    fn aim(&mut self, at: DVec2) -> Placement<u32> {
        let mut input = Input::new(self.view, self.view.project(self.top(at)).unwrap() - self.drag.aim_offset());
        (input.invert_snap, input.keep_orientation) = (self.case.shift, self.case.alt);
        self.drag.update(&input, &self.case.settings, &self.scene).clone()
    }

    /// The prop's matrix as an engine would compose it: the parent, the new rotation, the old scale.
    fn written(&self, placement: &Placement<u32>) -> DAffine3 {
        let (scale, rotation, _) = self.case.local;
        let linear = self.case.parent.matrix3
            * DMat3::from_quat(placement.poses[0].turn * rotation)
            * DMat3::from_diagonal(scale);
        DAffine3::from_mat3_translation(linear, placement.poses[0].position)
    }
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_prop_touches_within_a_millimetre(case in case()) {
        let mut played = Played::new(case);
        let placement = played.aim(played.case.aim);
        prop_assert_eq!(placement.contact.map(|contact| contact.target), Some(Target::Prop(SLAB)));
        let (world, top) = (played.written(&placement), played.top(DVec2::ZERO));
        let gap = played.mesh.triangles().flatten().map(|vertex| (world.transform_point3(vertex) - top).dot(played.normal)).fold(f64::INFINITY, f64::min);
        prop_assert!(gap.abs() <= 1e-3, "the gap is {gap}");
    }

    #[test]
    fn an_aligned_prop_lies_flush_even_under_a_stretched_parent(mut case in case()) {
        (case.settings.surface_align, case.alt, case.shape) = (true, false, 0);
        let mut played = Played::new(case);
        let placement = played.aim(played.case.aim);
        let faces = played.written(&placement).matrix3.inverse().transpose();
        let best = (0..3).map(|axis| faces.col(axis).normalize().dot(played.normal).abs()).fold(0.0, f64::max);
        prop_assert!(best > 0.1_f64.to_radians().cos(), "{}° off", best.acos().to_degrees());
    }

    #[test]
    fn the_scale_is_kept_unless_a_warning_says_otherwise(case in case()) {
        let mut played = Played::new(case);
        let placement = played.aim(played.case.aim);
        let (before, after) = (played.start.matrix3, played.written(&placement).matrix3);
        prop_assert!(placement.poses[0].turn.is_normalized());
        prop_assert!((before.determinant() - after.determinant()).abs() < 1e-9);
        prop_assert!(!placement.distorted || played.case.parent != DAffine3::IDENTITY);
        prop_assert!(placement.distorted || (DMat3::from_quat(placement.rotation) * before).abs_diff_eq(after, 1e-2));
    }

    #[test]
    fn cancelling_is_exact(case in case()) {
        let mut played = Played::new(case);
        played.aim(played.case.aim);
        let pose = played.drag.cancel()[0];
        prop_assert_eq!((pose.position, pose.turn), (played.start.translation, DQuat::IDENTITY));
    }

    #[test]
    fn one_move_or_fifty_give_the_same_pose(case in case()) {
        let (mut direct, mut winding) = (Played::new(case.clone()), Played::new(case.clone()));
        for step in 1..50 {
            winding.aim(DVec2::from_angle(f64::from(step)) * 3.0);
        }
        prop_assert_eq!(direct.aim(case.aim), winding.aim(case.aim));
    }

    #[test]
    fn four_spins_or_six_tips_give_the_first_pose(case in case()) {
        let mut played = Played::new(case);
        let first = played.aim(played.case.aim);
        (0..4).for_each(|_| played.drag.spin(90.0));
        (0..6).for_each(|_| played.drag.tip());
        prop_assert_eq!(played.aim(played.case.aim), first);
    }
}
