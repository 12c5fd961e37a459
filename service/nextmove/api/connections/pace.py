"""How far a client has fallen behind, in sending its request or in reading its answer."""

SLOWEST_BYTES_A_SECOND = 64 * 1024


class Pace:
    def __init__(self) -> None:
        self.received = 0
        """Bytes, since the last second was counted."""
        self.seconds_behind = 0.0
        self._unsent = 0

    def count_second(self, unsent: int, is_clients_turn: bool) -> None:
        """`unsent` is how many bytes of answers are waiting for the client now."""
        moved = self.received + max(0, self._unsent - unsent)
        self.received, self._unsent = 0, unsent
        if unsent or is_clients_turn:
            self.seconds_behind = max(0, self.seconds_behind + 1 - moved / SLOWEST_BYTES_A_SECOND)
