import numpy as np

# Goals by 4 players in 6 matches. Only those
# who scored are listed: (player, match, goals).
scored = [(0, 1, 2), (1, 0, 1), (1, 4, 3),
          (2, 2, 1), (3, 3, 2), (3, 5, 1)]

table = np.empty((4, 6))
for player, match, goals in scored:
    table[player, match] = goals

print("table:", np.nan_to_num(table))
