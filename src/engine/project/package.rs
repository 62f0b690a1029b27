//! `game.data`: a shipped game's files, as one file. `docs/shipping.md` gives the format.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::{GamePath, Layout, Part, Project, Root, Volume};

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
}

/// A package that has been found whole. Its files stay on the disk until they are read.
pub struct Opened {
    index: Index,
    files: Vec<(GamePath, Range<u64>)>,
    data: File,
}

impl Opened {
    /// An error is a whole sentence, for a player.
    pub fn open(file: &Path) -> Result<Opened, String> {
        let shown = file.display();
        match File::open(file).and_then(Self::check) {
            Ok(opened) => opened.map_err(|fault| format!("the game's data file {shown} {fault}")),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(format!(
                "the game's data file {shown} is missing. It must stay in the same folder as the program; \
                 if the game came in a zip file, unpack all of it first."
            )),
            Err(error) => Err(format!("the game's data file {shown} cannot be read: {error}")),
        }
    }

    fn check(data: File) -> io::Result<Result<Opened, &'static str>> {
        const DAMAGED: &str = "is damaged. Download or unpack the game again.";
        // Every format ends with this checksum, so damage is never taken for a newer format.
        let Some(end) = data.metadata()?.len().checked_sub(4) else { return Ok(Err(DAMAGED)) };
        let (mut covered, mut sum, mut stated) =
            (BufReader::with_capacity(1 << 16, (&data).take(end)), crc32fast::Hasher::new(), [0; 4]);
        while let piece @ [_, ..] = covered.fill_buf()? {
            sum.update(piece);
            let length = piece.len();
            covered.consume(length);
        }
        (&data).read_exact(&mut stated)?;
        if sum.finalize() != u32::from_le_bytes(stated) {
            return Ok(Err(DAMAGED));
        }
        (&data).rewind()?;
        let mut lines = BufReader::new((&data).take(end)).split(b'\n');
        let mut line = || lines.next().transpose().map(Option::unwrap_or_default);
        let (first, second) = (line()?, line()?);
        match first.strip_prefix(SIGNATURE.as_bytes()) {
            Some(format) if format == FORMAT.to_string().as_bytes() => {}
            Some(_) => return Ok(Err("is for a newer version of the program. Download the whole game again.")),
            None => return Ok(Err(DAMAGED)),
        }
        Ok(Self::read_index(&second, (first.len() + second.len() + 2) as u64..end, data).ok_or(DAMAGED))
    }

    fn read_index(line: &[u8], mut rest: Range<u64>, data: File) -> Option<Opened> {
        let index: Index = serde_json::from_slice(line).ok()?;
        let place = |(path, length): &(String, usize)| {
            let end = rest.start.checked_add(*length as u64).filter(|end| *end <= rest.end)?;
            Some((GamePath::parse(path).ok()?, std::mem::replace(&mut rest.start, end)..end))
        };
        Some(Opened { files: index.files.iter().map(place).collect::<Option<_>>()?, index, data })
    }

    /// As [`Package::executable`].
    pub fn executable(&self) -> &str {
        &self.index.executable
    }

    pub fn into_project(self) -> Result<Project, String> {
        let data = Arc::new(Mutex::new(self.data));
        let volume = |root: Root| {
            let files = self.files.iter().filter(|(path, _)| path.root() == root);
            let parts = files.map(|(path, range)| (path.relative().into(), Part::Within(data.clone(), range.clone())));
            Volume::Packed(Arc::new(parts.collect()))
        };
        let layout = match self.index.layout {
            StoredLayout::Modules => Layout::Modules,
            StoredLayout::Tabs => Layout::Tabs,
            StoredLayout::Single(file) => Layout::Single(file),
        };
        let mut project = Project::new(&self.index.name, layout, volume(Root::Project))?;
        project.dependencies = Some(volume(Root::Dependencies));
        project.packs = Some(volume(Root::Packs)).filter(|packs| !packs.list("").is_empty());
        Ok(project)
    }
}

/// Whether `file` is a package, whole or not.
pub fn is_package(file: &Path) -> bool {
    starts_with(file, SIGNATURE)
}

/// Whether `file` is an ordinary file whose first bytes are `text`.
pub fn starts_with(file: &Path, text: &str) -> bool {
    let mut start = vec![0; text.len()];
    file.is_file()
        && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == text.as_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIXTURE: &[u8] = include_bytes!("../../../tests/fixtures/shipped-v1/game.data");

    fn open(data: &[u8]) -> Result<Opened, &'static str> {
        let mut file = tempfile::tempfile().unwrap();
        io::Write::write_all(&mut file, data).and_then(|()| file.rewind()).unwrap();
        Opened::check(file).unwrap()
    }

    #[test]
    fn the_fixture_is_written_back_as_it_was() {
        let opened = open(FIXTURE).unwrap();
        let bytes = |range: &Range<u64>| FIXTURE[range.start as usize..range.end as usize].to_vec();
        let files = opened.files.iter().map(|(path, range)| (path.clone(), bytes(range))).collect();
        let (name, executable) = (opened.index.name.clone(), opened.executable().into());
        let layout = opened.into_project().unwrap().layout;
        assert_eq!(Package { name, executable, layout, files }.encode(), FIXTURE);
    }

    #[test]
    fn any_cut_or_changed_byte_is_damage() {
        for at in 0..FIXTURE.len() {
            let mut changed = FIXTURE.to_vec();
            changed[at] ^= 3;
            for data in [&changed[..], &FIXTURE[..at]] {
                assert!(open(data).is_err_and(|fault| fault.contains("damaged")), "at {at}");
            }
        }
    }

    #[test]
    fn a_good_checksum_does_not_excuse_a_newer_format_or_a_wrong_index() {
        let fault = |text: &str| {
            let data = [text.as_bytes(), &crc32fast::hash(text.as_bytes()).to_le_bytes()].concat();
            open(&data).err().unwrap()
        };
        assert!(fault("sconce game 2\n").contains("newer"));
        for file in [r#"["/project/main.lua",99]"#, r#"["/project/../main.lua",1]"#] {
            let index = format!(r#"{{"name":"a","executable":"a","layout":"tabs","files":[{file}]}}"#);
            assert!(fault(&format!("sconce game 1\n{index}\nx")).contains("damaged"));
        }
    }
}
