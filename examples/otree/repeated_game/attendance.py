"""Who is still taking part.

oTree times only the pages that a browser has asked for, and never a wait page. So each participant
also has a time by which they are `due` to be heard from, and a partner who waits past it goes on
without them.
"""

import time

from otree.api import BasePlayer

_GRACE_SECONDS = 15  # for a slow connection


def enrol(player: BasePlayer) -> None:
    player.participant.dropped_out = False
    player.participant.due = None


def is_present(player: BasePlayer) -> bool:
    return not player.participant.dropped_out


def allow_time(player: BasePlayer, pages: int = 1) -> int:
    """Note that they are here, and return the seconds that they now have."""
    seconds = pages * player.session.config["seconds_per_page"]
    player.participant.due = time.time() + seconds + _GRACE_SECONDS
    return seconds


def wait_for(player: BasePlayer) -> None:
    """Give up on them if they are overdue. The time to open a link runs from the first wait."""
    participant = player.participant
    if participant.due is None:
        participant.due = time.time() + player.session.config["seconds_to_arrive"]
    if time.time() >= participant.due:
        participant.dropped_out = True
