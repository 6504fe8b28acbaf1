//! What WGSL forbids and wgpu runs has wgpu's meaning.

use shc_tests::Result;
use shc_tests::gpu::{Resource, Texture, vk};

use crate::{FROM_1_1, each_build, each_build_watched, ensure_equal};

const DATA: &str = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;";

/// Runs `source` on a buffer that starts with 3 and is otherwise zero.
fn leaves(source: &str, expected: &[u32]) -> Result {
    let mut start = vec![0u32; expected.len()];
    start[0] = 3;
    each_build(&format!("{DATA} {source}"), |build| {
        ensure_equal("data", &build.run(&build.main().bind(0, 0, Resource::storage(&start)))?.read(0, 0), expected)
    })
}

/// Each function reads by one route after writing by another, so it is wrong if the two are taken to be apart.
#[test]
fn aliased_pointers_reach_one_variable() -> Result {
    let source = "
        var<private> seed: u32;
        var<private> spare: u32;
        fn both(p: ptr<function, u32>, n: u32, q: ptr<function, u32>) -> u32 { *p = 1; *q = n; return *p; }
        fn onwards(n: u32, p: ptr<function, u32>, q: ptr<function, u32>) -> u32 { return both(q, n, p); }
        fn named(p: ptr<private, u32>, n: u32) -> u32 { *p = 1; seed = n; return *p; }
        fn shared_out(p: ptr<storage, u32, read_write>, n: u32) -> u32 { *p = 1; data[9] = n; return *p; }
        @compute @workgroup_size(1) fn main() {
            let n = data[0];
            var a: u32;
            var b: u32;
            var list: array<u32, 4>;
            data[1] = both(&a, n, &a);
            data[2] = both(&a, n, &b);
            data[3] = onwards(n + 1, &b, &b);
            data[4] = both(&list[n], n + 2, &list[3]);
            data[5] = both(&list[n], n, &list[n - 1]);
            data[6] = named(&seed, n + 3);
            data[7] = named(&spare, n);
            data[8] = shared_out(&data[9], n + 4);
        }";
    leaves(source, &[3, 3, 1, 4, 5, 1, 6, 1, 7, 7])
}

#[test]
fn a_large_integer_is_unsigned_or_else_a_float() -> Result {
    let source = "
        const MASKS = array(0, 1, 2, 0xff000000);
        var<private> golden = 0x9e3779b9;
        @compute @workgroup_size(1) fn main() {
            let n = data[0];
            let huge = 10000000000;
            data[1] = 0xffffffff >> n;
            data[2] = MASKS[n] >> 24;
            data[3] = golden / n;
            data[4] = bitcast<u32>(huge);
        }";
    leaves(source, &[3, u32::MAX >> 3, 0xff, 0x9e37_79b9 / 3, 1e10f32.to_bits()])
}

#[test]
fn a_let_gives_its_constant() -> Result {
    let source = "
        @compute @workgroup_size(4u, 1i) fn main(@builtin(subgroup_invocation_id) lane: u32) {
            let one = 1u;
            let pair = vec2(one, one + 2);
            let picked = vec2(subgroupBroadcast(10 + lane, one * 2), quadBroadcast(20 + lane, pair.y));
            if lane == 0 {
                data[1] = picked.x;
                data[2] = picked.y;
                switch data[0] {
                    case one: { data[3] = 1; }
                    case pair[1]: { data[3] = 2; }
                    default: {}
                }
            }
        }";
    leaves(source, &[3, 12, 23, 2])
}

#[test]
fn coordinates_of_any_width() -> Result {
    let source = "
        @group(0) @binding(0) var image: texture_storage_2d<r32uint, atomic>;
        @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
            let first = textureLoad(image, vec2(u16(zero)));
            textureStore(image, vec2(i64(zero) + 1, 0), first + 1);
            textureAtomicAdd(image, vec2(i16(zero) + 2, 0), 20u);
            // Cut to 32 bits, these would be inside the texture.
            textureAtomicAdd(image, vec2(u64(zero) + 0x100000000, 0), 100u);
            textureAtomicAdd(image, vec2(i64(zero) - 0x100000000, 0), 100u);
        }";
    let image = Texture::new(vk::Format::R32_UINT, [3, 1], &[7u32, 0, 1]);
    each_build_watched(FROM_1_1, source, |build| {
        let found = build.run(&build.main().bind(0, 0, Resource::StorageTexture(image.clone())))?.read::<u32>(0, 0);
        ensure_equal("the image", &found, &[7, 8, 21])
    })
}
