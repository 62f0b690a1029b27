//! Keeps ALSA from printing a page of complaints on a machine that has no sound card.

use std::ffi::{c_char, c_int, c_void};
use std::mem;

const RTLD_LAZY: c_int = 1;

/// The file, line, function, error number, format and `va_list` of a message.
type Handler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
type SetHandler = unsafe extern "C" fn(Handler) -> Option<Handler>;

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

extern "C" fn ignore(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char, _: *mut c_void) {}

/// Does nothing where ALSA is not installed.
pub fn silence_this_thread() {
    // SAFETY: both names end in a zero byte, and the library is never closed, so its function stays
    // valid. `SetHandler` is that function's signature, and `ignore` reads none of its arguments.
    unsafe {
        let library = dlopen(c"libasound.so.2".as_ptr(), RTLD_LAZY);
        if library.is_null() {
            return;
        }
        let symbol = dlsym(library, c"snd_lib_error_set_local".as_ptr());
        if let Some(set_handler) = mem::transmute::<*mut c_void, Option<SetHandler>>(symbol) {
            set_handler(ignore);
        }
    }
}
