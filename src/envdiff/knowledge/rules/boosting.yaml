# Gradient-boosted trees, where one different split changes every later tree.

- id: xgboost-1-3-metric
  when: {package.xgboost: ">=1.3"}
  strength: narrow
  effect: behaviour
  why: Classifiers stop early on log loss from XGBoost 1.3, and on accuracy before.
  next: Pass eval_metric.
  source: https://github.com/dmlc/xgboost/blob/master/NEWS.md

- id: xgboost-1-6-approx
  when: {package.xgboost: ">=1.6"}
  strength: narrow
  effect: behaviour
  why: The approx tree method is a different implementation on either side of XGBoost 1.6.
  next: Run both sides on one side of xgboost 1.6.
  source: https://github.com/dmlc/xgboost/blob/master/NEWS.md

- id: xgboost-2-defaults
  when: {package.xgboost: ">=2.0"}
  strength: broad
  effect: behaviour
  why: XGBoost defaults to the hist method and an estimated base_score from 2.0, and to exact or approx and 0.5 before.
  next: Pass tree_method and base_score.
  source: https://github.com/dmlc/xgboost/blob/master/NEWS.md

- id: xgboost-3-intercept
  when: {package.xgboost: ">=3.0"}
  strength: common
  effect: behaviour
  why: Logistic, Poisson and similar objectives estimate base_score differently on either side of XGBoost 3.0.
  next: Pass base_score.
  source: https://github.com/dmlc/xgboost/blob/master/doc/changes/v3.0.0.rst

- id: xgboost-3-1-vector-intercept
  when: {package.xgboost: ">=3.1"}
  calls: [XGBClassifier, train]
  strength: narrow
  effect: behaviour
  why: Multi-class and multi-target models start from one intercept per output from XGBoost 3.1, and from a shared one before.
  next: Pass base_score.
  source: https://github.com/dmlc/xgboost/blob/master/doc/changes/v3.1.0.rst

- id: xgboost-3-3-sampling
  when: {package.xgboost: ">=3.3"}
  strength: common
  effect: behaviour
  why: The random generator for sampling and the quantile sketch are different code on either side of XGBoost 3.3.
  next: Run both sides on one side of xgboost 3.3.
  source: https://github.com/dmlc/xgboost/blob/master/doc/changes/v3.3.0.rst

- id: xgboost-sampling-by-system
  changed: [os.system]
  given: {package.xgboost: present}
  strength: common
  effect: behaviour
  why: XGBoost samples other rows and columns from one seed on each operating system.
  next: Set subsample and the colsample options to 1, or train on one system.
  source: https://github.com/dmlc/xgboost/issues/310

- id: lightgbm-release
  changed: [package.lightgbm]
  step: minor
  strength: narrow
  effect: behaviour
  why: LightGBM expects other results from another release, even with deterministic=true.
  next: Pin lightgbm, or train once and share the saved model.
  source: https://github.com/microsoft/LightGBM/blob/master/docs/Parameters.rst

- id: lightgbm-thread-count
  changed: [cpu.count]
  given: {package.lightgbm: present}
  strength: narrow
  effect: rounding
  why: LightGBM uses every core, and promises one result for any thread count only with deterministic=true.
  next: Set deterministic=true and force_row_wise=true, or fix num_threads.
  source: https://github.com/microsoft/LightGBM/blob/master/docs/Parameters.rst

- id: catboost-arm-probabilities
  when: {package.catboost: "<1.2.8", cpu.arch: arm64}
  fault: true
  strength: narrow
  effect: behaviour
  why: On Arm CPUs, CatBoost before 1.2.8 can predict NaN where a probability is 0.
  next: Use catboost 1.2.8 or later.
  source: https://github.com/catboost/catboost/blob/master/RELEASE.md
