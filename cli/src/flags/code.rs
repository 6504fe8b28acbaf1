//! The flags that say what code to generate.

use std::collections::HashSet;

use clap::Args;
use shc::{BindingCount, Feature, Lowering, OptLevel, Options, Target, WgpuEntry};

use super::values::{FEATURES, Parsed, TARGETS, assignment, finite, one_of};

type WgpuLayout = Vec<(Slot, WgpuEntry)>;

#[derive(Args)]
#[command(next_help_heading = "Code generation")]
pub struct CodeFlags {
    /// Build one entry point, not all of them; repeat it for a module of each
    #[arg(long, value_name = "NAME")]
    entry: Vec<String>,
    /// Give an override a number, `true` or `false`
    #[arg(long = "override", value_name = "NAME_OR_ID=VALUE", value_parser = override_value)]
    overrides: Vec<(String, Number)>,
    /// Make specialization constants of the overrides that are given no value
    #[arg(long)]
    spec_constants: bool,
    /// How much to optimise
    #[arg(short = 'O', value_name = "LEVEL", default_value = "1", value_parser = one_of(OPT_LEVELS))]
    opt_level: OptLevel,
    /// The version of Vulkan to compile for
    #[arg(long, default_value = "vulkan1.1", value_parser = one_of(TARGETS))]
    target: Target,
    /// Use optional features that the engine enables on the device
    #[arg(long = "feature", value_name = "FEATURE", value_delimiter = ',', value_parser = one_of(FEATURES))]
    features: Vec<Feature>,
    /// Build these from simpler instructions, for drivers that get them wrong
    #[arg(long = "lower", value_name = "KIND", value_delimiter = ',', value_parser = one_of(LOWERINGS))]
    lowerings: Vec<Lowering>,
    /// Move a resource to another descriptor set and binding
    #[arg(long = "remap", value_name = "GROUP:BINDING=SET:BINDING", value_parser = remap)]
    remaps: Vec<(Slot, Slot)>,
    /// Give the length of one runtime-sized binding array, or of all; N may be `unchecked`
    #[arg(long = "binding-count", value_name = "[GROUP:BINDING=]N", value_parser = binding_count)]
    binding_counts: Vec<(Option<Slot>, BindingCount)>,
    /// Build for wgpu's passthrough, given every entry of the pipeline's bind group layouts
    #[arg(long, value_name = "GROUP:BINDING[=COUNT|external],...", value_parser = wgpu_layout)]
    pub wgpu_passthrough: Option<WgpuLayout>,
    /// Do not write a point size, for pipelines that draw no points
    #[arg(long)]
    no_point_size: bool,
    /// Negate the y of a vertex shader's position
    #[arg(long)]
    flip_y: bool,
    /// Include names, source, lines, scopes and variables for a debugger
    #[arg(short = 'g')]
    debug_info: bool,
    /// Do not clamp indices and texel coordinates
    #[arg(long, help_heading = "Safety")]
    no_bounds_checks: bool,
    /// Do not clear workgroup memory
    #[arg(long, help_heading = "Safety")]
    no_workgroup_zeroing: bool,
    /// Do not guard integer division against zero and overflow
    #[arg(long, help_heading = "Safety")]
    no_division_guards: bool,
    /// Do not make every loop end
    #[arg(long, help_heading = "Safety")]
    no_loop_bounding: bool,
    /// Undo an earlier `--no-loop-bounding`
    #[arg(long, help_heading = "Safety", overrides_with = "no_loop_bounding")]
    loop_bounding: bool,
    /// Do not validate the output
    #[arg(long, help_heading = "Safety")]
    no_validate: bool,
}

#[derive(Clone, Copy)]
enum Number {
    Integer(i128),
    Float(f64),
}

type Slot = (u32, u32);

const OPT_LEVELS: &[(&str, OptLevel)] = &[("0", OptLevel::None), ("1", OptLevel::Default)];
const LOWERINGS: &[(&str, Lowering)] = &[("bitfield", Lowering::Bitfield), ("sign", Lowering::Sign)];

impl CodeFlags {
    /// The distinct entry points that were named, or one `None` for a module with them all.
    pub fn entries(&self) -> Vec<Option<&str>> {
        let mut seen = HashSet::new();
        let named = Vec::from_iter(self.entry.iter().filter(|name| seen.insert(*name)).map(|name| Some(&**name)));
        if named.is_empty() { vec![None] } else { named }
    }

    /// Sets all but the entry point.
    pub fn apply(&self, mut options: Options) -> Options {
        options = self.overrides.iter().fold(options, |options, (name, value)| match *value {
            Number::Integer(value) => options.override_integer(name, value),
            Number::Float(value) => options.override_value(name, value),
        });
        options = self.features.iter().copied().fold(options, Options::feature);
        options = self.lowerings.iter().copied().fold(options, Options::lower);
        options = self.remaps.iter().fold(options, |options, &(from, to)| options.remap_binding(from, to));
        options = self.binding_counts.iter().fold(options, |options, &(array, n)| options.binding_count(array, n));
        options = self.wgpu_passthrough.iter().cloned().fold(options, Options::wgpu_passthrough);
        options
            .spec_constants(self.spec_constants)
            .opt_level(self.opt_level)
            .target(self.target)
            .point_size(!self.no_point_size)
            .flip_y(self.flip_y)
            .debug_info(self.debug_info)
            .bounds_checks(!self.no_bounds_checks)
            .workgroup_zeroing(!self.no_workgroup_zeroing)
            .division_guards(!self.no_division_guards)
            .loop_bounding(self.loop_bounding || !self.no_loop_bounding)
            .validate(!self.no_validate)
    }
}

fn override_value(text: &str) -> Parsed<(String, Number)> {
    let (name, value) = assignment(text).ok_or("expected NAME_OR_ID=VALUE")?;
    let integer = match value.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(i128::from),
        // Only a float keeps the sign of `-0`.
        None => value.parse().ok().filter(|&integer| integer != 0),
    };
    let float = || value.parse::<bool>().ok().map(f64::from).or_else(|| finite(value));
    let parsed = integer.map(Number::Integer).or_else(|| float().map(Number::Float));
    Ok((name, parsed.ok_or("the value must be a finite number, `true` or `false`")?))
}

fn slot(text: &str) -> Option<Slot> {
    let (group, binding) = text.split_once(':')?;
    Some((group.parse().ok()?, binding.parse().ok()?))
}

fn remap(text: &str) -> Parsed<(Slot, Slot)> {
    let slots = text.split_once('=').and_then(|(from, to)| slot(from).zip(slot(to)));
    slots.ok_or("expected GROUP:BINDING=SET:BINDING, such as 1:0=0:8")
}

fn wgpu_layout(text: &str) -> Parsed<WgpuLayout> {
    let entry = |text: &str| match text.split_once('=') {
        None => Some((slot(text)?, WgpuEntry::Single)),
        Some((place, "external")) => Some((slot(place)?, WgpuEntry::ExternalTexture)),
        Some((place, count)) => Some((slot(place)?, WgpuEntry::Array(count.parse().ok()?))),
    };
    let entries = text.split_terminator(',').map(|text| entry(text.trim())).collect::<Option<_>>();
    entries.ok_or("expected a list such as 0:1,0:4=16,1:0=external")
}

fn binding_count(text: &str) -> Parsed<(Option<Slot>, BindingCount)> {
    let (array, count) = match text.split_once('=') {
        Some((array, count)) => (Some(slot(array).ok_or("expected N or GROUP:BINDING=N, such as 1:0=64")?), count),
        None => (None, text),
    };
    let count = match count {
        "unchecked" => BindingCount::Unchecked,
        _ => BindingCount::Fixed(count.parse().map_err(|_| "the count must be at least 1, or `unchecked`")?),
    };
    Ok((array, count))
}
