//! Runs the example, and compares what it draws with the picture in the README.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

fn pixels(path: &Path) -> Vec<u8> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

#[test]
fn draws_the_picture_in_the_readme() {
    if shc_tests::gpu::Gpu::find().is_none() {
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(Command::new(env!("CARGO_BIN_EXE_shc-example-render")).arg(file.path()).status().unwrap().success());
    let (drawn, stored) = (pixels(file.path()), pixels(&shc_tests::workspace().join("docs/example.png")));
    assert_eq!(drawn.len(), stored.len());
    // Drivers round differently, which can move an edge by a sample.
    let differing = drawn.iter().zip(&stored).filter(|&(a, b)| a.abs_diff(*b) > 4).count();
    assert!(differing < stored.len() / 200, "{differing} channels differ");
}
