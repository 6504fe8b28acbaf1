//! Expressions. Operands run from left to right, as WGSL has it.

use std::array;
use std::fmt::Write;

use super::operations::{BIT_FORMS, COMPARISONS, FLOAT_FORMS, INTEGER_FORMS, OPERATORS, Operation};
use super::operations::{SIGNED_FORMS, WORD_FORMS, lanewise};
use super::types::{BOOL, COLUMN, FLOAT_LIMIT, Scalar, Shape, Type, U32};
use super::{Code, Flow, Generator, Home, Lanes, Memory, Place, code};

const SAME: Operation = |[a, ..], _| a;

/// `form` with each `@` replaced by an operand.
pub fn apply(form: &str, operation: Operation, result: Scalar, operands: Vec<(Type, Code<Lanes>)>) -> Code<Lanes> {
    let text = operands.iter().fold(form.to_owned(), |text, (_, operand)| text.replacen('@', &operand.text, 1));
    code(text, move |memory| {
        let values: Vec<_> = operands.iter().map(|(ty, operand)| (*ty, (operand.run)(memory))).collect();
        lanewise(operation, result, &values)
    })
}

pub fn load(address: Code<usize>, ty: Type) -> Code<Lanes> {
    code(address.text.clone(), move |memory| {
        let first = (address.run)(memory);
        array::from_fn(|lane| memory[first + lane.min(ty.1 - 1)])
    })
}

/// Text that keeps a float as small as [`Scalar::fit`] does.
fn bounded(ty: Type, text: &str) -> String {
    format!("clamp({text}, {ty}(-{FLOAT_LIMIT}), {ty}({FLOAT_LIMIT}))")
}

impl Generator {
    fn operation(&mut self, form: &str, operation: Operation, result: Type, types: &[Type], depth: u32) -> Code<Lanes> {
        let mut operands: Vec<(Type, Code<Lanes>)> = Vec::new();
        for &ty in types {
            // Most rules look for a constant or for one operand twice.
            let operand = match operands.first() {
                Some((first, again)) if *first == ty && self.one_in(10) => again.clone(),
                Some(_) if self.one_in(3) => self.literal(ty),
                _ => self.expression(ty, depth),
            };
            operands.push((ty, operand));
        }
        apply(form, operation, result.0, operands)
    }

    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> Code<Lanes> {
        let Some(depth) = depth.checked_sub(1).filter(|_| ty.0 == Scalar::Bool || !self.one_in(5)) else {
            return self.leaf(ty);
        };
        match self.rng.u8(..20) {
            _ if ty.0 == Scalar::Bool => self.condition(ty, depth),
            0..3 if ty.1 > 1 => self.construction(ty, depth),
            3 => self.swizzle(ty, depth),
            4 | 5 => self.conversion(ty, depth),
            6 => {
                let condition = self.pick(&[BOOL, Type(Scalar::Bool, ty.1)]);
                let select: Operation = |[a, b, c, _], _| if c != 0 { b } else { a };
                self.operation("select(@, @, @)", select, ty, &[ty, ty, condition], depth)
            }
            0 | 7 if ty == U32 => self.call(depth),
            7..13 if ty == COLUMN => self.matrix_product(depth),
            7..10 if ty == Type(Scalar::Float, 1) => self.dot(depth),
            _ if ty.0 == Scalar::Float => self.form(FLOAT_FORMS, ty, depth),
            8 if ty.0.bits() == 32 => self.form(WORD_FORMS, ty, depth),
            9 if ty.0.is_signed() && self.rng.bool() => self.form(SIGNED_FORMS, ty, depth),
            9 => self.form(BIT_FORMS, ty, depth),
            8..13 => self.form(INTEGER_FORMS, ty, depth),
            _ => {
                let (operator, operation) = self.pick(OPERATORS);
                self.operation(&format!("(@ {operator} @)"), operation, ty, &[ty, ty], depth)
            }
        }
    }

    fn form(&mut self, forms: &[(&str, Operation)], ty: Type, depth: u32) -> Code<Lanes> {
        let (form, operation) = self.pick(forms);
        let type_of = |letter: char| "123".find(letter).map(|place| [ty, Type(Scalar::U32, ty.1), U32][place]);
        let types: Vec<_> = form.chars().filter_map(type_of).collect();
        let form = form.replace(['1', '2', '3'], "@").replace('#', "0.5");
        let form = if ty.0 == Scalar::Float { bounded(ty, &form) } else { form };
        self.operation(&form, operation, ty, &types, depth)
    }

    fn conversion(&mut self, ty: Type, depth: u32) -> Code<Lanes> {
        let source = Type(if self.one_in(5) { Scalar::Bool } else { self.number_type().0 }, ty.1);
        let (form, operation): (_, Operation) = match (source.0, ty.0) {
            (_, Scalar::Float) => (bounded(ty, &format!("{ty}(@)")), SAME),
            (Scalar::Float, Scalar::Integer { signed: false, .. }) => (format!("{ty}(@)"), |[a, ..], _| a.max(0)),
            (Scalar::Integer { bits, .. }, _) if bits == ty.0.bits() && self.rng.bool() => {
                (format!("bitcast<{ty}>(@)"), SAME)
            }
            _ => (format!("{ty}(@)"), SAME),
        };
        self.operation(&form, operation, ty, &[source], depth)
    }

    fn dot(&mut self, depth: u32) -> Code<Lanes> {
        let ty = Type(Scalar::Float, self.rng.usize(2..5));
        let (a, b) = (self.expression(ty, depth), self.expression(ty, depth));
        code(bounded(Type(Scalar::Float, 1), &format!("dot({}, {})", a.text, b.text)), move |memory| {
            let (a, b) = ((a.run)(memory), (b.run)(memory));
            [Scalar::Float.fit((0..ty.1).map(|lane| a[lane] * b[lane]).sum()); 4]
        })
    }

    /// A vector times a matrix that is made from two in memory.
    fn matrix_product(&mut self, depth: u32) -> Code<Lanes> {
        /// The entry in a column and a row.
        type Entry = fn(&[i128], &[i128], usize, usize) -> i128;
        const FORMS: [(&str, Entry); 5] = [
            ("A", |a, _, column, row| a[3 * column + row]),
            ("transpose(A)", |a, _, column, row| a[3 * row + column]),
            ("(A * 2)", |a, _, column, row| 2 * a[3 * column + row]),
            ("(A - B)", |a, b, column, row| a[3 * column + row] - b[3 * column + row]),
            ("(A * B)", |a, b, column, row| (0..3).map(|k| a[3 * k + row] * b[3 * column + k]).sum()),
        ];
        let [Some(a), Some(b)] = [(); 2].map(|()| self.place(|_| true, Shape::Matrix, false)) else {
            return self.leaf(COLUMN);
        };
        let (vector, (form, entry)) = (self.expression(COLUMN, depth), self.pick(&FORMS));
        let matrix = form.replace('B', &b.address.text).replace('A', &a.address.text);
        let read = |place: &Place, memory: &mut Memory| {
            let first = (place.address.run)(memory);
            memory[first..][..9].to_vec()
        };
        code(bounded(COLUMN, &format!("{matrix} * {}", vector.text)), move |memory| {
            let (a, b, vector) = (read(&a, memory), read(&b, memory), (vector.run)(memory));
            array::from_fn(|row| Scalar::Float.fit((0..3).map(|k| entry(&a, &b, k, row.min(2)) * vector[k]).sum()))
        })
    }

    fn condition(&mut self, ty: Type, depth: u32) -> Code<Lanes> {
        match self.rng.u8(..12) {
            0 => self.operation("(!@)", |[a, ..], _| 1 - a, ty, &[ty], depth),
            1 => {
                let (operator, operation) = self.pick(&[OPERATORS[5], OPERATORS[6], COMPARISONS[4], COMPARISONS[5]]);
                self.operation(&format!("(@ {operator} @)"), operation, ty, &[ty, ty], depth)
            }
            2..5 if ty == BOOL => {
                let (left, right, is_or) = (self.expression(ty, depth), self.expression(ty, depth), self.rng.bool());
                let text = format!("({} {} {})", left.text, if is_or { "||" } else { "&&" }, right.text);
                code(text, move |memory| match (left.run)(memory) {
                    decided if decided[0] == is_or.into() => decided,
                    _ => (right.run)(memory),
                })
            }
            5 if ty == BOOL => {
                let (size, is_any) = (self.rng.usize(2..5), self.rng.bool());
                let verdicts = self.expression(Type(Scalar::Bool, size), depth);
                code(format!("{}({})", if is_any { "any" } else { "all" }, verdicts.text), move |memory| {
                    [((verdicts.run)(memory)[..size].contains(&is_any.into()) == is_any).into(); 4]
                })
            }
            6 => {
                let source = Type(self.number_type().0, ty.1);
                self.operation(&format!("{ty}(@)"), |[a, ..], _| (a != 0).into(), ty, &[source], depth)
            }
            _ => {
                let ((operator, operation), compared) = (self.pick(COMPARISONS), Type(self.number_type().0, ty.1));
                self.operation(&format!("(@ {operator} @)"), operation, ty, &[compared, compared], depth)
            }
        }
    }

    fn construction(&mut self, ty: Type, depth: u32) -> Code<Lanes> {
        let (mut parts, mut left) = (Vec::new(), if self.one_in(5) { 1 } else { ty.1 });
        while left > 0 {
            let size = if self.rng.bool() { 1 } else { self.rng.usize(1..=left.min(ty.1 - 1)) };
            parts.push((size, self.expression(Type(ty.0, size), depth)));
            left -= size;
        }
        let texts: Vec<_> = parts.iter().map(|(_, part)| part.text.as_str()).collect();
        code(format!("{ty}({})", texts.join(", ")), move |memory| {
            let lanes: Vec<_> =
                parts.iter().flat_map(|(size, part)| (part.run)(memory).into_iter().take(*size)).collect();
            array::from_fn(|lane| lanes[lane % lanes.len()])
        })
    }

    fn swizzle(&mut self, ty: Type, depth: u32) -> Code<Lanes> {
        let size = self.rng.usize(2..5);
        let (source, picks) = (self.expression(Type(ty.0, size), depth), [(); 4].map(|()| self.rng.usize(..size)));
        let letters: String = picks[..ty.1].iter().map(|&pick| ['x', 'y', 'z', 'w'][pick]).collect();
        code(format!("{}.{letters}", source.text), move |memory| {
            let lanes = (source.run)(memory);
            picks.map(|pick| lanes[pick])
        })
    }

    fn call(&mut self, depth: u32) -> Code<Lanes> {
        let pointer = self.place(|place| place.home == Home::Function, Shape::Value(U32), false);
        let Some(Place { address, .. }) = pointer.filter(|_| !self.functions.is_empty()) else { return self.leaf(U32) };
        let function = self.pick(&self.functions.clone());
        let value = self.value(function.parameter, depth).expect("the module's inputs have every such shape");
        code(format!("{}({}, &{})", function.name, value.text, address.text), move |memory| {
            let (scalars, target) = ((value.run)(memory), (address.run)(memory));
            memory[function.frame[0]..][..scalars.len()].copy_from_slice(&scalars);
            memory[function.frame[1]] = target as i128;
            let Flow::Return(result) = (function.body.run)(memory) else { unreachable!("a body ends in a return") };
            [result; 4]
        })
    }

    /// A value of any shape. An aggregate is a copy of one in memory, if there is one.
    pub(super) fn value(&mut self, shape: Shape, depth: u32) -> Option<Code<Vec<i128>>> {
        if let Shape::Value(ty) = shape {
            let value = self.expression(ty, depth);
            return Some(code(value.text, move |memory| (value.run)(memory)[..ty.1].to_vec()));
        }
        let Place { address, .. } = self.place(|_| true, shape, false)?;
        Some(code(address.text, move |memory| {
            let first = (address.run)(memory);
            memory[first..][..shape.size()].to_vec()
        }))
    }

    pub(super) fn constant(&mut self, ty: Type, lanes: Lanes) -> Code<Lanes> {
        let (name, _) = self.allocate(1);
        let spelled = |&lane: &i128| match ty.0 {
            Scalar::Bool => (lane != 0).to_string(),
            // An abstract integer holds neither the greatest `u64`s, nor the least `i64` before it is negated.
            Scalar::Integer { signed: false, bits: 64 } => format!("{lane}lu"),
            _ if lane == i64::MIN.into() => format!("{} - 1", lane + 1),
            Scalar::Float | Scalar::Integer { .. } => lane.to_string(),
        };
        let spelled: Vec<_> = lanes[..ty.1].iter().map(spelled).collect();
        writeln!(self.literals, "let {name} = {ty}({});", spelled.join(", ")).unwrap();
        code(name, move |_| lanes)
    }

    pub(super) fn literal(&mut self, ty: Type) -> Code<Lanes> {
        let lanes = [(); 4].map(|()| ty.0.sample(&mut self.rng));
        let is_splat = self.rng.bool();
        self.constant(ty, if is_splat { [lanes[0]; 4] } else { lanes })
    }

    pub(super) fn leaf(&mut self, ty: Type) -> Code<Lanes> {
        match self.place(|_| true, Shape::Value(ty), true) {
            _ if self.one_in(10) => self.literal(ty),
            Some(Place { address, .. }) => load(address, ty),
            None if ty.0 == Scalar::Bool => self.condition(ty, 0),
            None if ty.1 > 1 => self.construction(ty, 0),
            None if ty.0 == Scalar::Float => self.operation("f32(@ % 9)", |[a, ..], _| a % 9, ty, &[U32], 0),
            None => self.operation(&format!("{ty}(@)"), SAME, ty, &[U32], 0),
        }
    }
}
