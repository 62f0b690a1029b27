//! Fingers and the mouse as Codea sees them: `touched`, `CurrentTouch`, `hover` and `scroll`.

use std::cell::Cell;

use super::Input;
use crate::engine::api::carry::{Carry, Digest};
use crate::engine::api::{Api, Links, Runtime, World};
use crate::engine::input::{Button, Event};
use crate::engine::script::{Id, Object, Part, Result, Vec2, Vec3};

const BEGAN: i64 = 0;
const MOVING: i64 = 1;
const ENDED: i64 = 2;
const CANCELLED: i64 = 3;
const DIRECT: i64 = 0;
#[rustfmt::skip]
const CONSTANTS: [(&str, i64); 10] = [
    ("BEGAN", BEGAN), ("MOVING", MOVING), ("CHANGED", MOVING), ("ENDED", ENDED), ("CANCELLED", CANCELLED),
    ("STATIONARY", 4), ("DIRECT", DIRECT), ("INDIRECT", 1), ("STYLUS", 2), ("POINTER", 3),
];
/// A press this soon after the last touch, and this near it, adds to its `tapCount`.
const TAP_SECONDS: f64 = 0.35;
const TAP_DISTANCE: f64 = 20.0;
/// What an iPad reports for a fingertip.
const FINGER_RADIUS: f64 = 20.0;
const POINTS_PER_NOTCH: f64 = 40.0;

#[derive(Clone, Copy)]
struct Contact {
    id: i64,
    state: i64,
    taps: i64,
    at: [f64; 2],
    before: [f64; 2],
    time: f64,
}

impl Contact {
    fn delta(self) -> [f64; 2] {
        [self.at[0] - self.before[0], self.at[1] - self.before[1]]
    }
}

#[derive(Clone)]
pub struct Touch(Cell<Contact>);

impl Part<World> for Touch {}

impl Object<World> for Touch {
    const NAME: &'static str = "Touch";
}

impl Carry for Touch {
    fn describe(&self, digest: &mut Digest) {
        digest.add(self.0.get().id);
    }
}

#[derive(Clone)]
pub struct Touches {
    /// Those that are down, the oldest first, each with its finger or `None` for the mouse.
    held: Vec<(Option<u32>, Contact)>,
    last_ended: Contact,
    last_id: i64,
    /// What `CurrentTouch` was made as. It is updated in place.
    current: Id<Touch>,
}

impl Part<World> for Touches {
    fn links(&self, links: Links) {
        links.to([self.current]);
    }
}

pub fn install(api: &Api) -> Result<()> {
    for (name, value) in CONSTANTS {
        api.value(name, value)?;
    }
    let mut class = api.class::<Touch>()?;
    type Field<T> = (&'static str, fn(Contact) -> T);
    let integers: [Field<i64>; 4] =
        [("id", |c| c.id), ("state", |c| c.state), ("tapCount", |c| c.taps), ("type", |_| DIRECT)];
    #[rustfmt::skip]
    let numbers: [Field<f64>; 13] = [
        ("x", |c| c.at[0]), ("y", |c| c.at[1]), ("prevX", |c| c.before[0]), ("prevY", |c| c.before[1]),
        ("deltaX", |c| c.delta()[0]), ("deltaY", |c| c.delta()[1]), ("timestamp", |c| c.time),
        ("radius", |_| FINGER_RADIUS), ("radiusTolerance", |_| FINGER_RADIUS / 4.0),
        ("force", |_| 0.0), ("maxForce", |_| 0.0), ("azimuth", |_| 0.0), ("altitude", |_| std::f64::consts::FRAC_PI_2),
    ];
    #[rustfmt::skip]
    let points: [Field<[f64; 2]>; 6] = [
        ("pos", |c| c.at), ("precisePos", |c| c.at), ("prevPos", |c| c.before), ("precisePrevPos", |c| c.before),
        ("delta", Contact::delta), ("azimuthVec", |_| [1.0, 0.0]),
    ];
    for (name, field) in integers {
        class = class.getter(name, move |_, touch| Ok(field(touch.0.get())));
    }
    for (name, field) in numbers {
        class = class.getter(name, move |_, touch| Ok(field(touch.0.get())));
    }
    for (name, field) in points {
        class = class.getter(name, move |_, touch| Ok(Vec2(field(touch.0.get()))));
    }
    class.finish()?;

    let last = Contact { id: 0, state: CANCELLED, taps: 0, at: [0.0; 2], before: [0.0; 2], time: 0.0 };
    let current = api.runtime.add(Touch(Cell::new(last)))?;
    api.value("CurrentTouch", current.to_lua()?)?;
    api.state(Touches { held: Vec::new(), last_ended: last, last_id: 0, current: current.id() });
    api.function("input.touches", |call| {
        let held = call.state::<Touches>().held.clone();
        held.into_iter()
            .map(|(_, contact)| call.runtime.userdata(Touch(Cell::new(contact))))
            .collect::<Result<Vec<_>>>()
    })?;
    api.on_event(deliver);

    // A device lying at rest on its back.
    api.value("Gravity", Vec3([0.0, 0.0, -1.0]))?;
    api.value("UserAcceleration", Vec3([0.0; 3]))?;
    api.value("RotationRate", Vec3([0.0; 3]))
}

impl Touches {
    fn find(&self, finger: Option<u32>) -> Option<usize> {
        self.held.iter().position(|(holder, _)| *holder == finger)
    }

    /// Begins a touch, or moves it if it is down.
    fn put(&mut self, finger: Option<u32>, at: [f64; 2], time: f64) -> Option<Contact> {
        if let Some(index) = self.find(finger) {
            let contact = Some(&mut self.held[index].1).filter(|contact| contact.at != at)?;
            *contact = Contact { state: MOVING, at, before: contact.at, time, ..*contact };
            return Some(*contact);
        }
        let last = self.last_ended;
        let is_near = [0, 1].iter().all(|axis| (at[*axis] - last.at[*axis]).abs() <= TAP_DISTANCE);
        let taps = if is_near && time - last.time <= TAP_SECONDS { last.taps + 1 } else { 1 };
        self.last_id += 1;
        let contact = Contact { id: self.last_id, state: BEGAN, taps, at, before: at, time };
        self.held.push((finger, contact));
        Some(contact)
    }

    fn end(&mut self, finger: Option<u32>, state: i64, time: f64) -> Option<Contact> {
        let (_, contact) = self.held.remove(self.find(finger)?);
        self.last_ended = Contact { state, before: contact.at, time, ..contact };
        Some(self.last_ended)
    }
}

fn deliver(runtime: &Runtime, event: &Event) -> Result<()> {
    let (input, mut touches) = (runtime.state::<Input>(), runtime.state::<Touches>());
    let (mouse, time) = (<[f64; 2]>::from(input.state.mouse), runtime.elapsed_time());
    let is_dragging = touches.find(None).is_some();
    let contacts = match *event {
        Event::Down(Button::MOUSE1) => Vec::from_iter(touches.put(None, mouse, time)),
        Event::Mouse(..) if is_dragging => Vec::from_iter(touches.put(None, mouse, time)),
        Event::Up(Button::MOUSE1) => Vec::from_iter(touches.end(None, ENDED, time)),
        Event::Touch(finger, x, y) if input.state.fingers.contains(&finger) => {
            Vec::from_iter(touches.put(Some(finger), [x, y], time))
        }
        Event::Lift(finger) => Vec::from_iter(touches.end(Some(finger), ENDED, time)),
        Event::Cancel(finger) => Vec::from_iter(touches.end(Some(finger), CANCELLED, time)),
        Event::Focus(false) => {
            touches.held.clone().into_iter().filter_map(|(finger, _)| touches.end(finger, CANCELLED, time)).collect()
        }
        _ => Vec::new(),
    };
    let current = touches.current;
    drop((input, touches));
    match *event {
        Event::Mouse(..) if !is_dragging => gesture(runtime, "hover", mouse, [0.0; 2]),
        Event::Wheel(x, y) => gesture(runtime, "scroll", mouse, [x * POINTS_PER_NOTCH, y * POINTS_PER_NOTCH]),
        _ => contacts.into_iter().try_for_each(|contact| {
            runtime.get(current).0.set(Contact { id: 0, ..contact });
            runtime.callback("touched", runtime.userdata(Touch(Cell::new(contact)))?)
        }),
    }
}

fn gesture(runtime: &Runtime, callback: &str, at: [f64; 2], delta: [f64; 2]) -> Result<()> {
    // These are common words, which only a Codea project is likely to mean as callbacks.
    if !runtime.project().layout.is_codea() || !runtime.lua.globals().raw_get::<mlua::Value>(callback)?.is_function() {
        return Ok(());
    }
    let gesture = runtime.lua.create_table_from([
        ("location", Vec2(at)),
        ("delta", Vec2(delta)),
        ("translation", Vec2(delta)),
    ])?;
    gesture.raw_set("state", MOVING)?;
    runtime.callback(callback, gesture)
}
