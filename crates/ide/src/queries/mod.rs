//! The questions that an editor asks. Offsets and spans count bytes of a file's text, and any offset may be given.

mod completion;
mod describe;
mod fixes;
mod highlights;
mod hints;
mod hover;
mod navigation;
mod problems;
mod rename;
mod signature;
mod symbols;

pub use completion::{Completion, completions};
pub use fixes::{Fix, fixes};
pub use highlights::{Highlight, Highlights, highlights};
pub use hints::{Hint, hints};
pub use hover::{Hover, hover};
pub use navigation::{Reference, definitions, references, references_in_file};
pub use problems::{Problem, problems};
pub use rename::{FileEdits, rename, rename_target};
pub use signature::{Call, Signature, signatures};
pub use symbols::{Symbol, symbols, workspace_symbols};
