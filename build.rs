//! Rebuilds the command when an embedded asset changes.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
