//! The save folder: loading it, recovering from damage, and replacing its files atomically.
//!
//! A file is written under another name, synced and then renamed, so a reader or a crash sees
//! either the old file or the new one. Each shelf is written twice, the second time as a `.bak`,
//! which stands in when something else damages the first. Only an addition to the end of a file is made in place.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use super::contents::{Contents, File, Shelf};
use super::format::{self, Entries, Unreadable};
use super::names;
use super::writer::lock;

const LOCK: &str = ".lock";
const TEMPORARY: &str = ".writing";
/// Holds what would otherwise be lost. The game never sees it.
const SET_ASIDE: &str = "set-aside";

/// Gives the folder, and is not called until it is needed.
pub type FindFolder = Box<dyn FnOnce() -> PathBuf + Send>;

pub struct Disk {
    dir: LazyLock<PathBuf, FindFolder>,
    /// Unreadable saves that could not be moved away, and so must not be written to.
    protected: Mutex<Vec<PathBuf>>,
}

/// Keeps other processes out of `folder`, which it makes, until the result is dropped.
pub fn lock_folder(folder: &Path) -> io::Result<fs::File> {
    fs::create_dir_all(folder)?;
    let lock = fs::File::options().write(true).create(true).truncate(false).open(folder.join(LOCK))?;
    // Some network file systems have no locks; a lone copy of the game needs none.
    let _ = lock.lock();
    Ok(lock)
}

impl Disk {
    pub fn new(folder: FindFolder) -> Disk {
        Disk { dir: LazyLock::new(folder), protected: Mutex::default() }
    }

    /// Loads the shelves and lists the files. The folder is not created until the first write.
    pub fn load(&self, notices: &mut Vec<String>) -> Contents {
        let _lock = self.dir.join(LOCK).exists().then(|| lock_folder(&self.dir));
        let mut contents = Contents::default();
        for shelf in Shelf::ALL {
            contents.replace_shelf(shelf, self.load_shelf(shelf, notices));
        }
        for folder in names::FOLDERS {
            list_files(&self.dir.join(folder), folder, &mut contents);
        }
        contents
    }

    pub fn folder(&self) -> &Path {
        &self.dir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.join(names::to_path(name))
    }

    fn load_shelf(&self, shelf: Shelf, notices: &mut Vec<String>) -> Option<Entries> {
        let name = shelf.file_name();
        if self.is_protected(&self.path(name)) {
            return None;
        }
        // With no main file the backup is ignored: deleting a save is how a player starts again.
        let fault = match read_shelf(&self.path(name))? {
            Ok(entries) => return Some(entries),
            Err(fault) => fault,
        };
        // The main file goes last, so that a crash on the way leaves it to be recovered again.
        let backup = self.path(&backup_name(name));
        let recovered = match read_shelf(&backup) {
            Some(Ok(entries)) => Some(entries),
            Some(Err(fault)) => {
                notices.push(self.set_aside(&backup, &fault, None));
                None
            }
            None => None,
        };
        let outcome = if recovered.is_some() { "using the last good save" } else { "starting without it" };
        let notice = self.set_aside(&self.path(name), &fault, recovered.as_ref());
        notices.push(format!("{notice}; {outcome}"));
        recovered
    }

    /// Keeps an unreadable save under a new name, puts `replacement` in its place, and says so.
    fn set_aside(&self, path: &Path, fault: &Unreadable, replacement: Option<&Entries>) -> String {
        let label = if matches!(fault, Unreadable::Newer(_)) { "newer" } else { "damaged" };
        let mut number = 1;
        let aside = loop {
            let candidate = path.with_added_extension(format!("{label}-{number}"));
            if fs::symlink_metadata(&candidate).is_err() {
                break candidate;
            }
            number += 1;
        };
        // A link leaves no moment without a main file; not every file system has them.
        let linked = replacement.is_some() && fs::hard_link(path, &aside).is_ok();
        let mut moved = if linked { Ok(()) } else { fs::rename(path, &aside) };
        if let (Ok(()), Some(entries)) = (&moved, replacement) {
            moved = self.replace(path, &format::encode(entries));
        }
        let subject = format!("the save {} {fault}", path.display());
        match moved {
            Ok(()) => format!("{subject} and was set aside as {}", aside.file_name().unwrap_or_default().display()),
            Err(error) => {
                lock(&self.protected).push(path.to_owned());
                format!("{subject} and cannot be set aside ({error}), so nothing will be saved over it")
            }
        }
    }

    /// Writes the `changed` keys of `ours`, and keeps any others as they are now, since another copy may be running.
    pub fn write_shelf(
        &self,
        shelf: Shelf,
        ours: Entries,
        changed: &BTreeSet<Vec<u8>>,
        notices: &mut Vec<String>,
    ) -> io::Result<()> {
        let _lock = lock_folder(&self.dir)?;
        let merge = |mut entries: Entries| {
            entries.retain(|key, _| !changed.contains(key));
            entries.extend(changed.iter().filter_map(|key| Some((key.clone(), ours.get(key)?.clone()))));
            format::encode(&entries)
        };
        let bytes = self.load_shelf(shelf, notices).map_or_else(|| format::encode(&ours), merge);
        for path in [self.path(shelf.file_name()), self.path(&backup_name(shelf.file_name()))] {
            if !fs::read(&path).is_ok_and(|old| old == bytes) {
                self.replace(&path, &bytes)?;
            }
        }
        Ok(())
    }

    pub fn write_file(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let _lock = lock_folder(&self.dir)?;
        self.replace(&self.path(name), bytes)
    }

    /// Adds to a file, after whatever another copy of the game has added. Fails with `NotFound` if it is not there.
    pub fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let (_lock, path) = (lock_folder(&self.dir)?, self.path(name));
        self.refuse_links(&path)?;
        let before = fs::symlink_metadata(&path)?;
        if !before.is_file() {
            return Err(ErrorKind::NotFound.into());
        }
        let mut file = fs::File::options().append(true).open(&path)?;
        file.write_all(bytes).and_then(|()| file.sync_all()).inspect_err(|_| {
            let _ = fs::File::options().write(true).open(&path).and_then(|file| file.set_len(before.len()));
        })
    }

    /// Keeps files in a folder under [`SET_ASIDE`]: the one called `label`, or else a new one with a number.
    pub fn keep<'a>(
        &self,
        label: Option<&str>,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> io::Result<PathBuf> {
        let (_lock, top) = (lock_folder(&self.dir)?, self.dir.join(SET_ASIDE));
        let unused = || (1u32..).map(|number| top.join(number.to_string())).find(|folder| !folder.exists());
        let folder = label.map(|label| top.join(label)).or_else(unused).ok_or(ErrorKind::StorageFull)?;
        files.into_iter().try_for_each(|(name, bytes)| self.replace(&folder.join(names::to_path(name)), bytes))?;
        Ok(folder)
    }

    /// Fails as a write would, and leaves nothing behind but the folder.
    pub fn probe(&self) -> io::Result<()> {
        let _lock = lock_folder(&self.dir)?;
        tempfile::tempfile_in(&*self.dir)?.write_all(b"probe")
    }

    /// Removes a file, and the folders that it leaves empty, whose names a file may now take.
    pub fn remove_file(&self, name: &str) -> io::Result<()> {
        let path = self.path(name);
        self.refuse_links(&path)?;
        if path.is_file() {
            fs::remove_file(&path)?;
        }
        for folder in self.folders_above(&path) {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    fn is_protected(&self, path: &Path) -> bool {
        lock(&self.protected).iter().any(|protected| protected == path)
    }

    /// The folder's lock must be held, since every copy of the game uses one temporary name.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if self.is_protected(path) {
            return Err(io::Error::other("an unreadable save is in the way"));
        }
        self.refuse_links(path)?;
        let folder = path.parent().unwrap_or(&self.dir);
        fs::create_dir_all(folder)?;
        let temporary = self.dir.join(TEMPORARY);
        let _ = fs::remove_file(&temporary);
        let mut file = fs::File::create_new(&temporary)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        fs::rename(&temporary, path)?;
        // Makes the rename survive a power cut. Windows cannot open a folder, and does not need to.
        let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn refuse_links(&self, path: &Path) -> io::Result<()> {
        match self.folders_above(path).find(|folder| folder.is_symlink()) {
            Some(link) => Err(io::Error::other(format!("{} is a link out of the save folder", link.display()))),
            None => Ok(()),
        }
    }

    /// The folders between `path` and the save folder, innermost first.
    fn folders_above<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        path.ancestors().skip(1).take_while(|folder| *folder != *self.dir)
    }
}

fn backup_name(name: &str) -> String {
    format!("{name}.bak")
}

/// `None` if there is no such file.
fn read_shelf(path: &Path) -> Option<Result<Entries, Unreadable>> {
    match fs::read(path) {
        Ok(bytes) => Some(format::decode(&bytes)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
        Err(error) => Some(Err(Unreadable::Damaged(error.to_string()))),
    }
}

/// Adds the files at and below `path`, whose name in the store is `name`. Links are not followed.
fn list_files(path: &Path, name: &str, contents: &mut Contents) {
    let Ok(metadata) = fs::symlink_metadata(path) else { return };
    if metadata.is_file() && names::check(name).is_ok() {
        contents.insert_file(name, File::OnDisk { size: metadata.len() });
    } else if metadata.is_dir() {
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            if let Some(part) = entry.file_name().to_str().and_then(names::unescape) {
                list_files(&entry.path(), &format!("{name}/{part}"), contents);
            }
        }
    }
}
