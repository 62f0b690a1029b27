//! `sconce new`, `sconce ship`, and the games that it ships.

mod art;
mod checks;
mod codea;
mod folder;
mod maps;
mod player;
mod private;
mod starter;
mod targets;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::support::{Finished, Scratch, sconce};

/// `sconce ship` with these arguments, in the scratch folder.
fn ship_with(game: &Scratch, arguments: &[&str]) -> Finished {
    Finished::of(game.at_home(sconce()).arg("ship").args(arguments))
}

fn ship(game: &Scratch) -> Finished {
    ship_with(game, &["game", "--out", "out"])
}

fn executable(name: &str) -> String {
    format!("{name}{EXE_SUFFIX}")
}

/// Runs a shipped game with no display, for one frame unless `flags` say otherwise.
fn play(game: &Scratch, program: &str, flags: &[&str]) -> Finished {
    let mut command = Command::new(game.path(&executable(program)));
    command.current_dir(game.path("")).args(["--headless", "--save-dir", "saves"]).args(flags);
    if !flags.contains(&"--frames") {
        command.args(["--frames", "1"]);
    }
    // A program that this process has just copied is busy until every child forked meanwhile has started.
    for _ in 0..100 {
        match Command::new(command.get_program()).arg("--help").output() {
            Err(error) if error.kind() == std::io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(20))
            }
            _ => break,
        }
    }
    Finished::of(&mut command)
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// The paths in a shipped folder's data.
fn packed(folder: &Path) -> Vec<String> {
    let data = fs::read(folder.join("game.data")).unwrap();
    let index: serde_json::Value = serde_json::from_slice(data.split(|byte| *byte == b'\n').nth(1).unwrap()).unwrap();
    let path = |file: &serde_json::Value| file[0].as_str().unwrap().trim_start_matches("/project/").to_owned();
    index["files"].as_array().unwrap().iter().map(path).collect()
}

/// A PNG of one colour.
fn png(rgb: [u8; 3]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(16, 16, image::Rgb(rgb)).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

const MAP: &str = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
  <tileset firstgid="1" source="sets/ground.tsx"/>
  <layer name="floor" width="1" height="1"><data encoding="csv">1</data></layer>
</map>"#;
const TILESET: &str = r#"<tileset name="ground" tilewidth="16" tileheight="16" tilecount="1" columns="1">
  <image source="ground.png" width="16" height="16"/>
</tileset>"#;
