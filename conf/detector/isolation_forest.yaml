# @package detectors.isolation_forest
_target_: incipient.detectors.outlier.Outlier
estimator:
  _target_: sklearn.ensemble.IsolationForest
  n_estimators: 100
  random_state: ${seed}
transform:
  _target_: incipient.transforms.features.Features
alarm:
  cross_fit: true
