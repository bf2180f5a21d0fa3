# @package detectors.mahalanobis
_target_: incipient.detectors.outlier.Outlier
estimator:
  _target_: sklearn.covariance.LedoitWolf # shrunk, since features may outnumber snapshots
transform:
  _target_: incipient.transforms.features.Features
alarm:
  cross_fit: true
