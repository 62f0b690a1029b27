//! Groups, fades and crossfades.

use super::*;

/// A track that is heard on one side only, so that two can be told apart in the mix.
fn play_track(rig: &mut Rig, pan: f64, fade: f64) -> usize {
    let mut track = Source::new("track", steady(0.5));
    track.set(Control::Pan, pan);
    track.fade_in(fade);
    let id = rig.add(track);
    rig.player.play_music(&rig.sources, id, fade);
    id
}

fn largest_step(frames: &[Frame]) -> f32 {
    frames.windows(2).flat_map(|pair| [0, 1].map(|side| (pair[1][side] - pair[0][side]).abs())).fold(0.0, f32::max)
}

#[test]
fn a_groups_volume_glides_in_what_is_playing_and_spares_other_groups() {
    let mut rig = Rig::new(48_000);
    for (group, pan) in [("voices", -1.0), ("effects", 1.0)] {
        rig.play(&steady(0.5), |source| {
            source.group = group.to_owned();
            source.set(Control::Pan, pan);
        });
    }
    let before = rig.mix(200).split_off(199);
    rig.player.change_levels(&rig.sources, |levels| levels.set_group("voices", 0.25));
    let heard = [before, rig.mix(1300)].concat();
    assert_eq!((heard[0], heard[1300]), ([0.5, 0.5], [0.125, 0.5]));
    assert!(largest_step(&heard) < 0.0004, "{}", largest_step(&heard));

    rig.play(&steady(0.5), |source| source.group = "voices".to_owned());
    assert_eq!(rig.mix(1), [[0.25, 0.625]], "a later sound starts at the group's volume");
}

#[test]
fn a_crossfade_keeps_its_power_has_no_steps_and_ends_the_old_track() {
    let mut rig = Rig::new(RATE);
    let old = play_track(&mut rig, -1.0, 0.0);
    rig.run(0.1);
    play_track(&mut rig, 1.0, 1.0);
    let heard = [rig.mix(1), rig.run(1.1)].concat();
    assert_eq!((heard[0], heard[1100]), ([0.5, 0.0], [0.0, 0.5]));
    assert!(heard.iter().all(|[left, right]| (left * left + right * right - 0.25).abs() < 0.001));
    assert!((heard[505][0] - heard[505][1]).abs() < 0.01, "{:?}", heard[505]);
    // The curve is at its steepest 0.5 × π / 2 in a second.
    assert!(largest_step(&heard) < 0.0009, "{}", largest_step(&heard));
    assert!(rig.sources.borrow()[old].has_ended());
}

#[test]
fn a_crossfade_that_is_interrupted_by_another_does_not_jump() {
    let mut rig = Rig::new(RATE);
    play_track(&mut rig, -1.0, 0.0);
    let mut heard = rig.run(0.1);
    for pan in [1.0, -1.0, 1.0] {
        play_track(&mut rig, pan, 1.0);
        heard.extend(rig.mix(1).into_iter().chain(rig.run(0.3)));
    }
    heard.extend(rig.run(0.8));
    assert!(largest_step(&heard) < 0.002, "{}", largest_step(&heard));
    assert_eq!(heard.last(), Some(&[0.0, 0.5]));
}

#[test]
fn a_crossfade_goes_on_from_where_it_was_after_a_pause_a_restore_a_reload_or_new_speakers() {
    let interruptions: [fn(&mut Rig); 5] = [
        |_| {},
        |rig| {
            rig.player.pause_all(&rig.sources);
            assert_eq!(rig.run(2.0)[SETTLED], [0.0; 2]);
            rig.player.resume_all(&rig.sources);
        },
        |rig| {
            let then = (rig.player.clone(), rig.sources.clone());
            rig.player.change_levels(&rig.sources, |levels| levels.set_group("effects", 0.1));
            rig.run(2.0);
            (rig.player, rig.sources) = then;
            rig.player.speakers.as_ref().unwrap().silence();
        },
        |rig| rig.player.replace_clip(&rig.sources, "track", &steady(0.5)),
        Rig::replug,
    ];
    let heard = interruptions.map(|interrupt| {
        let mut rig = Rig::new(RATE);
        play_track(&mut rig, -1.0, 0.0);
        play_track(&mut rig, 1.0, 1.0);
        rig.run(0.4);
        interrupt(&mut rig);
        rig.run(0.9).split_off(200)
    });
    assert!(heard[0][0][0] > 0.25 && heard[0][699] == [0.0, 0.5]);
    assert!(heard.iter().all(|it| is_near(it, &heard[0])));
}

#[test]
fn stopping_or_muting_the_music_takes_the_track_that_is_fading_out_with_it() {
    let changes: [fn(&mut Source); 3] = [|it| it.fade_out(0.0), |it| it.muted = true, |it| it.paused = true];
    for change in changes {
        let mut rig = Rig::new(RATE);
        play_track(&mut rig, -1.0, 0.0);
        play_track(&mut rig, 1.0, 1.0);
        rig.run(0.5);
        rig.player.change_tracks(&rig.sources, change);
        assert_eq!(rig.settled(), [0.0; 2]);
    }
}
