"""Images and their labels in the IDX format, which is how MNIST is published.

A file starts with 0, 0, 8 (meaning bytes) and its number of dimensions. Four bytes then give each
dimension's size, and the rest of the file is the values.
"""

import math
import struct
import zlib

from minineuron.data.dataset import Coding, Column, DataError, Dataset, check_size
from minineuron.support.files import LARGEST_FILE, Path, name_of, read_bytes

# Every pixel refers to one of these. MNIST's 47 million would otherwise take a gigabyte more.
GREYS = [value / 255 for value in range(256)]


def load_idx(images_path: Path, labels_path: Path) -> Dataset:
    """Return a row of pixels for each image, from 0 (paper) to 1 (ink). Files may be gzipped."""
    (images, height, width), pixels = _read(images_path, "images", dimensions=3)
    _, labels = _read(labels_path, "labels", dimensions=1)
    if images != len(labels):
        raise DataError(
            f"{name_of(images_path)} has {images:,} images, but {name_of(labels_path)} has "
            f"{len(labels):,} labels. Give both training files, or both test files."
        )
    size = height * width
    check_size(images, size)
    X = [[GREYS[grey] for grey in pixels[at : at + size]] for at in range(0, len(pixels), size)]
    names = [f"pixel_{row}_{column}" for row in range(height) for column in range(width)]
    return Dataset(X, list(labels), Coding(list(map(Column, names)), "label", [*names, "label"]))


def _read(path: Path, what: str, dimensions: int) -> tuple[tuple[int, ...], bytes]:
    data, name, start = read_bytes(path), name_of(path), 4 + 4 * dimensions
    if data.startswith(b"\x1f\x8b"):  # not by its name: a browser may unpack it and keep the .gz
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, LARGEST_FILE)  # 31 means gzip
        except zlib.error:
            raise DataError(f"{name} is damaged. Download it again.") from None
    if data[:4] != bytes([0, 0, 8, dimensions]) or len(data) <= start:
        raise DataError(
            f"{name} does not hold {what} in the IDX format. Give the file of images (such as "
            "train-images-idx3-ubyte) first, and then its labels (train-labels-idx1-ubyte)."
        )
    sizes = struct.unpack_from(f">{dimensions}I", data, 4)
    if len(data) - start != math.prod(sizes):
        raise DataError(
            f"{name} should have {math.prod(sizes):,} bytes of {what}, but it has "
            f"{len(data) - start:,}. Download it again."
        )
    return sizes, data[start:]
