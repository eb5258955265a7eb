//! What a scene has at one moment, and so what has changed since.

#[cfg(feature = "editor")]
use crate::format::Setting;
use crate::format::{Expectation, Rotation, Step, rounded};
use crate::nodes::Nodes;
use dragger_fyrox::Profile;
use dragger_fyrox::internal::{count_props, own_profile, point};
use fyrox::core::algebra::Matrix4;
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashMap;
use fyrox::scene::node::Node;
use glam::{DQuat, DVec3};

/// A scenario expects the poses of at most so many nodes. Its count of props stands for the rest.
const MOST_EXPECTED: usize = 12;

/// The nodes that a designer would name, without the parts of models.
#[derive(Clone, Default)]
pub struct Census {
    /// Depth first.
    pub nodes: Vec<Counted>,
    /// With those that are packed.
    pub props: usize,
    places: FxHashMap<Handle<Node>, usize>,
}

/// One node of a [`Census`].
#[derive(Clone)]
#[allow(missing_docs, reason = "internal")]
pub struct Counted {
    pub node: Handle<Node>,
    pub parent: Handle<Node>,
    pub name: String,
    /// What a step calls it.
    pub reference: String,
    pub position: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    pub profile: Profile,
    local: Matrix4<f32>,
}

/// How a scene differs from what it was.
pub struct Changes<'a> {
    /// As they are now.
    pub added: Vec<&'a Counted>,
    /// Moved, turned or resized in their parents.
    pub moved: Vec<&'a Counted>,
    /// As they were.
    pub removed: Vec<&'a Counted>,
}

impl Census {
    /// It takes as long as the scene has nodes.
    pub fn of(nodes: Nodes) -> Self {
        let is_whole = |node: &Node| node.resource().is_none() || node.is_resource_instance_root();
        let count = |(node, reference): (Handle<Node>, String)| {
            let own = Some(&nodes.graph[node]).filter(|node| is_whole(node))?;
            Some(Counted {
                node,
                parent: own.parent(),
                name: own.name_owned(),
                reference,
                position: point(own.global_position()),
                rotation: nodes.rotation(node),
                scale: point(**own.local_transform().scale()),
                profile: own_profile(own),
                local: own.local_transform().matrix(),
            })
        };
        let counted: Vec<Counted> = nodes.references().into_iter().filter_map(count).collect();
        let places = counted.iter().enumerate().map(|(place, counted)| (counted.node, place)).collect();
        Self { nodes: counted, props: count_props(nodes.graph, nodes.root), places }
    }

    /// `None` for a part of a model, and for a packed prop.
    pub fn get(&self, node: Handle<Node>) -> Option<&Counted> {
        self.places.get(&node).map(|&place| &self.nodes[place])
    }

    /// What has happened since an earlier census of the same scene.
    pub fn since<'a>(&'a self, before: &'a Self) -> Changes<'a> {
        let has_moved = |now: &&Counted| before.get(now.node).is_some_and(|then| then.local != now.local);
        Changes {
            added: self.nodes.iter().filter(|now| before.get(now.node).is_none()).collect(),
            moved: self.nodes.iter().filter(has_moved).collect(),
            removed: before.nodes.iter().filter(|then| self.get(then.node).is_none()).collect(),
        }
    }

    /// The same, of only some of its nodes.
    pub(crate) fn only(mut self, keeps: impl Fn(Handle<Node>) -> bool) -> Self {
        self.nodes.retain(|counted| keeps(counted.node));
        self.places = self.nodes.iter().enumerate().map(|(place, counted)| (counted.node, place)).collect();
        self
    }

    /// The step that makes an earlier census into this one. `None` if they are alike, or differ by more than poses, profiles and removals.
    #[cfg(feature = "editor")]
    pub(crate) fn step_from(&self, before: &Self) -> Option<Step> {
        let Changes { added, removed, .. } = self.since(before);
        let is_refiled = |now: &Counted| {
            before.get(now.node).is_some_and(|then| (then.parent, &then.name) != (now.parent, &now.name))
        };
        let edited = self.nodes.iter().filter_map(|now| now.setting_from(before.get(now.node)?));
        let topmost =
            removed.into_iter().filter(|then| before.get(then.parent).is_none() || self.get(then.parent).is_some());
        let removals =
            topmost.map(|then| Setting { node: then.reference.clone(), is_removed: true, ..Setting::default() });
        let settings: Vec<Setting> = edited.chain(removals).collect();
        (added.is_empty() && !settings.is_empty() && !self.nodes.iter().any(is_refiled)).then_some(Step::Set(settings))
    }

    /// Steps that expect what has changed. What has moved comes first, and then a sample from all through what is new.
    pub(crate) fn expectations(&self, before: &Self) -> Vec<Step> {
        let Changes { added, moved, .. } = self.since(before);
        let sample = |nodes: Vec<&'_ Counted>| {
            let gap = nodes.len().div_ceil(MOST_EXPECTED).max(1);
            nodes
                .into_iter()
                .step_by(gap)
                .map(|now| now.expectation(before.get(now.node)))
                .collect::<Vec<Expectation>>()
        };
        sample(moved).into_iter().chain(sample(added)).map(|expected| Step::Expect(expected.into())).collect()
    }
}

impl Counted {
    #[cfg(feature = "editor")]
    fn setting_from(&self, then: &Self) -> Option<Setting> {
        let (has_moved, Rotation { axis, degrees }) = (self.local != then.local, Rotation::of(self.rotation));
        let has_turned = has_moved && !self.rotation.abs_diff_eq(then.rotation, 1e-7);
        let rotation = Rotation { axis: rounded(axis.into(), 6).into(), degrees: rounded(DVec3::splat(degrees), 5).x };
        (has_moved || self.profile != then.profile).then(|| Setting {
            node: then.reference.clone(),
            position: has_moved.then(|| rounded(self.position, 6).into()),
            rotation: has_turned.then_some(rotation),
            scale: (self.scale != then.scale).then(|| rounded(self.scale, 6).into()),
            profile: (self.profile != then.profile).then_some(self.profile),
            is_removed: false,
        })
    }

    /// It leaves out a rotation and a scale that have always been the plain ones.
    fn expectation(&self, before: Option<&Self>) -> Expectation {
        let ever = |holds: fn(&Self) -> bool| holds(self) || before.is_some_and(holds);
        let Rotation { axis, degrees } = Rotation::of(self.rotation);
        let rotation = Rotation { axis: rounded(axis.into(), 5).into(), degrees: rounded(DVec3::splat(degrees), 3).x };
        Expectation {
            node: Some(self.reference.clone()),
            position: Some(rounded(self.position, 4).into()),
            rotation: ever(|own| own.rotation.xyz().length() > 1e-6).then_some(rotation),
            scale: ever(|own| own.scale != DVec3::ONE).then(|| rounded(self.scale, 4).into()),
            ..Expectation::default()
        }
    }
}
