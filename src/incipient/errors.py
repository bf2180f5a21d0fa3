"""The one error that users see."""


class IncipientError(ValueError):
    """Bad input or settings. The message is one line that names the cause and, if known, a fix."""


def require(condition: object, message: str) -> None:
    """Raise `IncipientError` with the message unless the condition holds."""
    if not condition:
        raise IncipientError(message)
