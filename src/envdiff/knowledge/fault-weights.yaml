# How much each sign speaks for each kind of fault, in log-odds. Written by
# `python -m benchmarks.mutations --write`. measure/trace/faults.py has the signs.
activation: {always: 0.6, 'argument:activation': 4.9, coarse: 2.3, 'lone:activation': 7.3, 'module:activation': 5.9,
  'module:block': 1.6, norm: 1.6, 'operation:activation': 3.7, 'operation:scale': 0.2, 'passed:activation': 4.9,
  'setting:activation': 5.0, size.behaviour: 1.9, size.precision: 3.2, size.rounding: 0.1, 'special:activation': 6.8,
  'start:activation': 2.8, 'start:scale': 0.2, 'subtle_argument:activation': 5.5, 'subtle_module:activation': 4.3,
  'subtle_operation:activation': 2.5, 'subtle_operation:residual': 3.0, 'unlike:activation': 0.2, zeros: 2.2}
cache: {'argument:cache': 4.8, decoding: 4.2, later: 4.2, 'lone:cache': 7.3, 'module:attention': 3.2,
  'module:cache': 4.5, norm: 0.8, 'operation:cache': 2.7, 'operation:lookup': 0.5, 'operation:scale': 1.9,
  'passed:cache': 4.9, proportional: 2.1, row_agrees: 0.3, same_operations: 0.2, 'setting:cache': 5.0,
  size.behaviour: 0.2, 'special:cache': 7.6, 'start:cache': 2.2, 'start:lookup': 0.5, 'start:scale': 1.8,
  stream: 1.2, 'subtle_argument:cache': 4.9, 'subtle_module:cache': 3.2, 'subtle_operation:cache': 2.5,
  'unlike:cache': 0.2}
dropout: {'argument:dropout': 5.2, 'lone:dropout': 7.3, may_drop: 2.3, 'module:attention': 3.0, 'module:dropout': 5.5,
  'operation:dropout': 2.9, 'passed:dropout': 4.9, random: 0.9, same_operations: 1.2, 'setting:dropout': 5.0,
  'setting:mode': 0.2, size.behaviour: 2.3, 'special:dropout': 6.8, 'start:attention': 0.3, 'start:dropout': 2.4,
  stream: 2.5, 'subtle_argument:dropout': 4.9, 'subtle_module:dropout': 3.2, 'subtle_operation:dropout': 2.5,
  'unlike:dropout': 0.2, zeros: 2.9}
input: {always: 0.9, 'argument:input': 4.8, input: 7.0, 'lone:input': 7.3, 'module:input': 4.5, 'operation:input': 2.7,
  'passed:input': 4.9, 'setting:input': 5.0, 'special:input': 6.8, 'start:input': 1.7, 'subtle_argument:input': 4.9,
  'subtle_module:input': 3.2, 'subtle_operation:input': 2.5, 'unlike:input': 0.2}
kernel: {always: 1.3, 'argument:kernel': 4.8, gradient.behaviour: 0.7, gradient.rounding: 4.1, 'lone:kernel': 7.3,
  'module:kernel': 4.5, norm: 0.6, 'operation:kernel': 2.7, 'passed:kernel': 4.9, same_operations: 2.6,
  'setting:kernel': 5.0, size.rounding: 3.9, 'special:kernel': 6.8, 'start:kernel': 1.7, 'subtle_argument:kernel': 4.9,
  'subtle_module:activation': 2.0, 'subtle_module:attention': 1.7, 'subtle_module:kernel': 3.2, 'subtle_module:normalisation': 1.5,
  'subtle_module:precision': 0.9, 'subtle_module:product': 1.6, 'subtle_operation:activation': 3.2, 'subtle_operation:added_table': 1.6,
  'subtle_operation:attention': 1.9, 'subtle_operation:kernel': 2.5, 'subtle_operation:lookup': 0.9, 'subtle_operation:masking': 0.5,
  'subtle_operation:normalisation': 1.1, 'subtle_operation:product': 2.8, 'unlike:kernel': 0.2}
masking: {'argument:attention': 0.3, 'argument:masking': 5.3, coarse: 1.1, decoding: 0.5, few_positions: 0.2,
  first_agrees: 2.3, last_agrees: 4.9, later: 0.5, 'lone:masking': 7.3, mask: 3.2, may_drop: 0.2, 'module:attention': 3.2,
  'module:masking': 4.5, norm: 1.2, 'operation:added_table': 0.4, 'operation:masking': 3.6, 'passed:masking': 5.3,
  row_agrees: 2.5, 'setting:masking': 5.0, size.behaviour: 2.3, size.rounding: 0.7, 'special:masking': 7.9,
  'start:added_table': 0.2, 'start:attention': 0.8, 'start:masking': 3.1, stream: 1.2, 'subtle_argument:masking': 5.6,
  'subtle_module:masking': 3.2, 'subtle_operation:masking': 2.5, 'unlike:masking': 0.2, zeros: 1.0}
normalisation: {'argument:mode': 0.5, 'argument:normalisation': 4.8, coarse: 2.2, 'lone:normalisation': 9.7,
  'module:attention': 1.0, 'module:block': 1.1, 'module:normalisation': 7.7, 'module:product': 0.6, 'moved:attention': 1.1,
  'moved:product': 0.2, norm: 1.3, 'operation:added_table': 0.5, 'operation:normalisation': 3.1, 'passed:normalisation': 4.9,
  proportional: 1.9, 'setting:mode': 0.5, 'setting:normalisation': 6.0, size.behaviour: 1.5, 'special:normalisation': 6.8,
  'start:added_table': 0.2, 'start:normalisation': 2.0, stream: 0.6, 'subtle_argument:normalisation': 4.9,
  'subtle_module:normalisation': 3.4, 'subtle_module:product': 1.0, 'subtle_operation:normalisation': 2.6,
  'unlike:normalisation': 0.2}
optimiser: {always: 0.9, 'argument:optimiser': 4.8, 'lone:optimiser': 7.3, 'module:optimiser': 4.5, 'operation:optimiser': 2.7,
  'passed:optimiser': 4.9, 'setting:optimiser': 5.0, 'special:optimiser': 6.8, 'start:optimiser': 1.7,
  'subtle_argument:optimiser': 4.9, 'subtle_module:optimiser': 3.2, 'subtle_operation:optimiser': 2.5,
  'unlike:optimiser': 0.2, updated: 6.8}
other: {always: 1.2, 'argument:other': 4.8, 'argument:product': 1.1, channels_agree: 0.1, coarse: 1.2,
  first_agrees: 1.0, gradient.behaviour: 3.9, gradient.rounding: 2.9, 'lone:other': 7.3, 'module:attention': 2.0,
  'module:other': 4.5, 'module:precision': 2.1, 'module:product': 4.7, norm: 0.6, 'operation:other': 2.7,
  'passed:other': 4.9, 'setting:other': 5.0, size.behaviour: 2.9, 'special:other': 6.8, 'start:other': 1.7,
  'start:product': 1.4, 'start:scale': 1.4, 'subtle_argument:other': 4.9, 'subtle_module:attention': 1.5,
  'subtle_module:other': 3.2, 'subtle_operation:other': 2.5, 'unlike:other': 0.2}
position: {always: 1.1, angles: 3.6, 'argument:position': 4.8, coarse: 2.2, decoding: 0.6, first_agrees: 3.6,
  indices: 4.2, later: 0.6, 'lone:position': 7.3, 'module:embedding': 2.2, 'module:position': 4.5, 'operation:added_table': 0.8,
  'operation:position': 3.3, 'operation:scale': 1.2, 'passed:embedding': 0.7, 'passed:position': 6.2,
  'setting:position': 5.0, size.behaviour: 3.3, size.precision: 2.2, size.rounding: 0.6, 'special:position': 7.3,
  'start:added_table': 3.4, 'start:position': 2.3, 'start:scale': 0.9, 'subtle_argument:position': 4.9,
  'subtle_module:embedding': 0.4, 'subtle_module:position': 3.8, 'subtle_operation:position': 3.8, 'subtle_operation:scale': 2.3,
  'unlike:position': 0.3, zeros: 0.4}
precision: {always: 1.2, 'argument:normalisation': 0.5, 'argument:precision': 4.8, coarse: 2.5, computed_type: 2.2,
  first_agrees: 0.1, gradient.behaviour: 1.7, gradient.precision: 4.5, 'lone:precision': 7.3, 'module:activation': 0.7,
  'module:attention': 0.8, 'module:block': 0.1, 'module:embedding': 0.6, 'module:normalisation': 2.1,
  'module:precision': 4.5, 'module:product': 2.5, norm: 0.7, 'operation:precision': 3.3, 'passed:precision': 4.9,
  same_operations: 0.8, 'setting:precision': 5.0, size.precision: 4.9, 'special:precision': 6.8, 'start:precision': 2.3,
  'start:product': 1.7, 'subtle_argument:normalisation': 0.3, 'subtle_argument:precision': 4.9, 'subtle_argument:product': 0.1,
  'subtle_module:block': 0.2, 'subtle_module:normalisation': 2.9, 'subtle_module:precision': 3.2, 'subtle_module:product': 0.5,
  'subtle_operation:precision': 4.1, type: 6.1, 'unlike:precision': 0.2, zeros: 2.9}
residual: {always: 0.2, 'argument:residual': 4.8, coarse: 1.9, 'lone:residual': 7.3, 'module:block': 4.4,
  'module:product': 0.7, 'module:residual': 4.5, norm: 1.5, 'operation:residual': 3.0, 'operation:scale': 2.3,
  'passed:residual': 4.9, 'setting:residual': 5.0, size.behaviour: 1.1, size.precision: 0.7, size.rounding: 0.8,
  'special:residual': 6.8, 'start:residual': 2.7, 'start:scale': 2.1, stream: 4.6, 'subtle_argument:residual': 4.9,
  'subtle_module:block': 3.3, 'subtle_module:product': 0.7, 'subtle_module:residual': 3.2, 'subtle_operation:residual': 2.5,
  'subtle_operation:scale': 2.3, 'unlike:residual': 0.2}
scale: {always: 0.8, 'argument:scale': 6.2, coarse: 2.4, first_agrees: 3.0, gradient.behaviour: 1.0, 'lone:scale': 7.3,
  'module:attention': 2.6, 'module:embedding': 1.0, 'module:position': 1.1, 'module:precision': 0.9, 'module:product': 1.2,
  'module:scale': 4.5, norm: 1.0, 'operation:scale': 2.7, 'passed:scale': 4.9, proportional: 6.6, same_operations: 1.2,
  'setting:scale': 5.7, size.behaviour: 1.6, size.precision: 1.3, size.rounding: 0.2, 'special:scale': 6.8,
  'start:attention': 0.2, 'start:embedding': 0.3, 'start:product': 1.2, 'start:scale': 1.7, stream: 1.1,
  'subtle_argument:scale': 5.6, 'subtle_module:attention': 1.5, 'subtle_module:embedding': 2.4, 'subtle_module:product': 1.3,
  'subtle_module:scale': 3.2, 'subtle_operation:scale': 2.5, 'unlike:scale': 0.2}
weights: {always: 0.9, 'argument:weights': 4.8, 'lone:weights': 7.3, 'module:weights': 4.5, 'operation:weights': 2.7,
  'passed:weights': 4.9, 'setting:weights': 5.0, 'special:weights': 6.8, 'start:weights': 1.7, 'subtle_argument:weights': 4.9,
  'subtle_module:weights': 3.2, 'subtle_operation:weights': 2.5, 'unlike:weights': 0.2, weights: 7.1}
