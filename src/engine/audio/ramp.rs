//! A value on its way to a target, by the game's clock.

/// Sixty steps of 1/60 do not add up to exactly 1, but must count as a second.
pub const TOLERANCE: f64 = 1e-9;

#[derive(Clone, Copy)]
pub struct Ramp {
    pub value: f64,
    pub target: f64,
    pub seconds_left: f64,
}

impl Ramp {
    pub fn at(value: f64) -> Ramp {
        Ramp { value, target: value, seconds_left: 0.0 }
    }

    pub fn aim(&mut self, target: f64, seconds: f64) {
        *self = if seconds > 0.0 { Ramp { target, seconds_left: seconds, ..*self } } else { Ramp::at(target) };
    }

    /// Says whether the value moved.
    pub fn advance(&mut self, seconds: f64) -> bool {
        let before = self.value;
        if self.seconds_left <= seconds + TOLERANCE {
            *self = Ramp::at(self.target);
        } else {
            self.value += (self.target - self.value) * seconds / self.seconds_left;
            self.seconds_left -= seconds;
        }
        self.value != before
    }
}
