import numpy as np

desks = np.array([11, 12, 14, 21])

# Private: only the total may be published.
pay = np.array([5200, 4100, 6300, 4800, 7500, 3900])
total = sum(pay)
del pay

# Everyone has 25 days off, but the first has 30.
days = np.zeros(6, dtype=int)
days[0] = 30

print("days:", days)
