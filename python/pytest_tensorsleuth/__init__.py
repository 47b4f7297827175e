"""`pytest --tensorsleuth`."""
