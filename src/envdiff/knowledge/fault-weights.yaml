# How much each sign speaks for each kind of fault, in log-odds. Written by
# `python -m benchmarks.mutations --write`. measure/trace/faults.py has the signs.
activation: {always: 0.5, 'argument:activation': 4.9, 'given:activation': 6.9, 'module:activation': 7.4,
  'module:block': 1.8, norm: 0.6, 'operation:activation': 3.1, 'operation:scale': 0.2, 'passed:activation': 4.1,
  'setting:activation': 4.3, size.behaviour: 1.2, size.precision: 2.0, size.rounding: 0.7, 'start:activation': 4.1,
  'stored:activation': 5.4, 'subtle_argument:activation': 4.4, 'subtle_module:activation': 2.5, 'subtle_operation:activation': 2.1,
  'subtle_operation:residual': 1.4, 'subtle_operation:scale': 0.9, 'unlike:activation': 0.2, zeros: 2.0}
cache: {'argument:cache': 4.9, decoding: 2.9, 'given:cache': 8.1, input: 0.5, later: 2.9, 'module:attention': 1.4,
  'module:cache': 6.8, norm: 0.1, 'operation:cache': 2.2, 'passed:cache': 4.1, row_agrees: 0.8, same_operations: 0.3,
  'setting:cache': 4.3, size.behaviour: 0.3, 'start:cache': 3.4, 'stored:cache': 5.4, 'subtle_argument:cache': 4.1,
  'subtle_module:cache': 2.4, 'subtle_operation:cache': 2.0, 'unlike:cache': 0.2}
dropout: {'argument:dropout': 5.5, channels_agree: 0.7, 'given:dropout': 6.9, 'module:attention': 2.8,
  'module:dropout': 7.0, 'operation:dropout': 2.2, 'passed:dropout': 4.1, random: 0.5, same_operations: 0.6,
  'setting:dropout': 4.3, size.behaviour: 1.9, 'start:attention': 1.3, 'start:dropout': 4.0, 'stored:dropout': 5.4,
  'subtle_argument:dropout': 4.1, 'subtle_module:dropout': 2.4, 'subtle_operation:dropout': 2.0, 'unlike:dropout': 0.2,
  zeros: 1.9}
input: {always: 0.6, 'argument:input': 4.9, 'given:input': 6.9, input: 5.7, 'module:input': 6.8, 'operation:input': 2.2,
  'passed:input': 4.1, 'setting:input': 4.3, 'start:input': 3.4, 'stored:input': 5.4, 'subtle_argument:input': 4.1,
  'subtle_module:input': 2.4, 'subtle_operation:input': 2.0, 'unlike:input': 0.2}
kernel: {always: 0.8, 'argument:kernel': 4.9, 'given:kernel': 6.9, gradient.rounding: 3.5, 'module:kernel': 6.8,
  'operation:kernel': 2.2, 'passed:kernel': 4.1, same_operations: 2.1, 'setting:kernel': 4.3, size.rounding: 3.2,
  'start:kernel': 3.4, 'stored:kernel': 5.4, 'subtle_argument:kernel': 4.1, 'subtle_module:activation': 1.6,
  'subtle_module:attention': 1.7, 'subtle_module:block': 0.1, 'subtle_module:kernel': 2.4, 'subtle_module:normalisation': 1.7,
  'subtle_module:product': 1.3, 'subtle_operation:activation': 2.2, 'subtle_operation:attention': 1.5,
  'subtle_operation:block': 1.4, 'subtle_operation:dropout': 1.1, 'subtle_operation:kernel': 2.0, 'subtle_operation:lookup': 1.0,
  'subtle_operation:masking': 0.4, 'subtle_operation:normalisation': 1.4, 'subtle_operation:product': 1.5,
  'subtle_operation:residual': 0.3, 'unlike:kernel': 0.2}
masking: {'argument:masking': 5.2, decoding: 0.2, few_positions: 0.1, first_agrees: 1.3, 'given:attention': 1.1,
  'given:masking': 8.0, input: 0.4, last_agrees: 4.2, later: 0.2, 'module:attention': 2.3, 'module:masking': 6.8,
  norm: 0.9, 'operation:masking': 2.5, 'operation:residual': 0.2, 'passed:masking': 4.8, random: 0.7,
  row_agrees: 1.3, 'setting:masking': 4.3, size.behaviour: 1.6, 'start:attention': 1.2, 'start:masking': 3.7,
  'start:scale': 1.0, 'stored:masking': 5.4, 'subtle_argument:masking': 4.1, 'subtle_module:masking': 2.4,
  'subtle_operation:masking': 2.0, 'unlike:masking': 0.2, zeros: 2.0}
normalisation: {'argument:normalisation': 4.9, 'given:normalisation': 6.9, 'module:attention': 0.4, 'module:block': 0.3,
  'module:normalisation': 8.4, norm: 0.8, 'operation:normalisation': 2.4, 'operation:scale': 0.5, 'passed:normalisation': 4.1,
  proportional: 0.5, 'setting:normalisation': 5.0, size.behaviour: 0.7, 'start:normalisation': 3.4, 'stored:normalisation': 5.4,
  'subtle_argument:normalisation': 4.2, 'subtle_module:block': 0.5, 'subtle_module:normalisation': 3.1,
  'subtle_operation:block': 0.4, 'subtle_operation:normalisation': 2.4, 'subtle_operation:scale': 0.2,
  'unlike:normalisation': 0.2}
optimiser: {always: 0.5, 'argument:optimiser': 4.9, 'given:optimiser': 6.9, 'module:optimiser': 6.8, 'operation:optimiser': 2.2,
  'passed:optimiser': 4.1, 'setting:optimiser': 4.3, 'start:optimiser': 3.4, 'stored:optimiser': 5.4,
  'subtle_argument:optimiser': 4.1, 'subtle_module:optimiser': 2.4, 'subtle_operation:optimiser': 2.0,
  'unlike:optimiser': 0.2, updated: 5.9}
other: {always: 0.7, 'argument:other': 4.9, 'argument:product': 0.7, first_agrees: 1.5, 'given:other': 6.9,
  gradient.behaviour: 3.8, gradient.rounding: 2.2, 'module:attention': 1.1, 'module:other': 6.8, 'module:product': 4.1,
  norm: 0.4, 'operation:other': 2.2, 'passed:other': 4.1, same_operations: 0.3, 'setting:other': 4.3,
  size.behaviour: 2.6, 'start:other': 3.4, 'start:product': 1.7, 'stored:other': 5.4, 'subtle_argument:other': 4.1,
  'subtle_module:other': 2.4, 'subtle_operation:other': 2.0, 'unlike:other': 0.2}
position: {always: 0.3, 'argument:lookup': 0.3, 'argument:position': 4.9, 'given:position': 6.9, 'module:embedding': 1.8,
  'module:position': 6.8, norm: 1.2, 'operation:position': 2.2, 'operation:residual': 2.2, 'operation:scale': 1.1,
  'passed:embedding': 0.4, 'passed:position': 4.7, proportional: 2.6, 'setting:position': 4.3, size.behaviour: 3.1,
  'start:cache': 2.1, 'start:lookup': 0.3, 'start:position': 3.9, 'stored:position': 7.2, 'subtle_argument:position': 4.1,
  'subtle_module:position': 2.4, 'subtle_operation:position': 2.0, 'unlike:position': 0.2, weights: 0.7,
  zeros: 0.5}
precision: {always: 1.1, 'argument:precision': 4.9, computed_type: 2.1, first_agrees: 0.7, 'given:precision': 6.9,
  gradient.precision: 3.6, input: 0.4, 'module:block': 0.7, 'module:normalisation': 2.2, 'module:precision': 6.8,
  'module:product': 2.0, 'operation:block': 0.4, 'operation:normalisation': 0.1, 'operation:precision': 2.4,
  'passed:precision': 4.1, same_operations: 0.6, 'setting:precision': 4.3, size.precision: 4.2, size.rounding: 0.7,
  'start:block': 0.4, 'start:normalisation': 0.4, 'start:precision': 3.6, 'start:product': 1.8, 'stored:position': 1.2,
  'stored:precision': 5.4, 'subtle_argument:precision': 4.1, 'subtle_module:block': 0.5, 'subtle_module:normalisation': 1.7,
  'subtle_module:precision': 2.4, 'subtle_module:product': 0.9, 'subtle_operation:precision': 3.4, 'subtle_operation:product': 0.3,
  type: 6.9, 'unlike:precision': 0.2, weights: 1.0}
residual: {always: 0.7, 'argument:residual': 4.9, 'given:residual': 6.9, 'module:block': 4.0, 'module:residual': 6.8,
  norm: 0.3, 'operation:residual': 3.3, 'operation:scale': 3.4, 'passed:residual': 4.1, 'setting:residual': 4.3,
  size.behaviour: 2.6, size.precision: 1.1, size.rounding: 0.9, 'start:residual': 3.4, 'stored:residual': 5.4,
  'subtle_argument:residual': 4.1, 'subtle_module:block': 1.5, 'subtle_module:residual': 2.4, 'subtle_operation:residual': 2.0,
  'subtle_operation:scale': 2.0, 'unlike:residual': 0.2}
scale: {always: 0.4, 'argument:scale': 5.8, first_agrees: 3.1, 'given:scale': 6.9, gradient.behaviour: 1.1,
  'module:attention': 1.7, 'module:embedding': 2.5, 'module:precision': 0.5, 'module:product': 2.3, 'module:scale': 6.8,
  norm: 1.2, 'operation:scale': 2.2, 'passed:scale': 4.1, proportional: 5.3, same_operations: 1.1, 'setting:scale': 5.0,
  size.behaviour: 0.5, size.precision: 0.5, size.rounding: 1.0, 'start:embedding': 0.3, 'start:masking': 1.6,
  'start:product': 0.5, 'start:scale': 3.4, 'stored:scale': 5.4, 'subtle_argument:scale': 5.2, 'subtle_module:attention': 1.1,
  'subtle_module:product': 1.8, 'subtle_module:scale': 2.4, 'subtle_operation:scale': 2.0, 'unlike:scale': 0.2}
weights: {always: 0.6, 'argument:weights': 4.9, 'given:weights': 6.9, 'module:weights': 6.8, 'operation:weights': 2.2,
  'passed:weights': 4.1, 'setting:weights': 4.3, 'start:weights': 3.4, 'stored:weights': 5.4, 'subtle_argument:weights': 4.1,
  'subtle_module:weights': 2.4, 'subtle_operation:weights': 2.0, 'unlike:weights': 0.2, weights: 5.8}
