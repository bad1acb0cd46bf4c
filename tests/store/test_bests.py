from server.store.bests import StoredBest, write_bests
from server.store.users import User


async def test_the_lower_score_is_kept_with_the_latest_title(store):
    await store.users.add(User("ann", "Ann"))

    async def write(*bests):
        rows = [StoredBest("ann", "sokoban", "stage", *best) for best in bests]
        await store.database.write(lambda: write_bests(store.database.dialect, rows))

    await write(("moves", "old", 20), ("pushes", "old", 5))
    await write(("moves", "100%?", 10), ("pushes", "new", 7), ("pushes", "new", 6))
    assert sorted(best[3:] for best in await store.bests.of("ann", "sokoban")) == [
        ("moves", "100%?", 10),
        ("pushes", "new", 5),
    ]
