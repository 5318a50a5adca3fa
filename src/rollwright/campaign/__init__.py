"""Characters that last: saved files, changes and their history, checking, and rosters."""
