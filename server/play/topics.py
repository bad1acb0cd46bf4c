"""The hub's topics for lists that pages follow. News on one says only that something has changed: see `Hub.changed`.

Each starts with a character that no id has.
"""

PEOPLE = "#people"  # who is online, and accounts, roles and groups
MATCHES = "#matches"  # a game with two sides has begun, stopped, gone on or ended, and so perhaps a rating has changed
LOBBY = "#lobby"  # the seeks
TOURNAMENTS = "#tournaments"  # the list of them
PACKS = "#packs"  # and who has them as homework
SHOWS = "#shows"  # a teacher has shown a board, or stopped
AUDIENCES = "#audiences"  # who follows which, as this server has worked out since
REPORTS = "#reports"
SETTINGS = "#settings"
BACKUPS = "#backups"  # of this server alone


def user(user_id: str) -> str:
    """Their own lists: games, challenges, blocks, homework."""
    return f"#user {user_id}"


def classes(user_id: str) -> str:
    """Which they are in, and what those have switched on. Every page follows it, so it is kept apart from `user`."""
    return f"#classes {user_id}"


def mistakes(user_id: str) -> str:
    """Their searches for pupils' mistakes."""
    return f"#mistakes {user_id}"


def tournament(number: int) -> str:
    return f"#tournament {number}"


def talk(game: int) -> str:
    return f"#talk {game}"


def board(game: int) -> str:
    """A player has come to it or left it, or the game has stopped, gone on or ended."""
    return f"#board {game}"
