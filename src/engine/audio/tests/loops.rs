//! Loop points, to the sample.

use std::ops::Range;

use super::*;

/// The first `length` frames of a loop that is begun at `from`.
fn looped(whole: &[Frame], from: usize, range: Range<usize>, length: usize) -> Vec<Frame> {
    let first_pass = &whole[from..if from <= range.end { range.end } else { whole.len() }];
    first_pass.iter().chain(whole[range].iter().cycle()).copied().take(length).collect()
}

fn start_loop(clip: Clip, from: usize, range: Option<Range<usize>>) -> (Rig, usize) {
    let (mut rig, rate) = (Rig::new(clip.rate()), f64::from(clip.rate()));
    let id = rig.play(&Arc::new(clip), |source| {
        source.looping = true;
        source.seek(from as f64 / rate);
        assert!(range.is_none_or(|it| source.set_loop_points([it.start, it.end].map(|at| Some(at as f64 / rate)))));
    });
    (rig, id)
}

fn sampler(start: u32, last: u32) -> Vec<u8> {
    let samples: Vec<u8> = (0..200).flat_map(|index| [0, index / 2]).collect();
    let fields = [0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, start, last, 0, 0].map(u32::to_le_bytes);
    wav(&[format(1, 1, 16), chunk(b"data", &samples), chunk(b"smpl", fields.as_flattened())])
}

#[test]
fn every_kind_of_file_loops_to_the_frame_from_before_inside_and_after_its_loop() {
    let clips: [fn() -> Clip; 4] = [
        || Clip::decode(asset!("saw.flac")).unwrap(),
        || Clip::decode(asset!("long.ogg")).unwrap(),
        || Clip::decode(asset!("long.mp3")).unwrap(),
        || Clip::decode(asset!("short.ogg").repeat(8)).unwrap(),
    ];
    for (index, clip) in clips.into_iter().enumerate() {
        let whole = render(clip());
        let (last, short, single) = (whole.len() - 50, 30_011..31_000, 777..778);
        for (from, range) in [(29_000, short.clone()), (30_500, short.clone()), (last, short), (0, single)] {
            let heard = start_loop(clip(), from, Some(range.clone())).0.mix(5000);
            assert!(is_near(&heard, &looped(&whole, from, range, 5000)), "clip {index} from {from}");
        }
    }
}

#[test]
fn a_long_loop_in_a_flac_repeats_the_very_samples_that_its_comments_mark() {
    let saw: Vec<Frame> = (0..220_500).map(|index| [(index % 30_000) as f32 / 32768.0; 2]).collect();
    for from in [0, 190_000] {
        let heard = start_loop(Clip::decode(asset!("saw.flac")).unwrap(), from, None).0.mix(350_000);
        assert!(heard == looped(&saw, from, 40_001..190_001, 350_000), "from {from}");
    }
}

#[test]
fn a_wavs_loop_takes_in_its_last_frame_and_one_outside_the_sound_is_reported() {
    for (start, last, range, is_bad) in [(10, 20, 10..21, false), (10, 900, 10..200, false), (300, 400, 0..200, true)] {
        let clip = || Clip::decode(sampler(start, last)).unwrap();
        assert_eq!(start_loop(clip(), 0, None).0.mix(500), looped(&render(clip()), 0, range, 500));
        assert_eq!(clip().flaw().is_some(), is_bad);
    }
}

#[test]
fn a_loop_that_is_let_go_plays_on_to_its_ending() {
    let whole = render(Clip::decode(asset!("long.ogg")).unwrap());
    let (mut rig, id) = start_loop(Clip::decode(asset!("long.ogg")).unwrap(), 1000, Some(1000..2000));
    rig.mix(3500);
    rig.player.change(&rig.sources, id, |source| source.looping = false);
    assert!(is_near(&rig.mix(3000), &whole[1500..4500]));
}

#[test]
fn the_games_clock_goes_round_the_loop_with_the_device() {
    let clip = || Clip::decode(sampler(33, 149)).unwrap();
    let (mut rig, _) = start_loop(clip(), 0, None);
    let mut heard = Vec::new();
    for _ in 0..20 {
        // New speakers start from where the game has the sound.
        heard.extend(rig.run(0.1));
        rig.replug();
    }
    assert_eq!(heard, looped(&render(clip()), 0, 33..150, 2000));
}

#[test]
fn a_reloaded_clip_brings_its_own_loop_unless_the_game_gave_one_that_fits() {
    for (given, expected) in [(None, [0.05, 0.1]), (Some(10..20), [0.01, 0.02]), (Some(500..600), [0.0, 0.2])] {
        let (mut rig, id) = start_loop(Clip::from_frames(vec![[0.0; 2]; 1000], RATE), 0, given);
        rig.player.replace_clip(&rig.sources, "clip", &Arc::new(Clip::decode(sampler(50, 99)).unwrap()));
        assert_eq!(rig.sources.borrow()[id].loop_points(), expected);
    }
}
