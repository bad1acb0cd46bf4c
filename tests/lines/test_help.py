"""Finding one's way: the first prompt, the welcome, `help`, and words that are no command."""

import json
import re

import pytest

from server.console.commands.command import Command
from server.console.commands.help import ROWS
from server.console.commands.table import Table
from server.console.topics import CLUB, Topic
from server.games.interface import Manual
from server.games.layout import COLUMNS
from server.games.registry import GAMES
from server.games.views import Style
from server.play.people.accounts import read_user

# Clients complete from these, so none may go.
RELEASED_USAGES = """
start [GAME]; board; status; history; end; adjourn [alone]; games [all]; save [NAME]; load NUMBER|NAME; delete NUMBER;
style plain|labels|unicode; format text|json; stats; help [COMMAND]; quit; seek MIN+SEC [rated]; lobby; accept [ID];
challenge ID [MIN+SEC] [white|black] [rated] [capture|960] [fen FEN]; decline [ID]; cancel [ID]; rematch; draw; resign;
abort; takeback; claim; who; watch [NUMBER]; unwatch; say TEXT; top; password; move FROM TO; moves [SQUARE]; fen; pgn;
position PLY; lurd MOVES; packs; best [PACK]; start [standard|960] [fen FEN]; start sokoban [PACK [LEVEL]];
start race [NAMES [ROUNDS]]
"""


@pytest.fixture
async def ann(server):
    return await server.login("ann")


def fits(lines):
    return 0 < len(lines) <= ROWS and max(map(len, lines)) <= COLUMNS


async def help_fields(player):
    player.send("format json", "help", "format text")
    await player.line()
    fields = json.loads(await player.line())
    await player.read()
    return fields


async def test_the_welcome_says_what_one_can_do(server, ann):
    again = await server.login("ann")
    offered = ["start standard", "start computer 1", "who", "seek 5+3", "start sokoban", "start race", "style labels"]
    for welcome in (ann.welcome, again.welcome):
        assert fits(welcome.body) and len(welcome.body) <= 9
        assert set(re.findall("`(.+?)`", welcome.text)) >= {
            *offered,
            "start learn",
            "challenge ID",
            "start",
            "end",
            "help",
        }


async def test_a_command_that_games_share_is_explained_once(ann):
    lines = (await ann.do("help move")).body
    assert len(lines) == len({*lines}) > 1


async def test_every_page_of_help_fits_a_screen_and_every_command_is_on_one(ann):
    fields = await help_fields(ann)
    assert fits(fields["lines"]) and (await ann.do("?")).body == fields["lines"]
    assert {usage.strip() for usage in RELEASED_USAGES.split(";")} <= set(fields["usages"])
    assert {"chess", "computer", "sokoban", "race"} <= set(fields["topics"])
    pages = {topic: (await ann.do(f"help {topic}")).body for topic in [*fields["topics"], "commands"]}
    assert [topic for topic, page in pages.items() if not fits(page)] == []
    for usage in fields["usages"]:
        name = usage.split()[0]
        assert any(line.strip().startswith(usage) for page in pages.values() for line in page), usage
        assert name in " ".join(pages["commands"]).split()
        page = (await ann.do(f"help {name.upper()}")).body
        assert fits(page) and page[0].startswith(name), name
    assert (await ann.do("help start computer")).body == (await ann.do("? computer")).body == pages["computer"]


@pytest.mark.parametrize("count", [5, 40])
def test_help_still_fits_with_many_more_commands_and_topics(count):
    more = [Command(Topic(f"topic{n % count}", "more"), Manual(f"command{n}", "do more"), None) for n in range(200)]
    lines = Table(GAMES, None, 0, more).players_help.overview.lines(Style.PLAIN)
    assert fits(lines) and f"topic{count - 1}" in " ".join(lines)


def test_players_are_not_told_of_what_is_for_organisers():
    commands = [
        Command(Topic("arbiting", "run games", for_staff=True), Manual("pair A B", "start a game"), None),
        Command(CLUB, Manual("mute ID", "silence someone"), None, for_staff=True),
        Command(CLUB, Manual("who", "list who is online"), None),
    ]
    table = Table(GAMES, None, 0, commands)
    for help_, told in ((table.players_help, False), (table.staff_help, True)):
        views = [help_.overview, *help_.about("club"), *help_.about("commands")]
        text = str([(view.lines(Style.PLAIN), view.fields()) for view in views])
        assert [word in text for word in ("arbiting", "pair", "mute", "list who")] == [told, told, told, True]


async def test_a_word_that_is_no_command_names_the_nearest(ann):
    meant = {
        "tell bob hi": "say",
        "match bob 5 3": "challenge",
        "observe 1": "watch",
        "obsreve": "watch",
        "sought": "lobby",
        "standings 1": "tournament",
        "join 1": "tournament",
        "arena": "tournaments",
        "assignments": "homework",
        "hlep": "help",
        "strat": "start",
        "chal bob": "challenge",
        "resing": "resign",
        **{word: f"start {word}" for word in ("chess", "computer", "sokoban", "race")},
        "sokoba": "start sokoban",
        "settings": "help settings",
        "zzz": "help",
    }
    for before in ("", "start"):
        await ann.do(before)
        for line, command in meant.items():
            reply = await ann.ask(line)
            assert (reply.code, reply.last.split("`")[1]) == ("unknown-command", command), line
    assert (await ann.do("help tell")).body[1:] == (await ann.do("help say")).body


async def test_rules_explains_the_game_in_front(ann):
    assert (await ann.do("rules")).body == (await ann.do("help")).body
    assert (await ann.do("start", "rules")).body == (await ann.do("help chess")).body


async def test_help_and_quit_at_the_first_prompt_make_no_account(server):
    visitor = await server.connect()
    for line in ("help", "HELP", "?", "help chess"):
        reply = await visitor.ask(line)
        assert reply.last == "? user id" and fits(reply.body)
    assert (await visitor.ask("Quit")).last == "ok bye" and await visitor.closed() == b""
    ann = await server.connect()
    await ann.ask("help")
    await ann.do("ann")
    assert [(await ann.ask(f"challenge {name}")).ok for name in ("help", "quit")] == [False, False]


@pytest.mark.parametrize("name", ["help", "quit"])
async def test_an_id_that_exists_logs_in_whatever_it_is_called(server, name):
    await server.app.accounts.find_or_add(read_user(name), "")
    assert (await (await server.login(name.title())).do("who")).body[1:] == [f"  {name}"]


async def test_a_second_challenge_or_seek_says_that_it_replaces_the_first(server, ann):
    await server.login("Bob")
    await server.login("cy")
    for first in ("challenge bob 5+3", "challenge cy 5+3", "seek 5+3"):
        assert "replaces" not in (await ann.do(first)).text
    for second, what in (("challenge BOB 1+0", "challenge to Bob"), ("seek 1+0", "seek")):
        [line] = (await ann.do(second)).body[1:]
        assert f"replaces your earlier {what}:" in line and "5+3" in line


@pytest.mark.parametrize("members_only", [False, True])
async def test_the_first_prompt_says_whether_any_id_will_do(start_local, members_only):
    visitor = await (await start_local(members_only=members_only)).connect()
    assert ("any user id" in visitor.greeting.text) != members_only
    await visitor.ask("help")
    visitor.send("format json", "help")
    await visitor.line()
    assert json.loads(await visitor.line())["members_only"] == members_only
