//! The queries and the formatter on real shaders: the examples, and a sample of the outside corpora.
//!
//! `SHC_PROJECT=DIR` samples the shaders under a folder, with its `wesl.toml`, in the place of both. `SHC_FULL=1`
//! takes all that is otherwise sampled.

mod broken_statement;
mod formatting;
mod random_edits;
mod renaming;
mod subjects;

use std::ops::Range;

fn bytes(span: shc_ide::Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// The line that holds `offset`, with a `$` there.
fn line_at(text: &str, offset: u32) -> String {
    let (before, after) = text.split_at(offset as usize);
    format!("{}${}", before.rsplit('\n').next().unwrap_or_default(), after.lines().next().unwrap_or_default())
}
