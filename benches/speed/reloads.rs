//! The time from saving a file to the frame that runs it, in a window at the game's own pace.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::Result;
use crate::stage::Stage;

const SAVES: u32 = 20;

/// A game that prints `shown` on each frame, and an edit to one of its files after which that is the save's number.
pub struct Edit {
    pub name: &'static str,
    file: &'static str,
    /// What is replaced in the file. If it is empty, the whole file is.
    old: &'static str,
    /// `@` stands for the save's number.
    new: &'static str,
    start: &'static str,
    shown: &'static str,
    /// How many more files the game has, each with a subclass of the global `Base`.
    subclasses: usize,
}

const MODULE: Edit = Edit {
    name: "reload: a small file",
    file: "edited.lua",
    old: "",
    new: "return { get = function() return @ end }",
    start: "local edited = require 'edited'",
    shown: "edited.get()",
    subclasses: 0,
};
const OBJECTS: &str = "local edited, all = require 'edited', {} for i = 1, 100000 do all[i] = edited(i) end";

const BASE_METHOD: Edit = Edit {
    name: "reload: a new base method, 500 files",
    new: "Base = class() function Base:get@() end Base.last = @",
    start: "require 'edited'",
    shown: "Last.last",
    subclasses: 500,
    ..MODULE
};

pub const EDITS: [Edit; 7] = [
    MODULE,
    BASE_METHOD,
    Edit { name: "reload: a new base method, 2,000 files", subclasses: 2000, ..BASE_METHOD },
    Edit {
        name: "reload: the start-up of 100,000 objects",
        new: "local Thing = class() Thing.last = @ return Thing",
        start: OBJECTS,
        shown: "all[#all].last",
        ..MODULE
    },
    Edit {
        name: "reload: the dungeon's monster table",
        file: "monsters.lua",
        old: "name = \"Pink Slime\"",
        new: "name = \"@\"",
        start: "require 'dungeon' local monsters = require 'monsters'",
        shown: "monsters[1].name",
        ..MODULE
    },
    Edit {
        name: "reload: a method of 100,000 objects",
        new: "local Thing = class() function Thing:get() return @ end return Thing",
        start: OBJECTS,
        shown: "all[#all]:get()",
        ..MODULE
    },
    Edit {
        name: "reload: 100,000 live closures",
        new: "return function(i) return { get = function() return i and @ end } end",
        start: OBJECTS,
        shown: "all[#all].get()",
        ..MODULE
    },
];

impl Edit {
    /// The milliseconds that each save took to show.
    pub fn time(&self, stage: &Stage) -> Result<Vec<f64>> {
        let Edit { file, old, new, start, shown, subclasses, .. } = self;
        let game = stage.beside_dungeon(&format!(
            "{start}\nfor i = 1, {subclasses} do Last = require('sub' .. i) end
            local before = draw\nfunction draw() if before then before() end print({shown}) end"
        ))?;
        for number in 1..=*subclasses {
            fs::write(
                game.join(format!("sub{number}.lua")),
                "local Sub = class(Base) function Sub:f() end return Sub",
            )?;
        }
        let original = if old.is_empty() { String::new() } else { fs::read_to_string(game.join(file))? };
        let save =
            |number: u32| fs::write(game.join(file), original.replacen(old, &new.replace('@', &number.to_string()), 1));
        save(0)?;
        // So that it ends, should a save never show.
        let mut command = stage.sconce("run", &game);
        command.args(["--frames", "3600"]).stdin(Stdio::null()).stderr(Stdio::null());
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().expect("it is piped")).lines().map_while(|line| line.ok());
        let mut wait_for = |number: u32| lines.find(|line| *line == number.to_string()).ok_or("a save never showed");
        wait_for(0)?;
        let mut times = Vec::new();
        for number in 1..=SAVES {
            // Saves fall at every point of a frame.
            sleep(Duration::from_millis(200 + u64::from(number)));
            let saved = Instant::now();
            save(number)?;
            wait_for(number)?;
            times.push(saved.elapsed().as_secs_f64() * 1000.0);
        }
        child.kill()?;
        child.wait()?;
        Ok(times)
    }
}
