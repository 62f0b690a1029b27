//! Which files a name in a game's code stands for. The game's own API is asked wherever it can be.

use std::collections::BTreeSet;
use std::rc::Rc;

use mlua::Table;

use super::maps;
use super::mentions::{Mention, Spelling, Use};
use crate::engine::api::assets::{self, AssetKey};
use crate::engine::api::graphics::shader_folder;
use crate::engine::api::{Runtime, modules};
use crate::engine::aseprite;
use crate::engine::bmfont;
use crate::engine::project::{Files, GamePath, Project, Root};
use crate::engine::render::Image;
use crate::engine::script::{self, Mode, Settings};
use crate::engine::text;
use crate::engine::tiles;
use crate::tools::testing;

/// The kinds of file that a string may name without its extension.
const MEDIA: [&str; 24] = [
    "png", "jpg", "jpeg", "aseprite", "ase", "gif", "webp", "bmp", "pdf", "wav", "ogg", "mp3", "flac", "m4a", "caf",
    "aiff", "tmx", "tmj", "ldtk", "world", "ttf", "otf", "ttc", "fnt",
];

/// What a mention turned out to mean.
pub enum Target {
    /// A file or a folder, which may not exist.
    Path(GamePath),
    /// Those entries of a folder whose names start so.
    Prefix(GamePath, String),
    Module(String),
}

/// The API of a game that has run none of its own code.
pub struct Lookup {
    pub runtime: Rc<Runtime>,
}

impl Lookup {
    pub fn new(project: &Project) -> script::Result<Lookup> {
        let mut project = project.clone();
        project.specs = None;
        let size = project.config.size;
        let settings = Settings {
            mode: Mode::Shipped,
            seed: 1,
            date: 0,
            size,
            reloadable: false,
            is_rehearsal: false,
            as_shipped: true,
        };
        Ok(Lookup { runtime: testing::bare_runtime(&project, settings, crate::hosts::desktop::DESKTOP)? })
    }

    pub fn files(&self) -> &Files {
        &self.runtime.files
    }

    /// An error is for a name that leads out of the game.
    pub fn target(&self, mention: &Mention) -> Result<Target, String> {
        let (path, last_piece) = match &mention.spelling {
            Spelling::Text(name) if mention.used == Use::Module && !mention.is_prefix => {
                return Ok(Target::Module(name.clone()));
            }
            Spelling::Text(name) if mention.used == Use::Module => {
                (GamePath::parse(&name.replace('.', "/"))?, name.replace('.', "/"))
            }
            Spelling::Text(text) => (assets::parse(text)?, text.clone()),
            Spelling::Key { members, joined } => match (self.key(members)?, joined) {
                ((key, true), Some(joined)) => (key.join(joined.trim_start_matches('/'))?, joined.clone()),
                ((key, true), None) => (key, String::new()),
                ((key, false), Some(joined))
                    if members.last().is_some_and(|last| last == "path") && joined.starts_with('/') =>
                {
                    (key.join(joined.trim_start_matches('/'))?, joined.clone())
                }
                ((key, false), _) => return Ok(Target::Path(key)),
            },
        };
        Ok(match mention.is_prefix {
            false if mention.function == "shader" => Target::Path(shader_folder(&self.runtime, &path).unwrap_or(path)),
            false => Target::Path(path),
            true if last_piece.is_empty() || last_piece.ends_with(['/', '\\', ':']) => {
                Target::Prefix(path, String::new())
            }
            true => Target::Prefix(path.parent(), path.name().into()),
        })
    }

    /// The path of `asset.a.b`, and whether every member was a name and none a field such as `path`.
    fn key(&self, members: &[String]) -> Result<(GamePath, bool), String> {
        let mut path = GamePath::top(Root::Project);
        for member in members {
            let next = assets::new_key(&self.runtime, path.clone()).and_then(|key| self.runtime.index(key, member));
            match self.runtime.object::<AssetKey>(&next.map_err(|fault| fault.into_script_error().message)?) {
                Some(key) => path = key.0.clone(),
                None => return Ok((path, false)),
            }
        }
        Ok((path, true))
    }

    /// The files that `path` may open: itself, or with an extension added, at any of Codea's densities. With
    /// `media_only`, only the extension of a picture, sound, map or font is added.
    pub fn files_named(&self, path: &GamePath, media_only: bool) -> Vec<GamePath> {
        let is_named = |file: &GamePath| {
            let (plain, ending) = (file.density().0, &file.name()[file.stem().len()..]);
            let may_complete = || !media_only || MEDIA.contains(&file.extension().as_str());
            let is_stem = |stem: &str| {
                path.name().strip_prefix(stem).is_some_and(|rest| rest == ending || rest.is_empty() && may_complete())
            };
            is_stem(file.stem()) || is_stem(plain)
        };
        let folder = path.parent();
        let alike = [path.name(), path.stem()].map(|stem| self.files().named(&folder, stem)).concat();
        let files = alike.iter().filter(|entry| !entry.is_folder).map(|entry| folder.child(&entry.name));
        let mut found: Vec<GamePath> = files.filter(is_named).collect::<BTreeSet<_>>().into_iter().collect();
        if found.is_empty() {
            found.extend(Some(assets::complete(self.files(), path, &MEDIA)).filter(|file| self.files().is_file(file)));
        }
        found
    }

    /// The folders in a folder, or else its files.
    pub fn entries(&self, folder: &GamePath, folders: bool) -> impl Iterator<Item = GamePath> + use<> {
        let entries = self.files().list(folder);
        let wanted = entries.iter().filter(|entry| entry.is_folder == folders);
        wanted.map(|entry| folder.child(&entry.name)).collect::<Vec<_>>().into_iter()
    }

    /// The entry that `path` would be if letter case did not count.
    pub fn in_another_case(&self, path: &GamePath) -> Option<GamePath> {
        path.relative().split('/').try_fold(GamePath::top(path.root()), |folder, name| {
            let name = name.to_lowercase();
            let mut entries = self.entries(&folder, true).chain(self.entries(&folder, false));
            entries.find(|entry| [entry.name(), entry.stem()].iter().any(|own| own.to_lowercase() == name))
        })
    }

    /// `package.path` as a game starts with it.
    pub fn search_path(&self) -> script::Result<String> {
        Ok(self.package()?.get("path")?)
    }

    /// Where `require` would look for a module.
    pub fn module_paths(&self, name: &str, search_path: &str) -> Vec<GamePath> {
        modules::places(&self.runtime, name, search_path).unwrap_or_default()
    }

    /// Whether the engine itself provides the module, as it does `string`.
    pub fn is_built_in(&self, module: &str) -> bool {
        let has = |list: &str| self.package()?.get::<Table>(list)?.contains_key(module);
        ["loaded", "preload"].into_iter().any(|list| has(list).unwrap_or(false))
            || modules::built_in(&self.runtime).is_ok_and(|all| all.contains_key(module).unwrap_or(false))
    }

    fn package(&self) -> mlua::Result<Table> {
        self.runtime.lua.globals().get("package")
    }

    /// The files that a map or world, an Aseprite sheet or a BMFont file refers to, and what is wrong with it.
    pub fn parts_of(&self, file: &GamePath) -> (Vec<GamePath>, Result<(), String>) {
        let extension = file.extension();
        if ["aseprite", "ase", "gif", "webp", "bmp"].contains(&extension.as_str()) {
            let bytes = self.files().read(file).unwrap_or_default();
            // Adobe's palettes end in .ase too.
            let fault = Image::decode(&bytes).err().filter(|_| !bytes.starts_with(b"ASEF"));
            return (Vec::new(), fault.map_or(Ok(()), |cause| Err(format!("{file}: {cause}"))));
        }
        if ["fnt", "xml", "txt", "bin"].contains(&extension.as_str()) {
            let bytes = self.files().read(file).unwrap_or_default();
            if extension == "fnt" || bmfont::is_bmfont(&bytes) {
                return match bmfont::parse(&bytes).and_then(|font| font.pages(self.files(), file)) {
                    Ok(pages) => (pages, Ok(())),
                    Err(cause) => (Vec::new(), Err(bmfont::refusal(file, &cause))),
                };
            }
        }
        if !tiles::EXTENSIONS.contains(&extension.as_str()) {
            return (Vec::new(), Ok(()));
        }
        // A map's loader reports text that it cannot read.
        let text = text::lossy_lines(&self.files().read(file).unwrap_or_default());
        if let Ok(sheet) = aseprite::parse(&text, None) {
            if let Err(error) = self.files().read_text(file) {
                return (Vec::new(), Err(error.to_string()));
            }
            let image = match sheet.image(self.files(), file) {
                Ok(image) => image,
                Err(cause) => return (Vec::new(), Err(format!("{file}: {cause}"))),
            };
            let found = self.files_named(&image, true);
            let result =
                if found.is_empty() { Err(format!("{file}: {}", self.files().missing(&image))) } else { Ok(()) };
            return (found, result);
        }
        if extension == "json" && !maps::is_map(&text) {
            return (Vec::new(), Ok(()));
        }
        maps::parts_of(self, file)
    }
}
