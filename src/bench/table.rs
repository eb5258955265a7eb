//! The figures, for a person.

use super::line::Line;

type Column = (&'static str, fn(&Line) -> Option<f64>);

pub const TABLES: [&[Column]; 3] = [
    &[
        ("update", |line| Some(line.update)),
        ("p99", |line| Some(line.update_p99)),
        ("worst", |line| Some(line.update_max)),
        ("grab", |line| Some(line.grab)),
        ("stock pick", |line| Some(line.stock_pick)),
        ("physics", |line| Some(line.physics_ray)),
        ("bare ray", |line| Some(line.bare_ray)),
        ("pick/update", |line| Some(line.stock_pick / line.update)),
    ],
    &[
        ("soft snap", |line| Some(line.soft_update)),
        ("no overlap", |line| Some(line.overlap_update)),
        ("still", |line| Some(line.still)),
        ("refresh", |line| Some(line.refresh)),
        ("open ms", |line| Some(line.open / 1e3)),
        ("a frame, ms", |line| Some(line.open_frame / 1e3)),
        ("1st grab ms", |line| Some(line.first_grab / 1e3)),
        ("index MB", |line| Some(line.index_bytes as f64 / 1e6)),
    ],
    &[
        ("place", |line| line.place),
        ("request", |line| line.request),
        ("remove", |line| line.remove),
        ("paint", |line| line.paint),
        ("corner ms", |line| Some(line.corner? / 1e3)),
        ("audit ms", |line| Some(line.audit? / 1e3)),
        ("load ms", |line| Some(line.load? / 1e3)),
        ("settle ms", |line| Some(line.settle? / 1e3)),
        ("physics ms", |line| Some(line.engine_settle? / 1e3)),
    ],
];

pub const FORESTS: &[Column] = &[
    ("props", |line| Some(line.props as f64)),
    ("lay one", |line| line.lay),
    ("bare ray", |line| Some(line.bare_ray)),
    ("dab ms", |line| Some(line.edit? / 1e3)),
    ("save ms", |line| Some(line.save? / 1e3)),
    ("open ms", |line| Some(line.open / 1e3)),
    ("file MB", |line| Some(line.file_bytes? as f64 / 1e6)),
    ("draws", |line| Some(line.draws? as f64)),
    ("frame ms", |line| Some(line.frame? / 1e3)),
];

pub fn heading(columns: &[Column]) -> String {
    columns.iter().fold("Medians in µs".to_owned(), |text, (name, _)| format!("{text}{name:>12}"))
}

pub fn row(columns: &[Column], line: &Line) -> String {
    let cell = |(_, value): &Column| value(line).map_or(format!("{:>12}", "-"), |value| format!("{value:>12.1}"));
    format!("{:<13}{}", line.scene, columns.iter().map(cell).collect::<String>())
}
