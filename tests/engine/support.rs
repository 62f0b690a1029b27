//! Games in temporary folders, and ways to run the binary on them.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::TempDir;

pub const SCONCE: &str = env!("CARGO_BIN_EXE_sconce");

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The binary, with no display to find.
pub fn sconce() -> Command {
    let mut command = Command::new(SCONCE);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").stdin(Stdio::null());
    command
}

/// How a command ended.
#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Finished {
        let output = command.output().expect("the command starts");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        Finished { status: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    /// Asserts status 0, and gives standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "stdout:\n{}\nstderr:\n{}", self.out, self.err);
        self.out
    }

    /// Asserts the status, and that each of `texts` is on standard output or standard error.
    #[track_caller]
    pub fn fails(self, status: i32, texts: &[&str]) -> Finished {
        let all = format!("stdout:\n{}\nstderr:\n{}", self.out, self.err);
        assert_eq!(self.status, Some(status), "{all}");
        assert!(!self.err.contains("panicked"), "{all}");
        for text in texts {
            assert!(self.out.contains(text) || self.err.contains(text), "no {text:?} in\n{all}");
        }
        self
    }
}

/// A scratch folder that holds `game/` and, once something is saved, `saves/`.
pub struct Scratch(TempDir);

impl Scratch {
    /// A game with these files, by path from the game's folder.
    pub fn with(files: &[(&str, &str)]) -> Scratch {
        let scratch = Scratch(tempfile::tempdir().expect("there is a temporary folder"));
        fs::create_dir(scratch.game()).unwrap();
        files.iter().for_each(|(path, text)| scratch.write(path, text));
        scratch
    }

    /// A game of one `main.lua`.
    pub fn main(source: &str) -> Scratch {
        Scratch::with(&[("main.lua", source)])
    }

    /// A copy of a folder of the repository.
    pub fn copy_of(folder: &str) -> Scratch {
        let scratch = Scratch::with(&[]);
        copy_folder(&repository(folder), &scratch.game());
        scratch
    }

    /// The game whose spec calls the whole API with odd values.
    pub fn odd_values() -> Scratch {
        let game = Scratch::copy_of("tests/odd_values");
        let mut stubs: Vec<_> =
            fs::read_dir(repository("src/engine/stubs")).unwrap().map(|file| file.unwrap().path()).collect();
        stubs.sort();
        game.write("stubs.txt", stubs.iter().map(|file| fs::read_to_string(file).unwrap()).collect::<String>());
        game
    }

    /// A path beside the game's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn game(&self) -> PathBuf {
        self.path("game")
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let file = self.game().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, contents).unwrap();
    }

    /// Replaces the first `old` in a file of the game.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.game().join(path)).unwrap();
        assert!(text.contains(old), "{path} does not hold {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Makes a command run in the scratch folder, which is also its user's home.
    pub fn at_home(&self, mut command: Command) -> Command {
        command.current_dir(self.0.path()).env("HOME", self.0.path()).env("XDG_DATA_HOME", self.path("data"));
        command.env_remove("XDG_CONFIG_HOME").env_remove("XDG_CACHE_HOME");
        command
    }

    /// Runs `sconce` at home, with these words.
    pub fn sconce(&self, words: &str) -> Finished {
        Finished::of(self.at_home(sconce()).args(words.split(' ')))
    }

    /// `sconce VERB game --save-dir saves`, run in the scratch folder.
    pub fn command(&self, verb: &str) -> Command {
        let mut command = self.at_home(sconce());
        command.args([verb, "game", "--save-dir", "saves"]);
        command
    }

    /// Runs headless for some frames, with seed 1.
    pub fn run(&self, frames: u32) -> Finished {
        Finished::of(self.command("run").args(["--headless", "--seed", "1", "--frames", &frames.to_string()]))
    }

    pub fn test(&self, flags: &[&str]) -> Finished {
        Finished::of(self.command("test").args(flags))
    }

    /// Starts `sconce repl` with seed 1, and waits until the game has loaded.
    pub fn repl(&self) -> Repl {
        let errors = self.path("repl-errors.txt");
        let mut command = self.command("repl");
        command.args(["--seed", "1"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(fs::File::create(&errors).unwrap()).spawn().expect("the command starts");
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut repl = Repl { child, output, errors, errors_read: 0 };
        repl.ask("");
        repl
    }
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// A running `sconce repl`.
pub struct Repl {
    child: Child,
    output: BufReader<ChildStdout>,
    errors: PathBuf,
    errors_read: usize,
}

impl Repl {
    /// Sends a line, and gives what it printed, trimmed.
    #[track_caller]
    pub fn ask(&mut self, line: &str) -> String {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}\n'<<done>>'").unwrap();
        let mut answer = String::new();
        while !answer.trim_end().ends_with("<<done>>") {
            assert_ne!(self.output.read_line(&mut answer).unwrap(), 0, "the repl ended at {line:?}: {}", self.errors());
        }
        answer.trim_end().trim_end_matches("<<done>>").trim().into()
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Ends the input, and waits until the game has written its saves.
    pub fn finish(mut self) {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success());
    }

    /// What has gone to standard error since this was last called.
    pub fn errors(&mut self) -> String {
        let all = fs::read(&self.errors).unwrap();
        let start = std::mem::replace(&mut self.errors_read, all.len());
        String::from_utf8_lossy(&all[start..]).into()
    }
}

impl Drop for Repl {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
