//! What a game keeps between runs: saved data, files and Codea's tabs.

mod convert;
mod data;
mod files;
mod io;
mod io_read;
mod plist;
mod tabs;

pub use self::data::Initial;
pub use self::io::File;
use crate::engine::api::Api;
use crate::engine::script::Result;

pub fn install(api: &Api) -> Result<()> {
    data::install(api)?;
    files::install(api)?;
    io::install(api)?;
    tabs::install(api)?;
    api.script("pasteboard.lua", include_str!("pasteboard.lua"), ())?;
    Ok(())
}
