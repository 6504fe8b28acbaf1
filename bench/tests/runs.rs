//! The benchmarks run. Their figures are for people to read, not for a test to judge.

use std::process::Command;

#[test]
fn each_benchmark_has_a_row_for_each_example() {
    for (program, arguments) in [
        (env!("CARGO_BIN_EXE_sizes"), &[][..]),
        (env!("CARGO_BIN_EXE_speed"), &["--rounds", "1"]),
        (env!("CARGO_BIN_EXE_heap"), &["--copies", "3"]),
    ] {
        let done = Command::new(program).args(arguments).output().unwrap();
        let table = String::from_utf8(done.stdout).unwrap();
        assert!(done.status.success() && table.contains("mesh.wgsl") && table.contains("triangle.wgsl"), "{table}");
    }
}
