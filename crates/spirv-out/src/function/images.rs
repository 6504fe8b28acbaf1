//! Instructions on textures.

use shc_ir::{Level, Value};
use shc_types::{Texture, Type, TypeId};
use spirv::{ImageOperands, Op};

use super::{FunctionWriter, NO_RESULT};
use crate::Requirement;
use crate::words::Id;

impl FunctionWriter<'_, '_> {
    /// Writes an instruction whose `required` operands are followed by the `optional` ones that `mask` names.
    fn with_mask(
        &mut self,
        op: Op,
        ty: TypeId,
        image: Id,
        required: &[Value],
        mask: ImageOperands,
        optional: &[Value],
    ) -> Id {
        let (ty, id) = (self.module.ty(ty), self.module.id());
        let start = self.code.begin(op, [ty, id, image]);
        self.operands(required);
        self.code.words.extend((!mask.is_empty()).then_some(mask.bits()));
        self.operands(optional);
        self.code.end(start);
        id
    }

    pub(super) fn sample(&mut self, level: Level, compare: bool, ty: TypeId, args: &[Value]) -> Id {
        let op = match (level, compare) {
            (Level::Implicit | Level::Bias, false) => Op::ImageSampleImplicitLod,
            (Level::Implicit | Level::Bias, true) => Op::ImageSampleDrefImplicitLod,
            (Level::Explicit | Level::Gradient, false) => Op::ImageSampleExplicitLod,
            (Level::Explicit | Level::Gradient, true) => Op::ImageSampleDrefExplicitLod,
        };
        self.with_sampler(op, level, 1 + usize::from(compare), ty, args)
    }

    pub(super) fn gather(&mut self, compare: bool, ty: TypeId, args: &[Value]) -> Id {
        self.with_sampler(if compare { Op::ImageDrefGather } else { Op::ImageGather }, Level::Implicit, 2, ty, args)
    }

    /// `args` has the texture, the sampler, `required` more, the level's operands, and perhaps an offset.
    fn with_sampler(&mut self, op: Op, level: Level, required: usize, ty: TypeId, args: &[Value]) -> Id {
        // SPIR-V wants the texture and sampler combined in the block that uses them.
        let image = self.module.ty(self.type_of(args[0]));
        let (combined_type, combined) =
            (self.module.declare_once(Op::TypeSampledImage, None, &[image]), self.module.id());
        let operands = [combined_type, combined, self.operand(args[0]), self.operand(args[1])];
        self.code.op(Op::SampledImage, operands);
        self.descriptors.combine(self.module, combined, &args[..2]);

        let (mut mask, level_operands) = match level {
            Level::Implicit => (ImageOperands::NONE, 0),
            Level::Bias => (ImageOperands::BIAS, 1),
            Level::Explicit => (ImageOperands::LOD, 1),
            Level::Gradient => (ImageOperands::GRAD, 2),
        };
        let (required, optional) = args[2..].split_at(required);
        mask.set(ImageOperands::CONST_OFFSET, optional.len() > level_operands);
        self.with_mask(op, ty, combined, required, mask, optional)
    }

    pub(super) fn load_texel(&mut self, ty: TypeId, args: &[Value]) -> Id {
        // Only a storage texture has neither a level nor a sample index.
        if args.len() == 2 {
            let (start, texel) = (self.code.words.len(), self.plain(Op::ImageRead, ty, args));
            self.order_texel_access(start);
            return texel;
        }
        let texture = self.module.store.ty(self.type_of(args[0]));
        let is_multisampled = matches!(texture, Type::Texture(Texture { multisampled: true, .. }));
        let mask = if is_multisampled { ImageOperands::SAMPLE } else { ImageOperands::LOD };
        let image = self.operand(args[0]);
        self.with_mask(Op::ImageFetch, ty, image, &args[1..2], mask, &args[2..])
    }

    pub(super) fn store_texel(&mut self, args: &[Value]) -> Id {
        let load = &self.body.insts[args[0].as_inst().expect("a texture is loaded from its variable")];
        self.record_write(self.body.args(load)[0]);
        let start = self.code.words.len();
        self.statement(Op::ImageWrite, args);
        self.order_texel_access(start);
        NO_RESULT
    }

    /// As [`Self::order_access`], for a storage texture.
    fn order_texel_access(&mut self, start: usize) {
        if self.module.has_vulkan_memory_model() {
            self.code.extend_instruction(start, &[ImageOperands::NON_PRIVATE_TEXEL.bits()]);
        }
    }

    pub(super) fn query_image(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Id {
        self.module.require(Requirement::ImageQuery);
        self.plain(op, ty, args)
    }
}
