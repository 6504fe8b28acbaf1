//! Properties of the whole compiler. Random inputs are seeded.

mod constants;
mod output_size;
mod tokens;
