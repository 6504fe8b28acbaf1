//! Operations that move cells about without computing on them.

use rspirv::spirv::Op;

use super::integer::cut;
use super::invocation::Invocation;
use super::module::{Id, Inst, Shape};
use super::{Cell, Undefined};

impl Invocation<'_> {
    /// Runs the instruction and says so, if it is of this family.
    pub fn rearrange(&self, inst: Inst<'_>, out: &mut Vec<Cell>) -> bool {
        let (args, size) = (inst.args, self.module.info(inst.ty).size);
        let index = |id: Id, count: usize| {
            self.value(id)[0]
                .and_then(|index| if index < count as u64 { Ok(index) } else { Err(Undefined::OutOfRange) })
        };
        match inst.op {
            Op::CopyObject | Op::CopyLogical | Op::CompositeConstruct => {
                args.iter().for_each(|&part| out.extend_from_slice(self.value(part)));
            }
            Op::CompositeExtract => {
                out.extend_from_slice(&self.value(args[0])[self.before(args[0], &args[1..])..][..size])
            }
            Op::CompositeInsert => {
                let part = self.value(args[0]);
                out.extend_from_slice(self.value(args[1]));
                out[self.before(args[1], &args[2..])..][..part.len()].copy_from_slice(part);
            }
            Op::VectorShuffle => {
                let both = || self.value(args[0]).iter().chain(self.value(args[1])).copied();
                out.extend(args[2..].iter().map(|&lane| both().nth(lane as usize).unwrap_or(Err(Undefined::Undef))));
            }
            Op::VectorExtractDynamic => {
                let vector = self.value(args[0]);
                out.push(index(args[1], vector.len()).and_then(|lane| vector[lane as usize]));
            }
            Op::VectorInsertDynamic => {
                let (chosen, new) = (index(args[2], size), self.value(args[1])[0]);
                out.extend((0..).zip(self.value(args[0])).map(|(lane, &old)| if chosen? == lane { new } else { old }));
            }
            Op::Select => out.extend((0..size).map(|lane| {
                let chosen = if self.lane(args[0], lane)? != 0 { args[1] } else { args[2] };
                self.value(chosen)[lane]
            })),
            Op::Any | Op::All => {
                let (cells, deciding) = (self.value(args[0]), u64::from(inst.op == Op::Any));
                let otherwise = cells.iter().try_fold(1 - deciding, |verdict, cell| cell.map(|_| verdict));
                out.push(if cells.contains(&Ok(deciding)) { Ok(deciding) } else { otherwise });
            }
            Op::Transpose => {
                let Shape::Matrix(_, columns) = self.module.info(args[0]).shape else { unreachable!("it is valid") };
                out.extend(
                    (0..size).map(|cell| self.value(args[0])[cell % columns * (size / columns) + cell / columns]),
                );
            }
            Op::Bitcast => {
                let (from, to) = (self.module.info(args[0]).width as usize, self.module.info(inst.ty).width as usize);
                out.extend((0..size).map(|lane| {
                    let covering = &self.value(args[0])[lane * to / from..][..to.div_ceil(from)];
                    let joined =
                        covering.iter().rev().try_fold(0, |bits, &cell| Ok(bits << from | i128::from(cell?)))?;
                    Ok(cut(joined >> (lane * to % from), to as u32))
                }));
            }
            _ => return false,
        }
        true
    }

    /// How many cells of a composite come before the part at `path`.
    fn before(&self, whole: Id, path: &[u32]) -> usize {
        let step = |(id, total), &index: &u32| {
            let (part, before) = self.module.part(self.module.info(id).shape, index as usize);
            (part, total + before)
        };
        path.iter().fold((whole, 0), step).1
    }
}
