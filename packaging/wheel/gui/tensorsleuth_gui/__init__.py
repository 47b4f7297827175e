"""The window of tensorsleuth."""
