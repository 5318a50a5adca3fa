"""The web app. Pages are drawn on the server, so the browser's script knows no rules."""
