# A seeded, simulated run to failure. It needs no download.
_target_: incipient.datasets.simulated.Simulated
snapshots: 240
healthy: 100
onset: 150 # null: the bearing stays healthy
part: outer race # or inner_race, rolling_element, cage
length: 8192
rate: 20480
rpm: 1800
bearing: "6205"
onset_db: -20 # the impacts' RMS over the background's, at the onset
final_db: 6 # and at the last snapshot
seed: 0
