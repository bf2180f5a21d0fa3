# XJTU-SY: 15 runs to failure.
_target_: incipient.datasets.xjtu.XJTU
run: Bearing1_1 # to Bearing1_5, Bearing2_5 and Bearing3_5
channel: 1 # 1 is horizontal, 2 vertical
healthy: null # snapshots in the baseline; null takes the run's own
