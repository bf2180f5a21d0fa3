# @package detectors.fault_lines
_target_: incipient.detectors.fault_lines.FaultLines
tolerance: 0.036 # how far from a fault's nominal rate to search
line_growth: 2.0 # how many times its power a line of the baseline may grow
level_rise: 3.4 # dB that the level may rise
transform:
  _target_: incipient.transforms.envelope_bands.EnvelopeBands
alarm:
  rule: cusum
  wait_while_quieter: false # it hears impacts at any level
