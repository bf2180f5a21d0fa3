# What every monitor shares, in the pipeline and in `analyze`, `fit`, `score` and `watch`.
defaults:
  - trainer: default
  - _self_

seed: 0

alarm:
  rule: limit # limit, cusum or textbook; a detector's own `alarm` keys outrank these
  false_alarm_rate: 0.0001 # false episodes per healthy snapshot, at most
  persistence: 3 # snapshots in a row over the limit that raise a warning
  release: 10 # calm snapshots in a row that end it
  cross_fit: false # hold out every baseline snapshot in turn, not a quarter of them
  wait_while_quieter: true # a change while the level is down is run-in, and only `watch`
