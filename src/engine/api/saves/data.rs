//! `saveLocalData` and its family.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{convert, plist};
use crate::engine::api::{Api, Call, World};
use crate::engine::project::{GamePath, Root};
use crate::engine::script::{Fault, Part, Result};
use crate::engine::storage::{Shelf, Value};

type Entries = BTreeMap<Vec<u8>, Value>;

/// What each shelf holds until the game first changes it, read when it is first needed.
#[derive(Clone, Default)]
pub struct Initial(BTreeMap<Shelf, Arc<Entries>>);

impl Part<World> for Initial {}

pub fn install(api: &Api) -> Result<()> {
    api.state(Initial::default());
    let shelves = [
        ("LocalData", Shelf::Local),
        ("ProjectData", Shelf::Project),
        ("GlobalData", Shelf::Global),
        ("ProjectInfo", Shelf::ProjectInfo),
    ];
    for (name, shelf) in shelves {
        api.function(&format!("save{name}"), move |call| save(call, shelf))?;
        api.function(&format!("read{name}"), move |call| read(call, shelf))?;
        if shelf != Shelf::ProjectInfo {
            api.function(&format!("list{name}"), move |call| list(call, shelf))?;
        }
        if matches!(shelf, Shelf::Local | Shelf::Project) {
            api.function(&format!("clear{name}"), move |call| clear(call, shelf))?;
        }
    }
    Ok(())
}

fn save(call: &Call, shelf: Shelf) -> Result<()> {
    let key = key(call)?;
    let name = String::from_utf8_lossy(&key);
    let value = (!call.is_nil(2)).then(|| convert::to_saved(call.lua, &name, &call.value(2))).transpose()?;
    let store = call.runtime.files.store();
    if let Some(entries) = initial(call, shelf).filter(|entries| !entries.is_empty()) {
        store.seed(shelf, Entries::clone(&entries));
    }
    Ok(store.set(shelf, &key, value).map_err(|cause| format!("cannot save {name}: {cause}"))?)
}

fn read(call: &Call, shelf: Shelf) -> Result<mlua::Value> {
    let key = key(call)?;
    let found = match initial(call, shelf) {
        Some(entries) => entries.get(&*key).map(|value| convert::to_lua(call.lua, value)),
        None => call.runtime.files.store().get(shelf, &key).map(|value| convert::to_lua(call.lua, &value)),
    };
    Ok(found.transpose()?.unwrap_or_else(|| call.value(2)))
}

fn list(call: &Call, shelf: Shelf) -> Result<Vec<mlua::Value>> {
    let keys = match initial(call, shelf) {
        Some(entries) => entries.keys().cloned().collect(),
        None => call.runtime.files.store().keys(shelf),
    };
    keys.into_iter().map(|key| Ok(convert::to_lua(call.lua, &Value::String(key))?)).collect()
}

fn clear(call: &Call, shelf: Shelf) -> Result<()> {
    call.runtime.files.store().clear(shelf);
    Ok(())
}

fn key<'a>(call: &Call<'a>) -> Result<Cow<'a, [u8]>> {
    Some(call.bytes(1)?).filter(|key| !key.is_empty()).ok_or_else(|| Fault::argument(1, "it must not be empty"))
}

/// What the project's plist gives the shelf, unless the game has changed the shelf since.
fn initial(call: &Call, shelf: Shelf) -> Option<Arc<Entries>> {
    let file = match shelf {
        Shelf::Project => "Data.plist",
        Shelf::ProjectInfo => "Info.plist",
        Shelf::Local | Shelf::Global | Shelf::Originals => return None,
    };
    let files = &call.runtime.files;
    let load = || {
        let (entries, problem) = plist::entries(files, &GamePath::top(Root::Project).child(file));
        problem.inspect(|problem| call.runtime.warn(problem));
        Arc::new(entries)
    };
    (!files.store().has_shelf(shelf)).then(|| Arc::clone(call.state::<Initial>().0.entry(shelf).or_insert_with(load)))
}
