# pandas, Polars and xarray, and the optional packages that they hand work to.

- id: pandas-0-22-empty-sums
  when: {package.pandas: ">=0.22"}
  calls: [sum]
  strength: narrow
  effect: behaviour
  why: The sum of an empty or all-NaN series is 0 from pandas 0.22, and can be NaN before.
  next: Run both sides on pandas 0.22 or later, and pass min_count to sum.
  source: https://github.com/pandas-dev/pandas/blob/main/doc/source/whatsnew/v0.22.0.rst

- id: pandas-1-2-csv-floats
  when: {package.pandas: ">=1.2"}
  calls: [read_csv, read_table]
  strength: common
  effect: rounding
  why: read_csv parses floats with another default converter on either side of pandas 1.2.
  next: Pass float_precision="round_trip" to read_csv.
  source: https://github.com/pandas-dev/pandas/pull/36228

- id: pandas-1-2-rolling-std
  when: {package.pandas: "==1.2.*"}
  fault: true
  calls: [rolling]
  strength: narrow
  effect: behaviour
  why: pandas 1.2 can return 0 from rolling std and var when the values are very small.
  next: Use pandas 1.3 or later.
  source: https://github.com/pandas-dev/pandas/issues/39872

- id: pandas-1-3-groupby-sums
  when: {package.pandas: ">=1.3"}
  calls: [groupby, resample]
  strength: common
  effect: rounding
  why: Grouped sums and means use Kahan summation from pandas 1.3, and plain addition before.
  next: Run both sides on one side of pandas 1.3.
  source: https://github.com/pandas-dev/pandas/pull/38903

- id: pandas-2-dummies
  when: {package.pandas: ">=2.0"}
  calls: [get_dummies]
  strength: narrow
  effect: behaviour
  why: get_dummies returns booleans in pandas 2 and uint8 in pandas 1, which changes arithmetic and numeric column selection.
  next: Pass dtype to get_dummies.
  source: https://github.com/pandas-dev/pandas/pull/48022

- id: pandas-3-semantics
  when: {package.pandas: ">=3.0"}
  strength: common
  effect: behaviour
  why: pandas 3 ignores chained assignment and parses dates to microseconds, where pandas 2 assigns and uses nanoseconds.
  next: Assign through .loc, and call .dt.as_unit("ns") before turning dates into integers.
  source: https://github.com/pandas-dev/pandas/blob/main/web/pandas/community/blog/pandas-3.0.md

- id: pandas-bottleneck
  when: {package.bottleneck: present}
  given: {package.pandas: present}
  strength: common
  effect: precision
  why: pandas hands reductions such as std to Bottleneck when it is installed, which sums naively and loses float32 digits.
  next: Set pd.options.compute.use_bottleneck = False on both sides.
  source: https://github.com/pandas-dev/pandas/issues/25307

- id: pandas-numexpr
  when: {package.numexpr: present}
  given: {package.pandas: present}
  strength: narrow
  effect: rounding
  why: pandas hands arithmetic on large frames to numexpr when it is installed, which has its own kernels and casts.
  next: Set pd.options.compute.use_numexpr = False on both sides.
  source: https://github.com/pandas-dev/pandas/blob/main/pandas/core/computation/expressions.py

- id: numexpr-with-numpy-2-3
  when: {package.numexpr: "<2.11", package.numpy: ">=2.3"}
  fault: true
  strength: common
  effect: behaviour
  why: numexpr before 2.11 beside NumPy 2.3 or later can leave zeros in the results of large pandas operations.
  next: Use numexpr 2.11 or later, or remove it.
  source: https://github.com/pandas-dev/pandas/pull/65328

- id: pyarrow-13-timestamp-units
  when: {package.pyarrow: ">=13"}
  given: {package.pandas: ">=2.0"}
  calls: [read_parquet, read_feather, to_pandas]
  strength: narrow
  effect: behaviour
  why: Timestamps reach pandas in their stored unit from pyarrow 13 and in nanoseconds before, so their integer values differ.
  next: Call .dt.as_unit("ns") after reading.
  source: https://github.com/apache/arrow/issues/37545

- id: polars-1-29-rounding
  when: {package.polars: ">=1.29"}
  calls: [round]
  strength: narrow
  effect: behaviour
  why: round sends ties to the even digit from Polars 1.29, and away from zero before.
  next: Run both sides on polars 1.29 or later, and pass mode to round.
  source: https://github.com/pola-rs/polars/commit/248a608398e7f6ca2f1b7cd321098c2bf3615a57

- id: polars-1-35-grouped-sums
  when: {package.polars: ">=1.35"}
  calls: [group_by]
  strength: common
  effect: rounding
  why: In-memory grouped sums and means use Kahan summation from Polars 1.35, and plain addition before.
  next: Run both sides on one side of polars 1.35.
  source: https://github.com/pola-rs/polars/pull/24774

- id: xarray-bottleneck
  when: {package.bottleneck: present}
  given: {package.xarray: "<=2026.7.0"}
  calls: [xarray]
  strength: common
  effect: precision
  why: xarray hands rolling windows and some reductions to Bottleneck when it is installed, which loses float32 digits.
  next: Call xr.set_options(use_bottleneck=False) on both sides.
  source: https://github.com/pydata/xarray/issues/2370

- id: xarray-flox
  when: {package.flox: present}
  given: {package.xarray: ">=2022.6"}
  calls: [xarray]
  strength: common
  effect: rounding
  why: xarray hands groupby and resample to flox when it is installed, which sums in another order.
  next: Call xr.set_options(use_flox=False) on both sides.
  source: https://github.com/pydata/xarray/blob/main/doc/whats-new.rst

- id: xarray-numbagg
  when: {package.numbagg: present}
  given: {package.xarray: ">=2023.10"}
  calls: [xarray]
  strength: common
  effect: rounding
  why: xarray hands rolling and grouped reductions to numbagg when it is installed, ahead of Bottleneck and NumPy.
  next: Call xr.set_options(use_numbagg=False) on both sides.
  source: https://github.com/pydata/xarray/blob/main/xarray/core/options.py

- id: xarray-opt-einsum
  when: {package.opt-einsum: present}
  given: {package.xarray: ">=2023.11"}
  calls: [xarray]
  strength: narrow
  effect: rounding
  why: xarray hands dot products to opt_einsum when it is installed, which reorders the contraction.
  next: Call xr.set_options(use_opt_einsum=False) on both sides.
  source: https://github.com/pydata/xarray/blob/main/doc/whats-new.rst
