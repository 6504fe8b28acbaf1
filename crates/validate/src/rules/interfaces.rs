//! The variables that an entry point lists: their built-ins, interpolation and locations.

use spirv::{Decoration, Op, StorageClass};

use super::entry_points::Modes;
use super::{built_ins, meshes};
use crate::error::{Check, Rule};
use crate::module::{Class, Decorations, EntryPoint, INT, Module, Stages, Variable};

/// A run of locations, and the components taken in each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slots {
    space: Space,
    first: u64,
    end: u64,
    components: u8,
}

/// Locations clash only within one of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Space {
    is_output: bool,
    is_patch: bool,
    index: u32,
}

#[derive(Default)]
struct Interface {
    variables: Vec<u32>,
    /// Each with whether it is an output.
    built_ins: Vec<(bool, u32)>,
    slots: Vec<Slots>,
}

/// How many locations a type fills, if it can be in an interface.
#[inline]
pub fn locations(m: &Module, mut ty: u32) -> Option<u32> {
    let mut repeats = 1u32;
    loop {
        let def = m.def(ty);
        let times = match def.op {
            Op::TypeInt | Op::TypeFloat | Op::TypeVector => {
                return Some(repeats.saturating_mul(if def.num.width() * def.num.count() > 128 { 2 } else { 1 }));
            }
            Op::TypeStruct => return Some(repeats.saturating_mul(m.structs.get(def.link as usize)?.locations?)),
            Op::TypeMatrix => m.operand(ty, 1),
            Op::TypeArray => m.array_length(ty).map_or(1, |length| length.try_into().unwrap_or(u32::MAX)),
            _ => return None,
        };
        (repeats, ty) = (repeats.saturating_mul(times), def.link);
    }
}

/// The storage classes of which an entry point may list only one variable.
const SINGLE: [(StorageClass, &Rule); 5] = [
    (StorageClass::PushConstant, rule!("the interface lists two push constant blocks", "OpVariable-06673")),
    (StorageClass::TaskPayloadWorkgroupEXT, rule!("the interface lists two task payloads")),
    (StorageClass::HitAttributeKHR, rule!("the interface lists two hit attributes", "HitAttributeKHR-04702")),
    (
        StorageClass::IncomingRayPayloadKHR,
        rule!("the interface lists two incoming ray payloads", "IncomingRayPayloadKHR-04700"),
    ),
    (
        StorageClass::IncomingCallableDataKHR,
        rule!("the interface lists two variables of incoming callable data", "IncomingCallableDataKHR-04706"),
    ),
];

pub fn check(m: &Module, modes: &Modes) -> Check {
    let mut interface = Interface::default();
    m.entry_points.iter().try_for_each(|entry| interface.check(m, modes, entry).map_err(|error| error.at(entry.at)))
}

impl Interface {
    fn check(&mut self, m: &Module, modes: &Modes, entry: &EntryPoint) -> Check {
        let mut ids = std::mem::take(&mut self.variables);
        entry.interface.clone_into(&mut ids);
        ids.sort_unstable();
        ids.dedup();
        require!(m.version < 4 || ids.len() == entry.interface.len(), "the interface lists a variable twice");
        self.built_ins.clear();
        self.slots.clear();
        let mut seen = [false; SINGLE.len()];
        for &id in &ids {
            let def = m.def(id);
            require!(def.class == Class::GLOBAL_VARIABLE, "an interface can only list module-scope variables");
            let variable = &m.variables[def.link as usize];
            if !matches!(variable.class, StorageClass::Input | StorageClass::Output) {
                require!(m.version >= 4, "before SPIR-V 1.4, an interface can only list inputs and outputs");
                if let Some(index) = SINGLE.iter().position(|&(class, _)| class == variable.class)
                    && std::mem::replace(&mut seen[index], true)
                    && m.vulkan()
                {
                    return Err(crate::Error::of(SINGLE[index].1));
                }
            } else if m.vulkan() {
                if Stages::MESH.contains(entry.stage) && variable.class == StorageClass::Output {
                    meshes::output(m, modes, entry.function, variable).map_err(|error| error.at(def.at))?;
                }
                self.add(m, entry.stage, variable).map_err(|error| error.at(def.at))?;
            }
        }
        self.variables = ids;

        self.built_ins.sort_unstable();
        match self.built_ins.windows(2).find(|pair| pair[0] == pair[1]) {
            Some([(false, _), _]) => fail!("two inputs are the same built-in", "OpEntryPoint-09658"),
            Some(_) => fail!("two outputs are the same built-in", "OpEntryPoint-09659"),
            None => self.check_overlaps(),
        }
    }

    fn add(&mut self, m: &Module, stage: Stages, variable: &Variable) -> Check {
        let (decorations, is_output) = (m.decorations_of(variable.id), variable.class == StorageClass::Output);
        interpolation(m, stage, variable)?;
        let is_fragment = Stages::FRAGMENT.contains(stage);
        require!(
            !decorations.has(Decoration::PerPrimitiveEXT)
                || if is_output { Stages::MESH.contains(stage) } else { is_fragment },
            "only a mesh shader's outputs and a fragment shader's inputs can be PerPrimitiveEXT"
        );
        let is_patch = decorations.has(Decoration::Patch) || m.on_any_member(variable.pointee).has(Decoration::Patch);
        let is_arrayed = match stage {
            Stages::TESSELLATION_CONTROL => !is_patch,
            Stages::TESSELLATION_EVALUATION | Stages::GEOMETRY => !is_patch && !is_output,
            Stages::PLAIN_MESH | Stages::DERIVATIVE_MESH => is_output,
            _ => decorations.has(Decoration::PerVertexKHR),
        };
        if built_ins::is_built_in(m, variable.id, variable.pointee) {
            require!(
                decorations.has(Decoration::BuiltIn)
                    || m.decorations_of(m.element(variable.pointee)).has(Decoration::Block),
                "a structure of built-ins must be a Block",
                "Location-04919"
            );
            let held = built_ins::held_by(m, variable.id, variable.pointee);
            self.built_ins.extend(held.map(|set| (is_output, set.built_in)));
            return if is_arrayed { Ok(()) } else { built_ins::check_single(m, variable) };
        }
        if (Stages::COMPUTE | Stages::TASK | Stages::RAY_TRACING).contains(stage) {
            return Ok(());
        }
        require!(
            is_fragment || !decorations.has(Decoration::Index),
            "only a fragment shader's outputs can have an Index"
        );
        if decorations.has(Decoration::PerVertexKHR) {
            require!(is_fragment, "PerVertexKHR is only for fragment shaders", "PerVertexKHR-06777");
            require!(m.def(variable.pointee).is_array(), "a PerVertexKHR input must be an array", "Input-06778");
        }
        let ty = if is_arrayed { m.element(variable.pointee) } else { variable.pointee };
        let index = if decorations.has(Decoration::Index) { decorations.offset_or_index } else { 0 };
        self.locate(m, Space { is_output, is_patch, index }, decorations, ty)
    }

    fn locate(&mut self, m: &Module, space: Space, decorations: &Decorations, ty: u32) -> Check {
        if decorations.has(Decoration::Location) {
            require!(
                !m.on_any_member(m.element(ty)).has(Decoration::Location),
                "a variable and its members cannot both have a Location",
                "Location-04918"
            );
            return self.take(m, space, decorations, ty);
        }
        let (members, sets) = (m.members(ty), m.member_decorations(ty));
        require!(m.def(ty).op == Op::TypeStruct, "an input or output needs a Location or a BuiltIn", "Location-04916");
        require!(
            m.decorations_of(ty).has(Decoration::Block),
            "a structure that is not a Block needs a Location",
            "Location-04917"
        );
        require!(
            sets.len() == members.len() && sets.iter().all(|set| set.has(Decoration::Location)),
            "each member of a Block with no Location needs its own",
            "Location-04919"
        );
        // No device has this many components, and each entry point that lists the block walks them all.
        require!(members.len() <= 1024, Unsupported: "an interface block of over 1,024 members");
        sets.iter().zip(members).try_for_each(|(set, &member)| self.take(m, space, set, member))
    }

    fn take(&mut self, m: &Module, space: Space, decorations: &Decorations, mut ty: u32) -> Check {
        let Some(count) = locations(m, ty) else { fail!("this type cannot have a location") };
        while m.def(ty).op == Op::TypeArray {
            ty = m.def(ty).link;
        }
        let num = m.num(ty);
        let width = num.count() * num.width().div_ceil(32);
        let components =
            if matches!(width, 1..=3) { ((1 << width) - 1) << (decorations.component & 3) } else { 0b1111 };
        let first = u64::from(decorations.location);
        self.slots.push(Slots { space, first, end: first + u64::from(count), components });
        Ok(())
    }

    fn check_overlaps(&mut self) -> Check {
        self.slots.sort_unstable();
        for slots in self.slots.chunk_by(|a, b| a.space == b.space) {
            let mut free_from = [0; 4];
            for run in slots {
                for (_, free) in free_from.iter_mut().enumerate().filter(|(bit, _)| run.components >> bit & 1 == 1) {
                    if run.first < *free {
                        require!(
                            run.space.is_output,
                            "two inputs share a location and component",
                            "OpEntryPoint-08721"
                        );
                        fail!("two outputs share a location and component", "OpEntryPoint-08722");
                    }
                    *free = run.end;
                }
            }
        }
        Ok(())
    }
}

fn interpolation(m: &Module, stage: Stages, variable: &Variable) -> Check {
    use Decoration::{Centroid, Flat, NoPerspective, Sample};
    let decorations = m.decorations_of(variable.id);
    let qualified = decorations.has_any([Flat, NoPerspective, Centroid, Sample]);
    match (Stages::FRAGMENT.contains(stage), variable.class) {
        (true, StorageClass::Input) => {
            let num = m.num(variable.pointee);
            require!(
                decorations.has(Flat) || !num.is(INT) && num.width() != 64,
                "a fragment shader's integer and double inputs must be Flat",
                "Flat-04744"
            );
        }
        (true, _) => require!(!qualified, "a fragment shader's outputs are not interpolated", "Flat-06201"),
        (false, StorageClass::Input) => {
            require!(
                !qualified || stage != Stages::VERTEX,
                "a vertex shader's inputs are not interpolated",
                "Flat-06202"
            )
        }
        (false, _) => {}
    }
    Ok(())
}
