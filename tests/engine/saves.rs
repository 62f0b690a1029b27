//! Saves across runs of the binary: damage, kills, and Codea's project files.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use crate::support::{Finished, Scratch, copy_folder, repository};

const COUNTER: &str = r#"
function setup()
  saveLocalData("runs", readLocalData("runs", 0) + 1)
  print(readLocalData("runs"))
end"#;

#[test]
fn data_and_files_outlast_the_process_and_stay_out_of_the_game() {
    let game = Scratch::main(
        r#"
        function draw()
          saveLocalData("frames", readLocalData("frames", 0) + 1)
          io.open("log.txt", "a"):write("x")
          io.write(readLocalData("frames"), " ", #(readText("log.txt")), ";")
        end"#,
    );
    assert_eq!(game.run(2).ok(), "1 0;2 1;");
    assert_eq!(game.run(1).ok(), "3 2;");
    assert_eq!(fs::read(game.path("saves/files/log.txt")).unwrap(), b"xxx");
    assert_eq!(fs::read_dir(game.game()).unwrap().count(), 1);
}

#[test]
fn a_save_made_before_an_error_is_kept() {
    let game = Scratch::main(&format!("{COUNTER}\nfunction draw() error('broken') end"));
    game.run(1).fails(1, &["broken"]);
    assert_eq!(game.run(1).out, "2\n");
}

#[test]
fn a_version_1_save_is_read() {
    let game = Scratch::main("local hero = readLocalData('hero') print(readLocalData('best'), hero[1], hero.at.y)");
    copy_folder(&repository("tests/fixtures/saves-v1"), &game.path("saves"));
    assert_eq!(game.run(1).ok(), "9007199254740993\tsword\t4.5\n");
}

#[test]
fn a_save_cut_short_is_set_aside_and_the_player_is_told() {
    let game = Scratch::main(COUNTER);
    game.run(1).ok();
    let cut = fs::read(game.path("saves/local.sav")).unwrap()[..20].to_vec();
    fs::write(game.path("saves/local.sav"), &cut).unwrap();
    let run = game.run(1).fails(0, &["is damaged", "local.sav.damaged-1", "using the last good save"]);
    assert_eq!(run.out, "2\n");
    assert_eq!(fs::read(game.path("saves/local.sav.damaged-1")).unwrap(), cut);
}

#[test]
fn a_save_that_cannot_be_written_is_reported() {
    let game = Scratch::main(COUNTER);
    fs::write(game.path("saves"), "not a folder").unwrap();
    let run = game.run(1);
    assert!(run.out == "1\n" && run.err.contains("cannot save"), "{run:?}");
}

/// Each run checks what the last one left, and then saves on every frame until it is killed.
const SAVES_FOR_EVER: &str = r#"
local function filler(count)
  return string.format("%10d", count):rep(20000)
end
local state = readLocalData("state", { count = 0, filler = filler(0) })
local text = readText("state.txt") or filler(0)
assert(state.filler == filler(state.count) and text == filler(tonumber(text:sub(1, 10))))
print(state.count)
function draw()
  state.count = state.count + 1
  state.filler = filler(state.count)
  saveLocalData("state", state)
  saveText("state.txt", state.filler)
end"#;

#[test]
fn two_hundred_kills_while_saving_lose_no_save() {
    let game = Scratch::main(SAVES_FOR_EVER);
    let (mut saved, mut kills) = (0, 0);
    // On a slow disk an early kill comes before any write, so the kills go on until some came after one.
    while kills < 200 || saved == 0 {
        let mut command = game.command("run");
        let mut child = command.arg("--headless").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        // The first write starts with the first frame, so these delays land all through it.
        thread::sleep(Duration::from_micros(100) * kills);
        child.kill().unwrap();
        let errors = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        assert_eq!(errors, "", "after {kills} kills");
        let count: u64 = line.trim().parse().unwrap();
        assert!(count >= saved && kills < 1000, "after {kills} kills the save went from {saved} to {count}");
        (saved, kills) = (count, kills + 1);
    }
}

fn plist(body: &str) -> String {
    format!("<?xml version=\"1.0\"?>\n<!DOCTYPE plist>\n<plist version=\"1.0\"><dict>{body}</dict></plist>")
}

#[test]
fn project_data_starts_from_the_plist() {
    let data = plist(
        "<key>best</key><real>12</real>
         <key>name</key><string>R &amp; é</string><key>on</key><string>§</string>",
    );
    let main = r#"
        print(readProjectInfo("Author"), readProjectInfo("Buffer Order")[1], table.concat(listProjectData(), " "))
        print(readProjectData("best"), readProjectData("name"), readProjectData("on"))
        saveProjectData("best", 13)
        saveProjectData("on", nil)"#;
    let info = plist("<key>Author</key><string>A</string><key>Buffer Order</key><array><string>Main</string></array>");
    let game = Scratch::with(&[("Main.lua", main), ("Info.plist", &info), ("Data.plist", &data)]);
    assert_eq!(game.run(1).ok(), "A\tMain\tbest name on\n12\tR & é\ttrue\n");
    assert_eq!(game.run(1).ok(), "A\tMain\tbest name\n13\tR & é\tnil\n");
    assert_eq!(fs::read_to_string(game.game().join("Data.plist")).unwrap(), data);
}

#[test]
fn every_kind_of_value_reads_the_same_from_xml_and_from_a_binary_plist() {
    let xml = plist(
        "<key>all</key><array><integer>-3</integer><real>0.5</real><false/><data>AP8=</data>
         <date>2012-03-04T05:06:07Z</date><dict><key>a</key><string>one\r\ntwo</string></dict></array>",
    );
    let mut binary = Vec::new();
    let value = ::plist::Value::from_reader_xml(xml.replace('\r', "").as_bytes()).unwrap();
    value.to_writer_binary(&mut binary).unwrap();
    let main =
        r"local all = readProjectData('all') print(all[1], all[2], all[3], all[4] == '\0\255', all[5], #all[6].a)";
    for bytes in [xml.into_bytes(), binary] {
        let game = Scratch::with(&[("Main.lua", main)]);
        game.write("Data.plist", bytes);
        assert_eq!(game.run(0).ok(), "-3\t0.5\tfalse\ttrue\t2012-03-04T05:06:07Z\t7\n");
    }
}

#[cfg(unix)]
#[test]
fn a_date_before_the_calendar_is_left_out() {
    let far = std::time::UNIX_EPOCH - std::time::Duration::from_secs(100_000_000_000);
    let top = ::plist::Dictionary::from_iter([("far", ::plist::Value::Date(far.into())), ("near", 1.into())]);
    let game = Scratch::with(&[("Main.lua", "print(table.unpack(listProjectData()))")]);
    ::plist::Value::from(top).to_file_binary(game.game().join("Data.plist")).unwrap();
    assert_eq!(game.run(0).ok(), "near\n");
}

#[test]
fn a_damaged_data_plist_is_reported() {
    let data = plist("<key>best</key><real>12</real><key>broken</key><string>a < b</string>");
    let game = Scratch::with(&[("Main.lua", "print(readProjectData('best', 0))"), ("Data.plist", &data)]);
    assert_eq!(game.run(0).fails(0, &["'Data.plist' is a damaged plist", "offset"]).out, "0\n");
}

#[test]
fn a_tab_that_a_project_saves_is_loaded_next_time() {
    let main = r#"
        print(table.concat(listProjectTabs(), " "), Level, readProjectTab("Rules"))
        saveProjectTab("Level", "Level = 2")"#;
    let game = Scratch::with(&[("Main.lua", main), ("Rules.lua", "-- rules")]);
    assert_eq!(game.run(1).ok(), "Rules Main\tnil\t-- rules\n");
    assert_eq!(game.run(1).ok(), "Level Rules Main\t2\t-- rules\n");
    assert!(!game.game().join("Level.lua").exists());
}

#[test]
fn a_single_file_has_the_tabs_that_it_marks() {
    let source = "--# One\nA = 1\n--# Main\nio.write(table.concat(listProjectTabs(), ' '), ' ', readProjectTab('One'))";
    let game = Scratch::with(&[("pasted.lua", source)]);
    let mut command = crate::support::sconce();
    command.current_dir(game.game()).args([
        "run",
        "pasted.lua",
        "--headless",
        "--frames",
        "1",
        "--save-dir",
        "../saves",
    ]);
    assert_eq!(Finished::of(&mut command).ok(), "One Main A = 1\n");
}

#[test]
#[cfg(unix)]
fn a_signal_ends_a_headless_run_after_its_frame_and_will_close() {
    let source = "print('ready') function draw() whole = false for _ = 1, 1e6 do end whole = true end
        function willClose() saveLocalData('whole', whole ~= false) end";
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let game = Scratch::main(source);
        let mut child = game.command("run").arg("--headless").stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        // SAFETY: the call only sends a signal, to a child that has not been waited for.
        assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        game.write("main.lua", "print(readLocalData('whole'))");
        assert_eq!(game.run(0).ok(), "true\n");
    }
}

#[test]
fn the_last_of_the_images_saved_on_every_frame_reaches_the_disk() {
    let source = "local picture, frame = image(64, 64), 0
        function draw()
          frame = frame + 1
          picture:set(1, 1, frame, 0, 0, 255)
          saveImage(asset .. 'last.png', picture)
          picture:set(1, 1, 0, 0, 255, 255)
          assert(readImage(asset .. 'last.png'):get(1, 1) == frame)
        end";
    let game = Scratch::main(source);
    game.run(30).ok();
    game.write("main.lua", "print(readImage(asset .. 'last.png'):get(1, 1))");
    assert_eq!(game.run(0).ok(), "30\t0\t0\t255\n");
}
