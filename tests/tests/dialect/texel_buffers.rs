//! Texel buffers.

use shc_tests::gpu::{Resource, vk};
use shc_tests::{Result, to_bytes};

use crate::{FROM_1_1, each_build_watched, ensure_equal};

#[test]
fn texels_are_converted_and_stay_in_bounds() -> Result {
    let source = "
        requires texel_buffers;
        @group(0) @binding(0) var colors: texel_buffer<rgba8unorm, read>;
        @group(0) @binding(1) var pairs: texel_buffer<rg16sint, read_write>;
        @group(0) @binding(2) var<storage, read_write> out: array<u32, 3>;
        @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {
            if i < 4 {
                let color = vec4i(round(textureLoad(colors, i) * 255));
                textureStore(pairs, i32(i), textureLoad(pairs, i) - color.wxyz);
            } else {
                // Past either end. Each texel's green is 0, and so is that of every value that the load may give.
                textureStore(pairs, i + 1, vec4(9));
                textureStore(pairs, 3 - i32(i), vec4(9));
                out[2] = u32(255 * (textureLoad(colors, i * 1000).g + textureLoad(colors, -i32(i)).g));
            }
            out[0] = textureDimensions(colors);
            out[1] = textureDimensions(pairs);
        }";
    let colors = Vec::from_iter((0..4u8).flat_map(|i| [10 + i, 0, 3, 200 + i]));
    let mut expected = [100i16; 10];
    for (pair, color) in expected.chunks_mut(2).zip(colors.chunks(4)) {
        (pair[0], pair[1]) = (100 - i16::from(color[3]), 100 - i16::from(color[0]));
    }
    each_build_watched(FROM_1_1, source, |build| {
        let job = build
            .main()
            .bind(0, 0, Resource::TexelBuffer(vk::Format::R8G8B8A8_UNORM, colors.clone()))
            .bind(0, 1, Resource::TexelBuffer(vk::Format::R16G16_SINT, to_bytes(&[100i16; 10])))
            .bind(0, 2, Resource::storage(&[9u32; 3]));
        let results = build.run(&job)?;
        ensure_equal("pairs", &results.read(0, 1), &expected)?;
        ensure_equal("out", &results.read::<u32>(0, 2), &[4, 5, 0])
    })
}
