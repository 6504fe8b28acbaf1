//! The forms that lowering writes in place of those that drivers mishandle, run against values from the CPU.

use shc_tests::gpu::{Draw, Job, Resource};
use shc_tests::{Result, assert_each, ensure};

use crate::{COVER, bench};

/// Runs `value` for each `i` below the count of expected results, all in one workgroup.
fn expect(declarations: &str, value: &str, prepare: impl Fn(Job) -> Job, expected: &[u32]) -> Result {
    let Some(bench) = bench() else { return Ok(()) };
    let source = format!(
        "{declarations} @group(0) @binding(0) var<storage, read_write> out: array<u32>;
        @compute @workgroup_size({}) fn main(@builtin(local_invocation_index) i: u32) {{ out[i] = {value}; }}",
        expected.len()
    );
    bench.each_build(&source, |build| {
        let job = build.main().bind(0, 0, Resource::storage(&vec![7u32; expected.len()]));
        let found = build.run(&prepare(job))?.read::<u32>(0, 0);
        ensure!(found == expected, "found {found:?}, not {expected:?}");
        Ok(())
    })
}

#[test]
fn a_uniform_buffer_is_read_to_its_last_byte_at_any_size() -> Result {
    (1..=9).try_for_each(|count: u32| {
        let words = Vec::from_iter(1..=count);
        expect(
            &format!("@group(0) @binding(1) var<uniform> list: array<u32, {count}>;"),
            &format!("list[i] + 100 * list[{count} - 1] + 10000 * list[0]"),
            |job| job.bind(0, 1, Resource::uniform(&words)),
            &Vec::from_iter(words.iter().map(|word| word + 100 * count + 10000)),
        )
    })
}

#[test]
fn each_invocation_reads_its_own_push_constant() -> Result {
    expect(
        "var<immediate> table: mat2x4f; fn at(p: ptr<immediate, vec4f>, i: u32) -> u32 { return u32(p[i]); }",
        "at(&table[i / 4], i % 4)",
        |job| job.push_constants(&[1f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]),
        &[1, 2, 3, 4, 5, 6, 7, 8],
    )
}

#[test]
fn each_invocation_gets_the_length_of_its_own_buffer() -> Result {
    let lists = Vec::from_iter((1..=18).map(|length| Resource::storage(&vec![0u32; length])));
    expect(
        "enable wgpu_binding_array; struct List { items: array<u32> }
        @group(0) @binding(1) var<storage> lists: binding_array<List, 18>;",
        "arrayLength(&lists[i * 4].items)",
        |job| job.bind_array(0, 1, lists.clone()),
        &[1, 5, 9, 13, 17, 18],
    )
}

#[test]
fn a_shuffle_stays_inside_the_subgroup() -> Result {
    expect("enable subgroups;", "subgroupShuffle(i * 10, 1024 + (i ^ 1))", |job| job, &[10, 0, 30, 20])
}

#[test]
fn a_discarded_invocation_does_not_spin_on_a_lock() {
    const LOCKS: &[(u32, &str)] = &[
        (0, "atomicExchange(&lock, 1) == 1"),
        (0, "atomicExchange(&lock, 7) != 0"),
        (1, "atomicExchange(&lock, 0) == 0"),
        (0, "(atomicOr(&lock, 4) & 4) != 0"),
        (4, "(atomicAnd(&lock, ~4u) & 4) == 0"),
        (0, "atomicMax(&lock, 1) == 1"),
        (1, "atomicMin(&lock, 0) == 0"),
        (0, "!atomicCompareExchangeWeak(&lock, 0, 1).exchanged"),
    ];
    let Some(bench) = bench() else { return };
    let run = |&(free, is_taken): &(u32, &str)| {
        // One pixel of the quad lives, and its derivative shows how often its discarded neighbour found the lock taken.
        let source = format!(
            "{COVER} @group(0) @binding(0) var<storage, read_write> lock: atomic<u32>;
            @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {{
                if at.x + at.y > 1.5 {{ discard; }}
                var tries = 0;
                while tries < 5 && {is_taken} {{ tries++; }}
                return vec4f(dpdxFine(f32(tries)), 1, 1, 1);
            }}"
        );
        bench.each_build(&source, |build| {
            let state = Draw { size: [2, 2], ..Draw::default() };
            let job = Job::render(build.shader("plain"), build.shader("fs"), state);
            let pixel = build.run(&job.bind(0, 0, Resource::storage(&[free])))?.color::<f32>(0);
            ensure!(pixel[..2] == [0.0, 1.0], "the discarded invocation found the lock taken");
            Ok(())
        })
    };
    assert_each(LOCKS, |lock| lock.1.into(), run);
}
