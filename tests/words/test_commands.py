"""The commands and the client in a made-up language. A plain English word in a reply is one that was not translated."""

import re
from unittest.mock import ANY

import pytest
from wcwidth import width

from server.cli.shelves import load_shelves
from server.games.layout import COLUMNS
from server.play.people.limits import Limits
from tests.support.made_up import english_in, made_up_language
from tests.support.programs import organiser, programs

# Each line is typed by the id before its colon. Many are refused, on purpose.
SCRIPT = """
A: start; e2e5; x1y; e4; Ke3; e5; d4; exd4; undo; board; status; history; moves; moves h8; fen; position 1; try 1 d5
A: draw; resign; start; save; save x1; games; adjourn; load x1; style labels; style x; format x; end; games all; e4
A: games opponent:x1; games result:x1; delete 1; delete x; load x; start standard; f3; e5; g4; Qh4; start fen x; stats
A: start 960; end; start race; x1,x2; x; 3; board; history; status; start race; 1 2 3 4 5 6 7 8 9 0 1; ; stat1
A: start sokoban; w; a; s; d; u; U; r; x; board; status; history; hint; lurd x; packs; levels; best; end
A: start sokoban x; start puzzle; hint; a1a2; e4; skip; board; status; history; end
A: start learn x; start learn; d2f4; d2d8; O-O; d6d7; hint; d2d3; again; example; status; history; d2d6; skip; stages
A: exercise 34; d4d5; exercise 48; Rd7; Rd5; exercise 54; Rd6; exercise 66; Rc1; exercise 79; Ke2; exercise 87; Re7
A: hint; exercise 96; Kf1; exercise 101; e6; exercise 106; Kf8; exercise 111; Qb6; exercise 112; Ra5; start learn; end
A: minis; start mini x; start mini pawns; e4; status; end; start computer 1 5+0; board; draw; resign; games all
A: puzzles; start puzzle x1; homework; analyse 2
A: start computer 9; challenge; challenge x9; challenge B 0+0; seek; seek 9+1; cancel
A: challenge B 960; challenge B 5+3 white rated; lobby; seeks; challenges
B: lobby; accept A; e5; say x1; talk
A: e4; draw; takeback; claim
B: decline; e5; takeback; adjourn; end; block A; block; unblock A; report 99
A: takeback; accept; board; status; history; pgn x; adjourn alone; watch; who; bots
B: e5; adjourn; resign; rematch; player; player A; top; ladder; ladder x; games all; token x1; tokens; tokens revoke all
A: decline B; unwatch; room; password; ; talk 99
T: group 7b add A B; groups; group 7b; name A X1; room; room 7b; room x; wall; pair group:7b 10+0; pair A B; pair all
T: code open 7b; code free 7b A; code close 7b; code close 7b; code
T: wall; room; pause all; room; pause all; resume all; watch; clock 99 white +5; result 99 1-0; announce x1
T: mute A 5m; player A; unmute A; mute A x; new-ids; new-ids closed; new-ids open; reports; assign Starter group:7b
A: e4; say x2; report LAST x3; homework; homework Starter; hint
T: reports; talk LAST; watch LAST; unwatch; clock LAST white +5; result LAST 1-0; result LAST void; reports close LAST
T: assign Map A due 2099-01-31; tries Starter A 1
A: end; homework Map; w; d; r; d; d; r; history; best; end
T: tries Map A 1; tries Map A 2; progress Map; player A; assign Learn A; tries Learn A 1; unassign Learn A
T: progress Starter; progress Starter A; unassign Starter group:7b; pack; pack remove x; pack add x1 x; tournaments
T: tournament new X1 swiss 1 5+0; tournament new; tournament new X2 arena 0; tournament start 1; tournament 1
A: tournament join 1; tournaments; tournament withdraw 1; tournament join 1; tournament 9
B: tournament join 1; tournament standings 1
T: tournament start 1; WAIT; tournament 1; tournament pairings 1; pause all; tournament x; tournament resume 1
A: board; abort; resign; tournament standings 1; tournament crosstable 1; tournament pairings 1; games all
T: tournament stop 1; suspend B 1h; room; unsuspend B; group 7b remove B; log; remove B; group 7b delete
T: reset-password A
"""
# Words to type, values that programs read, and the names in the files that come with the server.
UNTRANSLATED = {
    "won",
    "lost",
    "drawn",
    "unfinished",
    "void",
    "standard",
    "puzzle",
    "sokoban",
    "learn",
    *("all", "first", "pawns", "promote"),  # mini-games and goals
    "Learn",
    "Map",
    "Starter",
}
FOR_PROGRAMS = re.compile(r"(?!result: .* |warning|hint|task|stuck|format)[a-z ]+: [\w./:+, -]+|[./\w]{8}", re.ASCII)


@pytest.fixture
def language(tmp_path):
    return made_up_language(tmp_path / "locale")


def prose_of(message):
    lines = [re.sub(r"^result: \S+", "", line) for line in message["lines"] if not FOR_PROGRAMS.fullmatch(line)]
    prose = "\n".join([*lines, message.get("error", {}).get("message", "")])
    for login in message.get("logins", ()):  # a password is made at random, and may look like a word
        prose = prose.replace(login["password"], "")
    return prose


async def test_every_reply_event_and_page_of_help_is_translated(start_local, language):
    server = await start_local(language=language, shelves=load_shelves(None), limits=Limits(rate_limit=0))
    people = dict(zip("TAB", [await organiser(server, "T"), *await programs(server, "A B")], strict=True))
    heard = {f"{name} logs in": each.welcome for name, each in people.items()}
    last_game = 0
    for row in SCRIPT.strip().splitlines():
        program = people[row[0]]
        for line in map(str.strip, row[2:].replace("LAST", str(last_game)).split(";")):
            if line == "WAIT":
                people["A"].events += [
                    await people["A"].hear("start", first_move_ms=ANY, clocks={"white": 300_000, "black": 300_000})
                ]
                continue
            reply = heard[f"{len(heard)} {row[0]}: {line}"] = await program.ask(line)
            assert not reply.get("bye"), row
            last_game = max(
                [
                    last_game,
                    *(each["game"] for each in reply.get("games", ()) if "white" in str(each) and "game" in each),
                ]
            )
    index = await people["T"].do("help")
    usages = set(index["usages"])
    for word in ["", "commands", "x", "star1", *index["topics"], *{usage.split()[0] for usage in usages}]:
        heard[f"help {word}"] = await people["T"].ask(f"help {word}")
    heard |= {f"{name} hears {n}": event for name, each in people.items() for n, event in enumerate(each.events)}

    typed = {word for usage in [*usages, *index["topics"]] for word in re.findall(r"[a-z]+", usage)}
    found = {what: english_in(prose_of(message)) - UNTRANSLATED for what, message in heard.items()}
    found |= {what: found[what] - typed for what in found if re.match("help|.* x$", what)}  # these list words to type
    assert {what: english for what, english in found.items() if english} == {}
    assert len(heard) > 300
    laid_out = [each for what, each in heard.items() if re.match(r"help( \w{2,})?$|.*: (exercise|minis|stages)", what)]
    assert [line for each in laid_out for line in each["lines"] if width(line) > COLUMNS] == []
