// flags: -O0 --flip-y
// Vertex inputs have no interpolation, points get a size, and y is negated on request.
// contains: BuiltIn Position
// contains: Invariant
// contains: BuiltIn PointSize
// contains: OpFNegate
// contains: NoPerspective
// contains: Centroid
// lacks: Flat
struct Out { @invariant @builtin(position) at: vec4f, @location(3) @interpolate(linear, centroid) shade: f32 }
@vertex fn main(@location(0) @interpolate(flat) at: vec4f) -> Out { return Out(at, 1); }
