"""The agent's pure parts, in this process and without a build."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "core/guest/python"))
