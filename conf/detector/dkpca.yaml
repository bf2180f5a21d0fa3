# @package detectors.dkpca
# Dynamic, with one unsplit space and a fixed window.
defaults:
  - _kpca@_here_
  - _self_

depth: 0
adaptive: false
