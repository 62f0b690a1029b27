//! The `:` commands. Parsing, `:help` and "did you mean" all follow from one table.

use std::path::PathBuf;

use crate::engine::suggest;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Step(u64),
    Pause,
    Resume,
    Reload,
    Restart,
    Replay,
    Rewind(u64),
    Forward(u64),
    Keep(Option<String>),
    Profile(u64),
    File(Option<String>),
    Screenshot(Option<PathBuf>),
    Gif(Option<PathBuf>),
    Help,
    Quit,
}

/// Where a line was typed.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Repl,
    /// Either console of a game that has a window.
    Window,
}

struct Entry {
    name: &'static str,
    takes: Takes,
    does: &'static str,
    needs_window: bool,
}

/// What follows a command's name, and how that makes the command.
enum Takes {
    Nothing(Command),
    /// A number of frames, and what that is if it is left out.
    Frames(fn(u64) -> Command, u64),
    Name(fn(Option<String>) -> Command),
    File(fn(Option<PathBuf>) -> Command),
}

const fn anywhere(name: &'static str, takes: Takes, does: &'static str) -> Entry {
    Entry { name, takes, does, needs_window: false }
}

const fn in_window(name: &'static str, takes: Takes, does: &'static str) -> Entry {
    Entry { name, takes, does, needs_window: true }
}

static COMMANDS: &[Entry] = &[
    anywhere(":step", Takes::Frames(Command::Step, 1), "run N frames (1 if left out)"),
    in_window(":pause", Takes::Nothing(Command::Pause), "stop running frames"),
    in_window(":resume", Takes::Nothing(Command::Resume), "go on after a pause or an error"),
    anywhere(":reload", Takes::Nothing(Command::Reload), "apply the files that have changed"),
    anywhere(":restart", Takes::Nothing(Command::Restart), "start the game again"),
    in_window(":replay", Takes::Nothing(Command::Replay), "start again, and replay the input so far"),
    anywhere(":rewind", Takes::Frames(Command::Rewind, 1), "go back N frames"),
    anywhere(":forward", Takes::Frames(Command::Forward, 1), "play N frames of the input that followed"),
    anywhere(":keep", Takes::Name(Command::Keep), "write the run so far as spec/NAME_spec.lua"),
    anywhere(":profile", Takes::Frames(Command::Profile, 60), "run N frames, and list the costliest functions"),
    anywhere(":file", Takes::Name(Command::File), "put this file's locals before other names"),
    anywhere(":screenshot", Takes::File(Command::Screenshot), "save the frame as a PNG"),
    anywhere(":gif", Takes::File(Command::Gif), "save the last seconds as a GIF"),
    anywhere(":help", Takes::Nothing(Command::Help), "list these commands"),
    anywhere(":quit", Takes::Nothing(Command::Quit), "end the game"),
];

impl Entry {
    fn works_in(&self, place: Place) -> bool {
        place == Place::Window || !self.needs_window
    }

    fn usage(&self) -> String {
        let argument = match self.takes {
            Takes::Nothing(_) => "",
            Takes::Frames(..) => " N",
            Takes::Name(_) => " NAME",
            Takes::File(_) => " FILE",
        };
        format!("{}{argument}", self.name)
    }

    fn read(&self, argument: &str) -> Result<Command, String> {
        let refusal = |wanted: &str| format!("{} {wanted}, got '{argument}'", self.name);
        match (&self.takes, argument) {
            (Takes::Nothing(command), "") => Ok(command.clone()),
            (Takes::Nothing(_), _) => Err(refusal("takes no argument")),
            (Takes::Name(make), name) => Ok(make((!name.is_empty()).then(|| name.into()))),
            (Takes::Frames(make, default), "") => Ok(make(*default)),
            (Takes::Frames(make, _), count) => count.parse().map(make).map_err(|_| refusal("needs a number of frames")),
            (Takes::File(make), file) => Ok(make((!file.is_empty()).then(|| file.into()))),
        }
    }
}

/// The command that `line` gives, or what is wrong with it. `None` if the line is Lua, as a `::label::` is.
pub fn parse(line: &str, place: Place) -> Option<Result<Command, String>> {
    let line = Some(line.trim()).filter(|line| line.starts_with(':') && !line.starts_with("::"))?;
    let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    Some(match COMMANDS.iter().find(|entry| entry.name == name) {
        Some(entry) if entry.works_in(place) => entry.read(argument.trim()),
        Some(_) => Err(format!("{name} needs a window: use it in `sconce run`")),
        None => {
            let hint = suggest::hint(name, offered(place).map(|entry| entry.name));
            Err(format!("there is no command {name}{hint}; :help lists them"))
        }
    })
}

pub fn help(place: Place) -> String {
    let rows: String = offered(place).map(|entry| format!("\n  {:18} {}", entry.usage(), entry.does)).collect();
    format!("Type Lua to run it in the game, or:{rows}")
}

fn offered(place: Place) -> impl Iterator<Item = &'static Entry> {
    COMMANDS.iter().filter(move |entry| entry.works_in(place))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_a_command_with_its_argument_or_else_lua() {
        let read = |line| parse(line, Place::Window).map(Result::unwrap);
        assert_eq!([":step", " :step\t12 "].map(read), [1, 12].map(|frames| Some(Command::Step(frames))));
        assert_eq!(read(":screenshot my frame.png"), Some(Command::Screenshot(Some("my frame.png".into()))));
        assert_eq!(["::top:: n = 1", "hero:jump()", ""].map(read), [None, None, None]);
    }

    #[test]
    fn a_mistake_is_named() {
        for (line, problem) in [
            (":setp", "there is no command :setp (did you mean ':step'?); :help lists them"),
            (":step -1", ":step needs a number of frames, got '-1'"),
            (":restart now", ":restart takes no argument, got 'now'"),
            (":pause", ":pause needs a window: use it in `sconce run`"),
        ] {
            assert_eq!(parse(line, Place::Repl), Some(Err(problem.into())));
        }
    }

    #[test]
    fn help_lists_exactly_the_commands_that_work_there() {
        for place in [Place::Repl, Place::Window] {
            for entry in COMMANDS {
                let works = parse(entry.name, place).unwrap().is_ok();
                assert_eq!(help(place).contains(entry.name), works, "{}", entry.name);
            }
        }
    }
}
