//! Atomics on 64-bit integers, floats, pairs and texels. Many invocations contend, in ways whose order does not matter.

use shc_tests::gpu::{Resource, Texture, vk};
use shc_tests::{Result, Scalar, assert_each};

use crate::{FROM_1_1, each_build, each_build_watched, ensure_equal};

const INVOCATIONS: u64 = 32;
const MAIN: &str = "@compute @workgroup_size(32) fn main(@builtin(local_invocation_index) i: u32)";

/// An invocation's operand. Both halves vary, and so does the sign.
const OPERAND: &str = "fn operand(i: u32) -> u64 { return (u64(i + 1) * 0x9e3779b97f4a7c15lu) | 0x100000010lu; }";

fn operands() -> impl Iterator<Item = u64> {
    (1..=INVOCATIONS).map(|i| i.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 0x1_0000_0010)
}

const START: u64 = 0x0123_4567_89ab_cdf0;

/// What each of `Add`, `Min`, `Max`, `And`, `Or` and `Xor` leaves of [`START`], in integers of `bits` bits.
fn folded(bits: u32, signed: bool) -> [u64; 6] {
    let narrow = |value: u64| value << (64 - bits) >> (64 - bits);
    let order = |value: &u64| value ^ u64::from(signed) << (bits - 1);
    let all = || operands().chain([START]).map(narrow);
    let steps: [fn(u64, u64) -> u64; 4] = [u64::wrapping_add, |a, b| a & b, |a, b| a | b, |a, b| a ^ b];
    let [sum, and, or, xor] = steps.map(|step| narrow(all().reduce(step).unwrap()));
    [sum, all().min_by_key(order).unwrap(), all().max_by_key(order).unwrap(), and, or, xor]
}

const OPERATIONS: [&str; 6] = ["Add", "Min", "Max", "And", "Or", "Xor"];

#[test]
fn wide_integers() {
    let cases = [("u64", "data"), ("i64", "data"), ("u64", "local"), ("i64", "local")];
    assert_each(
        &cases,
        |case| format!("{case:?}"),
        |&(ty, cells)| {
            let calls = (0..).zip(OPERATIONS).map(|(cell, name)| format!("atomic{name}(&{cells}[{cell}], v);"));
            let source = format!(
            "@group(0) @binding(0) var<storage, read_write> data: array<atomic<{ty}>, 9>;
            var<workgroup> local: array<atomic<{ty}>, 9>;
            {OPERAND}
            {MAIN} {{
                if i < 9 {{ atomicStore(&{cells}[i], atomicLoad(&{cells}[i]) + {START}); }}
                workgroupBarrier(); storageBarrier();
                let v = {ty}(operand(i));
                {calls}
                atomicSub(&{cells}[6], v);
                if i == 5 {{
                    let old = atomicExchange(&{cells}[7], v);
                    let miss = atomicCompareExchangeWeak(&{cells}[8], old + 0x100000000, {ty}(1));
                    while !atomicCompareExchangeWeak(&{cells}[8], old, miss.old_value + {ty}(miss.exchanged) + v).exchanged {{}}
                }}
                workgroupBarrier(); storageBarrier();
                if i < 9 {{ atomicStore(&data[i], atomicLoad(&{cells}[i])); }}
            }}",
            calls = calls.collect::<String>()
        );
            let sixth = operands().nth(5).unwrap();
            let rest = [operands().fold(START, u64::wrapping_sub), sixth, START.wrapping_add(sixth)];
            let expected = [&folded(64, ty == "i64")[..], &rest].concat();
            each_build(&source, |build| {
                ensure_equal(
                    "data",
                    &build.run(&build.main().bind(0, 0, Resource::storage(&[0u64; 9])))?.read(0, 0),
                    &expected,
                )
            })
        },
    );
}

#[test]
fn floats() -> Result {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> data: array<atomic<f32>, 4>;
        {MAIN} {{
            atomicAdd(&data[0], f32(i) / 4);
            atomicSub(&data[1], f32(i) / 8);
            if i == 3 {{ atomicStore(&data[3], atomicExchange(&data[2], -0.5) + atomicLoad(&data[3])); }}
        }}"
    );
    let sum = (0..INVOCATIONS).sum::<u64>() as f32;
    each_build(&source, |build| {
        let found = build.run(&build.main().bind(0, 0, Resource::storage(&[1f32, 2.0, 3.0, 4.5])))?.read(0, 0);
        ensure_equal("data", &found, &[1.0 + sum / 4.0, 2.0 - sum / 8.0, -0.5, 7.5])
    })
}

/// The pair's second component is the more significant.
#[test]
fn pairs() -> Result {
    let source = format!(
        "enable atomic_vec2u_min_max;
        @group(0) @binding(0) var<storage, read_write> data: array<atomic<vec2u>, 2>;
        @group(0) @binding(1) var<storage> operands: array<vec2u>;
        {MAIN} {{ atomicStoreMin(&data[0], operands[i]); atomicStoreMax(&data[1], operands[i]); }}"
    );
    each_build(&source, |build| {
        let job = build.main().bind(0, 0, Resource::storage(&[START; 2]));
        let found = build.run(&job.bind(0, 1, Resource::storage(&Vec::from_iter(operands()))))?.read(0, 0);
        ensure_equal("data", &found, &folded(64, false)[1..3])
    })
}

fn texels<T: Scalar + Into<u64>>(name: &str, ty: &str, format: vk::Format, start: T) -> Result {
    // Texels of 64 bits have only these two.
    let has = |name: &str| T::SIZE == 4 || name == "Min" || name == "Max";
    let calls = (0..)
        .zip(OPERATIONS)
        .filter(|(_, name)| has(name))
        .map(|(x, name)| format!("textureAtomic{name}(image, vec2({x}, 0), 1, v);"));
    let source = format!(
        "@group(0) @binding(0) var image: texture_storage_2d_array<{name}, atomic>;
        {OPERAND}
        {MAIN} {{
            let v = {ty}(operand(i));
            {calls}
            // None of these is inside the texture.
            textureAtomicMax(image, vec2(6 + i, 0), 0, v);
            textureAtomicMax(image, vec2(0, -1 - i32(i)), 0, v);
            textureAtomicMax(image, vec2(0, 0), 2 + i, v);
        }}",
        calls = calls.collect::<String>()
    );
    let image =
        Texture { view: vk::ImageViewType::TYPE_2D_ARRAY, layers: 2, ..Texture::new(format, [6, 1], &[start; 12]) };
    let second_layer = OPERATIONS.into_iter().zip(folded(8 * T::SIZE as u32, ty == "i32"));
    let expected = [start.into(); 6]
        .into_iter()
        .chain(second_layer.map(|(name, value)| if has(name) { value } else { start.into() }))
        .collect::<Vec<_>>();
    each_build_watched(FROM_1_1, &source, |build| {
        let found = build.run(&build.main().bind(0, 0, Resource::StorageTexture(image.clone())))?.read::<T>(0, 0);
        ensure_equal("the image", &Vec::from_iter(found.into_iter().map(T::into)), &expected)
    })
}

#[test]
fn narrow_texels() -> Result {
    texels("r32uint", "u32", vk::Format::R32_UINT, START as u32)?;
    texels("r32sint", "i32", vk::Format::R32_SINT, START as u32)
}

#[test]
fn wide_texels() -> Result {
    texels("r64uint", "u64", vk::Format::R64_UINT, START)
}

/// lavapipe cannot show a stale cache, so this shows only that such buffers are valid and work.
#[test]
fn coherent_and_volatile_buffers() -> Result {
    let source = format!(
        "@group(0) @binding(0) @coherent var<storage, read_write> first: array<u32, 32>;
        @group(0) @binding(1) @volatile var<storage, read_write> second: array<u32, 32>;
        {MAIN} {{
            first[i] = subgroupBallot().x & 1u;
            subgroupBarrier();
            first[i] += i;
            storageBarrier();
            second[i] = first[31 - i];
        }}"
    );
    each_build(&source, |build| {
        let job = build.main().bind(0, 0, Resource::storage(&[0u32; 32])).bind(0, 1, Resource::storage(&[0u32; 32]));
        ensure_equal("second", &build.run(&job)?.read(0, 1), &Vec::from_iter((1..=32u32).rev()))
    })
}
