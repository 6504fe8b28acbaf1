//! The text that `debugPrintf` prints, which is the validation layer's work.

use shc_tests::Result;
use shc_tests::gpu::{Resource, Setup};

use crate::{FROM_1_1, each_build, each_build_on, ensure_equal};

const SOURCE: &str = r#"
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    fn report(i: u32) { debugPrintf("step %u of %u", i, data[0]); }
    @compute @workgroup_size(1) fn main() {
        debugPrintf("nothing; // not a comment");
        debugPrintf("%d, %x, %.2f and 100%%", -i32(data[0]), data[0] * 85, f32(data[0]) / 4);
        for (var i = 0u; i < data[0]; i++) {
            if i != 1 { report(i); }
        }
        data[0] = 7;
    }"#;

#[test]
fn each_call_prints_once_and_in_order() -> Result {
    let expected =
        ["nothing; // not a comment", "-3, ff, 0.75 and 100%", "step 0 of 3", "step 2 of 3"].map(String::from);
    each_build_on(Setup::Instrumented, FROM_1_1, SOURCE, |build| {
        ensure_equal("the text", &build.run(&build.main().bind(0, 0, Resource::storage(&[3u32])))?.printed, &expected)
    })
}

#[test]
fn the_shader_runs_where_nothing_listens() -> Result {
    each_build(SOURCE, |build| {
        ensure_equal("data", &build.run(&build.main().bind(0, 0, Resource::storage(&[3u32])))?.read(0, 0), &[7u32])
    })
}
