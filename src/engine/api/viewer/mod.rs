//! `viewer`: what a game may ask of the window that it is in.

use crate::engine::api::{Api, Call, World};
use crate::engine::script::{Part, Result};

/// The game's wishes, which whoever runs it reads after each frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    pub close: bool,
    pub restart: bool,
    pub fullscreen: bool,
    pub cursor_visible: bool,
    /// False once a Codea project has asked for the whole screen, which in Codea hides the parameters.
    pub sidebar: bool,
}

impl Part<World> for Viewer {}

pub fn install(api: &Api) -> Result<()> {
    let config = &api.runtime.project().config;
    api.state(Viewer {
        close: false,
        restart: false,
        fullscreen: config.fullscreen,
        cursor_visible: true,
        sidebar: true,
    });
    let request = api.native("viewer", |call: &Call| {
        let mut viewer = call.state::<Viewer>();
        let flag = match &*call.string(1)? {
            "close" => &mut viewer.close,
            "restart" => &mut viewer.restart,
            "fullscreen" => &mut viewer.fullscreen,
            "cursorVisible" => &mut viewer.cursor_visible,
            _ => &mut viewer.sidebar,
        };
        *flag = call.truthy(2);
        Ok(())
    })?;
    let alert = api.native("alert", |call| {
        call.string(1).map(|text| call.runtime.warn(&format!("the game shows an alert: {text}")))
    })?;
    api.script("viewer.lua", include_str!("viewer.lua"), (request, alert, config.fullscreen, config.fps))?;
    Ok(())
}
