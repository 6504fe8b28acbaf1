//! Following the recipe of an operator or builtin, and those builtins that are too small for a file of their own.

use shc_ir::alu::Alu;
use shc_ir::{Atomic, Kind, Memory, Subgroup, Value};
use shc_sema::program::Operand;
use shc_types::{AddressSpace, Op, Scalar, Type, TypeId};

use super::nodes::Outcome;
use super::place::PlaceId;
use super::{FunctionLowering, Slot};
use crate::code::Code;
use crate::code::texture::Image;
use crate::recipe::{Recipe, TextureBuiltin, recipe};

impl FunctionLowering<'_, '_, '_> {
    #[inline]
    pub(super) fn operation(&mut self, op: Op, ty: TypeId, operands: &[Operand]) -> Outcome {
        Outcome::Value(match recipe(op) {
            Recipe::Alu(_) | Recipe::Composed(_) => match *operands {
                // The commonest case by far, which a list would slow down.
                [left, right] => {
                    let mut args = [self.value(left), self.value(right)];
                    self.code.arithmetic(op, ty, &mut args)
                }
                _ => {
                    let mut args = self.values(operands);
                    self.code.arithmetic(op, ty, &mut args)
                }
            },
            Recipe::Derivative(derivative) => {
                let value = self.value(operands[0]);
                self.code.push(Kind::Derivative(derivative), ty, &[value])
            }
            Recipe::Texture(builtin) => return self.texture_builtin(builtin, ty, operands),
            Recipe::Atomic(atomic) => self.atomic_builtin(atomic, ty, operands),
            Recipe::AtomicPair(atomic) => {
                let (pair, wide) = (self.value(operands[1]), TypeId::scalar(Scalar::U64));
                let number = self.code.alu(Alu::Bitcast, wide, &[pair]);
                self.atomic(atomic, wide, self.place_of(operands[0]), &[number]);
                return Outcome::Statement;
            }
            Recipe::SubgroupBarrier => self.code.push(Kind::SubgroupBarrier, ty, &[]),
            Recipe::Barrier(memory) => self.code.push(Kind::Barrier(memory), ty, &[]),
            Recipe::UniformLoad => self.uniform_load(ty, self.place_of(operands[0])),
            Recipe::Subgroup(op) => self.subgroup(op, ty, operands),
            Recipe::QuadSwap(direction) => {
                let args = [self.value(operands[0]), self.code.u32(direction)];
                self.code.push(Kind::Subgroup(Subgroup::QuadSwap), ty, &args)
            }
            Recipe::ArrayLength => self.length(self.place_of(operands[0])),
            Recipe::BufferLength => self.buffer_length(self.place_of(operands[0])),
            Recipe::View => return Outcome::Slot(Slot::Place(self.view(operands, ty))),
            Recipe::Query(builtin) => return self.query_builtin(builtin, ty, operands),
            Recipe::Pipeline(builtin) => {
                return self.pipeline_builtin(builtin, ty, operands).map_or(Outcome::Statement, Outcome::Value);
            }
            Recipe::Matrix(builtin) => {
                return self.matrix_builtin(builtin, ty, operands).map_or(Outcome::Statement, Outcome::Value);
            }
            Recipe::NotAnOperation => unreachable!("a checked program has no such node for {op:?}"),
        })
    }

    fn texture_builtin(&mut self, builtin: TextureBuiltin, ty: TypeId, operands: &[Operand]) -> Outcome {
        let args = self.values(operands);
        let code = &mut *self.code;
        // Only a gather's component can come before the texture.
        let (component, image, args) = match Image::of(code, args[0]) {
            Some(image) => (None, Some(image), &args[1..]),
            None => (code.known(args[0]), Image::of(code, args[1]), &args[2..]),
        };
        let image = image.expect("a texture builtin takes a texture");
        let value = match builtin {
            TextureBuiltin::Levels => code.push(Kind::TextureLevels, ty, &[image.value]),
            TextureBuiltin::Samples => code.push(Kind::TextureSamples, ty, &[image.value]),
            TextureBuiltin::Layers => image.layers(code),
            TextureBuiltin::Dimensions => image.dimensions(code, self.options, ty, args),
            TextureBuiltin::Load => image.load(code, self.options, args),
            TextureBuiltin::Sample(sampling) => image.sample(code, sampling, component.unwrap_or(0), args),
            TextureBuiltin::Store => return self.write_texel(Kind::TexelStore, image.value, image, args),
            TextureBuiltin::Atomic(atomic) => {
                let Slot::Held(texture) = self.slot(operands[0]) else {
                    unreachable!("a handle stays in its variable")
                };
                let pointer = self.pointer(texture);
                return self.write_texel(Kind::TexelAtomic(atomic), pointer, image, args);
            }
        };
        // A depth is the first of four components.
        Outcome::Value(if code.type_of(value) == ty { value } else { code.extract(value, 0) })
    }

    fn write_texel(&mut self, kind: Kind, target: Value, image: Image, args: &[Value]) -> Outcome {
        let ([coordinates, value], is_inside) = image.write(self.code, self.options, kind != Kind::TexelStore, args);
        let write =
            |this: &mut Self| this.unless_discarded(|this| this.code.effect(kind, &[target, coordinates, value]));
        match is_inside {
            Some(is_inside) => self.when(is_inside, write),
            None => write(self),
        }
        Outcome::Statement
    }

    fn uniform_load(&mut self, ty: TypeId, place: PlaceId) -> Value {
        self.code.effect(Kind::Barrier(Memory::Workgroup), &[]);
        let value = match self.code.store().ty(self.places[place].ty) {
            Type::Atomic(_) => self.atomic(Atomic::Load, ty, place, &[]),
            _ => self.load(place),
        };
        self.code.effect(Kind::Barrier(Memory::Workgroup), &[]);
        value
    }

    fn subgroup(&mut self, op: Subgroup, ty: TypeId, operands: &[Operand]) -> Value {
        let mut args = self.values(operands);
        if let Some(lane) = args.get_mut(1) {
            *lane = self.code.reinterpret(*lane, TypeId::U32);
            // Some devices read other registers for a lane that the subgroup lacks.
            if Recipe::Subgroup(op).shuffles() {
                let variable = self.module.last_lane(self.code.store_mut());
                let mask = self.code.push(Kind::Load, TypeId::U32, &[variable]);
                *lane = self.code.alu(Alu::BitwiseAnd, TypeId::U32, &[*lane, mask]);
            }
        }
        self.code.push(Kind::Subgroup(op), ty, &args)
    }

    fn atomic_builtin(&mut self, op: Atomic, ty: TypeId, operands: &[Operand]) -> Value {
        let (place, args) = (self.place_of(operands[0]), self.values(&operands[1..]));
        match (op, args.as_slice()) {
            (Atomic::CompareExchange, &[expected, new]) => {
                let old = self.atomic(op, self.code.type_of(expected), place, &[new, expected]);
                let exchanged = self.code.alu(Alu::IEqual, TypeId::BOOL, &[old, expected]);
                self.code.push(Kind::Construct, ty, &[old, exchanged])
            }
            // SPIR-V can add floats atomically, but not subtract them.
            (Atomic::Sub, &[number]) if ty == TypeId::F32 => {
                let negated = self.code.alu(Alu::FNegate, ty, &[number]);
                self.atomic(Atomic::Add, ty, place, &[negated])
            }
            _ => self.atomic(op, ty, place, &args),
        }
    }

    /// `args` are those of [`Kind::Atomic`] that follow the pointer.
    pub(super) fn atomic(&mut self, op: Atomic, ty: TypeId, place: PlaceId, args: &[Value]) -> Value {
        let mut operands = [self.pointer(place); 3];
        operands[1..=args.len()].copy_from_slice(args);
        let run = |this: &mut Self| this.code.push(Kind::Atomic(op), ty, &operands[..=args.len()]);
        match args.last() {
            Some(&operand) if self.discard_flag.is_some() && self.places[place].space == AddressSpace::Storage => {
                let skipped = (ty != TypeId::VOID).then(|| skipped_result(self.code, op, operand));
                self.unless_discarded_or(skipped, run)
            }
            _ => run(self),
        }
    }
}

/// What an atomic yields to a discarded invocation, which does not run it. WGSL allows any value. This one shows a free
/// lock, so that a loop which tries to take the lock ends.
fn skipped_result(code: &mut Code<'_>, op: Atomic, operand: Value) -> Value {
    let ty = code.type_of(operand);
    let zero = code.zero(ty);
    match op {
        // The last operand is the expected value.
        Atomic::CompareExchange => operand,
        // The operand means "taken". If it is zero, one means "free".
        Atomic::Exchange | Atomic::Min | Atomic::Max => {
            let is_zero = code.arithmetic(Op::Eq, TypeId::BOOL, &mut [operand, zero]);
            code.convert(is_zero, ty)
        }
        // The bits that it clears were set.
        Atomic::And => code.alu(Alu::Not, ty, &[operand]),
        Atomic::Add | Atomic::Sub | Atomic::Or | Atomic::Xor | Atomic::Load | Atomic::Store => zero,
    }
}
