//! Diagnostics as C structures.

use std::ffi::{CString, c_char};
use std::ptr;

use shc::{Diagnostic, Label, Location};

use crate::options::SEVERITIES;

#[repr(C)]
pub struct shc_label {
    message: *const c_char,
    file: *const c_char,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

#[repr(C)]
pub struct shc_diagnostic {
    severity: u32,
    code: *const c_char,
    message: *const c_char,
    file: *const c_char,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    help: *const c_char,
    labels: *const shc_label,
    label_count: usize,
    notes: *const *const c_char,
    note_count: usize,
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Owns what the structures point into. Each string and array has its own allocation, which never moves.
#[derive(Default)]
pub struct Storage {
    texts: Vec<Vec<u8>>,
    labels: Vec<Vec<shc_label>>,
    notes: Vec<Vec<*const c_char>>,
}

impl Storage {
    pub fn diagnostic(&mut self, diagnostic: &Diagnostic) -> shc_diagnostic {
        let severity = SEVERITIES.iter().position(|&(_, severity)| severity == Some(diagnostic.severity()));
        let place = |part: fn(&Location) -> u32| diagnostic.location().map_or(0, part);
        let labels = diagnostic.labels().iter().map(|label| self.label(label)).collect();
        let notes = diagnostic.notes().iter().map(|note| self.text(note)).collect();
        shc_diagnostic {
            severity: severity.expect("the table has every severity") as u32,
            code: self.text(diagnostic.code()),
            message: self.text(diagnostic.message()),
            file: diagnostic.file().map_or(ptr::null(), |file| self.text(file)),
            line: place(Location::line),
            column: place(Location::column),
            end_line: place(Location::end_line),
            end_column: place(Location::end_column),
            help: diagnostic.help().map_or(ptr::null(), |help| self.text(help)),
            labels: keep(&mut self.labels, labels),
            label_count: diagnostic.labels().len(),
            notes: keep(&mut self.notes, notes),
            note_count: diagnostic.notes().len(),
        }
    }

    fn label(&mut self, label: &Label) -> shc_label {
        let place = label.location();
        shc_label {
            message: self.text(label.message()),
            file: self.text(place.file()),
            line: place.line(),
            column: place.column(),
            end_line: place.end_line(),
            end_column: place.end_column(),
        }
    }

    fn text(&mut self, text: &str) -> *const c_char {
        keep(&mut self.texts, c_string(text).into_bytes_with_nul()).cast()
    }
}

/// Gives the array's address, or null if it is empty.
fn keep<T>(arrays: &mut Vec<Vec<T>>, array: Vec<T>) -> *const T {
    let start = if array.is_empty() { ptr::null() } else { array.as_ptr() };
    arrays.push(array);
    start
}
