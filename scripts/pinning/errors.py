"""The failures that a person can act on."""


class ToolkitError(Exception):
    """Bad input or a failed download. The message says what to do."""
