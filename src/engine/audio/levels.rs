//! What applies to many sources at once: the master volume, and each group's.

use std::collections::BTreeMap;

use super::Control;
use crate::engine::follow::follow;

#[derive(Clone)]
pub struct Levels {
    master: f64,
    /// A group that is not here is at full volume.
    groups: BTreeMap<String, f64>,
    /// The game's clock is stopped.
    pub(super) suspended: bool,
}

impl Default for Levels {
    fn default() -> Self {
        Levels { master: 1.0, groups: BTreeMap::new(), suspended: false }
    }
}

impl Levels {
    /// The groups that a sound and a track are in unless they are given another.
    pub const EFFECTS: &str = "effects";
    pub const MUSIC: &str = "music";
    /// How many groups can be turned down at once.
    pub const MAX_GROUPS: usize = 256;

    pub fn master(&self) -> f64 {
        self.master
    }

    pub fn set_master(&mut self, volume: f64) {
        self.master = Control::Volume.limit(volume).min(1.0);
    }

    pub fn group(&self, name: &str) -> f64 {
        self.groups.get(name).copied().unwrap_or(1.0)
    }

    /// False if there is no room for another group.
    pub fn set_group(&mut self, name: &str, volume: f64) -> bool {
        let volume = Control::Volume.limit(volume);
        self.groups.remove(name);
        let has_room = self.groups.len() < Self::MAX_GROUPS;
        if volume < 1.0 && has_room {
            self.groups.insert(name.to_owned(), volume);
        }
        volume >= 1.0 || has_room
    }

    /// Follows the volumes that start-up sets, but for those that play has changed.
    pub fn follow(&mut self, old: &Levels, new: &Levels) {
        follow(&mut self.master, &old.master, &new.master);
        for name in old.groups.keys().chain(new.groups.keys()) {
            let mut volume = self.group(name);
            follow(&mut volume, &old.group(name), &new.group(name));
            self.set_group(name, volume);
        }
    }

    /// What a source in this group is scaled by.
    pub(super) fn of(&self, group: &str) -> f64 {
        self.master * self.group(group)
    }
}
