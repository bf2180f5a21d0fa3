# @package detectors.outlier
# Any outlier detector of scikit-learn or PyOD: detectors.outlier.estimator._target_=pyod.models.knn.KNN
_target_: incipient.detectors.outlier.Outlier
estimator:
  _target_: sklearn.neighbors.KernelDensity
transform:
  _target_: incipient.transforms.features.Features
alarm:
  cross_fit: true
