//! Every builtin on every type of sampled, depth, multisampled and external texture.

mod textures;

use shc_tests::builds::Build;
use shc_tests::gpu::{Draw, Job, Resource, Sampler, vk};
use shc_tests::{Result, assert_each, ensure};

use self::textures::{Address, DEPTH_STEP, Shape, Texels, Type};
use crate::{COVER, bench, close};

/// The texel offset of the overloads that take one.
const OFFSET: [i32; 3] = [-2, 1, -1];

/// A call, and the results that the specification allows.
struct Probe {
    call: String,
    allowed: Vec<Vec<f32>>,
    /// Whether the call takes derivatives, and so needs a fragment shader.
    implicit: bool,
}

/// The ways to write an integer argument: signed and unsigned, as a constant and known only at run time.
const INTEGERS: [fn(i32) -> String; 4] = [
    |value| format!("{value}i"),
    |value| format!("{}u", value as u32),
    |value| format!("(zero + {value})"),
    |value| format!("u32(zero + {value})"),
];

fn vector(components: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(components)[..] {
        [scalar] => scalar.clone(),
        all => format!("vec{}({})", all.len(), all.join(", ")),
    }
}

/// Writes the probes of one texture type with one way of writing integers.
struct Probes {
    ty: Type,
    int: fn(i32) -> String,
    all: Vec<Probe>,
}

/// The arguments that the sampling builtins share, and the texel that they lead to.
struct Sample {
    /// The texel before any offset.
    aim: Address,
    /// Empty, or the argument with its comma.
    layer: String,
    offset: String,
    reached: Address,
}

impl Probes {
    fn add(&mut self, call: String, expected: Vec<f32>) {
        let implicit =
            ["textureSample(", "textureSampleBias(", "textureSampleCompare("].iter().any(|name| call.starts_with(name));
        self.all.push(Probe { call, allowed: vec![expected], implicit });
    }

    /// A texel of `level` that has room around it for [`OFFSET`] and for a gather.
    fn somewhere(&self, level: u32) -> Address {
        let size = self.ty.layout().size_of_level(level);
        let at = if self.ty.is_cube() {
            [3, 1, 0]
        } else {
            std::array::from_fn(|axis| [5, 2, 1][axis].min(size[axis] as i32 - 1))
        };
        Address { level, layer: u32::from(self.ty.is_arrayed()), at }
    }

    fn queries(&mut self) {
        let (ty, layout) = (self.ty, self.ty.layout());
        let size = |level| layout.size_of_level(level)[..ty.axes()].iter().map(|&extent| extent as f32).collect();
        self.add("textureDimensions(t)".into(), size(0));
        if ty.has_levels() {
            self.add(format!("textureDimensions(t, {})", (self.int)(2)), size(2));
            self.add("textureNumLevels(t)".into(), vec![3.0]);
        }
        if ty.is_arrayed() {
            self.add("textureNumLayers(t)".into(), vec![ty.array_length() as f32]);
        }
        if ty.shape == Shape::Multisampled {
            self.add("textureNumSamples(t)".into(), vec![4.0]);
        }
    }

    fn load_call(&self, at: [i32; 3], layer: i32, level: i32) -> String {
        let mut arguments = vec![vector(at[..self.ty.axes()].iter().map(|&axis| (self.int)(axis)))];
        arguments.extend(self.ty.is_arrayed().then(|| (self.int)(layer)));
        arguments.extend(self.ty.has_levels().then(|| (self.int)(level)));
        arguments.extend((self.ty.shape == Shape::Multisampled).then(|| (self.int)(at[2])));
        format!("textureLoad(t, {})", arguments.join(", "))
    }

    fn loads(&mut self) {
        let ty = self.ty;
        let inside @ Address { level, layer, at } = self.somewhere(u32::from(ty.has_levels()));
        let (level, layer) = (level as i32, layer as i32);
        self.add(self.load_call(at, layer, level), ty.texel(inside));
        // The last texel of the last level: a clamp that is off by one would miss it.
        let last = ty.layout().levels - 1;
        let corner = Address {
            level: last,
            layer: ty.array_length() - 1,
            at: ty.layout().size_of_level(last).map(|extent| extent as i32 - 1),
        };
        self.add(self.load_call(corner.at, corner.layer as i32, last as i32), ty.texel(corner));

        let zeros =
            if ty.texels == Texels::Depth { vec![vec![0.0]] } else { vec![vec![0.0; 4], vec![0.0, 0.0, 0.0, 1.0]] };
        for (at, layer, level) in
            [([-1; 3], layer, level), ([1 << 20; 3], layer, level), (at, 1 << 20, level), (at, layer, -1)]
        {
            let allowed = ty.all_texels().chain(zeros.clone()).collect();
            self.all.push(Probe { call: self.load_call(at, layer, level), allowed, implicit: false });
        }
    }

    /// The coordinates of a point of a texel: `within` is 0.5 for its centre, and 1 for its far corner.
    fn coordinates(&self, Address { level, at, .. }: Address, within: f32) -> String {
        let size = self.ty.layout().size_of_level(level);
        let mut point = Vec::from_iter((0..self.ty.axes()).map(|axis| (at[axis] as f32 + within) / size[axis] as f32));
        if self.ty.is_cube() {
            point = vec![2.0 * point[0] - 1.0, 1.0 - 2.0 * point[1], 1.0];
        }
        vector(point.iter().map(|component| format!("{component:?}f")))
    }

    /// The change in coordinates, along `axis`, that a pixel must make for `level` to be chosen.
    fn gradient(&self, level: u32, axis: usize) -> String {
        let (count, span) = if self.ty.is_cube() { (3, 2.0) } else { (self.ty.axes(), 1.0) };
        let step = -span * (1 << level) as f32 / self.ty.layout().size[axis] as f32;
        vector((0..count).map(|component| format!("{:?}f", if component == axis { step } else { 0.0 })))
    }

    /// Each overload's way to a texel of `level`: with and without an offset, and with array indices that need clamping.
    fn samples(&self, level: u32) -> Vec<Sample> {
        let (ty, aim) = (self.ty, self.somewhere(level));
        let layer = |index| if ty.is_arrayed() { format!(", {}", (self.int)(index)) } else { String::new() };
        let mut samples = vec![Sample { aim, layer: layer(1), offset: String::new(), reached: aim }];
        if !ty.is_cube() && ty.shape != Shape::D1 {
            let at = std::array::from_fn(|axis| aim.at[axis] + if axis < ty.axes() { OFFSET[axis] } else { 0 });
            let offset = format!(", {}", vector(OFFSET[..ty.axes()].iter().map(i32::to_string)));
            samples.push(Sample { aim, layer: layer(1), offset, reached: Address { at, ..aim } });
        }
        if ty.is_arrayed() {
            // lavapipe overflows on a layer of 2^31 or more, so an unsigned index stays below that.
            let (index, clamped) = if layer(0).contains('u') { (1 << 20, ty.array_length() - 1) } else { (-1, 0) };
            let reached = Address { layer: clamped, ..aim };
            samples.push(Sample { aim, layer: layer(index), offset: String::new(), reached });
        }
        samples
    }

    fn sampling(&mut self) {
        let ty = self.ty;
        for Sample { aim, layer, offset, reached } in self.samples(1) {
            let (centre, texel) = (self.coordinates(aim, 0.5), ty.texel(reached));
            let moving = |level| format!("{centre} + pixel.x * {}{layer}", self.gradient(level, 0));
            let level = if ty.texels == Texels::Depth { (self.int)(1) } else { "1.0".into() };
            let mut calls = vec![
                format!("textureSample(t, nearest, {}{offset})", moving(1)),
                format!("textureSampleLevel(t, nearest, {}, {level}{offset})", moving(2)),
            ];
            if ty.texels == Texels::F32 && ty.shape != Shape::D1 {
                let (across, down) = (self.gradient(1, 0), self.gradient(1, 1));
                calls.extend([
                    format!("textureSampleBias(t, nearest, {}, 1.0{offset})", moving(0)),
                    format!("textureSampleBias(t, nearest, {}, f32(zero - 1){offset})", moving(2)),
                    format!("textureSampleGrad(t, nearest, {centre}{layer}, {across}, {down} / 4{offset})"),
                    format!("textureSampleGrad(t, nearest, {centre}{layer}, {across} / 4, {down}{offset})"),
                ]);
            }
            calls.into_iter().for_each(|call| self.add(call, texel.clone()));
        }
    }

    /// Halfway between two levels, at a texel's centre in the smaller and so between texels in the larger.
    fn filtering(&mut self) {
        let (ty, small) = (self.ty, self.somewhere(1));
        let large = |far| Address {
            level: 0,
            at: std::array::from_fn(|axis| if axis < ty.axes() { 2 * small.at[axis] + far } else { 0 }),
            ..small
        };
        let [small_texel, near, far] = [small, large(0), large(1)].map(|address| ty.texel(address));
        let mean = (0..4).map(|channel| small_texel[channel] / 2.0 + (near[channel] + far[channel]) / 4.0);
        let layer = if ty.is_arrayed() { ", 1" } else { "" };
        self.add(
            format!("textureSampleLevel(t, smoothed, {}{layer}, 0.5)", self.coordinates(small, 0.5)),
            mean.collect(),
        );
    }

    /// References just below and just above a texel's depth, which tell it from every other.
    fn comparisons(&mut self) {
        for (builtin, level) in [("textureSampleCompare", 1), ("textureSampleCompareLevel", 0)] {
            for Sample { aim, layer, offset, reached } in self.samples(level) {
                let at = format!("{} + pixel.x * {}{layer}", self.coordinates(aim, 0.5), self.gradient(1, 0));
                for (nudge, is_less) in [(-0.5, 1.0), (0.5, 0.0)] {
                    let reference = self.ty.texel(reached)[0] + nudge * DEPTH_STEP;
                    self.add(format!("{builtin}(t, less, {at}, {reference:?}{offset})"), vec![is_less]);
                }
            }
        }
    }

    fn gathers(&mut self) {
        for Sample { aim, layer, offset, reached } in self.samples(0) {
            let (corner, [x, y, z]) = (self.coordinates(aim, 1.0), reached.at);
            let texels = [[0, 1], [1, 1], [1, 0], [0, 0]]
                .map(|[dx, dy]| self.ty.texel(Address { at: [x + dx, y + dy, z], ..reached }));
            let channel = |channel: usize| texels.iter().map(move |texel| texel[channel]);
            if self.ty.texels != Texels::Depth {
                for component in [0, 1, 2, 3] {
                    let suffix = if component % 2 == 0 { 'i' } else { 'u' };
                    self.add(
                        format!("textureGather({component}{suffix}, t, nearest, {corner}{layer}{offset})"),
                        channel(component).collect(),
                    );
                }
                continue;
            }
            self.add(format!("textureGather(t, nearest, {corner}{layer}{offset})"), channel(0).collect());
            for reference in channel(0).map(|depth| depth - DEPTH_STEP / 2.0) {
                let passes = channel(0).map(|depth| f32::from(reference < depth)).collect();
                self.add(format!("textureGatherCompare(t, less, {corner}{layer}, {reference:?}{offset})"), passes);
            }
        }
    }

    /// The sampler repeats and filters, so any coordinate left nearer the edge would blend in the opposite side.
    fn clamping_to_edge(&mut self) {
        for (coordinates, at) in [("0, 0", [0, 0, 0]), ("1.5, -3", [15, 0, 0]), ("5.5 / 16, 1", [5, 7, 0])] {
            let call = format!("textureSampleBaseClampToEdge(t, smoothed, vec2f({coordinates}) + pixel * 4)");
            self.add(call, self.ty.texel(Address { level: 0, layer: 0, at }));
        }
    }
}

fn probes(ty: Type, int: fn(i32) -> String) -> Vec<Probe> {
    let (is_float, is_depth) = (ty.texels == Texels::F32, ty.texels == Texels::Depth);
    let families = [
        (true, Probes::queries as fn(&mut Probes)),
        (!ty.is_cube(), Probes::loads),
        (ty.has_levels() && (is_float || is_depth), Probes::sampling),
        (ty.has_levels() && is_float && !ty.is_cube(), Probes::filtering),
        (ty.has_levels() && is_depth, Probes::comparisons),
        (ty.has_levels() && ty.axes() == 2, Probes::gathers),
        (is_float && matches!(ty.shape, Shape::D2 | Shape::External), Probes::clamping_to_edge),
    ];
    let mut probes = Probes { ty, int, all: Vec::new() };
    families.iter().filter(|(applies, _)| *applies).for_each(|(_, write)| write(&mut probes));
    probes.all
}

/// A module that stores each probe's result. The compute entry point leaves out those that need derivatives, and passes
/// the texture and samplers on as arguments.
fn source(ty: Type, probes: &[Probe]) -> String {
    let body = |with_implicit: bool| {
        let chosen = probes.iter().enumerate().filter(|(_, probe)| with_implicit || !probe.implicit);
        let lines = chosen.map(|(index, Probe { call, allowed, .. })| {
            let value = ["vec4f(f32(#), 0, 0, 0)", "vec4f(vec2f(#), 0, 0)", "vec4f(vec3f(#), 0)", "vec4f(#)"]
                [allowed[0].len() - 1];
            format!("record({index}, pixel, {});\n", value.replace('#', call))
        });
        lines.collect::<String>()
    };
    let (name, fill) = (ty.name(), if ty.shape == Shape::Multisampled { ty.fill_shader() } else { String::new() });
    let (in_fragment, in_compute) = (body(true), body(false));
    format!(
        "@group(0) @binding(0) var<storage, read_write> results: array<vec4f>;
        @group(0) @binding(1) var<uniform> zero: i32;
        @group(1) @binding(0) var t: {name};
        @group(1) @binding(1) var nearest: sampler;
        @group(1) @binding(2) var smoothed: sampler;
        @group(1) @binding(3) var less: sampler_comparison;
        fn record(index: u32, pixel: vec2f, value: vec4f) {{ if all(pixel == vec2f()) {{ results[index] = value; }} }}
        @fragment fn fragment(@builtin(position) position: vec4f) {{ let pixel = floor(position.xy);\n{in_fragment} }}
        fn probe(t: {name}, nearest: sampler, less: sampler_comparison, pixel: vec2f) {{\n{in_compute} }}
        @compute @workgroup_size(1) fn compute() {{ let named = t; probe(named, nearest, less, vec2f()); }}
        {COVER} {fill}"
    )
}

fn verify(ty: Type, probes: &[Probe], build: &Build) -> Result {
    let draw = Draw { size: [2, 2], colors: Vec::new(), ..Draw::default() };
    let fragment = Job::render(build.shader("plain"), build.shader("fragment"), draw);
    for (job, with_implicit) in [(fragment, true), (Job::compute(build.shader("compute"), [1; 3]), false)] {
        let job = job
            .bind(0, 0, Resource::storage(&vec![f32::NAN; 4 * probes.len()]))
            .bind(0, 1, Resource::uniform(&[0]))
            .bind(1, 0, Resource::Texture(ty.texture(build)))
            .bind(1, 1, Resource::Sampler(Sampler::default()))
            .bind(
                1,
                2,
                Resource::Sampler(Sampler {
                    filter: vk::Filter::LINEAR,
                    address: vk::SamplerAddressMode::REPEAT,
                    compare: None,
                }),
            )
            .bind(1, 3, Resource::Sampler(Sampler { compare: Some(vk::CompareOp::LESS), ..Sampler::default() }));
        let results = build.run(&job)?.read::<f32>(0, 0);
        for (Probe { call, allowed, implicit }, found) in probes.iter().zip(results.chunks(4)) {
            let found = &found[..allowed[0].len()];
            let holds = *implicit && !with_implicit || allowed.iter().any(|allowed| close(found, allowed));
            ensure!(holds, "{call} gives {found:?}, not {:?}", allowed[0]);
        }
    }
    Ok(())
}

#[test]
fn every_builtin_reads_the_right_texel() {
    let Some(bench) = bench() else { return };
    assert_each(
        &Type::all(),
        |ty| ty.name(),
        |&ty| {
            let mut probes: Vec<_> = INTEGERS.iter().flat_map(|&int| probes(ty, int)).collect();
            probes.sort_by(|a, b| a.call.cmp(&b.call));
            probes.dedup_by(|a, b| a.call == b.call);
            bench.each_build(&source(ty, &probes), |build| verify(ty, &probes, build))
        },
    );
}
