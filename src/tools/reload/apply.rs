//! Makes a running game follow a new program, and the start-up that it has. Nothing here can fail half-way: whatever could
//! has been tried already.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::closures::{Closures, Code};
use super::fields::{Fields, Survey};
use super::fragment::Initials;
use super::merge::pairs::Pairs;
use super::merge::{Hints, Links, Merge, Merged};
use super::notes::{Finder, Line, Notes};
use super::program::{Index, Place, Program};
use super::startup::StartUp;
use super::startup::graph::{Sort, Value};
use super::startup::loading::Loading;
use super::syntax::FILE;
use super::syntax::renames::Renames;
use super::syntax::words::{Usage, Word};
use super::{coroutines, variables};
use crate::engine::api::base::Chance;
use crate::engine::api::{Runtime, follow};
use crate::engine::script::{Result, strict};
use crate::tools::heap::{self, Heap};

/// The start-up that the running game is a continuation of.
#[derive(Clone)]
pub struct Baseline(pub Rc<StartUp>);

impl Baseline {
    pub fn of(runtime: &Runtime) -> Rc<StartUp> {
        runtime.tool::<Baseline>().expect("the game has started").borrow().0.clone()
    }

    fn replace(runtime: &Runtime, start_up: StartUp) {
        runtime.files.follow_too(&start_up.reading);
        runtime.tool::<Baseline>().expect("the game has started").replace(Baseline(Rc::new(start_up)));
    }

    /// Takes in the files that play has loaded since, which a rehearsal of the same program has run too.
    pub fn extend(runtime: &Runtime, mut new: StartUp) -> Result<()> {
        heap::collect_garbage(runtime)?;
        let (old, renames, edited) = (Baseline::of(runtime), Renames::default(), HashSet::new());
        let (pairs, index) = (Pairs::new(&old.graph, &new.graph, &renames), new.program.index());
        let remains = Heap::still(runtime, |heap| {
            let code = Code {
                heap,
                program: &new.program,
                index: &index,
                renames: &renames,
                edited: &edited,
                compiled: Default::default(),
            };
            Merge::new(heap, &pairs, &code, &new.world).recognise()
        });
        remains.add_to(&mut new.graph, &old.graph);
        Baseline::replace(runtime, new);
        Ok(())
    }
}

/// The functions whose own code differs between two programs, as they were and as they are.
pub fn edited_functions(old: &Program, new: &Program) -> Vec<(Place, Place)> {
    let before: HashMap<_, _> =
        old.beyond(new).flat_map(|it| it.places()).map(|place| (place.ids().own, place)).collect();
    let own = |place: &Place| {
        let children = place.function().children.iter().map(|child| place.edition.ids[*child].own);
        (place.outline().own_digest(place.index), children.collect::<Vec<_>>())
    };
    let pairs =
        new.beyond(old).flat_map(|it| it.places()).filter_map(|new| Some((before.get(&new.ids().own)?.clone(), new)));
    pairs.filter(|(old, new)| own(old) != own(new)).collect()
}

/// `start_up` is `None` if the edit cannot have changed it.
pub fn apply(
    runtime: &Runtime,
    mut program: Program,
    renames: &Renames,
    mut start_up: Option<StartUp>,
    notes: &mut Notes,
) -> Result<()> {
    let (old, baseline) = (Loading::of(runtime).borrow().program.clone(), Baseline::of(runtime));
    let aliases = program.find_moved(&old, renames);
    if let Some(start_up) = &mut start_up {
        start_up.change_ids(&aliases);
    }
    let (index, functions) = (program.index(), edited_functions(&old, &program));
    let edited: HashSet<String> = old.beyond(&program).chain(program.beyond(&old)).map(|it| it.chunk.clone()).collect();
    let pairs = start_up.as_ref().map(|new| Pairs::new(&baseline.graph, &new.graph, renames));

    // A reload draws none of the game's random numbers, though it may run some of its code.
    let chance = runtime.state::<Chance>().clone();
    let mut fields = Fields::default();
    if pairs.is_some() || functions.iter().any(|(old, new)| Survey::concerns(old, new)) {
        heap::collect_garbage(runtime)?;
        let survey = Survey {
            old: &old.index(),
            new: &index,
            renames,
            changed: &pairs.as_ref().map(changed_names).unwrap_or_default(),
        };
        fields = survey.run(runtime, |heap| Links::load(heap, &baseline.graph).objects.into_iter().collect());
    }

    let (initials, remains, in_use, has_run) = Heap::still(runtime, |heap| {
        let code =
            Code { heap, program: &program, index: &index, renames, edited: &edited, compiled: Default::default() };
        let (mut merged, mut remains) = (Merged::default(), None);
        if let Some((pairs, new)) = pairs.as_ref().zip(start_up.as_ref()) {
            let [before, after] = [old.beyond(&program), program.beyond(&old)].map(|editions| {
                let tokens = editions.flat_map(|edition| &edition.outline.tokens);
                tokens
                    .filter(|token| matches!(token.usage, Usage::Global(_)))
                    .map(|token| token.word)
                    .collect::<HashSet<_>>()
            });
            let hints = Hints {
                old_world: &baseline.world,
                localised: &before - &after,
                globalised: &after - &before,
                followed: &fields.followed(),
            };
            let (done, rest) = Merge::new(heap, pairs, &code, &new.world).apply(&hints);
            (merged, remains) = (done, Some(rest));
            finder(runtime, new, &index, &functions).describe(heap, std::mem::take(&mut merged.troubles), notes);
        }
        variables::rename(heap, &program, renames);

        let mut initials = Initials::new(heap);
        let mut closures = Closures { code: &code, notes, initials: &mut initials };
        let mut in_use = closures.plan(&mut merged.closures, &merged.built);
        let moves = closures.plan_calls(&merged.closures, &mut in_use);
        heap.recode(merged.closures.iter().map(|(closure, (code, cells))| (*closure, *code, &cells[..])));
        moves.into_iter().for_each(|moves| closures.move_calls(moves));
        for (thread, mut stack) in merged.threads {
            coroutines::refresh(heap, thread, &mut stack);
            heap.rewrite(thread, &stack);
        }
        let has_run: Vec<bool> = functions.iter().map(|(_, new)| heap.about(code.of(new)).has_run()).collect();
        (initials, remains, in_use, has_run)
    });

    program.beyond(&old).for_each(|edition| runtime.loader.borrow_mut().add(&edition.name));
    program.keep_only(&in_use);
    let program = Arc::new(program);
    Loading::of(runtime).borrow_mut().program = program.clone();
    if let Some((mut new, remains)) = start_up.zip(remains) {
        remains.add_to(&mut new.graph, &baseline.graph);
        follow_effects(runtime, &baseline, &new, &finder(runtime, &new, &index, &functions), notes)?;
        Baseline::replace(runtime, StartUp { program, ..new });
    }
    for ((old, new), _) in functions.iter().zip(has_run).filter(|(_, has_run)| *has_run) {
        if !Baseline::of(runtime).ran.contains(&new.ids().own) {
            variables::initialise(runtime, old, new);
        }
        if new.index == FILE && Loading::of(runtime).borrow().rerun.contains(&new.edition.chunk) {
            notes.add(first_difference(old, new), "play has run this file again, and what that built does not follow");
        }
    }
    initials.run(runtime, notes);
    fields.apply(runtime, notes)?;
    *runtime.state::<Chance>() = chance;
    Ok(())
}

/// The names of the variables and fields that have other plain values or vectors, or hold other objects.
fn changed_names(pairs: &Pairs) -> HashSet<Word> {
    let name = |node: usize, key: Value| match &pairs.new.nodes[node] {
        vector if matches!(vector.sort, Sort::Packed(_)) => pairs.new.name(vector.owner.0, vector.owner.1),
        _ => pairs.new.name(node, key),
    };
    let each = |node| pairs.changes(node).into_iter().filter_map(move |change| name(node, change.new.key));
    (0..pairs.new.nodes.len()).flat_map(each).collect()
}

fn finder<'a>(runtime: &Runtime, new: &'a StartUp, index: &'a Index, edited: &'a [(Place, Place)]) -> Finder<'a> {
    let first = edited.iter().find(|(_, place)| new.ran.contains(&place.ids().own));
    let fallback =
        first.map_or_else(|| (runtime.project().entry_file().to_string(), 1), |(old, new)| first_difference(old, new));
    Finder { graph: &new.graph, index, ran: &new.ran, edited, fallback }
}

pub fn first_difference(old: &Place, new: &Place) -> Line {
    let [before, after] = [old, new].map(|place| &place.outline().tokens[place.function().span.clone()]);
    let start =
        new.function().span.start + before.iter().zip(after).take_while(|(old, new)| old.word == new.word).count();
    new.line(&(start.min(new.function().span.end.saturating_sub(1))..start))
}

/// Follows what start-up does outside Lua's heap.
fn follow_effects(runtime: &Runtime, old: &StartUp, new: &StartUp, finder: &Finder, notes: &mut Notes) -> Result<()> {
    strict::declare(runtime, &new.declared);
    for action in follow::follow_areas(runtime, &old.world, &new.world)? {
        notes.add(finder.fallback.clone(), format!("the action '{action}' keeps what play has bound it to"));
    }
    new.log.new_prints(&old.log).for_each(|text| runtime.print(text));
    new.warnings.iter().for_each(|warning| runtime.warn(warning));
    for (_, effect) in new.log.effects.iter().filter(|(word, _)| !old.log.effects.contains_key(word)) {
        let line =
            effect.place.as_ref().map_or_else(|| finder.fallback.clone(), |place| (place.file.clone(), place.line));
        notes.add(line, format!("{} is not called by a reload, which plays and saves nothing", effect.name));
    }
    let [had_music, has_music] = [old, new].map(|it| it.log.effects.values().any(|effect| effect.name == "music"));
    if had_music && !has_music {
        notes.add(finder.fallback.clone(), "the music that start-up no longer plays is not stopped");
    }
    Ok(())
}
