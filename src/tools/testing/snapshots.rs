//! Comparing a frame with a PNG under `spec/snapshots`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::engine::project::{Project, Volume, strip_extension, usable_name};
use crate::engine::render::{Image, REVISION, png_text, with_png_text};

/// The keyword of the PNG text chunk that holds the rasteriser's revision.
const KEYWORD: &str = "sconce:rasteriser";

/// The snapshots of one spec file.
#[derive(Clone)]
pub struct Snapshots {
    specs: Option<Volume>,
    /// From the spec folder.
    folder: String,
    update: bool,
    /// A name that is used twice is updated only once, and compared the second time.
    updated: HashSet<String>,
}

impl Snapshots {
    /// Holds every snapshot, in the spec folder.
    pub const FOLDER: &str = "snapshots";

    pub fn new(project: &Project, spec: &str, update: bool) -> Snapshots {
        Snapshots { specs: project.specs.clone(), folder: Self::folder_of(spec), update, updated: HashSet::new() }
    }

    /// Where one spec's are, from the spec folder.
    pub fn folder_of(spec: &str) -> String {
        let spec = spec.strip_prefix("spec/").unwrap_or(spec);
        format!("{}/{}", Self::FOLDER, strip_extension(spec, "lua").unwrap_or(spec))
    }

    /// Gives the reason if `actual` is not the picture of that name.
    pub fn check(&mut self, name: &str, actual: &Image) -> Result<(), String> {
        let specs = self.specs.clone().ok_or("only a game that is a folder has a spec folder to keep snapshots in")?;
        let stem = format!("{}/{}", self.folder, usable_name(name));
        let [file, actual_file, diff_file] = ["png", "actual.png", "diff.png"].map(|ending| format!("{stem}.{ending}"));
        let stored = specs.read(&file).ok();
        let expected = stored.as_deref().map(Image::decode);
        let same = matches!(&expected, Some(Ok(expected)) if expected == actual);

        if self.update && self.updated.insert(stem) || same {
            if !same || self.update && stored.as_deref().and_then(revision_of) != Some(REVISION) {
                write_in_specs(&specs, &file, &with_png_text(actual.to_png(), KEYWORD, &REVISION.to_string()))?;
            }
            for stale in [actual_file, diff_file].iter().filter_map(|file| writable_path(&specs, file).ok()) {
                let _ = fs::remove_file(stale);
            }
            return Ok(());
        }

        let expected = match expected {
            None => return Err(format!("there is no spec/{file} yet: run with --update-snapshots to make it")),
            Some(Err(error)) => {
                return Err(format!("spec/{file} cannot be read ({error}): --update-snapshots replaces it"));
            }
            Some(Ok(expected)) => expected,
        };
        let (picture, mut reason) = difference(&expected, actual);
        if let Some(revision) = stored.as_deref().and_then(revision_of).filter(|revision| *revision != REVISION) {
            reason += &format!(
                "\nIt was made by revision {revision} of Sconce's rasteriser, and this is revision {REVISION}."
            );
        }
        write_in_specs(&specs, &actual_file, &actual.to_png())?;
        write_in_specs(&specs, &diff_file, &picture.to_png())?;
        Err(format!(
            "{reason}\nExpected:   spec/{file}\nActual:     spec/{actual_file}\nDifference: spec/{diff_file}\n\
             If the new picture is right, run with --update-snapshots."
        ))
    }
}

/// `actual` dimmed, with each pixel that differs in red, and a sentence about them.
fn difference(expected: &Image, actual: &Image) -> (Image, String) {
    let (width, height) = (actual.width() as usize, actual.height() as usize);
    let mut picture = actual.clone();
    let mut differing = Vec::new();
    for (index, pixel) in picture.pixels_mut().iter_mut().enumerate() {
        let (x, y) = ((index % width) as u32, (index / width) as u32);
        if expected.get(x, y) == actual.get(x, y) {
            *pixel = 0xff00_0000 | (*pixel >> 2 & 0x003f_3f3f);
        } else {
            *pixel = 0xffff_0000;
            differing.push((x + 1, height as u32 - y));
        }
    }
    let reason = match differing.first() {
        Some((x, y)) if (expected.width(), expected.height()) == (actual.width(), actual.height()) => {
            format!("{} of {} pixels differ, the first at ({x}, {y}).", differing.len(), width * height)
        }
        _ => format!("The frame is {width}x{height}, and the snapshot {}x{}.", expected.width(), expected.height()),
    };
    (picture, reason)
}

fn revision_of(png: &[u8]) -> Option<u32> {
    png_text(png, KEYWORD)?.parse().ok()
}

/// The file's place on disk, unless a link on the way could lead out of the game.
fn writable_path(specs: &Volume, file: &str) -> Result<PathBuf, String> {
    let top = specs.location().ok_or("the specs are not in a folder")?;
    let path = top.join(file);
    if path.ancestors().take_while(|above| *above != top).any(Path::is_symlink) {
        return Err(format!("cannot write spec/{file}: its path goes through a link"));
    }
    Ok(path)
}

/// Makes any folders on the way.
pub fn write_in_specs(specs: &Volume, file: &str, bytes: &[u8]) -> Result<(), String> {
    let path = writable_path(specs, file)?;
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes));
    written.map_err(|error| format!("cannot write spec/{file}: {error}"))
}
