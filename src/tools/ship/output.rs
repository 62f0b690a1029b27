//! The folder that `ship` writes.
//!
//! The new files are made in a hidden folder inside it, and renamed into place only once they are whole and have been
//! tried. Nothing else in the folder is touched, so an author's own additions outlast shipping again.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::bundle::{self, Member, macos, web};
use super::target::Target;
use super::{archive, cannot, notices};
use crate::engine::project::package::{self, Opened};
use crate::engine::project::usable_name;
use crate::tools::stamp::Stamp;

const STAGE: &str = ".sconce-shipping";

/// Whether `ship` made this folder.
pub fn is_shipped_folder(folder: &Path) -> bool {
    let holds_game = || {
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        folder.join(package::FILE).is_file() || entries.any(|entry| is_app(&entry.path()))
    };
    package::is_package(&folder.join(package::FILE)) || has_our_notices(folder) && holds_game() || is_app(folder)
}

fn is_app(folder: &Path) -> bool {
    macos::data_of(&folder.join("Contents/MacOS/game")).is_some_and(|data| package::is_package(&data))
}

fn has_our_notices(folder: &Path) -> bool {
    package::starts_with(&folder.join(notices::FILE), notices::OPENING)
}

fn is_engine(file: &Path) -> bool {
    file.is_file() && fs::read(file).is_ok_and(|bytes| Stamp::find(&bytes).is_some())
}

/// What the last run left in a shipped folder, for any target.
fn earlier_files(folder: &Path, game: &str, starter: &str) -> Vec<String> {
    let mut names = vec![notices::FILE.to_owned(), package::FILE.into()];
    // It has another name if the game or the system has changed.
    let named = Opened::open(&folder.join(package::FILE)).ok().map(|package| package.executable().to_owned());
    let is_program = |name: &String| {
        let stem = name.strip_suffix(".exe").unwrap_or(name);
        usable_name(stem) == stem
            && (named.as_deref() == Some(starter) && name == starter || is_engine(&folder.join(name)))
    };
    names.extend(named.iter().cloned().chain([starter.into()]).filter(is_program));
    if web::has_page(folder) || named.as_deref() == Some(web::INDEX) {
        names.extend(web::names());
    }
    let app = macos::names(game);
    if package::is_package(&folder.join(&app[1])) || is_engine(&folder.join(&app[0])) {
        names.extend(app);
    }
    names
}

/// A place that has been found safe to ship to.
pub struct Output {
    folder: PathBuf,
    /// The files that may be replaced or removed.
    earlier: Vec<String>,
    archive: Option<PathBuf>,
}

impl Output {
    /// Writes nothing.
    pub fn claim(folder: &Path, target: Target, game: &str, zip: bool) -> Result<Output, String> {
        let names = bundle::names(target, game);
        if names[1..].iter().any(|name| name.eq_ignore_ascii_case(&names[0])) {
            return Err(format!("a shipped game cannot be called {game}: give it another name in game.toml"));
        }
        let shown = folder.display();
        let is_empty = match fs::read_dir(folder) {
            Ok(entries) => entries.flatten().all(|entry| entry.file_name() == STAGE),
            Err(error) if error.kind() == ErrorKind::NotFound && !folder.is_symlink() => true,
            Err(error) => return Err(format!("--out: cannot use {shown} as a folder: {error}")),
        };
        if !is_empty && !package::is_package(&folder.join(package::FILE)) && !has_our_notices(folder) {
            return Err(format!(
                "--out: {shown} is not empty, and sconce ship did not make it: choose a new or empty folder"
            ));
        }

        let mut earlier = earlier_files(folder, game, &names[0]);
        earlier.retain(|name| blocked_folder(folder, name).is_none() && !folder.join(name).is_dir());
        for name in &names {
            let is_taken = |file: &PathBuf| file.exists() && !earlier.contains(name);
            if let Some(obstacle) = blocked_folder(folder, name).or(Some(folder.join(name)).filter(is_taken)) {
                return Err(not_ours(&obstacle));
            }
        }
        let archive = zip.then(|| archive_beside(folder)).transpose()?;
        Ok(Output { folder: folder.into(), earlier, archive })
    }

    pub fn archive(&self) -> Option<&Path> {
        self.archive.as_deref()
    }

    /// Writes the new files where they replace nothing yet.
    pub fn stage<'a>(&'a self, members: &'a [Member]) -> Result<Stage<'a>, String> {
        let missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let made = self.folder.ancestors().take_while(missing).map(PathBuf::from).collect();
        let stage = Stage { output: self, members, folder: self.folder.join(STAGE), made };
        // A run that was killed leaves its stage behind.
        let _ = fs::remove_dir_all(&stage.folder);
        fs::create_dir_all(&stage.folder).map_err(cannot("write to", &self.folder))?;
        write(&stage.folder, members).map(|()| stage)
    }
}

/// Makes new files.
pub fn write(folder: &Path, members: &[Member]) -> Result<(), String> {
    members.iter().try_for_each(|member| {
        let (file, mut options) = (folder.join(&member.name), File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if member.runs { 0o777 } else { 0o666 });
        let opened = make_folder_of(&file).and_then(|()| options.write(true).create_new(true).open(&file));
        opened.and_then(|mut opened| opened.write_all(&member.bytes)).map_err(cannot("write", &file))
    })
}

fn make_folder_of(file: &Path) -> std::io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Those between `folder` and its file of this name, innermost first.
fn folders_above<'a>(folder: &'a Path, name: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
    name.rmatch_indices('/').map(|(end, _)| folder.join(&name[..end]))
}

/// A file or a link, where the file of this name needs a folder.
fn blocked_folder(folder: &Path, name: &str) -> Option<PathBuf> {
    folders_above(folder, name).find(|above| above.symlink_metadata().is_ok_and(|found| !found.is_dir()))
}

fn not_ours(path: &Path) -> String {
    format!("{} is in the way, and sconce ship did not make it: move it, or choose another --out", path.display())
}

/// `dist.zip` for `dist`.
fn archive_beside(folder: &Path) -> Result<PathBuf, String> {
    let named: PathBuf = match folder.file_name() {
        Some(_) => folder.components().collect(),
        None => folder.canonicalize().map_err(cannot("find", folder))?,
    };
    let archive = named.with_added_extension("zip");
    if archive.symlink_metadata().is_ok() && !archive::is_ours(&archive) {
        return Err(not_ours(&archive));
    }
    Ok(archive)
}

/// Dropping it before [`Stage::commit`] leaves everything as it was.
pub struct Stage<'a> {
    output: &'a Output,
    members: &'a [Member],
    folder: PathBuf,
    /// The folders that did not exist before, innermost first.
    made: Vec<PathBuf>,
}

impl Stage<'_> {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Puts the files in place, with the archive's bytes if one was asked for.
    pub fn commit(self, archive: Option<&[u8]>) -> Result<(), String> {
        let Output { folder, earlier, .. } = self.output;
        let write_beside = |(path, bytes): (&Path, &[u8])| {
            let beside = path.parent().unwrap_or(Path::new("."));
            let file = tempfile::Builder::new().make_in(beside, |path| File::create_new(path));
            file.and_then(|mut file| file.write_all(bytes).map(|()| file)).map_err(cannot("write", path))
        };
        let new_archive = self.output.archive().zip(archive).map(write_beside).transpose()?;

        // The executable is first: it is the one that Windows refuses to replace while the game is running.
        for Member { name, .. } in self.members {
            let file = folder.join(name);
            let moved = make_folder_of(&file).and_then(|()| fs::rename(self.folder.join(name), &file));
            moved.map_err(cannot("replace", &file))?;
        }
        // Where letter case does not count, a name that differs only so is a file that was just written.
        let is_new = |file: &Path| {
            self.members.iter().any(|new| same_file::is_same_file(file, folder.join(&new.name)).unwrap_or(false))
        };
        for (name, file) in earlier.iter().map(|name| (name, folder.join(name))) {
            if file.is_file() && !is_new(&file) {
                fs::remove_file(&file).map_err(cannot("remove", &file))?;
                folders_above(folder, name).for_each(|above| drop(fs::remove_dir(above)));
            }
        }
        if let Some((file, path)) = new_archive.zip(self.output.archive()) {
            file.persist(path).map_err(cannot("replace", path))?;
        }
        Ok(())
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
        // This removes only a folder that is empty.
        self.made.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}
