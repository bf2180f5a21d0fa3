# What the KPCA family shares; each member changes only what sets it apart.
_target_: incipient.detectors.kpca.DeepADKPCA
window_length: 3 # consecutive samples of all modes in one point; 1 is not dynamic
depth: 2 # times that each space is split; 0 is not deep
share: 0.85 # of a space's variance that its principal part holds
kernel: gaussian # or linear
width: 10.0 # 2 sigma^2, in median squared distances
n_reference: 512 # points in the window
adaptive: true # whether the window moves
refresh_every: 128 # points that enter between updates of the model; the paper's is 1
n_admitted: 8 # points that a healthy snapshot offers to the window
pause_above: 0.15 # share of recent points in alarm above which none enters; the paper's is 1
limits: calibrated # on held-out points, or paper: F and chi-square
confidence: 0.95
n_calibration: 8192 # held-out points kept, at most
smoothing: 32 # points in the point-wise experiment's trailing mean
random_state: ${seed}
transform:
  _target_: incipient.transforms.modes.EmpiricalModes
  n_modes: 4
