//! What the other tools can learn of a reloadable game from the reloader.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::apply::Baseline;
use super::notes::path_of;
use super::startup::graph::{Graph, ROOT, Sort, Value};
use super::startup::loading::Loading;
use super::syntax::Outline;
use crate::engine::api::Runtime;
use crate::engine::game::Game;
use crate::engine::payload::Payload;
use crate::engine::script::World as _;
use crate::tools::heap::Heap;

/// All that a game's variables lead to, as plain data.
pub struct State(Graph);

impl State {
    pub fn of(game: &Game) -> Option<State> {
        let program = game.runtime().tool::<Loading>()?.borrow().program.clone();
        Some(State(Heap::still(game.runtime(), |heap| Graph::capture(heap, &program).0)))
    }

    /// The way to the nearest number, string or list that both have, but not alike.
    pub fn difference(&self, other: &State) -> Option<String> {
        let (ours, theirs) = (&self.0, &other.0);
        let mut partners = vec![None; ours.nodes.len()];
        partners[ROOT] = Some(ROOT);
        // A node comes after its owner.
        for (index, node) in ours.nodes.iter().enumerate() {
            let Some(partner) = partners[index].map(|partner: usize| &theirs.nodes[partner]) else { continue };
            // The engine's own tables count such things as reloads.
            let is_games = ours.holds_variables(index)
                || matches!(node.sort, Sort::Packed(_))
                || node.makers().iter().any(|id| *id != 0);
            if is_games && node.list.len() != partner.list.len() {
                return Some(path_of(ours, node.owner.0, node.owner.1));
            }
            let slots =
                node.slots.iter().filter_map(|slot| Some((slot.key, slot.value, partner.slot(slot.key)?.value)));
            let entries =
                (1..).zip(node.list.iter().zip(&partner.list)).map(|(at, it)| (Value::integer(at), *it.0, *it.1));
            for (key, value, other) in slots.filter(|(key, ..)| key.node().is_none()).chain(entries) {
                match (value.node(), other.node()) {
                    (Some(held), Some(other)) => partners[held] = partners[held].or(Some(other)),
                    _ if is_games && value != other => {
                        return Some(path_of(ours, index, key));
                    }
                    _ => {}
                }
            }
        }
        None
    }
}

/// The memory of the start-up that a snapshot taken now would keep.
pub fn payload(runtime: &Runtime) -> Option<Payload> {
    const BYTES_PER_NODE: usize = 400;
    let start_up = runtime.tool::<Baseline>().map(|_| Baseline::of(runtime))?;
    Some(Payload::at(
        Rc::as_ptr(&start_up).addr(),
        BYTES_PER_NODE * start_up.graph.nodes.len() + start_up.world.bytes(),
    ))
}

/// What a file calls each of its functions that has a name, by the line on which that starts.
pub fn function_names(source: &[u8]) -> BTreeMap<u32, String> {
    let outline = Outline::parse(source);
    let named = outline.functions.iter().rev().filter(|function| !function.name.is_empty());
    named.map(|it| (outline.line(&it.span), String::from_utf8_lossy(outline.source(&it.name)).into())).collect()
}
