//! `sconce serve`: a browser will not load a game from `file://`.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::{fs, thread};

use clap::Args;
use httparse::{EMPTY_HEADER, Request, Status};

use super::{Stop, quoted, say};
use crate::tools::ship::bundle::{self, web};
use crate::tools::ship::target::Target;

/// A browser sends the cookies of every other program on this computer that it has visited.
const LONGEST_REQUEST: usize = 1 << 18;
const MOST_HEADERS: usize = 100;

#[derive(Args)]
pub struct Flags {
    /// The folder that `sconce ship --target web` made
    folder: PathBuf,
    /// A browser keeps saves apart for each port. 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8000)]
    port: u16,
}

pub fn serve(Flags { folder, port }: &Flags) -> Result<(), Stop> {
    if !folder.join(web::INDEX).is_file() {
        return Err(Stop::CouldNotStart(format!(
            "{} has no {}: make it with sconce ship GAME --out DIR --target web",
            quoted(folder),
            web::INDEX
        )));
    }
    let cannot = |error| Stop::CouldNotStart(format!("cannot use port {port}: {error}. --port chooses another"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).map_err(cannot)?;
    say(&format!("Play it at http://{}/ on this computer. Ctrl-C stops.", listener.local_addr().map_err(cannot)?));
    // A browser opens several connections at once and leaves some idle, so each has a thread of its own.
    thread::scope(|scope| {
        for connection in listener.incoming().flatten() {
            scope.spawn(|| answer(folder, connection));
        }
    });
    Ok(())
}

/// Answers one request. An error means that the browser has gone, or is not one.
fn answer(folder: &Path, mut connection: TcpStream) -> io::Result<()> {
    let (mut bytes, mut length) = (vec![0; LONGEST_REQUEST], 0);
    let found = loop {
        match connection.read(&mut bytes[length..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => length += count,
        }
        let mut headers = [EMPTY_HEADER; MOST_HEADERS];
        let mut request = Request::new(&mut headers);
        if let Status::Complete(_) = request.parse(&bytes[..length]).map_err(io::Error::other)? {
            break find(folder, &request);
        }
    };
    let (status, kind, body) = match found {
        Ok((kind, body)) => ("200 OK", kind, body),
        Err(status) => (status, "text/plain", status.into()),
    };
    let headers = format!("Content-Type: {kind}\r\nContent-Length: {}\r\nCache-Control: no-cache", body.len());
    connection.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\nConnection: close\r\n\r\n").as_bytes())?;
    connection.write_all(&body)
}

/// A file's type and bytes, or a status. It gives only what `ship` makes, and not to another site that has pointed its
/// own name at this computer.
fn find(folder: &Path, request: &Request) -> Result<(&'static str, Vec<u8>), &'static str> {
    let host = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("Host"));
    if !matches!(host.and_then(|host| host.value.split(|byte| *byte == b':').next()), Some(b"127.0.0.1" | b"localhost"))
    {
        return Err("403 Forbidden");
    }
    let path = request.path.and_then(|path| path.split('?').next()).unwrap_or_default().trim_start_matches('/');
    let name = if path.is_empty() { web::INDEX } else { path };
    let is_shipped = bundle::names(Target::Web, "").iter().any(|shipped| shipped == name);
    let bytes = is_shipped.then(|| fs::read(folder.join(name)).ok()).flatten().ok_or("404 Not Found")?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        Some("png") => "image/png",
        Some("txt") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    };
    Ok((kind, bytes))
}
