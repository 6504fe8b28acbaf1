//! The transformations. To add one, implement [`Rule`] for its record and give it a line in the table below.

mod blocks;
mod branches;
mod dead_code;
mod opaque;
mod parameters;
mod values;
mod wrap;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::Id;
use crate::editor::Editor;
use crate::facts::Facts;
use crate::module::Module;
use crate::place::pick;

/// The ids that each step owns, used or not. It may need more of them once earlier steps are gone from the log.
const IDS_PER_STEP: Id = 24;

/// The most phis that one step adds or extends. Each may take two ids.
const MAX_PHIS: usize = 8;

/// SPIR-V's universal limit on a module's id bound.
const MAX_BOUND: Id = 4_194_303;

/// One kind of transformation, implemented by its record.
trait Rule: Sized {
    /// What the precondition found out, so that `apply` has nothing to look up.
    type Plan;

    /// Makes all of a record's random choices. The precondition need not hold of the result.
    fn propose(module: &Module, random: &mut Rng) -> Option<Self>;

    /// The precondition. It must be safe to ask of any valid module, whatever the record holds.
    fn check(&self, module: &Module) -> Option<Self::Plan>;

    fn apply(&self, plan: Self::Plan, editor: &mut Editor);

    /// How many ids, from the step's first fresh one, the transformation may define.
    fn ids_needed(_module: &Module) -> Id {
        IDS_PER_STEP
    }
}

macro_rules! transformations {
    ($($name:literal => $module:ident::$rule:ident,)*) => {
        /// A change that keeps a module's meaning.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(tag = "kind")]
        pub enum Transformation {
            $(#[doc = concat!("`", $name, "`")] #[serde(rename = $name)] $rule($module::$rule),)*
        }

        impl Transformation {
            /// Every kind, as a log spells it.
            pub const KINDS: &[&str] = &[$($name),*];

            const PROPOSERS: &[fn(&Module, &mut Rng) -> Option<Self>] =
                &[$(|module, random| applicable(module, random).map(Self::$rule)),*];

            /// This transformation's entry in [`Self::KINDS`].
            pub fn kind(&self) -> &'static str {
                match self { $(Self::$rule(_) => $name,)* }
            }
        }

        impl Module {
            /// Applies `step` if its precondition holds, and says whether it did.
            pub fn apply(&mut self, step: &Step) -> bool {
                match &step.transformation { $(Transformation::$rule(rule) => self.apply_rule(rule, step.fresh),)* }
            }
        }
    };
}

transformations! {
    "add_opaque_condition" => opaque::AddOpaqueCondition,
    "permute_parameters" => parameters::PermuteParameters,
    "split_block" => blocks::SplitBlock,
    "move_block_down" => blocks::MoveBlockDown,
    "add_dead_block" => dead_code::AddDeadBlock,
    "add_dead_break" => dead_code::AddDeadBreak,
    "add_dead_continue" => dead_code::AddDeadContinue,
    "add_dead_return" => dead_code::AddDeadReturn,
    "wrap_in_selection" => wrap::WrapInSelection,
    "select_to_branch" => branches::SelectToBranch,
    "invert_branch" => branches::InvertBranch,
    "use_synonym" => values::UseSynonym,
    "push_through_variable" => values::PushThroughVariable,
    "swap_operands" => values::SwapOperands,
}

/// One line of a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// What the step does.
    #[serde(flatten)]
    pub transformation: Transformation,
    /// The first of the ids that the step may define. It applies only to a module whose ids are all lower.
    pub fresh: Id,
}

impl Step {
    pub(crate) fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        // Many transformations need the opaque condition, so it comes first.
        let transformation = match opaque::AddOpaqueCondition::propose(module, random) {
            Some(first) => Transformation::AddOpaqueCondition(first),
            None => pick(random, Transformation::PROPOSERS)?(module, random)?,
        };
        Some(Self { transformation, fresh: module.header.bound })
    }
}

/// A record whose precondition holds. Without retries, the kinds that are hardest to place would be the rarest.
fn applicable<R: Rule>(module: &Module, random: &mut Rng) -> Option<R> {
    const TRIES: usize = 8;
    (0..TRIES).map_while(|_| R::propose(module, random)).find(|rule| rule.check(module).is_some())
}

impl Module {
    fn apply_rule<R: Rule>(&mut self, rule: &R, fresh: Id) -> bool {
        let bound = fresh.saturating_add(R::ids_needed(self));
        if fresh < self.header.bound || bound > MAX_BOUND {
            return false;
        }
        let Some(plan) = rule.check(self) else { return false };
        let mut editor = Editor { module: self, next_id: fresh };
        rule.apply(plan, &mut editor);
        debug_assert!(editor.next_id <= bound, "a step defined more ids than it owns");
        self.header.bound = bound;
        self.facts = Facts::new(self);
        true
    }
}
