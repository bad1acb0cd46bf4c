import msgspec
import pytest

from server.games.chess.match import ChessMatch
from server.games.match.results import Ending, lost
from server.play import events
from server.play.events import Said, SetAside
from server.play.hub import Hub, Subscription
from server.play.peers import Peers
from server.store.users import User
from tests.play.sinks import Heard

TALK = Said("eve", "hello", among_spectators=True)
ANN, BOB = User("ann", "Ann"), User("밥", "밥")


@pytest.fixture
def hub():
    return Hub(Peers())


def subscribe(hub, topic, side=None, owner="someone", sink=None):
    hub.subscribe(subscription := Subscription(topic, Heard() if sink is None else sink, owner, side))
    return subscription


def test_an_event_reaches_its_topic_and_its_audience_but_not_its_actor(hub):
    sinks = [each.sink for each in (subscribe(hub, 1), subscribe(hub, 1, 0), subscribe(hub, 2), subscribe(hub, "1"))]
    speaker = subscribe(hub, 1, owner="eve").sink
    hub.publish(1, TALK, but="eve")
    hub.publish(1, SetAside(1))
    assert [*sinks, speaker] == [[TALK], [TALK, SetAside(1)], [], [], []]


def test_a_sink_may_end_and_begin_subscriptions_while_it_hears(hub):
    class Meddler:
        def hear(self, event):
            hub.unsubscribe(first)
            hub.unsubscribe(second)
            subscribe(hub, 1, sink=late)

    late = Heard()
    first, second, third = subscribe(hub, 1, sink=Meddler()), subscribe(hub, 1), subscribe(hub, 1)
    ended = second.sink
    hub.publish(1, TALK)
    assert (ended, third.sink, late) == ([], [TALK], [])
    hub.unsubscribe(first)
    assert len(hub.subscriptions(1)) == 2


def test_a_sink_that_fails_keeps_the_event_from_nobody(hub, caplog):
    subscribe(hub, 1, sink=object())
    other = subscribe(hub, 1)
    hub.publish(1, TALK)
    assert other.sink == [TALK] and "AttributeError" in caplog.text


def test_listeners_hear_their_type_first_and_subscribers_hear_nothing_that_is_only_notified(hub):
    order = subscribe(hub, 1).sink
    hub.listen(Said, lambda event: order.append("listener"))
    hub.publish(1, TALK)
    hub.notify(TALK)
    hub.notify(SetAside(1))
    assert order == ["listener", TALK, "listener"]


CHALLENGE = events.Challenge(
    "0000001k", ANN, BOB, ChessMatch.read_terms(".5+1 black 960 fen 7k/8/8/8/8/8/P7/K7 b - - 3 9"), 1
)


@pytest.mark.parametrize(
    "event",
    [
        events.SaidElsewhere(1, TALK, frozenset({"ann"})),
        events.GameStarted(1, "chess", ANN, 0, BOB, accepted=True),
        events.TurnCame(1, "chess", ["Ann", "밥"], clock_runs=True),
        events.Missed(1, "chess", ["Ann", "밥"], 25_000),
        events.FinishedMeanwhile(1, "chess", ["Ann", "밥"], lost(0, Ending.TIME)),
        events.ChallengeOpened(CHALLENGE),
        events.Echo(events.ChallengeOpened(CHALLENGE)),
        events.ChallengeClosed(CHALLENGE, declined=False),
    ],
)
def test_an_event_arrives_whole_on_another_server(event):
    assert CHALLENGE.terms.summary
    assert msgspec.json.decode(msgspec.json.encode(event), type=events.SharedEvent) == event
