# SciPy's releases. Most boundaries are solvers rewritten from Fortran.

- id: scipy-1-4-fft
  when: {package.scipy: ">=1.4"}
  calls: [fftpack]
  strength: narrow
  effect: rounding
  why: scipy.fftpack runs on pocketfft from SciPy 1.4 and on FFTPACK before, and the two round differently.
  next: Run both sides on one side of scipy 1.4.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.4.0-notes.rst

- id: scipy-1-5-finite-differences
  when: {package.scipy: ">=1.5"}
  calls: [minimize, "fmin*"]
  strength: narrow
  effect: behaviour
  why: minimize estimates gradients with other finite-difference code on either side of SciPy 1.5, notably near bounds.
  next: Pass an exact gradient as jac, or run both sides on one side of scipy 1.5.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.5.0-notes.rst

- id: scipy-1-6-ndimage-edges
  when: {package.scipy: ">=1.6"}
  calls: [zoom, rotate, shift, map_coordinates]
  strength: narrow
  effect: behaviour
  why: ndimage's zoom, rotate, shift and map_coordinates treat image edges differently on either side of SciPy 1.6.
  next: Run both sides on one side of scipy 1.6.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.6.0-notes.rst

- id: scipy-1-7-stats
  when: {package.scipy: ">=1.7"}
  calls: [mannwhitneyu, beta, binom, nbinom]
  strength: narrow
  effect: behaviour
  why: mannwhitneyu has other defaults, and beta, binom and nbinom another backend, on either side of SciPy 1.7.
  next: Pass alternative to mannwhitneyu, or run both sides on one side of scipy 1.7.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.7.0-notes.rst

- id: scipy-1-9-linprog
  when: {package.scipy: ">=1.9"}
  calls: [linprog]
  strength: narrow
  effect: behaviour
  why: linprog defaults to HiGHS from SciPy 1.9 and to an interior-point method before, and they can pick other optima.
  next: Pass method to linprog.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.9.0-notes.rst

- id: scipy-1-12-iterative-solvers
  when: {package.scipy: ">=1.12"}
  calls: [nnls, cg, gmres, bicgstab, qmr]
  strength: narrow
  effect: rounding
  why: nnls and the sparse solvers cg, gmres, bicgstab and qmr are different code on either side of SciPy 1.12.
  next: Tighten the solver's tolerance and see whether the two sides converge.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.12.0-notes.rst

- id: scipy-1-13-special
  when: {package.scipy: ">=1.13"}
  calls: [special]
  strength: narrow
  effect: rounding
  why: Bessel functions, many distribution functions and others in scipy.special are Fortran before 1.13 and C ports after.
  next: Run both sides on one side of scipy 1.13.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.13.0-notes.rst

- id: scipy-1-15-optimisers
  when: {package.scipy: ">=1.15"}
  calls: [minimize, fmin_l_bfgs_b, curve_fit, fsolve, leastsq, root, "*quad"]
  strength: common
  effect: rounding
  why: L-BFGS-B, MINPACK (curve_fit, fsolve) and QUADPACK are Fortran before SciPy 1.15 and C ports after.
  next: Tighten the optimiser's tolerance, or run both sides on one side of scipy 1.15.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.15.0-notes.rst

- id: scipy-1-15-median-filter
  when: {package.scipy: ">=1.15,<1.15.2"}
  fault: true
  calls: [medfilt, median_filter]
  strength: narrow
  effect: behaviour
  why: SciPy 1.15.0 and 1.15.1 can return wrong values from medfilt and ndimage.median_filter.
  next: Use scipy 1.15.2 or later.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.15.2-notes.rst

- id: scipy-1-16-constrained-solvers
  when: {package.scipy: ">=1.16"}
  calls: [minimize, fmin_cobyla, fmin_slsqp, nnls, sqrtm]
  strength: narrow
  effect: behaviour
  why: COBYLA, SLSQP, nnls and sqrtm are different implementations on either side of SciPy 1.16.
  next: Run both sides on one side of scipy 1.16.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.16.0-notes.rst

- id: scipy-1-17-arpack-and-odes
  when: {package.scipy: ">=1.17"}
  calls: [eigs, eigsh, svds, ode, odeint, solve_ivp]
  strength: common
  effect: rounding
  why: ARPACK (eigsh, svds), its random start and the LSODA and VODE integrators differ on either side of SciPy 1.17.
  next: Pass v0 to eigsh and svds, or run both sides on one side of scipy 1.17.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.17.0-notes.rst

- id: scipy-1-18-fft
  when: {package.scipy: ">=1.18"}
  calls: ["fft*", "*Spline", "spl*", lu, det]
  strength: narrow
  effect: rounding
  why: The FFT backend, FITPACK's splines, lu and det are different code on either side of SciPy 1.18.
  next: Run both sides on one side of scipy 1.18.
  source: https://github.com/scipy/scipy/blob/main/doc/source/release/1.18.0-notes.rst
