"""What a long build tells whoever is waiting for it."""


class Watcher:
    """An `Announce` that also hears how far a step has got. This one shows nothing."""

    def __call__(self, step: str) -> None:
        """The step begins."""

    def state(self, step: str, left: str, share: float | None = None) -> None:
        """`left` says in words what remains of the step, and `share` how much of its work is done.

        That is seldom the share of its time.
        """

    def note(self, text: str) -> None:
        """Something that the user should know, even from a log."""


UNWATCHED = Watcher()
