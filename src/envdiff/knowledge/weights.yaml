# The numbers that steer the ranking. docs/ranking.md has the model.

# What one unit of each clue adds to the log-odds of a difference: [as judged, as fitted].
# `python -m benchmarks.fit` writes the second number, where its cases hold the clue.
weights:
  prior: [1.0]  # the log-odds of the `prior` or `impact` that the knowledge base gives the key
  prior.patch: [-0.42, -0.40]
  prior.presence: [-1.25, -0.57]
  prior.other_build: [-0.6, -0.58]
  prior.rebuilt: [-0.5, -0.50]  # one version, built for another Python
  prior.settled: [-1.1]  # the facts that it acts through are equal
  prior.sign_of_numerics: [0.62]  # for each sign, in a package outside the catalogue

  rule.broad: [1.1, 0.75]
  rule.common: [0.58, 0.33]
  rule.narrow: [0.16, 0.22]
  rule.harmless: [-4.2]

  reach.none: [-3.0, -3.01]
  reach.device: [0.3]

  # For each edge of graph.yaml on the way to the job, by the node that it leaves.
  edge.package: [0, 0.01]  # to a package that depends on it
  edge.libm: [0, -0.03]
  edge.cpu: [0, 0.30]
  edge.blas: [0, -0.14]
  edge.openblas: [0, 0.31]
  edge.mkl: [0, 0.06]
  edge.mkl-blas: [0]
  edge.blis: [0, 0.00]
  edge.accelerate: [0, -0.05]
  edge.openmp: [0, 0.00]
  edge.onednn: [0]
  edge.gpu: [0, 0.00]
  edge.cuda: [0, 0.35]
  edge.rocm: [0]
  edge.tpu: [0]

  atlas.changed: [1.25, 1.22]
  atlas.unchanged: [-0.85, -0.86]
  atlas.unchanged_nearby: [-0.4, -0.27]

  outputs.identical: [-1.9]
  outputs.imported_directly: [0.4, 0.21]

  trace.reaches: [2.0]
  trace.elsewhere: [-3.0]
  trace.fault: [1.5]

  inputs.read_there: [8.0]
  inputs.upstream: [3.5]  # twice, if the job was seen to read it
  inputs.read: [6.5]
  inputs.not_needed: [-0.5]
  inputs.bypassed: [-4.0]

  # What ran inside a differing call.
  calls.unreached: [-5.0]
  calls.unlikely: [-2.5, -2.51]  # as unreached, from a record with gaps
  calls.code: [0, -0.11]  # a package's
  calls.one_sided: [3.5, 3.59]  # it ran on the one side that has it
  calls.entered: [1.0, 1.00]  # a library, or a setting that acts on it
  calls.blas: [2.0, 1.46]
  calls.threads: [0, -0.55]
  calls.work: [1.0, 0.67]  # for each power of ten past calls.usual_split
  # The mechanisms of calls.yaml.
  calls.time_zone: [-1.5, -1.71]
  calls.locale: [-1.5]
  calls.order: [-1.5]
  calls.python: [-1.5, -1.87]
  calls.libm: [0, -0.37]
  calls.simd: [-0.5, -0.69]
  calls.processor: [0]
  calls.blas_version: [-0.5, -0.59]
  calls.mechanism.named: [3.0, 1.38]
  calls.mechanism.hinted: [1.0, 0.84]
  calls.mechanism.plain_python: [2.0]
  calls.mechanism.one_sided: [-2.0, -1.07]  # a library that one side ran can't have rounded in two ways
  # calls.<way of acting>.<sign of the drift>. ranking/executed.py has the signs. A package acts
  # through its `code`, and may be the `callee`, or the `origin` in which values first differ.
  calls.callee.ran: [0.3, 0.84]
  calls.callee.growth: [0.5, 0.87]
  calls.callee.sudden: [1.5, 1.82]
  calls.origin.new_code: [0.7, 0.81]
  calls.origin.elementary: [-0.5, -0.58]
  calls.code.own_blas: [1.5, 2.55]  # it ran its bundled BLAS on one side, and another on the other
  calls.code.rare: [-1.0, -1.31]
  calls.code.edited_elsewhere: [-2.5]  # it was edited, but not the functions that ran
  calls.blas.linear_algebra: [1.0, 1.32]
  calls.blas.only_elementary: [-1.0, -1.71]
  calls.blas.both_operations: [-0.5, -0.85]
  calls.blas.libm_imbalance: [-0.5, -1.19]
  calls.blas.sudden: [-1.0, -0.68]
  calls.libm.growth: [-1.5, -1.71]
  calls.libm.rare: [1.0, 1.99]
  calls.libm.libm_imbalance: [-1.0, -0.27]
  calls.simd.elementary: [1.0, 1.29]
  calls.simd.new_code: [-0.5, -0.93]
  calls.simd.complex: [1.0, 0.73]
  calls.simd.libm_imbalance: [1.0, 1.18]  # SIMD did libm's work on one side
  calls.processor.elementary: [1.0]
  calls.blas_version.growth: [-1.0, -1.00]

  probes.explained: [0.7]
  probes.breadth: [2.0]
  probes.silent: [-1.8]
  probes.silent_on_cpu: [-0.45]

  # size.<of the drift>.<usual effect>. Rounding can grow into anything, but another algorithm
  # seldom changes only the last bit.
  size.rounding.rounding: [0.3, 0.01]
  size.rounding.behaviour: [-0.45, -0.61]
  size.precision.precision: [0.3]
  size.behaviour.rounding: [-0.3, -0.37]

  # Where the job drifted, log-odds become `sharpness` times as large, plus `shift`, and compete
  # with one another and with a cause that neither fingerprint records.
  drift.sharpness: [2.0, 1.44]
  drift.shift: [-2.0, -3.76]

# Thresholds and shapes, which are judged and not fitted.
settings:
  # The prior of a variable, by its `impact`.
  impact.high: 0.74
  impact.medium: 0.56
  impact.low: 0.15
  impact.none: 0.01
  # Priors.
  numeric_prior: 0.3  # from which a package counts as numeric
  unproven_prior: 0.1  # of what may or may not be a change
  unrecorded_prior: 0.15  # of a cause that neither fingerprint records
  default_prior: 0.02  # of a variable that is set to its default
  redundant_prior: 0.001  # of the build of a package whose version differs too
  # Where a rule lifts a score at the least, however harmless the package usually is.
  floor.broad: 0.62
  floor.common: 0.42
  floor.narrow: 0.2
  floor.harmless: 0
  each_further_rule: 0.3  # crossing six boundaries is not six times as telling as crossing one
  speaker_margin: 0.1  # by which a related key must lead, to tell its finding's story
  tie: 1.0  # in log-odds: how close to the first finding another must be, to be tied with it
  most_if_the_job_agrees: 0.55  # under `high`, so that the default gate passes
  # Numbers in a call's largest array: too few for any library to split, and where most begin to.
  calls.least_split: 100
  calls.usual_split: 10000
  # Shares of a library's probes: what most minor releases change, and what a broad change does.
  atlas.ordinary: 0.03
  atlas.broad: 0.2
  # How strongly a cause accounts for a probe that differs, where 1 is a probe that shows it.
  probes.own_library: 0.2
  probes.moves: 0.4
  probes.against_the_atlas: 0.03
  probes.through_the_graph: 0.25  # times the prior
  probes.dormant: 0.06  # what is left when the probes that would show it are equal
  probes.unrecorded: 0.03  # whatever the snapshots missed
  probes.explains: 0.02  # the least that counts
  probes.in_doubt: 0.6  # the support under which a cause is lowered
  probes.broad: 0.2  # the share of its probes that a broad cause moves
  probes.miss: 0.4  # the chance that one sensitive probe misses its cause

# How far each kind of fault points at each kind of cause (components.yaml), or below 0 away from it.
# A model's folder holds its settings as well as its weights.
trace_faults:
  kernel: {kernels: 1, framework: 1, model-code: 0.3}
  precision: {kernels: 1, framework: 1, model-code: 0.3, code: 0.3}
  weights: {data: 1, seeds: 1}
  input: {data: 1, preprocessing: 1}
  masking: &definition {model-code: 1, code: 1, data: 0.5, seeds: -1, kernels: -0.5}
  position: *definition
  cache: *definition
  scale: *definition
  normalisation: *definition
  activation: *definition
  residual: *definition
  dropout: {seeds: 1, model-code: 1, code: 1}
  optimiser: {code: 1, framework: 1, model-code: 1, seeds: -1}

# How far each kind of cause moves when values first differ at a stage, for an error the size of
# [rounding, precision, behaviour]. Below 0, it can't well reach that point. These are judgements,
# not measured rates. Random inputs and initial weights come out of kernels too.
trace_stages:
  input:
    data: [0.5, 0.5, 0.6]
    seeds: [-0.4, -0.3, 0.5]
    code: [0.2, 0.3, 0.3]
    framework: [0.1, 0.1, 0.1]
    kernels: [0.1, -0.4, -0.5]
    model-code: [0.1, 0.2, 0.2]
    preprocessing: [0.4, 0.5, 0.5]
    arrays: [0.3, 0.2, 0.2]
  weights:
    data: [0.6, 0.6, 0.6]
    seeds: [-0.4, -0.3, 0.6]
    code: [0.3, 0.3, 0.3]
    framework: [0.1, 0.1, 0.1]
    kernels: [0.1, -0.5, -0.6]
    model-code: [0.1, 0.2, 0.2]
    preprocessing: [-0.6, -0.6, -0.6]
    arrays: [-0.3, -0.3, -0.3]
  # Also a backward pass, and an optimiser's update. A model's folder holds its settings as well as
  # its weights, so data is not ruled out.
  forward:
    data: [-0.5, -0.3, -0.3]
    seeds: [-0.6, -0.6, 0.4]
    code: [0.1, 0.3, 0.3]
    framework: [0.5, 0.4, 0.4]
    kernels: [0.5, 0.5, 0.1]
    model-code: [0.3, 0.4, 0.4]
    preprocessing: [-0.7, -0.7, -0.7]
    arrays: [-0.5, -0.5, -0.5]
  # A checkpoint says little about what computed it.
  watch:
    data: [0, 0, 0.2]
    seeds: [-0.4, 0, 0.2]
    code: [0, 0, 0]
    framework: [0, 0, 0]
    kernels: [0, 0, 0]
    model-code: [0, 0, 0]
    preprocessing: [0, 0, 0]
    arrays: [0, 0, 0]
