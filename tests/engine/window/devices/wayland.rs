//! Playing under a private, headless Weston.

use std::fs;
use std::process::{Command, Stdio};

use super::gpu::Failure::*;
use super::gpu::{FailingGpu, Lasts};
use crate::support::{Finished, Scratch};
use crate::window::PRESENTERS;
use crate::window::desktop::{Process, eventually};

const SETTINGS: &str = "[shell]\npanel-position=none\nbackground-color=0xff404040\nstartup-animation=none\n";

struct Weston {
    _server: Process,
    scratch: Scratch,
}

impl Weston {
    /// A screen of this many points.
    fn new(scratch: Scratch, (width, height): (u32, u32), scale: u32) -> Weston {
        fs::write(scratch.path("weston.ini"), SETTINGS).unwrap();
        let mut weston = Command::new("weston");
        // Screenshots are among its tools for debugging. With pixman, they take softbuffer's unused byte for alpha.
        weston.args(["--backend=headless-backend.so", "--use-gl", "--debug", "--socket=wayland", "--idle-time=0"]);
        weston.args([format!("--width={width}"), format!("--height={height}"), format!("--scale={scale}")]);
        weston.arg(format!("--config={}", scratch.path("weston.ini").display()));
        weston.env("XDG_RUNTIME_DIR", scratch.path("")).stdout(Stdio::null()).stderr(Stdio::null());
        let server = Process::start(&mut weston);
        eventually(|| std::os::unix::net::UnixStream::connect(scratch.path("wayland")).map_err(|e| e.to_string()));
        Weston { _server: server, scratch }
    }

    fn connect<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("XDG_RUNTIME_DIR", self.scratch.path("")).env("WAYLAND_DISPLAY", "wayland")
    }

    fn play(&self, command: &mut Command) -> Process {
        let errors = fs::File::create(self.scratch.path("err")).unwrap();
        Process::start(self.connect(command).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(errors))
    }

    fn errors(&self) -> String {
        fs::read_to_string(self.scratch.path("err")).unwrap()
    }

    /// Waits until the screen's pixels of one colour make a rectangle of `size`.
    #[track_caller]
    fn shows(&self, colour: [u8; 3], size: (u32, u32)) {
        eventually(|| {
            let folder = tempfile::tempdir().unwrap();
            let mut shoot = Command::new("weston-screenshooter");
            Finished::of(self.connect(&mut shoot).current_dir(&folder).env("XDG_PICTURES_DIR", folder.path()));
            let file = fs::read_dir(&folder).unwrap().next().ok_or("there is no screenshot")?.unwrap();
            let screen = image::open(file.path()).unwrap().into_rgb8();
            let mut found = screen.enumerate_pixels().filter(|(.., pixel)| pixel.0 == colour);
            let corners = found.next().zip(found.last());
            match corners
                .map(|((left, top, _), (right, bottom, _))| ((right + 1).saturating_sub(left), bottom + 1 - top))
            {
                Some(seen) if seen == size => Ok(()),
                seen => Err(format!("{colour:?} covers {seen:?}, not {size:?}\n{}", self.errors())),
            }
        });
    }
}

#[test]
#[ignore = "needs Weston"]
fn the_window_fits_a_screen_at_scale_2() {
    let game = "function draw() background(255, 0, 255) end";
    let scratch = Scratch::with(&[("main.lua", game), ("game.toml", "size = [320, 180]\npixel_art = true")]);
    let weston = Weston::new(scratch, (960, 540), 2);
    for presenter in PRESENTERS {
        let game = weston.play(weston.scratch.command("run").env("SCONCE_PRESENTER", presenter));
        weston.shows([255, 0, 255], (1280, 720));
        drop(game);
    }
}

#[test]
#[ignore = "needs Weston"]
fn a_frame_that_never_arrives_does_not_freeze_the_picture() {
    let game = "blue = 1 function draw() background(255, 0, blue) end";
    let weston = Weston::new(Scratch::with(&[("main.lua", game), ("game.toml", "size = [320, 180]")]), (600, 400), 1);
    let gpu = FailingGpu::new(&weston.scratch);
    let game = weston.play(gpu.under(&mut weston.scratch.command("run")));
    let mut blue = 1;
    let mut shows_new_frames = || {
        // One frame would not show that winit lets the next be drawn.
        for _ in 0..2 {
            blue += 1;
            game.type_line(&format!("blue = {blue}"));
            weston.shows([255, 0, blue], (320, 180));
        }
    };
    shows_new_frames();
    for (call, failure, lasts) in [
        ("vkAcquireNextImageKHR", Timeout, Lasts::Once),
        ("vkQueuePresentKHR", OutOfDate, Lasts::Once),
        ("vkQueuePresentKHR", DeviceLost, Lasts::UntilNewDevice),
    ] {
        gpu.fail(call, failure, lasts);
        shows_new_frames();
    }
    gpu.fail("vkQueueSubmit", DeviceLost, Lasts::Always);
    eventually(|| if weston.errors().contains("going on with softbuffer") { Ok(()) } else { Err(weston.errors()) });
    shows_new_frames();
}
