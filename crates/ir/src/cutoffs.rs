//! Every size at which lowering or a pass gives up on a better form and falls back to a plainer one.
//!
//! A cut-off keeps time linear or output small, and no result may depend on it. Ordinary shaders seldom reach one, so
//! the tests move them: `tests/tests/optimiser/cutoffs.rs` crosses each, and the corpus runs with [`Cutoffs::TINY`].

use std::cell::Cell;

macro_rules! cutoffs {
    ($($(#[$doc:meta])* $name:ident: $standard:literal, tiny $tiny:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Cutoffs { $($(#[$doc])* pub $name: u32,)* }

        impl Cutoffs {
            pub const STANDARD: Self = Self { $($name: $standard,)* };
            /// So small that ordinary shaders take the fallback paths.
            pub const TINY: Self = Self { $($name: $tiny,)* };

            /// Each cut-off, with its name.
            pub fn each(&mut self) -> impl Iterator<Item = (&'static str, &mut u32)> {
                [$((stringify!($name), &mut self.$name)),*].into_iter()
            }
        }
    };
}

cutoffs! {
    /// The most nodes on the right of `&&` or `||` that are run needlessly to save a branch.
    eager_operand: 24, tiny 2;
    /// The most bytes of a workgroup array that one store clears, once there is work for every invocation.
    zeroed_piece: 64, tiny 4;
    /// The longest array that is loaded or stored in pieces without a loop.
    unrolled_elements: 4, tiny 1;
    /// The bytes of the largest such array. Without this the code for arrays of short arrays would multiply.
    unrolled_bytes: 1024, tiny 16;
    /// The bytes of the largest value whose pieces are moved in place, and not by a function that every use shares.
    inline_transfer: 64, tiny 8;
    /// How many instructions behind an index are looked at to show that it is the same in all invocations.
    uniform_search: 32, tiny 1;

    /// How deep inlining may nest regions. It is well inside SPIR-V's limit of 1,023.
    inlined_depth: 128, tiny 1;
    /// The words that copies of a function may take in place of its declaration, apart from its parameters.
    copied_words: 12, tiny 0;
    /// The most instructions of a function that is optimised before its callers in case they can copy it.
    copy_candidate: 64, tiny 8;

    /// The bytes of the largest variable that becomes an SSA value.
    promoted_bytes: 1024, tiny 16;
    /// The most indices in an access to such a variable. A store to it takes two instructions for each.
    promoted_path: 8, tiny 1;
    /// The phi operands that any such variable may need.
    phi_operands: 24, tiny 2;
    /// The further phi operands that each of its loads and stores pays for.
    phi_operands_per_access: 8, tiny 1;

    /// How deep rules apply to their own replacements, so that no set of rules can loop.
    rule_depth: 6, tiny 1;
    /// How many inserts, shuffles and constructors a part of a composite is followed through.
    part_chain: 32, tiny 1;
    /// The most parts of an aggregate that is constructed anew in place of a chain of inserts.
    constructed_parts: 32, tiny 2;
    /// How many levels of `&&`, `||` and `!` a branch's condition is taken apart.
    condition_depth: 4, tiny 1;
    /// How many buffers of one function are watched for a second use of their length.
    hoisted_lengths: 16, tiny 1;
    /// How many operations are followed to sharpen a range: of one lane, of a float, or after a test of an operand.
    range_depth: 4, tiny 1;
    /// How many entries of a hash bucket value numbering looks at. Giving up costs a duplicate at worst.
    bucket_search: 16, tiny 1;
    /// The most instructions of an `if` that becomes selects, counting dead ones and markers.
    select_region: 40, tiny 6;
    /// The most work that such an `if` may then do needlessly, in simple operations.
    select_work: 12, tiny 1;
    /// The most selects of scalars that replace a load from a constant array.
    table_selects: 6, tiny 1;

    /// The bytes of the largest variable whose zeroing may be found needless.
    replayed_bytes: 65536, tiny 64;
    /// How many instructions, lanes and scalars that search may look at in one function.
    replay_work: 262144, tiny 400;
    /// How many regions deep it may go, and how many operations behind an index.
    replay_depth: 32, tiny 2;
}

thread_local! {
    static CURRENT: Cell<Cutoffs> = const { Cell::new(Cutoffs::STANDARD) };
}

impl Cutoffs {
    /// [`Self::STANDARD`], except inside [`Self::apply`].
    pub fn current() -> Self {
        CURRENT.get()
    }

    /// Lets a test compile with these cut-offs on this thread. No option carries them, since no user should set them.
    pub fn apply<R>(self, compile: impl FnOnce() -> R) -> R {
        struct Restore(Cutoffs);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _restore = Restore(CURRENT.replace(self));
        compile()
    }
}

impl Default for Cutoffs {
    fn default() -> Self {
        Self::current()
    }
}
