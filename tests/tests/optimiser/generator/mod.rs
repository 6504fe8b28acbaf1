//! Seeded, well-defined WGSL programs. Each piece is made twice over: as text, and as a closure that does the same on
//! the CPU. The closures follow the WGSL specification and share no code with the compiler.

mod expression;
mod statement;

use std::fmt::Write;
use std::rc::Rc;

use fastrand::Rng;

/// The words of the storage buffer that one invocation of one program owns. The last receives its checksum.
pub const WORDS: usize = 9;
const CHECKSUM: usize = WORDS - 1;

/// What every program in a module needs.
const PRELUDE: &str = "enable shc_integer_ops;
struct Record { a: u32, b: vec3i, c: array<u32, 4>, d: i32 }
struct Own { first: array<u32, 4>, second: array<u32, 4>, checksum: u32 }
@group(0) @binding(0) var<storage, read_write> buffer: array<Own>;
var<private> own: u32;
";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scalar {
    U32,
    I32,
    Bool,
}

/// A scalar or a vector, and its number of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Type(Scalar, usize);

const U32: Type = Type(Scalar::U32, 1);
const I32: Type = Type(Scalar::I32, 1);
const BOOL: Type = Type(Scalar::Bool, 1);

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let scalar = ["u32", "i32", "bool"][self.0 as usize];
        if self.1 == 1 { f.write_str(scalar) } else { write!(f, "vec{}<{scalar}>", self.1) }
    }
}

/// What a variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Value(Type),
    Array,
    Record,
}

impl Shape {
    fn words(self) -> usize {
        match self {
            Self::Value(ty) => ty.1,
            Self::Array => 4,
            Self::Record => 9,
        }
    }

    fn name(self) -> String {
        match self {
            Self::Value(ty) => ty.to_string(),
            Self::Array => "array<u32, 4>".to_owned(),
            Self::Record => "Record".to_owned(),
        }
    }
}

/// WGSL has no recursion, so every variable, `let` and parameter has one fixed address here.
type Memory = [u32];
type Lanes = [u32; 4];

/// Text, and what running it gives.
struct Code<T> {
    text: String,
    run: Rc<dyn Fn(&mut Memory) -> T>,
}

impl<T> Clone for Code<T> {
    fn clone(&self) -> Self {
        Self { text: self.text.clone(), run: self.run.clone() }
    }
}

fn code<T>(text: String, run: impl Fn(&mut Memory) -> T + 'static) -> Code<T> {
    Code { text, run: Rc::new(run) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Home {
    /// A `let`, a parameter or a loop's counter.
    ReadOnly,
    Function,
    Module,
}

/// Something with a name, or a part of it. Running it gives its address.
#[derive(Clone)]
struct Place {
    address: Code<usize>,
    shape: Shape,
    home: Home,
}

/// How a statement ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return(u32),
}

/// `fn name(value: T, pointer: ptr<function, u32>) -> u32`
#[derive(Clone)]
struct Function {
    name: String,
    parameter: Type,
    /// The addresses of its two parameters.
    frame: [usize; 2],
    body: Code<Flow>,
}

struct Generator {
    rng: Rng,
    /// Sets this program's module-scope names apart from those of the others in its module.
    suffix: u64,
    words: usize,
    scope: Vec<Place>,
    functions: Vec<Function>,
    /// The current function's literals. As `let`s they escape the errors of const-expressions.
    literals: String,
    /// How many more statements the current function may have.
    fuel: u32,
    can_break: bool,
    can_continue: bool,
    can_return: bool,
}

pub struct Program {
    pub seed: u64,
    text: String,
    words: usize,
    body: Code<Flow>,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            suffix: seed,
            words: WORDS,
            scope: Vec::new(),
            functions: Vec::new(),
            literals: String::new(),
            fuel: 0,
            can_break: false,
            can_continue: false,
            can_return: true,
        };
        let mut text = format!("var<private> checksum{seed}: u32;\n");
        for (member, address) in [("first", 0), ("second", 4)] {
            let address = code(format!("buffer[own].{member}"), move |_| address);
            generator.scope.push(Place { address, shape: Shape::Array, home: Home::Module });
        }
        for _ in 0..generator.rng.u8(..3) {
            let shape = generator.shape();
            let (name, _) = generator.declare(shape, Home::Module);
            writeln!(text, "var<private> {name}: {};", shape.name()).unwrap();
        }
        for _ in 0..generator.rng.u8(..3) {
            text += &generator.function();
        }
        let body = generator.body(16);
        writeln!(text, "fn program{seed}() -> u32 {{\n{}}}", body.text).unwrap();
        Self { seed, text, words: generator.words, body }
    }

    /// What one invocation leaves in its words of the buffer.
    pub fn evaluate(&self, own: &mut [u32]) {
        let mut memory = vec![0; self.words];
        memory[..CHECKSUM].copy_from_slice(&own[..CHECKSUM]);
        let Flow::Return(result) = (self.body.run)(&mut memory) else { unreachable!("a body ends in a return") };
        memory[CHECKSUM] ^= result;
        own.copy_from_slice(&memory[..WORDS]);
    }
}

/// A module in which each of `invocations` runs every program. The buffer is ordered by program, then by invocation.
pub fn module(programs: &[Program], invocations: usize) -> String {
    let mut text = programs.iter().fold(PRELUDE.to_owned(), |text, program| text + &program.text);
    writeln!(text, "@compute @workgroup_size({invocations}) fn main(@builtin(local_invocation_index) i: u32) {{")
        .unwrap();
    for (Program { seed, .. }, first) in programs.iter().zip((0..).step_by(invocations)) {
        writeln!(text, "own = {first} + i;\nbuffer[own].checksum = program{seed}() ^ checksum{seed};").unwrap();
    }
    text + "}\n"
}

/// A word that is more often than not small, or at a boundary.
pub fn word(rng: &mut Rng) -> u32 {
    match rng.u8(..10) {
        0..3 => rng.u32(..5),
        3 => rng.i32(-3..0) as u32,
        4 => rng.u32(29..35),
        5 => 1 << rng.u32(..32),
        6 => u32::MAX >> rng.u32(..32),
        7 => (1u32 << 31).wrapping_add_signed(rng.i32(-2..3)),
        _ => rng.u32(..),
    }
}

impl Generator {
    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn integer_type(&mut self) -> Type {
        Type(self.pick(&[Scalar::U32, Scalar::I32]), self.pick(&[1, 1, 1, 1, 1, 1, 2, 3, 4]))
    }

    fn shape(&mut self) -> Shape {
        match self.rng.u8(..10) {
            0 => Shape::Array,
            1 => Shape::Record,
            2 => Shape::Value(BOOL),
            _ => Shape::Value(self.integer_type()),
        }
    }

    /// A new name, and the address of `words` new words.
    fn allocate(&mut self, words: usize) -> (String, usize) {
        self.words += words;
        (format!("v{}_{}", self.words - words, self.suffix), self.words - words)
    }

    fn declare(&mut self, shape: Shape, home: Home) -> (String, usize) {
        let (name, address) = self.allocate(shape.words());
        self.scope.push(Place { address: code(name.clone(), move |_| address), shape, home });
        (name, address)
    }

    /// A new name for a pointer, whose address in memory holds the address that it points to.
    fn declare_pointer(&mut self, shape: Shape, home: Home) -> (String, usize) {
        let (name, address) = self.allocate(1);
        let target = code(format!("(*{name})"), move |memory| memory[address] as usize);
        self.scope.push(Place { address: target, shape, home });
        (name, address)
    }

    fn function(&mut self) -> String {
        let (outer, parameter) = (self.scope.len(), self.integer_type());
        let (value, first) = self.declare(Shape::Value(parameter), Home::ReadOnly);
        let (pointer, second) = self.declare_pointer(Shape::Value(U32), Home::Function);
        let fuel = self.pick(&[0, 2, 6]);
        let (name, body) = (format!("f{first}_{}", self.suffix), self.body(fuel));
        self.scope.truncate(outer);
        let text =
            format!("fn {name}({value}: {parameter}, {pointer}: ptr<function, u32>) -> u32 {{\n{}}}\n", body.text);
        self.functions.push(Function { name, parameter, frame: [first, second], body });
        text
    }

    /// Statements that end in a `return`.
    fn body(&mut self, fuel: u32) -> Code<Flow> {
        // Only a function with one return is inlined.
        (self.fuel, self.can_return) = (fuel, self.one_in(3));
        let (outer, mut statements) = (self.scope.len(), Vec::new());
        while self.fuel > 0 {
            statements.push(self.statement(3));
        }
        statements.extend(self.observations(outer));
        statements.push(self.return_statement());
        self.scope.truncate(outer);
        let body = statement::sequence(statements);
        Code { text: std::mem::take(&mut self.literals) + &body.text, ..body }
    }
}
