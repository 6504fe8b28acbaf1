//! While one statement is half typed, hover and completion work in the rest of its function.

use shc::Severity;
use shc_ide::queries::{self, Highlight};
use shc_ide::{Document, Kind, Span};
use shc_tests::ensure;

use crate::{bytes, line_at, subjects};

/// Each is cut off at random.
const STATEMENTS: [&str; 8] = [
    "let typed = max(vec3<f32>(1.0).x, 2.0) * array(1.0, 2.0)[0] +",
    "var typed: array<vec2<f32>, 4> =",
    "typed.member[1] +=",
    "typed(1, (2",
    "if typed.member > 1 &&",
    "for (var typed = 0; typed < 4; typed",
    "while (typed <",
    "return typed.",
];

/// The starts of the function's lines that begin a statement with a keyword. Any other would read as the end of the
/// half-typed one.
fn places(text: &str, function: Span, removed: &[Span]) -> Vec<usize> {
    let starts = text[bytes(function)].match_indices(";\n").map(|(at, _)| function.start as usize + at + 2);
    let is_place = |&start: &usize| {
        let (before, first) =
            (text[..start - 1].rsplit('\n').next().unwrap_or_default(), text[start..].split_whitespace().next());
        matches!(first, Some("let" | "var" | "if" | "for" | "return"))
            && !before.contains("for")
            && text[..start].matches("/*").count() == text[..start].matches("*/").count()
            && removed.iter().all(|span| !bytes(*span).contains(&start))
    };
    starts.filter(is_place).collect()
}

fn hover(document: &Document<'_>, offset: u32) -> Option<String> {
    // A comment may now be beside another statement.
    queries::hover(document, offset).and_then(|hover| Some(hover.markdown.split("\n\n").next()?.to_owned()))
}

/// Only some orders of a vector's components are offered.
fn should_be_offered(name: &Highlight, text: &str) -> bool {
    let is_swizzle = name.kind == Kind::Member && text.len() > 1 && text.chars().all(|c| "xyzwrgba".contains(c));
    !name.is_declaration && !is_swizzle && !matches!(name.kind, Kind::Module | Kind::Flag)
}

#[test]
fn the_rest_of_the_function_still_answers() {
    subjects::each([12, 192], ["broken statements", "hovers", "completions"], |mut subject| {
        let (sound, mut edited, mut counts) = (subject.workspace(), subject.workspace(), [0; 3]);
        let sound = sound.document(&subject.path)?;
        if queries::problems(&sound).iter().any(|problem| problem.diagnostic.severity() == Severity::Error) {
            return Ok(counts);
        }
        let (text, highlights) = (sound.file().text(), queries::highlights(&sound));
        let functions = queries::symbols(&sound).into_iter().filter(|symbol| symbol.kind == Kind::Function);
        let places = functions
            .flat_map(|it| places(text, it.whole, &highlights.removed).into_iter().map(move |at| (it.whole, at)));
        for (function, at) in subject.random.choose_multiple(places, 3) {
            let whole = STATEMENTS[subject.random.usize(..STATEMENTS.len())];
            let typed = format!(
                "{}{}\n",
                &whole[..subject.random.usize(1..=whole.len())],
                ["", ";"][subject.random.usize(..2)]
            );
            edited.set_text(&subject.path, &[&text[..at], &typed, &text[at..]].concat());
            let broken = edited.document(&subject.path)?;

            // The names just after it are the likeliest to suffer.
            let names = Vec::from_iter(highlights.names.iter().filter(|name| function.contains(name.span)));
            let next = names.iter().filter(|name| name.span.start as usize >= at).take(4);
            for name in next.chain(subject.random.choose_multiple(&names, 6)) {
                let (start, word) = (name.span.start, &text[bytes(name.span)]);
                let moved = if (start as usize) < at { start } else { start + typed.len() as u32 };
                let place =
                    || format!("at `{}`, with {typed:?} before `{}`", line_at(text, start), line_at(text, at as u32));
                let (wanted, found) = (hover(&sound, start), hover(&broken, moved));
                ensure!(found == wanted, "the hover is {found:?} and not {wanted:?} {}", place());
                counts[1] += usize::from(found.is_some());
                if should_be_offered(name, word) {
                    let offered = queries::completions(&broken, moved);
                    ensure!(offered.iter().any(|it| it.label == word), "`{word}` is not offered {}", place());
                    counts[2] += 1;
                }
            }
            counts[0] += 1;
        }
        Ok(counts)
    });
}
