"""The scikit-learn estimator."""

import pickle

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import fasdag


@parametrize_with_checks([fasdag.DAGLearner(effort=0.1)])
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_training_rows_are_not_kept():
    table = fasdag.simulate(5, 50_000).table
    assert len(pickle.dumps(fasdag.DAGLearner().fit(table))) < 20_000
