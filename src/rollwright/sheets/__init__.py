"""A character, a game's rules or a report of odds, in each format."""
