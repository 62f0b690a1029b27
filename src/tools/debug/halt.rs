//! A script that is stopped, and the editor's questions about its stack.

use std::time::Duration;

use mlua::Lua;
use serde_json::{Value, json};

use super::client::Request;
use super::debugger::{Debugger, THREAD};
use super::step::Step;
use super::variables::{Variables, evaluate};
use crate::engine::script::{FRAME_LIMIT, RawFrame, Stack, describe_frame};

/// How often a stopped game looks whether its window has been closed.
const GLANCE: Duration = Duration::from_millis(50);

pub enum Resume {
    Running,
    /// With none, to the very next line.
    Stepping(Option<Step>),
    Back {
        by_a_frame: bool,
    },
}

pub struct Halt<'a> {
    debugger: &'a Debugger,
    lua: &'a Lua,
    stack: Stack<'a>,
    error: Option<String>,
    /// The game's own calls, innermost first, with `None` below each coroutine's. A frame's id is its index plus 1.
    frames: Vec<Option<RawFrame<'a>>>,
    variables: Variables,
}

impl<'a> Halt<'a> {
    pub fn new(debugger: &'a Debugger, lua: &'a Lua, stack: Stack<'a>, error: Option<String>) -> Self {
        let calls = |thread: Stack<'a>| thread.frames().filter(|frame| frame.place().is_some()).map(Some).chain([None]);
        let mut frames: Vec<_> = stack.threads().into_iter().flat_map(calls).collect();
        while frames.pop_if(|frame| frame.is_none()).is_some() {}
        Halt { debugger, lua, stack, error, frames, variables: Variables::default() }
    }

    /// Whether a condition is true in the innermost call.
    pub fn holds(&mut self, condition: &str) -> Result<bool, String> {
        let (lua, frame) = (self.lua, self.frames.first_mut().and_then(Option::as_mut));
        let values = aside(self.debugger, || evaluate(lua, frame, &format!("({condition}\n)")))?;
        Ok(values.first().is_some_and(|value| !matches!(value, mlua::Value::Nil | mlua::Value::Boolean(false))))
    }

    /// Tells the editor that the script has stopped, and answers it until it says how to go on. No time limit runs meanwhile.
    pub fn wait(&mut self, mut event: Value) -> Resume {
        let (debugger, client) = (self.debugger, &self.debugger.client);
        (event["threadId"], event["allThreadsStopped"]) = (THREAD.into(), true.into());
        client.event("stopped", event);
        let mut deferred = debugger.deferred.take().into_iter();
        while !debugger.is_over() {
            let next =
                || std::iter::repeat_with(|| client.next(GLANCE)).find(|it| it.is_some() || debugger.is_over())?;
            let Some(request) = deferred.next().or_else(|| debugger.watchdog.excuse(next)) else { break };
            if let Some(resume) = self.resumption(&request.command) {
                client.respond(
                    &request,
                    resume.as_ref().map(|_| json!({ "allThreadsContinued": true })).map_err(String::clone),
                );
                match resume {
                    Ok(resume) => return resume,
                    Err(_) => continue,
                }
            }
            match aside(debugger, || self.answer(&request).transpose()).transpose() {
                Some(outcome) => client.respond(&request, outcome),
                None => debugger.obey(&request),
            }
        }
        Resume::Running
    }

    fn resumption(&self, command: &str) -> Option<Result<Resume, String>> {
        Some(Ok(match command {
            "continue" => Resume::Running,
            "next" => Resume::Stepping(Some(Step::over(self.lua, self.stack))),
            "stepIn" => Resume::Stepping(None),
            "stepOut" => Resume::Stepping(Some(Step::out(self.lua, self.stack))),
            "stepBack" | "reverseContinue" if !self.debugger.can_go_back.get() => {
                return Some(Err("only a game's frames can be gone back from, and not its start-up or a spec".into()));
            }
            "stepBack" | "reverseContinue" => Resume::Back { by_a_frame: command == "stepBack" },
            _ => return None,
        }))
    }

    /// `None` if it is not about the stack.
    fn answer(&mut self, Request { command, arguments, .. }: &Request) -> Option<Result<Value, String>> {
        let number = |name: &str| arguments[name].as_u64().map(|number| number as usize);
        let text = |name: &str| arguments[name].as_str().unwrap_or_default();
        let (lua, frame, handle) =
            (self.lua, number("frameId").map(|id| id.wrapping_sub(1)), number("variablesReference"));
        self.debugger.has_meddled.update(|has| has || matches!(command.as_str(), "evaluate" | "setVariable"));
        Some(match command.as_str() {
            "stackTrace" => {
                Ok(self.stack_trace(number("startFrame").unwrap_or(0), number("levels").filter(|it| *it > 0)))
            }
            "scopes" => Ok(self.variables.scopes(lua, &mut self.frames, frame.unwrap_or(0))),
            "variables" => {
                self.variables.list(lua, &mut self.frames, handle, number("start").unwrap_or(0), number("count"))
            }
            "setVariable" => self.variables.set(lua, &mut self.frames, handle, text("name"), text("value")),
            "evaluate" => {
                let frame = self.frames.get_mut(frame.unwrap_or(0)).and_then(Option::as_mut);
                evaluate(lua, frame, text("expression")).map(|values| self.variables.result(lua, &values))
            }
            "exceptionInfo" => {
                let info = |error| json!({ "exceptionId": "error", "description": error, "breakMode": "unhandled" });
                self.error.as_ref().map(info).ok_or_else(|| "the script is not stopped on an error".into())
            }
            "pause" => Ok(json!({})),
            _ => return None,
        })
    }

    fn stack_trace(&mut self, first: usize, count: Option<usize>) -> Value {
        let (debugger, lua, total) = (self.debugger, self.lua, self.frames.len());
        let first_line = debugger.setup.borrow().first_line;
        let describe = |(frame, id): (&mut Option<RawFrame>, usize)| match frame
            .as_mut()
            .and_then(|it| Some((it.place()?, it)))
        {
            Some((place, frame)) => {
                let name = describe_frame(lua, frame);
                let name = name.strip_prefix("function '").and_then(|name| name.strip_suffix('\'')).unwrap_or(&name);
                let path = place.is_file.then(|| debugger.path_of(&place.file).display().to_string());
                let (source, line) = (json!({ "name": place.file, "path": path }), place.line + first_line - 1);
                json!({ "id": id, "name": name, "source": source, "line": line, "column": 1 })
            }
            None => {
                json!({ "id": id, "name": "a coroutine, resumed by", "line": 0, "column": 0, "presentationHint": "label" })
            }
        };
        let frames = self.frames.iter_mut().zip(1..).skip(first).take(count.unwrap_or(total));
        json!({ "stackFrames": frames.map(describe).collect::<Vec<_>>(), "totalFrames": total })
    }
}

/// Runs Lua for the editor, under a time limit of its own and with no stops.
fn aside<T>(debugger: &Debugger, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    debugger.is_aside.set(true);
    let work = || work().map_err(|error| debugger.watchdog.reason().unwrap_or(error));
    let result = debugger.watchdog.limit_alone("the expression", FRAME_LIMIT, work);
    debugger.is_aside.set(false);
    result
}
