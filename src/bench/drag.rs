//! Our side: the tool, given the events that a mouse sends.

use super::course::Course;
use super::samples::Samples;
use dragger_core::Settings;
use dragger_core::internal::touches;
use dragger_fyrox::internal::{point, vector2};
use dragger_fyrox::{Context, Dragger, Preferences, SceneIndex};
use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec2;

/// Contact is slow to check, so one pose in this many is.
const CHECKED: usize = 10;

pub fn moved(pixel: DVec2) -> OsEvent {
    OsEvent::CursorMoved { position: vector2(pixel) }
}

pub struct Tool {
    pub dragger: Dragger,
    /// How many updates were judged to stand, and how many not to.
    pub verdicts: [usize; 2],
}

impl Tool {
    /// Reads a level as the editor does, with a sample for each frame that it takes.
    pub fn open(graph: &Graph, root: Handle<Node>, frames: &mut Samples) -> Self {
        let mut index = SceneIndex::unread(root);
        while index.progress(graph).is_some() {
            frames.time(|| index.refresh_some(graph));
        }
        Self { dragger: Dragger::with_index(index), verdicts: [0; 2] }
    }

    fn with<T>(
        &mut self,
        graph: &mut Graph,
        course: &Course,
        settings: Settings,
        call: impl FnOnce(&mut Self, &mut Context) -> T,
    ) -> T {
        let (preferences, mut selection) = (Preferences::from(settings), course.held.clone());
        let mut context = Context::new(graph, &mut selection, course.view, &preferences, 0.0);
        let result = call(self, &mut context);
        self.dragger.cancel(&mut context);
        result
    }

    /// Moves a node there and back, and catches up with each move as the editor does after a command.
    pub fn edit(&mut self, graph: &mut Graph, node: Handle<Node>, samples: &mut Samples) {
        let start = graph[node].local_transform().clone();
        let mut aside = start.clone();
        aside.offset(Vector3::x() * 0.01);
        for transform in [aside, start] {
            graph[node].set_local_transform(transform);
            graph.update_hierarchical_data_for_descendants(node);
            samples.time(|| self.dragger.index_mut().refresh(graph));
        }
    }

    /// Times a press and the move that begins a drag, and says whether it did.
    pub fn grab(&mut self, graph: &mut Graph, course: &Course, samples: &mut Samples) -> bool {
        self.with(graph, course, Settings::default(), |tool, context| {
            samples.time(|| tool.press(context, course.press));
            tool.dragger.placement().is_some_and(|placement| placement.poses[0].id == course.held[0])
        })
    }

    /// Drags along the path, and checks the poses.
    pub fn drag(&mut self, graph: &mut Graph, course: &Course, settings: Settings) -> Result<Samples, String> {
        self.with(graph, course, settings, |tool, context| {
            tool.press(context, course.press);
            let (offset, mut samples) =
                (tool.dragger.status().aim_offset.ok_or("The press began no drag.")?, Samples::default());
            for (index, &pixel) in course.path.iter().enumerate() {
                samples.time(|| tool.dragger.handle(&moved(pixel - offset), context));
                let placement = tool.dragger.placement().ok_or("The drag ended.")?;
                let is_written =
                    point(context.graph[course.held[0]].global_position()).distance(placement.pivot) < 1e-3;
                placement.stands.into_iter().for_each(|stands| tool.verdicts[usize::from(!stands)] += 1);
                let should_touch = placement.contact.is_some() && placement.stands != Some(false);
                let roots: Vec<Handle<Node>> = placement.poses.iter().map(|pose| pose.id).collect();
                let mut touches = || {
                    let prop = tool.dragger.index_mut().measure(context.graph, &roots);
                    prop.is_some_and(|prop| {
                        touches(&prop, 2e-3, &settings, &tool.dragger.index().targets(context.graph))
                    })
                };
                if !is_written || (should_touch && index % CHECKED == 0 && !touches()) {
                    return Err(format!(
                        "Update {index} is wrong: the prop does not rest on what is at pixel {pixel}."
                    ));
                }
            }
            Ok(samples)
        })
    }

    /// Frames in which the mouse does not move.
    pub fn still(&mut self, graph: &mut Graph, course: &Course) -> Samples {
        self.with(graph, course, Settings::default(), |tool, context| {
            let mut samples = Samples::default();
            (0..100).for_each(|_| samples.time(|| _ = tool.dragger.tick(context)));
            samples
        })
    }

    /// The editor compares a slice of the scene with its index at each press, so that is part of a grab.
    fn press(&mut self, context: &mut Context, at: DVec2) {
        self.dragger.index_mut().refresh_some(context.graph);
        self.dragger.handle(&moved(at), context);
        self.dragger.handle(&OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Pressed }, context);
        self.dragger.handle(&moved(at + DVec2::X * 10.0), context);
    }
}
