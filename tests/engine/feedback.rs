//! `sconce test` as it goes: progress, `--watch`, the slowest tests and the paths in reports.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::Scratch;

/// A running `sconce test`, which is ended when this is dropped.
struct Running(Child, Receiver<String>);

impl Running {
    fn new(mut command: std::process::Command) -> Running {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || lines.into_iter().try_for_each(|line| sender.send(line)));
        Running(child, receiver)
    }

    fn line(&self) -> String {
        self.1.recv_timeout(Duration::from_secs(60)).expect("there is another line")
    }

    /// The names of the tests in the next run, with `!` after each that failed.
    fn next_run(&self) -> String {
        let name = |line: String| match line.strip_prefix("FAIL ") {
            Some(failure) => Some(format!("{}!", failure.rsplit(' ').next()?)),
            None => line.strip_prefix("ok   ").map(String::from),
        };
        let lines = std::iter::repeat_with(|| self.line()).take_while(|line| !line.contains(" passed, "));
        lines.filter_map(name).collect::<Vec<_>>().join(" ")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn checking(name: &str, check: &str) -> String {
    format!("_:test('{name}', function() {check} end)")
}

#[test]
fn watch_runs_what_failed_and_then_what_read_the_saved_file() {
    let game = Scratch::with(&[
        ("main.lua", "function draw() background(0) end"),
        ("rules.lua", "return 1"),
        ("data/words.txt", "one"),
        ("spec/a_spec.lua", &checking("a", "assert(require 'rules')")),
        ("spec/b_spec.lua", &checking("b", "assert(readText(asset .. 'data/words.txt') == 'one')")),
        ("spec/c_spec.lua", &checking("c", "play.start { size = { 2, 2 } } play.step() play.snapshot 'dark'")),
    ]);
    game.test(&["--update-snapshots"]).ok();
    let mut command = game.command("test");
    command.args(["--watch", "--verbose", "--junit", "game/junit.xml"]);
    let watch = Running::new(command);
    assert_eq!(watch.next_run(), "a b c");

    game.write("data/words.txt", "two");
    assert_eq!(watch.next_run(), "b!");
    game.write("rules.lua", "return 2");
    assert_eq!(watch.next_run(), "b! a");
    game.write("data/words.txt", "one");
    assert_eq!(watch.next_run(), "b");
    game.write("spec/d_spec.lua", checking("d", "assert(require 'data.late')"));
    assert_eq!(watch.next_run(), "d!");
    game.write("data/late.lua", "return 1");
    assert_eq!(watch.next_run(), "d b");
    game.write("spec/snapshots/c_spec/dark.png", "no picture");
    assert_eq!(watch.next_run(), "c!");
    game.edit("main.lua", "0", "0, 0, 0");
    assert_eq!(watch.next_run(), "c! a b d");
    fs::remove_file(game.game().join("rules.lua")).unwrap();
    assert!(watch.next_run().starts_with("c! a!"));
}

#[test]
fn a_failure_is_printed_before_its_file_has_ended() {
    let source = checking("early", "error 'now'") + &checking("endless", "while true do end");
    let game = Scratch::with(&[("main.lua", ""), ("spec/a_spec.lua", &source)]);
    let mut command = game.command("test");
    command.args(["--timeout", "1000"]);
    assert_eq!(Running::new(command).line(), "FAIL spec/a_spec.lua:1: early");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_progress_that_is_erased_before_each_report() {
    let game = Scratch::with(&[("main.lua", ""), ("spec/a_spec.lua", &checking("a", "error 'no'"))]);
    let mut script = game.at_home(std::process::Command::new("script"));
    script.args(["-qec", "\"$SCONCE\" test game", "/dev/null"]).env("SCONCE", crate::support::SCONCE);
    let out = crate::support::Finished::of(script.env("TERM", "xterm").env("NO_COLOR", "1")).fails(1, &[]).out;
    assert!(out.contains("0/1 files, 0 passed, 0 failed, 0 ignored, "), "{out:?}");
    let shown: Vec<&str> = out.lines().filter_map(|line| line.rsplit("\r\x1b[K").next()).collect();
    assert_eq!(shown[0], "FAIL spec/a_spec.lua:1: a");
    assert!(shown.last().unwrap().starts_with("0 passed, 1 failed, 0 ignored in "), "{out:?}");
    assert!(!game.test(&[]).out.contains(['\x1b', '\r']));
}

#[test]
fn the_slowest_tests_are_listed_by_their_times() {
    let source = ["a", "b", "c"].map(|name| checking(name, "assert(true)")).join("\n");
    let game = Scratch::with(&[("main.lua", ""), ("spec/a_spec.lua", &source)]);
    for (flag, count) in [("--slowest", 3), ("--slowest=2", 2)] {
        let out = game.test(&[flag]).ok();
        let time = |line: &str| line.split_once("s  spec/a_spec.lua:")?.0.trim().parse::<f64>().ok();
        let times: Vec<f64> = out.lines().filter_map(time).collect();
        assert!(times.len() == count && times.is_sorted_by(|a, b| a >= b), "{out}");
    }
}

#[test]
fn both_reports_give_paths_from_the_folder_that_the_command_runs_in() {
    for source in ["", "scripts/"] {
        let (main, test) = (format!("{source}main.lua"), checking("t", "assert(true)"));
        let game = Scratch::with(&[(&main, &test), ("spec/a_spec.lua", &test)]);
        game.test(&["--junit", "junit.xml", "--coverage"]).ok();
        let read = |name: &str| fs::read_to_string(game.path(name)).unwrap().replace('\\', "/");
        assert!(read("lcov.info").contains(&format!("SF:game/{main}\n")));
        for file in [&main, "spec/a_spec.lua"] {
            assert!(read("junit.xml").contains(&format!("file=\"game/{file}\"")), "{}", read("junit.xml"));
        }
    }
}
