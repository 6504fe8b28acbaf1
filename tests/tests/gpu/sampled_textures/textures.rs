//! The types of texture, and what a texture of each holds.
//!
//! No two channels of a texture hold the same number, so a result shows exactly which texel was read.

use shc_tests::builds::Build;
use shc_tests::gpu::{Contents, Draw, Job, Texture, vk};
use shc_tests::to_bytes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Texels {
    F32,
    I32,
    U32,
    Depth,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    D1,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
    Multisampled,
    External,
}

#[derive(Clone, Copy)]
pub struct Type {
    pub shape: Shape,
    pub texels: Texels,
}

/// Where a texel is. A multisampled texture keeps its sample in `at[2]`.
#[derive(Clone, Copy)]
pub struct Address {
    pub level: u32,
    /// The array element: for a cube array, the cube.
    pub layer: u32,
    pub at: [i32; 3],
}

/// The cube face that the probes look at: +Z, where x runs with the direction's x and y against its y.
const FACE: u32 = 4;

/// The gap between the values of two depth texels that follow one another.
pub const DEPTH_STEP: f32 = 1.0 / 2048.0;

impl Type {
    pub fn all() -> Vec<Self> {
        use {Shape::*, Texels::*};
        let of = |texels, shapes: &[Shape]| Vec::from_iter(shapes.iter().map(|&shape| Self { shape, texels }));
        let color = [F32, I32, U32].map(|texels| of(texels, &[D1, D2, D2Array, D3, Cube, CubeArray, Multisampled]));
        [color.concat(), of(Depth, &[D2, D2Array, Cube, CubeArray, Multisampled]), of(F32, &[External])].concat()
    }

    fn scalar(self) -> &'static str {
        match self.texels {
            Texels::F32 | Texels::Depth => "f32",
            Texels::I32 => "i32",
            Texels::U32 => "u32",
        }
    }

    pub fn name(self) -> String {
        let shape =
            ["1d", "2d", "2d_array", "3d", "cube", "cube_array", "multisampled_2d", "external"][self.shape as usize];
        match (self.shape, self.texels) {
            (Shape::External, _) => "texture_external".into(),
            (_, Texels::Depth) => format!("texture_depth_{shape}"),
            _ => format!("texture_{shape}<{}>", self.scalar()),
        }
    }

    pub fn is_cube(self) -> bool {
        matches!(self.shape, Shape::Cube | Shape::CubeArray)
    }

    pub fn is_arrayed(self) -> bool {
        matches!(self.shape, Shape::D2Array | Shape::CubeArray)
    }

    pub fn has_levels(self) -> bool {
        !matches!(self.shape, Shape::Multisampled | Shape::External)
    }

    /// How many coordinates name a texel within a layer or a face.
    pub fn axes(self) -> usize {
        match self.shape {
            Shape::D1 => 1,
            Shape::D3 => 3,
            _ => 2,
        }
    }

    /// The texture with no contents. A multisampled one has its samples for depth.
    pub fn layout(self) -> Texture {
        use vk::ImageViewType as View;
        let (view, size, layers) = match self.shape {
            Shape::D1 => (View::TYPE_1D, [16, 1, 1], 1),
            Shape::D2 | Shape::External => (View::TYPE_2D, [16, 8, 1], 1),
            Shape::D2Array => (View::TYPE_2D_ARRAY, [16, 8, 1], 5),
            Shape::D3 => (View::TYPE_3D, [16, 8, 4], 1),
            Shape::Cube => (View::CUBE, [8, 8, 1], 6),
            Shape::CubeArray => (View::CUBE_ARRAY, [8, 8, 1], 12),
            Shape::Multisampled => (View::TYPE_2D, [16, 8, 4], 1),
        };
        let format = match self.texels {
            Texels::F32 => vk::Format::R32G32B32A32_SFLOAT,
            Texels::I32 => vk::Format::R32G32B32A32_SINT,
            Texels::U32 => vk::Format::R32G32B32A32_UINT,
            Texels::Depth => vk::Format::D32_SFLOAT,
        };
        let levels = if self.has_levels() { 3 } else { 1 };
        Texture { view, format, size, layers, levels, samples: 1, contents: Contents::Texels(Vec::new()) }
    }

    pub fn array_length(self) -> u32 {
        self.layout().layers / if self.is_cube() { 6 } else { 1 }
    }

    fn texels_before(self, level: u32) -> u32 {
        let layout = self.layout();
        (0..level).map(|level| layout.size_of_level(level).iter().product::<u32>() * layout.layers).sum()
    }

    /// The channels of the texture's nth texel.
    fn nth_texel(self, n: u32) -> Vec<f32> {
        let sign = if self.texels == Texels::I32 { -1.0 } else { 1.0 };
        match self.texels {
            Texels::Depth => vec![(n + 1) as f32 * DEPTH_STEP],
            _ => (1..=4).map(|channel| sign * (4 * n + channel) as f32).collect(),
        }
    }

    pub fn all_texels(self) -> impl Iterator<Item = Vec<f32>> {
        (0..self.texels_before(self.layout().levels)).map(move |n| self.nth_texel(n))
    }

    pub fn texel(self, Address { level, layer, at }: Address) -> Vec<f32> {
        let ([width, height, depth], [x, y, z]) = (self.layout().size_of_level(level), at.map(|axis| axis as u32));
        assert!(x < width && y < height && z < depth, "{at:?} is outside level {level} of {}", self.name());
        let layer = if self.is_cube() { 6 * layer + FACE } else { layer };
        self.nth_texel(self.texels_before(level) + ((layer * depth + z) * height + y) * width + x)
    }

    /// The texture with its contents. `build` holds the entry points that draw a multisampled one.
    pub fn texture(self, build: &Build) -> Texture {
        let layout = self.layout();
        if self.shape == Shape::Multisampled {
            let mut draw = Draw { size: [16, 8], samples: 4, colors: vec![layout.format], ..Draw::default() };
            if self.texels == Texels::Depth {
                (draw.colors, draw.depth) = (Vec::new(), Some((0.0, vk::CompareOp::ALWAYS)));
            }
            let job = Job::render(build.shader("plain"), build.shader("fill"), draw);
            return Texture { contents: Contents::Drawn(Box::new(job)), ..layout };
        }
        let is_float = self.scalar() == "f32";
        let bits =
            self.all_texels().flatten().map(|value| if is_float { value.to_bits() } else { value as i32 as u32 });
        Texture { contents: Contents::Texels(to_bytes(&Vec::from_iter(bits))), ..layout }
    }

    /// The fragment shader that gives each sample the value that [`Self::nth_texel`] has for it.
    pub fn fill_shader(self) -> String {
        let scalar = self.scalar();
        let (output, value) = match self.texels {
            Texels::Depth => ("@builtin(frag_depth) f32".into(), format!("f32(n + 1) * {DEPTH_STEP:?}")),
            Texels::I32 => ("@location(0) vec4i".into(), "-vec4i(4 * n + vec4u(1, 2, 3, 4))".into()),
            _ => (format!("@location(0) vec4<{scalar}>"), format!("vec4<{scalar}>(4 * n + vec4u(1, 2, 3, 4))")),
        };
        format!(
            "@fragment fn fill(@builtin(position) at: vec4f, @builtin(sample_index) index: u32) -> {output} {{
                let n = (index * 8 + u32(at.y)) * 16 + u32(at.x);
                return {value};
            }}"
        )
    }
}
