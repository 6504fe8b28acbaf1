//! Typed rules to Rust: one function for each operation, which tries that operation's rules in order.
//!
//! In the output, `t3` is the value of term 3 and `y3` its type.

use shc_alu::{Flags, VARIANTS};

use crate::rulegen::{Kind, Rule, SIGNATURES, Term, TermId, Type};

const PARAMETERS: &str = "ty: TypeId, args: &[Value]) -> Option<Value>";

pub fn matchers(rules: &[Rule]) -> String {
    let names: Vec<_> = rules.iter().map(|rule| &rule.name).collect();
    let mut out = format!("pub(super) const NAMES: [&str; {}] = {names:?};\n", names.len());
    let (mut lowerings, mut simplifications) = (String::new(), String::new());
    for (row, signature) in SIGNATURES.iter().enumerate() {
        let own = rules.iter().enumerate().filter(|(_, rule)| rule.row(rule.pattern) == Some(row));
        let body: String = own.map(|(index, rule)| attempts(index, rule)).collect();
        if body.is_empty() {
            continue;
        }
        let name = signature.name;
        let unpacked: Vec<_> = (0..signature.operands.len()).map(|place| format!("a{place}")).collect();
        out += &format!("fn {name}(cx: &mut impl Rewriter, {PARAMETERS} {{\n");
        out += &format!("    let &[{}] = args else {{ return None }};\n{body}    None\n}}\n", unpacked.join(", "));
        let lowers = signature.flags.has(Flags::LOWERED) || signature.flags.has(Flags::OPTIONAL);
        *(if lowers { &mut lowerings } else { &mut simplifications }) +=
            &format!("        Alu::{} => {name}(cx, ty, args),\n", VARIANTS[row]);
    }
    for (name, arms) in [("lower", lowerings), ("simplify", simplifications)] {
        out += &format!("#[inline]\npub(crate) fn {name}(cx: &mut impl Rewriter, op: Alu, {PARAMETERS} {{\n");
        out += &format!("    match op {{\n{arms}        _ => None,\n    }}\n}}\n");
    }
    out
}

/// One `if` for each commuted form of the pattern.
fn attempts(index: usize, rule: &Rule) -> String {
    let commutes = |&term: &TermId| {
        let operands = rule.operands(term);
        // The builder puts a constant second, so a constant in the pattern leaves one order to try.
        rule.row(term).is_some_and(|row| SIGNATURES[row].flags.has(Flags::COMMUTES))
            && operands[0] != operands[1]
            && !operands.iter().any(|&operand| rule.is_constant(operand))
    };
    let swappable: Vec<_> = (0..=rule.pattern).filter(commutes).collect();
    let attempt = |choice: usize| {
        let swapped = swappable.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 != 0).map(|(_, &term)| term);
        Attempt { rule, swapped: swapped.collect(), known: vec![false; rule.terms.len()] }.code(index)
    };
    (0..1 << swappable.len()).map(attempt).collect()
}

struct Attempt<'a> {
    rule: &'a Rule,
    swapped: Vec<TermId>,
    /// Which terms have a value so far.
    known: Vec<bool>,
}

impl Attempt<'_> {
    fn code(mut self, index: usize) -> String {
        let rule = self.rule;
        let gate = |(gate, on): &(String, bool)| {
            format!("{}cx.gates().contains(shc_ir::Gates::{gate})", if *on { "" } else { "!" })
        };
        let mut tests: Vec<_> = rule.gates.iter().map(gate).collect();
        self.match_operands(rule.pattern, "a", &mut tests);
        for term in 0..=rule.pattern {
            let element = rule.types[term].element;
            let first = rule.types.iter().position(|ty| ty.element == element) == Some(term);
            if let (true, Some(width @ 8..)) = (first, rule.elements[element].width) {
                tests.push(format!("width({}) == {width}", self.type_of(term)));
            }
        }
        for &guard in &rule.guards {
            let (known, mut lets) = (self.known.clone(), String::new());
            let operands = self.build_operands(guard, &mut lets);
            let comparison = rule.row(guard).map_or("", |row| VARIANTS[row]);
            tests.push(format!("{{ {lets}cx.holds(Alu::{comparison}, {operands}) }}"));
            self.known = known;
        }
        let mut lets = String::new();
        self.build(rule.replacement, rule.pattern, &mut lets);
        let tests = if tests.is_empty() { "true".to_owned() } else { tests.join(" && ") };
        let result = format!("cx.fired({index}); {lets}return Some(cx.coerce(t{}, ty));", rule.replacement);
        format!("    // {}\n    if {tests} {{\n        {result}\n    }}\n", rule.name)
    }

    /// Matches the operands of `term`, which are in the variables `{prefix}0`, `{prefix}1` and so on.
    fn match_operands(&mut self, term: TermId, prefix: &str, tests: &mut Vec<String>) {
        let rule = self.rule;
        let mut operands = rule.operands(term).to_vec();
        let commutes = rule.row(term).is_some_and(|row| SIGNATURES[row].flags.has(Flags::COMMUTES));
        if self.swapped.contains(&term) || commutes && rule.is_constant(operands[0]) {
            operands.swap(0, 1);
        }
        for (place, operand) in operands.into_iter().enumerate() {
            if std::mem::replace(&mut self.known[operand], true) {
                tests.push(format!("{prefix}{place} == t{operand}"));
                continue;
            }
            tests.push(format!("let t{operand} = {prefix}{place}"));
            let inner = format!("p{operand}_");
            match &rule.terms[operand] {
                Term::Variable { constant: false, .. } => {}
                Term::Variable { constant: true, .. } => tests.push(format!("t{operand}.as_constant().is_some()")),
                Term::Literal(literal) => tests.push(format!("cx.is_literal(t{operand}, Literal::{literal:?})")),
                Term::Splat(_) => tests.push(format!("let Some({inner}0) = cx.splat_of(t{operand})")),
                Term::Apply { row, operands, .. } => {
                    let names: Vec<_> = (0..operands.len()).map(|place| format!("{inner}{place}")).collect();
                    let (names, variant) = (names.join(", "), VARIANTS[*row]);
                    tests.push(format!("let Some([{names}]) = cx.operands_of(t{operand}, Alu::{variant})"));
                }
            }
            self.match_operands(operand, &inner, tests);
        }
    }

    fn type_of(&self, term: TermId) -> String {
        if term == self.rule.pattern { "ty".to_owned() } else { format!("cx.type_of(t{term})") }
    }

    /// The type of a new term. Its signedness is that of the first of `models` with the same element.
    fn new_type(&self, term: TermId, models: &[TermId]) -> String {
        let (rule, wanted) = (self.rule, self.rule.types[term]);
        let available = models.iter().copied().filter(|&model| model == rule.pattern || self.known[model]);
        let candidates: Vec<_> = available.chain((0..=rule.pattern).rev()).collect();
        let find = |fits: &dyn Fn(Type) -> bool| candidates.iter().copied().find(|&model| fits(rule.types[model]));
        let (element, shape) = (find(&|ty| ty.element == wanted.element), find(&|ty| ty.lanes == wanted.lanes));
        let fixed = rule.elements[wanted.element];
        let scalar = match (element, fixed.kind, fixed.width.unwrap_or_default()) {
            (Some(model), ..) if rule.types[model] == wanted => return self.type_of(model),
            (_, Some(Kind::Bool), _) => "Scalar::Bool".to_owned(),
            (Some(model), ..) => format!("element({})", self.type_of(model)),
            (None, Some(Kind::Float), width) => format!("Scalar::F{width}"),
            (None, _, width) => format!("Scalar::U{width}"),
        };
        match shape {
            Some(model) => format!("{}.with_component({scalar})", self.type_of(model)),
            None => format!("TypeId::scalar({scalar})"),
        }
    }

    /// Writes the `let`s that compute `term`, taking the signedness of `model` where its operands suggest none.
    fn build(&mut self, term: TermId, model: TermId, lets: &mut String) {
        if self.known[term] {
            return;
        }
        let rule = self.rule;
        let operands = self.build_operands(term, lets);
        let value = match rule.terms[term] {
            Term::Literal(literal) => format!("cx.literal(y{term}, Literal::{literal:?})"),
            Term::Apply { row, .. } => format!("cx.build(Alu::{}, y{term}, &mut [{operands}])", VARIANTS[row]),
            _ => format!("cx.splat(y{term}, {operands})"),
        };
        let models = if term == rule.replacement { vec![model] } else { [rule.operands(term), &[model]].concat() };
        *lets += &format!("let y{term} = {}; let t{term} = {value}; ", self.new_type(term, &models));
        self.known[term] = true;
    }

    /// Builds literals last, so that they can take the type of an operand beside them.
    fn build_operands(&mut self, term: TermId, lets: &mut String) -> String {
        let (rule, operands) = (self.rule, self.rule.operands(term));
        let (literals, others): (Vec<_>, Vec<_>) =
            operands.iter().partition(|&&operand| matches!(rule.terms[operand], Term::Literal(_)));
        others.iter().for_each(|&operand| self.build(operand, rule.pattern, lets));
        for literal in literals {
            let beside = others.iter().copied().find(|&other| rule.types[other] == rule.types[literal]);
            self.build(literal, beside.unwrap_or(rule.pattern), lets);
        }
        operands.iter().map(|operand| format!("t{operand}")).collect::<Vec<_>>().join(", ")
    }
}
