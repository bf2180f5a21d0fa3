# IMS, University of Cincinnati: three runs to failure of four bearings on one shaft.
_target_: incipient.datasets.ims.IMS
test: 2 # 1 to 3
channel: 1 # 1 to 4; test 1 has 8
healthy: null # snapshots in the baseline; null takes the run's own
