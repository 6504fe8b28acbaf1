//! Why an evaluation failed.

use std::fmt::{self, Display, Formatter};

use shc_types::{Family, Op, Scalar, TypeId};

use crate::number::{max_float, max_int, min_int};
use crate::{Store, ValueId};

/// A shader-creation or pipeline-creation error from evaluating an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EvalError(Box<Message>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Message(String);

impl Display for EvalError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.0)
    }
}

impl std::error::Error for EvalError {}

/// The cause alone. Folding discards it, so words are put to it only for an [`EvalError`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    /// The operation is not `@const`, or the arguments fit none of its overloads.
    Unsupported,
    Overflow(Scalar),
    Unrepresentable(Scalar),
    NotFinite,
    DivisionByZero,
    /// Completes "is undefined: ...".
    Domain(&'static str),
    /// Names an argument, or a sum of them, and the largest value it may have.
    Above(&'static str, u16),
    /// Names an argument that must be from zero up to the given value.
    Outside(&'static str, u16),
}

impl EvalError {
    /// `subject` is the value or expression at fault.
    #[cold]
    pub(crate) fn new(subject: impl Display, fault: Fault) -> Self {
        Self(Box::new(Message(match fault {
            Fault::Unsupported => format!("{subject} cannot be evaluated before the shader runs"),
            Fault::Overflow(scalar) => format!("{subject} overflows {scalar}"),
            Fault::Unrepresentable(scalar) => format!("{subject} does not fit in {scalar}, {}", range(scalar)),
            Fault::NotFinite => format!("{subject} gives an infinity or a NaN"),
            Fault::DivisionByZero => format!("{subject} divides by zero"),
            Fault::Domain(rule) => format!("{subject} is undefined: {rule}"),
            Fault::Above(what, most) => format!("{subject} is out of range: {what} must be at most {most}"),
            Fault::Outside(what, most) => format!("{subject} is out of range: {what} must be from 0 to {most}"),
        })))
    }

    /// Blames an operation, spelled as in WGSL with `_` for each argument that is not known.
    #[cold]
    pub(crate) fn of_call(store: &Store, op: Op, result: TypeId, args: &[Option<ValueId>], fault: Fault) -> Self {
        let spell = |arg: &Option<ValueId>| arg.map_or("_".into(), |value| store.display_value(value).to_string());
        let args: Vec<String> = args.iter().take(4).map(spell).collect();

        let subject = match (op, &args[..]) {
            (_, [value]) if matches!(fault, Fault::Unrepresentable(_)) => value.clone(),
            (Op::Construct | Op::Convert, _) => format!("{}({})", store.display(result), args.join(", ")),
            (Op::Bitcast, _) => format!("bitcast<{}>({})", store.display(result), args.join(", ")),
            (_, [left, right]) if op.family() == Family::Operator => format!("{left} {op} {right}"),
            _ => format!("{}({})", if op == Op::Negate { "-" } else { op.name() }, args.join(", ")),
        };
        Self::new(subject, fault)
    }
}

fn range(scalar: Scalar) -> String {
    if scalar.is_float() {
        format!("whose largest magnitude is {:?}", max_float(scalar))
    } else {
        format!("whose range is {} to {}", min_int(scalar), max_int(scalar))
    }
}
