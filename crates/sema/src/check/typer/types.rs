//! Expressions that denote types.

use shc_base::{Diagnostic, Span, Symbol};
use shc_frontend::ast::{Ast, ExprId, ExprKind};
use shc_types::{Access, AddressSpace, Count, Extension, Scalar, Scalars, SizeId, TextureClass, Type, TypeId};

use super::Typer;
use crate::check::report::Checked;
use crate::check::scope::Entity;
use crate::check::type_rules::{check_texture_access, is_nestable, is_viewable, override_size};
use crate::known_arguments::check_size;
use crate::predeclared::{Generator, Predeclared};
use crate::program::{Node, NodeKind, Size, Use};
use crate::{codes, limits};

/// A name and its template arguments.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub symbol: Symbol,
    pub entity: Entity,
    pub args: &'a [ExprId],
    pub span: Span,
}

impl<'a> Typer<'a> {
    /// Resolves an expression that must be a name, with or without a template list.
    #[inline(always)]
    pub fn named(&mut self, id: ExprId, wanted: &str) -> Checked<Named<'a>> {
        let (ast, id) = (self.ast, without_parentheses(self.ast, id));
        let span = ast.exprs[id].span;
        let (symbol, args) = match ast.exprs[id].kind {
            ExprKind::Name(symbol) => (symbol, &[][..]),
            ExprKind::Templated { name, args } => (name, &ast.expr_lists[args]),
            ExprKind::Error => return Err(self.hole()),
            _ => bail!(self, WRONG_KIND, span, "expected {wanted}, but this is a value"),
        };
        let entity = self.lookup(symbol, span);
        if self.record.is_some() {
            self.record_name(id, symbol);
        }
        Ok(Named { symbol, entity: entity?, args, span })
    }

    pub fn type_expression(&mut self, id: ExprId) -> Checked<TypeId> {
        let named = self.named(id, "a type")?;
        let ty = self.named_type(named)?;
        if let Some(record) = &mut self.record {
            record.expressions[id].ty = Some(ty);
        }
        Ok(ty)
    }

    #[inline]
    pub fn named_type(&mut self, named: Named<'_>) -> Checked<TypeId> {
        let ty = match named.entity {
            Entity::Predeclared(Predeclared::Generic(generator)) => return self.generate(generator, named),
            Entity::Predeclared(Predeclared::Numeric(ty)) => {
                if let Some(extension) = ty.component().and_then(|scalar| scalar.info().extension) {
                    self.require(extension, self.text(named.symbol), named.span);
                }
                ty
            }
            Entity::Predeclared(found @ Predeclared::RayStruct(which)) => {
                self.require(found.extension(), which.name(), named.span);
                self.store.ray_struct(which)
            }
            Entity::Predeclared(found @ Predeclared::HitObject) => {
                self.require(found.extension(), self.text(named.symbol), named.span);
                self.store.intern(Type::HitObject)
            }
            Entity::Predeclared(Predeclared::Handle(texture)) => self.store.intern(Type::Texture(texture)),
            Entity::Predeclared(Predeclared::Sampler { comparison }) => self.store.intern(Type::Sampler { comparison }),
            Entity::Type(ty) => {
                if let Some(size) = override_size(&self.store, ty) {
                    self.record_use(named.symbol, Use::Size(size));
                }
                ty
            }
            other => return Err(self.wrong_kind(named.symbol, named.span, other, "a type")),
        };
        self.no_template(named).map(|()| ty)
    }

    #[inline]
    pub fn no_template(&mut self, named: Named<'_>) -> Checked<()> {
        if !named.args.is_empty() {
            bail!(self, INVALID_TYPE, named.span, "{} takes no template arguments", self.name(named.symbol));
        }
        Ok(())
    }

    #[inline(never)]
    fn generate(&mut self, generator: Generator, named: Named<'_>) -> Checked<TypeId> {
        use Scalar::{Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64};
        if let Some(extension) = generator.extension() {
            self.require(extension, self.text(named.symbol), named.span);
        }
        let ty = match (generator, named.args) {
            (Generator::Vector(size), &[scalar]) => {
                return Ok(TypeId::vector(
                    size,
                    self.scalar_argument(scalar, &[F32, U32, I32, F16, Bool, F64, U64, I64, U16, I16])?,
                ));
            }
            (Generator::Matrix(columns, rows), &[scalar]) => {
                return Ok(TypeId::matrix(columns, rows, self.scalar_argument(scalar, &[F32, F16, F64])?));
            }
            (Generator::Array, &[element, ref count @ ..]) if count.len() <= 1 => {
                let element = self.type_expression(element)?;
                let count = self.count(count.first(), 1)?;
                return self.array_type(element, count, named.span);
            }
            (Generator::BindingArray, &[element, ref count @ ..]) if count.len() <= 1 => {
                self.binding_array_type(element, count.first(), named.span)?
            }
            (Generator::Atomic, &[scalar]) => self.atomic_type(scalar)?,
            (Generator::Pointer, &[space, pointee, ref access @ ..]) if access.len() <= 1 => {
                self.pointer_type(space, pointee, access.first())?
            }
            (Generator::Buffer, size @ ([] | [_])) => {
                Type::Buffer(self.count(size.first(), if self.enabled.contains(Extension::F16) { 2 } else { 4 })?)
            }
            (Generator::SampledTexture(layout), &[scalar]) => {
                Type::Texture(layout.texture(TextureClass::Sampled(self.scalar_argument(scalar, &[F32, U32, I32])?)))
            }
            (Generator::StorageTexture(layout), &[format, access]) => {
                let format = self.enumerant(format, "a texel format", |found| match found {
                    Predeclared::Format(format) => Some(format),
                    _ => None,
                })?;
                let texture = layout.texture(TextureClass::Storage(format, self.access_mode(access)?));
                self.report.check(check_texture_access(texture, self.span(access)))?;
                Type::Texture(texture)
            }
            (Generator::AccelerationStructure, flag @ ([] | [_])) => {
                Type::AccelerationStructure { vertex_return: self.ray_flag(flag.first())? }
            }
            (Generator::RayQuery, flag @ ([] | [_])) => Type::RayQuery { vertex_return: self.ray_flag(flag.first())? },
            (Generator::CooperativeMatrix(size), &[scalar, role]) => self.wgpu_matrix(size, scalar, role)?,
            (Generator::SubgroupMatrix(role), &[scalar, columns, rows]) => {
                self.subgroup_matrix(role, [scalar, columns, rows])?
            }
            _ => return Err(self.report.add(wrong_template(self.text(named.symbol), named, generator))),
        };
        Ok(self.store.intern(ty))
    }

    fn atomic_type(&mut self, id: ExprId) -> Checked<Type> {
        use Scalar::{F32, I32, I64, U32, U64};
        const PAIR: TypeId = TypeId::vector(2, U32);
        let (ty, span) = (self.type_expression(id)?, self.span(id));
        match ty {
            PAIR => {
                self.require(Extension::AtomicVec2uMinMax, "atomic<vec2u>", span);
                Ok(Type::AtomicVec2u)
            }
            TypeId::F32 => {
                self.require(Extension::Wgpu, "atomic<f32>", span);
                Ok(Type::Atomic(F32))
            }
            _ => self.scalar_among(ty, &[U32, I32, U64, I64], span).map(Type::Atomic),
        }
    }

    pub fn scalar_argument(&mut self, id: ExprId, allowed: &[Scalar]) -> Checked<Scalar> {
        let ty = self.type_expression(id)?;
        self.scalar_among(ty, allowed, self.span(id))
    }

    fn scalar_among(&mut self, ty: TypeId, allowed: &[Scalar], span: Span) -> Checked<Scalar> {
        match allowed.iter().find(|&&scalar| TypeId::scalar(scalar) == ty) {
            Some(&scalar) => Ok(scalar),
            None => {
                let offered = Scalars::available(self.offered());
                let names = allowed
                    .iter()
                    .filter(|&&scalar| offered.contains(scalar))
                    .map(|scalar| scalar.name())
                    .collect::<Vec<_>>()
                    .join(", ");
                bail!(self, INVALID_TYPE, span, "expected one of {names} here, but found {}", self.spell(ty))
            }
        }
    }

    fn enumerant<T>(&mut self, id: ExprId, wanted: &str, pick: impl Fn(Predeclared) -> Option<T>) -> Checked<T> {
        let named = self.named(id, wanted)?;
        self.no_template(named)?;
        if let Entity::Predeclared(found) = named.entity
            && let Some(picked) = pick(found)
        {
            self.require(found.extension(), self.text(named.symbol), named.span);
            return Ok(picked);
        }
        Err(self.wrong_kind(named.symbol, named.span, named.entity, wanted))
    }

    fn access_mode(&mut self, id: ExprId) -> Checked<Access> {
        let access = self.enumerant(id, "an access mode", |found| match found {
            Predeclared::Access(access) => Some(access),
            Predeclared::Generic(Generator::Atomic) => Some(Access::Atomic),
            _ => None,
        })?;
        self.require((access == Access::Atomic).then_some(Extension::Wgpu), "<.., atomic>", self.span(id));
        Ok(access)
    }

    /// The address space and access mode of a `var` or `ptr`.
    pub fn space_and_access(&mut self, space: ExprId, access: Option<&ExprId>) -> Checked<(AddressSpace, Access)> {
        let space = self.enumerant(space, "an address space", |found| {
            if let Predeclared::Space(space) = found { Some(space) } else { None }
        })?;
        let Some(&id) = access else {
            return Ok((space, space.default_access()));
        };
        match (space, self.access_mode(id)?) {
            (AddressSpace::Storage, Access::Write) => {
                bail!(
                    self,
                    INVALID_TYPE,
                    self.span(id),
                    "`storage` is either `read` or `read_write`, never `write` alone"
                )
            }
            (AddressSpace::Storage, Access::Atomic) => bail!(
                self,
                INVALID_TYPE,
                self.span(id),
                "only a storage texture is `atomic`; a buffer of atomics is `read_write`"
            ),
            (AddressSpace::Storage, access) => Ok((space, access)),
            _ => bail!(
                self,
                INVALID_TYPE,
                self.span(id),
                "only `storage` takes an access mode; `{space}` has a fixed one"
            ),
        }
    }

    fn pointer_type(&mut self, space: ExprId, pointee: ExprId, access: Option<&ExprId>) -> Checked<Type> {
        let (space, access) = self.space_and_access(space, access)?;
        let (span, pointee) = (self.span(pointee), self.type_expression(pointee)?);
        if matches!(self.store.ty(pointee), Type::RayQuery { .. } | Type::HitObject) {
            bail!(
                self,
                INVALID_TYPE,
                span,
                "a {} stays in the function that declares it, so it has no pointer type",
                self.spell(pointee)
            );
        }
        // A buffer view can point to a runtime-sized type even where no variable could have one.
        let is_view =
            matches!(space, AddressSpace::Uniform | AddressSpace::Workgroup) && is_viewable(&self.store, pointee);
        let is_unsized_buffer = self.store.ty(pointee) == Type::Buffer(Count::Runtime);
        if !(is_view || is_unsized_buffer && matches!(space, AddressSpace::Uniform | AddressSpace::Workgroup)) {
            self.store_type(space, access, pointee, span)?;
        }
        Ok(Type::Pointer { space, access, pointee })
    }

    pub fn array_type(&mut self, element: TypeId, count: Count, span: Span) -> Checked<TypeId> {
        if !is_nestable(&self.store, element) {
            bail!(
                self,
                INVALID_TYPE,
                span,
                "an array's elements must be plain data of a fixed size, not {}",
                self.spell(element)
            );
        }
        let ty = self.store.intern(Type::Array { element, count });
        self.within_limits(ty, span)
    }

    fn binding_array_type(&mut self, element: ExprId, count: Option<&ExprId>, span: Span) -> Checked<Type> {
        let (element, count) = (self.type_expression(element)?, self.count(count, 1)?);
        if !matches!(self.store.ty(element), Type::Struct(_)) && !self.store.ty(element).is_handle() {
            bail!(
                self,
                INVALID_TYPE,
                span,
                "a binding array holds textures, samplers or structures, not {}",
                self.spell(element)
            );
        }

        Ok(Type::BindingArray { element, count })
    }

    pub fn within_limits(&mut self, ty: TypeId, span: Span) -> Checked<TypeId> {
        let info = *self.store.info(ty);
        if info.depth > limits::TYPE_DEPTH {
            bail!(self, SIZE_LIMIT, span, "this type is nested deeper than the limit of {}", limits::TYPE_DEPTH);
        }
        if info.size > limits::TYPE_BYTES {
            bail!(
                self,
                SIZE_LIMIT,
                span,
                "this type takes {} bytes, over the limit of {}",
                info.size,
                limits::TYPE_BYTES
            );
        }
        Ok(ty)
    }

    /// An element count or a byte size, which must be a multiple of `granule`.
    fn count(&mut self, id: Option<&ExprId>, granule: u32) -> Checked<Count> {
        let Some(&id) = id else { return Ok(Count::Runtime) };
        // A type needs its count even on the side of a `&&` that is not evaluated.
        let unevaluated = std::mem::replace(&mut self.unevaluated, false);
        let expression = self.early("a size", |typer| typer.integer(id));
        self.unevaluated = unevaluated;
        let expression = expression?;
        if let Some(value) = expression.value.as_constant() {
            let count = check_size(&self.store, value, granule, expression.span);
            return count.map(Count::Fixed).map_err(|error| self.report.add(*error));
        }
        let fresh = SizeId(self.program.sizes.len() as u32);
        // `u32(n)` leaves the same nodes as `n`, but is not a bare name.
        let is_name = matches!(self.ast.exprs[without_parentheses(self.ast, id)].kind, ExprKind::Name(_));
        let size = match self.program.nodes[expression.nodes] {
            [Node { kind: NodeKind::Override(name), .. }] if is_name => {
                *self.named_sizes.entry((name, granule)).or_insert(fresh)
            }
            _ => fresh,
        };
        if size == fresh {
            self.program.sizes.push(Size { expression, granule });
        }
        self.program.uses.add(Use::Size(size));
        Ok(Count::Override(size))
    }
}

/// The error for a type generator with the wrong number of template arguments.
#[cold]
pub fn wrong_template(name: &str, named: Named<'_>, generator: Generator) -> Diagnostic {
    let fault = if named.args.is_empty() { "needs" } else { "has the wrong number of" };
    Diagnostic::error(codes::INVALID_TYPE, named.span, format!("`{name}` {fault} template arguments"))
        .help(format!("write it as `{name}{}`", generator.example()))
}

#[inline]
fn without_parentheses(ast: &Ast, mut id: ExprId) -> ExprId {
    while let ExprKind::Parenthesized(inner) = ast.exprs[id].kind {
        id = inner;
    }
    id
}
