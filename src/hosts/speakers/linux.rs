//! What Linux's sound libraries need if they are to be asked again and again for speakers that are not there.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem;
use std::ptr::{null, null_mut};

type Object = *mut c_void;

/// The file, line, function, error number, format and `va_list` of a message.
type AlsaHandler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
type JackHandler = extern "C" fn(*const c_char);

const PA_CONTEXT_NOAUTOSPAWN: c_int = 1;
const PA_CONTEXT_READY: c_int = 4;

/// A function of a library, if that is installed.
///
/// # Safety
/// `F` must be a function pointer with the function's own signature.
unsafe fn function<F>(library: &CStr, name: &CStr) -> Option<F> {
    // SAFETY: both names end in a zero byte, and the library is never closed, so its function stays valid.
    unsafe {
        let library = libc::dlopen(library.as_ptr(), libc::RTLD_LAZY);
        let symbol = if library.is_null() { null_mut() } else { libc::dlsym(library, name.as_ptr()) };
        (!symbol.is_null()).then(|| mem::transmute_copy(&symbol))
    }
}

/// Keeps ALSA from printing a page of complaints, from this thread, on a machine that has no sound card.
pub fn silence_alsa() {
    extern "C" fn ignore(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char, _: *mut c_void) {}
    type Set = unsafe extern "C" fn(AlsaHandler) -> Option<AlsaHandler>;
    // SAFETY: `Set` is the function's signature, and `ignore` reads none of its arguments.
    unsafe { function::<Set>(c"libasound.so.2", c"snd_lib_error_set_local").map(|set| set(ignore)) };
}

/// The same for JACK, when its server is not running.
pub fn silence_jack() {
    extern "C" fn ignore(_: *const c_char) {}
    type Set = unsafe extern "C" fn(JackHandler);
    // SAFETY: `Set` is the function's signature, and `ignore` does not read its argument.
    unsafe { function::<Set>(c"libjack.so.0", c"jack_set_error_function").map(|set| set(ignore)) };
}

/// Whether a PulseAudio or PipeWire server answers. miniaudio cannot be asked: each time that none does, it leaks a
/// context, and with it a file descriptor.
pub fn pulse_answers() -> bool {
    Pulse::load().is_some_and(|pulse| pulse.answers())
}

struct Pulse {
    mainloop_new: unsafe extern "C" fn() -> Object,
    mainloop_get_api: unsafe extern "C" fn(Object) -> Object,
    mainloop_iterate: unsafe extern "C" fn(Object, c_int, *mut c_int) -> c_int,
    mainloop_free: unsafe extern "C" fn(Object),
    context_new: unsafe extern "C" fn(Object, *const c_char) -> Object,
    context_connect: unsafe extern "C" fn(Object, *const c_char, c_int, *const c_void) -> c_int,
    context_get_state: unsafe extern "C" fn(Object) -> c_int,
    context_disconnect: unsafe extern "C" fn(Object),
    context_unref: unsafe extern "C" fn(Object),
}

impl Pulse {
    fn load() -> Option<Self> {
        let library = c"libpulse.so.0";
        // SAFETY: each field has the signature of the function that it is named for.
        unsafe {
            Some(Self {
                mainloop_new: function(library, c"pa_mainloop_new")?,
                mainloop_get_api: function(library, c"pa_mainloop_get_api")?,
                mainloop_iterate: function(library, c"pa_mainloop_iterate")?,
                mainloop_free: function(library, c"pa_mainloop_free")?,
                context_new: function(library, c"pa_context_new")?,
                context_connect: function(library, c"pa_context_connect")?,
                context_get_state: function(library, c"pa_context_get_state")?,
                context_disconnect: function(library, c"pa_context_disconnect")?,
                context_unref: function(library, c"pa_context_unref")?,
            })
        }
    }

    fn answers(&self) -> bool {
        // SAFETY: each object is used only if it is not null, on this thread, and is freed last, the context first.
        unsafe {
            let mainloop = (self.mainloop_new)();
            if mainloop.is_null() {
                return false;
            }
            let context = (self.context_new)((self.mainloop_get_api)(mainloop), c"sconce".as_ptr());
            let mut ready = false;
            if !context.is_null() {
                let state = || (self.context_get_state)(context);
                if (self.context_connect)(context, null(), PA_CONTEXT_NOAUTOSPAWN, null()) >= 0 {
                    // The states below this one are the steps of connecting, and those above are failures.
                    while state() < PA_CONTEXT_READY && (self.mainloop_iterate)(mainloop, 1, null_mut()) >= 0 {}
                }
                ready = state() == PA_CONTEXT_READY;
                (self.context_disconnect)(context);
                (self.context_unref)(context);
            }
            (self.mainloop_free)(mainloop);
            ready
        }
    }
}
