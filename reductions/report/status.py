"""The exit status that each outcome gives."""

PASSED, VIOLATED, BAD_INPUT, UNDECIDED = range(4)
INTERNAL_ERROR, INTERRUPTED, PIPE_CLOSED = 70, 130, 141

_STATUSES = {
    **dict.fromkeys(("holds", "yes", "no", "accepted", "found"), PASSED),
    **dict.fromkeys(("violated", "rejected"), VIOLATED),
}


def status_of(verdict: str) -> int:
    return _STATUSES.get(verdict, UNDECIDED)
