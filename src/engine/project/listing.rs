//! A folder's entries, kept so that finding one by its stem or its asset key takes no look at the rest.

use super::Entry;

#[derive(Clone, Default)]
pub struct Listing {
    entries: Vec<Entry>,
    /// By [`member_name`].
    members: Vec<(String, Entry)>,
}

impl Listing {
    /// `entries` must be sorted.
    pub fn new(entries: Vec<Entry>) -> Listing {
        let mut members: Vec<_> = entries.iter().map(|entry| (member_name(&entry.name), entry.clone())).collect();
        members.sort();
        Listing { entries, members }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(self.entries.partition_point(|entry| *entry.name < *name)).filter(|entry| entry.name == name)
    }

    /// The entries called `stem`, or that followed by an extension or a density such as `@2x`.
    pub fn named(&self, stem: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        let longer = [".", "@"].map(|mark| starting_with(&self.entries, &format!("{stem}{mark}"), |entry| &entry.name));
        self.get(stem).into_iter().chain(longer.into_iter().flatten())
    }

    /// The entries whose name, or the start of it up to any punctuation, is written as `member` after a dot.
    pub fn members(&self, member: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        let from = &self.members[self.members.partition_point(|(key, _)| **key < *member)..];
        let whole = &from[..from.partition_point(|(key, _)| key == member)];
        let longer = starting_with(from, &format!("{member}_"), |(key, _)| key);
        whole.iter().chain(longer).map(|(_, entry)| entry)
    }

    pub fn insert(&mut self, entry: Entry) {
        if let Err(at) = self.entries.binary_search(&entry) {
            self.entries.insert(at, entry.clone());
            let member = (member_name(&entry.name), entry);
            self.members.insert(self.members.partition_point(|other| *other < member), member);
        }
    }

    pub fn remove(&mut self, entry: Entry) {
        if let Ok(at) = self.entries.binary_search(&entry) {
            self.entries.remove(at);
            let member = (member_name(&entry.name), entry);
            self.members.remove(self.members.partition_point(|other| *other < member));
        }
    }
}

fn starting_with<'a, T>(sorted: &'a [T], start: &str, name: fn(&T) -> &String) -> &'a [T] {
    let rest = &sorted[sorted.partition_point(|item| **name(item) < *start)..];
    &rest[..rest.partition_point(|item| name(item).starts_with(start))]
}

/// How a name is written after a dot.
pub fn member_name(name: &str) -> String {
    let plain: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    if plain.starts_with(|c: char| c.is_ascii_digit()) { format!("_{plain}") } else { plain }
}
