//! dragger-core 0.1.0 as a user wrote against it. It needs no files, and exits 0.
use dragger_core::glam::{DAffine3, DQuat, DVec2, DVec3, Vec3, dvec2, dvec3};
use dragger_core::*;
use std::sync::Arc;

/// A host that implements only the required methods.
struct Plain(Vec<Solid<u32>>);
impl Scene for Plain {
    type Id = u32;
    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<u32>) -> bool) -> Option<Hit<'_, u32>> {
        self.0
            .iter()
            .filter(|s| accept(s))
            .filter_map(|s| s.cast_ray(ray, reach))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<u32>)) {
        self.0.iter().filter(|s| s.bounds().intersects(region)).for_each(visit)
    }
}
/// And one with sockets.
struct Socketed(Plain, Vec<(u32, String, DVec3)>);
impl Scene for Socketed {
    type Id = u32;
    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<u32>) -> bool) -> Option<Hit<'_, u32>> {
        self.0.cast_ray(ray, reach, accept)
    }
    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<u32>)) {
        self.0.visit_solids(region, visit)
    }
    fn visit_sockets<'a>(&'a self, _: &Bounds, visit: &mut dyn FnMut(Socket<'a, u32>)) {
        self.1.iter().for_each(|(id, name, at)| visit(Socket::new(*id, name, *at, DVec3::X, self.1.len())))
    }
}

fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(dvec3(x, y, z))
}
fn cube(id: u32, place: DAffine3) -> Prop<u32> {
    Prop::new(id, place).with_mesh(Arc::new(Mesh::cuboid(DVec3::ONE)), place)
}
fn table() -> Solid<u32> {
    Solid::new(1, Mesh::cuboid(dvec3(4.0, 1.0, 4.0)).into(), at(4.0, 0.5, 0.0))
}
#[track_caller]
fn close(got: DVec3, want: DVec3) {
    assert!(got.distance(want) < 1e-4, "{got} is not {want}")
}
fn traits<T: Clone + std::fmt::Debug + PartialEq + Send + Sync>() {}
fn copyable<T: Copy>() {}
fn shareable<T: Send + Sync>() {}
fn stored<T: serde::Serialize + serde::de::DeserializeOwned>() {}

fn geometry(view: View) {
    let bounds = Bounds { min: DVec3::ZERO, max: DVec3::splat(2.0) };
    let Bounds { min, max } = bounds.union(&Bounds::EMPTY);
    assert_eq!((Bounds::of([min, max]), Bounds::around(DVec3::ONE, DVec3::ONE)), (bounds, bounds));
    assert_eq!(
        (bounds.centre(), bounds.size(), bounds.is_empty(), bounds.corners().len()),
        (DVec3::ONE, max, false, 8)
    );
    assert!(!bounds.transformed(&at(5.0, 0.0, 0.0)).intersects(&bounds));
    let ray = Ray { origin: dvec3(4.0, 9.0, 0.0), direction: DVec3::NEG_Y };
    let Ray { origin, direction } = ray;
    assert_eq!(Ray::new(origin, direction).at(8.0), dvec3(4.0, 1.0, 0.0));

    let sail = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
    assert_eq!((sail.triangles().len(), sail.is_empty(), sail.bounds().max), (1, false, dvec3(1.0, 1.0, 0.0)));
    assert!(!Mesh::sphere(1.0, 8).is_empty() && !Mesh::lathe(&[dvec2(1.0, 0.0), dvec2(0.0, 1.0)], 6).is_empty());
    let solid = table().with_kind(SolidKind::BareCollider).with_kit(true);
    assert_eq!(
        (solid.prop(), solid.kind(), solid.is_kit(), solid.mesh().triangles().len(), *solid.transform()),
        (1, SolidKind::BareCollider, true, 12, at(4.0, 0.5, 0.0))
    );
    let Hit { solid: hit, distance, point, normal, .. } = Hit::new(&solid, &ray, 8.0, DVec3::Y);
    assert_eq!((hit.prop(), distance, point.y, normal), (1, 8.0, 1.0, DVec3::Y));
    assert_ne!(SolidKind::Visible, SolidKind::CoveredCollider);

    let mut set = SolidSet::default();
    let key: SolidKey = set.insert(table());
    set.look_from(view.eye());
    set.finish_trees();
    assert!(set.get(key).is_some() && set.bytes() > 0 && key.index() == 0);
    assert_eq!(set.cast_ray_where(&ray, 100.0, |_, _| true).map(|(key, hit)| (key, hit.point.y)), Some((key, 1.0)));
    assert_eq!(set.near(&table().bounds()).count(), 1);
    assert!(set.remove(key).is_some() && set.cast_ray(&ray, 100.0, &|_| true).is_none());

    let flat = View::new(DVec3::Z, DVec3::NEG_Z, DVec3::Y, Lens::Orthographic { height: 10.0 }, dvec2(100.0, 100.0))
        .with_scale_factor(2.0);
    assert_eq!(
        (flat.forward(), flat.up(), flat.viewport().x, flat.scale_factor()),
        (DVec3::NEG_Z, DVec3::Y, 100.0, 2.0)
    );
    assert!((flat.metres(5.0, DVec3::ZERO) - 1.0).abs() < 1e-9);
    assert!(matches!(view.lens(), Lens::Perspective { fov } if fov == 1.0));
    close(view.ray(view.project(DVec3::ZERO).unwrap()).direction, view.forward());
}

fn dragging(view: View) {
    let (scene, settings) = (Plain(vec![table()]), Settings::default());
    let prop = cube(2, at(0.0, 0.5, 0.0))
        .with_dynamic(false)
        .with_two_dimensional(false)
        .with_profile(Profile::default())
        .with_parent(DAffine3::IDENTITY);
    assert!(
        touches(&prop, 0.001, &settings, &scene) && !touches(&cube(2, at(0.0, 3.0, 0.0)), 0.001, &settings, &scene)
    );
    let mut drag = Drag::grab(prop, DVec3::Y, &view, &settings, &scene);
    let mut input = Input::new(view, view.project(dvec3(4.2, 1.0, 0.9)).unwrap() - drag.aim_offset());
    let Placement {
        pivot,
        rotation,
        poses,
        corners,
        contact,
        snap,
        snap_point: _,
        snapped_to,
        grid,
        blocked,
        joined,
        hanging,
        distorted,
        ..
    } = drag.update(&input, &settings, &scene).clone();
    assert_eq!(
        (pivot, snap, snap.to_string().as_str(), blocked, joined, hanging, distorted),
        (dvec3(4.0, 1.5, 1.0), Snap::Grid, "Grid", None, vec![], false, false)
    );
    let (
        Contact { target, point, normal, .. },
        Grid { steps: [step, _], point: _, .. },
        Pose { id, position, turn, .. },
    ) = (contact.unwrap(), grid.unwrap(), poses[0]);
    assert_eq!((target, id, position, turn, rotation), (Target::Prop(1), 2, pivot, DQuat::IDENTITY, DQuat::IDENTITY));
    close(point, dvec3(4.2, 1.0, 0.9));
    close(normal * step.length(), DVec3::Y);
    close(Bounds::of(corners).size(), DVec3::ONE);
    assert!(
        snapped_to.is_some()
            && drag.overlapping(&view, &settings, &scene).is_none()
            && drag.overlapping_at(drag.placement(), &view, &settings, &scene).is_none()
    );
    assert!(!drag.readout(|id| id.to_string()).is_empty());

    let copy: Duplicate<u32> = drag.stamp(&view, &settings, &scene).unwrap();
    assert_eq!((copy.scale, copy.placement.pivot, drag.has_stamped()), (1.0, pivot, false));
    assert!(!drag.row(&view, &settings, &scene).is_empty());
    drag.stamped([7]);
    drag.left_copy(&copy, [8]);
    assert!(drag.has_stamped());

    drag.spin(90.0);
    (input.invert_snap, input.keep_orientation) = (true, false);
    close(drag.update(&input, &settings, &scene).rotation * DVec3::X, DVec3::NEG_Z);
    drag.tip();
    drag.flip_overlap();
    drag.double_grid(-1);
    drag.flip_axis_lock();
    drag.flip_axis_lock();
    drag.flip_level();
    drag.raise(1, &settings);
    assert!(drag.update(&input, &settings, &scene).pivot.y > 1.6);
    let mut other = Drag::grab(cube(3, at(-2.0, 0.5, 0.0)), dvec3(-2.0, 1.0, 0.0), &view, &settings, &scene);
    let nudged = other.nudged(DVec2::X, &view, &settings, &scene).unwrap();
    close(nudged.pivot, dvec3(-1.0, 0.5, 0.0));
    other.follow(&drag, &view, &settings, &scene);
    assert_eq!(drag.cancel()[0].position, dvec3(0.0, 0.5, 0.0));

    let pair = cube(2, at(4.0, 5.0, 0.0))
        .with_root(3, at(5.0, 5.0, 0.0))
        .with_mesh(Mesh::cuboid(DVec3::ONE).into(), at(5.0, 5.0, 0.0));
    let dropped = drop_to_floor(pair, &settings, &scene).unwrap();
    close(dropped[1].position, dvec3(5.0, 1.5, 0.0));

    let sockets = Socketed(
        Plain(vec![table()]),
        vec![(1, "peg".into(), dvec3(4.3, 1.0, 0.3)), (1, "other".into(), dvec3(2.0, 1.0, 2.0))],
    );
    let mut new = Drag::hold_new(cube(4, at(0.0, 0.5, 0.0)).with_socket("peg", DVec3::ZERO), &view);
    let joined =
        new.update(&Input::new(view, view.project(dvec3(4.1, 1.0, 0.1)).unwrap()), &Preset::Build.settings(), &sockets);
    assert_eq!((joined.snap, &joined.joined[..]), (Snap::Socket, &[1][..]));
    close(joined.pivot, dvec3(4.3, 1.5, 0.3));

    let mut wall_only = Profile::default();
    wall_only.min_slope = Some(80.0);
    let mut torch = Drag::hold_new(cube(5, at(0.0, 0.5, 0.0)).with_profile(wall_only), &view);
    assert!(matches!(torch.update(&input, &settings, &scene).blocked, Some(Blocked::Slope(_))));
    assert_ne!(Blocked::By(1), Blocked::Slope(0.0));

    let audit = Audit::new(vec![cube(1, at(0.0, 0.75, 0.0)), cube(2, at(5.0, 0.25, 0.0))], &settings, 0.001);
    let found: Vec<_> = audit
        .run()
        .into_iter()
        .map(|Finding { prop, fault, other, fix, .. }| (prop, fault, other, (fix.y * 100.0).round()))
        .collect();
    assert_eq!(
        found,
        [(1, Fault::Floating, Some(Target::Ground), -25.0), (2, Fault::Sunk, Some(Target::Ground), 25.0)]
    );
    assert_eq!((audit.progress(), Fault::Overlapping.to_string().as_str()), ((2, 2), "overlapping"));
}

fn settings() {
    let mut s = Preset::Classic.settings();
    assert_eq!(
        (s.aim, s.rest_on, s.grid_frame, s.snap_by, s.targets),
        (Aim::Cursor, RestOn::Bounds, GridFrame::World, SnapBy::Corner, Targets::Both)
    );
    assert!([Preset::Default, Preset::Classic, Preset::Build].iter().all(|preset| Preset::ALL.contains(preset)));
    (
        s.grid_snap,
        s.soft_snap,
        s.surface_align,
        s.use_ground,
        s.square_to_surface,
        s.hang_wall_props,
        s.avoid_overlap,
        s.scatter,
    ) = Default::default();
    (
        s.grid_size,
        s.soft_snap_margin_px,
        s.ground_height,
        s.drag_threshold_px,
        s.spin_step,
        s.row_spacing,
        s.vary_spin,
        s.vary_scale,
        s.vary_seed,
    ) = (0.5, 9.0, 1.0, 4.0, 5.0, 1.0, 2.0, 0.1, 3.0);
    assert_eq!(serde_json::from_str::<Settings>(&serde_json::to_string(&s).unwrap()).unwrap(), s);
    assert_eq!(serde_json::from_str::<Settings>(r#"{"targets":"Meshes"}"#).unwrap().targets, Targets::Meshes);
    let field: &Field<Settings> = Settings::FIELDS.iter().find(|field| field.name == "grid_size").unwrap();
    assert!(
        matches!(field.kind, FieldKind::Number { min, max } if min == 0.0 && max > 1.0)
            && !field.label.is_empty()
            && !field.help.is_empty()
    );
    field.set(&mut s, Value::Number(2.0)).unwrap();
    assert_eq!(field.get(&s), Some(Value::Number(2.0)));
    let FieldError { field: name, value, expected, .. } = field.set(&mut s, Value::Flag(true)).unwrap_err();
    assert_eq!((name, value, expected), ("grid_size", Value::Flag(true), field.kind));
    let (mut p, rest) = (Profile::default(), Profile::FIELDS.iter().find(|field| field.name == "rest_on").unwrap());
    (p.locked, p.collidable, p.surface_align, p.audit, p.sink, p.max_slope, p.snap_by) =
        (Some(true), Some(false), None, Some(false), Some(0.1), Some(30.0), Some(SnapBy::Pivot));
    rest.set(&mut p, Value::Choice("Grid")).unwrap();
    assert!(matches!(rest.kind, FieldKind::Choice(names) if names.contains(&"Shape")));
    assert_eq!(Profile::default().or(&p).rest_on, Some(RestOn::Grid));
    rest.clear(&mut p);
    assert_eq!(p.rest_on, None);
}

fn gestures() {
    let mut gesture = Gesture::press(DVec2::ZERO, 5.0);
    assert_eq!(
        (gesture.move_to(DVec2::X), gesture.move_to(DVec2::X * 8.0), gesture.pressed_at()),
        (None, Some(DVec2::X * 8.0), DVec2::ZERO)
    );
    let mut clicks = Clicks::default();
    assert_eq!(
        (clicks.click(DVec2::ZERO, 0.0, 3.0), clicks.click(DVec2::ZERO, Clicks::INTERVAL / 2.0, 3.0)),
        (false, true)
    );
    let mut captures = Captures::default();
    captures.press(Button::Primary, "lever", 0.0, true);
    captures.press(Button::Touch(3), "knob", 0.0, false);
    captures.press(Button::Middle, "idle", 0.0, false);
    assert!(captures.locks_pointer());
    let DragEvent { kind, button, target, delta, cancelled, .. } =
        captures.move_by(Some(DVec2::Y), |button| button != Button::Middle).remove(0);
    assert_eq!(
        (kind, button, target, delta, cancelled),
        (DragKind::DragLocked, Button::Primary, "lever", DVec2::Y, false)
    );
    assert!(matches!(captures.release(Button::Primary), Some(Release::Drag(end)) if end.kind == DragKind::DragEnd));
    assert_eq!(
        (captures.release(Button::Middle), captures.release(Button::Secondary)),
        (Some(Release::Click("idle")), None)
    );
    assert!(captures.cancel(|_, _| true)[0].cancelled && captures.is_empty());
    assert_eq!([DragKind::DragLocked as i32, DragKind::Drag as i32, DragKind::DragEnd as i32], [4, 5, 6]);
}

fn main() {
    let view =
        View::looking_at(dvec3(2.0, 8.0, 10.0), DVec3::ZERO, Lens::Perspective { fov: 1.0 }, dvec2(1280.0, 720.0));
    geometry(view);
    dragging(view);
    settings();
    gestures();
    let _ = (
        traits::<Placement<u32>>,
        traits::<Settings>,
        traits::<Profile>,
        traits::<View>,
        traits::<Finding<u32>>,
        traits::<FieldError>,
    );
    let _ = (
        copyable::<Settings>,
        copyable::<Profile>,
        copyable::<Input>,
        copyable::<View>,
        copyable::<Finding<u32>>,
        copyable::<Value>,
        copyable::<Blocked<u32>>,
    );
    let _ = (
        shareable::<Drag<u32>>,
        shareable::<SolidSet<u32>>,
        shareable::<Audit<u32>>,
        shareable::<Mesh>,
        stored::<Profile>,
        stored::<Preset>,
    );
    println!("compat_core: ok");
}
