//! Work on every core.

use rayon::prelude::*;
use std::sync::LazyLock;

/// How many threads there are to be. Asking the system reads several files, so it is done once.
pub static CORES: LazyLock<usize> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new()
        .build_scoped(|thread| thread.run(), rayon::ThreadPool::current_num_threads)
        .unwrap_or(1)
});

/// `work` for each number below `count`, in order. The threads end with it, because a hot reload
/// unloads their code. With none to be had, as on the web, it is done on this one.
pub fn in_parallel<T: Send>(count: usize, work: impl Fn(u32) -> T + Sync) -> Vec<T> {
    // A few take most of the time, and they are often side by side.
    let numbers = || (0..count as u32).into_par_iter().with_max_len((count / 256).clamp(1, 4));
    let all = |pool: &rayon::ThreadPool| pool.install(|| numbers().map(&work).collect());
    let pooled = (count > 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(*CORES).build_scoped(|thread| thread.run(), all).ok());
    pooled.flatten().unwrap_or_else(|| (0..count as u32).map(&work).collect())
}
