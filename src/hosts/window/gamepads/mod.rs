//! Gamepads, as input events. Each keeps its number, the lowest that was free, until it is unplugged.

#[cfg(all(target_os = "linux", not(feature = "gamepad")))]
mod kernel;
#[cfg(any(not(target_os = "linux"), feature = "gamepad"))]
mod library;

#[cfg(all(target_os = "linux", not(feature = "gamepad")))]
pub use kernel::Gamepads;
#[cfg(any(not(target_os = "linux"), feature = "gamepad"))]
pub use library::Gamepads;

/// Who holds each number, from 1.
struct Numbers<Id>(Vec<Option<Id>>);

impl<Id: Copy + PartialEq> Numbers<Id> {
    fn of(&mut self, id: Id) -> u8 {
        let place_of = |holder| self.0.iter().position(|slot| *slot == holder);
        let place = place_of(Some(id)).or_else(|| place_of(None)).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(place + 1), None);
        self.0[place] = Some(id);
        u8::try_from(place + 1).unwrap_or(u8::MAX)
    }

    fn free(&mut self, id: Id) -> u8 {
        let number = self.of(id);
        self.0[usize::from(number) - 1] = None;
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_pad_takes_the_lowest_free_number_and_the_others_keep_theirs() {
        let mut numbers = Numbers(Vec::new());
        assert_eq!([numbers.of('a'), numbers.of('b'), numbers.free('a')], [1, 2, 1]);
        assert_eq!([numbers.of('b'), numbers.of('c'), numbers.of('a')], [2, 1, 3]);
    }
}
