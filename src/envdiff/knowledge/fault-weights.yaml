# How much each sign speaks for each kind of fault, in log-odds. Written by
# `python -m benchmarks.mutations --write`. measure/trace/faults.py has the signs.
activation: {always: 0.5, 'argument:activation': 4.6, coarse: 1.7, 'module:activation': 6.2, 'module:block': 1.6,
  norm: 2.1, 'operation:activation': 2.8, 'operation:scale': 0.2, 'passed:activation': 5.4, 'setting:activation': 4.5,
  size.behaviour: 1.6, size.precision: 3.2, size.rounding: 0.3, 'special:activation': 6.5, 'start:activation': 3.8,
  'start:scale': 0.2, 'subtle_argument:activation': 5.5, 'subtle_module:activation': 4.0, 'subtle_operation:activation': 2.1,
  'subtle_operation:residual': 2.7, 'subtle_operation:scale': 0.1, zeros: 2.2}
cache: {'argument:cache': 4.6, decoding: 3.8, later: 3.8, 'module:attention': 2.4, 'module:cache': 6.1,
  norm: 0.3, 'operation:cache': 1.9, 'operation:lookup': 0.5, 'passed:cache': 5.4, 'setting:cache': 4.5,
  size.behaviour: 0.4, size.precision: 0.3, 'special:cache': 7.4, 'start:cache': 3.1, 'start:lookup': 0.5,
  stream: 1.7, 'subtle_argument:cache': 4.9, 'subtle_module:cache': 3.7, 'subtle_operation:cache': 2.1}
dropout: {'argument:dropout': 4.8, may_drop: 2.2, 'module:attention': 2.5, 'module:dropout': 6.4, 'operation:dropout': 1.9,
  'passed:dropout': 5.4, random: 0.5, same_operations: 0.9, 'setting:dropout': 4.5, size.behaviour: 2.0,
  'special:dropout': 6.5, 'start:attention': 0.8, 'start:dropout': 3.3, stream: 3.1, 'subtle_argument:dropout': 4.9,
  'subtle_module:dropout': 3.7, 'subtle_operation:dropout': 2.1, zeros: 2.6}
input: {always: 0.8, 'argument:input': 4.6, input: 6.6, 'module:input': 6.1, 'operation:input': 1.9, 'passed:input': 5.4,
  'setting:input': 4.5, 'special:input': 6.5, 'start:input': 3.0, 'subtle_argument:input': 4.9, 'subtle_module:input': 3.7,
  'subtle_operation:input': 2.1}
kernel: {always: 1.2, 'argument:kernel': 4.6, gradient.behaviour: 0.8, gradient.rounding: 3.9, 'module:kernel': 6.1,
  norm: 0.8, 'operation:kernel': 1.9, 'passed:kernel': 5.4, same_operations: 2.2, 'setting:kernel': 4.5,
  size.rounding: 3.6, 'special:kernel': 6.5, 'start:kernel': 3.0, 'subtle_argument:kernel': 4.9, 'subtle_module:activation': 1.6,
  'subtle_module:attention': 1.6, 'subtle_module:block': 0.8, 'subtle_module:kernel': 3.7, 'subtle_module:normalisation': 1.3,
  'subtle_module:product': 1.9, 'subtle_operation:activation': 2.9, 'subtle_operation:added_table': 1.0,
  'subtle_operation:attention': 1.5, 'subtle_operation:block': 0.6, 'subtle_operation:dropout': 1.0, 'subtle_operation:kernel': 2.1,
  'subtle_operation:lookup': 0.8, 'subtle_operation:masking': 0.5, 'subtle_operation:normalisation': 0.6,
  'subtle_operation:product': 2.3}
masking: {'argument:attention': 0.4, 'argument:masking': 5.2, coarse: 1.0, decoding: 0.5, few_positions: 0.2,
  first_agrees: 2.4, last_agrees: 4.9, later: 0.5, mask: 3.5, may_drop: 0.3, 'module:attention': 2.5,
  'module:masking': 6.1, norm: 1.2, 'operation:added_table': 0.4, 'operation:masking': 2.8, 'passed:masking': 5.7,
  row_agrees: 0.8, 'setting:masking': 4.5, size.behaviour: 2.1, size.rounding: 0.6, 'special:masking': 7.4,
  'start:added_table': 0.4, 'start:attention': 0.2, 'start:masking': 3.8, stream: 1.7, 'subtle_argument:masking': 5.5,
  'subtle_module:masking': 3.7, 'subtle_operation:masking': 2.1, zeros: 1.5}
normalisation: {'argument:mode': 0.4, 'argument:normalisation': 4.6, coarse: 2.2, 'module:attention': 1.0,
  'module:block': 0.5, 'module:normalisation': 8.3, norm: 1.5, 'operation:added_table': 0.3, 'operation:normalisation': 2.4,
  'passed:normalisation': 5.4, proportional: 1.5, 'setting:mode': 0.4, 'setting:normalisation': 5.3, size.behaviour: 1.0,
  'special:normalisation': 6.5, 'start:added_table': 0.3, 'start:normalisation': 3.1, 'subtle_argument:normalisation': 4.9,
  'subtle_module:normalisation': 3.7, 'subtle_operation:normalisation': 2.2}
optimiser: {always: 0.8, 'argument:optimiser': 4.6, 'module:optimiser': 6.1, 'operation:optimiser': 1.9,
  'passed:optimiser': 5.4, 'setting:optimiser': 4.5, 'special:optimiser': 6.5, 'start:optimiser': 3.0,
  'subtle_argument:optimiser': 4.9, 'subtle_module:optimiser': 3.7, 'subtle_operation:optimiser': 2.1,
  updated: 6.4}
other: {always: 1.1, 'argument:other': 4.6, 'argument:product': 1.0, channels_agree: 0.2, coarse: 1.3,
  first_agrees: 0.9, gradient.behaviour: 3.4, gradient.rounding: 2.4, 'module:attention': 1.8, 'module:other': 6.1,
  'module:product': 5.2, norm: 1.3, 'operation:other': 1.9, 'passed:other': 5.4, 'setting:other': 4.5,
  size.behaviour: 2.4, 'special:other': 6.5, 'start:other': 3.0, 'start:product': 0.9, stream: 0.8, 'subtle_argument:other': 4.9,
  'subtle_module:attention': 1.5, 'subtle_module:other': 3.7, 'subtle_operation:other': 2.1}
position: {always: 0.8, 'argument:position': 4.6, coarse: 0.6, indices: 4.1, 'module:embedding': 1.8,
  'module:position': 6.1, 'operation:added_table': 1.6, 'operation:position': 2.0, 'operation:scale': 0.4,
  'passed:embedding': 0.7, 'passed:position': 6.9, 'setting:position': 4.5, size.behaviour: 4.3, 'special:position': 7.0,
  'start:added_table': 1.6, 'start:position': 3.1, 'start:scale': 0.4, 'subtle_argument:position': 4.9,
  'subtle_module:embedding': 1.2, 'subtle_module:position': 5.0, 'subtle_operation:position': 2.1, 'subtle_operation:scale': 0.9}
precision: {always: 1.3, 'argument:block': 0.4, 'argument:normalisation': 0.4, 'argument:precision': 4.6,
  coarse: 2.2, computed_type: 2.1, first_agrees: 0.7, gradient.behaviour: 1.3, gradient.precision: 4.1,
  'module:activation': 0.9, 'module:attention': 0.5, 'module:block': 0.9, 'module:embedding': 0.2, 'module:normalisation': 2.1,
  'module:precision': 6.1, 'module:product': 2.7, norm: 0.9, 'operation:precision': 2.2, 'passed:precision': 5.4,
  same_operations: 0.8, 'setting:precision': 4.5, size.precision: 4.6, 'special:precision': 6.5, 'start:precision': 3.2,
  'start:product': 1.5, 'subtle_argument:precision': 4.9, 'subtle_argument:product': 0.2, 'subtle_module:block': 0.6,
  'subtle_module:normalisation': 2.1, 'subtle_module:precision': 3.7, 'subtle_operation:precision': 3.7,
  type: 5.6, zeros: 1.8}
residual: {'argument:residual': 4.6, coarse: 1.9, 'module:block': 4.5, 'module:residual': 6.1, norm: 1.8,
  'operation:residual': 2.2, 'operation:scale': 2.3, 'passed:residual': 5.4, 'setting:residual': 4.5,
  size.behaviour: 1.1, size.precision: 0.4, size.rounding: 0.8, 'special:residual': 6.5, 'start:residual': 3.3,
  'start:scale': 2.3, stream: 4.7, 'subtle_argument:residual': 4.9, 'subtle_module:block': 1.3, 'subtle_module:residual': 3.7,
  'subtle_operation:residual': 2.1, 'subtle_operation:scale': 2.3}
scale: {always: 0.6, 'argument:scale': 5.6, coarse: 2.5, first_agrees: 3.1, gradient.behaviour: 0.8, 'module:attention': 2.0,
  'module:embedding': 0.9, 'module:position': 0.7, 'module:product': 1.6, 'module:scale': 6.1, norm: 1.3,
  'operation:scale': 1.9, 'passed:scale': 5.4, proportional: 6.5, same_operations: 1.1, 'setting:scale': 5.1,
  size.behaviour: 1.3, size.precision: 1.1, size.rounding: 0.4, 'special:scale': 6.5, 'start:attention': 0.4,
  'start:embedding': 0.3, 'start:product': 1.0, 'start:scale': 3.0, stream: 1.7, 'subtle_argument:scale': 5.4,
  'subtle_module:attention': 1.0, 'subtle_module:embedding': 1.7, 'subtle_module:product': 1.4, 'subtle_module:scale': 3.7,
  'subtle_operation:scale': 2.1}
weights: {always: 0.8, 'argument:weights': 4.6, 'module:weights': 6.1, 'operation:weights': 1.9, 'passed:weights': 5.4,
  'setting:weights': 4.5, 'special:weights': 6.5, 'start:weights': 3.0, 'subtle_argument:weights': 4.9,
  'subtle_module:weights': 3.7, 'subtle_operation:weights': 2.1, weights: 6.8}
