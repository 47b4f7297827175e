"""Merges monthly exports, in which a later one corrects an earlier one, into a report."""
import logging
from pathlib import Path

import numpy as np
import pandas as pd

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s",
                    handlers=[logging.StreamHandler(), logging.FileHandler("report.log")])
exports = Path("exports")
exports.mkdir(exist_ok=True)
rng = np.random.default_rng(8)
for month in pd.period_range("2023-01", periods=4, freq="M"):
    pd.DataFrame({
        "order": rng.choice(500, 200, replace=False),
        "day": month.start_time + pd.to_timedelta(rng.integers(28, size=200), "D"),
        "region": rng.choice(["north", "south", "east", "west"], 200),
        "amount": rng.gamma(2, 40, 200).round(2),
    }).to_csv(exports / f"{month}.csv.gz", index=False)

files = sorted(exports.glob("*.csv.gz"))
orders = pd.concat([pd.read_csv(file, parse_dates=["day"]) for file in files], ignore_index=True)
orders = orders.drop_duplicates("order", keep="last").astype({"region": "category"})
logging.info("%d orders from %d files", len(orders), len(files))

report = orders.pivot_table("amount", orders.day.dt.month, "region", aggfunc="sum", observed=True).round(2)
print(report)
print(orders.groupby("region", observed=True).amount.agg(["count", "median", "max"]))
report.to_csv("report.csv")
