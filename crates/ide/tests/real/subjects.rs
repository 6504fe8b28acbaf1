//! The shaders under test, each in a scratch copy of its project.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::{env, fs};

use fastrand::Rng;
use shc::{BindingCount, Dialect, OptLevel, Options, Target};
use shc_ide::Workspace;
use shc_tests::corpus::{self, Case, Verdict};
use shc_tests::{Result, assert_each, only, select, tools, workspace};

/// Files that may import each other. A case of a corpus is a project of one file.
struct Project {
    /// By their paths within it.
    files: Vec<(PathBuf, String)>,
    options: Options,
    /// The files that build, each with all the files that it reads.
    programs: OnceLock<Vec<(PathBuf, Vec<PathBuf>)>>,
}

pub struct Subject<'a> {
    project: &'a Project,
    folder: PathBuf,
    pub path: PathBuf,
    pub text: &'a str,
    /// Seeded by the subject's name.
    pub random: Rng,
}

/// A module, or the codes of the errors that kept it from being built.
pub type Built = std::result::Result<Vec<u32>, Vec<String>>;

/// Tests each example, and of the corpora one case in each of `periods`: of the projects' files, and of the many small
/// test inputs. The test says how many of each thing in `counted` it did, and none may total 0.
pub fn each<const N: usize>(
    periods: [u32; 2],
    counted: [&str; N],
    test: impl Fn(Subject<'_>) -> Result<[usize; N]> + Sync,
) {
    let subjects = match env::var_os("SHC_PROJECT") {
        Some(folder) => {
            let mut subjects = of_folder(&workspace().join(folder));
            subjects.retain(|(case, ..)| case.sampled(periods[0] / 4));
            subjects
        }
        None => {
            let mut subjects = of_folder(&workspace().join("examples"));
            let names_an_example = only().is_some_and(|text| subjects.iter().any(|(case, ..)| case.id.contains(&text)));
            subjects.extend(if names_an_example { Vec::new() } else { of_corpora(periods) });
            subjects
        }
    };
    let subjects = select(subjects, |(case, ..)| case.id.clone());
    let counts = counted.map(|_| AtomicUsize::new(0));
    assert_each(
        &subjects,
        |(case, ..)| case.id.clone(),
        |(case, project, at)| {
            let scratch = tempfile::tempdir()?;
            let (folder, (name, text)) = (scratch.path().canonicalize()?, &project.files[*at]);
            let random = Rng::with_seed(case.hash().into());
            let subject = Subject { project, path: folder.join(name), folder, text, random };
            project.files.iter().try_for_each(|(name, text)| subject.save(name, text))?;
            counts.iter().zip(test(subject)?).for_each(|(sum, count)| _ = sum.fetch_add(count, Ordering::Relaxed));
            Ok(())
        },
    );
    let counts = counts.map(AtomicUsize::into_inner);
    let lines = String::from_iter(counts.iter().zip(counted).map(|(count, what)| format!("\n{count:>9} {what}")));
    tools::announce(&format!("{} shaders{lines}", subjects.len()));
    assert!(only().is_some() || !counts.contains(&0), "part of the test never ran");
}

/// Its name, its project and which file of that it is.
type Entry = (Case, Arc<Project>, usize);

fn options() -> Options {
    let options = Options::default().opt_level(OptLevel::None).target(Target::Vulkan1_2).validate(false);
    options.binding_count(None, BindingCount::Fixed(64.try_into().unwrap()))
}

fn of_folder(folder: &Path) -> Vec<Entry> {
    let is_shader = |path: &Path| path.extension().is_some_and(|it| it == "wgsl" || it == "wesl");
    let paths = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| (path.strip_prefix(folder).unwrap().to_owned(), fs::read_to_string(path).unwrap());
    let files = paths.filter(|path| is_shader(path) || path.ends_with("wesl.toml")).map(read).collect();
    let project = Arc::new(Project { files, options: options(), programs: OnceLock::new() });
    let entry = |(at, (path, _)): (usize, &(PathBuf, String))| {
        let mut case = Case::default();
        case.id = path.display().to_string();
        is_shader(path).then(|| (case, Arc::clone(&project), at))
    };
    project.files.iter().enumerate().filter_map(entry).collect()
}

fn of_corpora([files, lines]: [u32; 2]) -> Vec<Entry> {
    let cases = corpus::load_all(&["real", "tint", "wgpu"]).unwrap_or_default().into_iter();
    let is_file = |case: &Case| case.id.starts_with("real/") || case.id.starts_with("wgpu/");
    let is_chosen =
        |case: &Case| case.expect != Verdict::Error && case.sampled(if is_file(case) { files } else { lines });
    let entry = |case: Case| {
        let needs_dialect = shc::check(&case.wgsl, &Options::default()).is_err();
        let options = if needs_dialect { options().dialect(Dialect::Wgpu) } else { options() };
        let files = vec![("main.wgsl".into(), case.wgsl.clone())];
        (case, Arc::new(Project { files, options, programs: OnceLock::new() }), 0)
    };
    cases.filter(is_chosen).map(entry).collect()
}

impl Subject<'_> {
    pub fn options(&self) -> &Options {
        &self.project.options
    }

    pub fn workspace(&self) -> Workspace {
        let mut workspace = Workspace::new(self.options().clone());
        workspace.folders_mut().push(self.folder.clone());
        workspace
    }

    fn save(&self, path: &Path, text: &str) -> Result {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().ok_or("a file has a folder")?)?;
        Ok(fs::write(path, text)?)
    }

    /// Builds the subject, and a program that reads one of the changed files, before and after the changes. Each is
    /// also built with a flag of such a file turned on, for the sake of the code that is otherwise removed.
    pub fn build_around(&mut self, changes: &[(PathBuf, String)]) -> Result<Vec<[Built; 2]>> {
        let is_changed = |read: &PathBuf| changes.iter().any(|(path, _)| *path == self.folder.join(read));
        let users = self.programs().iter().filter(|(_, reads)| reads.iter().any(is_changed));
        let users = Vec::from_iter(users.map(|(root, _)| self.folder.join(root)).filter(|root| *root != self.path));
        let roots = Vec::from_iter(self.random.choice(users).into_iter().chain([self.path.clone()]));

        let conditions = changes.iter().flat_map(|(_, text)| text.split("@if(").skip(1));
        let flags = conditions.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
        let flag = self.random.choice(Vec::from_iter(flags.filter(|flag| !flag.is_empty())));
        let flagged = flag.map(|flag| self.options().clone().define(flag, true));
        let builds = || {
            let options = [self.options()].into_iter().chain(&flagged);
            Vec::from_iter(options.flat_map(|options| roots.iter().map(|root| build(root, options))))
        };

        let before = builds();
        let originals =
            changes.iter().map(|(path, _)| fs::read_to_string(path)).collect::<std::io::Result<Vec<_>>>()?;
        changes.iter().try_for_each(|(path, text)| self.save(path, text))?;
        let after = builds();
        changes.iter().zip(originals).try_for_each(|((path, _), text)| self.save(path, &text))?;
        Ok(before.into_iter().zip(after).map(Into::into).collect())
    }

    fn programs(&self) -> &[(PathBuf, Vec<PathBuf>)] {
        let within = |path: &PathBuf| Some(path.canonicalize().ok()?.strip_prefix(&self.folder).ok()?.to_owned());
        let program = |(name, _): &(PathBuf, String)| {
            let shader = shc::check_file(self.folder.join(name), self.options()).ok()?;
            let reads = shader.dependencies().iter().filter_map(within).collect();
            (shader.entry_points().len() > 0).then(|| (name.clone(), reads))
        };
        self.project.programs.get_or_init(|| self.project.files.iter().filter_map(program).collect())
    }
}

fn build(root: &Path, options: &Options) -> Built {
    let codes = |error: shc::Error| {
        let errors = error.diagnostics().iter().filter(|it| it.severity() == shc::Severity::Error);
        errors.map(|it| it.code().to_owned()).collect()
    };
    shc::compile_file(root, options).map(shc::Output::into_words).map_err(codes)
}
