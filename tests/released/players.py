from tests.support.programs import Program


def login_to(release):
    """Makes `login(server, user)`, whose programs can `play` a game of that release by its name."""

    class Player(Program):
        async def play(self, name, *lines):
            return await self.do(f"load {release.answers['games'][name]['game']}", *lines)

    async def login(server, user):
        return await Player.log_in(server, *release.login(user))

    return login
