# Audio and video decoding, resampling and features.

- id: librosa-0-7-decoder
  when: {package.librosa: ">=0.7"}
  calls: [load]
  strength: common
  effect: precision
  why: librosa.load decodes with soundfile from 0.7, and with audioread before.
  next: Run both sides on one side of librosa 0.7.
  source: https://github.com/librosa/librosa/blob/main/docs/changelog.rst

- id: librosa-0-9-padding
  when: {package.librosa: ">=0.9"}
  calls: ["*stft", "*cqt", feature, onset, beat]
  strength: broad
  effect: behaviour
  why: stft and the features built on it pad with zeros from librosa 0.9 and by reflection before, so edge frames differ.
  next: Pass pad_mode to stft, melspectrogram and mfcc.
  source: https://github.com/librosa/librosa/blob/main/docs/changelog.rst

- id: librosa-0-10-resampler
  when: {package.librosa: ">=0.10"}
  calls: [load, resample]
  strength: broad
  effect: precision
  why: load and resample default to soxr_hq from librosa 0.10, and to kaiser_best before.
  next: Pass res_type, or load with sr=None.
  source: https://github.com/librosa/librosa/blob/main/docs/changelog.rst

- id: librosa-0-11-fft
  when: {package.librosa: ">=0.11"}
  strength: common
  effect: rounding
  why: librosa takes its FFT from SciPy from 0.11, and from NumPy before.
  next: Run both sides on one side of librosa 0.11.
  source: https://github.com/librosa/librosa/blob/main/docs/changelog.rst

- id: resampy-0-3-filters
  when: {package.resampy: ">=0.3"}
  strength: broad
  effect: precision
  why: The kaiser_best and kaiser_fast filters have other coefficients on either side of resampy 0.3.
  next: Run both sides on one side of resampy 0.3.
  source: https://github.com/bmcfee/resampy/blob/main/docs/changes.rst

- id: soundfile-0-12-mp3
  when: {package.soundfile: ">=0.12"}
  strength: common
  effect: precision
  why: soundfile's Linux wheels read MP3 from 0.12; before that, loaders fall back on another decoder, which gives other samples.
  next: Convert the files to WAV or FLAC once.
  source: https://github.com/bastibe/python-soundfile/blob/master/README.rst

- id: soundfile-0-12-bundled-library
  when: {package.soundfile: ">=0.12"}
  strength: narrow
  effect: precision
  why: soundfile prefers its bundled libsndfile from 0.12, and the system's before, so lossy files may meet another decoder.
  next: Compare soundfile.__libsndfile_version__ on the two sides.
  source: https://github.com/bastibe/python-soundfile/blob/master/README.rst

- id: ffmpeg-release
  changed: [library.ffmpeg]
  step: major
  strength: narrow
  effect: precision
  why: Major releases of FFmpeg can decode the same file to slightly different frames.
  next: Decode once and store the frames or samples losslessly.
  source: https://github.com/menpo/menpo/issues/804
