// flags: check --message-format short
// Two counts are the same only if both are the bare name of one override.
// contains: override_sized.wgsl:11:11
// lacks: override_sized.wgsl:10:
override n: u32;
var<workgroup> bare: array<f32, n>;
var<workgroup> converted: array<f32, u32(n)>;
fn takes(p: ptr<workgroup, array<f32, n>>) {}
fn passes() {
    takes(&bare);
    takes(&converted);
}
