class Heard(list):
    """A sink that keeps its events."""

    hear = list.append

    def of(self, kind):
        return [event for event in self if isinstance(event, kind)]
