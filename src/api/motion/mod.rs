//! The motion API.

use crate::script::{Api, Result};

pub fn install(_: &Api) -> Result<()> {
    Ok(())
}
