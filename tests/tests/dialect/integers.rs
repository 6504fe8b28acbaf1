//! Every operator and builtin on 16- and 64-bit integers, at the values where they go wrong.

use std::fmt::Write;

use shc::Target::Vulkan1_1;
use shc::{Dialect, Options};
use shc_tests::builds::{Bench, Variant};
use shc_tests::gpu::{Resource, Setup};
use shc_tests::{Result, assert_each, ensure};

use crate::{TWO_LEVELS, each_build_on};

#[derive(Clone, Copy)]
struct Integer {
    name: &'static str,
    bits: u32,
    signed: bool,
}

const TYPES: [Integer; 4] = [
    Integer { name: "i16", bits: 16, signed: true },
    Integer { name: "u16", bits: 16, signed: false },
    Integer { name: "i64", bits: 64, signed: true },
    Integer { name: "u64", bits: 64, signed: false },
];

impl Integer {
    fn unsigned(self, value: i128) -> i128 {
        value & ((1 << self.bits) - 1)
    }

    fn wrap(self, value: i128) -> i128 {
        if self.signed { value << (128 - self.bits) >> (128 - self.bits) } else { self.unsigned(value) }
    }

    fn edges(self) -> [i128; 12] {
        let (top, half) = (1 << (self.bits - 1), 1 << (self.bits / 2));
        [0, 1, 2, 7, -1, -3, top, top - 1, top + 1, half, half - 1, 0x5a3c_96e1_0f87_b2d4].map(|value| self.wrap(value))
    }

    /// Whether WGSL defines a quotient as the dividend, and the remainder as 0.
    fn cannot_divide(self, a: i128, b: i128) -> bool {
        b == 0 || self.wrap(a / b) != a / b
    }

    /// The offset and count of a bit field, from `b` and clamped to the width.
    fn field(self, b: i128) -> (u32, i128) {
        let offset = (b as u32 % 71).min(self.bits);
        (offset, (1 << 11.min(self.bits - offset)) - 1)
    }

    fn extract(self, a: i128, b: i128) -> i128 {
        let (offset, mask) = self.field(b);
        let field = a >> offset & mask;
        if self.signed && field > mask / 2 { field - mask - 1 } else { field }
    }

    fn insert(self, a: i128, b: i128) -> i128 {
        let (offset, mask) = self.field(b);
        a & !(mask << offset) | (!a & mask) << offset
    }

    fn literal(self, value: i128) -> String {
        match value {
            ..0 => format!("{}({} - 1)", self.name, value + 1),
            0..=0x7fff_ffff_ffff_ffff => format!("{}({value})", self.name),
            _ => format!("{value}lu"),
        }
    }
}

/// An expression in `a` and `b` of the type `T`, and its value before it wraps. `U` is `T`'s shape in `u32`, and so on.
type Operation = (&'static str, fn(Integer, i128, i128) -> i128);

const OPERATIONS: &[Operation] = &[
    ("a + b", |_, a, b| a + b),
    ("a - b", |_, a, b| a - b),
    ("a * b", |_, a, b| a.wrapping_mul(b)),
    ("a / b", |t, a, b| if t.cannot_divide(a, b) { a } else { a / b }),
    ("a % b", |t, a, b| if t.cannot_divide(a, b) { 0 } else { a % b }),
    ("(a & b) ^ (~a | b)", |_, a, b| (a & b) ^ (!a | b)),
    ("a << U(b)", |t, a, b| a << (b as u32 % t.bits)),
    ("a >> U(b)", |t, a, b| a >> (b as u32 % t.bits)),
    ("T(a < b) + T(a <= b) * T(2) + T(a == b) * T(4)", |_, a, b| if a == b { 6 } else { 3 * i128::from(a < b) }),
    ("min(a, b)", |_, a, b| a.min(b)),
    ("max(a, b)", |_, a, b| a.max(b)),
    ("clamp(a, b, T(100))", |_, a, b| a.max(b).min(100)),
    ("abs(a)", |_, a, _| a.abs()),
    ("select(a, b, B(a))", |_, a, b| if a != 0 { b } else { a }),
    ("countOneBits(a)", |t, a, _| t.unsigned(a).count_ones().into()),
    ("countLeadingZeros(a)", |t, a, _| (t.unsigned(a).leading_zeros() - (128 - t.bits)).into()),
    ("countTrailingZeros(a)", |t, a, _| a.trailing_zeros().min(t.bits).into()),
    ("firstLeadingBit(a)", |_, a, _| a.max(!a).checked_ilog2().map_or(-1, i128::from)),
    ("firstTrailingBit(a)", |_, a, _| if a == 0 { -1 } else { a.trailing_zeros().into() }),
    ("reverseBits(a)", |t, a, _| a.reverse_bits() >> (128 - t.bits)),
    ("extractBits(a, u32(first(b)) % 71u, 11u)", Integer::extract),
    ("insertBits(a, ~a, u32(first(b)) % 71u, 11u)", Integer::insert),
    ("T(dot(vec2(first(a), first(b)), vec2(first(b), S(3))))", |_, a, b| a.wrapping_mul(b).wrapping_add(3 * b)),
    ("T(U(a) >> U(9))", |_, a, _| (a as u32 >> 9).into()),
    ("T(I(a) >> U(9))", |_, a, _| (a as i32 >> 9).into()),
    ("T(F(a >> U(BITS - 9)) * 1.5)", |t, a, _| (a >> (t.bits - 9)) * 3 / 2),
];

const SIGNED_OPERATIONS: &[Operation] = &[("-a", |_, a, _| -a), ("sign(a)", |_, a, _| a.signum())];

/// How a shader gets its operands.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Operands {
    Scalars,
    Vectors,
    /// The optimiser sees `b`, so it may divide by multiplying.
    KnownRight,
    /// The optimiser sees both, and folds.
    Known,
}

impl Operands {
    /// The indices of the two edge values in each row of results.
    fn pairs(self, edges: usize) -> Vec<[usize; 2]> {
        let all = (0..edges * edges).map(|index| [index % edges, index / edges]);
        all.filter(|[a, b]| self != Self::Known || (a + b) % 4 == 2).collect()
    }

    /// An invocation for each `a` goes through the rows that are its own.
    fn main(self, ty: Integer) -> String {
        let edges = ty.edges();
        let (count, literal) = (edges.len(), |index: usize| ty.literal(edges[index]));
        match self {
            Self::Scalars | Self::Vectors => {
                format!(
                    "for (var j = 0u; j < {count}u; j++) {{ let row = j * {count}u + i; let a = T(edges[i]); let b = T(edges[j]); ROW }}"
                )
            }
            Self::KnownRight => (0..count).fold(String::new(), |code, b| {
                format!("{code}{{ let row = {}u + i; let a = edges[i]; let b = {}; ROW }}", b * count, literal(b))
            }),
            Self::Known => self.pairs(count).iter().enumerate().fold(String::new(), |code, (row, &[a, b])| {
                format!("{code}{{ let row = {row}u; let a = {}; let b = {}; ROW }}", literal(a), literal(b))
            }),
        }
    }
}

fn source(ty: Integer, operands: Operands, operations: &[&Operation]) -> String {
    let is_vector = operands == Operands::Vectors;
    let shape = |scalar: &str| if is_vector { format!("vec3<{scalar}>") } else { scalar.to_owned() };
    let [t, u, i, f, b] = [ty.name, "u32", "i32", "f32", "bool"].map(shape);
    // One store for a row keeps the driver's work small.
    let mut row = String::from("out[row] = Row(");
    operations.iter().for_each(|(code, _)| write!(row, "first({code}), ").unwrap());
    let main = operands.main(ty).replace("ROW", &format!("{row});"));
    // Without the call, the optimiser need not inline to see a constant.
    let main = if is_vector { main } else { main.replace("first(", "(") };
    format!(
        "alias S = {name}; alias T = {t}; alias U = {u}; alias I = {i}; alias F = {f}; alias B = {b};
        alias Row = array<S, {width}>;
        const BITS = {bits};
        @group(0) @binding(0) var<storage> edges: array<S>;
        @group(0) @binding(1) var<storage, read_write> out: array<Row>;
        fn first(v: vec3<S>) -> S {{ return v.x; }}
        @compute @workgroup_size({invocations}) fn main(@builtin(local_invocation_index) i: u32) {{ {main} }}",
        name = ty.name,
        width = operations.len(),
        bits = ty.bits,
        invocations = if operands == Operands::Known { 1 } else { ty.edges().len() },
    )
}

fn verify(ty: Integer, operands: Operands) -> Result {
    let all = OPERATIONS.iter().chain(if ty.signed { SIGNED_OPERATIONS } else { &[] });
    let operations = Vec::from_iter(
        all.filter(|(code, _)| operands != Operands::KnownRight || code.contains(" b") || code.contains("(b)")),
    );
    let (edges, size) = (ty.edges(), ty.bits as usize / 8);
    let (pairs, inputs) =
        (operands.pairs(edges.len()), edges.map(|value| value.to_le_bytes()[..size].to_vec()).concat());
    let variants = if operands == Operands::Scalars { TWO_LEVELS } else { &[Variant::Optimised(Vulkan1_1)] };
    each_build_on(Setup::Validated, variants, &source(ty, operands, &operations), |build| {
        let out = Resource::Storage(vec![0x77; pairs.len() * operations.len() * size]);
        let bytes =
            build.run(&build.main().bind(0, 0, Resource::Storage(inputs.clone())).bind(0, 1, out))?.read::<u8>(0, 1);
        let mut found =
            bytes.chunks(size).map(|bytes| bytes.iter().rfold(0, |value, &byte| value << 8 | i128::from(byte)));
        for [a, b] in pairs.iter().map(|pair| pair.map(|index| edges[index])) {
            for ((code, model), found) in operations.iter().zip(&mut found) {
                let (found, expected) = (ty.wrap(found), ty.wrap(model(ty, a, b)));
                ensure!(found == expected, "with a = {a} and b = {b}, `{code}` is {found}, not {expected}");
            }
        }
        Ok(())
    })
}

#[test]
fn operations_on_edge_values() {
    let modes = [Operands::Scalars, Operands::Vectors, Operands::KnownRight, Operands::Known];
    let cases = TYPES.map(|ty| modes.map(|operands| (ty, operands)));
    assert_each(
        cases.as_flattened(),
        |(ty, operands)| format!("{} {operands:?}", ty.name),
        |&(ty, operands)| verify(ty, operands),
    );
}

/// WGSL gives the nearest value that both types have.
#[test]
fn floats_out_of_range_saturate() -> Result {
    let source = "
        @group(0) @binding(0) var<storage> x: array<f32>;
        @group(0) @binding(1) var<storage, read_write> out: array<array<i64, 6>>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
            out[i] = array(i64(i16(x[i])), i64(u16(x[i])), i64(x[i]), i64(u64(x[i])), i64(f64(x[i])), i64(i32(f64(x[i]))));
        }";
    let below = |bits: u32, precision: u32| (((1u128 << precision) - 1) << (bits - precision)) as i64;
    let expected = [
        [32767, 65535, below(63, 24), below(64, 24), below(63, 53), i32::MAX.into()],
        [-32768, 0, i64::MIN, 0, i64::MIN, i32::MIN.into()],
        [32767, 40000, 40000, 40000, 40000, 40000],
        [-2, 0, -2, 0, -2, -2],
    ];
    crate::each_build(source, |build| {
        let job = build.main().bind(0, 0, Resource::storage(&[1e30f32, -1e30, 40000.75, -2.75]));
        let found = build.run(&job.bind(0, 1, Resource::storage(&[0i64; 24])))?.read::<i64>(0, 1);
        crate::ensure_equal("out", &found, expected.as_flattened())
    })
}

#[test]
fn wide_and_narrow_members_keep_their_layout() -> Result {
    let source = "
        struct Mixed { a: u16, b: vec3<i16>, c: u64, d: vec2<f64>, e: i16, f: vec3<u64> }
        @group(0) @binding(0) var<uniform> in_uniform: Mixed;
        @group(0) @binding(1) var<storage> in_storage: Mixed;
        var<immediate> in_immediates: Mixed;
        var<workgroup> zeroed: Mixed;
        @group(0) @binding(2) var<storage, read_write> out: array<array<u64, 6>>;
        fn parts(m: Mixed) -> array<u64, 6> {
            return array(u64(m.a), u64(m.b.z), m.c, bitcast<u64>(m.d.y), u64(m.e), m.f.z);
        }
        @compute @workgroup_size(1) fn main() {
            out[0] = parts(in_uniform);
            out[1] = parts(in_storage);
            out[2] = parts(in_immediates);
            out[3] = parts(zeroed);
        }";
    let bytes = Vec::from_iter(1..=96u8);
    let read =
        |(at, size): (usize, usize)| bytes[at..at + size].iter().rfold(0, |all, &byte| all << 8 | u64::from(byte));
    let parts = [(0, 2), (12, 2), (16, 8), (40, 8), (48, 2), (80, 8)].map(read);
    crate::each_build(source, |build| {
        let job = build.main().bind(0, 0, Resource::uniform(&bytes)).bind(0, 1, Resource::storage(&bytes));
        let found =
            build.run(&job.push_constants(&bytes).bind(0, 2, Resource::storage(&[9u64; 24])))?.read::<u64>(0, 2);
        crate::ensure_equal("out", &found, [parts, parts, parts, [0; 6]].as_flattened())
    })
}

/// Four invocations are one subgroup on any driver.
#[test]
fn subgroups_carry_every_bit() -> Result {
    let source = "
        @group(0) @binding(0) var<storage, read_write> data: array<u64>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
            let x = data[i];
            let row = array(
                subgroupAdd(x), u64(subgroupMin(i64(x))), subgroupShuffleXor(x, 1), u64(subgroupMax(u16(x))),
                u64(subgroupMin(i16(x))), u64(subgroupBroadcast(f64(x >> 12), 2)),
            );
            if i == 0 { for (var k = 0; k < 6; k++) { data[4 + k] = row[k]; } }
        }";
    let x: [u64; 4] = [0x7fff_ffff_ffff_7fff, 0x8000_0001_0000_8001, 0x0123_4567_89ab_cdef, 5];
    let expected = [x.into_iter().fold(0, u64::wrapping_add), x[1], x[1], 0xcdef, x[1] as i16 as u64, x[2] >> 12];
    crate::each_build(source, |build| {
        let found = build.run(&build.main().bind(0, 0, Resource::storage(&[&x[..], &[0; 6]].concat())))?.read(0, 0);
        crate::ensure_equal("the row", &found[4..], &expected)
    })
}

#[test]
fn overrides_are_exact() -> Result {
    let source = "
        @id(0) override BIG: u64 = 1;
        @id(1) override SMALL: i16 = 1;
        override DERIVED = BIG / 3 + u64(SMALL);
        @group(0) @binding(0) var<storage, read_write> out: array<u64, 3>;
        @compute @workgroup_size(1) fn main() { out = array(BIG, u64(SMALL), DERIVED); }";
    let Some(bench) = Bench::find(Setup::Validated, TWO_LEVELS) else { return Ok(()) };
    let (big, small, wgpu) = (u64::MAX - 2, 300i16, Options::default().dialect(Dialect::Wgpu));
    let baked = wgpu.clone().override_integer("BIG", big).override_integer("SMALL", small);
    [baked, wgpu.spec_constants(true)].iter().try_for_each(|options| {
        bench.each_build_with(options, source, |build| {
            let job = build.main().specialize(0, big).specialize(1, small).bind(0, 0, Resource::storage(&[0u64; 3]));
            crate::ensure_equal("out", &build.run(&job)?.read(0, 0), &[big, 300, big / 3 + 300])
        })
    })
}
