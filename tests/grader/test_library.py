import inspect

import pytest

import grader
from grader.authoring import kit

OFFERED = [*(getattr(grader, name) for name in grader.__all__), *vars(kit).values()]


@pytest.mark.parametrize("function", [each for each in OFFERED if inspect.isfunction(each)])
def test_a_notebook_can_show_the_signature_of_what_the_library_offers(function):
    assert inspect.signature(function).return_annotation is not inspect.Signature.empty
