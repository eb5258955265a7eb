//! The figures, for a person.

use super::Line;

type Column = (&'static str, fn(&Line) -> Option<f64>);

pub const TABLES: [&[Column]; 2] = [
    &[
        ("update", |line| Some(line.update)),
        ("p99", |line| Some(line.update_p99)),
        ("grab", |line| Some(line.grab)),
        ("stock pick", |line| Some(line.stock_pick)),
        ("physics", |line| Some(line.physics_ray)),
        ("bare ray", |line| Some(line.bare_ray)),
        ("pick/update", |line| Some(line.stock_pick / line.update)),
        ("index MB", |line| Some(line.index_bytes as f64 / 1e6)),
    ],
    &[
        ("soft snap", |line| Some(line.soft_update)),
        ("no overlap", |line| Some(line.overlap_update)),
        ("still", |line| Some(line.still)),
        ("place", |line| line.place),
        ("open ms", |line| Some(line.open / 1e3)),
        ("1st grab ms", |line| Some(line.first_grab / 1e3)),
        ("audit ms", |line| line.audit.map(|audit| audit / 1e3)),
    ],
];

pub fn heading(columns: &[Column]) -> String {
    columns.iter().fold("Medians in µs".to_owned(), |text, (name, _)| format!("{text}{name:>12}"))
}

pub fn row(columns: &[Column], line: &Line) -> String {
    let cell = |(_, value): &Column| value(line).map_or(format!("{:>12}", "-"), |value| format!("{value:>12.1}"));
    format!("{:<13}{}", line.scene, columns.iter().map(cell).collect::<String>())
}
