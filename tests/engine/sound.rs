//! Sound in the real binary: reloading, and what Codea's projects lack. The samples are tested beside the mixer.

use std::fs;

use crate::support::{Scratch, repository};

fn sample(name: &str) -> Vec<u8> {
    fs::read(repository("tests/api/assets/sound").join(name)).unwrap()
}

#[test]
fn a_changed_file_is_reloaded_and_a_broken_one_is_not() {
    let game = Scratch::main("function setup() music(asset.theme, true) end");
    game.write("theme.OGG", sample("short.ogg"));
    let mut repl = game.repl();
    repl.ask(":step 15");
    let state = "string.format('%.2f of %.2f', music.currentTime, music.duration), sound(asset.theme).duration";
    assert_eq!(repl.ask(state), "0.25 of 0.50\t0.5");

    game.write("theme.OGG", sample("long.ogg"));
    repl.ask(":reload");
    assert_eq!(repl.ask(state), "0.25 of 4.00\t4.0");

    game.write("theme.OGG", "half saved");
    repl.ask(":reload");
    assert_eq!(repl.ask(state), "0.25 of 4.00\t4.0");
    assert!(repl.errors().contains("cannot play 'theme.OGG'"));
}

#[test]
fn rewinding_brings_back_the_music_a_groups_volume_and_the_bindings() {
    let game = Scratch::main(
        r#"
        input.bind("jump", "space")
        music(asset.calm, true)
        local frame = 0
        function draw()
          frame = frame + 1
          if frame == 10 then
            music(asset.fight, { fade = 1, loopStart = 0.25 })
            sound.groupVolume("music", 0.5)
            input.rebind("jump", "z")
          end
        end"#,
    );
    game.write("calm.ogg", sample("long.ogg"));
    game.write("fight.flac", sample("saw.flac"));
    let mut repl = game.repl();
    let state = "music.name, music.loopStart, sound.groupVolume('music'), input.bindings('jump')[1]";
    repl.ask(":step 40");
    assert_eq!(repl.ask(state), "fight.flac\t0.25\t0.5\tz");
    repl.ask(":rewind 35");
    assert_eq!(repl.ask(state), "calm.ogg\t0.0\t1.0\tspace");
    repl.ask(":forward 20");
    assert_eq!(repl.ask(state), "fight.flac\t0.25\t0.5\tz");
}

#[test]
fn a_missing_pack_sound_is_silent_with_one_warning() {
    let main = r#"
        function draw()
          sound("Game Sounds One:Bell 2"):stop()
          music(asset.downloaded.Game_Music_One.Nothingness, true)
        end"#;
    let run = Scratch::with(&[("Main.lua", main)]).run(5);
    let warnings: Vec<&str> = run.err.lines().collect();
    assert!(
        matches!(warnings[..], [bell, track] if bell.contains("Bell 2") && track.contains("Nothingness")),
        "{run:?}"
    );
    run.ok();
}

#[test]
fn a_file_that_cannot_be_played_is_an_error_except_in_a_codea_project() {
    let files = |main| [(main, "\nsound(asset.voice)"), ("voice.m4a", "....ftypM4A ")];
    Scratch::with(&files("main.lua"))
        .run(1)
        .fails(1, &["main.lua:2", "'voice.m4a': it is not a WAV, Ogg Vorbis, MP3 or FLAC file"]);
    Scratch::with(&files("Main.lua")).run(1).fails(0, &["'voice.m4a': it is not a WAV", "playing silence"]);
}

#[test]
fn a_file_that_may_not_sound_as_meant_plays_with_a_warning() {
    let game = Scratch::main("print(sound(asset.hall).channels)");
    game.write("hall.ogg", sample("surround.ogg"));
    let run = game.run(1);
    assert!(run.err.contains("'hall.ogg': Ogg Vorbis with more than two channels"), "{run:?}");
    assert_eq!(run.ok(), "4\n");
}

#[test]
fn a_sound_that_the_game_writes_is_read_afresh() {
    let game = Scratch::main(
        r#"
        for _, name in ipairs({ "a.wav", "b.wav" }) do
          saveText("made.wav", io.open(name, "rb"):read("a"))
          print(sound("made.wav").duration)
        end"#,
    );
    game.write("a.wav", sample("tone8.wav"));
    game.write("b.wav", sample("tone16.wav"));
    assert_eq!(game.run(1).ok(), "0.2\n0.1\n");
}
