//! Infers the type of every term by unification. Signedness is no part of a type here.

use shc_alu::Slot;

use super::{Literal, Rule, SIGNATURES, Term, TermId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Int,
    Float,
}

/// What is known of a scalar type. The rule is generic over the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Element {
    pub kind: Option<Kind>,
    pub width: Option<u32>,
}

/// Two type variables: terms that share one agree on it wherever the rule applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub element: usize,
    pub lanes: usize,
}

impl Type {
    /// The `lanes` of a scalar.
    pub const ONE_LANE: usize = 0;
    /// The `element` of a boolean.
    const BOOL: usize = 0;
}

struct Inference {
    types: Vec<Type>,
    elements: Vec<Element>,
    lane_variables: usize,
}

pub fn infer(mut rule: Rule) -> Result<Rule, String> {
    let elements = vec![Element { kind: Some(Kind::Bool), width: Some(1) }];
    let mut inference = Inference { types: Vec::new(), elements, lane_variables: 1 };
    let matched = rule.pattern + 1;
    rule.terms[..matched].iter().try_for_each(|term| inference.add(term))?;
    let promised = inference.facts(matched);
    rule.terms[matched..].iter().try_for_each(|term| inference.add(term))?;
    inference.unify(rule.replacement, rule.pattern).map_err(|why| format!("the two sides differ in type: {why}"))?;
    if inference.facts(matched) != promised {
        return Err("the replacement or a guard needs more of the types than the pattern ensures".into());
    }
    (rule.types, rule.elements) = (inference.types, inference.elements);
    (0..rule.terms.len()).try_for_each(|term| check_term(&rule, term))?;
    rule.guards.iter().try_for_each(|&guard| check_guard(&rule, guard))?;
    match rule.assumptions.iter().all(|&term| rule.types[term].element == Type::BOOL) {
        true => Ok(rule),
        false => Err("an assumption is a boolean".into()),
    }
}

/// A matcher must be able to work out the term's type, and a literal must fit it.
fn check_term(rule: &Rule, term: TermId) -> Result<(), String> {
    let (ty, matched) = (rule.types[term], &rule.types[..=rule.pattern]);
    let width = rule.elements[ty.element].width;
    if width.is_none() && matched.iter().all(|known| known.element != ty.element)
        || ty.lanes != Type::ONE_LANE && matched.iter().all(|known| known.lanes != ty.lanes)
    {
        return Err("the pattern does not settle the type of every term".into());
    }
    let fits = match rule.terms[term] {
        Term::Literal(Literal::Int(value)) => {
            let least = 1i128 << (width.unwrap_or(8) - 1);
            (-least..2 * least).contains(&value.into())
        }
        Term::Literal(Literal::Float(value)) => match width {
            Some(64) => true,
            Some(32) => f64::from(value as f32) == value,
            // A normal f16 has 10 of an f64's 52 bits of fraction.
            _ => {
                value == 0.0
                    || (2f64.powi(-14)..=65504.0).contains(&value.abs()) && value.to_bits().trailing_zeros() >= 42
            }
        },
        _ => true,
    };
    if fits { Ok(()) } else { Err("a literal does not fit every width: pin the rule with a type suffix".into()) }
}

fn check_guard(rule: &Rule, guard: TermId) -> Result<(), String> {
    let compares = rule.types[guard].element == Type::BOOL && rule.operands(guard).len() == 2;
    let needs_no_code = |&side: &TermId| side <= rule.pattern || rule.is_constant(side);
    match compares && rule.operands(guard).iter().all(needs_no_code) {
        true => Ok(()),
        false => Err("a guard compares variables, or expressions of constants".into()),
    }
}

impl Inference {
    fn element(&mut self, kind: Option<Kind>, width: Option<u32>) -> usize {
        self.elements.push(Element { kind, width });
        self.elements.len() - 1
    }

    fn lanes(&mut self) -> usize {
        self.lane_variables += 1;
        self.lane_variables - 1
    }

    /// All that is known of the first `count` terms, in a form that does not depend on how variables are numbered.
    fn facts(&self, count: usize) -> Vec<(Element, Option<usize>, Option<usize>)> {
        let types = &self.types[..count];
        let fact = |ty: &Type| {
            let element = self.elements[ty.element];
            let same_element = types.iter().position(|other| other.element == ty.element && element.width.is_none());
            (
                element,
                same_element,
                types.iter().position(|other| other.lanes == ty.lanes && ty.lanes != Type::ONE_LANE),
            )
        };
        types.iter().map(fact).collect()
    }

    /// Makes the types at two places of `self.types` one.
    fn unify(&mut self, a: usize, b: usize) -> Result<(), String> {
        let (a, b) = (self.types[a], self.types[b]);
        let (first, second) = (self.elements[a.element], self.elements[b.element]);
        if let Some((x, y)) = first.kind.zip(second.kind).filter(|(x, y)| x != y) {
            return Err(format!("{x:?} against {y:?}"));
        }
        if let Some((x, y)) = first.width.zip(second.width).filter(|(x, y)| x != y) {
            return Err(format!("{x} bits against {y} bits"));
        }
        let kept = Type { element: a.element.min(b.element), lanes: a.lanes.min(b.lanes) };
        self.elements[kept.element] = Element { kind: first.kind.or(second.kind), width: first.width.or(second.width) };
        for ty in &mut self.types {
            if ty.element == a.element || ty.element == b.element {
                ty.element = kept.element;
            }
            if ty.lanes == a.lanes || ty.lanes == b.lanes {
                ty.lanes = kept.lanes;
            }
        }
        Ok(())
    }

    fn add(&mut self, term: &Term) -> Result<(), String> {
        let lanes = self.lanes();
        let element = match *term {
            Term::Variable { .. } => self.element(None, None),
            Term::Literal(Literal::Bool(_)) => Type::BOOL,
            Term::Literal(Literal::Float(_)) => self.element(Some(Kind::Float), None),
            Term::Literal(_) => self.element(Some(Kind::Int), None),
            Term::Splat(operand) => {
                let element = self.types[operand].element;
                return self.apply(Type { element, lanes }, &[operand], &[Type { element, lanes: Type::ONE_LANE }]);
            }
            Term::Apply { row, ref pins, ref operands } => {
                let name = SIGNATURES[row].name;
                let mut slots = self.instantiate(row, pins, lanes).map_err(|why| format!("`{name}` {why}"))?;
                let result = slots.remove(0);
                return self.apply(result, operands, &slots).map_err(|why| format!("an operand of `{name}`: {why}"));
            }
        };
        self.types.push(Type { element, lanes });
        Ok(())
    }

    /// The types of an operation's result and operands, over new variables.
    fn instantiate(&mut self, row: usize, pins: &[Element], lanes: usize) -> Result<Vec<Type>, &'static str> {
        let slots = [&[SIGNATURES[row].result], SIGNATURES[row].operands].concat();
        let kind_of = |int, float| {
            let mut kinds = [(int, Kind::Int), (float, Kind::Float)].into_iter();
            kinds.find(|(slot, _)| slots.contains(slot)).map(|(_, kind)| kind)
        };
        let kinds = [kind_of(Slot::Int, Slot::Float), kind_of(Slot::AnyInt, Slot::AnyFloat)];
        let generic = |place| kinds.get(place).is_some_and(Option::is_some) || place == 0 && slots[0] == Slot::Chosen;
        if pins.iter().enumerate().any(|(at, pin)| !generic(at) || kinds[at].is_some() && kinds[at] != pin.kind) {
            return Err("cannot take that type suffix");
        }
        let [own, source] = [0, 1].map(|place| match pins.get(place) {
            Some(pin) => self.element(pin.kind, pin.width),
            None => self.element(kinds[place], None),
        });
        let word = self.element(Some(Kind::Int), Some(32));
        let ty = |slot: &Slot| match slot {
            Slot::Int | Slot::Float | Slot::Chosen => Ok(Type { element: own, lanes }),
            Slot::Bool => Ok(Type { element: Type::BOOL, lanes }),
            Slot::AnyInt | Slot::AnyFloat => Ok(Type { element: source, lanes }),
            Slot::OneFloat if slots[0] != Slot::OneFloat => Ok(Type { element: own, lanes: Type::ONE_LANE }),
            Slot::Word => Ok(Type { element: word, lanes: Type::ONE_LANE }),
            Slot::OneFloat | Slot::OneBool | Slot::Matrix | Slot::OtherOperand | Slot::OtherResult => {
                Err("does not work lane by lane, so no rule can use it")
            }
        };
        slots.iter().map(ty).collect()
    }

    /// Adds a term of type `result` whose operands must have the types `wanted`.
    fn apply(&mut self, result: Type, operands: &[TermId], wanted: &[Type]) -> Result<(), String> {
        self.types.push(result);
        // The wanted types stand in the list for a moment, so that each unification updates the others.
        let first = self.types.len();
        self.types.extend(wanted);
        operands.iter().zip(first..).try_for_each(|(&operand, slot)| self.unify(operand, slot))?;
        self.types.truncate(first);
        Ok(())
    }
}
