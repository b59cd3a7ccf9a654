"""When the cache of compiled kernels is given up."""

import runpy
import shutil

from workbench.engine.trees.kernels import jit


def test_an_edit_to_a_helper_in_another_file_compiles_the_kernel_anew(tmp_path):
    shutil.copy(jit.__file__, tmp_path / "jit.py")
    (tmp_path / "outer.py").write_text("@kernel\ndef outer():\n    return inner()\n")

    def run_with_helper_that_returns(number):
        """The kernel's result, and whether it came from the cache."""
        (tmp_path / "inner.py").write_text(f"@helper\ndef inner():\n    return {number}\n")
        names = {}
        for module in ("jit", "inner", "outer"):
            names = runpy.run_path(str(tmp_path / f"{module}.py"), names, run_name=jit.__name__)
        return names["outer"](), bool(names["outer"].stats.cache_hits)

    assert run_with_helper_that_returns(1) == (1, False)
    assert run_with_helper_that_returns(1) == (1, True)
    assert run_with_helper_that_returns(2) == (2, False)
