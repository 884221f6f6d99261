//! The two functions that the module imports from the worker. They are declared by hand, since two do not justify a
//! bindings generator.

use serde_json::Value;

#[allow(unsafe_code)]
#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Copies at most `len` bytes of the request to `start`.
    fn take_request(start: *mut u8, len: usize);
    /// Reads `len` bytes of JSON from `start`, and retains no reference to them.
    fn give_message(start: *const u8, len: usize);
}

#[allow(unsafe_code)]
pub(crate) fn receive_request(len: usize) -> Vec<u8> {
    let mut request = vec![0; len];
    // SAFETY: the worker writes only within the vector.
    unsafe { take_request(request.as_mut_ptr(), request.len()) };
    request
}

#[allow(unsafe_code)]
pub(crate) fn send_message(message: &Value) {
    let text = message.to_string();
    // SAFETY: the worker only reads the text, which outlives the call.
    unsafe { give_message(text.as_ptr(), text.len()) };
}
