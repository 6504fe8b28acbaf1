//! Depfiles, judged by Make and Ninja themselves.
#![cfg(unix)]

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::Project;

const MAIN: &str = "@compute @workgroup_size(lib::N) fn main() {}";

/// Whether a build system would run its command again.
type IsStale = fn(&Project, &str) -> bool;

fn make(project: &Project, output: &str) -> bool {
    project.write("Makefile", "%.spv:\n\t@true\ninclude out.d\n");
    // An argument with `=` would set a variable, so the goal is the depfile's own target.
    let escaped = project.text("out.d").split(": ").next().unwrap().replace("\\%", "%");
    project.write("Makefile", format!("all: | {escaped}\n{}", project.text("Makefile")));
    let done = Command::new("make").arg("-n").current_dir(project.path("")).output().unwrap();
    assert!(done.status.success(), "{output}: {}", String::from_utf8_lossy(&done.stderr));
    done.stdout.starts_with(b"true")
}

fn ninja(project: &Project, output: &str) -> bool {
    let escaped = output.replace('$', "$$").replace(' ', "$ ").replace(':', "$:");
    // A generator's output is not stale just for being missing from Ninja's log.
    project.write(
        "build.ninja",
        format!("rule r\n command = true\n generator = 1\n depfile = out.d\nbuild {escaped}: r\n"),
    );
    let done = Command::new("ninja").arg("-n").current_dir(project.path("")).output().unwrap();
    assert!(done.status.success(), "{output}: {}", String::from_utf8_lossy(&done.stderr));
    !String::from_utf8_lossy(&done.stdout).contains("no work to do")
}

fn set_age(path: &Path, seconds: u64) {
    File::open(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(seconds)).unwrap();
}

/// Builds with `name` in the output, the main file and an import in turn. Gives whether all three were accepted.
fn is_tracked(name: &str, flags: &str, readers: &[IsStale]) -> bool {
    let odd = |plain: &str| format!("{name}/{plain}");
    let accepted = |[output, main, folder]: [String; 3]| {
        let import = format!("{folder}/package.wesl");
        // The decoys are what `[1]` matches as a pattern.
        let decoys = [&main, &import].map(|file| file.replace("[1]", "1"));
        let sources = [(&main, MAIN), (&import, "const N = 1;")];
        let project = Project::with(&[(&decoys[0], ""), (&decoys[1], ""), (&output, "")]);
        sources.iter().for_each(|(file, text)| project.write(file, text));
        let mut build = project.command(&format!("build --depfile out.d {flags}"));
        let done = build
            .args([format!("-o./{output}"), format!("--package=lib={folder}")])
            .arg("--")
            .arg(&main)
            .output()
            .unwrap();
        if !done.status.success() {
            assert!(String::from_utf8_lossy(&done.stderr).contains("a depfile cannot hold"), "{name}");
            return false;
        }
        decoys.iter().chain([&main, &import]).for_each(|file| set_age(&project.path(file), 300));
        set_age(&project.path(&output), 200);
        for is_stale in readers {
            assert!(!is_stale(&project, &output), "{}is never up to date", project.text("out.d"));
            for (file, _) in sources {
                set_age(&project.path(file), 100);
                assert!(is_stale(&project, &output), "{}misses an edit to {file}", project.text("out.d"));
                set_age(&project.path(file), 300);
            }
        }
        true
    };
    let cases = [
        [odd("a.spv"), "a.wesl".into(), "lib".into()],
        ["a.spv".into(), odd("a.wesl"), "lib".into()],
        ["a.spv".into(), "a.wesl".into(), odd("lib")],
    ];
    cases.map(accepted) == [true; 3]
}

#[test]
fn a_path_is_tracked_or_refused() {
    if shc_tests::tools::find("make").and(shc_tests::tools::find("ninja")).is_none() {
        return;
    }
    let punctuation = ('!'..='~').filter(|c| c.is_ascii_punctuation() && *c != '/').map(|c| format!("a{c}b"));
    let names = Vec::from_iter(
        punctuation.chain(["a b", "a\\ b", "a\\#b", "a\tb", "v[1]", "(a)", "+=a", "~", "é"].map(Into::into)),
    );
    let refused = |flags, readers| {
        Vec::from_iter(names.iter().filter(|name| !is_tracked(name, flags, readers)).map(String::as_str)).join(" ")
    };
    assert_eq!(refused("--depfile-format make", &[make]), "a;b a|b a\\#b a\tb ~");
    assert_eq!(refused("--depfile-format ninja", &[ninja]), "a*b a;b a<b a>b a^b a`b a|b a\\#b a\tb");
    assert_eq!(refused("", &[make, ninja]), "a%b a*b a;b a<b a=b a>b a^b a`b a|b a\\#b a\tb v[1] +=a ~");
}
