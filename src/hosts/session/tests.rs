//! Sessions played with made-up times.

use super::*;
use crate::engine::game::Options;
use crate::engine::game::Value;
use crate::engine::host::Host;
use crate::engine::input::Button;
use crate::engine::project::Project;

const COUNTER: &str = "n = 0 function draw() n = n + 1 if n == bad then error('bad frame') end end";

type Request = fn(&mut Session);

/// A tool whose requests are functions.
struct Hand;

impl Tool for Hand {
    fn obey(&mut self, session: &mut Session, request: Parcel) {
        request.downcast::<Request>().unwrap()(session);
    }

    fn hear(&mut self, _: &mut Session, _: Happening) {}
}

/// A game at 50 frames a second.
struct Play {
    session: Session,
    _folder: tempfile::TempDir,
}

impl Play {
    fn new(source: &str, plan: Plan) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("main.lua"), source).unwrap();
        std::fs::write(folder.path().join("game.toml"), "fps = 50\nsize = [8, 8]").unwrap();
        let options = Options { save_dir: Some(folder.path().join(".saves")), ..Options::default() };
        let mut game = Game::new(Project::open(folder.path()).unwrap(), options, Host::default(), Vec::new()).unwrap();
        game.start().unwrap();
        Self { session: Session::new(game, plan), _folder: folder }
    }

    fn ask(&mut self, request: Request) {
        self.session.tool = Some(Box::new(Hand));
        self.session.send(Command::Tool(Box::new(request)));
    }

    /// Ticks until the session has no more to do at this time.
    fn at(&mut self, milliseconds: u64) -> Next {
        let now = Duration::from_millis(milliseconds);
        let mut ticks = (0..1000).map(|_| self.session.tick(now));
        ticks.find(|next| *next != Next::At(now)).expect("the session comes to rest")
    }

    fn number(&mut self, expression: &str) -> i64 {
        match self.session.game.eval(expression).unwrap()[..] {
            [Value::Integer(number)] => number,
            ref other => panic!("{expression} is {other:?}"),
        }
    }

    /// Whether each error since the last call was a repeated one.
    fn failures(&mut self) -> Vec<bool> {
        let repeated = |news| if let News::Failed { repeated, .. } = news { Some(repeated) } else { None };
        self.session.take_news().into_iter().filter_map(repeated).collect()
    }
}

fn at(milliseconds: u64) -> Next {
    Next::At(Duration::from_millis(milliseconds))
}

#[test]
fn a_tick_says_when_the_next_frame_is_due_and_an_early_one_runs_none() {
    let mut play = Play::new(COUNTER, Plan::default());
    assert_eq!([1000, 1019, 1025].map(|now| play.at(now)), [at(1020), at(1020), at(1040)]);
    assert_eq!(play.number("n"), 2);
}

#[test]
fn late_ticks_do_not_slow_the_rate() {
    let mut play = Play::new(COUNTER, Plan::default());
    for now in (0..10_000).step_by(7) {
        play.at(now);
    }
    assert_eq!(play.number("n"), 500);
}

#[test]
fn an_hour_asleep_costs_three_frames() {
    let mut play = Play::new(COUNTER, Plan::default());
    play.at(0);
    assert_eq!(play.at(3_600_000), at(3_600_020));
    assert_eq!(play.number("n"), 2 + 3);
}

#[test]
fn a_pause_waits_for_a_command_and_is_not_made_up_for() {
    let mut play = Play::new(COUNTER, Plan::default());
    play.at(0);
    play.ask(|session| session.set_paused(true));
    assert_eq!([10, 5000].map(|now| play.at(now)), [Next::Command; 2]);
    play.ask(|session| session.set_paused(false));
    assert_eq!((play.at(9000), play.number("n")), (at(9020), 2));
}

#[test]
fn stepping_takes_a_tick_for_each_frame_and_later_commands_wait() {
    let mut play = Play::new(COUNTER, Plan::default());
    play.ask(|session| session.set_paused(true));
    play.ask(|session| session.step(3));
    play.ask(|session| drop(session.game.eval("seen = n")));
    let counts = [(); 5].map(|()| (play.session.tick(Duration::ZERO), play.number("n")));
    assert_eq!(counts, [0, 0, 1, 2, 3].map(|n| (at(0), n)));
    assert_eq!((play.at(0), play.number("seen")), (Next::Command, 3));
}

#[test]
fn an_error_ends_the_steps_and_its_frame_is_not_shown() {
    let mut play = Play::new(&format!("bad = 2 {COUNTER}"), Plan::default());
    play.ask(|session| session.step(5));
    assert_eq!((play.at(0), play.number("n")), (Next::Command, 2));
    assert!(matches!(play.session.take_news()[..], [News::Frame(_), News::Failed { repeated: false, .. }]));
    play.ask(Session::recover);
    assert_eq!((play.at(700), play.number("n")), (at(720), 3));
}

#[test]
fn an_error_is_a_repeated_one_until_a_frame_succeeds() {
    let mut play = Play::new("n = 0 function draw() n = n + 1 assert(n == 3) end", Plan::default());
    play.at(0);
    for now in [100, 200] {
        play.ask(Session::recover);
        play.at(now);
    }
    play.at(220);
    assert_eq!(play.failures(), [false, true, false]);
}

#[test]
fn a_frame_count_or_an_error_ends_a_counted_run() {
    for (bad, frames) in [(0, 10), (4, 4)] {
        let mut play = Play::new(&format!("bad = {bad} {COUNTER}"), Plan { uncapped: true, frames: Some(10) });
        assert_eq!((play.at(0), play.number("n")), (Next::Over, frames));
    }
}

#[test]
fn input_and_gamepads_reach_the_frame_of_the_same_tick() {
    let source = "function draw() n = (input.pressed('a') and 1 or 0) + (input.pressed('b') and 2 or 0) end";
    let mut play = Play::new(source, Plan::default());
    let down = |name| Event::Down(Button::named(name).unwrap());
    play.session.gamepads = Some(Box::new(move |_, _| vec![down("b")]));
    play.session.send(Command::Input(down("a")));
    assert_eq!((play.session.tick(Duration::ZERO), play.number("n")), (at(20), 3));
    play.session.send(Command::Quit);
    assert_eq!(play.at(1), Next::Over);
}
