"""Rules files: their schema, and loading a game under its rulings and house rules."""
