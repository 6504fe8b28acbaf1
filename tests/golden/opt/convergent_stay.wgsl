// flags: --emit ir
// A derivative or a subgroup operation depends on who runs it, so it is neither merged nor hoisted.
// lacks: select
// lacks: derivative.y
enable subgroups;
diagnostic(off, derivative_uniformity);
diagnostic(off, subgroup_uniformity);
@fragment
fn main(@location(0) x: f32) -> @location(0) f32 {
    var total = dpdx(x) + subgroupAdd(x);
    if x > 0 { total += dpdx(x); }
    if x > 1 { total += subgroupAdd(x); }
    _ = dpdy(x);
    return total;
}
