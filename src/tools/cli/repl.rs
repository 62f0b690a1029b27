//! `sconce repl`: a console on a game that has no window.

use std::cell::RefCell;
use std::io::{BufRead, IsTerminal, Write};
use std::rc::Rc;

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
use crate::engine::project::text;
use crate::engine::suggest;

const HELP: &str = "\
Type Lua to run it in the game's globals, or:
  :step N            run N frames (1 if left out)
  :reload            apply the files that have changed
  :restart           start the game again
  :screenshot FILE   save the frame as a PNG
  :quit              leave, as the end of input does";

pub fn repl(flags: &GameFlags) -> Result<(), Stop> {
    let mut game = new_game(flags.project_or_dungeon()?, flags.options())?;
    save_on_interrupt(&game);
    report(game.start());
    let game = Rc::new(RefCell::new(game));
    if std::io::stdin().is_terminal() {
        read_terminal(&game).map_err(|error| Stop::Failed(format!("cannot read the terminal: {error}")))?;
    } else {
        let mut lines = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.all(|line| obey(&mut game.borrow_mut(), &text::decode(&line), false));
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
    let line = line.trim();
    let (command, argument) =
        line.split_once(char::is_whitespace).map_or((line, ""), |(first, rest)| (first, rest.trim()));
    match command {
        ":quit" => return false,
        ":help" => eprintln!("{HELP}"),
        ":step" => match if argument.is_empty() { Ok(1) } else { argument.parse() } {
            Ok(frames) => step(game, frames),
            Err(_) => eprintln!("error: :step needs a number of frames, got '{argument}'"),
        },
        ":reload" => report(game.reload().map(|reload| {
            let advice = if reload.needs_restart { "\n  :restart starts the game again" } else { "" };
            eprintln!("{reload}{advice}");
        })),
        ":restart" => report(game.restart()),
        ":screenshot" if argument.is_empty() => {
            eprintln!("error: :screenshot needs the name of a PNG file to write")
        }
        ":screenshot" => report(game.screenshot(argument.as_ref())),
        _ if command.starts_with(':') && !command.starts_with("::") => {
            let hint = suggest::hint(command, [":quit", ":help", ":step", ":reload", ":restart", ":screenshot"]);
            eprintln!("error: there is no command {command}{hint}; :help lists them");
        }
        _ => report(game.eval_to_text(line, interactive).map(|text| {
            text.iter().for_each(|text| game.output().print(format!("{text}\n").as_bytes()));
        })),
    }
    let _ = std::io::stdout().flush();
    true
}

fn step(game: &mut Game, frames: u64) {
    let known = game.error().map(|error| error.headline());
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
        Ok(self.0.borrow().completions(&line[..cursor]))
    }
}

impl Validator for LineHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let unfinished = self.0.borrow().is_unfinished(context.input());
        Ok(if unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Hinter for LineHelper {
    type Hint = String;
}

impl Highlighter for LineHelper {}
impl Helper for LineHelper {}
