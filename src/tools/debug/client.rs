//! The editor at the other end of standard input and output.

use std::io::{BufRead, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::engine::script::Output;

#[derive(Default, Deserialize)]
pub struct Request {
    seq: u64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

pub struct Client {
    inbox: Mutex<Receiver<Request>>,
    /// How many messages have been sent.
    sent: Mutex<u64>,
    has_mail: AtomicBool,
    has_left: AtomicBool,
    /// Tells whatever is running that there is a request.
    wake: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Client {
    /// The end of the input, or any that is not the protocol's, counts as a request to disconnect.
    pub fn listen() -> Arc<Client> {
        let ((sender, inbox), (sent, has_mail, has_left, wake)) = (channel(), Default::default());
        let client = Arc::new(Client { inbox: Mutex::new(inbox), sent, has_mail, has_left, wake });
        let this = client.clone();
        std::thread::spawn(move || {
            let mut input = std::io::stdin().lock();
            let next = || read(&mut input).inspect_err(|problem| eprintln!("error: {problem}")).ok()?;
            for request in
                std::iter::from_fn(next).chain([Request { command: "disconnect".into(), ..Request::default() }])
            {
                let _ = sender.send(request);
                this.has_mail.store(true, Ordering::SeqCst);
                this.wake.get().iter().for_each(|wake| wake());
            }
        });
        client
    }

    pub fn wake_with(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.wake.get_or_init(|| Box::new(wake))();
    }

    /// Whether a request may have come since the last was taken.
    pub fn has_mail(&self) -> bool {
        self.has_mail.load(Ordering::SeqCst)
    }

    pub fn has_left(&self) -> bool {
        self.has_left.load(Ordering::SeqCst)
    }

    pub fn next(&self, patience: Duration) -> Option<Request> {
        self.has_mail.store(false, Ordering::SeqCst);
        let request = self.inbox.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(patience).ok()?;
        self.has_mail.store(true, Ordering::SeqCst);
        self.has_left.fetch_or(request.command == "disconnect", Ordering::SeqCst);
        Some(request)
    }

    pub fn respond(&self, request: &Request, outcome: Result<Value, String>) {
        let mut response = json!({ "type": "response", "request_seq": request.seq, "command": request.command, "success": outcome.is_ok() });
        match outcome {
            Ok(body) => response["body"] = body,
            Err(message) => response["message"] = message.into(),
        }
        if request.seq > 0 {
            self.send(response);
        }
    }

    pub fn event(&self, event: &str, body: Value) {
        self.send(json!({ "type": "event", "event": event, "body": body }));
    }

    /// The category is `stdout`, `stderr` or `console`.
    pub fn output(&self, category: &str, text: &str) {
        self.event("output", json!({ "category": category, "output": text }));
    }

    /// Has all that a script prints go to the editor.
    pub fn take_output(self: Arc<Self>, output: &Output) {
        output.redirect(move |it| self.output(if it.is_warning { "stderr" } else { "stdout" }, it.text));
    }

    fn send(&self, mut message: Value) {
        let mut sent = self.sent.lock().unwrap_or_else(PoisonError::into_inner);
        *sent += 1;
        message["seq"] = (*sent).into();
        let (text, mut output) = (message.to_string(), std::io::stdout().lock());
        // An editor that has gone has closed the input too.
        let _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| output.flush());
    }
}

fn read(input: &mut impl BufRead) -> Result<Option<Request>, String> {
    let mut length = None;
    for line in input.by_ref().lines() {
        let line = line.map_err(|error| format!("cannot read the editor's message: {error}"))?;
        match (line.split_once(':'), length) {
            (Some((name, value)), _) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok()
            }
            (Some(_), _) => {}
            (None, Some(length)) if line.is_empty() => {
                let request = serde_json::from_reader(input.take(length));
                return request.map(Some).map_err(|error| format!("the editor's message is not a request: {error}"));
            }
            (None, _) => {
                return Err("`sconce debug` is for an editor to start, and speaks the Debug Adapter Protocol".into());
            }
        }
    }
    Ok(None)
}
