"""Dice notation, tables, and the one roller that all chance goes through."""
