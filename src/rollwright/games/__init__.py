"""The installed games, and loading one by id, by path or as a saved character had it."""
