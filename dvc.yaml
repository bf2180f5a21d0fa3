# Every stage reads params.yaml, which `check` keeps in step with conf/.
stages:
  check:
    cmd: python -m incipient.pipeline.repro check
    deps:
      - conf
    params:
      - params.yaml:
    outs:
      - outputs/dvc/checked.json:
          persist: true # so that DVC never skips the check for an earlier result

  download:
    cmd: python -m incipient.pipeline.repro download
    deps:
      - outputs/dvc/checked.json
      - ${recordings}
      - src/incipient/readers
      - src/incipient/bearings.py
      - src/incipient/recording.py
    params:
      - dataset
    outs:
      - outputs/dvc/dataset.json:
          persist: true

  transform:
    foreach: ${detectors}
    do:
      cmd: python -m incipient.pipeline.repro transform ${key}
      deps:
        - outputs/dvc/dataset.json
        - src/incipient/datasets
        - src/incipient/readers
        - src/incipient/transforms
        - src/incipient/pipeline/cache.py
      params:
        - detectors.${key}.transform
      outs:
        - outputs/dvc/detectors/${key}/transform.json

  train:
    foreach: ${detectors}
    do:
      cmd: python -m incipient.pipeline.repro train ${key}
      deps:
        - outputs/dvc/dataset.json
        - outputs/dvc/detectors/${key}/transform.json
        - src/incipient/detectors
        - src/incipient/alarm
        - src/incipient/assessment.py
        - src/incipient/calibration.py
        - src/incipient/diagnosis.py
        - src/incipient/config.py
        - src/incipient/monitor.py
        - src/incipient/storage.py
        - src/incipient/pipeline/stages.py
      params:
        - alarm
        - detectors.${key}
      outs:
        - outputs/dvc/detectors/${key}/trained

  evaluate:
    foreach: ${detectors}
    do:
      cmd: python -m incipient.pipeline.repro evaluate ${key}
      deps:
        - outputs/dvc/dataset.json
        - outputs/dvc/detectors/${key}/trained
        - src/incipient/assessment.py
        - src/incipient/evaluation/metrics.py
        - src/incipient/evaluation/points.py
        - src/incipient/pipeline/findings.py
        - src/incipient/report/figures.py
        - src/incipient/report/subspaces.py
      params:
        - plot_format
      outs:
        - outputs/dvc/detectors/${key}/results/config.yaml
      metrics:
        - outputs/dvc/detectors/${key}/results/metrics.json
      plots:
        - outputs/dvc/detectors/${key}/results/plots
        - outputs/dvc/detectors/${key}/results/scores.csv:
            x: snapshot
            y: score
            title: ${key}

  summary:
    cmd: python -m incipient.pipeline.repro summary
    deps:
      - outputs/dvc/detectors
    params:
      - detectors
