//! Ray queries and the builtins of a ray tracing pipeline.

use shc_base::{Diagnostic, Span};
use shc_frontend::ast::ExprId;
use shc_types::{Extension, Op, Type, TypeId};

use super::Typer;
use crate::builtins::Pattern;
use crate::check::report::Checked;
use crate::check::typed::Typed;
use crate::codes;
use crate::program::NodeKind;

impl Typer<'_> {
    /// Whether the template list of a `ray_query` or an `acceleration_structure` asks for vertex return.
    pub fn ray_flag(&mut self, flag: Option<&ExprId>) -> Checked<bool> {
        let Some(&flag) = flag else { return Ok(false) };
        let name = self.word(flag, "flag", &["vertex_return"], |name| name)?;
        self.require(Extension::VertexReturn, name, self.span(flag));
        Ok(true)
    }

    #[inline(never)]
    pub fn ray_call(&mut self, op: Op, args: &mut [Typed], span: Span) -> Checked<Typed> {
        let signature = self.bind(op, args, span)?;
        for (arg, (_, pattern)) in args.iter().zip(signature.params()) {
            if matches!(pattern, Pattern::PayloadPointer)
                && !matches!(self.origins.of(&self.program, arg.node()), NodeKind::Global(_))
            {
                let message = "a payload must be a whole variable, not a part of one or a parameter";
                return Err(self.report.add(
                    Diagnostic::error(codes::INVALID_ACCESS, arg.span, message)
                        .help("write `&` and the variable's name"),
                ));
            }
        }
        if let (Op::RayQueryInitialize, [query, scene, _]) = (op, &*args)
            && self.store.pointee(query.ty).map(|ty| self.store.ty(ty)) == Some(Type::RayQuery { vertex_return: true })
            && self.store.ty(scene.ty) == (Type::AccelerationStructure { vertex_return: false })
        {
            bail!(
                self,
                TYPE_MISMATCH,
                scene.span,
                "a `ray_query<vertex_return>` needs an `acceleration_structure<vertex_return>`"
            );
        }
        let ty = signature.result_type(&mut self.store, args[0].ty, TypeId::VOID);
        self.operate(op, args, ty, span)
    }
}
