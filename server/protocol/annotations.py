"""annotations."""


class AnnotationHandlers:
    def __init__(self, **collaborators: object) -> None:
        pass
