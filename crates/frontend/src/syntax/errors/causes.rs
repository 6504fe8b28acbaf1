//! Mistakes that people often make, each recognised from the tokens around a syntax error.

use shc_base::{Diagnostic, Remedy, Span, quote};

use super::{Failure, is_boundary};
use crate::ast::{BinaryOp, VariableKind};
use crate::codes;
use crate::tokens::{Kind, words};

/// The first that applies explains the error.
pub(super) const ALL: &[fn(&Failure) -> Option<Diagnostic>] = &[
    stray_character,
    wesl_in_wgsl,
    attribute_after_visibility,
    literal_suffix,
    foreign_keyword,
    bracket_attribute,
    parameter_direction,
    c_declaration,
    unclosed_brace,
    keyword_as_name,
    foreign_token,
    foreign_expression,
    missing_braces,
    foreign_declaration,
];

fn foreign(span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<Diagnostic> {
    Some(Diagnostic::error(codes::FOREIGN_SYNTAX, span, message).help(help))
}

fn stray_character(failure: &Failure) -> Option<Diagnostic> {
    failure.found().filter(|&kind| kind == Kind::Invalid)?;
    let (offset, character) = words::stray_character(failure.text(failure.at))?;
    let start = failure.span(failure.at).start + offset as u32;
    let span = Span::new(start, start + character.len_utf8() as u32);
    let error = |message: String| Diagnostic::error(codes::INVALID_CHARACTER, span, message);
    let code_point = format!("U+{:04X}", u32::from(character));
    Some(match character {
        '#' => preprocessor(failure, span),
        '?' => foreign(span, "WGSL has no `?:` operator", "write `select(if_false, if_true, condition)`")?,
        '$' if failure.kind(failure.at + 1) == Some(Kind::OpenBrace) => {
            Diagnostic::error(codes::PREPROCESSOR, span, "WGSL cannot read a `${..}` placeholder")
                .help("fill it in first, or declare an `override`")
        }
        '\'' => error("WGSL has no string or character literals".into()),
        '\u{FEFF}' => error("WGSL source may not contain a byte order mark (U+FEFF)".into()),
        '!'..='~' => error(format!("unexpected character `{character}`")),
        _ if character.is_whitespace() => {
            error(format!("{code_point} is not a blank in WGSL")).help("use a plain space")
        }
        _ => {
            let error = error(format!("unexpected character {code_point}"));
            ascii_lookalike(character).into_iter().fold(error, |error, plain| error.help(format!("write `{plain}`")))
        }
    })
}

/// What a typographic or full-width character, as pasted from a paper or typed with an input method, stands for.
fn ascii_lookalike(character: char) -> Option<char> {
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{B7}' | '\u{D7}' | '\u{2217}' | '\u{22C5}' => Some('*'),
        '\u{37E}' => Some(';'),
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(character) - 0xFF01 + u32::from('!')),
        _ => None,
    }
}

fn preprocessor(failure: &Failure, hash: Span) -> Diagnostic {
    let next = failure.at + 1;
    let word = if failure.starts_line(next) { "" } else { failure.text(next) };
    let (word, span) =
        if word.starts_with(char::is_alphabetic) { (word, hash.to(failure.span(next))) } else { ("", hash) };
    let message = format!("WGSL has no preprocessor, so it cannot read {}", quote(&format!("#{word}")));
    let error = Diagnostic::error(codes::PREPROCESSOR, span, message);
    match word {
        "import" | "include" | "define_import_path" => {
            error.help("a `.wesl` file can write `import package::module::name;`")
        }
        "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => error.remedy(Remedy::ReplaceIfdef),
        "define" => error.help("declare a `const`, an `override` or a function"),
        "version" | "extension" | "pragma" => {
            error.help("this looks like GLSL or HLSL, and shc reads only WGSL and WESL")
        }
        _ => error.remedy(Remedy::ReplaceMacro),
    }
}

/// In a WESL file these words have kinds of their own, and `::` between names is part of a path.
fn wesl_in_wgsl(failure: &Failure) -> Option<Diagnostic> {
    let starts_item = failure.open.is_empty() && failure.kind(failure.head) == Some(Kind::Name);
    let in_path = failure.found() == Some(Kind::PathSeparator)
        && failure.previous() == Some(Kind::Name)
        && failure.kind(failure.at + 1) == Some(Kind::Name);
    let at = match failure.text(failure.head) {
        "import" | "public" if starts_item => failure.head,
        _ if in_path => failure.at,
        _ => return None,
    };
    let message = format!("`{}` is WESL, not WGSL", failure.text(at));
    Some(Diagnostic::error(codes::NEEDS_WESL, failure.span(at), message).remedy(Remedy::TurnOnWesl))
}

fn attribute_after_visibility(failure: &Failure) -> Option<Diagnostic> {
    let (Kind::Visibility, Kind::Attribute | Kind::AttributeCall) = (failure.previous()?, failure.found()?) else {
        return None;
    };
    let keyword = failure.text(failure.at - 1);
    let error = Diagnostic::error(
        codes::MISPLACED,
        failure.span(failure.at - 1),
        format!("`{keyword}` goes after the attributes"),
    );
    Some(error.help(format!("write, for example, `@fragment {keyword} fn`")))
}

fn literal_suffix(failure: &Failure) -> Option<Diagnostic> {
    let (Kind::Literal(_), Kind::Name | Kind::Underscore | Kind::Literal(_)) = (failure.previous()?, failure.found()?)
    else {
        return None;
    };
    let (number, suffix) = (failure.span(failure.at - 1), failure.span(failure.at));
    (number.end == suffix.start).then(|| {
        let message = format!("{} is not a valid number", quote(failure.source.slice(number.to(suffix))));
        let note =
            "a number is decimal or hexadecimal, and its suffix is `i` or `u` for an integer, `f` or `h` for a float";
        Diagnostic::error(codes::INVALID_LITERAL, number.to(suffix), message).note(note)
    })
}

/// Words that start a statement or declaration elsewhere, and what to write instead.
const FOREIGN_KEYWORDS: &[(&[&str], &str)] = &[
    (&["do"], "write `loop { ... continuing { break if !condition; } }`"),
    (&["elif", "elseif"], "write `else if`"),
    (&["type", "typedef"], "write `alias Name = Type;`"),
    (&["def", "func", "function"], "a function is declared with `fn`"),
    (&["static_assert"], "write `const_assert`"),
    (&["static"], "write `var<private>` for a variable, or `const` for a constant"),
    (&["groupshared", "shared"], "write `var<workgroup> name: Type;`"),
    (&["cbuffer", "layout", "uniform"], "a buffer is declared as `@group(0) @binding(0) var<uniform> name: Type;`"),
    (&["attribute", "in", "out", "varying"], "inputs and outputs are an entry point's parameters and its result"),
    (&["precision"], "remove the line: each type has one precision"),
    (&["use", "using"], "a `.wesl` file can write `import package::module::name;`"),
];

fn foreign_keyword(failure: &Failure) -> Option<Diagnostic> {
    let word = failure.text(failure.head);
    let (_, help) = FOREIGN_KEYWORDS.iter().find(|(words, _)| words.contains(&word))?;
    // `out.color = ;` and `in: ,` have another fault.
    let starts_construct = match failure.kind(failure.head + 1)? {
        Kind::Name | Kind::Variable(_) | Kind::OpenBrace => true,
        Kind::OpenParen => failure.open.is_empty() || failure.found() == Some(Kind::OpenBrace),
        _ => false,
    };
    foreign(failure.span(failure.head), format!("WGSL has no `{word}` keyword"), *help).filter(|_| starts_construct)
}

fn bracket_attribute(failure: &Failure) -> Option<Diagnostic> {
    let is_bracket = |at: usize| failure.kind(at) == Some(Kind::OpenBracket);
    let first = [failure.at, failure.at.saturating_sub(1)].into_iter().find(|&at| is_bracket(at) && is_bracket(at + 1));
    let help = "write each attribute as `@name(arguments)`, and `[[stage(vertex)]]` as `@vertex`";
    match first {
        Some(at) if !failure.expects("literal") || failure.expects("return") || at < failure.at => {
            foreign(failure.span(at).to(failure.span(at + 1)), "`[[attribute]]` syntax is obsolete", help)
        }
        _ if is_bracket(failure.at) && failure.at == failure.head => {
            foreign(failure.span(failure.at), "an attribute starts with `@`, not `[`", "write `@name(arguments)`")
        }
        _ => None,
    }
}

fn parameter_direction(failure: &Failure) -> Option<Diagnostic> {
    let at = failure.at.checked_sub(1).filter(|_| failure.expects(":") && failure.found() == Some(Kind::Name))?;
    let word = failure.text(at);
    let help = match word {
        "in" if failure.in_signature() => "remove it",
        "out" | "inout" if failure.in_signature() => "take a `ptr<function, Type>`, and pass `&variable`",
        _ => return None,
    };
    foreign(failure.span(at), format!("WGSL has no `{word}` parameters"), help)
}

/// `Type name`, where a declaration, a parameter or a member could start.
fn c_declaration(failure: &Failure) -> Option<Diagnostic> {
    let in_for_header = failure.kind(failure.head) == Some(Kind::For);
    let mut ty = if in_for_header { failure.head + 2 } else { failure.head };
    let keyword = match failure.kind(ty) {
        Some(Kind::Variable(kind)) => Some(kind),
        _ => None,
    };
    let is_field = keyword.is_none() && failure.expects(":") && failure.expected.len() == 1;
    ty = if is_field { failure.at - 1 } else { ty + usize::from(keyword.is_some()) };
    let name = if failure.kind(ty + 1)? == Kind::OpenTemplate { failure.after_brackets(ty + 1) } else { ty + 1 };
    let are_names = failure.kind(ty)? == Kind::Name && failure.kind(name)? == Kind::Name;
    if !are_names || !(ty..=name).contains(&failure.at) || failure.starts_line(name) {
        return None;
    }
    let span = failure.span(ty).to(failure.span(name));
    if failure.text(ty) == "mut" {
        return foreign(failure.span(ty), "WGSL has no `mut` keyword", "declare a variable that changes with `var`");
    }
    let (written, name_text) = (failure.source.slice(failure.span(ty).to(failure.span(name - 1))), failure.text(name));
    let mut ty = wgsl_type(written);
    if failure.kind(name + 1) == Some(Kind::OpenBracket) {
        let length = if failure.kind(name + 3) == Some(Kind::CloseBracket) { failure.text(name + 2) } else { "length" };
        ty = format!("array<{ty}, {length}>");
    }
    let instead = match (failure.kind(name + 1), keyword) {
        _ if is_field => format!("{name_text}: {ty}"),
        (Some(Kind::OpenParen), _) if written == "void" => format!("fn {name_text}(...)"),
        (Some(Kind::OpenParen), _) if failure.open.is_empty() => format!("fn {name_text}(...) -> {ty}"),
        (_, Some(VariableKind::Const)) => format!("const {name_text}: {ty}"),
        _ if failure.open.is_empty() => format!("var<private> {name_text}: {ty}"),
        _ => format!("var {name_text}: {ty}"),
    };
    foreign(
        span,
        "this is a C-style declaration: in WGSL the type follows the name",
        format!("write {}", quote(&instead)),
    )
}

/// The WGSL spelling of a GLSL or HLSL scalar or vector type. Any other text is left alone.
fn wgsl_type(written: &str) -> String {
    const SCALARS: [(&str, &str, &str); 4] =
        [("float", "vec", "f32"), ("int", "ivec", "i32"), ("uint", "uvec", "u32"), ("half", "f16vec", "f16")];
    let (stem, size) = written.split_at(written.len() - usize::from(written.ends_with(['2', '3', '4'])));
    match SCALARS.iter().find(|(hlsl, glsl, _)| stem == *hlsl || stem == *glsl) {
        Some((_, _, scalar)) if size.is_empty() => (*scalar).into(),
        Some((_, _, scalar)) => format!("vec{size}<{scalar}>"),
        None => written.into(),
    }
}

fn unclosed_brace(failure: &Failure) -> Option<Diagnostic> {
    let &opener = failure.open.last().filter(|_| failure.expects("}") || failure.at == failure.head)?;
    let starts_declaration = matches!(failure.found(), Some(Kind::Fn | Kind::Struct | Kind::Alias));
    let is_declaration = starts_declaration && failure.kind(failure.at + 1) == Some(Kind::Name);
    (is_declaration || failure.found().is_none()).then(|| {
        let message = format!("expected `}}`, found {}", failure.found_text());
        let error = Diagnostic::error(codes::SYNTAX, failure.span(failure.at), message);
        let error = match misaligned_brace(failure, opener) {
            Some(inner) => error.label(failure.span(inner), "by the indentation, this is the one that lacks its `}`"),
            None => error.label(failure.span(opener), "this is still open"),
        };
        if is_declaration {
            error.note("functions, structures and aliases are declared only at module scope")
        } else {
            error
        }
    })
}

/// The first `{` after `opener` whose `}` starts a line and is indented less than the `{`'s statement.
fn misaligned_brace(failure: &Failure, opener: usize) -> Option<usize> {
    let (mut open, mut statement, mut starts_statement) = (Vec::new(), None, true);
    for at in opener + 1..failure.at {
        let (kind, indentation) = (failure.kind(at)?, failure.indentation(at));
        if starts_statement {
            statement = indentation.or(statement);
        }
        match kind {
            Kind::OpenBrace => open.push((at, statement)),
            Kind::CloseBrace => match open.pop()? {
                (inner, Some(expected)) if indentation.is_some_and(|found| found < expected) => return Some(inner),
                _ => {}
            },
            _ => {}
        }
        starts_statement = is_boundary(kind);
    }
    None
}

fn keyword_as_name(failure: &Failure) -> Option<Diagnostic> {
    let word = failure.text(failure.at);
    let is_keyword = failure.found() != Some(Kind::Name) && word.starts_with(|c: char| c.is_ascii_lowercase());
    let wants_name = failure.expects("name") && !failure.expects("literal");
    (is_keyword && wants_name && failure.found() != Some(Kind::Path)).then(|| {
        let message = format!("`{word}` is a keyword, so it cannot be a name");
        Diagnostic::error(codes::RESERVED_NAME, failure.span(failure.at), message)
    })
}

/// A token that would fit at this place in another language.
fn foreign_token(failure: &Failure) -> Option<Diagnostic> {
    let (wants_operand, wants_statement) = (failure.expects("literal"), failure.expects("return"));
    let in_condition = matches!(failure.kind(failure.head), Some(Kind::If | Kind::Else | Kind::While));
    let (message, help) = match failure.found()? {
        Kind::Semicolon if failure.in_struct() && failure.expects(",") => {
            ("the members of a structure are separated by `,`, not `;`", "replace each `;` in this structure with `,`")
        }
        Kind::Increment(_) if wants_statement => ("`++` and `--` go after the variable", "write `i++` or `i--`"),
        Kind::Increment(_) if wants_operand && failure.kind(failure.head) == Some(Kind::For) => {
            ("`++` and `--` go after the variable", "write `i++` or `i--`")
        }
        Kind::Increment(_) if wants_operand || failure.expects("infix") => {
            ("`++` and `--` are statements, and cannot be part of an expression", "move it to a statement of its own")
        }
        Kind::Infix(BinaryOp::Add) if wants_operand && !wants_statement => ("WGSL has no unary `+`", "remove it"),
        Kind::Assign if in_condition && failure.expects("infix") => {
            ("an assignment cannot be a condition", "to compare, write `==`")
        }
        Kind::Name | Kind::As if failure.text(failure.at) == "as" && failure.expects("infix") => {
            ("WGSL has no `as` operator", "convert with a call, as in `f32(x)`")
        }
        Kind::OpenBrace | Kind::OpenBracket if wants_operand && failure.previous() == Some(Kind::Assign) => {
            ("WGSL has no initializer lists", "call a constructor, as in `array(1, 2, 3)` or `Light(color, range)`")
        }
        Kind::OpenBracket if (failure.expects("<") || failure.expects(":")) && !failure.expects(".") => {
            ("an array's length is part of its type", "write `array<Type, length>`")
        }
        Kind::Infix(BinaryOp::Lt) if failure.expects("<") => {
            let error = Diagnostic::error(codes::SYNTAX, failure.span(failure.at), "this `<` has no matching `>`");
            return Some(error);
        }
        Kind::Arrow if failure.expects(".") => ("WGSL has no `->` operator", "write `pointer.member`"),
        Kind::Colon if failure.expects("->") => ("a function's result type follows `->`, not `:`", "write `-> Type`"),
        _ => return None,
    };
    foreign(failure.span(failure.at), message, help)
}

fn missing_braces(failure: &Failure) -> Option<Diagnostic> {
    let keyword = failure.kind(failure.head)?;
    let has_body = matches!(keyword, Kind::If | Kind::Else | Kind::For | Kind::While | Kind::Case | Kind::Default);
    let found_word = failure.text(failure.at).starts_with(|c: char| c.is_alphabetic() || c == '_');
    (has_body && failure.expects("{") && failure.at > failure.head && found_word).then(|| {
        let message = format!("expected `{{`, found {}", failure.found_text());
        let note = format!("the body of `{}` needs braces, even around one statement", failure.text(failure.head));
        Diagnostic::error(codes::SYNTAX, failure.span(failure.at), message).note(note)
    })
}

/// An expression in the form that another language gives it.
fn foreign_expression(failure: &Failure) -> Option<Diagnostic> {
    let back = |count: usize| failure.kind(failure.at.checked_sub(count)?);
    let (found, previous) = (failure.found()?, failure.text(failure.at.checked_sub(1)?));
    if found == Kind::Assign && matches!(previous, "==" | "!=") {
        let span = failure.span(failure.at - 1).to(failure.span(failure.at));
        return foreign(span, format!("WGSL has no `{previous}=` operator"), format!("write `{previous}`"));
    }
    if !failure.expects("infix") && !failure.expects("op=") || failure.starts_line(failure.at) {
        return None;
    }
    let starts_operand = matches!(found, Kind::Name | Kind::Literal(_) | Kind::OpenParen);
    let (at, message, help) = match ([back(3), back(2), back(1)], found) {
        ([_, Some(Kind::Dot), Some(Kind::Name)], Kind::OpenParen) => {
            let help = match previous {
                "length" | "len" => "write `length(v)` for a vector, or `arrayLength(&a)` for a runtime-sized array",
                "Sample" | "sample" => "write `textureSample(texture, sampler, coords)`",
                _ => "call a function, with the value as its first argument; a WESL module's is written `module::f()`",
            };
            (failure.at - 1, "WGSL has no methods", help)
        }
        (_, Kind::Name) if matches!(failure.text(failure.at), "and" | "or") => {
            (failure.at, "WGSL has no `and` or `or` operator", "write `&&` or `||`")
        }
        _ if previous == "not" && starts_operand => (failure.at - 1, "WGSL has no `not` operator", "write `!`"),
        ([Some(Kind::OpenParen), Some(Kind::Name), Some(Kind::CloseParen)], _)
            if starts_operand && is_type_name(failure.text(failure.at - 2)) =>
        {
            (failure.at - 2, "WGSL has no C-style casts", "convert with a call, as in `f32(x)`")
        }
        ([.., Some(Kind::Name)], Kind::OpenBrace) if failure.kind(failure.at + 2) == Some(Kind::Colon) => (
            failure.at,
            "a structure is not built with braces",
            "pass the members in order, as in `Light(color, range)`",
        ),
        _ => return None,
    };
    foreign(failure.span(at), message, help)
}

pub(super) fn is_type_name(word: &str) -> bool {
    matches!(word, "bool" | "f16" | "f32" | "i32" | "u32") || wgsl_type(word) != word
}

/// A declaration or a loop's header in the form that another language gives it.
fn foreign_declaration(failure: &Failure) -> Option<Diagnostic> {
    let head = failure.kind(failure.head)?;
    let (message, help) = match failure.found()? {
        _ if head == Kind::For && failure.at == failure.head + 1 => {
            ("a `for` loop has three parts, in parentheses", "write `for (var i = 0; i < n; i++)`")
        }
        Kind::Comma
            if matches!(head, Kind::Variable(_) | Kind::For)
                && failure.expects(";")
                && !failure.starts_line(failure.at + 1) =>
        {
            ("a declaration names one variable, and WGSL has no `,` operator", "give each its own statement")
        }
        Kind::OpenBracket if failure.previous() == Some(Kind::Colon) => {
            ("an array's type is not written with brackets", "write `array<Type, length>`")
        }
        _ if !failure.in_signature() => return None,
        Kind::OpenTemplate if failure.at == failure.head + 2 => {
            ("a function cannot have template parameters", "declare one function for each type")
        }
        Kind::InfixOrPrefix(BinaryOp::And | BinaryOp::Mul) if failure.previous() == Some(Kind::Colon) => {
            ("a pointer's type is not written with `&` or `*`", "write `ptr<function, Type>`")
        }
        Kind::Assign if failure.expects(")") => ("a parameter cannot have a default value", "pass it in every call"),
        Kind::Semicolon if failure.expects("{") => {
            ("a function needs a body", "remove the prototype: a function can be called before it is declared")
        }
        _ => return None,
    };
    foreign(failure.span(failure.at), message, help)
}
