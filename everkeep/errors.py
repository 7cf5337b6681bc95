"""The root of every error that is meant for a person or an assistant to read."""


class EverkeepError(Exception):
    """A refusal or failure whose message names the cause and the next step."""
