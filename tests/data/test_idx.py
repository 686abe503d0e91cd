"""MNIST's format, and the example that reads it."""

import gzip
import struct

import pytest
from helpers import ROOT, python

import minineuron as mn


def idx(sizes, values):
    return bytes([0, 0, 8, len(sizes)]) + struct.pack(f">{len(sizes)}I", *sizes) + bytes(values)


IMAGES = idx([2, 2, 3], [0, 51, 255, 0, 0, 0, 102, 0, 0, 0, 0, 255])
LABELS = idx([2], [7, 1])


def load(folder, images, labels):
    (folder / "images").write_bytes(images)
    (folder / "labels").write_bytes(labels)
    return mn.load_idx(folder / "images", folder / "labels")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_each_image_is_a_row_of_pixels_from_0_to_1(pack, tmp_path):
    data = load(tmp_path, pack(IMAGES), pack(LABELS))
    assert (data.X, data.y) == ([[0, 0.2, 1, 0, 0, 0], [0.4, 0, 0, 0, 0, 1]], [7, 1])
    assert data.feature_names[2:4] == ["pixel_0_2", "pixel_1_0"]


@pytest.mark.parametrize(
    ("images", "labels", "message"),
    [
        (IMAGES[:-1], LABELS, "should have 12 bytes of images, but it has 11"),
        (IMAGES, LABELS + b"\0", "should have 2 bytes of labels, but it has 3"),
        (gzip.compress(IMAGES, 0)[:-9], LABELS, "should have 12 bytes of images, but it has 11"),
        (gzip.compress(IMAGES)[:-8] + bytes(8), LABELS, "images is damaged"),
        (IMAGES, idx([3], [7, 1, 2]), "has 2 images, but .* has 3 labels"),
        (LABELS, IMAGES, "does not hold images .* Give the file of images .* first"),
        (IMAGES, IMAGES, "does not hold labels"),
        (IMAGES[:9], LABELS, "does not hold images"),
        (b"", LABELS, "does not hold images"),
        (idx([0, 2, 3], []), idx([0], []), "does not hold images"),
    ],
    ids=range(10),
)
def test_a_wrong_file_is_refused(images, labels, message, tmp_path):
    with pytest.raises(mn.DataError, match=message):
        load(tmp_path, images, labels)


def test_the_example_trains_on_one_pair_of_files_and_is_scored_on_the_other(tmp_path):
    def images(digits):  # a digit is one dot, in a place of its own
        dots = [255 * (pixel == digit) for digit in digits for pixel in range(25)]
        return idx([len(digits), 5, 5], dots)

    example, digits = ROOT / "examples" / "19_mnist.py", [*range(10)] * 300
    (tmp_path / "train-images-idx3-ubyte.gz").write_bytes(gzip.compress(images(digits)))
    (tmp_path / "train-labels-idx1-ubyte").write_bytes(idx([3000], digits))
    (tmp_path / "t10k-images.idx3-ubyte").write_bytes(images([1, 2, 3, 4]))
    assert "has no t10k-labels file" in python(example, tmp_path).stderr
    (tmp_path / "t10k-labels.idx1-ubyte").write_bytes(idx([4], [1, 2, 3, 9]))  # one is mislabelled
    printed = python(example, tmp_path).stdout
    assert printed.count(" s left") == 10 and printed.endswith(" 0.7500\n")
