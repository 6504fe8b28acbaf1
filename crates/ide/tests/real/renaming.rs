//! A rename leaves every module the same but for that name.

use rspirv::binary::Assemble;
use rspirv::dr::Operand;
use shc_ide::queries;
use shc_tests::{Result, ensure};

use crate::subjects::{self, Built};
use crate::{bytes, line_at};

const FRESH: &str = "rénamed_0";

/// The module with each of its strings rewritten.
fn respelled(built: Built, respell: impl Fn(&str) -> String) -> Result<Built> {
    let Ok(words) = built else { return Ok(built) };
    let mut module = rspirv::dr::load_words(words).map_err(|error| error.to_string())?;
    for operand in module.all_inst_iter_mut().flat_map(|instruction| &mut instruction.operands) {
        if let Operand::LiteralString(text) = operand {
            *text = respell(text);
        }
    }
    Ok(Ok(module.assemble()))
}

/// Half of the new names are taken from nearby, so that many would capture something and must be refused.
#[test]
fn a_rename_changes_only_the_name() {
    let counted = ["renamed to a fresh name", "renamed to a name in use", "refused", "modules compared"];
    let renames = if shc_tests::switch("SHC_FULL") { 8 } else { 4 };
    subjects::each([16, 192], counted, |mut subject| {
        let (workspace, mut counts) = (subject.workspace(), [0; 4]);
        let document = workspace.document(&subject.path)?;
        let (text, names) = (document.file().text(), queries::highlights(&document).names);
        let declarations = Vec::from_iter((0..names.len()).filter(|&at| names[at].is_declaration));
        for (turn, at) in subject.random.choose_multiple(declarations, renames).into_iter().enumerate() {
            let nearby = subject.random.usize(at.saturating_sub(20)..names.len().min(at + 20));
            let (span, is_fresh) = (names[at].span, turn % 2 == 0);
            let (old, new) = (&text[bytes(span)], if is_fresh { FRESH } else { &text[bytes(names[nearby].span)] });
            let what = format!("renaming `{}` to `{new}`", line_at(text, span.start));
            let changes = match queries::rename(&document, span.start, new) {
                Ok(changes) => changes,
                // Only conditions and imports can leave doubt about a name that is new.
                Err(why) if is_fresh && subject.path.extension().is_some_and(|it| it == "wgsl") => {
                    return Err(format!("{what} is refused: {why}").into());
                }
                Err(_) => {
                    counts[2] += 1;
                    continue;
                }
            };
            let is_own = |it: &queries::FileEdits| it.file.real_path() == subject.path;
            let own_edits = changes.iter().filter(|it| is_own(it)).flat_map(|it| &it.edits);
            ensure!(own_edits.filter(|edit| edit.span == span).count() == 1, "{what} leaves the declaration as it is");
            let files = changes.iter().map(|it| (it.file.real_path().to_owned(), it.file.edited(&it.edits)));
            // The linker calls a declaration by its path if another has its name.
            let respell = |name: &str| match is_fresh {
                true => name.rsplit("::").next().unwrap_or_default().replace(FRESH, old),
                false => String::new(),
            };
            for [before, after] in subject.build_around(&Vec::from_iter(files))? {
                counts[3] += usize::from(before.is_ok());
                let errors = after.as_ref().err().cloned();
                ensure!(
                    respelled(before, respell)? == respelled(after, respell)?,
                    "{what} changes a build: {errors:?}"
                );
            }
            counts[usize::from(!is_fresh)] += 1;
        }
        Ok(counts)
    });
}
