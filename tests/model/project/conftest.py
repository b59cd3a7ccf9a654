import pytest

from tests.model.project.released import project_path
from workbench.model.project.project import open_project, save_project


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
