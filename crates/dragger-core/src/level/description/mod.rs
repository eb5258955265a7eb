//! What a model is: the one description that every tool goes by.

mod guess;
mod model_shape;
mod role;
mod words;

pub use model_shape::{ModelShape, Nine};
pub use role::{Role, relief};
pub use words::{Mentions, words};

use super::Prop;
use super::body::{Body, Side};
use super::field::choice;
use crate::geometry::proportions::Proportions;
use crate::geometry::{End, Placed};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use guess::Evidence;

/// A root of more meshes than this is a group, and no model.
const MOST_MESHES: usize = 64;

choice! {
    /// How a model is meant to be placed.
    Kind {
        /// On a floor or a table, as furniture does.
        Stands,
        /// On a wall, with its back to it.
        Hangs,
        /// From a ceiling.
        Dangles,
        /// Upright in the ground, as a tree is.
        Planted,
        /// Edge to edge with its copies, as a floor does.
        Tiles,
        /// End to end with its copies, as a fence does.
        Runs,
    }
}

choice! {
    /// The side of a model that faces its user.
    Front {
        /// Along its Z axis.
        PlusZ,
        /// Against its Z axis.
        MinusZ,
        /// Along its X axis.
        PlusX,
        /// Against its X axis.
        MinusX,
    }
}

choice! {
    /// The point of a model's underside that is put where you aim.
    Foot {
        /// The middle of what it stands on.
        Base,
        /// The middle of its box.
        Middle,
        /// Beneath its pivot.
        Pivot,
    }
}

impl Front {
    fn opposite(back: End) -> Self {
        match (back.axis, back.is_high) {
            (0, false) => Self::PlusX,
            (0, true) => Self::MinusX,
            (_, false) => Self::PlusZ,
            (_, true) => Self::MinusZ,
        }
    }

    /// The side at its back, whose way up is this direction.
    pub(crate) fn back(self) -> Side {
        match self {
            Self::PlusZ => Side { axis: 2, sign: 1.0 },
            Self::MinusZ => Side { axis: 2, sign: -1.0 },
            Self::PlusX => Side { axis: 0, sign: 1.0 },
            Self::MinusX => Side { axis: 0, sign: -1.0 },
        }
    }

    /// As a direction along the model's own axes.
    pub fn direction(self) -> DVec3 {
        DVec3::AXES[self.back().axis] * self.back().sign
    }
}

/// What a model is, as guessed from its shape and corrected by its [`Profile`]. Points and lengths are metres along
/// its own axes, from its pivot.
///
/// ```
/// use dragger_core::glam::{DAffine3, dvec3};
/// use dragger_core::{Front, Kind, Mesh, Prop};
///
/// let panel = Mesh::cuboid(dvec3(0.1, 1.0, 2.0));
/// let fence = Prop::new(0, DAffine3::IDENTITY).with_mesh(panel.into(), DAffine3::IDENTITY).description();
/// assert_eq!((fence.kind, fence.front, fence.module.y), (Kind::Runs, Front::PlusX, 2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// How it is meant to be placed.
    pub kind: Kind,
    /// Its front. That is +Z where nothing tells its sides apart.
    pub front: Front,
    /// Whether something does, so that it has a back to turn to a wall.
    pub has_back: bool,
    /// The middle of what it stands on.
    pub foot: DVec3,
    /// How far apart its copies are along X and along Z, if it tiles or runs.
    pub module: DVec2,
    /// Whether it tiles as a hexagon, in rows that are staggered.
    pub is_a_hexagon: bool,
    /// The level direction about which it is most nearly its own mirror image.
    pub(crate) axis_of_symmetry: DVec3,
}

impl Description {
    /// `body` measures the prop's first root alone.
    pub(crate) fn of<Id>(prop: &Prop<Id>, body: &Body) -> Self {
        let (own, profile) = (body.own, &prop.profile);
        // A sheet has no thickness to divide by.
        let scale = own.size().max(DVec3::splat(1e-4 * body.longest())).recip();
        let to_cube = DAffine3::from_scale(scale)
            * DAffine3::from_mat3_translation(body.axes.transpose(), -own.min)
            * DAffine3::from_translation(-body.pivot);
        let is_a_model = prop.roots[0].meshes.len() <= MOST_MESHES && to_cube.is_finite();
        let parts: Vec<Placed> =
            prop.roots[0].parts().take_while(|_| is_a_model).map(|part| part.then(&to_cube)).collect();
        let shape = Proportions::of(&parts);
        let evidence = shape.as_deref().map(|shape| Evidence { shape, own, mentions: prop.mentions });
        let evidence = evidence.as_ref();

        let kind = profile.kind.or_else(|| evidence.map(Evidence::kind)).unwrap_or(Kind::Stands);
        let front = profile.front.or_else(|| evidence?.front(kind));
        let foot = match (profile.foot.unwrap_or(Foot::Base), evidence) {
            (Foot::Base, Some(evidence)) => evidence.foot(kind),
            (Foot::Pivot, _) => DVec3::Y * own.min.y,
            _ => own.centre().with_y(own.min.y),
        };
        let module = evidence.map_or(own.size().xz(), Evidence::module);
        let diagonal = evidence.and_then(Evidence::diagonal);
        Self {
            kind,
            front: front.unwrap_or(Front::PlusZ),
            has_back: front.is_some() || kind == Kind::Hangs,
            foot,
            module: profile.module.map_or(module, |longest| module * longest / module.max_element().max(1e-9)),
            is_a_hexagon: kind == Kind::Tiles && evidence.is_some_and(Evidence::is_a_hexagon),
            axis_of_symmetry: diagonal.unwrap_or(front.unwrap_or(Front::PlusZ).direction()),
        }
    }
}
