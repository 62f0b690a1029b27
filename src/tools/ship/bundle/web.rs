//! A page, with the player and the page's scripts in a folder beside it.

use std::path::Path;

use include_dir::{Dir, include_dir};
use serde_json::{Map, json};

use super::{Icon, Member, label};
use crate::engine::project::{Project, package};
use crate::tools::ship::players::Player;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/hosts/web/page");

pub const INDEX: &str = "index.html";
const PROGRAM: &str = "engine/sconce_web.wasm";
const LOADER: &str = "engine/sconce_web.js";
const ICON: &str = "engine/icon.png";
const ICON_SIDE: u32 = 192;
/// How the page begins in every version.
const OPENING: &str = "<!doctype html>\n<!-- Made by sconce ship";

pub fn names() -> Vec<String> {
    let fixed = [INDEX, package::FILE, PROGRAM, LOADER, ICON].map(String::from);
    fixed.into_iter().chain(scripts().map(|script| script.name)).collect()
}

/// Whether `ship` made the page in this folder.
pub fn has_page(folder: &Path) -> bool {
    package::starts_with(&folder.join(INDEX), OPENING)
}

pub fn members(player: Player, project: &Project, icon: Option<&Icon>, data: Vec<u8>) -> Vec<Member> {
    let mut members = vec![
        Member::plain(package::FILE, data),
        Member::plain(PROGRAM, player.packed()),
        Member::plain(LOADER, player.loader),
    ];
    members.extend(icon.map(|icon| Member::plain(ICON, icon.png(ICON_SIDE))).into_iter().chain(scripts()));
    members.insert(0, Member::plain(INDEX, index(project, &members)));
    members
}

fn scripts() -> impl Iterator<Item = Member> {
    let scripts = PAGE.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "js"));
    scripts.map(|file| Member::plain(format!("engine/{}", file.path().display()), text(file)))
}

/// A checkout on Windows may have changed the line ends.
fn text(file: &include_dir::File) -> String {
    file.contents_utf8().expect("the page is text").replace('\r', "")
}

fn index(project: &Project, others: &[Member]) -> String {
    // An address changes with its file, so that no browser mixes a new version with what it has kept of an old one. The
    // data ends with its own CRC-32, which makes that of the whole a constant, so the last bytes are left out.
    let address = |member: &Member| {
        let checksum = crc32fast::hash(&member.bytes[..member.bytes.len().saturating_sub(4)]);
        format!("./{}?{checksum:08x}", member.name)
    };
    let find = |name: &str| others.iter().find(|member| member.name == name);
    let download = |name| find(name).map(|member| json!({ "url": address(member), "bytes": member.bytes.len() }));
    let scripts = others.iter().filter(|member| member.name.ends_with(".js"));
    let imports: Map<_, _> = scripts.map(|script| (format!("./{}", script.name), address(script).into())).collect();
    // Otherwise each script is asked for only once the one that imports it has come.
    let preload = |address: &str| format!(r#"<link rel="modulepreload" href="{address}" />"#);
    let preloads: Vec<String> = imports.values().filter_map(|address| address.as_str().map(preload)).collect();
    let template = text(PAGE.get_file(INDEX).expect("the page has an index"));
    template
        .replace(r#"{ "imports": {} }"#, &json!({ "imports": imports }).to_string())
        .replace(
            r#"{ "program": {}, "data": {} }"#,
            &json!({ "program": download(PROGRAM), "data": download(package::FILE) }).to_string(),
        )
        .replace("$PRELOADS", &preloads.join("\n    "))
        .replace("$ICON", &find(ICON).map_or("data:,".into(), address))
        // Last, so that nothing in it is replaced.
        .replace("$TITLE", &escaped(&label(project.title())))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
