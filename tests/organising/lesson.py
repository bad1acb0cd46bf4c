from tests.support.programs import organiser, programs

FOOLS_MATE = "f3 e5 g4 Qh4"


async def paired(server, terms="5+0"):
    """An organiser, and Ann and Bob at game 1."""
    teacher, (ann, bob) = await organiser(server), await programs(server, "ann bob")
    await teacher.do(f"pair ann bob {terms}")
    for each in (ann, bob):
        await each.hear("start")
    return teacher, ann, bob


async def ratings(program, names="ann bob"):
    return [(await program.do(f"player {name}"))["rating"] for name in names.split()]
