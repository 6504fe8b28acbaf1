//! Expressions and places. Operands run from left to right, as WGSL has it.

use std::array;
use std::fmt::Write;

use super::{BOOL, Code, Flow, Generator, Home, I32, Lanes, Place, Scalar, Shape, Type, U32, code, word};

/// Takes one lane of each operand as a number, and whether they are signed. The result is cut to 32 bits.
pub type Operation = fn([i64; 4], bool) -> i64;

fn saturated(exact: i64, signed: bool) -> i64 {
    if signed { exact.clamp(i32::MIN.into(), i32::MAX.into()) } else { exact.clamp(0, u32::MAX.into()) }
}

/// The offset and the mask of a bit field, cut off at the top of the word.
fn field(offset: i64, count: i64) -> (i64, i64) {
    (offset.min(32), (1 << count.min(32 - offset.min(32))) - 1)
}

/// The operators that have a compound assignment. `MIN / -1` is exact here, and wraps to `MIN` as it must.
pub const OPERATORS: &[(&str, Operation)] = &[
    ("+", |[a, b, ..], _| a + b),
    ("-", |[a, b, ..], _| a - b),
    ("*", |[a, b, ..], _| a.wrapping_mul(b)),
    ("/", |[a, b, ..], _| if b == 0 { a } else { a / b }),
    ("%", |[a, b, ..], _| if b == 0 { 0 } else { a % b }),
    ("&", |[a, b, ..], _| a & b),
    ("|", |[a, b, ..], _| a | b),
    ("^", |[a, b, ..], _| a ^ b),
];

const COMPARISONS: &[(&str, Operation)] = &[
    ("<", |[a, b, ..], _| (a < b).into()),
    ("<=", |[a, b, ..], _| (a <= b).into()),
    (">", |[a, b, ..], _| (a > b).into()),
    (">=", |[a, b, ..], _| (a >= b).into()),
    ("==", |[a, b, ..], _| (a == b).into()),
    ("!=", |[a, b, ..], _| (a != b).into()),
];

/// In the text, `1` is an operand of the result's type, `2` an unsigned one of its size, and `3` one `u32`.
const FORMS: &[(&str, Operation)] = &[
    ("(1 << 2)", |[a, b, ..], _| a << (b % 32)),
    ("(1 >> 2)", |[a, b, ..], _| a >> (b % 32)),
    ("(~1)", |[a, ..], _| !a),
    ("abs(1)", |[a, ..], _| a.abs()),
    ("min(1, 1)", |[a, b, ..], _| a.min(b)),
    ("max(1, 1)", |[a, b, ..], _| a.max(b)),
    ("clamp(1, 1, 1)", |[a, low, high, _], _| a.max(low).min(high)),
    ("countOneBits(1)", |[a, ..], _| (a as u32).count_ones().into()),
    ("countLeadingZeros(1)", |[a, ..], _| (a as u32).leading_zeros().into()),
    ("countTrailingZeros(1)", |[a, ..], _| (a as u32).trailing_zeros().into()),
    ("reverseBits(1)", |[a, ..], _| (a as u32).reverse_bits().into()),
    ("firstLeadingBit(1)", |[a, ..], _| 63 - i64::from(a.max(!a).leading_zeros())),
    ("firstTrailingBit(1)", |[a, ..], _| if a == 0 { -1 } else { a.trailing_zeros().into() }),
    ("addSat(1, 1)", |[a, b, ..], signed| saturated(a + b, signed)),
    ("subSat(1, 1)", |[a, b, ..], signed| saturated(a - b, signed)),
    ("halvingAdd(1, 1)", |[a, b, ..], _| (a + b) >> 1),
    ("roundedHalvingAdd(1, 1)", |[a, b, ..], _| (a + b + 1) >> 1),
    ("extractBits(1, 3, 3)", |[a, offset, count, _], signed| {
        let (offset, mask) = field(offset, count);
        let bits = a >> offset & mask;
        if signed && bits > mask / 2 { bits | !mask } else { bits }
    }),
    ("insertBits(1, 1, 3, 3)", |[a, b, offset, count], _| {
        let (offset, mask) = field(offset, count);
        a & !(mask << offset) | (b & mask) << offset
    }),
];

const SIGNED_FORMS: &[(&str, Operation)] = &[("(-1)", |[a, ..], _| -a), ("sign(1)", |[a, ..], _| a.signum())];

/// Applies an operation to each lane. A scalar operand serves every lane.
pub fn lanewise(operation: Operation, operands: &[(Type, Lanes)]) -> Lanes {
    let number = |place: usize, lane: usize| {
        let Some(&(ty, lanes)) = operands.get(place) else { return 0 };
        let bits = lanes[lane.min(ty.1 - 1)];
        if ty.0 == Scalar::I32 { i64::from(bits as i32) } else { bits.into() }
    };
    array::from_fn(|lane| operation(array::from_fn(|place| number(place, lane)), operands[0].0.0 == Scalar::I32) as u32)
}

/// `form` with each `@` replaced by an operand.
fn apply(form: &str, operation: Operation, operands: Vec<(Type, Code<Lanes>)>) -> Code<Lanes> {
    let text = operands.iter().fold(form.to_owned(), |text, (_, operand)| text.replacen('@', &operand.text, 1));
    code(text, move |memory| {
        let values: Vec<_> = operands.iter().map(|(ty, operand)| (*ty, (operand.run)(memory))).collect();
        lanewise(operation, &values)
    })
}

impl Generator {
    fn operation(&mut self, form: &str, operation: Operation, types: &[Type], depth: u32) -> Code<Lanes> {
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
        apply(form, operation, operands)
    }

    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> Code<Lanes> {
        let Some(depth) = depth.checked_sub(1).filter(|_| ty.0 == Scalar::Bool || !self.one_in(5)) else {
            return self.leaf(ty);
        };
        let other = Type(if ty.0 == Scalar::U32 { Scalar::I32 } else { Scalar::U32 }, ty.1);
        let (verdicts, same): (_, Operation) = (Type(Scalar::Bool, ty.1), |[a, ..], _| a);
        match self.rng.u8(..20) {
            _ if ty.0 == Scalar::Bool => self.condition(ty, depth),
            0..3 if ty.1 > 1 => self.construction(ty, depth),
            3 => self.swizzle(ty, depth),
            4 => self.operation(&format!("{ty}(@)"), same, &[other], depth),
            5 => {
                let (form, source) = self.pick(&[(format!("bitcast<{ty}>(@)"), other), (format!("{ty}(@)"), verdicts)]);
                self.operation(&form, same, &[source], depth)
            }
            6 => {
                let condition = self.pick(&[BOOL, verdicts]);
                self.operation(
                    "select(@, @, @)",
                    |[a, b, c, _], _| if c != 0 { b } else { a },
                    &[ty, ty, condition],
                    depth,
                )
            }
            0 | 7 if ty == U32 => self.call(depth),
            8..12 => {
                let forms = if ty.0 == Scalar::I32 && self.one_in(5) { SIGNED_FORMS } else { FORMS };
                // The first few are those that range analysis cares about most.
                let count = if self.rng.bool() { forms.len() } else { forms.len().min(7) };
                let (form, operation) = self.pick(&forms[..count]);
                let type_of = |letter: char| "123".find(letter).map(|place| [ty, Type(Scalar::U32, ty.1), U32][place]);
                let (types, form) =
                    (form.chars().filter_map(type_of).collect::<Vec<_>>(), form.replace(['1', '2', '3'], "@"));
                self.operation(&form, operation, &types, depth)
            }
            _ => {
                let (operator, operation) = self.pick(OPERATORS);
                self.operation(&format!("(@ {operator} @)"), operation, &[ty, ty], depth)
            }
        }
    }

    fn condition(&mut self, ty: Type, depth: u32) -> Code<Lanes> {
        match self.rng.u8(..12) {
            0 => self.operation("(!@)", |[a, ..], _| 1 - a, &[ty], depth),
            1 => {
                let (operator, operation) = self.pick(&[OPERATORS[5], OPERATORS[6], COMPARISONS[4], COMPARISONS[5]]);
                self.operation(&format!("(@ {operator} @)"), operation, &[ty, ty], depth)
            }
            2..5 if ty == BOOL => {
                let (left, right, is_or) = (self.expression(ty, depth), self.expression(ty, depth), self.rng.bool());
                let text = format!("({} {} {})", left.text, if is_or { "||" } else { "&&" }, right.text);
                code(text, move |memory| match (left.run)(memory) {
                    decided if decided[0] == u32::from(is_or) => decided,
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
            6 => self.operation(&format!("{ty}(@)"), |[a, ..], _| (a != 0).into(), &[Type(Scalar::I32, ty.1)], depth),
            _ => {
                let ((operator, operation), compared) = (self.pick(COMPARISONS), Type(self.integer_type().0, ty.1));
                self.operation(&format!("(@ {operator} @)"), operation, &[compared, compared], depth)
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
        let value = self.expression(function.parameter, depth);
        code(format!("{}({}, &{})", function.name, value.text, address.text), move |memory| {
            let (lanes, target, size) = ((value.run)(memory), (address.run)(memory), function.parameter.1);
            memory[function.frame[0]..][..size].copy_from_slice(&lanes[..size]);
            memory[function.frame[1]] = target as u32;
            let Flow::Return(result) = (function.body.run)(memory) else { unreachable!("a body ends in a return") };
            [result; 4]
        })
    }

    pub(super) fn constant(&mut self, ty: Type, lanes: Lanes) -> Code<Lanes> {
        let (name, _) = self.allocate(1);
        let spelled = |&lane: &u32| match ty.0 {
            Scalar::U32 => lane.to_string(),
            Scalar::I32 => (lane as i32).to_string(),
            Scalar::Bool => (lane != 0).to_string(),
        };
        let spelled: Vec<_> = lanes[..ty.1].iter().map(spelled).collect();
        writeln!(self.literals, "let {name} = {ty}({});", spelled.join(", ")).unwrap();
        code(name, move |_| lanes)
    }

    fn literal(&mut self, ty: Type) -> Code<Lanes> {
        let lanes = [(); 4].map(|()| if ty.0 == Scalar::Bool { self.rng.u32(..2) } else { word(&mut self.rng) });
        let is_splat = self.rng.bool();
        self.constant(ty, if is_splat { [lanes[0]; 4] } else { lanes })
    }

    fn leaf(&mut self, ty: Type) -> Code<Lanes> {
        match self.place(|_| true, Shape::Value(ty), true) {
            _ if self.one_in(10) => self.literal(ty),
            Some(Place { address, .. }) => code(address.text.clone(), move |memory| {
                let first = (address.run)(memory);
                array::from_fn(|lane| memory[first + lane.min(ty.1 - 1)])
            }),
            None if ty.0 == Scalar::Bool => self.condition(ty, 0),
            None if ty.1 > 1 => self.construction(ty, 0),
            None => self.operation("i32(@)", |[a, ..], _| a, &[U32], 0),
        }
    }

    /// A place of this shape in a variable that is `allowed`. WGSL has no pointers to `components`.
    pub(super) fn place(&mut self, allowed: fn(&Place) -> bool, wanted: Shape, components: bool) -> Option<Place> {
        const MEMBERS: [(&str, Shape, usize); 4] = [
            ("a", Shape::Value(U32), 0),
            ("b", Shape::Value(Type(Scalar::I32, 3)), 1),
            ("c", Shape::Array, 4),
            ("d", Shape::Value(I32), 8),
        ];
        let element_of = |shape| match shape {
            Shape::Array => Some((Shape::Value(U32), 4)),
            Shape::Value(Type(scalar, size @ 2..)) if components => Some((Shape::Value(Type(scalar, 1)), size)),
            _ => None,
        };
        let is_near = |shape| shape == wanted || element_of(shape).is_some_and(|(element, _)| element == wanted);
        let members: Vec<_> = MEMBERS.into_iter().filter(|member| is_near(member.1)).collect();
        let holds = |place: &&Place| {
            allowed(place) && (is_near(place.shape) || place.shape == Shape::Record && !members.is_empty())
        };
        let candidates: Vec<_> = self.scope.iter().filter(holds).collect();
        // Later names are likelier, which makes longer chains.
        let choice = self.rng.usize(..candidates.len().max(1)).max(self.rng.usize(..candidates.len().max(1)));
        let Place { mut address, mut shape, home } = (*candidates.get(choice)?).clone();
        if shape == Shape::Record && shape != wanted {
            let (name, member, offset) = self.pick(&members);
            (address, shape) =
                (code(format!("{}.{name}", address.text), move |memory| (address.run)(memory) + offset), member);
        }
        if let Some((_, count)) = element_of(shape).filter(|_| shape != wanted) {
            let index = self.index(count as u32);
            let text = format!("{}[{}]", address.text, index.text);
            address = code(text, move |memory| (address.run)(memory) + (index.run)(memory)[0] as usize);
        }
        Some(Place { address, shape: wanted, home })
    }

    fn index(&mut self, count: u32) -> Code<Lanes> {
        if !self.one_in(5) {
            let index = self.rng.u32(..count);
            return code(index.to_string(), move |_| [index; 4]);
        }
        let (value, last) = (self.leaf(U32), code((count - 1).to_string(), move |_| [count - 1; 4]));
        let forms: [(_, Operation); 3] = [
            ("min(@, @)", |[a, b, ..], _| a.min(b)),
            ("@ & @", |[a, b, ..], _| a & b),
            ("@ % (@ + 1)", |[a, b, ..], _| a % (b + 1)),
        ];
        let (form, operation) = self.pick(&forms);
        apply(form, operation, vec![(U32, value), (U32, last)])
    }
}
