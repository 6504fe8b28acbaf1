//! The variants of the language.

/// Which language a source is read as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// Exactly the specification, and the extensions that the source enables.
    #[default]
    Wgsl,
    /// What wgpu accepts: its extensions need no `enable`, and some of WGSL's errors are warnings.
    Wgpu,
}
