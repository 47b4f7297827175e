"""Bootstraps the coefficients of a ridge regression on joblib's threads."""
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge

data = load_diabetes()
rng = np.random.default_rng(0)


def fit_once(rng):
    rows = rng.integers(len(data.target), size=len(data.target))
    return Ridge(alpha=0.1).fit(data.data[rows], data.target[rows]).coef_


draws = Parallel(n_jobs=3, prefer="threads", verbose=1)(delayed(fit_once)(child) for child in rng.spawn(40))
coefficients = pd.DataFrame(draws, columns=data.feature_names)
print(coefficients.quantile([0.025, 0.5, 0.975]).T.round(1))
coefficients.to_csv("draws.csv.gz")
