// flags: --wgpu-passthrough= --spec-constants
// wgpu would silently leave them at their defaults.
// contains: wgpu sets no specialization constants
override GAIN = 1.0;
@fragment fn main() { _ = GAIN; }
