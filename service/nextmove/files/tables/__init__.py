"""Tables as people save them: reading them, and writing them back safely."""
