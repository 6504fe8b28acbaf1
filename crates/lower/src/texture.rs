//! The texture builtins.

use shc_ir::alu::Alu;
use shc_ir::{Kind, Level, Value};
use shc_types::{Op, Scalar, TexelFormat, Texture, TextureClass, Type, TypeId};
use smallvec::smallvec;

use crate::Lowering;
use crate::values::Values;

/// The range to which WGSL limits a bias.
const BIAS: (f32, f32) = (-16.0, 15.99);

/// A texture value and its type.
#[derive(Clone, Copy)]
struct Image {
    value: Value,
    ty: Texture,
}

impl Image {
    fn has_levels(self) -> bool {
        !self.ty.multisampled && !matches!(self.ty.class, TextureClass::Storage(..))
    }

    fn texel(self) -> TypeId {
        TypeId::vector(4, self.ty.channel())
    }
}

impl Lowering<'_> {
    pub(super) fn texture_builtin(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Option<Value> {
        let texture = |(position, &value): (usize, &Value)| match self.b.store.ty(self.type_of(value)) {
            Type::Texture(ty) => Some((position, Image { value, ty })),
            _ => None,
        };
        let (position, image) = args.iter().enumerate().find_map(texture).expect("a texture builtin takes a texture");
        let rest = &args[position + 1..];
        let value = match op {
            Op::TextureNumLevels => self.b.push(Kind::TextureLevels, ty, &[image.value]),
            Op::TextureNumSamples => self.b.push(Kind::TextureSamples, ty, &[image.value]),
            Op::TextureNumLayers => {
                let size = self.size_of(image, None);
                self.extract(size, image.ty.dimension.extents().into())
            }
            Op::TextureDimensions => {
                let level = rest.first().map(|&level| self.limit(image, Kind::TextureLevels, level));
                let size = self.size_of(image, level);
                if image.ty.arrayed { self.b.push(Kind::Shuffle([0, 1, 0, 0]), ty, &[size, size]) } else { size }
            }
            Op::TextureLoad => self.load_texel(image, rest),
            Op::TextureStore => {
                self.store_texel(image, rest);
                return None;
            }
            _ => self.sample(op, image, args[..position].first().copied(), rest),
        };
        // A depth is the first of four components.
        Some(if self.type_of(value) == ty { value } else { self.extract(value, 0) })
    }

    /// The extents at a level, or at the first, and then the layer count.
    fn size_of(&mut self, image: Image, level: Option<Value>) -> Value {
        let ty = TypeId::vector(image.ty.dimension.extents() + u8::from(image.ty.arrayed), Scalar::U32);
        let mut args: Values = smallvec![image.value];
        args.extend(image.has_levels().then(|| level.unwrap_or_else(|| self.u32(0))));
        self.b.push(Kind::TextureSize, ty, &args)
    }

    /// A level or a sample index, below the count that `query` gives.
    fn limit(&mut self, image: Image, query: Kind, index: Value) -> Value {
        if !self.options.bounds_checks || self.known(index) == Some(0) {
            return index;
        }
        let count = self.b.push(query, TypeId::U32, &[image.value]);
        let last = self.by_number(Alu::ISub, count, 1);
        self.b.alu(Alu::UMin, TypeId::U32, &[index, last])
    }

    /// Takes the coordinates and the layer, which becomes the last of them, from the front of `args`.
    fn coordinates<'v>(&mut self, image: Image, args: &'v [Value]) -> (Value, &'v [Value]) {
        let ty = self.type_of(args[0]);
        let (true, Some(lanes), Some(scalar)) = (image.ty.arrayed, ty.lanes(), ty.component()) else {
            return (args[0], &args[1..]);
        };
        let layer = self.convert(args[1], TypeId::scalar(scalar));
        (self.b.push(Kind::Construct, TypeId::vector(lanes + 1, scalar), &[args[0], layer]), &args[2..])
    }

    /// Vulkan has no BGRA storage format in shaders, so such a texture is bound through an RGBA view.
    fn swap_red_and_blue(&mut self, image: Image, texel: Value) -> Value {
        match image.ty.class {
            TextureClass::Storage(TexelFormat::Bgra8Unorm, _) => {
                self.b.push(Kind::Shuffle([2, 1, 0, 3]), image.texel(), &[texel, texel])
            }
            _ => texel,
        }
    }

    fn load_texel(&mut self, image: Image, args: &[Value]) -> Value {
        let (mut coordinates, rest) = self.coordinates(image, args);
        let query = if image.ty.multisampled { Kind::TextureSamples } else { Kind::TextureLevels };
        let is_checked = self.options.bounds_checks && !self.options.robust_image_access2;
        let index = match rest.first() {
            Some(&index) if is_checked => Some(self.limit(image, query, index)),
            Some(&index) => Some(index),
            None => image.has_levels().then(|| self.u32(0)),
        };
        if is_checked {
            let (size, one) = (self.size_of(image, index), self.u32(1));
            let ty = self.type_of(size);
            let ones = self.splat(one, ty);
            let last = self.b.alu(Alu::ISub, ty, &[size, ones]);
            coordinates = self.b.alu(Alu::UMin, ty, &[coordinates, last]);
        }
        let args: Values = [image.value, coordinates].into_iter().chain(index).collect();
        let texel = self.b.push(Kind::TexelLoad, image.texel(), &args);
        self.swap_red_and_blue(image, texel)
    }

    /// Vulkan discards a write that is out of range, on every device.
    fn store_texel(&mut self, image: Image, args: &[Value]) {
        let (coordinates, rest) = self.coordinates(image, args);
        let args = [image.value, coordinates, self.swap_red_and_blue(image, rest[0])];
        self.unless_discarded(|this| this.b.effect(Kind::TexelStore, &args));
    }

    /// The samples and gathers. `args` starts with the sampler.
    fn sample(&mut self, op: Op, image: Image, component: Option<Value>, args: &[Value]) -> Value {
        let (coordinates, rest) = self.coordinates(image, &args[1..]);
        let mut operands: Values = smallvec![image.value, args[0], coordinates];
        operands.extend_from_slice(rest);
        let compare = matches!(op, Op::TextureSampleCompare | Op::TextureSampleCompareLevel);
        let level = match op {
            Op::TextureGatherCompare => return self.b.push(Kind::Gather { compare: true }, image.texel(), &operands),
            Op::TextureGather => {
                operands.insert(3, self.u32(component.and_then(|component| self.known(component)).unwrap_or(0)));
                return self.b.push(Kind::Gather { compare: false }, image.texel(), &operands);
            }
            Op::TextureSampleBias => {
                let args = [operands[3], self.f32(BIAS.0), self.f32(BIAS.1)];
                operands[3] = self.b.alu(Alu::NClamp, TypeId::F32, &args);
                Level::Bias
            }
            Op::TextureSampleLevel => {
                operands[3] = self.convert(operands[3], TypeId::F32);
                Level::Explicit
            }
            Op::TextureSampleCompareLevel => {
                operands.insert(4, self.f32(0.0));
                Level::Explicit
            }
            Op::TextureSampleBaseClampToEdge => {
                operands[2] = self.half_a_texel_inside(image, coordinates);
                operands.push(self.f32(0.0));
                Level::Explicit
            }
            Op::TextureSampleGrad => Level::Gradient,
            _ => Level::Implicit,
        };
        self.b.push(Kind::Sample { level, compare }, if compare { TypeId::F32 } else { image.texel() }, &operands)
    }

    fn half_a_texel_inside(&mut self, image: Image, coordinates: Value) -> Value {
        let (ty, size) = (self.type_of(coordinates), self.size_of(image, None));
        let mut args = [self.f32(0.5), self.convert(size, ty)];
        let low = self.arithmetic(Op::Div, ty, &mut args);
        let mut args = [self.f32(1.0), low];
        let high = self.arithmetic(Op::Sub, ty, &mut args);
        self.b.alu(Alu::NClamp, ty, &[coordinates, low, high])
    }
}
