//! Seeded, well-defined WGSL programs. Each piece is made twice over: as text, and as a closure that does the same on
//! the CPU. The closures follow the WGSL specification and share no code with the compiler. Where WGSL allows several
//! results for an index out of range, they give the one that shc documents: the last element.

mod chain;
mod exchange;
mod expression;
mod loops;
mod module;
mod operations;
mod place;
mod statement;
mod types;

use std::fmt::Write;
use std::rc::Rc;

use fastrand::Rng;
pub use module::Module;
use types::{BOOL, LONG, QUAD, RECORDS, Scalar, Shape, TABLE, Type, U32};

/// What a program may contain.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub wild_indices: WildIndices,
    /// 16-bit and 64-bit integers, which need wgpu's dialect.
    pub other_widths: bool,
}

/// Where an index may be out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WildIndices {
    Nowhere,
    OutsideBuffers,
    Anywhere,
}

/// WGSL has no recursion, so every variable, `let` and parameter has one fixed address here.
type Memory = [i128];
type Lanes = [i128; 4];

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
    /// A `const`, a `let`, a parameter or a loop's counter.
    ReadOnly,
    Function,
    Private,
    Buffer,
    ReadOnlyBuffer,
}

/// Something with a name, or a part of it. Running it gives its address.
#[derive(Clone)]
struct Place {
    address: Code<usize>,
    shape: Shape,
    home: Home,
}

impl Place {
    fn is_writable(&self) -> bool {
        !matches!(self.home, Home::ReadOnly | Home::ReadOnlyBuffer)
    }
}

/// How a statement ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return(i128),
}

/// `fn name(value: T, pointer: ptr<function, u32>) -> u32`
#[derive(Clone)]
struct Function {
    name: String,
    parameter: Shape,
    /// The addresses of its two parameters.
    frame: [usize; 2],
    body: Code<Flow>,
}

struct Generator {
    rng: Rng,
    allowed: Scope,
    /// Sets this program's module-scope names apart from those of the others in its module.
    suffix: u64,
    /// What memory holds when the program starts.
    memory: Vec<i128>,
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

/// The address of the running checksum of what a program has computed.
const CHECKSUM: usize = 0;

/// `fn program{seed}(id: vec3u) -> u32`, and the declarations that it needs.
struct Program {
    text: String,
    memory: Vec<i128>,
    body: Code<Flow>,
}

impl Program {
    /// `inputs` are the module's variables, whose scalars come right after the checksum in memory.
    fn new(seed: u64, allowed: Scope, inputs: &[(&str, Shape, Home)]) -> Self {
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            allowed,
            suffix: seed,
            memory: vec![0],
            scope: Vec::new(),
            functions: Vec::new(),
            literals: String::new(),
            fuel: 0,
            can_break: false,
            can_continue: false,
            can_return: true,
        };
        for &(text, shape, home) in inputs {
            let (_, address) = generator.allocate(shape.size());
            generator.scope.push(Place { address: code(text.to_owned(), move |_| address), shape, home });
        }
        let (_, id) = generator.allocate(3);
        let mut text = format!("var<private> checksum{seed}: u32;\n");
        for _ in 0..generator.rng.u8(..3) {
            text += &generator.global();
        }
        for _ in 0..generator.rng.u8(..3) {
            text += &generator.function();
        }
        let shape = Shape::Value(Type(Scalar::U32, 3));
        generator.scope.push(Place { address: code("id".to_owned(), move |_| id), shape, home: Home::ReadOnly });
        let body = generator.body(14);
        writeln!(text, "fn program{seed}(id: vec3u) -> u32 {{\n{}}}", body.text).unwrap();
        Self { text, memory: generator.memory, body }
    }

    /// Runs one invocation on the scalars of the inputs and then of its id, and gives its result.
    fn evaluate(&self, inputs: &mut [u32]) -> u32 {
        let mut memory = self.memory.clone();
        memory[CHECKSUM + 1..].iter_mut().zip(&*inputs).for_each(|(scalar, &input)| *scalar = input.into());
        let Flow::Return(result) = (self.body.run)(&mut memory) else { unreachable!("a body ends in a return") };
        inputs.iter_mut().zip(&memory[CHECKSUM + 1..]).for_each(|(input, &scalar)| *input = scalar as u32);
        (result ^ memory[CHECKSUM]) as u32
    }
}

impl Generator {
    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn integer(&mut self) -> Scalar {
        let bits = if self.allowed.other_widths { self.pick(&[16, 32, 32, 64]) } else { 32 };
        Scalar::Integer { signed: self.rng.bool(), bits }
    }

    fn number_type(&mut self) -> Type {
        let scalar = if self.one_in(6) { Scalar::Float } else { self.integer() };
        Type(scalar, self.pick(&[1, 1, 1, 1, 1, 1, 2, 3, 4]))
    }

    fn aggregate(&mut self) -> Shape {
        self.pick(&[QUAD, QUAD, QUAD, TABLE, LONG, Shape::Record, Shape::Record, RECORDS, Shape::Matrix, Shape::Matrix])
    }

    fn shape(&mut self) -> Shape {
        match self.rng.u8(..12) {
            0..3 => self.aggregate(),
            3 => Shape::Value(BOOL),
            _ => Shape::Value(self.number_type()),
        }
    }

    /// A new name, and the address of `size` new scalars.
    fn allocate(&mut self, size: usize) -> (String, usize) {
        let address = self.memory.len();
        self.memory.resize(address + size, 0);
        (format!("v{address}_{}", self.suffix), address)
    }

    fn declare(&mut self, shape: Shape, home: Home) -> (String, usize) {
        let (name, address) = self.allocate(shape.size());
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

    /// A private variable, or a constant table.
    fn global(&mut self) -> String {
        if !self.one_in(4) {
            let shape = self.shape();
            return format!("var<private> {}: {shape};\n", self.declare(shape, Home::Private).0);
        }
        // The operands of an expression must not all be constant, so the table is named through a call.
        let (name, address) = self.allocate(QUAD.size());
        let words = [(); 4].map(|()| Scalar::U32.sample(&mut self.rng));
        self.memory[address..].copy_from_slice(&words);
        self.scope.push(Place {
            address: code(format!("{name}()"), move |_| address),
            shape: QUAD,
            home: Home::ReadOnly,
        });
        format!("fn {name}() -> {QUAD} {{ return array({}u); }}\n", words.map(|word| word.to_string()).join("u, "))
    }

    fn function(&mut self) -> String {
        let outer = self.scope.len();
        let parameter = if self.one_in(4) { self.pick(&[QUAD, TABLE]) } else { Shape::Value(self.number_type()) };
        let (value, first) = self.declare(parameter, Home::ReadOnly);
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
