//! Works out which frames an export holds.
//!
//! Its tags and slices always count the frames of the whole document, though the sheet may hold one tag, each tag in turn,
//! each layer in turn, or only the frames that are not empty. The names tell which: unless the artist chose another
//! format, they are `title (layer) #tag 3.aseprite`, less the parts that are not needed.

use std::collections::{BTreeMap, BTreeSet};

use super::{Piece, Tag, no_such_layer};

pub struct Frame {
    /// Its layers, the lowest first. There is at least one.
    pub pieces: Vec<Piece>,
    /// Which frame of the document it is.
    pub source: usize,
    name: Name,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    title: String,
    tag: Option<String>,
    number: Option<usize>,
}

/// A piece's name apart from its layer, and that layer.
fn read_name(written: &str) -> (Name, Option<String>) {
    let is_extension = |ending: &str| ending.starts_with(char::is_alphabetic) && !ending.contains([' ', ')']);
    let stem = written.rsplit_once('.').filter(|(_, ending)| is_extension(ending)).map_or(written, |(stem, _)| stem);
    let (last_word, number) = stem.rsplit_once(' ').unwrap_or(("", stem));
    let number = number.parse::<u16>().ok().map(usize::from);
    let rest = if number.is_some() { last_word } else { stem };
    // A layer's name may have a # too.
    let mark = rest.find(") #").map(|at| at + 1).or_else(|| rest.find(" #").filter(|_| !rest.ends_with(')')));
    let (rest, tag) = mark.map_or((rest, None), |at| (&rest[..at], Some(rest[at + 2..].to_owned())));
    let split = rest.strip_suffix(')').and_then(|rest| rest.split_once(" ("));
    let (title, layer) = split.map_or((rest, None), |(title, layer)| (title, Some(layer.to_owned())));
    (Name { title: title.into(), tag, number }, layer)
}

/// The frames, and the tags that are among them. `listed` is the document's layers, if the export names them.
pub fn arrange(
    pieces: Vec<Piece>,
    mut tags: Vec<Tag>,
    listed: &[&str],
    only: Option<&str>,
) -> Result<(Vec<Frame>, Vec<Tag>), String> {
    let mut frames = join_layers(pieces, listed, &tags, only)?;
    let first = frames[0].name.clone();
    let is_one_document = frames.iter().all(|frame| frame.name.title == first.title);
    let needed = tags.iter().map(|tag| tag.span[1] + 1).max().unwrap_or(0);
    let spans: BTreeMap<_, _> = tags.iter().map(|tag| (Some(tag.name.clone()), tag.span[0]..=tag.span[1])).collect();
    let is_in_place = |frame: &Frame| spans.get(&frame.name.tag).is_some_and(|span| span.contains(&frame.source));
    let is_whole = needed <= frames.len() && frames.iter().all(is_in_place);
    if is_one_document && !is_whole && frames.iter().all(|frame| frame.name.tag.is_some()) {
        tags = by_name(&mut frames, tags);
        return Ok((frames, tags));
    }
    if !is_one_document && place_after_their_documents(&frames, &mut tags) {
        return Ok((frames, tags));
    }
    let numbers: BTreeSet<usize> = frames.iter().filter_map(|frame| frame.name.number).collect();
    let length = |tag: &Tag| tag.span[1] - tag.span[0] + 1;
    let mut count = frames.len();
    if is_one_document && numbers.len() == count {
        // A formatter may have sorted a hash by name, with 10 before 2.
        frames.sort_by_key(|frame| frame.name.number);
        let [low, high] = [0, count - 1].map(|place| frames[place].name.number.unwrap_or(0));
        // A format may count from 1, so only a gap, or a tag that needs them, shows that frames were left out.
        let has_gap = high - low >= count && (needed == 0 || needed > low);
        let is_counted = has_gap || needed > count && (low > 1 || needed == high + 1);
        for (place, frame) in frames.iter_mut().enumerate() {
            frame.source = if is_counted { frame.name.number.unwrap_or(0) } else { place };
        }
        count = frames[count - 1].source + 1;
    }
    if needed > count {
        if let Some(exported) = tags.iter().find(|tag| length(tag) == count).map(|tag| tag.span[0]) {
            // One tag was exported. Nothing says which, if several have its length.
            tags.retain(|tag| length(tag) == count);
            tags.iter_mut().for_each(|tag| tag.span = [exported, exported + count - 1]);
            frames.iter_mut().for_each(|frame| frame.source += exported);
        } else if tags.iter().map(|tag| length(tag) as u64).sum::<u64>() == frames.len() as u64 {
            return Ok(in_turn(frames, tags));
        } else if tags.iter().all(|tag| tag.span[0] >= count) || needed > usize::from(u16::MAX) {
            let tag = tags.iter().find(|tag| tag.span[1] + 1 == needed).map_or("", |tag| &tag.name);
            return Err(format!("the tag \"{tag}\" goes past the last of its {} frames", frames.len()));
        }
    }
    tags.retain_mut(|tag| {
        let [start, end] = [tag.span[0], tag.span[1] + 1].map(|at| frames.partition_point(|frame| frame.source < at));
        tag.span = [start, end.saturating_sub(1)];
        start < end
    });
    Ok((frames, tags))
}

/// Makes one frame of the pieces whose names differ only in their layer.
fn join_layers(pieces: Vec<Piece>, listed: &[&str], tags: &[Tag], only: Option<&str>) -> Result<Vec<Frame>, String> {
    let (names, layers): (Vec<_>, Vec<_>) = pieces.iter().map(|piece| read_name(&piece.filename)).unzip();
    let found: BTreeSet<Option<&str>> = layers.iter().map(Option::as_deref).collect();
    let listed: BTreeSet<&str> = listed.iter().copied().collect();
    let tags: BTreeSet<&str> = tags.iter().map(|tag| tag.name.as_str()).collect();
    let is_layer = |name: &Option<&str>| {
        name.is_some_and(|name| listed.contains(name) || listed.is_empty() && !tags.contains(name))
    };
    let is_split = found.iter().all(is_layer) && (names.iter().all(|name| name.number.is_some()) || !listed.is_empty());
    match only {
        Some(_) if !is_split => return Err("it has no separate layers: export it with Split Layers".into()),
        Some(wanted) if !found.contains(&only) => return Err(no_such_layer(wanted, found.into_iter().flatten())),
        _ => {}
    }
    let (mut frames, mut places) = (Vec::<Frame>::new(), BTreeMap::new());
    for ((piece, name), layer) in pieces.into_iter().zip(names).zip(&layers) {
        if only.is_some() && only != layer.as_deref() {
            continue;
        }
        let place = if is_split && found.len() > 1 {
            *places.entry(name.clone()).or_insert(frames.len())
        } else {
            frames.len()
        };
        match frames.get_mut(place) {
            Some(frame) => frame.pieces.push(piece),
            None => frames.push(Frame { pieces: vec![piece], source: place, name }),
        }
    }
    Ok(frames)
}

/// For frames that are named after their tags, and numbered within each.
fn by_name(frames: &mut [Frame], listed: Vec<Tag>) -> Vec<Tag> {
    let mut order = BTreeMap::new();
    for (place, frame) in frames.iter().enumerate() {
        order.entry(frame.name.tag.clone()).or_insert(place);
    }
    frames.sort_by_key(|frame| (order[&frame.name.tag], frame.name.number));
    let listed: BTreeMap<&str, &Tag> = listed.iter().map(|tag| (tag.name.as_str(), tag)).collect();
    let (mut tags, mut start) = (Vec::new(), 0);
    for run in frames.chunk_by_mut(|a, b| a.name.tag == b.name.tag) {
        let (name, span) = (run[0].name.tag.clone().unwrap_or_default(), [start, start + run.len() - 1]);
        let plain = Tag { name, span, is_reversed: false, is_ping_pong: false, passes: 0 };
        let own = listed.get(plain.name.as_str()).copied().unwrap_or(&plain);
        for (place, frame) in run.iter_mut().enumerate() {
            frame.source = own.span[0] + frame.name.number.unwrap_or(place);
        }
        tags.push(Tag { span, ..own.clone() });
        start += run.len();
    }
    tags
}

/// For a sheet of several documents, whose tags are listed in turn, each counting from its own first frame. Says whether
/// they fit that reading.
fn place_after_their_documents(frames: &[Frame], tags: &mut [Tag]) -> bool {
    let lengths: Vec<usize> = frames.chunk_by(|a, b| a.name.title == b.name.title).map(<[Frame]>::len).collect();
    let mut lists: Vec<&mut [Tag]> = tags.chunk_by_mut(|a, b| a.span[0] < b.span[0]).collect();
    let fits = |(list, length): (&&mut [Tag], &usize)| list.iter().all(|tag| tag.span[1] < *length);
    if lists.len() != lengths.len() || !lists.iter().zip(&lengths).all(fits) {
        return false;
    }
    let mut start = 0;
    for (list, length) in lists.iter_mut().zip(lengths) {
        list.iter_mut().for_each(|tag| tag.span = tag.span.map(|frame| start + frame));
        start += length;
    }
    true
}

/// For a sheet that holds each tag in turn, and no frame outside them.
fn in_turn(mut frames: Vec<Frame>, mut tags: Vec<Tag>) -> (Vec<Frame>, Vec<Tag>) {
    let mut start = 0;
    for tag in &mut tags {
        let [first, last] = tag.span;
        frames[start..].iter_mut().zip(first..=last).for_each(|(frame, source)| frame.source = source);
        tag.span = [start, start + last - first];
        start = tag.span[1] + 1;
    }
    (frames, tags)
}
