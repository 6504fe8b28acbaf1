//! The texture builtins. Each takes the arguments that follow the texture in WGSL.

use shc_ir::alu::Alu;
use shc_ir::{Kind, Level, Options, Value};
use shc_types::{Dimension, Op, Scalar, TexelFormat, Texture, TextureClass, Type, TypeId};
use smallvec::smallvec;

use super::{Code, Values};
use crate::recipe::Sampling;

/// The range to which WGSL limits a bias.
const BIAS: (f32, f32) = (-16.0, 15.99);

/// A texture value and its type.
#[derive(Clone, Copy)]
pub(crate) struct Image {
    pub value: Value,
    ty: Texture,
}

impl Image {
    pub fn of(code: &Code<'_>, value: Value) -> Option<Self> {
        if let Type::Texture(ty) = code.store().ty(code.type_of(value)) { Some(Self { value, ty }) } else { None }
    }

    fn has_levels(self) -> bool {
        !self.ty.multisampled && !matches!(self.ty.class, TextureClass::Storage(..))
    }

    fn texel(self) -> TypeId {
        TypeId::vector(4, self.ty.channel())
    }

    /// The extents at a level, or at the first, and then the layer count.
    fn size(self, code: &mut Code<'_>, level: Option<Value>) -> Value {
        let ty = TypeId::vector(self.ty.dimension.extents() + u8::from(self.ty.arrayed), Scalar::U32);
        let mut args: Values = smallvec![self.value];
        args.extend(self.has_levels().then(|| level.unwrap_or_else(|| code.u32(0))));
        code.push(Kind::TextureSize, ty, &args)
    }

    pub fn layers(self, code: &mut Code<'_>) -> Value {
        let size = self.size(code, None);
        code.extract(size, self.ty.dimension.extents().into())
    }

    pub fn dimensions(self, code: &mut Code<'_>, options: &Options, ty: TypeId, args: &[Value]) -> Value {
        let mut level = args.first().copied();
        if options.bounds_checks {
            level = level.map(|level| self.limit(code, Kind::TextureLevels, level));
        }
        let size = self.size(code, level);
        if self.ty.arrayed { code.push(Kind::Shuffle([0, 1, 0, 0]), ty, &[size, size]) } else { size }
    }

    /// A level or a sample index, below the count that `query` gives.
    fn limit(self, code: &mut Code<'_>, query: Kind, index: Value) -> Value {
        if code.known(index) == Some(0) {
            return index;
        }
        let count = code.push(query, TypeId::U32, &[self.value]);
        let last = code.by_number(Alu::ISub, count, 1);
        code.alu(Alu::UMin, TypeId::U32, &[index, last])
    }

    /// Takes the coordinates and the layer, which becomes the last of them, from the front of `args`.
    fn coordinates<'v>(self, code: &mut Code<'_>, args: &'v [Value]) -> (Value, &'v [Value]) {
        let ty = code.type_of(args[0]);
        let (true, Some(lanes), Some(scalar)) = (self.ty.arrayed, ty.lanes(), ty.component()) else {
            return (args[0], &args[1..]);
        };
        let layer = code.convert(args[1], TypeId::scalar(scalar));
        (code.push(Kind::Construct, TypeId::vector(lanes + 1, scalar), &[args[0], layer]), &args[2..])
    }

    /// Vulkan has no BGRA storage format in shaders, so such a texture is usually bound through an RGBA view.
    fn swap_red_and_blue(self, code: &mut Code<'_>, options: &Options, texel: Value) -> Value {
        match self.ty.class {
            TextureClass::Storage(TexelFormat::Bgra8Unorm, _) if !options.bgra_views => {
                code.push(Kind::Shuffle([2, 1, 0, 3]), self.texel(), &[texel, texel])
            }
            _ => texel,
        }
    }

    /// Whether the shader must keep coordinates in range itself. Vulkan counts a texel buffer among buffers.
    fn needs_check(self, options: &Options) -> bool {
        let is_buffer = self.ty.dimension == Dimension::Buffer;
        options.bounds_checks && !if is_buffer { options.robust_buffer_access2 } else { options.robust_image_access2 }
    }

    pub fn load(self, code: &mut Code<'_>, options: &Options, args: &[Value]) -> Value {
        let (mut coordinates, rest) = self.coordinates(code, args);
        let query = if self.ty.multisampled { Kind::TextureSamples } else { Kind::TextureLevels };
        let is_checked = self.needs_check(options);
        let index = match rest.first() {
            Some(&index) if is_checked => Some(self.limit(code, query, index)),
            Some(&index) => Some(index),
            None => self.has_levels().then(|| code.u32(0)),
        };
        if is_checked {
            let (size, one) = (self.size(code, index), code.u32(1));
            let ty = code.type_of(size);
            let ones = code.splat(one, ty);
            let last = code.alu(Alu::ISub, ty, &[size, ones]);
            coordinates = code.alu(Alu::UMin, ty, &[coordinates, last]);
        }
        let args: Values = [self.value, coordinates].into_iter().chain(index).collect();
        let texel = code.push(Kind::TexelLoad, self.texel(), &args);
        self.swap_red_and_blue(code, options, texel)
    }

    /// The coordinates and the value of a store or an atomic, and whether they are in range if that needs asking.
    /// Every device discards a store that is out of range of an image.
    pub fn write(
        self,
        code: &mut Code<'_>,
        options: &Options,
        is_atomic: bool,
        args: &[Value],
    ) -> ([Value; 2], Option<Value>) {
        let (coordinates, rest) = self.coordinates(code, args);
        let operands = [coordinates, self.swap_red_and_blue(code, options, rest[0])];
        let needs_check = self.needs_check(options) && (is_atomic || self.ty.dimension == Dimension::Buffer);
        let is_inside = needs_check.then(|| {
            let size = self.size(code, None);
            let inside =
                code.alu(Alu::ULessThan, code.type_of(size).with_component(Scalar::Bool), &[coordinates, size]);
            code.arithmetic(Op::All, TypeId::BOOL, &mut [inside])
        });
        (operands, is_inside)
    }

    /// `component` is the one that a gather reads.
    pub fn sample(self, code: &mut Code<'_>, sampling: Sampling, component: u32, args: &[Value]) -> Value {
        let (coordinates, rest) = self.coordinates(code, &args[1..]);
        let mut operands: Values = smallvec![self.value, args[0], coordinates];
        operands.extend_from_slice(rest);
        let compare = matches!(sampling, Sampling::Compare | Sampling::CompareLevel);
        let level = match sampling {
            Sampling::GatherCompare => return code.push(Kind::Gather { compare: true }, self.texel(), &operands),
            Sampling::Gather => {
                operands.insert(3, code.u32(component));
                return code.push(Kind::Gather { compare: false }, self.texel(), &operands);
            }
            Sampling::Bias => {
                let args = [operands[3], code.f32(BIAS.0), code.f32(BIAS.1)];
                operands[3] = code.alu(Alu::NClamp, TypeId::F32, &args);
                Level::Bias
            }
            Sampling::Level => {
                operands[3] = code.convert(operands[3], TypeId::F32);
                Level::Explicit
            }
            Sampling::CompareLevel => {
                operands.insert(4, code.f32(0.0));
                Level::Explicit
            }
            Sampling::ClampToEdge => {
                operands[2] = self.half_a_texel_inside(code, coordinates);
                operands.push(code.f32(0.0));
                Level::Explicit
            }
            Sampling::Gradient => Level::Gradient,
            Sampling::Implicit | Sampling::Compare => Level::Implicit,
        };
        code.push(Kind::Sample { level, compare }, if compare { TypeId::F32 } else { self.texel() }, &operands)
    }

    fn half_a_texel_inside(self, code: &mut Code<'_>, coordinates: Value) -> Value {
        let (ty, size) = (code.type_of(coordinates), self.size(code, None));
        let mut args = [code.f32(0.5), code.convert(size, ty)];
        let low = code.arithmetic(Op::Div, ty, &mut args);
        let mut args = [code.f32(1.0), low];
        let high = code.arithmetic(Op::Sub, ty, &mut args);
        code.alu(Alu::NClamp, ty, &[coordinates, low, high])
    }
}
