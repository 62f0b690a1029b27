//! The three-way merge of one value, for a reload.

/// Takes an edit from `old` to `new` into `live`. Gives false if play has changed that too, and so keeps it.
pub fn follow<T: PartialEq + Clone>(live: &mut T, old: &T, new: &T) -> bool {
    if live == old {
        live.clone_from(new);
    }
    old == new || live == new
}
