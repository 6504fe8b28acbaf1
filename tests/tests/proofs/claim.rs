//! What a rule claims at one choice of types, as an SMT-LIB function of the rule's variables.

use crate::meaning::{self, Sort};
use crate::rulegen::{Kind, Rule, SIGNATURES, Term, TermId};
use crate::strategy::Strategy;

pub struct Claim {
    /// The rule's name, and a suffix for each type that it is generic over.
    pub name: String,
    pub variables: Vec<Sort>,
    pub strategy: Strategy,
    /// Defines two functions: `applies` where the guards hold and the pattern is defined, and `agrees` where the
    /// replacement reaches nothing undefined and gives the pattern's value.
    pub definitions: String,
}

/// One claim for each way to settle the types that the rule leaves open. Every operation that a rule can use works
/// lane by lane, so one lane stands for any vector.
pub fn claims(rule: &Rule) -> Vec<Claim> {
    let mut used: Vec<_> = rule.types.iter().map(|ty| ty.element).collect();
    used.sort_unstable();
    used.dedup();
    let mut choices = vec![(rule.name.clone(), vec![Sort::BOOL; rule.elements.len()])];
    for index in used {
        let element = rule.elements[index];
        let fits = |sort: &Sort| {
            element.kind.is_none_or(|kind| kind == sort.kind) && element.width.is_none_or(|width| width == sort.width)
        };
        let with = |(name, mut sorts): (String, Vec<Sort>), sort: Sort| {
            sorts[index] = sort;
            (if element.width.is_none() { format!("{name}.{}", sort.suffix()) } else { name }, sorts)
        };
        let each = |choice: (String, Vec<Sort>)| Sort::all().filter(fits).map(move |sort| with(choice.clone(), sort));
        choices = choices.into_iter().flat_map(each).collect();
    }
    choices.into_iter().map(|(name, sorts)| claim(rule, name, &sorts)).collect()
}

fn claim(rule: &Rule, name: String, elements: &[Sort]) -> Claim {
    let sort = |term: TermId| elements[rule.types[term].element];
    let (mut variables, mut parameters, mut lets, mut depth) = (Vec::new(), String::new(), String::new(), 0);
    // `v3` is the value of term 3, and `d3` says that neither it nor any operand is undefined.
    for (id, term) in rule.terms.iter().enumerate() {
        let operands: Vec<_> =
            rule.operands(id).iter().map(|&operand| (format!("v{operand}"), sort(operand))).collect();
        let [value, defined] = match term {
            Term::Variable { .. } => {
                variables.push(sort(id));
                parameters += &format!("(p{id} {})", sort(id).smt());
                [format!("p{id}"), "true".to_owned()]
            }
            Term::Literal(literal) => [sort(id).constant(literal.bits(sort(id).width)), "true".to_owned()],
            Term::Splat(scalar) => [format!("v{scalar}"), "true".to_owned()],
            Term::Apply { row, .. } => meaning::apply(SIGNATURES[*row].name, sort(id), &operands),
        };
        let inner: String = rule.operands(id).iter().map(|operand| format!(" d{operand}")).collect();
        lets += &format!("(let ((v{id} {value}) (d{id} (and {defined}{inner})))\n");
        depth += 1;
    }
    let (old, new) = (rule.pattern, rule.replacement);
    // Folding gives some value even where an operation is undefined, so such a guard may hold.
    let guards: String =
        rule.guards.iter().chain(&rule.assumptions).map(|term| format!(" (=> d{term} v{term})")).collect();
    let equal = match rule.ignores_zero_sign && sort(old).kind == Kind::Float {
        true => format!("(or (= v{old} v{new}) (fp.eq v{old} v{new}))"),
        false => format!("(= v{old} v{new})"),
    };
    let define = |name, body| format!("(define-fun {name} ({parameters}) Bool\n{lets}{body}{})\n", ")".repeat(depth));
    let definitions =
        define("applies", format!("(and d{old}{guards})")) + &define("agrees", format!("(and d{new} {equal})"));
    Claim { name, variables, strategy: Strategy::of(rule, &sort), definitions }
}
