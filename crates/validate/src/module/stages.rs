//! Sets of execution models.

use bitflags::bitflags;

bitflags! {
    /// An entry point is of exactly one stage. An execution mode that unlocks instructions makes a stage of its own.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Stages: u16 {
        const VERTEX = 1;
        const TESSELLATION_CONTROL = 1 << 1;
        const TESSELLATION_EVALUATION = 1 << 2;
        const GEOMETRY = 1 << 3;
        const PLAIN_FRAGMENT = 1 << 4;
        const DEPTH_REPLACING_FRAGMENT = 1 << 5;
        const PLAIN_COMPUTE = 1 << 6;
        const DERIVATIVE_COMPUTE = 1 << 7;
        const KERNEL = 1 << 8;

        const FRAGMENT = Self::PLAIN_FRAGMENT.bits() | Self::DEPTH_REPLACING_FRAGMENT.bits();
        const COMPUTE = Self::PLAIN_COMPUTE.bits() | Self::DERIVATIVE_COMPUTE.bits();
        const TESSELLATION = Self::TESSELLATION_CONTROL.bits() | Self::TESSELLATION_EVALUATION.bits();
        const WITH_DERIVATIVES = Self::FRAGMENT.bits() | Self::DERIVATIVE_COMPUTE.bits();
        const WITH_WORKGROUPS = Self::COMPUTE.bits() | Self::TESSELLATION_CONTROL.bits();
    }
}
