//! A whole compute shader around some programs, with its input and the output that it must give.

use std::fmt::Write;
use std::ops::Range;

use fastrand::Rng;

use super::exchange::{Exchange, HEIGHT, INVOCATIONS, WIDTH};
use super::types::{MEMBERS, QUAD, Scalar, Shape, TABLE};
use super::{Home, Program, Scope};

const READ_ONLY_WORDS: usize = 5;

/// What every program can name. Each invocation of each program has its own element of `buffer`.
const INPUTS: [(&str, Shape, Home); 4] = [
    ("buffer[own].first", QUAD, Home::Buffer),
    ("buffer[own].second", QUAD, Home::Buffer),
    ("table", TABLE, Home::ReadOnlyBuffer),
    ("words", Shape::Words(READ_ONLY_WORDS), Home::ReadOnlyBuffer),
];

const PRELUDE: &str = "struct Own { first: array<u32, 4>, second: array<u32, 4>, result: u32 }
@group(0) @binding(0) var<storage, read_write> buffer: array<Own>;
@group(0) @binding(1) var<uniform> table: array<vec4u, 3>;
@group(0) @binding(2) var<storage> words: array<u32>;
var<private> own: u32;
";

/// The size of `Own`, in words.
const OWN: usize = 9;

/// One workgroup runs every program in turn.
pub struct Module {
    pub source: String,
    /// Binding 0 before the dispatch.
    pub buffer: Vec<u32>,
    /// Binding 1, a uniform buffer.
    pub table: Vec<u32>,
    /// Binding 2.
    pub words: Vec<u32>,
    seeds: Range<u64>,
    expected: Vec<u32>,
}

impl Module {
    pub fn new(seeds: Range<u64>, allowed: Scope) -> Self {
        let mut rng = Rng::with_seed(!seeds.start);
        let mut random = |count: usize| Vec::from_iter((0..count).map(|_| Scalar::U32.sample(&mut rng) as u32));
        let (table, words) = (random(TABLE.size()), random(READ_ONLY_WORDS));
        let buffer = random(seeds.clone().count() * INVOCATIONS * OWN);

        let members = MEMBERS.map(|(name, shape)| format!("{name}: {shape}")).join(", ");
        let mut source = format!("enable shc_integer_ops;\nstruct Record {{ {members} }}\n{PRELUDE}");
        let (mut main, mut expected) = (String::new(), buffer.clone());
        for ((seed, first), owns) in
            seeds.clone().zip((0..).step_by(INVOCATIONS)).zip(expected.chunks_mut(INVOCATIONS * OWN))
        {
            let (program, exchange) = (Program::new(seed, allowed, &INPUTS), Exchange::new(seed, allowed));
            source += &program.text;
            source += &exchange.declaration;
            writeln!(main, "{{\nown = {first} + i;\nvar result = program{seed}(id) ^ checksum{seed};").unwrap();
            writeln!(main, "{}buffer[own].result = result;\n}}", exchange.statements).unwrap();

            let run = |(index, own): (usize, &mut [u32])| {
                let id = [index % WIDTH, index / WIDTH, 0].map(|part| part as u32);
                let mut inputs = [&own[..OWN - 1], &table, &words, &id].concat();
                let result = program.evaluate(&mut inputs);
                own[..OWN - 1].copy_from_slice(&inputs[..OWN - 1]);
                result
            };
            let results = exchange.evaluate(owns.chunks_mut(OWN).enumerate().map(run).collect());
            owns.chunks_mut(OWN).zip(results).for_each(|(own, result)| own[OWN - 1] = result);
        }
        let parameters = "@builtin(local_invocation_index) i: u32, @builtin(local_invocation_id) id: vec3u";
        writeln!(source, "@compute @workgroup_size({WIDTH}, {HEIGHT}) fn main({parameters}) {{\n{main}}}").unwrap();
        Self { source, buffer, table, words, seeds, expected }
    }

    /// Compares binding 0 after the dispatch with the generator's own values.
    pub fn verify(&self, found: &[u32]) -> Result<(), String> {
        assert_eq!(found.len(), self.expected.len());
        let Some(at) = found.iter().zip(&self.expected).position(|(found, expected)| found != expected) else {
            return Ok(());
        };
        let (word, invocation) = (at % OWN, at / OWN % INVOCATIONS);
        let (seed, found, expected) =
            (self.seeds.start + (at / OWN / INVOCATIONS) as u64, found[at], self.expected[at]);
        Err(format!("word {word} of invocation {invocation} of program {seed} is {found:#x}, not {expected:#x}"))
    }
}
