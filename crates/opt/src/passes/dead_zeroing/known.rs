//! The values that constants and places in the workgroup decide. Few are asked for, so each is worked out on demand.

use shc_base::arena::{Arena, Id, SideTable};
use shc_ir::{InstId, Kind, Port, Region, Value};
use shc_types::{BuiltinValue, TypeId};
use smallvec::SmallVec;

use super::Scene;
use super::lanes::{Lanes, Pool};
use crate::analysis::range::{Range, is_word};

/// For each component of a scalar or a vector: whether it has been asked for, and then its lanes if they are known.
type Answers = [Option<Option<Lanes>>; 4];

const UNASKED: Answers = [None; 4];

pub struct Known<'a> {
    pub pool: Pool,
    scene: Scene<'a>,
    /// Only the instructions that have been asked for have a place.
    places: SideTable<InstId, Option<Id<Answers>>>,
    answers: Arena<Answers>,
}

impl<'a> Known<'a> {
    pub fn new(scene: Scene<'a>) -> Self {
        let pool = Pool::new(scene.workgroup.map_or(1, |size| size.iter().product()));
        Self { pool, scene, places: SideTable::filled(scene.body.insts.len(), None), answers: Arena::default() }
    }

    pub fn scalar(&mut self, value: Value) -> Option<Lanes> {
        self.component(value, 0, self.scene.cutoffs.replay_depth)
    }

    /// Comes to a loop's start or its continuing block. The phis for which nothing is `carried` become unknown.
    pub fn arrive(&mut self, region: &Region, marker: InstId, carried: &[Value]) {
        let (Scene { body, cutoffs, .. }, mut arrived) = (self.scene, SmallVec::<[Answers; 8]>::new());
        let phis = body.insts.as_slice()[marker.index() + 1..].iter().map_while(|inst| match inst.kind {
            Kind::Phi(position) => Some((inst.ty, carried.get(position as usize))),
            _ => None,
        });
        for (ty, value) in phis {
            let mut answers = UNASKED;
            for (answer, index) in answers.iter_mut().zip(0..tracked_components(ty)) {
                *answer = value.map(|&value| self.component(value, index, cutoffs.replay_depth));
            }
            arrived.push(answers);
        }
        let rest_of_loop = &self.places.values()[marker.index() + 1..region.end.index()];
        self.pool.work += rest_of_loop.len();
        rest_of_loop.iter().flatten().for_each(|&place| self.answers[place] = UNASKED);
        for (phi, answers) in (marker.index() + 1..).zip(arrived) {
            *self.answers_of(InstId::new(phi)) = answers;
        }
    }

    #[inline]
    fn answers_of(&mut self, id: InstId) -> &mut Answers {
        let place = *self.places[id].get_or_insert_with(|| self.answers.add(UNASKED));
        &mut self.answers[place]
    }

    #[inline]
    fn component(&mut self, value: Value, index: u32, depth: u32) -> Option<Lanes> {
        let Some(id) = value.as_inst() else { return self.constant(value, index) };
        if let Some(answer) = *self.answers_of(id).get(index as usize)? {
            return answer;
        }
        let answer = depth.checked_sub(1).and_then(|depth| self.evaluate(id, index, depth));
        self.answers_of(id)[index as usize] = Some(answer);
        answer
    }

    fn constant(&self, value: Value, index: u32) -> Option<Lanes> {
        let (store, constant) = (&self.scene.module.store, value.as_constant()?);
        let lanes = store.type_of(constant).lanes().filter(|&lanes| index < lanes.into())?;
        let scalar = if lanes == 1 { constant } else { store.part(constant, index) };
        Range::of_constant(store, scalar).single().map(Lanes::Same)
    }

    fn evaluate(&mut self, id: InstId, index: u32, depth: u32) -> Option<Lanes> {
        let Scene { module, body, .. } = self.scene;
        let inst = Some(&body.insts[id]).filter(|inst| index < tracked_components(inst.ty))?;
        let args = body.args(inst);
        let lane = match inst.kind {
            Kind::Alu(op) => {
                let mut operands = [Lanes::Same(0); 3];
                let operands = operands.get_mut(..args.len())?;
                for (operand, &arg) in operands.iter_mut().zip(args) {
                    *operand = self.component(arg, index, depth)?;
                }
                return self.pool.apply(op, operands);
            }
            Kind::Input(io) => return self.place_in_workgroup(module.io[io].port, index as usize),
            Kind::Construct => index,
            Kind::Shuffle(components) => components[index as usize].into(),
            Kind::Extract(index) => index,
            _ => return None,
        };
        let (part, lane) = module.lane_among(body, args, lane)?;
        self.component(part, lane, depth)
    }

    fn place_in_workgroup(&mut self, port: Port, axis: usize) -> Option<Lanes> {
        let size = self.scene.workgroup?;
        match port {
            Port::Builtin { value: BuiltinValue::LocalInvocationIndex, .. } => Some(self.pool.each(|index| index)),
            Port::Builtin { value: BuiltinValue::LocalInvocationId, .. } if size[axis] == 1 => Some(Lanes::Same(0)),
            Port::Builtin { value: BuiltinValue::LocalInvocationId, .. } => {
                let period: u32 = size[..axis].iter().product();
                Some(self.pool.each(|index| index / period % size[axis]))
            }
            _ => None,
        }
    }
}

/// None, unless the type is made of 32-bit integers or booleans.
fn tracked_components(ty: TypeId) -> u32 {
    let is_tracked = is_word(ty) || ty.component() == TypeId::BOOL.component();
    ty.lanes().filter(|_| is_tracked).map_or(0, u32::from)
}
