//! `sconce serve`: a browser will not load a game from `file://`.

use std::fs::File;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use clap::Args;
use tiny_http::{Header, Request, Response, ResponseBox, Server};

use super::{Stop, quoted, say};
use crate::tools::ship::bundle::{self, web};
use crate::tools::ship::target::Target;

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
    let server = Server::http((Ipv4Addr::LOCALHOST, *port))
        .map_err(|error| Stop::CouldNotStart(format!("cannot use port {port}: {error}. --port chooses another")))?;
    say(&format!("Play it at http://{}/ on this computer. Ctrl-C stops.", server.server_addr()));
    for request in server.incoming_requests() {
        let response = respond(folder, &request);
        // A browser that has stopped reading must not hold up another.
        std::thread::spawn(move || request.respond(response));
    }
    Ok(())
}

/// Gives only what `ship` makes, and not to another site that has pointed its own name at this computer.
fn respond(folder: &Path, request: &Request) -> ResponseBox {
    let host = request.headers().iter().find(|header| header.field.equiv("Host")).map(|header| header.value.as_str());
    if !matches!(host.and_then(|host| host.split(':').next()), Some("127.0.0.1" | "localhost")) {
        return Response::empty(403).boxed();
    }
    let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
    let name = if path.is_empty() { web::INDEX } else { path };
    let is_shipped = bundle::names(Target::Web, "").iter().any(|shipped| shipped == name);
    let Some(Ok(file)) = is_shipped.then(|| File::open(folder.join(name))) else { return Response::empty(404).boxed() };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        Some("png") => "image/png",
        Some("txt") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    };
    let header = |name: &str, value: &str| Header::from_bytes(name, value).expect("these are ASCII");
    Response::from_file(file)
        .with_header(header("Content-Type", kind))
        .with_header(header("Cache-Control", "no-cache"))
        .boxed()
}
