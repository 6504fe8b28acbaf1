//! Checks that `-O1` keeps what a shader does. What each pass makes of the IR is under `golden/opt`.

mod cutoffs;
mod generator;
mod guards;
mod oracle;
mod programs;
mod real;
mod text;
mod zeroing;
