//! Tests of the save format, and of the store against real folders.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use tempfile::{TempDir, tempdir};

use super::format::{self, Entries, Unreadable};
use super::{MAX_DEPTH, MAX_FILE_BYTES, Shelf, Store, Value, names};

const VERSION_1: &[u8] = include_bytes!("../../../tests/fixtures/saves-v1/local.sav");

fn list(list: impl IntoIterator<Item = Value>) -> Value {
    Value::Table { list: list.into_iter().collect(), fields: Vec::new() }
}

fn version_1_entries() -> Entries {
    let hero = Value::Table {
        list: vec![Value::String(b"sword".into()), Value::Boolean(true)],
        fields: vec![
            (Value::Integer(7), Value::Boolean(false)),
            (Value::Float(1.5), list([])),
            (Value::String(b"at".into()), Value::Vec2([3.0, 4.5])),
            (Value::Boolean(true), Value::Color([255.0, 128.0, 0.0, 255.0])),
        ],
    };
    let entries = [
        ("best", Value::Integer(9_007_199_254_740_993)),
        ("bytes", Value::String(b"\0\xff\"\\\n\r\xc3\xa9".into())),
        ("floats", list([1.0, -0.0, 0.1, 1e300, f64::INFINITY, f64::NEG_INFINITY].map(Value::Float))),
        ("hero", hero),
        ("vectors", list([Value::Vec3([1.0, 2.0, 3.0]), Value::Vec4([1.0, 2.0, 3.0, 4.0])])),
    ];
    entries.into_iter().map(|(key, value)| (key.into(), Arc::new(value))).collect()
}

fn score(store: &Store) -> Option<Value> {
    store.get(Shelf::Local, b"score").as_deref().cloned()
}

fn folder_with_score(score: i64) -> TempDir {
    let folder = tempdir().unwrap();
    Store::on_disk(folder.path()).set(Shelf::Local, b"score", Some(Value::Integer(score))).unwrap();
    folder
}

fn read(folder: &Path, name: &str) -> Vec<u8> {
    fs::read(folder.join(name)).unwrap()
}

#[test]
fn version_1_reads_and_is_still_what_is_written() {
    assert_eq!(format::decode(VERSION_1), Ok(version_1_entries()));
    let fixture = String::from_utf8_lossy(VERSION_1).replace("\r\n", "\n");
    assert_eq!(String::from_utf8(format::encode(&version_1_entries())).unwrap(), fixture);
}

#[test]
fn a_save_reads_after_an_editor_has_changed_its_encoding() {
    let text = String::from_utf8(format::encode(&version_1_entries())).unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [text.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{text}\n").into_bytes(), utf16] {
        assert_eq!(format::decode(&variant), Ok(version_1_entries()));
    }
}

#[test]
fn no_cut_and_no_changed_byte_reads_as_other_data() {
    let whole = format::encode(&version_1_entries());
    for index in 0..whole.len() - 1 {
        assert!(matches!(format::decode(&whole[..index]), Err(Unreadable::Damaged(_))), "cut at {index}");
        let mut changed = whole.clone();
        changed[index] ^= 0x10;
        assert!(format::decode(&changed).is_err(), "changed at {index}");
    }
}

#[test]
fn nesting_is_limited_even_with_a_good_checksum() {
    let nested = |depth| {
        let value = (0..depth).fold(Value::Float(f64::NAN), |inner, _| list([inner]));
        format::decode(&format::encode(&Entries::from([(b"deep".into(), Arc::new(value))])))
    };
    assert!(nested(MAX_DEPTH).is_ok());
    assert_eq!(nested(MAX_DEPTH + 1), Err(Unreadable::Damaged("line 2 is malformed".into())));
}

#[test]
fn a_store_that_saves_nothing_makes_no_folder() {
    let parent = tempdir().unwrap();
    let store = Store::on_disk(parent.path().join("game"));
    store.set(Shelf::Local, b"absent", None).unwrap();
    store.flush();
    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
}

#[test]
fn a_flush_from_another_thread_writes_the_latest_value() {
    let folder = tempdir().unwrap();
    let store = Store::on_disk(folder.path());
    for value in 0..=5000 {
        store.set(Shelf::Local, b"score", Some(Value::Integer(value))).unwrap();
    }
    std::thread::scope(|scope| scope.spawn(|| store.flush()).join().unwrap());
    assert_eq!(score(&Store::on_disk(folder.path())), Some(Value::Integer(5000)));
}

#[test]
fn a_damaged_save_is_set_aside_and_the_last_good_one_is_used() {
    let folder = folder_with_score(7);
    let path = folder.path();
    for (number, damage) in [(1, &b"sconce save 1\n\"sco"[..]), (2, b"")] {
        fs::write(path.join("local.sav"), damage).unwrap();
        let store = Store::on_disk(path);
        assert_eq!(score(&store), Some(Value::Integer(7)));
        let [notice] = store.take_notices().try_into().unwrap();
        assert!(notice.contains("is damaged") && notice.ends_with("using the last good save"), "{notice}");
        assert_eq!(read(path, &format!("local.sav.damaged-{number}")), damage);
    }
    let mended = Store::on_disk(path);
    assert_eq!((score(&mended), mended.take_notices()), (Some(Value::Integer(7)), vec![]));
}

#[test]
fn saves_from_a_newer_version_are_kept_whole() {
    let folder = tempdir().unwrap();
    let (path, newer) = (folder.path(), b"sconce save 2\nanything at all");
    fs::write(path.join("local.sav"), newer).unwrap();
    fs::write(path.join("local.sav.bak"), newer).unwrap();
    let store = Store::on_disk(path);
    assert!(store.take_notices().last().unwrap().contains("from a newer Sconce (save format 2"));
    store.set(Shelf::Local, b"score", Some(Value::Integer(1))).unwrap();
    store.flush();
    assert_eq!(read(path, "local.sav.newer-1"), newer);
    assert_eq!(read(path, "local.sav.bak.newer-1"), newer);
}

#[test]
fn deleting_a_save_starts_the_game_again() {
    let folder = folder_with_score(7);
    fs::remove_file(folder.path().join("local.sav")).unwrap();
    assert_eq!(score(&Store::on_disk(folder.path())), None);
}

#[test]
fn a_failed_write_is_reported_once_and_tried_again() {
    let parent = tempdir().unwrap();
    let path = parent.path().join("game");
    fs::write(&path, "a file where the folder should be").unwrap();
    let store = Store::on_disk(&path);
    store.set(Shelf::Local, b"score", Some(Value::Integer(3))).unwrap();
    store.flush();
    store.flush();
    let [notice] = store.take_notices().try_into().unwrap();
    assert!(notice.starts_with("cannot save"), "{notice}");

    fs::remove_file(&path).unwrap();
    store.flush();
    assert_eq!(score(&Store::on_disk(&path)), Some(Value::Integer(3)));
}

#[test]
fn a_snapshot_carries_everything_and_leaves_the_folder_alone() {
    let folder = folder_with_score(7);
    Store::on_disk(folder.path()).write("files/maps/a.txt", "map").unwrap();
    let copy = Store::in_memory(Store::on_disk(folder.path()).snapshot());
    assert_eq!(copy.list(), ["files/maps/a.txt", "local.sav"]);
    assert_eq!((score(&copy), copy.read("files/maps/a.txt")), (Some(Value::Integer(7)), Some(b"map".into())));
    copy.set(Shelf::Local, b"score", Some(Value::Integer(8))).unwrap();
    copy.flush();
    assert_eq!(score(&Store::on_disk(folder.path())), Some(Value::Integer(7)));
}

#[test]
fn names_that_windows_refuses_are_escaped_and_come_back() {
    let folder = tempdir().unwrap();
    let names = ["documents/é 100%.txt", "files/a:b?.", "files/nul.txt"];
    let store = Store::on_disk(folder.path());
    for name in names {
        store.write(name, name).unwrap();
    }
    store.flush();
    assert_eq!(names::to_path(names[1]), Path::new("files").join("a%3Ab%3F%2E"));
    assert_eq!(read(folder.path(), "files/%6Eul.txt"), b"files/nul.txt");
    assert_eq!(Store::on_disk(folder.path()).list(), names);
}

#[test]
fn names_that_leave_the_folder_or_clash_are_refused() {
    let store = Store::in_memory([("files/dir/a".into(), Vec::new())].into());
    let refused =
        ["../x", "/x", "x", "files/../x", "files//x", "files/dir", "files/dir/a/b", "files/dir/A", "files/DIR/b"];
    for name in refused {
        assert!(store.write(name, "").is_err(), "{name}");
    }
    assert_eq!(store.list(), ["files/dir/a"]);
}

#[test]
fn a_file_can_take_the_place_of_a_folder() {
    let folder = tempdir().unwrap();
    Store::on_disk(folder.path()).write("files/a/b", "inner").unwrap();
    let store = Store::on_disk(folder.path());
    store.remove("files/a/b");
    store.write("files/a", "outer").unwrap();
    store.flush();
    assert_eq!((read(folder.path(), "files/a"), store.take_notices()), (b"outer".into(), vec![]));
}

#[test]
fn a_value_over_the_limit_leaves_the_old_one() {
    let store = Store::in_memory(Default::default());
    store.set(Shelf::Local, b"score", Some(Value::Integer(1))).unwrap();
    let error = store.set(Shelf::Local, b"score", Some(Value::String(vec![0; MAX_FILE_BYTES]))).unwrap_err();
    assert_eq!(
        (error.as_str(), score(&store)),
        ("it is over the limit of 64 MB for one save", Some(Value::Integer(1)))
    );
}

#[cfg(unix)]
#[test]
fn links_lead_neither_reads_nor_writes_out_of_the_folder() {
    let (folder, outside) = (tempdir().unwrap(), tempdir().unwrap());
    fs::write(outside.path().join("other"), "untouched").unwrap();
    fs::create_dir(folder.path().join("files")).unwrap();
    std::os::unix::fs::symlink(outside.path(), folder.path().join("files/link")).unwrap();
    let store = Store::on_disk(folder.path());
    assert_eq!(store.read("files/link/other"), None);
    store.write("files/link/other", "changed").unwrap();
    store.flush();
    assert_eq!(read(outside.path(), "other"), b"untouched");
    assert!(store.take_notices()[0].contains("is a link"));
}

#[test]
fn bytes_that_are_slow_to_make_are_made_only_when_needed_and_never_refused_on_an_estimate() {
    let store = Store::in_memory(Default::default());
    store.write_later("files/a", 10, || panic!("nobody needs these")).unwrap();
    store.write_later("files/a", 10, || b"second".to_vec()).unwrap();
    assert_eq!(store.read("files/a").unwrap(), b"second");

    for number in 0..20 {
        store.write_later(&format!("files/{number}"), 60 << 20, || vec![1]).unwrap();
    }
    store.write_later("files/huge", usize::MAX / 2, || vec![2]).unwrap();
    assert_eq!(store.read("files/huge").unwrap(), [2]);
    assert!(store.write_later("files/a", 65 << 20, || vec![0; 65 << 20]).is_err_and(|cause| cause.contains("64 MB")));
    assert_eq!(store.read("files/a").unwrap(), b"second");
}

#[test]
fn a_failed_write_keeps_the_file_that_it_was_renamed_from_and_holds_up_no_other_removal() {
    let folder = tempdir().unwrap();
    let store = Store::on_disk(folder.path());
    ["files/old", "files/junk"].iter().for_each(|name| store.write(name, "bytes").unwrap());
    store.flush();
    fs::write(folder.path().join("documents"), "a file where the folder should be").unwrap();
    store.rename("files/old", "documents/new").unwrap();
    store.remove("files/junk");
    store.flush();
    assert_eq!(Store::on_disk(folder.path()).list(), ["files/old"]);

    fs::remove_file(folder.path().join("documents")).unwrap();
    store.flush();
    assert_eq!(Store::on_disk(folder.path()).list(), ["documents/new"]);
}

#[test]
fn the_disk_never_holds_a_draft() {
    let folder = tempdir().unwrap();
    let store = Store::on_disk(folder.path());
    store.write("files/a", "good").unwrap();
    for name in ["files/a", "files/b"] {
        store.draft(name, Default::default()).and_then(|()| store.write_at(name, 0, b"half")).unwrap();
    }
    store.flush();
    assert_eq!(Store::on_disk(folder.path()).snapshot(), [("files/a".into(), b"good".into())].into());
    store.settle("files/a");
    store.write_at("files/a", 4, b" and more").unwrap();
    store.flush();
    assert_eq!(read(folder.path(), "files/a"), b"half and more");
}
