# @package detectors.lof
_target_: incipient.detectors.outlier.Outlier
estimator:
  _target_: sklearn.neighbors.LocalOutlierFactor
  n_neighbors: 14 # under the smallest training fold's 15
  novelty: true
transform:
  _target_: incipient.transforms.features.Features
alarm:
  cross_fit: true
