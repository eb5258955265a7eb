//! Builds meshes' trees on another thread, the nearest first.

use crate::geometry::{Bounds, Mesh};
use glam::DVec3;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::JoinHandle;

/// A mesh with no more triangles than this is built when it is first used, in a few microseconds.
const TRIVIAL: usize = 64;
/// The order is worked out again when the eye has moved this far, in metres.
const STRIDE: f64 = 1.0;

/// Its thread lives only while there is work.
#[derive(Debug, Default)]
pub struct TreeBuilder {
    queue: Arc<Mutex<Queue>>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Debug, Default)]
struct Queue {
    /// Each mesh, and where its first instance is. Once it is sorted, the nearest is last.
    waiting: Vec<(Weak<Mesh>, Bounds)>,
    sorted: usize,
    building: Weak<Mesh>,
    eye: DVec3,
    running: bool,
}

impl Queue {
    fn next(&mut self) -> Option<Weak<Mesh>> {
        // While a level is read the list only grows, and sorting it for each mesh would be quadratic.
        if self.waiting.len() > self.sorted + self.sorted / 16 {
            let eye = self.eye;
            self.waiting.sort_by(|a, b| b.1.distance_squared(eye).total_cmp(&a.1.distance_squared(eye)));
            self.sorted = self.waiting.len();
        }
        let next = self.waiting.pop().map(|(mesh, _)| mesh);
        self.sorted = self.sorted.min(self.waiting.len());
        (self.running, self.building) = (next.is_some(), next.clone().unwrap_or_default());
        next
    }
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

impl TreeBuilder {
    pub fn add(&mut self, mesh: &Arc<Mesh>, place: Bounds) {
        if mesh.triangles().len() <= TRIVIAL || !mesh.promise_tree() {
            return;
        }
        let mut queue = lock(&self.queue);
        queue.waiting.push((Arc::downgrade(mesh), place));
        if !queue.running {
            let shared = self.queue.clone();
            let work = move || {
                let meshes = std::iter::from_fn(|| lock(&shared).next());
                meshes.filter_map(|mesh| mesh.upgrade()).for_each(|mesh| mesh.build_tree());
            };
            self.thread = std::thread::Builder::new().name("dragger trees".to_owned()).spawn(work).ok();
            queue.running = self.thread.is_some();
            if !queue.running {
                // With no threads, as on the web, each tree is built at its first use.
                queue.waiting.clear();
                mesh.withdraw_promise();
            }
        }
    }

    pub fn look_from(&self, eye: DVec3) {
        if let Ok(mut queue) = self.queue.try_lock()
            && queue.eye.distance(eye) > STRIDE
        {
            (queue.eye, queue.sorted) = (eye, 0);
        }
    }

    /// Helps with the trees that are left, and returns when all are built.
    pub fn finish(&self) {
        let last = || lock(&self.queue).waiting.pop();
        std::iter::from_fn(last).filter_map(|(mesh, _)| mesh.upgrade()).for_each(|mesh| mesh.build_tree());
        let building = lock(&self.queue).building.upgrade();
        building.into_iter().for_each(|mesh| mesh.build_tree());
    }
}

/// The meshes that are waiting stay with the original.
impl Clone for TreeBuilder {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Drop for TreeBuilder {
    /// The thread must not outlive the code that it runs, which a hot reload unloads.
    fn drop(&mut self) {
        let waiting = std::mem::take(&mut lock(&self.queue).waiting);
        waiting.into_iter().filter_map(|(mesh, _)| mesh.upgrade()).for_each(|mesh| mesh.withdraw_promise());
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_is_next_wherever_the_eye_goes() {
        let meshes: Vec<Arc<Mesh>> = (0..4).map(|_| Mesh::cuboid(DVec3::ONE).into()).collect();
        let builder = TreeBuilder::default();
        let places = [30.0, 10.0, 40.0, 20.0].map(|x| Bounds::of([DVec3::X * x]));
        lock(&builder.queue).waiting = meshes.iter().map(Arc::downgrade).zip(places).collect();
        let next = || {
            let next = lock(&builder.queue).next()?;
            meshes.iter().position(|mesh| Arc::as_ptr(mesh) == next.as_ptr())
        };
        assert_eq!(next(), Some(1));
        builder.look_from(DVec3::X * 50.0);
        assert_eq!([next(), next(), next(), next()], [Some(2), Some(0), Some(3), None]);
    }

    #[test]
    fn the_thread_builds_every_tree() {
        let meshes: Vec<Arc<Mesh>> = (0..3).map(|_| Mesh::sphere(1.0, 24).into()).collect();
        let (bare, mut builder) = (meshes[0].bytes(), TreeBuilder::default());
        meshes.iter().for_each(|mesh| builder.add(mesh, mesh.bounds()));
        builder.thread.take().unwrap().join().unwrap();
        assert!(meshes.iter().all(|mesh| mesh.bytes() > bare));
    }
}
