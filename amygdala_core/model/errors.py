"""The one error that callers are meant to catch."""


class AmygdalaError(Exception):
    """A failure whose message is one line that names the cause.

    `code` is for programs: `not_found`, `invalid_arg`, `invalid_transition`, `conflict`, `forbidden`,
    `config` or `storage`.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
