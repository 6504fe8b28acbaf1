//! What shc's end-to-end suites share. This crate is internal and is not published; see `docs/testing.md`.

pub mod builds;
pub mod corpus;
pub mod gpu;
pub mod interpreter;
pub mod tools;

/// Runs the manual's examples as tests. They are not in the `shc` crate, since its package has no manual.
#[cfg(doctest)]
#[doc = concat!(include_str!("../../docs/library.md"), include_str!("../../docs/migrating.md"))]
struct Manual;

use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

/// What went wrong in one case, as text for a report.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The outcome of one case.
pub type Result<T = ()> = std::result::Result<T, Failure>;

/// The stack that the library promises to stay within.
const STACK_BYTES: usize = 2 << 20;

/// The root of the checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is a folder of the workspace")
}

/// Whether an environment variable is set to something other than nothing, `0` or `false`.
pub fn switch(name: &str) -> bool {
    env::var_os(name).is_some_and(|value| !["", "0", "false"].iter().any(|off| value == *off))
}

/// The text of `SHC_ONLY`, which narrows a table of cases to those whose names contain it.
pub fn only() -> Option<String> {
    env::var("SHC_ONLY").ok().filter(|text| !text.is_empty())
}

/// Those of `cases` that [`only`] selects. It panics if there are none, since a test of nothing cannot fail.
pub fn select<T>(cases: impl IntoIterator<Item = T>, name: impl Fn(&T) -> String) -> Vec<T> {
    let filter = only();
    let is_chosen = |case: &T| filter.as_ref().is_none_or(|filter| name(case).contains(filter));
    let chosen: Vec<_> = cases.into_iter().filter(is_chosen).collect();
    match filter {
        _ if !chosen.is_empty() => chosen,
        Some(filter) => panic!("SHC_ONLY={filter} selects no case of this test; name the test that has the case, too"),
        None => panic!("this test has no cases"),
    }
}

/// Runs `test` on each item, on every core, and returns the outcomes in order. A panic fails its item alone.
pub fn run_each<T: Sync, R: Send>(items: &[T], test: impl Fn(&T) -> Result<R> + Sync) -> Vec<Result<R>> {
    let next = AtomicUsize::new(0);
    let guarded =
        |item| panic::catch_unwind(AssertUnwindSafe(|| test(item))).unwrap_or_else(|_| Err("panicked".into()));
    let work = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claims.map_while(|index| Some((index, guarded(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut outcomes: Vec<_> = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).expect("a thread");
        let workers: Vec<_> = (0..thread::available_parallelism().map_or(1, NonZero::get)).map(spawn).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("panics are caught")).collect()
    });
    outcomes.sort_by_key(|(index, _)| *index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

/// Runs a table of named cases as [`run_each`] does, narrowed by [`select`], and panics with all the failures.
pub fn assert_each<T: Sync>(cases: &[T], name: impl Fn(&T) -> String, test: impl Fn(&T) -> Result + Sync) {
    let chosen = select(cases, |case| name(case));
    let outcomes = chosen.iter().zip(run_each(&chosen, |case| test(case)));
    let failures: Vec<_> =
        outcomes.filter_map(|(case, outcome)| Some(format!("{}: {}", name(case), outcome.err()?))).collect();
    assert!(failures.is_empty(), "{} of {} cases failed\n\n{}", failures.len(), chosen.len(), failures.join("\n\n"));
}

/// Returns early with a [`Failure`] unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => return Err(format!($($message)+).into()),
        }
    };
}

/// A value with a little-endian form, as buffers and SPIR-V files hold it.
pub trait Scalar: Copy {
    /// Its size in bytes.
    const SIZE: usize;
    /// Appends its bytes.
    fn write(self, bytes: &mut Vec<u8>);
    /// Reads it from exactly [`Self::SIZE`] bytes.
    fn read(bytes: &[u8]) -> Self;
}

macro_rules! scalars {
    ($($ty:ty),*) => {$(
        impl Scalar for $ty {
            const SIZE: usize = size_of::<Self>();

            fn write(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("a whole scalar"))
            }
        }
    )*};
}

scalars!(u8, i8, u16, i16, u32, i32, u64, i64, half::f16, f32, f64);

/// The bytes of `values`.
pub fn to_bytes<T: Scalar>(values: &[T]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(values.len() * T::SIZE);
    values.iter().for_each(|value| value.write(&mut bytes));
    bytes
}

/// The values in `bytes`.
pub fn from_bytes<T: Scalar>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(T::SIZE).map(T::read).collect()
}
