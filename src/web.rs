//! The player for browsers, which `sconce ship --target web` builds.

/// The page does the rest, through the one function that is named here so that it is linked.
fn main() {
    std::hint::black_box(sconce::sconce_ask as *const ());
}
