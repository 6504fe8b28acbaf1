//! The compute shaders of public projects that use only buffers, run in the interpreter on seeded data. `-O1` must
//! leave what `-O0` leaves, and neither may meet anything undefined.

use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use half::f16;
use shc::reflection::{Binding, EntryPoint, Reflection, Scalar, Stage, Type};
use shc::{OptLevel, Options, Shader};
use shc_tests::interpreter::{Buffers, Dispatch, Trap};
use shc_tests::{Result, assert_each, corpus, ensure, to_bytes};

/// The length that a runtime-sized array gets.
const ELEMENTS: u32 = 96;
/// Larger buffers only slow the test down.
const MOST_BYTES: u64 = 1 << 18;
/// Seeded counts can make a loop very long. Such an entry point is left out, and counted.
const STEPS: u64 = 3_000_000;

/// The offset and type of each scalar in a `ty`.
fn scalars(reflection: &Reflection, ty: &Type, offset: u32, out: &mut Vec<(usize, Scalar)>) {
    let mut row = |scalar: Scalar, first: u32, count: u32| {
        let bytes = if scalar == Scalar::F16 { 2 } else { 4 };
        out.extend((0..count).map(|lane| ((first + lane * bytes) as usize, scalar)));
    };
    match ty {
        Type::Scalar { scalar, .. } | Type::Atomic { scalar, .. } => row(*scalar, offset, 1),
        Type::Vector { scalar, components, .. } => row(*scalar, offset, *components),
        Type::Matrix { scalar, columns, rows, stride, .. } => {
            (0..*columns).for_each(|column| row(*scalar, offset + column * *stride as u32, *rows));
        }
        Type::Array { element, length, stride, .. } => {
            (0..length.unwrap_or(ELEMENTS))
                .for_each(|index| scalars(reflection, element, offset + index * *stride as u32, out));
        }
        Type::Struct { index, .. } => {
            let members = &reflection.structs[*index].members;
            members.iter().for_each(|member| scalars(reflection, &member.ty, offset + member.offset, out));
        }
        other => panic!("a buffer holds {other:?}"),
    }
}

struct Buffer {
    key: (u32, u32),
    scalars: Vec<(usize, Scalar)>,
}

impl Buffer {
    fn new(reflection: &Reflection, binding: &Binding) -> Self {
        let mut buffer = Self { key: (binding.set, binding.binding), scalars: Vec::new() };
        scalars(reflection, &binding.ty, 0, &mut buffer.scalars);
        buffer
    }

    /// Small positive numbers, which make sense as sizes, indices and coordinates alike.
    fn fill(&self, rng: &mut Rng) -> Vec<u8> {
        let mut bytes = vec![0; self.scalars.last().map_or(0, |&(offset, _)| offset + 4).next_multiple_of(16)];
        for &(offset, scalar) in &self.scalars {
            let number = match scalar {
                Scalar::F16 => to_bytes(&[f16::from_f32(0.25 + rng.f32())]),
                Scalar::F32 => to_bytes(&[0.25 + 2.0 * rng.f32()]),
                _ => to_bytes(&[rng.u32(1..12)]),
            };
            bytes[offset..][..number.len()].copy_from_slice(&number);
        }
        bytes
    }

    /// Folding may round a float differently, and WGSL allows any value in place of one that is not finite.
    fn compare(&self, plain: &[u8], optimised: &[u8]) -> Result {
        for &(offset, scalar) in &self.scalars {
            let read = |bytes: &[u8]| match (scalar, <[u8; 4]>::try_from(&bytes[offset..][..4]).unwrap()) {
                (Scalar::F16, [low, high, ..]) => (f16::from_le_bytes([low, high]).to_f64(), 1e-2),
                (Scalar::F32, word) => (f32::from_le_bytes(word).into(), 1e-4),
                (_, word) => (u32::from_le_bytes(word).into(), 0.0),
            };
            let ((a, tolerance), (b, _)) = (read(plain), read(optimised));
            let agree = !a.is_finite() || (a - b).abs() <= tolerance * a.abs().max(1.0);
            ensure!(agree, "binding {:?} has {a} at offset {offset} at -O0, and {b} at -O1", self.key);
        }
        Ok(())
    }
}

fn uses_only_buffers(entry: &EntryPoint) -> bool {
    let is_buffer =
        |binding: &Binding| binding.count == Some(1) && binding.min_size.is_some_and(|size| size < MOST_BYTES);
    entry.stage == Stage::Compute && entry.push_constants.is_none() && entry.bindings.iter().all(is_buffer)
}

/// Whether it ran to its end.
fn compare(shader: &Shader, reflection: &Reflection, entry: &EntryPoint) -> Result<bool> {
    let buffers: Vec<_> = entry.bindings.iter().map(|binding| Buffer::new(reflection, binding)).collect();
    let mut rng = Rng::with_seed(1);
    let mut plain: Buffers = buffers.iter().map(|buffer| (buffer.key, buffer.fill(&mut rng))).collect();
    let mut optimised = plain.clone();
    for (level, memory, steps) in [(OptLevel::None, &mut plain, STEPS), (OptLevel::Default, &mut optimised, 2 * STEPS)]
    {
        let output = shader.compile(&Options::default().entry(&entry.name).opt_level(level))?;
        match (Dispatch { steps, ..Dispatch::new(output.words(), &entry.name) }).run(memory) {
            Err(Trap::TooLong) if level == OptLevel::None => return Ok(false),
            outcome => outcome.map_err(|trap| format!("`{}` at {level:?}: {trap}", entry.name))?,
        }
    }
    buffers.iter().try_for_each(|buffer| buffer.compare(&plain[&buffer.key], &optimised[&buffer.key])).map(|()| true)
}

#[test]
fn optimising_keeps_the_results_of_real_shaders() {
    let Some(mut cases) = corpus::load("real") else { return };
    cases.retain(|case| case.sampled(2));
    let [too_long, compared] = [(); 2].map(|()| AtomicUsize::new(0));
    assert_each(
        &cases,
        |case| case.id.clone(),
        |case| {
            let shader = shc::check(&case.wgsl, &Options::default())?;
            let output = shader.compile(&Options::default().reflect(true))?;
            let reflection = output.reflection().expect("it was asked for");
            for entry in reflection.entry_points.iter().filter(|entry| uses_only_buffers(entry)) {
                if compare(&shader, reflection, entry)? { &compared } else { &too_long }
                    .fetch_add(1, Ordering::Relaxed);
            }
            Ok(())
        },
    );
    let (compared, too_long) = (compared.into_inner(), too_long.into_inner());
    println!("{compared} entry points gave the same results at both levels; {too_long} ran too long");
    assert!(compared > too_long, "most entry points must run to their end");
}
