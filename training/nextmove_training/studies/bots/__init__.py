"""How well the adaptive bot plays, and how like people the stand-ins are."""
