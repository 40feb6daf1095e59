# scikit-learn, and libraries with its kind of estimator.

- id: sklearn-0-22-defaults
  when: {package.scikit-learn: ">=0.22"}
  calls: [LogisticRegression]
  strength: common
  effect: behaviour
  why: LogisticRegression defaults to lbfgs from scikit-learn 0.22, and to liblinear before.
  next: Pass solver, or run both sides on one side of scikit-learn 0.22.
  source: https://github.com/scikit-learn/scikit-learn/blob/1.9.1/sklearn/linear_model/_logistic.py

- id: sklearn-0-22-stratified-folds
  when: {package.scikit-learn: ">=0.22"}
  calls: [StratifiedKFold, "cross_val*", "*CV"]
  strength: common
  effect: behaviour
  why: StratifiedKFold, and so a classifier's integer cv, splits differently on either side of scikit-learn 0.22.
  next: Save the fold indices on one side and pass them as cv on the other.
  source: https://github.com/scikit-learn/scikit-learn/blob/24a50e59d2faa53ea68c179aa855e7c33fa06d15/doc/whats_new/v0.22.rst

- id: sklearn-0-24-kmeans
  when: {package.scikit-learn: ">=0.24"}
  calls: [KMeans]
  strength: narrow
  effect: behaviour
  why: KMeans can find other centroids from one random_state on either side of scikit-learn 0.24.
  next: Pass the starting centroids as init.
  source: https://github.com/scikit-learn/scikit-learn/issues/19990

- id: sklearn-1-1-kmeans-algorithm
  when: {package.scikit-learn: ">=1.1"}
  calls: [KMeans]
  strength: narrow
  effect: rounding
  why: KMeans defaults to Lloyd's algorithm from scikit-learn 1.1 and to Elkan's before, which round differently.
  next: Pass algorithm="elkan" to KMeans on both sides.
  source: https://github.com/scikit-learn/scikit-learn/blob/main/doc/whats_new/v1.1.rst

- id: sklearn-1-2-tsne
  when: {package.scikit-learn: ">=1.2"}
  calls: [TSNE]
  strength: narrow
  effect: behaviour
  why: TSNE has another default start and learning rate on either side of scikit-learn 1.2.
  next: Pass init and learning_rate to TSNE.
  source: https://github.com/scikit-learn/scikit-learn/issues/24776

- id: sklearn-1-3-kmeans-seeding
  when: {package.scikit-learn: ">=1.3"}
  calls: ["*KMeans", k_means, kmeans_plusplus, "*GaussianMixture"]
  strength: common
  effect: behaviour
  why: KMeans, and so GaussianMixture, starts from other centroids for one seed on either side of scikit-learn 1.3.
  next: Pass the starting centroids as init, or run both sides on one side of scikit-learn 1.3.
  source: https://github.com/scikit-learn/scikit-learn/issues/27991

- id: sklearn-1-4-kmeans-restarts
  when: {package.scikit-learn: ">=1.4"}
  calls: ["*KMeans", k_means]
  strength: common
  effect: behaviour
  why: KMeans by default tries one start from scikit-learn 1.4, and keeps the best of ten before.
  next: Pass n_init to KMeans.
  source: https://github.com/scikit-learn/scikit-learn/discussions/25016

- id: sklearn-1-4-logistic-stopping
  when: {package.scikit-learn: ">=1.4"}
  calls: ["LogisticRegression*"]
  strength: common
  effect: behaviour
  why: LogisticRegression scales its loss differently on either side of scikit-learn 1.4, so lbfgs stops at other coefficients.
  next: Lower tol to 1e-8 and see whether the two sides converge.
  source: https://github.com/scikit-learn/scikit-learn/issues/28700

- id: sklearn-1-5-pca
  when: {package.scikit-learn: ">=1.5"}
  calls: ["*PCA", TruncatedSVD]
  strength: common
  effect: behaviour
  why: PCA and TruncatedSVD choose component signs, and PCA its solver, by other rules on either side of scikit-learn 1.5.
  next: Pass svd_solver="full" and compare the components up to sign.
  source: https://github.com/scikit-learn/scikit-learn/blob/main/doc/whats_new/v1.5.rst

- id: sklearn-intelex
  when: {package.scikit-learn-intelex: present}
  given: {package.scikit-learn: present}
  calls: [sklearnex]
  strength: narrow
  effect: behaviour
  why: Where a job calls patch_sklearn, Intel's extension swaps in forests, SVMs and other estimators that fit other models.
  next: Remove scikit-learn-intelex, or call sklearnex.unpatch_sklearn().
  source: https://github.com/uxlfoundation/scikit-learn-intelex/issues/1916

- id: umap-numba-release
  changed: [package.numba]
  step: minor
  given: {package.umap-learn: present}
  calls: [UMAP, umap]
  strength: narrow
  effect: behaviour
  why: UMAP's seeded embedding depends on the code that Numba generates, which varies by release.
  next: Pin numba and llvmlite along with umap-learn.
  source: https://github.com/lmcinnes/umap/issues/153

- id: umap-0-5-neighbours
  when: {package.umap-learn: ">=0.5"}
  strength: common
  effect: behaviour
  why: UMAP depends on PyNNDescent for its neighbour search from 0.5, and has a search of its own before.
  next: Run both sides on one side of umap-learn 0.5.
  source: https://github.com/lmcinnes/umap/blob/master/doc/release_notes.rst
