//! The IR's text form, on all that the golden shaders make of it.

use std::fs;

use shc_ir::Module;
use shc_tests::{assert_each, ensure, workspace};

#[test]
fn printed_ir_parses_to_a_sound_module_that_prints_the_same() {
    let files = walkdir::WalkDir::new(workspace().join("tests/golden")).into_iter().map(|it| it.unwrap().into_path());
    let texts =
        files.filter(|path| path.extension() == Some("ir".as_ref())).map(|it| (fs::read_to_string(&it).unwrap(), it));
    // The printer leaves out the parts of a large constant.
    let whole: Vec<_> = texts.filter(|(text, _)| !text.contains("(..)")).collect();
    assert_each(
        &whole,
        |(_, path)| path.display().to_string(),
        |(text, _)| {
            let module: Module = text.parse()?;
            shc_ir::check(&module)?;
            ensure!(module.to_string().lines().eq(text.lines()), "it prints as:\n{module}");
            Ok(())
        },
    );
}
