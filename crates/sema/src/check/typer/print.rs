//! `debugPrintf`, whose format decides the types of its other arguments.

use shc_base::{Diagnostic, Span, quote};
use shc_frontend::ast::{Expr, ExprId, ExprKind};
use shc_types::{Op, Scalar, Type, TypeId};

use super::Typer;
use super::types::Named;
use crate::check::report::Checked;
use crate::check::type_rules::converts;
use crate::check::typed::Typed;
use crate::program::{NodeKind, Phase};
use crate::{builtins, codes};

/// The conversions, and the type that each prints. One that prints `f32` takes any floating-point type.
const CONVERSIONS: &[(&[&str], Scalar)] = &[
    (&["d", "i"], Scalar::I32),
    (&["u", "o", "x", "X"], Scalar::U32),
    (&["f", "F", "e", "E", "g", "G"], Scalar::F32),
    (&["ld"], Scalar::I64),
    (&["lu", "lx"], Scalar::U64),
];

/// The text and type of each conversion in a format, or the text of one that is ill-formed.
fn conversions(mut format: &str) -> Result<Vec<(&str, Scalar)>, &str> {
    let mut found = Vec::new();
    while let Some(start) = format.find('%') {
        let text = &format[start..];
        if let Some(rest) = text.strip_prefix("%%") {
            format = rest;
            continue;
        }
        let digit = |letter: char| letter.is_ascii_digit();
        let after_width = text[1..].trim_start_matches(digit);
        let letters =
            after_width.strip_prefix('.').map_or(after_width, |precision| precision.trim_start_matches(digit));
        let known = CONVERSIONS
            .iter()
            .find_map(|&(names, scalar)| Some((names.iter().find_map(|name| letters.strip_prefix(name))?, scalar)));
        let Some((rest, scalar)) = known else {
            return Err(&text[..text.len() - letters.len() + letters.chars().next().map_or(0, char::len_utf8)]);
        };
        found.push((&text[..text.len() - rest.len()], scalar));
        format = rest;
    }
    Ok(found)
}

impl Typer<'_> {
    #[cold]
    pub fn print(&mut self, callee: Named<'_>, args: &[ExprId], span: Span) -> Checked<Typed> {
        self.require(builtins::class(Op::DebugPrintf).extension, Op::DebugPrintf.name(), callee.span);
        self.no_template(callee)?;
        let first = args.first().map(|&id| self.ast.exprs[id]);
        let Some(Expr { kind: ExprKind::String(format), span: format_span }) = first else {
            bail!(
                self,
                INVALID_FORMAT,
                first.map_or(span, |first| first.span),
                "the first argument of `debugPrintf` must be a string"
            );
        };
        let wanted = conversions(self.text(format)).map_err(|text| {
            let known = Vec::from_iter(CONVERSIONS.iter().flat_map(|row| row.0).map(|name| format!("%{name}")));
            let error =
                Diagnostic::error(codes::INVALID_FORMAT, format_span, format!("{} is not a conversion", quote(text)));
            self.report.add(
                error
                    .note(format!(
                        "the conversions are {}, each with an optional width and precision",
                        known.join(", ")
                    ))
                    .help("for a percent sign, write `%%`"),
            )
        })?;
        let (count, given) = (wanted.len(), args.len() - 1);
        if count != given {
            let plural = if count == 1 { "" } else { "s" };
            bail!(self, INVALID_FORMAT, span, "this format prints {count} value{plural}, but the call gives {given}");
        }
        let mut operands = Vec::with_capacity(count);
        for (&id, (text, scalar)) in args[1..].iter().zip(wanted) {
            let (value, ty) = (self.value(id)?, TypeId::scalar(scalar));
            operands.push(match (self.store.ty(value.ty), scalar) {
                (Type::Scalar(Scalar::F64), Scalar::F32) => value.operand,
                (Type::Scalar(Scalar::F16), Scalar::F32) => {
                    self.operate(Op::Convert, &[value], ty, value.span)?.operand
                }
                _ if converts(&self.store, value.ty, ty) => self.convert(value, ty)?.operand,
                _ => bail!(
                    self,
                    INVALID_FORMAT,
                    value.span,
                    "{} prints `{scalar}`, but this is {}",
                    quote(text),
                    self.spell(value.ty)
                ),
            });
        }
        let args = self.program.operands.add_all(operands);
        Ok(self.emit(NodeKind::Print { format, args }, TypeId::VOID, Phase::Runtime, span))
    }
}
