# @package detectors.adkpca
# Adaptive and dynamic, with one unsplit space.
defaults:
  - _kpca@_here_
  - _self_

depth: 0
