//! The open window, and drawing the newest frame and the overlays in it.

use std::sync::Arc;
use std::time::Instant;

use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Icon, Window};

use super::Settings;
use super::layout::{Layout, Size, opening_size};
use super::link::{Frame, Looks};
use super::overlay::{Overlay, Painter, Sample};
use super::present::{self, Choice, Presenter, Scene};
use crate::render::Image;

/// Window managers take an icon in one message, whose size is limited.
const ICON_SIDE: u32 = 256;

pub struct Screen {
    pub window: Arc<Window>,
    pub layout: Layout,
    pub occluded: bool,
    pixel_art: bool,
    paced: bool,
    cursor_visible: bool,
    presenter: Box<dyn Presenter>,
    painter: Painter,
    /// The last frame shown, or a black pixel before the first.
    picture: Image,
    black: Image,
}

impl Screen {
    pub fn open(
        event_loop: &ActiveEventLoop,
        settings: &Settings,
        looks: &Looks,
        choice: Choice,
    ) -> Result<Self, String> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor());
        let room = monitor.as_ref().map(|monitor| monitor.size().into());
        let size = PhysicalSize::from(opening_size(looks.size, room, scale, looks.pixel_art));
        let mut attributes = Window::default_attributes()
            .with_title(&looks.title)
            .with_inner_size::<PhysicalSize<u32>>(size)
            .with_fullscreen(looks.fullscreen.then_some(Fullscreen::Borderless(None)))
            .with_window_icon(settings.icon.as_deref().and_then(icon));
        if let Some((monitor, room)) = monitor.zip(room) {
            let centred = |start: i32, room: u32, length: u32| start + (room.saturating_sub(length) / 2) as i32;
            let PhysicalPosition { x, y } = monitor.position();
            let corner = PhysicalPosition::new(centred(x, room.0, size.width), centred(y, room.1, size.height));
            attributes = attributes.with_position(corner);
        }
        let window = event_loop.create_window(attributes).map_err(|error| format!("cannot open a window: {error}"))?;
        let window = Arc::new(window);
        let black = Image::new(1, 1).expect("one pixel is a valid size");
        Ok(Self {
            layout: Layout::fit(window.inner_size().into(), looks.size, looks.pixel_art),
            occluded: false,
            pixel_art: looks.pixel_art,
            paced: !settings.uncapped,
            cursor_visible: true,
            presenter: present::open(&window, choice, !settings.uncapped)?,
            painter: Painter::default(),
            picture: black.clone(),
            black,
            window,
        })
    }

    pub fn resize(&mut self, size: Size) {
        self.layout = Layout::fit(size, self.layout.game, self.pixel_art);
        self.window.request_redraw();
    }

    /// Follows what the game has changed, and leaves alone what the user may have.
    pub fn change(&mut self, old: &Looks, new: &Looks) {
        if old.title != new.title {
            self.window.set_title(&new.title);
        }
        if new.fullscreen != old.fullscreen {
            self.set_fullscreen(new.fullscreen);
        }
        (self.layout.game, self.pixel_art) = (new.size, new.pixel_art);
        self.resize(self.layout.window);
    }

    pub fn is_fullscreen(&self) -> bool {
        self.window.fullscreen().is_some()
    }

    pub fn set_fullscreen(&self, fullscreen: bool) {
        self.window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
    }

    pub fn set_cursor_visible(&mut self, visible: bool) {
        if std::mem::replace(&mut self.cursor_visible, visible) != visible {
            self.window.set_cursor_visible(visible);
        }
    }

    /// Whether nobody can see the window. Asking the desktop is slow, and a window with the focus is not minimised.
    pub fn is_hidden(&self) -> bool {
        self.occluded || (!self.window.has_focus() && self.window.is_minimized() == Some(true))
    }

    /// Whether the overlays differ from what is on screen.
    pub fn is_stale(&self, overlay: &mut Overlay) -> bool {
        let (width, height) = self.size_in_points();
        !self.painter.shows(overlay.sketch(width, height))
    }

    /// Shows `frame`, or the last one again.
    pub fn draw(&mut self, frame: Option<Frame>, overlay: &mut Overlay) -> Result<(), String> {
        let started = Instant::now();
        let cost = frame.map(|frame| {
            // Letting go first lets the rasteriser use the same memory again, while it is still in the cache.
            drop(std::mem::replace(&mut self.picture, self.black.clone()));
            self.picture = frame.picture.image().clone();
            (frame.script_time, frame.lua_bytes)
        });
        let rasterised = Instant::now();

        let (width, height) = self.size_in_points();
        let layer = self.painter.paint(overlay.sketch(width, height), self.layout.window, self.window.scale_factor());
        if self.paced {
            self.window.pre_present_notify();
        }
        self.presenter.present(&Scene { layout: self.layout, picture: &self.picture, overlay: layer })?;

        if let Some((script_time, lua_bytes)) = cost {
            let stages = [script_time, rasterised - started, rasterised.elapsed()];
            overlay.record(Sample { at: started, stages, lua_bytes });
        }
        Ok(())
    }

    fn size_in_points(&self) -> (f32, f32) {
        PhysicalSize::<u32>::from(self.layout.window).to_logical::<f32>(self.window.scale_factor()).into()
    }
}

/// A game is worth playing without its icon, so one that cannot be used is only mentioned.
fn icon(file: &[u8]) -> Option<Icon> {
    let image = Image::decode(file).inspect_err(|error| eprintln!("warning: the icon cannot be used: {error}")).ok()?;
    let mut pixels = image::RgbaImage::from_raw(image.width(), image.height(), image.to_rgba())?;
    if image.width().max(image.height()) > ICON_SIDE {
        pixels = image::DynamicImage::from(pixels).thumbnail(ICON_SIDE, ICON_SIDE).into_rgba8();
    }
    let (width, height) = pixels.dimensions();
    Icon::from_rgba(pixels.into_raw(), width, height).ok()
}
