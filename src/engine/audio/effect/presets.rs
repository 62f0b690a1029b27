//! The kinds of effect that a seed can pick from.
//!
//! Games choose their sounds by seed, so the ranges and the order of the draws must never change.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::Waveform::{Noise, Sawtooth, Sine, Square};
use super::{Settings, Waveform};

#[derive(Clone, Copy)]
pub struct Preset(fn(&mut Dice, &mut Settings));

const PRESETS: [(&str, Preset); 8] = [
    ("blit", Preset(blit)),
    ("explode", Preset(explode)),
    ("hit", Preset(hit)),
    ("jump", Preset(jump)),
    ("pickup", Preset(pickup)),
    ("powerup", Preset(powerup)),
    ("random", Preset(random)),
    ("shoot", Preset(shoot)),
];

impl Preset {
    pub fn names() -> impl Iterator<Item = &'static str> {
        PRESETS.into_iter().map(|(name, _)| name)
    }

    pub fn named(name: &str) -> Option<Preset> {
        PRESETS.into_iter().find(|(known, _)| *known == name).map(|(_, preset)| preset)
    }

    pub fn settings(self, seed: u64) -> Settings {
        let mut settings = Settings::beep();
        (self.0)(&mut Dice::new(seed), &mut settings);
        settings
    }
}

pub(super) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.0.next_u64() >> 40) as f32 / (1 << 24) as f32)
    }

    /// A number in the range with this chance, and otherwise 0.
    fn maybe(&mut self, chance: f32, low: f32, high: f32) -> f32 {
        if self.between(0.0, 1.0) < chance { self.between(low, high) } else { 0.0 }
    }

    fn pick(&mut self, choices: &[Waveform]) -> Waveform {
        choices[(self.0.next_u64() % choices.len() as u64) as usize]
    }
}

fn blit(dice: &mut Dice, effect: &mut Settings) {
    effect.waveform = dice.pick(&[Square, Sawtooth]);
    effect.duty = dice.between(0.0, 0.6);
    effect.frequency = dice.between(0.25, 0.6);
    effect.sustain = dice.between(0.1, 0.2);
    effect.decay = dice.between(0.05, 0.2);
    effect.high_pass = 0.1;
}

fn explode(dice: &mut Dice, effect: &mut Settings) {
    effect.waveform = Noise;
    effect.frequency = dice.between(0.06, 0.35);
    effect.slide = dice.between(-0.25, 0.05);
    effect.sustain = dice.between(0.15, 0.35);
    effect.punch = dice.between(0.25, 0.75);
    effect.decay = dice.between(0.3, 0.55);
    effect.repeat_speed = dice.maybe(0.25, 0.35, 0.75);
    effect.phaser_offset = dice.maybe(0.5, -0.3, 0.5);
    effect.phaser_sweep = dice.maybe(0.4, -0.3, 0.0);
    effect.vibrato_depth = dice.maybe(0.4, 0.1, 0.6);
    effect.vibrato_speed = dice.between(0.1, 0.6);
}

fn hit(dice: &mut Dice, effect: &mut Settings) {
    effect.waveform = dice.pick(&[Square, Sawtooth, Noise]);
    effect.duty = dice.between(0.0, 0.6);
    effect.frequency = dice.between(0.25, 0.7);
    effect.slide = dice.between(-0.65, -0.35);
    effect.sustain = dice.between(0.03, 0.1);
    effect.decay = dice.between(0.15, 0.3);
    effect.high_pass = dice.maybe(0.4, 0.05, 0.2);
}

fn jump(dice: &mut Dice, effect: &mut Settings) {
    effect.duty = dice.between(0.0, 0.6);
    effect.frequency = dice.between(0.3, 0.55);
    effect.slide = dice.between(0.12, 0.3);
    effect.sustain = dice.between(0.12, 0.32);
    effect.decay = dice.between(0.12, 0.3);
    effect.high_pass = dice.maybe(0.4, 0.05, 0.25);
    effect.low_pass = 1.0 - dice.maybe(0.5, 0.1, 0.5);
}

fn pickup(dice: &mut Dice, effect: &mut Settings) {
    effect.frequency = dice.between(0.42, 0.8);
    effect.sustain = dice.between(0.04, 0.12);
    effect.punch = dice.between(0.3, 0.6);
    effect.decay = dice.between(0.25, 0.45);
    effect.change_amount = dice.maybe(0.75, 0.3, 0.6);
    effect.change_speed = dice.between(0.52, 0.68);
}

fn powerup(dice: &mut Dice, effect: &mut Settings) {
    effect.waveform = dice.pick(&[Square, Sawtooth]);
    effect.duty = dice.between(0.0, 0.6);
    effect.frequency = dice.between(0.22, 0.48);
    effect.slide = dice.between(0.12, 0.3);
    effect.sustain = dice.between(0.2, 0.4);
    effect.decay = dice.between(0.2, 0.45);
    effect.repeat_speed = dice.maybe(0.6, 0.4, 0.7);
    effect.vibrato_depth = dice.maybe(0.35, 0.1, 0.5);
    effect.vibrato_speed = dice.between(0.3, 0.6);
}

fn shoot(dice: &mut Dice, effect: &mut Settings) {
    effect.waveform = dice.pick(&[Square, Square, Sawtooth, Sawtooth, Sine]);
    effect.frequency = dice.between(0.5, 0.95);
    effect.min_frequency = dice.between(0.02, 0.2);
    effect.slide = dice.between(-0.42, -0.2);
    effect.duty = dice.between(0.0, 0.85);
    effect.duty_sweep = dice.between(-0.6, 0.2);
    effect.sustain = dice.between(0.12, 0.28);
    effect.punch = dice.maybe(0.5, 0.05, 0.3);
    effect.decay = dice.between(0.1, 0.35);
    effect.phaser_sweep = dice.maybe(0.3, -0.2, 0.0);
    effect.high_pass = dice.maybe(0.4, 0.05, 0.25);
}

fn random(dice: &mut Dice, effect: &mut Settings) {
    effect.waveform = dice.pick(&[Square, Sawtooth, Sine, Noise]);
    effect.frequency = dice.between(0.15, 0.8);
    effect.slide = dice.maybe(0.6, -0.25, 0.25);
    effect.delta_slide = dice.maybe(0.3, -0.2, 0.2);
    effect.duty = dice.between(0.0, 0.8);
    effect.duty_sweep = dice.maybe(0.4, -0.4, 0.1);
    effect.attack = dice.maybe(0.3, 0.05, 0.3);
    effect.sustain = dice.between(0.1, 0.5);
    effect.punch = dice.maybe(0.4, 0.1, 0.6);
    effect.decay = dice.between(0.15, 0.6);
    effect.vibrato_depth = dice.maybe(0.4, 0.05, 0.7);
    effect.vibrato_speed = dice.between(0.1, 0.8);
    effect.change_amount = dice.maybe(0.5, -0.6, 0.8);
    effect.change_speed = dice.between(0.3, 0.85);
    effect.repeat_speed = dice.maybe(0.4, 0.3, 0.85);
    effect.phaser_offset = dice.maybe(0.3, -0.6, 0.6);
    effect.phaser_sweep = dice.maybe(0.3, -0.3, 0.3);
    effect.low_pass = 1.0 - dice.maybe(0.4, 0.1, 0.6);
    effect.resonance = dice.between(0.0, 0.7);
    effect.high_pass = dice.maybe(0.3, 0.05, 0.2);
}
