//! `shc lsp`, driven over its standard streams as an editor drives it.

mod buffers;
mod editor;
mod features;
mod protocol;
mod settings;
