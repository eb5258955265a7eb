//! What is measured in every scene, and the line that reports it.

use super::course::Course;
use super::drag::Tool;
use super::rivals::{BareRay, StockPick};
use super::samples::{Samples, rounded};
use dragger_core::{Overlap, Settings};
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

/// A round has about this many grabs.
const GRABS: usize = 25;

/// Times are medians in microseconds. `docs/internals/performance.md` says what each is.
#[derive(Default, serde::Serialize)]
pub struct Line {
    pub scene: &'static str,
    pub props: usize,
    pub triangles: usize,
    pub update: f64,
    pub grab: f64,
    pub stock_pick: f64,
    pub physics_ray: f64,
    pub bare_ray: f64,
    pub update_p99: f64,
    pub update_max: f64,
    pub standing: Option<f64>,
    pub index_bytes: usize,
    pub soft_update: f64,
    pub overlap_update: f64,
    pub still: f64,
    pub refresh: f64,
    pub open: f64,
    pub open_frame: f64,
    pub first_grab: f64,
    pub place: Option<f64>,
    pub request: Option<f64>,
    pub remove: Option<f64>,
    pub audit: Option<f64>,
    pub load: Option<f64>,
    pub paint: Option<f64>,
    pub corner: Option<f64>,
    pub corner_max: Option<f64>,
    pub settle: Option<f64>,
    pub engine_settle: Option<f64>,
    pub lay: Option<f64>,
    pub edit: Option<f64>,
    pub save: Option<f64>,
    pub file_bytes: Option<u64>,
    pub draws: Option<usize>,
    pub frame: Option<f64>,
}

/// Opens a level, and drags each course in it for some rounds. `edited` is moved before each grab.
pub fn measure(
    graph: &mut Graph,
    root: Handle<Node>,
    courses: &[Course],
    edited: Handle<Node>,
    rounds: usize,
) -> Result<(Line, Tool), String> {
    let [mut open, mut first_grab, mut refresh, mut grab, mut pick, mut bare] =
        std::array::from_fn(|_| Samples::default());
    let first = courses.first().ok_or("It has no prop that can be dragged.")?;
    let mut tool = Tool::open(graph, root, &mut open);
    tool.grab(graph, first, &mut first_grab);
    tool.dragger.index().finish_trees();

    let (bare_ray, mut stock) =
        (BareRay::new(&tool.dragger.index().targets(graph), courses)?, StockPick::new(graph, root));
    let mut variants = [Settings::default(); 3];
    (variants[1].grid_snap, variants[2].overlap) = (false, Overlap::Refuse);
    let [mut pooled, mut least]: [[Samples; 3]; 2] = Default::default();
    // The rivals take turns, so that a slow spell falls on all of them.
    for _ in 0..rounds {
        for (variant, settings) in variants.into_iter().enumerate() {
            let mut round = Samples::default();
            for course in courses {
                round.pool(&tool.drag(graph, course, settings)?);
            }
            pooled[variant].pool(&round);
            least[variant].keep_least(&round);
            bare.pool(&bare_ray.cast(courses)?);
        }
        for course in courses.iter().cycle().take(GRABS.max(courses.len())) {
            tool.edit(graph, edited, &mut refresh);
            tool.grab(graph, course, &mut grab);
        }
        pick.pool(&stock.pick(graph, courses)?);
    }
    let judged = tool.verdicts[0] + tool.verdicts[1];
    let line = Line {
        update: pooled[0].median(),
        grab: grab.median(),
        stock_pick: pick.median(),
        bare_ray: bare.median(),
        update_p99: pooled[0].quantile(0.99),
        update_max: least.iter().map(Samples::max).fold(0.0, f64::max),
        standing: (judged > 0).then(|| rounded(100.0 * tool.verdicts[0] as f64 / judged as f64)),
        index_bytes: tool.dragger.index().bytes(),
        soft_update: pooled[1].median(),
        overlap_update: pooled[2].median(),
        still: tool.still(graph, first).median(),
        refresh: refresh.median(),
        open: open.total(),
        open_frame: open.max(),
        first_grab: first_grab.median(),
        ..Line::default()
    };
    Ok((line, tool))
}
