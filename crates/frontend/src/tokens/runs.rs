//! Measures runs of blanks and of name characters eight bytes at a time. A loop over single bytes would leave at a
//! point that the processor cannot predict, once for nearly every token.

const ONES: u64 = u64::from_le_bytes([1; 8]);
const TOP_BITS: u64 = ONES << 7;

/// The top bit of each byte from `first` to `last`, which are ASCII.
#[inline(always)]
fn within(bytes: u64, first: u8, last: u8) -> u64 {
    let low = bytes & !TOP_BITS;
    (low + ONES * u64::from(0x80 - first)) & !(low + ONES * u64::from(0x7f - last)) & !bytes & TOP_BITS
}

/// The length of the run of bytes that `test` marks. It may stop short in the last eight bytes of `text`.
#[inline(always)]
fn run(text: &[u8], test: impl Fn(u64) -> u64) -> usize {
    let mut length = 0;
    while let Some(&next) = text[length..].first_chunk() {
        let others = !test(u64::from_le_bytes(next)) & TOP_BITS;
        if others != 0 {
            return length + others.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length
}

/// Some or all of the blanks that start `text`.
#[inline(always)]
pub(super) fn blanks(text: &[u8]) -> usize {
    run(text, |bytes| within(bytes, b' ', b' ') | within(bytes, b'\t', b'\r'))
}

/// Some or all of the tabs and printable ASCII that start `text`.
#[inline(always)]
pub(super) fn printable(text: &[u8]) -> usize {
    run(text, |bytes| within(bytes, b' ', b'~') | within(bytes, b'\t', b'\t'))
}

/// The length of the word that starts `text`, if it is ASCII and is not near the end of `text`.
#[inline(always)]
pub(super) fn ascii_word(text: &[u8]) -> Option<usize> {
    let lower_case = ONES * u64::from(b'a' - b'A');
    let test = |it| within(it | lower_case, b'a', b'z') | within(it, b'0', b'9') | within(it, b'_', b'_');
    // A quarter of all words are longer than eight bytes, so the second eight are read without asking.
    let first = u128::from_le_bytes(*text.first_chunk()?);
    let [low, high] = [first as u64, (first >> 64) as u64].map(|bytes| u128::from(!test(bytes) & TOP_BITS));
    let length = match low | high << 64 {
        0 => 16 + run(&text[16..], test),
        others => others.trailing_zeros() as usize / 8,
    };
    let after = text[length..].first_chunk::<8>()?[0];
    after.is_ascii().then_some(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_at_every_place_ends_a_run_or_goes_on_with_it() {
        for (byte, place) in (0..=u8::MAX).flat_map(|byte| (0..20).map(move |place| (byte, place))) {
            let text = |filler: u8| [&vec![filler; place][..], &[byte], b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"].concat();
            let is_blank = matches!(byte, b' ' | b'\t' | b'\n' | 0x0b | 0x0c | b'\r');
            assert_eq!(blanks(&text(b' ')), place + usize::from(is_blank));
            assert_eq!(printable(&text(b'~')), place + usize::from(matches!(byte, b'\t' | b' '..=b'~')));
            let is_in_word = byte.is_ascii_alphanumeric() || byte == b'_';
            assert_eq!(ascii_word(&text(b'z')), byte.is_ascii().then_some(place + usize::from(is_in_word)));
        }
    }

    #[test]
    fn a_word_at_the_end_is_not_measured_short() {
        assert!((1..30).all(|length| ascii_word(&vec![b'a'; length]).is_none()));
    }
}
