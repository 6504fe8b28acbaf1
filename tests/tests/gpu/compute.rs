//! Compute shaders: immediates, buffer views, subgroups, and lowerings whose results the CPU can work out.

use shc_tests::gpu::{Job, Resource};
use shc_tests::{assert_each, ensure};

use crate::bench;

/// A shader whose entry point `main` fills `out`, an array of `u32` that starts as [`UNTOUCHED`].
///
/// Its inputs all hold the words 0, 1, 2, ... 31: the immediates, a storage buffer at binding 1 and a uniform one at 2.
struct Kernel {
    name: &'static str,
    source: &'static str,
    workgroups: [u32; 3],
    expected: fn() -> Vec<u32>,
}

const UNTOUCHED: u32 = 0xdead_beef;

const fn kernel(name: &'static str, source: &'static str, expected: fn() -> Vec<u32>) -> Kernel {
    Kernel { name, source, workgroups: [1; 3], expected }
}

const IMMEDIATES: &[Kernel] = &[
    kernel(
        "a scalar",
        "var<immediate> first: i32;
        @compute @workgroup_size(1) fn main() { out[0] = u32(first + 5); }",
        || vec![5],
    ),
    kernel(
        "a structure with padding and a matrix",
        "struct Inner { a: u32, @align(16) b: vec2u }
        struct Data { one: u32, three: vec3u, inner: Inner, matrix: mat3x2f }
        var<immediate> data: Data;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) {
            let whole = data;
            out[0] = data.three.z;
            out[1] = whole.inner.a;
            out[2] = data.inner.b[count.x];
            out[3] = bitcast<u32>(data.matrix[count.x + 1].y);
            out[4] = bitcast<u32>(whole.matrix[1].x);
        }",
        || vec![6, 8, 13, 21, 18],
    ),
    kernel(
        "one for each entry point, read through a pointer",
        "var<immediate> mine: vec4u;
        var<immediate> theirs: f32;
        fn last(source: ptr<immediate, vec4u>) -> u32 { return source.w; }
        @compute @workgroup_size(1) fn other() { out[0] = u32(theirs); }
        @compute @workgroup_size(1) fn main() { out[0] = last(&mine); }",
        || vec![3],
    ),
    kernel(
        "f16",
        "enable f16;
        struct Data { skipped: vec2u, halves: vec2h }
        var<immediate> data: Data;
        @compute @workgroup_size(1) fn main() { out[0] = bitcast<u32>(data.halves); }",
        || vec![2],
    ),
];

const BUFFER_VIEWS: &[Kernel] = &[
    kernel(
        "scalars, vectors and structures at an offset",
        "struct Item { tag: i32, place: vec3u, corners: array<vec2u, 2> }
        @group(0) @binding(1) var<storage> bytes: buffer;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) {
            out[0] = *bufferView<u32>(&bytes, 12);
            out[1] = bufferView<vec4u>(&bytes, 32 * count.x).z;
            let item = *bufferView<Item>(&bytes, 16i);
            out[2] = u32(item.tag);
            out[3] = item.place.y;
            out[4] = bufferView<Item>(&bytes, 16).corners[count.x].y;
            out[5] = bitcast<u32>(bufferView<mat2x3f>(&bytes, 64)[count.x].z);
            out[6] = bufferLength(&bytes);
        }",
        || vec![3, 10, 4, 9, 15, 22, 128],
    ),
    kernel(
        "a misaligned offset is rounded down",
        "@group(0) @binding(1) var<storage> bytes: buffer<128>;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) {
            out[0] = *bufferView<u32>(&bytes, 10 + count.x);
            out[1] = bufferView<vec4u>(&bytes, 43 + count.x).x;
        }",
        || vec![2, 8],
    ),
    kernel(
        "runtime-sized arrays",
        "struct List { count: u32, items: array<vec2u> }
        @group(0) @binding(1) var<storage> bytes: buffer;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) {
            let rest = bufferView<array<u32>>(&bytes, 100);
            out[0] = arrayLength(rest);
            out[1] = rest[6];
            let list = bufferArrayView<List>(&bytes, 16, 35 + count.x);
            out[2] = arrayLength(&list.items);
            out[3] = list.count;
            out[4] = list.items[2].y;
        }",
        || vec![7, 31, 3, 4, 11],
    ),
    kernel(
        "a parameter's size limits the buffer",
        "@group(0) @binding(1) var<storage> bytes: buffer<96>;
        fn length(any: ptr<storage, buffer>) -> u32 { return bufferLength(any); }
        fn words(any: ptr<storage, buffer>) -> u32 { return arrayLength(bufferView<array<u32>>(any, 8)); }
        fn through_small(small: ptr<storage, buffer<32>>) -> vec2u { return vec2(length(small), words(small)); }
        @compute @workgroup_size(1) fn main() {
            out[0] = length(&bytes);
            out[1] = through_small(&bytes).x;
            out[2] = through_small(&bytes).y;
        }",
        || vec![96, 32, 6],
    ),
    kernel(
        "uniform memory",
        "@group(0) @binding(2) var<uniform> bytes: buffer<128>;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) {
            out[0] = bufferView<array<u32, 8>>(&bytes, 20)[count.x + 2];
            out[1] = bufferView<vec2u>(&bytes, 120 * count.x).y;
        }",
        || vec![8, 31],
    ),
    kernel(
        "workgroup memory starts at zero and is shared",
        "var<workgroup> bytes: buffer<64>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) id: u32) {
            *bufferView<vec3f>(&bytes, 16 * id) = vec3f(f32(id + 1));
            workgroupBarrier();
            let next = *bufferView<vec4u>(&bytes, 16 * ((id + 1) % 4));
            out[id] = next.z + next.w;
        }",
        || [2.0f32, 3.0, 4.0, 1.0].map(f32::to_bits).into(),
    ),
    kernel(
        "stores leave padding and neighbours alone",
        "enable f16;
        struct Padded { a: u32, b: vec2u }
        @group(0) @binding(0) var<storage, read_write> bytes: buffer;
        @compute @workgroup_size(1) fn main() {
            *bufferView<Padded>(&bytes, 8) = Padded(1, vec2(2, 3));
            *bufferView<f16>(&bytes, 2) = 1.0;
            *bufferView<i32>(&bytes, 20) += 4;
        }",
        || vec![0x3c00_beef, UNTOUCHED, 1, UNTOUCHED, 2, 7, UNTOUCHED],
    ),
    kernel(
        "a view that does not fit stays inside the buffer",
        "@group(0) @binding(1) var<storage, read_write> bytes: buffer;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) {
            let past = *bufferView<vec4u>(&bytes, 128 * count.x);
            let wrapped = *bufferView<vec4u>(&bytes, 0xfffffff0 * count.x);
            let indexed = bufferArrayView<array<u32>>(&bytes, 120, 64 * count.x)[5];
            out[0] = u32(all(past < vec4(32)) && all(wrapped < vec4(32)) && indexed < 32);
            *bufferView<vec4u>(&bytes, 128 * count.x) = vec4(1);
            bufferView<array<u32>>(&bytes, 64)[20 * count.x] = 1;
        }",
        || vec![1],
    ),
];

const LOWERINGS: &[Kernel] = &[
    kernel(
        "integer division is defined everywhere",
        "@group(0) @binding(1) var<storage> words: array<i32>;
        @compute @workgroup_size(1) fn main() {
            let zero = words[0];
            let least = words[1] << 31;
            out[0] = u32(7 / zero);
            out[1] = u32(7 % zero);
            out[2] = u32(least / -words[1]);
            out[3] = u32(least % -words[1]);
            out[4] = u32(-words[7] % words[3]);
            out[5] = 1u << u32(words[31] + 3);
        }",
        || vec![7, 0, 1 << 31, 0, (-7i32 % 3) as u32, 4],
    ),
    kernel(
        "conversions saturate",
        "@group(0) @binding(1) var<storage> words: array<u32>;
        @compute @workgroup_size(1) fn main() {
            let large = f32(words[1]) * 1e20;
            out[0] = u32(large);
            out[1] = u32(-large);
            out[2] = u32(i32(large));
            out[3] = u32(i32(-large));
        }",
        || vec![4_294_967_040, 0, 2_147_483_520, 1 << 31],
    ),
    kernel(
        "a variable starts again each time round a loop",
        "@compute @workgroup_size(1) fn main() {
            for (var i = 0u; i < 3; i++) {
                var sums: array<u32, 2>;
                sums[i % 2] += i + 1;
                out[i] = sums[0] + sums[1];
            }
        }",
        || vec![1, 2, 3],
    ),
    kernel(
        "indices stay inside their buffers",
        "@group(0) @binding(1) var<storage, read_write> words: array<u32>;
        @group(0) @binding(2) var<uniform> rows: array<vec4u, 8>;
        @compute @workgroup_size(1) fn main() {
            let past = words[31] + 2;
            let negative = -i32(words[2]);
            out[0] = u32(max(max(words[past], words[negative]), max(rows[past / 4].x, rows[negative].y)) < 32);
            words[past] = 1;
            words[negative] = 1;
        }",
        || vec![1],
    ),
    kernel(
        "uniform buffers keep WGSL's layout",
        "struct Data { matrix: mat4x2f, list: array<u32, 5>, last: u32 }
        @group(0) @binding(2) var<uniform> data: Data;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) {
            out[0] = bitcast<u32>(data.matrix[count.x + 2].x);
            out[1] = data.list[count.x + 2];
            out[2] = data.last;
        }",
        || vec![6, 11, 13],
    ),
    kernel(
        "a workgroup sums through shared memory and atomics",
        "var<workgroup> partial: array<u32, 64>;
        var<workgroup> odd: atomic<u32>;
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) id: u32) {
            partial[id] += id * id;
            atomicAdd(&odd, id & 1);
            for (var half = 32u; half > 0; half /= 2) {
                workgroupBarrier();
                if id < half { partial[id] += partial[id + half]; }
            }
            let total = workgroupUniformLoad(&partial[0]);
            if id == 63 { out[0] = total; out[1] = atomicLoad(&odd); }
        }",
        || vec![(0..64).map(|id| id * id).sum(), 32],
    ),
    Kernel {
        name: "linear indices follow from the ids",
        source: "@compute @workgroup_size(2, 3) fn main(
            @builtin(global_invocation_index) index: u32,
            @builtin(workgroup_index) group: u32,
            @builtin(global_invocation_id) id: vec3u,
        ) { out[index] = id.x + 10 * id.y + 100 * id.z + 1000 * group; }",
        workgroups: [2, 2, 2],
        expected: || {
            let ids = (0..48).map(|index| [index % 4, index / 4 % 6, index / 24]);
            ids.map(|[x, y, z]| x + 10 * y + 100 * z + 1000 * (x / 2 + 2 * (y / 3) + 4 * z)).collect()
        },
    },
];

/// Each looks at the first four invocations of a subgroup alone, since no subgroup is smaller.
const SUBGROUPS: &[Kernel] = &[
    kernel(
        "invocations meet again after a call, a loop and a switch that part them",
        "enable subgroups;
        fn parted(id: u32) -> u32 {
            for (var i = 0u; i < 3; i++) { if i == id { return 10 * i; } }
            return 30;
        }
        @compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) id: u32) {
            var value = parted(id);
            let after_call = subgroupAdd(value);
            loop { value += 1; if value % 4 == 0 { break; } }
            let after_loop = subgroupAdd(value);
            switch id { case 0, 3 { value = 0; } case 1 { if value > 0 { break; } } default { value += 100; } }
            out[id] = after_call * 1000000 + after_loop * 1000 + subgroupAdd(value);
        }",
        || vec![60_072_136; 4],
    ),
    kernel(
        "values move between invocations",
        "enable subgroups;
        @compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) id: u32) {
            let digit = id + 1;
            let moved = array(
                subgroupShuffle(digit, 3 - i32(id)), subgroupBroadcast(digit, 2i), quadSwapX(digit), quadSwapY(digit),
                subgroupExclusiveAdd(digit), u32(subgroupMin(1 - i32(id)) + 5), subgroupBallot(id > 2).x,
            );
            out[id] = 0;
            for (var i = 0; i < 7; i++) { out[id] = out[id] * 10 + moved[i]; }
        }",
        || vec![4_323_038, 3_314_138, 2_341_338, 1_332_638],
    ),
];

fn verify(kernels: &[Kernel]) {
    let Some(bench) = bench() else { return };
    let input = Vec::from_iter(0..32u32);
    assert_each(
        kernels,
        |kernel| kernel.name.into(),
        |kernel| {
            let declares_out = kernel.source.contains("@binding(0)");
            let out = if declares_out { "" } else { "@group(0) @binding(0) var<storage, read_write> out: array<u32>;" };
            let expected = (kernel.expected)();
            bench.each_build(&format!("{}\n{out}", kernel.source), |build| {
                let job = Job::compute(build.shader("main"), kernel.workgroups)
                    .push_constants(&input)
                    .bind(0, 0, Resource::storage(&vec![UNTOUCHED; expected.len()]))
                    .bind(0, 1, Resource::storage(&input))
                    .bind(0, 2, Resource::uniform(&input));
                let found = build.run(&job)?.read::<u32>(0, 0);
                ensure!(found == expected, "out is {found:?}, not {expected:?}");
                Ok(())
            })
        },
    );
}

#[test]
fn immediates() {
    verify(IMMEDIATES);
}

#[test]
fn buffer_views() {
    verify(BUFFER_VIEWS);
}

#[test]
fn subgroups() {
    verify(SUBGROUPS);
}

#[test]
fn lowerings() {
    verify(LOWERINGS);
}

#[test]
fn swizzle_assignments() {
    verify(&[
        kernel(
            "permuted, chained, compound and indexed",
            "@group(0) @binding(1) var<storage> words: array<u32>;
            var<workgroup> group: vec3u;
            fn rotate(p: ptr<function, vec4u>) { p.yzwx = *p; }
            @compute @workgroup_size(1) fn main() {
                var v = vec4(words[1], words[2], words[3], words[4]);
                v.zx = v.xz;
                v.wzy.zx *= vec2(10, 100);
                v.zyx[words[2]] += 5;
                rotate(&v);
                group.bg = v.xy;
                for (var i = 0; i < 4; i++) { out[i] = v[i]; }
                for (var i = 0; i < 3; i++) { out[4 + i] = group[i]; }
            }",
            || vec![400, 8, 20, 1, 0, 8, 400],
        ),
        kernel(
            "the other components are read after the right side, and a view after its index",
            "var<private> v = vec4u(1, 2, 3, 4);
            fn change() -> u32 { v += vec4(10); return 1; }
            @compute @workgroup_size(1) fn main() {
                v.yx += vec2(change(), 100);
                for (var i = 0; i < 4; i++) { out[i] = v[i]; }
                out[4] = v.wz[change()];
            }",
            || vec![101, 3, 13, 14, 23],
        ),
    ]);
}
