//! Compiles a multi-file shader with shc, builds its pipeline from reflection, and renders a PNG on Vulkan.
//!
//! `cargo run -p shc-example-render -- lake.png`
//!
//! No binding number, offset, workgroup size or SpecId is written here: the program knows the shader's names alone.

mod vulkan;

use std::fs::File;
use std::process::ExitCode;

use shc::reflection::{Reflection, Type};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const WIDTH: u32 = 900;
const HEIGHT: u32 = 375;

fn main() -> ExitCode {
    let path = std::env::args().nth(1).unwrap_or_else(|| "lake.png".into());
    match render().and_then(|pixels| save(&path, &pixels)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn render() -> Result<Vec<u8>> {
    let options = shc::Options::default().define("STARS", true).spec_constants(true).reflect(true);
    let output = shc::compile_file(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/lake.wesl"), &options)?;
    let reflection = output.reflection().ok_or("no reflection")?;
    let entry_point = reflection.entry_point("render").ok_or("no entry point")?;

    let mut buffers = Vec::new();
    for binding in &entry_point.bindings {
        buffers.push(match (binding.name.as_str(), &binding.ty) {
            ("scene", ty) => {
                fill(reflection, ty, &[("sun", &[0.42, 0.2]), ("haze", &[0.98, 0.42, 0.3]), ("ripple", &[0.012])])?
            }
            ("pixels", Type::Array { stride, .. }) => vec![0; (WIDTH * HEIGHT) as usize * *stride as usize],
            (name, _) => return Err(format!("nothing to bind to `{name}`").into()),
        });
    }
    let frame = entry_point.push_constants.as_ref().ok_or("no push constants")?;
    let samples = reflection.overrides.iter().find(|constant| constant.name == "SAMPLES");
    let [x, y, _] = entry_point.workgroup.as_ref().ok_or("not a compute shader")?.size;
    let dispatch = vulkan::Dispatch {
        words: output.words(),
        entry_point,
        push_constants: &fill(reflection, &frame.ty, &[("size", &[WIDTH as f32, HEIGHT as f32])])?,
        specialization: (samples.and_then(|constant| constant.spec_id).ok_or("no SAMPLES")?, 3),
        workgroups: [WIDTH.div_ceil(x), HEIGHT.div_ceil(y)],
    };
    vulkan::run(&dispatch, &mut buffers)?;
    let pixels = entry_point.bindings.iter().position(|binding| binding.name == "pixels").ok_or("no pixels")?;
    Ok(buffers.swap_remove(pixels))
}

/// The bytes of a structure whose members are floats or vectors of them.
fn fill(reflection: &Reflection, ty: &Type, values: &[(&str, &[f32])]) -> Result<Vec<u8>> {
    let &Type::Struct { index, .. } = ty else { return Err("not a structure".into()) };
    let layout = &reflection.structs[index];
    let mut bytes = vec![0; layout.size as usize];
    for member in &layout.members {
        let (_, floats) = values.iter().find(|(name, _)| *name == member.name).ok_or("a member has no value")?;
        let value: Vec<u8> = floats.iter().flat_map(|float| float.to_ne_bytes()).collect();
        bytes[member.offset as usize..][..member.size as usize].copy_from_slice(&value);
    }
    Ok(bytes)
}

fn save(path: &str, rgba: &[u8]) -> Result<()> {
    let rgb: Vec<u8> = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut encoder = png::Encoder::new(File::create(path)?, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    Ok(writer.finish()?)
}
