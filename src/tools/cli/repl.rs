//! `sconce repl`: a console on a game that has no window.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{BufRead, IsTerminal, Write};
use std::rc::Rc;

use include_dir::Dir;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::MemHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::{GameFlags, INTERRUPTED, Stop, new_game};
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::engine::text;
use crate::tools::console::{self, Command, Console, Place};
use crate::tools::profile::Profiler;
use crate::tools::reload::game::reload_or_start;
use crate::tools::timeline::keep::Keepsake;
use crate::tools::timeline::{Clip, Timeline};

pub fn repl(flags: &GameFlags, dungeon: &'static Dir) -> Result<(), Stop> {
    let mut game = new_game(flags.project_or_dungeon(dungeon)?, flags.options())?;
    save_on_interrupt(&game);
    let console = Console::new(&game);
    report(game.start());
    let repl = Rc::new(RefCell::new(Repl { game, console, timeline: Timeline::default(), has_reloaded: false }));
    if std::io::stdin().is_terminal() {
        read_terminal(&repl).map_err(|error| Stop::Failed(format!("cannot read the terminal: {error}")))?;
    } else {
        let mut lines = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.all(|line| match text::decode(&line) {
            Ok(line) => repl.borrow_mut().obey(&line, false),
            Err(cause) => {
                eprintln!("error: the input {cause}");
                true
            }
        });
    }
    let Repl { game, timeline, .. } = &mut *repl.borrow_mut();
    timeline.return_to_present(game);
    report(game.finish());
    Ok(())
}

/// Makes Ctrl-C write the game's saves before the process ends.
fn save_on_interrupt(game: &Game) {
    let remote = game.remote();
    // This fails only if there is a handler already.
    let _ = crate::hosts::signals::on_interrupt(move || {
        remote.flush_saves();
        std::process::exit(INTERRUPTED);
    });
}

fn read_terminal(repl: &Rc<RefCell<Repl>>) -> rustyline::Result<()> {
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let mut editor = Editor::with_history(config, MemHistory::new())?;
    editor.set_helper(Some(LineHelper(repl.clone())));
    eprintln!("Sconce {}. Type Lua, or :help.", env!("CARGO_PKG_VERSION"));
    loop {
        match editor.readline("> ") {
            Ok(line) if !repl.borrow_mut().obey(&line, true) => return Ok(()),
            Ok(_) | Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(error),
        }
    }
}

struct Repl {
    game: Game,
    console: Console,
    timeline: Timeline,
    /// Whether an earlier moment of this run may have other code than the game has been given since.
    has_reloaded: bool,
}

impl Repl {
    /// Carries out one line, and says whether to read another. A person at a terminal gets tables spelt out.
    fn obey(&mut self, line: &str, interactive: bool) -> bool {
        report(match console::parse(line, Place::Repl) {
            Some(Ok(Command::Quit)) => return false,
            Some(command) => command.and_then(|command| self.run_command(command)),
            None => {
                let text = self.console.eval(&mut self.game, line.trim(), interactive);
                text.map(|text| text.iter().for_each(|text| self.answer(text))).map_err(|error| error.to_string())
            }
        });
        let _ = std::io::stdout().flush();
        true
    }

    fn answer(&self, text: &str) {
        self.game.output().print(format!("{text}\n").as_bytes());
    }

    fn run_command(&mut self, command: Command) -> Result<(), String> {
        let Repl { game, console, timeline, .. } = self;
        match command {
            Command::Step(frames) => self.step(frames, |_| {})?,
            Command::Profile(frames) => {
                let profiler = Profiler::start(game);
                let result = self.step(frames, |game| profiler.rasterise_frame(game));
                self.answer(&profiler.take_summary().to_string());
                result?;
            }
            Command::Rewind(frames) => {
                timeline.seek(game, game.position().saturating_sub(frames))?;
                self.say_position();
            }
            Command::Forward(frames) => self.forward(frames)?,
            Command::Reload => self.reload(true)?,
            Command::Restart => {
                timeline.return_to_present(game);
                let result = game.restart();
                if !matches!(result, Err(Error::Project(_))) {
                    (self.timeline, self.has_reloaded) = Default::default();
                }
                result.map_err(|error| error.to_string())?;
            }
            Command::Keep(name) => eprintln!("{}", Keepsake::of(game, name.as_deref())?.write()?.text),
            Command::File(name) => console.choose_file(game, name.as_deref())?,
            Command::Screenshot(Some(file)) => game.screenshot(&file).map_err(|error| error.to_string())?,
            Command::Screenshot(None) => return Err(":screenshot needs the name of a PNG file to write".into()),
            Command::Gif(Some(file)) => Clip::of(timeline, game, None)?.write(&file, &game.project)?,
            Command::Gif(None) => return Err(":gif needs the name of a GIF file to write".into()),
            Command::Help => eprintln!("{}", console::help(Place::Repl)),
            Command::Quit => unreachable!("it ends the reading of lines"),
            Command::Pause | Command::Resume | Command::Replay => unreachable!("the repl is not offered these"),
        }
        Ok(())
    }

    /// One that was not asked for is silent if nothing has changed.
    fn reload(&mut self, was_asked_for: bool) -> Result<(), String> {
        let reload = reload_or_start(&mut self.game).map_err(|error| error.to_string())?;
        if !reload.applied.is_empty() {
            self.timeline.mark_reload(&self.game);
            self.has_reloaded = true;
        }
        if was_asked_for || reload != Default::default() {
            eprintln!("{reload}{}", if reload.needs_restart { "\n  :restart starts the game again" } else { "" });
        }
        Ok(())
    }

    fn step(&mut self, frames: u64, after_each: impl Fn(&Game)) -> Result<(), String> {
        if self.timeline.is_visiting() && self.has_reloaded {
            report(self.reload(false));
        }
        self.timeline.take_over(&mut self.game);
        let known = self.game.error().map(|error| error.headline());
        self.game.undo_if_mended();
        match (0..frames).try_for_each(|_| self.run_frame().map(|()| after_each(&self.game))) {
            Err(Error::Script(error)) if known == Some(error.headline()) => {
                eprintln!("the game is still paused by the last error: mend it and :reload, or :restart");
                Ok(())
            }
            result => result.map_err(|error| error.to_string()),
        }
    }

    fn run_frame(&mut self) -> Result<(), Error> {
        let result = self.game.step();
        self.timeline.observe(&mut self.game);
        result
    }

    fn forward(&mut self, frames: u64) -> Result<(), String> {
        if !self.timeline.is_visiting() {
            return Err("there is no later input to play: :rewind first".into());
        }
        report(self.reload(false));
        self.game.undo_if_mended();
        for _ in 0..frames.min(self.timeline.span().1 - self.game.position()) {
            self.timeline.feed(&self.game);
            self.run_frame().map_err(|error| error.to_string())?;
        }
        self.say_position();
        if self.game.position() == self.timeline.span().1 {
            self.timeline.take_over(&mut self.game);
        }
        Ok(())
    }

    fn say_position(&self) {
        let (position, (first, last)) = (self.game.position(), self.timeline.span());
        eprintln!("at frame {position} of {last}{}", if position == first { ", the first that is kept" } else { "" });
        self.game.error().into_iter().for_each(|error| eprintln!("it stopped there on {}", error.headline()));
    }
}

fn report(result: Result<(), impl Display>) {
    if let Err(error) = result {
        eprintln!("error: {error}");
    }
}

/// Completes names, and asks for more lines while a statement is unfinished.
struct LineHelper(Rc<RefCell<Repl>>);

impl Completer for LineHelper {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let Repl { game, console, .. } = &*self.0.borrow();
        Ok(console.completions(game, &line[..cursor]))
    }
}

impl Validator for LineHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let unfinished = console::is_unfinished(&self.0.borrow().game, context.input());
        Ok(if unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Hinter for LineHelper {
    type Hint = String;
}

impl Highlighter for LineHelper {}
impl Helper for LineHelper {}
