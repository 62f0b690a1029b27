//! Paths as a game sees them: the same on every system, and unable to leave the game's folders.

use std::fmt;

/// One of the places that a game may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Root {
    /// The source folder, overlaid by what the game has written to it.
    Project,
    /// Codea's `asset.documents`, which is kept in the save folder.
    Documents,
    /// Codea's asset packs, one folder each.
    Packs,
    /// The projects that a Codea project depends on, one folder each.
    Dependencies,
    Specs,
}

/// How each root is written as an absolute path, as in `asset.documents.path`.
const ROOTS: [(Root, &str); 5] = [
    (Root::Project, "/project"),
    (Root::Documents, "/documents"),
    (Root::Packs, "/packs"),
    (Root::Dependencies, "/dependencies"),
    (Root::Specs, "/spec"),
];
const MAX_LENGTH: usize = 1024;

/// How the stem of an image's name ends if it has more than one pixel to the point, least first.
pub const DENSITIES: [(&str, u32); 2] = [("@2x", 2), ("@3x", 3)];

/// A file or folder under a root. The relative part has `/` between its names, and no `.` or `..`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GamePath {
    root: Root,
    relative: String,
}

impl GamePath {
    pub fn top(root: Root) -> GamePath {
        GamePath { root, relative: String::new() }
    }

    /// Reads a path that a script gave: from the source folder, or one that an asset key's `path` began.
    pub fn parse(text: &str) -> Result<GamePath, String> {
        let rooted = ROOTS.iter().find_map(|(root, prefix)| {
            let rest = text.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some((*root, rest.trim_start_matches('/')))
        });
        let (root, rest) = rooted.unwrap_or((Root::Project, text));
        GamePath::top(root).join(rest)
    }

    /// The path of `reference` from this folder. `..` is legal while it stays under the root.
    pub fn join(&self, reference: &str) -> Result<GamePath, String> {
        if self.relative.len() + reference.len() > MAX_LENGTH || reference.contains('\0') {
            return Err(format!("a file's path must be at most {MAX_LENGTH} bytes long, with no zero bytes"));
        }
        let outside = || {
            let name = reference.rsplit(['/', '\\']).next().unwrap_or(reference);
            format!(
                "'{reference}' is outside the game's folder: move {name} into the folder that holds the game's code"
            )
        };
        if matches!(reference.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..]) {
            return Err(outside());
        }
        let mut names: Vec<&str> = self.relative.split('/').filter(|name| !name.is_empty()).collect();
        for name in reference.split(['/', '\\']) {
            match name {
                "" | "." => {}
                ".." => drop(names.pop().ok_or_else(outside)?),
                _ => names.push(name),
            }
        }
        Ok(GamePath { root: self.root, relative: names.join("/") })
    }

    /// The entry of this folder with a name that a listing gave.
    pub fn child(&self, name: &str) -> GamePath {
        let relative = if self.relative.is_empty() { name.into() } else { format!("{}/{name}", self.relative) };
        GamePath { root: self.root, relative }
    }

    /// The folder that holds this. A root is its own parent.
    pub fn parent(&self) -> GamePath {
        GamePath { root: self.root, relative: self.relative.rsplit_once('/').map_or("", |(folder, _)| folder).into() }
    }

    /// Whether this is in `folder`, at any depth. Nothing counts as being under a root.
    pub fn is_under(&self, folder: &GamePath) -> bool {
        self.root == folder.root
            && self.relative.strip_prefix(&folder.relative).is_some_and(|rest| rest.starts_with('/'))
    }

    pub fn root(&self) -> Root {
        self.root
    }

    pub fn relative(&self) -> &str {
        &self.relative
    }

    pub fn name(&self) -> &str {
        self.relative.rsplit('/').next().unwrap_or_default()
    }

    /// The name without its extension.
    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    /// The stem without any of the [`DENSITIES`], and the pixels to the point that it gives.
    pub fn density(&self) -> (&str, u32) {
        let stem = self.stem();
        DENSITIES.iter().find_map(|(mark, scale)| Some((stem.strip_suffix(mark)?, *scale))).unwrap_or((stem, 1))
    }

    /// The extension in lower case, or nothing.
    pub fn extension(&self) -> String {
        self.name().rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
    }

    /// The form that [`GamePath::parse`] reads back, whatever the root.
    pub fn absolute(&self) -> String {
        let prefix = ROOTS.iter().find(|(root, _)| *root == self.root).map_or("", |(_, prefix)| prefix);
        if self.relative.is_empty() { prefix.into() } else { format!("{prefix}/{}", self.relative) }
    }
}

/// The form for messages.
impl fmt::Display for GamePath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.root {
            Root::Project => f.write_str(&self.relative),
            _ => f.write_str(&self.absolute()[1..]),
        }
    }
}

/// `name` without `.extension`, in whatever case, if it ends so.
pub fn strip_extension<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    name.rsplit_once('.').filter(|(_, found)| found.eq_ignore_ascii_case(extension)).map(|(stem, _)| stem)
}
