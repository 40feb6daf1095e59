# Compilers, solvers and the libraries of particular sciences.

- id: numba-svml
  when: {library.intel-cmplr-lib-rt: present}
  given: {package.numba: "<0.62"}
  strength: common
  effect: rounding
  why: Numba takes exp, log and sin from Intel's SVML wherever it finds that library, and from libm elsewhere.
  next: Set NUMBA_DISABLE_INTEL_SVML=1 on both sides.
  source: https://github.com/numba/numba/blob/main/docs/source/user/performance-tips.rst

- id: cvxpy-1-5-default-solver
  when: {package.cvxpy: ">=1.5"}
  strength: common
  effect: behaviour
  why: CVXPY defaults to Clarabel from 1.5 where it used ECOS before, and the two stop at other points.
  next: Pass solver to solve().
  source: https://github.com/cvxpy/cvxpy/blob/master/doc/source/updates/index.rst

- id: cvxpy-prefers-mosek
  when: {package.mosek: present}
  given: {package.cvxpy: present}
  strength: common
  effect: behaviour
  why: CVXPY picks MOSEK ahead of its bundled solvers whenever it is installed.
  next: Pass solver to solve().
  source: https://github.com/cvxpy/cvxpy/blob/master/cvxpy/reductions/solvers/defines.py

- id: astropy-4-constants
  when: {package.astropy: ">=4.0"}
  strength: common
  effect: precision
  why: Physical constants, and units built on them, follow CODATA 2018 from Astropy 4 and an earlier edition before.
  next: Choose one edition with astropy.physical_constants.set before importing units.
  source: https://github.com/astropy/astropy/blob/main/CHANGES.rst

- id: astropy-8-constants
  when: {package.astropy: ">=8.0"}
  strength: common
  effect: precision
  why: Physical constants, and units built on them, follow CODATA 2022 from Astropy 8 and an earlier edition before.
  next: Choose one edition with astropy.physical_constants.set before importing units.
  source: https://github.com/astropy/astropy/blob/main/CHANGES.rst

- id: astropy-bottleneck
  when: {package.bottleneck: present}
  given: {package.astropy: "<7.0"}
  calls: ["sigma_clip*", SigmaClip]
  strength: narrow
  effect: precision
  why: Astropy before 7 hands sigma clipping to Bottleneck when it is installed, which is inaccurate on large float32 arrays.
  next: Cast the data to float64, or use astropy 7 or later.
  source: https://github.com/astropy/astropy/blob/main/CHANGES.rst

- id: networkx-2-6-pagerank
  when: {package.networkx: ">=2.6"}
  calls: [pagerank]
  strength: narrow
  effect: rounding
  why: pagerank runs on SciPy's sparse matrices from NetworkX 2.6, and in pure Python before.
  next: Run both sides on one side of networkx 2.6.
  source: https://github.com/networkx/networkx/blob/main/doc/release/release_2.6.rst

- id: rdkit-2024-03-conformers
  when: {package.rdkit: ">=2024.3"}
  calls: ["Embed*"]
  strength: common
  effect: behaviour
  why: Conformers are embedded with ETKDGv3 by default from RDKit 2024.03, and with the first ETKDG before.
  next: Pass an explicit parameter object, such as ETKDGv3(), to EmbedMolecule.
  source: https://github.com/rdkit/rdkit/blob/master/ReleaseNotes.md

- id: scanpy-1-5-sparse-pca
  when: {package.scanpy: ">=1.5"}
  calls: [pca, neighbors]
  strength: common
  effect: behaviour
  why: PCA of sparse matrices is different code on either side of Scanpy 1.5, and neighbours and clusters follow from it.
  next: Share the computed X_pca between the sides.
  source: https://github.com/scverse/scanpy/blob/main/docs/release-notes/1.5.0.md
