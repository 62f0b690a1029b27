//! Synthesises an effect a sample at a time: an oscillator, through two filters and a phaser,
//! shaped by an envelope. The curves that turn settings into rates are sfxr's, so that settings
//! made in its editors sound as they did there.

use std::f32::consts::TAU;

use super::presets::Dice;
use super::{Settings, Waveform};

pub const RATE: u32 = 44_100;
/// The oscillator and the filters take this many steps a sample. Periods are counted in steps.
const STEPS: u32 = 8;
const MAX_SAMPLES: u64 = 60 * RATE as u64;
const LOUDNESS: f32 = 0.4;
const PHASER_STEPS: usize = 1024;

/// How many samples the effect lasts.
pub fn length(settings: &Settings) -> u64 {
    let length = Envelope::new(settings).length().min(MAX_SAMPLES);
    if settings.min_frequency <= 0.0 {
        return length;
    }
    let mut pitch = Pitch::new(settings);
    (0..length).find(|_| pitch.advance(settings)).unwrap_or(length)
}

pub struct Synth {
    settings: Settings,
    time: u64,
    envelope: Envelope,
    pitch: Pitch,
    oscillator: Oscillator,
    filters: Filters,
    phaser: Phaser,
}

impl Synth {
    pub fn new(settings: &Settings) -> Synth {
        Synth {
            settings: settings.clone(),
            time: 0,
            envelope: Envelope::new(settings),
            pitch: Pitch::new(settings),
            oscillator: Oscillator::new(settings.waveform),
            filters: Filters::new(settings),
            phaser: Phaser::new(settings),
        }
    }

    /// Moves the pitch and the envelope on without making the samples between.
    pub fn skip_to(&mut self, time: u64) {
        while self.time < time.min(MAX_SAMPLES) {
            self.pitch.advance(&self.settings);
            self.time += 1;
        }
    }

    pub fn next_sample(&mut self) -> f32 {
        let settings = &self.settings;
        self.pitch.advance(settings);
        let mut period = self.pitch.period;
        if settings.vibrato_depth > 0.0 {
            let angle = self.time as f64 * f64::from(square(settings.vibrato_speed)) * 0.01;
            period *= 1.0 + libm::sin(angle) * f64::from(settings.vibrato_depth) * 0.5;
        }
        let period = (period as u32).max(STEPS);
        let duty = 0.5 - settings.duty * 0.5 - settings.duty_sweep * 0.000_05 * self.pitch.age as f32;

        self.filters.sweep_high_pass();
        let delay = self.phaser.delay_at(self.time);
        let mut sum = 0.0;
        for _ in 0..STEPS {
            let wave = self.oscillator.step(period, duty.clamp(0.0, 0.5));
            sum += self.phaser.step(self.filters.step(wave), delay);
        }
        let level = self.envelope.level_at(self.time) * settings.volume * LOUDNESS;
        self.time += 1;
        let sample = sum / STEPS as f32 * level;
        if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 }
    }
}

fn square(value: f32) -> f32 {
    value * value
}

fn cube(value: f32) -> f32 {
    value * value * value
}

/// The lengths of the three stages, in samples.
struct Envelope {
    attack: u64,
    sustain: u64,
    decay: u64,
    punch: f32,
}

impl Envelope {
    fn new(settings: &Settings) -> Envelope {
        let [attack, sustain, decay] =
            [settings.attack, settings.sustain, settings.decay].map(|time| (square(time) * 100_000.0) as u64);
        Envelope { attack, sustain, decay, punch: settings.punch }
    }

    fn length(&self) -> u64 {
        self.attack + self.sustain + self.decay
    }

    fn level_at(&self, time: u64) -> f32 {
        let left_of = |end: u64, length: u64| end.saturating_sub(time) as f32 / length.max(1) as f32;
        if time < self.attack {
            1.0 - left_of(self.attack, self.attack)
        } else if time < self.attack + self.sustain {
            1.0 + 2.0 * self.punch * left_of(self.attack + self.sustain, self.sustain)
        } else {
            left_of(self.length(), self.decay)
        }
    }
}

/// The period of the wave as it slides, jumps and repeats.
struct Pitch {
    period: f64,
    slide: f64,
    /// The samples since the start, or since the last repeat.
    age: u32,
}

impl Pitch {
    fn new(settings: &Settings) -> Pitch {
        Pitch { period: period_of(settings.frequency), slide: 1.0 - f64::from(cube(settings.slide)) * 0.01, age: 0 }
    }

    /// Moves on by a sample, and says whether the pitch has fallen to its floor.
    fn advance(&mut self, settings: &Settings) -> bool {
        let wait = |speed: f32| (square(1.0 - speed) * 20_000.0) as u32 + 32;
        if settings.repeat_speed != 0.0 && self.age >= wait(settings.repeat_speed) {
            *self = Pitch::new(settings);
        }
        self.age += 1;
        if settings.change_speed < 1.0 && self.age == wait(settings.change_speed) {
            let reach = if settings.change_amount >= 0.0 { -0.9 } else { 10.0 };
            self.period *= 1.0 + f64::from(square(settings.change_amount)) * reach;
        }
        self.slide -= f64::from(cube(settings.delta_slide)) * 0.000_001;
        let (period, longest) = (self.period * self.slide, period_of(settings.min_frequency));
        self.period = period.clamp(f64::from(f32::MIN_POSITIVE), longest);
        period > longest
    }
}

fn period_of(frequency: f32) -> f64 {
    100.0 / (f64::from(square(frequency)) + 0.001)
}

struct Oscillator {
    waveform: Waveform,
    phase: u32,
    /// Noise has a pitch because each period plays this many random levels.
    noise: [f32; 32],
    dice: Dice,
}

impl Oscillator {
    fn new(waveform: Waveform) -> Oscillator {
        let mut dice = Dice::new(0);
        Oscillator { waveform, phase: 0, noise: std::array::from_fn(|_| dice.between(-1.0, 1.0)), dice }
    }

    fn step(&mut self, period: u32, duty: f32) -> f32 {
        self.phase += 1;
        if self.phase >= period {
            self.phase %= period;
            if self.waveform == Waveform::Noise {
                self.noise.fill_with(|| self.dice.between(-1.0, 1.0));
            }
        }
        let turn = self.phase as f32 / period as f32;
        match self.waveform {
            Waveform::Square if turn < duty => 0.5,
            Waveform::Square => -0.5,
            Waveform::Sawtooth => 1.0 - 2.0 * turn,
            Waveform::Sine => libm::sinf(turn * TAU),
            Waveform::Noise => self.noise[self.phase as usize * self.noise.len() / period as usize],
        }
    }
}

/// A resonant low-pass, which is a mass on a damped spring, and then a one-pole high-pass.
struct Filters {
    low_pass_on: bool,
    stiffness: f32,
    stiffness_sweep: f32,
    damping: f32,
    position: f32,
    velocity: f32,
    leak: f32,
    leak_sweep: f32,
    output: f32,
}

impl Filters {
    fn new(settings: &Settings) -> Filters {
        let stiffness = cube(settings.low_pass) * 0.1;
        Filters {
            low_pass_on: settings.low_pass < 1.0,
            stiffness,
            stiffness_sweep: 1.0 + settings.low_pass_sweep * 0.0001,
            damping: (5.0 / (1.0 + square(settings.resonance) * 20.0) * (0.01 + stiffness)).clamp(0.0, 0.8),
            position: 0.0,
            velocity: 0.0,
            leak: square(settings.high_pass) * 0.1,
            leak_sweep: 1.0 + settings.high_pass_sweep * 0.0003,
            output: 0.0,
        }
    }

    fn sweep_high_pass(&mut self) {
        self.leak = (self.leak * self.leak_sweep).clamp(0.000_01, 0.1);
    }

    fn step(&mut self, input: f32) -> f32 {
        let before = self.position;
        if self.low_pass_on {
            self.stiffness = (self.stiffness * self.stiffness_sweep).clamp(1e-12, 0.1);
            self.velocity = (self.velocity + (input - self.position) * self.stiffness) * (1.0 - self.damping);
            self.position += self.velocity;
        } else {
            self.position = input;
        }
        self.output = (self.output + self.position - before) * (1.0 - self.leak);
        self.output
    }
}

/// Adds the signal to a delayed copy of itself.
struct Phaser {
    history: [f32; PHASER_STEPS],
    next: usize,
    offset: f32,
    sweep: f32,
}

impl Phaser {
    fn new(settings: &Settings) -> Phaser {
        let [offset, sweep] = [settings.phaser_offset, settings.phaser_sweep].map(|value| value * value.abs());
        Phaser { history: [0.0; PHASER_STEPS], next: 0, offset: offset * 1020.0, sweep }
    }

    fn delay_at(&self, time: u64) -> usize {
        ((self.offset + self.sweep * time as f32).abs() as usize).min(PHASER_STEPS - 1)
    }

    fn step(&mut self, input: f32, delay: usize) -> f32 {
        self.history[self.next] = input;
        let delayed = self.history[(self.next + PHASER_STEPS - delay) % PHASER_STEPS];
        self.next = (self.next + 1) % PHASER_STEPS;
        input + delayed
    }
}
