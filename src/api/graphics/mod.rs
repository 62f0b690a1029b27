//! The graphics API.

use crate::script::{Api, Result};

pub fn install(_: &Api) -> Result<()> {
    Ok(())
}

/// The screen as it is now.
pub fn picture(runtime: &crate::script::Runtime) -> crate::render::Picture {
    let (width, height) = runtime.settings().size;
    crate::render::Canvas::new(width, height).expect("the size was checked").picture()
}

/// The strings drawn in the last frame.
pub fn texts(_: &crate::script::Runtime) -> Vec<String> {
    Vec::new()
}
