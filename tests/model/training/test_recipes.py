import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, problem_of
from workbench.model.design.design import Block
from workbench.model.design.design_json import design_from_record
from workbench.model.training.recipes import recipe_for


@pytest.mark.parametrize("kind", ["bagging", "voting", "experts", "stacking"])
def test_a_setting_that_the_engine_does_not_take_is_an_error(kind, monkeypatch):
    members = [TREE] if kind == "bagging" else [TREE, LINEAR]
    root = design_from_record(block(kind, *members)).root
    real_settings = Block.settings

    def with_a_stray(self, task):
        stray = {"misspelt": 1} if self is root else {}
        return real_settings(self, task) | stray

    monkeypatch.setattr(Block, "settings", with_a_stray)
    with pytest.raises(TypeError, match="misspelt"):
        recipe_for(root, problem_of(mixed_frame(40)))
