"""simuls."""


class SimulHandlers:
    def __init__(self, **collaborators: object) -> None:
        pass
