//! Which tabs a Codea project has, and in what order they load.

use ::plist::{Dictionary, Value};

use super::path::strip_extension;
use super::{Files, GamePath, Layout, Project, Root, plist};

const INFO: &str = "Info.plist";

/// A name and its source.
pub type Tab = (String, Vec<u8>);

/// The files to run, in order: each dependency's tabs but its Main, then the project's own.
pub fn load_order(files: &Files) -> Vec<GamePath> {
    let mut order = Vec::new();
    for folder in dependency_folders(files.project()) {
        let tabs = tabs_in(files, &GamePath::top(Root::Dependencies).child(&folder));
        order.extend(tabs.into_iter().filter(|tab| tab.name() != "Main.lua"));
    }
    order.extend(tabs_in(files, &GamePath::top(Root::Project)));
    order
}

/// The tabs that `Info.plist` lists, then any others by name, with an unlisted Main last.
pub fn tabs_in(files: &Files, folder: &GamePath) -> Vec<GamePath> {
    let listed = strings_under(&plist::read(files, &folder.child(INFO)).unwrap_or_default(), "Buffer Order");
    let entries = files.list(folder);
    let mut tabs: Vec<(&str, &str)> = entries
        .iter()
        .filter(|entry| !entry.is_folder && !entry.name.starts_with('.'))
        .filter_map(|entry| Some((strip_extension(&entry.name, "lua")?, entry.name.as_str())))
        .collect();
    tabs.sort_by_key(|(tab, _)| (listed.iter().position(|name| name == tab).unwrap_or(usize::MAX), *tab == "Main"));
    tabs.into_iter().map(|(_, file)| folder.child(file)).collect()
}

/// The folders beside the project that hold its dependencies. One that is not there is skipped, as in Codea.
pub fn dependency_folders(project: &Project) -> Vec<String> {
    let Some(beside) = &project.dependencies else { return Vec::new() };
    let is_project =
        |folder: &String| beside.list(folder).iter().any(|entry| [INFO, "Main.lua"].contains(&&*entry.name));
    let find = |name: String| [format!("{name}.codea"), name].into_iter().find(is_project);
    dependency_names(project).into_iter().filter(|name| !name.contains(['/', '\\'])).filter_map(find).collect()
}

/// The dependencies that have no folder, but for CodeaUnit, which is built in.
pub fn missing_dependencies(project: &Project) -> Vec<String> {
    let folders = dependency_folders(project);
    let is_there = |name: &String| folders.contains(name) || folders.contains(&format!("{name}.codea"));
    dependency_names(project).into_iter().filter(|name| name != "CodeaUnit" && !is_there(name)).collect()
}

/// The names under `Dependencies`, less any collection such as `Documents:`.
pub fn dependency_names(project: &Project) -> Vec<String> {
    let info = || plist::parse(&project.source.read(INFO).ok()?).ok();
    let info = if project.layout == Layout::Tabs { info() } else { None };
    let listed = strings_under(&info.unwrap_or_default(), "Dependencies");
    listed.iter().filter_map(|name| name.rsplit(':').next()).filter(|name| !name.is_empty()).map(String::from).collect()
}

/// Splits a single file at its `--# Name` lines. Each piece is padded with empty lines to keep its line numbers.
pub fn split(source: &[u8]) -> Vec<Tab> {
    let mut tabs = vec![(String::new(), Vec::new())];
    for (number, line) in source.split_inclusive(|byte| *byte == b'\n').enumerate() {
        let name = line.strip_prefix(b"--# ").map(|name| String::from_utf8_lossy(name).trim().to_owned());
        if let Some(name) = name.filter(|name| !name.is_empty()) {
            tabs.push((name, vec![b'\n'; number]));
        }
        tabs.last_mut().expect("starts with one").1.extend(line);
    }
    tabs
}

/// What to tell the author if the `Info.plist` of the project, or of a dependency, cannot be read.
pub fn order_problem(files: &Files) -> Option<String> {
    let problem = |folder: GamePath| {
        let cause = plist::read(files, &folder.child(INFO)).err()?;
        let order: Vec<String> = tabs_in(files, &folder).iter().map(|tab| tab.name().into()).collect();
        Some(format!("{cause}. It is ignored, so the tabs load as: {}", order.join(", ")))
    };
    let dependencies = dependency_folders(files.project());
    let dependencies = dependencies.iter().map(|folder| GamePath::top(Root::Dependencies).child(folder));
    let problems: Vec<String> = dependencies.chain([GamePath::top(Root::Project)]).filter_map(problem).collect();
    (!problems.is_empty()).then(|| problems.join("\n"))
}

/// The strings in the array under a key.
fn strings_under(info: &Dictionary, key: &str) -> Vec<String> {
    let array = info.get(key).and_then(Value::as_array);
    array.into_iter().flatten().filter_map(Value::as_string).map(String::from).collect()
}
