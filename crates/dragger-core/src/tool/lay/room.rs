//! The Room tool.

use super::nothing;
use crate::edit::refused;
use crate::geometry::{Bounds, Solid};
use crate::layout::building::Kit;
use crate::layout::building::remodel::{Remodel, is_ground, planned};
use crate::layout::outline::{circle, joined};
use crate::level::layout::floorplan::{GridCell, GridEdge, Part, Rectangle, buildings};
use crate::level::surface_frame::round_to_grid;
use crate::level::{Draft, Floorplan, Identity, Level, Module, Pick, Plan, Refusal, Way, World, kit_socket};
use crate::place::SurfaceFilter;
use crate::tool::fitting_stroke::{Pointed, pointed_piece};
use crate::tool::{Action, Frame, Label, Liveness, Phase, Preview, Stroke};
use glam::DVec3;

/// A change of more cells than this shows as lines until it is let go.
const MOST_SHOWN_CELLS: usize = 400;
/// So does any change to a building that has more than this.
const LARGEST_SHOWN: usize = 3000;
/// A new building that is within this many cells of another takes its grid, so that they can be joined.
const NEIGHBOURLY: i32 = 5;
/// A press that is this share of a storey up a wall takes hold of it, unless it is within that share of a cell from a corner.
const FOOT_OF_A_WALL: f64 = 0.15;
const NEAR_A_CORNER: f64 = 0.2;
const MARK_PX: f64 = 6.0;
/// All but the first change a building that is there.
const GESTURES: &[[&str; 2]] = &[["Drag", "Room"], ["Shift+Drag", "Separate"], ["Ctrl+Drag", "Cut"]];

pub struct RoomStroke<Id> {
    picks: Vec<Pick>,
    /// It is measured when it is first needed.
    kit: Option<Kit>,
    heading: f64,
    grip: Option<Grip<Id>>,
    sketch: Option<Sketch<Id>>,
    plan: Plan<Id>,
    preview: Preview<Id>,
}

/// What a press takes hold of.
#[derive(Clone)]
struct Grip<Id> {
    point: DVec3,
    building: Option<(Id, Floorplan)>,
    storey: usize,
    wall: Option<GridEdge>,
}

/// What a release would do.
#[derive(Clone, PartialEq)]
struct Sketch<Id> {
    /// `None` for a new building.
    building: Option<Id>,
    plan: Floorplan,
    storey: usize,
    change: Change,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Add { rectangle: Rectangle, is_separate: bool },
    Cut(Rectangle),
    Move { edge: GridEdge, cells: i32 },
}

impl<Id: Identity> Grip<Id> {
    fn under_the_pointer(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Self> {
        let Some(Pointed { building, plan, part, point }) = pointed_piece(frame, level) else {
            return Self::on_the_ground(frame, level);
        };
        let (storey, on_grid) = (plan.place_of(part)?.0, plan.on_grid(point));
        let (own, vertex) = (&plan.storeys[storey], GridCell::nearest_vertex(on_grid));
        let arms = Way::ALL.map(|way| own.is_a_wall(vertex.arm(way)));
        let is_at_a_corner = (arms[0] != arms[2] || arms[1] != arms[3])
            && (on_grid - vertex.vertex()).with_y(0.0).length() <= NEAR_A_CORNER;
        let is_up_a_wall =
            !matches!(part, Part::Floor { .. } | Part::Roof { .. }) && on_grid.y - storey as f64 > FOOT_OF_A_WALL;
        let draws = frame.input.invert_snap || frame.input.subtracts || is_at_a_corner;
        let wall = own.wall_near(on_grid).filter(|edge| is_up_a_wall && !draws && edge.distance(on_grid) < 0.3);
        Some(Self { point, building: Some((building, plan)), storey, wall })
    }

    /// While an upper storey is in view, the pointer is on that storey of the nearest building.
    fn on_the_ground(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Self> {
        let aloft = |(id, plan): (Id, Floorplan)| {
            let storey = frame.storey.filter(|storey| (1..plan.storeys.len()).contains(storey))?;
            let point = frame.point_at_height(plan.in_world(DVec3::ZERO, storey as i32).y)?;
            let (steps, _) = plan.nearest_cell(storey, plan.rectangle([point; 2], true))?;
            (steps <= NEIGHBOURLY).then_some((steps, Self { point, building: Some((id, plan)), storey, wall: None }))
        };
        if let Some((_, grip)) = buildings(level).filter_map(aloft).min_by_key(|(steps, _)| *steps) {
            return Some(grip);
        }
        let (draft, is_ground) = (Draft::new(level), is_ground(level));
        let site = frame.site_among(level, |solid: &Solid<Id>| is_ground(solid))?;
        // A press on a side is a press on the floor beneath it.
        let surface =
            SurfaceFilter::at(site.point + site.up * 0.01, DVec3::Y, &World::bare(&draft, frame.settings), is_ground)?;
        Some(Self { point: site.point.with_y(surface.start.point.y), building: None, storey: 0, wall: None })
    }

    /// The point under the pointer. From open ground that is on the ground, and else as high as the press was.
    fn reach(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<DVec3> {
        let draft = Draft::new(level);
        let is_outside = |solid: &Solid<Id>| level.layout_of(solid.prop()).is_none();
        let ground = SurfaceFilter::at(self.point, DVec3::Y, &World::bare(&draft, frame.settings), is_outside);
        match ground.filter(|_| self.building.is_none()) {
            Some(ground) => frame.point_on(level, &ground),
            None => frame.point_at_height(self.point.y),
        }
    }
}

impl<Id: Identity> Sketch<Id> {
    fn rectangle(&self) -> Rectangle {
        match self.change {
            Change::Add { rectangle, .. } | Change::Cut(rectangle) => rectangle,
            Change::Move { edge, cells } => {
                let sides = self.plan.sides_from(self.storey, edge);
                let swept = sides.first().and_then(|side| side.swept(edge.across(), cells));
                swept.unwrap_or(Rectangle::between(edge.start, edge.start))
            }
        }
    }

    fn is_quick(&self) -> bool {
        self.rectangle().area() <= MOST_SHOWN_CELLS && self.plan.cell_count() <= LARGEST_SHOWN
    }

    fn title(&self) -> &'static str {
        match (self.change, self.rectangle().area()) {
            (Change::Move { .. }, _) => "Move a Wall",
            (Change::Add { .. }, 0) => "Draw a Wall",
            (Change::Add { .. }, _) => "Room",
            (Change::Cut(_), 0) => "Remove a Wall",
            (Change::Cut(_), _) => "Cut Away",
        }
    }

    /// The outline of its rectangle, at the foot of the walls and at their top.
    fn lines(&self) -> Vec<[DVec3; 2]> {
        let Rectangle { low, high } = self.rectangle();
        let corners = [low, GridCell { x: high.x, ..low }, high, GridCell { z: high.z, ..low }, low];
        let at = |corner: GridCell, rise: i32| self.plan.in_world(corner.vertex(), self.storey as i32 + rise);
        let rims = [0, 1].into_iter().flat_map(|rise| joined(corners.map(|corner| at(corner, rise))));
        rims.chain(corners.map(|corner| [at(corner, 0), at(corner, 1)])).collect()
    }
}

/// The grid of the nearest piece that a player has built, if one is within a cell of a rectangle.
fn on_the_grid_of_pieces<Id: Identity>(
    corners: [DVec3; 2],
    module: Module,
    level: &dyn Level<Id = Id>,
) -> Option<Floorplan> {
    let (from, mut vertices) = (corners[0], Vec::new());
    level.visit_sockets(&Bounds::of(corners).grown(module.cell), &mut |socket| {
        vertices.extend((socket.name == kit_socket::CORNER).then_some(socket))
    });
    let nearest =
        vertices.into_iter().min_by(|a, b| a.position.distance(from).total_cmp(&b.position.distance(from)))?;
    let grid = Floorplan::new(nearest.position, (-nearest.heading.z).atan2(nearest.heading.x), module);
    let origin = grid.in_world(GridCell::nearest_vertex(grid.on_grid(from)).vertex(), 0).with_y(from.y);
    Some(Floorplan::new(origin, grid.heading, module))
}

impl<Id: Identity> RoomStroke<Id> {
    pub fn new(picks: Vec<Pick>) -> Self {
        let preview = Preview { gestures: &GESTURES[..1], ..super::waiting() };
        Self { picks, kit: None, heading: 0.0, grip: None, sketch: None, plan: nothing(), preview }
    }

    fn kit(&mut self, level: &dyn Level<Id = Id>) -> Result<&Kit, String> {
        let kit = self.kit.take().map_or_else(|| Kit::of(level, &self.picks), Ok)?;
        Ok(self.kit.insert(kit))
    }

    /// The grid of a new building that is drawn between two points.
    fn new_plan(
        &mut self,
        corners: [DVec3; 2],
        frame: &Frame<Id>,
        level: &dyn Level<Id = Id>,
    ) -> Result<Floorplan, String> {
        let (module, from) = (self.kit(level)?.module(), corners[0]);
        let is_a_neighbour = |plan: &Floorplan| {
            let is_near =
                plan.nearest_cell(0, plan.rectangle(corners, true)).is_some_and(|(steps, _)| steps <= NEIGHBOURLY);
            self.heading == 0.0 && plan.module.is_like(module) && is_near
        };
        let on_the_grid = from.map(|value| round_to_grid(value, frame.settings.grid_size));
        if let Some(plan) = on_the_grid_of_pieces(corners, module, level).filter(|_| self.heading == 0.0) {
            return Ok(plan);
        }
        Ok(match buildings(level).map(|(_, plan)| plan).find(is_a_neighbour) {
            Some(other) => Floorplan::new(
                other.in_world(GridCell::nearest_vertex(other.on_grid(from)).vertex(), 0).with_y(from.y),
                other.heading,
                module,
            ),
            None if frame.settings.grid_snap && frame.settings.grid_size > 0.0 => {
                Floorplan::new(on_the_grid.with_y(from.y), self.heading.to_radians(), module)
            }
            None => Floorplan::new(from, self.heading.to_radians(), module),
        })
    }

    fn sketch(
        &mut self,
        grip: &Grip<Id>,
        to: DVec3,
        frame: &Frame<Id>,
        level: &dyn Level<Id = Id>,
    ) -> Result<Sketch<Id>, String> {
        let (corners, storey) = ([grip.point, to], grip.storey);
        let steps = |plan: &Floorplan| plan.nearest_cell(0, plan.rectangle(corners, true)).map(|(steps, _)| steps);
        let met = || {
            buildings(level)
                .filter(|(_, plan)| steps(plan).is_some_and(|steps| steps <= 1))
                .min_by_key(|(id, _)| !frame.selection.contains(id))
        };
        let (building, plan) = match grip.building.clone().or_else(met) {
            Some((id, plan)) => (Some(id), plan),
            None if frame.input.subtracts => return Err("Drag over a building to cut a piece of it away".to_owned()),
            None => (None, self.new_plan(corners, frame, level)?),
        };
        let line = plan.rectangle(corners, false);
        let is_inside =
            |edge: GridEdge| edge.cells().iter().all(|&cell| plan.storeys.get(storey).is_some_and(|own| own.has(cell)));
        let is_a_wall = line.area() == 0 && line.rim().any(is_inside);
        let rectangle = if is_a_wall { line } else { plan.rectangle(corners, true) };
        let change = match grip.wall {
            Some(edge) => Change::Move {
                edge,
                cells: (plan.on_grid(to) - plan.on_grid(grip.point)).dot(edge.across().vector()).round() as i32,
            },
            None if frame.input.subtracts => Change::Cut(rectangle),
            None => Change::Add { rectangle, is_separate: frame.input.invert_snap },
        };
        Ok(Sketch { building, plan, storey, change })
    }

    fn lay(&mut self, level: &dyn Level<Id = Id>, frame: &Frame<Id>) {
        let Some(sketch @ Sketch { storey, .. }) = self.sketch.clone() else { return };
        let remodel = match sketch.building {
            Some(id) => Remodel::open(level, id),
            None => self.kit(level).and_then(|kit| Remodel::begin(level, kit, sketch.plan.clone(), frame.settings)),
        };
        self.plan = planned(sketch.title(), remodel, |remodel| match sketch.change {
            Change::Add { rectangle, is_separate } => remodel.add_room(storey, rectangle, is_separate),
            Change::Cut(rectangle) => {
                remodel.cut(storey, rectangle);
                Ok(())
            }
            Change::Move { edge, cells } => remodel.move_wall(storey, edge, cells),
        });
    }

    /// Marks the wall that a press would move, or the corner that it would start from.
    fn hover(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        let size = self.kit(level).map(|kit| format!("Cell {} m, storey {} m", kit.module().cell, kit.module().storey));
        self.preview.labels =
            vec![Label::Text("Room".into()), Label::Text(size.unwrap_or_else(|problem| problem).into())];
        self.preview.lines.clear();
        let Some(grip) = Grip::under_the_pointer(frame, level) else { return };
        let Ok(sketch) = self.sketch(&grip, grip.point, frame, level) else { return };
        if grip.wall.is_some() {
            (self.preview.lines, self.preview.labels[1]) =
                (sketch.lines(), Label::Text("Drag to move this wall".into()));
        } else {
            let corner = sketch
                .plan
                .in_world(GridCell::nearest_vertex(sketch.plan.on_grid(grip.point)).vertex(), grip.storey as i32);
            let post = [corner, corner + DVec3::Y * sketch.plan.module.storey];
            self.preview.lines =
                [joined(circle(corner, DVec3::Y, frame.input.view.metres(MARK_PX, corner))), vec![post]].concat();
        }
    }
}

impl<Id: Identity + Send + Sync> Stroke<Id> for RoomStroke<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.preview.gestures = if buildings(level).next().is_some() { GESTURES } else { &GESTURES[..1] };
        let Some(grip) = self.grip.clone() else { return self.hover(frame, level) };
        // A click draws nothing.
        let has_moved = |to: &DVec3| {
            self.sketch.is_some() || to.distance(grip.point) > frame.input.view.metres(MARK_PX, grip.point)
        };
        let to = grip.reach(frame, level).filter(has_moved);
        self.preview.memory = to.is_none().into();
        let Some(to) = to else { return };
        let sketch = match self.sketch(&grip, to, frame, level) {
            Ok(sketch) if self.sketch.as_ref() == Some(&sketch) => return,
            Ok(sketch) => sketch,
            Err(problem) => {
                (self.sketch, self.plan) = (None, refused("Room", Refusal::Rule(problem.clone())));
                return self.preview.labels = vec![Label::Text("Room".into()), Label::Text(problem.into())];
            }
        };
        let (rectangle, is_quick) = (sketch.rectangle(), sketch.is_quick());
        let size = format!("{} × {} cells", rectangle.width(), rectangle.depth());
        self.preview.labels = vec![Label::Text(sketch.title().into()), Label::Text(size.into())];
        (self.preview.lines, self.sketch, self.plan) = (sketch.lines(), Some(sketch), nothing());
        self.preview.liveness = if is_quick { Liveness::Plan } else { Liveness::Ghosts };
        if is_quick {
            self.lay(level, frame);
            self.preview.labels.extend(Label::skipped_by(&self.plan));
        }
    }

    fn preview(&self) -> &Preview<Id> {
        &self.preview
    }

    fn plan(&self) -> Plan<Id> {
        self.plan.clone()
    }

    fn act(&mut self, action: Action, _: &Frame<Id>, _: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        self.spin(if action == Action::Spin { 45.0 } else { 0.0 });
        None
    }

    fn spin(&mut self, degrees: f64) {
        self.heading = (self.heading + degrees).rem_euclid(90.0);
    }

    fn press(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        (self.grip, self.kit) = (Grip::under_the_pointer(frame, level), None);
        if self.grip.is_some() {
            (self.preview.phase, self.preview.actions) = (Phase::Held, &[Action::Spin]);
        }
    }

    fn release(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        if self.preview.liveness == Liveness::Ghosts {
            self.lay(level, frame);
        }
    }

    fn choose(&mut self, picks: &[Pick], _: &dyn Level<Id = Id>) -> bool {
        (self.picks, self.kit) = (picks.to_vec(), None);
        self.grip.is_none()
    }

    fn start_over(&mut self, _: bool) -> bool {
        *self = Self { kit: self.kit.take(), ..Self::new(std::mem::take(&mut self.picks)) };
        true
    }
}
