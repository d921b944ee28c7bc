//! The keys and the shapes that parsing has lately met. Most recur, within a document and in the next, and checking
//! one is cheaper than looking it up.

use super::block::Block;
use hemi_vm::{
    FlatString, HashedKey, JsResult, JsString, KnownList, Object, PropertyKey, Shape, Value, ValueArray, ValueVec, Vm,
};

const NAMES: u32 = 256;
const SHAPES: u32 = 128;
/// By a key, the one that came next.
const FOLLOWERS: u32 = 256;
/// The most properties that an object holds inline.
const MAX_INLINE: u32 = 128;

#[derive(Clone, Copy)]
pub(super) struct Recent(ValueArray);

#[inline(always)]
fn slot_among(count: u32, bits: u64) -> u32 {
    (bits.wrapping_mul(HashedKey::MULTIPLIER) >> (64 - count.ilog2())) as u32
}

#[inline(always)]
fn follower_slot(previous: u32) -> u32 {
    NAMES + SHAPES + slot_among(FOLLOWERS, previous.into())
}

impl Recent {
    pub fn of_realm(vm: &mut Vm) -> Recent {
        Recent(vm.known_list(KnownList::RecentJson, NAMES + SHAPES + FOLLOWERS))
    }

    /// The key, as a compact value, that the first `len` bytes of `block` spell.
    #[inline(always)]
    pub fn key(self, vm: &mut Vm, block: Block, len: usize) -> Value {
        let spelling = block.prefix(len);
        let slot = slot_among(NAMES, spelling as u64 ^ ((spelling >> 64) as u64).rotate_left(3));
        let is_match = |name: JsString| {
            name.len(vm) as usize == len
                && name.as_flat(vm).is_some_and(|it| Block(it.block(vm, 0)).prefix(len) == spelling)
        };
        let known = self.0.get(vm, slot);
        if known.as_string().is_some_and(is_match) { known } else { self.add_key(vm, slot, spelling, len) }
    }

    /// The key that came after `previous` the last time, if it was a name that fits a block and needs no escapes.
    #[inline(always)]
    pub fn follower(self, vm: &Vm, previous: u32) -> Option<FlatString> {
        self.0.get(vm, follower_slot(previous)).as_string()?.as_flat(vm)
    }

    pub fn set_follower(self, vm: &Vm, previous: u32, key: Value) {
        self.0.set(vm, follower_slot(previous), key);
    }

    #[inline(never)]
    fn add_key(self, vm: &mut Vm, slot: u32, spelling: u128, len: usize) -> Value {
        let key =
            PropertyKey::from_text(vm, hemi_base::Text::Latin1(&spelling.to_le_bytes()[..len])).to_compact_value(vm);
        self.0.set(vm, slot, key);
        key
    }

    /// Takes the keys and values from `base` up off `stack`.
    #[inline]
    pub fn make_object(self, vm: &mut Vm, stack: &mut ValueVec, base: u32) -> JsResult<Value> {
        let (count, members) = ((stack.len() - base) / 2, stack.storage());
        let key = |vm: &Vm, index| members.get(vm, base + index * 2);
        let value = |vm: &Vm, index| members.get(vm, base + index * 2 + 1);
        stack.truncate(base);
        let hash = (0..count).fold(0_u64, |hash, index| hash.rotate_left(9) ^ u64::from(key(vm, index).payload()));
        let slot = NAMES + slot_among(SHAPES, hash);
        let has_keys = |shape: &Shape| {
            count == shape.len(vm).into()
                && (0..count).all(|index| key(vm, index) == shape.property(vm, index).0.string().into())
        };
        if let Some(shape) = self.0.get(vm, slot).unless_hole().map(Value::assume).filter(has_keys) {
            return Ok(Object::from_fn(vm, shape, value).into());
        }
        // An object with very many keys is a map, which soon turns into a dictionary and needs no slots.
        let root = Object::literal_root(vm, Object::literal_capacity(if count > MAX_INLINE { 0 } else { count }));
        let object = Object::with_shape(vm, root);
        for index in 0..count {
            vm.poll()?;
            object.create_data_property(vm, PropertyKey::from_compact_value(key(vm, index)), value(vm, index))?;
        }
        if let Some(shape) = object.listing_shape(vm).filter(|_| count <= MAX_INLINE) {
            self.0.set(vm, slot, shape.into());
        }
        Ok(object.into())
    }
}
