//! The WGSL and WESL parser of the shc shader compiler.
