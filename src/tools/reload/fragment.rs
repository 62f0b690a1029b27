//! Works out one expression of a function by itself: the first value of a field or a local that the function has gained.

use std::collections::BTreeSet;

use mlua::Value;

use super::notes::{Line, Notes};
use super::program::Place;
use super::startup::loading::latest_run;
use super::syntax::words::Usage;
use super::syntax::{Expression, FILE, Form, Outline};
use crate::engine::api::Runtime;
use crate::engine::lexer::count_lines;
use crate::tools::heap::{self, Frame, Heap, Label, Raw};

/// The code of a function that gives an expression's value.
pub struct Fragment<'h> {
    place: Place,
    code: Raw<'h>,
    /// The locals from outside that it uses.
    needs: BTreeSet<usize>,
}

impl<'h> Fragment<'h> {
    /// `subject` becomes its parameter. It can use file-level locals, those that are `given`, and those whose first values
    /// can be worked out again. Each of `arguments` is a parameter that is the subject's field of a name, or with no name
    /// nil. The error is the name of a local that it needs besides.
    pub fn new(
        heap: &Heap<'h>,
        place: &Place,
        value: &Expression,
        subject: Option<usize>,
        given: &dyn Fn(usize) -> bool,
        arguments: &[(usize, Option<String>)],
    ) -> Result<Self, String> {
        let outline = place.outline();
        let (mut needs, mut declared, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![value]);
        while let Some(Expression { span, .. }) = pending.pop() {
            let inner = &outline.functions[outline.functions_in(span)];
            for token in span.clone() {
                if outline.tokens[token].fixed() == "..." && !inner.iter().any(|inner| inner.span.contains(&token)) {
                    return Err("...".into());
                }
                let (Usage::Local(index) | Usage::Global(index)) = outline.tokens[token].usage else { continue };
                let (index, local) = (index as usize, &outline.locals[index as usize]);
                if Some(index) == subject || arguments.iter().any(|it| it.0 == index) || local.scope.start > span.start
                {
                    continue;
                } else if local.block == FILE || given(index) {
                    needs.insert(index);
                    continue;
                }
                let is_repeatable = |value: &&Expression| {
                    !local.is_assigned
                        && local.function == place.index
                        && outline.is_constant(local.function, &value.span)
                };
                let value = local.value.as_ref().filter(is_repeatable).ok_or_else(|| local.name.clone())?;
                pending.extend(declared.insert(index).then_some(value));
            }
        }

        let name = |local: usize| outline.locals[local].name.as_str();
        let mut text: Vec<u8> =
            needs.iter().flat_map(|local| format!("local {}; ", name(*local)).into_bytes()).collect();
        let object = subject.map_or("_object", name);
        text.extend(format!("return function({object})").bytes());
        for (local, field) in arguments {
            let value = field.as_ref().map_or("nil".into(), |field| format!("{object}.{field}"));
            text.extend(format!(" local {} = {value};", name(*local)).bytes());
        }
        for local in declared {
            text.extend(format!(" local {} = ", name(local)).bytes());
            outline.locals[local].value.iter().for_each(|value| write(&mut text, outline, value));
        }
        text.extend(b" return ");
        write(&mut text, outline, value);
        text.extend(b"\nend");

        // What it makes has the same ids as if the function itself had made it, and so follows later edits.
        let tables = &place.function().tables;
        let [first, end] =
            [value.span.start, value.span.end].map(|token| tables.partition_point(|it| it.span.start < token));
        let own = [Label::default(), Label { tables: &place.ids().tables[first..end], ..Label::default() }];
        let labels = own.into_iter().chain(outline.functions_in(&value.span).map(|inner| place.edition.label(inner)));
        let chunk =
            heap::compile(&heap.runtime.lua, &place.edition.name, &text, labels).map_err(|error| error.to_string())?;
        Ok(Fragment { place: place.clone(), code: heap.part(heap.code(heap.raw(&Value::Function(chunk))), 0), needs })
    }

    /// A closure of it. `file` is the cell that lists the file's locals, or nil for the file's latest run, and `given` has
    /// the cells of the other locals.
    pub fn bind(&self, heap: &Heap<'h>, file: Raw<'h>, given: &dyn Fn(usize) -> Raw<'h>) -> Result<Raw<'h>, String> {
        let (outline, closure) = (self.place.outline(), heap.new_closure(self.code));
        let file = file.found().unwrap_or_else(|| heap.part(latest_run(heap, &self.place.edition.chunk), 1));
        for (index, (name, _)) in heap.upvalues(self.code).into_iter().enumerate() {
            let cell = match self.needs.iter().rfind(|local| outline.locals[**local].name.as_bytes() == name) {
                Some(local) => {
                    outline.file_key(*local).map_or_else(|| given(*local), |key| heap.field(heap.part(file, 0), key))
                }
                None => file,
            };
            heap.set_part(closure, index, cell.found().ok_or_else(|| String::from_utf8_lossy(name))?);
        }
        Ok(closure)
    }
}

/// Adds an expression on its own line, so that errors name that.
fn write(text: &mut Vec<u8>, outline: &Outline, Expression { span, form }: &Expression) {
    if span.is_empty() {
        return text.extend(b"nil");
    }
    text.extend(b"\n".repeat(outline.line(span).saturating_sub(count_lines(text) + 1) as usize));
    let source = outline.source(span);
    let (before, source, after) = match form {
        Form::First => ("(".into(), source, ")"),
        Form::Result(index) => (format!("(select({index}, "), source, "))"),
        Form::Body { is_method: false } => ("function".into(), source, ""),
        Form::Body { is_method: true } if outline.tokens[span.start + 1].fixed() == ")" => {
            ("function(self".into(), &source[1..], "")
        }
        Form::Body { is_method: true } => ("function(self, ".into(), &source[1..], ""),
    };
    text.extend([before.as_bytes(), source, after.as_bytes()].concat());
}

/// Locals that are to be given their first values once scripts can run again.
pub struct Initials {
    /// For each: a fragment's closure, the cell, and the thread that has it on its stack, if one has.
    anchors: Value,
    jobs: Vec<Job>,
}

struct Job {
    name: String,
    line: Line,
    /// The thread's calls, and the local's place among them.
    on_stack: Option<(Vec<Frame>, usize)>,
}

impl Initials {
    pub fn new(heap: &Heap) -> Self {
        Initials { anchors: heap.value(heap.new_table(0, 0)), jobs: Vec::new() }
    }

    pub fn add<'h>(
        &mut self,
        heap: &Heap<'h>,
        place: &Place,
        local: usize,
        objects: [Raw<'h>; 3],
        on_stack: Option<(Vec<Frame>, usize)>,
    ) {
        let local = &place.outline().locals[local];
        let line = place.line(&(local.scope.start - 1..local.scope.start));
        self.jobs.push(Job { name: local.name.clone(), line, on_stack });
        heap.set(heap.raw(&self.anchors), Raw::integer(self.jobs.len()), heap.new_list(&objects, false));
    }

    pub fn run(self, runtime: &Runtime, notes: &mut Notes) {
        for (Job { name, line, on_stack }, number) in self.jobs.into_iter().zip(1..) {
            let fragment = Heap::still(runtime, |heap| heap.value(anchor(heap, &self.anchors, number, 1)));
            match runtime.call::<Value>(fragment, ()) {
                Ok(value) => Heap::still(runtime, |heap| {
                    let [cell, thread] = [2, 3].map(|index| anchor(heap, &self.anchors, number, index));
                    heap.set_part(cell, 0, heap.raw(&value));
                    if let Some((_, place)) = on_stack.filter(|(frames, _)| heap.stack(thread).0.frames == *frames) {
                        heap.set_part(thread, place, heap.raw(&value));
                    }
                }),
                Err(fault) => notes.add(line, format!("'{name}' has no value where it is in use already: {fault}")),
            }
        }
    }
}

fn anchor<'h>(heap: &Heap<'h>, anchors: &Value, job: usize, index: usize) -> Raw<'h> {
    heap.get(heap.get(heap.raw(anchors), Raw::integer(job)), Raw::integer(index))
}
