# @package detectors.rms
_target_: incipient.detectors.indicator.Indicator
transform:
  _target_: incipient.transforms.indicators.RMS
alarm:
  cross_fit: true
