import pytest

from tests.making import VOTE, mixed_frame, train
from tests.model.project.released import project_path
from workbench.model.project.project import Project, open_project, save_project


@pytest.fixture(scope="session")
def run():
    edits = {"excluded": (4,), "corrections": ((6, 1.0),)}
    return train(mixed_frame(80), VOTE, folds=3, hide_test=True, **edits)


@pytest.fixture(scope="session")
def saved(run, tmp_path_factory):
    """The path of a project that holds `run`."""
    path = tmp_path_factory.mktemp("project") / "p.ewb"
    save_project(Project.of_run(run), path)
    return path


@pytest.fixture(scope="session", params=["as released", "saved again"])
def stored(request, tmp_path_factory):
    """Gives the path of a released project, in format 1 or in today's format."""
    folder = tmp_path_factory.mktemp("saved again")

    def saved_again(name):
        path = folder / f"{name}.ewb"
        if not path.exists():
            save_project(open_project(project_path(name)), path)
        return path

    return project_path if request.param == "as released" else saved_again
