//! Who is stopped for being slow, and who is not. These go by the processor time that a game has had.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::support::{Finished, SCONCE, Scratch};

fn start(command: &mut Command) -> Child {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

#[track_caller]
fn wait_until_it_has_worked(child: &mut Child, seconds: f64) {
    let worked = |id: u32| {
        let fields = fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
        let times = fields.rsplit(')').next().unwrap().split(' ').skip(12).take(2);
        times.map(|hundredths| hundredths.parse::<f64>().unwrap()).sum::<f64>() / 100.0
    };
    while worked(child.id()) < seconds {
        assert_eq!(child.try_wait().unwrap(), None, "the game has ended");
        thread::sleep(Duration::from_millis(20));
    }
}

fn signal(child: &Child, signal: i32) {
    // SAFETY: the call only sends a signal, to a child that has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

#[test]
fn setup_has_longer_than_a_frame() {
    let game = Scratch::main("function setup() print('begun') while true do end end");
    let mut child = start(game.command("run").arg("--headless"));
    wait_until_it_has_worked(&mut child, 6.0);
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
fn a_shipped_game_has_no_limit_and_still_closes() {
    let source = "function draw() if ElapsedTime > 3 then print('begun') while true do end end end
        function willClose() saveText('closed', 'yes') end";
    let game = Scratch::main(source);
    game.sconce("ship game --out out").ok();
    let mut child =
        start(game.at_home(Command::new(game.path("out/game"))).args(["--headless", "--save-dir", "saves"]));
    wait_until_it_has_worked(&mut child, 6.0);
    signal(&child, libc::SIGTERM);
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), String::from_utf8_lossy(&ended.stderr).as_ref()), (Some(130), ""));
    assert!(game.path("saves/files/closed").exists() && !game.path("saves/error.log").exists());
}

#[test]
fn time_spent_waiting_for_a_core_does_not_count() {
    let game = Scratch::main("function draw() print('begun') while true do end end");
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let cores = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap().trim();
    let on_one_core = |_| {
        let mut command = game.at_home(Command::new("taskset"));
        start(command.args(["-c", cores.split([',', '-']).next().unwrap(), SCONCE, "run", "game", "--headless"]))
    };
    let mut children: Vec<Child> = (0..4).map(on_one_core).collect();
    children.iter_mut().for_each(|child| wait_until_it_has_worked(child, 2.0));
    children.iter_mut().for_each(|child| drop(child.kill().and_then(|()| child.wait())));
}

#[test]
fn an_endless_loop_that_mostly_draws_is_stopped() {
    let game = Scratch::main("function draw() fill(255, 9) while true do ellipse(500, 400, 900) end end");
    game.run(1).fails(1, &["the frame ran for more than 5 seconds"]);
}

#[test]
fn a_hang_up_ends_a_run_unless_it_is_under_nohup() {
    let game = Scratch::main("print('begun')");
    let mut child =
        start(game.at_home(Command::new("nohup")).args([SCONCE, "run", "game", "--headless"]).stdin(Stdio::null()));
    signal(&child, libc::SIGHUP);
    wait_until_it_has_worked(&mut child, 0.5);
    child.kill().and_then(|()| child.wait()).unwrap();

    game.write("main.lua", "print('begun') function willClose() saveText('closed', 'yes') end");
    let mut child =
        start(game.at_home(Command::new("env")).args(["--default-signal=HUP", SCONCE, "run", "game", "--headless"]));
    signal(&child, libc::SIGHUP);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    game.write("main.lua", "print(readText('closed'))");
    assert_eq!(Finished::ok(game.sconce("run game --headless --frames 0")), "yes\n");
}
