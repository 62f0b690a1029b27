//! Follows `docs/boids.md` as a reader would: its own code blocks, saved one by one into one running game.

use std::fs;

use crate::support::{Repl, Scratch, repository};

/// Measures of the flock, defined through the console so that the game's file holds only the tutorial's code.
const PROBES: [&str; 3] = [
    "function mean(field) local sum = vec2() for _, b in ipairs(boids) do sum = sum + b[field] end return sum / #boids end",
    "function spread(field) local sum = 0 for _, b in ipairs(boids) do sum = sum + b[field]:dist(mean(field)) end return sum / #boids end",
    "function state() local all = '' for _, b in ipairs(boids) do all = all .. ('%a %a %a %a '):format(b.position.x, b.position.y, b.velocity:unpack()) end return all end",
];

fn code_blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)).map(str::trim).collect()
}

/// The `function name` that a paragraph of code starts with, if it does.
fn function_defined(paragraph: &str) -> Option<&str> {
    paragraph.split('(').next().filter(|head| head.starts_with("function "))
}

struct Reader<'a> {
    repl: Repl,
    scratch: Scratch,
    steps: Vec<&'a str>,
    /// `main.lua`, split at its blank lines.
    paragraphs: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    /// Does step 1.
    fn start(page: &'a str) -> Reader<'a> {
        let steps = code_blocks(page, "lua");
        assert_eq!(steps.len(), 8, "each step has one block of Lua");
        let scratch = Scratch::with(&[("game.toml", code_blocks(page, "toml")[0]), ("main.lua", steps[0])]);
        let mut repl = scratch.repl();
        for probe in PROBES {
            repl.ask(probe);
        }
        Reader { repl, scratch, paragraphs: vec![steps[0]], steps }
    }

    /// Replaces the functions that the step shows again, adds the rest at the end, and saves.
    fn save(&mut self, step: usize) {
        for new in self.steps[step - 1].split("\n\n") {
            let name = function_defined(new);
            match self.paragraphs.iter_mut().find(|old| name.is_some() && function_defined(old) == name) {
                Some(old) => *old = new,
                None => self.paragraphs.push(new),
            }
        }
        self.scratch.write("main.lua", self.paragraphs.join("\n\n"));
        self.repl.ask(":reload");
    }

    /// Saves a step, and asserts that the boids of step 2 come through it untouched.
    #[track_caller]
    fn save_keeping_the_boids(&mut self, step: usize) {
        let before = self.repl.ask("state()");
        self.save(step);
        assert_eq!(self.repl.ask("state()"), before, "saving step {step} moved the boids");
        let same =
            "local n = 0 for i, b in ipairs(boids) do n = n + (b == originals[i] and 1 or 0) end print(n, #boids)";
        assert_eq!(self.repl.ask(same), "20\t20", "step {step} replaced the boids");
        self.repl.errors();
    }

    #[track_caller]
    fn play(&mut self, frames: u32) {
        self.repl.ask(&format!(":step {frames}"));
        assert_eq!(self.repl.errors(), "");
    }

    #[track_caller]
    fn number(&mut self, expression: &str) -> f64 {
        let answer = self.repl.ask(expression);
        answer.parse().unwrap_or_else(|_| panic!("{expression} gave {answer:?}: {}", self.repl.errors()))
    }

    fn picture(&mut self) -> image::RgbImage {
        self.repl.ask(":screenshot frame.png");
        image::open(self.scratch.path("frame.png")).unwrap().into_rgb8()
    }
}

#[test]
fn the_same_boids_live_through_every_step() {
    let page = fs::read_to_string(repository("docs/boids.md")).unwrap().replace("\r\n", "\n");
    let mut reader = Reader::start(&page);
    reader.play(1);
    let empty = reader.picture();
    assert_eq!(empty.dimensions(), (400, 400));
    assert!(empty.pixels().all(|pixel| pixel.0 == [220; 3]));

    reader.save(2);
    reader.repl.ask(":step 1");
    let error = reader.repl.errors();
    assert!(error.contains("main.lua:3") && error.contains("drawBoids"), "{error}");
    reader.repl.ask("originals = { table.unpack(boids) }");

    reader.save_keeping_the_boids(3);
    reader.play(1);
    let still = reader.picture();
    for boid in 1..=20 {
        let x = reader.number(&format!("boids[{boid}].position.x"));
        let y = reader.number(&format!("HEIGHT - boids[{boid}].position.y"));
        assert_eq!(still.get_pixel(x as u32, y as u32).0, [0; 3], "boid {boid} is drawn");
    }

    reader.save_keeping_the_boids(4);
    reader.play(30);
    assert!(reader.picture() == still, "rules that return zero move nothing");

    reader.save_keeping_the_boids(5);
    let stranger = "{ position = boids[1].position + vec2(3, 4) }";
    assert!(reader.number(&format!("separation({stranger}):dist(vec2(3, 4))")) < 1e-9);
    reader.play(10);

    reader.save_keeping_the_boids(6);
    let scattered = reader.number("spread('position')");
    reader.play(20);
    assert!(reader.number("spread('position')") < scattered / 2.0, "cohesion gathers the flock");

    reader.save_keeping_the_boids(7);
    let swarming = reader.number("spread('velocity')");
    reader.play(120);
    assert!(reader.number("spread('velocity')") < swarming / 2.0, "alignment calms the flock");

    reader.save_keeping_the_boids(8);
    reader.repl.ask("input.mouse = function() return 5000, 200 end");
    let drift = reader.number("mean('velocity').x");
    reader.play(30);
    let gained = reader.number("mean('velocity').x") - drift;
    assert!((gained - 3.0).abs() < 0.5, "30 pulls of 0.1 gave the flock {gained}");
}
