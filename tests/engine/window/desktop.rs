//! A private X display with a window manager, and a game playing on it.
//!
//! Each test has its own, so tests run side by side and never type into the desktop of whoever runs them.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Finished, Scratch};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// With no decorations, a window's position is that of its first pixel.
const OPENBOX_SETTINGS: &str = r#"<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><keepBorder>no</keepBorder></theme>
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
  <applications><application class="*"><decor>no</decor></application></applications>
</openbox_config>"#;

/// Asks `probe` until it gives `Ok`, and fails with its last `Err`.
#[track_caller]
pub fn eventually<T>(mut probe: impl FnMut() -> Result<T, String>) -> T {
    let started = Instant::now();
    loop {
        match probe() {
            Ok(found) => return found,
            Err(problem) => assert!(started.elapsed() < PATIENCE, "gave up waiting: {problem}"),
        }
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// A program that is killed when this is dropped.
pub struct Process(Child);

impl Process {
    pub fn start(command: &mut Command) -> Process {
        Process(command.spawn().unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program())))
    }

    pub fn type_line(&self, line: &str) {
        writeln!(self.0.stdin.as_ref().expect("its input is a pipe"), "{line}").unwrap();
    }

    pub fn output(&mut self) -> &mut ChildStdout {
        self.0.stdout.as_mut().expect("its output is a pipe")
    }

    fn signal(&self, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().expect("there is a shell");
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A 1280x1024 screen, whose pixels are in a file in the scratch folder.
pub struct Desktop {
    display: String,
    _manager: Process,
    server: Process,
    pub scratch: Scratch,
}

impl Desktop {
    pub fn new(scratch: Scratch) -> Desktop {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nocursor",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1280x1024x24",
            "-fbdir",
        ]);
        let mut server = Process::start(xvfb.arg(scratch.path("")).stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut number = String::new();
        BufReader::new(server.output()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());

        fs::write(scratch.path("openbox.xml"), OPENBOX_SETTINGS).unwrap();
        // It runs the start-up command in its home folder.
        let mut openbox = Command::new("openbox");
        openbox.args(["--sm-disable", "--config-file", "openbox.xml", "--startup", "touch ready"]);
        openbox
            .current_dir(scratch.path(""))
            .env("HOME", scratch.path(""))
            .env("DISPLAY", &display)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let desktop = Desktop { _manager: Process::start(&mut openbox), display, server, scratch };
        eventually(|| fs::metadata(desktop.scratch.path("ready")).map_err(|_| "openbox has not started".into()));
        desktop.xdotool("mousemove 0 0");
        desktop
    }

    /// Runs a program on this display, and gives its output.
    pub fn tool(&self, program: &str, arguments: &[&str]) -> String {
        Finished::of(Command::new(program).args(arguments).env("DISPLAY", &self.display)).out
    }

    pub fn xdotool(&self, words: &str) -> String {
        self.tool("xdotool", &words.split(' ').collect::<Vec<_>>())
    }

    pub fn type_text(&self, text: &str) {
        self.tool("xdotool", &["type", text]);
    }

    /// `sconce run` on this display, with seed 1 and a display scaling of 1.
    pub fn command(&self) -> Command {
        let mut command = self.scratch.command("run");
        command.args(["--seed", "1"]).env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    pub fn play(&self) -> Window<'_> {
        self.play_with(&mut self.command())
    }

    /// Starts `command`, and waits until its window has the focus.
    pub fn play_with(&self, command: &mut Command) -> Window<'_> {
        let log = |name: &str| File::create(self.scratch.path(name)).unwrap();
        let process = Process::start(command.stdin(Stdio::piped()).stdout(log("out")).stderr(log("err")));
        let mut window = Window { desktop: self, process, id: String::new(), presenter_may_fail: false };
        window.id = eventually(|| match self.xdotool("getactivewindow getwindowpid").trim().parse::<u32>() {
            Ok(owner) if window.process.0.id() == owner => Ok(self.xdotool("getactivewindow").trim().to_owned()),
            _ => Err(format!("no window has opened: {}", window.errors())),
        });
        window
    }
}

impl Drop for Desktop {
    /// Asked politely, the server removes its socket.
    fn drop(&mut self) {
        self.server.signal("TERM");
        let _ = self.server.0.wait();
    }
}

/// What a window shows, as `0xRRGGBB` from the top left.
pub struct Shot {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u32>,
}

impl Shot {
    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.width + x]
    }
}

pub struct Window<'a> {
    desktop: &'a Desktop,
    process: Process,
    id: String,
    /// The game goes on when its presenter fails, which would hide a broken one from most tests.
    pub presenter_may_fail: bool,
}

impl Window<'_> {
    pub fn pid(&self) -> u32 {
        self.process.0.id()
    }

    pub fn output(&self) -> String {
        fs::read_to_string(self.desktop.scratch.path("out")).unwrap()
    }

    pub fn errors(&self) -> String {
        fs::read_to_string(self.desktop.scratch.path("err")).unwrap()
    }

    /// Runs an xdotool command in which `%` stands for this window.
    pub fn xdotool(&self, words: &str) -> String {
        self.desktop.xdotool(&words.replace('%', &self.id))
    }

    pub fn click(&self, x: usize, y: usize) {
        self.xdotool(&format!("mousemove --window % {x} {y} click 1"));
    }

    /// Sends a line to the console on the terminal, and gives what it printed.
    #[track_caller]
    pub fn ask(&self, line: &str) -> String {
        let start = self.output().len();
        self.process.type_line(&format!("{line}\n'<<done>>'"));
        eventually(|| match self.output()[start..].split_once("<<done>>\n") {
            Some((answer, _)) => Ok(answer.trim().to_owned()),
            None => Err(format!("no answer to {line}: {}", self.errors())),
        })
    }

    /// Waits until the console gives `expected` for `expression`.
    #[track_caller]
    pub fn sees(&self, expression: &str, expected: &str) {
        eventually(|| match self.ask(expression) {
            answer if answer == expected => Ok(()),
            answer => Err(format!("{expression} is {answer:?}, not {expected:?}\n{}", self.errors())),
        });
    }

    /// Waits until `text` is on standard error.
    #[track_caller]
    pub fn reports(&self, text: &str) {
        eventually(|| {
            if self.errors().contains(text) { Ok(()) } else { Err(format!("no {text:?} in {}", self.errors())) }
        });
    }

    /// Waits until the window's pixels pass `check`.
    #[track_caller]
    pub fn shows(&self, what: &str, check: impl Fn(&Shot) -> bool) -> Shot {
        eventually(|| Some(self.shot()).filter(&check).ok_or_else(|| format!("{what} is not shown\n{}", self.errors())))
    }

    fn shot(&self) -> Shot {
        let geometry = self.xdotool("getwindowgeometry --shell %");
        let [x, y, width, height] = ["X=", "Y=", "WIDTH=", "HEIGHT="].map(|name| -> usize {
            let value = geometry.lines().find_map(|line| line.strip_prefix(name));
            value.unwrap_or_else(|| panic!("the window has gone: {}", self.errors())).parse().unwrap()
        });
        // The file is an XWD image: a header of big-endian words, a colour map, and the rows.
        let screen = fs::read(self.desktop.scratch.path("Xvfb_screen0")).unwrap();
        let header = |word: usize| u32::from_be_bytes(screen[word * 4..][..4].try_into().unwrap()) as usize;
        let (start, stride) = (header(0) + 12 * header(19), header(12));
        let rows = (y..y + height).map(|row| &screen[start + row * stride + x * 4..][..width * 4]);
        let pixels = rows.flat_map(|row| row.chunks(4)).map(|bgr| u32::from_le_bytes([bgr[0], bgr[1], bgr[2], 0]));
        Shot { width, height, pixels: pixels.collect() }
    }

    /// Closes the window as a user does, and gives the exit status.
    pub fn close(self) -> Option<i32> {
        self.xdotool("key alt+F4");
        self.status()
    }

    /// Presses Ctrl-C on the terminal, and gives the exit status.
    pub fn interrupt(self) -> Option<i32> {
        self.process.signal("INT");
        self.status()
    }

    /// Waits for the process to end.
    pub fn status(mut self) -> Option<i32> {
        let status = eventually(|| self.process.0.try_wait().unwrap().ok_or_else(|| "the game has not ended".into()));
        assert!(!self.errors().contains("panicked"), "{}", self.errors());
        assert!(self.presenter_may_fail || !self.errors().contains("cannot draw"), "{}", self.errors());
        status.code()
    }
}
