"""Each request has a rule here, and is sent by each who must not get at Kim's class. A new one fails until it has."""

import json

import msgspec
import pytest

from server.games.puzzle.puzzle import composed
from server.play.people.limits import Limits
from server.play.teaching.editor import spot_in
from tests.classes.school import School
from tests.programs import require
from tests.support.programs import PASSWORD, programs, teacher
from tests.web.site import PageSocket

ANN, CLASS, TERMS = {"ids": ["ann"]}, {"groups": ["7a"]}, {}
# Game 1 is Ann's against Bob, and is paused and reported. Game 2 is hers against the computer.
# They also play in Kim's tournament, which is number 1. The pack Forks is Kim's, and 7a's homework.
GAME, CUP, ALONE = {"game": 1}, {"tournament": 1}, {"game": 2}
MATE = {"position": "7k/8/6K1/8/8/8/8/R7 w - - 0 1", "solution": "Ra8#"}
SPOT = msgspec.to_builtins(spot_in([composed(MATE["position"], [MATE["solution"]]).part], 1))
BOARD = {"game": 3}  # Kim's own, which she shows to nobody
SECRETS = ("Quill", "a rude word", "she is cheating", "bring a pencil", "7a")


def each(request, *fields):
    return [{"request": request, **one} for one in fields or [{}]]


def on_people(request, key="people", **fields):
    return each(request, {key: ANN, **fields}, {key: CLASS, **fields})


# These name something of Kim's. She may send them, in this order, and nobody below an organiser may.
FOR_ITS_TEACHER = [
    *each("read-member", {"id": "ann"}),
    *each("show-room", {"group": "7a"}),
    *each("show-wall", {"group": "7a"}),
    *each("read-progress", {"pack": "Forks", "people": ANN}, {"pack": "Forks", "people": CLASS}),
    *each("read-tries", {"pack": "Forks", "id": "ann", "exercise": 1}),
    *each("read-record", {"id": "ann"}),
    *each("list-computer-games", {"id": "ann"}),
    *each("read-class-records", {"group": "7a"}),
    *each("move-due-date", {"pack": "Forks", "group": "7a", "due": "2099-01-15"}),
    *each("announce", {"text": "hello", "group": "7a"}),
    *each("set-real-name", {"id": "ann", "real_name": "X"}),
    *each("add-to-group", {"group": "Club", "people": ANN}, {"group": "Club", "people": CLASS}),
    *on_people("add-to-group", group="7a"),
    *on_people("assign", pack="Starter"),
    *on_people("assign", pack="Forks", assigned=False),
    *each(
        "compose-exercise",
        {"pack": "Forks", "add": "always", **MATE, "position": "k7/8/1K6/8/8/8/8/7R w - - 0 1", "solution": "Rh8#"},
    ),
    *each("move-exercise", {"pack": "Forks", "spot": SPOT, "to": 1}),
    *each("change-puzzle", {"pack": "Forks", "spot": SPOT, "draft": {}}),
    *each("make-puzzle", {"pack": "Forks", "fen": "k7/8/1K6/8/8/8/8/6R1 w - - 0 1", "draft": {"lines": ["Rg8#"]}}),
    *each("remove-exercises", {"pack": "Forks", "spots": []}),
    *each("search-mistakes", {"pack": "Ann's", "people": ANN}, {"pack": "Ours", "people": CLASS}),
    *each("remove-pack", {"pack": "Forks"}),
    *each("pause-games", {"which": 1}),
    *each("resume-games", {"which": 1}),
    *on_people("pause-games", "which"),
    *on_people("resume-games", "which"),
    *each("correct-clock", {**GAME, "side": 0, "seconds": 60}),
    *each("open-class-code", {"group": "7a"}),
    *each("show-class-code", {"group": "7a"}),
    *each("free-name", {"group": "7a", "id": "ann"}),
    *each("close-class-code", {"group": "7a"}),
    *each("end-lesson", {"group": "7a"}),
    *each("close-reports", GAME),
    *on_people("list-leftovers"),
    *on_people("void-leftovers"),
    *each("rule-game", {**GAME, "ruling": "1-0"}),
    *each("name-entrants", CUP),
    *each("rule-board", {**CUP, "round": 1, "board": 1, "ruling": "1-0"}),
    *each("give-bye", {**CUP, "id": "ann"}),
    *on_people("leave-tournament", **CUP),
    *on_people("join-tournament", **CUP),
    *each("run-tournament", *({**CUP, "action": action} for action in ("start", "next", "resume", "stop"))),
    *on_people("create-tournament", name="Shield", format="swiss", length=3, terms=TERMS),
    *on_people("begin-simul"),
    *each("pair-two", {"white": "ann", "black": "bob", "terms": TERMS}),
    *each("pair-all", {"group": "7a", "terms": TERMS}, {"group": None, "terms": TERMS, "but": ["ann"]}),
    *(message for request in ("mute", "unmute", "suspend", "unsuspend") for message in each(request, {"id": "ann"})),
    *on_people("reset-passwords"),
    *each("share-group", {"group": "7a", "id": "lee"}, {"group": "7a", "id": "lee", "shared": False}),
    *each("set-simple-home", {"group": "7a", "simple": True}),
    *each("set-class-language", {"group": "7a", "code": "ko"}),
    *each("rename-group", {"group": "7a", "name": "7A"}),
    *each("remove-from-group", {"group": "7a", "people": {"ids": ["bob"]}}),
    *on_people("remove-people"),
    *on_people("forget-people"),
    *each("delete-group", {"group": "7a"}),
]
# Any teacher may send these. They mean the sender's own classes, and leave the rest out.
FOR_ANY_TEACHER = [
    *(
        {"request": request}
        for request in [
            "list-groups",
            "list-staff",
            "list-reports",
            "read-log",
            "show-room",
            "show-wall",
            "list-all-packs",
        ]
    ),
    *each("read-progress", {"pack": "Forks"}),
    *each("read-game-powers", GAME),
    *each("announce", {"text": "hello"}),
    *each("resume-games", {"which": None}),
    *each("pause-games", {"which": None}),
    *each("end-lesson", {"group": None}),
    *each("list-leftovers", {"people": None}),
    *each("void-leftovers", {"people": None}, {"people": None, "only": [1]}),
    *each("pair-all", {"group": None, "terms": TERMS}),
    *each("preview-class-list", {"data": "TmFtZQpBbm4gTGVlCg==", "group": "9z"}),
    *each("add-members", {"people": []}),
    *({"request": request} for request in ["list-mistake-searches", "clear-mistake-searches", "show-simul", "unshow"]),
    *each("read-pack", {"pack": "Forks"}),
    *each("try-puzzle", {"pack": "Forks", "spot": SPOT}),
    *each("walk-line", {"fen": MATE["position"]}),
    *each("start-demo", {}, GAME),
]
# So may these, which concern only what the sender has begun, and are refused if there is none.
FOR_A_TEACHERS_OWN = [
    *({"request": request} for request in ["next-board", "end-simul"]),
    *each("cancel-mistake-search", {"pack": "Ours"}),
    *each("copy-pack", {"pack": "Forks", "name": "Forks"}),
    *each("show-demo", {**BOARD, "people": ANN}, {**BOARD, "people": None}),
    *(message for request in ("read-audience", "reveal") for message in each(request, BOARD)),
]
FOR_ORGANISERS = [
    *(
        {"request": request}
        for request in ["back-up", "show-backups", "show-settings", "show-new-ids", "list-without-password"]
    ),
    *each("list-places", {"token": ""}),
    *each("choose-second-folder", {"token": "", "folder": None}),
    *each("change-settings", {"real_names": True}),
    *each("set-new-ids", {"new_ids": "open"}),
    *each("list-removed"),
    *each("add-teacher", {"id": "mal"}),
    *each("remove-teacher", {"id": "kim"}),
]
# Anyone may ask these about Kim's class. They are told no secret, and nothing changes.
PUBLIC = [
    *({"request": request} for request in ["list-online", "list-bots", "list-ladder-groups", "list-running-games"]),
    *each("read-ladder", {}, {"group": "7a"}),
    *(message for request in ("read-player", "list-players-games") for message in each(request, {"id": "ann"})),
    *(
        message
        for request in [
            "read-talk",
            "watch",
            "show",
            "show-chess",
            "read-pgn",
            "read-attendance",
            "read-annotated-pgn",
            "read-annotations",
            "read-demo-tree",
            "read-answers",
            "read-own-answer",
            "practise",
            "analyse",
            "save",
            "delete",
        ]
        for message in each(request, GAME, ALONE, BOARD)
    ),
    *each("show-position", {**GAME, "ply": 0}, {**ALONE, "ply": 0}),
    *each("load", {"game": "1"}, {"game": "2"}),
    *each("play", {**GAME, "arguments": "e4"}, {**ALONE, "arguments": "e4"}),
    *each("act", {**GAME, "action": {"type": "Resign"}}, {**ALONE, "action": {"type": "Resign"}}),
    *(
        {"request": request}
        for request in ["list-tournaments", "read-tournaments", "my-tournaments", "catch-up-on-tournaments"]
    ),
    *(
        {"request": request, **CUP}
        for request in [
            "read-tournament",
            "read-crosstable",
            "read-pairings",
            "read-standings",
            "read-tournament-wall",
            "show-crosstable",
            "show-standings",
        ]
    ),
]
# These are a player's own affairs, in which a role changes nothing.
OWN = [
    "check-password",
    "set-password",
    "read-account",
    "read-home",
    "list-languages",
    "set-language",
    "list-tokens",
    "make-token",
    "revoke-tokens",
    "start",
    "start-chess",
    "start-mini",
    "list-minis",
    "check-position",
    "start-race",
    "play-computer",
    "resume-sokoban",
    "open-pack",
    "open-course",
    "read-course-map",
    "look-at-shelf",
    "leave",
    "unwatch",
    "list-games",
    "list-bests",
    "list-packs",
    "list-homework",
    "note-activity",
    "seek",
    "send-challenge",
    "accept-challenge",
    "decline-challenge",
    "cancel-challenge",
    "cancel-challenges",
    "find-invitation",
    "rematch",
    "list-challenges",
    "list-seeks",
    "say",
    "report",
    "block",
    "list-blocked",
    "show-talk-setting",
]


async def test_every_request_has_a_rule(server):
    messages = *FOR_ITS_TEACHER, *FOR_ANY_TEACHER, *FOR_A_TEACHERS_OWN, *FOR_ORGANISERS, *PUBLIC
    ruled = {message["request"] for message in messages}
    assert {each.__struct_config__.tag for each in server.console.edge.handlers.table} == ruled.union(OWN)


async def furnish(site):
    school = await School.open(site)
    kim, ann = school.kim, school.ann
    await kim.do("name ann Ann Quill", "pair ann bob 600+0", "pause 1", "announce bring a pencil")
    await kim.do(f"pack add Forks {MATE['solution']} fen {MATE['position']}", "assign Forks group:7a")
    await ann.do("load 1", "say a rude word")
    await school.bob.do("report 1 she is cheating")
    assert (await ann.do("adjourn alone", "start computer 1"))["game"] == ALONE["game"]
    assert (await kim.do("start demo", "comment bring a pencil"))["game"] == BOARD["game"]
    await kim.do("tournament new Cup swiss 3 manual", "tournament join 1 group:7a", "tournament start 1")
    return school


async def what_kim_has(school):
    lines = (
        "room",
        "reports",
        "log",
        "groups",
        "talk 1",
        "progress Forks",
        "tournament pairings 1",
        "tournament standings 1",
    )
    return [(await school.kim.do(line))["lines"] for line in lines]


@pytest.fixture(params=["one server", "a second server"])
async def sites(request, start_site, tmp_path):
    """Where the school is set up, and where the requests go."""
    options = {"limits": Limits(rate_limit=0), "engine": require("stockfish")}
    if request.param == "one server":
        return [await start_site(**options)] * 2
    db, bus = request.getfixturevalue("mariadb").empty_schema(), request.getfixturevalue("redis")
    return [await start_site(db, redis=bus, **options) for _ in range(2)]


async def test_nobody_else_gets_at_a_teachers_class(sites, visit):
    school = await furnish(sites[0])
    await teacher(sites[0], "max")
    await school.head.do("group 7a share max")
    await programs(sites[0], "pip")
    logins = {"pip": "", "cy": "", "lee": PASSWORD, "max": PASSWORD, "kim": PASSWORD}
    pages = {name: await PageSocket.open(await visit(sites[1], name, password)) for name, password in logins.items()}
    kim = pages.pop("kim")
    assert "Quill" in json.dumps(await pages["max"].request("show-room", group="7a"))
    await school.head.do("group 7a unshare max")
    before = await what_kim_has(school)

    for name, page in pages.items():
        is_teacher = bool(logins[name])
        for message in (*FOR_ITS_TEACHER, *FOR_ORGANISERS, *([] if is_teacher else FOR_ANY_TEACHER)):
            assert (await page.send(message)).get("error", {}).get("code") == "not-allowed", (name, message)
        for message in FOR_A_TEACHERS_OWN:
            assert is_teacher != ((await page.send(message))["error"]["reason"] == "organisers-only"), (name, message)
        for message in (*PUBLIC, *(FOR_ANY_TEACHER if is_teacher else [])):
            answer = await page.send(message)
            assert "reply" in answer or message in PUBLIC, (name, message, answer)
            assert "error" in answer or message.get("game") not in (ALONE["game"], BOARD["game"]), (name, message)
            assert answer.get("error", {}).get("reason") != "unreadable-request", (message, answer)
            assert not [each for each in SECRETS if each in json.dumps(answer.get("reply"))], (name, message, answer)
    assert await what_kim_has(school) == before

    for message in FOR_ORGANISERS:
        assert (await kim.send(message))["error"]["reason"] == "not-for-teachers", message
    for message in FOR_ITS_TEACHER:
        reason = (await kim.send(message)).get("error", {}).get("reason") or ""
        assert not reason.startswith(("not-their", "not-for", "organisers-only", "unreadable-request")), message
