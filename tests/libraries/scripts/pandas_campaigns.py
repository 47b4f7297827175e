"""Derives rates and rolling features from daily advertising figures."""
import time

import numpy as np
import pandas as pd
from tqdm import tqdm

tqdm.pandas()
np.random.seed(21)
started = time.monotonic()

days = pd.date_range("2024-03-01", periods=90)
df = pd.DataFrame(index=pd.MultiIndex.from_product([["spring", "outlet", "brand"], days], names=["campaign", "day"]))
df["views"] = np.random.poisson(40, len(df))
df["clicks"] = np.random.binomial(df.views, 0.07)
df["spend"] = np.random.uniform(5, 15, len(df)).round(2)

spend, clicks = df.spend.to_numpy(), df.clicks.to_numpy()
df["cost_per_click"] = np.divide(spend, clicks, out=np.zeros_like(spend), where=clicks > 0)
df["weekly_clicks"] = df.groupby("campaign").clicks.transform(lambda each: each.rolling(7).mean())
df["busy"] = df.views.progress_apply(lambda views: views > 45)

print(df.head())
print(df.describe().T)
df.to_pickle("features.pkl")
df.reset_index().to_json("features.json", orient="records", date_format="iso")
print(f"Elapsed: {time.monotonic() - started:.2f} seconds")
