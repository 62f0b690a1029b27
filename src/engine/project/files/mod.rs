//! The one way that a running game reads and writes files.

mod changes;
mod rereads;

pub use changes::Reading;
pub use rereads::Rereading;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use self::rereads::Rereads;
use super::listing::Listing;
use super::open_file::{Access, OpenFile};
use super::saved::{self, Saved};
use super::volume::ReadError;
use super::{Entry, FileError, GamePath, Project, Root, Volume, strip_extension, tabs};
use crate::engine::payload::Payload;
use crate::engine::storage::{Checkpoint, Store};
use crate::engine::text;

/// A script can ask for any number of folders that do not exist.
const MAX_EMPTY_LISTINGS: usize = 4096;
/// A file changed this soon before it was read may change again without its time doing so.
const CLOCK_GRAIN: Duration = Duration::from_secs(2);

/// What a file was when it was first read, or last found to have changed.
#[derive(Clone)]
struct Seen {
    /// Left out when it is too fresh to rely on.
    stamp: Option<(SystemTime, u64)>,
    checksum: u32,
}

/// A result of [`Files::list`], after its folder and the version of the saved files.
type Listed = (GamePath, u64, Rc<[Entry]>);

/// A project's files, with what the game has written laid over them.
#[derive(Clone)]
pub struct Files {
    project: Project,
    /// The host's clock. With none, no file's time is trusted to show a change.
    pub now: fn() -> Option<SystemTime>,
    saved: RefCell<Saved>,
    /// The folders that may be read under [`Root::Dependencies`].
    dependencies: Vec<String>,
    /// Of the originals.
    listings: RefCell<HashMap<GamePath, Rc<Listing>>>,
    last_listed: RefCell<Option<Listed>>,
    seen: RefCell<BTreeMap<GamePath, Seen>>,
    /// A checksum of the names in each folder that has been looked in.
    folders: RefCell<BTreeMap<GamePath, u32>>,
    pub rereading: Cell<Rereading>,
    rereads: RefCell<Rereads>,
}

/// What a game had seen of its files, and what it had saved.
pub struct FilesCopy(Files, Checkpoint);

impl FilesCopy {
    pub fn payloads(&self, payloads: &mut Vec<Payload>) {
        const BYTES_PER_FILE: usize = 160;
        payloads.push(Payload::own(BYTES_PER_FILE * self.0.seen.borrow().len()));
        payloads.extend(self.0.rereads.borrow().payloads());
        self.1.payloads(payloads);
    }
}

impl Files {
    pub fn new(project: Project, store: Store) -> Files {
        project.forget_listings();
        let (dependencies, saved) = (tabs::dependency_folders(&project), RefCell::new(Saved::new(store)));
        let (listings, last_listed, seen, folders, rereading, rereads) = Default::default();
        Files { project, now: || None, saved, dependencies, listings, last_listed, seen, folders, rereading, rereads }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Lua must not run, or allocate, while this is held: collecting a file closes it.
    pub fn saved(&self) -> Ref<'_, Saved> {
        self.saved.borrow()
    }

    /// With the terms of [`Files::saved`].
    pub fn saved_mut(&self) -> RefMut<'_, Saved> {
        self.saved.borrow_mut()
    }

    pub fn store(&self) -> Store {
        self.saved().store().clone()
    }

    /// For a new game. The last one's open files are saved, and then write to nothing.
    pub fn replace_store(&self, store: Store) {
        self.saved_mut().begin_again(store);
        self.last_listed.take();
    }

    pub fn copy(&self) -> FilesCopy {
        FilesCopy(self.clone(), self.store().checkpoint())
    }

    /// With a `store`, the saves go on in that.
    pub fn put_back(&self, FilesCopy(files, checkpoint): &FilesCopy, store: Option<&Store>) {
        let Files {
            saved,
            listings,
            last_listed,
            seen,
            folders,
            rereads,
            project: _,
            now: _,
            dependencies: _,
            rereading: _,
        } = files.clone();
        self.saved.swap(&saved);
        self.listings.swap(&listings);
        self.last_listed.swap(&last_listed);
        self.seen.swap(&seen);
        self.folders.swap(&folders);
        self.rereads.swap(&rereads);
        store.into_iter().for_each(|store| self.saved_mut().move_to(store.clone()));
        self.store().go_back(checkpoint);
    }

    /// The file's bytes: what the game last wrote there, or else the original.
    pub fn read(&self, path: &GamePath) -> Result<Vec<u8>, FileError> {
        self.written(path).map_or_else(|| self.read_original(path), Ok)
    }

    /// The file as text, with its line ends as they are.
    pub fn read_text(&self, path: &GamePath) -> Result<String, FileError> {
        text::decode(&self.read(path)?).map_err(|cause| FileError::NotText(path.clone(), cause))
    }

    /// Lua source: as the game saved it, or else the original as [`text::lua_source`] gives it. The entry file is always
    /// the author's, so that a game cannot leave itself unable to start.
    pub fn read_lua(&self, path: &GamePath) -> Result<Vec<u8>, FileError> {
        let source = match self.written(path).filter(|_| *path != self.project.entry_file()) {
            Some(bytes) => Ok(bytes),
            None => text::lua_source(&self.read_original(path)?),
        };
        source.map(text::skip_preamble).map_err(|cause| FileError::NotText(path.clone(), cause))
    }

    /// What the game last wrote at `path`.
    pub fn written(&self, path: &GamePath) -> Option<Vec<u8>> {
        self.saved().read(path)
    }

    /// Writes to the save folder, from where the file reads back under the same path.
    pub fn write(&self, path: &GamePath, bytes: Vec<u8>) -> Result<(), String> {
        self.replace(path, |store, name| store.write(name, bytes))
    }

    /// As [`Files::write`], with the terms of [`Store::write_later`].
    pub fn write_later(
        &self,
        path: &GamePath,
        most: usize,
        make: impl FnOnce() -> Vec<u8> + Send + 'static,
    ) -> Result<(), String> {
        self.replace(path, |store, name| store.write_later(name, most, make))
    }

    fn replace(&self, path: &GamePath, write: impl FnOnce(&Store, &str) -> Result<(), String>) -> Result<(), String> {
        self.saved_mut().change(path, write)?;
        self.saved_mut().open.replaced(path);
        self.note_original(path);
        Ok(())
    }

    /// Removes what the game wrote there. An original shows through again.
    pub fn remove(&self, path: &GamePath) {
        self.saved_mut().remove(path);
    }

    /// Moves what the game wrote.
    pub fn rename(&self, from: &GamePath, to: &GamePath) -> Result<(), String> {
        self.saved_mut().rename(from, to)?;
        self.note_original(to);
        Ok(())
    }

    /// `None` if there is no such file, and `access` does not make one.
    pub fn open(&self, path: &GamePath, access: Access) -> Result<Option<OpenFile>, String> {
        if access.write {
            saved::key(path)?;
        }
        let original = match (!access.truncate && self.saved().load(path)?.is_none()).then(|| self.read_original(path))
        {
            Some(Err(error)) if !error.is_missing() => return Err(error.to_string()),
            Some(Err(_)) if !access.append => return Ok(None),
            read => read.and_then(Result::ok),
        };
        let file = self.saved_mut().open(path, access, original)?;
        if access.write {
            self.note_original(path);
        }
        Ok(Some(file))
    }

    pub fn is_file(&self, path: &GamePath) -> bool {
        self.saved().has(path) || self.has_original(path)
    }

    pub fn is_folder(&self, path: &GamePath) -> bool {
        let named = || self.find(&path.parent(), |listing| listing.get(path.name()).cloned().into_iter().collect());
        path.relative().is_empty() || named().iter().any(|entry| entry.is_folder)
    }

    /// A folder's entries, by name.
    pub fn list(&self, folder: &GamePath) -> Rc<[Entry]> {
        let version = self.saved().version();
        if let Some((_, _, entries)) =
            self.last_listed.borrow().as_ref().filter(|last| last.0 == *folder && last.1 == version)
        {
            return entries.clone();
        }
        let entries: Rc<[Entry]> = self.find(folder, |listing| listing.entries().to_vec()).into();
        self.last_listed.replace(Some((folder.clone(), version, entries.clone())));
        entries
    }

    /// As [`Listing::named`], by name.
    pub fn named(&self, folder: &GamePath, stem: &str) -> Vec<Entry> {
        self.find(folder, |listing| listing.named(stem).cloned().collect())
    }

    /// As [`Listing::members`], by name.
    pub fn members(&self, folder: &GamePath, member: &str) -> Vec<Entry> {
        self.find(folder, |listing| listing.members(member).cloned().collect())
    }

    /// `path` if it is a file; otherwise the file that it names once one of `extensions` is added, if there is one.
    pub fn complete(&self, path: &GamePath, extensions: &[&str]) -> GamePath {
        let folder = path.parent();
        let alike = self.named(&folder, path.name());
        let files = || alike.iter().filter(|entry| !entry.is_folder).map(|entry| entry.name.as_str());
        let with = |extension: &&str| files().find(|name| strip_extension(name, extension) == Some(path.name()));
        let found = files().find(|name| *name == path.name()).or_else(|| extensions.iter().find_map(with));
        found.map_or_else(|| path.clone(), |name| folder.child(name))
    }

    /// What `pick` takes from a folder's originals and from its saved files, sorted.
    fn find(&self, folder: &GamePath, pick: impl Fn(&Listing) -> Vec<Entry>) -> Vec<Entry> {
        let mut entries = pick(&self.originals(folder));
        entries.extend(self.saved().listing(folder).iter().flat_map(|listing| pick(listing)));
        entries.sort();
        entries.dedup();
        entries
    }

    fn originals(&self, folder: &GamePath) -> Rc<Listing> {
        if let Some(listing) = self.listings.borrow().get(folder) {
            return listing.clone();
        }
        let entries = self.locate(folder).map(|(volume, folder)| volume.list(&folder)).unwrap_or_default();
        let (listing, mut listings) = (Rc::new(Listing::new(entries)), self.listings.borrow_mut());
        if !listing.entries().is_empty() || listings.len() < MAX_EMPTY_LISTINGS {
            listings.insert(folder.clone(), listing.clone());
            self.folders.borrow_mut().entry(folder.clone()).or_insert_with(|| changes::checksum_names(&listing));
        }
        listing
    }

    fn has_original(&self, path: &GamePath) -> bool {
        self.originals(&path.parent()).get(path.name()).is_some_and(|entry| !entry.is_folder)
    }

    /// The error for a file that is not there, which names the nearest that is.
    pub fn missing(&self, path: &GamePath) -> FileError {
        // Listing the folder is what lets `would_notice` tell when the file arrives.
        self.originals(&path.parent());
        FileError::Missing(
            path.clone(),
            self.locate(path).filter(|_| path.root() != Root::Dependencies).map(|(volume, _)| volume.clone()),
        )
    }

    fn read_original(&self, path: &GamePath) -> Result<Vec<u8>, FileError> {
        let rereading = self.rereading.get();
        if let Some(bytes) = self.rereads.borrow().get(path).filter(|_| rereading == Rereading::Repeats) {
            return Ok(bytes.to_vec());
        }
        let fetched = self.fetch(path);
        if rereading != Rereading::Forgets && self.seen.borrow().contains_key(path) {
            self.rereads.borrow_mut().set(path, fetched.as_ref().ok().map(|(bytes, _)| bytes.as_slice()));
        }
        let seen = match &fetched {
            Ok((_, seen)) => seen.clone(),
            Err(FileError::Unreadable(..) | FileError::NotText(..)) => Seen { stamp: None, checksum: 0 },
            Err(FileError::Missing(..)) => return fetched.map(|(bytes, _)| bytes),
        };
        // Only the first read counts: a later one must not hide a change from those who read it before.
        self.seen.borrow_mut().entry(path.clone()).or_insert(seen);
        fetched.map(|(bytes, _)| bytes)
    }

    fn fetch(&self, path: &GamePath) -> Result<(Vec<u8>, Seen), FileError> {
        let (volume, file) = self.locate(path).ok_or_else(|| self.missing(path))?;
        let stamp = volume.stamp(&file);
        let stamp = stamp.filter(|(modified, _)| (self.now)().is_some_and(|now| *modified < now - CLOCK_GRAIN));
        let bytes = volume.read(&file).map_err(|error| match error {
            ReadError::Missing => self.missing(path),
            other => FileError::Unreadable(path.clone(), other),
        })?;
        let checksum = crc32fast::hash(&bytes);
        Ok((bytes, Seen { stamp, checksum }))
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
            let listing = self.originals(&top);
            let folder =
                listing.entries().iter().find(|entry| entry.is_folder && is_pack(&entry.name, root == Root::Packs))?;
            Some((self.locate(&top)?.0, format!("{}/{rest}", folder.name).trim_end_matches('/').into()))
        })
    }
}
