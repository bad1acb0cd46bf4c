"""What the harnesses have in common."""

from server.games.text import printable

# Characters that Python takes for digits, letters or spaces, or that change length with their case.
ODD_TEXT = [text.encode() for text in "²٣１½ßİſKǅ\xa0\u2003\u3000\u0301\u200b\u202e\ufeff\x85😀한"]
ODD_NUMBERS = [b"0", b"-1", b"007", b"1e9", b"1_0", b"2147483648", b"9" * 19, b"9" * 60]
ENCODING_MARKS = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\xe9", b"\r\n", b"\r", b"\0", b"\x1a", b"\x1b[2J"]


def words(text):
    return [word.encode() for word in text.split()]


def pieces(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


def assert_safe_to_show(*texts):
    for text in map(str, texts):
        assert printable(text) == text, ascii(text)
        text.encode()  # no lone surrogate
