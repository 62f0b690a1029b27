//! The save folder: loading it, recovering from damage, and replacing its files atomically.
//!
//! A file is written under another name, synced and then renamed, so a reader or a crash sees
//! either the old file or the new one. Each shelf is written twice, the second time as a `.bak`,
//! which stands in when something else damages the first.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::contents::{Contents, File, Shelf};
use super::format::{self, Entries, Unreadable};
use super::names;

/// Held while writing, so that two copies of a game can share one temporary name.
const LOCK: &str = ".lock";
const TEMPORARY: &str = ".writing";

pub struct Disk {
    dir: PathBuf,
    /// Unreadable saves that could not be moved away, and so must not be written to.
    protected: Vec<PathBuf>,
}

impl Disk {
    /// Loads the shelves and lists the files. The folder is not created until the first write.
    pub fn open(dir: PathBuf, notices: &mut Vec<String>) -> (Disk, Contents) {
        let mut disk = Disk { dir, protected: Vec::new() };
        let mut contents = Contents::default();
        for shelf in Shelf::ALL {
            if let Some(entries) = disk.load_shelf(shelf, notices) {
                contents.replace_shelf(shelf, entries);
            }
        }
        for folder in names::FOLDERS {
            list_files(&disk.dir.join(folder), folder, &mut contents);
        }
        (disk, contents)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.join(names::to_path(name))
    }

    fn load_shelf(&mut self, shelf: Shelf, notices: &mut Vec<String>) -> Option<Entries> {
        let name = shelf.file_name();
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
    fn set_aside(&mut self, path: &Path, fault: &Unreadable, replacement: Option<&Entries>) -> String {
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
                self.protected.push(path.to_owned());
                format!("{subject} and cannot be set aside ({error}), so nothing will be saved over it")
            }
        }
    }

    pub fn write_shelf(&self, shelf: Shelf, entries: &Entries) -> io::Result<()> {
        let bytes = format::encode(entries);
        self.replace(&self.path(shelf.file_name()), &bytes)?;
        self.replace(&self.path(&backup_name(shelf.file_name())), &bytes)
    }

    pub fn write_file(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.replace(&self.path(name), bytes)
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

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if self.protected.iter().any(|protected| protected == path) {
            return Err(io::Error::other("an unreadable save is in the way"));
        }
        self.refuse_links(path)?;
        let folder = path.parent().unwrap_or(&self.dir);
        fs::create_dir_all(folder)?;
        let lock = fs::File::options().write(true).create(true).truncate(false).open(self.dir.join(LOCK))?;
        // Some network file systems have no locks; a lone copy of the game needs none.
        let _ = lock.lock();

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
        path.ancestors().skip(1).take_while(|folder| *folder != self.dir)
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
        contents.insert_file(name.to_owned(), File::OnDisk { size: metadata.len() as usize });
    } else if metadata.is_dir() {
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            if let Some(part) = entry.file_name().to_str().and_then(names::unescape) {
                list_files(&entry.path(), &format!("{name}/{part}"), contents);
            }
        }
    }
}
