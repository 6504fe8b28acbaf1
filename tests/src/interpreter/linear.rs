//! Operations in which lanes meet: products, geometry, packing, and the two that return a pair.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::float::{decode, encode};
use super::integer::{cut, signed};
use super::invocation::Invocation;
use super::invocation::Operation::{self, Core, Glsl as Extended};
use super::module::{Id, Shape};
use super::{Cell, Trap, unsupported};

/// How each packed lane stands for a float.
#[derive(Clone, Copy)]
enum Packing {
    Signed,
    Unsigned,
    Half,
}

/// The instruction that packs, the one that unpacks, and the width of a lane.
const PACKINGS: [(Glsl, Glsl, Packing, u32); 5] = [
    (Glsl::PackSnorm4x8, Glsl::UnpackSnorm4x8, Packing::Signed, 8),
    (Glsl::PackUnorm4x8, Glsl::UnpackUnorm4x8, Packing::Unsigned, 8),
    (Glsl::PackSnorm2x16, Glsl::UnpackSnorm2x16, Packing::Signed, 16),
    (Glsl::PackUnorm2x16, Glsl::UnpackUnorm2x16, Packing::Unsigned, 16),
    (Glsl::PackHalf2x16, Glsl::UnpackHalf2x16, Packing::Half, 16),
];

impl Packing {
    fn pack(self, value: f64, width: u32) -> u64 {
        let scaled = |low, bits: u32| cut((value.clamp(low, 1.0) * f64::from((1 << bits) - 1)).round() as i128, width);
        match self {
            Self::Signed => scaled(-1.0, width - 1),
            Self::Unsigned => scaled(0.0, width),
            Self::Half => encode(value, width),
        }
    }

    fn unpack(self, bits: u64, width: u32) -> f64 {
        match self {
            Self::Signed => (signed(bits, width) as f64 / f64::from((1 << (width - 1)) - 1)).max(-1.0),
            Self::Unsigned => bits as f64 / f64::from((1 << width) - 1),
            Self::Half => decode(bits, width),
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `a * x + b * y`, lane by lane.
fn blend(a: &[f64], x: f64, b: &[f64], y: f64) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * x + b * y).collect()
}

/// The product of two matrices that are stored by column. The left one has `inner` columns.
fn product(left: &[f64], right: &[f64], inner: usize) -> Vec<f64> {
    let rows = left.len() / inner;
    let entry = |row: usize, column: &[f64]| (0..inner).map(|k| left[k * rows + row] * column[k]).sum();
    right.chunks(inner).flat_map(|column| (0..rows).map(move |row| entry(row, column))).collect()
}

/// By expansion along the first column.
fn determinant(matrix: &[f64]) -> f64 {
    let size = matrix.len().isqrt();
    let term = |row: usize| {
        let minor: Vec<_> = (size..matrix.len()).filter(|cell| cell % size != row).map(|cell| matrix[cell]).collect();
        matrix[row] * determinant(&minor) * if row.is_multiple_of(2) { 1.0 } else { -1.0 }
    };
    if size == 0 { 1.0 } else { (0..size).map(term).sum() }
}

/// A fraction from a half up to one, and a power of two.
fn frexp(value: f64) -> (f64, i32) {
    if !value.is_normal() {
        return (value, 0);
    }
    let exponent = (value.to_bits() >> 52 & 0x7ff) as i32 - 1022;
    (f64::from_bits(value.to_bits() & !(0x7ff << 52) | 1022 << 52), exponent)
}

impl Invocation<'_> {
    pub fn linear(&self, operation: Operation, ty: Id, args: &[Id], out: &mut Vec<Cell>) -> Result<(), Trap> {
        let operands = args.iter().map(|&id| self.value(id).iter().copied().collect());
        match operands.take(if is_packed_dot(operation) { 2 } else { 3 }).collect::<Result<Vec<Vec<u64>>, _>>() {
            Ok(bits) => out.extend(self.across_lanes(operation, ty, args, &bits)?.into_iter().map(Ok)),
            Err(cause) => out.resize(self.module.info(ty).size, Err(cause)),
        }
        Ok(())
    }

    fn across_lanes(&self, operation: Operation, ty: Id, args: &[Id], bits: &[Vec<u64>]) -> Result<Vec<u64>, Trap> {
        let first = self.module.info(*args.first().ok_or_else(|| unsupported(operation))?);
        let floats = |position: usize| -> Vec<f64> {
            bits.get(position).into_iter().flatten().map(|&bits| decode(bits, first.width)).collect()
        };
        let (a, b, c) = (&floats(0)[..], &floats(1)[..], &floats(2)[..]);
        for (pack, unpack, packing, width) in PACKINGS {
            if operation == Extended(pack) {
                return Ok(vec![a.iter().rev().fold(0, |word, &lane| word << width | packing.pack(lane, width))]);
            } else if operation == Extended(unpack) {
                let lane = |lane: u32| packing.unpack(cut((bits[0][0] >> (lane * width)).into(), width), width);
                return Ok((0..32 / width).map(|index| encode(lane(index), 32)).collect());
            }
        }
        let results = match operation {
            Core(op @ (Op::SDot | Op::UDot)) => {
                let byte = |word: u64, lane: u32| match word >> (8 * lane) & 0xff {
                    bits if op == Op::SDot => signed(bits, 8),
                    bits => bits.into(),
                };
                let sum = (0..4).map(|lane| byte(bits[0][0], lane) * byte(bits[1][0], lane)).sum();
                return Ok(vec![cut(sum, self.module.info(ty).width)]);
            }
            Extended(Glsl::FrexpStruct) => {
                let fractions = a.iter().map(|&value| encode(frexp(value).0, first.width));
                return Ok(fractions.chain(a.iter().map(|&value| cut(frexp(value).1.into(), 32))).collect());
            }
            Extended(Glsl::ModfStruct) => a.iter().map(|a| a.fract()).chain(a.iter().map(|a| a.trunc())).collect(),
            Core(Op::Dot | Op::VectorTimesMatrix) => product(a, b, a.len()),
            Core(Op::MatrixTimesVector | Op::MatrixTimesMatrix) => {
                let Shape::Matrix(_, columns) = first.shape else { unreachable!("the module is valid") };
                product(a, b, columns)
            }
            Extended(Glsl::Determinant) => vec![determinant(a)],
            Extended(Glsl::Length) => vec![dot(a, a).sqrt()],
            Extended(Glsl::Distance) => vec![blend(a, 1.0, b, -1.0).iter().map(|gap| gap * gap).sum::<f64>().sqrt()],
            Extended(Glsl::Normalize) => a.iter().map(|lane| lane / dot(a, a).sqrt()).collect(),
            Extended(Glsl::Cross) => [(1, 2), (2, 0), (0, 1)].iter().map(|&(i, j)| a[i] * b[j] - a[j] * b[i]).collect(),
            Extended(Glsl::FaceForward) => a.iter().map(|&lane| if dot(c, b) < 0.0 { lane } else { -lane }).collect(),
            Extended(Glsl::Reflect) => blend(a, 1.0, b, -2.0 * dot(a, b)),
            Extended(Glsl::Refract) => {
                let (ratio, cosine) = (decode(bits[2][0], self.module.info(args[2]).width), dot(a, b));
                let k = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
                if k < 0.0 { vec![0.0; a.len()] } else { blend(a, ratio, b, -(ratio * cosine + k.sqrt())) }
            }
            other => return Err(unsupported(other)),
        };
        Ok(results.into_iter().map(|value| encode(value, first.width)).collect())
    }
}

/// The third operand of these is a literal, not an id.
fn is_packed_dot(operation: Operation) -> bool {
    matches!(operation, Core(Op::SDot | Op::UDot))
}
