// flags: check
override n: u32;
struct Flags { on: bool }

var plain: f32;
@group(0) @binding(0) var<uniform> flags: Flags;
@group(0) @binding(1) var<uniform> open: array<vec4f>;
@group(0) @binding(2) var<storage> counter: atomic<u32>;
@group(0) var<storage> half_bound: u32;
var<private> sized: array<u32, n>;
var<workgroup> started: u32 = 1;
var<immediate> many: array<u32, 2>;
var<workgroup> odd: buffer<6>;
