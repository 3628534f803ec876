"""Fits the weights of a sum of signals, for the search benchmarks."""

import math
from operator import mul


def fit(choices, weights, steps, shrinkage):
    """Newton's method on the softmax likelihood of choosing a good row. A choice is rows, good rows and its share."""
    choices, size = list(choices), range(len(weights))
    for _ in range(steps):
        gradient, hessian = [shrinkage * w for w in weights], [[shrinkage * (i == j) for j in size] for i in size]
        for rows, good, share in choices:
            likelihoods = [math.exp(sum(map(mul, row, weights))) for row in rows]
            total, columns = sum(likelihoods), list(zip(*rows, strict=True))
            weighted = [list(map(mul, column, likelihoods)) for column in columns]
            expected = [sum(column) / total for column in weighted]
            for i in size:
                gradient[i] += share * (expected[i] - sum(row[i] for row in good) / len(good))
                for j in size:
                    moment = sum(map(mul, weighted[i], columns[j])) / total
                    hessian[i][j] += share * (moment - expected[i] * expected[j])
        step = solve(hessian, gradient)
        damping = max(1, max(map(abs, step)) / 2)
        weights = weights._make(weight - change / damping for weight, change in zip(weights, step, strict=True))
    return weights


def solve(matrix, values):
    rows = [[*row, value] for row, value in zip(matrix, values, strict=True)]
    for at in range(len(rows)):
        pivot = [value / rows[at][at] for value in rows[at]]
        rows = [[a - row[at] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return [row[-1] for row in rows]
