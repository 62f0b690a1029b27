//! The functions that a profile speaks of, named as their source names them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::engine::project::{Project, Volume};
use crate::engine::script::Stack;
use crate::engine::script::probe::Leaf;
use crate::engine::text;
use crate::tools::reload::function_names;

pub type SiteId = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Site {
    Lua {
        name: String,
        file: String,
        line: u32,
    },
    /// A call of the API, whether that is written in Rust or in Lua.
    Engine(String),
}

pub struct Sites {
    source: Volume,
    all: Vec<Site>,
    ids: FxHashMap<Site, SiteId>,
    /// The name of each function of a file, by its first line.
    names: FxHashMap<String, BTreeMap<u32, String>>,
}

impl Sites {
    pub fn new(project: &Project) -> Sites {
        Sites {
            source: project.source.clone(),
            all: Vec::new(),
            ids: FxHashMap::default(),
            names: FxHashMap::default(),
        }
    }

    pub fn all(&self) -> &[Site] {
        &self.all
    }

    pub fn forget_names(&mut self) {
        self.names.clear();
    }

    pub fn id(&mut self, site: Site) -> SiteId {
        *self.ids.entry(site).or_insert_with_key(|site| {
            self.all.push(site.clone());
            self.all.len() - 1
        })
    }

    /// The calls of a sample, outermost first. Lua's own library counts as part of its caller.
    pub fn of(&mut self, stack: Stack, leaf: Leaf) -> Vec<SiteId> {
        let frames = stack.threads().into_iter().flat_map(Stack::frames).skip(matches!(leaf, Leaf::Caller).into());
        let frames: Vec<_> = frames.filter(|frame| !frame.is_native()).collect();
        let mut sites: Vec<Site> = Vec::new();
        let mut add = |site: Site| {
            let is_inside_engine = matches!((sites.last(), &site), (Some(Site::Engine(_)), Site::Engine(_)));
            sites.extend((!is_inside_engine).then_some(site));
        };
        frames.iter().rev().for_each(|frame| add(self.site(frame.source(), frame.line_defined() as u32, frame.name())));
        match leaf {
            Leaf::Left(source, line) => add(self.site(source, line, None)),
            Leaf::Binding(name) => add(Site::Engine(name.into())),
            Leaf::Caller if frames.is_empty() => add(Site::Engine("(the engine)".into())),
            Leaf::Running | Leaf::Caller => {}
        }
        sites.into_iter().map(|site| self.id(site)).collect()
    }

    fn site(&mut self, source: &str, line: u32, called_as: Option<String>) -> Site {
        if let Some(script) = source.strip_prefix("=[sconce] ") {
            let area = script.trim_end_matches(".lua");
            return Site::Engine(
                called_as.filter(|name| name != area).map_or(area.into(), |name| format!("{area}: {name}")),
            );
        }
        let Some(file) = source.strip_prefix('@') else {
            return Site::Lua { name: "(loaded code)".into(), file: "load".into(), line };
        };
        let read = || function_names(text::lossy_lines(&self.source.read(file).unwrap_or_default()).as_bytes());
        let name = self.names.entry(file.into()).or_insert_with(read).get(&line).cloned();
        let nameless = if line == 0 { "(the file)" } else { "(a function)" };
        Site::Lua { name: name.unwrap_or_else(|| nameless.into()), file: file.into(), line: line.max(1) }
    }
}
