//! Which tabs a Codea project has, and in what order they load.

use super::path::strip_extension;
use super::{Files, GamePath, Layout, Project, Root, Volume};
use crate::engine::text;

const ORDER: &str = "Buffer Order";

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
    let plist = files.read_text(&folder.child("Info.plist")).unwrap_or_default();
    let listed = strings_under(&plist, ORDER);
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
        |folder: &String| beside.list(folder).iter().any(|entry| ["Info.plist", "Main.lua"].contains(&&*entry.name));
    let find = |name: String| [format!("{name}.codea"), name].into_iter().find(is_project);
    dependency_names(project).into_iter().filter(|name| !name.contains(['/', '\\'])).filter_map(find).collect()
}

/// The names under `Dependencies`, less any collection such as `Documents:`.
pub fn dependency_names(project: &Project) -> Vec<String> {
    let plist = |source: &Volume| source.read("Info.plist").map(|bytes| text::lossy_lines(&bytes)).unwrap_or_default();
    let listed = if project.layout == Layout::Tabs {
        strings_under(&plist(&project.source), "Dependencies")
    } else {
        Vec::new()
    };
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

/// What to tell the author if the project's `Info.plist` may hold an order of tabs that cannot be read.
pub fn order_problem(files: &Files) -> Option<String> {
    let top = GamePath::top(Root::Project);
    let plist = match files.read_text(&top.child("Info.plist")) {
        Ok(plist) => without_comments(&plist),
        Err(error) => return (!error.is_missing()).then(|| error.to_string()),
    };
    let is_whole = match array_under(&plist, ORDER) {
        Some(rest) => rest.contains("</array>"),
        None => plist.contains("</dict>") || plist.contains("</plist>"),
    };
    let cause =
        if plist.starts_with("bplist") { "is a binary plist, and must be XML" } else { "is cut short or damaged" };
    let order: Vec<String> = tabs_in(files, &top).iter().map(ToString::to_string).collect();
    (!is_whole && order.len() > 1).then(|| format!("Info.plist {cause}, so the tabs load as: {}", order.join(", ")))
}

/// The text from the start of the array under a key. An empty array has none.
fn array_under<'a>(plist: &'a str, key: &str) -> Option<&'a str> {
    plist.split_once(&format!("<key>{key}</key>"))?.1.trim_start().strip_prefix("<array>")
}

fn without_comments(xml: &str) -> String {
    let mut pieces = xml.split("<!--");
    let first = pieces.next();
    first.into_iter().chain(pieces.map(|piece| piece.split_once("-->").map_or(piece, |(_, after)| after))).collect()
}

/// The strings in the array under a key. Only that array is parsed, since real plists are often broken elsewhere.
fn strings_under(plist: &str, key: &str) -> Vec<String> {
    let plist = without_comments(plist);
    let array =
        array_under(&plist, key).map_or("", |rest| rest.split_once("</array>").map_or(rest, |(array, _)| array));
    let strings = array.split("<string>").skip(1).filter_map(|rest| rest.split_once("</string>"));
    let unescape =
        |raw: &str| roxmltree::Document::parse(&format!("<s>{raw}</s>")).ok()?.root_element().text().map(String::from);
    strings
        .map(|(raw, _)| if raw.contains('<') { raw.into() } else { unescape(raw).unwrap_or_else(|| raw.into()) })
        .collect()
}
