"""Which words are taken for a child's name."""

import pytest

from server.play.organising.mentions import Certainty, Child, Mentions

GONE = "Former pupil 1"
OTHERS = ["anna", "ann-marie", "Ann Brown", "zoë", "张伟明", "Sam Lee Smith", "ann.l2", "kit.k"]


def replaced(user_id, name, text, players=()):
    mentions = Mentions([Child(GONE, user_id, name)], OTHERS)
    once = mentions.replace(text, players)
    assert mentions.replace(once, players) == once
    return once.replace(GONE, "*")


@pytest.mark.parametrize(
    ("user_id", "name", "text", "anywhere", "in_their_game"),
    [
        ("zebedee", None, "ZEBEDEE's go, zebedee! Zebedees, zebedee2", "*'s go, *! Zebedees, zebedee2", None),
        ("z", "Quentin Xylo", "quentin  xylo, (Xylo, Quentin) and Quentin", "*, (*) and *", None),
        ("m", "María José Núñez", "maria nunez y NÚÑEZ", "* y NÚÑEZ", "* y *"),
        ("j", "Jo Evans", "Jo, try the Evans Gambit", "*, try the Evans Gambit", "*, try the * Gambit"),
        ("t", "Kit Taylor", "Kit swore", None, "* swore"),
        ("maya.o", "Maya Okafor-Smith", "Maya.O-bob. Maya Okafor won", "*-bob. * won", None),
        ("zebedee", None, "gg Zebedee.Rematch? zebedee-bob", "gg *.Rematch? *-bob", None),
        ("ann.l", None, "Ann.L. Not Ann.L2, or Ann, l", "*. Not Ann.L2, or Ann, l", None),
        ("ann", None, "ann, anna, ann-marie, planning, Ann Brown", None, "*, anna, ann-marie, planning, Ann Brown"),
        ("zoe", None, "hi zoe", None, "hi *"),
        ("s", "Sam Lee", "Sam Lee and Sam Lee Smith", "* and Sam Lee Smith", None),
        ("will", None, "Will you? I will. WE WILL. Thanks, Will", None, "Will you? I will. WE WILL. Thanks, *"),
        ("white", "Tom White", "so White wins, Tom White", "so White wins, *", None),
        ("tiger", None, "a tiger beat tiger", "a tiger beat *", None),
        ("e4", None, "I like e4", None, None),
        ("nf3", None, "after Nf3", None, None),
        ("1", None, "1 to 1", None, None),
        ("204711", None, "is 204711 here", "is * here", None),
        ("former", None, f"ask {GONE}", "ask *", None),
        ("w", "张伟", "我和张伟下棋。张伟明也在", "我和*下棋。张伟明也在", None),
        ("k", "김민수", "민수야 안녕, 김민수가 민수진", "*야 안녕, *가 민수진", None),
        ("k", "김 지은", "김지은님께서는 지은이한테도 지은 지은진", "*님께서는 *이한테도 * 지은진", None),
        ("kim01", None, "kim01님이 kim01의 kim012가", "*님이 *의 kim012가", None),
        ("ann", "Del Trotter", "well played Del", None, "well played *"),
        ("ana.c", "Ana de la Cruz Gil", "¿Ana de la Cruz? Ana de Cádiz, Ana Cruz", "¿*? * de Cádiz, *", None),
        ("m", "María José Ruiz Gil", "¡María José Ruiz! María Ruiz Gil; Ruiz Gil, María José", "¡*! *; *", None),
        ("राम", None, "राम रामा", "* रामा", None),
    ],
)  # fmt: skip
def test_a_name_goes_and_a_word_stays(user_id, name, text, anywhere, in_their_game):
    assert replaced(user_id, name, text) == (anywhere or text)
    assert replaced(user_id, name, text, [GONE, "bob"]) == (in_their_game or anywhere or text)


def test_a_first_name_stays_in_other_peoples_games_and_an_id_does_not():
    mentions = Mentions([Child(GONE, "zebedee", "Quentin Xylo")], [])
    assert mentions.replace("Quentin swore at zebedee", ["cy", "dee"], Certainty.LIKELY) == f"Quentin swore at {GONE}"


def test_a_text_about_strangers_loses_only_what_is_surely_the_childs():
    mentions = Mentions([Child(GONE, "dragon", "Mikhail Jones")], [])
    text = "Mikhail Tal's Dragon, as shown by Mikhail Jones"
    assert mentions.replace(text, least=Certainty.SURE) == f"Mikhail Tal's Dragon, as shown by {GONE}"


def test_a_first_name_that_two_leavers_share_gets_neithers_number_outside_their_games():
    mentions = Mentions([Child(GONE, "a", "Kim Lee"), Child("Former pupil 2", "b", "Kim Park")], [])
    assert [mentions.replace("hi Kim", players) for players in ([], [GONE])] == ["hi Former pupil", f"hi {GONE}"]
