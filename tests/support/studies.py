"""A study, in the form in which Lichess exports one."""

from tests.web.site import PageSocket

STUDY = """[Event "Openings: The centre"]
[Date "2026.09.01"]
[Result "*"]
[Variant "Standard"]
[ECO "C44"]
[StudyName "Openings"]
[ChapterName "The centre"]
[ChapterURL "https://lichess.org/study/abcdefgh/ijklmnop"]
[Annotator "https://lichess.org/@/teacher"]

{ Fight for the <b>centre</b>. } { [%csl Gd4] }
1. e4! { [%cal Rd1h5] [%clk 0:03:00] } 1... e5 (1... c5 { The Sicilian. [%eval 0.3] } 2. Nf3 (2. c3 d5 $13) 2... d6)
(1... c5 2. d4) 2. Nf3 Nc6 ({ The threat: } 2... -- 3. Nxe5 $16) 3. Bb5 { The Spanish game. } *
"""


async def imported(caller, pgn):
    """A page on the first game of the file."""
    assert (await caller.call("POST", "/pgn", data=pgn.encode())).status == 200
    return await PageSocket.open(caller, "game=1")
