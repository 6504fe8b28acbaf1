//! Building one shader under many sets of definitions.
//!
//! A [`Matrix`] describes the sets. A build reports which definitions it consulted, and its result then stands for
//! every permutation that differs only in others, so those are never compiled.
//!
//! ```
//! use shc::permute::Matrix;
//!
//! let source = "
//!     @fragment fn main() -> @location(0) vec4f {
//!         @if(FOG) return vec4f(constants::DENSITY);
//!         @else return vec4f();
//!     }";
//! let options = shc::Options::default().wesl(true).cache(shc::SourceCache::new()); // parse once
//! let matrix = Matrix::new().flag("FOG").flag("SHADOWS").values("DENSITY", [0.25, 0.5]);
//!
//! let (mut pending, mut modules) = (vec![matrix.permutations()?], Vec::new());
//! while let Some(permutations) = pending.pop() {
//!     let options = permutations.first().options(&options);
//!     let shader = shc::check(source, &options)?;
//!     let (alike, others) = permutations.split(shader.consulted_definitions());
//!     modules.push((alike, shader.compile(&options)?));
//!     pending.extend(others);
//! }
//! assert_eq!(modules.iter().map(|(alike, _)| alike.iter().len()).sum::<usize>(), 8);
//! # Ok::<(), shc::Error>(())
//! ```

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shc_base::{Sort, quote};

use crate::{Define, Diagnostic, Error, ErrorKind, Options, codes};

/// The most permutations that a [`Matrix`] may have, before any are excluded.
pub const MAX_PERMUTATIONS: usize = 1 << 16;

type Definitions = Vec<(String, Define)>;

/// Sets of definitions: each listed set, with each value of each flag.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Matrix {
    listed: Vec<Definitions>,
    axes: Vec<(String, Vec<Define>)>,
    excluded: Vec<Definitions>,
}

impl Matrix {
    /// A matrix of one permutation, which defines nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Builds with a flag off and on.
    pub fn flag(self, name: impl Into<String>) -> Self {
        self.values(name, [false, true])
    }

    /// Builds once with each value of a definition.
    pub fn values(mut self, name: impl Into<String>, values: impl IntoIterator<Item = impl Into<Define>>) -> Self {
        self.axes.push((name.into(), values.into_iter().map(Into::into).collect()));
        self
    }

    /// Builds with these definitions together. Each call lists one more alternative.
    pub fn list(mut self, definitions: impl IntoIterator<Item = (impl Into<String>, impl Into<Define>)>) -> Self {
        self.listed.push(owned(definitions));
        self
    }

    /// Leaves out the permutations that have all of these values. A name that one does not define counts as false.
    pub fn exclude(mut self, definitions: impl IntoIterator<Item = (impl Into<String>, impl Into<Define>)>) -> Self {
        self.excluded.push(owned(definitions));
        self
    }

    /// The permutations that are not excluded.
    ///
    /// It fails if there are none or too many, if a name varies in two ways, if a permutation comes twice, or if an
    /// exclusion can match nothing.
    pub fn permutations(&self) -> Result<Permutations, Error> {
        let lengths = self.axes.iter().map(|(_, values)| values.len());
        let count = lengths.fold(self.listed.len().max(1), usize::saturating_mul);
        if count > MAX_PERMUTATIONS {
            return Err(invalid(format!(
                "the matrix has more than {MAX_PERMUTATIONS} permutations, which is the limit"
            )));
        }
        let columns = self.columns(count)?;
        let exclusions = self.excluded.iter().map(|values| values.iter().map(|value| test(&columns, value)).collect());
        let exclusions: Vec<Vec<_>> = exclusions.collect::<Result<_, _>>()?;
        let is_excluded = |index| {
            let holds = |&(column, value): &(&Column, Define)| column.value(index).unwrap_or(false.into()) == value;
            exclusions.iter().any(|tests| tests.iter().all(holds))
        };
        let indices = Vec::from_iter((0..count as u32).filter(|&index| !is_excluded(index)));
        if indices.is_empty() {
            return Err(invalid("the matrix has no permutation left to build".into()));
        }
        Ok(Permutations { columns: columns.into(), indices })
    }

    /// Permutations are numbered as nested loops would meet them, with the listed sets outermost.
    fn columns(&self, count: usize) -> Result<Vec<Column>, Error> {
        let (mut columns, mut stride) = (Vec::<Column>::new(), count / self.listed.len().max(1));
        for (row, definitions) in self.listed.iter().enumerate() {
            for (name, value) in definitions {
                let at = columns.iter().position(|column| column.name == *name).unwrap_or_else(|| {
                    columns.push(Column { name: name.clone(), values: vec![None; self.listed.len()], stride });
                    columns.len() - 1
                });
                columns[at].values[row] = Some(*value);
            }
        }
        let listed = |row: usize| Vec::from_iter(columns.iter().map(|column| column.values[row].map(Define::bits)));
        if FxHashSet::from_iter((0..self.listed.len()).map(listed)).len() < self.listed.len() {
            return Err(invalid("one set of definitions is listed twice".into()));
        }
        for (name, values) in &self.axes {
            if FxHashSet::from_iter(values.iter().map(|value| value.bits())).len() < values.len() {
                return Err(invalid(format!("{} is given one value twice", quote(name))));
            }
            if columns.iter().any(|column| column.name == *name) {
                return Err(invalid(format!("{} is permuted twice", quote(name))));
            }
            stride /= values.len().max(1);
            columns.push(Column { name: name.clone(), values: values.iter().copied().map(Some).collect(), stride });
        }
        Ok(columns)
    }
}

fn owned(definitions: impl IntoIterator<Item = (impl Into<String>, impl Into<Define>)>) -> Definitions {
    definitions.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
}

/// One part of an exclusion, with the column that it looks at.
fn test<'a>(columns: &'a [Column], (name, value): &(String, Define)) -> Result<(&'a Column, Define), Error> {
    let can_match = |column: &&Column| column.values.iter().any(|other| other.unwrap_or(false.into()) == *value);
    let column = columns.iter().find(|column| column.name == *name).filter(can_match);
    let unmatched =
        || invalid(format!("an exclusion has {}, but no permutation does", quote(&format!("{name}={value}"))));
    column.map(|column| (column, *value)).ok_or_else(unmatched)
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Rejected, vec![Diagnostic::error(codes::INVALID_OPTION, message)])
}

/// The values that one name takes.
#[derive(Debug)]
struct Column {
    name: String,
    values: Vec<Option<Define>>,
    /// How many permutations in a row have each value.
    stride: usize,
}

impl Column {
    fn value(&self, index: u32) -> Option<Define> {
        self.values[index as usize / self.stride % self.values.len()]
    }
}

/// Some of a matrix's permutations, in its order. There is always at least one.
#[derive(Clone, Debug)]
pub struct Permutations {
    columns: Arc<[Column]>,
    indices: Vec<u32>,
}

impl Permutations {
    /// The one to build next.
    pub fn first(&self) -> Permutation<'_> {
        Permutation { columns: &self.columns, index: self.indices[0] }
    }

    /// Each permutation, in the matrix's order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Permutation<'_>> {
        self.indices.iter().map(|&index| Permutation { columns: &self.columns, index })
    }

    /// Divides the permutations, given the definitions that a build of the [first](Self::first) consulted. Returns those
    /// that share its result, and the others in groups.
    ///
    /// No two groups would repeat a build, so threads can take one each.
    pub fn split(self, consulted: &[String]) -> (Self, Vec<Self>) {
        let Self { columns, indices } = self;
        let consulted = consulted.iter().filter_map(|name| columns.iter().find(|column| column.name == *name));
        let key = |column: &Column, index| column.value(index).map(Define::bits);
        let built = Vec::from_iter(consulted.map(|column| (column, key(column, indices[0]))));
        // Two builds go the same way until they consult a name on which they differ, so that name tells groups apart.
        let mut groups = FxHashMap::<_, Vec<u32>>::default();
        for index in indices {
            let parting = built.iter().position(|&(column, value)| key(column, index) != value);
            groups.entry(parting.map(|at| (at, key(built[at].0, index)))).or_default().push(index);
        }
        let mut groups = Vec::from_iter(groups);
        groups.order_by(|&(parting, _)| parting);
        let mut groups = groups.into_iter().map(|(_, indices)| Self { columns: columns.clone(), indices });
        (groups.next().expect("the first permutation parts from itself nowhere, which sorts first"), groups.collect())
    }
}

/// One set of definitions.
#[derive(Clone, Copy, Debug)]
pub struct Permutation<'a> {
    columns: &'a [Column],
    index: u32,
}

impl<'a> Permutation<'a> {
    /// Its place in the matrix, where excluded permutations count too.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The names and their values, in the order that the matrix was given them.
    pub fn definitions(self) -> impl Iterator<Item = (&'a str, Define)> {
        self.columns.iter().filter_map(move |column| Some((column.name.as_str(), column.value(self.index)?)))
    }

    /// The options with these definitions added.
    pub fn options(self, options: &Options) -> Options {
        self.definitions().fold(options.clone(), |options, (name, value)| options.define(name, value))
    }
}
