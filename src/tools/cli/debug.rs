//! `sconce debug`: launching what the editor asks for.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use clap::Args;
use serde::Deserialize;
use serde_json::json;

use super::run::{Playback, read_recording};
use super::{GameFlags, Stop, new_game, on_game_thread, say, window};
use crate::engine::game::Options;
use crate::engine::project::{GamePath, Project};
use crate::hosts::desktop::DESKTOP;
use crate::hosts::session::{Command, News, Next, Plan, Session};
use crate::tools::debug::{Client, Debugged, Debugger, Setup, install_extension};
use crate::tools::live::messages::{Report, Tone};
use crate::tools::testing::{self, Bench, Totals, declarations};

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    game: GameFlags,
    /// Put the extension that VS Code needs in the game's .vscode folder, and stop
    #[arg(long)]
    vscode: bool,
}

/// The arguments of a launch request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Launch {
    /// A game's folder, or any Lua file of it. A spec is run as one.
    program: Option<PathBuf>,
    spec: Option<PathBuf>,
    filter: Option<String>,
    headless: Option<bool>,
    frames: Option<u64>,
    seed: Option<i64>,
    replay: Option<PathBuf>,
    save_dir: Option<PathBuf>,
    #[serde(default)]
    stop_on_entry: bool,
    #[serde(default)]
    no_debug: bool,
}

/// What is to be run.
struct Target {
    project: Project,
    options: Options,
    spec: Option<GamePath>,
    launch: Launch,
}

pub fn debug(Flags { game, vscode }: &Flags) -> Result<(), Stop> {
    if !vscode {
        return serve(game);
    }
    let folder = game.project()?.folder.ok_or(Stop::CouldNotStart("--vscode needs a game that is a folder".into()))?;
    let extension = install_extension(&folder).map_err(Stop::CouldNotStart)?;
    say(&format!(
        "Wrote {}. In VS Code, search the Extensions view for @recommended, install it, and press F5.",
        extension.display()
    ));
    Ok(())
}

fn serve(flags: &GameFlags) -> Result<(), Stop> {
    let (client, mut setup, mut target, mut is_configured) = (Client::listen(), Setup::default(), None, false);
    while !client.has_left() && (target.is_none() || !is_configured) {
        let Some(request) = client.next(Duration::MAX) else { return Ok(()) };
        let outcome = match request.command.as_str() {
            "launch" => open(&request.arguments, flags).map(|opened| target = Some(opened)).map(|()| json!({})),
            _ => setup.obey(&request),
        };
        client.respond(&request, outcome);
        is_configured |= request.command == "configurationDone";
        if request.command == "initialize" {
            client.event("initialized", json!({}));
        }
    }
    let Some(target) = target.filter(|_| !client.has_left()) else { return Ok(()) };
    (setup.stops_on_entry, setup.is_on) = (target.launch.stop_on_entry, !target.launch.no_debug);
    let outcome = if target.spec.is_some() { test(target, &client, setup) } else { play(target, &client, setup) };
    if let Err(Stop::Failed(message) | Stop::CouldNotStart(message)) = &outcome
        && !message.is_empty()
    {
        client.output("stderr", &format!("error: {message}\n"));
    }
    client.event("exited", json!({ "exitCode": u8::from(outcome.is_err()) }));
    client.event("terminated", json!({}));
    while let Some(request) = (!client.has_left()).then(|| client.next(Duration::MAX)).flatten() {
        client.respond(&request, Setup::default().obey(&request));
    }
    Ok(())
}

fn open(arguments: &serde_json::Value, flags: &GameFlags) -> Result<Target, String> {
    let launch = Launch::deserialize(arguments).map_err(|error| format!("the launch settings are wrong: {error}"))?;
    let program =
        launch.program.clone().or(launch.spec.clone().filter(|spec| spec.is_absolute() && flags.game.is_none()));
    let program = program.unwrap_or_else(|| flags.path().into());
    let program = program.canonicalize().map_err(|error| format!("cannot open {}: {error}", program.display()))?;
    // A file of a game's stands for the game, unless it is a whole project beside others.
    let mut games = program.ancestors().skip(1).filter(|folder| program.is_file() && Project::is_game(folder));
    let game =
        games.next().map(|folder| if folder.ends_with("scripts") { folder.parent().unwrap_or(folder) } else { folder });
    let flags = GameFlags {
        game: Some(game.unwrap_or(&program).into()),
        seed: launch.seed.or(flags.seed),
        save_dir: launch.save_dir.clone().or(flags.save_dir.clone()),
        ..flags.clone()
    };
    let message = |(Stop::Failed(message) | Stop::CouldNotStart(message))| message;
    let (project, replay) = (flags.project().map_err(message)?, launch.replay.as_deref().map(read_recording));
    let options = Options { replay: replay.transpose().map_err(message)?, ..flags.options() };
    let spec = match &launch.spec {
        Some(spec) => Some(
            find_spec(&project, &flags.path().join(spec))
                .ok_or_else(|| format!("the game has no spec {}", spec.display()))?,
        ),
        None => find_spec(&project, &program)
            .filter(|it| it.to_string().starts_with("spec/") || declarations::is_named_as_spec(it)),
    };
    Ok(Target { project, options, spec, launch })
}

fn find_spec(project: &Project, file: &Path) -> Option<GamePath> {
    let is_it = |spec: &GamePath| {
        let tops = [project.folder.as_deref(), project.source.location()].into_iter().flatten();
        tops.map(|top| top.join(spec.to_string())).any(|path| same_file::is_same_file(path, file).unwrap_or(false))
    };
    testing::spec_files(project).into_iter().find(is_it)
}

fn test(Target { project, options, spec, launch }: Target, client: &Arc<Client>, setup: Setup) -> Result<(), Stop> {
    let defaults = testing::Options::default();
    let selection = testing::Selection { filter: launch.filter, ..Default::default() };
    let options = testing::Options { seed: options.seed.unwrap_or(defaults.seed), selection, ..defaults };
    let outcomes = on_game_thread(|| {
        let mut bench = Bench::new(&project, &options, DESKTOP);
        let runtime = bench.runtime().map_err(|fault| Stop::Failed(fault.to_string()))?;
        client.clone().take_output(&runtime.output);
        let _debugger = Debugger::attach(client.clone(), setup, (&runtime, None), || {});
        Ok::<_, Stop>(bench.run(spec.as_ref()).suite.outcomes)
    })?;
    outcomes
        .iter()
        .filter_map(|outcome| outcome.failure(false))
        .for_each(|report| client.output("stderr", &(report + "\n")));
    let totals = Totals::of(&outcomes);
    client.output("console", &format!("{totals}\n"));
    match (totals.count(), totals.failed) {
        (0, _) => Err(Stop::CouldNotStart("no tests were run".into())),
        (_, 0) => Ok(()),
        _ => Err(Stop::Failed(String::new())),
    }
}

fn play(Target { project, options, launch, .. }: Target, client: &Arc<Client>, setup: Setup) -> Result<(), Stop> {
    let has_display =
        !cfg!(target_os = "linux") || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|it| std::env::var_os(it).is_some());
    let editor = client.clone();
    let plug_in = move |session: &mut Session, commands| {
        session.tool = Some(Box::new(Debugged::new(session, commands, editor, setup)))
    };
    if launch.headless.map_or(has_display, |headless| !headless) {
        let (options, playback) =
            (Options { has_window: true, ..options }, Playback { frames: launch.frames, ..Playback::default() });
        return window::play_with(project, options, &playback, false, Box::new(plug_in));
    }
    on_game_thread(|| {
        let mut session = Session::new(new_game(project, options)?, Plan { uncapped: true, frames: launch.frames });
        let ((sender, commands), began) = (channel(), Instant::now());
        plug_in(&mut session, sender);
        let started = session.game.start();
        session.begin(started);
        loop {
            commands.try_iter().for_each(|command| session.send(command));
            let next = session.tick(began.elapsed());
            session.take_news().iter().for_each(|news| pass_on(news, client));
            match next {
                Next::At(_) => {}
                Next::Command => session.send(commands.recv().unwrap_or(Command::Quit)),
                Next::Over => break,
            }
        }
        session.game.finish()?;
        if session.has_failed() { Err(Stop::Failed(String::new())) } else { Ok(()) }
    })
}

/// What a window would have shown of a reload.
fn pass_on(news: &News, client: &Client) {
    match if let News::Tool(report) = news { report.downcast_ref() } else { None } {
        Some(Report::Reloaded(Some(message))) if message.tone != Tone::Plain => {
            client.output("console", &format!("{}\n", message.text));
        }
        Some(Report::Banner(Some(problem))) => client.output("stderr", &format!("error: {problem}\n")),
        _ => {}
    }
}
