"""mistakes."""


class MistakeHandlers:
    def __init__(self, **collaborators: object) -> None:
        pass
