override gain: f32;
override unused: f32;
@fragment fn main() -> @location(0) vec4f { return vec4f(gain); }
