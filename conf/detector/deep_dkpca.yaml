# @package detectors.deep_dkpca
# Deep and dynamic, with a fixed window.
defaults:
  - _kpca@_here_
  - _self_

adaptive: false
