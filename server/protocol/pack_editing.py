"""pack_editing."""


class PackEditingHandlers:
    def __init__(self, **collaborators: object) -> None:
        pass
