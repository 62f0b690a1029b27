//! Makes `sconce.exe` look like a game's own program.

use std::error::Error;

use editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI;
use editpe::types::{FixedFileInfo, VersionU16, VersionU32};
use editpe::{Image, ResourceError, ToIcon, VersionInfo, VersionStringTable};

use super::{Icon, label, version_numbers};
use crate::engine::project::Project;

const ICON_SIDES: [u32; 5] = [256, 64, 48, 32, 16];
/// The table of sections is within this many bytes of the start.
const HEADERS: usize = 4096;
/// American English and UTF-16, in which Windows looks for a version's texts first.
const LANGUAGE: VersionU16 = VersionU16 { major: 0x0409, minor: 0x04b0 };

pub fn dress(program: Vec<u8>, project: &Project, icon: Option<&Icon>) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut image = Image::parse(program)?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    // The player may be another game's executable.
    resources.remove_main_icon()?;
    icon.map(|icon| resources.set_main_icon(icon)).transpose()?;
    resources.set_version_info(&version(project))?;
    image.set_resource_directory(resources)?;
    // Windows opens a terminal beside any program whose header asks for one, as `sconce` must and a game must not.
    image.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    let mut program = image.data().to_vec();
    // Windows finds the resources by their address, but binutils and others only by their section's usual name.
    let name_at = |name: &[u8]| program.windows(name.len()).take(HEADERS).position(|found| found == name);
    if let (Some(at), None) = (name_at(b".pedata\0"), name_at(b".rsrc\0\0\0")) {
        program[at..][..8].copy_from_slice(b".rsrc\0\0\0");
    }
    Ok(program)
}

fn version(project: &Project) -> VersionInfo {
    let [a, b, c, d] = version_numbers(project).map(u32::from);
    let numbers = VersionU32 { major: a << 16 | b, minor: c << 16 | d };
    let (title, version) = (label(project.title()), label(project.config.version.as_deref().unwrap_or("1")));
    let texts = [
        ("FileDescription", title.clone()),
        ("FileVersion", version.clone()),
        ("OriginalFilename", format!("{}.exe", project.name)),
        ("ProductName", title),
        ("ProductVersion", version),
    ];
    let key = format!("{:04X}{:04X}", { LANGUAGE.major }, { LANGUAGE.minor });
    let strings = texts.into_iter().map(|(name, text)| (name.into(), text)).collect();
    VersionInfo {
        info: FixedFileInfo { file_version: numbers, product_version: numbers, ..FixedFileInfo::default() },
        strings: vec![VersionStringTable { key, strings }],
        vars: vec![LANGUAGE],
    }
}

impl ToIcon for &Icon {
    /// Each is its width and height, of which 0 means 256; no palette; one plane of 32 bits; its length; room for its
    /// number; and the PNG.
    fn icons(&self) -> Result<Vec<Vec<u8>>, ResourceError> {
        let entry = |side: u32| {
            let (png, side) = (self.png(side), side as u8);
            [&[side, side, 0, 0, 1, 0, 32, 0][..], &(png.len() as u32).to_le_bytes(), &[0, 0], &png].concat()
        };
        Ok(ICON_SIDES.map(entry).into())
    }
}
