from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from server.telnet.decoder import LONGEST_LINE, Decoder, Hangup, Negotiation, NotUtf8, TooLong

WINDOW_SIZE = b"\xff\xfa\x1f\x00\x50\x00\x18\xff\xf0"
DO_BINARY = b"\xff\xfd\x00"
BREAK, INTERRUPT = b"\xff\xf3", b"\xff\xf4"
ENDINGS = [b"\r\n", b"\n", b"\r\0", b"\r", b"\n\r"]

CASES = {
    "each ending": (b"a\r\nb\nc\r\0d\re\r\0\n", ["a", "b", "c", "d", "e"]),
    "blank lines": (b"\r\n\r\n\n\n\r\r\r\0", [""] * 6),
    "LF CR": (b"ann\n\rsecret\n\r\n\ra\n\r\0", ["ann", "secret", "", "a"]),
    "window size": (WINDOW_SIZE + b"ann\r\n", ["ann"]),
    "a window 255 wide and 13 high": (b"a\xff\xfa\x1f\x00\xff\xff\xf0\x0d\xff\xf0nn\n", ["ann"]),
    "options are declined": (
        b"\xff\xfb\x1f\xff\xfd\x01a\n",
        [Negotiation(b"\xff\xfe\x1f" + DO_BINARY), Negotiation(b"\xff\xfc\x01"), "a"],
    ),
    "refusals get no answer": (b"\xff\xfc\x0a\xff\xfe\x0d\xff\xf1a\n", ["a"]),
    "Ctrl-C": (b"oops\xff\xf4\xff\xfd\x06a\n", [Negotiation(b"\xff\xfc\x06" + DO_BINARY), "a"]),
    "binary is agreed to once, and only from the client": (
        b"\xff\xfb\x00\xff\xfb\x00" + DO_BINARY,
        [Negotiation(DO_BINARY), Negotiation(b"\xff\xfc\x00")],
    ),
    "Ctrl-C after a whole character": ("순".encode() + INTERRUPT + b"a\n", ["a"]),
    "a break for the last byte of 순": (
        b"\xec\x88" + BREAK + "신\na\n".encode(),
        [NotUtf8(b"\xec\x88\xec\x8b\xa0"), "a"],
    ),
    "commands for two bytes of ボ": (b"\xe3" + INTERRUPT + BREAK + b"b\n", [NotUtf8(b"\xe3b")]),
    "an erase for a byte of 순": (b"a\xec\xff\xf7\x9c\n", [NotUtf8(b"a\xec\x9c")]),
    "raw Ctrl-C and Ctrl-U": (b"oops\x03a\noops\x15b\n", ["a", "b"]),
    "Ctrl-D": (b"a\x04b\n\x04\xff\xec", ["ab", Hangup(), Hangup()]),
    "erasing": (b"\x08e3\x084x\x7fy\xff\xf7\n", ["e4"]),
    "erasing whole characters": ("aé한😀\b\b\b\n".encode(), ["a"]),
    "erasing a decomposed syllable": (normalize("NFD", "박순희\b\b\n").encode(), [normalize("NFD", "박")]),
    "erasing stops at the line": (b"a\n\x08\x08b\n", ["a", "b"]),
    "erasing a stray byte": (b"a\xe9\x08\xa9\x08\n", ["a"]),
    "Latin-1": (b"caf\xe9\na\n", [NotUtf8(b"caf\xe9"), "a"]),
    "a doubled FF": (b"a\xff\xff\nb\n", [NotUtf8(b"a\xff"), "b"]),
    "a lone FF eats no line ending": (b"a\xff\nb\n", [NotUtf8(b"a\xff"), "b"]),
    "no ending yet": (b"a\nb", ["a"]),
}


def decode(*chunks, ended=False):
    decoder, items = Decoder(), []
    for chunk in chunks:
        if line := decoder.take_whole_line(chunk):
            items.append(line)
            continue
        decoder.feed(chunk)
        items += iter(decoder.next_item, None)
    if ended:
        decoder.feed_end()
        items += iter(decoder.next_item, None)
    return items


def pieces(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


@pytest.mark.parametrize(("data", "items"), CASES.values(), ids=CASES)
def test_whole_bytewise_and_split_at_any_byte(data, items):
    assert decode(*pieces(data, 1)) == items
    for split in range(len(data) + 1):
        assert decode(data[:split], data[split:]) == items


@pytest.mark.parametrize("ending", ENDINGS)
def test_enter_gives_its_line_at_once(ending):
    assert decode(b"ann" + ending) == ["ann"]


@pytest.mark.parametrize(("data", "items"), [(b"a\nb", ["a", "b"]), (b"a\r", ["a"]), (b"a\xff\xfa\x1f", ["a"])])
def test_the_last_line_needs_no_ending(data, items):
    assert decode(data, ended=True) == items


@pytest.mark.parametrize("size", [1000, 10**6])
def test_a_line_holds_64_kib_and_a_longer_one_is_one_item(size):
    data = b"x" * LONGEST_LINE + b"\r\n" + b"y" * (LONGEST_LINE + 1) + b"\r\n" + b"z" * 300_000 + b"\x08\na\n"
    longest, over, far_over, after = decode(*pieces(data, size))
    assert (len(longest), type(over), type(far_over), after) == (65536, TooLong, TooLong, "a")


def test_a_line_that_is_too_long_is_not_cut_short_by_a_break():
    assert [*map(type, decode(b"x" * LONGEST_LINE + b"\xec\x88", BREAK + b"quit\n"))] == [TooLong]


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1), st.data())
def test_a_line_in_which_commands_replace_parts_of_characters_is_refused(line, data):
    sent = [bytes([byte]) for byte in f"{line}é\n".encode()]
    places = [place for place, byte in enumerate(sent) if b"\x80" <= byte < b"\xc0"]
    for place in data.draw(st.sets(st.sampled_from(places), min_size=1)):
        sent[place] = bytes([255, data.draw(st.sampled_from([236, 237, 243, 244, 245, 247, 248]))])
    assert [*map(type, decode(b"".join(sent)))] == [NotUtf8]


def test_a_subnegotiation_that_never_ends_does_not_swallow_the_conversation():
    assert decode(b"\xff\xfa", *[b"a\n" * 100] * 50, b"end\n")[-1] == "end"


@settings(max_examples=500)
@given(st.lists(st.lists(st.sampled_from(b"a\r\n\0\x03\x04\x08\xc3\xa9\xf0\xf4\xfa\xfd\xff\xff")).map(bytes)))
def test_how_the_bytes_arrive_makes_no_difference(chunks):
    assert decode(*chunks, ended=True) == decode(b"".join(chunks), ended=True)


@given(
    st.lists(
        st.tuples(st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1), st.sampled_from(ENDINGS)),
    ),
    st.sampled_from([b"", WINDOW_SIZE, b"\xff\xf1", "한\b".encode()]),
    st.integers(1, 20),
)
def test_any_lines_come_back_as_they_were_typed(lines, noise, size):
    data = b"".join(noise + line.encode() + ending for line, ending in lines)
    assert decode(*pieces(data, size)) == [line for line, _ in lines]


@given(st.lists(st.sampled_from([b"e4\r\n", b"e5\n", b" \n", b"N", b"\r", b"\n", b"\0", b"\xff", b"\xfb", b"\x08"])))
def test_taking_whole_lines_changes_nothing(chunks):
    assert decode(*chunks) == decode(b"".join(chunks))
