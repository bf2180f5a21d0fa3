# FEMTO-ST's PRONOSTIA rig: 17 runs to failure.
_target_: incipient.datasets.femto.FEMTO
run: Bearing1_1 # to Bearing1_7, Bearing2_7 and Bearing3_3
channel: 1 # 1 is horizontal, 2 vertical
healthy: null # snapshots in the baseline; null takes the run's own
