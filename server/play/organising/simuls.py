"""A teacher against many at once."""


class Simuls:
    def __init__(self, **collaborators: object) -> None:
        pass
