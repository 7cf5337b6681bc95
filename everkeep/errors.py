"""The root of every error that is meant for a person or an assistant to read."""


class EverkeepError(Exception):
    """A refusal or failure whose message names the cause and the next step."""

    @property
    def cause(self) -> str:
        """For a report on many files: the message up to its "Nothing was …", without a full stop."""
        return str(self).partition(" Nothing was")[0].removesuffix(".")
