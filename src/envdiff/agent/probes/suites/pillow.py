"""Pillow and the codecs that it is built with. These probes need no numpy."""

from __future__ import annotations

import base64
import io
import struct
from typing import Any

from ..inputs import HEIGHT, JPEG, WIDTH, picture
from . import Lazy, Probes

Image, ImageOps = Lazy("PIL.Image"), Lazy("PIL.ImageOps")
ImageFilter, ImageEnhance = Lazy("PIL.ImageFilter"), Lazy("PIL.ImageEnhance")


def _image() -> Any:
    return Image.frombytes("RGB", (WIDTH, HEIGHT), picture())


def _resize(*method: int) -> list[bytes]:
    return [_image().resize(size, *method).tobytes() for size in ((23, 17), (61, 47))]


def _round_trip(format: str) -> Any:
    file = io.BytesIO()
    _image().save(file, format)
    return Image.open(file).convert("RGB").tobytes()


def _thumbnail() -> Any:
    image = _image()
    image.thumbnail((12, 12))
    return image.tobytes()


def _resize_floats() -> tuple[float, ...]:
    return struct.unpack("391f", _image().convert("F").resize((23, 17), Image.BILINEAR).tobytes())


PROBES: Probes = {
    "jpeg.decode": lambda: Image.open(io.BytesIO(base64.b64decode(JPEG))).tobytes(),
    "{JPEG PNG WEBP}.round_trip": _round_trip,
    "resize.default": _resize,
    "resize.{NEAREST BILINEAR BICUBIC LANCZOS}": lambda m: _resize(getattr(Image, m)),
    "resize.float32": _resize_floats,
    "resize.thumbnail": _thumbnail,
    "rotate": lambda: [_image().rotate(17, m).tobytes() for m in (Image.NEAREST, Image.BICUBIC)],
    "convert.{L HSV YCbCr}": lambda mode: _image().convert(mode).tobytes(),
    "quantize": lambda: _image().quantize(16).convert("RGB").tobytes(),
    "filter.{GaussianBlur UnsharpMask MedianFilter SHARPEN}": lambda name: (
        _image().filter(getattr(ImageFilter, name)).tobytes()
    ),
    "enhance.{Contrast Color}": lambda name: (
        getattr(ImageEnhance, name)(_image()).enhance(1.3).tobytes()
    ),
    "equalize": lambda: [f(_image()).tobytes() for f in (ImageOps.equalize, ImageOps.autocontrast)],
}
