"""The part of tensorsleuth that runs inside the user's interpreter."""
