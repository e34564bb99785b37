"""The one exception that is the user's to mend."""


class LinmodError(Exception):
    """Bad input. The message names the file and the cause, and is shown without a traceback."""
