# @package detectors.envelope
_target_: incipient.detectors.indicator.Indicator
transform:
  _target_: incipient.transforms.envelope_lines.EnvelopeLines
  band: [0.1, 0.45] # shares of the sample rate
alarm:
  cross_fit: true
  wait_while_quieter: false # it hears impacts at any level
