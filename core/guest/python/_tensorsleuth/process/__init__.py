"""What all the rest needs to know of this process: its libraries, its imports, and whose code runs."""
