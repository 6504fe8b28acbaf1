//! The form and placement of attributes. What each one means is checked with the thing that it is on.

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Span};
use shc_frontend::ast::{Ast, Attribute, ExprId, ExprKind};
use shc_types::{Extension, spelled};

use super::Typer;
use crate::check::hints::unknown_word;
use crate::check::report::Checked;
use crate::codes;

spelled! {
    pub enum Kind {
        Align = "align",
        Binding = "binding",
        BlendSrc = "blend_src",
        Builtin = "builtin",
        Compute = "compute",
        Const = "const",
        Diagnostic = "diagnostic",
        Fragment = "fragment",
        Group = "group",
        Id = "id",
        Interpolate = "interpolate",
        Invariant = "invariant",
        Location = "location",
        MustUse = "must_use",
        Size = "size",
        SubgroupSize = "subgroup_size",
        Vertex = "vertex",
        WorkgroupSize = "workgroup_size",

        AnyHit = "any_hit",
        ClosestHit = "closest_hit",
        Coherent = "coherent",
        EarlyDepthTest = "early_depth_test",
        IncomingPayload = "incoming_payload",
        Mesh = "mesh",
        Miss = "miss",
        Payload = "payload",
        PerPrimitive = "per_primitive",
        RayGeneration = "ray_generation",
        Task = "task",
        Volatile = "volatile",
    }
}

impl Kind {
    /// The fewest and the most arguments.
    pub fn arity(self) -> (usize, usize) {
        match self {
            Self::Compute | Self::Const | Self::Fragment | Self::Invariant | Self::MustUse | Self::Vertex => (0, 0),
            Self::Task | Self::RayGeneration | Self::AnyHit | Self::ClosestHit | Self::Miss => (0, 0),
            Self::Coherent | Self::Volatile | Self::PerPrimitive => (0, 0),
            Self::Builtin | Self::Interpolate => (1, 2),
            Self::Diagnostic => (2, 2),
            Self::WorkgroupSize => (1, 3),
            Self::Align | Self::Binding | Self::BlendSrc | Self::Group | Self::Id | Self::Location | Self::Size => {
                (1, 1)
            }
            Self::SubgroupSize | Self::EarlyDepthTest | Self::IncomingPayload | Self::Mesh | Self::Payload => (1, 1),
        }
    }

    pub fn extension(self) -> Option<Extension> {
        match self {
            Self::BlendSrc => Some(Extension::DualSourceBlending),
            Self::SubgroupSize => Some(Extension::SubgroupSizeControl),
            Self::Task | Self::Mesh | Self::Payload | Self::PerPrimitive => Some(Extension::MeshShader),
            Self::RayGeneration | Self::AnyHit | Self::ClosestHit | Self::Miss | Self::IncomingPayload => {
                Some(Extension::RayPipeline)
            }
            Self::Coherent | Self::Volatile | Self::EarlyDepthTest => Some(Extension::Wgpu),
            Self::Align
            | Self::Binding
            | Self::Builtin
            | Self::Compute
            | Self::Const
            | Self::Diagnostic
            | Self::Fragment => None,
            Self::Group
            | Self::Id
            | Self::Interpolate
            | Self::Invariant
            | Self::Location
            | Self::MustUse
            | Self::Size => None,
            Self::Vertex | Self::WorkgroupSize => None,
        }
    }

    /// The others take words that only look like names, and do not resolve to declarations.
    pub fn takes_expressions(self) -> bool {
        !matches!(self, Self::Builtin | Self::Interpolate | Self::Diagnostic | Self::EarlyDepthTest)
    }
}

/// The attributes on one thing, each known to be allowed there and to have a right number of arguments.
pub struct Attributes<'a> {
    ast: &'a Ast,
    by_kind: [Option<Id<Attribute>>; Kind::ALL.len()],
}

impl<'a> Attributes<'a> {
    #[inline]
    pub fn get(&self, kind: Kind) -> Option<Applied<'a>> {
        let attribute = &self.ast.attributes[self.by_kind[kind as usize]?];
        Some(Applied { kind, args: &self.ast.expr_lists[attribute.args.unwrap_or_default()], span: attribute.span })
    }
}

#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub kind: Kind,
    pub args: &'a [ExprId],
    pub span: Span,
}

impl<'a> Typer<'a> {
    /// `place` names what the attributes are on, for messages.
    #[inline]
    pub fn attributes(&mut self, list: List<Attribute>, allowed: &[Kind], place: &str) -> Checked<Attributes<'a>> {
        let mut attributes = Attributes { ast: self.ast, by_kind: [None; Kind::ALL.len()] };
        for id in list.ids() {
            let kind = self.attribute_kind(&self.ast.attributes[id], allowed, place)?;
            if let Some(first) = attributes.by_kind[kind as usize].replace(id).filter(|_| kind != Kind::Diagnostic) {
                let [first, second] = [first, id].map(|id| self.ast.attributes[id].span);
                let error = Diagnostic::error(codes::INVALID_ATTRIBUTE, second, format!("`@{kind}` is repeated"));
                return Err(self.report.add(error.label(first, "first given here")));
            }
        }
        Ok(attributes)
    }

    fn attribute_kind(&mut self, attribute: &Attribute, allowed: &[Kind], place: &str) -> Checked<Kind> {
        let (name, span) = (self.text(attribute.name), attribute.span);
        let Some(kind) = Kind::from_name(name) else {
            let known = allowed.iter().filter(|kind| self.offered().allow(kind.extension())).map(|kind| kind.name());
            return Err(self.report.add(unknown_word("attribute", name, span, known.collect())));
        };
        if !allowed.contains(&kind) {
            bail!(self, INVALID_ATTRIBUTE, span, "`@{kind}` cannot be applied to {place}");
        }
        if let Some(extension) = kind.extension() {
            self.require(extension, &format!("@{kind}"), span);
        }
        match (kind.arity(), attribute.args.map(List::len)) {
            ((0, 0), None) => Ok(kind),
            ((0, 0), Some(_)) => bail!(self, INVALID_ATTRIBUTE, span, "`@{kind}` takes no arguments or parentheses"),
            ((fewest, most), Some(count)) if (fewest..=most).contains(&count) => Ok(kind),
            ((1, 1), _) => bail!(self, INVALID_ATTRIBUTE, span, "`@{kind}` takes one argument"),
            ((2, 2), _) => bail!(self, INVALID_ATTRIBUTE, span, "`@{kind}` takes two arguments"),
            ((fewest, most), _) => bail!(self, INVALID_ATTRIBUTE, span, "`@{kind}` takes {fewest} to {most} arguments"),
        }
    }

    /// The value of an attribute that takes one non-negative const integer, if it is there.
    #[inline]
    pub fn number(&mut self, attributes: &Attributes<'_>, kind: Kind) -> Checked<Option<(u32, Span)>> {
        attributes.get(kind).map(|applied| self.number_argument(applied)).transpose()
    }

    fn number_argument(&mut self, Applied { kind, args, span }: Applied<'_>) -> Checked<(u32, Span)> {
        let argument = self.integer(args[0])?;
        let value = self.require_const(argument, "an attribute's argument")?;
        match self.store.integer(value).map(u32::try_from) {
            Some(Ok(number)) => Ok((number, span)),
            _ => bail!(self, OUT_OF_RANGE, argument.span, "the argument of `@{kind}` must not be negative"),
        }
    }

    /// Reads an argument that is one of a fixed set of words, such as the name of a built-in value.
    pub fn word<T: Copy>(&mut self, id: ExprId, what: &str, all: &[T], name: impl Fn(T) -> &'static str) -> Checked<T> {
        self.gated_word(id, what, all, name, |_| None)
    }

    /// As [`Self::word`], where an error lists no word whose `extension` is unfamiliar and off. It requires none.
    pub fn gated_word<T: Copy>(
        &mut self,
        id: ExprId,
        what: &str,
        all: &[T],
        name: impl Fn(T) -> &'static str,
        extension: impl Fn(T) -> Option<Extension>,
    ) -> Checked<T> {
        let text = match self.ast.exprs[id].kind {
            ExprKind::Name(symbol) => self.text(symbol),
            ExprKind::Error => return Err(self.hole()),
            _ => bail!(self, INVALID_ATTRIBUTE, self.span(id), "expected the bare name of the {what} here"),
        };
        all.iter().copied().find(|&word| name(word) == text).ok_or_else(|| {
            let known = all.iter().copied().filter(|&word| self.offered().allow(extension(word))).map(&name).collect();
            self.report.add(unknown_word(what, text, self.span(id), known))
        })
    }
}
