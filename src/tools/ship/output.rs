//! The folder that `ship` writes.
//!
//! The new files are made in a hidden folder inside it, and renamed into place only once they are whole and have been
//! tried. Nothing else in the folder is touched, so an author's own additions outlast shipping again.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::executable::Executable;
use super::package::{self, Opened};
use super::{archive, cannot, notices};
use crate::engine::project::usable_name;

const STAGE: &str = ".sconce-shipping";

/// Whether `ship` made this folder.
pub fn is_shipped_folder(folder: &Path) -> bool {
    package::is_package(&folder.join(package::FILE)) || folder.join(package::FILE).is_file() && has_our_notices(folder)
}

fn has_our_notices(folder: &Path) -> bool {
    package::starts_with(&folder.join(notices::FILE), notices::OPENING)
}

/// A place that has been found safe to ship to.
pub struct Output {
    folder: PathBuf,
    executable: String,
    /// The executable that the last run left, which has another name if the game or the system has changed.
    earlier_executable: Option<String>,
    archive: Option<PathBuf>,
}

impl Output {
    /// Writes nothing.
    pub fn claim(folder: &Path, executable: &str, zip: bool) -> Result<Output, String> {
        if [package::FILE, notices::FILE].iter().any(|name| name.eq_ignore_ascii_case(executable)) {
            return Err(format!("a shipped game cannot be called {executable}: give it another name in game.toml"));
        }
        let shown = folder.display();
        let is_empty = match fs::read_dir(folder) {
            Ok(entries) => entries.flatten().all(|entry| entry.file_name() == STAGE),
            Err(error) if error.kind() == ErrorKind::NotFound && !folder.is_symlink() => true,
            Err(error) => return Err(format!("--out: cannot use {shown} as a folder: {error}")),
        };
        let data = folder.join(package::FILE);
        if !is_empty && !package::is_package(&data) && !has_our_notices(folder) {
            return Err(format!(
                "--out: {shown} is not empty, and sconce ship did not make it: choose a new or empty folder"
            ));
        }

        let named = Opened::open(&data).ok().map(|package| package.executable().to_owned());
        let earlier_executable = named.clone().filter(|name| {
            let game = name.strip_suffix(".exe").unwrap_or(name);
            usable_name(game) == game && Executable::read(&folder.join(name)).is_ok()
        });
        let is_in_the_way = |name: &str| folder.join(name).is_dir();
        let target = folder.join(executable);
        let is_ours = || named.as_deref() == Some(executable) || Executable::read(&target).is_ok();
        let blocked = [executable, package::FILE, notices::FILE].into_iter().find(|name| is_in_the_way(name));
        if let Some(name) = blocked.or((target.exists() && !is_ours()).then_some(executable)) {
            return Err(not_ours(&folder.join(name)));
        }
        let archive = zip.then(|| archive_beside(folder)).transpose()?;
        Ok(Output { folder: folder.into(), executable: executable.into(), earlier_executable, archive })
    }

    pub fn archive(&self) -> Option<&Path> {
        self.archive.as_deref()
    }

    /// Writes the new files where they replace nothing yet.
    pub fn stage(&self, executable: &Executable, data: &[u8], notices: &str) -> Result<Stage<'_>, String> {
        let missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let made = self.folder.ancestors().take_while(missing).map(PathBuf::from).collect();
        let stage = Stage { output: self, folder: self.folder.join(STAGE), made };
        // A run that was killed leaves its stage behind.
        let _ = fs::remove_dir_all(&stage.folder);
        fs::create_dir_all(&stage.folder).map_err(cannot("write to", &self.folder))?;
        executable.write(&stage.executable())?;
        for (name, bytes) in [(package::FILE, data), (notices::FILE, notices.as_bytes())] {
            fs::write(stage.folder.join(name), bytes).map_err(cannot("write", &self.folder.join(name)))?;
        }
        Ok(stage)
    }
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
    folder: PathBuf,
    /// The folders that did not exist before, innermost first.
    made: Vec<PathBuf>,
}

impl Stage<'_> {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn executable(&self) -> PathBuf {
        self.folder.join(&self.output.executable)
    }

    /// Puts the files in place, with the archive's bytes if one was asked for.
    pub fn commit(self, archive: Option<&[u8]>) -> Result<(), String> {
        let Output { folder, executable, earlier_executable, .. } = self.output;
        let write_beside = |(path, bytes): (&Path, &[u8])| {
            let beside = path.parent().unwrap_or(Path::new("."));
            let file = tempfile::Builder::new().make_in(beside, |path| File::create_new(path));
            file.and_then(|mut file| file.write_all(bytes).map(|()| file)).map_err(cannot("write", path))
        };
        let new_archive = self.output.archive().zip(archive).map(write_beside).transpose()?;

        // The executable goes first: it is the one that Windows refuses to replace while the game is running.
        for name in [executable.as_str(), package::FILE, notices::FILE] {
            fs::rename(self.folder.join(name), folder.join(name)).map_err(cannot("replace", &folder.join(name)))?;
        }
        // Where letter case does not count, a name that differs only so is the file that was just written.
        let is_other_file = |earlier: &&String| {
            let listed = |name: &str| {
                fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| entry.file_name() == name)
            };
            *earlier != executable && listed(earlier) && listed(executable)
        };
        if let Some(earlier) = earlier_executable.as_ref().filter(is_other_file).map(|name| folder.join(name)) {
            fs::remove_file(&earlier).map_err(cannot("remove", &earlier))?;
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
