//! Compiles a game's files so that they can be reloaded, and keeps track of which it has run.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, Table, Value};
use rustc_hash::FxHashMap;

use super::log::{Draws, Log, Recorder};
use crate::engine::api::{Api, Runtime, modules};
use crate::engine::project::GamePath;
use crate::engine::script::Result;
use crate::engine::script::loader::Source;
use crate::tools::heap::{Heap, Raw};
use crate::tools::reload::program::Program;

/// The registry's table of each chunk's latest run. That is its function, whose second cell lists its locals.
const FILES: &str = "sconce.files";
/// And of what each file that was loaded late has returned, in a rehearsal.
const RESULTS: &str = "sconce.results";

/// A file that was first loaded during play.
#[derive(Clone, PartialEq)]
pub struct Late {
    pub chunk: String,
    pub path: String,
    /// What it was required as, if it was.
    pub module: Option<String>,
}

#[derive(Clone)]
pub struct Loading {
    pub program: Arc<Program>,
    /// In order.
    pub late: Vec<Late>,
    /// The chunks that play has run again. What those runs built is play's.
    pub rerun: BTreeSet<String>,
    /// Until start-up is over.
    recorder: Option<Rc<Recorder>>,
    loaded: BTreeSet<String>,
}

impl Loading {
    pub fn new(program: Arc<Program>, draws: &Draws) -> Loading {
        let recorder = Recorder::new(draws, &program, |runtime| Loading::of(runtime).borrow().program.clone());
        let (late, rerun, loaded) = Default::default();
        Loading { program, late, rerun, loaded, recorder: Some(Rc::new(recorder)) }
    }

    pub fn of(runtime: &Runtime) -> Rc<RefCell<Loading>> {
        runtime.tool().expect("the game is reloadable")
    }

    /// A rehearsal has added its own already.
    pub fn install(api: &Api) -> Result<()> {
        if !api.runtime.settings().is_rehearsal {
            api.runtime.add_tool(Loading::new(Arc::default(), &Draws::default()));
        }
        api.runtime.observer.replace(Loading::of(api.runtime).borrow().recorder.clone().map(|recorder| recorder as _));
        api.compile_with(compile);
        // A game can reach the metatable of strings, so a graph must too.
        api.lua.set_named_registry_value("sconce.strings", api.lua.type_metatable::<mlua::LuaString>())?;
        [FILES, RESULTS]
            .into_iter()
            .try_for_each(|name| Ok(api.lua.set_named_registry_value(name, api.lua.create_table()?)?))
    }

    pub fn finish_start(&mut self, runtime: &Runtime) -> (Arc<Program>, Log) {
        runtime.observer.take();
        let mut log = self.recorder.take().expect("a game starts once").finish();
        log.chunks = std::mem::take(&mut self.loaded);
        (self.program.clone(), log)
    }

    /// During start-up.
    pub fn has_loaded(&self, chunk: &str) -> bool {
        self.loaded.contains(chunk)
    }

    pub fn keep_result(runtime: &Runtime, chunk: &str, result: Value) -> Result<()> {
        Ok(runtime.lua.named_registry_value::<Table>(RESULTS)?.raw_set(chunk, result)?)
    }
}

/// The function of a chunk's latest run, or nil.
pub fn latest_run<'h>(heap: &Heap<'h>, chunk: &str) -> Raw<'h> {
    heap.field(heap.field(heap.registry(), FILES), chunk)
}

/// Each chunk that has been run, with the cells of its locals by name. Of two with one name it has the later.
pub fn file_locals<'h>(heap: &Heap<'h>) -> BTreeMap<String, FxHashMap<&'h [u8], Raw<'h>>> {
    let runs = heap.field(heap.registry(), FILES).found().map(|files| heap.pairs(files)).unwrap_or_default();
    let locals = |(chunk, run)| {
        let mut cells = heap.pairs(heap.part(heap.part(run, 1), 0).found()?);
        cells.sort_by_key(|(name, _)| (heap.bytes(*name).len(), heap.bytes(*name)));
        let name = |key| heap.bytes(key).split(|byte| *byte == b'#').next().unwrap_or_default();
        let cells = cells.into_iter().map(|(key, cell)| (name(key), cell)).filter(|(name, _)| *name != b"_ENV");
        Some((String::from_utf8_lossy(heap.bytes(chunk)).into(), cells.collect()))
    };
    runs.into_iter().filter_map(locals).collect()
}

/// The file that a chunk's name stands for, if it still exists.
pub fn game_path(runtime: &Runtime, file: &str) -> Option<GamePath> {
    let mut paths =
        [file.into(), format!("/{file}")].into_iter().filter_map(|path: String| GamePath::parse(&path).ok());
    paths.find(|path| runtime.files.is_file(path))
}

fn compile(runtime: &Runtime, source: &Source) -> Result<Function> {
    let (loading, path) = (Loading::of(runtime), game_path(runtime, &source.name));
    let known = loading.borrow().program.current.get(&source.id).cloned();
    // A rehearsal is of the text that the reload has read, though the author may be saving the file again.
    let is_authors = path.as_ref().is_none_or(|path| runtime.files.written(path).is_none());
    let pinned = known.clone().filter(|_| runtime.settings().is_rehearsal && is_authors);
    let found = pinned.or_else(|| loading.borrow().program.find(source));
    let edition = found.unwrap_or_else(|| Arc::make_mut(&mut loading.borrow_mut().program).admit(source));

    let module = path.as_ref().map(|path| modules::name_of(runtime, path)).transpose()?.flatten();
    let mut this = loading.borrow_mut();
    match (&this.recorder, known, path) {
        (Some(_), ..) => drop(this.loaded.insert(source.id.clone())),
        (None, None, Some(path)) => this.late.push(Late { chunk: source.id.clone(), path: path.absolute(), module }),
        (None, ..) if module.is_none() => drop(this.rerun.insert(source.id.clone())),
        // A module is run again only if it has failed.
        (None, ..) => {}
    }
    drop(this);
    let chunk = edition.compile(&runtime.lua)?;
    runtime.lua.named_registry_value::<Table>(FILES)?.raw_set(source.id.as_str(), &chunk)?;
    Ok(chunk)
}
