"""OpenCV: decoding, resizing, warping, colour and filters."""

from __future__ import annotations

import base64
from typing import Any

from ..inputs import JPEG, np, picture, uniform
from . import Lazy, Probes

cv2 = Lazy("cv2")

_SIZE = (83, 61)


def _image(dtype: str = "uint8") -> Any:
    pixels = np.frombuffer(picture(*_SIZE), "uint8").reshape(_SIZE[1], _SIZE[0], 3)
    return pixels.copy() if dtype == "uint8" else (pixels / 255.0).astype(dtype)


def _gray(dtype: str = "uint8") -> Any:
    return _image(dtype)[:, :, 1].copy()


def _resize(method: str, dtype: str) -> list[Any]:
    flag = getattr(cv2, f"INTER_{method}")
    return [cv2.resize(_image(dtype), size, interpolation=flag) for size in ((37, 29), (97, 67))]


def _affine(dtype: str) -> Any:
    return cv2.warpAffine(_image(dtype), np.array([[0.93, 0.27, -4.1], [-0.27, 0.93, 9.7]]), _SIZE)


def _perspective() -> Any:
    matrix = np.array([[0.93, 0.17, -2.1], [-0.07, 1.03, 1.7], [0.0007, 0.0011, 1]])
    return cv2.warpPerspective(_image(), matrix, _SIZE)


def _remap() -> Any:
    return cv2.remap(_image(), *(uniform(2, 30, 30) * 60).astype("float32"), cv2.INTER_LINEAR)


def _homography() -> Any:
    points = uniform(30, 2) * 100
    return cv2.findHomography(points, points * 1.1 + uniform(30, 2, seed=1))[0]


PROBES: Probes = {
    "jpeg.decode": lambda: cv2.imdecode(np.frombuffer(base64.b64decode(JPEG), "uint8"), 1),
    "jpeg.round_trip": lambda: cv2.imdecode(cv2.imencode(".jpg", _image())[1], 1),
    "resize.{NEAREST LINEAR CUBIC AREA LANCZOS4}": lambda m: _resize(m, "uint8"),
    "resize.{LINEAR CUBIC AREA}_float32": lambda m: _resize(m, "float32"),
    "warp_affine.{uint8 float32}": _affine,
    "warp_perspective": _perspective,
    "remap": _remap,
    "convert.{GRAY HSV Lab YCrCb}": lambda space: cv2.cvtColor(
        _image(), getattr(cv2, f"COLOR_BGR2{space}")
    ),
    "convert.float32": lambda: cv2.cvtColor(_image("float32"), cv2.COLOR_BGR2GRAY),
    "gaussian_blur.{uint8 float32}": lambda t: cv2.GaussianBlur(_image(t), (7, 7), 1.3),
    "bilateral.{uint8 float32}": lambda t: cv2.bilateralFilter(_image(t), 7, 40, 3),
    "filter2d.{uint8 float32}": lambda t: cv2.filter2D(_gray(t), -1, uniform(5, 5) / 13),
    "blur": lambda: [cv2.blur(_gray(), (5, 5)), cv2.medianBlur(_gray(), 5), cv2.pyrDown(_gray())],
    "sobel": lambda: [cv2.Sobel(_gray("float32"), -1, 1, 0), cv2.Laplacian(_gray("float32"), -1)],
    "canny": lambda: cv2.Canny(_gray(), 60, 160),
    "equalize": lambda: [cv2.equalizeHist(_gray()), cv2.createCLAHE().apply(_gray())],
    "threshold": lambda: cv2.threshold(_gray(), 0, 255, cv2.THRESH_OTSU),
    "blend": lambda: cv2.addWeighted(_gray(), 0.3, _gray()[::-1].copy(), 0.7, 1.5),
    "polar": lambda: cv2.cartToPolar(*uniform(2, 30, 30, dtype="float32")),
    "dft": lambda: cv2.dft(_gray("float32")),
    "match_template": lambda: cv2.matchTemplate(_gray(), _gray()[9:25, 9:25], cv2.TM_CCOEFF_NORMED),
    "corners": lambda: cv2.cornerHarris(_gray("float32"), 2, 3, 0.04),
    "sift": lambda: cv2.SIFT_create().detectAndCompute(_gray(), None)[1],
    "optical_flow": lambda: cv2.calcOpticalFlowFarneback(
        _gray()[1:, 1:].copy(), _gray()[:-1, :-1].copy(), None, 0.5, 1, 9, 2, 5, 1.1, 0
    ),
    "homography": _homography,
}
