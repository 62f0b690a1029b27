//! `sconce repl`: a console on a game that has no window.

use std::cell::RefCell;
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
use crate::tools::console::{self, Command, Place};
use crate::tools::reload::game::reload_or_start;

pub fn repl(flags: &GameFlags, dungeon: &'static Dir) -> Result<(), Stop> {
    let mut game = new_game(flags.project_or_dungeon(dungeon)?, flags.options())?;
    save_on_interrupt(&game);
    report(game.start());
    let game = Rc::new(RefCell::new(game));
    if std::io::stdin().is_terminal() {
        read_terminal(&game).map_err(|error| Stop::Failed(format!("cannot read the terminal: {error}")))?;
    } else {
        let mut lines = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.all(|line| match text::decode(&line) {
            Ok(line) => obey(&mut game.borrow_mut(), &line, false),
            Err(cause) => {
                eprintln!("error: the input {cause}");
                true
            }
        });
    }
    report(game.borrow_mut().finish());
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

fn read_terminal(game: &Rc<RefCell<Game>>) -> rustyline::Result<()> {
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let mut editor = Editor::with_history(config, MemHistory::new())?;
    editor.set_helper(Some(LineHelper(game.clone())));
    eprintln!("Sconce {}. Type Lua, or :help.", env!("CARGO_PKG_VERSION"));
    loop {
        match editor.readline("> ") {
            Ok(line) if !obey(&mut game.borrow_mut(), &line, true) => return Ok(()),
            Ok(_) | Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(error),
        }
    }
}

/// Carries out one line, and says whether to read another. A person at a terminal gets tables spelt out.
fn obey(game: &mut Game, line: &str, interactive: bool) -> bool {
    match console::parse(line, Place::Repl) {
        Some(Ok(Command::Quit)) => return false,
        Some(Ok(command)) => run_command(game, command),
        Some(Err(problem)) => eprintln!("error: {problem}"),
        None => report(console::eval_to_text(game, line.trim(), interactive).map(|text| {
            text.iter().for_each(|text| game.output().print(format!("{text}\n").as_bytes()));
        })),
    }
    let _ = std::io::stdout().flush();
    true
}

fn run_command(game: &mut Game, command: Command) {
    match command {
        Command::Step(frames) => step(game, frames),
        Command::Reload => report(reload_or_start(game).map(|reload| {
            let advice = if reload.needs_restart { "\n  :restart starts the game again" } else { "" };
            eprintln!("{reload}{advice}");
        })),
        Command::Restart => report(game.restart()),
        Command::Screenshot(Some(file)) => report(game.screenshot(&file)),
        Command::Screenshot(None) => eprintln!("error: :screenshot needs the name of a PNG file to write"),
        Command::Help => eprintln!("{}", console::help(Place::Repl)),
        Command::Quit => unreachable!("it ends the reading of lines"),
        Command::Pause | Command::Resume | Command::Replay => unreachable!("the repl is not offered these"),
    }
}

fn step(game: &mut Game, frames: u64) {
    let known = game.error().map(|error| error.headline());
    game.undo_if_mended();
    match (0..frames).try_for_each(|_| game.step()) {
        Err(Error::Script(error)) if known == Some(error.headline()) => {
            eprintln!("the game is still paused by the last error: mend it and :reload, or :restart");
        }
        result => report(result),
    }
}

fn report(result: Result<(), Error>) {
    if let Err(error) = result {
        eprintln!("error: {error}");
    }
}

/// Completes names, and asks for more lines while a statement is unfinished.
struct LineHelper(Rc<RefCell<Game>>);

impl Completer for LineHelper {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(console::completions(&self.0.borrow(), &line[..cursor]))
    }
}

impl Validator for LineHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let unfinished = console::is_unfinished(&self.0.borrow(), context.input());
        Ok(if unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Hinter for LineHelper {
    type Hint = String;
}

impl Highlighter for LineHelper {}
impl Helper for LineHelper {}
