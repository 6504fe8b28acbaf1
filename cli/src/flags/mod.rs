//! The flags that several commands share, and that become [`shc::Options`].

mod code;
mod depfile;
mod matrix;
mod source;
pub mod values;

pub use self::code::CodeFlags;
pub use self::depfile::DepfileFlags;
pub use self::matrix::MatrixFlags;
pub use self::source::SourceFlags;
