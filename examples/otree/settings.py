import json
import secrets
from os import environ
from pathlib import Path

# A session's `game` is a name from the service's /games, `payoffs`, or both payoff matrices.
SESSION_CONFIGS = [
    {
        "name": "prisoner",
        "display_name": "Prisoner's dilemma",
        "app_sequence": ["repeated_game"],
        "game": {"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}},
    },
    {
        "name": "rock_paper_scissors",
        "display_name": "Rock, paper, scissors",
        "app_sequence": ["repeated_game"],
        "game": {"name": "rock_paper_scissors"},
    },
    {
        "name": "inspection",
        "display_name": "A worker and an inspector",
        "app_sequence": ["repeated_game"],
        "game": json.loads(Path(__file__).with_name("inspection.json").read_bytes()),
    },
]
SESSION_CONFIG_DEFAULTS = {
    "num_demo_participants": 2,
    "seconds_per_page": 60,
    "seconds_to_arrive": 180,
    "real_world_currency_per_point": 0.01,
    "participation_fee": 0,
    "doc": "A stand-in takes over from a participant who drops out.",
}
PARTICIPANT_FIELDS = ["dropped_out", "due"]
SESSION_FIELDS = ["matrices"]
POINTS_DECIMAL_PLACES = 6  # oTree would round each payoff to whole points.

LANGUAGE_CODE = "en"
ADMIN_USERNAME = "admin"
ADMIN_PASSWORD = environ.get("OTREE_ADMIN_PASSWORD") or secrets.token_hex()  # never a blank one
SECRET_KEY = environ.get("OTREE_SECRET_KEY") or secrets.token_hex()

# When two of its tasks fall due together, prodserver's time-out worker locks an SQLite database,
# and participants' pages fail. This app notices a closed browser without it.
if environ.get("DATABASE_URL", "sqlite").startswith("sqlite"):
    environ.pop("USE_TIMEOUT_WORKER", None)
