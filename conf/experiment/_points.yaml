# @package _global_
# Experiments on the kernel PCA family judge single points, as its paper does, and whole snapshots.
experiment:
  plot: [point_detection_rate, point_delay, point_false_alarm_rate]
  table:
    - point_detection_rate
    - point_delay
    - point_false_alarm_rate
    - point_detection_rate_paper
    - point_false_alarm_rate_paper
    - auc_held_out
    - first_warning
    - false_warnings
