//! A private rapier world. It knows shapes and spots, and nothing of levels.

use crate::geometry::tolerance::CONTACT;
use crate::geometry::triangle::Triangle;
use crate::geometry::{Bounds, Placed};
use crate::place::topple::RigidPose;
use glam::{DVec3, Vec3};
use rapier3d::prelude::*;
use rustc_hash::FxHashSet;

pub const STEPS_IN_A_SECOND: u32 = 120;
const GRAVITY: f32 = 9.81;
/// High, so that what is leant stays leaning.
pub const FRICTION: f32 = 1.0;
/// Bodies keep this far apart, so that the real shapes never cross. The polish closes the gap.
const SKIN: f32 = 0.0005;
const PLANE: Group = Group::GROUP_2;

pub type Body = RigidBodyHandle;

#[derive(Default)]
pub struct Physics {
    /// What rapier's 32-bit numbers are measured from.
    origin: DVec3,
    pipeline: PhysicsPipeline,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    joints: (ImpulseJointSet, MultibodyJointSet),
    ccd: CCDSolver,
    scenery: FxHashSet<[[u32; 3]; 3]>,
}

fn bits(corners: &[Vec3; 3]) -> [[u32; 3]; 3] {
    corners.map(|corner| corner.to_array().map(f32::to_bits))
}

/// A part that is flat gets a little thickness.
fn hull(corners: Vec<DVec3>) -> Option<SharedShape> {
    let thickened =
        || corners.iter().flat_map(|&corner| Bounds::around(corner, DVec3::splat(0.25 * CONTACT)).corners()).collect();
    let shape = |points: Vec<DVec3>| {
        let points: Vec<Vec3> = points.iter().map(|point| point.as_vec3()).collect();
        let (corners, faces) = parry3d::transformation::try_convex_hull(&points).ok()?;
        SharedShape::convex_mesh(corners, &faces).filter(|shape| shape.mass_properties(1.0).mass() > 0.0)
    };
    shape(corners.clone()).or_else(|| shape(thickened()))
}

impl Physics {
    pub fn new(origin: DVec3, plane: Option<f64>) -> Self {
        let mut physics = Self { origin, ..Self::default() };
        if let Some(height) = plane {
            let groups = InteractionGroups::all().with_memberships(PLANE);
            let plane =
                ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).translation(Vec3::Y * (height - origin.y) as f32);
            physics.colliders.insert(plane.friction(FRICTION).collision_groups(groups));
        }
        physics
    }

    pub fn add_scenery(&mut self, triangles: &[Triangle]) {
        let mut triangles: Vec<[Vec3; 3]> =
            triangles.iter().map(|corners| corners.map(|corner| (corner - self.origin).as_vec3())).collect();
        // A large triangle is in many blocks, and each copy would be in contact with all that is on it.
        triangles.retain(|corners| self.scenery.insert(bits(corners)));
        // Hosts find them in different orders, and the result must not depend on that.
        triangles.sort_by_key(bits);
        let faces = (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|corner| face * 3 + corner)).collect();
        if let Ok(shape) = SharedShape::trimesh(triangles.into_flattened(), faces) {
            self.colliders.insert(ColliderBuilder::new(shape).friction(FRICTION));
        }
    }

    /// Adds a body whose parts are measured from its pivot. `None` if they have no bulk.
    pub fn add_body(
        &mut self,
        parts: &[Placed],
        pose: RigidPose,
        meets_the_plane: bool,
        friction: Option<f64>,
    ) -> Option<Body> {
        let convex = |part: &Placed| {
            let placed =
                |corners: &Vec<DVec3>| corners.iter().map(|&corner| part.transform.transform_point3(corner)).collect();
            part.mesh.convex_parts().iter().map(placed).collect::<Vec<Vec<DVec3>>>()
        };
        let mut hulls: Vec<SharedShape> = parts.iter().flat_map(convex).filter_map(hull).collect();
        let shape = match hulls.len() {
            0 | 1 => hulls.pop()?,
            _ => SharedShape::compound(hulls.into_iter().map(|hull| (Pose::IDENTITY, hull)).collect()),
        };
        let pose = Pose::from_parts((pose.pivot - self.origin).as_vec3(), pose.rotation.as_quat());
        let mut body = RigidBodyBuilder::dynamic().pose(pose).angular_damping(1.0).soft_ccd_prediction(1.0).build();
        let rest = body.activation_mut();
        (rest.normalized_linear_threshold, rest.angular_threshold, rest.time_until_sleep) = (0.02, 0.05, 0.3);
        let groups =
            InteractionGroups::all().with_filter(if meets_the_plane { Group::ALL } else { Group::ALL - PLANE });
        let collider = ColliderBuilder::new(shape)
            .density(1000.0)
            .friction(friction.map_or(FRICTION, |own| own as f32))
            .friction_combine_rule(CoefficientCombineRule::Min)
            .contact_skin(SKIN)
            .collision_groups(groups);
        let body = self.bodies.insert(body);
        self.colliders.insert_with_parent(collider, body, &mut self.bodies);
        Some(body)
    }

    pub fn remove(&mut self, body: Body) {
        self.bodies.remove(body, &mut self.islands, &mut self.colliders, &mut self.joints.0, &mut self.joints.1, true);
    }

    /// Puts a body at a pose, with no speed.
    pub fn halt(&mut self, body: Body, pose: RigidPose) {
        let body = &mut self.bodies[body];
        body.set_position(Pose::from_parts((pose.pivot - self.origin).as_vec3(), pose.rotation.as_quat()), true);
        body.set_linvel(Vec3::ZERO, true);
        body.set_angvel(Vec3::ZERO, true);
    }

    /// Makes a body part of the scenery, which costs nothing to keep still.
    pub fn freeze(&mut self, body: Body) {
        self.bodies[body].set_body_type(RigidBodyType::Fixed, false);
    }

    /// Slows everything more, so that what would roll or rock for ever stops.
    pub fn damp(&mut self, damping: f32) {
        self.bodies.iter_mut().for_each(|(_, body)| body.set_angular_damping(damping));
    }

    pub fn step(&mut self) {
        let parameters = IntegrationParameters {
            dt: 1.0 / STEPS_IN_A_SECOND as f32,
            normalized_allowed_linear_error: 1e-4,
            ..IntegrationParameters::default()
        };
        let Self { pipeline, islands, broad_phase, narrow_phase, bodies, colliders, joints, ccd, .. } = self;
        pipeline.step(
            Vec3::NEG_Y * GRAVITY,
            &parameters,
            islands,
            broad_phase,
            narrow_phase,
            bodies,
            colliders,
            &mut joints.0,
            &mut joints.1,
            ccd,
            &(),
            &(),
        );
    }

    pub fn pose(&self, body: Body) -> RigidPose {
        let body = &self.bodies[body];
        RigidPose {
            rotation: body.rotation().as_dquat().normalize(),
            pivot: self.origin + body.translation().as_dvec3(),
        }
    }

    /// In metres a second. `None` once it has come to rest.
    pub fn speed(&self, body: Body) -> Option<f64> {
        let body = &self.bodies[body];
        (body.is_dynamic() && !body.is_sleeping()).then(|| body.linvel().length().into())
    }
}
