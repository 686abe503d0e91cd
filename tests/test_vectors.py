import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minineuron import quick_forms as quick
from minineuron import vectors as v
from minineuron.rounding import affine_on_paper

whole = st.integers(-99, 99).map(float)  # exact in binary, so the laws hold exactly
triples = st.integers(1, 6).flatmap(
    lambda n: st.tuples(*[st.lists(whole, min_size=n, max_size=n)] * 3)
)


@given(triples, whole)
def test_the_vector_laws_hold(vectors, k):
    a, b, c = vectors
    assert v.add(a, b) == v.add(b, a)
    assert v.subtract(v.add(a, b), b) == a
    assert v.dot(a, b) == v.dot(b, a)
    assert v.dot(a, v.add(b, c)) == v.dot(a, b) + v.dot(a, c)
    assert v.dot(v.scale(k, a), b) == k * v.dot(a, b)
    assert v.norm(v.add(a, b)) <= v.norm(a) + v.norm(b) + 1e-9


@given(triples, whole)
def test_each_shortcut_equals_its_plain_formula(vectors, k):
    a, b, c = vectors
    assert quick.sumprod(a, b) == sum(p * q for p, q in zip(a, b))
    assert quick.add_scaled(a, k, b) == v.add(a, v.scale(k, b))
    assert quick.towards(a, b, k) == v.add(a, v.scale(k, v.subtract(b, a)))
    plain = [math.sqrt(sum((p - q) ** 2 for p, q in zip(a, other))) for other in (b, c)]
    assert quick.distances(a, [b, c]) == pytest.approx(plain)
    assert v.distance(a, b) == pytest.approx(plain[0])


@given(triples, triples)
def test_each_matrix_shortcut_equals_its_plain_formula(A, others):
    B, width = A[::-1], range(len(A[0]))
    biases = [row[0] for row in others]
    products = [[sum(a[i] * b[i] for i in width) for b in B] for a in A]
    assert quick.dot_rows(A, B) == products
    assert quick.matmul(A, v.transpose(B)) == v.matmul(A, v.transpose(B)) == products
    assert quick.affine(A, B, biases) == [v.add(row, biases) for row in products]
    assert affine_on_paper(A, B, biases) == quick.affine(A, B, biases)
    means = [[sum(a[i] * b[j] for a, b in zip(A, B)) / 3 for j in width] for i in width]
    assert quick.mean_products(A, B) == means
    assert quick.column_means(A) == [(A[0][i] + A[1][i] + A[2][i]) / 3 for i in width]
    assert quick.entries(A) == A[0] + A[1] + A[2]
    assert quick.differences(A, B) == [[a[i] - b[i] for i in width] for a, b in zip(A, B)]
    assert quick.multiply(A, B) == [[a[i] * b[i] for i in width] for a, b in zip(A, B)]
    assert quick.apply(abs, A) == [[abs(a[i]) for i in width] for a in A]


@pytest.mark.parametrize("seed", range(5))
def test_skipping_zeros_equals_the_plain_formula(seed):
    rng = random.Random(seed)

    def table(rows, columns):
        return [[float(rng.randint(-9, 9)) for _ in range(columns)] for _ in range(rows)]

    X = [[x if rng.random() < 0.1 else 0.0 for x in row] + [0.0] for row in table(8, 49)]
    X[1], X[2] = [0.0] * 50, [2.0] * 49 + [0.0]  # a blank row, a full one and a blank column
    W, [b], deltas = table(seed + 8, 50), table(1, seed + 8), table(8, seed + 8)
    assert quick.is_sparse(X, 8) and not quick.is_sparse(table(8, 50), 8)
    assert quick.affine(X, W, b) == [v.add(row, b) for row in v.matmul(X, v.transpose(W))]
    sums = v.matmul(v.transpose(deltas), X)
    assert quick.mean_products(deltas, X) == [v.scale(1 / 8, row) for row in sums]


@given(triples)
def test_the_transpose_of_a_product_is_the_reversed_product_of_transposes(A):
    B = v.transpose(A[:2])
    assert v.transpose(v.matmul(A, B)) == v.matmul(v.transpose(B), v.transpose(A))


@pytest.mark.parametrize("function", [v.dot, v.add, v.subtract, v.distance])
def test_unequal_lengths_are_an_error(function):
    with pytest.raises(ValueError, match="lengths 2 and 3"):
        function([1, 2], [1, 2, 3])


def test_matrices_of_the_wrong_shape_are_an_error():
    with pytest.raises(ValueError, match="2 entries but B has 1 rows"):
        v.matmul([[1, 2]], [[1, 2]])
    with pytest.raises(ValueError, match=r"lengths \[1, 2\]"):
        v.transpose([[1, 2], [3]])


@pytest.mark.parametrize("weights", range(1, 6))
@pytest.mark.parametrize("extra", [-1, 1])
def test_affine_refuses_any_row_of_the_wrong_length(weights, extra):
    rows = [[1.0] * weights, [1.0] * (weights + extra)]
    for affine in quick.affine, affine_on_paper:
        with pytest.raises(ValueError, match="one weight for each input"):
            affine(rows, [[1.0] * weights], [0.0])
