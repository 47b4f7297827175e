"""Tunes a forest on two processes, and keeps the results and the best model."""
from time import time

import joblib
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import classification_report
from sklearn.model_selection import RandomizedSearchCV, StratifiedKFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

pipeline = make_pipeline(StandardScaler(), RandomForestClassifier(n_estimators=10, random_state=0))
space = {"randomforestclassifier__max_depth": [2, 4, 8], "randomforestclassifier__min_samples_leaf": [1, 3, 9]}
folds = StratifiedKFold(3, shuffle=True, random_state=0)
search = RandomizedSearchCV(pipeline, space, n_iter=4, cv=folds, scoring="roc_auc", n_jobs=2, random_state=0, verbose=1)

t0 = time()
search.fit(X_train, y_train)
print("done in %0.3fs" % (time() - t0))
results = pd.DataFrame(search.cv_results_).sort_values("rank_test_score")
print(results[["mean_fit_time", "mean_test_score", "std_test_score"]])
print(classification_report(y_test, search.predict(X_test), digits=3))
results.to_csv("cv_results.csv", index=False)
joblib.dump(search.best_estimator_, "forest.joblib", compress=3)
