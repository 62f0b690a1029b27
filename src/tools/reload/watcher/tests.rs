//! Tests of the watcher on a real folder, saved to as editors do.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use tempfile::TempDir;

use super::Watcher;

/// What a watcher has to go by.
#[derive(Clone, Copy)]
enum Means {
    Events,
    /// As when the system drops its events, or has no watches left.
    Scans,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    Both,
}

const OFTEN: Duration = Duration::from_millis(10);
const NEVER: Duration = Duration::from_secs(3600);

struct Watched {
    folder: TempDir,
    /// Each file reported, with what it held at the time.
    reports: Receiver<(PathBuf, Option<String>)>,
    _watcher: Watcher,
}

impl Watched {
    fn new() -> Self {
        Self::by(Means::Events, tempfile::tempdir().unwrap())
    }

    fn by(means: Means, folder: TempDir) -> Self {
        let (folders, (sender, reports)) = ([folder.path().into()], mpsc::channel());
        let report = move |batch: Vec<PathBuf>| {
            for path in batch {
                let _ = sender.send((path.clone(), fs::read_to_string(path).ok()));
            }
        };
        let watcher = match means {
            Means::Events => Watcher::scanning(&folders, NEVER, report).unwrap().listening(&folders),
            Means::Scans => Watcher::scanning(&folders, OFTEN, report),
            Means::Both => Watcher::new(&folders, report),
        };
        let watched = Self { folder, reports, _watcher: watcher.unwrap() };
        watched.write("main.lua", "first");
        watched.settle();
        watched
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Everything reported so far, as `name=contents`. A marker file, which sorts last, shows that nothing is to come.
    fn settle(&self) -> Vec<String> {
        let token = format!("{:?}", std::time::Instant::now());
        self.write("zz.txt", &token);
        let mut seen = Vec::new();
        loop {
            let (path, text) = self.reports.recv_timeout(Duration::from_secs(20)).expect("the marker is reported");
            let name = path.strip_prefix(self.folder.path()).unwrap().to_string_lossy().replace('\\', "/");
            if name != "zz.txt" {
                seen.push(format!("{name}={}", text.as_deref().unwrap_or("gone")));
            } else if text.as_ref() == Some(&token) {
                // A stalled machine can split a save in two. The game then finds nothing new in the second.
                seen.dedup();
                return seen;
            }
        }
    }
}

#[test]
fn a_save_by_renaming_is_seen_every_time() {
    let watched = Watched::new();
    for text in ["second", "third"] {
        watched.write("main.lua.tmp", text);
        watched.rename("main.lua", "main.lua~");
        watched.rename("main.lua.tmp", "main.lua");
        assert_eq!(watched.settle(), [format!("main.lua={text}")]);
    }
}

#[test]
fn a_draft_that_is_renamed_over_the_file_is_not_waited_for() {
    let watched = Watched::new();
    watched.write("main.lua.new", "second");
    watched.settle();
    watched.rename("main.lua.new", "main.lua");
    assert_eq!(watched.settle(), ["main.lua=second"]);
}

#[test]
fn an_empty_file_is_not_reported_until_it_is_filled() {
    let watched = Watched::new();
    watched.write("main.lua", "");
    assert_eq!(watched.settle(), [""; 0]);
    watched.write("main.lua", "full");
    assert_eq!(watched.settle(), ["main.lua=full"]);
}

#[test]
fn reading_and_editors_own_files_are_ignored() {
    let watched = Watched::new();
    fs::read(watched.path("main.lua")).unwrap();
    fs::create_dir(watched.path(".git")).unwrap();
    for name in [
        ".main.lua.swp",
        "main.lua~",
        "#main.lua#",
        ".#main.lua",
        "4913",
        "main.lua.BAK",
        "main.lua___jb_tmp___",
        ".git/index.lua",
    ] {
        watched.write(name, "noise");
    }
    assert_eq!(watched.settle(), [""; 0]);
}

#[test]
fn a_deleted_file_and_a_folder_moved_in_are_reported() {
    let watched = Watched::new();
    fs::remove_file(watched.path("main.lua")).unwrap();
    assert_eq!(watched.settle(), ["main.lua=gone"]);
    fs::create_dir(watched.path(".staged")).unwrap();
    watched.write(".staged/cave.lua", "dark");
    watched.rename(".staged", "rooms");
    assert_eq!(watched.settle(), ["rooms/cave.lua=dark"]);
}

#[test]
fn saves_are_noticed_with_no_events_at_all() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("untouched.lua"), "old").unwrap();
    let watched = Watched::by(Means::Scans, folder);
    // A scan may have passed a file just before it was saved, and then find the marker.
    let settle = || [watched.settle(), watched.settle()].concat();
    fs::create_dir(watched.path(".staged")).unwrap();
    watched.write(".staged/cave.lua", "dark");
    watched.rename(".staged", "rooms");
    assert_eq!(settle(), ["rooms/cave.lua=dark"]);
    watched.write("main.lua~", "second");
    watched.rename("main.lua~", "main.lua");
    assert_eq!(settle(), ["main.lua=second"]);
    fs::remove_file(watched.path("main.lua")).unwrap();
    assert_eq!(settle(), ["main.lua=gone"]);
}

#[test]
fn a_scan_finds_only_what_has_not_been_reported() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("rooms")).unwrap();
    for name in ["rooms/cave.lua", "heard.lua", "missed.lua"] {
        fs::write(path(name), "first").unwrap();
    }
    let mut scanner = super::Scanner::new(&[folder.path().into()], NEVER);
    fs::remove_dir_all(path("rooms")).unwrap();
    fs::write(path("heard.lua"), "second").unwrap();
    // Only its time tells this one from the last.
    fs::write(path("missed.lua"), "other").unwrap();
    fs::File::options().write(true).open(path("missed.lua")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    scanner.note(&path("rooms"));
    scanner.note(&path("heard.lua"));
    assert_eq!(scanner.scan(), [(path("missed.lua"), false)].into());
}

#[test]
#[cfg(target_os = "linux")]
fn an_unreadable_folder_leaves_the_rest_watched() {
    use std::os::unix::fs::PermissionsExt;

    let test = |means| {
        // SAFETY: the call takes no pointer. Root can read any folder, so this thread and those that it starts become
        // nobody to the file system. For any other user it does nothing.
        unsafe { libc::setfsuid(65534) };
        let folder = tempfile::tempdir().unwrap();
        let locked = folder.path().join("m/locked");
        let permit = |mode| fs::set_permissions(&locked, fs::Permissions::from_mode(mode)).unwrap();
        let others = ["a", "m/a", "m/z", "z"];
        others.iter().chain(&["m/locked"]).for_each(|name| fs::create_dir_all(folder.path().join(name)).unwrap());
        permit(0);
        assert!(fs::read_dir(&locked).is_err());

        let watched = Watched::by(means, folder);
        for name in others {
            watched.write(&format!("{name}/room.lua"), "lit");
            assert_eq!(watched.settle(), [format!("{name}/room.lua=lit")]);
        }
        permit(0o700);
        if let Means::Both = means {
            watched.write("m/locked/room.lua", "open");
            let (path, _) = watched.reports.recv_timeout(Duration::from_secs(20)).unwrap();
            assert_eq!(path, locked.join("room.lua"));
        }
    };
    for means in [Means::Events, Means::Both] {
        std::thread::spawn(move || test(means)).join().unwrap();
    }
}

#[test]
fn a_save_during_a_reload_is_reported_next() {
    let folder = tempfile::tempdir().unwrap();
    let (file, (sender, reports)) = (folder.path().join("main.lua"), mpsc::channel());
    let _watcher = Watcher::new(&[folder.path().into()], move |batch| {
        let text = fs::read_to_string(&batch[0]).unwrap();
        if text == "first" {
            fs::write(&batch[0], "second").unwrap();
        }
        let _ = sender.send(text);
    })
    .unwrap();
    fs::write(file, "first").unwrap();
    let next = || reports.recv_timeout(Duration::from_secs(20)).unwrap();
    assert_eq!([next(), next()], ["first", "second"]);
}
