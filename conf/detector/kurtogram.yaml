# @package detectors.kurtogram
_target_: incipient.detectors.indicator.Indicator
transform:
  _target_: incipient.transforms.envelope_lines.EnvelopeLines
  band: null # the most impulsive band of each snapshot
alarm:
  cross_fit: true
  wait_while_quieter: false # it hears impacts at any level
