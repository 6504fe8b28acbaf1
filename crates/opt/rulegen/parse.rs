//! The text of one rule to its terms.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use super::{Element, Kind, Literal, Rule, SIGNATURES, Term, TermId};

struct Parser<'a> {
    tokens: Peekable<SplitWhitespace<'a>>,
    rule: Rule,
    /// The pattern's variables and the terms that `let` names.
    names: Vec<(&'a str, TermId)>,
    in_pattern: bool,
}

pub fn rule(source: &str) -> Result<Rule, String> {
    let (name, body) = source.split_once(':').ok_or("a rule starts with its name and a colon")?;
    let spaced = body.replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
    let rule = Rule { name: name.trim().to_owned(), ..Rule::default() };
    let mut parser = Parser { tokens: spaced.split_whitespace().peekable(), rule, names: Vec::new(), in_pattern: true };
    parser.rule.pattern = parser.term()?;
    if parser.rule.row(parser.rule.pattern).is_none() {
        return Err("a pattern starts with an operation".into());
    }
    parser.in_pattern = false;
    parser.expect("=>")?;
    while parser.eat("let") {
        let name = parser.next()?;
        parser.expect("=")?;
        let term = parser.term()?;
        parser.names.push((name, term));
    }
    parser.rule.replacement = parser.term()?;
    parser.clauses()?;
    Ok(parser.rule)
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Result<&'a str, String> {
        self.tokens.next().ok_or_else(|| "the rule ends too soon".into())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.next_if_eq(&token).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(format!("expected `{token}`, found `{}`", self.next()?)) }
    }

    fn add(&mut self, term: Term) -> TermId {
        self.rule.terms.push(term);
        self.rule.terms.len() - 1
    }

    fn clauses(&mut self) -> Result<(), String> {
        while let Some(word) = self.tokens.next() {
            match word {
                "if" => self.rule.guards = self.list()?,
                "assuming" => self.rule.assumptions = self.list()?,
                "when" | "unless" => {
                    let gate = self.next()?.to_uppercase();
                    self.rule.gates.push((gate, word == "when"));
                }
                "ignoring" => {
                    self.expect("zero_sign")?;
                    self.rule.ignores_zero_sign = true;
                }
                _ => return Err(format!("expected `if`, `when`, `unless`, `assuming` or `ignoring`, found `{word}`")),
            }
        }
        if !self.rule.assumptions.is_empty() && !self.rule.gates.iter().any(|&(_, on)| on) {
            return Err("`assuming` needs a `when` gate, by which the user makes the promise".into());
        }
        Ok(())
    }

    fn list(&mut self) -> Result<Vec<TermId>, String> {
        let mut terms = vec![self.term()?];
        while self.eat(",") {
            terms.push(self.term()?);
        }
        Ok(terms)
    }

    fn term(&mut self) -> Result<TermId, String> {
        let token = self.next()?;
        if token == "(" {
            return self.application();
        }
        if let Some(literal) = literal(token) {
            return Ok(self.add(Term::Literal(literal)));
        }
        let name = token.trim_start_matches('#');
        if let Some(&(_, term)) = self.names.iter().find(|(known, _)| *known == name) {
            return Ok(term);
        }
        if !self.in_pattern || name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return Err(format!("`{token}` is neither a constant nor a variable of the pattern"));
        }
        let term = self.add(Term::Variable { name: name.to_owned(), constant: name != token });
        self.names.push((name, term));
        Ok(term)
    }

    fn application(&mut self) -> Result<TermId, String> {
        let spelling = self.next()?;
        let mut operands = Vec::new();
        while !self.eat(")") {
            operands.push(self.term()?);
        }
        if let ("splat", &[operand]) = (spelling, operands.as_slice()) {
            return Ok(self.add(Term::Splat(operand)));
        }
        let (row, suffixes) = shc_alu::resolve(spelling).ok_or_else(|| format!("unknown operation `{spelling}`"))?;
        let wanted = SIGNATURES[row].operands.len();
        if operands.len() != wanted {
            return Err(format!("`{spelling}` takes {wanted} operands, not {}", operands.len()));
        }
        let pins = suffixes.split('.').skip(1).map(pin).collect::<Result<_, _>>()?;
        Ok(self.add(Term::Apply { row, pins, operands }))
    }
}

fn literal(token: &str) -> Option<Literal> {
    Some(match token {
        "true" | "false" => Literal::Bool(token == "true"),
        "BITS" => Literal::Bits,
        "LAST_BIT" => Literal::LastBit,
        "SMIN" => Literal::SignedMin,
        "SMAX" => Literal::SignedMax,
        _ if token.contains('.') => Literal::Float(token.parse().ok()?),
        _ => Literal::Int(token.parse().ok()?),
    })
}

fn pin(suffix: &str) -> Result<Element, String> {
    let (kind, width) = match suffix {
        "i8" => (Kind::Int, 8),
        "i16" => (Kind::Int, 16),
        "i32" => (Kind::Int, 32),
        "i64" => (Kind::Int, 64),
        "f16" => (Kind::Float, 16),
        "f32" => (Kind::Float, 32),
        "f64" => (Kind::Float, 64),
        _ => return Err(format!("unknown type suffix `.{suffix}`")),
    };
    Ok(Element { kind: Some(kind), width: Some(width) })
}
