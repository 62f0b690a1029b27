//! Matches the items of an old and a new sequence: equal ones, edited ones and moved ones.
//!
//! Items that are unique on both sides are matched first and split the rest into gaps. Within a gap, the matching
//! that keeps the order and has the greatest total likeness wins. What is left over may have moved.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

/// Above this many pairs, a gap is cut down by a plain diff before likeness is weighed.
const MAX_WEIGHED_PAIRS: usize = 40_000;

/// A plain diff of longer gaps than this could take seconds.
const MAX_DIFFED_ITEMS: usize = 4_000;

/// How alike two items must be to match although they are out of order or of different families.
const CLEARLY_ALIKE: f32 = 0.5;

/// What is known of an item.
#[derive(Clone, Default)]
pub struct Item {
    /// Equal for items that are the same.
    pub digest: u64,
    /// Neighbours of one family match however little alike they are.
    pub family: u64,
    /// Whether the family is a name, so that its only old and new members match wherever they are.
    pub is_named: bool,
    /// Whether it may match an item of another family that is clearly like it.
    pub may_change_family: bool,
}

/// What two items that are not the same may have in common.
#[derive(Default)]
pub struct Features {
    pub all: Vec<u64>,
    /// What the item seems to be called. One that is both moved and edited must keep it.
    pub title: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    pub old: usize,
    /// Whether it changed places with other matched items.
    pub moved: bool,
}

#[derive(Clone, Copy)]
pub enum Side {
    Old,
    New,
}

/// For each new item, its old one. `features` is asked only about items that are hard to place.
pub fn align(old: &[Item], new: &[Item], features: &dyn Fn(Side, usize) -> Features) -> Vec<Option<Match>> {
    let mut aligner = Aligner { old, new, features, matches: vec![None; new.len()], taken: vec![false; old.len()] };
    aligner.match_unique(|item| item.is_named.then_some(item.family));
    aligner.match_unique(|item| Some(item.digest));
    let anchors = in_order(&aligner.matches);
    let (mut old_start, mut new_start) = (0, 0);
    for (old_end, new_end) in anchors.into_iter().chain([(old.len(), new.len())]) {
        let (olds, news) = aligner.unmatched(old_start..old_end, new_start..new_end);
        aligner.match_gap(&olds, &news);
        (old_start, new_start) = (old_end + 1, new_end + 1);
    }
    aligner.match_moved();

    let mut matches: Vec<_> = aligner.matches.iter().map(|old| old.map(|old| Match { old, moved: true })).collect();
    for (old, new) in in_order(&aligner.matches) {
        matches[new] = Some(Match { old, moved: false });
    }
    matches
}

struct Aligner<'a> {
    old: &'a [Item],
    new: &'a [Item],
    features: &'a dyn Fn(Side, usize) -> Features,
    matches: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Aligner<'_> {
    fn pair(&mut self, old: usize, new: usize) {
        self.matches[new] = Some(old);
        self.taken[old] = true;
    }

    fn unmatched(&self, old: Range<usize>, new: Range<usize>) -> (Vec<usize>, Vec<usize>) {
        (old.filter(|old| !self.taken[*old]).collect(), new.filter(|new| self.matches[*new].is_none()).collect())
    }

    fn match_unique(&mut self, key: impl Fn(&Item) -> Option<u64>) {
        let unique = |items: &[Item]| {
            let mut places = HashMap::with_capacity(items.len());
            for (index, key) in items.iter().enumerate().filter_map(|(index, item)| Some((index, key(item)?))) {
                places.entry(key).and_modify(|place| *place = None).or_insert(Some(index));
            }
            places
        };
        let olds = unique(self.old);
        for (key, new) in unique(self.new) {
            if let (Some(&Some(old)), Some(new)) = (olds.get(&key), new)
                && !self.taken[old]
                && self.matches[new].is_none()
            {
                self.pair(old, new);
            }
        }
    }

    fn match_gap(&mut self, olds: &[usize], news: &[usize]) {
        let old_digests: Vec<u64> = olds.iter().map(|old| self.old[*old].digest).collect();
        let new_digests: Vec<u64> = news.iter().map(|new| self.new[*new].digest).collect();
        if old_digests == new_digests {
            return self.match_by_position(olds, news);
        }
        if olds.len() * news.len() <= MAX_WEIGHED_PAIRS {
            return self.match_by_likeness(olds, news);
        }
        let same = |(old, new): &(&u64, &u64)| old == new;
        let head = old_digests.iter().zip(&new_digests).take_while(same).count();
        let tail = old_digests[head..].iter().rev().zip(new_digests[head..].iter().rev()).take_while(same).count();
        let (old_end, new_end) = (olds.len() - tail, news.len() - tail);
        if head + tail > 0 {
            self.match_by_position(&olds[..head], &news[..head]);
            self.match_by_position(&olds[old_end..], &news[new_end..]);
            return self.match_gap(&olds[head..old_end], &news[head..new_end]);
        }
        if olds.len().max(news.len()) > MAX_DIFFED_ITEMS {
            return self.match_by_position(olds, news);
        }
        for change in capture_diff_slices(Algorithm::Myers, &old_digests, &new_digests) {
            let (olds, news) = (&olds[change.old_range()], &news[change.new_range()]);
            if matches!(change, DiffOp::Equal { .. }) || olds.len() * news.len() > MAX_WEIGHED_PAIRS {
                self.match_by_position(olds, news);
            } else {
                self.match_by_likeness(olds, news);
            }
        }
    }

    fn match_by_position(&mut self, olds: &[usize], news: &[usize]) {
        for (&old, &new) in olds.iter().zip(news) {
            if self.old[old].family == self.new[new].family {
                self.pair(old, new);
            }
        }
    }

    fn match_by_likeness(&mut self, olds: &[usize], news: &[usize]) {
        if olds.is_empty() || news.is_empty() {
            return;
        }
        let likeness = self.likeness(olds, news);
        // Cubed, so that one close match outweighs several loose ones.
        let score = |i: usize, j: usize| {
            let is_kin = self.old[olds[i]].family == self.new[news[j]].family;
            likeness[i][j]
                .filter(|alike| is_kin || *alike >= CLEARLY_ALIKE)
                .map(|alike| 10 + (alike.powi(3) * 1e3) as u32)
        };
        let mut best = vec![vec![0; news.len() + 1]; olds.len() + 1];
        for i in (0..olds.len()).rev() {
            for j in (0..news.len()).rev() {
                let paired = score(i, j).map_or(0, |score| score + best[i + 1][j + 1]);
                best[i][j] = paired.max(best[i + 1][j]).max(best[i][j + 1]);
            }
        }
        // A tie goes to the earliest pair, which keeps a repeated statement with the one that it followed.
        let (mut i, mut j) = (0, 0);
        while i < olds.len() && j < news.len() {
            if score(i, j).is_some_and(|score| score + best[i + 1][j + 1] == best[i][j]) {
                self.pair(olds[i], news[j]);
                (i, j) = (i + 1, j + 1);
            } else if best[i + 1][j] == best[i][j] {
                i += 1;
            } else {
                j += 1;
            }
        }
    }

    fn match_moved(&mut self) {
        let (olds, news) = self.unmatched(0..self.old.len(), 0..self.new.len());
        let mut equal: HashMap<u64, VecDeque<usize>> = HashMap::new();
        olds.iter().for_each(|old| equal.entry(self.old[*old].digest).or_default().push_back(*old));
        for new in news {
            if let Some(old) = equal.get_mut(&self.new[new].digest).and_then(VecDeque::pop_front) {
                self.pair(old, new);
            }
        }

        let (olds, news) = self.unmatched(0..self.old.len(), 0..self.new.len());
        if !(1..=MAX_WEIGHED_PAIRS).contains(&(olds.len() * news.len())) {
            return;
        }
        let mut candidates = Vec::new();
        for (row, old) in self.likeness(&olds, &news).into_iter().zip(olds) {
            candidates.extend(row.into_iter().zip(&news).filter_map(|(alike, new)| Some((alike?, old, *new))));
        }
        let features = self.features;
        let title = |side, item| features(side, item).title;
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, old, new) in candidates.into_iter().take_while(|(alike, ..)| *alike > CLEARLY_ALIKE) {
            let Item { is_named, may_change_family, .. } = self.new[new];
            // Calls that differ only in their numbers are more likely different than moved.
            let is_known = title(Side::New, new).is_some() || is_named || !may_change_family;
            if !self.taken[old]
                && self.matches[new].is_none()
                && is_known
                && title(Side::Old, old) == title(Side::New, new)
            {
                self.pair(old, new);
            }
        }
    }

    /// From 0 to 1 for each old and new item that may match. A feature counts for less the more items share it.
    fn likeness(&self, olds: &[usize], news: &[usize]) -> Vec<Vec<Option<f32>>> {
        let mut holders: HashMap<u64, [Vec<usize>; 2]> = HashMap::new();
        for (side, items) in [(Side::Old, olds), (Side::New, news)] {
            for (position, item) in items.iter().enumerate() {
                for feature in (self.features)(side, *item).all {
                    let holders = &mut holders.entry(feature).or_default()[side as usize];
                    if holders.last() != Some(&position) {
                        holders.push(position);
                    }
                }
            }
        }
        // Whole numbers, so that the order of the sums cannot matter.
        let mut totals = [vec![0u64; olds.len()], vec![0; news.len()]];
        let mut shared = vec![vec![0; news.len()]; olds.len()];
        for [in_old, in_new] in holders.values() {
            let weight = 1000 / in_old.len().max(in_new.len()) as u64;
            in_new.iter().for_each(|j| totals[1][*j] += weight);
            for &i in in_old {
                totals[0][i] += weight;
                in_new.iter().for_each(|j| shared[i][*j] += weight);
            }
        }
        let alike = |i: usize, j: usize| {
            let (old, new) = (&self.old[olds[i]], &self.new[news[j]]);
            let share = 1.98 * shared[i][j] as f32 / (totals[0][i] + totals[1][j]).max(1) as f32;
            let may_match = old.family == new.family || old.may_change_family && new.may_change_family;
            may_match.then_some(if old.digest == new.digest { 1.0 } else { share })
        };
        (0..olds.len()).map(|i| (0..news.len()).map(|j| alike(i, j)).collect()).collect()
    }
}

/// The longest run of (old, new) matches in which both indices increase.
fn in_order(matches: &[Option<usize>]) -> Vec<(usize, usize)> {
    let mut ends: Vec<(usize, usize)> = Vec::new();
    let mut previous = vec![None; matches.len()];
    for (new, old) in matches.iter().enumerate().filter_map(|(new, old)| Some((new, (*old)?))) {
        let length = ends.partition_point(|end| end.0 < old);
        previous[new] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = (old, new),
            None => ends.push((old, new)),
        }
    }
    let mut run: Vec<_> = std::iter::successors(ends.last().copied(), |(_, new)| previous[*new]).collect();
    run.reverse();
    run
}
