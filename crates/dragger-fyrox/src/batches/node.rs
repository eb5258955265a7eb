//! The node that draws a scene's batches.

use super::look::{Look, Part};
use crate::scene::Id;
use crate::scene::props::GHOST;
use fyrox::core::algebra::{Matrix4, Point3, Vector3};
use fyrox::core::math::aabb::AxisAlignedBoundingBox;
use fyrox::core::reflect::prelude::*;
use fyrox::core::type_traits::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::graph::constructor::ConstructorProvider;
use fyrox::graphics::ElementRange;
use fyrox::renderer::bundle::{RenderContext, SurfaceInstanceData};
use fyrox::renderer::is_shadow_pass;
use fyrox::scene::base::{Base, BaseBuilder};
use fyrox::scene::collider::BitMask;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::RenderPath;
use fyrox::scene::node::constructor::NodeConstructor;
use fyrox::scene::node::{Node, NodeTrait, RdcControlFlow};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

#[derive(Clone, Debug, Default, Reflect, Visit, ComponentProvider, TypeUuidProvider)]
#[type_uuid(id = "6f0d3c52-8b1e-4a57-9c44-d2a7e5b1f093")]
#[reflect(derived_type = "Node")]
pub struct Batches {
    base: Base,
    #[reflect(hidden)]
    #[visit(skip)]
    pub(super) cells: Vec<Arc<DrawnCell>>,
    /// Where the last camera was, which its shadows go by too. One that came from a file has none.
    #[reflect(hidden)]
    #[visit(skip)]
    eye: Cell<Option<Point3<f32>>>,
}

#[derive(Debug)]
pub struct DrawnCell {
    pub bounds: AxisAlignedBoundingBox,
    pub batches: Vec<Batch>,
}

/// The members of one cell that have one model.
#[derive(Debug)]
pub struct Batch {
    pub look: Arc<Look>,
    pub draw_distance: f32,
    pub places: Vec<Matrix4<f32>>,
}

struct Ball {
    centre: Point3<f32>,
    radius: f32,
}

impl Ball {
    fn round(look: &Look, place: &Matrix4<f32>) -> Self {
        let scale = (0..3).map(|axis| place.column(axis).norm_squared()).fold(0.0, f32::max).sqrt();
        Self { centre: (place * look.centre.to_homogeneous()).xyz().into(), radius: look.radius * scale }
    }
}

impl DrawnCell {
    pub fn new(batches: Vec<Batch>) -> Self {
        let mut bounds = AxisAlignedBoundingBox::default();
        for Ball { centre, radius } in
            batches.iter().flat_map(|batch| batch.places.iter().map(|place| Ball::round(&batch.look, place)))
        {
            [-radius, radius].into_iter().for_each(|by| bounds.add_point(centre.coords + Vector3::repeat(by)));
        }
        Self { bounds, batches }
    }

    pub fn distance_to(&self, point: &Point3<f32>) -> f32 {
        (self.bounds.min - point.coords).sup(&(point.coords - self.bounds.max)).sup(&Vector3::zeros()).norm()
    }
}

impl Batches {
    pub(super) fn new() -> Self {
        let base = BaseBuilder::new().with_name("Dragger Batches").with_tag(GHOST.to_owned()).build_base();
        Self { base, cells: Vec::new(), eye: Some(Point3::origin()).into() }
    }

    pub(super) fn was_loaded(&self) -> bool {
        self.eye.get().is_none()
    }

    /// The places of the members that a pass may see, for each look.
    fn in_sight(&self, eye: &Point3<f32>, context: &RenderContext) -> BTreeMap<Id, (&Look, Vec<&Matrix4<f32>>)> {
        let mut seen: BTreeMap<Id, (&Look, Vec<&Matrix4<f32>>)> = BTreeMap::new();
        let is_in_view = |centre: Vector3<f32>, radius: f32| {
            context.frustum.is_none_or(|frustum| frustum.planes().iter().all(|plane| plane.dot(&centre) >= -radius))
        };
        for cell in self.cells.iter().filter(|cell| is_in_view(cell.bounds.center(), cell.bounds.half_extents().norm()))
        {
            for Batch { look, draw_distance, places } in
                cell.batches.iter().filter(|batch| cell.distance_to(eye) <= batch.draw_distance)
            {
                let is_seen = |place: &&Matrix4<f32>| {
                    let Ball { centre, radius } = Ball::round(look, place);
                    (centre - eye).norm_squared() <= draw_distance * draw_distance && is_in_view(centre.coords, radius)
                };
                seen.entry(look.specimen).or_insert((look, Vec::new())).1.extend(places.iter().filter(is_seen));
            }
        }
        seen
    }

    fn draw(&self, part: &Part, places: &[&Matrix4<f32>], context: &mut RenderContext) {
        let observer = context.observer_position;
        let away = |place: &Matrix4<f32>, point: &Point3<f32>| {
            place.transform_point(point).coords.metric_distance(&observer.translation)
        };
        let is_at_its_level = |place: &&&Matrix4<f32>| {
            let share =
                |point: &Point3<f32>| (away(place, point) - observer.z_near) / (observer.z_far - observer.z_near);
            part.levels.iter().all(|level| level.distances.contains(&share(&level.origin)))
        };
        let mut places: Vec<Matrix4<f32>> =
            places.iter().filter(is_at_its_level).map(|place| *place * part.place).collect();
        if part.path == RenderPath::Forward {
            // What is translucent is drawn from the back to the front.
            places.sort_by(|a, b| away(b, &Point3::origin()).total_cmp(&away(a, &Point3::origin())));
        }
        for some in places.chunks(part.copies.unwrap_or(1)) {
            let instance = match part.copies {
                Some(_) => SurfaceInstanceData {
                    bone_matrices: some.to_vec(),
                    element_range: ElementRange::Specific { offset: 0, count: some.len() * part.triangles },
                    ..SurfaceInstanceData::default()
                },
                None => SurfaceInstanceData { world_transform: some[0], ..SurfaceInstanceData::default() },
            };
            let order = context.calculate_sorting_index(some[0].column(3).xyz());
            context.storage.push(
                &part.surface,
                &part.material,
                part.path,
                order,
                SurfaceInstanceData { node_handle: self.handle(), ..instance },
            );
        }
    }
}

impl NodeTrait for Batches {
    fn local_bounding_box(&self) -> AxisAlignedBoundingBox {
        self.base.local_bounding_box()
    }

    fn world_bounding_box(&self) -> AxisAlignedBoundingBox {
        self.base.world_bounding_box()
    }

    fn id(&self) -> Uuid {
        Self::type_uuid()
    }

    fn collect_render_data(&self, context: &mut RenderContext) -> RdcControlFlow {
        let is_a_shadow = is_shadow_pass(context.render_pass_name);
        if !is_a_shadow && !self.was_loaded() {
            self.eye.set(Some(context.observer_position.translation.into()));
        }
        let layers = context.render_mask;
        let is_in_the_pass =
            |part: &&Part| part.layers & layers != BitMask::none() && (part.casts_shadows || !is_a_shadow);
        for (look, places) in self.in_sight(&self.eye.get().unwrap_or_default(), context).into_values() {
            look.parts.iter().filter(is_in_the_pass).for_each(|part| self.draw(part, &places, context));
        }
        // Its children are only colliders.
        RdcControlFlow::Break
    }
}

impl ConstructorProvider<Node, Graph> for Batches {
    fn constructor() -> NodeConstructor {
        NodeConstructor::new::<Self>()
    }
}

impl Deref for Batches {
    type Target = Base;

    fn deref(&self) -> &Base {
        &self.base
    }
}

impl DerefMut for Batches {
    fn deref_mut(&mut self) -> &mut Base {
        &mut self.base
    }
}
