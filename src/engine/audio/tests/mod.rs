//! Tests of the samples that reach the device, driven through the player as a game drives it.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::sync::Arc;

use super::mixer::Mixer;
use super::{Clip, Control, Frame, Player, Preset, Settings, Source, Sources, Speakers, Waveform};

const RATE: u32 = 1000;
/// More frames than a change of gain takes.
const SETTLED: usize = 28;

macro_rules! asset {
    ($name:literal) => {
        include_bytes!(concat!("../../../../tests/api/assets/sound/", $name)).as_slice()
    };
}

mod fades;
mod files;
mod loops;

struct Rig {
    player: Player<usize>,
    sources: RefCell<Vec<Source>>,
    mixer: Mixer,
}

impl Sources<usize> for RefCell<Vec<Source>> {
    fn with<R>(&self, id: usize, act: impl FnOnce(&mut Source) -> R) -> R {
        act(&mut self.borrow_mut()[id])
    }

    fn hold(&self, _: usize, _: bool) {}
}

impl Rig {
    fn new(rate: u32) -> Rig {
        let (speakers, mut player) = (Speakers::new(|_| Box::new(())), Player::new(0));
        player.speakers = Some(speakers.clone());
        let sources = RefCell::new(vec![Source::new("", Arc::new(Clip::silence()))]);
        Rig { player, sources, mixer: Mixer::new(speakers.mailbox, rate) }
    }

    fn add(&self, source: Source) -> usize {
        self.sources.borrow_mut().push(source);
        self.sources.borrow().len() - 1
    }

    fn play(&mut self, clip: &Arc<Clip>, prepare: impl FnOnce(&mut Source)) -> usize {
        let mut source = Source::new("clip", Arc::clone(clip));
        prepare(&mut source);
        let id = self.add(source);
        self.player.play(&self.sources, id);
        id
    }

    fn mix(&mut self, frames: usize) -> Vec<Frame> {
        let mut output = vec![[f32::NAN; 2]; frames];
        self.mixer.mix(&mut output);
        output
    }

    fn left(&mut self, frames: usize) -> Vec<f32> {
        self.mix(frames).iter().map(|frame| frame[0]).collect()
    }

    /// Runs the game and the device side by side, at 50 frames a second.
    fn run(&mut self, seconds: f64) -> Vec<Frame> {
        let frame = |_| {
            self.player.advance(&self.sources, 0.02);
            self.mix(RATE as usize / 50)
        };
        (0..(seconds * 50.0).round() as usize).flat_map(frame).collect()
    }

    /// Gives the game a new mixer, as a page does when it is heard again and a desktop when its device returns.
    fn replug(&mut self) {
        let mailbox = self.player.speakers.clone().unwrap().mailbox;
        mailbox.start_over();
        self.mixer = Mixer::new(mailbox, RATE);
    }

    fn settled(&mut self) -> Frame {
        self.mix(SETTLED)[SETTLED - 1]
    }
}

fn clip(samples: impl IntoIterator<Item = f32>) -> Arc<Clip> {
    Arc::new(Clip::from_frames(samples.into_iter().map(|sample| [sample; 2]).collect(), RATE))
}

fn steady(level: f32) -> Arc<Clip> {
    clip([level; 5000])
}

/// Frame `n` is `n / 1024`.
fn ramp() -> Arc<Clip> {
    clip((0..1000).map(|index| index as f32 / 1024.0))
}

fn sine(given: &[(&str, f32)]) -> Settings {
    let lookup = |name: &str| Ok::<_, ()>(given.iter().find(|(known, _)| *known == name).map(|(_, value)| *value));
    let mut settings = Settings::from_named(lookup).unwrap();
    settings.waveform = Waveform::Sine;
    settings
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body].concat()
}

fn format(encoding: u16, channels: u16, bits: u16) -> Vec<u8> {
    let block = channels * bits / 8;
    let fields = [encoding, channels, RATE as u16, 0, RATE as u16 * block, 0, block, bits];
    chunk(b"fmt ", fields.map(u16::to_le_bytes).as_flattened())
}

fn wav(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE".to_vec(), chunks.concat()].concat())
}

fn is_near(heard: &[Frame], expected: &[Frame]) -> bool {
    heard.len() == expected.len() && heard.iter().zip(expected).all(|(a, b)| (a[0] - b[0]).abs() < 1e-4)
}

/// Every frame of a clip, at its own rate.
fn render(clip: Clip) -> Vec<Frame> {
    let (mut rig, frames) = (Rig::new(clip.rate()), clip.frames as usize);
    rig.play(&Arc::new(clip), |_| {});
    rig.mix(frames)
}

/// The root mean square difference from a sine at half of full scale that began `start` frames before.
fn distance_from_tone(frames: &[Frame], side: usize, hertz: u32, rate: u32, start: usize) -> f32 {
    let tone =
        |index: usize| 0.5 * libm::sinf(TAU * ((start + index) * hertz as usize % rate as usize) as f32 / rate as f32);
    let squares = frames.iter().enumerate().map(|(index, frame)| (frame[side] - tone(index)).powi(2));
    (squares.sum::<f32>() / frames.len() as f32).sqrt()
}

#[test]
fn a_clip_comes_out_unchanged_and_then_silence() {
    let mut rig = Rig::new(RATE);
    rig.play(&clip([0.5, -0.25, 0.125]), |_| {});
    assert_eq!(rig.left(5), [0.5, -0.25, 0.125, 0.0, 0.0]);
}

#[test]
fn one_effect_played_twice_at_once_mixes_both() {
    let (mut rig, effect) = (Rig::new(RATE), clip([0.125, 0.25, 0.5]));
    rig.play(&effect, |_| {});
    assert_eq!(rig.left(1), [0.125]);
    rig.play(&effect, |_| {});
    assert_eq!(rig.left(4), [0.375, 0.75, 0.5, 0.0]);
}

#[test]
fn volume_pan_master_and_mute_scale_each_side() {
    let mut rig = Rig::new(RATE);
    let source = rig.play(&steady(0.5), |source| source.set(Control::Volume, 0.5));
    assert_eq!(rig.mix(1), [[0.25, 0.25]]);
    rig.player.change(&rig.sources, source, |source| source.set(Control::Pan, 0.5));
    assert_eq!(rig.settled(), [0.125, 0.25]);
    rig.player.change(&rig.sources, source, |source| source.set(Control::Pan, -1.0));
    rig.player.change_levels(&rig.sources, |levels| levels.set_master(0.5));
    assert_eq!(rig.settled(), [0.125, 0.0]);
    rig.player.change(&rig.sources, source, |source| source.muted = true);
    assert_eq!(rig.settled(), [0.0, 0.0]);
}

#[test]
fn pitch_changes_the_speed() {
    for (pitch, expected) in [(2.0, [8.0, 10.0]), (0.5, [2.0, 2.5])] {
        let mut rig = Rig::new(RATE);
        rig.play(&ramp(), |source| source.set(Control::Pitch, pitch));
        assert_eq!(rig.left(6)[4..], expected.map(|frame| frame / 1024.0));
    }
}

#[test]
fn a_loop_has_no_gap_and_ends_with_its_pass_when_told() {
    let mut rig = Rig::new(RATE);
    let source = rig.play(&clip([0.1, 0.2, 0.3, 0.4, 0.5]), |source| source.looping = true);
    assert_eq!(rig.left(7), [0.1, 0.2, 0.3, 0.4, 0.5, 0.1, 0.2]);
    rig.player.change(&rig.sources, source, |source| source.looping = false);
    assert_eq!(rig.left(5), [0.3, 0.4, 0.5, 0.0, 0.0]);
}

#[test]
fn stopping_fades_out_without_a_click() {
    let mut rig = Rig::new(RATE);
    rig.play(&steady(0.5), |source| source.looping = true);
    rig.mix(1);
    rig.player.stop_all(&rig.sources);
    let tail = rig.left(SETTLED);
    assert!(tail[0] > 0.3 && tail.is_sorted_by(|a, b| a >= b) && tail[SETTLED - 1] == 0.0, "{tail:?}");
}

#[test]
fn pausing_everything_holds_its_place_and_spares_later_sounds() {
    let mut rig = Rig::new(RATE);
    rig.play(&ramp(), |_| {});
    rig.mix(100);
    rig.player.pause_all(&rig.sources);
    assert_eq!(rig.mix(500)[SETTLED..], [[0.0; 2]; 500 - SETTLED]);
    rig.play(&clip([0.5]), |_| {});
    assert_eq!(rig.left(2), [0.5, 0.0]);
    rig.player.resume_all(&rig.sources);
    let frame = rig.settled()[0] * 1024.0;
    assert!((100.0..=100.0 + 2.0 * SETTLED as f32).contains(&frame), "resumed at frame {frame}");
}

#[test]
fn suspending_is_silent_and_unseen() {
    let mut rig = Rig::new(RATE);
    let source = rig.play(&steady(0.5), |_| {});
    rig.player.set_suspended(&rig.sources, true);
    assert_eq!((rig.settled(), rig.sources.borrow()[source].is_playing()), ([0.0; 2], true));
    rig.player.set_suspended(&rig.sources, false);
    assert_eq!(rig.settled(), [0.5; 2]);
}

#[test]
fn a_fade_follows_the_games_clock() {
    let mut rig = Rig::new(RATE);
    rig.play(&steady(0.5), |source| source.ramp(Control::Volume, 0.0, 1.0));
    rig.player.advance(&rig.sources, 0.5);
    assert_eq!(rig.settled(), [0.25; 2]);
    rig.player.advance(&rig.sources, 0.5);
    assert_eq!(rig.settled(), [0.0; 2]);
}

#[test]
fn neither_clock_cuts_short_or_restarts_the_other() {
    let mut rig = Rig::new(RATE);
    let ahead = rig.play(&clip([0.5, 0.25]), |_| {});
    rig.player.advance(&rig.sources, 1.0);
    assert!(rig.sources.borrow()[ahead].has_ended());
    assert_eq!(rig.left(3), [0.5, 0.25, 0.0]);

    let behind = rig.play(&clip([0.5, 0.25]), |_| {});
    rig.mix(10);
    rig.player.change(&rig.sources, behind, |source| source.set(Control::Volume, 0.5));
    assert_eq!((rig.left(1), rig.sources.borrow()[behind].is_playing()), (vec![0.0], true));
}

#[test]
fn new_music_replaces_the_old_and_a_flood_of_effects_does_not() {
    let mut rig = Rig::new(RATE);
    rig.player.play_music(&rig.sources, rig.add(Source::new("first", steady(0.5))), 0.0);
    rig.mix(1);
    rig.player.play_music(&rig.sources, rig.add(Source::new("second", steady(0.125))), 0.0);
    let silent = steady(0.0);
    for _ in 0..1000 {
        rig.play(&silent, |_| {});
    }
    assert_eq!(rig.settled(), [0.125; 2]);
}

#[test]
fn a_reloaded_clip_carries_on_from_the_same_time() {
    let mut rig = Rig::new(RATE);
    rig.play(&steady(0.5), |_| {});
    rig.mix(250);
    rig.player.advance(&rig.sources, 0.25);
    rig.player.replace_clip(&rig.sources, "clip", &ramp());
    assert_eq!(rig.left(1), [250.0 / 1024.0]);
}

#[test]
fn new_speakers_take_up_what_is_still_playing_by_the_games_clock() {
    for looping in [false, true] {
        let mut rig = Rig::new(RATE);
        rig.play(&ramp(), |source| source.looping = looping);
        rig.mix(10);
        // This one begins and ends while there are no speakers.
        rig.play(&clip([0.25; 100]), |_| {});
        rig.player.advance(&rig.sources, 0.5);

        rig.replug();
        rig.player.advance(&rig.sources, 0.25);
        assert_eq!(rig.left(2), [500.0 / 1024.0, 501.0 / 1024.0]);
        rig.player.advance(&rig.sources, 0.125);
        assert_eq!(rig.left(1), [502.0 / 1024.0]);
    }
}

#[test]
fn a_player_that_is_put_back_is_heard_as_it_was() {
    let mut rig = Rig::new(RATE);
    rig.play(&ramp(), |_| {});
    rig.player.advance(&rig.sources, 0.25);
    let then = (rig.player.clone(), rig.sources.clone());
    rig.play(&steady(0.25), |source| source.looping = true);
    rig.mix(600);

    (rig.player, rig.sources) = then;
    rig.player.speakers.as_ref().unwrap().silence();
    rig.player.advance(&rig.sources, 0.01);
    assert_eq!(rig.settled()[0], (250 + SETTLED - 1) as f32 / 1024.0);
}

#[test]
fn a_loud_mix_is_turned_down_and_keeps_its_shape() {
    let mut rig = Rig::new(RATE);
    rig.play(&clip([1.0, 0.5]), |source| source.set(Control::Volume, 4.0));
    let output = rig.left(2);
    assert!(output[0] == 1.0 && (output[1] - 0.5).abs() < 0.02, "{output:?}");
}

#[test]
fn odd_controls_and_empty_loops_give_sound_samples() {
    let mut rig = Rig::new(RATE);
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0] {
        for clip in [ramp(), clip([])] {
            rig.play(&clip, |source| {
                source.looping = true;
                source.seek(value);
                source.ramp(Control::Volume, value, value);
                source.set(Control::Pitch, value);
                source.set(Control::Pan, value);
            });
        }
    }
    rig.player.advance(&rig.sources, 0.1);
    assert!(rig.mix(2000).as_flattened().iter().all(|sample| sample.abs() <= 1.0));
}

#[test]
fn resampling_keeps_the_tone() {
    let mut rig = Rig::new(48_000);
    rig.play(&Arc::new(Clip::decode(asset!("tone16.wav")).unwrap()), |_| {});
    assert!(distance_from_tone(&rig.mix(4700), 0, 441, 48_000, 0) < 0.002);
}

#[test]
fn raw_samples_are_read_in_each_layout() {
    let frames = |bytes: &[u8], wide, stereo| render(Clip::from_pcm(bytes, wide, stereo, RATE).unwrap());
    assert_eq!(frames(&[192, 0], false, false), [[0.5; 2], [-1.0; 2]]);
    assert_eq!(frames(&[192, 0, 7], false, true), [[0.5, -1.0]]);
    assert_eq!(frames(&[0, 0x40, 0, 0xe0], true, true), [[0.5, -0.25]]);
}

#[test]
fn a_generated_sine_has_the_pitch_and_length_that_its_settings_give() {
    let frames = render(Clip::effect(sine(&[("StartFrequency", 0.5), ("SustainTime", 0.5), ("DecayTime", 0.0)])));
    assert_eq!(frames.len(), 25_000);
    let cycles = frames.windows(2).filter(|pair| pair[0][0] > 0.0 && pair[1][0] <= 0.0).count();
    // A period is 100 / (0.5² + 0.001) steps, rounded down, at eight steps a frame.
    assert!(cycles.abs_diff(25_000 * 8 / 398) <= 1, "{cycles}");
}

#[test]
fn every_preset_is_audible_brief_and_the_same_for_a_seed() {
    let mut checksum = crc32fast::Hasher::new();
    for name in Preset::names() {
        let effect = |seed| render(Clip::effect(Preset::named(name).unwrap().settings(seed)));
        for seed in 0..12 {
            let frames = effect(seed);
            let peak = frames.iter().map(|frame| frame[0].abs()).fold(0.0, f32::max);
            assert!(peak > 0.04 && (400..88_200).contains(&frames.len()), "{name} {seed}: {peak}, {}", frames.len());
            frames.iter().for_each(|frame| checksum.update(&frame[0].to_le_bytes()));
        }
        assert_ne!(effect(1), effect(2), "{name}");
    }
    assert_eq!(checksum.finalize(), 4_142_401_877, "games choose their sounds by seed, so these must never change");
}

#[test]
fn both_of_codeas_encodings_are_read() {
    let settings = Preset::named("random").unwrap().settings(5);
    assert_eq!(Settings::decode(settings.clone().encode().as_bytes()), Some(settings));

    let times = [0.0_f32, 0.25, 0.5].map(f32::to_le_bytes);
    let short =
        [&[102, 2, 64, 32, 0, 96, 64, 64, 64, 64, 64, 64], times.as_flattened(), &[64, 0, 64, 127], &[64; 8]].concat();
    let text = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, short);
    let decoded = Settings::decode(text.as_bytes()).unwrap();
    let given = [("StartFrequency", 0.25), ("Slide", 0.75), ("SustainTime", 0.25), ("DecayTime", 0.5)];
    assert_eq!(decoded, sine(&given));
    assert_eq!(Settings::decode(&text.as_bytes()[..20]), None);
}
