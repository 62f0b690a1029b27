//! Finding the build of the engine that a game is shipped with. For a desktop system that is `sconce` itself.

mod build;
mod checksum;
mod packing;
mod toolchain;

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::cannot;
use super::target::Target;
use crate::tools::stamp::Stamp;

/// The file beside the web's player that has [`Player::unpacker`].
const UNPACKER: &str = "sconce_unpack.wasm";

pub struct Player {
    pub target: Target,
    pub program: Vec<u8>,
    pub stamp: Stamp,
    /// For the web, the script that loads the program.
    pub loader: Vec<u8>,
    /// For the web, the small program that carries it.
    unpacker: Vec<u8>,
    /// Whether it is the program that is running.
    pub is_own: bool,
}

impl Player {
    pub fn own() -> Result<Player, String> {
        Ok(Player { is_own: true, ..Player::read(&own_file()?)? })
    }

    /// The one that `--runtime` names, as a file or as a folder of players.
    pub fn named(path: &Path, target: Option<Target>) -> Result<Player, String> {
        let file = match path.extension() {
            _ if path.is_dir() => path.join(target.unwrap_or(Target::OWN).player_name()),
            Some(extension) if extension == "js" => path.with_extension("wasm"),
            _ => path.into(),
        };
        Player::fit(&file, target)
    }

    /// One that is at hand, if there is any.
    pub fn find(target: Target) -> Result<Option<Player>, String> {
        let beside = own_file()?.with_file_name(target.player_name());
        let cached = cache().map(|cache| cached_file(&cache, target));
        if beside.exists() {
            Player::fit(&beside, Some(target)).map(Some)
        } else if target == Target::OWN && !Stamp::own().needs_dll() {
            Player::own().map(Some)
        } else {
            cached.ok().filter(|file| file.exists()).map(|file| Player::fit(&file, Some(target))).transpose()
        }
    }

    /// Builds one from the engine's source, and keeps it for the next time.
    pub fn build(target: Target) -> Result<Player, String> {
        let cache = cache()?;
        let (built, kept) = (build::run(target, &cache.join("build"))?, cached_file(&cache, target));
        let player = Player::fit(&built, Some(target))?;
        // The program goes last, since its being there says that the player is whole.
        if target == Target::Web {
            keep(&kept.with_extension("js"), &player.loader)?;
            keep(&kept.with_file_name(UNPACKER), &player.unpacker)?;
        }
        keep(&kept, &player.program)?;
        eprintln!("The player is kept as {}", kept.display());
        Ok(player)
    }

    /// The program, as a page downloads it.
    pub fn packed(&self) -> Vec<u8> {
        packing::carried(&self.unpacker, &self.program)
    }

    /// Refuses one with which the game could differ from the game that was checked, or would not start.
    fn fit(file: &Path, target: Option<Target>) -> Result<Player, String> {
        let (player, shown) = (Player::read(file)?, file.display());
        let (version, own) = (player.stamp.version(), Stamp::own().version());
        match target {
            Some(target) if target != player.target => {
                Err(format!("{shown} is a player for {}, not for {target}", player.target))
            }
            _ if version != own => Err(format!(
                "{shown} is a player of another version: it is Sconce {version}, and this is {own}. Replace it with \
                 one of this version, or do without it to have one built"
            )),
            _ if player.stamp.needs_dll() => Err(format!(
                "{shown} needs Visual C++'s runtime, which a clean Windows lacks. Build it again with \
                 RUSTFLAGS=-Ctarget-feature=+crt-static"
            )),
            _ => Ok(player),
        }
    }

    fn read(file: &Path) -> Result<Player, String> {
        if !file.is_file() {
            return Err(format!("there is no file {}", file.display()));
        }
        let program = fs::read(file).map_err(cannot("read", file))?;
        let known = Target::of(&program).zip(Stamp::find(&program));
        let (target, stamp) = known.ok_or_else(|| format!("{} is not a Sconce executable", file.display()))?;
        let beside = |part: PathBuf| match target {
            Target::Web => fs::read(&part).map_err(cannot("read another part of the player,", &part)),
            _ => Ok(Vec::new()),
        };
        let (loader, unpacker) = (beside(file.with_extension("js"))?, beside(file.with_file_name(UNPACKER))?);
        Ok(Player { target, program, stamp, loader, unpacker, is_own: false })
    }
}

/// A link to the program leads to what lies beside it too.
pub fn own_file() -> Result<PathBuf, String> {
    let file = env::current_exe().and_then(|file| file.canonicalize());
    file.map_err(|error| format!("cannot find this program's own file: {error}"))
}

fn cache() -> Result<PathBuf, String> {
    let folder = dirs::cache_dir().ok_or("this user has no folder to build a player in: give one with --runtime")?;
    Ok(folder.join("sconce"))
}

fn cached_file(cache: &Path, target: Target) -> PathBuf {
    cache.join("players").join(Stamp::own().version()).join(target.player_name())
}

/// Another `ship` sees the whole file or none.
fn keep(file: &Path, bytes: &[u8]) -> Result<(), String> {
    let write = || {
        let folder = file.parent().unwrap_or(file);
        let new = fs::create_dir_all(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder))?;
        fs::write(&new, bytes)?;
        new.persist(file).map_err(std::io::Error::from)
    };
    write().map(drop).map_err(cannot("write", file))
}
