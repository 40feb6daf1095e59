# Image decoding and resizing.

- id: pillow-7-resampling
  when: {package.pillow: ">=7.0"}
  calls: [resize]
  strength: common
  effect: behaviour
  why: resize defaults to bicubic from Pillow 7, and to nearest neighbour before.
  next: Pass resample to resize.
  source: https://github.com/python-pillow/Pillow/blob/main/docs/releasenotes/7.0.0.rst

- id: pillow-9-jpeg-decoder
  when: {package.pillow: ">=9.0"}
  calls: [open, imread, ImageFolder]
  strength: common
  effect: precision
  why: Pillow's Linux and macOS wheels decode JPEG with libjpeg-turbo from 9.0 and with libjpeg before, giving other pixels.
  next: Decode the images once and store them as PNG, or run both sides on one side of pillow 9.
  source: https://github.com/python-pillow/Pillow/blob/main/docs/releasenotes/9.0.0.rst

- id: pillow-10-3-sixteen-bit-png
  when: {package.pillow: ">=10.3"}
  calls: [open, imread]
  strength: narrow
  effect: behaviour
  why: 16-bit greyscale PNG files open in mode I;16 from Pillow 10.3, and in the 32-bit mode I before.
  next: Call convert("I") after opening.
  source: https://github.com/python-pillow/Pillow/blob/main/CHANGES.rst

- id: pillow-11-sixteen-bit-resize
  when: {package.pillow: ">=11.0"}
  calls: [resize]
  strength: narrow
  effect: behaviour
  why: 16-bit images are resized with bicubic by default from Pillow 11, and with nearest neighbour before.
  next: Pass resample to resize.
  source: https://github.com/python-pillow/Pillow/blob/main/docs/releasenotes/11.0.0.rst

- id: pillow-conda-build
  when: {build.pillow.conda: present}
  strength: common
  effect: precision
  why: Pillow from conda can link another JPEG library than the wheel of the same version, and so decode other pixels.
  next: Compare PIL.features.version("jpg"), and install pillow from one source on both sides.
  source: https://github.com/python-pillow/Pillow/issues/5887

- id: pillow-simd
  when: {package.pillow-simd: present}
  strength: narrow
  effect: precision
  why: Pillow-SIMD takes over the PIL package with resizing and filter code of its own.
  next: Install the same one of pillow and pillow-simd on both sides.
  source: https://github.com/uploadcare/pillow-simd/blob/simd/master/README.md

- id: jpeg-turbo
  when: {library.libjpeg-turbo: present}
  strength: common
  effect: precision
  why: libjpeg-turbo and libjpeg 8 or later upsample colour differently, so most JPEG files decode to other pixels.
  next: Install the same JPEG library on both sides.
  source: https://github.com/libjpeg-turbo/libjpeg-turbo/blob/main/README.md

- id: jpeg-release
  changed: [library.jpeg]
  strength: common
  effect: precision
  why: Releases of libjpeg decode the same file to slightly different pixels.
  next: Pin the jpeg package, or decode the images once and store them as PNG.
  source: https://github.com/python-pillow/Pillow/issues/3651

- id: opencv-3-4-jpeg-decoder
  when: {package.opencv-*: ">=3.4"}
  calls: [imread, imdecode]
  strength: common
  effect: precision
  why: OpenCV's wheels decode JPEG with libjpeg-turbo from 3.4 and with libjpeg before, giving other pixels.
  next: Compare the JPEG line of cv2.getBuildInformation() on the two sides.
  source: https://github.com/opencv/opencv-python/issues/65

- id: opencv-4-3-cubic-resize
  when: {package.opencv-*: ">=4.3"}
  calls: [resize]
  strength: narrow
  effect: precision
  why: On x86 Linux, cubic resizing rounds some pixels differently on either side of OpenCV 4.3.
  next: Resize with INTER_LINEAR_EXACT, or run both sides on one side of OpenCV 4.3.
  source: https://github.com/opencv/opencv/issues/22477

- id: opencv-4-12-warp-affine
  when: {package.opencv-*: "==4.12.*"}
  calls: [warpAffine]
  strength: narrow
  effect: behaviour
  why: warpAffine with nearest-neighbour interpolation can place the image differently in OpenCV 4.12.
  next: Run both sides on one OpenCV release, and look at a warped image.
  source: https://github.com/opencv/opencv/issues/28554

- id: opencv-architecture
  changed: [cpu.arch]
  given: {package.opencv-*: present}
  calls: [resize]
  strength: common
  effect: precision
  why: OpenCV resizes with other kernels on Arm than on x86, and pixels can differ by a level.
  next: Resize 8-bit images with INTER_LINEAR_EXACT, or preprocess on one architecture.
  source: https://github.com/opencv/opencv/issues/22477

- id: skimage-0-15-anti-aliasing
  when: {package.scikit-image: ">=0.15"}
  calls: [resize, rescale]
  strength: common
  effect: behaviour
  why: resize and rescale blur before shrinking by default from scikit-image 0.15, and not before.
  next: Pass anti_aliasing to resize and rescale.
  source: https://github.com/scikit-image/scikit-image/blob/main/doc/source/release_notes/release_0.15.rst

- id: skimage-0-19-float32
  when: {package.scikit-image: ">=0.19"}
  strength: common
  effect: precision
  why: From 0.19 scikit-image keeps float32 images in float32 and resizes through SciPy's zoom; earlier releases do not.
  next: Cast images to float64, or run both sides on one side of scikit-image 0.19.
  source: https://github.com/scikit-image/scikit-image/blob/main/doc/source/release_notes/release_0.19.rst
