async def set_password(player, new, old=None):
    await player.ask("password")
    if old:
        assert (await player.ask(old)).last == "? new password"
    await player.do(new)


async def asked_for_password(server, user_id, source=None):
    player = await server.connect(source)
    assert (await player.ask(user_id)).last == "? password"
    return player


async def log_in(server, user_id, password, source=None):
    player = await asked_for_password(server, user_id, source)
    player.welcome = await player.do(password)
    return player


async def refusal_of(server, user_id, password, source=None):
    return (await (await asked_for_password(server, user_id, source)).ask(password)).code


async def logged_out(player):
    return b"This login has ended" in await player.closed()
