//! Every builtin on storage textures: each texel format, and each dimension with each access mode.

use half::f16;
use shc_tests::gpu::{Resource, Texture, vk};
use shc_tests::{assert_each, ensure};

use crate::{bench, ensure_close};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Encoding {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

struct Format {
    name: String,
    /// The format of the view that the host binds.
    view: vk::Format,
    /// Each channel in memory order: the shader's component, and its bits.
    channels: Vec<(usize, u32)>,
    encoding: Encoding,
}

fn formats() -> Vec<Format> {
    use Encoding::*;
    let mut all = Vec::new();
    let widths: [(u32, &[Encoding]); 3] =
        [(8, &[Unorm, Snorm, Uint, Sint]), (16, &[Unorm, Snorm, Uint, Sint, Float]), (32, &[Uint, Sint, Float])];
    for (bits, encodings) in widths {
        for (letters, &encoding) in ["r", "rg", "rgba"]
            .into_iter()
            .flat_map(|letters| encodings.iter().map(move |encoding| (letters, encoding)))
        {
            let channels: String = letters.chars().map(|letter| format!("{letter}{bits}")).collect();
            let view_name = format!("{channels}_{encoding:?}").to_uppercase().replace("FLOAT", "SFLOAT");
            let view = (1..200).map(vk::Format::from_raw).find(|view| format!("{view:?}") == view_name).unwrap();
            let name = format!("{letters}{bits}{encoding:?}").to_lowercase();
            all.push(Format {
                name,
                view,
                channels: (0..letters.len()).map(|component| (component, bits)).collect(),
                encoding,
            });
        }
    }
    let irregular: [(_, _, &[_], _); 4] = [
        // SPIR-V has no such format, so the host binds an RGBA view of the same memory.
        ("bgra8unorm", vk::Format::R8G8B8A8_UNORM, &[(2, 8), (1, 8), (0, 8), (3, 8)], Unorm),
        ("rgb10a2unorm", vk::Format::A2B10G10R10_UNORM_PACK32, &[(0, 10), (1, 10), (2, 10), (3, 2)], Unorm),
        ("rgb10a2uint", vk::Format::A2B10G10R10_UINT_PACK32, &[(0, 10), (1, 10), (2, 10), (3, 2)], Uint),
        ("rg11b10ufloat", vk::Format::B10G11R11_UFLOAT_PACK32, &[(0, 11), (1, 11), (2, 10)], Float),
    ];
    all.extend(irregular.map(|(name, view, channels, encoding)| Format {
        name: name.into(),
        view,
        channels: channels.into(),
        encoding,
    }));
    all
}

impl Format {
    fn scalar(&self) -> &'static str {
        match self.encoding {
            Encoding::Uint => "u32",
            Encoding::Sint => "i32",
            _ => "f32",
        }
    }

    /// A texel's bytes, and the value that the specification's channel transfer functions give for them.
    fn example(&self) -> (Vec<u8>, [f32; 4]) {
        let (mut packed, mut used, mut value) = (0u128, 0, [0.0, 0.0, 0.0, 1.0]);
        for &(component, bits) in &self.channels {
            let (number, largest) = ([100u32, 37, 90, 2][component], u32::MAX >> (32 - bits));
            let float = number as f32;
            let (raw, meaning) = match self.encoding {
                Encoding::Uint => (number, float),
                Encoding::Sint => (number.wrapping_neg(), -float),
                Encoding::Unorm => (number, float / largest as f32),
                Encoding::Snorm => (number.wrapping_neg(), -float / (largest / 2) as f32),
                Encoding::Float if bits == 32 => (float.to_bits(), float),
                // The unsigned formats are a half's exponent and the top of its mantissa.
                Encoding::Float => (u32::from(f16::from_f32(float).to_bits()) >> 15u32.saturating_sub(bits), float),
            };
            packed |= u128::from(raw & largest) << used;
            (used, value[component]) = (used + bits, meaning);
        }
        (packed.to_le_bytes()[..used as usize / 8].to_vec(), value)
    }
}

#[test]
fn every_format_is_loaded_and_stored() {
    let Some(bench) = bench() else { return };
    assert_eq!(formats().len(), 40);
    assert_each(
        &formats(),
        |format| format.name.clone(),
        |format| {
            let (name, scalar, (bytes, value)) = (&format.name, format.scalar(), format.example());
            let source = format!(
                "@group(0) @binding(0) var source: texture_storage_2d<{name}, read>;
            @group(0) @binding(1) var destination: texture_storage_2d<{name}, write>;
            @group(0) @binding(2) var<storage, read_write> values: array<vec4f, 2>;
            @compute @workgroup_size(1) fn main() {{
                values[0] = vec4f(textureLoad(source, vec2(1, 0)));
                textureStore(destination, vec2(1, 0), vec4<{scalar}>(values[1]));
            }}"
            );
            let row = [vec![0; bytes.len()], bytes].concat();
            bench.each_build(&source, |build| {
                let job = build
                    .main()
                    .bind(0, 0, Resource::StorageTexture(Texture::new(format.view, [2, 1], &row)))
                    .bind(0, 1, Resource::StorageTexture(Texture::new::<u8>(format.view, [2, 1], &[])))
                    .bind(0, 2, Resource::storage(&[[f32::NAN; 4], value].concat()));
                let results = build.run(&job)?;
                ensure_close("the loaded texel", &results.read(0, 2)[..4], &value)?;
                let stored = results.read::<u8>(0, 1);
                ensure!(stored == row, "the stored bytes are {stored:?}, not {row:?}");
                Ok(())
            })
        },
    );
}

struct Dimension {
    name: &'static str,
    view: vk::ImageViewType,
    size: [u32; 3],
    layers: u32,
    /// The arguments that name the texel at `at`, a `vec3` whose z may be the layer.
    address: &'static str,
    /// The sizes as a `vec3u`, likewise.
    query: &'static str,
}

#[rustfmt::skip]
const DIMENSIONS: &[Dimension] = &[
    Dimension { name: "1d", view: vk::ImageViewType::TYPE_1D, size: [5, 1, 1], layers: 1, address: "at.x", query: "vec3(textureDimensions(t), 1, 1)" },
    Dimension { name: "2d", view: vk::ImageViewType::TYPE_2D, size: [5, 3, 1], layers: 1, address: "at.xy", query: "vec3(textureDimensions(t), 1)" },
    Dimension { name: "2d_array", view: vk::ImageViewType::TYPE_2D_ARRAY, size: [5, 3, 1], layers: 2, address: "at.xy, u32(at.z)", query: "vec3(textureDimensions(t), textureNumLayers(t))" },
    Dimension { name: "3d", view: vk::ImageViewType::TYPE_3D, size: [5, 3, 2], layers: 1, address: "at", query: "textureDimensions(t)" },
];

#[test]
fn every_dimension_and_access_mode_reaches_its_texels_and_no_others() {
    let Some(bench) = bench() else { return };
    let variants = [("read", "i32"), ("write", "u32"), ("write", "i32"), ("read_write", "u32")];
    let cases: Vec<_> =
        DIMENSIONS.iter().flat_map(|dimension| variants.map(|(access, int)| (dimension, access, int))).collect();
    assert_each(
        &cases,
        |(dimension, access, int)| format!("{} {access} {int}", dimension.name),
        |&(dimension, access, int)| {
            let Dimension { name, view, size: [width, height, depth], layers, address, query } = *dimension;
            let (reads, writes, count) =
                (access.contains("read"), access.contains("write"), width * height * depth * layers);
            let load = if reads { format!("textureLoad(t, {address}).x") } else { "0u".into() };
            let store = if writes { format!("textureStore(t, {address}, vec4(value))") } else { "_ = value".into() };
            let source = format!(
                "@group(0) @binding(0) var t: texture_storage_{name}<r32uint, {access}>;
            @group(0) @binding(1) var<storage, read_write> size: vec3u;
            @group(0) @binding(2) var<storage, read_write> loaded: array<u32>;
            fn load(at: vec3<{int}>) -> u32 {{ return {load}; }}
            fn store(at: vec3<{int}>, value: u32) {{ {store}; }}
            @compute @workgroup_size({width}, {height}, {depth} * {layers})
            fn main(@builtin(local_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {{
                size = {query};
                loaded[index] = load(vec3<{int}>(id));
                store(vec3<{int}>(id), 1000 + index);
                // Out of bounds, a store does nothing.
                store(vec3<{int}>(id + vec3({width}, 0, 0)), 7);
                store(vec3<{int}>(id - 9), 7);
            }}"
            );
            let (before, after) = (Vec::from_iter(100..100 + count), Vec::from_iter(1000..1000 + count));
            let texture =
                Texture { view, size: dimension.size, layers, ..Texture::new(vk::Format::R32_UINT, [1, 1], &before) };
            bench.each_build(&source, |build| {
                let job = build
                    .main()
                    .bind(0, 0, Resource::StorageTexture(texture.clone()))
                    .bind(0, 1, Resource::storage(&[0u32; 3]))
                    .bind(0, 2, Resource::storage(&vec![0u32; count as usize]));
                let results = build.run(&job)?;
                let [texels, size, loaded] = [0, 1, 2].map(|binding| results.read::<u32>(0, binding));
                ensure!(size == [width, height, depth * layers], "the size is {size:?}");
                ensure!(!reads || loaded == before, "the loads give {loaded:?}");
                ensure!(&texels == if writes { &after } else { &before }, "the texels are {texels:?}");
                Ok(())
            })
        },
    );
}

#[test]
fn a_texture_barrier_shows_each_invocation_the_others_stores() {
    let Some(bench) = bench() else { return };
    let source = "
        @group(0) @binding(0) var t: texture_storage_1d<r32uint, read_write>;
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) id: u32) {
            textureStore(t, id, vec4(id * id));
            textureBarrier();
            let mirrored = textureLoad(t, 63 - id);
            textureBarrier();
            textureStore(t, id, mirrored);
        }";
    let texture =
        Texture { view: vk::ImageViewType::TYPE_1D, ..Texture::new::<u32>(vk::Format::R32_UINT, [64, 1], &[]) };
    let verdict = bench.each_build(source, |build| {
        let job = build.main().bind(0, 0, Resource::StorageTexture(texture.clone()));
        let texels = build.run(&job)?.read::<u32>(0, 0);
        ensure!(texels.iter().copied().eq((0..64).rev().map(|id| id * id)), "the texels are {texels:?}");
        Ok(())
    });
    verdict.unwrap();
}
