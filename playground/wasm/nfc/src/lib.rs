//! Stands in for the crate of this name, whose tables are 50 KB of the download. The browser has
//! them already.

/// Unicode promises that NFC makes a text at most this many times as long.
const GROWTH: usize = 3;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Rewrites `length` bytes of UTF-8 in place, within `capacity`, and gives the new length.
    fn normalize(text: *mut u8, length: usize, capacity: usize) -> usize;
}

pub trait UnicodeNormalization {
    fn nfc(&self) -> std::vec::IntoIter<char>;
}

impl UnicodeNormalization for str {
    fn nfc(&self) -> std::vec::IntoIter<char> {
        let mut bytes: Vec<u8> = self.into();
        bytes.resize(self.len() * GROWTH, 0);
        // SAFETY: the worker touches no more than `capacity` bytes.
        let length = unsafe { normalize(bytes.as_mut_ptr(), self.len(), bytes.len()) };
        let characters: Vec<char> = String::from_utf8_lossy(&bytes[..length]).chars().collect();
        characters.into_iter()
    }
}
