"""What `help()` says of each public estimator is complete, and true."""

import doctest
import inspect
import re

import pytest
from sklearn.base import is_classifier
from sklearn.datasets import load_iris

from workbench import engine

HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
ENTRY = re.compile(r"^(\w+) : (.+)\n    \S", re.MULTILINE)  # with a description beneath it

pytestmark = pytest.mark.parametrize("name", engine.__all__)


def sections_of(documented):
    """A numpydoc docstring, by heading."""
    summary, *parts = HEADING.split(inspect.cleandoc(documented.__doc__))
    return {"Summary": summary, **dict(zip(parts[::2], parts[1::2], strict=True))}


def entries_of(documented, heading):
    """The type of each name under that heading."""
    return dict(ENTRY.findall(sections_of(documented)[heading]))


def fitted_with_every_attribute(kind):
    parameters = inspect.signature(kind).parameters
    task = "Classifier" if kind.__name__.endswith("Classifier") else "Regressor"
    tree = getattr(engine, f"DecisionTree{task}")(max_depth=2)
    options = {"estimators": [("a", tree), ("b", tree)], "n_estimators": 3}
    options |= {"oob_score": True, "bootstrap": True}
    model = kind(**{name: value for name, value in options.items() if name in parameters})
    return model.fit(*load_iris(return_X_y=True, as_frame=True))


def test_the_parameters_are_those_of_the_signature(name):
    kind = getattr(engine, name)
    documented = entries_of(kind, "Parameters")
    parameters = inspect.signature(kind).parameters
    assert list(documented) == list(parameters)
    for parameter in parameters.values():
        _, _, default = documented[parameter.name].partition(", default=")
        if parameter.default is parameter.empty:
            assert not default
        else:
            assert eval(default) == parameter.default, parameter.name


def test_the_attributes_are_those_of_a_fitted_model(name):
    kind = getattr(engine, name)
    model = fitted_with_every_attribute(kind)
    public = [attribute for attribute in dir(model) if not attribute.startswith("_")]
    learned = [attribute for attribute in public if attribute.endswith("_")]
    present = {attribute for attribute in learned if hasattr(model, attribute)}
    assert set(entries_of(kind, "Attributes")) == present


def test_the_methods_describe_what_they_take_and_return(name):
    model = fitted_with_every_attribute(getattr(engine, name))
    methods = [model.fit, model.predict]
    if is_classifier(model):
        methods.append(model.predict_proba)
    for method in methods:
        assert list(entries_of(method, "Parameters")) == list(inspect.signature(method).parameters)
        assert len(entries_of(method, "Returns")) == 1


def test_what_it_points_to_is_public(name):
    others = re.findall(r"^(\w+) : ", sections_of(getattr(engine, name))["See Also"], re.MULTILINE)
    assert others
    assert set(others) <= set(engine.__all__)


def test_the_example_runs(name):
    text = sections_of(getattr(engine, name))["Examples"]
    example = doctest.DocTestParser().get_doctest(text, {}, name, filename=None, lineno=0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted > 0
    assert result.failed == 0
