"""What someone may have meant by a word that is no command."""

import difflib
from collections.abc import Collection

# What FICS, ICC, other games and shells call our commands. They are only suggested, since their arguments differ.
_OTHER_NAMES = {
    "abort": "abandon",
    "block": "censor ignore noplay",
    "board": "refresh look show display map",
    "cancel": "unseek withdraw",
    "challenge": "match invite",
    "claim": "flag",
    "end": "stop",
    "games": "stored journal list ls",
    "help": "commands info man menu",
    "homework": "assignments",
    "load": "continue open",
    "lobby": "sought pending",
    "password": "passwd register",
    "player": "finger profile whois",
    "quit": "bye logout logoff leave",
    "resign": "forfeit surrender",
    "say": "tell xtell kibitz whisper shout message msg chat",
    "seek": "getgame",
    "start": "new play begin examine",
    "style": "set flip",
    "takeback": "back",
    "top": "rank rating ratings leaderboard",
    "tournament": "standings pairings crosstable join",
    "tournaments": "swiss arena",
    "unwatch": "unobserve unobs unfollow",
    "watch": "observe obs follow spectate",
    "who": "players users",
}
_OUR_NAME = {other: ours for ours, others in _OTHER_NAMES.items() for other in others.split()}
_LONGEST_COMPARED = 20


def nearest(word: str, names: Collection[str]) -> str | None:
    """One of `names`: by another program's word for it, by how it begins, or by spelling."""
    if (ours := _OUR_NAME.get(word)) in names:
        return ours
    if len(word) > 1 and (begun := [name for name in names if name.startswith(word)]):
        return min(begun, key=lambda name: (len(name), name))
    if swapped := [name for name in names if len(name) == len(word) and sorted(name) == sorted(word)]:
        return min(swapped)
    others = [other for other, ours in _OUR_NAME.items() if ours in names and len(other) > 5]
    close = difflib.get_close_matches(word[:_LONGEST_COMPARED], [*names, *others], n=1, cutoff=0.7)
    return next((name if name in names else _OUR_NAME[name] for name in close), None)
