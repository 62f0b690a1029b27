//! An application bundle. Its program is signed as it is linked, and so is left as it is: its place makes it a game.

use std::path::{Path, PathBuf};

use icns::{IconElement, IconFamily, OSType};

use super::{Icon, Member, label, version_numbers};
use crate::engine::project::{Project, package};

const ICON: &str = "Icon.icns";
/// The kinds of element that hold a PNG, with their sides.
const ICON_SIDES: [([u8; 4], u32); 4] = [(*b"ic11", 32), (*b"ic07", 128), (*b"ic08", 256), (*b"ic09", 512)];

/// The program, the data, the description, the icon, and the signature that the author may add and shipping again ends.
pub fn names(game: &str) -> [String; 5] {
    let (program, data, icon) =
        (format!("MacOS/{game}"), format!("Resources/{}", package::FILE), format!("Resources/{ICON}"));
    [&program, &data, "Info.plist", &icon, "_CodeSignature/CodeResources"]
        .map(|name| format!("{game}.app/Contents/{name}"))
}

/// Where the game's data is, if this program is in a bundle.
pub fn data_of(program: &Path) -> Option<PathBuf> {
    let folder = program.parent().filter(|folder| folder.ends_with("Contents/MacOS"))?;
    Some(folder.with_file_name("Resources").join(package::FILE))
}

pub fn members(program: Vec<u8>, project: &Project, icon: Option<&Icon>, data: Vec<u8>) -> Vec<Member> {
    let [program_name, data_name, info_name, icon_name, _] = names(&project.name);
    let mut members = vec![
        Member::program(program_name, program),
        Member::plain(data_name, data),
        Member::plain(info_name, info(project, icon.is_some())),
    ];
    members.extend(icon.map(|icon| Member::plain(icon_name, icns(icon))));
    members
}

fn info(project: &Project, has_icon: bool) -> Vec<u8> {
    let id = project.config.id.as_ref().unwrap_or(&project.name);
    let id = if id.chars().all(|c| c.is_ascii_alphanumeric()) {
        id.clone()
    } else {
        format!("{:08x}", crc32fast::hash(id.as_bytes()))
    };
    let ([major, minor, patch, _], title) = (version_numbers(project), label(project.title()));
    let version = format!("{major}.{minor}.{patch}");
    let texts = [
        ("CFBundleDisplayName", title.as_str()),
        ("CFBundleExecutable", &project.name),
        ("CFBundleIdentifier", &format!("sconce.game.{id}")),
        ("CFBundleInfoDictionaryVersion", "6.0"),
        ("CFBundleName", &title),
        ("CFBundlePackageType", "APPL"),
        ("CFBundleShortVersionString", &version),
        ("CFBundleVersion", &version),
        ("LSApplicationCategoryType", "public.app-category.games"),
    ];
    let mut info: plist::Dictionary = texts.into_iter().chain(has_icon.then_some(("CFBundleIconFile", ICON))).collect();
    info.insert("NSHighResolutionCapable".into(), true.into());
    let mut xml = Vec::new();
    plist::Value::from(info).to_writer_xml(&mut xml).expect("writing to memory cannot fail");
    xml
}

fn icns(icon: &Icon) -> Vec<u8> {
    let elements = ICON_SIDES.map(|(kind, side)| IconElement::new(OSType(kind), icon.png(side))).into();
    let mut file = Vec::new();
    IconFamily { elements }.write(&mut file).expect("writing to memory cannot fail");
    file
}
