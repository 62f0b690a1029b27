//! Sound through a private PulseAudio, which comes and goes.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::Scratch;
use crate::window::desktop::{Desktop, Process, Window, eventually};
use crate::window::desktop_with;

/// Steady levels: music on the left, and a loop on the right.
const GAME: &str = "
    local function level(value) return soundbuffer(string.pack('<i2', value):rep(4800), FORMAT_MONO16, 48000) end
    function setup()
      music(level(8192), true, 1, -1)
      sound(level(4096), 1, 1, 1, true)
    end";
const LEVELS: [i16; 2] = [8192, 4096];

/// Leaves `command` no sound system but the server in `scratch`.
fn confine<'a>(command: &'a mut Command, scratch: &Scratch) -> &'a mut Command {
    command.env("HOME", scratch.path("")).env("XDG_RUNTIME_DIR", scratch.path("")).env_remove("XDG_CONFIG_HOME");
    command.env("PULSE_SERVER", format!("unix:{}", scratch.path("pulse.socket").display()));
    command.env("ALSA_CONFIG_PATH", "/dev/null").env("JACK_DEFAULT_SERVER", format!("none-{}", std::process::id()))
}

fn start_server(scratch: &Scratch) -> Process {
    let socket = scratch.path("pulse.socket");
    let mut server = Command::new("pulseaudio");
    server.args(["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--realtime=no"]);
    server.args(["-L", "module-null-sink sink_name=speakers rate=48000 format=s16le norewinds=1", "-L"]);
    server.arg(format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()));
    server.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:");
    let server = Process::start(confine(&mut server, scratch).stdout(Stdio::null()).stderr(Stdio::null()));
    eventually(|| std::os::unix::net::UnixStream::connect(&socket).map_err(|error| error.to_string()));
    server
}

#[track_caller]
fn hears_both(scratch: &Scratch) {
    let mut record = Command::new("parec");
    record.args(["--device=speakers.monitor", "--format=s16le", "--rate=48000", "--channels=2", "--latency-msec=50"]);
    let mut recorder = Process::start(confine(&mut record, scratch).stdout(Stdio::piped()));
    eventually(|| {
        let mut bytes = [0; 4 * 4800];
        recorder.output().read_exact(&mut bytes).expect("the server records");
        let last = [4, 2].map(|back| i16::from_le_bytes(bytes[bytes.len() - back..][..2].try_into().unwrap()));
        // Samples are rounded on their way through floating point.
        let is_right = last.iter().zip(LEVELS).all(|(heard, level)| heard.abs_diff(level) <= 1);
        if is_right { Ok(()) } else { Err(format!("the speakers give {last:?}")) }
    });
}

fn play(desktop: &Desktop) -> Window<'_> {
    let window = desktop.play_with(confine(&mut desktop.command(), &desktop.scratch));
    window.sees("music.currentTime > 0", "true");
    window
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn music_and_loops_go_on_after_the_sound_server_restarts() {
    let desktop = desktop_with(GAME);
    let server = start_server(&desktop.scratch);
    let window = play(&desktop);
    hears_both(&desktop.scratch);
    drop(server);
    let server = start_server(&desktop.scratch);
    hears_both(&desktop.scratch);
    drop(server);
    assert_eq!(window.close(), Some(0));
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn a_sound_server_that_comes_late_is_found_with_nothing_leaked_or_printed() {
    let desktop = desktop_with(GAME);
    let window = play(&desktop);
    // By now the game has looked for speakers more than once.
    window.sees("ElapsedTime > 2.5", "true");
    // Each PulseAudio context holds one of these.
    let is_pool =
        |file: &fs::DirEntry| fs::read_link(file.path()).is_ok_and(|to| to.to_string_lossy().contains("pulseaudio"));
    eventually(|| {
        match fs::read_dir(format!("/proc/{}/fd", window.pid())).unwrap().flatten().filter(is_pool).count() {
            0 => Ok(()),
            count => Err(format!("{count} contexts have leaked")),
        }
    });
    let _server = start_server(&desktop.scratch);
    hears_both(&desktop.scratch);
    assert_eq!(window.errors(), "");
}
