// flags: --emit ir
// An index that may vary reads a copy of push constants. One that cannot vary reads them in place.
// contains: ptr<function, vec4<f32>> = access
// contains: ptr<immediate, vec2<f32>> = access
// lacks: ptr<immediate, vec4<f32>>
struct Draw { colours: mat2x4f, offsets: mat2x2f, chosen: u32 }
var<immediate> draw: Draw;
@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) vec4f {
    return draw.colours[i] + draw.offsets[draw.chosen + 1].xyxy;
}
