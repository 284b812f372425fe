"""The errors that a user can act on. Each is one message: file, line, cause and fix."""


class OrepipeError(Exception):
    """
    >>> print(OrepipeError("no such label", "check the spelling", file="a.jsonl", line=3))
    a.jsonl:3: no such label; check the spelling
    """

    def __init__(
        self, cause: str, fix: str = "", *, file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.fix = fix
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        message = f"{self.cause}; {self.fix}" if self.fix else self.cause
        return f"{place}: {message}" if place else message


class DataError(OrepipeError):
    """The input is not what it should be."""


class LimitError(OrepipeError):
    """The input or the result is past a stated limit."""


class ArgumentError(ValueError, TypeError):
    """An argument of the wrong type or value. The message has its keywords in backticks."""
