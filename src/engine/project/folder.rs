//! A folder on disk, in which a name must be spelt exactly and no link may lead out.
//!
//! Some file systems open a file under another letter case, so only a listing tells what an entry is called. Listings
//! are kept until the game next starts or reloads, since making one for each file would take quadratic time.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use super::volume::ReadError;

pub struct Folder {
    top: PathBuf,
    shows_hidden: bool,
    /// By the real path of the folder that was listed.
    listings: Mutex<HashMap<PathBuf, Listing>>,
}

struct Listing {
    names: HashSet<OsString>,
    /// The folder's time, as it was just before.
    modified: Option<SystemTime>,
}

impl Folder {
    pub fn new(top: &Path) -> Folder {
        Folder {
            top: top.canonicalize().unwrap_or_else(|_| top.into()),
            shows_hidden: true,
            listings: Mutex::default(),
        }
    }

    pub fn without_hidden(self) -> Folder {
        Folder { shows_hidden: false, ..self }
    }

    pub fn shows(&self, name: &OsStr) -> bool {
        self.shows_hidden || !name.as_encoded_bytes().starts_with(b".")
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// The real path of an entry, checked to be spelt exactly so and to lie under the top.
    pub fn locate(&self, path: &str) -> Result<PathBuf, ReadError> {
        let mut found = self.top.clone();
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let entry = found.join(name);
            if !self.shows(name.as_ref()) {
                return Err(ReadError::Missing);
            }
            // A name that is not there in any letter case costs no listing.
            if entry.symlink_metadata().is_err() || !self.lists(&found, name.as_ref()) {
                return Err(ReadError::Missing);
            }
            found = entry.canonicalize().map_err(|_| ReadError::Missing)?;
            let inside = found.strip_prefix(&self.top).map_err(|_| ReadError::LinkLeadsOut)?;
            if !inside.iter().all(|name| self.shows(name)) {
                return Err(ReadError::Hidden);
            }
        }
        Ok(found)
    }

    /// A folder's time can miss a rename: it is coarse, and some file systems do not keep it.
    pub fn forget_listings(&self) {
        self.listings.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// A kept listing can only say yes, so a new file is never missed.
    fn lists(&self, folder: &Path, name: &OsStr) -> bool {
        let modified = fs::metadata(folder).and_then(|metadata| metadata.modified()).ok();
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if listings.get(folder).is_some_and(|listing| listing.modified == modified && listing.names.contains(name)) {
            return true;
        }
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let names: HashSet<OsString> = entries.map(|entry| entry.file_name()).collect();
        let is_listed = names.contains(name);
        listings.insert(folder.into(), Listing { names, modified });
        is_listed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(names: &[&str]) -> (tempfile::TempDir, Folder) {
        let scratch = tempfile::tempdir().unwrap();
        names.iter().for_each(|name| fs::write(scratch.path().join(name), "").unwrap());
        let folder = Folder::new(scratch.path());
        (scratch, folder)
    }

    #[test]
    fn one_listing_serves_a_folders_files_and_the_names_that_it_lacks() {
        let (_scratch, folder) = folder_with(&["a", "b"]);
        assert!(folder.lists(folder.top(), "a".as_ref()));
        // A new listing would not have this.
        folder.listings.lock().unwrap().get_mut(folder.top()).unwrap().names.insert("mark".into());
        assert!(folder.locate("b").is_ok() && folder.locate("c").is_err());
        assert!(folder.lists(folder.top(), "mark".as_ref()));
    }

    #[test]
    fn a_new_name_counts_at_once_and_an_old_case_stops_counting() {
        let (_scratch, folder) = folder_with(&["hero"]);
        let top = folder.top();
        assert!(folder.lists(top, "hero".as_ref()) && !folder.lists(top, "Hero".as_ref()));
        fs::write(top.join("orc"), "").unwrap();
        assert!(folder.lists(top, "orc".as_ref()));
        fs::rename(top.join("hero"), top.join("Hero")).unwrap();
        folder.forget_listings();
        assert!(!folder.lists(top, "hero".as_ref()));
        assert!(folder.locate("Hero").is_ok() && folder.locate("hero").is_err());
    }
}
