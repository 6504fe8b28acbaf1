// flags: -O0 --spec-constants
// Sizes are specialization constants, memory is cleared by a loop, and float expressions run in the shader.
// contains: SpecId 7
// contains: BuiltIn WorkgroupSize
// contains: OpSpecConstantOp
// contains: OpLoopMerge
// contains: Sqrt
@id(7) override size = 4;
override scale = sqrt(f32(size));
var<private> start = scale;
var<workgroup> data: array<f32, size * 2>;
@compute @workgroup_size(size) fn main() { data[1] = start; }
