struct Grid {
    centre: vec2i,
}

fn offset_from_centre(grid: Grid, pixel: vec2f) -> vec2i {
    return vec2i(pixel) - grid.centre;
}
