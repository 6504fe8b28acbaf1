//! The memory model: what each pointer was last seen to hold, so that a load can reuse a load or a store.
//!
//! A clock ticks at each write. A *sighting* of a pointer's contents has a time, and so has the last write that could
//! have reached its variable. The sighting is good unless that write came later.
//!
//! ```text
//! %0 = load %a       time 0    %a holds %0
//! store %b, 1u       time 1    %b holds 1u
//! %1 = load %a                 is %0, unless %a and %b are in the same memory
//! ```
//!
//! Each function or private variable is a memory of its own: WGSL lets no two pointers that a function has reach one
//! variable if either is written through. All storage buffers are one memory, since the host may bind one buffer
//! twice, and so is all of workgroup memory. Value numbering has made equal pointers the same value.
//!
//! Sightings last until the end of their block, like the values that they name. Writes are never forgotten, so a write
//! in one block of an `If` spoils a sighting from before the `If`.

use shc_base::arena::SideTable;
use shc_ir::{Effects, GlobalId, InstId, Source, Value};
use shc_types::AddressSpace;

use super::output::Output;

type Time = u32;

#[derive(Clone, Copy, Debug)]
struct Sighting {
    contents: Value,
    time: Time,
}

#[derive(Clone, Copy, Debug, Default)]
struct Pointer {
    seen: Option<Sighting>,
    /// If it is a whole function or private variable, the last write to any part of it.
    written: Time,
}

#[derive(Debug, Default)]
pub struct Memory {
    now: Time,
    /// The start of the latest loop, whose later writes come before this point on its next turn.
    all_written: Time,
    /// The last instruction that may have written any module-scope variable.
    globals_written: Time,
    storage_written: Time,
    workgroup_written: Time,
    local_pointers: SideTable<InstId, Pointer>,
    global_pointers: SideTable<GlobalId, Pointer>,
    /// The sightings that later ones replaced.
    replaced: Vec<(Value, Option<Sighting>)>,
}

impl Memory {
    pub fn reset(&mut self, instructions: usize, globals: usize) {
        // Clearing every global for every function would take quadratic time. Old writes do no harm.
        self.replaced.retain(|(pointer, _)| pointer.as_global().is_some());
        self.rewind(0);
        self.global_pointers.grow(globals, Pointer::default());
        self.local_pointers.reset(instructions, Pointer::default());
    }

    #[inline]
    fn pointer(&mut self, pointer: Value) -> &mut Pointer {
        match pointer.source() {
            Source::Inst(id) => {
                self.local_pointers.grow(id.index() + 1, Pointer::default());
                &mut self.local_pointers[id]
            }
            Source::Global(id) => &mut self.global_pointers[id],
            Source::Const(_) | Source::Spec(_) => unreachable!("no constant is a pointer"),
        }
    }

    /// When the memory that holds the variable `root` was last stored to.
    #[inline]
    fn written(&mut self, out: &Output<'_>, root: Value) -> &mut Time {
        match root.as_global().map(|id| out.module.globals[id].space) {
            None | Some(AddressSpace::Private) => &mut self.pointer(root).written,
            Some(AddressSpace::Workgroup) => &mut self.workgroup_written,
            // Taking any other space for storage can only spoil more sightings.
            Some(_) => &mut self.storage_written,
        }
    }

    fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    /// What `pointer` is known to hold.
    #[inline]
    pub fn contents(&mut self, out: &Output<'_>, pointer: Value) -> Option<Value> {
        let (seen, root) = (self.pointer(pointer).seen?, out.body.split_pointer(pointer).0);
        let as_global = if root.as_global().is_some() { self.globals_written } else { 0 };
        let written = as_global.max(self.all_written).max(*self.written(out, root));
        (seen.time >= written || out.module.is_read_only(root)).then_some(seen.contents)
    }

    #[inline]
    pub fn note_contents(&mut self, pointer: Value, contents: Value) {
        let time = self.now;
        let old = self.pointer(pointer).seen.replace(Sighting { contents, time });
        self.replaced.push((pointer, old));
    }

    #[inline]
    pub fn note_store(&mut self, out: &Output<'_>, pointer: Value, contents: Value) {
        *self.written(out, out.body.split_pointer(pointer).0) = self.tick();
        self.note_contents(pointer, contents);
    }

    /// Notes what an instruction other than a store may write.
    pub fn note_effects(&mut self, out: &Output<'_>, effects: Effects, args: &[Value]) {
        if effects.contains(Effects::CLOBBERS) {
            self.globals_written = self.tick();
            for root in args.iter().map(|&arg| out.body.split_pointer(arg).0).filter(|root| root.as_inst().is_some()) {
                self.pointer(root).written = self.now;
            }
        } else if effects.contains(Effects::SYNCHRONIZES) {
            let now = self.tick();
            (self.storage_written, self.workgroup_written) = (now, now);
        }
    }

    pub fn enter_loop(&mut self) {
        self.all_written = self.tick();
    }

    /// A point that [`Self::rewind`] can return to.
    pub fn checkpoint(&self) -> usize {
        self.replaced.len()
    }

    pub fn rewind(&mut self, checkpoint: usize) {
        while self.replaced.len() > checkpoint
            && let Some((pointer, old)) = self.replaced.pop()
        {
            self.pointer(pointer).seen = old;
        }
    }
}
