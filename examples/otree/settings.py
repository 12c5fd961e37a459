import secrets
from os import environ

SESSION_CONFIGS = [
    {
        "name": "prisoner",
        "display_name": "Prisoner's dilemma with a stand-in for players who drop out",
        "app_sequence": ["prisoner"],
        "num_demo_participants": 2,
        "seconds_per_page": 60,
    }
]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 0.01, "participation_fee": 0, "doc": ""}
PARTICIPANT_FIELDS = ["dropped_out", "nextmove"]

LANGUAGE_CODE = "en"
ADMIN_USERNAME = "admin"
ADMIN_PASSWORD = environ.get("OTREE_ADMIN_PASSWORD")
SECRET_KEY = environ.get("OTREE_SECRET_KEY") or secrets.token_hex()
