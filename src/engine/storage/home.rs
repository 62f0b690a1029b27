//! Which folder holds a game's saves.
//!
//! A folder is named after its game, but belongs to the game that its `owner.toml` describes. One with no owner may be
//! in use by any number of games that only share a name, so a game starts from a copy of it and never writes there.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk::lock_folder;
use super::{Shelf, Store, names};

const OWNER: &str = "owner.toml";
const FORMAT: u32 = 1;

/// What tells one game from another.
#[derive(Clone)]
pub struct Identity {
    pub name: String,
    /// Whether the author chose the name, which is otherwise the folder's.
    pub is_named: bool,
    pub id: Option<String>,
    /// The source folder, or the game's one file.
    pub place: Option<PathBuf>,
    /// The ownerless folders that the game's saves may be in, likeliest first.
    pub old_saves: Vec<String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Owner {
    format: u32,
    id: Option<String>,
    name: Option<String>,
    place: Option<String>,
    birth: Option<String>,
}

/// What stays the same about a file or folder when it is moved or renamed, if the system says.
pub fn birth(place: &Path) -> Option<String> {
    let metadata = fs::metadata(place).ok()?;
    let time = metadata.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos();
    // Here the time is coarse enough for two folders to share it.
    #[cfg(unix)]
    let time = format!("{time}-{}", std::os::unix::fs::MetadataExt::ino(&metadata));
    Some(time.to_string())
}

impl Identity {
    /// The game's saves under `root`. A game that has none gets a folder when it first writes.
    pub fn open(self, root: PathBuf) -> Store {
        if self.find(&root).or_else(|| self.inheritance(&root)).is_some() {
            return Store::on_disk(self.claim(&root));
        }
        Store::on_disk_later(move || self.claim(&root))
    }

    /// Where nothing can be written, this is still the best folder to read.
    fn claim(&self, root: &Path) -> PathBuf {
        let _lock = lock_folder(root);
        if let Some(folder) = self.find(root) {
            if read_owner(&folder) != Some(self.owner()) {
                let _ = self.sign(&folder);
            }
            return folder;
        }
        let names = std::iter::once(self.name.clone()).chain((2u32..).map(|number| format!("{}-{number}", self.name)));
        let unused = names.map(|name| root.join(name)).find(|folder| folder.symlink_metadata().is_err());
        let (folder, old) = (unused.expect("the numbers do not run out"), self.inheritance(root));
        let make = || {
            let staged = tempfile::Builder::new().prefix(".new").tempdir_in(root)?;
            let saves =
                Shelf::ALL.iter().flat_map(|shelf| ["", ".bak"].map(|end| format!("{}{end}", shelf.file_name())));
            for name in saves.chain(names::FOLDERS.map(String::from)) {
                old.iter().try_for_each(|old| copy(&old.join(&name), &staged.path().join(&name)))?;
            }
            self.sign(staged.path())?;
            fs::rename(staged.path(), &folder)
        };
        if make().is_ok() { folder } else { old.unwrap_or_else(|| self.unsigned(root)) }
    }

    /// For a game that could not sign a folder, as on a full disk, but may yet write: one that is known by its name.
    fn unsigned(&self, root: &Path) -> PathBuf {
        let Owner { id, place, .. } = self.owner();
        root.join(format!("{}-{:08x}", self.name, crc32fast::hash(id.or(place).unwrap_or_default().as_bytes())))
    }

    fn owner(&self) -> Owner {
        match (&self.id, &self.place) {
            (None, Some(place)) => Owner {
                format: FORMAT,
                id: None,
                name: Some(self.name.clone()),
                place: Some(place.to_string_lossy().into()),
                birth: birth(place),
            },
            (id, _) => Owner { format: FORMAT, id: id.clone().or(Some(self.name.clone())), ..Owner::default() },
        }
    }

    fn sign(&self, folder: &Path) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        io::Write::write_all(&mut file, toml::to_string(&self.owner()).map_err(io::Error::other)?.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.persist(folder.join(OWNER)).map(drop)?)
    }

    /// The folder that is the game's already.
    fn find(&self, root: &Path) -> Option<PathBuf> {
        let id = self.owner().id;
        let (place, born) =
            (self.place.as_ref().map(|place| place.to_string_lossy()), self.place.as_deref().and_then(birth));
        // A game that was made with its id has no earlier life.
        let has_past = self.place.is_some() && !self.old_saves.is_empty();
        // The same id; the same source, even moved; another in its place; one of the same name whose source has gone.
        let likeness = |owner: Owner| {
            let (Some(was_at), None) = (&owner.place, &owner.id) else {
                return (id.is_some() && owner.id == id).then_some(3);
            };
            let (is_here, is_same) = (place.as_deref() == Some(was_at), born.is_some() && owner.birth == born);
            if is_same && (is_here || birth(Path::new(was_at)) != born) {
                Some(2)
            } else if is_here {
                (has_past && !was_renamed(Path::new(was_at), &owner.birth)).then_some(1)
            } else {
                let is_namesake = self.is_named && owner.name.as_ref() == Some(&self.name);
                (has_past && is_namesake && !Path::new(was_at).exists()).then_some(0)
            }
        };
        let folders =
            fs::read_dir(root).ok()?.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let found =
            folders.filter_map(|entry| Some((likeness(read_owner(&entry.path())?)?, std::cmp::Reverse(entry.path()))));
        found.max().map(|(_, folder)| folder.0).or_else(|| Some(self.unsigned(root)).filter(|folder| folder.is_dir()))
    }

    /// The ownerless folder that the game is to start from. One whose `owner.toml` is damaged counts too.
    fn inheritance(&self, root: &Path) -> Option<PathBuf> {
        let damaged = Some(&self.name).filter(|name| root.join(name).join(OWNER).exists());
        let mut folders = self.old_saves.iter().chain(damaged).map(|name| root.join(name));
        folders.find(|folder| folder.is_dir() && read_owner(folder).is_none())
    }
}

/// Whether what was born so, and lay at `place`, now lies beside it.
fn was_renamed(place: &Path, born: &Option<String>) -> bool {
    let mut beside = place.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    born.is_some() && place.is_dir() && beside.any(|entry| birth(&entry.path()) == *born)
}

fn read_owner(folder: &Path) -> Option<Owner> {
    toml::from_str(&crate::engine::text::decode(&fs::read(folder.join(OWNER)).ok()?).ok()?).ok()
}

/// Copies a file with its time, or a folder. Links, which a store never follows, are left out.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    match fs::symlink_metadata(from) {
        Ok(metadata) if metadata.is_file() => {
            let mut file = fs::File::create_new(to)?;
            io::copy(&mut fs::File::open(from)?, &mut file)?;
            file.set_modified(metadata.modified()?)?;
            file.sync_all()
        }
        Ok(metadata) if metadata.is_dir() => {
            fs::create_dir(to)?;
            fs::read_dir(from)?
                .try_for_each(|entry| entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name()))))
        }
        _ => Ok(()),
    }
}
