//! The settings of an effect, and the names and scales that scripts know them by.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Waveform {
    #[default]
    Square,
    Sawtooth,
    Sine,
    Noise,
}

impl Waveform {
    pub fn numbered(number: i64) -> Option<Waveform> {
        let all = [Waveform::Square, Waveform::Sawtooth, Waveform::Sine, Waveform::Noise];
        all.get(usize::try_from(number).ok()?).copied()
    }
}

/// In sfxr's units, where 0 means no effect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub waveform: Waveform,
    pub(super) volume: f32,
    pub(super) attack: f32,
    pub(super) sustain: f32,
    pub(super) punch: f32,
    pub(super) decay: f32,
    pub(super) frequency: f32,
    pub(super) min_frequency: f32,
    pub(super) slide: f32,
    pub(super) delta_slide: f32,
    pub(super) vibrato_depth: f32,
    pub(super) vibrato_speed: f32,
    pub(super) change_amount: f32,
    pub(super) change_speed: f32,
    pub(super) duty: f32,
    pub(super) duty_sweep: f32,
    pub(super) repeat_speed: f32,
    pub(super) phaser_offset: f32,
    pub(super) phaser_sweep: f32,
    pub(super) low_pass: f32,
    pub(super) low_pass_sweep: f32,
    pub(super) resonance: f32,
    pub(super) high_pass: f32,
    pub(super) high_pass_sweep: f32,
}

/// How a script's number relates to a setting.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scale {
    /// As it is, from 0 to 1.
    Plain,
    /// As it is, from 0 to 10.
    Time,
    /// 0 to 1 stands for -1 to 1, as on the sliders of Codea's sound editor.
    Centred,
}

impl Scale {
    pub(super) fn to_setting(self, number: f32) -> f32 {
        self.limit(if self == Scale::Centred { number * 2.0 - 1.0 } else { number })
    }

    pub(super) fn limit(self, setting: f32) -> f32 {
        match self {
            _ if setting.is_nan() => 0.0,
            Scale::Plain => setting.clamp(-1.0, 1.0),
            Scale::Time => setting.clamp(-10.0, 10.0),
            // Codea takes numbers down to -1 and scales those too, and games pass them.
            Scale::Centred => setting.clamp(-3.0, 1.0),
        }
    }
}

pub(super) type Field = (&'static str, Scale, fn(&mut Settings) -> &mut f32);

/// In the order of Codea's encodings.
pub(super) const FIELDS: [Field; 23] = [
    ("Volume", Scale::Plain, |s| &mut s.volume),
    ("StartFrequency", Scale::Plain, |s| &mut s.frequency),
    ("MinimumFrequency", Scale::Plain, |s| &mut s.min_frequency),
    ("Slide", Scale::Centred, |s| &mut s.slide),
    ("DeltaSlide", Scale::Centred, |s| &mut s.delta_slide),
    ("SquareDuty", Scale::Centred, |s| &mut s.duty),
    ("DutySweep", Scale::Centred, |s| &mut s.duty_sweep),
    ("VibratoDepth", Scale::Centred, |s| &mut s.vibrato_depth),
    ("VibratoSpeed", Scale::Centred, |s| &mut s.vibrato_speed),
    ("AttackTime", Scale::Time, |s| &mut s.attack),
    ("SustainTime", Scale::Time, |s| &mut s.sustain),
    ("DecayTime", Scale::Time, |s| &mut s.decay),
    ("SustainPunch", Scale::Centred, |s| &mut s.punch),
    ("LowPassFilterResonance", Scale::Centred, |s| &mut s.resonance),
    ("LowPassFilterCutoff", Scale::Centred, |s| &mut s.low_pass),
    ("LowPassFilterCutoffSweep", Scale::Centred, |s| &mut s.low_pass_sweep),
    ("HighPassFilterCutoff", Scale::Centred, |s| &mut s.high_pass),
    ("HighPassFilterCutoffSweep", Scale::Centred, |s| &mut s.high_pass_sweep),
    ("PhaserOffset", Scale::Centred, |s| &mut s.phaser_offset),
    ("PhaserSweep", Scale::Centred, |s| &mut s.phaser_sweep),
    ("RepeatSpeed", Scale::Centred, |s| &mut s.repeat_speed),
    ("ChangeSpeed", Scale::Centred, |s| &mut s.change_speed),
    ("ChangeAmount", Scale::Centred, |s| &mut s.change_amount),
];

impl Settings {
    /// A plain square beep, which a table of settings starts from.
    pub fn beep() -> Settings {
        Settings { volume: 0.5, sustain: 0.3, decay: 0.4, frequency: 0.3, low_pass: 1.0, ..Settings::default() }
    }

    /// A beep with the settings for whose names `lookup` gives a number.
    pub fn from_named<E>(mut lookup: impl FnMut(&str) -> Result<Option<f32>, E>) -> Result<Settings, E> {
        let mut settings = Settings::beep();
        for (name, scale, field) in FIELDS {
            if let Some(number) = lookup(name)? {
                *field(&mut settings) = scale.to_setting(number);
            }
        }
        Ok(settings)
    }

    /// The inverse of [`Settings::from_named`].
    pub fn into_named(mut self) -> impl Iterator<Item = (&'static str, f32)> {
        FIELDS.into_iter().map(move |(name, scale, field)| {
            let setting = *field(&mut self);
            (name, if scale == Scale::Centred { (setting + 1.0) / 2.0 } else { setting })
        })
    }
}
