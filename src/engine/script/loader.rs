//! The one place where a game's Lua source becomes code.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Table};

use super::{Fault, Result, Runtime, report, strict, vm};
use crate::engine::project::{GamePath, Layout, Root, old_lua, tabs};
use crate::tools::reload::{Reloader, Source};

pub struct Loader {
    reloadable: bool,
    reloader: OnceCell<Reloader>,
    /// The id of each chunk compiled so far.
    compiled: RefCell<HashSet<String>>,
    /// For each of their files, how many came before it.
    positions: RefCell<HashMap<String, usize>>,
    spec_environment: OnceCell<Table>,
}

impl Loader {
    pub(super) fn new(reloadable: bool) -> Loader {
        Loader {
            reloadable,
            reloader: OnceCell::new(),
            compiled: RefCell::default(),
            positions: RefCell::default(),
            spec_environment: OnceCell::new(),
        }
    }

    /// There is one once a reloadable game has loaded some code.
    pub fn reloader(&self) -> Option<&Reloader> {
        self.reloader.get()
    }

    pub fn has_compiled(&self, source: &Source) -> bool {
        self.compiled.borrow().contains(&source.id)
    }

    /// How many files were compiled before this one.
    pub fn position(&self, file: &str) -> Option<usize> {
        self.positions.borrow().get(file).copied()
    }

    /// The files compiled so far, in order.
    pub fn files(&self) -> Vec<String> {
        let mut files: Vec<String> = self.positions.borrow().keys().cloned().collect();
        files.sort_by_key(|file| self.position(file));
        files
    }

    /// Sets the table that specs and their helpers see as their globals.
    pub fn set_spec_environment(&self, environment: Table) {
        self.spec_environment.get_or_init(|| environment);
    }
}

/// A file's source, as the Lua that the project was written for would read it.
pub fn read_text(runtime: &Runtime, path: &GamePath) -> Result<Vec<u8>> {
    let source = runtime.files.read_lua(path)?;
    Ok(if runtime.project().layout.is_codea() { old_lua::modernise(&source) } else { source })
}

/// A file's chunks: the tabs of a single-file project, or else the whole file.
pub fn read(runtime: &Runtime, path: &GamePath) -> Result<Vec<Source>> {
    let text = read_text(runtime, path)?;
    let name = path.to_string();
    let is_project =
        matches!(&runtime.project().layout, Layout::Single(file) if path.root() == Root::Project && *file == name);
    if !is_project {
        return Ok(vec![Source { id: name.clone(), name, text }]);
    }
    let mut sources: Vec<Source> = Vec::new();
    for (tab, text) in tabs::split(&text) {
        let mut id = format!("{name}#{tab}");
        while sources.iter().any(|source| source.id == id) {
            id.push('+');
        }
        sources.push(Source { id, name: name.clone(), text });
    }
    Ok(sources)
}

pub fn compile(runtime: &Rc<Runtime>, source: &Source) -> Result<Function> {
    // A game's objects get the same numbers, and so the same order as keys, whether or not it is reloadable.
    let serial = vm::swap_serial(&runtime.lua, vm::TOOL_SERIALS);
    let chunk = compile_chunk(runtime, source);
    vm::swap_serial(&runtime.lua, serial);
    chunk
}

fn compile_chunk(runtime: &Rc<Runtime>, source: &Source) -> Result<Function> {
    let (loader, lua) = (&runtime.loader, &runtime.lua);
    if loader.reloadable && loader.reloader.get().is_none() {
        let reloader = Reloader::new(lua)?;
        loader.reloader.get_or_init(|| reloader);
    }
    let chunk = match loader.reloader() {
        Some(reloader) => reloader.compile(lua, source).map_err(Fault::from),
        None => compile_plainly(runtime, source),
    };
    // Source that is too large fails with no place, and only its file is known.
    let chunk = chunk.map_err(|fault| match report::explain_limits(runtime, fault.into_script_error()) {
        error if error.file.is_none() => Fault::plain(format!("{}: {}", source.name, error.message)),
        error => error.into(),
    })?;
    loader.compiled.borrow_mut().insert(source.id.clone());
    let count = loader.positions.borrow().len();
    loader.positions.borrow_mut().entry(source.name.clone()).or_insert(count);
    Ok(chunk)
}

fn compile_plainly(runtime: &Runtime, source: &Source) -> Result<Function> {
    let mut chunk = runtime.lua.load(&source.text).set_name(format!("@{}", source.name)).set_mode(ChunkMode::Text);
    if let Some(environment) = runtime.loader.spec_environment.get().filter(|_| source.name.starts_with("spec/")) {
        chunk = chunk.set_environment(environment.clone());
    }
    let chunk = chunk.into_function()?;
    if strict::is_game_code(&source.name) {
        vm::lines::watch(&runtime.lua, &source.name, &chunk)?;
    }
    Ok(chunk)
}

/// Makes coverage count a file's lines, though the game may never load it.
pub fn count_lines(runtime: &Runtime, path: &GamePath) -> Result<()> {
    read(runtime, path)?.iter().try_for_each(|source| compile_plainly(runtime, source).map(drop))
}

/// A whole file as a function, for `require` and its kin.
pub fn compile_file(runtime: &Rc<Runtime>, path: &GamePath) -> Result<Function> {
    match read(runtime, path)?.as_slice() {
        [source] => compile(runtime, source),
        _ => Err(format!("'{path}' is the game itself, and cannot be loaded again").into()),
    }
}

/// The chunks that make up the game, in the order that they run.
pub fn entry_chunks(runtime: &Runtime) -> Result<Vec<Source>> {
    let files = match &runtime.project().layout {
        Layout::Modules | Layout::Single(_) => vec![runtime.project().entry_file()],
        Layout::Tabs => {
            tabs::order_problem(&runtime.files).inspect(|problem| runtime.warn(problem));
            tabs::load_order(&runtime.files)
        }
    };
    Ok(files.iter().map(|file| read(runtime, file)).collect::<Result<Vec<_>>>()?.concat())
}
