//! "Did you mean" for names of files, modules, keys and globals.

/// The candidate most like `name`, if any is close enough to be a slip of the fingers.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let limit = (name.chars().count() / 3).max(1) + 1;
    closest(name, candidates).filter(|found| distance(name, found.as_ref()) <= limit)
}

/// The candidate most like `name`, however unlike it is.
pub fn closest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let others = candidates.into_iter().filter(|candidate| candidate.as_ref() != name);
    let scored = others.map(|candidate| (distance(name, candidate.as_ref()), candidate));
    scored.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, candidate)| candidate)
}

/// `" (did you mean 'x'?)"` for the nearest candidate, or nothing.
pub fn hint<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(name, candidates).map_or_else(String::new, |found| format!(" (did you mean '{}'?)", found.as_ref()))
}

fn distance(a: &str, b: &str) -> usize {
    // A script chooses the name, and the cost grows with the product of the lengths.
    let fold = |text: &str| text.chars().take(256).flat_map(char::to_lowercase).collect::<String>();
    strsim::osa_distance(&fold(a), &fold(b))
}
