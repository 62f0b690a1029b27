//! `game.data`: a shipped game's files, as one file. `docs/shipping.md` gives the format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::project::{GamePath, Layout, Project, Root, Volume};

pub const FILE: &str = "game.data";
/// The format that this engine writes, and the newest that it reads.
pub const FORMAT: u8 = 1;
const SIGNATURE: &str = "sconce game ";

pub struct Package {
    pub name: String,
    /// The file name that the executable was given, so that shipping again can remove it.
    pub executable: String,
    pub layout: Layout,
    pub files: BTreeMap<GamePath, Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Index {
    name: String,
    executable: String,
    layout: StoredLayout,
    /// Each file's path and length, in the order of their bytes.
    files: Vec<(String, usize)>,
}

/// Apart from [`Layout`], so that renaming something there cannot change the format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredLayout {
    Modules,
    Tabs,
    Single(String),
}

impl Package {
    pub fn encode(&self) -> Vec<u8> {
        let index = Index {
            name: self.name.clone(),
            executable: self.executable.clone(),
            layout: match &self.layout {
                Layout::Modules => StoredLayout::Modules,
                Layout::Tabs => StoredLayout::Tabs,
                Layout::Single(file) => StoredLayout::Single(file.clone()),
            },
            files: self.files.iter().map(|(path, bytes)| (path.absolute(), bytes.len())).collect(),
        };
        let index = serde_json::to_string(&index).expect("an index is only strings and numbers");
        let mut data = format!("{SIGNATURE}{FORMAT}\n{index}\n").into_bytes();
        self.files.values().for_each(|bytes| data.extend_from_slice(bytes));
        data.extend(crc32fast::hash(&data).to_le_bytes());
        data
    }

    /// An error is a whole sentence, for a player.
    pub fn read(file: &Path) -> Result<Package, String> {
        let shown = file.display();
        match std::fs::read(file) {
            Ok(data) => Self::decode(&data).map_err(|fault| format!("the game's data file {shown} {fault}")),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(format!(
                "the game's data file {shown} is missing. It must stay in the same folder as the program; \
                 if the game came in a zip file, unpack all of it first."
            )),
            Err(error) => Err(format!("the game's data file {shown} cannot be read: {error}")),
        }
    }

    pub(super) fn decode(data: &[u8]) -> Result<Package, &'static str> {
        const DAMAGED: &str = "is damaged. Download or unpack the game again.";
        // Every format ends with this checksum, so damage is never taken for a newer format.
        let (mut rest, checksum) = data.split_last_chunk().ok_or(DAMAGED)?;
        if crc32fast::hash(rest) != u32::from_le_bytes(*checksum) {
            return Err(DAMAGED);
        }
        let format = take_line(&mut rest).and_then(|line| line.strip_prefix(SIGNATURE));
        if format.ok_or(DAMAGED)?.parse() != Ok(FORMAT) {
            return Err("is for a newer version of the program. Download the whole game again.");
        }
        Self::decode_contents(rest).ok_or(DAMAGED)
    }

    fn decode_contents(mut rest: &[u8]) -> Option<Package> {
        let index: Index = serde_json::from_str(take_line(&mut rest)?).ok()?;
        let mut files = BTreeMap::new();
        for (path, length) in index.files {
            files.insert(GamePath::parse(&path).ok()?, rest.split_off(..length)?.to_vec());
        }
        let layout = match index.layout {
            StoredLayout::Modules => Layout::Modules,
            StoredLayout::Tabs => Layout::Tabs,
            StoredLayout::Single(file) => Layout::Single(file),
        };
        Some(Package { name: index.name, executable: index.executable, layout, files })
    }

    pub fn into_project(mut self) -> Result<Project, String> {
        let mut volume = |root: Root| {
            let files = self.files.extract_if(.., |path, _| path.root() == root);
            Volume::memory(files.map(|(path, bytes)| (path.relative().into(), Cow::Owned(bytes))))
        };
        let (source, dependencies, packs) = (volume(Root::Project), volume(Root::Dependencies), volume(Root::Packs));
        let mut project = Project::new(&self.name, self.layout, source)?;
        project.dependencies = Some(dependencies);
        project.packs = Some(packs).filter(|packs| !packs.list("").is_empty());
        Ok(project)
    }
}

fn take_line<'a>(rest: &mut &'a [u8]) -> Option<&'a str> {
    let end = rest.iter().position(|byte| *byte == b'\n')?;
    str::from_utf8(&rest.split_off(..=end)?[..end]).ok()
}

/// Whether `file` is a package, whole or not.
pub fn is_package(file: &Path) -> bool {
    starts_with(file, SIGNATURE)
}

/// Whether `file` is an ordinary file whose first bytes are `text`.
pub(super) fn starts_with(file: &Path, text: &str) -> bool {
    let mut start = vec![0; text.len()];
    file.is_file()
        && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == text.as_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIXTURE: &[u8] = include_bytes!("../../tests/fixtures/shipped-v1/game.data");

    #[test]
    fn the_fixture_is_written_back_as_it_was() {
        assert_eq!(Package::decode(FIXTURE).unwrap().encode(), FIXTURE);
    }

    #[test]
    fn any_cut_or_changed_byte_is_damage() {
        for at in 0..FIXTURE.len() {
            let mut changed = FIXTURE.to_vec();
            changed[at] ^= 3;
            for data in [&changed[..], &FIXTURE[..at]] {
                assert!(Package::decode(data).is_err_and(|fault| fault.contains("damaged")), "at {at}");
            }
        }
    }

    #[test]
    fn a_good_checksum_does_not_excuse_a_newer_format_or_a_wrong_index() {
        let fault = |text: &str| {
            let data = [text.as_bytes(), &crc32fast::hash(text.as_bytes()).to_le_bytes()].concat();
            Package::decode(&data).err().unwrap()
        };
        assert!(fault("sconce game 2\n").contains("newer"));
        for file in [r#"["/project/main.lua",99]"#, r#"["/project/../main.lua",1]"#] {
            let index = format!(r#"{{"name":"a","executable":"a","layout":"tabs","files":[{file}]}}"#);
            assert!(fault(&format!("sconce game 1\n{index}\nx")).contains("damaged"));
        }
    }
}
