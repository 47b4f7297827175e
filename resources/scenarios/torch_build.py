"""No scenario: it tells tensorsleuth how torch was built, which decides whether a scenario's bug can show."""
import torch

print(torch.__config__.show())
