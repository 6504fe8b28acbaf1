//! The two parsers that are generated from the grammar.
//!
//! Recursive ascent takes less than half the instructions, so it reads nearly every shader. The table-driven
//! parser keeps its stack on the heap and knows exactly which tokens would fit, so it reads sources that nest
//! deeply, and all that follows a syntax error.

use lalrpop_util::{ParseError, lalrpop_mod};

use super::builder::{At, Builder};

lalrpop_mod!(recursive_ascent);
lalrpop_mod!(table_driven);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parser {
    RecursiveAscent,
    TableDriven,
}

impl Parser {
    /// Fails with the index of the token that does not fit, and from the table-driven parser the grammar's names
    /// for those that would.
    pub fn run(self, mut builder: Builder) -> Result<(), (usize, Vec<String>)> {
        let tokens = builder.tokens;
        let terminals = tokens.iter().enumerate().map(|(at, token)| ((), (token.kind, at as At), ()));
        let result = match self {
            Self::RecursiveAscent => recursive_ascent::ModuleParser::new().parse(&mut builder, terminals),
            Self::TableDriven => table_driven::ModuleParser::new().parse(&mut builder, terminals),
        };
        let without_error = |mut expected: Vec<String>| {
            expected.retain(|name| name != "\"error\"");
            expected
        };
        result.map_err(|error| match error {
            ParseError::UnrecognizedToken { token: (_, (_, at), _), expected } => {
                (at as usize, without_error(expected))
            }
            ParseError::UnrecognizedEof { expected, .. } => (tokens.len(), without_error(expected)),
            _ => (tokens.len(), Vec::new()),
        })
    }
}
