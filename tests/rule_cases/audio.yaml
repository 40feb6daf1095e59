librosa-0-7-decoder:
  match: {package.librosa: ["0.6.3", "0.7.0"]}
  miss: {package.librosa: ["0.7.0", "0.8.1"]}
librosa-0-9-padding:
  match: {package.librosa: ["0.8.1", "0.9.0"]}
  miss: {package.librosa: ["0.9.0", "0.9.2"]}
librosa-0-10-resampler:
  match: {package.librosa: ["0.9.2", "0.10.0"]}
  miss: {package.librosa: ["0.10.0", "0.10.2"]}
librosa-0-11-fft:
  match: {package.librosa: ["0.10.2", "0.11.0"]}
  miss: {package.librosa: ["0.10.1", "0.10.2"]}
resampy-0-3-filters:
  match: {package.resampy: ["0.2.2", "0.3.0"]}
  miss: {package.resampy: ["0.3.0", "0.4.3"]}
soundfile-0-12-mp3:
  match: {package.soundfile: ["0.11.0", "0.12.0"]}
  miss: {package.soundfile: ["0.10.3.post1", "0.11.0"]}
soundfile-0-12-bundled-library:
  match: {package.soundfile: ["0.11.0", "0.12.0"]}
  miss: {package.soundfile: ["0.12.0", "0.13.1"]}
ffmpeg-release:
  match: {library.ffmpeg: ["4.4.2", "6.1.1"]}
  miss: {library.ffmpeg: ["6.1.1", "6.1.2"]}
