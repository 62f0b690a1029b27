//! A field as an object's maker gives it, and how its value can be worked out again.

use mlua::{Table, Value};

use super::fragment::Fragment;
use super::program::Place;
use super::syntax::makers::Field;
use super::syntax::words::{Usage, Word};
use super::syntax::{FILE, Span};
use crate::engine::api::Runtime;
use crate::engine::script::Result;
use crate::tools::heap::{Heap, Raw};

/// Parameters, each with the field that has kept its value or with none to be nil.
pub type Arguments = Vec<(usize, Option<String>)>;

#[derive(Clone)]
pub struct Given {
    pub place: Place,
    /// The local that holds the object there.
    pub subject: Option<usize>,
    /// The maker's constructor that the object is from, if it is.
    pub table: Option<usize>,
    pub field: Field,
}

impl Given {
    pub fn name(&self) -> String {
        String::from_utf8_lossy(self.place.outline().source(&self.field.span)).trim_start_matches(['.', ':']).into()
    }

    pub fn keys(&self) -> Vec<Vec<u8>> {
        self.field.keys.iter().map(|key| self.place.outline().source(&(*key..key + 1)).into()).collect()
    }

    fn sources(&self) -> Vec<&Span> {
        self.place.outline().sources(self.place.index, &self.field.value, self.subject)
    }

    fn tokens(&self) -> impl Iterator<Item = usize> {
        self.sources().into_iter().flat_map(Span::clone)
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.sources().into_iter().flat_map(|span| self.place.outline().words(span))
    }

    /// Its words but for the maker's own locals, whose names mean nothing elsewhere.
    pub fn inputs(&self) -> impl Iterator<Item = Word> {
        let outline = self.place.outline();
        let is_own = |token: usize| outline.local_of(token).is_some_and(|local| outline.locals[local].block != FILE);
        self.tokens().filter(move |token| !is_own(*token)).map(|token| outline.tokens[token].word)
    }

    pub fn shape(&self) -> Word {
        let (outline, span) = (self.place.outline(), &self.field.value.span);
        if span.start == self.field.span.start {
            // It is a call, which may have used up the tables that it was given.
            return outline.digest(span, outline.functions[outline.functions_in(span)].iter().map(|it| &it.span));
        }
        outline.shape(self.place.index, &self.sources())
    }

    /// Whether every object gets it, and it gives the same again for as long as what it reads is the same.
    pub fn is_plain(&self) -> bool {
        let is_constant = |span: &&Span| self.place.outline().is_constant(self.place.index, span);
        self.field.is_sure && !self.field.keys.is_empty() && self.sources().iter().all(is_constant)
    }

    /// Whether it is [plain](Self::is_plain), and does not read the object.
    pub fn is_constant(&self) -> bool {
        self.is_plain() && !self.subject.is_some_and(|subject| self.reads(subject))
    }

    fn reads(&self, local: usize) -> bool {
        self.tokens().any(|token| self.place.outline().local_of(token) == Some(local))
    }

    /// Whether it reads a global or a file-level local, other than to call it.
    pub fn reads_settings(&self) -> bool {
        let outline = self.place.outline();
        let is_callee = |token: &usize| self.place.function().calls.iter().any(|call| call.span.start == *token);
        self.tokens().filter(|token| !is_callee(token)).any(|token| match outline.tokens[token].usage {
            Usage::Local(local) => outline.locals[local as usize].block == FILE,
            usage => matches!(usage, Usage::Global(_)),
        })
    }

    /// Those that it reads, and which keep the values that they were called with.
    fn parameters(&self, from: usize) -> impl Iterator<Item = usize> {
        let (function, locals) = (self.place.function(), &self.place.outline().locals);
        let all = function.locals[..function.parameters].iter().copied().skip(from);
        all.filter(|local| Some(*local) != self.subject && !locals[*local].is_assigned && self.reads(*local))
    }

    /// The parameters that the object has kept in other fields, as with `self.kind = kind`.
    pub fn kept_arguments(&self) -> Arguments {
        let outline = self.place.outline();
        let (_, fields) = outline.fields(self.place.index, self.table);
        let keeper = |local: usize| {
            let keeps = |it: &&Field| it.value.span.len() == 1 && outline.local_of(it.value.span.start) == Some(local);
            let mut others = fields.iter().filter(|it| it.is_sure && it.keys.len() == 1 && it.span != self.field.span);
            let key = others.find(keeps)?.keys[0];
            Some((local, Some(String::from_utf8_lossy(outline.source(&(key..key + 1))).into())))
        };
        self.parameters(0).filter_map(keeper).collect()
    }

    /// The parameters that the function did not have before.
    pub fn new_arguments(&self, old: &Place) -> Arguments {
        self.parameters(old.function().parameters).map(|local| (local, None)).collect()
    }

    /// A function of the object that gives the value. The error is the name of what it lacks.
    pub fn function(&self, runtime: &Runtime, arguments: &[(usize, Option<String>)]) -> Result<Value, String> {
        Heap::still(runtime, |heap| {
            let (place, value) = (&self.place, &self.field.value);
            let fragment = Fragment::new(heap, place, value, self.subject, &|_| false, arguments)?;
            Ok(heap.value(fragment.bind(heap, Raw::NIL, &|_| Raw::NIL)?))
        })
    }
}

/// A stand-in for each of some objects. It has the values that makers give, whatever play has made of those, and reads
/// any other field from the object.
pub struct Ideals(pub Table);

impl Ideals {
    pub fn of(runtime: &Runtime, objects: &Table) -> Result<Ideals> {
        let ideals = runtime.lua.create_table()?;
        for object in objects.sequence_values::<Table>() {
            let ideal = runtime.lua.create_table()?;
            ideal.set_metatable(Some(runtime.lua.create_table_from([("__index", object?)])?))?;
            ideals.raw_push(ideal)?;
        }
        Ok(Ideals(ideals))
    }

    /// Gives each the field, where that can be worked out.
    pub fn give(&self, runtime: &Runtime, given: &Given) -> Result<()> {
        let ([key], Ok(function)) = (&given.keys()[..], given.function(runtime, &given.kept_arguments())) else {
            return Ok(());
        };
        for ideal in self.0.sequence_values::<Table>().flatten() {
            let value = runtime.call::<Value>(function.clone(), ideal.clone()).unwrap_or(Value::Nil);
            ideal.raw_set(runtime.lua.create_string(key)?, value)?;
        }
        Ok(())
    }

    pub fn values(&self, key: &Value) -> impl Iterator<Item = Value> {
        self.0.sequence_values::<Table>().flatten().map(move |ideal| ideal.raw_get(key).unwrap_or(Value::Nil))
    }
}
