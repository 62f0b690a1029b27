//! The one way that a running game reads and writes files.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use super::volume::{self, ReadError};
use super::{Entry, FileError, GamePath, Project, Root, Volume, strip_extension, tabs, text};
use crate::storage::Store;

/// A file changed this soon before it was read may change again without its time doing so.
const CLOCK_GRAIN: Duration = Duration::from_secs(2);

/// What a file was when it was first read, or last found to have changed.
struct Seen {
    /// Left out when it is too fresh to rely on.
    stamp: Option<(SystemTime, u64)>,
    checksum: u32,
}

/// A project's files, with what the game has written laid over them.
pub struct Files {
    project: Project,
    store: RefCell<Store>,
    /// The folders that may be read under [`Root::Dependencies`].
    dependencies: Vec<String>,
    listings: RefCell<HashMap<GamePath, Rc<[Entry]>>>,
    seen: RefCell<BTreeMap<GamePath, Seen>>,
}

impl Files {
    pub fn new(project: Project, store: Store) -> Files {
        let dependencies = tabs::dependency_folders(&project);
        Files {
            project,
            store: RefCell::new(store),
            dependencies,
            listings: RefCell::default(),
            seen: RefCell::default(),
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn store(&self) -> Store {
        self.store.borrow().clone()
    }

    pub fn replace_store(&self, store: Store) {
        self.store.replace(store);
    }

    /// The file's bytes: what the game last wrote there, or else the original.
    pub fn read(&self, path: &GamePath) -> Result<Vec<u8>, FileError> {
        self.written(path).map_or_else(|| self.read_original(path), Ok)
    }

    /// The file as text, whatever its encoding.
    pub fn read_text(&self, path: &GamePath) -> Result<String, FileError> {
        self.read(path).map(|bytes| text::decode(&bytes))
    }

    /// Lua source. The original comes first, so that a copy in the save folder never hides an author's edit.
    pub fn read_lua(&self, path: &GamePath) -> Result<String, FileError> {
        let bytes = self.read_original(path).or_else(|error| self.written(path).ok_or(error))?;
        Ok(text::decode_lua(&bytes))
    }

    /// Writes to the save folder, from where the file reads back under the same path.
    pub fn write(&self, path: &GamePath, bytes: Vec<u8>) -> Result<(), String> {
        self.store().write(&writable_key(path)?, bytes)
    }

    /// As [`Files::write`], with the terms of [`Store::write_later`].
    pub fn write_later(
        &self,
        path: &GamePath,
        most: usize,
        make: impl FnOnce() -> Vec<u8> + Send + 'static,
    ) -> Result<(), String> {
        self.store().write_later(&writable_key(path)?, most, make)
    }

    /// Removes what the game wrote there. An original shows through again.
    pub fn remove(&self, path: &GamePath) {
        if let Some(key) = store_key(path) {
            self.store().remove(&key);
        }
    }

    pub fn is_file(&self, path: &GamePath) -> bool {
        self.entry(path).is_some_and(|entry| !entry.is_folder)
    }

    pub fn is_folder(&self, path: &GamePath) -> bool {
        path.relative().is_empty() || self.entry(path).is_some_and(|entry| entry.is_folder)
    }

    /// A folder's entries, by name.
    pub fn list(&self, folder: &GamePath) -> Rc<[Entry]> {
        let cached = self.listings.borrow().get(folder).cloned();
        let originals = cached.unwrap_or_else(|| {
            let entries: Rc<[Entry]> =
                self.locate(folder).map(|(volume, folder)| volume.list(&folder)).unwrap_or_default().into();
            // A script can ask for any number of folders that do not exist.
            if !entries.is_empty() {
                self.listings.borrow_mut().insert(folder.clone(), entries.clone());
            }
            entries
        });
        let written =
            store_key(folder).map(|key| volume::entries_under(self.store().list().iter(), key.trim_end_matches('/')));
        let Some(mut entries) = written.filter(|written| !written.is_empty()) else {
            return originals;
        };
        entries.extend_from_slice(&originals);
        entries.sort();
        entries.dedup();
        entries.into()
    }

    /// `path` if it is a file; otherwise the file that it names once one of `extensions` is added, if there is one.
    pub fn complete(&self, path: &GamePath, extensions: &[&str]) -> GamePath {
        let folder = path.parent();
        let entries = self.list(&folder);
        let alike = starting_with(&entries, path.name());
        let files = || alike.iter().filter(|entry| !entry.is_folder).map(|entry| entry.name.as_str());
        let with = |extension: &&str| files().find(|name| strip_extension(name, extension) == Some(path.name()));
        let found = files().find(|name| *name == path.name()).or_else(|| extensions.iter().find_map(with));
        found.map_or_else(|| path.clone(), |name| folder.child(name))
    }

    /// The files read so far whose contents are no longer what was read. Each change is reported once.
    pub fn take_changed(&self) -> Vec<GamePath> {
        self.listings.borrow_mut().clear();
        let stamp = |path: &GamePath| self.locate(path).and_then(|(volume, file)| volume.stamp(&file));
        let doubtful = |(path, seen): (&GamePath, &Seen)| {
            (seen.stamp.is_none() || seen.stamp != stamp(path)).then(|| (path.clone(), seen.checksum))
        };
        let doubtful: Vec<_> = self.seen.borrow().iter().filter_map(doubtful).collect();
        let mut changed = Vec::new();
        for (path, checksum) in doubtful {
            // A file that is missing or empty is probably halfway through being saved.
            let Some((_, now)) = self.fetch(&path).ok().filter(|(bytes, _)| !bytes.is_empty()) else {
                continue;
            };
            if now.checksum != checksum {
                changed.push(path.clone());
            }
            self.seen.borrow_mut().insert(path, now);
        }
        changed
    }

    /// The error for a file that is not there, which names the nearest that is.
    pub fn missing(&self, path: &GamePath) -> FileError {
        FileError::Missing(
            path.clone(),
            self.locate(path).filter(|_| path.root() != Root::Dependencies).map(|(volume, _)| volume.clone()),
        )
    }

    fn read_original(&self, path: &GamePath) -> Result<Vec<u8>, FileError> {
        let (bytes, seen) = self.fetch(path)?;
        // Only the first read counts: a later one must not hide a change from those who read it before.
        self.seen.borrow_mut().entry(path.clone()).or_insert(seen);
        Ok(bytes)
    }

    fn fetch(&self, path: &GamePath) -> Result<(Vec<u8>, Seen), FileError> {
        let (volume, file) = self.locate(path).ok_or_else(|| self.missing(path))?;
        let stamp = volume.stamp(&file);
        let stamp = stamp.filter(|(modified, _)| modified.elapsed().is_ok_and(|age| age > CLOCK_GRAIN));
        let bytes = volume.read(&file).map_err(|error| match error {
            ReadError::Missing => self.missing(path),
            other => FileError::Unreadable(path.clone(), other),
        })?;
        let checksum = crc32fast::hash(&bytes);
        Ok((bytes, Seen { stamp, checksum }))
    }

    /// What the game last wrote at `path`.
    pub fn written(&self, path: &GamePath) -> Option<Vec<u8>> {
        self.store().read(&store_key(path)?)
    }

    fn entry(&self, path: &GamePath) -> Option<Entry> {
        starting_with(&self.list(&path.parent()), path.name())
            .first()
            .filter(|entry| entry.name == path.name())
            .cloned()
    }

    /// The volume that holds the original, and its path there.
    fn locate(&self, path: &GamePath) -> Option<(&Volume, String)> {
        let (project, relative) = (&self.project, path.relative());
        let volume = match path.root() {
            Root::Project => &project.source,
            Root::Documents => return None,
            Root::Specs => project.specs.as_ref()?,
            Root::Packs if relative.is_empty() => project.packs.as_ref()?,
            Root::Packs => return self.locate_in_pack(relative),
            Root::Dependencies => {
                let is_listed = self.dependencies.iter().any(|name| Some(name.as_str()) == relative.split('/').next());
                project.dependencies.as_ref().filter(|_| is_listed)?
            }
        };
        Some((volume, relative.into()))
    }

    /// A pack's folder is `Name`, `Name.assets` or `Name.spritepack`. The last two may also lie in the project.
    fn locate_in_pack(&self, relative: &str) -> Option<(&Volume, String)> {
        let (pack, rest) = relative.split_once('/').unwrap_or((relative, ""));
        let letters = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "");
        let is_pack = |name: &str, bare: bool| {
            let stem = strip_extension(name, "assets").or(strip_extension(name, "spritepack"));
            stem.or(bare.then_some(name)).is_some_and(|stem| name == pack || letters(stem) == letters(pack))
        };
        [Root::Packs, Root::Project].into_iter().find_map(|root| {
            let top = GamePath::top(root);
            let entries = self.list(&top);
            let folder = entries.iter().find(|entry| entry.is_folder && is_pack(&entry.name, root == Root::Packs))?;
            Some((self.locate(&top)?.0, format!("{}/{rest}", folder.name).trim_end_matches('/').into()))
        })
    }
}

/// The part of a listing, which is sorted, whose names start so.
fn starting_with<'a>(entries: &'a [Entry], start: &str) -> &'a [Entry] {
    let rest = &entries[entries.partition_point(|entry| entry.name.as_str() < start)..];
    &rest[..rest.partition_point(|entry| entry.name.starts_with(start))]
}

fn writable_key(path: &GamePath) -> Result<String, String> {
    let key = store_key(path).filter(|_| !path.relative().is_empty());
    key.ok_or_else(|| format!("'{path}' cannot be written: a game writes only its own files"))
}

/// Where the save folder keeps what is written to `path`.
fn store_key(path: &GamePath) -> Option<String> {
    match path.root() {
        Root::Project => Some(format!("files/{}", path.relative())),
        Root::Documents => Some(format!("documents/{}", path.relative())),
        Root::Packs | Root::Dependencies | Root::Specs => None,
    }
}
