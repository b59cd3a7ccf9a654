import sys
from unittest.mock import Mock

from workbench.cli.console import print_message


def test_a_message_is_one_write_so_that_threads_do_not_mix_their_lines(monkeypatch):
    stream = Mock()
    monkeypatch.setattr(sys, "stderr", stream)
    print_message("Fitted 1 of 2")
    written = [call.args[0] for call in stream.write.call_args_list]
    assert "Fitted 1 of 2\n" in written
