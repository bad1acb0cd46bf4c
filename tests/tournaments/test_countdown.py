import random

from server.play.tournaments.countdown import Countdown
from server.store.tournament_rows import Format, Header, Settings
from tests.club.table import HandTime

ARENA = Header(1, Settings("Cup", Format.ARENA, 1, False, 0, 30, "3+2"))


class LaggingTime(HandTime):
    """Of a server that has been frozen, while others ran on."""

    restarted_ms = 0
    lag_ms = 0

    def now_ms(self):
        return super().now_ms() - self.lag_ms

    async def confirm(self):
        self.lag_ms = 0


async def test_it_ends_when_it_would_have_whoever_notes_it():
    time, chance = LaggingTime(), random.Random(1)
    countdown = Countdown(time)
    header = await countdown.going(ARENA, 60_000)
    for second in range(1, 61):
        time.advance(1)
        time.lag_ms = chance.choice([0, 0, 700, 4000])
        header = countdown.noted(header)
        time.lag_ms = 0
        assert countdown.left_ms(header) == 60_000 - 1000 * second


async def test_a_server_that_lags_starts_it_in_full():
    time = LaggingTime()
    countdown = Countdown(time)
    time.lag_ms = 4000
    header = await countdown.going(ARENA, 60_000)
    time.lag_ms = 0
    assert countdown.left_ms(header) == 60_000
    time.lag_ms = 4000
    header = await countdown.set(header, 5000)
    time.lag_ms = 0
    assert countdown.left_ms(header) == 5000


async def test_it_stands_while_it_is_held():
    time = LaggingTime()
    countdown = Countdown(time)
    header = await countdown.going(ARENA, 60_000)
    time.advance(10)
    header = countdown.held(header)
    time.advance(100)
    header = await countdown.going(countdown.noted(header), header.left_ms)
    time.advance(5)
    assert countdown.left_ms(header) == 45_000
