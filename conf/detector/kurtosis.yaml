# @package detectors.kurtosis
_target_: incipient.detectors.indicator.Indicator
transform:
  _target_: incipient.transforms.indicators.Kurtosis
alarm:
  cross_fit: true
  wait_while_quieter: false # it hears impacts at any level
