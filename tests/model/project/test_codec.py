import json
import math

import numpy as np

from workbench.model.project.codec import RecordDecoder, RecordEncoder


def through_json(record):
    encoder = RecordEncoder()
    text = json.dumps([encoder.encode(record), encoder.nodes], allow_nan=False)
    encoded, nodes = json.loads(text)

    def array_file(dtype):
        return np.concatenate([array.ravel() for array in encoder.arrays[dtype]])

    return RecordDecoder(array_file, nodes).decode(encoded), encoder


def test_awkward_values_come_back():
    record = {
        "roles": {"$array": "input", "$node": "ignored", "kind": "input"},
        "limits": [math.inf, -math.inf, np.float32(0.5), np.int64(3), np.True_, None],
    }
    decoded, _ = through_json(record | {"gap": np.float64("nan")})
    assert math.isnan(decoded.pop("gap"))
    assert decoded == record


def test_a_shared_array_is_stored_once_and_shared_again():
    matrix = np.arange(6.0).reshape(2, 3).T
    (first, second), encoder = through_json([matrix, matrix])
    assert first is second
    assert first.tolist() == matrix.tolist()
    assert len(encoder.arrays["float64"]) == 1


def test_separate_records_of_one_node_are_stored_once():
    values = np.ones(2)
    vote = {"kind": "vote", "members": [{"kind": "constant", "values": values}]}
    member = {"kind": "constant", "values": values}
    _, encoder = through_json([vote, member])
    assert [node["kind"] for node in encoder.nodes] == ["constant", "vote"]
