# Case Western Reserve University: the healthy record, then a seeded fault at the same load.
_target_: incipient.datasets.cwru.CWRU
fault: 130 # a file's number. Outer race, ball, inner race: 130, 118, 105; at 48 kHz 135, 122, 109
rate: null # 12000 or 48000; null takes the fault record's
channel: null # DE or FE; null takes the sensor at the damaged bearing
length: 1024
healthy: null # snapshots in the baseline; null takes 60% of the healthy record
