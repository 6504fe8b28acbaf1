//! Every query at many places of shaders that have been cut and edited at random.

use fastrand::Rng;
use shc::Severity;
use shc_ide::format::{Refusal, Style, format};
use shc_ide::{Document, Edit, File, Place, Span, queries};
use shc_tests::{Result, ensure};

use crate::{bytes, subjects};

const TYPED: &str = "( ) [ ] { } < > >> , ; : :: . .. @ = -> & * - _ \" /* */ // \r \n é 😀 \u{2028} \0 1. 0x let var< \
    const fn struct alias if else for( loop switch case continuing return enable diagnostic( @builtin( @if( @if(A) \
    @if(A){ @elif(B) @else import package:: super:: as public private constants:: array< vec3f( ptr<function,";

/// Makes one edit, and says where.
fn edit(text: &mut String, random: &mut Rng) -> usize {
    let boundary = |at: usize| (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let mut range = || {
        let (start, longest) = (boundary(random.usize(..=text.len())), [2, 12, 200][random.usize(..3)]);
        start..boundary(start + random.usize(1..=longest))
    };
    let (here, elsewhere, words) = (range(), range(), Vec::from_iter(TYPED.split(' ')));
    let (start, word) = (here.start, words[random.usize(..words.len())]);
    let (range, with) = match random.u8(..12) {
        0 => (start..text.len(), String::new()),
        1 => (start..start + text[start..].find('\n').unwrap_or(0), String::new()),
        2..5 => (here, String::new()),
        5..7 => (start..start, text[elsewhere].to_owned()),
        7..9 => (start..start, format!(" {word} ")),
        9 => (here, word.to_owned()),
        _ => (start..start, word.to_owned()),
    };
    text.replace_range(range, &with);
    start + with.len()
}

fn lie_in(file: &File, spans: impl IntoIterator<Item = Span>) -> Result {
    for span in spans {
        ensure!(file.text().get(bytes(span)).is_some(), "{span:?} is not a range of {}", file.path().display());
    }
    Ok(())
}

fn are_in_order(file: &File, spans: Vec<Span>) -> Result {
    ensure!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start), "ranges overlap or are out of order");
    lie_in(file, spans)
}

fn exists(place: &Place) -> Result {
    lie_in(&place.file, [place.span])
}

fn ask_of_the_whole(document: &Document<'_>) -> Result {
    let file = document.file();
    for problem in queries::problems(document).iter().take(8) {
        lie_in(file, [problem.span])?;
        problem.related.iter().try_for_each(|(place, _)| exists(place))?;
        lie_in(file, queries::fixes(document, problem).iter().map(|fix| fix.edit.span))?;
    }
    let queries::Highlights { names, removed } = queries::highlights(document);
    let mut coloured = Vec::from_iter(names.iter().map(|name| name.span).chain(removed));
    coloured.sort_by_key(|span| span.start);
    are_in_order(file, coloured)?;
    lie_in(file, queries::hints(document, Span::new(0, u32::MAX)).iter().map(|it| Span::new(it.offset, it.offset)))?;
    for symbol in queries::symbols(document).iter().flat_map(|it| it.members.iter().chain([it])) {
        // Editors refuse a whole outline for one such symbol.
        ensure!(symbol.whole.contains(symbol.name.span), "a symbol does not hold its name");
        ensure!(!file.slice(symbol.name.span).trim().is_empty(), "a symbol has no name");
        lie_in(file, [symbol.whole])?;
    }
    ensure!(!matches!(format(file.text(), Style::default()), Err(Refusal::Fault)), "the formatter faults");
    Ok(())
}

fn ask_at(document: &Document<'_>, offset: u32) -> Result {
    let file = document.file();
    lie_in(file, queries::hover(document, offset).map(|hover| hover.span))?;
    queries::definitions(document, offset).iter().try_for_each(exists)?;
    queries::references(document, offset).iter().try_for_each(|found| exists(&found.place))?;
    lie_in(file, queries::references_in_file(document, offset).iter().map(|found| found.place.span))?;
    lie_in(file, queries::rename_target(document, offset).ok())?;
    for change in queries::rename(document, offset, "index").unwrap_or_default() {
        are_in_order(&change.file, change.edits.iter().map(|Edit { span, .. }| *span).collect())?;
    }
    ensure!(queries::completions(document, offset).iter().all(|it| !it.label.is_empty()), "a completion is empty");
    for signature in queries::signatures(document, offset).iter().flat_map(|call| &call.signatures) {
        ensure!(signature.parameters.iter().all(|it| signature.label.get(it.clone()).is_some()), "{signature:?}");
    }
    Ok(())
}

fn errors(verdict: std::result::Result<(), shc::Error>) -> Vec<String> {
    let found = verdict.err().map(|error| error.diagnostics().to_vec()).unwrap_or_default();
    let mut errors =
        Vec::from_iter(found.iter().filter(|it| it.severity() == Severity::Error).map(|it| it.to_string()));
    errors.sort();
    errors
}

#[test]
fn every_query_survives_and_the_verdict_is_that_of_a_build() {
    subjects::each([20, 256], ["texts", "positions"], |mut subject| {
        let (mut workspace, mut text, mut counts) = (subject.workspace(), String::new(), [0, 0]);
        for turn in 0..8 {
            if turn % 4 == 0 {
                subject.text.clone_into(&mut text);
            }
            let cursor = edit(&mut text, &mut subject.random) as u32;
            workspace.set_text(&subject.path, &text);
            let document = workspace.document(&subject.path)?;
            let explain = |failure| format!("{failure}\nafter edit {turn}, at byte {cursor} of:\n{text}");
            ask_of_the_whole(&document).map_err(explain)?;

            let (shown, built) =
                (shc_ide::lint(&document, Vec::new()), shc::check_unsaved(&subject.path, &text, subject.options()));
            let is_rejected = built.is_err();
            let (shown, built) = (errors(shown.map(drop)), errors(built.map(drop)));
            ensure!(is_rejected != built.is_empty(), "a build fails with no error for:\n{text}");
            // Both stop at a hundred errors, and not at the same ones.
            if shown != built && shown.len().min(built.len()) < 100 {
                return Err(explain(format!("the editor shows {shown:#?}\nbut a build gives {built:#?}").into()).into());
            }

            let near = [0; 4].map(|_| subject.random.u32(cursor.saturating_sub(40)..cursor + 40));
            let far = [0; 4].map(|_| subject.random.u32(..=text.len() as u32));
            for offset in [cursor, [0, u32::MAX][turn % 2]].into_iter().chain(near).chain(far) {
                ask_at(&document, offset).map_err(|failure| explain(format!("at {offset}: {failure}").into()))?;
                counts[1] += 1;
            }
            counts[0] += 1;
        }
        Ok(counts)
    });
}
