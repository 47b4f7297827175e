"""Never run: an interpreter that has what this imports is preferred for printing."""
import numpy
import torch

LIBRARIES = (numpy, torch)
