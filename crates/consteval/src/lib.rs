//! Types, values and constant evaluation for the shc shader compiler.
