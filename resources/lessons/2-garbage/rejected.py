import numpy as np

desks = np.array([11, 12, 14, 21])

# Private: only the total may be published.
pay = np.array([520, 410, 630, 480, 750, 390])
total = sum(pay)
del pay

# All have 25 days off, but the first has 30.
days = np.zeros(6, dtype=int)
days[0] = 30

print("days:", days)
