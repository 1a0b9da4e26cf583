"""The exceptions that nspdsl raises on purpose. An invalid program is none of them: it gives a `Null`."""


class InputError(ValueError):
    """A call, file or model folder that can't be used. The message names the cause, in one line."""


class LimitError(InputError):
    """Input past one of the limits in `nspdsl.limits`."""


class WriterError(InputError):
    """A writer gave no reply for one input."""


class WriterUnavailableError(WriterError):
    """A writer can't reply to any input, as when its server is down or refuses the key."""
