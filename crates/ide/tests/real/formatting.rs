//! Formatting is stable, loses no comment and changes no module.

use shc_ide::format::{Refusal, Style, format};
use shc_tests::ensure;

use crate::subjects;

#[test]
fn formatting_changes_only_the_layout() {
    subjects::each([16, 128], ["formatted", "modules compared"], |mut subject| {
        let style = Style { width: subject.random.usize(40..120), indent: subject.random.usize(2..=4) };
        let once = match format(subject.text, style) {
            Err(Refusal::Syntax(_)) if shc::check_file(&subject.path, subject.options()).is_err() => return Ok([0, 0]),
            outcome => outcome.map_err(|refusal| format!("{refusal:?}"))?,
        };
        ensure!(format(&once, style).is_ok_and(|twice| twice == once), "formatting it again with {style:?} changes it");
        // Unlike the formatter's own check, this does not rely on its idea of where the comments are.
        let ink = |text: &str| text.replace(|c: char| c.is_whitespace() || ",;\u{200E}\u{200F}".contains(c), "");
        let sorted = |text: &str| {
            let mut characters = Vec::from_iter(ink(text).chars());
            characters.sort_unstable();
            characters
        };
        ensure!(sorted(&once) == sorted(subject.text), "formatting with {style:?} lost or added some text");
        let builds = subject.build_around(&[(subject.path.clone(), once)])?;
        ensure!(builds.iter().all(|[before, after]| before == after), "formatting with {style:?} changes a module");
        Ok([1, builds.iter().filter(|[before, _]| before.is_ok()).count()])
    });
}
